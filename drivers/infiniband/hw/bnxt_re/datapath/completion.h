/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Turning the entries of a kernel CQ into work completions, under the CQ's lock. */
#ifndef BNXT_RE_DATAPATH_COMPLETION_H
#define BNXT_RE_DATAPATH_COMPLETION_H

#include "verbs/cq_members.h"

/**
 * struct bnxt_re_taken - the result of taking an entry
 * @next: the caller's next free work completion
 * @used_up: the entry is consumed. Otherwise the poll has to end before it.
 */
struct bnxt_re_taken {
	struct ib_wc *next;
	bool used_up;
};

struct bnxt_re_taken bnxt_re_poll_entry(struct bnxt_re_cq *cq, const struct bnxt_re_cqe *cqe,
					struct ib_wc *wc, struct ib_wc *end);
u32 bnxt_re_fetched_length(const struct bnxt_re_qp *qp, const struct hca_wr *wr);
void bnxt_re_wc_set_vlan(struct ib_wc *wc, u16 tci);

/* Returns the QP that an entry names, or NULL if it has been purged or is garbled. */
static __always_inline struct bnxt_re_qp *bnxt_re_cq_qp(struct bnxt_re_cq *cq,
							__le64 handle)
{
	if (unlikely(le64_to_cpu(handle) != cq->last_handle))
		return bnxt_re_cq_find_qp(cq, le64_to_cpu(handle));
	return cq->last_qp;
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

/* Makes the completion of a send that has succeeded. */
static __always_inline void bnxt_re_send_wc(struct bnxt_re_qp *qp, const struct hca_wr *wr,
					    struct ib_wc *wc)
{
	u8 opcode = wr->opcode;

	bnxt_re_wc_init(wc, qp, wr->wr_id, opcode, 0);
	if (unlikely(opcode == IB_WC_RDMA_READ || opcode == IB_WC_COMP_SWAP ||
		     opcode == IB_WC_FETCH_ADD))
		wc->byte_len = bnxt_re_fetched_length(qp, wr);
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

#endif
