// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The frames that QP 1 of a P4 chip receives. Each lands in a buffer of ours, because
 * the length of its headers varies. The consumer's buffer is known only by its DMA
 * address, so the relay copies the network header and the MAD there, by sending them to
 * itself. The consumer gets its completion when the relay has received them.
 */

#include <linux/etherdevice.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pack.h>

#include "datapath/completion.h"
#include "datapath/wq.h"
#include "p4/gsi.h"
#include "p4/gsi_recv.h"
#include "verbs/flush.h"

#define BNXT_RE_GRH		sizeof(struct ib_grh)
#define BNXT_RE_MAD_LENGTH	(BNXT_RE_GRH + IB_MGMT_MAD_SIZE)
#define BNXT_RE_LOOPBACK_PREFIX	4

/**
 * bnxt_re_p4_gsi_prepare_recv() - provide our own buffer for the receive at the queue's head
 * @qp: QP 1
 * @wr: the consumer's receive, whose buffer this remembers
 * @sge: receives our buffer
 *
 * Context: The caller holds the receive queue's lock.
 * Return: 0, or -EINVAL unless @wr has one SGE with room for a GRH and a MAD.
 */
int bnxt_re_p4_gsi_prepare_recv(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr,
				struct ib_sge *sge)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;

	lockdep_assert_held(&qp->rq.lock);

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

/* Returns where a frame's Ethernet header starts. One that we sent ourselves has a prefix. */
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

/* The consumer expects an IPv4 header of @header_length bytes to end where a GRH would. */
static int bnxt_re_relay_post_recv(struct bnxt_re_p4_gsi *gsi, u32 position, u32 header_length)
{
	const struct ib_sge *consumer = &gsi->recvs[position].sge;
	u32 frame_end = (position + 1) * BNXT_RE_FRAME_ROOM;
	struct ib_sge sges[] = {
		/* The relay's own GRH is not wanted, and goes to the end of our buffer. */
		bnxt_re_gsi_sge(&gsi->frames, frame_end - BNXT_RE_GRH, BNXT_RE_GRH),
		{
			.addr = consumer->addr + BNXT_RE_GRH - header_length,
			.length = header_length + IB_MGMT_MAD_SIZE,
			.lkey = consumer->lkey,
		},
	};
	struct ib_recv_wr wr = { .wr_id = position, .sg_list = sges, .num_sge = 2 };

	return ib_post_recv(&gsi->relay.ibqp, &wr, NULL);
}

static int bnxt_re_relay_post_send(struct bnxt_re_p4_gsi *gsi, u32 header, u32 header_length,
				   u32 mad)
{
	struct ib_sge sges[] = {
		bnxt_re_gsi_sge(&gsi->frames, header, header_length),
		bnxt_re_gsi_sge(&gsi->frames, mad, IB_MGMT_MAD_SIZE),
	};
	struct ib_ud_wr wr = {
		.wr = { .sg_list = sges, .num_sge = 2, .opcode = IB_WR_SEND },
		.ah = &gsi->ah.base.ibah,
		.remote_qpn = gsi->relay.hw.id,
		.remote_qkey = BNXT_RE_RELAY_QKEY,
	};

	return ib_post_send(&gsi->relay.ibqp, &wr.wr, NULL);
}

/* Has the relay copy the network header and the MAD of the frame at @position. */
static int bnxt_re_gsi_relay(struct bnxt_re_qp *qp, u32 position)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	enum rdma_network_type network = bnxt_re_frame_network(&gsi->recvs[position].cqe);
	u32 header_length = network == RDMA_NETWORK_IPV4 ? sizeof(struct iphdr) : BNXT_RE_GRH;
	u32 header = bnxt_re_frame_start(qp, position) + ETH_HLEN;
	u32 mad = header + header_length + IB_BTH_BYTES + IB_DETH_BYTES;
	int err;

	if (network != RDMA_NETWORK_ROCE_V1)
		mad += sizeof(struct udphdr);

	err = bnxt_re_relay_post_recv(gsi, position, header_length);
	if (err)
		return err;

	return bnxt_re_relay_post_send(gsi, header, header_length, mad);
}

/* Relays the frames that wait, as far as the CQ of QP 1 has room for the relay's entries. */
static void bnxt_re_gsi_relay_more(struct bnxt_re_qp *qp)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(qp->ibqp.recv_cq);
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	int err;

	while (gsi->waiting && gsi->relaying + 2 <= 2 * BNXT_RE_RELAY_WINDOW) {
		/* A poll consumes any number of frames before it rings the CQ's doorbell. */
		bnxt_re_cq_update_ci(cq);
		err = bnxt_re_gsi_relay(qp, gsi->next);
		if (err) {
			bnxt_re_qp_error_polled(qp, cq);
			return;
		}

		gsi->relaying += 2;
		gsi->waiting--;
		gsi->next++;
		if (gsi->next == qp->rq.positions)
			gsi->next = 0;
	}
}

/**
 * bnxt_re_p4_relay_completed() - note that a send or a receive of the relay has completed
 * @relay: the relay
 *
 * Context: The caller holds the lock of QP 1's receive CQ.
 */
void bnxt_re_p4_relay_completed(struct bnxt_re_qp *relay)
{
	struct bnxt_re_p4_gsi *gsi = relay->p4.gsi;

	if (gsi->relaying)
		gsi->relaying--;
	bnxt_re_gsi_relay_more(relay->p4.relays_for);
}

/**
 * bnxt_re_p4_gsi_reset() - drop the frames that are on their way to the consumer
 * @qp: QP 1 or its relay, which has been reset
 *
 * Context: The caller holds the lock of QP 1's receive CQ.
 */
void bnxt_re_p4_gsi_reset(struct bnxt_re_qp *qp)
{
	qp->p4.gsi->waiting = 0;
	qp->p4.gsi->relaying = 0;
}

static void bnxt_re_gsi_frame_arrived(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
				      u32 position)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;

	/* The adapter fills the positions one after another, so any other is garbled. */
	if (!gsi->waiting)
		gsi->next = position;
	else if (bnxt_re_wq_distance(&qp->rq, gsi->next, position) != gsi->waiting)
		return;

	gsi->recvs[position].cqe = *cqe;
	gsi->waiting++;
	bnxt_re_gsi_relay_more(qp);
}

/* Makes the consumer's completion for the frame at @position, which has been relayed. */
static bool bnxt_re_gsi_complete(struct bnxt_re_qp *qp, u32 position, struct ib_wc *wc)
{
	struct bnxt_re_p4_gsi *gsi = qp->p4.gsi;
	const struct bnxt_re_cqe *cqe = &gsi->recvs[position].cqe;
	const struct ethhdr *eth = hca_pagedbuf_at(&gsi->frames, bnxt_re_frame_start(qp, position));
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

/**
 * bnxt_re_p4_gsi_poll_recv() - take a receive completion of QP 1 or of its relay
 * @qp: one of those two
 * @cqe: the adapter's entry
 * @wc: receives the consumer's completion, if one is due
 *
 * Every frame goes through the relay, even a bad one, so that the completions keep
 * the order of the receives.
 *
 * Context: The caller holds the lock of QP 1's receive CQ.
 * Return: Whether @wc has been written.
 */
bool bnxt_re_p4_gsi_poll_recv(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
			      struct ib_wc *wc)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(qp->ibqp.recv_cq);
	u32 tag = le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG);
	u64 position;

	lockdep_assert_held(&cq->sw.lock);

	if (cqe->status || tag >= qp->rq.positions) {
		bnxt_re_qp_error_polled(qp, cq);
		return false;
	}
	if (!qp->p4.relays_for) {
		bnxt_re_gsi_frame_arrived(qp, cqe, tag);
		return false;
	}

	/* The id of the relay's receive is the frame's position in QP 1. */
	if (!bnxt_re_rq_complete(&qp->rq, tag, &position))
		return false;

	bnxt_re_p4_relay_completed(qp);
	return bnxt_re_gsi_complete(qp->p4.relays_for, position, wc);
}
