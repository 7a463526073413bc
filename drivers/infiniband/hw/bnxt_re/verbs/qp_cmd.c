// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Encoding and sending the command that modifies a QP. */

#include <linux/if_vlan.h>
#include <rdma/ib_mad.h>

#include "verbs/key.h"
#include "verbs/qp_cmd.h"

static u8 bnxt_re_qp_access(struct bnxt_re_qp *qp, int access)
{
	/* Receives need local write access. */
	access |= IB_ACCESS_LOCAL_WRITE;

	/* P5 exchanged the bits for remote read and write, and so has ib_core's values. */
	if (qp->is_p4)
		return bnxt_re_access(access);
	return access & (IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_WRITE |
			 IB_ACCESS_REMOTE_READ | IB_ACCESS_REMOTE_ATOMIC);
}

static void bnxt_re_encode_path(const struct bnxt_re_qp_change *change,
				struct bnxt_re_cmd_modify_qp *req)
{
	const struct rdma_ah_attr *ah = &change->attr.ah_attr;

	if (change->set & BNXT_RE_SET_MTU)
		req->mtu = FIELD_PREP(BNXT_RE_QP_MTU, change->attr.path_mtu - 1);
	if (change->set & BNXT_RE_SET_SGID)
		req->sgid = cpu_to_le16(change->sgid->hw.id);
	/* With a priority tag, the VLAN id is 0 and the priority is left to the firmware. */
	if (change->set & BNXT_RE_SET_VLAN && !bnxt_re_gid_has_priority_tag(change->sgid))
		req->vlan_tci = cpu_to_le16((change->sgid->address.vlan & VLAN_VID_MASK) |
					    FIELD_PREP(VLAN_PRIO_MASK, ah->sl));
	if ((change->set & BNXT_RE_SET_PATH) != BNXT_RE_SET_PATH)
		return;

	memcpy(req->dgid, &ah->grh.dgid, sizeof(req->dgid));
	memcpy(req->dmac, ah->roce.dmac, sizeof(req->dmac));
	req->flow_label = cpu_to_le32(ah->grh.flow_label);
	req->hop_limit = ah->grh.hop_limit;
	req->dscp = FIELD_GET(BNXT_RE_TOS_DSCP, ah->grh.traffic_class);
}

static void bnxt_re_encode_transport(const struct bnxt_re_qp_change *change,
				     struct bnxt_re_cmd_modify_qp *req)
{
	const struct ib_qp_attr *attr = &change->attr;
	u32 set = change->set;

	if (set & BNXT_RE_SET_TIMEOUT)
		req->timeout = attr->timeout;
	if (set & BNXT_RE_SET_RETRIES)
		req->retries = attr->retry_cnt;
	if (set & BNXT_RE_SET_RNR_RETRIES)
		req->rnr_retries = attr->rnr_retry;
	if (set & BNXT_RE_SET_RNR_TIMER)
		req->rnr_timer = attr->min_rnr_timer;
	if (set & BNXT_RE_SET_RQ_PSN)
		req->rq_psn = cpu_to_le32(attr->rq_psn);
	if (set & BNXT_RE_SET_SQ_PSN)
		req->sq_psn = cpu_to_le32(attr->sq_psn);
	if (set & BNXT_RE_SET_DEST_QP)
		req->dest_qp = cpu_to_le32(attr->dest_qp_num);

	/* The firmware wants room for at least one read in each direction. */
	if (set & BNXT_RE_SET_READS_OUT)
		req->reads_out = BNXT_RE_READS_OUT_ENTRIES(max_t(u8, attr->max_rd_atomic, 1));
	if (set & BNXT_RE_SET_READS_IN)
		req->reads_in = BNXT_RE_READS_IN_ENTRIES(max_t(u8, attr->max_dest_rd_atomic, 1));
}

/* The fields of the attributes that are not set stay zero. */
static void bnxt_re_encode(struct bnxt_re_qp *qp, const struct bnxt_re_qp_change *change,
			   struct bnxt_re_cmd_modify_qp *req)
{
	const struct ib_qp_attr *attr = &change->attr;
	u32 set = change->set;

	req->mask = cpu_to_le32(set);
	if (set & BNXT_RE_SET_STATE) {
		req->state = attr->qp_state;
		if (attr->en_sqd_async_notify)
			req->state |= BNXT_RE_QP_SQD_EVENT;
	}
	if (set & BNXT_RE_SET_ACCESS)
		req->access = bnxt_re_qp_access(qp, attr->qp_access_flags);
	if (set & BNXT_RE_SET_PKEY)
		req->pkey = cpu_to_le16(IB_DEFAULT_PKEY_FULL);
	if (set & BNXT_RE_SET_QKEY)
		req->qkey = cpu_to_le32(attr->qkey);
	if (change->set_rate) {
		req->mask2 = cpu_to_le32(BNXT_RE_SET2_RATE);
		req->rate = cpu_to_le32(attr->rate_limit);
	}
	bnxt_re_encode_transport(change, req);
	bnxt_re_encode_path(change, req);
}

/*
 * Newer firmware connects a QP without reading its context back, if the command repeats
 * what the firmware would otherwise have to look up.
 */
static void bnxt_re_prepare_fast_modify(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change,
					struct bnxt_re_cmd_hdr *hdr)
{
	bool to_rtr = bnxt_re_is_transition(change, IB_QPS_INIT, IB_QPS_RTR);
	bool to_rts = bnxt_re_is_transition(change, IB_QPS_RTR, IB_QPS_RTS);
	u16 flags2 = to_bnxt_re_dev(qp->ibqp.device)->caps.flags2;

	if (!(flags2 & BNXT_RE_CAP2_FAST_MODIFY) || !(to_rtr || to_rts))
		return;

	hdr->qp_type = qp->type;
	if (to_rtr)
		change->set |= BNXT_RE_SET_PKEY;

	if (qp->type == BNXT_RE_QPT_RC) {
		change->set |= BNXT_RE_SET_ACCESS;
		if (to_rtr && qp->ibqp.srq)
			hdr->flags = cpu_to_le16(BNXT_RE_QP_HAS_SRQ);
		if (to_rts && flags2 & BNXT_RE_CAP2_RNR_TIMER_AT_RTS)
			change->set |= BNXT_RE_SET_RNR_TIMER;
	} else if (qp->type != BNXT_RE_QPT_ETHERNET) {
		change->set |= BNXT_RE_SET_QKEY;
	}
}

/* Adds the fields that every modification repeats, and sends the command. */
static int bnxt_re_send_modify(struct bnxt_re_qp *qp, struct bnxt_re_cmd_modify_qp *req,
			       u8 network)
{
	struct bnxt_re_event reply;
	int err;

	lockdep_assert_held(&qp->modify_lock);

	req->id = cpu_to_le32(qp->hw.id);
	req->state |= FIELD_PREP(BNXT_RE_QP_NETWORK, network);
	req->sq_slots = cpu_to_le32(qp->sq.positions * qp->sq.stride / BNXT_RE_SLOT);
	req->rq_slots = cpu_to_le32(qp->rq.positions * qp->rq.stride / BNXT_RE_SLOT);
	req->sq_sges = cpu_to_le16(bnxt_re_sq_sges(qp));
	req->rq_sges = cpu_to_le16(qp->rq.max_sge);
	req->inline_bytes = cpu_to_le32(qp->max_inline);
	err = bnxt_re_cmd(to_bnxt_re_dev(qp->ibqp.device), BNXT_RE_OP_MODIFY_QP, req, &reply);
	if (err)
		return err;

	/* Firmware that has no shaper to spare for a rate limit sets all else, and succeeds. */
	if (req->mask2)
		qp->has_shaper = reply.shaper & BNXT_RE_SHAPER_GRANTED;
	return 0;
}

/**
 * bnxt_re_qp_send_change() - have the firmware modify a QP
 * @qp: the QP
 * @change: the modification; this may add attributes that the firmware wants repeated
 *
 * Context: May sleep. The caller holds the QP's modify lock.
 * Return: 0 or an errno.
 */
int bnxt_re_qp_send_change(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change)
{
	struct bnxt_re_cmd_modify_qp req = {};
	int err;

	bnxt_re_prepare_fast_modify(qp, change, &req.hdr);
	bnxt_re_encode(qp, change, &req);
	err = bnxt_re_send_modify(qp, &req, change->network);

	/* ib_drain_qp() cannot report a failure, and stopping a QP twice does no harm. */
	if (err && change->attr.qp_state == IB_QPS_ERR)
		err = bnxt_re_send_modify(qp, &req, change->network);
	return err;
}

/**
 * bnxt_re_qp_send_dscp() - have the firmware change the DSCP of a QP's packets
 * @qp: the QP
 * @dscp: the new value
 *
 * Context: May sleep. The caller holds the QP's modify lock.
 * Return: 0 or an errno.
 */
int bnxt_re_qp_send_dscp(struct bnxt_re_qp *qp, u8 dscp)
{
	struct bnxt_re_cmd_modify_qp req = {
		.mask = cpu_to_le32(BNXT_RE_SET_DSCP),
		.tos = FIELD_PREP(BNXT_RE_TOS_DSCP, dscp),
	};

	return bnxt_re_send_modify(qp, &req, qp->network);
}
