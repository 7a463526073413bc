// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Polling and arming a kernel CQ. */

#include "verbs.h"

/* The vendor codes are those that the user provider gives. */
static const struct {
	u8 status;
	u8 vendor;
} erdma_errors[] = {
	[ERDMA_STATUS_GENERAL]		= { IB_WC_GENERAL_ERR },
	[ERDMA_STATUS_RQ_FORMAT]	= { IB_WC_GENERAL_ERR, 0x01 },
	[ERDMA_STATUS_RQ_KEY]		= { IB_WC_REM_ACCESS_ERR, 0x02 },
	[ERDMA_STATUS_RQ_BOUNDS]	= { IB_WC_REM_ACCESS_ERR, 0x03 },
	[ERDMA_STATUS_RQ_ACCESS]	= { IB_WC_REM_ACCESS_ERR, 0x04 },
	[ERDMA_STATUS_RQ_PD]		= { IB_WC_REM_ACCESS_ERR, 0x05 },
	[ERDMA_STATUS_RQ_WRAP]		= { IB_WC_REM_ACCESS_ERR, 0x06 },
	[ERDMA_STATUS_SQ_FORMAT]	= { IB_WC_LOC_QP_OP_ERR, 0x20 },
	[ERDMA_STATUS_SQ_ORD]		= { IB_WC_GENERAL_ERR, 0x21 },
	[ERDMA_STATUS_SQ_KEY]		= { IB_WC_LOC_ACCESS_ERR, 0x30 },
	[ERDMA_STATUS_SQ_BOUNDS]	= { IB_WC_LOC_ACCESS_ERR, 0x31 },
	[ERDMA_STATUS_SQ_ACCESS]	= { IB_WC_LOC_ACCESS_ERR, 0x32 },
	[ERDMA_STATUS_SQ_PD]		= { IB_WC_LOC_ACCESS_ERR, 0x33 },
	[ERDMA_STATUS_SQ_WRAP]		= { IB_WC_LOC_ACCESS_ERR, 0x34 },
	[ERDMA_STATUS_FLUSHED]		= { IB_WC_WR_FLUSH_ERR },
	[ERDMA_STATUS_RETRIES]		= { IB_WC_RETRY_EXC_ERR },
};

static const u8 erdma_send_opcodes[U8_MAX + 1] = {
	[ERDMA_OP_SEND]		= IB_WC_SEND,
	[ERDMA_OP_SEND_IMM]	= IB_WC_SEND,
	[ERDMA_OP_SEND_INV]	= IB_WC_SEND,
	[ERDMA_OP_WRITE]	= IB_WC_RDMA_WRITE,
	[ERDMA_OP_WRITE_IMM]	= IB_WC_RDMA_WRITE,
	[ERDMA_OP_READ]		= IB_WC_RDMA_READ,
	[ERDMA_OP_READ_INV]	= IB_WC_RDMA_READ,
	[ERDMA_OP_CMP_SWAP]	= IB_WC_COMP_SWAP,
	[ERDMA_OP_FETCH_ADD]	= IB_WC_FETCH_ADD,
	[ERDMA_OP_REG_MR]	= IB_WC_REG_MR,
	[ERDMA_OP_LOCAL_INV]	= IB_WC_LOCAL_INV,
};

static noinline void erdma_decode_error(struct erdma_qp *qp, u32 status,
					struct ib_wc *wc)
{
	if (status >= ARRAY_SIZE(erdma_errors))
		status = ERDMA_STATUS_GENERAL;

	wc->status = erdma_errors[status].status;
	wc->vendor_err = erdma_errors[status].vendor;
	if (qp->ibqp.qp_type == IB_QPT_RC)
		erdma_qp_report_error(qp);
}

static noinline void erdma_decode_datagram(const struct erdma_cqe *cqe,
					   struct ib_wc *wc)
{
	u32 ud = be32_to_cpu(cqe->ud);

	wc->wc_flags |= IB_WC_GRH | IB_WC_WITH_NETWORK_HDR_TYPE;
	wc->network_hdr_type = ud & ERDMA_CQE_UD_IPV6 ? RDMA_NETWORK_IPV6 :
							RDMA_NETWORK_IPV4;
	wc->src_qp = FIELD_GET(ERDMA_CQE_UD_QPN, ud);
	wc->sl = FIELD_GET(ERDMA_CQE_UD_SL, ud);
	wc->port_num = 1;
	wc->pkey_index = 0;
	wc->slid = 0;
	wc->dlid_path_bits = 0;
}

static __always_inline void erdma_decode_receive(struct erdma_qp *qp,
						 const struct erdma_cqe *cqe,
						 u32 opcode, struct ib_wc *wc)
{
	wc->opcode = IB_WC_RECV;

	switch (opcode) {
	case ERDMA_OP_RECV_INV:
		wc->wc_flags = IB_WC_WITH_INVALIDATE;
		wc->ex.invalidate_rkey = be32_to_cpu(cqe->invalidated);
		break;
	case ERDMA_OP_RECV_WRITE_IMM:
		wc->opcode = IB_WC_RECV_RDMA_WITH_IMM;
		fallthrough;
	case ERDMA_OP_RECV_IMM:
		wc->wc_flags = IB_WC_WITH_IMM;
		wc->ex.imm_data = cpu_to_be32(le32_to_cpu(cqe->imm));
		break;
	}
	if (unlikely(qp->ibqp.qp_type != IB_QPT_RC))
		erdma_decode_datagram(cqe, wc);
}

/* The QP stays while the CQ is locked: erdma_cq_forget() comes before its end. */
static noinline struct erdma_qp *erdma_cq_find_qp(struct erdma_cq *cq, u32 qpn)
{
	struct erdma_qp *qp = hca_obj_get(&to_erdma_dev(cq->ibcq.device)->qps, qpn);
	bool ours;

	if (!qp)
		return NULL;

	ours = qp->wq[ERDMA_SQ].cq == cq || qp->wq[ERDMA_RQ].cq == cq;
	hca_obj_put(qp->obj);
	if (!ours)
		return NULL;

	cq->last_qp = qp;
	return qp;
}

/**
 * enum erdma_outcome - what a look at an entry of the CQ has come to
 * @ERDMA_DROPPED: it matches no outstanding request
 * @ERDMA_TAKEN: the work completion is that of its request
 * @ERDMA_KEPT: the work completion is an earlier request's, and the entry stays
 */
enum erdma_outcome {
	ERDMA_DROPPED,
	ERDMA_TAKEN,
	ERDMA_KEPT,
};

static bool erdma_is_due_a_completion(const struct erdma_qp *qp, const struct erdma_wq *wq,
				      const struct hca_wr *wr)
{
	const struct erdma_sqe *sqe = erdma_queue_slot(&wq->q, wr->slot);

	return wq == &qp->wq[ERDMA_RQ] || sqe->hdr & cpu_to_le64(ERDMA_SQE_SIGNALLED);
}

/*
 * For an entry that is not the oldest request's. It stands for the unsignalled
 * sends before its own, but any other request that it passes over has failed.
 */
static noinline enum erdma_outcome erdma_skip_to(struct erdma_qp *qp, struct erdma_wq *wq,
						 u32 slot, struct ib_wc *wc)
{
	struct hca_wrlog *log = &wq->log;
	u32 i = log->ring.cons, named;

	if (!hca_wrlog_find(log, slot, wq->q.ring.mask, &named))
		return ERDMA_DROPPED;

	while (i != named && !erdma_is_due_a_completion(qp, wq, hca_wrlog_at(log, i)))
		i++;
	wc->wr_id = hca_wrlog_at(log, i)->wr_id;
	hca_wrlog_retire(log, i + 1);
	if (likely(i == named))
		return ERDMA_TAKEN;

	*wc = (struct ib_wc){ .wr_id = wc->wr_id, .qp = &qp->ibqp };
	erdma_decode_error(qp, ERDMA_STATUS_GENERAL, wc);
	return ERDMA_KEPT;
}

static __always_inline enum erdma_outcome erdma_decode(struct erdma_cq *cq,
						       const struct erdma_cqe *cqe,
						       u32 hdr, struct ib_wc *wc)
{
	bool send = FIELD_GET(ERDMA_CQE_QUEUE, hdr) == ERDMA_CQE_QUEUE_SQ;
	u32 opcode = FIELD_GET(ERDMA_CQE_OPCODE, hdr);
	u32 qpn = be32_to_cpu(cqe->qpn);
	struct erdma_qp *qp = cq->last_qp;
	struct erdma_wq *wq;
	u32 slot;

	if (unlikely(!qp || qp->ibqp.qp_num != qpn)) {
		qp = erdma_cq_find_qp(cq, qpn);
		if (!qp)
			return ERDMA_DROPPED;
	}

	wq = send ? &qp->wq[ERDMA_SQ] : &qp->wq[ERDMA_RQ];
	if (unlikely(wq->cq != cq))
		return ERDMA_DROPPED;

	slot = be32_to_cpu(cqe->slot);
	if (!hca_wrlog_complete(&wq->log, slot, wq->q.ring.mask, &wc->wr_id)) {
		enum erdma_outcome outcome = erdma_skip_to(qp, wq, slot, wc);

		if (outcome != ERDMA_TAKEN)
			return outcome;
	}

	wc->qp = &qp->ibqp;
	wc->status = IB_WC_SUCCESS;
	wc->vendor_err = 0;
	wc->wc_flags = 0;
	wc->byte_len = be32_to_cpu(cqe->length);
	if (send)
		wc->opcode = erdma_send_opcodes[opcode];
	else
		erdma_decode_receive(qp, cqe, opcode, wc);
	if (unlikely(hdr & ERDMA_CQE_STATUS))
		erdma_decode_error(qp, FIELD_GET(ERDMA_CQE_STATUS, hdr), wc);
	return ERDMA_TAKEN;
}

#define ERDMA_CQE_WHAT	(ERDMA_CQE_QUEUE | ERDMA_CQE_OPCODE | ERDMA_CQE_STATUS)
#define ERDMA_CQE_PLAIN_RECV	(FIELD_PREP(ERDMA_CQE_QUEUE, ERDMA_CQE_QUEUE_RQ) | \
				 FIELD_PREP(ERDMA_CQE_OPCODE, ERDMA_OP_RECV))

static bool erdma_cq_has_entry(const struct erdma_cq *cq)
{
	return (READ_ONCE(cq->next->hdr) ^ cq->stale) & cpu_to_be32(ERDMA_PHASE);
}

/* Returns the end of what it has written. Out of line, for an empty poll's sake. */
static noinline struct ib_wc *erdma_poll_ring(struct erdma_cq *cq, struct ib_wc *wc,
					      struct ib_wc *end)
{
	const struct erdma_cqe *cqe = cq->next;
	u32 cons = cq->q.ring.cons;

	dma_rmb(); /* the rest is valid only once the phase is */
	do {
		u32 what = be32_to_cpu(cqe->hdr) & ERDMA_CQE_WHAT;
		enum erdma_outcome outcome;

		/* As a constant, the commonest header folds the decoding away. */
		if (what == ERDMA_CQE_PLAIN_RECV)
			outcome = erdma_decode(cq, cqe, ERDMA_CQE_PLAIN_RECV, wc);
		else
			outcome = erdma_decode(cq, cqe, what, wc);
		if (likely(outcome != ERDMA_DROPPED))
			wc++;
		if (likely(outcome != ERDMA_KEPT))
			cons++;
	} while (wc != end && (cqe = erdma_queue_cqe(&cq->q, cons)));

	erdma_cq_seek(cq, cons);
	return wc;
}

static int erdma_poll_cq(struct ib_cq *ibcq, int room, struct ib_wc *wc)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	unsigned long flags;
	int polled = 0;

	spin_lock_irqsave(&cq->soft.lock, flags);
	if (erdma_cq_has_entry(cq) && room > 0) {
		polled = erdma_poll_ring(cq, wc, wc + room) - wc;
		hca_trace_completions(wc, wc + polled);
	}
	/* Where there is room left, the ring is empty. */
	if (hca_cq_flushing(&cq->soft))
		polled += hca_cq_poll_flushes(&cq->soft, room - polled, wc + polled);
	spin_unlock_irqrestore(&cq->soft.lock, flags);
	return polled;
}

static int erdma_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags how)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	u64 doorbell = cq->doorbell;
	unsigned long flags;
	bool missed;

	if ((how & IB_CQ_SOLICITED_MASK) == IB_CQ_SOLICITED)
		doorbell |= ERDMA_CQ_DB_SOLICITED;

	spin_lock_irqsave(&cq->soft.lock, flags);
	cq->soft.armed = true;
	doorbell |= FIELD_PREP(ERDMA_CQ_DB_INDEX, cq->q.ring.cons) |
		    FIELD_PREP(ERDMA_CQ_DB_EVENTS, READ_ONCE(cq->events)) |
		    FIELD_PREP(ERDMA_CQ_DB_SERIAL, cq->arms);
	cq->arms++;
	if (likely(!READ_ONCE(to_erdma_dev(ibcq->device)->muted)))
		erdma_queue_ring(&cq->q, doorbell);

	missed = how & IB_CQ_REPORT_MISSED_EVENTS && erdma_cq_has_entry(cq);
	/* The adapter announces what it wrote before the arm, and so do we. */
	if (hca_cq_flushing(&cq->soft) && hca_cq_has_flushes(&cq->soft)) {
		missed = how & IB_CQ_REPORT_MISSED_EVENTS;
		hca_cq_notify(&cq->soft);
	}
	spin_unlock_irqrestore(&cq->soft.lock, flags);
	return missed;
}

/* Drops a QP's completions, and closes the gaps from the consumer's end. */
static void erdma_cq_purge(struct erdma_cq *cq, u32 qpn)
{
	struct erdma_queue *q = &cq->q;
	u32 from = q->ring.cons, to;

	while (from - q->ring.cons <= q->ring.mask && erdma_queue_cqe(q, from))
		from++;

	for (to = from; from != q->ring.cons;) {
		struct erdma_cqe *kept = erdma_queue_slot(q, --from), *place;
		bool same_lap;

		if (be32_to_cpu(kept->qpn) == qpn || --to == from)
			continue;

		same_lap = hca_ring_phase(&q->ring, from) == hca_ring_phase(&q->ring, to);
		place = erdma_queue_slot(q, to);
		*place = *kept;
		if (!same_lap)
			place->hdr ^= cpu_to_be32(ERDMA_PHASE);
	}
	erdma_cq_seek(cq, to);
}

/* Leaves no trace of a kernel work queue's requests in its CQ. */
void erdma_cq_forget(struct erdma_qp *qp, struct erdma_wq *wq)
{
	struct erdma_cq *cq = wq->cq;

	guard(spinlock_irqsave)(&cq->soft.lock);

	erdma_cq_purge(cq, qp->ibqp.qp_num);
	hca_wrlog_reset(&wq->log);
	cq->last_qp = NULL;
}

const struct ib_device_ops erdma_poll_ops = {
	.poll_cq = erdma_poll_cq,
	.req_notify_cq = erdma_req_notify_cq,
};
