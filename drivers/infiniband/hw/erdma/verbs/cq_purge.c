// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Drops a kernel QP's completions from its CQs when it is reset or destroyed,
 * so that no later poll returns them.
 */

#include "verbs/cq.h"
#include "verbs/cq_purge.h"
#include "verbs/qp.h"

/*
 * Walks from the newest entry to the oldest. The entries of other QPs move
 * towards the producer to close the gaps, and the consumer index follows them.
 */
static void erdma_cq_remove_cqes(struct erdma_cq *cq, u32 qpn)
{
	struct erdma_queue *q = &cq->q;
	u32 from = q->ring.cons, to;

	lockdep_assert_held(&cq->sw.lock);

	while (from - q->ring.cons <= q->ring.mask && erdma_queue_cqe(q, from))
		from++;

	to = from;
	while (from != q->ring.cons) {
		struct erdma_cqe *cqe, *place;

		from--;
		cqe = erdma_queue_slot(q, from);
		if (be32_to_cpu(cqe->qpn) == qpn)
			continue;

		to--;
		if (to == from)
			continue;

		place = erdma_queue_slot(q, to);
		*place = *cqe;
		/* An entry that moves into the next lap needs that lap's phase. */
		if (hca_ring_phase(&q->ring, from) != hca_ring_phase(&q->ring, to))
			place->hdr ^= cpu_to_be32(ERDMA_PHASE);
	}
	erdma_cq_seek(cq, to);
}

/**
 * erdma_cq_purge() - drop a kernel work queue's requests and their completions
 * @qp: the QP
 * @wq: its SQ or RQ
 *
 * The CQ also drops its cached pointer to a QP. If @qp has been erased from
 * the CQ's table, no poll of that CQ can find it afterwards.
 *
 * Context: Any context. Takes and releases the CQ's lock.
 */
void erdma_cq_purge(struct erdma_qp *qp, struct erdma_wq *wq)
{
	struct erdma_cq *cq = wq->cq;

	guard(spinlock_irqsave)(&cq->sw.lock);

	erdma_cq_remove_cqes(cq, qp->ibqp.qp_num);
	hca_wrlog_reset(&wq->log, &cq->sw);
	cq->last_qp = NULL;
}
