/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The inside of a command queue. Private to the library. */
#ifndef LIBHCA_CMDSLOT_PRIV_H
#define LIBHCA_CMDSLOT_PRIV_H

#include <linux/err.h>
#include <linux/jiffies.h>

#include <libhca/cmdslot.h>

/* Stands in a slot for a caller that has left. */
#define HCA_CMD_OVERDUE ((struct hca_cmd *)ERR_PTR(-ETIMEDOUT))

/**
 * struct hca_slot - the place of a command in flight
 * @cmd: NULL if there is none, or HCA_CMD_OVERDUE
 * @since: when its timeout began. Each reply to an earlier command begins it anew,
 *	   so that waiting in a long queue does not count.
 * @serial: tells which of two commands was sent earlier
 * @cookie: the command's; it changes only when a command is taken for lost
 * @late: of a command that is overdue
 * @tag: likewise
 */
struct hca_slot {
	struct hca_cmd *cmd;
	unsigned long since;
	u32 serial;
	u32 cookie;
	void (*late)(struct hca_cmdslots *slots, u64 tag, const void *reply);
	u64 tag;
};

/* When a timeout that began at @since ends. */
static inline unsigned long hca_timeout_end(const struct hca_cmdslots *slots,
					    unsigned long since)
{
	return since + msecs_to_jiffies(slots->timeout_ms);
}

/* When the grace after that timeout ends. */
static inline unsigned long hca_grace_end(const struct hca_cmdslots *slots,
					  unsigned long since)
{
	return hca_timeout_end(slots, since) + msecs_to_jiffies(HCA_GRACE_MS);
}

/* Whether the firmware has gone on past a command that has had its whole timeout. */
static inline bool hca_slot_is_overtaken(const struct hca_cmdslots *slots,
					 const struct hca_slot *slot)
{
	return slots->ops->ping &&
	       time_after_eq(READ_ONCE(slots->heard),
			     hca_timeout_end(slots, READ_ONCE(slot->since)));
}

static inline bool hca_cmd_ended(const struct hca_cmd *cmd)
{
	/* Pairs with hca_cmd_end(). */
	return smp_load_acquire(&cmd->result) != -EINPROGRESS;
}

/* cmdslot.c */
int hca_cmd_try_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd);
void hca_cmd_give_up(struct hca_cmdslots *slots, struct hca_cmd *cmd);
void hca_cmdslots_abort(struct hca_cmdslots *slots);

/* cmdwatch.c */
bool hca_cmdslots_judge(struct hca_cmdslots *slots, unsigned long since);
bool hca_cmdslots_probe(struct hca_cmdslots *slots, unsigned int patience_ms);
bool hca_cmdslots_revived(struct hca_cmdslots *slots);

#endif
