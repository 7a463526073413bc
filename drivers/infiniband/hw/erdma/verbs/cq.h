/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A completion queue. */
#ifndef ERDMA_VERBS_CQ_H
#define ERDMA_VERBS_CQ_H

#include <libhca/wrlog.h>

#include "erdma.h"

struct erdma_qp;

/**
 * struct erdma_cq - a completion queue
 * @ibcq: ib_core's part
 * @sw: the completions that are made in software, and the lock that protects
 *	@q, @next, @last_qp, @empty_phase and @arms
 * @q: the ring of a kernel CQ; a user's CQ has only the doorbell record here
 * @next: the entry at the consumer's index
 * @last_qp: the QP of the last completion, which saves the next one a lookup
 * @doorbell: the bits that every doorbell of this CQ has
 * @empty_phase: the phase bit that @next has until the adapter writes that entry
 * @events: counts the completion events, because a doorbell must quote that
 * @arms: counts the doorbells, because each must carry its serial number
 * @hold: the adapter's hold after a failed command on this CQ or on one of its QPs
 * @ceq: the event queue that takes its completion events
 * @obj: its number, and its entry in the device's table
 * @user: the ring of a user's CQ
 */
struct erdma_cq {
	struct ib_cq ibcq;
	struct hca_cq sw;
	struct erdma_queue q;
	const struct erdma_cqe *next;
	struct erdma_qp *last_qp;
	u64 doorbell;
	__be32 empty_phase;
	u8 events;
	u8 arms;
	hca_hold_t hold;
	struct erdma_eq *ceq;
	struct hca_obj *obj;
	struct erdma_user_queue user;
};

#define to_erdma_cq(p)		container_of(p, struct erdma_cq, ibcq)

/* Moves a kernel CQ's consumer index to @cons. Polling relies on the cached entry. */
static inline void erdma_cq_seek(struct erdma_cq *cq, u32 cons)
{
	cq->q.ring.cons = cons;
	cq->next = erdma_queue_slot(&cq->q, cons);
	cq->empty_phase = hca_ring_phase(&cq->q.ring, cons) ? cpu_to_be32(ERDMA_PHASE) : 0;
}

extern const struct ib_device_ops erdma_cq_ops;

#endif
