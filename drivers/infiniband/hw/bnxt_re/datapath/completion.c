// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Takes any entry of a kernel CQ: errors, datagrams, the receives of an SRQ, and all that a
 * P4 chip needs. poll.c has a shorter way for the commonest ones.
 */

#include <linux/if_vlan.h>

#include "datapath/completion.h"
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

/* Returns the position in the ring of the @nth oldest outstanding request. */
static u32 bnxt_re_wr_position(const struct hca_wrlog *log, u32 nth)
{
	return hca_wrlog_at(log, log->cons + nth)->slot;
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
static u32 bnxt_re_oldest_send(struct bnxt_re_wq *sq)
{
	while (sq->log.cons - sq->lap >= sq->positions)
		sq->lap += sq->positions;
	return sq->log.cons - sq->lap;
}

/*
 * Returns how many outstanding sends an entry completes, which is 0 for a garbled one. The
 * entry's @index is the number of the first send that it does not complete. But where
 * entries vary in size, the @index of an error is the position of the send that failed.
 */
static u32 bnxt_re_sends_done(struct bnxt_re_qp *qp, u32 index, bool failed)
{
	struct bnxt_re_wq *sq = &qp->sq;
	u32 posted = hca_wrlog_outstanding(&sq->log);
	u32 ahead;

	if (unlikely(!posted || sq->failed))
		return 0;
	if (unlikely(failed && qp->variable))
		return bnxt_re_sends_through(&sq->log, posted, index);

	if (unlikely(index >= sq->positions))
		index %= sq->positions;
	if (unlikely(qp->is_p4))
		return bnxt_re_p4_sends_before(sq, posted, index);
	ahead = bnxt_re_wq_distance(sq, bnxt_re_oldest_send(sq), index);
	return likely(ahead <= posted) ? ahead : 0;
}

/**
 * bnxt_re_fetched_length() - tell how many bytes a read or an atomic has brought
 * @qp: the QP
 * @wr: the request, which has succeeded and is not retired yet
 *
 * The adapter does not report the length of a read, but the ring still has it.
 *
 * Context: The caller holds the send CQ's lock.
 * Return: The length.
 */
u32 bnxt_re_fetched_length(const struct bnxt_re_qp *qp, const struct hca_wr *wr)
{
	const struct bnxt_re_slot *head;

	if (wr->opcode != IB_WC_RDMA_READ)
		return sizeof(u64);

	head = bnxt_re_mem_at(&qp->sq.mem, wr->slot * qp->sq.stride);
	return le64_to_cpu(head->hi);
}

static void bnxt_re_failed_send_wc(struct bnxt_re_qp *qp, const struct hca_wr *wr, u8 status,
				   struct ib_wc *wc)
{
	bnxt_re_wc_init(wc, qp, wr->wr_id, wr->opcode, 0);
	wc->status = bnxt_re_send_status(status);
	wc->vendor_err = status;
}

/*
 * Retires the sends that an entry completes; @status is that of the last one. One entry may
 * stand for several signalled sends, so this returns false if some are left for the next poll.
 */
static bool bnxt_re_take_sends(struct bnxt_re_qp *qp, u32 index, u8 status,
			       struct bnxt_re_wcs *wcs)
{
	u32 left = bnxt_re_sends_done(qp, index, status);
	struct hca_wrlog *log = &qp->sq.log;
	u32 cons = log->cons;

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
		if (unlikely(result))
			bnxt_re_failed_send_wc(qp, wr, result, wcs->next++);
		else if (wr->flags & IB_SEND_SIGNALED || qp->sq.signal_all)
			bnxt_re_send_wc(qp, wr, wcs->next++);
	}
	hca_wrlog_retire(log, cons);
	return !left;
}

/*
 * Takes the entry for a send, or the terminal entry that a QP in the error state writes to
 * each of its CQs, which also tells which sends have succeeded. Returns whether the entry is
 * used up.
 */
static bool bnxt_re_poll_send(struct bnxt_re_cq *cq, const struct bnxt_re_cqe *cqe, bool terminal,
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
			bnxt_re_sq_fail(&qp->sq);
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

/* Takes the entry for a receive, and returns whether it has written @wc. */
static bool bnxt_re_poll_recv(struct bnxt_re_cq *cq, const struct bnxt_re_cqe *cqe,
			      struct ib_wc *wc)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->recv.qp);
	u32 tag = le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG);
	bool found;
	u64 wr_id;

	if (unlikely(!qp || qp->ibqp.recv_cq != &cq->ibcq))
		return false;
	if (unlikely(qp->p4.gsi))
		return bnxt_re_qp_p4_hooks(qp)->gsi_poll_recv(qp, cqe, wc);

	if (likely(!qp->ibqp.srq))
		found = bnxt_re_rq_complete(&qp->rq, tag, &wr_id);
	else
		found = bnxt_re_srq_complete(to_bnxt_re_srq(qp->ibqp.srq), tag, &wr_id);
	if (unlikely(!found))
		return false;

	bnxt_re_recv_wc(qp, cqe, wr_id, wc);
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

/**
 * bnxt_re_poll_entry() - take any entry of a CQ
 * @cq: the CQ
 * @cqe: its next entry, which is valid. One of an unknown type is skipped.
 * @wc: receives the completions, and has room for at least one
 * @end: the end of that room
 *
 * Context: The caller holds the CQ's lock.
 * Return: How far @wc has been filled, and whether the entry is used up.
 */
struct bnxt_re_taken bnxt_re_poll_entry(struct bnxt_re_cq *cq, const struct bnxt_re_cqe *cqe,
					struct ib_wc *wc, struct ib_wc *end)
{
	u8 type = FIELD_GET(BNXT_RE_CQE_TYPE, cqe->type);
	struct bnxt_re_wcs wcs = { wc, end };
	bool used_up = true;

	lockdep_assert_held(&cq->sw.lock);

	if (type == BNXT_RE_CQE_SEND || type == BNXT_RE_CQE_TERMINAL)
		used_up = bnxt_re_poll_send(cq, cqe, type != BNXT_RE_CQE_SEND, &wcs);
	else if (bnxt_re_cqe_is_recv(cqe) && bnxt_re_poll_recv(cq, cqe, wc))
		wcs.next++;
	return (struct bnxt_re_taken){ wcs.next, used_up };
}
