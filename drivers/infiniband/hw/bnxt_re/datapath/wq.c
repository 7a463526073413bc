// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The rare steps of posting to a work queue, which stay out of the post verbs' cache lines. */

#include "datapath/wq.h"

/**
 * bnxt_re_wq_pass_edge() - follow a head that has reached the end of a page or of the ring
 * @wq: a kernel queue
 *
 * Context: The caller holds the queue's lock.
 */
void bnxt_re_wq_pass_edge(struct bnxt_re_wq *wq)
{
	if (wq->head >= wq->positions) {
		wq->head -= wq->positions;
		wq->db ^= BNXT_RE_DB_EPOCH;
	}
	bnxt_re_wq_seek(wq);
}

/**
 * bnxt_re_psns_turn_page() - move on to the next page of the table behind a send ring
 * @qp: a kernel QP, whose next entry of that table would be the one at its @stop
 *
 * Context: The caller holds the send queue's lock.
 */
void bnxt_re_psns_turn_page(struct bnxt_re_qp *qp)
{
	struct bnxt_re_psns *psns = &qp->psns;
	u32 offset = psns->offset == psns->size ? 0 : psns->offset;
	u32 room;

	psns->next = bnxt_re_psns_at(qp, offset);
	room = min_t(u32, PAGE_SIZE - offset_in_page(psns->next), psns->size - offset);
	psns->stop = (void *)psns->next + room;
	psns->offset = offset + room;
}

/**
 * bnxt_re_wq_submit_slow() - pass on what has been posted to a QP that was not in RTS
 * @qp: the QP
 * @wq: its send or receive queue
 *
 * In the error state the adapter is not told of the requests, and software flushes them.
 * Nor is it told before RTR, because the firmware rewrites the QP's context on the way
 * there; bnxt_re_rq_ring_held() follows.
 *
 * Context: The caller holds the queue's lock.
 */
void bnxt_re_wq_submit_slow(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq)
{
	struct ib_cq *cq = wq == &qp->sq ? qp->ibqp.send_cq : qp->ibqp.recv_cq;
	enum ib_qp_state state = READ_ONCE(wq->state);

	if (state == IB_QPS_ERR)
		hca_cq_notify(&to_bnxt_re_cq(cq)->sw);
	else if (state >= IB_QPS_RTR)
		bnxt_re_ring(to_bnxt_re_dev(qp->ibqp.device), &wq->tally, wq->db | wq->head);
}
