// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A remote host that needs no connection: it keeps sending, or sends a burst of MADs. */
#include "core.h"
#include "transport.h"

#define INTERVAL_MS	5
#define MESSAGE_BYTES	64
#define MESSAGE_FILL	0x5a

#define GSI_QPN		1
#define GSI_QKEY	0x80010000
#define MAD_BYTES	256
#define MAX_MADS	65536
#define HOP_LIMIT	64

static u8 message[MESSAGE_BYTES];
static u64 *messages, *mads_delivered;

static bool is_connected(const struct rdma_qp *qp)
{
	return qp->type != RDMA_QP_UD && qp->can_receive;
}

static void fail(struct rdma_qp *qp, enum rdma_status why, bool reported)
{
	rdma_stop(qp, true);
	rdma_ops->failed(qp, why, reported);
}

/* The sequence numbers stay as they are, so that the QP's true peer can go on. */
static void send_to(struct rdma_qp *qp)
{
	struct rdma_wc wc = { .op = RDMA_SEND, .src_qpn = qp->dest_qpn };
	struct rdma_recv recv = {};

	if (!rdma_ops->next_recv(qp, &recv))
		return;
	++*messages;
	wc.length = min(sizeof(message), rdma_sgl_length(&recv.sgl));
	if (!sgl_copy(qp, &recv.sgl, message, wc.length, true))
		wc.status = RDMA_LOCAL_PROTECTION;
	rdma_ops->recv_done(qp, &recv, &wc);
	if (wc.status)
		fail(qp, wc.status, true);
}

static bool invites_writes(const struct rdma_mr *mr)
{
	return mr->valid && mr->can_invalidate && !mr->is_window && mr->length &&
	       mr->access & RDMA_ACCESS_REMOTE_WRITE;
}

static struct rdma_qp *way_into(const struct rdma_mr *mr)
{
	struct obj_kind *qps = rdma_ops->qps;

	for (struct rdma_qp *qp = obj_next(qps, NULL); qp; qp = obj_next(qps, qp))
		if (is_connected(qp) && qp->pd == mr->pd && qp->access & RDMA_ACCESS_REMOTE_WRITE)
			return qp;
	return NULL;
}

static void write_to(const struct rdma_mr *mr)
{
	struct rdma_sge target = { mr->iova, min(sizeof(message), mr->length), mr->key };
	struct rdma_qp *qp = way_into(mr);

	if (!qp)
		return;
	++*messages;
	if (!sge_copy(qp, &target, message, true))
		fail(qp, RDMA_REMOTE_OPERATION, false);
}

static void send_round(struct timer *timer)
{
	struct obj_kind *qps = rdma_ops->qps, *mrs = rdma_ops->mrs;

	timer_start(timer, INTERVAL_MS);
	if (fault_dead() || !pci_bus_master())
		return;
	for (struct rdma_qp *qp = obj_next(qps, NULL); qp; qp = obj_next(qps, qp))
		if (is_connected(qp))
			send_to(qp);
	for (struct rdma_mr *mr = obj_next(mrs, NULL); mr; mr = obj_next(mrs, mr))
		if (invites_writes(mr))
			write_to(mr);
}

const char *peer_control(int argc, char **argv)
{
	static struct timer round = { .fn = send_round };

	if (argc == 2 && !strcmp(argv[1], "start"))
		timer_start(&round, 0);
	else if (argc == 2 && !strcmp(argv[1], "stop"))
		timer_cancel(&round);
	else
		return "usage: peer start|stop";
	return NULL;
}

/* The port seems to have sent it to itself. */
static struct rdma_packet *new_mad(const u8 *gid)
{
	/* Base version 1, a vendor's class, its version 1, and a method that wants no answer. */
	static const u8 header[] = { 1, 0x0f, 1, 0x03 };
	struct rdma_packet *mad = packet_new(MAD_BYTES);

	mad->type = RDMA_QP_UD;
	mad->op = RDMA_SEND;
	mad->src_qpn = GSI_QPN;
	mad->dest_qpn = GSI_QPN;
	mad->qkey = GSI_QKEY;
	mad->length = MAD_BYTES;
	mad->path.vlan = RDMA_NO_VLAN;
	mad->path.hop_limit = HOP_LIMIT;
	memcpy(mad->path.smac, adapter_mac, sizeof(adapter_mac));
	memcpy(mad->path.dmac, adapter_mac, sizeof(adapter_mac));
	memcpy(mad->path.sgid, gid, sizeof(mad->path.sgid));
	memcpy(mad->path.dgid, gid, sizeof(mad->path.dgid));
	memcpy(mad->payload, header, sizeof(header));
	return mad;
}

const char *peer_send_mads(const char *count)
{
	const u8 *gid = rdma_ops->untagged_gid();
	u64 before = rdma_rx[RDMA_OWN_PORT].total_messages;
	struct rdma_packet *mad;
	u64 left;

	if (!parse_number(count, &left) || left > MAX_MADS)
		return "N is at most 65536";
	if (!gid || !rdma_ops->find_qp(GSI_QPN))
		return "there is no QP 1, or no GID";

	mad = new_mad(gid);
	for (; left; left--)
		free(respond(mad));
	free(mad);
	*mads_delivered += rdma_rx[RDMA_OWN_PORT].total_messages - before;
	return NULL;
}

void peer_init(void)
{
	memset(message, MESSAGE_FILL, sizeof(message));
	messages = counter("peer.messages");
	mads_delivered = counter("peer.mads");
}
