/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_QP_CMD_H
#define BNXT_RE_VERBS_QP_CMD_H

#include "verbs/gid.h"
#include "verbs/qp.h"

/**
 * struct bnxt_re_qp_change - a modification of a QP that has been checked
 * @attr: all attributes, as they are going to be
 * @from: the state before
 * @set: BNXT_RE_SET_* bits for the attributes that the adapter is told
 * @set_rate: the adapter is told the rate limit too
 * @sgid: the source address of the path
 * @network: the protocol of the path
 */
struct bnxt_re_qp_change {
	struct ib_qp_attr attr;
	enum ib_qp_state from;
	u32 set;
	bool set_rate;
	struct bnxt_re_gid *sgid;
	u8 network;
};

int bnxt_re_qp_send_change(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change);
int bnxt_re_qp_send_dscp(struct bnxt_re_qp *qp, u8 dscp);

static inline bool bnxt_re_is_transition(const struct bnxt_re_qp_change *change,
					 enum ib_qp_state from, enum ib_qp_state to)
{
	return change->from == from && change->attr.qp_state == to;
}

#endif
