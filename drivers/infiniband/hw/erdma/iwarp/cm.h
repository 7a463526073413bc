/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The iWARP connection manager. The host runs TCP up to the end of MPA. */
#ifndef ERDMA_CM_H
#define ERDMA_CM_H

#include <rdma/iw_cm.h>

#include "iwarp/mpa.h"
#include "verbs.h"

enum erdma_conn_state {
	ERDMA_CONN_LISTENING,
	ERDMA_CONN_CONNECTING,		/* in TCP's handshake */
	ERDMA_CONN_AWAIT_REPLY,
	ERDMA_CONN_AWAIT_REQUEST,
	ERDMA_CONN_OFFERED,		/* for the consumer to accept or reject */
	ERDMA_CONN_ESTABLISHED,
	ERDMA_CONN_CLOSED,		/* for its work to free */
};

/**
 * struct erdma_conn - a listener or a connection, under erdma_cm.lock
 * @dev: the device
 * @id: in erdma_cm.conns. iw_cm holds this and not a pointer, because it may
 *	drop an offer without a word, or answer one that has timed out.
 * @state: what it waits for
 * @deadline: when it stops waiting, in the states that have a limit
 * @work: takes it as far as it can go; runs after any event on the socket
 * @wait: on the socket's wait queue
 * @sock: the socket
 * @cm_id: the consumer's end, held; none before a connection is accepted
 * @qp: the consumer's QP
 * @listener: while the connection counts against its backlog
 * @backlog: of a listener, how many more connections may wait
 * @stream: what the adapter is told
 * @mpa: the last frame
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

/* cm.c */
extern const struct ib_device_ops erdma_iwarp_ops;

/* conn.c */
int erdma_cm_up(struct ib_device *ibdev);
void erdma_cm_down(struct ib_device *ibdev);
void erdma_cm_drop(struct erdma_qp *qp);

struct erdma_conn *erdma_conn_create(struct erdma_dev *dev, struct socket *sock,
				     enum erdma_conn_state state);
void erdma_conn_attach(struct erdma_conn *conn, struct iw_cm_id *cm_id,
		       struct erdma_qp *qp);
int erdma_conn_accept(struct erdma_conn *conn, const void *data, u8 length);
int erdma_conn_reject(struct erdma_conn *conn, const void *data, u8 length);
void erdma_conn_close(struct erdma_conn *conn);
void erdma_conn_fail(struct erdma_conn *conn, int err);

/* socket.c */
int erdma_check_family(struct erdma_dev *dev, sa_family_t family);
struct socket *erdma_socket(struct iw_cm_id *cm_id, bool listener);
int erdma_socket_addresses(struct socket *sock, struct erdma_stream *stream);
int erdma_watch_namespace(struct erdma_dev *dev);

#endif
