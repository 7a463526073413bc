/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_MODIFY_H
#define BNXT_RE_VERBS_QP_MODIFY_H

#include <rdma/ib_verbs.h>

struct bnxt_re_dev;

extern const struct ib_device_ops bnxt_re_qp_modify_ops;

int bnxt_re_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int attr_mask,
		      struct ib_udata *udata);
void bnxt_re_gsi_set_dscp(struct bnxt_re_dev *dev, u8 dscp);

#endif
