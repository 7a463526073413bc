// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Implements what iw_cm asks of the driver: to listen, connect, accept and
 * reject. The state machine in conn.c takes each connection on from there.
 */

#include <linux/netdevice.h>
#include <net/sock.h>
#include <rdma/ib_addr.h>

#include "iwarp/cm.h"
#include "iwarp/conn.h"
#include "iwarp/qp.h"
#include "iwarp/socket.h"

static int erdma_create_listen(struct iw_cm_id *cm_id, int backlog)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct erdma_conn *conn;
	struct socket *sock;
	int err;

	guard(mutex)(&dev->cm.lock);

	sock = erdma_socket_create(cm_id, true);
	if (IS_ERR(sock))
		return PTR_ERR(sock);

	err = kernel_listen(sock, backlog);
	if (err) {
		sock_release(sock);
		return err;
	}

	conn = erdma_conn_create(dev, sock, ERDMA_CONN_LISTENING);
	if (!conn)
		return -ENOMEM;

	conn->backlog = backlog;
	erdma_conn_attach(conn, cm_id, NULL);
	cm_id->provider_data = xa_mk_value(conn->id);
	return 0;
}

/*
 * Returns the connection that @cm_id names, or NULL if it is gone or has left
 * @state.
 */
static struct erdma_conn *erdma_conn_of(struct iw_cm_id *cm_id,
					enum erdma_conn_state state)
{
	struct erdma_cm *cm = &to_erdma_dev(cm_id->device)->cm;
	struct erdma_conn *conn;

	lockdep_assert_held(&cm->lock);

	conn = xa_load(&cm->conns, xa_to_value(cm_id->provider_data));
	if (!conn || conn->state != state)
		return NULL;
	return conn;
}

/*
 * The consumer can still accept the connections that it has been offered. The
 * listener's other connections are closed with it.
 */
static int erdma_destroy_listen(struct iw_cm_id *cm_id)
{
	struct erdma_cm *cm = &to_erdma_dev(cm_id->device)->cm;
	struct erdma_conn *listener, *conn;
	unsigned long id;

	guard(mutex)(&cm->lock);

	listener = erdma_conn_of(cm_id, ERDMA_CONN_LISTENING);
	xa_for_each(&cm->conns, id, conn) {
		if (conn->listener != listener)
			continue;

		conn->listener = NULL;
		if (conn->state != ERDMA_CONN_OFFERED)
			erdma_conn_close(conn);
	}
	erdma_conn_close(listener);
	return 0;
}

/*
 * Checks the consumer's parameters, and attaches the connection to the QP that
 * they name.
 */
static int erdma_conn_claim_qp(struct erdma_conn *conn, struct iw_cm_id *cm_id,
			       const struct iw_cm_conn_param *param)
{
	struct erdma_qp *qp;
	int err = -EINVAL;

	lockdep_assert_held(&conn->dev->cm.lock);

	if (param->ord > ERDMA_MAX_READS || param->ird > ERDMA_MAX_READS ||
	    param->private_data_len > ERDMA_MPA_MAX_DATA)
		return -EINVAL;

	qp = hca_obj_get(&conn->dev->qps, param->qpn);
	if (!qp)
		return -EINVAL;

	if (!qp->conn && erdma_iwarp_qp_is_idle(qp)) {
		conn->stream.ord = param->ord;
		conn->stream.ird = param->ird;
		erdma_conn_attach(conn, cm_id, qp);
		err = 0;
	}
	hca_obj_put(qp->obj);
	return err;
}

/* Builds the MPA request, and starts the TCP handshake without waiting for it. */
static int erdma_conn_start_tcp(struct erdma_conn *conn,
				const struct iw_cm_conn_param *param)
{
	struct iw_cm_id *cm_id = conn->cm_id;
	int err;

	memcpy(&conn->stream.local, &cm_id->m_local_addr, sizeof(conn->stream.local));
	memcpy(&conn->stream.peer, &cm_id->m_remote_addr, sizeof(conn->stream.peer));
	erdma_mpa_build(&conn->mpa, ERDMA_MPA_REQUEST, 0, conn->qp->cookie,
			conn->dev->caps.congestion, param->private_data,
			param->private_data_len);

	err = kernel_connect(conn->sock, (void *)&cm_id->m_remote_addr,
			     rdma_addr_size_kss(&cm_id->m_remote_addr), O_NONBLOCK);
	if (err == -EINPROGRESS)
		return 0;
	return err;
}

static int erdma_connect(struct iw_cm_id *cm_id, struct iw_cm_conn_param *param)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct erdma_conn *conn;
	struct socket *sock;
	int err;

	guard(mutex)(&dev->cm.lock);

	sock = erdma_socket_create(cm_id, false);
	if (IS_ERR(sock))
		return PTR_ERR(sock);

	conn = erdma_conn_create(dev, sock, ERDMA_CONN_CONNECTING);
	if (!conn)
		return -ENOMEM;

	err = erdma_conn_claim_qp(conn, cm_id, param);
	if (!err)
		err = erdma_conn_start_tcp(conn, param);
	if (err)
		erdma_conn_close(conn);
	return err;
}

static int erdma_accept(struct iw_cm_id *cm_id, struct iw_cm_conn_param *param)
{
	struct erdma_conn *conn;
	int err;

	guard(mutex)(&to_erdma_dev(cm_id->device)->cm.lock);

	conn = erdma_conn_of(cm_id, ERDMA_CONN_OFFERED);
	if (!conn)
		return -ECONNRESET;

	err = erdma_conn_claim_qp(conn, cm_id, param);
	if (!err)
		err = erdma_conn_accept(conn, param->private_data, param->private_data_len);
	if (err)
		erdma_conn_close(conn);
	return err;
}

static int erdma_reject(struct iw_cm_id *cm_id, const void *data, u8 length)
{
	struct erdma_conn *conn;
	int err;

	guard(mutex)(&to_erdma_dev(cm_id->device)->cm.lock);

	conn = erdma_conn_of(cm_id, ERDMA_CONN_OFFERED);
	if (!conn)
		return -ECONNRESET;

	err = erdma_conn_reject(conn, data, length);
	erdma_conn_close(conn);
	return err;
}

/*
 * iw_cm follows every lookup with iw_add_ref(), and calls that nowhere else.
 * The QP could be destroyed in between, so the lookup takes the reference, and
 * iw_add_ref() has nothing left to do.
 */
static struct ib_qp *erdma_iw_get_qp(struct ib_device *ibdev, int qpn)
{
	struct erdma_qp *qp;

	qp = hca_obj_get(&to_erdma_dev(ibdev)->qps, qpn);
	if (!qp)
		return NULL;
	return &qp->ibqp;
}

static void erdma_iw_add_ref(struct ib_qp *ibqp)
{
}

static void erdma_iw_rem_ref(struct ib_qp *ibqp)
{
	hca_obj_put(to_erdma_qp(ibqp)->obj);
}

/* An iWARP port's one GID is its MAC address. */
static int erdma_iw_query_gid(struct ib_device *ibdev, u32 port_num, int index,
			      union ib_gid *gid)
{
	memcpy_and_pad(gid->raw, sizeof(gid->raw),
		       to_erdma_dev(ibdev)->netdev->perm_addr, ETH_ALEN, 0);
	return 0;
}

const struct ib_device_ops erdma_cm_ops = {
	.iw_accept = erdma_accept,
	.iw_add_ref = erdma_iw_add_ref,
	.iw_connect = erdma_connect,
	.iw_create_listen = erdma_create_listen,
	.iw_destroy_listen = erdma_destroy_listen,
	.iw_get_qp = erdma_iw_get_qp,
	.iw_reject = erdma_reject,
	.iw_rem_ref = erdma_iw_rem_ref,
	.query_gid = erdma_iw_query_gid,
};
