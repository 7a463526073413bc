// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Moves an iWARP QP through the adapter's states. A QP is idle until it is
 * given a TCP stream, runs until it is stopped, and cannot be used again after
 * that.
 */

#include "adapter/cmd.h"
#include "iwarp/qp.h"
#include "verbs/qp_modify.h"

/*
 * Stops the QP by moving it to CLOSING, TERMINATE or ERROR. The verbs show all
 * three as the error state.
 */
static int erdma_iwarp_stop(struct erdma_qp *qp, enum erdma_iwarp_state state)
{
	struct erdma_req_modify_iwarp req = { .target = erdma_qp_target(qp, state) };
	enum erdma_iwarp_state from = qp->iwarp_state;
	int err;

	lockdep_assert_held(&qp->modify_lock);

	/* Only a connected QP can close or terminate. */
	if (state != ERDMA_IWARP_ERROR && from != ERDMA_IWARP_RTS)
		return 0;
	/* No state follows these two. */
	if (from == ERDMA_IWARP_TERMINATE || from == ERDMA_IWARP_ERROR)
		return 0;

	err = erdma_qp_send_stop(qp, &req, sizeof(req));
	if (err)
		return err;

	qp->iwarp_state = state;
	erdma_qp_enter(qp, IB_QPS_ERR);
	return 0;
}

/**
 * erdma_iwarp_qp_stop() - move an iWARP QP to the error state
 * @qp: the QP
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0 or the error of the command.
 */
int erdma_iwarp_qp_stop(struct erdma_qp *qp)
{
	return erdma_iwarp_stop(qp, ERDMA_IWARP_ERROR);
}

/* The counter lets hca-doctor tell the administrator, long after the log has. */
static int erdma_refuse_manual_connect(struct erdma_qp *qp)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	atomic64_inc(&dev->stats.manual_connects);
	dev_notice_ratelimited(&dev->pdev->dev,
			       "%s cannot connect a QP without rdma_cm: that needs the parameter compat_mode=1\n",
			       current->comm);
	return -EINVAL;
}

/**
 * erdma_iwarp_qp_modify() - move an iWARP QP to the state that a verb asks for
 * @qp: the QP
 * @attr: the verb's attributes, of which only the state concerns the adapter
 * @attr_mask: those of them that count
 *
 * Only the connection manager starts a QP, so asking an idle or closing QP for
 * RTS fails. The states before RTS mean nothing to the adapter, and are just
 * recorded while the QP is idle. A QP that has left that state ignores a request
 * to go back, because programs that are written for RoCE make such requests.
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0, -EINVAL if the QP cannot enter the state, or the error of the
 * command.
 */
int erdma_iwarp_qp_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask)
{
	lockdep_assert_held(&qp->modify_lock);

	if (!(attr_mask & IB_QP_STATE))
		return 0;

	switch (attr->qp_state) {
	case IB_QPS_SQD:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_CLOSING);
	case IB_QPS_SQE:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_TERMINATE);
	case IB_QPS_ERR:
		return erdma_iwarp_stop(qp, ERDMA_IWARP_ERROR);
	case IB_QPS_RTS:
		if (qp->iwarp_state == ERDMA_IWARP_IDLE)
			return erdma_refuse_manual_connect(qp);
		if (qp->iwarp_state == ERDMA_IWARP_CLOSING)
			return -EINVAL;
		return 0;
	default:
		if (qp->iwarp_state == ERDMA_IWARP_IDLE)
			erdma_qp_set_state(qp, attr->qp_state);
		return 0;
	}
}

/**
 * erdma_iwarp_qp_is_idle() - tell whether a QP can still be connected
 * @qp: the QP
 *
 * Context: Process context. Takes and releases the QP's modify_lock.
 * Return: true if it has never been started or stopped, and is not being
 * destroyed.
 */
bool erdma_iwarp_qp_is_idle(struct erdma_qp *qp)
{
	guard(mutex)(&qp->modify_lock);

	return qp->iwarp_state == ERDMA_IWARP_IDLE && !qp->destroying;
}

static int erdma_iwarp_send_stream(struct erdma_qp *qp, const struct erdma_stream *stream)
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

/**
 * erdma_iwarp_qp_start() - hand a TCP stream to the adapter
 * @qp: the QP, whose state in the verbs is left to the caller
 * @stream: the stream
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0, -EINVAL if the QP is not idle, -EPROTO if the peer's cookie is
 * invalid, or the error of the command.
 */
int erdma_iwarp_qp_start(struct erdma_qp *qp, const struct erdma_stream *stream)
{
	int err;

	lockdep_assert_held(&qp->modify_lock);

	if (qp->iwarp_state != ERDMA_IWARP_IDLE || qp->destroying)
		return -EINVAL;

	err = erdma_iwarp_send_stream(qp, stream);
	if (err)
		return err;

	qp->iwarp_state = ERDMA_IWARP_RTS;
	return 0;
}

/**
 * erdma_iwarp_qp_connect() - hand a TCP stream to the adapter, and move the QP to RTS
 * @qp: the QP
 * @stream: the stream
 *
 * Context: Process context. May sleep. Takes and releases the QP's modify_lock.
 * Return: 0 or an error of erdma_iwarp_qp_start().
 */
int erdma_iwarp_qp_connect(struct erdma_qp *qp, const struct erdma_stream *stream)
{
	int err;

	guard(mutex)(&qp->modify_lock);

	err = erdma_iwarp_qp_start(qp, stream);
	if (err)
		return err;

	qp->attr.max_rd_atomic = stream->ord;
	qp->attr.max_dest_rd_atomic = stream->ird;
	erdma_qp_enter(qp, IB_QPS_RTS);
	return 0;
}

/**
 * erdma_iwarp_qp_disconnect() - stop a QP whose TCP stream has ended
 * @qp: the QP; one that never got the stream stays usable
 *
 * The QP goes to ERROR and not to CLOSING, because nothing is left to close in an
 * orderly way.
 *
 * Context: Process context. May sleep. Takes and releases the QP's modify_lock.
 */
void erdma_iwarp_qp_disconnect(struct erdma_qp *qp)
{
	guard(mutex)(&qp->modify_lock);

	if (qp->iwarp_state == ERDMA_IWARP_RTS)
		erdma_iwarp_stop(qp, ERDMA_IWARP_ERROR);
}
