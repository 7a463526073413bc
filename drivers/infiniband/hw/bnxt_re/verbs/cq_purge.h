/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_CQ_PURGE_H
#define BNXT_RE_VERBS_CQ_PURGE_H

struct bnxt_re_cq;
struct bnxt_re_qp;

void bnxt_re_cq_purge(struct bnxt_re_cq *cq, struct bnxt_re_qp *qp);

#endif
