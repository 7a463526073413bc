// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The send queue: WQEs in, completions out. */
#include "bnxt.h"

#define STATUS_BAD_KEY_OPERATION 5

enum { TAG_POSITION, TAG_END };

static const struct {
	bool exists;
	enum rdma_op op;
	u8 slots;	/* 0 if the WQE says how many */
} ops[256] = {
	[WQE_SEND] = { true, RDMA_SEND, 0 },
	[WQE_SEND_IMM] = { true, RDMA_SEND_IMM, 0 },
	[WQE_SEND_INV] = { true, RDMA_SEND_INV, 0 },
	[WQE_WRITE] = { true, RDMA_WRITE, 0 },
	[WQE_WRITE_IMM] = { true, RDMA_WRITE_IMM, 0 },
	[WQE_READ] = { true, RDMA_READ, 0 },
	[WQE_CMP_SWAP] = { true, RDMA_CMP_SWAP, HEAD_SLOTS + 1 },
	[WQE_FETCH_ADD] = { true, RDMA_FETCH_ADD, HEAD_SLOTS + 1 },
	[WQE_INVALIDATE] = { true, RDMA_LOCAL_INV, HEAD_SLOTS },
	[WQE_REGISTER] = { true, RDMA_NOP, HEAD_SLOTS },
	[WQE_BIND] = { true, RDMA_NOP, HEAD_SLOTS },
};

static const struct {
	u8 code;
	enum error_word counter;
} errors[] = {
	[RDMA_LOCAL_LENGTH] = { 2, ERRORS_LOCAL_OPERATION },
	[RDMA_LOCAL_OPERATION] = { 3, ERRORS_LOCAL_OPERATION },
	[RDMA_LOCAL_PROTECTION] = { 4, ERRORS_LOCAL_PROTECTION },
	[RDMA_REMOTE_INVALID] = { 6, ERRORS_REMOTE_INVALID },
	[RDMA_REMOTE_ACCESS] = { 7, ERRORS_REMOTE_ACCESS },
	[RDMA_REMOTE_OPERATION] = { 8, ERRORS_REMOTE_OPERATION },
	[RDMA_RNR_EXCEEDED] = { 9, ERRORS_RETRIES_SPENT },
	[RDMA_RETRY_EXCEEDED] = { 10, ERRORS_RETRIES_SPENT },
};

/* In the error state software goes on filling and flushing the ring by itself. */
void send_doorbell(struct qp *qp, u64 value)
{
	if (qp->state != QP_ERROR && queue_produce_to(&qp->sq, value, "SQ doorbell"))
		rdma_kick(&qp->core);
}

/* The key and address of an empty SGE may be left over from an earlier WQE. */
void sgl_from_wqe(struct rdma_sgl *sgl, const struct wqe *wqe, unsigned int count)
{
	sgl->count = 0;
	for (const struct wqe_sge *sge = wqe->sge; sge < wqe->sge + count; sge++)
		if (sge->length)
			sgl->sge[sgl->count++] = (struct rdma_sge){
				.addr = sge->address, .length = sge->length, .key = sge->key,
			};
}

/* Returns the WQE's slots, or 0 if it is malformed. */
static unsigned int fetch(struct qp *qp, struct wqe *wqe)
{
	bool variable = qp->flags & QP_VARIABLE_WQES;
	u64 most = variable ? min(sizeof(*wqe) / SLOT, qp->sq.produced - qp->fetched) :
			      STATIC_SLOTS;
	unsigned int slots;

	queue_read(&qp->sq, qp->fetched, wqe, 1);
	slots = ops[wqe->op].slots ?: wqe->slots;
	if (!qp_well_formed(qp, ops[wqe->op].exists, wqe, "is unknown") ||
	    !qp_well_formed(qp, slots >= HEAD_SLOTS && slots <= most, wqe, "has the wrong size"))
		return 0;
	queue_read(&qp->sq, qp->fetched, wqe, slots);
	record_send(qp, wqe, slots);
	qp->fetched += variable ? slots : 1;
	return slots;
}

static bool decode_payload(struct qp *qp, const struct wqe *wqe, unsigned int slots,
			   struct rdma_wr *wr)
{
	if (!(wqe->flags & WQE_INLINE)) {
		sgl_from_wqe(&wr->sgl, wqe, slots - HEAD_SLOTS);
		wr->length = rdma_sgl_length(&wr->sgl);
		return qp_well_formed(qp, ops[wqe->op].slots || wr->length == wqe->send.length, wqe,
				      "has a length that is not its SGEs'");
	}
	if (!qp_well_formed(qp, wr->op < RDMA_READ &&
			    div_round_up(wqe->send.length, SLOT) == slots - HEAD_SLOTS, wqe,
			    "has inline data that does not suit its type or size"))
		return false;
	wr->is_inline = true;
	wr->length = wqe->send.length;
	memcpy(wr->data, wqe->sge, wr->length);
	return true;
}

static bool decode_datagram(struct qp *qp, const struct wqe *wqe, struct rdma_wr *wr)
{
	const struct ah *ah;

	/* Raw QPs only receive here; no provider tells how they would send. */
	if (qp->type == QP_RAW)
		return false;
	/* The vendor's driver starts P4's QP 1 with an empty send, which makes no frame. */
	if (qp->type == QP_RAW_QP1 && wr->op == RDMA_SEND && !wr->length) {
		wr->op = RDMA_NOP;
		return true;
	}
	if (qp->type == QP_RAW_QP1)
		return qp_well_formed(qp, wr->op == RDMA_SEND && wqe->word & RAW_ADD_ICRC &&
				      raw_parse_frame(wr), wqe, "holds no RoCE frame");

	ah = obj_find(&ahs, wqe->send.ah);
	if (wr->op > RDMA_SEND_IMM ||
	    !qp_well_formed(qp, ah && ah->pd == qp->core.pd, wqe, "names no AH of its PD"))
		return false;
	wr->path = ah->path;
	wr->dest_qpn = wqe->send.qpn;
	wr->qkey = wqe->send.qkey;
	return true;
}

static bool decode_local(struct qp *qp, const struct wqe *wqe)
{
	if (!qp_well_formed(qp, chip->generation != P4 || wqe->flags & WQE_FENCE_ALL, wqe,
			    "lacks the fence that P4 needs"))
		return false;
	if (wqe->op == WQE_BIND)
		return qp_well_formed(qp, key_bind(&qp->core, wqe), wqe, "is no legal bind");
	return wqe->op == WQE_INVALIDATE ||
	       (qp->flags & QP_MAY_REGISTER && key_register_fast(qp->core.pd, wqe));
}

static void decode_target(const struct wqe *wqe, struct rdma_wr *wr)
{
	if (wqe->op == WQE_CMP_SWAP || wqe->op == WQE_FETCH_ADD) {
		wr->rkey = wqe->word;
		wr->remote_addr = wqe->atomic.address;
		wr->swap_add = wqe->atomic.operand;
		wr->compare = wqe->atomic.compare;
	} else {
		wr->rkey = wqe->rdma.key;
		wr->remote_addr = wqe->rdma.address;
	}
}

static bool decode(struct qp *qp, const struct wqe *wqe, unsigned int slots, struct rdma_wr *wr)
{
	bool local = ops[wqe->op].slots == HEAD_SLOTS;

	wr->op = ops[wqe->op].op;
	wr->signaled = wqe->flags & WQE_SIGNALED || qp->flags & QP_SIGNALS_ALL;
	wr->solicited = wqe->flags & WQE_SOLICITED;
	wr->imm = wqe->word;
	if (!local && !decode_payload(qp, wqe, slots, wr))
		return false;
	if (qp->type != QP_RC)
		return decode_datagram(qp, wqe, wr);

	psn_check(qp, wqe, wr->tag[TAG_POSITION], local ? 0 : rdma_packets(&qp->core, wr->length));
	if (local)
		return decode_local(qp, wqe);
	decode_target(wqe, wr);
	return true;
}

/* Reads again whatever the ring has where the table says that the request with @psn is. */
bool send_find(struct rdma_qp *core, u32 psn, struct rdma_wr *wr, u32 *first_psn)
{
	struct qp *qp = to_qp(core);
	struct wqe wqe = {};
	unsigned int slots;
	u64 position;

	if (!psn_find(qp, psn, &position, first_psn))
		return false;

	queue_read(&qp->sq, position, &wqe, 1);
	slots = ops[wqe.op].slots ?: wqe.slots;
	if (!ops[wqe.op].exists || slots < HEAD_SLOTS || slots > sizeof(wqe) / SLOT)
		return false;

	queue_read(&qp->sq, position, &wqe, slots);
	*wr = (struct rdma_wr){ .op = ops[wqe.op].op };
	decode_target(&wqe, wr);
	return decode_payload(qp, &wqe, slots, wr);
}

bool send_next(struct rdma_qp *core, struct rdma_wr *wr)
{
	struct qp *qp = to_qp(core);
	struct wqe wqe = {};
	unsigned int slots;

	if (qp->fetched == qp->sq.produced || qp->shaper.pause.pending)
		return false;
	wr->tag[TAG_POSITION] = qp->fetched;
	slots = fetch(qp, &wqe);
	wr->tag[TAG_END] = qp->fetched;
	if (!slots || !decode(qp, &wqe, slots, wr))
		wr->status = RDMA_LOCAL_OPERATION;
	return true;
}

/*
 * The index counts WQEs, this one included, modulo the size of the ring. For a
 * WQE of variable size that failed, it is the WQE's first slot instead.
 */
void send_done(struct rdma_qp *core, const struct rdma_wr *wr)
{
	struct qp *qp = to_qp(core);
	struct cqe cqe = { .send.handle = qp->handle };

	qp->sq.consumed = wr->tag[TAG_END];
	cqe.send.sq_index = ++qp->completed % qp->sq.size;
	if (wr->status) {
		cqe.status = wr->op >= RDMA_LOCAL_INV ? STATUS_BAD_KEY_OPERATION :
							errors[wr->status].code;
		error_counts[errors[wr->status].counter]++;
		if (qp->flags & QP_VARIABLE_WQES)
			cqe.send.sq_index = wr->tag[TAG_POSITION] % qp->sq.size;
	}
	psn_doubt(qp, wr->tag[TAG_POSITION]);
	shaper_charge(qp, wr->length);
	dcb_count_request(qp);
	if (wr->status || wr->signaled)
		cq_post(qp->send_cq, CQE_SEND, &cqe, false);
	stats_changed();
}
