// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The life of an iWARP connection: one state machine, run by one work item. */

#include <linux/tcp.h>
#include <net/sock.h>

#include <libhca/trace.h>

#include "iwarp/cm.h"

/* How long each state may last; for ever if it is not listed. */
static const unsigned long erdma_conn_limits[ERDMA_CONN_CLOSED + 1] = {
	[ERDMA_CONN_CONNECTING] = 10 * HZ,
	[ERDMA_CONN_AWAIT_REPLY] = 10 * HZ,
	[ERDMA_CONN_AWAIT_REQUEST] = 20 * HZ,
	[ERDMA_CONN_OFFERED] = 60 * HZ,
};

static const char *const erdma_conn_steps[] = {
	[ERDMA_CONN_LISTENING] = "listening",
	[ERDMA_CONN_CONNECTING] = "connecting",
	[ERDMA_CONN_AWAIT_REPLY] = "await_reply",
	[ERDMA_CONN_AWAIT_REQUEST] = "await_request",
	[ERDMA_CONN_OFFERED] = "offered",
	[ERDMA_CONN_ESTABLISHED] = "established",
	[ERDMA_CONN_CLOSED] = "closed",
};

static void erdma_conn_trace(const struct erdma_conn *conn, const char *step, int err)
{
	trace_hca_cm_step(&conn->dev->ibdev, &conn->stream.local, &conn->stream.peer,
			  conn->qp ? conn->qp->ibqp.qp_num : 0, step, err);
}

static void erdma_conn_kick(struct erdma_conn *conn)
{
	mod_delayed_work(conn->dev->cm.wq, &conn->work, 0);
}

static int erdma_conn_wake(struct wait_queue_entry *wait, unsigned int mode,
			   int flags, void *key)
{
	erdma_conn_kick(container_of(wait, struct erdma_conn, wait));
	return 0;
}

static void erdma_conn_enter(struct erdma_conn *conn, enum erdma_conn_state state)
{
	erdma_conn_trace(conn, erdma_conn_steps[state], 0);
	conn->state = state;
	conn->deadline = jiffies + erdma_conn_limits[state];
	erdma_conn_kick(conn);
}

static int erdma_conn_report(struct erdma_conn *conn, enum iw_cm_event_type type,
			     int status, bool with_data)
{
	struct iw_cm_id *cm_id = conn->cm_id ?: conn->listener->cm_id;
	struct iw_cm_event event = {
		.event = type,
		.status = status,
		.provider_data = xa_mk_value(conn->id),
		.ord = conn->stream.ord,
		.ird = conn->stream.ird,
	};

	memcpy(&event.local_addr, &conn->stream.local, sizeof(conn->stream.local));
	memcpy(&event.remote_addr, &conn->stream.peer, sizeof(conn->stream.peer));
	if (with_data && conn->mpa.header.data_length) {
		event.private_data = conn->mpa.data;
		event.private_data_len = be16_to_cpu(conn->mpa.header.data_length);
	}
	return cm_id->event_handler(cm_id, &event);
}

static void erdma_conn_leave_backlog(struct erdma_conn *conn)
{
	if (!conn->listener)
		return;

	conn->listener->backlog++;
	erdma_conn_kick(conn->listener);
	conn->listener = NULL;
}

/* Gives the connection to a consumer. @qp is NULL for a listener. */
void erdma_conn_attach(struct erdma_conn *conn, struct iw_cm_id *cm_id,
		       struct erdma_qp *qp)
{
	cm_id->add_ref(cm_id);
	conn->cm_id = cm_id;
	conn->qp = qp;
	if (qp)
		qp->conn = conn;
	erdma_conn_leave_backlog(conn);
}

/* Ends a connection without a word to its consumer. */
void erdma_conn_close(struct erdma_conn *conn)
{
	if (conn->qp) {
		erdma_qp_disconnect(conn->qp);
		conn->qp->conn = NULL;
	}
	remove_wait_queue(sk_sleep(conn->sock->sk), &conn->wait);
	sock_release(conn->sock);

	if (conn->cm_id)
		conn->cm_id->rem_ref(conn->cm_id);
	erdma_conn_leave_backlog(conn);
	xa_erase(&conn->dev->cm.conns, conn->id);
	erdma_conn_enter(conn, ERDMA_CONN_CLOSED);
}

/*
 * Ends a connection, with the one event that iw_cm allows in its state. The QP
 * stops first, so that the consumer finds it stopped.
 */
void erdma_conn_fail(struct erdma_conn *conn, int err)
{
	erdma_conn_trace(conn, "ending", err);
	if (conn->qp)
		erdma_qp_disconnect(conn->qp);

	switch (conn->state) {
	case ERDMA_CONN_CONNECTING:
	case ERDMA_CONN_AWAIT_REPLY:
		erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REPLY, err, false);
		break;
	case ERDMA_CONN_ESTABLISHED:
		erdma_conn_report(conn, IW_CM_EVENT_CLOSE, 0, false);
		break;
	default:
		break;
	}
	erdma_conn_close(conn);
}

/* Takes the peer's frame, and what it says about the stream. */
static int erdma_conn_receive(struct erdma_conn *conn, enum erdma_mpa_kind kind)
{
	const struct erdma_mpa_header *header = &conn->mpa.header;
	struct erdma_stream *stream = &conn->stream;
	int err = erdma_mpa_receive(conn->sock, &conn->mpa, kind);

	if (err)
		return err;

	stream->peer_cookie = be32_to_cpu(header->cookie);
	stream->congestion = be32_get_bits(header->options, ERDMA_MPA_CONGESTION);
	if (stream->congestion != conn->dev->caps.congestion)
		stream->congestion = ERDMA_CONGESTION_CUBIC;
	return 0;
}

static bool erdma_conn_has_flags(const struct erdma_conn *conn, u16 flags)
{
	return be16_to_cpu(conn->mpa.header.flags) & flags;
}

/* @unsent counts the bytes that the host has yet to put on the stream. */
static int erdma_conn_offload(struct erdma_conn *conn, size_t unsent)
{
	const struct tcp_sock *tcp = tcp_sk(conn->sock->sk);

	conn->stream.send_seq = READ_ONCE(tcp->write_seq) + unsent;
	conn->stream.recv_seq = READ_ONCE(tcp->copied_seq);
	return erdma_qp_connect(conn->qp, &conn->stream);
}

/* The adapter must be ready before the reply lets the peer send. */
int erdma_conn_accept(struct erdma_conn *conn, const void *data, u8 length)
{
	int err;

	erdma_mpa_build(&conn->mpa, ERDMA_MPA_REPLY, 0, conn->qp->cookie,
			conn->stream.congestion, data, length);
	err = erdma_conn_offload(conn, erdma_mpa_size(&conn->mpa)) ?:
	      erdma_mpa_send(conn->sock, &conn->mpa) ?:
	      erdma_conn_report(conn, IW_CM_EVENT_ESTABLISHED, 0, false);
	if (!err)
		erdma_conn_enter(conn, ERDMA_CONN_ESTABLISHED);
	return err;
}

int erdma_conn_reject(struct erdma_conn *conn, const void *data, u8 length)
{
	erdma_conn_trace(conn, "rejecting", 0);
	erdma_mpa_build(&conn->mpa, ERDMA_MPA_REPLY, ERDMA_MPA_REJECT,
			conn->stream.peer_cookie, conn->stream.congestion, data,
			length);
	return erdma_mpa_send(conn->sock, &conn->mpa);
}

/*
 * One function for each state follows. It returns -EAGAIN to wait, 0 if it has
 * entered another state, or the error that ends the connection.
 */

static int erdma_conn_listening(struct erdma_conn *listener)
{
	struct socket *sock;

	while (listener->backlog && !kernel_accept(listener->sock, &sock, O_NONBLOCK)) {
		struct erdma_conn *conn;

		conn = erdma_conn_create(listener->dev, sock, ERDMA_CONN_AWAIT_REQUEST);
		if (!conn)
			continue;

		tcp_sock_set_nodelay(sock->sk);
		conn->listener = listener;
		listener->backlog--;
	}
	return -EAGAIN;
}

static int erdma_conn_connecting(struct erdma_conn *conn)
{
	struct sock *sk = conn->sock->sk;
	int err;

	if (BIT(READ_ONCE(sk->sk_state)) & (TCPF_SYN_SENT | TCPF_SYN_RECV))
		return -EAGAIN;

	err = sock_error(sk) ?: erdma_socket_addresses(conn->sock, &conn->stream) ?:
	      erdma_mpa_send(conn->sock, &conn->mpa);
	if (!err)
		erdma_conn_enter(conn, ERDMA_CONN_AWAIT_REPLY);
	return err;
}

static int erdma_conn_await_reply(struct erdma_conn *conn)
{
	int err = erdma_conn_receive(conn, ERDMA_MPA_REPLY);

	if (err)
		return err;

	if (erdma_conn_has_flags(conn, ERDMA_MPA_REJECT)) {
		erdma_conn_trace(conn, "rejected", -ECONNRESET);
		if (erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REPLY, -ECONNRESET, true))
			return -ECONNRESET;
		erdma_conn_close(conn);
		return 0;
	}
	/* The adapter has neither, and a peer may insist on both. */
	if (erdma_conn_has_flags(conn, ERDMA_MPA_MARKERS | ERDMA_MPA_CRC))
		return -ECONNREFUSED;

	err = erdma_conn_offload(conn, 0) ?:
	      erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REPLY, 0, true);
	if (!err)
		erdma_conn_enter(conn, ERDMA_CONN_ESTABLISHED);
	return err;
}

static int erdma_conn_await_request(struct erdma_conn *conn)
{
	int err = erdma_conn_receive(conn, ERDMA_MPA_REQUEST) ?:
		  erdma_socket_addresses(conn->sock, &conn->stream);

	if (err)
		return err;

	if (erdma_conn_has_flags(conn, ERDMA_MPA_MARKERS | ERDMA_MPA_CRC) ||
	    erdma_check_family(conn->dev, conn->stream.peer.any.sa_family)) {
		erdma_conn_reject(conn, NULL, 0);
		return -EOPNOTSUPP;
	}

	/* This revision of MPA does not say how many reads the peer wants. */
	conn->stream.ord = ERDMA_MAX_READS;
	conn->stream.ird = ERDMA_MAX_READS;
	err = erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REQUEST, 0, true);
	if (!err)
		erdma_conn_enter(conn, ERDMA_CONN_OFFERED);
	return err;
}

static int erdma_conn_step(struct erdma_conn *conn)
{
	switch (conn->state) {
	case ERDMA_CONN_LISTENING:
		return erdma_conn_listening(conn);
	case ERDMA_CONN_CONNECTING:
		return erdma_conn_connecting(conn);
	case ERDMA_CONN_AWAIT_REPLY:
		return erdma_conn_await_reply(conn);
	case ERDMA_CONN_AWAIT_REQUEST:
		return erdma_conn_await_request(conn);
	default:
		return READ_ONCE(conn->sock->sk->sk_state) == TCP_ESTABLISHED ?
		       -EAGAIN : -ECONNRESET;
	}
}

static void erdma_conn_work(struct work_struct *work)
{
	struct erdma_conn *conn = container_of(work, struct erdma_conn, work.work);
	struct erdma_cm *cm = &conn->dev->cm;
	int err;

	guard(mutex)(&cm->lock);

	if (conn->state == ERDMA_CONN_CLOSED) {
		cancel_delayed_work(&conn->work);
		kfree(conn);
		return;
	}

	err = erdma_conn_step(conn);
	if (err == -EAGAIN && erdma_conn_limits[conn->state]) {
		long left = conn->deadline - jiffies;

		if (left > 0)
			queue_delayed_work(cm->wq, &conn->work, left);
		else
			err = -ETIMEDOUT;
	}
	if (err && err != -EAGAIN)
		erdma_conn_fail(conn, err);
}

/* Takes @sock over, and releases it if memory is short. */
struct erdma_conn *erdma_conn_create(struct erdma_dev *dev, struct socket *sock,
				     enum erdma_conn_state state)
{
	struct erdma_conn *conn = kzalloc_obj(*conn);

	lockdep_assert_held(&dev->cm.lock);

	if (!conn || xa_alloc_cyclic(&dev->cm.conns, &conn->id, conn, xa_limit_31b,
				     &dev->cm.next_id, GFP_KERNEL) < 0) {
		kfree(conn);
		sock_release(sock);
		return NULL;
	}

	conn->dev = dev;
	conn->sock = sock;
	/* For the trace, as far as they are known yet. */
	erdma_socket_addresses(sock, &conn->stream);
	INIT_DELAYED_WORK(&conn->work, erdma_conn_work);
	init_waitqueue_func_entry(&conn->wait, erdma_conn_wake);
	add_wait_queue(sk_sleep(sock->sk), &conn->wait);
	erdma_conn_enter(conn, state);
	return conn;
}

/* Ends the connection of a QP that has been told to stop, if it has one. */
void erdma_cm_drop(struct erdma_qp *qp)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	if (dev->roce)
		return;

	guard(mutex)(&dev->cm.lock);

	if (qp->conn)
		erdma_conn_fail(qp->conn, -ECONNABORTED);
}

int erdma_cm_up(struct ib_device *ibdev)
{
	struct erdma_cm *cm = &to_erdma_dev(ibdev)->cm;
	int err;

	if (to_erdma_dev(ibdev)->roce)
		return 0;

	mutex_init(&cm->lock);
	xa_init_flags(&cm->conns, XA_FLAGS_ALLOC);
	cm->wq = alloc_ordered_workqueue("erdma_cm", 0);
	if (!cm->wq)
		return -ENOMEM;

	err = erdma_watch_namespace(to_erdma_dev(ibdev));
	if (err)
		destroy_workqueue(cm->wq);
	return err;
}

/* The consumers are gone; what remains are offers that none of them saw. */
void erdma_cm_down(struct ib_device *ibdev)
{
	struct erdma_cm *cm = &to_erdma_dev(ibdev)->cm;
	struct erdma_conn *conn;
	unsigned long id;

	if (to_erdma_dev(ibdev)->roce)
		return;

	unregister_netdevice_notifier(&cm->notifier);
	scoped_guard(mutex, &cm->lock)
		xa_for_each(&cm->conns, id, conn)
			erdma_conn_close(conn);
	destroy_workqueue(cm->wq);
}
