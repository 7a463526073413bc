/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_USER_H
#define BNXT_RE_VERBS_QP_USER_H

#include "verbs/qp.h"

/**
 * struct bnxt_re_user_qp_attr - what a provider asks for beyond struct ib_qp_init_attr
 * @req: its request
 * @uctx: its context
 * @attrs: the attributes of the call, which may describe the memory of the rings
 * @exact_sizes: the program has sized the rings itself, so the RQ gets no extra entry
 */
struct bnxt_re_user_qp_attr {
	struct bnxt_re_qp_req req;
	struct bnxt_re_ucontext *uctx;
	struct uverbs_attr_bundle *attrs;
	bool exact_sizes;
};

int bnxt_re_qp_user_init(struct bnxt_re_qp *qp, struct bnxt_re_user_qp_attr *user,
			 struct ib_udata *udata);
int bnxt_re_qp_user_pin(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
			const struct bnxt_re_user_qp_attr *user);
void bnxt_re_qp_user_exit(struct bnxt_re_qp *qp);

#endif
