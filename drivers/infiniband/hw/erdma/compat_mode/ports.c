// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Holds the ports of compat_mode in every network namespace, since the netdev or
 * an ipvlan of it may enter any. One end of each of the adapter's streams is a
 * reserved TCP port, which keeps the host's own connections apart from them. The
 * packets for QP 1 arrive on RoCEv2's UDP port.
 */

#include <linux/module.h>
#include <net/netns/generic.h>
#include <net/udp.h>

#include "compat_mode/gsi.h"
#include "compat_mode/ports.h"

/* There is a port for each value of the upper 4 of a QP number's 20 bits. */
#define ERDMA_RESERVED_PORTS	16

/* This holds more packets than the 512 for which the MAD layer posts receives. */
#define ERDMA_UDP_BUFFER	SZ_512K

/* The work item gives way after this many packets, so a flood cannot hold it. */
#define ERDMA_UDP_BUDGET	64

static u16 reserve_ports_base = 30608;
module_param(reserve_ports_base, ushort, 0444);
MODULE_PARM_DESC(reserve_ports_base,
		 "First of the 16 TCP ports that compat_mode reserves; the same on all peers (default: 30608)");

/**
 * struct erdma_ports - the sockets of one network namespace
 * @tcp: these are bound to the reserved ports, and never used
 * @udp: receives the packets for QP 1
 * @wait: queues @work when @udp has a packet
 * @work: delivers the packets
 */
struct erdma_ports {
	struct socket *tcp[ERDMA_RESERVED_PORTS];
	struct socket *udp;
	struct wait_queue_entry wait;
	struct work_struct work;
};

static unsigned int erdma_ports_id;

/**
 * erdma_reserved_port() - give the reserved port that goes with a QP number
 * @qpn: a number of 20 bits
 *
 * Context: Any context.
 * Return: the port, in host byte order.
 */
u16 erdma_reserved_port(u32 qpn)
{
	return reserve_ports_base + upper_16_bits(qpn);
}

static void erdma_udp_work(struct work_struct *work)
{
	struct erdma_ports *ports = container_of(work, struct erdma_ports, work);
	struct sock *sk = ports->udp->sk;

	for (int i = 0; i < ERDMA_UDP_BUDGET; i++) {
		struct erdma_packet packet;
		struct sk_buff *skb;
		bool sound;
		int err;

		skb = skb_recv_udp(sk, MSG_DONTWAIT, &err);
		if (!skb)
			return;

		sound = erdma_packet_parse(&packet, skb);
		consume_skb(skb);
		if (sound)
			erdma_gsi_receive(sock_net(sk), &packet);
	}
	queue_work(hca_wq, work);
}

static int erdma_udp_wake(struct wait_queue_entry *wait, unsigned int mode, int flags, void *key)
{
	queue_work(hca_wq, &container_of(wait, struct erdma_ports, wait)->work);
	return 0;
}

/* Creates a socket that is bound to @port of every IPv4 address, or says why it cannot. */
static int erdma_take_port(struct net *net, int type, u16 port, struct socket **result)
{
	struct sockaddr_in addr = { .sin_family = AF_INET, .sin_port = htons(port) };
	struct socket *sock;
	int err;

	err = sock_create_kern(net, AF_INET, type, 0, &sock);
	if (err)
		return err;

	err = kernel_bind(sock, (void *)&addr, sizeof(addr));
	if (err) {
		pr_err("compat_mode cannot take %s port %u (error %d); stop its user, %s\n",
		       sock->sk->sk_prot->name, port, err,
		       type == SOCK_STREAM ? "or change reserve_ports_base on all peers" :
					     "which may be rdma_rxe");
		sock_release(sock);
		return err;
	}

	*result = sock;
	return 0;
}

static void erdma_release_tcp_ports(struct erdma_ports *ports)
{
	for (int i = 0; i < ERDMA_RESERVED_PORTS && ports->tcp[i]; i++)
		sock_release(ports->tcp[i]);
}

static int __net_init erdma_ports_take(struct net *net)
{
	struct erdma_ports *ports = net_generic(net, erdma_ports_id);
	int err;

	for (int i = 0; i < ERDMA_RESERVED_PORTS; i++) {
		err = erdma_take_port(net, SOCK_STREAM, reserve_ports_base + i, &ports->tcp[i]);
		if (err)
			goto err_release_tcp;
	}

	err = erdma_take_port(net, SOCK_DGRAM, ROCE_V2_UDP_DPORT, &ports->udp);
	if (err)
		goto err_release_tcp;

	sock_set_rcvbuf(ports->udp->sk, ERDMA_UDP_BUFFER);
	INIT_WORK(&ports->work, erdma_udp_work);
	init_waitqueue_func_entry(&ports->wait, erdma_udp_wake);
	add_wait_queue(sk_sleep(ports->udp->sk), &ports->wait);
	return 0;

err_release_tcp:
	erdma_release_tcp_ports(ports);
	return err;
}

static void __net_exit erdma_ports_release(struct net *net)
{
	struct erdma_ports *ports = net_generic(net, erdma_ports_id);

	remove_wait_queue(sk_sleep(ports->udp->sk), &ports->wait);
	cancel_work_sync(&ports->work);
	sock_release(ports->udp);
	erdma_release_tcp_ports(ports);
}

static struct pernet_operations erdma_ports_ops = {
	.init = erdma_ports_take,
	.exit = erdma_ports_release,
	.id = &erdma_ports_id,
	.size = sizeof(struct erdma_ports),
};

/**
 * erdma_ports_init() - take the ports in every network namespace, now and later
 *
 * Context: The module's init function. May sleep.
 * Return: 0, -EINVAL for a wrong reserve_ports_base, -EADDRINUSE if a port is in
 * use, or -ENOMEM. The first two errors are also logged.
 */
int erdma_ports_init(void)
{
	const unsigned int last = U16_MAX + 1 - ERDMA_RESERVED_PORTS;

	if (!reserve_ports_base || reserve_ports_base > last) {
		pr_err("reserve_ports_base must be from 1 to %u\n", last);
		return -EINVAL;
	}
	return register_pernet_subsys(&erdma_ports_ops);
}

/**
 * erdma_ports_exit() - undo erdma_ports_init()
 *
 * Context: The module's exit function. May sleep.
 */
void erdma_ports_exit(void)
{
	unregister_pernet_subsys(&erdma_ports_ops);
}
