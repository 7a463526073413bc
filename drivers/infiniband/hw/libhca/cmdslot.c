// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The slots of a command queue: cookies, replies, and callers that leave. */

#include <linux/export.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include <libhca/trace.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

static void hca_cmdslots_alarm(struct timer_list *timer)
{
	struct hca_cmdslots *slots = container_of(timer, struct hca_cmdslots, alarm);

	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_cmd *cmd = slots->slots[i].cmd;

		if (!IS_ERR_OR_NULL(cmd) && cmd->sleeper)
			wake_up_process(cmd->sleeper);
	}
}

/**
 * hca_cmdslots_init() - set up the command queue of a function's next device
 * @slots: to initialise
 * @fn: the function
 * @ops: the queue
 * @timeout_ms: how long a command may take
 *
 * Context: the alloc() op.
 * Return: 0 or -ENOMEM. Either way the caller ends with hca_cmdslots_exit().
 */
int hca_cmdslots_init(struct hca_cmdslots *slots, struct hca_function *fn,
		      const struct hca_cmd_ops *ops, unsigned int timeout_ms)
{
	*slots = (struct hca_cmdslots){
		.timeout_ms = timeout_ms,
		.fn = fn,
		.ops = ops,
		.slots = kcalloc(ops->slots, sizeof(*slots->slots), GFP_KERNEL),
		.heard = jiffies,
		.pinged = jiffies - HZ,
	};
	spin_lock_init(&slots->lock);
	timer_setup(&slots->alarm, hca_cmdslots_alarm, 0);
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
 * @slots: the command queue, on which no command is running
 *
 * Context: the alloc() or free() op.
 */
void hca_cmdslots_exit(struct hca_cmdslots *slots)
{
	timer_delete_sync(&slots->alarm);
	kfree(slots->slots);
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

static void hca_cmd_abandon(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_slot *slot = cmd->slot;

	slot->cmd = HCA_CMD_OVERDUE;
	slot->late = cmd->late;
	slot->tag = cmd->tag;
	WRITE_ONCE(slots->overdue, slots->overdue + 1);
	hca_doubt_begin(slots->fn);
	hca_cmd_end(cmd, -ETIMEDOUT);
}

/* Ends a command that has been submitted, unless its reply has just done so. */
void hca_cmd_give_up(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	guard(spinlock_irqsave)(&slots->lock);

	if (!hca_cmd_ended(cmd))
		hca_cmd_abandon(slots, cmd);
}

/* Ends every wait for a reply. */
void hca_cmdslots_abort(struct hca_cmdslots *slots)
{
	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_cmd *cmd = slots->slots[i].cmd;

		if (!IS_ERR_OR_NULL(cmd))
			hca_cmd_abandon(slots, cmd);
	}
	slots->replies_at_abort = slots->replies;
}

static void hca_slot_free(struct hca_cmdslots *slots, struct hca_slot *slot)
{
	if (unlikely(slot->cmd == HCA_CMD_OVERDUE))
		WRITE_ONCE(slots->overdue, slots->overdue - 1);
	slot->cmd = NULL;
	slots->busy--;
}

/* The commands behind the one called @serial have been waiting for it until now. */
static void hca_restart_timeouts(struct hca_cmdslots *slots, u32 serial)
{
	for (u32 i = 0; i < slots->ops->slots; i++) {
		struct hca_slot *slot = &slots->slots[i];

		if (slot->cmd && (s32)(slot->serial - serial) > 0)
			WRITE_ONCE(slot->since, slots->heard);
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
	hca_cmd_end(cmd, 0);
}

/**
 * hca_cmd_complete() - deliver a reply
 * @slots: the command queue
 * @cookie: as the adapter gave it
 * @reply: the reply
 * @size: of @reply
 *
 * A reply that matches no command only shows that the firmware lives.
 *
 * Context: any.
 */
void hca_cmd_complete(struct hca_cmdslots *slots, u32 cookie, const void *reply,
		      size_t size)
{
	struct hca_slot *slot = &slots->slots[cookie & (slots->ops->slots - 1)];

	scoped_guard(spinlock_irqsave, &slots->lock) {
		WRITE_ONCE(slots->heard, jiffies);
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
 * Lost commands must not use the queue up. The slot of one gets another cookie,
 * so that its reply would match nothing, and its doubt never ends.
 */
static struct hca_slot *hca_slot_of_lost_command(struct hca_cmdslots *slots)
{
	const struct hca_cmd_ops *ops = slots->ops;

	if (slots->overdue <= ops->slots / 2)
		return NULL;

	for (u32 i = 0; i < ops->slots; i++) {
		struct hca_slot *slot = &slots->slots[i];

		if (slot->cmd == HCA_CMD_OVERDUE && hca_slot_is_overtaken(slots, slot)) {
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

	for (u32 i = 0; i <= mask; i++) {
		struct hca_slot *slot = &slots->slots[(slots->next + i) & mask];

		if (!slot->cmd)
			return slot;
	}
	return hca_slot_of_lost_command(slots);
}

static bool hca_takes_command(struct hca_function *fn, const struct hca_cmd *cmd)
{
	enum hca_state state = hca_state(fn);

	if (likely(state < HCA_DRAINING))
		return true;
	return cmd->mode == HCA_CMD_TEARDOWN && !hca_detached(fn) &&
	       (state == HCA_DRAINING || state == HCA_RECLAIMING);
}

/* Returns 0, -EBUSY if the queue is full, or -ENETDOWN if it is closed. */
int hca_cmd_try_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd)
{
	struct hca_slot *slot;

	guard(spinlock_irqsave)(&slots->lock);

	if (!hca_takes_command(slots->fn, cmd))
		return -ENETDOWN;

	slot = hca_slot_find(slots);
	if (!slot || !slots->ops->submit(slots, cmd, slot->cookie))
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
