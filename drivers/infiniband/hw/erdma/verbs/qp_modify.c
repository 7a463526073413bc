// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Modifies and queries queue pairs. The states of a RoCE QP are handled here,
 * and those of an iWARP QP in iwarp/qp.c or compat_mode/qp.c, through dev->iwarp.
 */

#include <libhca/gsi.h>
#include <libhca/trace.h>
#include <libhca/verbs.h>

#include "adapter/cmd.h"
#include "verbs/ah.h"
#include "verbs/cq_purge.h"
#include "verbs/flush.h"
#include "verbs/iwarp_hooks.h"
#include "verbs/qp_modify.h"

#define ERDMA_UNSUPPORTED_ATTRS	(~IB_QP_ATTR_STANDARD_BITS | IB_QP_ALT_PATH)

/**
 * erdma_qp_send_stop() - send a MODIFY_QP command that stops a QP
 * @qp: the QP
 * @req: the command, in the format of the device's protocol
 * @size: the size of @req in bytes
 *
 * A consumer that drains a QP cannot handle an error, so a refused command is
 * sent a second time.
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0 if the QP has stopped, as it also has if the adapter has failed.
 * Otherwise the error of the command.
 */
int erdma_qp_send_stop(struct erdma_qp *qp, void *req, size_t size)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	int err;

	lockdep_assert_held(&qp->modify_lock);

	err = erdma_cmd_exec(dev, ERDMA_CMD_MODIFY_QP, req, size, NULL);
	if (err == -EIO)
		err = erdma_cmd_exec(dev, ERDMA_CMD_MODIFY_QP, req, size, NULL);
	if (hca_failed(dev->function))
		return 0;
	return err;
}

/**
 * erdma_qp_set_state() - record a QP's new state, without any effect on posting
 * @qp: the QP
 * @state: the new state
 *
 * Context: The caller holds the QP's modify_lock.
 */
void erdma_qp_set_state(struct erdma_qp *qp, enum ib_qp_state state)
{
	lockdep_assert_held(&qp->modify_lock);

	trace_hca_qp_state(&qp->ibqp, qp->attr.qp_state, state);
	qp->attr.qp_state = state;
}

/**
 * erdma_qp_enter() - record the state that the adapter has put a QP in
 * @qp: the QP
 * @state: the new state, which posting follows from here on
 *
 * Context: The caller holds the QP's modify_lock. Takes and releases the locks
 * of its work queues.
 */
void erdma_qp_enter(struct erdma_qp *qp, enum ib_qp_state state)
{
	erdma_qp_set_state(qp, state);
	erdma_qp_set_post_modes(qp, state);
}

static void erdma_roce_encode(const struct erdma_qp *qp, const struct ib_qp_attr *attr,
			      int attr_mask, struct erdma_req_modify_roce *req)
{
	u32 peer = qp->attr.dest_qp_num;
	u32 set = ERDMA_ROCE_SET_STATE;

	if (attr_mask & IB_QP_DEST_QPN) {
		peer = attr->dest_qp_num;
		set |= ERDMA_ROCE_SET_PEER_QPN;
		req->peer_qpn = cpu_to_le32(peer);
	}
	if (attr_mask & IB_QP_QKEY) {
		set |= ERDMA_ROCE_SET_QKEY;
		req->qkey = cpu_to_le32(attr->qkey);
	}
	if (attr_mask & IB_QP_AV) {
		set |= ERDMA_ROCE_SET_AV;
		erdma_av_encode(&req->av, &attr->ah_attr,
				rdma_get_udp_sport(attr->ah_attr.grh.flow_label,
						   qp->ibqp.qp_num, peer));
	}
	if (attr_mask & IB_QP_SQ_PSN) {
		set |= ERDMA_ROCE_SET_SQ_PSN;
		req->sq_psn = cpu_to_le32(attr->sq_psn);
	}
	if (attr_mask & IB_QP_RQ_PSN) {
		set |= ERDMA_ROCE_SET_RQ_PSN;
		req->rq_psn = cpu_to_le32(attr->rq_psn);
	}
	req->set = cpu_to_le32(set);
}

/* In the RESET state the adapter starts both rings from their beginning. */
static void erdma_qp_reset_rings(struct erdma_qp *qp)
{
	if (!qp->user) {
		for (int i = 0; i < ERDMA_QUEUES; i++) {
			erdma_cq_purge(qp, &qp->wq[i]);
			qp->wq[i].q.ring.prod = 0;
		}
	}
	WRITE_ONCE(qp->error_seen, false);
	erdma_qp_flush_if_dev_stopped(qp);
}

static int erdma_roce_transition(struct erdma_qp *qp, enum ib_qp_state state,
				 const struct ib_qp_attr *attr, int attr_mask)
{
	struct erdma_req_modify_roce req = { .target = erdma_qp_target(qp, state) };
	int err;

	erdma_roce_encode(qp, attr, attr_mask, &req);
	if (state == IB_QPS_ERR)
		err = erdma_qp_send_stop(qp, &req, sizeof(req));
	else
		err = erdma_cmd(to_erdma_dev(qp->ibqp.device), ERDMA_CMD_MODIFY_QP, &req, NULL);
	if (err)
		return err;

	erdma_qp_enter(qp, state);
	if (state == IB_QPS_RESET)
		erdma_qp_reset_rings(qp);
	return 0;
}

/**
 * erdma_roce_check() - check a modify_qp request against the rules of a RoCE port
 * @qp: the QP
 * @attr: the verb's attributes
 * @attr_mask: those of them that count
 * @state: receives the QP's next state
 *
 * Context: The caller holds the QP's modify_lock.
 * Return: 0, -EINVAL for an invalid request, or -EOPNOTSUPP for a change of size.
 */
int erdma_roce_check(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask,
		     enum ib_qp_state *state)
{
	enum ib_qp_state from, to;

	from = attr_mask & IB_QP_CUR_STATE ? attr->cur_qp_state : qp->attr.qp_state;
	to = attr_mask & IB_QP_STATE ? attr->qp_state : from;

	if (attr_mask & IB_QP_CAP)
		return -EOPNOTSUPP;
	if (from > IB_QPS_ERR || !ib_modify_qp_is_ok(from, to, qp->ibqp.qp_type, attr_mask))
		return -EINVAL;
	if (attr_mask & IB_QP_PKEY_INDEX && attr->pkey_index >= HCA_PKEYS)
		return -EINVAL;
	if (attr_mask & IB_QP_DEST_QPN && !FIELD_FIT(ERDMA_MODIFY_QPN, attr->dest_qp_num))
		return -EINVAL;
	if (attr_mask & IB_QP_PATH_MTU && ib_mtu_enum_to_int(attr->path_mtu) < 0)
		return -EINVAL;

	*state = to;
	return 0;
}

static int erdma_roce_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr,
			     int attr_mask)
{
	enum ib_qp_state state;
	int err;

	err = erdma_roce_check(qp, attr, attr_mask, &state);
	if (err)
		return err;

	return erdma_roce_transition(qp, state, attr, attr_mask);
}

/**
 * erdma_qp_stop() - move a QP to the error state
 * @qp: the QP
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0 or an error of erdma_qp_send_stop().
 */
int erdma_qp_stop(struct erdma_qp *qp)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	lockdep_assert_held(&qp->modify_lock);

	if (dev->iwarp)
		return dev->iwarp->stop_qp(qp);
	return erdma_roce_transition(qp, IB_QPS_ERR, &qp->attr, 0);
}

/**
 * erdma_qp_drop_connection() - end the iWARP connection of a QP, if it has one
 * @qp: the QP, which has been told to stop
 *
 * Context: Process context. May sleep. Takes erdma_cm.lock, so the caller must
 * not hold the QP's modify_lock.
 */
void erdma_qp_drop_connection(struct erdma_qp *qp)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	lockdep_assert_not_held(&qp->modify_lock);

	if (dev->iwarp && dev->iwarp->drop_connection)
		dev->iwarp->drop_connection(qp);
}

static int erdma_qp_check_attr(struct erdma_qp *qp, const struct ib_qp_attr *attr,
			       int attr_mask)
{
	if (attr_mask & ERDMA_UNSUPPORTED_ATTRS)
		return -EOPNOTSUPP;
	if (attr_mask & IB_QP_STATE && attr->qp_state > IB_QPS_ERR)
		return -EINVAL;
	if (attr_mask & IB_QP_PORT && !rdma_is_port_valid(qp->ibqp.device, attr->port_num))
		return -EINVAL;
	return 0;
}

/* No command carries the numbers of reads, so more than the adapter has just means all. */
static void erdma_qp_record_attr(struct erdma_qp *qp, const struct ib_qp_attr *attr,
				 int attr_mask)
{
	lockdep_assert_held(&qp->modify_lock);

	hca_qp_attr_update(&qp->attr, attr, attr_mask & ~IB_QP_STATE);
	qp->attr.max_rd_atomic = min_t(u8, qp->attr.max_rd_atomic, ERDMA_MAX_READS);
	qp->attr.max_dest_rd_atomic = min_t(u8, qp->attr.max_dest_rd_atomic, ERDMA_MAX_READS);
}

static int erdma_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int attr_mask,
			   struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err;

	err = erdma_qp_check_attr(qp, attr, attr_mask);
	if (err)
		return err;

	/* libhca restarts QP 1 after a failed send, so the MAD layer need not. */
	if (hca_gsi_resumes(ibqp, attr, attr_mask))
		return 0;

	scoped_guard(mutex, &qp->modify_lock) {
		if (dev->iwarp)
			err = dev->iwarp->modify_qp(qp, attr, attr_mask);
		else
			err = erdma_roce_modify(qp, attr, attr_mask);
		if (!err)
			erdma_qp_record_attr(qp, attr, attr_mask);
	}

	/* iw_cm waits for the connection to end, even if the command has failed. */
	if (attr_mask & IB_QP_STATE && attr->qp_state > IB_QPS_RTS)
		erdma_qp_drop_connection(qp);
	return err;
}

static int erdma_roce_query(struct erdma_qp *qp, struct ib_qp_attr *attr)
{
	struct erdma_reply reply;
	int err;

	err = erdma_cmd_word(to_erdma_dev(qp->ibqp.device), ERDMA_CMD_QUERY_QP,
			     qp->ibqp.qp_num, &reply);
	if (err)
		return err;

	attr->qp_state = min_t(u32, FIELD_GET(ERDMA_QUERY_STATE, reply.word[0]),
			       IB_QPS_ERR);
	attr->sq_psn = FIELD_GET(ERDMA_QUERY_SQ_PSN, reply.word[0]);
	attr->rq_psn = FIELD_GET(ERDMA_QUERY_RQ_PSN, reply.word[0]);
	attr->sq_draining = FIELD_GET(ERDMA_QUERY_DRAINING, reply.word[0]);
	return 0;
}

/**
 * erdma_qp_has_stopped() - ask the firmware whether an error has stopped a datagram QP
 * @qp: the QP
 *
 * Context: Process context. May sleep. Takes and releases the QP's modify_lock.
 * Return: true if the QP has stopped or the query fails; false if the QP still
 * runs or is being destroyed.
 */
bool erdma_qp_has_stopped(struct erdma_qp *qp)
{
	struct ib_qp_attr attr;
	int err;

	guard(mutex)(&qp->modify_lock);

	if (qp->destroying)
		return false;

	err = erdma_roce_query(qp, &attr);
	if (err)
		return true;
	return attr.qp_state >= IB_QPS_SQE;
}

static int erdma_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int attr_mask,
			  struct ib_qp_init_attr *init_attr)
{
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err = 0;

	guard(mutex)(&qp->modify_lock);

	*attr = qp->attr;
	if (dev->roce)
		err = erdma_roce_query(qp, attr);
	if (!attr->path_mtu)
		attr->path_mtu = ib_mtu_int_to_enum(READ_ONCE(dev->netdev->mtu));

	/*
	 * On a failed device the query fails too, and every QP is in the error
	 * state.
	 */
	if (hca_failed(dev->function))
		attr->qp_state = IB_QPS_ERR;
	else if (err)
		return err;

	attr->cur_qp_state = attr->qp_state;
	attr->cap = qp->cap;
	hca_qp_init_attr(init_attr, ibqp, &qp->cap, qp->wq[ERDMA_SQ].always_completes);
	return 0;
}

const struct ib_device_ops erdma_qp_modify_ops = {
	.modify_qp = erdma_modify_qp,
	.query_qp = erdma_query_qp,
};
