/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Changes of a QP's state and attributes. */
#ifndef ERDMA_VERBS_QP_MODIFY_H
#define ERDMA_VERBS_QP_MODIFY_H

#include "verbs/qp.h"

/* Returns the word of MODIFY_QP that names the QP and its next state. */
static inline __le32 erdma_qp_target(const struct erdma_qp *qp, u32 state)
{
	return cpu_to_le32(FIELD_PREP(ERDMA_MODIFY_QPN, qp->ibqp.qp_num) |
			   FIELD_PREP(ERDMA_MODIFY_STATE, state));
}

extern const struct ib_device_ops erdma_qp_modify_ops;

int erdma_qp_send_stop(struct erdma_qp *qp, void *req, size_t size);
void erdma_qp_set_state(struct erdma_qp *qp, enum ib_qp_state state);
void erdma_qp_enter(struct erdma_qp *qp, enum ib_qp_state state);
int erdma_roce_check(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask,
		     enum ib_qp_state *state);
int erdma_qp_stop(struct erdma_qp *qp);
void erdma_qp_drop_connection(struct erdma_qp *qp);
bool erdma_qp_has_stopped(struct erdma_qp *qp);

#endif
