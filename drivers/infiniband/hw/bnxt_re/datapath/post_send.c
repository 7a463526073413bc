// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Posting sends to a kernel QP. Each request is written straight into the ring, and a
 * chain of them takes one doorbell. hw/wqe.h describes the slots of an entry.
 */

#include "datapath/post_send.h"
#include "datapath/wq.h"
#include "verbs/ah.h"
#include "verbs/key.h"
#include "verbs/mr.h"

#define BNXT_RE_MESSAGE_FLAGS	(IB_SEND_FENCE | IB_SEND_SIGNALED | IB_SEND_SOLICITED)
#define BNXT_RE_DATA_FLAGS	(BNXT_RE_MESSAGE_FLAGS | IB_SEND_INLINE)

/* For each opcode, this gives the adapter's, that of its completion, and the flags that count. */
static const struct bnxt_re_wr_kind {
	u8 op;
	u8 wc_opcode;
	u16 flags;
} bnxt_re_wr_kinds[] = {
	[IB_WR_SEND] = { BNXT_RE_WQE_SEND, IB_WC_SEND, BNXT_RE_DATA_FLAGS },
	[IB_WR_SEND_WITH_IMM] = { BNXT_RE_WQE_SEND_IMM, IB_WC_SEND, BNXT_RE_DATA_FLAGS },
	[IB_WR_SEND_WITH_INV] = { BNXT_RE_WQE_SEND_INV, IB_WC_SEND, BNXT_RE_DATA_FLAGS },
	[IB_WR_RDMA_WRITE] = { BNXT_RE_WQE_WRITE, IB_WC_RDMA_WRITE, BNXT_RE_DATA_FLAGS },
	[IB_WR_RDMA_WRITE_WITH_IMM] = {
		BNXT_RE_WQE_WRITE_IMM, IB_WC_RDMA_WRITE, BNXT_RE_DATA_FLAGS
	},
	[IB_WR_RDMA_READ] = { BNXT_RE_WQE_READ, IB_WC_RDMA_READ, BNXT_RE_MESSAGE_FLAGS },
	[IB_WR_ATOMIC_CMP_AND_SWP] = {
		BNXT_RE_WQE_CMP_SWAP, IB_WC_COMP_SWAP, BNXT_RE_MESSAGE_FLAGS
	},
	[IB_WR_ATOMIC_FETCH_AND_ADD] = {
		BNXT_RE_WQE_FETCH_ADD, IB_WC_FETCH_ADD, BNXT_RE_MESSAGE_FLAGS
	},
	[IB_WR_LOCAL_INV] = { BNXT_RE_WQE_INVALIDATE, IB_WC_LOCAL_INV, BNXT_RE_MESSAGE_FLAGS },
	[IB_WR_REG_MR] = { BNXT_RE_WQE_REGISTER, IB_WC_REG_MR, IB_SEND_SIGNALED },
};

#define FLAGS(f) (((f) & IB_SEND_FENCE ? BNXT_RE_WQE_FENCE : 0) |		\
		  ((f) & IB_SEND_SIGNALED ? BNXT_RE_WQE_SIGNAL : 0) |		\
		  ((f) & IB_SEND_SOLICITED ? BNXT_RE_WQE_SOLICIT : 0) |		\
		  ((f) & IB_SEND_INLINE ? BNXT_RE_WQE_INLINE : 0))

/* One lookup in this table translates all IB_SEND_* flags of a request. */
static const u16 bnxt_re_wqe_flags[BNXT_RE_DATA_FLAGS + 1] = {
	FLAGS(0), FLAGS(1), FLAGS(2), FLAGS(3), FLAGS(4), FLAGS(5), FLAGS(6), FLAGS(7),
	FLAGS(8), FLAGS(9), FLAGS(10), FLAGS(11), FLAGS(12), FLAGS(13), FLAGS(14), FLAGS(15),
};

/**
 * struct bnxt_re_wqe - a send entry on its way into the ring
 * @at: the slot that was written last
 * @lo: the low word of the head slot, which is written when the rest is known
 * @hi: the high word of the head slot
 * @slots: how many slots the entry takes
 * @packets: how many PSNs the request takes
 */
struct bnxt_re_wqe {
	struct bnxt_re_cursor at;
	u64 lo;
	u64 hi;
	u32 slots;
	u32 packets;
};

static __always_inline void bnxt_re_put_target(struct bnxt_re_qp *qp,
					       struct bnxt_re_wqe *wqe, u64 lo, u64 hi)
{
	bnxt_re_slot_set(bnxt_re_wq_next(&qp->sq, &wqe->at), lo, hi);
}

/* Copies inline data behind the cursor. Returns its length, or U64_MAX if it is too long. */
static noinline u64 bnxt_re_put_inline(struct bnxt_re_qp *qp, struct bnxt_re_cursor at,
				       const struct ib_send_wr *wr)
{
	u32 length = 0;

	for (int i = 0; i < wr->num_sge; i++) {
		const void *data = (const void *)(uintptr_t)wr->sg_list[i].addr;
		u32 left = wr->sg_list[i].length;

		if (left > qp->max_inline - length)
			return U64_MAX;

		while (left) {
			u32 used = length % BNXT_RE_SLOT;
			u32 part = min_t(u32, left, BNXT_RE_SLOT - used);

			if (!used)
				bnxt_re_wq_next(&qp->sq, &at);
			memcpy((void *)at.slot + used, data, part);
			data += part;
			left -= part;
			length += part;
		}
	}
	return length;
}

/* Writes the SGEs or the inline data that follow the target slot of a send, write or read. */
static __always_inline int bnxt_re_put_payload(struct bnxt_re_qp *qp,
					       struct bnxt_re_wqe *wqe,
					       const struct ib_send_wr *wr)
{
	u32 slots = wr->num_sge;
	u64 length;

	if (unlikely(slots > qp->sq.max_sge))
		return -EINVAL;

	if (unlikely(wqe->lo & BNXT_RE_WQE_INLINE)) {
		length = bnxt_re_put_inline(qp, wqe->at, wr);
		slots = DIV_ROUND_UP((u32)length, BNXT_RE_SLOT);
	} else {
		length = bnxt_re_put_sges(&qp->sq, &wqe->at, wr->sg_list, slots);
	}
	if (unlikely(length > BNXT_RE_MAX_MESSAGE))
		return -EINVAL;

	wqe->slots += slots;
	wqe->lo |= FIELD_PREP(BNXT_RE_WQE_SLOTS, wqe->slots);
	wqe->hi += length;
	/* An empty message takes one packet too. */
	wqe->packets = ((u32)(length - !!length) >> qp->mtu_shift) + 1;
	return 0;
}

/* QP 1 of a P4 chip sends whole frames, so their headers go ahead as an SGE of ours. */
static int bnxt_re_put_frame_header(struct bnxt_re_qp *qp, struct bnxt_re_wqe *wqe,
				    const struct ib_send_wr *wr)
{
	struct ib_sge header;
	int err;

	if (wqe->lo & BNXT_RE_WQE_INLINE || wr->num_sge >= BNXT_RE_STATIC_SGES)
		return -EINVAL;

	err = bnxt_re_qp_p4_hooks(qp)->gsi_build_header(qp, wr, &header);
	if (err)
		return err;

	bnxt_re_put_target(qp, wqe, 0, 0);
	wqe->lo |= BNXT_RE_WQE_RAW_ADD_ICRC;
	wqe->hi = bnxt_re_put_sges(&qp->sq, &wqe->at, &header, 1);
	wqe->slots++;
	return 0;
}

static __always_inline int bnxt_re_put_datagram(struct bnxt_re_qp *qp,
						struct bnxt_re_wqe *wqe,
						const struct ib_ud_wr *wr)
{
	if (unlikely(!wr->ah))
		return -EINVAL;

	if (unlikely(qp->is_p4)) {
		bnxt_re_qp_p4_hooks(qp)->count_datagram(qp);
		if (qp->type == BNXT_RE_QPT_RAW_GSI) {
			/* Passing a copy lets the compiler keep the original in registers. */
			struct bnxt_re_wqe frame = *wqe;
			int err;

			err = bnxt_re_put_frame_header(qp, &frame, &wr->wr);
			*wqe = frame;
			return err;
		}
	}

	wqe->hi = FIELD_PREP(BNXT_RE_WQE_QKEY, wr->remote_qkey);
	bnxt_re_put_target(qp, wqe,
			   FIELD_PREP(BNXT_RE_WQE_DEST_QP, wr->remote_qpn) |
			   FIELD_PREP(BNXT_RE_WQE_AH, to_bnxt_re_ah(wr->ah)->hw.id), 0);
	return 0;
}

static __always_inline int bnxt_re_put_atomic(struct bnxt_re_qp *qp,
					      struct bnxt_re_wqe *wqe,
					      const struct ib_atomic_wr *wr)
{
	if (unlikely(wr->wr.num_sge != 1 || !qp->sq.max_sge ||
		     wr->wr.sg_list->length != sizeof(u64)))
		return -EINVAL;

	wqe->lo |= FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, wr->rkey);
	wqe->hi = wr->remote_addr;
	if (wr->wr.opcode == IB_WR_ATOMIC_CMP_AND_SWP)
		bnxt_re_put_target(qp, wqe, wr->swap, wr->compare_add);
	else
		bnxt_re_put_target(qp, wqe, wr->compare_add, 0);
	bnxt_re_put_sges(&qp->sq, &wqe->at, wr->wr.sg_list, 1);
	wqe->slots++;
	wqe->packets = 1;
	return 0;
}

static __always_inline int bnxt_re_put_register(struct bnxt_re_qp *qp,
						struct bnxt_re_wqe *wqe,
						const struct ib_reg_wr *wr)
{
	const struct bnxt_re_mr *mr = to_bnxt_re_mr(wr->mr);

	if (unlikely(!mr->max_pages || !mr->mem.table.count))
		return -EINVAL;

	wqe->lo |= FIELD_PREP(BNXT_RE_WQE_ACCESS,
			      bnxt_re_access(wr->access | IB_ACCESS_LOCAL_WRITE)) |
		   FIELD_PREP(BNXT_RE_WQE_PAGE_ORDER,
			      __ffs(mr->ibmr.page_size) - BNXT_RE_PAGE_SHIFT) |
		   FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, wr->key);
	wqe->hi = FIELD_PREP(BNXT_RE_WQE_MR_LENGTH, mr->ibmr.length) |
		  FIELD_PREP(BNXT_RE_WQE_MR_LEVELS, 1);
	bnxt_re_put_target(qp, wqe, mr->mem.table.root.dma, mr->ibmr.iova);
	return 0;
}

/* Writes an atomic, a registration or an invalidation. */
static __always_inline int bnxt_re_put_special(struct bnxt_re_qp *qp,
					       struct bnxt_re_wqe *wqe,
					       const struct ib_send_wr *wr, u8 op)
{
	if (op != BNXT_RE_WQE_REGISTER && op != BNXT_RE_WQE_INVALIDATE)
		return bnxt_re_put_atomic(qp, wqe, atomic_wr(wr));

	/* On P4, a request that does not go on the wire would overtake earlier ones. */
	if (unlikely(qp->is_p4))
		wqe->lo |= BNXT_RE_WQE_FENCE;
	if (op == BNXT_RE_WQE_REGISTER)
		return bnxt_re_put_register(qp, wqe, reg_wr(wr));

	wqe->lo |= FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, wr->ex.invalidate_rkey);
	bnxt_re_put_target(qp, wqe, 0, 0);
	return 0;
}

/* Writes all of an entry but its head slot. */
static __always_inline int bnxt_re_put_body(struct bnxt_re_qp *qp,
					    struct bnxt_re_wqe *wqe,
					    const struct ib_send_wr *wr, u8 op)
{
	int err = 0;

	if (op > BNXT_RE_WQE_READ)
		return bnxt_re_put_special(qp, wqe, wr, op);

	if (op == BNXT_RE_WQE_SEND_IMM || op == BNXT_RE_WQE_WRITE_IMM)
		wqe->lo |= FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, be32_to_cpu(wr->ex.imm_data));
	else if (op == BNXT_RE_WQE_SEND_INV)
		wqe->lo |= FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, wr->ex.invalidate_rkey);

	if (op >= BNXT_RE_WQE_WRITE)
		bnxt_re_put_target(qp, wqe, rdma_wr(wr)->remote_addr, rdma_wr(wr)->rkey);
	else if (likely(qp->type == BNXT_RE_QPT_RC))
		bnxt_re_put_target(qp, wqe, 0, 0);
	else
		err = bnxt_re_put_datagram(qp, wqe, ud_wr(wr));
	if (err)
		return -EINVAL;

	return bnxt_re_put_payload(qp, wqe, wr);
}

static __always_inline void bnxt_re_log_send(const struct bnxt_re_qp *qp,
					     const struct ib_send_wr *wr,
					     u8 wc_opcode, struct hca_wr *logged)
{
	logged->wr_id = wr->wr_id;
	logged->slot = qp->sq.head;
	logged->opcode = wc_opcode;
	logged->flags = wr->send_flags;
}

/*
 * Writes any request, whose opcode is @opcode. One that is refused may have been written in
 * part, but beyond the head, where the adapter does not read.
 */
static __always_inline int bnxt_re_put_as(struct bnxt_re_qp *qp,
					  const struct ib_send_wr *wr,
					  enum ib_wr_opcode opcode,
					  struct hca_wr *logged)
{
	struct bnxt_re_wqe wqe = { .slots = BNXT_RE_WQE_HEADER_SLOTS };
	const struct bnxt_re_wr_kind *kind;
	struct bnxt_re_slot *head;
	int err;

	if (unlikely(opcode >= ARRAY_SIZE(bnxt_re_wr_kinds) ||
		     !(qp->opcodes & BIT_ULL(opcode))))
		return -EINVAL;

	kind = &bnxt_re_wr_kinds[opcode];
	bnxt_re_log_send(qp, wr, kind->wc_opcode, logged);
	wqe.lo = kind->op | bnxt_re_wqe_flags[wr->send_flags & kind->flags];
	head = bnxt_re_wq_first(&qp->sq, &wqe.at);
	err = bnxt_re_put_body(qp, &wqe, wr, kind->op);
	if (unlikely(err))
		return -EINVAL;

	bnxt_re_slot_set(head, wqe.lo, wqe.hi);
	bnxt_re_sq_finish(qp, kind->op, wqe.slots, wqe.packets);
	return 0;
}

static noinline int bnxt_re_put_send(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
				     struct hca_wr *logged)
{
	return bnxt_re_put_as(qp, wr, wr->opcode, logged);
}

/* Every storage command has a registration, so the compiler makes a copy for that opcode. */
static noinline int __hca_hot bnxt_re_put_reg_mr(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
						 struct hca_wr *logged)
{
	return bnxt_re_put_as(hca_based_at(qp, sq), wr, IB_WR_REG_MR, logged);
}

/*
 * This is the fast path, for what storage protocols post most: a send or write with one SGE
 * on an RC QP. It returns false for any other request, and for one that would span two pages.
 */
static __always_inline bool bnxt_re_put_short(struct bnxt_re_qp *qp,
					      const struct ib_send_wr *wr,
					      struct hca_wr *logged)
{
	u64 lo = FIELD_PREP(BNXT_RE_WQE_SLOTS, BNXT_RE_SHORT_SLOTS);
	struct bnxt_re_slot *slot = qp->sq.next;
	u8 wc_opcode = IB_WC_SEND;
	struct ib_sge sge;
	u64 address = 0;
	u32 key = 0;

	if (unlikely(wr->num_sge != 1 || wr->send_flags & IB_SEND_INLINE ||
		     !bnxt_re_wq_fits_short(&qp->sq)))
		return false;

	if (wr->opcode == IB_WR_RDMA_WRITE) {
		lo |= BNXT_RE_WQE_WRITE;
		wc_opcode = IB_WC_RDMA_WRITE;
		address = rdma_wr(wr)->remote_addr;
		key = rdma_wr(wr)->rkey;
	} else if (likely(wr->opcode == IB_WR_SEND)) {
		lo |= BNXT_RE_WQE_SEND;
	} else if (wr->opcode == IB_WR_SEND_WITH_INV) {
		lo |= BNXT_RE_WQE_SEND_INV |
		      FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, wr->ex.invalidate_rkey);
	} else {
		return false;
	}

	sge = *wr->sg_list;
	if (unlikely(!sge.length || sge.length > BNXT_RE_MAX_MESSAGE))
		return false;

	lo |= bnxt_re_wqe_flags[wr->send_flags & BNXT_RE_MESSAGE_FLAGS];
	bnxt_re_log_send(qp, wr, wc_opcode, logged);
	bnxt_re_slot_set(&slot[0], lo, sge.length);
	bnxt_re_slot_set(&slot[1], address, key);
	bnxt_re_slot_set_sge(&slot[2], &sge);

	/* The opcode is the low byte of the head. */
	bnxt_re_sq_record(qp, (u8)lo, ((sge.length - 1) >> qp->mtu_shift) + 1);
	bnxt_re_wq_advance(&qp->sq, qp->short_positions, qp->short_bytes);
	return true;
}

static int __hca_hot bnxt_re_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
				       const struct ib_send_wr **bad_wr)
{
	struct bnxt_re_qp *qp = hca_based_at(to_bnxt_re_qp(ibqp), sq);
	struct bnxt_re_wq *sq = &qp->sq;
	unsigned long flags;
	int err = 0;
	u32 prod;

	if (hca_gsi_takes(sq->is_gsi, wr))
		return hca_gsi_post_send(to_bnxt_re_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_sends(ibqp, wr);
	spin_lock_irqsave(&sq->lock, flags);
	prod = sq->producer.prod;
	if (unlikely(READ_ONCE(sq->state) < IB_QPS_RTS)) {
		err = -EINVAL;
		goto out;
	}
	if (unlikely(!wr))
		goto out;

	/* The code is laid out for a single request, which is what most calls bring. */
	do {
		struct hca_wr *logged = hca_wrlog_next(&sq->producer, prod);

		if (unlikely(hca_wrlog_is_full(&sq->log, &sq->producer, prod))) {
			err = -ENOMEM;
			break;
		}
		if (unlikely(!bnxt_re_put_short(qp, wr, logged))) {
			if (wr->opcode == IB_WR_REG_MR)
				err = bnxt_re_put_reg_mr(qp, wr, logged);
			else
				err = bnxt_re_put_send(qp, wr, logged);
			if (unlikely(err))
				break;
		}
		hca_wr_publish(logged, prod);
		prod++;
		wr = wr->next;
	} while (unlikely(wr));
	bnxt_re_wq_submit(qp, sq, prod);
out:
	spin_unlock_irqrestore(&sq->lock, flags);

	if (unlikely(err))
		*bad_wr = wr;
	return err;
}

const struct ib_device_ops bnxt_re_post_send_ops = {
	.post_send = bnxt_re_post_send,
};
