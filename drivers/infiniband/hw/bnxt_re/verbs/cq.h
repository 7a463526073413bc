/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_CQ_H
#define BNXT_RE_VERBS_CQ_H

#include <libhca/wrlog.h>

#include "adapter/doorbell.h"
#include "hw/cqe.h"
#include "verbs/source.h"

/**
 * struct bnxt_re_cq - a completion queue
 * @ibcq: the core's part
 * @sw: the completions that software makes; its lock protects @next up to @last_qp
 * @next: the entry at @head
 * @phase: the phase bit that this entry has once it is valid
 * @head: the consumer's index in the ring
 * @entries: the size of the ring
 * @unreported: entries that have been consumed since the last doorbell
 * @spare: entries beyond those promised to the consumer, which @unreported may use up
 * @db: the doorbell's id and epoch
 * @last_handle: the handle in the last completion, which spares the next one a lookup
 * @last_qp: the QP with that handle
 * @qps: finds the kernel QPs that complete here by their handles
 * @mem: the ring
 * @source: its record in the firmware, and what notifications need
 * @error_work: raises IB_EVENT_CQ_ERR
 * @resize_lock: protects @mem and @old_mem of a user's CQ
 * @old_mem: the ring before a resize, until the user has emptied it
 */
struct bnxt_re_cq {
	struct ib_cq ibcq;
	struct hca_cq sw;
	struct bnxt_re_cqe *next;
	u8 phase;
	u32 head;
	u32 entries;
	u32 unreported;
	u32 spare;
	u64 db;
	u64 last_handle;
	struct bnxt_re_qp *last_qp;
	struct xarray qps;
	struct bnxt_re_mem mem;
	struct bnxt_re_source source;
	struct work_struct error_work;
	struct mutex resize_lock; /* Protects @mem and @old_mem of a user's CQ. */
	struct bnxt_re_mem old_mem;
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

	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device),
		     cq->db | cq->head | FIELD_PREP(BNXT_RE_DB_TYPE, type) |
		     FIELD_PREP(BNXT_RE_DB_TOGGLE, READ_ONCE(cq->source.toggle)));
}

/* Tells the adapter the consumer's index, which gives the consumed entries back to it. */
static inline void bnxt_re_cq_update_ci(struct bnxt_re_cq *cq)
{
	lockdep_assert_held(&cq->sw.lock);

	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device),
		     cq->db | FIELD_PREP(BNXT_RE_DB_TYPE, BNXT_RE_DB_CQ) | cq->head);
}

static inline bool bnxt_re_cqe_valid(const struct bnxt_re_cqe *cqe, u8 phase)
{
	return (READ_ONCE(cqe->type) & BNXT_RE_CQE_PHASE) == phase;
}

static inline bool bnxt_re_cqe_is_recv(const struct bnxt_re_cqe *cqe)
{
	u8 type = FIELD_GET(BNXT_RE_CQE_TYPE, cqe->type);

	return type >= BNXT_RE_CQE_RC && type <= BNXT_RE_CQE_RAW;
}

#endif
