// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Posts sends to a kernel QP. Each is written straight into one to four slots
 * of the ring, and one doorbell announces the whole list.
 *
 * The erdma_put_*() functions that return a u64 write the body of the request
 * whose first slot has the index @slot. They return the bits that they
 * contribute to its header, or ERDMA_BAD_WR if the request is invalid.
 */

#include <libhca/gsi.h>

#include "datapath/post.h"
#include "datapath/post_send.h"
#include "verbs/ah.h"
#include "verbs/flush.h"
#include "verbs/mr.h"

/* A request whose Q_Key has this bit uses the Q_Key of the QP instead. */
#define ERDMA_QKEY_OF_QP	BIT(31)

#define ERDMA_SQE_OP(op)	FIELD_PREP(ERDMA_SQE_OPCODE, ERDMA_OP_##op)

/* This has every bit set, so it stays the same when an opcode is ORed into it. */
#define ERDMA_BAD_WR		U64_MAX

/* Returns the header's field for the size of a request of @bytes. */
static u64 erdma_sqe_size(u32 bytes)
{
	return FIELD_PREP(ERDMA_SQE_MORE_SLOTS, (bytes - 1) / ERDMA_SLOT_SIZE);
}

/* Returns the offset in the ring of the byte that lies @skip bytes behind the start of @slot. */
static u32 erdma_sq_offset(const struct erdma_queue *q, u32 slot, u32 skip)
{
	return (slot * ERDMA_SLOT_SIZE + skip) & (hca_ring_depth(&q->ring) * ERDMA_SLOT_SIZE - 1);
}

/* Copies the data to @skip bytes into the request. It may wrap at the ring's end. */
static noinline u64 erdma_put_inline(struct erdma_qp *qp, u32 slot, u32 skip,
				     const struct ib_send_wr *wr)
{
	struct erdma_queue *q = &qp->wq[ERDMA_SQ].q;
	struct erdma_sqe *sqe = erdma_queue_slot(q, slot);
	u32 length = 0;

	for (int i = 0; i < wr->num_sge; i++) {
		const void *data = (void *)(uintptr_t)wr->sg_list[i].addr;
		u32 at = erdma_sq_offset(q, slot, skip + length);
		u32 before_end = hca_ring_depth(&q->ring) * ERDMA_SLOT_SIZE - at;
		u32 size = wr->sg_list[i].length;

		if (unlikely(size > qp->wq[ERDMA_SQ].max_inline - length))
			return ERDMA_BAD_WR;

		memcpy(q->entries + at, data, min(size, before_end));
		if (unlikely(size > before_end))
			memcpy(q->entries, data + before_end, size - before_end);
		length += size;
	}
	sqe->msg.length = cpu_to_le32(length);
	return ERDMA_SQE_INLINE | FIELD_PREP(ERDMA_SQE_PAYLOAD, length) |
	       erdma_sqe_size(skip + length);
}

static bool erdma_has_one_buffer(const struct ib_send_wr *wr)
{
	return wr->num_sge == 1 && !(wr->send_flags & IB_SEND_INLINE);
}

/* Writes any payload that is not exactly one SGE. */
static noinline u64 erdma_put_sges(struct erdma_qp *qp, u32 slot, u32 skip,
				   const struct ib_send_wr *wr)
{
	struct erdma_queue *q = &qp->wq[ERDMA_SQ].q;
	struct erdma_sqe *sqe = erdma_queue_slot(q, slot);
	const struct ib_sge *sge = wr->sg_list;
	u32 at = skip;
	u32 count = wr->num_sge;
	u64 length = 0;

	if (unlikely(count > qp->wq[ERDMA_SQ].max_sge))
		return ERDMA_BAD_WR;
	if (unlikely(wr->send_flags & IB_SEND_INLINE))
		return erdma_put_inline(qp, slot, skip, wr);

	for (u32 left = count; left; left--, sge++, at += sizeof(struct erdma_sge)) {
		length += sge->length;
		erdma_put_sge(q->entries + erdma_sq_offset(q, slot, at), sge->addr,
			      sge->length, sge->lkey);
	}
	if (unlikely(length > U32_MAX))
		return ERDMA_BAD_WR;

	sqe->msg.length = cpu_to_le32(length);
	return FIELD_PREP(ERDMA_SQE_PAYLOAD, count) |
	       erdma_sqe_size(skip + count * sizeof(struct erdma_sge));
}

/*
 * Writes the payload's length, and its SGEs or inline data at @skip bytes into
 * the request. Most requests have one SGE, which every QP allows. That case
 * needs no check and has a constant size.
 */
static __always_inline u64 erdma_put_payload(struct erdma_qp *qp, u32 slot,
					     struct erdma_sqe *sqe, u32 skip,
					     const struct ib_send_wr *wr)
{
	struct ib_sge sge;

	if (unlikely(!erdma_has_one_buffer(wr)))
		return erdma_put_sges(qp, slot, skip, wr);

	sge = *wr->sg_list;
	sqe->msg.length = cpu_to_le32(sge.length);
	erdma_put_sge(skip < sizeof(*sqe) ? (void *)sqe + skip :
		      erdma_queue_slot(&qp->wq[ERDMA_SQ].q, slot + 1),
		      sge.addr, sge.length, sge.lkey);
	return FIELD_PREP(ERDMA_SQE_PAYLOAD, 1) |
	       erdma_sqe_size(skip + sizeof(struct erdma_sge));
}

static __always_inline u64 erdma_put_send(struct erdma_qp *qp, u32 slot,
					  struct erdma_sqe *sqe,
					  const struct ib_send_wr *wr)
{
	return erdma_put_payload(qp, slot, sqe, offsetof(struct erdma_sqe, msg.sink), wr);
}

/*
 * The sink is where the data lands: the remote side of a write, or the local
 * side of a read.
 */
static void erdma_put_sink(struct erdma_sqe *sqe, u64 addr, u32 key)
{
	sqe->msg.sink.key = cpu_to_le32(key);
	sqe->msg.sink.addr = cpu_to_le64(addr);
	sqe->msg.sink.reserved = 0;
}

static __always_inline u64 erdma_put_write(struct erdma_qp *qp, u32 slot,
					   struct erdma_sqe *sqe,
					   const struct ib_send_wr *wr)
{
	sqe->msg.imm = wr->ex.imm_data;
	erdma_put_sink(sqe, rdma_wr(wr)->remote_addr, rdma_wr(wr)->rkey);
	return erdma_put_payload(qp, slot, sqe, sizeof(*sqe), wr);
}

static __always_inline u64 erdma_put_read(struct erdma_queue *q, u32 slot, struct erdma_sqe *sqe,
					  const struct ib_send_wr *wr, u32 invalidate)
{
	const struct ib_sge *sge = wr->sg_list;

	if (unlikely(!erdma_has_one_buffer(wr)))
		return ERDMA_BAD_WR;

	sqe->msg.invalidate = cpu_to_le32(invalidate);
	sqe->msg.length = cpu_to_le32(sge->length);
	erdma_put_sink(sqe, sge->addr, sge->lkey);
	erdma_put_sge(erdma_queue_slot(q, slot + 1), rdma_wr(wr)->remote_addr,
		      sge->length, rdma_wr(wr)->rkey);
	return erdma_sqe_size(sizeof(*sqe) + sizeof(struct erdma_sge));
}

static u64 erdma_put_atomic(struct erdma_qp *qp, u32 slot, struct erdma_sqe *sqe,
			    const struct ib_atomic_wr *wr, u64 operand, u64 compare)
{
	struct erdma_sge *sges = erdma_queue_slot(&qp->wq[ERDMA_SQ].q, slot + 1);
	const struct ib_sge *sge = wr->wr.sg_list;

	if (!erdma_has_one_buffer(&wr->wr) ||
	    qp->ibqp.device->attrs.atomic_cap == IB_ATOMIC_NONE)
		return ERDMA_BAD_WR;

	sqe->atomic.reserved = 0;
	sqe->atomic.operand = cpu_to_le64(operand);
	sqe->atomic.compare = cpu_to_le64(compare);
	erdma_put_sge(&sges[0], wr->remote_addr, 0, wr->rkey);
	erdma_put_sge(&sges[1], sge->addr, sge->length, sge->lkey);
	return erdma_sqe_size(sizeof(*sqe) + 2 * sizeof(*sges));
}

static void erdma_put_key(struct erdma_sqe *sqe, u32 key, u64 iova, u32 length,
			  u32 flags)
{
	sqe->mr.iova = cpu_to_le64(iova);
	sqe->mr.length = cpu_to_le32(length);
	sqe->mr.key = cpu_to_le32(key);
	sqe->mr.flags = cpu_to_le32(flags);
	sqe->mr.reserved = 0;
}

/*
 * In compat_mode ib_core takes the port for RoCE. It registers the sink of a read
 * with only local write, and leaves that MR valid after it has freed the memory.
 * But iWARP needs remote write for the response, and tells the peer the key. So
 * such a registration and its read become what ib_core posts on an iWARP port: the
 * MR gets the right, and the read invalidates it. ib_core later invalidates it once
 * more, which the iWARP verbs allow. This returns the right to add.
 */
static noinline u32 erdma_open_sink(struct erdma_qp *qp, const struct ib_reg_wr *wr)
{
	const struct ib_send_wr *next = wr->wr.next;

	if (!to_erdma_dev(qp->ibqp.device)->compat_mode)
		return 0;
	if (!next || next->opcode != IB_WR_RDMA_READ || !erdma_has_one_buffer(next))
		return 0;
	if (next->sg_list->lkey != wr->key || next->sg_list->length != wr->mr->length)
		return 0;

	qp->wq[ERDMA_SQ].sink_key = wr->key;
	return ERDMA_ACCESS_REMOTE_WRITE;
}

/* Writes the read that follows a registration for which erdma_open_sink() has added a right. */
static noinline u64 erdma_put_closing_read(struct erdma_qp *qp, u32 slot, struct erdma_sqe *sqe,
					   const struct ib_send_wr *wr)
{
	struct erdma_queue *q = &qp->wq[ERDMA_SQ].q;
	u32 key = qp->wq[ERDMA_SQ].sink_key;

	/* If the SQ was full for that read, this may be another. */
	if (!erdma_has_one_buffer(wr) || wr->sg_list->lkey != key)
		return ERDMA_SQE_OP(READ) | erdma_put_read(q, slot, sqe, wr, 0);

	qp->wq[ERDMA_SQ].sink_key = 0;
	return ERDMA_SQE_OP(READ_INV) | erdma_put_read(q, slot, sqe, wr, key);
}

/*
 * A few pages go into the request itself. With more, the adapter reads the MR's
 * table.
 */
static u64 erdma_put_reg_mr(struct erdma_qp *qp, u32 slot, struct erdma_sqe *sqe,
			    const struct ib_reg_wr *wr)
{
	const struct hca_table *table = &to_erdma_mr(wr->mr)->table;
	u32 flags = erdma_access(wr->access) |
		    FIELD_PREP(ERDMA_SQE_REG_PAGES, table->count);
	u32 direct = table->count;
	__le64 *pages = erdma_queue_slot(&qp->wq[ERDMA_SQ].q, slot + 1);

	if (unlikely(!table->count))
		return ERDMA_BAD_WR;

	if (unlikely(wr->access == IB_ACCESS_LOCAL_WRITE))
		flags |= erdma_open_sink(qp, wr);
	if (direct > ERDMA_DIRECT_PAGES) {
		flags |= ERDMA_SQE_REG_INDIRECT;
		direct = 0;
	}
	for (u32 i = 0; i < direct; i++)
		pages[i] = table->root.entries[i];
	erdma_put_key(sqe, wr->key, wr->mr->iova, wr->mr->length, flags);
	return erdma_sqe_size(sizeof(*sqe) + direct * sizeof(*pages));
}

/*
 * Writes the rarer requests of an RC QP. It is out of line to keep the common
 * ones short.
 */
static noinline u64 erdma_put_other(struct erdma_qp *qp, u32 slot,
				    struct erdma_sqe *sqe,
				    const struct ib_send_wr *wr)
{
	const struct ib_atomic_wr *atomic = atomic_wr(wr);
	struct erdma_queue *q = &qp->wq[ERDMA_SQ].q;

	switch (wr->opcode) {
	case IB_WR_RDMA_READ:
		return erdma_put_closing_read(qp, slot, sqe, wr);
	case IB_WR_RDMA_READ_WITH_INV:
		return ERDMA_SQE_OP(READ_INV) |
		       erdma_put_read(q, slot, sqe, wr, wr->ex.invalidate_rkey);
	case IB_WR_RDMA_WRITE_WITH_IMM:
		return ERDMA_SQE_OP(WRITE_IMM) | erdma_put_write(qp, slot, sqe, wr);
	case IB_WR_SEND_WITH_IMM:
		sqe->msg.imm = wr->ex.imm_data;
		return ERDMA_SQE_OP(SEND_IMM) | erdma_put_send(qp, slot, sqe, wr);
	case IB_WR_SEND_WITH_INV:
		sqe->msg.invalidate = cpu_to_le32(wr->ex.invalidate_rkey);
		return ERDMA_SQE_OP(SEND_INV) | erdma_put_send(qp, slot, sqe, wr);
	case IB_WR_LOCAL_INV:
		erdma_put_key(sqe, wr->ex.invalidate_rkey, 0, 0, 0);
		return ERDMA_SQE_OP(LOCAL_INV);
	case IB_WR_ATOMIC_CMP_AND_SWP:
		return ERDMA_SQE_OP(CMP_SWAP) |
		       erdma_put_atomic(qp, slot, sqe, atomic, atomic->swap,
					atomic->compare_add);
	case IB_WR_ATOMIC_FETCH_AND_ADD:
		return ERDMA_SQE_OP(FETCH_ADD) |
		       erdma_put_atomic(qp, slot, sqe, atomic, atomic->compare_add, 0);
	default:
		return ERDMA_BAD_WR;
	}
}

static noinline u64 erdma_put_datagram(struct erdma_qp *qp, u32 slot,
				       struct erdma_sqe *sqe,
				       const struct ib_send_wr *wr)
{
	bool imm = wr->opcode == IB_WR_SEND_WITH_IMM;
	const struct ib_ud_wr *ud = ud_wr(wr);

	if ((!imm && wr->opcode != IB_WR_SEND) || !ud->ah)
		return ERDMA_BAD_WR;

	sqe->msg.imm = imm ? wr->ex.imm_data : 0;
	sqe->msg.ud.qkey = cpu_to_le32(ud->remote_qkey & ERDMA_QKEY_OF_QP ?
				       qp->attr.qkey : ud->remote_qkey);
	sqe->msg.ud.qpn = cpu_to_le32(ud->remote_qpn);
	sqe->msg.ud.ahn = cpu_to_le32(to_erdma_ah(ud->ah)->ahn);
	sqe->msg.ud.reserved = 0;
	return (imm ? ERDMA_SQE_OP(SEND_IMM) : ERDMA_SQE_OP(SEND)) |
	       erdma_put_payload(qp, slot, sqe, sizeof(*sqe), wr);
}

static __always_inline u64 erdma_put_request(struct erdma_qp *qp, u32 slot,
					     struct erdma_sqe *sqe,
					     const struct ib_send_wr *wr)
{
	struct erdma_wq *sq = &qp->wq[ERDMA_SQ];

	if (unlikely(sq->qp_type != IB_QPT_RC))
		return erdma_put_datagram(qp, slot, sqe, wr);

	if (wr->opcode == IB_WR_RDMA_WRITE)
		return ERDMA_SQE_OP(WRITE) | erdma_put_write(qp, slot, sqe, wr);
	if (wr->opcode == IB_WR_SEND) {
		sqe->msg.imm = 0;
		return ERDMA_SQE_OP(SEND) | erdma_put_send(qp, slot, sqe, wr);
	}
	if (wr->opcode == IB_WR_REG_MR)
		return ERDMA_SQE_OP(REG_MR) | erdma_put_reg_mr(qp, slot, sqe, reg_wr(wr));
	if (wr->opcode == IB_WR_RDMA_READ && likely(!sq->sink_key))
		return ERDMA_SQE_OP(READ) | erdma_put_read(&sq->q, slot, sqe, wr, 0);
	return erdma_put_other(qp, slot, sqe, wr);
}

#define ERDMA_SEND_FLAGS	(IB_SEND_FENCE | IB_SEND_SIGNALED | IB_SEND_SOLICITED)

/* One lookup translates the three flags, which is cheaper than testing each. */
static const u32 erdma_send_flags[ERDMA_SEND_FLAGS + 1] = {
	[IB_SEND_FENCE] = ERDMA_SQE_FENCE,
	[IB_SEND_SIGNALED] = ERDMA_SQE_SIGNALLED,
	[IB_SEND_SIGNALED | IB_SEND_FENCE] = ERDMA_SQE_SIGNALLED | ERDMA_SQE_FENCE,
	[IB_SEND_SOLICITED] = ERDMA_SQE_SOLICITED,
	[IB_SEND_SOLICITED | IB_SEND_FENCE] = ERDMA_SQE_SOLICITED | ERDMA_SQE_FENCE,
	[IB_SEND_SOLICITED | IB_SEND_SIGNALED] = ERDMA_SQE_SOLICITED | ERDMA_SQE_SIGNALLED,
	[ERDMA_SEND_FLAGS] = ERDMA_SQE_SOLICITED | ERDMA_SQE_SIGNALLED | ERDMA_SQE_FENCE,
};

/**
 * erdma_post_send() - the post_send verb
 * @ibqp: a kernel QP
 * @wr: the first request of the chain
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * The ring has room for as many requests of the largest size as the log holds,
 * so only the log is checked for space.
 *
 * Context: Any context. Takes and releases the lock of the SQ.
 * Return: 0, -EINVAL for an invalid request or a QP that is not ready, or -ENOMEM
 * if the queue is full.
 */
int __hca_hot erdma_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
			      const struct ib_send_wr **bad_wr)
{
	struct erdma_qp *qp = hca_based_at(to_erdma_qp(ibqp), wq[ERDMA_SQ]);
	struct erdma_wq *sq = &qp->wq[ERDMA_SQ];
	unsigned long flags;
	u32 index, slot;
	int err = 0;

	if (hca_gsi_takes(sq->qp_type == IB_QPT_GSI, wr))
		return hca_gsi_post_send(to_erdma_dev(ibqp->device)->function, wr, bad_wr);

	hca_trace_sends(ibqp, wr);
	spin_lock_irqsave(&sq->lock, flags);
	index = sq->producer.prod;
	slot = sq->q.ring.prod;
	if (unlikely(sq->mode == ERDMA_POST_REJECT)) {
		err = -EINVAL;
		goto out;
	}

	for (; wr; wr = wr->next, index++) {
		struct erdma_sqe *sqe = erdma_queue_slot(&sq->q, slot);
		struct hca_wr *logged;
		u64 hdr;

		if (unlikely(hca_wrlog_is_full(&sq->log, &sq->producer, index))) {
			err = -ENOMEM;
			break;
		}
		hdr = erdma_put_request(qp, slot, sqe, wr);
		if (unlikely(hdr == ERDMA_BAD_WR)) {
			err = -EINVAL;
			break;
		}

		logged = hca_wrlog_next(&sq->producer, index);
		logged->flags = wr->send_flags;
		erdma_wq_log(logged, index, slot, wr->wr_id);
		slot += FIELD_GET(ERDMA_SQE_MORE_SLOTS, hdr) + 1;
		sqe->hdr = cpu_to_le64(hdr | sq->hdr |
				       erdma_send_flags[wr->send_flags & ERDMA_SEND_FLAGS] |
				       FIELD_PREP(ERDMA_SQE_END, slot));
	}

	if (likely(slot != sq->q.ring.prod)) {
		sq->q.ring.prod = slot;
		hca_wrlog_commit(&sq->producer, index);
		if (likely(sq->mode != ERDMA_POST_SW_FLUSH))
			erdma_db_ring(&sq->q, erdma_wq_doorbell(sq, slot));
		if (unlikely(sq->mode != ERDMA_POST_NORMAL))
			erdma_qp_flush_posted(qp, sq);
	}
out:
	spin_unlock_irqrestore(&sq->lock, flags);
	if (unlikely(err))
		*bad_wr = wr;
	return err;
}

const struct ib_device_ops erdma_post_send_ops = {
	.post_send = erdma_post_send,
};
