// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The sockets of iWARP connections: address families and network namespaces. */

#include <linux/inet.h>
#include <linux/netdevice.h>
#include <net/ipv6.h>
#include <net/sock.h>
#include <rdma/ib_addr.h>
#include <rdma/rdma_cm.h>

#include "iwarp/cm.h"

/*
 * The namespace is the consumer's. It need not be the netdev's, for rdma_cm
 * repeats a wildcard listener on every device, nor the current task's, for it
 * does so whenever a device appears. iw_cm does not pass it on, but its one
 * client, rdma_cm, gives its own id as the context.
 */
static struct net *erdma_consumer_net(const struct iw_cm_id *cm_id)
{
	const struct rdma_cm_id *id = cm_id->context;

	return id->route.addr.dev_addr.net;
}

int erdma_check_family(struct erdma_dev *dev, sa_family_t family)
{
	if (family == AF_INET || (family == AF_INET6 && dev->caps.flags & ERDMA_CAP_IPV6))
		return 0;

	dev_notice_ratelimited(&dev->pdev->dev,
			       "connection refused: this adapter has no iWARP over IPv6\n");
	return -EAFNOSUPPORT;
}

static bool erdma_is_wildcard(struct iw_cm_id *cm_id)
{
	return inet_addr_is_any((void *)&cm_id->m_local_addr);
}

static bool erdma_reaches_netdev(struct erdma_dev *dev, const struct sock *sk)
{
	return net_eq(sock_net(sk), dev_net(dev->netdev));
}

/*
 * Each device's wildcard listener keeps to its own netdev. While that is in
 * another namespace it takes an index that no netdev or other listener has.
 */
static void erdma_confine_listener(struct erdma_dev *dev, struct sock *sk)
{
	int ifindex = erdma_reaches_netdev(dev, sk) ? READ_ONCE(dev->netdev->ifindex) :
						      -1 - dev->ibdev.index;

	lock_sock(sk);
	WRITE_ONCE(sk->sk_bound_dev_if, ifindex);
	release_sock(sk);
}

/*
 * rdma_cm picks a caller's port without asking TCP. If TCP has given it away
 * the stream takes another, which iw_cm hides as it does a port mapper's.
 */
static int erdma_bind(struct socket *sock, struct sockaddr_storage local, bool listener)
{
	int size = rdma_addr_size_kss(&local);
	int err = kernel_bind(sock, (void *)&local, size);

	if (err != -EADDRINUSE || listener)
		return err;

	/* The port has the same place in both families. */
	((struct sockaddr_in *)&local)->sin_port = 0;
	return kernel_bind(sock, (void *)&local, size);
}

/**
 * erdma_socket() - make a TCP socket that is bound to a consumer's address
 * @cm_id: the consumer's
 * @listener: it is going to listen
 *
 * A wildcard listener is never refused for its family, because rdma_cm would
 * then give it up on every other device too, or give up this device.
 *
 * Return: the socket, or an error pointer.
 */
struct socket *erdma_socket(struct iw_cm_id *cm_id, bool listener)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct sockaddr_storage *local = &cm_id->m_local_addr;
	bool wildcard = listener && erdma_is_wildcard(cm_id);
	struct socket *sock;
	int err;

	lockdep_assert_held(&dev->cm.lock);

	/* Not a kernel socket: it must hold its namespace until TCP is done. */
	err = (wildcard ? 0 : erdma_check_family(dev, local->ss_family)) ?:
	      __sock_create(erdma_consumer_net(cm_id), local->ss_family, SOCK_STREAM,
			    IPPROTO_TCP, &sock, 0);
	if (err)
		return ERR_PTR(err);

	sock_set_reuseaddr(sock->sk);
	sock->sk->sk_ipv6only = local->ss_family == AF_INET6 && cm_id->afonly;
	if (wildcard)
		erdma_confine_listener(dev, sock->sk);
	err = erdma_bind(sock, *local, listener);
	if (err) {
		sock_release(sock);
		return ERR_PTR(err);
	}
	return sock;
}

/* An IPv6 listener shows an IPv4 connection in the mapped form. */
static void erdma_addr_unmap(union erdma_addr *addr)
{
	struct sockaddr_in6 v6 = addr->v6;

	if (v6.sin6_family != AF_INET6 || !ipv6_addr_v4mapped(&v6.sin6_addr))
		return;

	memset(addr, 0, sizeof(*addr));
	addr->v4.sin_family = AF_INET;
	addr->v4.sin_port = v6.sin6_port;
	addr->v4.sin_addr.s_addr = v6.sin6_addr.s6_addr32[3];
}

int erdma_socket_addresses(struct socket *sock, struct erdma_stream *stream)
{
	if (kernel_getsockname(sock, &stream->local.any) < 0 ||
	    kernel_getpeername(sock, &stream->peer.any) < 0)
		return -ECONNRESET;

	erdma_addr_unmap(&stream->local);
	erdma_addr_unmap(&stream->peer);
	return 0;
}

/*
 * The adapter would go on serving a namespace that has lost the netdev. No FIN
 * can leave from there, so the socket must not linger and keep it alive.
 */
static void erdma_netdev_moved(struct work_struct *work)
{
	struct erdma_dev *dev = container_of(work, struct erdma_dev, cm.moved);
	struct erdma_conn *conn;
	unsigned long id;

	guard(mutex)(&dev->cm.lock);

	xa_for_each(&dev->cm.conns, id, conn) {
		struct sock *sk = conn->sock->sk;

		if (conn->state == ERDMA_CONN_LISTENING) {
			if (erdma_is_wildcard(conn->cm_id))
				erdma_confine_listener(dev, sk);
		} else if (!erdma_reaches_netdev(dev, sk)) {
			sock_no_linger(sk);
			erdma_conn_fail(conn, -ENETRESET);
		}
	}
}

/* A netdev is registered anew in each namespace that it enters. */
static int erdma_netdev_arrived(struct notifier_block *notifier, unsigned long event,
				void *info)
{
	struct erdma_dev *dev = container_of(notifier, struct erdma_dev, cm.notifier);

	if (event == NETDEV_REGISTER && netdev_notifier_info_to_dev(info) == dev->netdev)
		queue_work(dev->cm.wq, &dev->cm.moved);
	return NOTIFY_DONE;
}

/* To end it, unregister the notifier and drain the workqueue. */
int erdma_watch_namespace(struct erdma_dev *dev)
{
	INIT_WORK(&dev->cm.moved, erdma_netdev_moved);
	dev->cm.notifier.notifier_call = erdma_netdev_arrived;
	return register_netdevice_notifier(&dev->cm.notifier);
}
