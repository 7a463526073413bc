// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Runs an iWARP connection as a state machine, from one work item. The host
 * makes the TCP connection and exchanges the MPA frames, and then hands the
 * stream to the adapter.
 */

#include <linux/tcp.h>
#include <net/sock.h>

#include <libhca/trace.h>

#include "iwarp/conn.h"
#include "iwarp/qp.h"

/* Each state may last this long. One that is not listed has no timeout. */
static const unsigned long erdma_conn_timeouts[ERDMA_CONN_CLOSED + 1] = {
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

static void erdma_conn_schedule(struct erdma_conn *conn)
{
	mod_delayed_work(conn->dev->cm.wq, &conn->work, 0);
}

static int erdma_conn_wake(struct wait_queue_entry *wait, unsigned int mode,
			   int flags, void *key)
{
	erdma_conn_schedule(container_of(wait, struct erdma_conn, wait));
	return 0;
}

static void erdma_conn_enter(struct erdma_conn *conn, enum erdma_conn_state state)
{
	lockdep_assert_held(&conn->dev->cm.lock);

	erdma_conn_trace(conn, erdma_conn_steps[state], 0);
	conn->state = state;
	conn->deadline = jiffies + erdma_conn_timeouts[state];
	erdma_conn_schedule(conn);
}

/*
 * Sends an event to iw_cm. An incoming connection uses its listener's id until
 * it has one.
 */
static int erdma_conn_report(struct erdma_conn *conn, enum iw_cm_event_type type,
			     int status, bool with_data)
{
	struct iw_cm_id *cm_id = conn->cm_id ? conn->cm_id : conn->listener->cm_id;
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

/*
 * Frees the connection's place in its listener's backlog, so that the listener
 * accepts again.
 */
static void erdma_conn_leave_backlog(struct erdma_conn *conn)
{
	if (!conn->listener)
		return;

	conn->listener->backlog++;
	erdma_conn_schedule(conn->listener);
	conn->listener = NULL;
}

/**
 * erdma_conn_attach() - give a connection or a listener to its consumer
 * @conn: the connection
 * @cm_id: the consumer's id, on which a reference is taken
 * @qp: the consumer's QP, or NULL for a listener
 *
 * Context: The caller holds erdma_cm.lock.
 */
void erdma_conn_attach(struct erdma_conn *conn, struct iw_cm_id *cm_id,
		       struct erdma_qp *qp)
{
	lockdep_assert_held(&conn->dev->cm.lock);

	cm_id->add_ref(cm_id);
	conn->cm_id = cm_id;
	conn->qp = qp;
	if (qp)
		qp->conn = conn;
	erdma_conn_leave_backlog(conn);
}

/**
 * erdma_conn_close() - end a connection without an event for its consumer
 * @conn: the connection, which its work item frees after the lock is released
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock. Takes
 * the QP's modify_lock.
 */
void erdma_conn_close(struct erdma_conn *conn)
{
	lockdep_assert_held(&conn->dev->cm.lock);

	if (conn->qp) {
		erdma_iwarp_qp_disconnect(conn->qp);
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

/**
 * erdma_conn_fail() - end a connection, with the event that iw_cm allows in its state
 * @conn: the connection, which its work item frees after the lock is released
 * @err: the reason, which a consumer that is still connecting is told
 *
 * The QP is stopped first, so that the consumer finds it stopped.
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock. Takes
 * the QP's modify_lock.
 */
void erdma_conn_fail(struct erdma_conn *conn, int err)
{
	lockdep_assert_held(&conn->dev->cm.lock);

	erdma_conn_trace(conn, "ending", err);
	if (conn->qp)
		erdma_iwarp_qp_disconnect(conn->qp);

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

/* Receives the peer's frame, and records what it says about the stream. */
static int erdma_conn_receive(struct erdma_conn *conn, enum erdma_mpa_kind kind)
{
	const struct erdma_mpa_header *header = &conn->mpa.header;
	struct erdma_stream *stream = &conn->stream;
	int err;

	err = erdma_mpa_receive(conn->sock, &conn->mpa, kind);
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

/* Hands the stream to the adapter. The host has yet to send @unsent bytes on it. */
static int erdma_conn_offload(struct erdma_conn *conn, size_t unsent)
{
	const struct tcp_sock *tcp = tcp_sk(conn->sock->sk);

	conn->stream.send_seq = READ_ONCE(tcp->write_seq) + unsent;
	conn->stream.recv_seq = READ_ONCE(tcp->copied_seq);
	return erdma_iwarp_qp_connect(conn->qp, &conn->stream);
}

/**
 * erdma_conn_accept() - accept an incoming connection
 * @conn: the connection, which has been given its consumer's id and QP
 * @data: the private data for the MPA reply
 * @length: the size of @data in bytes
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock. Takes
 * the QP's modify_lock.
 * Return: 0, or a negative errno, after which the caller closes the connection.
 */
int erdma_conn_accept(struct erdma_conn *conn, const void *data, u8 length)
{
	int err;

	lockdep_assert_held(&conn->dev->cm.lock);

	erdma_mpa_build(&conn->mpa, ERDMA_MPA_REPLY, 0, conn->qp->cookie,
			conn->stream.congestion, data, length);

	/* The adapter must be ready before the reply lets the peer send. */
	err = erdma_conn_offload(conn, erdma_mpa_size(&conn->mpa));
	if (err)
		return err;

	err = erdma_mpa_send(conn->sock, &conn->mpa);
	if (err)
		return err;

	err = erdma_conn_report(conn, IW_CM_EVENT_ESTABLISHED, 0, false);
	if (err)
		return err;

	erdma_conn_enter(conn, ERDMA_CONN_ESTABLISHED);
	return 0;
}

/**
 * erdma_conn_reject() - send the MPA reply that rejects an incoming connection
 * @conn: the connection, which the caller closes afterwards
 * @data: the private data for the reply
 * @length: the size of @data in bytes
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock.
 * Return: 0 or an error of erdma_mpa_send().
 */
int erdma_conn_reject(struct erdma_conn *conn, const void *data, u8 length)
{
	lockdep_assert_held(&conn->dev->cm.lock);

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
	while (listener->backlog) {
		struct erdma_conn *conn;
		struct socket *sock;
		int err;

		err = kernel_accept(listener->sock, &sock, O_NONBLOCK);
		if (err)
			break;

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

	err = sock_error(sk);
	if (err)
		return err;

	err = erdma_socket_addresses(conn->sock, &conn->stream);
	if (err)
		return err;

	err = erdma_mpa_send(conn->sock, &conn->mpa);
	if (err)
		return err;

	erdma_conn_enter(conn, ERDMA_CONN_AWAIT_REPLY);
	return 0;
}

static int erdma_conn_await_reply(struct erdma_conn *conn)
{
	int err;

	err = erdma_conn_receive(conn, ERDMA_MPA_REPLY);
	if (err)
		return err;

	if (erdma_conn_has_flags(conn, ERDMA_MPA_REJECT)) {
		erdma_conn_trace(conn, "rejected", -ECONNRESET);
		err = erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REPLY, -ECONNRESET, true);
		if (err)
			return -ECONNRESET;
		erdma_conn_close(conn);
		return 0;
	}

	/*
	 * The adapter supports neither markers nor CRCs, but a peer may insist
	 * on them.
	 */
	if (erdma_conn_has_flags(conn, ERDMA_MPA_MARKERS | ERDMA_MPA_CRC))
		return -ECONNREFUSED;

	err = erdma_conn_offload(conn, 0);
	if (err)
		return err;

	err = erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REPLY, 0, true);
	if (err)
		return err;

	erdma_conn_enter(conn, ERDMA_CONN_ESTABLISHED);
	return 0;
}

/* Checks that the adapter can do what the peer's request asks for. */
static int erdma_conn_check_request(struct erdma_conn *conn)
{
	if (erdma_conn_has_flags(conn, ERDMA_MPA_MARKERS | ERDMA_MPA_CRC))
		return -EOPNOTSUPP;
	return erdma_check_family(conn->dev, conn->stream.peer.any.sa_family);
}

static int erdma_conn_await_request(struct erdma_conn *conn)
{
	int err;

	err = erdma_conn_receive(conn, ERDMA_MPA_REQUEST);
	if (err)
		return err;

	err = erdma_socket_addresses(conn->sock, &conn->stream);
	if (err)
		return err;

	err = erdma_conn_check_request(conn);
	if (err) {
		erdma_conn_reject(conn, NULL, 0);
		return -EOPNOTSUPP;
	}

	/* This revision of MPA does not say how many reads the peer wants. */
	conn->stream.ord = ERDMA_MAX_READS;
	conn->stream.ird = ERDMA_MAX_READS;
	err = erdma_conn_report(conn, IW_CM_EVENT_CONNECT_REQUEST, 0, true);
	if (err)
		return err;

	erdma_conn_enter(conn, ERDMA_CONN_OFFERED);
	return 0;
}

/* A connection that is offered or established only watches for the end of TCP. */
static int erdma_conn_await_close(struct erdma_conn *conn)
{
	if (READ_ONCE(conn->sock->sk->sk_state) != TCP_ESTABLISHED)
		return -ECONNRESET;
	return -EAGAIN;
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
		return erdma_conn_await_close(conn);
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
	if (err == -EAGAIN && erdma_conn_timeouts[conn->state]) {
		long left = conn->deadline - jiffies;

		if (left > 0)
			queue_delayed_work(cm->wq, &conn->work, left);
		else
			err = -ETIMEDOUT;
	}
	if (err && err != -EAGAIN)
		erdma_conn_fail(conn, err);
}

/**
 * erdma_conn_create() - create a connection or a listener, and start its state machine
 * @dev: the device
 * @sock: its socket, which the connection owns. It is released if this fails.
 * @state: its first state
 *
 * The state machine does not run before the caller has released the lock.
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock.
 * Return: The connection, or NULL if memory is short.
 */
struct erdma_conn *erdma_conn_create(struct erdma_dev *dev, struct socket *sock,
				     enum erdma_conn_state state)
{
	struct erdma_conn *conn;
	int err;

	lockdep_assert_held(&dev->cm.lock);

	conn = kzalloc_obj(*conn);
	if (!conn)
		goto err_release_socket;

	err = xa_alloc_cyclic(&dev->cm.conns, &conn->id, conn, xa_limit_31b,
			      &dev->cm.next_id, GFP_KERNEL);
	if (err < 0)
		goto err_free_conn;

	conn->dev = dev;
	conn->sock = sock;
	/*
	 * The trace shows the addresses as far as they are known, so an error
	 * is harmless.
	 */
	erdma_socket_addresses(sock, &conn->stream);
	INIT_DELAYED_WORK(&conn->work, erdma_conn_work);
	init_waitqueue_func_entry(&conn->wait, erdma_conn_wake);
	add_wait_queue(sk_sleep(sock->sk), &conn->wait);
	erdma_conn_enter(conn, state);
	return conn;

err_free_conn:
	kfree(conn);
err_release_socket:
	sock_release(sock);
	return NULL;
}
