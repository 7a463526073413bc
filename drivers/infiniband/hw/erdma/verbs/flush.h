/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Flushes the requests of a kernel QP that has stopped. */
#ifndef ERDMA_VERBS_FLUSH_H
#define ERDMA_VERBS_FLUSH_H

#include "verbs/qp.h"

void erdma_qp_set_post_modes(struct erdma_qp *qp, enum ib_qp_state state);
void erdma_qp_disable_doorbells(void *item);
void erdma_qp_flush_in_software(void *item);
void erdma_qp_flush_if_dev_stopped(struct erdma_qp *qp);
void erdma_qp_reflush(struct erdma_qp *qp);
void erdma_qp_flush_posted(struct erdma_qp *qp, struct erdma_wq *wq);

#endif
