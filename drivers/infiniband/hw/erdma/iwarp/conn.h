/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An iWARP listener or connection. */
#ifndef ERDMA_IWARP_CONN_H
#define ERDMA_IWARP_CONN_H

#include <linux/wait.h>
#include <rdma/iw_cm.h>

#include "iwarp/mpa.h"
#include "iwarp/socket.h"
#include "verbs/qp.h"

/**
 * enum erdma_conn_state - what a connection is waiting for
 * @ERDMA_CONN_LISTENING: a listener waits for TCP connections
 * @ERDMA_CONN_CONNECTING: an outgoing connection waits for the TCP handshake
 * @ERDMA_CONN_AWAIT_REPLY: an outgoing connection waits for the peer's MPA reply
 * @ERDMA_CONN_AWAIT_REQUEST: an incoming connection waits for the peer's MPA request
 * @ERDMA_CONN_OFFERED: the consumer has the connect request, and is to accept or reject it
 * @ERDMA_CONN_ESTABLISHED: the adapter has the stream, and the host waits for its end
 * @ERDMA_CONN_CLOSED: the connection is over, and its work item is about to free it
 */
enum erdma_conn_state {
	ERDMA_CONN_LISTENING,
	ERDMA_CONN_CONNECTING,
	ERDMA_CONN_AWAIT_REPLY,
	ERDMA_CONN_AWAIT_REQUEST,
	ERDMA_CONN_OFFERED,
	ERDMA_CONN_ESTABLISHED,
	ERDMA_CONN_CLOSED,
};

/**
 * struct erdma_conn - a listener or a connection, protected by erdma_cm.lock
 * @dev: the device
 * @id: its index in erdma_cm.conns. iw_cm is given this and not a pointer,
 *	because it may drop a connect request without telling us, or answer one that
 *	has timed out.
 * @state: what it is waiting for
 * @deadline: when it stops waiting, in the states that have a timeout
 * @work: runs the state machine after any event on the socket, and at @deadline
 * @wait: its entry on the socket's wait queue
 * @sock: the socket
 * @cm_id: the consumer's id, with a reference; NULL until an incoming connection is accepted
 * @qp: the consumer's QP, or NULL
 * @listener: the listener whose backlog this connection counts against, or NULL
 * @backlog: how many more connections may wait on this listener
 * @stream: what the adapter is told about the TCP connection
 * @mpa: the frame that was last built or received
 */
struct erdma_conn {
	struct erdma_dev *dev;
	u32 id;
	enum erdma_conn_state state;
	unsigned long deadline;
	struct delayed_work work;
	struct wait_queue_entry wait;
	struct socket *sock;
	struct iw_cm_id *cm_id;
	struct erdma_qp *qp;
	struct erdma_conn *listener;
	int backlog;
	struct erdma_stream stream;
	struct erdma_mpa mpa;
};

void erdma_conn_attach(struct erdma_conn *conn, struct iw_cm_id *cm_id,
		       struct erdma_qp *qp);
void erdma_conn_close(struct erdma_conn *conn);
void erdma_conn_fail(struct erdma_conn *conn, int err);
int erdma_conn_accept(struct erdma_conn *conn, const void *data, u8 length);
int erdma_conn_reject(struct erdma_conn *conn, const void *data, u8 length);
struct erdma_conn *erdma_conn_create(struct erdma_dev *dev, struct socket *sock,
				     enum erdma_conn_state state);

#endif
