/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The errors that the adapter reports on a QP. */
#ifndef ERDMA_VERBS_QP_ERROR_H
#define ERDMA_VERBS_QP_ERROR_H

#include "verbs/qp.h"

void erdma_qp_report_error(struct erdma_qp *qp);
void erdma_qp_report_event(struct erdma_qp *qp);
void erdma_qp_error_work(struct work_struct *work);

#endif
