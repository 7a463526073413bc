/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_CQ_H
#define BNXT_RE_VERBS_CQ_H

#include <linux/rhashtable-types.h>

#include <libhca/wrlog.h>

#include "adapter/doorbell.h"
#include "hw/cqe.h"
#include "verbs/source.h"

/**
 * struct bnxt_re_cq - a completion queue
 * @ibcq: the core's part
 * @next: the address of the entry at @head, plus @phase. It is one word, so that a poll
 *	can read both without the lock.
 * @last_handle: the handle in the last completion, which spares the next one a lookup
 * @last_qp: the QP with that handle
 * @db: the doorbell's id and epoch
 * @head: the consumer's index in the ring
 * @entries: the size of the ring
 * @unreported: entries that have been consumed since the last doorbell
 * @spare: entries beyond those promised to the consumer, which @unreported may use up
 * @tally: picks the doorbells that are paced
 * @phase: the phase bit that the entry at @head has once it is valid
 * @toggle: the same as in @source, where an arm finds it without another cache line
 * @sw: the completions that software makes; its lock protects @next up to @phase
 * @members: finds the QPs that complete on a kernel CQ by their handles
 * @mem: the ring
 * @source: its record in the firmware, and what notifications need
 * @error_work: raises IB_EVENT_CQ_ERR
 * @resize_lock: protects @mem and @old_mem of a user's CQ
 * @old_mem: the ring before a resize, until the user has emptied it
 */
struct bnxt_re_cq {
	struct ib_cq ibcq;

	/* Polling and arming use one cache line, which ends in @sw. */
	void *next ____cacheline_aligned_in_smp;
	u64 last_handle;
	struct bnxt_re_qp *last_qp;
	u64 db;
	u32 head;
	u32 entries;
	u32 unreported;
	u32 spare;
	u16 tally;
	u8 phase;
	u8 toggle;
	struct hca_cq sw;

	struct rhashtable members;
	struct bnxt_re_mem mem;
	struct bnxt_re_source source;
	struct work_struct error_work;
	struct mutex resize_lock; /* Protects @mem and @old_mem of a user's CQ. */
	struct bnxt_re_mem old_mem;
};

/**
 * struct bnxt_re_cq_member - a kernel QP's entry in the table of a CQ
 * @node: in that table
 * @handle: names the QP in completions
 * @qp: the QP, or NULL if the entry is in no table
 */
struct bnxt_re_cq_member {
	struct rhash_head node;
	u64 handle;
	struct bnxt_re_qp *qp;
};

extern const struct ib_device_ops bnxt_re_cq_ops;

unsigned long bnxt_re_cq_default_coalescing(struct bnxt_re_dev *dev);
void bnxt_re_cq_error(struct bnxt_re_dev *dev, u32 id);
void bnxt_re_cq_finish_resize(struct bnxt_re_cq *cq);
struct bnxt_re_cqe *bnxt_re_cq_peek(struct bnxt_re_cq *cq, u32 ahead);

static inline struct bnxt_re_cq *to_bnxt_re_cq(struct ib_cq *ibcq)
{
	return container_of(ibcq, struct bnxt_re_cq, ibcq);
}

/* Asks for a notification. The adapter sends it at once if it has written beyond the head. */
static inline void bnxt_re_cq_arm(struct bnxt_re_cq *cq, enum bnxt_re_db_type type)
{
	lockdep_assert_held(&cq->sw.lock);

	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device), &cq->tally,
		     cq->db | cq->head | FIELD_PREP(BNXT_RE_DB_TYPE, type) |
		     FIELD_PREP(BNXT_RE_DB_TOGGLE, READ_ONCE(cq->toggle)));
}

/* Tells the adapter the consumer's index, which gives the consumed entries back to it. */
static inline void bnxt_re_cq_update_ci(struct bnxt_re_cq *cq)
{
	lockdep_assert_held(&cq->sw.lock);

	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device), &cq->tally,
		     cq->db | FIELD_PREP(BNXT_RE_DB_TYPE, BNXT_RE_DB_CQ) | cq->head);
}

static inline bool bnxt_re_cqe_valid(const struct bnxt_re_cqe *cqe, u8 phase)
{
	return (READ_ONCE(cqe->type) & BNXT_RE_CQE_PHASE) == phase;
}

/* Notes that @cqe is the entry at the head. */
static inline void bnxt_re_cq_set_next(struct bnxt_re_cq *cq, struct bnxt_re_cqe *cqe)
{
	WRITE_ONCE(cq->next, (void *)cqe + cq->phase);
}

static inline bool bnxt_re_cqe_is_recv(const struct bnxt_re_cqe *cqe)
{
	u8 type = FIELD_GET(BNXT_RE_CQE_TYPE, cqe->type);

	return type >= BNXT_RE_CQE_RC && type <= BNXT_RE_CQE_RAW;
}

#endif
