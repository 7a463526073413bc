/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Drops the completions of a QP that is reset or destroyed. */
#ifndef ERDMA_VERBS_CQ_PURGE_H
#define ERDMA_VERBS_CQ_PURGE_H

struct erdma_qp;
struct erdma_wq;

void erdma_cq_purge(struct erdma_qp *qp, struct erdma_wq *wq);

#endif
