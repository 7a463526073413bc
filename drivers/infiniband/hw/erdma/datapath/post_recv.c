// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Posts receives to a kernel QP. Each is written straight into one slot of the ring. */

#include <libhca/gsi.h>

#include "datapath/post.h"
#include "datapath/post_recv.h"
#include "verbs/flush.h"

/* A receive without a buffer has this SGE. */
static const struct ib_sge erdma_empty_sge;

/**
 * erdma_post_recv() - the post_recv verb
 * @ibqp: a kernel QP
 * @wr: the first request of the chain
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * Each receive gets a doorbell of its own. The vendor's driver and provider
 * never ring once for several receives, so the adapter is not known to accept
 * that.
 *
 * Context: Any context. Takes and releases the lock of the RQ.
 * Return: 0, -EINVAL for an invalid request or a QP that is not ready, or -ENOMEM
 * if the queue is full.
 */
int __hca_hot erdma_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
			      const struct ib_recv_wr **bad_wr)
{
	struct erdma_qp *qp = hca_based_at(to_erdma_qp(ibqp), wq[ERDMA_RQ]);
	struct erdma_wq *rq = &qp->wq[ERDMA_RQ];
	unsigned long flags;
	u32 index, slot;
	int err = 0;

	if (hca_gsi_takes(rq->qp_type == IB_QPT_GSI, wr))
		return hca_gsi_post_recv(to_erdma_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_recvs(ibqp, wr);
	spin_lock_irqsave(&rq->lock, flags);
	index = rq->producer.prod;
	slot = rq->q.ring.prod;
	if (unlikely(rq->mode == ERDMA_POST_REJECT)) {
		err = -EINVAL;
		goto out;
	}

	for (; wr; wr = wr->next, index++) {
		const struct ib_sge *sge = wr->sg_list;
		struct erdma_rqe *rqe;
		u64 doorbell;

		if (unlikely(wr->num_sge != 1)) {
			if (wr->num_sge) {
				err = -EINVAL;
				break;
			}
			sge = &erdma_empty_sge;
		}
		if (unlikely(hca_wrlog_is_full(&rq->log, &rq->producer, index))) {
			err = -ENOMEM;
			break;
		}

		erdma_wq_log(hca_wrlog_next(&rq->producer, index), index, slot, wr->wr_id);
		rqe = erdma_queue_slot(&rq->q, slot);
		slot++;
		doorbell = rq->hdr | FIELD_PREP(ERDMA_WQ_DB_INDEX, slot);
		rqe->doorbell = cpu_to_le64(doorbell);
		erdma_put_sge(&rqe->sge, sge->addr, sge->length, sge->lkey);
		if (likely(rq->mode != ERDMA_POST_SW_FLUSH))
			erdma_db_ring(&rq->q, doorbell);
	}
	rq->q.ring.prod = slot;
	hca_wrlog_commit(&rq->producer, index);
	if (unlikely(rq->mode != ERDMA_POST_NORMAL))
		erdma_qp_flush_posted(qp, rq);
out:
	spin_unlock_irqrestore(&rq->lock, flags);
	if (unlikely(err))
		*bad_wr = wr;
	return err;
}

const struct ib_device_ops erdma_post_recv_ops = {
	.post_recv = erdma_post_recv,
};
