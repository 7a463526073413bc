// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The send side of a QP. */
#include "transport.h"

#define RETRY_INTERVAL_MS	20
#define RNR_FOR_EVER		7
/* How many times retry_ms another model may take to answer at all. */
#define SILENCE_FACTOR		10

const struct rdma_ops *rdma_ops;
struct rdma_traffic rdma_tx[RDMA_PORTS], rdma_rx[RDMA_PORTS];

/* Far longer than on a wire: an emulated guest is slow to get ready. */
static u64 retry_ms = 2000;

/* Some of the QPs that wait for a receive; the others retry on their timers. */
static u32 starved[64];
static unsigned int starved_count;

void rdma_init(const struct rdma_ops *ops)
{
	rdma_ops = ops;
	option("retry_ms", &retry_ms);
	loss_init();
}

u32 rdma_packets(const struct rdma_qp *qp, u32 length)
{
	return max(div_round_up(length, rdma_mtu(qp)), 1);
}

struct rdma_packet *packet_new(size_t size)
{
	struct rdma_packet *packet = zalloc(sizeof(*packet) + size);

	packet->size = size;
	return packet;
}

void traffic_add(struct rdma_traffic *traffic, enum rdma_op op, u32 bytes)
{
	traffic->messages[op]++;
	traffic->bytes[op] += bytes;
	traffic->total_messages++;
	traffic->total_bytes += bytes;
}

static void forget_request(struct rdma_qp *qp)
{
	free(qp->request);
	qp->request = NULL;
	qp->awaiting = false;
	timer_cancel(&qp->timer);
}

void rdma_stop(struct rdma_qp *qp, bool flush)
{
	bool in_flight = qp->request;

	qp->can_send = false;
	qp->can_receive = false;
	forget_request(qp);
	if (in_flight && flush) {
		qp->wr.status = RDMA_FLUSHED;
		rdma_ops->send_done(qp, &qp->wr);
	}
}

static void complete(struct rdma_qp *qp, enum rdma_status status)
{
	forget_request(qp);
	qp->wr.status = status;
	rdma_ops->send_done(qp, &qp->wr);
	if (status) {
		debug("qp %u: request with opcode %d ends with status %d", qp->qpn, qp->wr.op,
		      status);
		rdma_stop(qp, false);
		rdma_ops->failed(qp, status, true);
	}
	rdma_kick(qp);
}

static bool fetches(enum rdma_op op)
{
	return op >= RDMA_READ && op <= RDMA_FETCH_ADD;
}

/* The reserved local key has no remote rights, and Alibaba's driver reads into it. */
static bool sink_permits(struct rdma_qp *qp, const struct rdma_sgl *sink, u32 bytes)
{
	const struct rdma_mr *mr;

	if (!qp->sinks_are_remote || !rdma_is_read(qp->wr.op))
		return true;
	mr = rdma_ops->find_mr(sink->sge[0].key);
	return (mr && mr->any_pd) || sgl_permits(qp, sink, bytes, RDMA_ACCESS_REMOTE_WRITE);
}

/* Stores the first @bytes of an answer behind what has arrived before. */
static bool store_answer(struct rdma_qp *qp, const struct rdma_packet *answer, u32 bytes)
{
	struct rdma_sgl rest = qp->wr.sgl;

	sgl_skip(&rest, qp->fetched);
	if (!sink_permits(qp, &rest, bytes))
		return false;
	qp->fetched += bytes;
	rdma_rx[answer->requester_port].total_bytes += bytes;
	return sgl_copy(qp, &rest, (u8 *)answer->payload, bytes, true);
}

static enum rdma_status finish_request(struct rdma_qp *qp)
{
	const struct rdma_wr *wr = &qp->wr;

	if (qp->type == RDMA_QP_RC)
		qp->sq_psn = (qp->sq_psn + rdma_packets(qp, wr->length)) & RDMA_PSN_MASK;
	traffic_add(&rdma_tx[qp->request->requester_port], wr->op, qp->request->size);
	if (wr->op == RDMA_READ_INV && !key_invalidate(qp, wr->sgl.sge[0].key))
		return RDMA_LOCAL_PROTECTION;
	return RDMA_OK;
}

static void accept_answer(struct rdma_qp *qp, const struct rdma_packet *answer)
{
	enum rdma_status status = answer->status;
	u32 arrived = 0;
	bool cut;

	cut = !status && loss_cuts_answer(qp, answer, &arrived);
	if (!status && !store_answer(qp, answer, arrived))
		status = RDMA_LOCAL_PROTECTION;
	if (!status)
		status = cut ? loss_read_again(qp, arrived) : finish_request(qp);

	if (status || !cut) {
		complete(qp, status);
		return;
	}
	qp->awaiting = false;
	timer_start(&qp->timer, 0);
}

void requester_answered(const struct rdma_packet *answer)
{
	struct rdma_qp *qp = rdma_ops->find_qp(answer->dest_qpn);
	bool rnr = answer->kind == PACKET_RNR;

	if (!qp || !qp->request || qp->request->serial != answer->serial || fault_dead())
		return;
	if (answer->kind == PACKET_ANSWER) {
		accept_answer(qp, answer);
		return;
	}

	rdma_retries.rnr_naks += rnr;
	if (rnr && qp->rnr_retry == RNR_FOR_EVER)
		qp->give_up = now_us() + retry_ms * 1000;
	if (now_us() > qp->give_up) {
		complete(qp, rnr ? RDMA_RNR_EXCEEDED : RDMA_RETRY_EXCEEDED);
		return;
	}
	if (rnr && starved_count < ARRAY_SIZE(starved))
		starved[starved_count++] = qp->qpn;
	qp->awaiting = false;
	timer_start(&qp->timer, RETRY_INTERVAL_MS);
}

void rdma_recv_posted(void)
{
	while (starved_count) {
		struct rdma_qp *qp = rdma_ops->find_qp(starved[--starved_count]);

		if (qp && qp->request && !qp->awaiting)
			timer_start(&qp->timer, 0);
	}
}

static void transmit(struct rdma_qp *qp)
{
	enum rdma_port port = rdma_ops->choose_port ? rdma_ops->choose_port(qp) : RDMA_OWN_PORT;
	struct rdma_packet *answer = NULL;

	qp->request->requester_port = port;
	qp->request->responder_port = port;
	if (qp->type == RDMA_QP_UD && loss_takes_datagram(qp->request)) {
		debug("qp %u: a datagram is lost", qp->qpn);
	} else if (!wire_connected() || is_addressed_here(qp->request)) {
		answer = respond(qp->request);
	} else if (!rdma_port_is_up(port)) {
		answer = respond_lost(qp->request);
	} else {
		(port == RDMA_OWN_PORT ? wire_send : sibling_send)(qp->request);
		qp->awaiting = true;
		timer_start(&qp->timer, SILENCE_FACTOR * retry_ms);
	}

	if (answer) {
		requester_answered(answer);
		free(answer);
	} else if (qp->type == RDMA_QP_UD && qp->request) {
		traffic_add(&rdma_tx[port], qp->wr.op, qp->wr.length);
		qp->sq_psn = (qp->sq_psn + 1) & RDMA_PSN_MASK;
		complete(qp, RDMA_OK);
	}
}

static void address(const struct rdma_qp *qp, const struct rdma_wr *wr, struct rdma_packet *p)
{
	static u64 serial;
	bool datagram = qp->type == RDMA_QP_UD;

	p->serial = ++serial;
	p->type = qp->type;
	p->op = wr->op;
	p->path = datagram ? wr->path : qp->path;
	if (all_zero(p->path.smac, sizeof(adapter_mac)))
		memcpy(p->path.smac, adapter_mac, sizeof(adapter_mac));
	p->src_qpn = qp->qpn;
	p->dest_qpn = datagram ? wr->dest_qpn : qp->dest_qpn;
	p->psn = qp->sq_psn;
	p->tcp_ack = qp->rq_psn;
	p->mtu = rdma_mtu(qp);
	/* A request may not name a controlled Q_Key: the QP's own is sent instead. */
	p->qkey = wr->qkey & BIT(31) ? qp->qkey : wr->qkey;
	p->imm = wr->imm;
	p->rkey = wr->rkey;
	p->length = wr->length;
	p->remote_addr = wr->remote_addr;
	p->compare = wr->compare;
	p->swap_add = wr->swap_add;
	p->solicited = wr->solicited;
}

/* Leaves qp->request set if the work request needs the wire. */
static enum rdma_status prepare(struct rdma_qp *qp, struct rdma_wr *wr)
{
	u64 length = wr->is_inline ? wr->length : rdma_sgl_length(&wr->sgl);
	bool datagram = qp->type == RDMA_QP_UD;

	if (wr->status || wr->op == RDMA_NOP)
		return wr->status;
	if (wr->op == RDMA_LOCAL_INV)
		return key_invalidate(qp, wr->imm) ? RDMA_OK : RDMA_LOCAL_PROTECTION;
	if (datagram && wr->op != RDMA_SEND && wr->op != RDMA_SEND_IMM)
		return RDMA_LOCAL_OPERATION;
	if (length > (datagram ? rdma_mtu(qp) : RDMA_MAX_MESSAGE))
		return RDMA_LOCAL_LENGTH;
	if ((wr->op == RDMA_CMP_SWAP || wr->op == RDMA_FETCH_ADD) && length != sizeof(u64))
		return RDMA_LOCAL_LENGTH;

	wr->length = length;
	qp->request = packet_new(fetches(wr->op) ? 0 : length);
	qp->give_up = now_us() + retry_ms * 1000;
	qp->fetched = 0;
	address(qp, wr, qp->request);
	if (wr->is_inline)
		memcpy(qp->request->payload, wr->data, qp->request->size);
	else if (!sgl_copy(qp, &wr->sgl, qp->request->payload, qp->request->size, false))
		return RDMA_LOCAL_PROTECTION;
	return loss_cross_request(qp);
}

static void step(struct timer *timer)
{
	struct rdma_qp *qp = container_of(timer, struct rdma_qp, timer);
	enum rdma_status status;

	if (fault_dead() || !pci_bus_master())
		return;
	if (qp->awaiting) {
		complete(qp, RDMA_RETRY_EXCEEDED);
		return;
	}
	if (!qp->request) {
		memset(&qp->wr, 0, sizeof(qp->wr));
		if (!qp->can_send || !rdma_ops->next_send(qp, &qp->wr))
			return;
		status = prepare(qp, &qp->wr);
		if (status || !qp->request) {
			complete(qp, status);
			return;
		}
	}
	transmit(qp);
}

void rdma_kick(struct rdma_qp *qp)
{
	qp->timer.fn = step;
	if (qp->can_send && !qp->timer.pending)
		timer_start(&qp->timer, 0);
}
