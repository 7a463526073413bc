/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_FLUSH_H
#define BNXT_RE_VERBS_FLUSH_H

#include "verbs/qp.h"

void bnxt_re_qp_set_state(struct bnxt_re_qp *qp, enum ib_qp_state state);
void bnxt_re_qp_error_work(struct work_struct *work);
void bnxt_re_qp_stopped(struct bnxt_re_qp *qp, unsigned long events);
void bnxt_re_qp_error_polled(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq);
void bnxt_re_qp_flush_in_software(void *item);

#endif
