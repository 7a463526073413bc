/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_WRLOG_H
#define LIBHCA_WRLOG_H

#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <rdma/ib_verbs.h>

#include <libhca/journal.h>
#include <libhca/ring.h>
#include <libhca/trace_io.h>

/**
 * struct hca_wr - a posted work request
 * @wr_id: the consumer's
 * @slot: where it lies in the adapter's ring, in the driver's terms
 * @opcode: for the driver
 * @flags: for the driver
 */
struct hca_wr {
	u64 wr_id;
	u32 slot;
	u16 opcode;
	u16 flags;
};

/**
 * struct hca_wrlog - the requests of a queue that have not completed, in order
 * @wrs: one entry for each
 * @ring: indices into @wrs; the queue's lock guards the producer and the CQ's
 *	  lock the consumer, so that posting and polling never wait for each other
 * @limit: requests that may be outstanding
 * @qp: the owner
 * @flush_entry: in hca_cq.flushing while software completes the requests
 *
 * A driver whose ring holds @limit requests of the largest size needs no other
 * check for fullness.
 */
struct hca_wrlog {
	struct hca_wr *wrs;
	struct hca_ring ring;
	u32 limit;
	struct ib_qp *qp;
	struct list_head flush_entry;
};

/**
 * struct hca_cq - the part of a kernel CQ that makes completions in software
 * @lock: the one lock of polling
 * @armed: set by the driver when the consumer asks for an event
 * @notified: @notify has been queued at some time, as it never is for most CQs
 * @handler_lock: held while the completion handler runs
 * @flushing: the logs whose requests complete with a flush error
 * @notify: calls the completion handler
 * @ibcq: the owner
 * @journal: counts the flushes
 */
struct hca_cq {
	spinlock_t lock; /* also the consumer side of each log */
	bool armed;
	bool notified;
	spinlock_t handler_lock; /* ib_core allows one call at a time */
	struct list_head flushing;
	struct work_struct notify;
	struct ib_cq *ibcq;
	struct hca_journal *journal;
};

int hca_wrlog_init(struct hca_wrlog *log, struct ib_qp *qp, u32 limit);
void hca_wrlog_exit(struct hca_wrlog *log);
void hca_wrlog_reset(struct hca_wrlog *log);
void hca_wrlog_flush(struct hca_wrlog *log, struct hca_cq *cq);

void hca_cq_init(struct hca_cq *cq, struct ib_cq *ibcq, struct hca_journal *journal);
void hca_cq_exit(struct hca_cq *cq);
void hca_cq_notify(struct hca_cq *cq);
bool hca_cq_has_flushes(struct hca_cq *cq);
int hca_cq_poll_flushes(struct hca_cq *cq, int room, struct ib_wc *wc);

static inline struct hca_wr *hca_wrlog_at(const struct hca_wrlog *log, u32 index)
{
	return &log->wrs[hca_ring_slot(&log->ring, index)];
}

/*
 * The producer writes entries from ring.prod up to hca_wrlog_end(), and calls
 * hca_wrlog_commit() before it rings the doorbell.
 */
static inline u32 hca_wrlog_end(const struct hca_wrlog *log)
{
	/* Pairs with hca_wrlog_retire(). */
	return smp_load_acquire(&log->ring.cons) + log->limit;
}

static inline void hca_wrlog_commit(struct hca_wrlog *log, u32 prod)
{
	/* Pairs with hca_wrlog_posted(). */
	smp_store_release(&log->ring.prod, prod);
}

/*
 * The consumer reads entries from ring.cons up to hca_wrlog_posted(), and
 * calls hca_wrlog_retire() when it is done with them.
 */
static inline u32 hca_wrlog_posted(const struct hca_wrlog *log)
{
	/* Pairs with hca_wrlog_commit(). */
	return smp_load_acquire(&log->ring.prod);
}

static inline void hca_wrlog_retire(struct hca_wrlog *log, u32 cons)
{
	/* Pairs with hca_wrlog_end(). */
	smp_store_release(&log->ring.cons, cons);
}

/* Whether @wr lies at @slot, of which the adapter reports the bits in @mask. */
static inline bool hca_wr_is_at(const struct hca_wr *wr, u32 slot, u32 mask)
{
	return !((wr->slot ^ slot) & mask);
}

/* Retires the oldest request and gives its @wr_id, if that is the one at @slot. */
static inline bool hca_wrlog_complete(struct hca_wrlog *log, u32 slot, u32 mask,
				      u64 *wr_id)
{
	u32 cons = log->ring.cons;
	const struct hca_wr *wr = hca_wrlog_at(log, cons);

	if (unlikely(cons == hca_wrlog_posted(log) || !hca_wr_is_at(wr, slot, mask)))
		return false;

	*wr_id = wr->wr_id;
	hca_wrlog_retire(log, cons + 1);
	return true;
}

/* Gives the @index of the outstanding request at @slot, if there is one. */
static inline bool hca_wrlog_find(const struct hca_wrlog *log, u32 slot, u32 mask,
				  u32 *index)
{
	u32 prod = hca_wrlog_posted(log);

	for (*index = log->ring.cons; *index != prod; ++*index)
		if (hca_wr_is_at(hca_wrlog_at(log, *index), slot, mask))
			return true;
	return false;
}

/* Calls the completion handler. The caller holds no lock of a CQ or QP. */
static inline void hca_cq_signal(struct hca_cq *cq)
{
	struct ib_cq *ibcq = cq->ibcq;

	guard(spinlock_irqsave)(&cq->handler_lock);
	WRITE_ONCE(cq->armed, false);
	if (ibcq->comp_handler)
		ibcq->comp_handler(ibcq, ibcq->cq_context);
}

/* If true, poll_cq calls hca_cq_poll_flushes() once its ring is empty. */
static inline bool hca_cq_flushing(const struct hca_cq *cq)
{
	return unlikely(!list_empty(&cq->flushing));
}

#endif
