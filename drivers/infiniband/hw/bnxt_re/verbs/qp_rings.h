/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_RINGS_H
#define BNXT_RE_VERBS_QP_RINGS_H

#include "verbs/qp_user.h"

int bnxt_re_qp_rings_alloc(struct bnxt_re_qp *qp, const struct bnxt_re_user_qp_attr *user);
void bnxt_re_qp_rings_free(struct bnxt_re_qp *qp, hca_hold_t hold);
void bnxt_re_wq_rewind(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq);

#endif
