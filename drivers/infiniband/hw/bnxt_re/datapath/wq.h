/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Writing entries into the ring of a kernel work queue, under that queue's lock, and
 * finding them again when they complete.
 */
#ifndef BNXT_RE_DATAPATH_WQ_H
#define BNXT_RE_DATAPATH_WQ_H

#include "verbs/qp.h"

/* A cursor is the slot that was written last. An entry may span pages, and the ring's end. */
struct bnxt_re_cursor {
	struct bnxt_re_slot *slot;
	u32 offset;
};

void bnxt_re_wq_submit_slow(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq);
void bnxt_re_psns_turn_page(struct bnxt_re_qp *qp);
void bnxt_re_wq_pass_edge(struct bnxt_re_wq *wq);

static inline void bnxt_re_slot_set(struct bnxt_re_slot *slot, u64 lo, u64 hi)
{
	slot->lo = cpu_to_le64(lo);
	slot->hi = cpu_to_le64(hi);
}

static inline void bnxt_re_slot_set_sge(struct bnxt_re_slot *slot,
					const struct ib_sge *sge)
{
	bnxt_re_slot_set(slot, sge->addr,
			 sge->lkey | FIELD_PREP(BNXT_RE_SGE_LENGTH, sge->length));
}

/* Whether a short entry can be written at the head without a cursor. */
static __always_inline bool bnxt_re_wq_fits_short(const struct bnxt_re_wq *wq)
{
	return likely(wq->takes_short) && likely(wq->next < wq->edge);
}

/* Returns the first slot of the entry at the head, and sets the cursor there. */
static inline struct bnxt_re_slot *bnxt_re_wq_first(const struct bnxt_re_wq *wq,
						    struct bnxt_re_cursor *at)
{
	at->offset = wq->head * wq->stride;
	at->slot = wq->next;
	return at->slot;
}

/*
 * Moves the cursor to the next slot, and returns that. Entries span the ring's end only
 * if they vary in size, and such a ring ends with a page of the adapter's.
 */
static inline struct bnxt_re_slot *bnxt_re_wq_next(const struct bnxt_re_wq *wq,
						   struct bnxt_re_cursor *at)
{
	at->offset += BNXT_RE_SLOT;
	at->slot++;
	if (unlikely(IS_ALIGNED(at->offset, BNXT_RE_PAGE_SIZE))) {
		if (at->offset == wq->positions * wq->stride)
			at->offset = 0;
		at->slot = bnxt_re_mem_at(&wq->mem, at->offset);
	}
	return at->slot;
}

/* Writes @count SGEs behind the cursor, and returns the sum of their lengths. */
static __always_inline u64 bnxt_re_put_sges(struct bnxt_re_wq *wq,
					    struct bnxt_re_cursor *at,
					    const struct ib_sge *sge, u32 count)
{
	u64 length = 0;

	for (; count; count--, sge++) {
		length += sge->length;
		bnxt_re_slot_set_sge(bnxt_re_wq_next(wq, at), sge);
	}
	return length;
}

/* Moves the head past an entry that takes so many @positions, which are so many @bytes. */
static __always_inline void bnxt_re_wq_advance(struct bnxt_re_wq *wq, u32 positions,
					       size_t bytes)
{
	wq->head += positions;
	wq->next = (void *)wq->next + bytes;
	if (unlikely(wq->next >= wq->edge))
		bnxt_re_wq_pass_edge(wq);
}

/* Returns the word at @offset in the table that lies behind the send ring. */
static inline __le64 *bnxt_re_psns_at(struct bnxt_re_qp *qp, u32 offset)
{
	return bnxt_re_mem_at(&qp->sq.mem, qp->sq.positions * qp->sq.stride + offset);
}

/* Returns the next entry of that table, which has so many @words, and moves past it. */
static __always_inline __le64 *bnxt_re_psns_take(struct bnxt_re_qp *qp, u32 words)
{
	__le64 *entry;

	if (unlikely(qp->psns.next == qp->psns.stop))
		bnxt_re_psns_turn_page(qp);
	entry = qp->psns.next;
	qp->psns.next += words;
	return entry;
}

/* Records the PSNs of the send at the head, by which the adapter finds it to retransmit it. */
static __always_inline void bnxt_re_sq_record(struct bnxt_re_qp *qp, u8 op, u32 packets)
{
	u32 first = qp->psn;
	u32 next = (first + packets) & BNXT_RE_PSN_MASK;
	u32 position = qp->sq.head;
	__le64 *entry;

	qp->psn = next;
	if (likely(qp->psn_table == BNXT_RE_MSN_TABLE)) {
		if (packets) {
			entry = bnxt_re_psns_take(qp, 1);
			entry[0] = cpu_to_le64(first | FIELD_PREP(BNXT_RE_MSN_NEXT, next) |
					       FIELD_PREP(BNXT_RE_MSN_POSITION, position));
		}
	} else if (qp->psn_table != BNXT_RE_NO_TABLE) {
		bool is_long = qp->psn_table == BNXT_RE_LONG_PSN_TABLE;

		/* Each position has an entry, so a request of several slots leaves some out. */
		if (unlikely(qp->variable))
			entry = bnxt_re_psns_at(qp, position * 2 * sizeof(*entry));
		else
			entry = bnxt_re_psns_take(qp, 1 + is_long);
		entry[0] = cpu_to_le64(first | FIELD_PREP(BNXT_RE_PSN_OP, op) |
				       FIELD_PREP(BNXT_RE_PSN_NEXT, next));
		if (is_long)
			entry[1] = cpu_to_le64(position);
	}
}

/* Records the PSNs of the send at the head, and moves the head past its entry of @slots. */
static __always_inline void bnxt_re_sq_finish(struct bnxt_re_qp *qp, u8 op,
					      u32 slots, u32 packets)
{
	u32 positions = qp->variable ? slots : 1;

	bnxt_re_sq_record(qp, op, packets);
	bnxt_re_wq_advance(&qp->sq, positions, positions * qp->sq.stride);
}

/* Ends a post whose requests have been logged up to @prod. */
static __always_inline void bnxt_re_wq_submit(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq,
					      u32 prod)
{
	if (unlikely(prod == wq->producer.prod))
		return;

	hca_wrlog_commit(&wq->producer, prod);
	if (likely(READ_ONCE(wq->state) == IB_QPS_RTS))
		bnxt_re_ring(to_bnxt_re_dev(qp->ibqp.device), &wq->tally, wq->db | wq->head);
	else
		bnxt_re_wq_submit_slow(qp, wq);
}

/* Ends the oldest receive and gives its @wr_id, if that is the one at @position. */
static inline bool bnxt_re_rq_complete(struct bnxt_re_wq *rq, u32 position, u64 *wr_id)
{
	return hca_wrlog_complete(&rq->log, position, U32_MAX, wr_id);
}

/* Returns how far the position @to lies beyond @from, where both wrap at the ring's size. */
static inline u32 bnxt_re_wq_distance(const struct bnxt_re_wq *wq, u32 from, u32 to)
{
	return to - from + (to < from ? wq->positions : 0);
}

#endif
