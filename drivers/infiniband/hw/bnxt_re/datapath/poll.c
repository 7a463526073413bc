// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Polling and arming a kernel CQ. The commonest entries are decoded here, and
 * the others in completion.c.
 */

#include <libhca/moderation.h>

#include "datapath/completion.h"
#include "datapath/poll.h"
#include "datapath/wq.h"

/* Returns the entry at a head that has reached the end of a page or of the ring. */
static noinline struct bnxt_re_cqe *bnxt_re_cq_turn_page(struct bnxt_re_cq *cq)
{
	if (cq->head == cq->entries) {
		cq->head = 0;
		cq->phase ^= BNXT_RE_CQE_PHASE;
		cq->db ^= BNXT_RE_DB_EPOCH;
	}
	return bnxt_re_mem_at(&cq->mem, cq->head * sizeof(struct bnxt_re_cqe));
}

/* Moves past @cqe, and returns the next entry. */
static __always_inline struct bnxt_re_cqe *bnxt_re_cq_advance(struct bnxt_re_cq *cq,
							      struct bnxt_re_cqe *cqe)
{
	cq->head++;
	cq->unreported++;
	cqe++;
	if (unlikely(cq->head == cq->entries || !offset_in_page(cqe)))
		return bnxt_re_cq_turn_page(cq);
	return cqe;
}

/* Makes @wc if the entry is that of the oldest receive of an RC QP without an SRQ. */
static __always_inline bool bnxt_re_poll_plain_recv(struct bnxt_re_cq *cq,
						    const struct bnxt_re_cqe *cqe,
						    struct ib_wc *wc)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->recv.qp);
	u64 wr_id;

	if (unlikely(!qp || qp->rq.plain_cq != cq))
		return false;
	if (!bnxt_re_rq_complete(&qp->rq, le32_get_bits(cqe->tag, BNXT_RE_CQE_TAG), &wr_id))
		return false;

	bnxt_re_recv_wc(qp, cqe, wr_id, wc);
	return true;
}

/*
 * Makes @wc if the entry completes the oldest signalled send, and no later one. The entry
 * names the adapter's number of the send after that. Where those numbers wrap, the two do
 * not match, and bnxt_re_poll_entry() starts the next lap.
 */
static __always_inline bool bnxt_re_poll_plain_send(struct bnxt_re_cq *cq,
						    const struct bnxt_re_cqe *cqe,
						    struct ib_wc *wc)
{
	struct bnxt_re_qp *qp = bnxt_re_cq_qp(cq, cqe->send.qp);
	const struct hca_wr *wr;

	if (unlikely(!qp || qp->sq.plain_cq != cq))
		return false;

	wr = hca_wrlog_first_signalled(&qp->sq.log, qp->sq.signal_all);
	if (unlikely(!wr || wr->number - qp->sq.lap != le16_to_cpu(cqe->send.sq_index)))
		return false;

	bnxt_re_send_wc(qp, wr, wc);
	hca_wrlog_retire(&qp->sq.log, wr->number);
	return true;
}

/* Takes an entry of one of the two commonest kinds, or returns false and leaves it alone. */
static __always_inline bool bnxt_re_poll_plain(struct bnxt_re_cq *cq,
					       const struct bnxt_re_cqe *cqe, u8 type,
					       struct ib_wc *wc)
{
	if (unlikely(cqe->status))
		return false;
	if (likely(type == FIELD_PREP(BNXT_RE_CQE_TYPE, BNXT_RE_CQE_RC)))
		return bnxt_re_poll_plain_recv(cq, cqe, wc);
	if (likely(type == FIELD_PREP(BNXT_RE_CQE_TYPE, BNXT_RE_CQE_SEND)))
		return bnxt_re_poll_plain_send(cq, cqe, wc);
	return false;
}

/*
 * This needs no lock. A position that is out of date names an entry that has been written,
 * unless other polls have gone round the whole ring since. The adapter has then written new
 * entries, and a CQ that was armed has had its event.
 */
static __always_inline bool bnxt_re_cq_has_entry(struct ib_cq *ibcq)
{
	void *next = READ_ONCE(to_bnxt_re_cq(ibcq)->next);
	u8 phase = (unsigned long)next & BNXT_RE_CQE_PHASE;

	return bnxt_re_cqe_valid(next - phase, phase);
}

/*
 * Does what a poll seldom has to do at its end, and returns the new end of the completions.
 * Flushes come after all that the adapter has written. The doorbell can wait until the
 * consumed entries outnumber the spare ones.
 */
static noinline struct ib_wc *bnxt_re_end_poll(struct bnxt_re_cq *cq, struct ib_wc *wc,
					       struct ib_wc *end)
{
	struct hca_journal *journal = to_bnxt_re_dev(cq->ibcq.device)->journal;

	if (hca_cq_flushing(&cq->sw) && !bnxt_re_cq_has_entry(&cq->ibcq))
		wc += hca_cq_poll_flushes(&cq->sw, journal, end - wc, wc);

	if (cq->unreported > cq->spare) {
		cq->unreported = 0;
		bnxt_re_cq_update_ci(cq);
	}
	return wc;
}

/* This is out of line, so that polling an empty CQ does not pay for saving its registers. */
static noinline int __hca_hot bnxt_re_poll_ring(struct hca_cq *sw, int num_entries,
						struct ib_wc *first)
{
	struct bnxt_re_cq *cq = container_of(sw, struct bnxt_re_cq, sw);
	struct ib_wc *wc = first, *end = first + num_entries;
	struct bnxt_re_cqe *cqe;
	unsigned long flags;

	spin_lock_irqsave(&cq->sw.lock, flags);
	for (cqe = cq->next - cq->phase; likely(wc < end); cqe = bnxt_re_cq_advance(cq, cqe)) {
		u8 type = READ_ONCE(cqe->type) ^ cq->phase;
		struct bnxt_re_taken taken;

		if (type & BNXT_RE_CQE_PHASE)
			break;
		dma_rmb(); /* The rest of the entry is valid only once its phase is. */

		if (likely(bnxt_re_poll_plain(cq, cqe, type & BNXT_RE_CQE_TYPE, wc))) {
			wc++;
			continue;
		}

		taken = bnxt_re_poll_entry(cq, cqe, wc, end);
		wc = taken.next;
		if (!taken.used_up)
			break;
	}
	bnxt_re_cq_set_next(cq, cqe);
	hca_trace_completions(first, wc);

	if (hca_cq_flushing(&cq->sw) || unlikely(cq->unreported > cq->spare))
		wc = bnxt_re_end_poll(cq, wc, end);
	spin_unlock_irqrestore(&cq->sw.lock, flags);
	return wc - first;
}

static int __hca_hot bnxt_re_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct bnxt_re_cq *cq = hca_based_at(to_bnxt_re_cq(ibcq), sw);

	/* The provider polls its CQs itself, and calls this verb only to finish a resize. */
	if (unlikely(ibcq->uobject)) {
		bnxt_re_cq_finish_resize(cq);
		return 0;
	}

	if (!bnxt_re_cq_has_entry(&cq->ibcq) && !hca_cq_flushing(&cq->sw))
		return 0;
	return bnxt_re_poll_ring(&cq->sw, num_entries, wc);
}

static int __hca_hot bnxt_re_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags)
{
	struct bnxt_re_cq *cq = hca_based_at(to_bnxt_re_cq(ibcq), sw);
	enum bnxt_re_db_type type = BNXT_RE_DB_CQ_ARM;
	bool flushes;

	guard(spinlock_irqsave)(&cq->sw.lock);

	WRITE_ONCE(cq->sw.armed, true);
	flushes = hca_cq_flushing(&cq->sw) && hca_cq_has_flushes(&cq->sw);
	if (likely(flags & IB_CQ_REPORT_MISSED_EVENTS) &&
	    unlikely(flushes || bnxt_re_cq_has_entry(&cq->ibcq)))
		return 1;

	/* The adapter does not know of the flush completions, so software notifies for them. */
	if (flushes)
		hca_cq_notify(&cq->sw);
	if (unlikely(hca_wants_solicited(flags)))
		type = BNXT_RE_DB_CQ_ARM_SOLICITED;
	if (hca_cq_is_moderated(&cq->sw) && type == BNXT_RE_DB_CQ_ARM)
		hca_moderation_defer(&cq->sw);
	else
		bnxt_re_cq_arm(cq, type);
	return 0;
}

static void bnxt_re_cq_arm_next(struct ib_cq *ibcq)
{
	bnxt_re_cq_arm(to_bnxt_re_cq(ibcq), BNXT_RE_DB_CQ_ARM);
}

static int bnxt_re_modify_cq(struct ib_cq *ibcq, u16 count, u16 period)
{
	static const struct hca_moderation_ops ops = {
		.has_entry = bnxt_re_cq_has_entry,
		.arm = bnxt_re_cq_arm_next,
	};

	return hca_moderation_set(&to_bnxt_re_cq(ibcq)->sw, &ops, count, period);
}

const struct ib_device_ops bnxt_re_poll_ops = {
	.modify_cq = bnxt_re_modify_cq,
	.poll_cq = bnxt_re_poll_cq,
	.req_notify_cq = bnxt_re_req_notify_cq,
};
