// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Polling and arming a kernel CQ. All of it runs under the CQ's one lock. */

#include <linux/if_vlan.h>

#include "qp.h"

/* Where the next work completion goes, and where the room for them ends. */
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

static bool bnxt_re_cqe_valid(const struct bnxt_re_cqe *cqe, u8 phase)
{
	return (READ_ONCE(cqe->type) & BNXT_RE_CQE_PHASE) == phase;
}

/* The valid entry so many after the next one, or NULL. */
struct bnxt_re_cqe *bnxt_re_cq_peek(struct bnxt_re_cq *cq, u32 ahead)
{
	bool wraps = cq->head + ahead >= cq->entries;
	struct bnxt_re_cqe *cqe;

	if (ahead >= cq->entries)
		return NULL;

	cqe = bnxt_re_mem_at(&cq->mem,
			     (cq->head + ahead - (wraps ? cq->entries : 0)) * sizeof(*cqe));
	if (!bnxt_re_cqe_valid(cqe, cq->phase ^ wraps))
		return NULL;

	dma_rmb(); /* the rest is valid only once the phase is */
	return cqe;
}

/* Moves past @cqe, and returns the next entry. */
static __always_inline struct bnxt_re_cqe *bnxt_re_cq_advance(struct bnxt_re_cq *cq,
							      struct bnxt_re_cqe *cqe)
{
	if (unlikely(++cq->head == cq->entries)) {
		cq->head = 0;
		cq->phase ^= BNXT_RE_CQE_PHASE;
		cq->db ^= BNXT_RE_DB_EPOCH;
	} else if (likely(cq->head % (PAGE_SIZE / sizeof(*cqe)))) {
		return cqe + 1;
	}
	return bnxt_re_mem_at(&cq->mem, cq->head * sizeof(*cqe));
}

static __always_inline struct bnxt_re_qp *bnxt_re_cq_qp(struct bnxt_re_cq *cq,
							__le64 handle)
{
	if (unlikely(le64_to_cpu(handle) != cq->last_handle)) {
		cq->last_handle = le64_to_cpu(handle);
		cq->last_qp = xa_load(&cq->qps, cq->last_handle);
	}
	return cq->last_qp;
}

/* Voids the entries of a QP that has been reset or destroyed. */
void bnxt_re_cq_forget(struct bnxt_re_cq *cq, struct bnxt_re_qp *qp)
{
	struct bnxt_re_cqe *cqe;
	u64 wr_id;

	cq->last_handle = 0;
	cq->last_qp = NULL;

	for (u32 i = 0; (cqe = bnxt_re_cq_peek(cq, i)); i++) {
		bool is_recv = bnxt_re_cqe_is_recv(cqe);
		__le64 *handle = is_recv ? &cqe->recv.qp : &cqe->send.qp;

		if (le64_to_cpu(*handle) != qp->handle)
			continue;

		*handle = 0;
		if (is_recv && qp->ibqp.srq)
			bnxt_re_srq_complete(to_bnxt_re_srq(qp->ibqp.srq),
					     le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG), &wr_id);
	}
}

static u32 bnxt_re_wr_position(const struct hca_wrlog *log, u32 nth)
{
	return hca_wrlog_at(log, log->ring.cons + nth)->slot;
}

/* How many of the @posted oldest requests end with the one at @position. */
static u32 bnxt_re_sends_through(const struct hca_wrlog *log, u32 posted, u32 position)
{
	for (u32 i = 0; i < posted; i++)
		if (bnxt_re_wr_position(log, i) == position)
			return i + 1;
	return 0;
}

/* On P4 a number is a position, and fences of our own take some that are in no log. */
static u32 bnxt_re_p4_sends_before(const struct bnxt_re_wq *sq, u32 posted, u32 number)
{
	u32 oldest = bnxt_re_wr_position(&sq->log, 0), count = 0;
	u32 ahead = bnxt_re_wq_distance(sq, oldest, number);

	if (ahead > bnxt_re_wq_distance(sq, oldest,
					bnxt_re_wr_position(&sq->log, posted - 1)) + 2)
		return 0;

	while (count < posted &&
	       bnxt_re_wq_distance(sq, oldest, bnxt_re_wr_position(&sq->log, count)) < ahead)
		count++;
	return count;
}

/* The adapter numbers the sends in order, and wraps where the positions do. */
static __always_inline u32 bnxt_re_oldest_send(struct bnxt_re_qp *qp)
{
	while (unlikely(qp->sq.log.ring.cons - qp->sq_lap >= qp->sq.positions))
		qp->sq_lap += qp->sq.positions;
	return qp->sq.log.ring.cons - qp->sq_lap;
}

/*
 * How many outstanding sends an entry completes: those before the number that
 * it names. But where sizes vary, an error names the failed one's position.
 */
static __always_inline u32 bnxt_re_sends_done(struct bnxt_re_qp *qp, u32 index, bool failed)
{
	const struct bnxt_re_wq *sq = &qp->sq;
	u32 posted = hca_wrlog_posted(&sq->log) - sq->log.ring.cons;
	u32 ahead;

	if (unlikely(!posted || qp->sq_broken))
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

/* The fields that every completion has; clearing all of it costs more. */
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
		head = bnxt_re_mem_at(&qp->sq.mem, wr->slot * qp->sq.stride);
		wc->byte_len = le64_to_cpu(head->hi);
	} else if (wr->opcode == IB_WC_COMP_SWAP || wr->opcode == IB_WC_FETCH_ADD) {
		wc->byte_len = sizeof(u64);
	}
}

/* One entry may stand for several signalled sends. Returns whether it is used up. */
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
				bnxt_re_p4_relay_completed(qp);
				continue;
			}
			if (!result && bnxt_re_p4_must_wait(qp, wr))
				break;
		}
		if (wr->flags & IB_SEND_SIGNALED || unlikely(result))
			bnxt_re_send_wc(qp, wr, result, wcs->next++);
	}
	hca_wrlog_retire(log, cons);
	return !left;
}

/* The last entry of a QP, in each of its CQs, also tells which sends got through. */
static __always_inline bool bnxt_re_poll_send(struct bnxt_re_cq *cq,
					      const struct bnxt_re_cqe *cqe, bool last,
					      struct bnxt_re_wcs *wcs)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->send.qp);
	u32 index = le16_to_cpu(cqe->send.sq_index);
	u8 status = last ? 0 : cqe->status;

	if (unlikely(!qp))
		return true;

	if (likely(qp->ibqp.send_cq == &cq->ibcq)) {
		if (!(last && index == BNXT_RE_CQE_NO_INDEX) &&
		    !bnxt_re_take_sends(qp, index, status, wcs))
			return false;
		if (unlikely(status))
			qp->sq_broken = true;
	}
	if (unlikely(status || last))
		bnxt_re_qp_flush_on(qp, cq);
	return true;
}

/* A VLAN that the host has no device for is one that the adapter adds itself. */
void bnxt_re_wc_set_vlan(struct ib_wc *wc, u16 tci)
{
	struct net_device *netdev = to_bnxt_re_dev(wc->qp->device)->en->netdev;
	u16 vlan = tci & VLAN_VID_MASK;

	guard(rcu)();

	if (vlan && __vlan_find_dev_deep_rcu(netdev, htons(ETH_P_8021Q), vlan)) {
		wc->vlan_id = vlan;
		wc->sl = FIELD_GET(VLAN_PRIO_MASK, tci);
		wc->wc_flags |= IB_WC_WITH_VLAN;
	}
}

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
	memcpy(wc->smac, cqe->recv.smac, ETH_ALEN);
	wc->wc_flags |= IB_WC_GRH | IB_WC_WITH_SMAC | IB_WC_WITH_NETWORK_HDR_TYPE;
	if (cqe->flags & cpu_to_le16(BNXT_RE_CQE_VLAN))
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

/* Returns whether @wc was written. @plain: a success on an RC QP, and constant. */
static __always_inline bool bnxt_re_poll_recv(struct bnxt_re_cq *cq,
					      const struct bnxt_re_cqe *cqe, bool plain,
					      struct ib_wc *wc)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->recv.qp);
	u32 tag = le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG);
	u64 wr_id;

	if (unlikely(!qp || qp->ibqp.recv_cq != &cq->ibcq))
		return false;
	if (!plain && unlikely(qp->p4.gsi))
		return bnxt_re_p4_gsi_receive(qp, cqe, wc);

	if (likely(!qp->ibqp.srq) ?
	    !bnxt_re_rq_complete(&qp->rq, tag, &wr_id) :
	    !bnxt_re_srq_complete(to_bnxt_re_srq(qp->ibqp.srq), tag, &wr_id))
		return false;

	bnxt_re_recv_wc(qp, cqe, wr_id, wc);
	if (plain)
		return true;

	if (unlikely(cqe->status)) {
		wc->status = bnxt_re_recv_status(cqe->status);
		wc->vendor_err = cqe->status;
		if (!qp->ibqp.srq)
			bnxt_re_qp_flush_on(qp, cq);
	} else if (qp->type != BNXT_RE_QPT_RC) {
		bnxt_re_datagram_wc(cqe, wc);
	}
	return true;
}

/* Returns whether the entry is used up. */
static __always_inline bool bnxt_re_poll_entry(struct bnxt_re_cq *cq,
					       const struct bnxt_re_cqe *cqe, u8 type,
					       struct bnxt_re_wcs *wcs)
{
	bool written;

	if (likely(type == BNXT_RE_CQE_RC && !cqe->status))
		written = bnxt_re_poll_recv(cq, cqe, true, wcs->next);
	else if (unlikely(type != BNXT_RE_CQE_SEND && type != BNXT_RE_CQE_TERMINAL))
		written = bnxt_re_cqe_is_recv(cqe) &&
			  bnxt_re_poll_recv(cq, cqe, false, wcs->next);
	else
		return bnxt_re_poll_send(cq, cqe, type != BNXT_RE_CQE_SEND, wcs);

	if (likely(written))
		wcs->next++;
	return true;
}

/* Returns how many it has written. Out of line, for an empty poll's sake. */
static noinline int bnxt_re_poll_ring(struct bnxt_re_cq *cq, int room, struct ib_wc *wc)
{
	struct bnxt_re_wcs wcs = { wc, wc + max(room, 0) };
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
		dma_rmb(); /* the rest is valid only once the phase is */

		if (!bnxt_re_poll_entry(cq, cqe, FIELD_GET(BNXT_RE_CQE_TYPE, type), &wcs))
			break;
		cqe = bnxt_re_cq_advance(cq, cqe);
	}
	hca_trace_completions(wc, wcs.next);
	if (unlikely(flush))
		wcs.next += hca_cq_poll_flushes(&cq->sw, wcs.end - wcs.next, wcs.next);

	cq->next = cqe;
	cq->unreported = unreported;
	if (unlikely(unreported > cq->spare)) {
		cq->unreported = 0;
		bnxt_re_cq_report(cq);
	}
	return wcs.next - wc;
}

int bnxt_re_poll_cq(struct ib_cq *ibcq, int room, struct ib_wc *wc)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	unsigned long flags;
	int polled = 0;

	if (unlikely(ibcq->uobject)) {
		bnxt_re_cq_finish_resize(cq);
		return 0;
	}

	spin_lock_irqsave(&cq->sw.lock, flags);
	if (bnxt_re_cqe_valid(cq->next, cq->phase) || hca_cq_flushing(&cq->sw))
		polled = bnxt_re_poll_ring(cq, room, wc);
	spin_unlock_irqrestore(&cq->sw.lock, flags);
	return polled;
}

/* The adapter notifies at once if it has written beyond the head. */
int bnxt_re_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	bool flushes;

	guard(spinlock_irqsave)(&cq->sw.lock);

	WRITE_ONCE(cq->sw.armed, true);
	flushes = hca_cq_flushing(&cq->sw) && hca_cq_has_flushes(&cq->sw);
	if (flags & IB_CQ_REPORT_MISSED_EVENTS &&
	    (flushes || bnxt_re_cqe_valid(cq->next, cq->phase)))
		return 1;

	if (flushes)
		hca_cq_notify(&cq->sw);
	bnxt_re_cq_arm(cq, (flags & IB_CQ_SOLICITED_MASK) == IB_CQ_SOLICITED ?
			   BNXT_RE_DB_CQ_ARM_SOLICITED : BNXT_RE_DB_CQ_ARM);
	return 0;
}
