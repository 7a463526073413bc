// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Polling and arming a kernel CQ. All of it runs under the CQ's one lock. */

#include <linux/if_vlan.h>

#include "datapath/poll.h"
#include "datapath/wq.h"
#include "verbs/flush.h"
#include "verbs/srq.h"

/* This is the rest of the caller's array of work completions. */
struct bnxt_re_wcs {
	struct ib_wc *next;
	struct ib_wc *end;
};

static enum ib_wc_status bnxt_re_send_status(u8 status)
{
	static const u8 statuses[] = {
		[BNXT_RE_SEND_OK] = IB_WC_SUCCESS,
		[BNXT_RE_SEND_BAD_RESPONSE] = IB_WC_BAD_RESP_ERR,
		[BNXT_RE_SEND_LENGTH] = IB_WC_LOC_LEN_ERR,
		[BNXT_RE_SEND_OPERATION] = IB_WC_LOC_QP_OP_ERR,
		[BNXT_RE_SEND_PROTECTION] = IB_WC_LOC_PROT_ERR,
		[BNXT_RE_SEND_MEMORY_OPERATION] = IB_WC_MW_BIND_ERR,
		[BNXT_RE_SEND_REMOTE_REQUEST] = IB_WC_REM_INV_REQ_ERR,
		[BNXT_RE_SEND_REMOTE_ACCESS] = IB_WC_REM_ACCESS_ERR,
		[BNXT_RE_SEND_REMOTE_OPERATION] = IB_WC_REM_OP_ERR,
		[BNXT_RE_SEND_RNR_RETRIES] = IB_WC_RNR_RETRY_EXC_ERR,
		[BNXT_RE_SEND_RETRIES] = IB_WC_RETRY_EXC_ERR,
		[BNXT_RE_SEND_FLUSHED] = IB_WC_WR_FLUSH_ERR,
	};

	return status < ARRAY_SIZE(statuses) ? statuses[status] : IB_WC_GENERAL_ERR;
}

static enum ib_wc_status bnxt_re_recv_status(u8 status)
{
	static const u8 statuses[] = {
		[BNXT_RE_RECV_OK] = IB_WC_SUCCESS,
		[BNXT_RE_RECV_ACCESS] = IB_WC_LOC_ACCESS_ERR,
		[BNXT_RE_RECV_LENGTH] = IB_WC_LOC_LEN_ERR,
		[BNXT_RE_RECV_PROTECTION] = IB_WC_LOC_PROT_ERR,
		[BNXT_RE_RECV_OPERATION] = IB_WC_LOC_QP_OP_ERR,
		[BNXT_RE_RECV_MEMORY_OPERATION] = IB_WC_GENERAL_ERR,
		[BNXT_RE_RECV_REMOTE_REQUEST] = IB_WC_REM_INV_REQ_ERR,
		[BNXT_RE_RECV_FLUSHED] = IB_WC_WR_FLUSH_ERR,
		[BNXT_RE_RECV_ABANDONED] = IB_WC_WR_FLUSH_ERR,
	};

	return status < ARRAY_SIZE(statuses) ? statuses[status] : IB_WC_GENERAL_ERR;
}

/* Moves past @cqe, and returns the next entry. */
static __always_inline struct bnxt_re_cqe *bnxt_re_cq_advance(struct bnxt_re_cq *cq,
							      struct bnxt_re_cqe *cqe)
{
	cq->head++;
	if (unlikely(cq->head == cq->entries)) {
		cq->head = 0;
		cq->phase ^= BNXT_RE_CQE_PHASE;
		cq->db ^= BNXT_RE_DB_EPOCH;
	} else if (likely(cq->head % (PAGE_SIZE / sizeof(*cqe)))) {
		return cqe + 1;
	}
	return bnxt_re_mem_at(&cq->mem, cq->head * sizeof(*cqe));
}

/* Returns the QP that an entry names, or NULL if it has been purged or is garbled. */
static __always_inline struct bnxt_re_qp *bnxt_re_cq_qp(struct bnxt_re_cq *cq,
							__le64 handle)
{
	if (unlikely(le64_to_cpu(handle) != cq->last_handle)) {
		cq->last_handle = le64_to_cpu(handle);
		cq->last_qp = xa_load(&cq->qps, cq->last_handle);
	}
	return cq->last_qp;
}

/* Returns the position in the ring of the @nth oldest outstanding request. */
static u32 bnxt_re_wr_position(const struct hca_wrlog *log, u32 nth)
{
	return hca_wrlog_at(log, log->ring.cons + nth)->slot;
}

/* Counts the outstanding sends up to and with the one at @position; 0 if none is there. */
static u32 bnxt_re_sends_through(const struct hca_wrlog *log, u32 posted, u32 position)
{
	for (u32 i = 0; i < posted; i++)
		if (bnxt_re_wr_position(log, i) == position)
			return i + 1;
	return 0;
}

/*
 * Counts the outstanding sends before @number on a P4 chip. A send's number is its position
 * there, but a fence of our own takes a position too, and is in no log.
 */
static u32 bnxt_re_p4_sends_before(const struct bnxt_re_wq *sq, u32 posted, u32 number)
{
	u32 oldest = bnxt_re_wr_position(&sq->log, 0);
	u32 newest = bnxt_re_wr_position(&sq->log, posted - 1);
	u32 ahead = bnxt_re_wq_distance(sq, oldest, number);
	u32 count = 0;

	/* A true entry names at most the position behind the newest send and a fence. */
	if (ahead > bnxt_re_wq_distance(sq, oldest, newest) + 2)
		return 0;

	while (count < posted &&
	       bnxt_re_wq_distance(sq, oldest, bnxt_re_wr_position(&sq->log, count)) < ahead)
		count++;
	return count;
}

/*
 * Returns the adapter's number for the oldest outstanding send. It numbers the sends one by
 * one, whatever their sizes, and wraps at the number of positions in the ring.
 */
static __always_inline u32 bnxt_re_oldest_send(struct bnxt_re_qp *qp)
{
	while (unlikely(qp->sq.log.ring.cons - qp->sq_lap >= qp->sq.positions))
		qp->sq_lap += qp->sq.positions;
	return qp->sq.log.ring.cons - qp->sq_lap;
}

/*
 * Returns how many outstanding sends an entry completes, which is 0 for a garbled one. The
 * entry's @index is the number of the first send that it does not complete. But where
 * entries vary in size, the @index of an error is the position of the send that failed.
 */
static __always_inline u32 bnxt_re_sends_done(struct bnxt_re_qp *qp, u32 index, bool failed)
{
	const struct bnxt_re_wq *sq = &qp->sq;
	u32 posted = hca_wrlog_posted(&sq->log) - sq->log.ring.cons;
	u32 ahead;

	if (unlikely(!posted || qp->sq_failed))
		return 0;
	if (unlikely(failed && qp->variable))
		return bnxt_re_sends_through(&sq->log, posted, index);

	if (unlikely(index >= sq->positions))
		index %= sq->positions;
	if (unlikely(qp->is_p4))
		return bnxt_re_p4_sends_before(sq, posted, index);
	ahead = bnxt_re_wq_distance(sq, bnxt_re_oldest_send(qp), index);
	return likely(ahead <= posted) ? ahead : 0;
}

/* Sets the fields that every completion has. Clearing the whole of it would cost more. */
static __always_inline void bnxt_re_wc_init(struct ib_wc *wc, struct bnxt_re_qp *qp,
					    u64 wr_id, enum ib_wc_opcode opcode,
					    u32 length)
{
	wc->wr_id = wr_id;
	wc->status = IB_WC_SUCCESS;
	wc->opcode = opcode;
	wc->vendor_err = 0;
	wc->byte_len = length;
	wc->qp = &qp->ibqp;
	wc->wc_flags = 0;
}

static __always_inline void bnxt_re_send_wc(struct bnxt_re_qp *qp, const struct hca_wr *wr,
					    u8 status, struct ib_wc *wc)
{
	const struct bnxt_re_slot *head;

	bnxt_re_wc_init(wc, qp, wr->wr_id, wr->opcode, 0);
	if (unlikely(status)) {
		wc->status = bnxt_re_send_status(status);
		wc->vendor_err = status;
	} else if (wr->opcode == IB_WC_RDMA_READ) {
		/* The adapter does not report the length of a read, but the ring still has it. */
		head = bnxt_re_mem_at(&qp->sq.mem, wr->slot * qp->sq.stride);
		wc->byte_len = le64_to_cpu(head->hi);
	} else if (wr->opcode == IB_WC_COMP_SWAP || wr->opcode == IB_WC_FETCH_ADD) {
		wc->byte_len = sizeof(u64);
	}
}

/*
 * Retires the sends that an entry completes; @status is that of the last one. One entry may
 * stand for several signalled sends, so this returns false if some are left for the next poll.
 */
static __always_inline bool bnxt_re_take_sends(struct bnxt_re_qp *qp, u32 index, u8 status,
					       struct bnxt_re_wcs *wcs)
{
	u32 left = bnxt_re_sends_done(qp, index, status);
	struct hca_wrlog *log = &qp->sq.log;
	u32 cons = log->ring.cons;

	for (; left && wcs->next != wcs->end; left--, cons++) {
		const struct hca_wr *wr = hca_wrlog_at(log, cons);
		u8 result = left == 1 ? status : 0;

		if (unlikely(qp->is_p4)) {
			if (qp->p4.relays_for) {
				bnxt_re_qp_p4_hooks(qp)->relay_completed(qp);
				continue;
			}
			if (!result && bnxt_re_qp_p4_hooks(qp)->send_must_wait(qp, wr))
				break;
		}
		if (wr->flags & IB_SEND_SIGNALED || unlikely(result))
			bnxt_re_send_wc(qp, wr, result, wcs->next++);
	}
	hca_wrlog_retire(log, cons);
	return !left;
}

/*
 * Takes the entry for a send, or the terminal entry that a QP in the error state writes to
 * each of its CQs, which also tells which sends have succeeded. Returns whether the entry is
 * used up.
 */
static __always_inline bool bnxt_re_poll_send(struct bnxt_re_cq *cq,
					      const struct bnxt_re_cqe *cqe, bool terminal,
					      struct bnxt_re_wcs *wcs)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->send.qp);
	u32 index = le16_to_cpu(cqe->send.sq_index);
	u8 status = terminal ? 0 : cqe->status;

	if (unlikely(!qp))
		return true;

	if (likely(qp->ibqp.send_cq == &cq->ibcq)) {
		if (!terminal || index != BNXT_RE_CQE_NO_INDEX) {
			if (!bnxt_re_take_sends(qp, index, status, wcs))
				return false;
		}
		if (unlikely(status))
			qp->sq_failed = true;
	}
	if (unlikely(status || terminal))
		bnxt_re_qp_error_polled(qp, cq);
	return true;
}

/* A VLAN may be on the port, or on its bond. The bond's are not found through the port. */
static bool bnxt_re_port_has_vlan(struct net_device *port, u16 vlan)
{
	struct net_device *bond;

	guard(rcu)();

	if (__vlan_find_dev_deep_rcu(port, htons(ETH_P_8021Q), vlan))
		return true;

	bond = bnxt_re_port_bond_rcu(port);
	return bond && __vlan_find_dev_deep_rcu(bond, htons(ETH_P_8021Q), vlan);
}

/**
 * bnxt_re_wc_set_vlan() - report the VLAN of a received datagram
 * @wc: the completion, which names its QP
 * @tci: the frame's VLAN tag
 *
 * A VLAN that the host has no device for is one that the adapter adds by itself, and
 * is not reported.
 *
 * Context: Any.
 */
void bnxt_re_wc_set_vlan(struct ib_wc *wc, u16 tci)
{
	struct net_device *netdev = to_bnxt_re_dev(wc->qp->device)->en->netdev;
	u16 vlan = tci & VLAN_VID_MASK;

	if (vlan && bnxt_re_port_has_vlan(netdev, vlan)) {
		wc->vlan_id = vlan;
		wc->sl = FIELD_GET(VLAN_PRIO_MASK, tci);
		wc->wc_flags |= IB_WC_WITH_VLAN;
	}
}

static bool bnxt_re_datagram_has_vlan(const struct bnxt_re_dev *dev, const struct bnxt_re_cqe *cqe)
{
	if (dev->caps.flags & BNXT_RE_CAP_CQE_V2)
		return cqe->flags & cpu_to_le16(BNXT_RE_CQE_V2_METADATA) &&
		       cqe->tag & cpu_to_le32(BNXT_RE_CQE_V2_VLAN);
	return cqe->flags & cpu_to_le16(BNXT_RE_CQE_VLAN);
}

/* Adds what a datagram's completion says of its sender. */
static void bnxt_re_datagram_wc(const struct bnxt_re_cqe *cqe, struct ib_wc *wc)
{
	switch (le16_get_bits(cqe->flags, BNXT_RE_CQE_NETWORK)) {
	case BNXT_RE_NET_IPV4:
		wc->network_hdr_type = RDMA_NETWORK_IPV4;
		break;
	case BNXT_RE_NET_IPV6:
		wc->network_hdr_type = RDMA_NETWORK_IPV6;
		break;
	default:
		wc->network_hdr_type = RDMA_NETWORK_ROCE_V1;
	}
	wc->byte_len = le32_get_bits(cqe->recv.length, BNXT_RE_CQE_UD_LENGTH);
	wc->src_qp = le32_get_bits(cqe->tag, BNXT_RE_CQE_SRC_QP_HIGH) << 16 |
		     le16_to_cpu(cqe->recv.src_qp_low);
	wc->port_num = 1;
	wc->pkey_index = 0;
	wc->slid = 0;
	wc->sl = 0;
	wc->dlid_path_bits = 0;
	for (int i = 0; i < ETH_ALEN; i++)
		wc->smac[i] = cqe->recv.reversed_smac[ETH_ALEN - 1 - i];
	wc->wc_flags |= IB_WC_GRH | IB_WC_WITH_SMAC | IB_WC_WITH_NETWORK_HDR_TYPE;
	if (bnxt_re_datagram_has_vlan(to_bnxt_re_dev(wc->qp->device), cqe))
		bnxt_re_wc_set_vlan(wc, le32_get_bits(cqe->recv.length, BNXT_RE_CQE_UD_TCI));
}

static __always_inline void bnxt_re_recv_wc(struct bnxt_re_qp *qp,
					    const struct bnxt_re_cqe *cqe, u64 wr_id,
					    struct ib_wc *wc)
{
	u16 flags = le16_to_cpu(cqe->flags);

	bnxt_re_wc_init(wc, qp, wr_id, IB_WC_RECV, le32_to_cpu(cqe->recv.length));
	if (likely(!(flags & (BNXT_RE_CQE_IMM | BNXT_RE_CQE_INVALIDATED))))
		return;

	if (flags & BNXT_RE_CQE_IMM) {
		wc->wc_flags = IB_WC_WITH_IMM;
		wc->ex.imm_data = cpu_to_be32(le32_to_cpu(cqe->recv.key_or_imm));
		if (flags & BNXT_RE_CQE_WRITE)
			wc->opcode = IB_WC_RECV_RDMA_WITH_IMM;
	} else {
		wc->wc_flags = IB_WC_WITH_INVALIDATE;
		wc->ex.invalidate_rkey = le32_to_cpu(cqe->recv.key_or_imm);
	}
}

/*
 * Takes the entry for a receive, and returns whether it has written @wc. @plain says that the
 * entry is a success on an RC QP. It is a constant, so that this case gets code of its own.
 */
static __always_inline bool bnxt_re_poll_recv(struct bnxt_re_cq *cq,
					      const struct bnxt_re_cqe *cqe, bool plain,
					      struct ib_wc *wc)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->recv.qp);
	u32 tag = le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG);
	bool found;
	u64 wr_id;

	if (unlikely(!qp || qp->ibqp.recv_cq != &cq->ibcq))
		return false;
	if (!plain && unlikely(qp->p4.gsi))
		return bnxt_re_qp_p4_hooks(qp)->gsi_poll_recv(qp, cqe, wc);

	if (likely(!qp->ibqp.srq))
		found = bnxt_re_rq_complete(&qp->rq, tag, &wr_id);
	else
		found = bnxt_re_srq_complete(to_bnxt_re_srq(qp->ibqp.srq), tag, &wr_id);
	if (unlikely(!found))
		return false;

	bnxt_re_recv_wc(qp, cqe, wr_id, wc);
	if (plain)
		return true;

	if (unlikely(cqe->status)) {
		wc->status = bnxt_re_recv_status(cqe->status);
		wc->vendor_err = cqe->status;
		if (!qp->ibqp.srq)
			bnxt_re_qp_error_polled(qp, cq);
	} else if (qp->type != BNXT_RE_QPT_RC) {
		bnxt_re_datagram_wc(cqe, wc);
	}
	return true;
}

/* Takes one entry, and returns whether it is used up. One of an unknown type is skipped. */
static __always_inline bool bnxt_re_poll_entry(struct bnxt_re_cq *cq,
					       const struct bnxt_re_cqe *cqe, u8 type,
					       struct bnxt_re_wcs *wcs)
{
	bool written = false;

	if (likely(type == BNXT_RE_CQE_RC && !cqe->status))
		written = bnxt_re_poll_recv(cq, cqe, true, wcs->next);
	else if (likely(type == BNXT_RE_CQE_SEND || type == BNXT_RE_CQE_TERMINAL))
		return bnxt_re_poll_send(cq, cqe, type != BNXT_RE_CQE_SEND, wcs);
	else if (bnxt_re_cqe_is_recv(cqe))
		written = bnxt_re_poll_recv(cq, cqe, false, wcs->next);

	if (likely(written))
		wcs->next++;
	return true;
}

/* This is out of line, so that polling an empty CQ does not pay for saving its registers. */
static noinline int bnxt_re_poll_ring(struct bnxt_re_cq *cq, int num_entries, struct ib_wc *wc)
{
	struct bnxt_re_wcs wcs = { wc, wc + max(num_entries, 0) };
	struct bnxt_re_cqe *cqe = cq->next;
	u32 unreported = cq->unreported;
	bool flush = false;

	for (; wcs.next != wcs.end; unreported++) {
		u8 type = READ_ONCE(cqe->type) ^ cq->phase;

		if (type & BNXT_RE_CQE_PHASE) {
			/* Flushes come after all that the adapter has written. */
			flush = hca_cq_flushing(&cq->sw);
			break;
		}
		dma_rmb(); /* The rest of the entry is valid only once its phase is. */

		if (!bnxt_re_poll_entry(cq, cqe, FIELD_GET(BNXT_RE_CQE_TYPE, type), &wcs))
			break;
		cqe = bnxt_re_cq_advance(cq, cqe);
	}
	hca_trace_completions(wc, wcs.next);
	if (unlikely(flush))
		wcs.next += hca_cq_poll_flushes(&cq->sw, wcs.end - wcs.next, wcs.next);

	/* The doorbell can wait until the consumed entries outnumber the spare ones. */
	cq->next = cqe;
	cq->unreported = unreported;
	if (unlikely(unreported > cq->spare)) {
		cq->unreported = 0;
		bnxt_re_cq_update_ci(cq);
	}
	return wcs.next - wc;
}

static int bnxt_re_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	unsigned long flags;
	int polled = 0;

	/* The provider polls its CQs itself, and calls this verb only to finish a resize. */
	if (unlikely(ibcq->uobject)) {
		bnxt_re_cq_finish_resize(cq);
		return 0;
	}

	spin_lock_irqsave(&cq->sw.lock, flags);
	if (bnxt_re_cqe_valid(cq->next, cq->phase) || hca_cq_flushing(&cq->sw))
		polled = bnxt_re_poll_ring(cq, num_entries, wc);
	spin_unlock_irqrestore(&cq->sw.lock, flags);
	return polled;
}

static int bnxt_re_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	bool flushes;

	guard(spinlock_irqsave)(&cq->sw.lock);

	WRITE_ONCE(cq->sw.armed, true);
	flushes = hca_cq_flushing(&cq->sw) && hca_cq_has_flushes(&cq->sw);
	if (flags & IB_CQ_REPORT_MISSED_EVENTS &&
	    (flushes || bnxt_re_cqe_valid(cq->next, cq->phase)))
		return 1;

	/* The adapter does not know of the flush completions, so software notifies for them. */
	if (flushes)
		hca_cq_notify(&cq->sw);
	bnxt_re_cq_arm(cq, (flags & IB_CQ_SOLICITED_MASK) == IB_CQ_SOLICITED ?
			   BNXT_RE_DB_CQ_ARM_SOLICITED : BNXT_RE_DB_CQ_ARM);
	return 0;
}

const struct ib_device_ops bnxt_re_poll_ops = {
	.poll_cq = bnxt_re_poll_cq,
	.req_notify_cq = bnxt_re_req_notify_cq,
};
