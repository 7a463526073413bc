// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gives an iWARP QP the states of a RoCE one. No TCP handshake takes place. On
 * the way to RTR, each side works out the same stream from the two addresses and
 * QP numbers, and hands it to its adapter. The peer may run Alibaba's driver, so
 * the ports and sequence numbers are those that it works out.
 */

#include <rdma/ib_addr.h>

#include "compat_mode/ports.h"
#include "compat_mode/qp.h"
#include "iwarp/qp.h"
#include "verbs/qp_modify.h"

/* IPv4 addresses are ordered by their bytes read as a little-endian number. */
static int erdma_compare_ipv4(const struct in_addr *a, const struct in_addr *b)
{
	u32 first = swab32(ntohl(a->s_addr));
	u32 second = swab32(ntohl(b->s_addr));

	return (first > second) - (first < second);
}

/*
 * One side of a stream is named by its QP number, and this tells whether that is
 * ours. It is the side with the higher IPv4 address, or else the one with the
 * lower QP number. Alibaba's driver never compares IPv6 addresses, so those decide
 * only where it would fail.
 */
static bool erdma_names_stream(const struct erdma_stream *stream, u32 qpn, u32 peer_qpn)
{
	const union erdma_addr *local = &stream->local, *peer = &stream->peer;

	if (local->any.sa_family == AF_INET) {
		int order = erdma_compare_ipv4(&local->v4.sin_addr, &peer->v4.sin_addr);

		if (order)
			return order > 0;
	} else if (qpn == peer_qpn) {
		return ipv6_addr_cmp(&local->v6.sin6_addr, &peer->v6.sin6_addr) > 0;
	}
	return qpn < peer_qpn;
}

/* A side starts at four times its port, whose bytes are read as a little-endian number. */
static u32 erdma_first_seq(u16 port)
{
	return swab16(port) * 4;
}

/*
 * The side that names the stream has the lower 16 bits of its QP number as its
 * port. The upper bits choose the other side's port from the reserved ones.
 */
static void erdma_choose_ports(struct erdma_stream *stream, u32 qpn, u32 peer_qpn)
{
	u16 port, peer_port;

	if (erdma_names_stream(stream, qpn, peer_qpn)) {
		port = lower_16_bits(qpn);
		peer_port = erdma_reserved_port(qpn);
	} else {
		port = erdma_reserved_port(peer_qpn);
		peer_port = lower_16_bits(peer_qpn);
	}

	/* Both families have the port in one place. */
	stream->local.v4.sin_port = htons(port);
	stream->peer.v4.sin_port = htons(peer_port);
	stream->send_seq = erdma_first_seq(port);
	stream->recv_seq = erdma_first_seq(peer_port);
}

/* The adapter has no state in which a QP only receives, so it gets the stream at RTR. */
static int erdma_compat_connect(struct erdma_qp *qp, const struct ib_qp_attr *attr)
{
	const struct ib_global_route *grh = rdma_ah_read_grh(&attr->ah_attr);
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_stream stream = {
		.peer_cookie = attr->dest_qp_num,
		.congestion = dev->caps.congestion,
	};
	int err;

	rdma_gid2ip(&stream.local.any, &grh->sgid_attr->gid);
	rdma_gid2ip(&stream.peer.any, &grh->dgid);
	if (stream.local.any.sa_family != stream.peer.any.sa_family)
		return -EINVAL;

	err = erdma_check_family(dev, stream.local.any.sa_family);
	if (err)
		return err;

	erdma_choose_ports(&stream, qp->ibqp.qp_num, attr->dest_qp_num);
	return erdma_iwarp_qp_start(qp, &stream);
}

static int erdma_compat_transition(struct erdma_qp *qp, enum ib_qp_state state,
				   const struct ib_qp_attr *attr)
{
	int err;

	/* The adapter cannot use a QP twice, so a used one stops and stays in the error state. */
	if (state == IB_QPS_ERR || (state == IB_QPS_RESET && qp->iwarp_state != ERDMA_IWARP_IDLE))
		return erdma_iwarp_qp_stop(qp);

	/* Nor can it give back the receives that a kernel consumer has posted in INIT. */
	if (state == IB_QPS_RESET && READ_ONCE(qp->wq[ERDMA_RQ].q.ring.prod))
		return erdma_iwarp_qp_stop(qp);

	if (state == IB_QPS_SQD)
		return -EOPNOTSUPP;

	if (state == IB_QPS_RTR) {
		err = erdma_compat_connect(qp, attr);
		if (err)
			return err;
	}

	erdma_qp_enter(qp, state);
	return 0;
}

/**
 * erdma_compat_qp_modify() - implement the modify_qp verb in compat_mode
 * @qp: an RC QP, or the software QP 1
 * @attr: the verb's attributes
 * @attr_mask: those of them that count
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 * Return: 0; -EINVAL for a request that RoCE does not allow; -EOPNOTSUPP for one
 * that the adapter cannot follow; -EAFNOSUPPORT if it lacks IPv6; or the error of
 * the command.
 */
int erdma_compat_qp_modify(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask)
{
	enum ib_qp_state state;
	int err;

	lockdep_assert_held(&qp->modify_lock);

	/* The adapter's state follows the QP's, so a wrong claim about that cannot be taken. */
	if (attr_mask & IB_QP_CUR_STATE && attr->cur_qp_state != qp->attr.qp_state)
		return -EINVAL;

	err = erdma_roce_check(qp, attr, attr_mask, &state);
	if (err)
		return err;

	if (qp->ibqp.qp_type == IB_QPT_RC)
		return erdma_compat_transition(qp, state, attr);

	/* The software QP 1 has no errors, so nothing needs to stop it. */
	if (state < qp->attr.qp_state || state > IB_QPS_RTS)
		return -EOPNOTSUPP;

	erdma_qp_set_state(qp, state);
	return 0;
}
