/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_CQ_MEMBERS_H
#define BNXT_RE_VERBS_CQ_MEMBERS_H

#include "verbs/qp.h"

int bnxt_re_cq_members_init(struct bnxt_re_cq *cq);
void bnxt_re_cq_members_exit(struct bnxt_re_cq *cq);
int bnxt_re_qp_join_cqs(struct bnxt_re_qp *qp);
void bnxt_re_qp_leave_cqs(struct bnxt_re_qp *qp);
struct bnxt_re_qp *bnxt_re_cq_find_qp(struct bnxt_re_cq *cq, u64 handle);

#endif
