// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Posting receives, to a kernel QP's own queue or to a kernel SRQ. */

#include <libhca/gsi.h>

#include "datapath/post_recv.h"
#include "datapath/wq.h"
#include "verbs/srq.h"

/*
 * Writes the header of a receive with @count SGEs. Its tag is its position. The second
 * slot of the header is never written, and so stays zero.
 */
static __always_inline void bnxt_re_begin_recv(struct bnxt_re_wq *rq,
					       struct bnxt_re_cursor *at, u32 count)
{
	bnxt_re_slot_set(bnxt_re_wq_first(rq, at),
			 BNXT_RE_WQE_RECV |
			 FIELD_PREP(BNXT_RE_WQE_SLOTS, BNXT_RE_WQE_HEADER_SLOTS + count),
			 rq->head);
}

/* Writes any receive. One without an SGE, or for QP 1 of a P4 chip, gets an SGE of ours. */
static noinline int bnxt_re_put_recv(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr)
{
	bool is_frame = qp->type == BNXT_RE_QPT_RAW_GSI;
	const struct ib_sge *sges = wr->sg_list;
	u32 count = wr->num_sge;
	struct bnxt_re_cursor at;
	struct ib_sge own = {};
	int err;

	if (count > qp->rq.max_sge)
		return -EINVAL;

	if (is_frame) {
		err = bnxt_re_qp_p4_hooks(qp)->gsi_prepare_recv(qp, wr, &own);
		if (err)
			return err;
	}
	if (is_frame || !count) {
		sges = &own;
		count = 1;
	}

	bnxt_re_begin_recv(&qp->rq, &at, count);
	bnxt_re_wq_next(&qp->rq, &at);
	bnxt_re_put_sges(&qp->rq, &at, sges, count);
	return 0;
}

static int __hca_hot bnxt_re_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
				       const struct ib_recv_wr **bad_wr)
{
	struct bnxt_re_qp *qp = hca_based_at(to_bnxt_re_qp(ibqp), rq);
	struct bnxt_re_wq *rq = &qp->rq;
	unsigned long flags;
	u32 prod;
	int err = 0;

	if (hca_gsi_takes(rq->is_gsi, wr))
		return hca_gsi_post_recv(to_bnxt_re_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_recvs(ibqp, wr);
	spin_lock_irqsave(&rq->lock, flags);
	prod = rq->producer.prod;
	/* A QP with an SRQ has no log. */
	if (unlikely(READ_ONCE(rq->state) == IB_QPS_RESET || !rq->producer.wrs)) {
		err = -EINVAL;
		goto out;
	}
	if (unlikely(!wr))
		goto out;

	/* The code is laid out for a single request, which is what most calls bring. */
	do {
		struct hca_wr *logged = hca_wrlog_next(&rq->producer, prod);
		struct bnxt_re_cursor at;

		if (unlikely(hca_wrlog_is_full(&rq->log, &rq->producer, prod))) {
			err = -ENOMEM;
			break;
		}
		logged->wr_id = wr->wr_id;
		logged->slot = rq->head;
		if (likely(wr->num_sge == 1) && bnxt_re_wq_fits_short(rq)) {
			bnxt_re_begin_recv(rq, &at, 1);
			bnxt_re_slot_set_sge(at.slot + BNXT_RE_WQE_HEADER_SLOTS, wr->sg_list);
		} else {
			err = bnxt_re_put_recv(qp, wr);
			if (unlikely(err))
				break;
		}
		hca_wr_publish(logged, prod);
		bnxt_re_wq_advance(rq, 1, rq->stride);
		prod++;
		wr = wr->next;
	} while (unlikely(wr));
	bnxt_re_wq_submit(qp, rq, prod);
out:
	spin_unlock_irqrestore(&rq->lock, flags);
	if (unlikely(err))
		*bad_wr = wr;
	return err;
}

/* Writes the SGEs of a receive, and clears the rest of the @room that its entry has for them. */
static noinline void bnxt_re_put_srq_sges(struct bnxt_re_slot *slot, const struct ib_recv_wr *wr,
					  u32 room)
{
	for (int i = 0; i < wr->num_sge; i++)
		bnxt_re_slot_set_sge(&slot[i], &wr->sg_list[i]);
	memset(&slot[wr->num_sge], 0, (room - wr->num_sge) * sizeof(*slot));
}

/* The ring has room whenever a tag is free, because the adapter reads it in order. */
static int bnxt_re_put_srq_recv(struct bnxt_re_srq *srq, const struct ib_recv_wr *wr)
{
	struct bnxt_re_slot *slot = bnxt_re_pages_at(srq->pages, srq->head * BNXT_RE_SRQ_STRIDE);
	struct llist_node *node = srq->free;
	struct bnxt_re_srq_tag *tag;
	u32 sges = wr->num_sge;

	if (unlikely(sges > srq->max_sge))
		return -EINVAL;
	if (unlikely(!node)) {
		node = llist_del_all(&srq->returned);
		if (!node)
			return -ENOMEM;
	}
	srq->free = node->next;
	tag = container_of(node, struct bnxt_re_srq_tag, node);
	tag->wr_id = wr->wr_id;
	WRITE_ONCE(node->next, node);

	/* The second slot of the header is never written, and so stays zero. */
	bnxt_re_slot_set(slot, BNXT_RE_WQE_RECV |
			       FIELD_PREP(BNXT_RE_WQE_SLOTS, BNXT_RE_WQE_HEADER_SLOTS + sges),
			 tag - srq->first_tag);
	slot += BNXT_RE_WQE_HEADER_SLOTS;
	if (likely(sges == 1 && srq->max_sge == 1))
		bnxt_re_slot_set_sge(slot, wr->sg_list);
	else
		bnxt_re_put_srq_sges(slot, wr, srq->max_sge);

	srq->head++;
	if (unlikely(srq->head == srq->entries)) {
		srq->head = 0;
		srq->db ^= BNXT_RE_DB_EPOCH;
	}
	return 0;
}

static int __hca_hot bnxt_re_post_srq_recv(struct ib_srq *ibsrq, const struct ib_recv_wr *first,
					   const struct ib_recv_wr **bad_wr)
{
	struct bnxt_re_srq *srq = hca_based_at(to_bnxt_re_srq(ibsrq), lock);
	const struct ib_recv_wr *wr;
	unsigned long flags;
	int err = 0;

	hca_trace_srq_recvs(ibsrq, first);
	spin_lock_irqsave(&srq->lock, flags);
	for (wr = first; wr; wr = wr->next) {
		err = bnxt_re_put_srq_recv(srq, wr);
		if (unlikely(err)) {
			*bad_wr = wr;
			break;
		}
	}
	if (likely(wr != first))
		bnxt_re_ring(to_bnxt_re_dev(ibsrq->device), &srq->tally, srq->db | srq->head);
	spin_unlock_irqrestore(&srq->lock, flags);
	return err;
}

const struct ib_device_ops bnxt_re_post_recv_ops = {
	.post_recv = bnxt_re_post_recv,
	.post_srq_recv = bnxt_re_post_srq_recv,
};
