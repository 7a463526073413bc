// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates the TCP sockets of iWARP connections, in the right address family and
 * network namespace.
 */

#include <linux/inet.h>
#include <linux/netdevice.h>
#include <net/ipv6.h>
#include <net/sock.h>
#include <rdma/ib_addr.h>
#include <rdma/rdma_cm.h>

#include "erdma.h"
#include "iwarp/socket.h"

/*
 * A socket belongs in the consumer's namespace. That need not be the netdev's,
 * because rdma_cm repeats a wildcard listener on every device. It need not be
 * the current task's either, because rdma_cm does so whenever a device appears.
 * iw_cm does not pass the namespace on, but its one client, rdma_cm, gives its
 * own id as the context.
 */
static struct net *erdma_consumer_net(const struct iw_cm_id *cm_id)
{
	const struct rdma_cm_id *id = cm_id->context;

	return id->route.addr.dev_addr.net;
}

/**
 * erdma_check_family() - check that the adapter can run iWARP over an address family
 * @dev: the device
 * @family: AF_INET or AF_INET6, which are all that rdma_cm gives to an iWARP device
 *
 * Context: Any context.
 * Return: 0, or -EAFNOSUPPORT, which is also logged.
 */
int erdma_check_family(struct erdma_dev *dev, sa_family_t family)
{
	if (family == AF_INET || dev->caps.flags & ERDMA_CAP_IPV6)
		return 0;

	dev_notice_ratelimited(&dev->pdev->dev,
			       "connection refused: this adapter has no iWARP over IPv6\n");
	return -EAFNOSUPPORT;
}

/**
 * erdma_is_wildcard() - tell whether a consumer listens on every address
 * @cm_id: the consumer's id
 *
 * Context: Any context.
 * Return: true if its local address is 0.0.0.0 or its IPv6 equivalent.
 */
bool erdma_is_wildcard(struct iw_cm_id *cm_id)
{
	return inet_addr_is_any((void *)&cm_id->m_local_addr);
}

/**
 * erdma_socket_reaches_netdev() - tell whether a socket can use the paired netdev
 * @dev: the device
 * @sk: the socket
 *
 * Context: Any context.
 * Return: true if both are in the same network namespace.
 */
bool erdma_socket_reaches_netdev(struct erdma_dev *dev, const struct sock *sk)
{
	return net_eq(sock_net(sk), dev_net(dev->netdev));
}

/**
 * erdma_socket_bind_to_netdev() - restrict a wildcard listener to the port's netdev
 * @dev: the device
 * @sk: the listener's socket
 *
 * Each device has its own listener on the same port, so each must keep to its
 * own netdev. While the netdev is in another namespace, the socket is bound to
 * an index that no netdev and no other listener has.
 *
 * Context: Process context. May sleep. Takes the socket's lock.
 */
void erdma_socket_bind_to_netdev(struct erdma_dev *dev, struct sock *sk)
{
	int ifindex;

	if (erdma_socket_reaches_netdev(dev, sk))
		ifindex = READ_ONCE(dev->cm.ifindex);
	else
		ifindex = -1 - dev->ibdev.index;

	lock_sock(sk);
	WRITE_ONCE(sk->sk_bound_dev_if, ifindex);
	release_sock(sk);
}

/*
 * rdma_cm picks the port of an outgoing connection without asking TCP. If TCP
 * has given that port away, the socket takes another. iw_cm hides the
 * difference from the consumer, as it does with a port mapper.
 */
static int erdma_bind(struct socket *sock, struct sockaddr_storage local, bool listener)
{
	int size = rdma_addr_size_kss(&local);
	int err;

	err = kernel_bind(sock, (void *)&local, size);
	if (err != -EADDRINUSE || listener)
		return err;

	/* The port has the same place in both families. */
	((struct sockaddr_in *)&local)->sin_port = 0;
	return kernel_bind(sock, (void *)&local, size);
}

/**
 * erdma_socket_create() - create a TCP socket that is bound to a consumer's address
 * @cm_id: the consumer's id
 * @listener: the socket is going to listen
 *
 * A wildcard listener is never refused for its family, because rdma_cm would
 * then give it up on every other device too, or give up this device.
 *
 * Context: Process context. May sleep. The caller holds erdma_cm.lock.
 * Return: The socket, or an error pointer.
 */
struct socket *erdma_socket_create(struct iw_cm_id *cm_id, bool listener)
{
	struct erdma_dev *dev = to_erdma_dev(cm_id->device);
	struct sockaddr_storage *local = &cm_id->m_local_addr;
	bool wildcard = listener && erdma_is_wildcard(cm_id);
	struct socket *sock;
	int err;

	lockdep_assert_held(&dev->cm.lock);

	if (!wildcard) {
		err = erdma_check_family(dev, local->ss_family);
		if (err)
			return ERR_PTR(err);
	}

	/*
	 * It is not a kernel socket, because it must hold its namespace until
	 * TCP is done.
	 */
	err = __sock_create(erdma_consumer_net(cm_id), local->ss_family, SOCK_STREAM,
			    IPPROTO_TCP, &sock, 0);
	if (err)
		return ERR_PTR(err);

	sock_set_reuseaddr(sock->sk);
	sock->sk->sk_ipv6only = local->ss_family == AF_INET6 && cm_id->afonly;
	if (wildcard)
		erdma_socket_bind_to_netdev(dev, sock->sk);
	err = erdma_bind(sock, *local, listener);
	if (err) {
		sock_release(sock);
		return ERR_PTR(err);
	}
	return sock;
}

/* An IPv6 listener shows an IPv4 connection in the mapped form, which this undoes. */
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

/**
 * erdma_socket_addresses() - read the two addresses of a connected socket
 * @sock: the socket
 * @stream: receives the addresses
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ECONNRESET if the socket is not connected.
 */
int erdma_socket_addresses(struct socket *sock, struct erdma_stream *stream)
{
	if (kernel_getsockname(sock, &stream->local.any) < 0)
		return -ECONNRESET;
	if (kernel_getpeername(sock, &stream->peer.any) < 0)
		return -ECONNRESET;

	erdma_addr_unmap(&stream->local);
	erdma_addr_unmap(&stream->peer);
	return 0;
}
