// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * On P4, QP 1 sends and receives whole Ethernet frames. For a send, the headers
 * are made here. A receive lands in a buffer of ours, because the length of its
 * headers varies. The consumer's buffer is known only by its DMA address, so a
 * hidden datagram QP, the relay, copies the parts there by sending to itself.
 */

#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pack.h>

#include "qp.h"

#define BNXT_RE_HEADER_ROOM	128
#define BNXT_RE_FRAME_ROOM	512
#define BNXT_RE_GRH		sizeof(struct ib_grh)
#define BNXT_RE_MAD_LENGTH	(BNXT_RE_GRH + IB_MGMT_MAD_SIZE)
#define BNXT_RE_LOOPBACK_PREFIX	4
#define BNXT_RE_GSI_UDP_PORT	0x8cd1
#define BNXT_RE_RELAY_QKEY	0x81818181

/*
 * The MAD layer's CQ has an entry for each of its requests, but the relay makes two
 * out of each frame's one. So only a few frames are relayed at a time.
 */
#define BNXT_RE_RELAY_WINDOW	16

/* A receive of QP 1: the consumer's buffer, and what the adapter said. */
struct bnxt_re_gsi_recv {
	struct ib_sge sge;
	struct bnxt_re_cqe cqe;
};

/**
 * struct bnxt_re_p4_gsi - what goes with QP 1
 * @relay: the hidden QP
 * @ah: of the port itself
 * @gid: its source and destination, which the firmware needs until the end
 * @headers: for each position of the send queue
 * @frames: for each position of the receive queue
 * @psn: of the last send
 * @waiting: frames that have arrived and have not been relayed
 * @next: the position of the oldest of them
 * @relaying: completions of the relay that have yet to be polled
 * @recvs: for each position of the receive queue
 *
 * The lock of QP 1's receive CQ guards @waiting, @next and @relaying.
 */
struct bnxt_re_p4_gsi {
	struct bnxt_re_qp relay;
	struct bnxt_re_ah ah;
	struct bnxt_re_gid *gid;
	struct hca_pagedbuf headers;
	struct hca_pagedbuf frames;
	u32 psn;
	u32 waiting;
	u32 next;
	u32 relaying;
	struct bnxt_re_gsi_recv recvs[];
};

static struct ib_sge bnxt_re_gsi_sge(const struct hca_pagedbuf *buf, u32 offset, u32 length)
{
	return (struct ib_sge){
		.addr = buf->chunks[offset >> PAGE_SHIFT].dma + offset_in_page(offset),
		.length = length,
		.lkey = BNXT_RE_DMA_LKEY,
	};
}

static void bnxt_re_gsi_addresses(struct ib_ud_header *header, const struct ib_global_route *grh,
				  const union ib_gid *sgid)
{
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

/* Makes the headers of the send at the head of the queue. */
int bnxt_re_p4_gsi_header(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
			  struct ib_sge *sge)
{
	const struct rdma_ah_attr *path = &to_bnxt_re_ah(ud_wr(wr)->ah)->base.attr;
	const struct ib_gid_attr *sgid = ud_wr(wr)->ah->sgid_attr;
	enum bnxt_re_network network = bnxt_re_gid_network(sgid);
	u32 offset = qp->sq.head * BNXT_RE_HEADER_ROOM;
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	bool v1 = network == BNXT_RE_NET_V1, v4 = network == BNXT_RE_NET_IPV4;
	__be16 type = htons(v1 ? ETH_P_IBOE : v4 ? ETH_P_IP : ETH_P_IPV6);
	struct ib_ud_header header;
	u8 smac[ETH_ALEN];
	int length = 0;
	u16 vlan;

	for (int i = 0; i < wr->num_sge; i++)
		length += wr->sg_list[i].length;
	if (rdma_read_gid_l2_fields(sgid, &vlan, smac) ||
	    ib_ud_header_init(length, false, true, vlan && vlan < VLAN_N_VID, v1,
			      v1 ? 0 : v4 ? 4 : 6, !v1, false, &header))
		return -EINVAL;

	memcpy(header.eth.dmac_h, path->roce.dmac, sizeof(header.eth.dmac_h));
	memcpy(header.eth.dmac_l, path->roce.dmac + 4, sizeof(header.eth.dmac_l));
	memcpy(header.eth.smac_h, smac, sizeof(header.eth.smac_h));
	memcpy(header.eth.smac_l, smac + 2, sizeof(header.eth.smac_l));
	if (header.vlan_present) {
		header.vlan.tag = htons(vlan);
		header.vlan.type = type;
	} else {
		header.eth.type = type;
	}
	header.udp.sport = htons(BNXT_RE_GSI_UDP_PORT);
	header.udp.dport = htons(ROCE_V2_UDP_DPORT);
	bnxt_re_gsi_addresses(&header, &path->grh, &sgid->gid);

	header.bth.solicited_event = !!(wr->send_flags & IB_SEND_SOLICITED);
	header.bth.pkey = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	header.bth.destination_qpn = IB_QP1;
	header.bth.psn = cpu_to_be32(++gsi->psn & BNXT_RE_PSN_MASK);
	header.deth.qkey = cpu_to_be32(IB_QP1_QKEY);
	header.deth.source_qpn = IB_QP1;

	length = ib_ud_header_pack(&header, hca_pagedbuf_at(&gsi->headers, offset));
	*sge = bnxt_re_gsi_sge(&gsi->headers, offset, length);
	return 0;
}

/* Puts a buffer of ours in place of the receive at the head of the queue. */
int bnxt_re_p4_gsi_buffer(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr,
			  struct ib_sge *sge)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;

	if (wr->num_sge != 1 || wr->sg_list->length < BNXT_RE_MAD_LENGTH)
		return -EINVAL;

	gsi->recvs[qp->rq.head].sge = *wr->sg_list;
	*sge = bnxt_re_gsi_sge(&gsi->frames, qp->rq.head * BNXT_RE_FRAME_ROOM,
			       BNXT_RE_FRAME_ROOM);
	return 0;
}

static enum rdma_network_type bnxt_re_frame_network(const struct bnxt_re_cqe *cqe)
{
	u32 flags = le32_to_cpu(cqe->raw.flags);

	if ((flags & BNXT_RE_RAW_UDP) != BNXT_RE_RAW_UDP)
		return RDMA_NETWORK_ROCE_V1;
	return flags & BNXT_RE_RAW_IPV6 ? RDMA_NETWORK_IPV6 : RDMA_NETWORK_IPV4;
}

/* Where the Ethernet header starts. A frame that we sent ourselves has a prefix. */
static u32 bnxt_re_frame_start(struct bnxt_re_qp *qp, u32 position)
{
	const u8 *port = to_bnxt_re_dev(qp->ibqp.device)->en->netdev->dev_addr;
	u32 offset = position * BNXT_RE_FRAME_ROOM;
	const u8 *frame = hca_pagedbuf_at(&qp->p4.gsi->frames, offset);
	const struct ethhdr *eth = (const void *)frame + BNXT_RE_LOOPBACK_PREFIX;

	if (!ether_addr_equal(frame, port) &&
	    (eth->h_proto == htons(ETH_P_IBOE) || eth->h_proto == htons(ETH_P_IP) ||
	     eth->h_proto == htons(ETH_P_IPV6)))
		offset += BNXT_RE_LOOPBACK_PREFIX;
	return offset;
}

/* Sends the network header and the MAD. An IPv4 header ends where a GRH would. */
static int bnxt_re_gsi_relay(struct bnxt_re_qp *qp, u32 position)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	struct bnxt_re_gsi_recv *recv = &gsi->recvs[position];
	enum rdma_network_type network = bnxt_re_frame_network(&recv->cqe);
	u32 length = network == RDMA_NETWORK_IPV4 ? sizeof(struct iphdr) : BNXT_RE_GRH;
	u32 header = bnxt_re_frame_start(qp, position) + ETH_HLEN;
	u32 mad = header + length + IB_BTH_BYTES + IB_DETH_BYTES +
		  (network == RDMA_NETWORK_ROCE_V1 ? 0 : sizeof(struct udphdr));
	struct ib_sge from[] = {
		bnxt_re_gsi_sge(&gsi->frames, header, length),
		bnxt_re_gsi_sge(&gsi->frames, mad, IB_MGMT_MAD_SIZE),
	};
	/* The relay's own GRH goes to the end of the frame's buffer. */
	struct ib_sge to[] = {
		bnxt_re_gsi_sge(&gsi->frames, (position + 1) * BNXT_RE_FRAME_ROOM - BNXT_RE_GRH,
				BNXT_RE_GRH),
		{ recv->sge.addr + BNXT_RE_GRH - length, length + IB_MGMT_MAD_SIZE,
		  recv->sge.lkey },
	};
	struct ib_recv_wr receive = { .wr_id = position, .sg_list = to, .num_sge = 2 };
	struct ib_ud_wr send = {
		.wr = { .sg_list = from, .num_sge = 2, .opcode = IB_WR_SEND },
		.ah = &gsi->ah.base.ibah,
		.remote_qpn = gsi->relay.hw.id,
		.remote_qkey = BNXT_RE_RELAY_QKEY,
	};

	return ib_post_recv(&gsi->relay.ibqp, &receive, NULL) ?:
	       ib_post_send(&gsi->relay.ibqp, &send.wr, NULL);
}

static bool bnxt_re_gsi_complete(struct bnxt_re_qp *qp, u32 position, struct ib_wc *wc)
{
	const struct bnxt_re_cqe *cqe = &qp->p4.gsi->recvs[position].cqe;
	const struct ethhdr *eth = hca_pagedbuf_at(&qp->p4.gsi->frames,
						   bnxt_re_frame_start(qp, position));
	u64 wr_id;

	if (!bnxt_re_rq_complete(&qp->rq, position, &wr_id))
		return false;

	*wc = (struct ib_wc){
		.wr_id = wr_id,
		.opcode = IB_WC_RECV,
		.byte_len = BNXT_RE_MAD_LENGTH,
		.qp = &qp->ibqp,
		.src_qp = 1,
		.port_num = 1,
		.wc_flags = IB_WC_GRH | IB_WC_WITH_SMAC | IB_WC_WITH_NETWORK_HDR_TYPE,
		.network_hdr_type = bnxt_re_frame_network(cqe),
	};
	memcpy(wc->smac, eth->h_source, ETH_ALEN);
	if (le16_get_bits(cqe->raw.kind, BNXT_RE_RAW_KIND) != BNXT_RE_RAW_KIND_ROCE)
		wc->status = IB_WC_GENERAL_ERR;
	if (cqe->raw.flags & cpu_to_le32(BNXT_RE_RAW_VLAN) &&
	    cqe->raw.vlan_proto == cpu_to_le16(ETH_P_8021Q))
		bnxt_re_wc_set_vlan(wc, le16_to_cpu(cqe->raw.vlan_tci));
	return true;
}

/* Relays the frames that wait, as far as the CQ of QP 1 has room for the outcome. */
static void bnxt_re_gsi_relay_more(struct bnxt_re_qp *qp)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(qp->ibqp.recv_cq);
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;

	while (gsi->waiting && gsi->relaying + 2 <= 2 * BNXT_RE_RELAY_WINDOW) {
		/* Frames use none of a poll's budget, so its own doorbell would come too late. */
		bnxt_re_cq_report(cq);
		if (bnxt_re_gsi_relay(qp, gsi->next)) {
			bnxt_re_qp_flush_on(qp, cq);
			return;
		}
		gsi->relaying += 2;
		gsi->waiting--;
		if (++gsi->next == qp->rq.positions)
			gsi->next = 0;
	}
}

/* A send or a receive of the relay has completed. */
void bnxt_re_p4_relay_completed(struct bnxt_re_qp *relay)
{
	struct bnxt_re_p4_gsi *gsi = relay->p4.gsi;

	if (gsi->relaying)
		gsi->relaying--;
	bnxt_re_gsi_relay_more(relay->p4.relays_for);
}

/* QP 1 or its relay has been reset. */
void bnxt_re_p4_gsi_rewind(struct bnxt_re_p4_gsi *gsi)
{
	gsi->waiting = 0;
	gsi->relaying = 0;
}

/* The frame at @position has arrived. The adapter fills the positions in order. */
static void bnxt_re_gsi_frame_arrived(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
				      u32 position)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;

	if (!gsi->waiting)
		gsi->next = position;
	else if (bnxt_re_wq_distance(&qp->rq, gsi->next, position) != gsi->waiting)
		return;

	gsi->recvs[position].cqe = *cqe;
	gsi->waiting++;
	bnxt_re_gsi_relay_more(qp);
}

/*
 * Takes a receive completion of QP 1 or of the relay, and returns whether it
 * wrote @wc. Every frame goes through the relay, which keeps them in order.
 */
bool bnxt_re_p4_gsi_receive(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
			    struct ib_wc *wc)
{
	u32 tag = le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG);
	u64 position;

	if (cqe->status || tag >= qp->rq.positions) {
		bnxt_re_qp_flush_on(qp, to_bnxt_re_cq(qp->ibqp.recv_cq));
		return false;
	}
	if (!qp->p4.relays_for) {
		bnxt_re_gsi_frame_arrived(qp, cqe, tag);
		return false;
	}
	if (!bnxt_re_rq_complete(&qp->rq, tag, &position))
		return false;

	bnxt_re_p4_relay_completed(qp);
	return bnxt_re_gsi_complete(qp->p4.relays_for, position, wc);
}

/* The relay follows QP 1 from state to state, and is told its keys each time. */
int bnxt_re_p4_gsi_modify(struct bnxt_re_qp *qp, const struct ib_qp_attr *attr, int mask)
{
	struct ib_qp_attr relayed = *attr;

	relayed.qkey = BNXT_RE_RELAY_QKEY;
	relayed.pkey_index = 0;
	relayed.port_num = 1;
	mask &= IB_QP_STATE | IB_QP_PKEY_INDEX | IB_QP_QKEY | IB_QP_SQ_PSN;
	if (mask & IB_QP_STATE && attr->qp_state == IB_QPS_INIT)
		mask |= IB_QP_PORT;
	if (mask & IB_QP_STATE && attr->qp_state == IB_QPS_RTR)
		mask |= IB_QP_PKEY_INDEX | IB_QP_QKEY;
	if (mask & IB_QP_STATE && attr->qp_state == IB_QPS_RTS)
		mask |= IB_QP_QKEY;
	return bnxt_re_modify_qp(&qp->p4.gsi->relay.ibqp, &relayed, mask, NULL);
}

static int bnxt_re_relay_create(struct bnxt_re_qp *qp, struct bnxt_re_qp *relay)
{
	struct ib_qp_init_attr init = {
		.send_cq = qp->ibqp.recv_cq,
		.recv_cq = qp->ibqp.recv_cq,
		/* A send may complete after its receive, and the next frame. */
		.cap.max_send_wr = 2 * qp->rq.positions,
		.cap.max_recv_wr = qp->rq.positions,
		.cap.max_send_sge = 2,
		.cap.max_recv_sge = 2,
		.sq_sig_type = IB_SIGNAL_ALL_WR,
		.qp_type = IB_QPT_UD,
	};
	int err;

	relay->ibqp.device = qp->ibqp.device;
	relay->ibqp.pd = qp->ibqp.pd;
	relay->ibqp.send_cq = init.send_cq;
	relay->ibqp.recv_cq = init.recv_cq;
	relay->ibqp.qp_type = IB_QPT_UD;
	relay->p4.gsi = qp->p4.gsi;
	relay->p4.relays_for = qp;
	err = bnxt_re_create_qp(&relay->ibqp, &init, NULL);
	if (err)
		relay->p4.relays_for = NULL;
	return err;
}

static int bnxt_re_relay_ah_create(struct bnxt_re_qp *qp, struct bnxt_re_p4_gsi *gsi)
{
	struct bnxt_re_cmd_create_ah req = {
		.hop_limit = 1,
		.sgid = cpu_to_le16(gsi->gid->hw.id),
		.flow = cpu_to_le32(BNXT_RE_AH_ANY_VLAN),
		.pd = cpu_to_le32(to_bnxt_re_pd(qp->ibqp.pd)->id),
	};
	int err;

	memcpy(req.dgid, &gsi->gid->gid, sizeof(req.dgid));
	memcpy(req.dmac, gsi->gid->mac, sizeof(req.dmac));
	err = bnxt_re_create(to_bnxt_re_dev(qp->ibqp.device), &gsi->ah.hw, CREATE_AH, &req);
	if (!err)
		gsi->ah.base.ibah.pd = qp->ibqp.pd;
	return err;
}

/* Takes the relay's entries, and the one that is being polled, from the spare ones. */
static void bnxt_re_relay_reserve(struct bnxt_re_cq *cq)
{
	guard(spinlock_irqsave)(&cq->sw.lock);

	cq->spare -= min(cq->spare, BNXT_RE_RELAY_WINDOW + 1U);
}

/* If this fails, bnxt_re_p4_gsi_destroy() undoes as much as was done. */
int bnxt_re_p4_gsi_create(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_p4_gsi *gsi;

	if (qp->ibqp.srq)
		return -EOPNOTSUPP;

	gsi = kvzalloc(struct_size(gsi, recvs, qp->rq.positions), GFP_KERNEL);
	if (!gsi)
		return -ENOMEM;

	qp->p4.gsi = gsi;
	bnxt_re_relay_reserve(to_bnxt_re_cq(qp->ibqp.recv_cq));
	gsi->gid = bnxt_re_first_gid_get(dev);
	if (!gsi->gid)
		return -EADDRNOTAVAIL;

	return hca_pagedbuf_alloc(dev->function, &gsi->headers,
				  qp->sq.positions * BNXT_RE_HEADER_ROOM, PAGE_SHIFT) ?:
	       hca_pagedbuf_alloc(dev->function, &gsi->frames,
				  qp->rq.positions * BNXT_RE_FRAME_ROOM, PAGE_SHIFT) ?:
	       bnxt_re_relay_create(qp, &gsi->relay) ?:
	       bnxt_re_relay_ah_create(qp, gsi);
}

/* QP 1 has been destroyed, and has left its CQs. */
void bnxt_re_p4_gsi_destroy(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	hca_hold_t hold;

	if (!gsi)
		return;

	if (gsi->ah.base.ibah.pd)
		bnxt_re_destroy(dev, &gsi->ah.hw);
	bnxt_re_pd_hold(qp->ibqp.pd, gsi->ah.hw.hold);
	if (gsi->relay.p4.relays_for)
		bnxt_re_destroy_qp(&gsi->relay.ibqp, NULL);
	if (gsi->gid)
		bnxt_re_gid_put(dev, gsi->gid);

	hold = qp->hw.hold | gsi->relay.hw.hold;
	hca_pagedbuf_free(dev->function, &gsi->frames, hold);
	hca_pagedbuf_free(dev->function, &gsi->headers, hold);
	kvfree(gsi);
}
