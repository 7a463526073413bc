/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The TCP sockets of iWARP connections, and what the adapter is told about them. */
#ifndef ERDMA_IWARP_SOCKET_H
#define ERDMA_IWARP_SOCKET_H

#include <linux/in.h>
#include <linux/in6.h>
#include <rdma/iw_cm.h>

struct erdma_dev;
struct sock;
struct socket;

union erdma_addr {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/**
 * struct erdma_stream - a TCP connection that is being handed to the adapter
 * @local: our address
 * @peer: the peer's address
 * @send_seq: the sequence number of the first byte that the adapter will send
 * @recv_seq: the sequence number of the first byte that it will receive
 * @peer_cookie: the cookie from the peer's MPA frame, or in compat_mode its QP number
 * @congestion: the congestion control algorithm that both sides use
 * @ord: how many RDMA reads may be outstanding from our side
 * @ird: how many RDMA reads may be outstanding from the peer
 */
struct erdma_stream {
	union erdma_addr local;
	union erdma_addr peer;
	u32 send_seq;
	u32 recv_seq;
	u32 peer_cookie;
	u8 congestion;
	u8 ord;
	u8 ird;
};

int erdma_check_family(struct erdma_dev *dev, sa_family_t family);
bool erdma_is_wildcard(struct iw_cm_id *cm_id);
bool erdma_socket_reaches_netdev(struct erdma_dev *dev, const struct sock *sk);
void erdma_socket_bind_to_netdev(struct erdma_dev *dev, struct sock *sk);
struct socket *erdma_socket_create(struct iw_cm_id *cm_id, bool listener);
int erdma_socket_addresses(struct socket *sock, struct erdma_stream *stream);

#endif
