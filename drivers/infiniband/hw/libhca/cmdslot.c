// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Command cookies, bounded waits and late replies. */

#include <linux/delay.h>
#include <linux/err.h>
#include <linux/export.h>
#include <linux/iopoll.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include <libhca/cmdslot.h>
#include <libhca/trace.h>

#include "main.h"

/* A slot whose caller has left. Its cookie is not reused before the reply. */
#define HCA_CMD_OVERDUE ((struct hca_cmd *)ERR_PTR(-ETIMEDOUT))

#define HCA_CMD_SPIN_US 10

static void hca_cmdslots_alarm(struct timer_list *timer)
{
	struct hca_cmdslots *slots = container_of(timer, struct hca_cmdslots, alarm);

	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i <= slots->mask; i++) {
		struct hca_cmd *cmd = slots->cmds[i];

		if (!IS_ERR_OR_NULL(cmd) && cmd->sleeper)
			wake_up_process(cmd->sleeper);
	}
}

/**
 * hca_cmdslots_init() - set up the slots of a command queue
 * @slots: to initialise
 * @health: the adapter's state
 * @ops: the queue
 * @count: commands in flight at most, a power of two; cookies are below it
 * @timeout_ms: how long a command may take
 *
 * Return: 0 or -ENOMEM.
 */
int hca_cmdslots_init(struct hca_cmdslots *slots, struct hca_health *health,
		      const struct hca_cmd_ops *ops, u32 count,
		      unsigned int timeout_ms)
{
	*slots = (struct hca_cmdslots){
		.health = health,
		.ops = ops,
		.timeout_ms = timeout_ms,
		.mask = count - 1,
		.cmds = kcalloc(count, sizeof(*slots->cmds), GFP_KERNEL),
	};
	spin_lock_init(&slots->lock);
	timer_setup(&slots->alarm, hca_cmdslots_alarm, 0);
	return slots->cmds ? 0 : -ENOMEM;
}
EXPORT_SYMBOL_GPL(hca_cmdslots_init);

/* No command may be running. Waits for a verdict that uses the slots. */
void hca_cmdslots_exit(struct hca_cmdslots *slots)
{
	flush_work(&slots->health->verdict);
	timer_delete_sync(&slots->alarm);
	kfree(slots->cmds);
}
EXPORT_SYMBOL_GPL(hca_cmdslots_exit);

/*
 * Once it sees @result, the caller may return and even exit. The slots' lock is
 * held, which keeps a grace period from passing and so its task from being freed.
 */
static void hca_cmd_end(struct hca_cmd *cmd, int result)
{
	struct task_struct *sleeper = cmd->sleeper;

	/* Pairs with hca_cmd_ended(). */
	smp_store_release(&cmd->result, result);
	if (sleeper)
		wake_up_process(sleeper);
}

static bool hca_cmd_ended(const struct hca_cmd *cmd)
{
	/* Pairs with hca_cmd_end(). */
	return smp_load_acquire(&cmd->result) != -EINPROGRESS;
}

static void hca_cmd_abandon(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	slots->cmds[cmd->cookie] = HCA_CMD_OVERDUE;
	slots->overdue++;
	hca_cmd_end(cmd, -ETIMEDOUT);
}

/* Ends every wait for a reply; for the fail() op. */
void hca_cmdslots_abort(struct hca_cmdslots *slots)
{
	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i <= slots->mask; i++) {
		struct hca_cmd *cmd = slots->cmds[i];

		if (!IS_ERR_OR_NULL(cmd))
			hca_cmd_abandon(slots, cmd);
	}
}
EXPORT_SYMBOL_GPL(hca_cmdslots_abort);

static u32 hca_cmdslots_overdue(struct hca_cmdslots *slots)
{
	slots->ops->poll(slots);
	return READ_ONCE(slots->overdue);
}

/* Whether it is too early for a verdict: a command has not had its whole timeout. */
bool hca_cmdslots_early(const struct hca_cmdslots *slots)
{
	unsigned long due = READ_ONCE(slots->due);

	return due && time_before(jiffies, due) && !hca_failed(slots->health);
}
EXPORT_SYMBOL_GPL(hca_cmdslots_early);

/**
 * hca_cmdslots_settle() - wait for the late replies; for the responds() op
 * @slots: the command queue
 *
 * Return: whether all of them came within HCA_GRACE_MS.
 */
bool hca_cmdslots_settle(struct hca_cmdslots *slots)
{
	u32 overdue;

	read_poll_timeout(hca_cmdslots_overdue, overdue,
			  !overdue || hca_failed(slots->health),
			  10 * USEC_PER_MSEC, HCA_GRACE_MS * USEC_PER_MSEC, false, slots);
	return !overdue;
}
EXPORT_SYMBOL_GPL(hca_cmdslots_settle);

/**
 * hca_cmd_complete() - deliver a reply
 * @slots: the command queue
 * @cookie: as the adapter gave it
 * @reply: the reply
 * @size: of @reply
 *
 * A reply that nobody waits for is dropped.
 */
void hca_cmd_complete(struct hca_cmdslots *slots, u32 cookie, const void *reply,
		      size_t size)
{
	struct hca_cmd *cmd;

	if (cookie > slots->mask)
		return;

	scoped_guard(spinlock_irqsave, &slots->lock) {
		cmd = slots->cmds[cookie];
		slots->cmds[cookie] = NULL;
		if (cmd == HCA_CMD_OVERDUE) {
			WRITE_ONCE(slots->overdue, slots->overdue - 1);
			hca_journal_note(slots->health->journal, "a reply came late");
		} else if (cmd) {
			memcpy(cmd->reply, reply, min(size, cmd->reply_size));
			hca_cmd_end(cmd, 0);
		}
	}
	if (wq_has_sleeper(&slots->health->wait))
		wake_up_all(&slots->health->wait);
}
EXPORT_SYMBOL_GPL(hca_cmd_complete);

static int hca_cmd_try_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	guard(spinlock_irqsave)(&slots->lock);

	if (hca_failed(slots->health))
		return -ENETDOWN;

	for (u32 i = 0; i <= slots->mask; i++) {
		u32 cookie = (slots->next + i) & slots->mask;

		if (slots->cmds[cookie])
			continue;
		if (!slots->ops->submit(slots, cmd, cookie))
			break;

		trace_hca_command(slots->health->dev, cmd->name, cmd->request,
				  cmd->request_size);
		cmd->cookie = cookie;
		slots->cmds[cookie] = cmd;
		slots->next = cookie + 1;
		return 0;
	}
	return -EBUSY;
}

static unsigned int hca_cmd_patience(const struct hca_cmdslots *slots,
				     const struct hca_cmd *cmd)
{
	if (cmd->mode == HCA_CMD_ATOMIC)
		return min(slots->timeout_ms, HCA_CMD_SPIN_MS);
	return cmd->mode == HCA_CMD_PING ? HCA_GRACE_MS : slots->timeout_ms;
}

/* Jiffies stand still while a lone CPU spins with interrupts off. */
static int hca_cmd_spin(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	ktime_t deadline = ktime_add_ms(ktime_get(), hca_cmd_patience(slots, cmd));
	int err = -EBUSY;

	/* One spin through a whole timeout is all that a CPU should pay. */
	if (hca_health_state(slots->health) != HCA_LIVE)
		return -ENETDOWN;

	do {
		if (err) {
			err = hca_cmd_try_submit(slots, cmd);
			if (err == -ENETDOWN)
				break;
		}
		udelay(HCA_CMD_SPIN_US);
		slots->ops->poll(slots);
	} while (!hca_cmd_ended(cmd) && ktime_before(ktime_get(), deadline));

	return err ?: -EINPROGRESS;
}

/*
 * Sleeps until the command ends, for @longest jiffies at most. Commands come in
 * runs, and a timer of its own would be much of what each one costs.
 */
static bool hca_cmd_doze(struct hca_cmdslots *slots, struct hca_cmd *cmd, long longest)
{
	set_current_state(TASK_UNINTERRUPTIBLE);
	if (!hca_cmd_ended(cmd)) {
		timer_reduce(&slots->alarm, jiffies + longest);
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	return hca_cmd_ended(cmd);
}

/*
 * Polls now and then in any mode, so that a lost interrupt is no timeout.
 * Returns -EINPROGRESS if the command may still hold its slot.
 */
static int hca_cmd_sleep(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	unsigned long limit = msecs_to_jiffies(hca_cmd_patience(slots, cmd));
	long step = cmd->mode == HCA_CMD_SLEEP ? HZ : 1;
	unsigned long deadline;
	int err;

	wait_event_timeout(slots->health->wait,
			   (err = hca_cmd_try_submit(slots, cmd)) != -EBUSY,
			   limit);
	if (err)
		return err;

	deadline = jiffies + limit;
	for (long left = limit; left > 0; left = deadline - jiffies) {
		if (hca_cmd_doze(slots, cmd, min(step, left)))
			return 0;
		slots->ops->poll(slots);
	}
	return -EINPROGRESS;
}

/* Returns whether the reply is still missing, and so will be dropped. */
static bool hca_cmd_give_up(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	guard(spinlock_irqsave)(&slots->lock);

	if (hca_cmd_ended(cmd))
		return false;

	hca_cmd_abandon(slots, cmd);
	return true;
}

/**
 * hca_cmd_run() - send a command and wait for its reply
 * @slots: the command queue
 * @cmd: the command
 *
 * A timeout makes the adapter suspect. A caller that may sleep also waits for
 * the verdict, so that hca_failed() tells it what the error means.
 *
 * Return: 0 if the reply is in place, whatever it says; -ETIMEDOUT if the
 * command was sent and not answered; -ENETDOWN or -EBUSY if it was not sent.
 * Verbs pass these on. SUNRPC tries again after -ENETDOWN, where -ENODEV would
 * fail the I/O of a hard NFS mount.
 */
int hca_cmd_run(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_health *health = slots->health;
	unsigned long began = jiffies;
	int err;

	cmd->result = -EINPROGRESS;
	cmd->sleeper = cmd->mode == HCA_CMD_ATOMIC ? NULL : current;

	if (cmd->mode == HCA_CMD_ATOMIC)
		err = hca_cmd_spin(slots, cmd);
	else
		err = hca_cmd_sleep(slots, cmd);
	if (err == -ENETDOWN)
		return err;
	if (err == -EINPROGRESS)
		err = hca_cmd_give_up(slots, cmd) ? -ETIMEDOUT : 0;
	if (!err) {
		hca_journal_command(health->journal, cmd->name, cmd->result,
				    cmd->result ? 0 : slots->ops->status(cmd->reply), began);
		return cmd->result;
	}

	hca_journal_command(health->journal, cmd->name, err, 0, began);
	hca_count(health->journal, HCA_COMMAND_TIMEOUTS, 1);
	if (cmd->mode == HCA_CMD_ATOMIC)
		WRITE_ONCE(slots->due, began + msecs_to_jiffies(slots->timeout_ms));
	hca_health_suspect(health, cmd->name, hca_cmd_patience(slots, cmd));
	if (cmd->mode == HCA_CMD_SLEEP || cmd->mode == HCA_CMD_POLL)
		wait_event(health->wait,
			   hca_health_state(health) != HCA_SUSPECT);

	return err;
}
EXPORT_SYMBOL_GPL(hca_cmd_run);
