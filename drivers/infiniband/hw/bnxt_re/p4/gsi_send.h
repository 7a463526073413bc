/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_GSI_SEND_H
#define BNXT_RE_P4_GSI_SEND_H

#include "verbs/qp.h"

int bnxt_re_p4_gsi_build_header(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
				struct ib_sge *sge);

#endif
