/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_GSI_RECV_H
#define BNXT_RE_P4_GSI_RECV_H

#include "verbs/qp.h"

int bnxt_re_p4_gsi_prepare_recv(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr,
				struct ib_sge *sge);
bool bnxt_re_p4_gsi_poll_recv(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
			      struct ib_wc *wc);
void bnxt_re_p4_relay_completed(struct bnxt_re_qp *relay);
void bnxt_re_p4_gsi_reset(struct bnxt_re_qp *qp);

#endif
