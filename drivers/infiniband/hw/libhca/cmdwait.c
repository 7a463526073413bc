// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sends a command and waits for its reply, by sleeping or by spinning. */

#include <linux/delay.h>
#include <linux/export.h>
#include <linux/sched.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

#define HCA_CMD_SPIN_US		10
/* The period at which a caller whose command has timed out checks whether to give up. */
#define HCA_CMD_OVERDUE_STEP	(HZ / 10)

static void hca_cmd_record_timeout(struct hca_cmdslots *slots, const struct hca_cmd *cmd,
				   unsigned long began)
{
	hca_journal_command(slots->fn->journal, cmd->name, -ETIMEDOUT, 0, began);
	hca_count(slots->fn->journal, HCA_COMMAND_TIMEOUTS, 1);
}

static int hca_cmd_record_result(struct hca_cmdslots *slots, const struct hca_cmd *cmd,
				 unsigned long began)
{
	u32 status = 0;

	if (!cmd->result)
		status = slots->ops->status(cmd->reply);
	hca_journal_command(slots->fn->journal, cmd->name, cmd->result, status, began);
	return cmd->result;
}

/* The deadline is a ktime, because jiffies stop while the only CPU has interrupts off. */
static int hca_cmd_spin(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned int timeout_ms = min(slots->timeout_ms, HCA_CMD_SPIN_MS);
	ktime_t deadline = ktime_add_ms(ktime_get(), timeout_ms);
	unsigned long began = jiffies;
	int err = -EBUSY;

	/* Once a command has timed out, no other caller spins through a timeout too. */
	if (!hca_is_live(slots->fn))
		return -ENETDOWN;

	do {
		if (err)
			err = hca_cmd_try_submit(slots, cmd);
		if (err == -ENETDOWN)
			return err;

		udelay(HCA_CMD_SPIN_US);
		slots->ops->poll(slots);
		if (hca_cmd_is_done(cmd))
			return hca_cmd_record_result(slots, cmd, began);
	} while (ktime_before(ktime_get(), deadline));

	if (!err) {
		hca_cmd_abandon(slots, cmd);
		err = cmd->result;
		if (!err)
			return hca_cmd_record_result(slots, cmd, began);
	}
	hca_cmd_record_timeout(slots, cmd, began);
	hca_mark_suspect(slots->fn, cmd->name, timeout_ms, began);
	return err;
}

/*
 * Tells whether the device is past health checks, so that a caller must give up by
 * itself.
 */
static bool hca_health_checks_ended(struct hca_function *fn)
{
	return hca_state(fn) >= HCA_DRAINING;
}

/* The condition of the wait for a slot. It submits @cmd, and stores the result in @err. */
static bool hca_cmd_resubmit(struct hca_cmdslots *slots, struct hca_cmd *cmd, int *err)
{
	*err = hca_cmd_try_submit(slots, cmd);
	return *err != -EBUSY;
}

/*
 * Submits @cmd, and waits for room if the queue is full. That wait is no timeout
 * while replies keep coming. If they stop, a failed health check ends it.
 */
static int hca_cmd_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_function *fn = slots->fn;
	unsigned long since;
	int err;

	err = hca_cmd_try_submit(slots, cmd);
	since = jiffies;
	while (unlikely(err == -EBUSY)) {
		unsigned long last_reply;

		wait_event_timeout(fn->wait, hca_cmd_resubmit(slots, cmd, &err), HZ);
		if (err != -EBUSY)
			break;

		slots->ops->poll(slots);
		last_reply = READ_ONCE(slots->last_reply);
		if (time_after(last_reply, since))
			since = last_reply;
		if (time_before(jiffies, hca_timeout_end(slots, since)))
			continue;
		if (cmd->mode == HCA_CMD_TEARDOWN && hca_health_checks_ended(fn))
			break;
		hca_mark_suspect(fn, cmd->name, slots->timeout_ms, since);
	}
	return err;
}

/*
 * Sleeps for at most @longest jiffies, and returns whether the command is done. All
 * callers share one timer, because commands come in bursts and setting up a timer
 * for each would be a large part of its cost.
 */
static bool hca_cmd_sleep(struct hca_cmdslots *slots, struct hca_cmd *cmd, long longest)
{
	set_current_state(TASK_UNINTERRUPTIBLE);
	if (!hca_cmd_is_done(cmd)) {
		timer_reduce(&slots->wake_timer, jiffies + longest);
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	if (likely(hca_cmd_is_done(cmd)))
		return true;

	/* Polling in every mode keeps a lost interrupt from being a timeout. */
	slots->ops->poll(slots);
	return hca_cmd_is_done(cmd);
}

/* Returns false if the command's timeout has ended and the command is not done. */
static bool hca_cmd_wait_reply(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	long step = cmd->mode == HCA_CMD_SLEEP ? HZ : 1;

	do {
		long left = hca_timeout_end(slots, READ_ONCE(cmd->slot->since)) - jiffies;

		if (left <= 0)
			return hca_cmd_is_done(cmd);
		if (hca_cmd_sleep(slots, cmd, min(step, left)))
			return true;
	} while (!hca_detached(slots->fn));

	hca_cmd_abandon(slots, cmd);
	return true;
}

/*
 * Acts on a command whose timeout may have ended. Normally a health check decides
 * its fate. If the firmware has skipped it, or no health check will come, it is
 * abandoned at the end of the grace period.
 */
static void hca_cmd_check_timeout(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned long since = READ_ONCE(cmd->slot->since);

	if (time_before(jiffies, hca_timeout_end(slots, since)))
		return;

	if (!hca_slot_is_skipped(slots, cmd->slot) && !hca_health_checks_ended(slots->fn))
		hca_mark_suspect(slots->fn, cmd->name, slots->timeout_ms, since);
	else if (time_after_eq(jiffies, hca_grace_end(slots, since)))
		hca_cmd_abandon(slots, cmd);
}

/*
 * Goes on waiting after a timeout, because a reply that comes during the health check
 * is as good as any. The wait ends without one only if the device fails, or if the
 * firmware is alive and has skipped the command.
 */
static void hca_cmd_wait_late_reply(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	do {
		hca_cmd_check_timeout(slots, cmd);
		if (hca_cmd_sleep(slots, cmd, HCA_CMD_OVERDUE_STEP))
			break;
	} while (!hca_detached(slots->fn));

	hca_cmd_abandon(slots, cmd);
}

static int hca_cmd_wait(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned long began = jiffies;
	int err;

	err = hca_cmd_submit(slots, cmd);
	if (err)
		return err;

	if (unlikely(!hca_cmd_wait_reply(slots, cmd))) {
		hca_cmd_record_timeout(slots, cmd, began);
		hca_cmd_wait_late_reply(slots, cmd);
		if (cmd->result)
			return cmd->result;
	}
	return hca_cmd_record_result(slots, cmd, began);
}

/**
 * hca_cmd_run() - send a command and wait for its reply
 * @slots: the command queue
 * @cmd: the command
 *
 * A timeout makes the adapter suspect. A caller that may sleep waits until the
 * outcome is known, so that after an error hca_failed() tells it whether the whole
 * device has failed or only this command.
 *
 * Verbs pass the errors on unchanged. A failed device gives -ENETDOWN because
 * SUNRPC tries again after that, whereas -ENODEV would fail the I/O of a hard NFS
 * mount.
 *
 * Context: Any context in mode HCA_CMD_ATOMIC. In the other modes it sleeps. Takes
 * the spinlocks of the queue and the function.
 * Return: 0 if the reply has been stored, whatever status it reports; -ETIMEDOUT if
 * the command was sent and not answered; -ENETDOWN or -EBUSY if it was not sent.
 */
int hca_cmd_run(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	int err;

	cmd->result = -EINPROGRESS;
	if (cmd->mode == HCA_CMD_ATOMIC) {
		cmd->waiter = NULL;
		return hca_cmd_spin(slots, cmd);
	}

	cmd->waiter = current;
	err = hca_cmd_wait(slots, cmd);
	if (unlikely(err) && cmd->mode != HCA_CMD_TEARDOWN)
		hca_wait_until_stopped(slots->fn);
	return err;
}
EXPORT_SYMBOL_GPL(hca_cmd_run);
