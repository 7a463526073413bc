// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The states and attributes of a queue pair, in both protocols. */

#include <libhca/trace.h>

#include "iwarp/cm.h"
#include "verbs.h"

#define ERDMA_UNSUPPORTED_ATTRS \
	(~IB_QP_ATTR_STANDARD_BITS | IB_QP_ALT_PATH | IB_QP_CAP)

static __le32 erdma_qp_target(const struct erdma_qp *qp, u32 state)
{
	return cpu_to_le32(FIELD_PREP(ERDMA_MODIFY_QPN, qp->ibqp.qp_num) |
			   FIELD_PREP(ERDMA_MODIFY_STATE, state));
}

/*
 * Whoever drains a QP has no use for an error, so a refusal gets a second try.
 * The QP of a failed adapter has stopped in any case.
 */
static int erdma_qp_send_stop(struct erdma_qp *qp, void *req, size_t size)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	int err = erdma_cmd_exec(dev, ERDMA_CMD_MODIFY_QP, req, size, NULL);

	if (err == -EIO)
		err = erdma_cmd_exec(dev, ERDMA_CMD_MODIFY_QP, req, size, NULL);
	return hca_failed(dev->function) ? 0 : err;
}

static void erdma_qp_set_state(struct erdma_qp *qp, enum ib_qp_state state)
{
	trace_hca_qp_state(&qp->ibqp, qp->attr.qp_state, state);
	qp->attr.qp_state = state;
}

static void erdma_qp_enter(struct erdma_qp *qp, enum ib_qp_state state)
{
	erdma_qp_set_state(qp, state);
	erdma_qp_set_gates(qp, state);
}

static void erdma_roce_encode(const struct erdma_qp *qp,
			      const struct ib_qp_attr *attr, int mask,
			      struct erdma_req_modify_roce *req)
{
	u32 peer = mask & IB_QP_DEST_QPN ? attr->dest_qp_num : qp->attr.dest_qp_num;
	u32 set = ERDMA_ROCE_SET_STATE;

	if (mask & IB_QP_QKEY) {
		set |= ERDMA_ROCE_SET_QKEY;
		req->qkey = cpu_to_le32(attr->qkey);
	}
	if (mask & IB_QP_AV) {
		set |= ERDMA_ROCE_SET_AV;
		erdma_av_encode(&req->av, &attr->ah_attr,
				rdma_get_udp_sport(attr->ah_attr.grh.flow_label,
						   qp->ibqp.qp_num, peer));
	}
	if (mask & IB_QP_SQ_PSN) {
		set |= ERDMA_ROCE_SET_SQ_PSN;
		req->sq_psn = cpu_to_le32(attr->sq_psn);
	}
	if (mask & IB_QP_RQ_PSN) {
		set |= ERDMA_ROCE_SET_RQ_PSN;
		req->rq_psn = cpu_to_le32(attr->rq_psn);
	}
	if (mask & IB_QP_DEST_QPN) {
		set |= ERDMA_ROCE_SET_PEER_QPN;
		req->peer_qpn = cpu_to_le32(peer);
	}
	req->set = cpu_to_le32(set);
}

/* After a reset the adapter starts both rings from their beginning. */
static void erdma_qp_rewind(struct erdma_qp *qp)
{
	for (int i = 0; !qp->user && i < ERDMA_QUEUES; i++) {
		erdma_cq_forget(qp, &qp->wq[i]);
		qp->wq[i].q.ring.prod = 0;
	}
	WRITE_ONCE(qp->broken, false);
	erdma_qp_catch_up(qp);
}

static int erdma_roce_move(struct erdma_qp *qp, enum ib_qp_state state,
			   const struct ib_qp_attr *attr, int mask)
{
	struct erdma_req_modify_roce req = { .target = erdma_qp_target(qp, state) };
	int err;

	erdma_roce_encode(qp, attr, mask, &req);
	if (state == IB_QPS_ERR)
		err = erdma_qp_send_stop(qp, &req, sizeof(req));
	else
		err = erdma_cmd(to_erdma_dev(qp->ibqp.device), ERDMA_CMD_MODIFY_QP, &req, NULL);
	if (err)
		return err;

	erdma_qp_enter(qp, state);
	if (state == IB_QPS_RESET)
		erdma_qp_rewind(qp);
	return 0;
}

static int erdma_roce_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr,
			     int mask)
{
	enum ib_qp_state from, to;

	from = mask & IB_QP_CUR_STATE ? attr->cur_qp_state : qp->attr.qp_state;
	to = mask & IB_QP_STATE ? attr->qp_state : from;

	if (from > IB_QPS_ERR || !ib_modify_qp_is_ok(from, to, qp->ibqp.qp_type, mask))
		return -EINVAL;
	if (mask & IB_QP_PKEY_INDEX && attr->pkey_index >= HCA_PKEYS)
		return -EINVAL;
	if (mask & IB_QP_DEST_QPN && !FIELD_FIT(ERDMA_MODIFY_QPN, attr->dest_qp_num))
		return -EINVAL;
	if (mask & IB_QP_PATH_MTU && ib_mtu_enum_to_int(attr->path_mtu) < 0)
		return -EINVAL;

	return erdma_roce_move(qp, to, attr, mask);
}

/* To the verbs, every way of stopping an iWARP QP ends in the error state. */
static int erdma_iwarp_stop(struct erdma_qp *qp, enum erdma_iwarp_state state)
{
	struct erdma_req_modify_iwarp req = { .target = erdma_qp_target(qp, state) };
	enum erdma_iwarp_state from = qp->iwarp_state;
	int err;

	/* Only a connection closes or terminates, and nothing follows the latter. */
	if (state != ERDMA_IWARP_ERROR && from != ERDMA_IWARP_RTS)
		return 0;
	if (from == ERDMA_IWARP_TERMINATE || from == ERDMA_IWARP_ERROR)
		return 0;

	err = erdma_qp_send_stop(qp, &req, sizeof(req));
	if (err)
		return err;

	qp->iwarp_state = state;
	erdma_qp_enter(qp, IB_QPS_ERR);
	return 0;
}

/* Only the connection manager starts a QP, and the adapter cannot reuse one. */
static int erdma_iwarp_modify(struct erdma_qp *qp, enum ib_qp_state state)
{
	switch (state) {
	case IB_QPS_SQD:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_CLOSING);
	case IB_QPS_SQE:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_TERMINATE);
	case IB_QPS_ERR:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_ERROR);
	case IB_QPS_RTS:
		return qp->iwarp_state == ERDMA_IWARP_RTS ? 0 : -EINVAL;
	default:
		if (qp->iwarp_state != ERDMA_IWARP_IDLE)
			return -EINVAL;
		erdma_qp_set_state(qp, state);
		return 0;
	}
}

/* Moves the QP to the error state. The caller holds its lock. */
int erdma_qp_stop(struct erdma_qp *qp)
{
	if (to_erdma_dev(qp->ibqp.device)->roce)
		return erdma_roce_move(qp, IB_QPS_ERR, &qp->attr, 0);
	return erdma_iwarp_stop(qp, ERDMA_IWARP_ERROR);
}

bool erdma_qp_is_idle(struct erdma_qp *qp)
{
	guard(mutex)(&qp->lock);

	return qp->iwarp_state == ERDMA_IWARP_IDLE && !qp->dying;
}

static int erdma_iwarp_start(struct erdma_qp *qp, const struct erdma_stream *stream)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_req_modify_iwarp6 req = {
		.base.target = erdma_qp_target(qp, ERDMA_IWARP_RTS) |
			       le32_encode_bits(stream->congestion, ERDMA_MODIFY_CONGESTION),
		/* Both families have the port in one place. */
		.base.local_port = stream->local.v4.sin_port,
		.base.peer_port = stream->peer.v4.sin_port,
		.base.send_seq = cpu_to_le32(stream->send_seq),
		.base.recv_seq = cpu_to_le32(stream->recv_seq),
	};

	if (stream->peer.any.sa_family == AF_INET6) {
		req.base.peer_cookie = cpu_to_le32(ERDMA_COOKIE_IPV6 |
						   (stream->peer_cookie & ERDMA_COOKIE_PEER_QPN));
		req.flow_label = stream->peer.v6.sin6_flowinfo;
		req.peer_addr = stream->peer.v6.sin6_addr;
		req.local_addr = stream->local.v6.sin6_addr;
		return erdma_cmd(dev, ERDMA_CMD_MODIFY_QP, &req, NULL);
	}

	/* The cookie comes off the wire, and must not change the command's format. */
	if (dev->caps.flags & ERDMA_CAP_IPV6 && stream->peer_cookie & ERDMA_COOKIE_IPV6)
		return -EPROTO;

	req.base.peer_cookie = cpu_to_le32(stream->peer_cookie);
	req.base.peer_addr = stream->peer.v4.sin_addr.s_addr;
	req.base.local_addr = stream->local.v4.sin_addr.s_addr;
	return erdma_cmd(dev, ERDMA_CMD_MODIFY_QP, &req.base, NULL);
}

/* Hands a TCP stream to the adapter. */
int erdma_qp_connect(struct erdma_qp *qp, const struct erdma_stream *stream)
{
	int err;

	guard(mutex)(&qp->lock);

	if (qp->iwarp_state != ERDMA_IWARP_IDLE || qp->dying)
		return -EINVAL;

	err = erdma_iwarp_start(qp, stream);
	if (err)
		return err;

	qp->iwarp_state = ERDMA_IWARP_RTS;
	qp->attr.max_rd_atomic = stream->ord;
	qp->attr.max_dest_rd_atomic = stream->ird;
	erdma_qp_enter(qp, IB_QPS_RTS);
	return 0;
}

/* The TCP stream has ended. A QP that never had it stays usable. */
void erdma_qp_disconnect(struct erdma_qp *qp)
{
	guard(mutex)(&qp->lock);

	erdma_iwarp_stop(qp, ERDMA_IWARP_CLOSING);
}

static int erdma_qp_check_attr(struct erdma_qp *qp, const struct ib_qp_attr *attr,
			       int mask)
{
	if (mask & ERDMA_UNSUPPORTED_ATTRS)
		return -EOPNOTSUPP;
	if (mask & IB_QP_STATE && attr->qp_state > IB_QPS_ERR)
		return -EINVAL;
	if (mask & IB_QP_PORT && !rdma_is_port_valid(qp->ibqp.device, attr->port_num))
		return -EINVAL;
	if (mask & IB_QP_MAX_QP_RD_ATOMIC && attr->max_rd_atomic > ERDMA_MAX_READS)
		return -EINVAL;
	if (mask & IB_QP_MAX_DEST_RD_ATOMIC && attr->max_dest_rd_atomic > ERDMA_MAX_READS)
		return -EINVAL;
	return 0;
}

static int erdma_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
			   struct ib_udata *udata)
{
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err = erdma_qp_check_attr(qp, attr, mask);

	if (err || hca_gsi_resumes(ibqp, attr, mask))
		return err;

	scoped_guard(mutex, &qp->lock) {
		if (to_erdma_dev(ibqp->device)->roce)
			err = erdma_roce_modify(qp, attr, mask);
		else if (mask & IB_QP_STATE)
			err = erdma_iwarp_modify(qp, attr->qp_state);
		if (!err)
			hca_qp_attr_update(&qp->attr, attr, mask & ~IB_QP_STATE);
	}

	/* iw_cm waits for the connection's end, whatever the adapter has said. */
	if (mask & IB_QP_STATE && attr->qp_state > IB_QPS_RTS)
		erdma_cm_drop(qp);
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

/* Asks the adapter about a datagram QP. One that it cannot vouch for has stopped. */
bool erdma_qp_has_stopped(struct erdma_qp *qp)
{
	struct ib_qp_attr attr;

	guard(mutex)(&qp->lock);

	if (qp->dying)
		return false;
	return erdma_roce_query(qp, &attr) || attr.qp_state >= IB_QPS_SQE;
}

static int erdma_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
			  struct ib_qp_init_attr *init_attr)
{
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err = 0;

	guard(mutex)(&qp->lock);

	*attr = qp->attr;
	if (dev->roce)
		err = erdma_roce_query(qp, attr);
	if (!attr->path_mtu)
		attr->path_mtu = ib_mtu_int_to_enum(READ_ONCE(dev->netdev->mtu));
	if (hca_failed(dev->function))
		attr->qp_state = IB_QPS_ERR;
	else if (err)
		return err;
	attr->cur_qp_state = attr->qp_state;
	attr->cap = qp->cap;
	hca_qp_init_attr(init_attr, ibqp, &qp->cap, qp->sqe_hdr & ERDMA_SQE_SIGNALLED);
	return 0;
}

const struct ib_device_ops erdma_qp_state_ops = {
	.modify_qp = erdma_modify_qp,
	.query_qp = erdma_query_qp,
};
