// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* How a caller waits for its command. */

#include <linux/delay.h>
#include <linux/export.h>
#include <linux/sched.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

#define HCA_CMD_SPIN_US		10
/* How often a command that has timed out looks at its prospects. */
#define HCA_CMD_OVERDUE_STEP	(HZ / 10)

static void hca_cmd_note_timeout(struct hca_cmdslots *slots, const struct hca_cmd *cmd,
				 unsigned long began)
{
	hca_journal_command(slots->fn->journal, cmd->name, -ETIMEDOUT, 0, began);
	hca_count(slots->fn->journal, HCA_COMMAND_TIMEOUTS, 1);
}

static int hca_cmd_result(struct hca_cmdslots *slots, const struct hca_cmd *cmd,
			  unsigned long began)
{
	u32 status = cmd->result ? 0 : slots->ops->status(cmd->reply);

	hca_journal_command(slots->fn->journal, cmd->name, cmd->result, status, began);
	return cmd->result;
}

/* Jiffies stand still while a lone CPU spins with interrupts off. */
static int hca_cmd_spin(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned int patience_ms = min(slots->timeout_ms, HCA_CMD_SPIN_MS);
	ktime_t deadline = ktime_add_ms(ktime_get(), patience_ms);
	unsigned long began = jiffies;
	int err = -EBUSY;

	/* One spin through a whole timeout is all that a CPU should pay. */
	if (!hca_is_live(slots->fn))
		return -ENETDOWN;

	do {
		if (err)
			err = hca_cmd_try_submit(slots, cmd);
		if (err == -ENETDOWN)
			return err;

		udelay(HCA_CMD_SPIN_US);
		slots->ops->poll(slots);
		if (hca_cmd_ended(cmd))
			return hca_cmd_result(slots, cmd, began);
	} while (ktime_before(ktime_get(), deadline));

	if (!err) {
		hca_cmd_give_up(slots, cmd);
		err = cmd->result;
		if (!err)
			return hca_cmd_result(slots, cmd, began);
	}
	hca_cmd_note_timeout(slots, cmd, began);
	hca_suspect(slots->fn, cmd->name, patience_ms, began);
	return err;
}

/* Whether no verdict will come, so that each command has to give up by itself. */
static bool hca_is_past_verdicts(struct hca_function *fn)
{
	return hca_state(fn) >= HCA_DRAINING;
}

/* A full queue is no timeout while replies come. If none do, the verdict ends the wait. */
static int hca_cmd_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_function *fn = slots->fn;
	int err = hca_cmd_try_submit(slots, cmd);
	unsigned long since = jiffies;

	while (unlikely(err == -EBUSY)) {
		unsigned long heard;

		wait_event_timeout(fn->wait, (err = hca_cmd_try_submit(slots, cmd)) != -EBUSY, HZ);
		if (err != -EBUSY)
			break;

		slots->ops->poll(slots);
		heard = READ_ONCE(slots->heard);
		if (time_after(heard, since))
			since = heard;
		if (time_before(jiffies, hca_timeout_end(slots, since)))
			continue;
		if (cmd->mode == HCA_CMD_TEARDOWN && hca_is_past_verdicts(fn))
			break;
		hca_suspect(fn, cmd->name, slots->timeout_ms, since);
	}
	return err;
}

/*
 * Sleeps until the command ends, for @longest jiffies at most. Commands come in
 * runs, and a timer of its own would be much of what each one costs.
 */
static bool hca_cmd_sleep(struct hca_cmdslots *slots, struct hca_cmd *cmd, long longest)
{
	set_current_state(TASK_UNINTERRUPTIBLE);
	if (!hca_cmd_ended(cmd)) {
		timer_reduce(&slots->alarm, jiffies + longest);
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	if (likely(hca_cmd_ended(cmd)))
		return true;

	/* Polling in every mode keeps a lost interrupt from being a timeout. */
	slots->ops->poll(slots);
	return hca_cmd_ended(cmd);
}

/* Returns whether the command has ended within its timeout. */
static bool hca_cmd_await(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	long step = cmd->mode == HCA_CMD_SLEEP ? HZ : 1;

	do {
		long left = hca_timeout_end(slots, READ_ONCE(cmd->slot->since)) - jiffies;

		if (left <= 0)
			return hca_cmd_ended(cmd);
		if (hca_cmd_sleep(slots, cmd, min(step, left)))
			return true;
	} while (!hca_detached(slots->fn));

	hca_cmd_give_up(slots, cmd);
	return true;
}

/*
 * A reply that comes while the adapter is judged is as good as any. The caller
 * leaves without it only if the adapter fails, or lives and passes the command by.
 */
static void hca_cmd_await_late(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_function *fn = slots->fn;

	do {
		unsigned long since = READ_ONCE(cmd->slot->since);

		if (time_before(jiffies, hca_timeout_end(slots, since)))
			continue;
		if (!hca_slot_is_overtaken(slots, cmd->slot) && !hca_is_past_verdicts(fn))
			hca_suspect(fn, cmd->name, slots->timeout_ms, since);
		else if (time_after_eq(jiffies, hca_grace_end(slots, since)))
			hca_cmd_give_up(slots, cmd);
	} while (!hca_cmd_sleep(slots, cmd, HCA_CMD_OVERDUE_STEP) && !hca_detached(fn));

	hca_cmd_give_up(slots, cmd);
}

static int hca_cmd_wait(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned long began = jiffies;
	int err = hca_cmd_submit(slots, cmd);

	if (err)
		return err;

	if (unlikely(!hca_cmd_await(slots, cmd))) {
		hca_cmd_note_timeout(slots, cmd, began);
		hca_cmd_await_late(slots, cmd);
		if (cmd->result)
			return cmd->result;
	}
	return hca_cmd_result(slots, cmd, began);
}

/**
 * hca_cmd_run() - send a command and wait for its reply
 * @slots: the command queue
 * @cmd: the command
 *
 * A timeout makes the adapter suspect. A caller that may sleep stays until the
 * outcome is known, so that hca_failed() tells it what an error means.
 *
 * Context: any with HCA_CMD_ATOMIC; otherwise it sleeps.
 * Return: 0 if the reply is in place, whatever it says; -ETIMEDOUT if the
 * command was sent and not answered; -ENETDOWN or -EBUSY if it was not sent.
 * Verbs pass these on. SUNRPC tries again after -ENETDOWN, where -ENODEV would
 * fail the I/O of a hard NFS mount.
 */
int hca_cmd_run(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	int err;

	cmd->result = -EINPROGRESS;
	if (cmd->mode == HCA_CMD_ATOMIC) {
		cmd->sleeper = NULL;
		return hca_cmd_spin(slots, cmd);
	}

	cmd->sleeper = current;
	err = hca_cmd_wait(slots, cmd);
	if (unlikely(err) && cmd->mode != HCA_CMD_TEARDOWN)
		hca_await_stop(slots->fn);
	return err;
}
EXPORT_SYMBOL_GPL(hca_cmd_run);
