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
 * @obj: its number, and its entry in the device's table
 * @ceq: the event queue that takes its completion events
 * @qps: finds the kernel QPs that complete here by their numbers
 * @q: the ring of a kernel CQ
 * @last_qp: the QP of the last completion, which saves the next one a lookup
 * @db_high: the upper half of the next doorbell, with the CQ's number and a serial number
 * @empty_phase: the phase bit of the next entry's first byte, until the adapter writes it
 * @events: counts the completion events, because a doorbell must quote that
 * @hold: the adapter's hold after a failed command on this CQ or on one of its QPs
 * @sw: the completions that are made in software, and the lock that protects
 *	@q, @last_qp, @db_high and @empty_phase
 * @mem: the memory of @q; a user's CQ has only the doorbell record here
 * @user: the ring of a user's CQ
 */
struct erdma_cq {
	struct ib_cq ibcq;
	struct hca_obj *obj;
	struct erdma_eq *ceq;
	struct xarray qps;

	/* Polling and arming use one cache line, which ends in @sw. */
	struct erdma_queue q ____cacheline_aligned_in_smp;
	struct erdma_qp *last_qp;
	u32 db_high;
	u8 empty_phase;
	u8 events;
	hca_hold_t hold;
	struct hca_cq sw;

	struct erdma_queue_mem mem;
	struct erdma_user_queue user;
};

#define to_erdma_cq(p)		container_of(p, struct erdma_cq, ibcq)

/* A header is big-endian, so its first byte has the phase bit. */
#define ERDMA_PHASE_OF_BYTE	(ERDMA_PHASE >> 24)

/* Moves a kernel CQ's consumer index to @cons. */
static inline void erdma_cq_seek(struct erdma_cq *cq, u32 cons)
{
	WRITE_ONCE(cq->q.ring.cons, cons);
	cq->empty_phase = hca_ring_phase(&cq->q.ring, cons) ? ERDMA_PHASE_OF_BYTE : 0;
}

extern const struct ib_device_ops erdma_cq_ops;

#endif
