// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A QP's attributes, and the command that sets them. */

#include <linux/if_vlan.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_mad.h>

#include "qp.h"

/* The firmware refuses these on the way from RTR to RTS. */
#define BNXT_RE_FIXED_AT_RTR							\
	(BNXT_RE_SET_PKEY | BNXT_RE_SET_PATH | BNXT_RE_SET_MTU |		\
	 BNXT_RE_SET_RQ_PSN | BNXT_RE_SET_RNR_TIMER | BNXT_RE_SET_READS_IN |	\
	 BNXT_RE_SET_DEST_QP)

/**
 * struct bnxt_re_change - a modification in the making
 * @attr: all attributes, as they will be
 * @from: the state before
 * @set: which of them the adapter is told
 * @set_rate: and the rate limit
 * @sgid: of the path, if that is set
 * @network: likewise; otherwise as before
 */
struct bnxt_re_change {
	struct ib_qp_attr attr;
	enum ib_qp_state from;
	u32 set;
	bool set_rate;
	const struct bnxt_re_gid *sgid;
	u8 network;
};

static const struct {
	int attr;
	u32 set;
} bnxt_re_attr_bits[] = {
	{ IB_QP_STATE, BNXT_RE_SET_STATE },
	{ IB_QP_EN_SQD_ASYNC_NOTIFY, BNXT_RE_SET_SQD_EVENT },
	{ IB_QP_ACCESS_FLAGS, BNXT_RE_SET_ACCESS },
	{ IB_QP_PKEY_INDEX, BNXT_RE_SET_PKEY },
	{ IB_QP_QKEY, BNXT_RE_SET_QKEY },
	{ IB_QP_AV, BNXT_RE_SET_PATH | BNXT_RE_SET_VLAN },
	{ IB_QP_TIMEOUT, BNXT_RE_SET_TIMEOUT },
	{ IB_QP_RETRY_CNT, BNXT_RE_SET_RETRIES },
	{ IB_QP_RNR_RETRY, BNXT_RE_SET_RNR_RETRIES },
	{ IB_QP_RQ_PSN, BNXT_RE_SET_RQ_PSN },
	{ IB_QP_MAX_QP_RD_ATOMIC, BNXT_RE_SET_READS_OUT },
	{ IB_QP_MIN_RNR_TIMER, BNXT_RE_SET_RNR_TIMER },
	{ IB_QP_SQ_PSN, BNXT_RE_SET_SQ_PSN },
	{ IB_QP_MAX_DEST_RD_ATOMIC, BNXT_RE_SET_READS_IN },
	{ IB_QP_DEST_QPN, BNXT_RE_SET_DEST_QP },
};

static bool bnxt_re_goes(const struct bnxt_re_change *change, enum ib_qp_state from,
			 enum ib_qp_state to)
{
	return change->from == from && change->attr.qp_state == to;
}

/* Receives need local write access. P5 exchanged the bits for read and write. */
static u8 bnxt_re_qp_access(struct bnxt_re_qp *qp, int access)
{
	access |= IB_ACCESS_LOCAL_WRITE;
	if (qp->is_p4)
		return bnxt_re_access(access);
	return access & (IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_WRITE |
			 IB_ACCESS_REMOTE_READ | IB_ACCESS_REMOTE_ATOMIC);
}

static void bnxt_re_encode_path(const struct bnxt_re_change *change,
				struct bnxt_re_cmd_modify_qp *req)
{
	const struct rdma_ah_attr *ah = &change->attr.ah_attr;

	if (change->set & BNXT_RE_SET_SGID)
		req->sgid = cpu_to_le16(change->sgid->hw.id);
	if (change->set & BNXT_RE_SET_VLAN)
		req->vlan_tci = cpu_to_le16((change->sgid->vlan & VLAN_VID_MASK) |
					    FIELD_PREP(VLAN_PRIO_MASK, ah->sl));
	if ((change->set & BNXT_RE_SET_PATH) != BNXT_RE_SET_PATH)
		return;

	memcpy(req->dgid, &ah->grh.dgid, sizeof(req->dgid));
	memcpy(req->dmac, ah->roce.dmac, sizeof(req->dmac));
	req->flow_label = cpu_to_le32(ah->grh.flow_label);
	req->hop_limit = ah->grh.hop_limit;
	req->dscp = FIELD_GET(BNXT_RE_TOS_DSCP, ah->grh.traffic_class);
}

/* What is not set stays zero. The firmware wants room for one read at least. */
static void bnxt_re_encode(struct bnxt_re_qp *qp, const struct bnxt_re_change *change,
			   struct bnxt_re_cmd_modify_qp *req)
{
	const struct ib_qp_attr *attr = &change->attr;

#define IF_SET(bit, value) (change->set & BNXT_RE_SET_##bit ? (value) : 0)
	req->mask = cpu_to_le32(change->set);
	req->state = IF_SET(STATE, attr->qp_state |
				   (attr->en_sqd_async_notify ? BNXT_RE_QP_SQD_EVENT : 0));
	req->access = IF_SET(ACCESS, bnxt_re_qp_access(qp, attr->qp_access_flags));
	req->pkey = cpu_to_le16(IF_SET(PKEY, IB_DEFAULT_PKEY_FULL));
	req->qkey = cpu_to_le32(IF_SET(QKEY, attr->qkey));
	req->mtu = IF_SET(MTU, FIELD_PREP(BNXT_RE_QP_MTU, attr->path_mtu - 1));
	req->timeout = IF_SET(TIMEOUT, attr->timeout);
	req->retries = IF_SET(RETRIES, attr->retry_cnt);
	req->rnr_retries = IF_SET(RNR_RETRIES, attr->rnr_retry);
	req->rnr_timer = IF_SET(RNR_TIMER, attr->min_rnr_timer);
	req->rq_psn = cpu_to_le32(IF_SET(RQ_PSN, attr->rq_psn));
	req->sq_psn = cpu_to_le32(IF_SET(SQ_PSN, attr->sq_psn));
	req->reads_out = IF_SET(READS_OUT,
				BNXT_RE_READS_OUT_ENTRIES(attr->max_rd_atomic ?: 1));
	req->reads_in = IF_SET(READS_IN,
			       BNXT_RE_READS_IN_ENTRIES(attr->max_dest_rd_atomic ?: 1));
	req->dest_qp = cpu_to_le32(IF_SET(DEST_QP, attr->dest_qp_num));
#undef IF_SET
	bnxt_re_encode_path(change, req);
	if (change->set_rate) {
		req->mask2 = cpu_to_le32(BNXT_RE_SET2_RATE);
		req->rate = cpu_to_le32(attr->rate_limit);
	}
}

/* Adds what every modification repeats. */
static int bnxt_re_send_modify(struct bnxt_re_qp *qp, struct bnxt_re_cmd_modify_qp *req,
			       u8 network)
{
	struct bnxt_re_event reply;
	int err;

	req->id = cpu_to_le32(qp->hw.id);
	req->state |= FIELD_PREP(BNXT_RE_QP_NETWORK, network);
	req->sq_slots = cpu_to_le32(qp->sq.positions * qp->sq.stride / BNXT_RE_SLOT);
	req->rq_slots = cpu_to_le32(qp->rq.positions * qp->rq.stride / BNXT_RE_SLOT);
	req->sq_sges = cpu_to_le16(bnxt_re_sq_sges(qp));
	req->rq_sges = cpu_to_le16(qp->rq.max_sge);
	req->inline_bytes = cpu_to_le32(qp->max_inline);
	err = bnxt_re_cmd(to_bnxt_re_dev(qp->ibqp.device), BNXT_RE_OP_MODIFY_QP, req, &reply);

	/* Without a shaper to spare, the firmware sets all else and succeeds. */
	if (!err && req->mask2)
		qp->has_shaper = reply.shaper & BNXT_RE_SHAPER_GRANTED;
	return err;
}

/* Newer firmware connects without reading its context, if it is told again. */
static void bnxt_re_restate(struct bnxt_re_qp *qp, struct bnxt_re_change *change,
			    struct bnxt_re_cmd_hdr *hdr)
{
	u16 caps2 = to_bnxt_re_dev(qp->ibqp.device)->limits.caps2;
	bool to_rtr = bnxt_re_goes(change, IB_QPS_INIT, IB_QPS_RTR);

	if (!(caps2 & BNXT_RE_CAP2_FAST_MODIFY) ||
	    !(to_rtr || bnxt_re_goes(change, IB_QPS_RTR, IB_QPS_RTS)))
		return;

	hdr->qp_type = qp->type;
	if (to_rtr)
		change->set |= BNXT_RE_SET_PKEY;
	if (qp->type != BNXT_RE_QPT_RC) {
		if (qp->type != BNXT_RE_QPT_ETHERNET)
			change->set |= BNXT_RE_SET_QKEY;
		return;
	}

	change->set |= BNXT_RE_SET_ACCESS;
	if (to_rtr && qp->ibqp.srq)
		hdr->flags = cpu_to_le16(BNXT_RE_QP_HAS_SRQ);
	if (!to_rtr && caps2 & BNXT_RE_CAP2_RNR_TIMER_AT_RTS)
		change->set |= BNXT_RE_SET_RNR_TIMER;
}

static int bnxt_re_plan_rate(struct bnxt_re_qp *qp, struct bnxt_re_change *change, u32 kbps)
{
	const struct bnxt_re_limits *limits = &to_bnxt_re_dev(qp->ibqp.device)->limits;

	if (qp->type != BNXT_RE_QPT_RC || !limits->max_rate)
		return -EOPNOTSUPP;
	if (kbps && (kbps < limits->min_rate || kbps > limits->max_rate))
		return -EINVAL;
	if (!bnxt_re_goes(change, IB_QPS_INIT, IB_QPS_RTR) &&
	    !bnxt_re_goes(change, IB_QPS_RTR, IB_QPS_RTS) &&
	    !bnxt_re_goes(change, IB_QPS_RTS, IB_QPS_RTS))
		return -EINVAL;

	change->attr.rate_limit = kbps;
	change->set_rate = true;
	return 0;
}

static int bnxt_re_plan(struct bnxt_re_qp *qp, struct bnxt_re_change *change,
			const struct ib_qp_attr *attr, int mask)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	enum ib_mtu port_mtu = iboe_get_mtu(READ_ONCE(dev->en->netdev->mtu));
	struct ib_qp_attr *next = &change->attr;

	next->qp_state = change->from;
	hca_qp_attr_update(next, attr, mask);
	if (next->qp_state > IB_QPS_ERR ||
	    !ib_modify_qp_is_ok(change->from, next->qp_state, qp->ibqp.qp_type,
				mask & ~IB_QP_RATE_LIMIT) ||
	    next->pkey_index >= HCA_PKEYS || next->max_rd_atomic > dev->limits.reads_out ||
	    next->max_dest_rd_atomic > dev->limits.reads_in)
		return -EINVAL;

	for (size_t i = 0; i < ARRAY_SIZE(bnxt_re_attr_bits); i++)
		if (mask & bnxt_re_attr_bits[i].attr)
			change->set |= bnxt_re_attr_bits[i].set;

	if (mask & IB_QP_AV) {
		change->sgid = rdma_read_gid_hw_context(attr->ah_attr.grh.sgid_attr);
		change->network = bnxt_re_gid_network(attr->ah_attr.grh.sgid_attr);
		if (change->sgid->hw.id == BNXT_RE_NO_GID)
			return -ENETDOWN;
	}

	/* A datagram QP needs an MTU and a source too: the port's first. */
	if (bnxt_re_goes(change, IB_QPS_INIT, IB_QPS_RTR)) {
		if (!(mask & IB_QP_PATH_MTU))
			next->path_mtu = port_mtu;
		if (next->path_mtu < IB_MTU_256 || next->path_mtu > port_mtu)
			return -EINVAL;
		change->set |= BNXT_RE_SET_MTU | BNXT_RE_SET_SGID;
	}
	if (bnxt_re_goes(change, IB_QPS_RTR, IB_QPS_RTS))
		change->set &= ~BNXT_RE_FIXED_AT_RTR;
	return mask & IB_QP_RATE_LIMIT ? bnxt_re_plan_rate(qp, change, attr->rate_limit) : 0;
}

static void bnxt_re_commit(struct bnxt_re_qp *qp, const struct bnxt_re_change *change)
{
	qp->attr = change->attr;
	qp->network = change->network;
	scoped_guard(spinlock_irqsave, &qp->sq.lock) {
		if (change->set & BNXT_RE_SET_MTU)
			qp->mtu_shift = ilog2(ib_mtu_enum_to_int(qp->attr.path_mtu));
		if (change->set & BNXT_RE_SET_SQ_PSN)
			qp->psn = qp->attr.sq_psn & BNXT_RE_PSN_MASK;
	}
	bnxt_re_qp_enter(qp, qp->attr.qp_state);
}

static int bnxt_re_gsi_send_dscp(struct bnxt_re_qp *qp, u8 dscp)
{
	struct bnxt_re_cmd_modify_qp req = {
		.mask = cpu_to_le32(BNXT_RE_SET_DSCP),
		.tos = FIELD_PREP(BNXT_RE_TOS_DSCP, dscp),
	};

	return bnxt_re_send_modify(qp, &req, qp->network);
}

/* DCB says only once which DSCP it wants, and QP 1 forgets it in a reset. */
static void bnxt_re_gsi_restore_dscp(struct bnxt_re_qp *qp)
{
	u8 dscp = READ_ONCE(to_bnxt_re_dev(qp->ibqp.device)->en->settings.gsi_dscp);

	if (dscp)
		bnxt_re_gsi_send_dscp(qp, dscp);
}

static int bnxt_re_modify(struct bnxt_re_qp *qp, const struct ib_qp_attr *attr, int mask)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_cmd_modify_qp req = {};
	struct bnxt_re_change change = {
		.attr = qp->attr,
		.from = READ_ONCE(qp->state),
		.sgid = qp->sniffer_gid ?: dev->gids,
		.network = qp->network,
	};
	int err;

	err = bnxt_re_plan(qp, &change, attr, mask);
	if (err)
		return err;

	bnxt_re_restate(qp, &change, &req.hdr);
	bnxt_re_encode(qp, &change, &req);
	err = bnxt_re_send_modify(qp, &req, change.network);
	/* A drain has no way to fail, and stopping a QP twice does no harm. */
	if (err && change.attr.qp_state == IB_QPS_ERR)
		err = bnxt_re_send_modify(qp, &req, change.network);

	/* A QP can be stopped and drained without the adapter. */
	if (hca_failed(dev->function) && (change.attr.qp_state == IB_QPS_ERR ||
					  change.attr.qp_state == IB_QPS_RESET))
		err = 0;
	if (err)
		return err;

	bnxt_re_commit(qp, &change);
	if (qp->ibqp.qp_type == IB_QPT_GSI && bnxt_re_goes(&change, IB_QPS_RTR, IB_QPS_RTS))
		bnxt_re_gsi_restore_dscp(qp);
	return 0;
}

int bnxt_re_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
		      struct ib_udata *udata)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	int err = ib_no_udata_io(udata);

	if (err || hca_gsi_resumes(ibqp, attr, mask))
		return err;
	if (mask & ~(IB_QP_ATTR_STANDARD_BITS | IB_QP_RATE_LIMIT))
		return -EOPNOTSUPP;

	scoped_guard(mutex, &qp->modify_lock)
		err = bnxt_re_modify(qp, attr, mask);
	if (!err && qp->type == BNXT_RE_QPT_RAW_GSI)
		err = bnxt_re_p4_gsi_modify(qp, attr, mask);
	return err;
}

/* Only the state and the PSNs change by themselves. */
int bnxt_re_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
		     struct ib_qp_init_attr *init)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibqp->device);
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	struct bnxt_re_cmd_object req = { .id = cpu_to_le32(qp->hw.id) };
	struct bnxt_re_qp_answer answer;
	int err;

	guard(mutex)(&qp->modify_lock);

	err = bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_QP, &req, sizeof(req), &answer,
				sizeof(answer));
	if (err && !hca_failed(dev->function))
		return err;

	*attr = qp->attr;
	attr->qp_state = IB_QPS_ERR;
	if (!err) {
		attr->qp_state = min_t(u8, FIELD_GET(BNXT_RE_QP_STATE, answer.state),
				       IB_QPS_ERR);
		attr->rq_psn = le32_to_cpu(answer.rq_psn);
		attr->sq_psn = le32_to_cpu(answer.sq_psn);
	}
	attr->cur_qp_state = attr->qp_state;
	attr->port_num = 1;
	attr->ah_attr.type = RDMA_AH_ATTR_TYPE_ROCE;
	hca_qp_init_attr(init, ibqp, &attr->cap, qp->signal_all);
	return 0;
}

void bnxt_re_gsi_set_dscp(struct bnxt_re_dev *dev, u8 dscp)
{
	struct bnxt_re_settings *settings = &dev->en->settings;
	struct bnxt_re_qp *qp;

	if (dscp == settings->gsi_dscp)
		return;

	qp = hca_obj_get(&dev->qps, 1);
	if (!qp)
		return;

	/* A QP that is being restarted gets the value when it is ready. */
	scoped_guard(mutex, &qp->modify_lock)
		if (READ_ONCE(qp->state) != IB_QPS_RTS || !bnxt_re_gsi_send_dscp(qp, dscp))
			WRITE_ONCE(settings->gsi_dscp, dscp);
	hca_obj_put(qp->obj);
}
