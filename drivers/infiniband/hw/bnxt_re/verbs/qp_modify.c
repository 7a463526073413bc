// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Checking, changing and reporting the attributes of a QP. */

#include <rdma/ib_addr.h>
#include <rdma/ib_cache.h>

#include <libhca/gsi.h>
#include <libhca/verbs.h>

#include "verbs/flush.h"
#include "verbs/gid_rescan.h"
#include "verbs/qp_cmd.h"
#include "verbs/qp_modify.h"

/* The firmware refuses these attributes on the way from RTR to RTS. */
#define BNXT_RE_FIXED_AT_RTR							\
	(BNXT_RE_SET_PKEY | BNXT_RE_SET_PATH | BNXT_RE_SET_MTU |		\
	 BNXT_RE_SET_RQ_PSN | BNXT_RE_SET_RNR_TIMER | BNXT_RE_SET_READS_IN |	\
	 BNXT_RE_SET_DEST_QP)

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

static bool bnxt_re_change_is_valid(struct bnxt_re_qp *qp, const struct bnxt_re_qp_change *change,
				    int attr_mask)
{
	const struct bnxt_re_caps *caps = &to_bnxt_re_dev(qp->ibqp.device)->caps;
	const struct ib_qp_attr *next = &change->attr;

	if (next->qp_state > IB_QPS_ERR)
		return false;

	/* bnxt_re_change_rate() has its own rule for the rate limit. */
	if (!ib_modify_qp_is_ok(change->from, next->qp_state, qp->ibqp.qp_type,
				attr_mask & ~IB_QP_RATE_LIMIT))
		return false;

	return next->pkey_index < HCA_PKEYS && next->max_dest_rd_atomic <= caps->reads_in;
}

static int bnxt_re_change_path(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change,
			       const struct ib_qp_attr *attr, int attr_mask)
{
	struct net_device *netdev = to_bnxt_re_dev(qp->ibqp.device)->en->netdev;
	struct ib_qp_attr *next = &change->attr;
	enum ib_mtu port_mtu;

	if (attr_mask & IB_QP_AV) {
		change->sgid = rdma_read_gid_hw_context(attr->ah_attr.grh.sgid_attr);
		change->network = bnxt_re_gid_network(attr->ah_attr.grh.sgid_attr);
	}

	if (!bnxt_re_is_transition(change, IB_QPS_INIT, IB_QPS_RTR))
		return 0;

	/* The firmware wants an MTU and a source even for a datagram QP, which has no path. */
	port_mtu = iboe_get_mtu(READ_ONCE(netdev->mtu));
	if (!(attr_mask & IB_QP_PATH_MTU))
		next->path_mtu = port_mtu;
	if (next->path_mtu < IB_MTU_256 || next->path_mtu > port_mtu)
		return -EINVAL;

	change->set |= BNXT_RE_SET_MTU | BNXT_RE_SET_SGID;
	return 0;
}

static int bnxt_re_change_rate(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change, u32 kbps)
{
	const struct bnxt_re_caps *caps = &to_bnxt_re_dev(qp->ibqp.device)->caps;

	if (qp->type != BNXT_RE_QPT_RC || !caps->max_rate)
		return -EOPNOTSUPP;
	if (kbps && (kbps < caps->min_rate || kbps > caps->max_rate))
		return -EINVAL;
	if (!bnxt_re_is_transition(change, IB_QPS_INIT, IB_QPS_RTR) &&
	    !bnxt_re_is_transition(change, IB_QPS_RTR, IB_QPS_RTS) &&
	    !bnxt_re_is_transition(change, IB_QPS_RTS, IB_QPS_RTS))
		return -EINVAL;

	change->attr.rate_limit = kbps;
	change->set_rate = true;
	return 0;
}

/* Applies the verb's arguments to @change, which begins as the QP is, and checks them. */
static int bnxt_re_change_prepare(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change,
				  const struct ib_qp_attr *attr, int attr_mask)
{
	const struct bnxt_re_caps *caps = &to_bnxt_re_dev(qp->ibqp.device)->caps;
	int err;

	change->attr.qp_state = change->from;
	hca_qp_attr_update(&change->attr, attr, attr_mask);
	if (!bnxt_re_change_is_valid(qp, change, attr_mask))
		return -EINVAL;

	/* Programs pass on what their peer can serve. Asking it for fewer reads does no harm. */
	change->attr.max_rd_atomic = min(change->attr.max_rd_atomic, caps->reads_out);

	for (size_t i = 0; i < ARRAY_SIZE(bnxt_re_attr_bits); i++)
		if (attr_mask & bnxt_re_attr_bits[i].attr)
			change->set |= bnxt_re_attr_bits[i].set;
	if (bnxt_re_is_transition(change, IB_QPS_RTR, IB_QPS_RTS))
		change->set &= ~BNXT_RE_FIXED_AT_RTR;

	err = bnxt_re_change_path(qp, change, attr, attr_mask);
	if (err)
		return err;

	if (!(attr_mask & IB_QP_RATE_LIMIT))
		return 0;
	return bnxt_re_change_rate(qp, change, attr->rate_limit);
}

/* Tells the adapter of the receives that a kernel QP has been given before RTR. */
static void bnxt_re_rq_ring_held(struct bnxt_re_qp *qp)
{
	struct bnxt_re_wq *rq = &qp->rq;

	guard(spinlock_irqsave)(&rq->lock);

	if (rq->head && READ_ONCE(rq->state) == IB_QPS_RTR)
		bnxt_re_ring(to_bnxt_re_dev(qp->ibqp.device), &rq->tally, rq->db | rq->head);
}

static void bnxt_re_change_commit(struct bnxt_re_qp *qp, const struct bnxt_re_qp_change *change)
{
	qp->attr = change->attr;
	qp->network = change->network;
	scoped_guard(spinlock_irqsave, &qp->sq.lock) {
		if (change->set & BNXT_RE_SET_MTU)
			qp->mtu_shift = ilog2(ib_mtu_enum_to_int(qp->attr.path_mtu));
		if (change->set & BNXT_RE_SET_SQ_PSN)
			qp->psn = qp->attr.sq_psn & BNXT_RE_PSN_MASK;
	}
	bnxt_re_qp_set_state(qp, qp->attr.qp_state);
	if (bnxt_re_is_transition(change, IB_QPS_INIT, IB_QPS_RTR))
		bnxt_re_rq_ring_held(qp);
}

/* DCB says only once which DSCP it wants, and QP 1 loses that value when it is reset. */
static void bnxt_re_gsi_restore_dscp(struct bnxt_re_qp *qp)
{
	u8 dscp = READ_ONCE(to_bnxt_re_dev(qp->ibqp.device)->en->settings.gsi_dscp);

	if (dscp)
		bnxt_re_qp_send_dscp(qp, dscp);
}

/* Sends a change that gives the QP a new path, whose source must not be deleted meanwhile. */
static int bnxt_re_send_path_change(struct bnxt_re_qp *qp, struct bnxt_re_qp_change *change)
{
	int err;

	err = bnxt_re_gid_pin(change->sgid);
	if (err)
		return err;

	err = bnxt_re_qp_send_change(qp, change);
	bnxt_re_gid_unpin(change->sgid);
	return err;
}

static int bnxt_re_modify_qp_locked(struct bnxt_re_qp *qp, const struct ib_qp_attr *attr,
				    int attr_mask)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_qp_change change = {
		.attr = qp->attr,
		.from = READ_ONCE(qp->state),
		/* A QP without a path gets this source. */
		.sgid = qp->sniffer_gid ? qp->sniffer_gid : bnxt_re_first_gid(dev),
		.network = qp->network,
	};
	int err;

	lockdep_assert_held(&qp->modify_lock);

	err = bnxt_re_change_prepare(qp, &change, attr, attr_mask);
	if (err)
		return err;

	if (attr_mask & IB_QP_AV)
		err = bnxt_re_send_path_change(qp, &change);
	else
		err = bnxt_re_qp_send_change(qp, &change);
	/* On a failed device a QP is stopped, drained and reset without the firmware. */
	if (hca_failed(dev->function) &&
	    (change.attr.qp_state == IB_QPS_ERR || change.attr.qp_state == IB_QPS_RESET))
		err = 0;
	if (err)
		return err;

	bnxt_re_change_commit(qp, &change);
	if (attr_mask & IB_QP_AV)
		bnxt_re_gid_released(dev, qp->ibqp.av_sgid_attr);
	if (qp->ibqp.qp_type == IB_QPT_GSI &&
	    bnxt_re_is_transition(&change, IB_QPS_RTR, IB_QPS_RTS))
		bnxt_re_gsi_restore_dscp(qp);
	return 0;
}

/**
 * bnxt_re_modify_qp() - the modify_qp verb
 * @ibqp: the QP
 * @attr: the new attributes
 * @attr_mask: IB_QP_* bits for those that count
 * @udata: the provider's request and response, which have to be empty, or NULL
 *
 * Context: May sleep. Takes the QP's modify lock.
 * Return: 0 or an errno.
 */
int bnxt_re_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int attr_mask,
		      struct ib_udata *udata)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;
	if (hca_gsi_resumes(ibqp, attr, attr_mask))
		return 0;
	if (attr_mask & ~(IB_QP_ATTR_STANDARD_BITS | IB_QP_RATE_LIMIT))
		return -EOPNOTSUPP;

	scoped_guard(mutex, &qp->modify_lock)
		err = bnxt_re_modify_qp_locked(qp, attr, attr_mask);
	if (err)
		return err;

	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return bnxt_re_qp_p4_hooks(qp)->gsi_modify(qp, attr, attr_mask);
	return 0;
}

/*
 * Only the state and the PSNs change by themselves, so only those are taken from the
 * firmware. On a failed device every QP is in the error state.
 */
static int bnxt_re_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int attr_mask,
			    struct ib_qp_init_attr *init_attr)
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
		attr->qp_state = min_t(u8, FIELD_GET(BNXT_RE_QP_STATE, answer.state), IB_QPS_ERR);
		attr->rq_psn = le32_to_cpu(answer.rq_psn);
		attr->sq_psn = le32_to_cpu(answer.sq_psn);
	}
	attr->cur_qp_state = attr->qp_state;
	attr->port_num = 1;
	attr->ah_attr.type = RDMA_AH_ATTR_TYPE_ROCE;
	hca_qp_init_attr(init_attr, ibqp, &attr->cap, qp->sq.signal_all);
	return 0;
}

/**
 * bnxt_re_gsi_set_dscp() - change the DSCP of management packets, for later devices too
 * @dev: the device
 * @dscp: the new value
 *
 * Context: May sleep. Takes the modify lock of QP 1.
 */
void bnxt_re_gsi_set_dscp(struct bnxt_re_dev *dev, u8 dscp)
{
	struct bnxt_re_settings *settings = &dev->en->settings;
	struct bnxt_re_qp *qp;
	int err = 0;

	if (dscp == settings->gsi_dscp)
		return;

	qp = hca_obj_get(&dev->qps, 1);
	if (!qp)
		return;

	/* A QP that is being restarted gets the value when it reaches RTS. */
	mutex_lock(&qp->modify_lock);
	if (READ_ONCE(qp->state) == IB_QPS_RTS)
		err = bnxt_re_qp_send_dscp(qp, dscp);
	if (!err)
		WRITE_ONCE(settings->gsi_dscp, dscp);
	mutex_unlock(&qp->modify_lock);

	hca_obj_put(qp->obj);
}

const struct ib_device_ops bnxt_re_qp_modify_ops = {
	.modify_qp = bnxt_re_modify_qp,
	.query_qp = bnxt_re_query_qp,
};
