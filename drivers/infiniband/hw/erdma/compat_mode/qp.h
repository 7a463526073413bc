/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The states of a QP in compat_mode. */
#ifndef ERDMA_COMPAT_MODE_QP_H
#define ERDMA_COMPAT_MODE_QP_H

#include "verbs/qp.h"

int erdma_compat_qp_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask);

#endif
