// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds out whether the firmware behind a command queue is alive. */

#include <linux/delay.h>
#include <linux/export.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

#define HCA_WATCH_STEP_MS	10

/* Pings pile up in the ring of silent firmware, so after this many they slow down. */
#define HCA_QUICK_PINGS		64
#define HCA_QUICK_PING_PERIOD	HZ
#define HCA_SLOW_PING_PERIOD	(30 * HZ)

static void hca_ping(struct hca_cmdslots *slots)
{
	const struct hca_cmd_ops *ops = slots->ops;
	u32 cookie;

	guard(spinlock_irqsave)(&slots->lock);

	if (slots->pings == ops->cookies || hca_detached(slots->fn))
		return;

	cookie = ops->cookies + slots->sent % ops->cookies;
	slots->sent++;
	ops->ping(slots, cookie);
	slots->pings++;
	slots->last_ping = jiffies;
}

static void hca_ping_if_due(struct hca_cmdslots *slots)
{
	scoped_guard(spinlock_irqsave, &slots->lock) {
		unsigned long period = HCA_QUICK_PING_PERIOD;

		if (slots->pings >= HCA_QUICK_PINGS)
			period = HCA_SLOW_PING_PERIOD;
		if (time_before(jiffies, slots->last_ping + period))
			return;
	}
	hca_ping(slots);
}

/* Polls, and returns whether any reply has come since their count was @replies. */
static bool hca_poll_for_reply(struct hca_cmdslots *slots, u32 replies)
{
	slots->ops->poll(slots);
	return READ_ONCE(slots->replies) != replies;
}

/*
 * The health check of a queue with a ping() op. Any reply passes it. It fails only
 * after silence for a whole timeout and the grace period.
 */
static bool hca_check_by_ping(struct hca_cmdslots *slots, unsigned long since)
{
	u32 replies = READ_ONCE(slots->replies);
	unsigned long last_reply = READ_ONCE(slots->last_reply);
	unsigned long earliest = jiffies + msecs_to_jiffies(HCA_GRACE_MS);
	unsigned long deadline;

	if (time_after(last_reply, since))
		since = last_reply;
	deadline = hca_grace_end(slots, since);

	while (hca_is_suspect(slots->fn)) {
		if (hca_poll_for_reply(slots, replies))
			break;
		if (time_after(jiffies, deadline) && time_after(jiffies, earliest))
			return false;
		hca_ping_if_due(slots);
		msleep(HCA_WATCH_STEP_MS);
	}
	return true;
}

/*
 * Returns whether any command is late, and sets @since to the start of the oldest
 * timeout.
 */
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

/*
 * The health check of a queue that cannot go on after a lost command. It passes
 * only if every missing reply comes.
 */
static bool hca_check_by_late_replies(struct hca_cmdslots *slots)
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

/**
 * hca_cmdslots_check_health() - run the health check of a suspect adapter
 * @slots: the command queue
 * @since: the start of the wait that made the adapter suspect, in jiffies
 *
 * Context: Process context. May sleep for about one command timeout.
 * Return: false if the firmware is silent, and the device has to be given up.
 */
bool hca_cmdslots_check_health(struct hca_cmdslots *slots, unsigned long since)
{
	if (slots->ops->ping)
		return hca_check_by_ping(slots, since);
	return hca_check_by_late_replies(slots);
}

/**
 * hca_cmdslots_probe() - ping the firmware, and wait for any reply
 * @slots: a command queue with a ping() op
 * @timeout_ms: the longest wait
 *
 * Context: Process context. May sleep.
 * Return: whether a reply has come.
 */
bool hca_cmdslots_probe(struct hca_cmdslots *slots, unsigned int timeout_ms)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(timeout_ms);
	u32 replies = READ_ONCE(slots->replies);

	hca_ping(slots);
	while (!hca_poll_for_reply(slots, replies)) {
		if (time_after(jiffies, deadline))
			return false;
		msleep(HCA_WATCH_STEP_MS);
	}
	return true;
}

/**
 * hca_cmdslots_answers_again() - tell whether firmware that was given up has answered
 * @slots: a command queue with a ping() op
 *
 * If it has not, this sends a ping when one is due, and does not wait for the
 * reply.
 *
 * Context: Any context. Takes @slots->lock.
 * Return: whether any reply has come since hca_cmdslots_abort().
 */
bool hca_cmdslots_answers_again(struct hca_cmdslots *slots)
{
	if (hca_poll_for_reply(slots, READ_ONCE(slots->replies_at_abort)))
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
 * hca_cmdslots_drain() - wait until no caller is waiting for a reply
 * @slots: a command queue with a ping() op, which accepts no new commands
 *
 * Context: The reclaim() op. May sleep, for one timeout if the firmware is silent.
 * Return: false if the firmware has turned out to be silent.
 */
bool hca_cmdslots_drain(struct hca_cmdslots *slots)
{
	u32 overdue = READ_ONCE(slots->overdue);

	might_sleep();

	while (hca_has_callers(slots))
		msleep(HCA_WATCH_STEP_MS);

	if (READ_ONCE(slots->overdue) <= overdue)
		return true;

	/* Some caller has given up. The firmware may have lost only that command. */
	return hca_cmdslots_probe(slots, HCA_GRACE_MS);
}
EXPORT_SYMBOL_GPL(hca_cmdslots_drain);
