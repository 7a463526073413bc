// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Sets up what an iWARP device has beyond the verbs: the connection manager,
 * the hooks in dev->iwarp, and a watch on the netdev's namespace and master.
 */

#include <linux/netdevice.h>
#include <net/sock.h>

#include "iwarp/conn.h"
#include "iwarp/device.h"
#include "iwarp/master.h"
#include "iwarp/qp.h"
#include "iwarp/socket.h"
#include "verbs/iwarp_hooks.h"

static void erdma_iwarp_drop_connection(struct erdma_qp *qp)
{
	guard(mutex)(&to_erdma_dev(qp->ibqp.device)->cm.lock);

	if (qp->conn)
		erdma_conn_fail(qp->conn, -ECONNABORTED);
}

static const struct erdma_iwarp_hooks erdma_iwarp_hooks = {
	.modify_qp = erdma_iwarp_qp_modify,
	.stop_qp = erdma_iwarp_qp_stop,
	.drop_connection = erdma_iwarp_drop_connection,
};

/*
 * Binds the wildcard listeners anew, and ends the connections of a namespace
 * that has lost the netdev, which the adapter would otherwise go on serving. No
 * FIN can leave that namespace, so SO_LINGER is set to zero; a socket that
 * waited to close would keep the namespace alive.
 */
static void erdma_netdev_work(struct work_struct *work)
{
	struct erdma_dev *dev = container_of(work, struct erdma_dev, cm.netdev_work);
	struct erdma_conn *conn;
	unsigned long id;

	guard(mutex)(&dev->cm.lock);

	xa_for_each(&dev->cm.conns, id, conn) {
		struct sock *sk = conn->sock->sk;

		if (conn->state == ERDMA_CONN_LISTENING) {
			if (erdma_is_wildcard(conn->cm_id))
				erdma_socket_bind_to_netdev(dev, sk);
		} else if (!erdma_socket_reaches_netdev(dev, sk)) {
			sock_no_linger(sk);
			erdma_conn_fail(conn, -ENETRESET);
		}
	}
}

static int erdma_iwarp_netdev_event(struct notifier_block *notifier, unsigned long event,
				    void *info)
{
	struct erdma_dev *dev = container_of(notifier, struct erdma_dev, cm.notifier);

	if (event == NETDEV_CHANGEUPPER || event == NETDEV_CHANGEADDR)
		erdma_follow_master(dev);

	/* A netdev is registered anew in each namespace that it enters, and may get a new index. */
	if (event == NETDEV_REGISTER && netdev_notifier_info_to_dev(info) == dev->netdev) {
		erdma_follow_master(dev);
		queue_work(dev->cm.wq, &dev->cm.netdev_work);
	}
	return NOTIFY_DONE;
}

/**
 * erdma_iwarp_up() - start the connection manager, if the device has an iWARP port
 * @ibdev: the device
 *
 * Context: Process context. May sleep. Takes RTNL.
 * Return: 0 or a negative errno.
 */
int erdma_iwarp_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	struct erdma_cm *cm = &dev->cm;
	int err;

	if (erdma_has_roce_port(dev))
		return 0;

	mutex_init(&cm->lock);
	xa_init_flags(&cm->conns, XA_FLAGS_ALLOC);
	cm->wq = alloc_ordered_workqueue("erdma_cm", 0);
	if (!cm->wq)
		return -ENOMEM;

	cm->top = dev->netdev;
	INIT_WORK(&cm->netdev_work, erdma_netdev_work);
	cm->notifier.notifier_call = erdma_iwarp_netdev_event;
	err = register_netdevice_notifier(&cm->notifier);
	if (err) {
		destroy_workqueue(cm->wq);
		return err;
	}

	dev->iwarp = &erdma_iwarp_hooks;
	return 0;
}

/**
 * erdma_iwarp_down() - stop the connection manager, if the device has an iWARP port
 * @ibdev: the device, which has been unregistered
 *
 * The consumers are gone, so the only connections left are connect requests
 * that none of them answered.
 *
 * Context: Process context. May sleep. Takes RTNL and erdma_cm.lock.
 */
void erdma_iwarp_down(struct ib_device *ibdev)
{
	struct erdma_cm *cm = &to_erdma_dev(ibdev)->cm;
	struct erdma_conn *conn;
	unsigned long id;

	if (erdma_has_roce_port(to_erdma_dev(ibdev)))
		return;

	unregister_netdevice_notifier(&cm->notifier);
	scoped_guard(mutex, &cm->lock)
		xa_for_each(&cm->conns, id, conn)
			erdma_conn_close(conn);
	destroy_workqueue(cm->wq);
}
