/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_ERROR_H
#define BNXT_RE_VERBS_QP_ERROR_H

struct bnxt_re_dev;
struct bnxt_re_event;

void bnxt_re_qp_error_event(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);

#endif
