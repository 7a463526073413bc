// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Polls and arms a kernel CQ. The adapter's entries are decoded straight into
 * the caller's work completions. The flush completions that libhca makes in
 * software come after them.
 */

#include "datapath/poll.h"
#include "verbs/cq.h"
#include "verbs/qp.h"
#include "verbs/qp_error.h"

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

/* Any error stops an RC QP, so the QP is also moved to the error state. */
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

/*
 * Returns the QP with this number if it completes on @cq, or NULL. The caller
 * needs no reference: erdma_cq_purge() takes the CQ's lock before the QP is
 * freed.
 */
static noinline struct erdma_qp *erdma_cq_find_qp(struct erdma_cq *cq, u32 qpn)
{
	struct erdma_qp *qp;
	bool ours;

	lockdep_assert_held(&cq->sw.lock);

	qp = hca_obj_get(&to_erdma_dev(cq->ibcq.device)->qps, qpn);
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
 * enum erdma_outcome - the result of decoding one entry of a CQ
 * @ERDMA_DROPPED: the entry matches no outstanding request, and gives no work completion
 * @ERDMA_TAKEN: the entry is consumed, and the work completion is that of its request
 * @ERDMA_KEPT: the work completion is that of an earlier request, so the entry
 *	stays in the CQ and is decoded again
 */
enum erdma_outcome {
	ERDMA_DROPPED,
	ERDMA_TAKEN,
	ERDMA_KEPT,
};

static bool erdma_wr_needs_completion(const struct erdma_qp *qp, const struct erdma_wq *wq,
				      const struct hca_wr *wr)
{
	const struct erdma_sqe *sqe = erdma_queue_slot(&wq->q, wr->slot);

	return wq == &qp->wq[ERDMA_RQ] || sqe->hdr & cpu_to_le64(ERDMA_SQE_SIGNALLED);
}

/*
 * Handles an entry that does not belong to the oldest outstanding request. The
 * entry also completes the unsignalled sends before its own. Any other request
 * before it should have had an entry of its own, and is reported as failed.
 */
static noinline enum erdma_outcome erdma_skip_to(struct erdma_qp *qp, struct erdma_wq *wq,
						 u32 slot, struct ib_wc *wc)
{
	struct hca_wrlog *log = &wq->log;
	u32 i = log->ring.cons, match;

	if (!hca_wrlog_find(log, slot, wq->q.ring.mask, &match))
		return ERDMA_DROPPED;

	while (i != match && !erdma_wr_needs_completion(qp, wq, hca_wrlog_at(log, i)))
		i++;
	wc->wr_id = hca_wrlog_at(log, i)->wr_id;
	hca_wrlog_retire(log, i + 1);
	if (likely(i == match))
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

#define ERDMA_CQE_KIND	(ERDMA_CQE_QUEUE | ERDMA_CQE_OPCODE | ERDMA_CQE_STATUS)
#define ERDMA_CQE_PLAIN_RECV	(FIELD_PREP(ERDMA_CQE_QUEUE, ERDMA_CQE_QUEUE_RQ) | \
				 FIELD_PREP(ERDMA_CQE_OPCODE, ERDMA_OP_RECV))

static bool erdma_cq_has_entry(const struct erdma_cq *cq)
{
	return (READ_ONCE(cq->next->hdr) ^ cq->empty_phase) & cpu_to_be32(ERDMA_PHASE);
}

/*
 * Decodes entries into @wc until it reaches @end or the ring is empty, and
 * returns the end of what it has written. The ring has at least one entry. This
 * is out of line so that polling an empty CQ stays cheap.
 */
static noinline struct ib_wc *erdma_poll_ring(struct erdma_cq *cq, struct ib_wc *wc,
					      struct ib_wc *end)
{
	const struct erdma_cqe *cqe = cq->next;
	u32 cons = cq->q.ring.cons;

	lockdep_assert_held(&cq->sw.lock);

	/* The rest of an entry may be read only after its phase bit. */
	dma_rmb();
	do {
		u32 kind = be32_to_cpu(cqe->hdr) & ERDMA_CQE_KIND;
		enum erdma_outcome outcome;

		/*
		 * Passing the commonest header as a constant lets the compiler
		 * drop most of the decoding.
		 */
		if (kind == ERDMA_CQE_PLAIN_RECV)
			outcome = erdma_decode(cq, cqe, ERDMA_CQE_PLAIN_RECV, wc);
		else
			outcome = erdma_decode(cq, cqe, kind, wc);
		if (likely(outcome != ERDMA_DROPPED))
			wc++;
		if (likely(outcome != ERDMA_KEPT))
			cons++;
	} while (wc != end && (cqe = erdma_queue_cqe(&cq->q, cons)));

	erdma_cq_seek(cq, cons);
	return wc;
}

static int erdma_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	unsigned long flags;
	int polled = 0;

	spin_lock_irqsave(&cq->sw.lock, flags);
	if (erdma_cq_has_entry(cq) && num_entries > 0) {
		polled = erdma_poll_ring(cq, wc, wc + num_entries) - wc;
		hca_trace_completions(wc, wc + polled);
	}
	/* If the caller has room left here, the ring is empty. */
	if (hca_cq_flushing(&cq->sw))
		polled += hca_cq_poll_flushes(&cq->sw, num_entries - polled, wc + polled);
	spin_unlock_irqrestore(&cq->sw.lock, flags);
	return polled;
}

static int erdma_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	u64 doorbell = cq->doorbell;
	unsigned long irq_flags;
	bool missed;

	if ((flags & IB_CQ_SOLICITED_MASK) == IB_CQ_SOLICITED)
		doorbell |= ERDMA_CQ_DB_SOLICITED;

	spin_lock_irqsave(&cq->sw.lock, irq_flags);
	cq->sw.armed = true;
	doorbell |= FIELD_PREP(ERDMA_CQ_DB_INDEX, cq->q.ring.cons) |
		    FIELD_PREP(ERDMA_CQ_DB_EVENTS, READ_ONCE(cq->events)) |
		    FIELD_PREP(ERDMA_CQ_DB_SERIAL, cq->arms);
	cq->arms++;
	if (likely(!READ_ONCE(to_erdma_dev(ibcq->device)->doorbells_off)))
		erdma_db_ring(&cq->q, doorbell);

	missed = flags & IB_CQ_REPORT_MISSED_EVENTS && erdma_cq_has_entry(cq);
	/*
	 * The adapter raises an event for entries that it wrote before the CQ
	 * was armed. Software must do the same for its flush completions.
	 */
	if (hca_cq_flushing(&cq->sw) && hca_cq_has_flushes(&cq->sw)) {
		missed = flags & IB_CQ_REPORT_MISSED_EVENTS;
		hca_cq_notify(&cq->sw);
	}
	spin_unlock_irqrestore(&cq->sw.lock, irq_flags);
	return missed;
}

const struct ib_device_ops erdma_poll_ops = {
	.poll_cq = erdma_poll_cq,
	.req_notify_cq = erdma_req_notify_cq,
};
