// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Polls and arms a kernel CQ. The adapter's entries are decoded straight into
 * the caller's work completions. The flush completions that libhca makes in
 * software come after them.
 */

#include <libhca/moderation.h>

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
static noinline void erdma_decode_error(struct erdma_qp *qp, u32 status, struct ib_wc *wc)
{
	if (status >= ARRAY_SIZE(erdma_errors))
		status = ERDMA_STATUS_GENERAL;

	wc->status = erdma_errors[status].status;
	wc->vendor_err = erdma_errors[status].vendor;
	if (qp->ibqp.qp_type == IB_QPT_RC)
		erdma_qp_report_error(qp);
}

static void erdma_decode_datagram(const struct erdma_cqe *cqe, struct ib_wc *wc)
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

/* Adds what sets a receive apart from the successful one of a plain SEND on an RC QP. */
static noinline void erdma_decode_receive(struct erdma_qp *qp, const struct erdma_cqe *cqe,
					  u32 hdr, struct ib_wc *wc)
{
	switch (FIELD_GET(ERDMA_CQE_OPCODE, hdr)) {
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
	if (qp->wq[ERDMA_RQ].gets_datagrams)
		erdma_decode_datagram(cqe, wc);
	if (unlikely(hdr & ERDMA_CQE_STATUS))
		erdma_decode_error(qp, FIELD_GET(ERDMA_CQE_STATUS, hdr), wc);
}

/*
 * Returns the QP with this number if it completes on @cq, or NULL. The caller
 * needs no reference: erdma_cq_purge() takes the CQ's lock before the QP is
 * freed.
 */
static noinline struct erdma_qp *erdma_cq_find_qp(struct erdma_cq *cq, __be32 qpn)
{
	lockdep_assert_held(&cq->sw.lock);

	cq->last_qp = xa_load(&cq->qps, be32_to_cpu(qpn));
	return cq->last_qp;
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

/*
 * Handles an entry that is not the expected one. Like any other, it also completes the
 * unsignalled sends before its own request. Any other request before that should have had
 * an entry of its own, and is reported as failed.
 */
static noinline enum erdma_outcome erdma_skip_to(struct erdma_qp *qp, struct erdma_wq *wq,
						 u32 slot, struct ib_wc *wc)
{
	struct hca_wrlog *log = &wq->log;
	u32 i = log->cons, match;

	if (!hca_wrlog_find(log, slot, wq->slot_mask, &match))
		return ERDMA_DROPPED;

	while (i != match && !wq->always_completes &&
	       !(hca_wrlog_at(log, i)->flags & IB_SEND_SIGNALED))
		i++;
	wc->wr_id = hca_wrlog_at(log, i)->wr_id;
	hca_wrlog_retire(log, i + 1);
	if (i == match)
		return ERDMA_TAKEN;

	*wc = (struct ib_wc){ .wr_id = wc->wr_id, .qp = &qp->ibqp };
	erdma_decode_error(qp, ERDMA_STATUS_GENERAL, wc);
	return ERDMA_KEPT;
}

/* Retires the sends up to the oldest signalled one and gives its @wr_id, if that is at @slot. */
static __always_inline bool erdma_sq_complete(struct erdma_wq *sq, u32 slot, u64 *wr_id)
{
	const struct hca_wr *wr = hca_wrlog_first_signalled(&sq->log, sq->always_completes);

	if (unlikely(!wr || !hca_wr_is_at(wr, slot, sq->slot_mask)))
		return false;

	*wr_id = wr->wr_id;
	hca_wrlog_retire(&sq->log, wr->number);
	return true;
}

#define ERDMA_CQE_KIND		(ERDMA_CQE_OPCODE | ERDMA_CQE_STATUS)
#define ERDMA_CQE_PLAIN_RECV	FIELD_PREP(ERDMA_CQE_OPCODE, ERDMA_OP_RECV)

/* Decodes an entry for the SQ or the RQ. @queue is a constant, so each gets code of its own. */
static __always_inline enum erdma_outcome erdma_decode(struct erdma_cq *cq,
						       const struct erdma_cqe *cqe, u32 hdr,
						       int queue, struct ib_wc *wc)
{
	struct erdma_qp *qp = cq->last_qp;
	u32 slot = be32_to_cpu(cqe->slot);
	struct erdma_wq *wq;
	bool expected;

	if (unlikely(!qp || qp->wq[queue].qpn != cqe->qpn)) {
		qp = erdma_cq_find_qp(cq, cqe->qpn);
		if (!qp)
			return ERDMA_DROPPED;
	}
	wq = &qp->wq[queue];
	if (unlikely(wq->cq != cq))
		return ERDMA_DROPPED;

	if (queue == ERDMA_SQ)
		expected = erdma_sq_complete(wq, slot, &wc->wr_id);
	else
		expected = hca_wrlog_complete(&wq->log, slot, wq->slot_mask, &wc->wr_id);
	if (unlikely(!expected)) {
		enum erdma_outcome outcome = erdma_skip_to(qp, wq, slot, wc);

		if (outcome != ERDMA_TAKEN)
			return outcome;
	}

	wc->qp = &qp->ibqp;
	wc->status = IB_WC_SUCCESS;
	wc->vendor_err = 0;
	wc->wc_flags = 0;
	wc->byte_len = be32_to_cpu(cqe->length);
	if (queue == ERDMA_SQ) {
		wc->opcode = erdma_send_opcodes[FIELD_GET(ERDMA_CQE_OPCODE, hdr)];
		if (unlikely(hdr & ERDMA_CQE_STATUS))
			erdma_decode_error(qp, FIELD_GET(ERDMA_CQE_STATUS, hdr), wc);
	} else {
		wc->opcode = IB_WC_RECV;
		if (unlikely((hdr & ERDMA_CQE_KIND) != ERDMA_CQE_PLAIN_RECV || wq->gets_datagrams))
			erdma_decode_receive(qp, cqe, hdr, wc);
	}
	return ERDMA_TAKEN;
}

/* Tells whether the adapter has written @cqe, which lies in the lap of the consumer's index. */
static __always_inline bool erdma_cqe_is_written(const struct erdma_cq *cq,
						 const struct erdma_cqe *cqe)
{
	return (READ_ONCE(*(const u8 *)&cqe->hdr) ^ cq->empty_phase) & ERDMA_PHASE_OF_BYTE;
}

static __always_inline bool erdma_cq_has_entry(struct ib_cq *ibcq)
{
	const struct erdma_cq *cq = to_erdma_cq(ibcq);

	lockdep_assert_held(&cq->sw.lock);

	return erdma_cqe_is_written(cq, erdma_queue_slot(&cq->q, cq->q.ring.cons));
}

/* This is out of line, so that polling an empty CQ does not pay for saving its registers. */
static noinline int __hca_hot erdma_poll_ring(struct erdma_cq *cq, int num_entries,
					      struct ib_wc *first)
{
	struct ib_wc *wc = first, *end = first + num_entries;
	const struct erdma_cqe *cqe;
	unsigned long flags;
	u32 cons;

	spin_lock_irqsave(&cq->sw.lock, flags);
	cons = cq->q.ring.cons;
	cqe = erdma_queue_slot(&cq->q, cons);
	while (wc < end && erdma_cqe_is_written(cq, cqe)) {
		enum erdma_outcome outcome;
		u32 hdr;

		dma_rmb(); /* The rest of the entry is valid only once its phase is. */
		hdr = be32_to_cpu(cqe->hdr);
		if (FIELD_GET(ERDMA_CQE_QUEUE, hdr) == ERDMA_CQE_QUEUE_SQ)
			outcome = erdma_decode(cq, cqe, hdr, ERDMA_SQ, wc);
		else
			outcome = erdma_decode(cq, cqe, hdr, ERDMA_RQ, wc);
		if (likely(outcome != ERDMA_DROPPED))
			wc++;
		if (unlikely(outcome == ERDMA_KEPT))
			continue;

		cons++;
		cqe++;
		if (unlikely(!hca_ring_slot(&cq->q.ring, cons))) {
			erdma_cq_seek(cq, cons);
			cqe = cq->q.entries;
		}
	}
	WRITE_ONCE(cq->q.ring.cons, cons);
	hca_trace_completions(first, wc);

	/* If the caller has room left here, the ring is empty. */
	if (hca_cq_flushing(&cq->sw))
		wc += hca_cq_poll_flushes(&cq->sw, to_erdma_dev(cq->ibcq.device)->journal,
					  end - wc, wc);
	spin_unlock_irqrestore(&cq->sw.lock, flags);
	return wc - first;
}

static int __hca_hot erdma_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);

	/*
	 * Finding a CQ empty takes no lock. An index that is out of date names an entry that
	 * has been written, unless other polls have gone round the whole ring since. The
	 * adapter has then written new entries, and a CQ that was armed has had its event.
	 */
	if (!erdma_queue_cqe(&cq->q, READ_ONCE(cq->q.ring.cons)) && !hca_cq_flushing(&cq->sw))
		return 0;
	return erdma_poll_ring(cq, num_entries, wc);
}

static __always_inline void erdma_cq_arm(struct erdma_cq *cq, bool solicited)
{
	u64 doorbell = (u64)cq->db_high << 32 | ERDMA_CQ_DB_ARM |
		       FIELD_PREP(ERDMA_CQ_DB_INDEX, cq->q.ring.cons) |
		       FIELD_PREP(ERDMA_CQ_DB_EVENTS, READ_ONCE(cq->events));

	lockdep_assert_held(&cq->sw.lock);

	if (unlikely(solicited))
		doorbell |= ERDMA_CQ_DB_SOLICITED;
	WRITE_ONCE(cq->db_high, cq->db_high + upper_32_bits(FIELD_PREP(ERDMA_CQ_DB_SERIAL, 1)));
	if (likely(!READ_ONCE(to_erdma_dev(cq->ibcq.device)->doorbells_off)))
		erdma_db_ring(&cq->q, doorbell);
}

/* Arms a CQ that is moderated or has queues to flush. Returns whether flushes are waiting. */
static noinline bool erdma_cq_arm_slow(struct erdma_cq *cq, enum ib_cq_notify_flags flags)
{
	if (hca_cq_is_moderated(&cq->sw) && !hca_wants_solicited(flags))
		hca_moderation_defer(&cq->sw);
	else
		erdma_cq_arm(cq, hca_wants_solicited(flags));

	if (!hca_cq_flushing(&cq->sw) || !hca_cq_has_flushes(&cq->sw))
		return false;

	/*
	 * The adapter raises an event for entries that it wrote before the CQ
	 * was armed. Software must do the same for its flush completions.
	 */
	hca_cq_notify(&cq->sw);
	return true;
}

static int __hca_hot erdma_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags)
{
	struct erdma_cq *cq = hca_based_at(to_erdma_cq(ibcq), sw);
	unsigned long irq_flags;
	bool missed;

	spin_lock_irqsave(&cq->sw.lock, irq_flags);
	WRITE_ONCE(cq->sw.armed, true);
	if (hca_cq_is_moderated(&cq->sw) || hca_cq_flushing(&cq->sw)) {
		missed = erdma_cq_arm_slow(cq, flags) || erdma_cq_has_entry(&cq->ibcq);
	} else {
		erdma_cq_arm(cq, hca_wants_solicited(flags));
		missed = erdma_cq_has_entry(&cq->ibcq);
	}
	spin_unlock_irqrestore(&cq->sw.lock, irq_flags);
	return flags & IB_CQ_REPORT_MISSED_EVENTS ? missed : 0;
}

static void erdma_cq_arm_next(struct ib_cq *ibcq)
{
	erdma_cq_arm(to_erdma_cq(ibcq), false);
}

static int erdma_modify_cq(struct ib_cq *ibcq, u16 count, u16 period)
{
	static const struct hca_moderation_ops ops = {
		.has_entry = erdma_cq_has_entry,
		.arm = erdma_cq_arm_next,
	};

	return hca_moderation_set(&to_erdma_cq(ibcq)->sw, &ops, count, period);
}

const struct ib_device_ops erdma_poll_ops = {
	.modify_cq = erdma_modify_cq,
	.poll_cq = erdma_poll_cq,
	.req_notify_cq = erdma_req_notify_cq,
};
