// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Posting receives to a QP's own queue. */

#include "wq.h"

/* The target slot stays zero for good. The tag is the position. */
static __always_inline void bnxt_re_begin_recv(struct bnxt_re_wq *rq,
					       struct bnxt_re_cursor *at, u32 count)
{
	bnxt_re_slot_set(bnxt_re_wq_first(rq, at),
			 BNXT_RE_WQE_RECV |
			 FIELD_PREP(BNXT_RE_WQE_SLOTS, BNXT_RE_WQE_HEADER_SLOTS + count),
			 rq->head);
}

/* Any receive. One without an SGE, or for a frame, gets an SGE of ours. */
static noinline int bnxt_re_put_recv(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr)
{
	bool frame = qp->type == BNXT_RE_QPT_RAW_GSI;
	const struct ib_sge *sges = wr->sg_list;
	u32 count = wr->num_sge;
	struct bnxt_re_cursor at;
	struct ib_sge own = {};

	if (count > qp->rq.max_sge || (frame && bnxt_re_p4_gsi_buffer(qp, wr, &own)))
		return -EINVAL;
	if (frame || !count) {
		sges = &own;
		count = 1;
	}

	bnxt_re_begin_recv(&qp->rq, &at, count);
	bnxt_re_wq_next(&qp->rq, &at);
	bnxt_re_put_sges(&qp->rq, &at, sges, count);
	return 0;
}

int bnxt_re_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad_wr)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	struct bnxt_re_wq *rq = &qp->rq;
	unsigned long flags;
	u32 prod, end;
	int err = 0;

	if (hca_gsi_takes(ibqp, wr))
		return hca_gsi_post_recv(to_bnxt_re_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_recvs(ibqp, wr);
	spin_lock_irqsave(&rq->lock, flags);
	prod = rq->log.ring.prod;
	end = hca_wrlog_end(&rq->log);
	if (unlikely(READ_ONCE(qp->state) == IB_QPS_RESET || ibqp->srq)) {
		err = -EINVAL;
		goto out;
	}

	for (; wr; wr = wr->next, prod++) {
		struct hca_wr *logged = hca_wrlog_at(&rq->log, prod);
		struct bnxt_re_cursor at;

		if (unlikely(prod == end)) {
			err = -ENOMEM;
			break;
		}
		logged->wr_id = wr->wr_id;
		logged->slot = rq->head;
		if (likely(wr->num_sge == 1 && bnxt_re_wq_fits_short(rq))) {
			bnxt_re_begin_recv(rq, &at, 1);
			bnxt_re_slot_set_sge(at.slot + BNXT_RE_WQE_HEADER_SLOTS, wr->sg_list);
		} else {
			err = bnxt_re_put_recv(qp, wr);
			if (err)
				break;
		}
		bnxt_re_wq_advance(rq, 1, rq->stride);
	}
	bnxt_re_wq_submit(qp, rq, ibqp->recv_cq, prod);
out:
	spin_unlock_irqrestore(&rq->lock, flags);

	if (unlikely(err))
		*bad_wr = wr;
	return err;
}
