// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The headers of the frames that QP 1 of a P4 chip sends. */

#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pack.h>

#include "p4/gsi.h"
#include "p4/gsi_send.h"

#define BNXT_RE_GSI_UDP_PORT	0x8cd1

/* This says which headers each protocol has. */
static const struct bnxt_re_gsi_protocol {
	u16 ethertype;
	u8 ip_version;
} bnxt_re_gsi_protocols[] = {
	[BNXT_RE_NET_V1] = { ETH_P_IBOE, 0 },
	[BNXT_RE_NET_IPV4] = { ETH_P_IP, 4 },
	[BNXT_RE_NET_IPV6] = { ETH_P_IPV6, 6 },
};

static void bnxt_re_gsi_set_ethernet(struct ib_ud_header *header, const u8 *dmac, const u8 *smac,
				     u16 vlan, u16 ethertype)
{
	memcpy(header->eth.dmac_h, dmac, sizeof(header->eth.dmac_h));
	memcpy(header->eth.dmac_l, dmac + 4, sizeof(header->eth.dmac_l));
	memcpy(header->eth.smac_h, smac, sizeof(header->eth.smac_h));
	memcpy(header->eth.smac_l, smac + 2, sizeof(header->eth.smac_l));
	if (header->vlan_present) {
		header->vlan.tag = htons(vlan);
		header->vlan.type = htons(ethertype);
	} else {
		header->eth.type = htons(ethertype);
	}
}

static void bnxt_re_gsi_set_network(struct ib_ud_header *header, const struct ib_global_route *grh,
				    const union ib_gid *sgid)
{
	header->udp.sport = htons(BNXT_RE_GSI_UDP_PORT);
	header->udp.dport = htons(ROCE_V2_UDP_DPORT);

	if (!header->ipv4_present) {
		header->grh.source_gid = *sgid;
		header->grh.destination_gid = grh->dgid;
		header->grh.hop_limit = grh->hop_limit;
		return;
	}

	memcpy(&header->ip4.saddr, &sgid->raw[12], sizeof(header->ip4.saddr));
	memcpy(&header->ip4.daddr, &grh->dgid.raw[12], sizeof(header->ip4.daddr));
	header->ip4.ttl = grh->hop_limit;
	header->ip4.frag_off = htons(IP_DF);
	header->ip4.check = ib_ud_ip4_csum(header);
}

static void bnxt_re_gsi_set_transport(struct ib_ud_header *header, const struct ib_send_wr *wr,
				      u32 psn)
{
	header->bth.solicited_event = !!(wr->send_flags & IB_SEND_SOLICITED);
	header->bth.pkey = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	header->bth.destination_qpn = IB_QP1;
	header->bth.psn = cpu_to_be32(psn & BNXT_RE_PSN_MASK);
	header->deth.qkey = cpu_to_be32(IB_QP1_QKEY);
	header->deth.source_qpn = IB_QP1;
}

/**
 * bnxt_re_p4_gsi_build_header() - make the headers for the send at the head of the queue
 * @qp: QP 1
 * @wr: the send
 * @sge: receives the place of the headers, which go ahead of the consumer's data
 *
 * Context: The caller holds the send queue's lock.
 * Return: 0, or -EINVAL if the source address has gone.
 */
int bnxt_re_p4_gsi_build_header(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
				struct ib_sge *sge)
{
	const struct rdma_ah_attr *path = &to_bnxt_re_ah(ud_wr(wr)->ah)->base.attr;
	const struct ib_gid_attr *sgid = ud_wr(wr)->ah->sgid_attr;
	u32 offset = qp->sq.head * BNXT_RE_HEADER_ROOM;
	const struct bnxt_re_gsi_protocol *protocol;
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	struct ib_ud_header header;
	bool is_tagged, is_v2;
	u8 smac[ETH_ALEN];
	int length = 0;
	u16 vlan;
	int err;

	lockdep_assert_held(&qp->sq.lock);

	err = rdma_read_gid_l2_fields(sgid, &vlan, smac);
	if (err)
		return -EINVAL;

	for (int i = 0; i < wr->num_sge; i++)
		length += wr->sg_list[i].length;
	protocol = &bnxt_re_gsi_protocols[bnxt_re_gid_network(sgid)];
	is_tagged = vlan && vlan < VLAN_N_VID;
	is_v2 = protocol->ip_version;
	err = ib_ud_header_init(length, false, true, is_tagged, !is_v2, protocol->ip_version,
				is_v2, false, &header);
	if (err)
		return -EINVAL;

	gsi->psn++;
	bnxt_re_gsi_set_ethernet(&header, path->roce.dmac, smac, vlan, protocol->ethertype);
	bnxt_re_gsi_set_network(&header, &path->grh, &sgid->gid);
	bnxt_re_gsi_set_transport(&header, wr, gsi->psn);

	length = ib_ud_header_pack(&header, hca_pagedbuf_at(&gsi->headers, offset));
	*sge = bnxt_re_gsi_sge(&gsi->headers, offset, length);
	return 0;
}
