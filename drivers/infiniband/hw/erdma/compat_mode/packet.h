/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The RoCEv2 packet that carries one MAD. */
#ifndef ERDMA_COMPAT_MODE_PACKET_H
#define ERDMA_COMPAT_MODE_PACKET_H

#include <linux/ip.h>
#include <linux/udp.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pack.h>

/**
 * struct erdma_packet - a RoCEv2 datagram over IPv4, from its IP header on
 * @ip: the IP header, which has no options
 * @udp: the UDP header
 * @bth: the base transport header
 * @deth: the datagram extended transport header
 * @mad: the payload
 * @icrc: the invariant CRC
 */
struct erdma_packet {
	struct iphdr ip;
	struct udphdr udp;
	u8 bth[IB_BTH_BYTES];
	u8 deth[IB_DETH_BYTES];
	u8 mad[IB_MGMT_MAD_SIZE];
	__le32 icrc;
};

void erdma_packet_address(struct erdma_packet *packet, struct ib_ah *ibah, u32 qpn, u32 psn);
void erdma_packet_transmit(const struct erdma_packet *packet, const struct ib_gid_attr *sgid);
bool erdma_packet_parse(struct erdma_packet *packet, const struct sk_buff *skb);
u32 erdma_packet_source_qpn(const struct erdma_packet *packet);

#endif
