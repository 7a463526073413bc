// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Posts receives to a kernel QP. Each is written straight into one slot of the ring. */

#include <libhca/gsi.h>

#include "datapath/post.h"
#include "datapath/post_recv.h"
#include "verbs/flush.h"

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
int erdma_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
		    const struct ib_recv_wr **bad_wr)
{
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	struct erdma_wq *rq = &qp->wq[ERDMA_RQ];
	u64 qpn = erdma_wq_doorbell(qp, 0);
	unsigned long flags;
	u32 slot, end;
	int err = 0;

	if (hca_gsi_takes(ibqp, wr))
		return hca_gsi_post_recv(to_erdma_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_recvs(ibqp, wr);
	spin_lock_irqsave(&rq->lock, flags);
	slot = rq->log.ring.prod;
	end = hca_wrlog_end(&rq->log);
	if (unlikely(rq->mode == ERDMA_POST_REJECT)) {
		err = -EINVAL;
		goto out;
	}

	for (; wr; wr = wr->next, slot++) {
		struct erdma_rqe *rqe = erdma_queue_slot(&rq->q, slot);
		u64 doorbell = qpn | FIELD_PREP(ERDMA_WQ_DB_INDEX, slot + 1);
		const struct ib_sge *sge = wr->sg_list;

		if (unlikely((u32)wr->num_sge > 1)) {
			err = -EINVAL;
			break;
		}
		if (unlikely(slot == end)) {
			err = -ENOMEM;
			break;
		}

		rqe->doorbell = cpu_to_le64(doorbell);
		if (likely(wr->num_sge))
			erdma_put_sge(&rqe->sge, sge->addr, sge->length, sge->lkey);
		else
			erdma_put_sge(&rqe->sge, 0, 0, 0);

		erdma_wq_log(rq, slot, slot, wr->wr_id);
		hca_wrlog_commit(&rq->log, slot + 1);
		if (likely(rq->mode != ERDMA_POST_SW_FLUSH))
			erdma_db_ring(&rq->q, doorbell);
	}
	rq->q.ring.prod = slot;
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
