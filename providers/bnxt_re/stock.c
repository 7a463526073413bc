// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * This is compiled in place of the stock provider's verbs, which it includes
 * unchanged. It steps between them and two inline functions of their header, and
 * hides how their releases differ.
 */
#include "added.h"

static inline uint8_t hca_opcode(uint8_t opcode)
{
	if (opcode == IBV_WR_SEND_WITH_IMM && hca_immediate_is_key)
		return BNXT_RE_WR_OPCD_SEND_INVAL;
	return bnxt_re_ibv_to_bnxt_wr_opcd(opcode);
}

static inline bool hca_cqe_is_ready(struct bnxt_re_cq *cq, struct bnxt_re_bcqe *tail)
{
	bool ready = bnxt_re_is_cqe_valid(cq, tail);

	if (ready && __atomic_load_n(&hca_watches_cqes, __ATOMIC_RELAXED))
		hca_note_cqe(tail);
	return ready;
}

#define bnxt_re_ibv_to_bnxt_wr_opcd	hca_opcode
#define bnxt_re_is_cqe_valid		hca_cqe_is_ready
#include "verbs.c"

/**
 * hca_stock_is_p4() - tell whether a QP's chip is older than P5
 * @qp: the QP
 *
 * Context: Any thread.
 * Return: true if the stock provider takes it to be.
 */
bool hca_stock_is_p4(struct bnxt_re_qp *qp)
{
#if defined(HAVE_GEN_P5_P7)
	return !qp->cctx->gen_p5_p7;
#elif defined(HAVE_GEN_P5)
	return !qp->cctx->gen_p5;
#else
	return !bnxt_re_is_chip_gen_p5(qp->cctx);
#endif
}

static bool hca_has_msn_table(struct bnxt_re_qp *qp)
{
#if defined(BNXT_RE_MSN_TBL_EN)
	return BNXT_RE_MSN_TBL_EN(qp->cntx);
#elif defined(BNXT_RE_HW_RETX)
	return BNXT_RE_HW_RETX(qp->cntx);
#else
	return false;
#endif
}

/**
 * hca_stock_psn_entry() - find the PSN table's entry for a QP's next request
 * @qp: the QP
 * @position: receives the request's position, as this release counts it in the table
 *
 * Context: The caller holds the SQ's lock.
 * Return: The entry, which is the short form on P4, or NULL if the QP has an MSN table.
 */
struct bnxt_re_psns_ext *hca_stock_psn_entry(struct bnxt_re_qp *qp, uint32_t *position)
{
	struct bnxt_re_queue *ring = qp->jsqq->hwque;

	if (hca_has_msn_table(qp))
		return NULL;

#ifdef HAVE_PSNS_BY_DOORBELL
	*position = *ring->dbtail;
	return bnxt_re_pull_psn_buff(ring, false);
#else
	*position = ring->tail;
	return (void *)qp->jsqq->swque[qp->jsqq->start_idx].psns;
#endif
}
