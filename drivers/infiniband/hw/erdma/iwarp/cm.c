// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What iw_cm asks of the driver. */

#include <linux/netdevice.h>
#include <net/sock.h>
#include <rdma/ib_addr.h>

#include "iwarp/cm.h"

static int erdma_create_listen(struct iw_cm_id *cm_id, int backlog)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct erdma_conn *conn;
	struct socket *sock;
	int err;

	guard(mutex)(&dev->cm.lock);

	sock = erdma_socket(cm_id, true);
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

static struct erdma_conn *erdma_conn_of(struct iw_cm_id *cm_id,
					enum erdma_conn_state state)
{
	struct erdma_conn *conn = xa_load(&to_erdma_dev(cm_id->device)->cm.conns,
					  xa_to_value(cm_id->provider_data));

	return conn && conn->state == state ? conn : NULL;
}

/* Connections that have been offered can still be accepted afterwards. */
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

/* Checks the consumer's wishes, and gives it the connection if they can be met. */
static int erdma_conn_adopt(struct erdma_conn *conn, struct iw_cm_id *cm_id,
			    const struct iw_cm_conn_param *param)
{
	struct erdma_qp *qp;
	int err = -EINVAL;

	if (param->ord > ERDMA_MAX_READS || param->ird > ERDMA_MAX_READS ||
	    param->private_data_len > ERDMA_MPA_MAX_DATA)
		return -EINVAL;

	qp = hca_obj_get(&conn->dev->qps, param->qpn);
	if (!qp)
		return -EINVAL;

	if (!qp->conn && erdma_qp_is_idle(qp)) {
		conn->stream.ord = param->ord;
		conn->stream.ird = param->ird;
		erdma_conn_attach(conn, cm_id, qp);
		err = 0;
	}
	hca_obj_put(qp->obj);
	return err;
}

static int erdma_conn_dial(struct erdma_conn *conn,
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
	return err == -EINPROGRESS ? 0 : err;
}

static int erdma_connect(struct iw_cm_id *cm_id, struct iw_cm_conn_param *param)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct erdma_conn *conn;
	struct socket *sock;
	int err;

	guard(mutex)(&dev->cm.lock);

	sock = erdma_socket(cm_id, false);
	if (IS_ERR(sock))
		return PTR_ERR(sock);

	conn = erdma_conn_create(dev, sock, ERDMA_CONN_CONNECTING);
	if (!conn)
		return -ENOMEM;

	err = erdma_conn_adopt(conn, cm_id, param) ?: erdma_conn_dial(conn, param);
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

	err = erdma_conn_adopt(conn, cm_id, param) ?:
	      erdma_conn_accept(conn, param->private_data, param->private_data_len);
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
 * iw_cm follows every lookup with iw_add_ref() and calls that nowhere else. The
 * QP could be destroyed in between, so the lookup takes the reference.
 */
static struct ib_qp *erdma_iw_get_qp(struct ib_device *ibdev, int qpn)
{
	struct erdma_qp *qp = hca_obj_get(&to_erdma_dev(ibdev)->qps, qpn);

	return qp ? &qp->ibqp : NULL;
}

static void erdma_iw_add_ref(struct ib_qp *ibqp)
{
}

static void erdma_iw_rem_ref(struct ib_qp *ibqp)
{
	hca_obj_put(to_erdma_qp(ibqp)->obj);
}

/* An iWARP port's one GID is its MAC address. */
static int erdma_iw_query_gid(struct ib_device *ibdev, u32 port, int index,
			      union ib_gid *gid)
{
	memcpy_and_pad(gid->raw, sizeof(gid->raw),
		       to_erdma_dev(ibdev)->netdev->perm_addr, ETH_ALEN, 0);
	return 0;
}

const struct ib_device_ops erdma_iwarp_ops = {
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
