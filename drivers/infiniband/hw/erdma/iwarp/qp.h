/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The states of an iWARP QP. */
#ifndef ERDMA_IWARP_QP_H
#define ERDMA_IWARP_QP_H

#include "iwarp/socket.h"
#include "verbs/qp.h"

int erdma_iwarp_qp_stop(struct erdma_qp *qp);
int erdma_iwarp_qp_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask);
bool erdma_iwarp_qp_is_idle(struct erdma_qp *qp);
int erdma_iwarp_qp_start(struct erdma_qp *qp, const struct erdma_stream *stream);
int erdma_iwarp_qp_connect(struct erdma_qp *qp, const struct erdma_stream *stream);
void erdma_iwarp_qp_disconnect(struct erdma_qp *qp);

#endif
