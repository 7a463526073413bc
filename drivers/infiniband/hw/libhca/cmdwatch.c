// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Telling whether the firmware behind a command queue lives. */

#include <linux/delay.h>
#include <linux/export.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

#define HCA_WATCH_STEP_MS	10

/* Pings pile up in the ring of silent firmware, so they become rare. */
#define HCA_QUICK_PINGS		64
#define HCA_QUICK_PING_PERIOD	HZ
#define HCA_SLOW_PING_PERIOD	(30 * HZ)

static void hca_ping(struct hca_cmdslots *slots)
{
	const struct hca_cmd_ops *ops = slots->ops;

	guard(spinlock_irqsave)(&slots->lock);

	if (slots->pings == ops->cookies || hca_detached(slots->fn))
		return;

	ops->ping(slots, ops->cookies + slots->sent++ % ops->cookies);
	slots->pings++;
	slots->pinged = jiffies;
}

static void hca_ping_if_due(struct hca_cmdslots *slots)
{
	scoped_guard(spinlock_irqsave, &slots->lock) {
		unsigned long period = slots->pings < HCA_QUICK_PINGS ? HCA_QUICK_PING_PERIOD :
									HCA_SLOW_PING_PERIOD;

		if (time_before(jiffies, slots->pinged + period))
			return;
	}
	hca_ping(slots);
}

/* Whether any reply has come since their count was @replies. */
static bool hca_has_replied(struct hca_cmdslots *slots, u32 replies)
{
	slots->ops->poll(slots);
	return READ_ONCE(slots->replies) != replies;
}

/* Any reply proves life, and only silence for a whole timeout condemns. */
static bool hca_judge_by_replies(struct hca_cmdslots *slots, unsigned long since)
{
	u32 replies = READ_ONCE(slots->replies);
	unsigned long heard = READ_ONCE(slots->heard);
	unsigned long earliest = jiffies + msecs_to_jiffies(HCA_GRACE_MS);
	unsigned long deadline = hca_grace_end(slots, time_after(heard, since) ? heard : since);

	while (hca_is_suspect(slots->fn) && !hca_has_replied(slots, replies)) {
		if (time_after(jiffies, deadline) && time_after(jiffies, earliest))
			return false;
		hca_ping_if_due(slots);
		msleep(HCA_WATCH_STEP_MS);
	}
	return true;
}

/* Gives the start of the oldest timeout among the commands that are late, if any is. */
static bool hca_find_late(struct hca_cmdslots *slots, unsigned long *since)
{
	bool found = false;

	guard(spinlock_irqsave)(&slots->lock);

	for (u32 i = 0; i < slots->ops->slots; i++) {
		const struct hca_slot *slot = &slots->slots[i];
		bool timed_out = time_after_eq(jiffies, hca_timeout_end(slots, slot->since));

		if (!slot->cmd || (slot->cmd != HCA_CMD_OVERDUE && !timed_out))
			continue;
		if (!found || time_before(slot->since, *since))
			*since = slot->since;
		found = true;
	}
	return found;
}

/* A queue that cannot go on after a lost command needs every missing reply. */
static bool hca_judge_by_commands(struct hca_cmdslots *slots)
{
	unsigned long since = 0;

	while (hca_is_suspect(slots->fn)) {
		slots->ops->poll(slots);
		if (!hca_find_late(slots, &since))
			break;
		if (time_after(jiffies, hca_grace_end(slots, since)))
			return false;
		msleep(HCA_WATCH_STEP_MS);
	}
	return true;
}

/*
 * Returns false if a suspect adapter is to be given up. The wait that made it
 * suspect began at @since.
 */
bool hca_cmdslots_judge(struct hca_cmdslots *slots, unsigned long since)
{
	if (slots->ops->ping)
		return hca_judge_by_replies(slots, since);
	return hca_judge_by_commands(slots);
}

/* Returns whether the firmware gives any reply within @patience_ms. */
bool hca_cmdslots_probe(struct hca_cmdslots *slots, unsigned int patience_ms)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(patience_ms);
	u32 replies = READ_ONCE(slots->replies);

	hca_ping(slots);
	while (!hca_has_replied(slots, replies)) {
		if (time_after(jiffies, deadline))
			return false;
		msleep(HCA_WATCH_STEP_MS);
	}
	return true;
}

/* Returns, without waiting, whether firmware that was given up has answered since. */
bool hca_cmdslots_revived(struct hca_cmdslots *slots)
{
	if (hca_has_replied(slots, READ_ONCE(slots->replies_at_abort)))
		return true;

	hca_ping_if_due(slots);
	return false;
}

static bool hca_has_callers(struct hca_cmdslots *slots)
{
	guard(spinlock_irqsave)(&slots->lock);

	return slots->busy != slots->overdue;
}

/**
 * hca_cmdslots_drain() - wait until no caller has a command in flight
 * @slots: a command queue with a ping() op, which gets no new commands
 *
 * Context: may sleep, for one timeout if the firmware is silent.
 * Return: false if the firmware has turned out to be silent.
 */
bool hca_cmdslots_drain(struct hca_cmdslots *slots)
{
	u32 overdue = READ_ONCE(slots->overdue);

	while (hca_has_callers(slots))
		msleep(HCA_WATCH_STEP_MS);

	return READ_ONCE(slots->overdue) <= overdue || hca_cmdslots_probe(slots, HCA_GRACE_MS);
}
EXPORT_SYMBOL_GPL(hca_cmdslots_drain);
