/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_DEBUGFS_H
#define BNXT_RE_VERBS_QP_DEBUGFS_H

struct bnxt_re_qp;

void bnxt_re_qp_debugfs_add(struct bnxt_re_qp *qp);
void bnxt_re_qp_debugfs_remove(struct bnxt_re_qp *qp);

#endif
