/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_SRQ_H
#define BNXT_RE_VERBS_SRQ_H

#include <linux/llist.h>

#include "hw/wqe.h"
#include "verbs/source.h"

/* The entries of an SRQ have the static size on every chip. */
#define BNXT_RE_SRQ_STRIDE (BNXT_RE_STATIC_SLOTS * BNXT_RE_SLOT)

/**
 * struct bnxt_re_srq_tag - names a receive, since those of an SRQ complete in any order
 * @node: in a list of free tags; it points at itself while the receive is posted
 * @wr_id: the consumer's id of that receive
 */
struct bnxt_re_srq_tag {
	struct llist_node node;
	u64 wr_id;
};

/**
 * struct bnxt_re_srq - a shared receive queue
 * @ibsrq: the core's part
 * @source: its record in the firmware, and what notifications need
 * @mem: the ring
 * @limit: the limit that was last set
 * @lock: protects @head, @db, @free and @tally
 * @head: the producer's index in the ring
 * @db: the doorbell's id and epoch
 * @free: the tags that posting may use
 * @entries: the size of the ring
 * @max_sge: the most SGEs in a receive
 * @tally: picks the doorbells that are paced
 * @pages: the pages of @mem, where posting finds them without another cache line
 * @first_tag: the same as @tags, for the same reason
 * @returned: the tags that polling has freed, without @lock
 * @tags: all tags of a kernel SRQ
 * @max_wr: how many receives may be posted, and so the number of @tags
 */
struct bnxt_re_srq {
	struct ib_srq ibsrq;
	struct bnxt_re_source source;
	struct bnxt_re_mem mem;
	u32 limit;

	/* Posting writes this cache line. */
	spinlock_t lock ____cacheline_aligned_in_smp; /* Protects @head, @db, @free and @tally. */
	u32 head;
	u64 db;
	struct llist_node *free;
	u32 entries;
	u32 max_sge;
	u16 tally;
	const struct hca_chunk *pages;
	const struct bnxt_re_srq_tag *first_tag;

	/* Polling writes this cache line. */
	struct llist_head returned ____cacheline_aligned_in_smp;
	struct bnxt_re_srq_tag *tags;
	u32 max_wr;
};

extern const struct ib_device_ops bnxt_re_srq_ops;

static inline struct bnxt_re_srq *to_bnxt_re_srq(struct ib_srq *ibsrq)
{
	return container_of(ibsrq, struct bnxt_re_srq, ibsrq);
}

/**
 * bnxt_re_srq_complete() - end a receive of a kernel SRQ, and free its tag
 * @srq: the SRQ
 * @tag: the tag that a completion names
 * @wr_id: receives the consumer's id
 *
 * Context: The caller holds the lock of the completion's CQ.
 * Return: false if no posted receive has that tag.
 */
static inline bool bnxt_re_srq_complete(struct bnxt_re_srq *srq, u32 tag, u64 *wr_id)
{
	struct llist_node *node;

	if (unlikely(tag >= srq->max_wr))
		return false;

	node = &srq->tags[tag].node;
	if (unlikely(READ_ONCE(node->next) != node))
		return false;

	*wr_id = srq->tags[tag].wr_id;
	llist_add(node, &srq->returned);
	return true;
}

#endif
