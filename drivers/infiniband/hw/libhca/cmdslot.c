// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gives commands their slots and cookies, and matches replies to them. A slot
 * outlasts a caller that stops waiting, so that a late reply does no harm.
 */

#include <linux/export.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include <libhca/trace.h>

#include "cmdslot_priv.h"
#include "function_priv.h"
#include "journal_priv.h"

static void hca_cmdslots_wake_all(struct timer_list *timer)
{
	struct hca_cmdslots *slots = container_of(timer, struct hca_cmdslots, wake_timer);

	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_cmd *cmd = slots->slots[i].cmd;

		if (!IS_ERR_OR_NULL(cmd) && cmd->waiter)
			wake_up_process(cmd->waiter);
	}
}

/**
 * hca_cmdslots_init() - set up the command queue of a function's next device
 * @slots: the command queue
 * @fn: the function
 * @ops: the driver's side of the queue
 * @timeout_ms: how long the firmware may take for one command
 *
 * The caller must call hca_cmdslots_exit() even if this fails.
 *
 * Context: The alloc() op. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_cmdslots_init(struct hca_cmdslots *slots, struct hca_function *fn,
		      const struct hca_cmd_ops *ops, unsigned int timeout_ms)
{
	*slots = (struct hca_cmdslots){
		.timeout_ms = timeout_ms,
		.fn = fn,
		.ops = ops,
		.last_reply = jiffies,
		.last_ping = jiffies - HZ,
	};
	spin_lock_init(&slots->lock);
	timer_setup(&slots->wake_timer, hca_cmdslots_wake_all, 0);

	slots->slots = kcalloc(ops->slots, sizeof(*slots->slots), GFP_KERNEL);
	if (!slots->slots)
		return -ENOMEM;

	for (u32 i = 0; i < ops->slots; i++)
		slots->slots[i].cookie = i;
	fn->slots = slots;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_cmdslots_init);

/**
 * hca_cmdslots_exit() - undo hca_cmdslots_init()
 * @slots: the command queue, on which no caller is waiting
 *
 * Context: The alloc() or free() op.
 */
void hca_cmdslots_exit(struct hca_cmdslots *slots)
{
	timer_delete_sync(&slots->wake_timer);
	kfree(slots->slots);
}
EXPORT_SYMBOL_GPL(hca_cmdslots_exit);

/*
 * Ends the caller's wait. As soon as the caller sees @result, it may return and
 * even exit. Its task is still safe to wake, because holding the queue's spinlock
 * keeps an RCU grace period from ending.
 */
static void hca_cmd_finish(struct hca_cmd *cmd, int result)
{
	struct task_struct *waiter = cmd->waiter;

	/* Pairs with hca_cmd_is_done(). */
	smp_store_release(&cmd->result, result);
	if (waiter)
		wake_up_process(waiter);
}

static void hca_cmd_abandon_locked(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_slot *slot = cmd->slot;

	lockdep_assert_held(&slots->lock);

	slot->cmd = HCA_CMD_OVERDUE;
	slot->late = cmd->late;
	slot->tag = cmd->tag;
	WRITE_ONCE(slots->overdue, slots->overdue + 1);
	hca_doubt_begin(slots->fn);
	hca_cmd_finish(cmd, -ETIMEDOUT);
}

/**
 * hca_cmd_abandon() - stop waiting for a command, unless its reply has just come
 * @slots: the command queue
 * @cmd: a command that has been submitted
 *
 * The command becomes overdue, and its result is -ETIMEDOUT.
 *
 * Context: Any context. Takes @slots->lock.
 */
void hca_cmd_abandon(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	guard(spinlock_irqsave)(&slots->lock);

	if (!hca_cmd_is_done(cmd))
		hca_cmd_abandon_locked(slots, cmd);
}

/**
 * hca_cmdslots_abort() - end every wait for a reply with -ETIMEDOUT
 * @slots: the command queue
 *
 * Context: Any context. Takes @slots->lock.
 */
void hca_cmdslots_abort(struct hca_cmdslots *slots)
{
	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_cmd *cmd = slots->slots[i].cmd;

		if (!IS_ERR_OR_NULL(cmd))
			hca_cmd_abandon_locked(slots, cmd);
	}
	slots->replies_at_abort = slots->replies;
}

static void hca_slot_free(struct hca_cmdslots *slots, struct hca_slot *slot)
{
	lockdep_assert_held(&slots->lock);

	if (unlikely(slot->cmd == HCA_CMD_OVERDUE))
		WRITE_ONCE(slots->overdue, slots->overdue - 1);
	slot->cmd = NULL;
	slots->busy--;
}

/*
 * The commands sent after number @serial were queued behind it, so their time
 * starts now.
 */
static void hca_restart_timeouts(struct hca_cmdslots *slots, u32 serial)
{
	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_slot *slot = &slots->slots[i];

		if (slot->cmd && (s32)(slot->serial - serial) > 0)
			WRITE_ONCE(slot->since, slots->last_reply);
	}
}

static void hca_slot_reply(struct hca_cmdslots *slots, struct hca_slot *slot,
			   const void *reply, size_t size)
{
	struct hca_cmd *cmd = slot->cmd;

	hca_slot_free(slots, slot);
	if (slots->busy)
		hca_restart_timeouts(slots, slot->serial);

	if (unlikely(cmd == HCA_CMD_OVERDUE)) {
		hca_journal_note(slots->fn->journal, "a reply came late");
		if (slot->late)
			slot->late(slots, slot->tag, reply);
		hca_doubt_end(slots->fn);
		return;
	}

	memcpy(cmd->reply, reply, min(size, cmd->reply_size));
	if (cmd->replied)
		cmd->replied(cmd);
	hca_cmd_finish(cmd, 0);
}

/**
 * hca_cmd_complete() - deliver a reply from the firmware
 * @slots: the command queue
 * @cookie: the cookie in the reply, which need not be valid
 * @reply: the reply
 * @size: the size of @reply in bytes
 *
 * A reply that matches no command, such as that to a ping, only shows that the
 * firmware is alive.
 *
 * Context: Any context. Takes the queue's spinlock.
 */
void hca_cmd_complete(struct hca_cmdslots *slots, u32 cookie, const void *reply,
		      size_t size)
{
	struct hca_slot *slot = &slots->slots[cookie & (slots->ops->slots - 1)];

	scoped_guard(spinlock_irqsave, &slots->lock) {
		WRITE_ONCE(slots->last_reply, jiffies);
		WRITE_ONCE(slots->replies, slots->replies + 1);
		slots->pings = 0;
		if (slot->cmd && slot->cookie == cookie)
			hca_slot_reply(slots, slot, reply, size);
	}
	if (wq_has_sleeper(&slots->fn->wait))
		wake_up_all(&slots->fn->wait);
}
EXPORT_SYMBOL_GPL(hca_cmd_complete);

/*
 * Lost commands must not use up the queue. If more than half of the slots are
 * overdue, this takes one whose command the firmware has skipped. The slot gets a
 * new cookie, so that a late reply would match nothing, and the command's doubt
 * never ends.
 */
static struct hca_slot *hca_slot_reuse_lost(struct hca_cmdslots *slots)
{
	const struct hca_cmd_ops *ops = slots->ops;

	if (slots->overdue <= ops->slots / 2)
		return NULL;

	for (u32 i = 0; i < ops->slots; i++) {
		struct hca_slot *slot = &slots->slots[i];

		if (slot->cmd == HCA_CMD_OVERDUE && hca_slot_is_skipped(slots, slot)) {
			hca_slot_free(slots, slot);
			slot->cookie = (slot->cookie + ops->slots) % ops->cookies;
			return slot;
		}
	}
	return NULL;
}

static struct hca_slot *hca_slot_find(struct hca_cmdslots *slots)
{
	u32 mask = slots->ops->slots - 1;

	lockdep_assert_held(&slots->lock);

	for (u32 i = 0; i <= mask; i++) {
		struct hca_slot *slot = &slots->slots[(slots->next + i) & mask];

		if (!slot->cmd)
			return slot;
	}
	return hca_slot_reuse_lost(slots);
}

static bool hca_accepts_command(struct hca_function *fn, const struct hca_cmd *cmd)
{
	enum hca_state state = hca_state(fn);

	if (likely(state < HCA_DRAINING))
		return true;
	return cmd->mode == HCA_CMD_TEARDOWN && !hca_detached(fn) &&
	       (state == HCA_DRAINING || state == HCA_RECLAIMING);
}

/**
 * hca_cmd_try_submit() - hand a command to the adapter, without waiting
 * @slots: the command queue
 * @cmd: the command
 *
 * Context: Any context. Takes @slots->lock.
 * Return: 0; -EBUSY if the queue is full; or -ENETDOWN if the function's state
 * allows no such command.
 */
int hca_cmd_try_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_slot *slot;

	guard(spinlock_irqsave)(&slots->lock);

	if (!hca_accepts_command(slots->fn, cmd))
		return -ENETDOWN;

	slot = hca_slot_find(slots);
	if (!slot)
		return -EBUSY;
	if (!slots->ops->submit(slots, cmd, slot->cookie))
		return -EBUSY;

	trace_hca_command(slots->fn->dev, cmd->name, cmd->request, cmd->request_size);
	cmd->slot = slot;
	slot->cmd = cmd;
	slot->serial = slots->sent++;
	WRITE_ONCE(slot->since, jiffies);
	slots->next = slot->cookie + 1;
	slots->busy++;
	return 0;
}
