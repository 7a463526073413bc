// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Makes, sends and checks the packets of the software QP 1. They are those of
 * RoCEv2 over IPv4, which is all that Alibaba's driver sends and receives.
 */

#include <linux/crc32.h>
#include <net/ip.h>
#include <net/route.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_hdrs.h>

#include <libhca/gsi.h>

#include "compat_mode/packet.h"

#define ERDMA_GSI_QPN		1
#define ERDMA_PKEY_PARTITION	GENMASK(14, 0)

/* This byte of the base transport header has the bits that report congestion. */
#define ERDMA_BTH_VARIANT	4

static_assert(sizeof(struct erdma_packet) == 308);

/*
 * The invariant CRC takes what a router may change as all ones. It starts with
 * eight such bytes, in the place of InfiniBand's local route header.
 */
static __le32 erdma_packet_icrc(const struct erdma_packet *packet)
{
	struct {
		u8 lrh[IB_LRH_BYTES];
		struct iphdr ip;
		struct udphdr udp;
		u8 bth[IB_BTH_BYTES];
	} masked = { .ip = packet->ip, .udp = packet->udp };
	size_t rest = offsetof(struct erdma_packet, deth);
	u32 crc;

	memset(masked.lrh, U8_MAX, sizeof(masked.lrh));
	memcpy(masked.bth, packet->bth, sizeof(masked.bth));
	masked.ip.tos = U8_MAX;
	masked.ip.ttl = U8_MAX;
	masked.ip.check = (__force __sum16)U16_MAX;
	masked.udp.check = (__force __sum16)U16_MAX;
	masked.bth[ERDMA_BTH_VARIANT] = U8_MAX;

	crc = crc32_le(U32_MAX, (const u8 *)&masked, sizeof(masked));
	crc = crc32_le(crc, (const u8 *)packet + rest, offsetof(struct erdma_packet, icrc) - rest);
	return cpu_to_le32(~crc);
}

/* A GID that stands for an IPv4 address ends with it. */
static __be32 erdma_gid_address(const union ib_gid *gid)
{
	return ((const struct in6_addr *)gid)->s6_addr32[3];
}

/**
 * erdma_packet_address() - write the headers and the CRC of a packet from QP 1
 * @packet: the packet, which has its MAD
 * @ibah: the address handle, whose GIDs stand for IPv4 addresses
 * @qpn: the destination QP
 * @psn: the packet's sequence number
 *
 * Context: Any context.
 */
void erdma_packet_address(struct erdma_packet *packet, struct ib_ah *ibah, u32 qpn, u32 psn)
{
	const struct ib_global_route *grh = &container_of(ibah, struct hca_ah, ibah)->attr.grh;
	struct ib_ud_header header;

	ib_ud_header_init(sizeof(packet->mad), false, false, false, false, IPVERSION, true, false,
			  &header);

	/* The CRC covers the identification. That may stay 0, since no router fragments. */
	header.ip4.frag_off = htons(IP_DF);
	header.ip4.tos = grh->traffic_class;
	header.ip4.ttl = grh->hop_limit;
	header.ip4.saddr = erdma_gid_address(&ibah->sgid_attr->gid);
	header.ip4.daddr = erdma_gid_address(&grh->dgid);
	header.udp.sport = htons(rdma_get_udp_sport(grh->flow_label, ERDMA_GSI_QPN, qpn));
	header.udp.dport = htons(ROCE_V2_UDP_DPORT);
	header.bth.pkey = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	header.bth.destination_qpn = cpu_to_be32(qpn);
	header.bth.psn = cpu_to_be32(psn);
	header.deth.qkey = cpu_to_be32(IB_QP1_QKEY);
	header.deth.source_qpn = cpu_to_be32(ERDMA_GSI_QPN);

	ib_ud_header_pack(&header, packet);
	packet->icrc = erdma_packet_icrc(packet);
}

static void erdma_packet_route(const struct erdma_packet *packet, struct net_device *netdev)
{
	struct flowi4 flow = {
		.flowi4_oif = netdev->ifindex,
		.flowi4_proto = IPPROTO_UDP,
		.saddr = packet->ip.saddr,
		.daddr = packet->ip.daddr,
		.fl4_sport = packet->udp.source,
		.fl4_dport = packet->udp.dest,
	};
	struct net *net = dev_net(netdev);
	struct sk_buff *skb;
	struct rtable *route;

	route = ip_route_output_key(net, &flow);
	if (IS_ERR(route))
		return;

	skb = alloc_skb(LL_MAX_HEADER + sizeof(*packet), GFP_ATOMIC);
	if (!skb) {
		ip_rt_put(route);
		return;
	}

	skb_reserve(skb, LL_MAX_HEADER);
	skb_put_data(skb, packet, sizeof(*packet));
	skb_reset_network_header(skb);
	skb_set_transport_header(skb, sizeof(packet->ip));
	skb_dst_set(skb, &route->dst);
	ip_local_out(net, NULL, skb);
}

/**
 * erdma_packet_transmit() - hand a packet to the host's IP layer
 * @packet: the packet
 * @sgid: its source GID, whose netdev it leaves through
 *
 * A packet that cannot be sent is lost, as any datagram may be.
 *
 * Context: Process context.
 */
void erdma_packet_transmit(const struct erdma_packet *packet, const struct ib_gid_attr *sgid)
{
	struct net_device *netdev;

	guard(rcu)();

	netdev = rdma_read_gid_attr_ndev_rcu(sgid);
	if (!IS_ERR(netdev))
		erdma_packet_route(packet, netdev);
}

static struct ib_other_headers *erdma_packet_headers(const struct erdma_packet *packet)
{
	return (struct ib_other_headers *)packet->bth;
}

/**
 * erdma_packet_parse() - copy a UDP datagram, if it is a sound packet for QP 1
 * @packet: receives the packet
 * @skb: the datagram, as a UDP socket has queued it
 *
 * Context: Any context.
 * Return: false if the datagram has to be dropped.
 */
bool erdma_packet_parse(struct erdma_packet *packet, const struct sk_buff *skb)
{
	struct ib_other_headers *headers = erdma_packet_headers(packet);
	size_t start = offsetof(struct erdma_packet, bth);
	int err;

	if (ip_hdrlen(skb) != sizeof(packet->ip) || skb->len != sizeof(*packet) - start)
		return false;

	packet->ip = *ip_hdr(skb);
	packet->udp = *udp_hdr(skb);
	err = skb_copy_bits(skb, 0, (u8 *)packet + start, skb->len);
	if (err || packet->icrc != erdma_packet_icrc(packet))
		return false;

	if (ib_bth_get_opcode(headers) != IB_OPCODE_UD_SEND_ONLY ||
	    ib_bth_get_tver(headers) || ib_bth_get_pad(headers))
		return false;

	/* The port is a full member of the default partition, so any member may reach it. */
	if ((ib_bth_get_pkey(headers) ^ IB_DEFAULT_PKEY_FULL) & ERDMA_PKEY_PARTITION)
		return false;

	return ib_bth_get_qpn(headers) == ERDMA_GSI_QPN && ib_get_qkey(headers) == IB_QP1_QKEY;
}

/**
 * erdma_packet_source_qpn() - tell which QP has sent a packet
 * @packet: the packet
 *
 * Context: Any context.
 * Return: the QP's number.
 */
u32 erdma_packet_source_qpn(const struct erdma_packet *packet)
{
	return ib_get_sqpn(erdma_packet_headers(packet));
}
