// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Work queues: their doorbells, receive entries, completions and flushes. */
#include "erdma.h"

#define DOORBELL_INDEX	GENMASK(15, 0)
#define DOORBELL_QP	GENMASK(51, 32)

enum { OPCODE_RECEIVE = 4, OPCODE_WRITTEN = 5, OPCODE_INVALIDATED = 6, OPCODE_IMMEDIATE = 12 };

enum {
	SYNDROME_GENERAL = 1,
	SYNDROME_RECEIVE_KEY = 3,	/* then range, rights and PD */
	SYNDROME_SEND_FORMAT = 8,
	SYNDROME_SEND_KEY = 10,		/* likewise */
	SYNDROME_FLUSHED = 15,
	SYNDROME_RETRIES = 16,
};

enum { WORD_QP, WORD_IMMEDIATE, WORD_LENGTH, WORD_SOURCE = 5 };

struct receive_entry {
	u16 end;
	u16 unused;
	u32 qpn;
	u64 padding;
	struct rdma_sge sge;
};

static struct erdma_qp *to_qp(struct rdma_qp *rdma)
{
	return container_of(rdma, struct erdma_qp, rdma);
}

static u8 syndrome(const struct rdma_qp *qp, enum rdma_status status, enum erdma_queue queue)
{
	static const u8 causes[] = {
		[RDMA_KEY_RANGE] = 1, [RDMA_KEY_ACCESS] = 2, [RDMA_KEY_PD] = 3,
	};
	u8 first = queue == QUEUE_SEND ? SYNDROME_SEND_KEY : SYNDROME_RECEIVE_KEY;

	switch (status) {
	case RDMA_OK:
		return 0;
	case RDMA_FLUSHED:
		return SYNDROME_FLUSHED;
	case RDMA_LOCAL_PROTECTION:
		return first + causes[qp->key_fault];
	case RDMA_LOCAL_LENGTH:
		return first + causes[RDMA_KEY_RANGE];
	case RDMA_LOCAL_OPERATION:
		return SYNDROME_SEND_FORMAT;
	case RDMA_REMOTE_ACCESS:
		return SYNDROME_RECEIVE_KEY;
	case RDMA_RETRY_EXCEEDED:
	case RDMA_RNR_EXCEEDED:
		return SYNDROME_RETRIES;
	default:
		return SYNDROME_GENERAL;
	}
}

static bool next_send(struct rdma_qp *rdma, struct rdma_wr *wr)
{
	struct erdma_qp *qp = to_qp(rdma);

	if (qp->sq.fetched == qp->sq.rung)
		return false;
	erdma_fetch_send(qp, qp->sq.rung, wr);
	return true;
}

static void send_done(struct rdma_qp *rdma, const struct rdma_wr *wr)
{
	struct erdma_work_queue *sq = &to_qp(rdma)->sq;
	struct erdma_completion done = {
		.queue = QUEUE_SEND,
		.opcode = wr->tag[TAG_OPCODE],
		.syndrome = syndrome(rdma, wr->status, QUEUE_SEND),
		.index = wr->tag[TAG_INDEX],
		.words = { [WORD_QP] = rdma->qpn, [WORD_LENGTH] = wr->length },
	};

	if (!wr->signaled && !wr->status)
		return;
	sq->reported = wr->tag[TAG_END];
	erdma_cq_push(sq->cq, &done);
}

static void read_receive(struct erdma_qp *qp, u16 index, struct receive_entry *entry)
{
	dma_read(erdma_slot_addr(&qp->rq.buffer, index), entry, sizeof(*entry), "a receive");
	expect(entry->end == (u16)(index + 1) && entry->qpn == qp->rdma.qpn,
	       "receive slot %u of qp %u is labelled %u of qp %u", index, qp->rdma.qpn,
	       entry->end - 1, entry->qpn);
}

static void fetch_receive(struct erdma_qp *qp, struct rdma_recv *recv)
{
	struct receive_entry entry;

	recv->tag[TAG_INDEX] = qp->rq.fetched;
	read_receive(qp, qp->rq.fetched++, &entry);
	recv->sgl.count = 1;
	recv->sgl.sge[0] = entry.sge;
}

static bool next_recv(struct rdma_qp *rdma, struct rdma_recv *recv)
{
	struct erdma_qp *qp = to_qp(rdma);

	if (qp->rq.fetched == qp->rq.rung)
		return false;
	fetch_receive(qp, recv);
	return true;
}

static void recv_done(struct rdma_qp *rdma, const struct rdma_recv *recv, const struct rdma_wc *wc)
{
	struct erdma_work_queue *rq = &to_qp(rdma)->rq;
	struct erdma_completion done = {
		.queue = QUEUE_RECEIVE,
		.opcode = OPCODE_RECEIVE,
		.syndrome = syndrome(rdma, wc->status, QUEUE_RECEIVE),
		.index = recv->tag[TAG_INDEX],
		.words = { [WORD_QP] = rdma->qpn, [WORD_LENGTH] = wc->length },
		.solicited = wc->solicited,
	};

	if (wc->op == RDMA_SEND_INV) {
		done.opcode = OPCODE_INVALIDATED;
		done.words[WORD_IMMEDIATE] = wc->imm;
	} else if (wc->op != RDMA_SEND) {
		done.opcode = wc->op == RDMA_SEND_IMM ? OPCODE_IMMEDIATE : OPCODE_WRITTEN;
		/* The one little-endian word of a completion. */
		done.words[WORD_IMMEDIATE] = __builtin_bswap32(wc->imm);
	}
	if (rdma->type == RDMA_QP_UD && !wc->status) {
		done.words[WORD_LENGTH] += RDMA_GRH_SIZE;
		done.words[WORD_SOURCE] = FIELD_PREP(BIT(31), !rdma_gid_is_ipv4(wc->path.dgid)) |
					  FIELD_PREP(GENMASK(27, 20), wc->path.service_level) |
					  wc->src_qpn;
	}
	rq->reported = rq->fetched;
	erdma_cq_push(rq->cq, &done);
}

/* A flush command can be overtaken by a later flush, or overtake a doorbell. */
static bool before(const struct erdma_work_queue *wq, u16 end)
{
	return wq->fetched != end && (u16)(end - wq->fetched) <= wq->buffer.depth;
}

void erdma_flush(struct erdma_qp *qp, u16 sq_end, u16 rq_end)
{
	const struct rdma_wc flushed = { .status = RDMA_FLUSHED };

	while (before(&qp->sq, sq_end)) {
		struct rdma_wr wr = {};

		erdma_fetch_send(qp, sq_end, &wr);
		wr.status = RDMA_FLUSHED;
		send_done(&qp->rdma, &wr);
	}
	while (before(&qp->rq, rq_end)) {
		struct rdma_recv recv;

		fetch_receive(qp, &recv);
		recv_done(&qp->rdma, &recv, &flushed);
	}
}

/* What is posted from now on stays on the ring until a flush command. */
void erdma_qp_stop(struct erdma_qp *qp)
{
	qp->stopped = true;
	rdma_stop(&qp->rdma, true);
	erdma_flush(qp, qp->sq.rung, qp->rq.rung);
}

static void failed(struct rdma_qp *rdma, enum rdma_status why, bool reported)
{
	if (!reported)
		erdma_async_event(why == RDMA_REMOTE_ACCESS ? EVENT_QP_ACCESS : EVENT_QP_FATAL,
				  rdma->qpn);
	erdma_qp_stop(to_qp(rdma));
}

const struct rdma_ops erdma_rdma_ops = {
	.qps = &erdma_qps,
	.mrs = &erdma_mrs,
	.find_mr = erdma_find_mr,
	.find_qp = erdma_find_qp,
	.has_gid = erdma_has_gid,
	.untagged_gid = erdma_first_gid,
	.next_send = next_send,
	.next_recv = next_recv,
	.send_done = send_done,
	.recv_done = recv_done,
	.failed = failed,
};

static bool advance(struct erdma_qp *qp, struct erdma_work_queue *wq, u64 value, u32 most)
{
	u16 index = value, added = index - wq->rung;

	if (qp->in_kernel) {
		trace_begin("db", wq == &qp->sq ? "SQ_DOORBELL" : "RQ_DOORBELL", &value,
			    sizeof(value));
		trace_value("index", 0, DOORBELL_INDEX);
		trace_id("qp", 0, DOORBELL_QP, &erdma_qps);
		trace_end();
	}
	erdma_record_check(&wq->record, value);
	if (!expect(added && added <= most, "the doorbell of %s of qp %u goes from %u to %u",
		    wq->record.queue, qp->rdma.qpn, wq->rung, index))
		return false;
	wq->rung = index;
	/* A driver that has given up on the adapter completes requests by itself. */
	return !fault_dead() &&
	       expect((u16)(index - wq->reported) <= wq->buffer.depth,
		      "%s of qp %u overruns: its %u slots hold %u to %u", wq->record.queue,
		      qp->rdma.qpn, wq->buffer.depth, wq->reported, index);
}

void erdma_send_doorbell(struct erdma_qp *qp, u64 value)
{
	if (expect(!(value & ~(DOORBELL_INDEX | DOORBELL_QP)),
		   "send doorbell %#llx sets reserved bits", value) &&
	    advance(qp, &qp->sq, value, qp->sq.buffer.depth))
		rdma_kick(&qp->rdma);
}

/*
 * The doorbell is the head of the entry, with whatever the provider's heap left
 * in its unused bits. No vendor software rings once for several receives.
 */
void erdma_receive_doorbell(struct erdma_qp *qp, u64 value)
{
	struct receive_entry entry;

	if (!advance(qp, &qp->rq, value, 1))
		return;
	/* A flush may have overtaken the doorbell, and freed the slot. */
	if (qp->stopped)
		return;
	read_receive(qp, value - 1, &entry);
	expect(get_le(&entry, sizeof(value)) == value,
	       "receive doorbell %#llx is not the head of its entry", value);
	if (qp->in_kernel) {
		trace_begin("rq", "RECEIVE", &entry, sizeof(entry));
		qp->rq.wrapped |= qp->rq.rung > qp->rq.buffer.depth;
		if (qp->rq.wrapped)
			trace_reused();
		trace_value("index", 0, DOORBELL_INDEX);
		trace_id("qp", 0, DOORBELL_QP, &erdma_qps);
		trace_address("address", 16, ~0ULL);
		trace_id("key", 28, GENMASK(31, 8), &erdma_mrs);
		trace_end();
	}
	rdma_recv_posted();
}
