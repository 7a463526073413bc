// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* On P4, QP 1 sends and receives whole Ethernet frames. The transport sees datagrams. */
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/udp.h>

#include "bnxt.h"

#define ETHERTYPE_ROCE	0x8915
#define ROCE_PORT	4791
#define UD_SEND		0x64
#define BTH_SOLICITED	0x80
#define ICRC_BYTES	4

/* The base and datagram transport headers; big-endian. */
struct transport_header {
	u8 opcode;
	u8 flags;
	u16 pkey;
	u32 dest_qpn;
	u32 psn;
	u32 qkey;
	u32 src_qpn;
};

struct frame {
	u8 bytes[RDMA_MAX_INLINE];
	size_t length;
	size_t position;
};

static bool take(struct frame *frame, void *header, size_t size)
{
	if (frame->position + size > frame->length)
		return false;
	memcpy(header, frame->bytes + frame->position, size);
	frame->position += size;
	return true;
}

static void append(struct frame *frame, const void *data, size_t size)
{
	memcpy(frame->bytes + frame->length, data, size);
	frame->length += size;
}

/* The kernel's MAD buffers all have bus addresses. */
static bool transfer(const struct rdma_sgl *sgl, u8 *data, size_t size, bool to_host)
{
	for (const struct rdma_sge *sge = sgl->sge; size && sge < sgl->sge + sgl->count; sge++) {
		size_t part = min(size, sge->length);

		if (sge->key != BUS_KEY || !(to_host ? dma_write(sge->addr, data, part, "frame") :
						       dma_read(sge->addr, data, part, "frame")))
			return false;
		data += part;
		size -= part;
	}
	return !size;
}

static void map_ipv4(u8 *gid, u32 address)
{
	memset(gid + 10, 0xff, 2);
	memcpy(gid + 12, &address, sizeof(address));
}

static bool parse_network(struct frame *frame, u16 type, struct rdma_path *path)
{
	struct udphdr udp;
	struct ip6_hdr v6;
	struct iphdr v4;

	if (type == ETHERTYPE_IP && take(frame, &v4, sizeof(v4))) {
		if (v4.protocol != IPPROTO_UDP ||
		    ntohs(v4.tot_len) != frame->length - frame->position + sizeof(v4) + ICRC_BYTES)
			return false;
		map_ipv4(path->sgid, v4.saddr);
		map_ipv4(path->dgid, v4.daddr);
		path->hop_limit = v4.ttl;
		path->traffic_class = v4.tos;
	} else if ((type == ETHERTYPE_IPV6 || type == ETHERTYPE_ROCE) &&
		   take(frame, &v6, sizeof(v6))) {
		memcpy(path->sgid, &v6.ip6_src, sizeof(path->sgid));
		memcpy(path->dgid, &v6.ip6_dst, sizeof(path->dgid));
		path->hop_limit = v6.ip6_hlim;
	} else {
		return false;
	}
	path->roce_v1 = type == ETHERTYPE_ROCE;
	return path->roce_v1 || (take(frame, &udp, sizeof(udp)) && ntohs(udp.dest) == ROCE_PORT);
}

/* Turns the frame that @wr's SGEs hold into a datagram with inline data. */
bool raw_parse_frame(struct rdma_wr *wr)
{
	struct frame frame = { .length = wr->length };
	struct transport_header transport;
	struct ether_header ether;
	u16 tag[2];

	if (frame.length > sizeof(frame.bytes) ||
	    !transfer(&wr->sgl, frame.bytes, frame.length, false) ||
	    !take(&frame, &ether, sizeof(ether)))
		return false;
	memcpy(wr->path.dmac, ether.ether_dhost, ETH_ALEN);
	memcpy(wr->path.smac, ether.ether_shost, ETH_ALEN);
	wr->path.vlan = RDMA_NO_VLAN;
	if (ntohs(ether.ether_type) == ETHERTYPE_VLAN && take(&frame, tag, sizeof(tag))) {
		wr->path.vlan = FIELD_GET(GID_VLAN_ID, ntohs(tag[0]));
		ether.ether_type = tag[1];
	}
	if (!parse_network(&frame, ntohs(ether.ether_type), &wr->path) ||
	    !take(&frame, &transport, sizeof(transport)) || transport.opcode != UD_SEND)
		return false;

	wr->dest_qpn = ntohl(transport.dest_qpn);
	wr->qkey = ntohl(transport.qkey);
	wr->solicited = transport.flags & BTH_SOLICITED;
	wr->is_inline = true;
	wr->sgl.count = 0;
	wr->length = frame.length - frame.position;
	return take(&frame, wr->data, wr->length);
}

static void append_headers(struct frame *frame, const struct rdma_wc *wc, const u8 *grh)
{
	static const u16 types[] = {
		[NETWORK_V1] = ETHERTYPE_ROCE,
		[NETWORK_IPV4] = ETHERTYPE_IP,
		[NETWORK_IPV6] = ETHERTYPE_IPV6,
	};
	enum network network = path_network(&wc->path);
	size_t ip_size = network == NETWORK_IPV4 ? sizeof(struct iphdr) : RDMA_GRH_SIZE;
	struct transport_header transport = {
		.opcode = UD_SEND, .pkey = 0xffff, .dest_qpn = htonl(1),
		.src_qpn = htonl(wc->src_qpn),
	};
	struct udphdr udp = {
		.dest = htons(ROCE_PORT),
		.len = htons(sizeof(udp) + sizeof(transport) + wc->length + ICRC_BYTES),
	};

	append(frame, wc->path.dmac, ETH_ALEN);
	append(frame, wc->path.smac, ETH_ALEN);
	append(frame, &(u16){ htons(types[network]) }, sizeof(u16));
	append(frame, grh + RDMA_GRH_SIZE - ip_size, ip_size);
	if (network != NETWORK_V1)
		append(frame, &udp, sizeof(udp));
	append(frame, &transport, sizeof(transport));
}

/* Turns the GRH and payload that the transport has put into @sgl into a frame. */
bool raw_build_frame(const struct rdma_sgl *sgl, const struct rdma_wc *wc, struct cqe *cqe)
{
	enum network network = path_network(&wc->path);
	u8 datagram[RDMA_GRH_SIZE + 256];
	struct frame frame = {};

	if (RDMA_GRH_SIZE + wc->length > sizeof(datagram) ||
	    !transfer(sgl, datagram, RDMA_GRH_SIZE + wc->length, false))
		return false;
	append_headers(&frame, wc, datagram);
	append(&frame, datagram + RDMA_GRH_SIZE, wc->length);
	frame.length += ICRC_BYTES;

	cqe->recv.short_length = frame.length;
	cqe->recv.vlan_or_kind = RAW_IS_ROCE;
	cqe->recv.raw_flags = (network == NETWORK_V1 ? 0 : RAW_HAS_UDP) |
			      (network == NETWORK_IPV6 ? RAW_IS_IPV6 : 0);
	if (wc->path.vlan != RDMA_NO_VLAN) {
		cqe->recv.raw_flags |= RAW_HAS_VLAN;
		cqe->recv.raw_vlan = (u32)ETHERTYPE_VLAN << 16 | wc->path.vlan;
	}
	return transfer(sgl, frame.bytes, frame.length, true);
}
