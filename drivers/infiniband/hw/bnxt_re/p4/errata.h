/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_ERRATA_H
#define BNXT_RE_P4_ERRATA_H

#include "verbs/pd.h"
#include "verbs/qp.h"

int bnxt_re_p4_pd_init(struct bnxt_re_pd *pd);
void bnxt_re_p4_pd_exit(struct bnxt_re_pd *pd);
void bnxt_re_p4_qp_init(struct bnxt_re_qp *qp);
void bnxt_re_p4_qp_exit(struct bnxt_re_qp *qp);
void bnxt_re_p4_count_datagram(struct bnxt_re_qp *qp);
bool bnxt_re_p4_send_must_wait(struct bnxt_re_qp *qp, const struct hca_wr *wr);

#endif
