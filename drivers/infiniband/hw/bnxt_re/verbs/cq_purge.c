// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Dropping the completions of a kernel QP that has been reset or destroyed. */

#include "verbs/cq_purge.h"
#include "verbs/qp.h"
#include "verbs/srq.h"

/**
 * bnxt_re_cq_purge() - make polling skip the entries that a QP has left in a CQ
 * @cq: one of the QP's CQs
 * @qp: the QP, for which the adapter writes no more entries
 *
 * The entries stay in the ring with the handle 0, which no QP has. The SRQ gets back
 * the receives that they have consumed.
 *
 * Context: The caller holds the CQ's lock.
 */
void bnxt_re_cq_purge(struct bnxt_re_cq *cq, struct bnxt_re_qp *qp)
{
	struct bnxt_re_cqe *cqe;
	u64 wr_id;

	lockdep_assert_held(&cq->sw.lock);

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
