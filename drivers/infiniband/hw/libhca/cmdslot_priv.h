/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The slots of a command queue. Only libhca includes this file. */
#ifndef LIBHCA_CMDSLOT_PRIV_H
#define LIBHCA_CMDSLOT_PRIV_H

#include <linux/err.h>
#include <linux/jiffies.h>

#include <libhca/cmdslot.h>

/* Takes the place of a command in its slot once the caller has stopped waiting. */
#define HCA_CMD_OVERDUE ((struct hca_cmd *)ERR_PTR(-ETIMEDOUT))

/**
 * struct hca_slot - the state of one command in flight
 * @cmd: the command, HCA_CMD_OVERDUE, or NULL if the slot is free
 * @since: when the command's timeout began, in jiffies. Each reply to an earlier
 *	command restarts it, so that waiting in a long queue does not count.
 * @serial: tells which of two commands was sent earlier
 * @cookie: the slot's cookie, which changes only when a command is taken for lost
 * @late: the late() callback of an overdue command
 * @tag: the argument of @late
 */
struct hca_slot {
	struct hca_cmd *cmd;
	unsigned long since;
	u32 serial;
	u32 cookie;
	void (*late)(struct hca_cmdslots *slots, u64 tag, const void *reply);
	u64 tag;
};

/* Returns the end of a timeout that began at @since, in jiffies. */
static inline unsigned long hca_timeout_end(const struct hca_cmdslots *slots,
					    unsigned long since)
{
	return since + msecs_to_jiffies(slots->timeout_ms);
}

/* Returns the end of the grace period that follows that timeout, in jiffies. */
static inline unsigned long hca_grace_end(const struct hca_cmdslots *slots,
					  unsigned long since)
{
	return hca_timeout_end(slots, since) + msecs_to_jiffies(HCA_GRACE_MS);
}

/*
 * Tells whether the firmware has answered something else after this command's
 * timeout had ended. A queue without a ping() op never skips a command.
 */
static inline bool hca_slot_is_skipped(const struct hca_cmdslots *slots,
				       const struct hca_slot *slot)
{
	return slots->ops->ping &&
	       time_after_eq(READ_ONCE(slots->last_reply),
			     hca_timeout_end(slots, READ_ONCE(slot->since)));
}

static inline bool hca_cmd_is_done(const struct hca_cmd *cmd)
{
	/* Pairs with the release in hca_cmd_finish(). */
	return smp_load_acquire(&cmd->result) != -EINPROGRESS;
}

/* cmdslot.c */
int hca_cmd_try_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd);
void hca_cmd_abandon(struct hca_cmdslots *slots, struct hca_cmd *cmd);
void hca_cmdslots_abort(struct hca_cmdslots *slots);

/* cmdwatch.c */
bool hca_cmdslots_check_health(struct hca_cmdslots *slots, unsigned long since);
bool hca_cmdslots_probe(struct hca_cmdslots *slots, unsigned int timeout_ms);
bool hca_cmdslots_answers_again(struct hca_cmdslots *slots);

#endif
