/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The outstanding work requests of kernel queues, and flushes made in software. */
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
 * DOC: Work request logs
 *
 * Each send or receive queue of the kernel's has a *log* of the requests that have
 * not completed, oldest first. The log gives a completion its wr_id. If the adapter
 * cannot flush a queue, the log also lets software do so.
 *
 * The post verb is the log's producer, and holds the queue's lock. It writes
 * entries from ``ring.prod`` up to hca_wrlog_end(), and calls hca_wrlog_commit()
 * before it rings the doorbell.
 *
 * The poll verb is the consumer, and holds the CQ's lock. It reads entries from
 * ``ring.cons`` up to hca_wrlog_posted(), and calls hca_wrlog_retire() when it is
 * done with them. Neither side ever waits for the other.
 */

/**
 * struct hca_wr - a posted work request
 * @wr_id: the consumer's id for the request
 * @slot: the request's position in the adapter's ring, in units that the driver
 *	chooses
 * @opcode: free for the driver's use
 * @flags: free for the driver's use
 */
struct hca_wr {
	u64 wr_id;
	u32 slot;
	u16 opcode;
	u16 flags;
};

/**
 * struct hca_wrlog - the requests of a queue that have not completed, in order
 * @wrs: the entries
 * @ring: the indices into @wrs. The queue's lock protects the producer index, and
 *	the CQ's lock the consumer index.
 * @limit: the number of requests that may be outstanding
 * @qp: the QP that the queue belongs to
 * @flush_entry: in the CQ's list of flushing logs while software completes the
 *	requests
 *
 * A driver whose ring has room for @limit requests of the largest size needs no
 * other check for a full queue.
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
 * @lock: the only lock that polling takes. It protects @flushing, the consumer
 *	index of each log, and the driver's own state of the CQ.
 * @armed: the consumer has asked for an event. The driver sets it, and
 *	hca_cq_signal() clears it.
 * @notified: @notify has been queued at least once, which for most CQs never
 *	happens
 * @handler_lock: held while the completion handler runs
 * @flushing: the logs whose requests complete with a flush error
 * @notify: calls the completion handler for flushes made in software
 * @ibcq: ib_core's CQ
 * @journal: the journal that counts the flushes
 */
struct hca_cq {
	spinlock_t lock; /* Protects @flushing and the consumer side of each log. */
	bool armed;
	bool notified;
	spinlock_t handler_lock; /* Serialises the handler, as ib_core requires. */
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
void hca_cq_sync_poller(struct hca_cq *cq);
void hca_cq_notify(struct hca_cq *cq);
bool hca_cq_has_flushes(struct hca_cq *cq);
int hca_cq_poll_flushes(struct hca_cq *cq, int room, struct ib_wc *wc);

/**
 * hca_wrlog_at() - find an entry of a log
 * @log: the log
 * @index: a free-running index
 *
 * Context: Any context. The caller is the log's producer or consumer.
 * Return: the entry.
 */
static inline struct hca_wr *hca_wrlog_at(const struct hca_wrlog *log, u32 index)
{
	return &log->wrs[hca_ring_slot(&log->ring, index)];
}

/**
 * hca_wrlog_end() - tell how far the producer may write
 * @log: the log
 *
 * Context: Any context. The caller holds the queue's lock.
 * Return: the producer index at which the queue is full.
 */
static inline u32 hca_wrlog_end(const struct hca_wrlog *log)
{
	/* Pairs with hca_wrlog_retire(). */
	return smp_load_acquire(&log->ring.cons) + log->limit;
}

/**
 * hca_wrlog_commit() - make the entries that have been written visible to the consumer
 * @log: the log
 * @prod: the new producer index
 *
 * Context: Any context. The caller holds the queue's lock, and has not rung the
 * doorbell yet.
 */
static inline void hca_wrlog_commit(struct hca_wrlog *log, u32 prod)
{
	/* Pairs with hca_wrlog_posted(). */
	smp_store_release(&log->ring.prod, prod);
}

/**
 * hca_wrlog_posted() - tell how far the consumer may read
 * @log: the log
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: the producer index that was last committed.
 */
static inline u32 hca_wrlog_posted(const struct hca_wrlog *log)
{
	/* Pairs with hca_wrlog_commit(). */
	return smp_load_acquire(&log->ring.prod);
}

/**
 * hca_wrlog_retire() - give the entries that have been read back to the producer
 * @log: the log
 * @cons: the new consumer index
 *
 * Context: Any context. The caller holds the CQ's lock.
 */
static inline void hca_wrlog_retire(struct hca_wrlog *log, u32 cons)
{
	/* Pairs with hca_wrlog_end(). */
	smp_store_release(&log->ring.cons, cons);
}

/**
 * hca_wr_is_at() - tell whether a request is the one that a completion names
 * @wr: the request
 * @slot: the position that the completion reports
 * @mask: the bits of a position that the adapter reports
 *
 * Context: Any context.
 * Return: true if the positions agree in those bits.
 */
static inline bool hca_wr_is_at(const struct hca_wr *wr, u32 slot, u32 mask)
{
	return !((wr->slot ^ slot) & mask);
}

/**
 * hca_wrlog_complete() - retire the oldest request, if a completion names it
 * @log: the log
 * @slot: the position that the completion reports
 * @mask: the bits of a position that the adapter reports
 * @wr_id: receives the request's wr_id
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: false, with nothing changed, if the log is empty or its oldest request is
 * not at @slot.
 */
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

/**
 * hca_wrlog_find() - find the outstanding request that a completion names
 * @log: the log
 * @slot: the position that the completion reports
 * @mask: the bits of a position that the adapter reports
 * @index: receives the request's index in the log
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: whether there is such a request.
 */
static inline bool hca_wrlog_find(const struct hca_wrlog *log, u32 slot, u32 mask,
				  u32 *index)
{
	u32 prod = hca_wrlog_posted(log);

	for (*index = log->ring.cons; *index != prod; ++*index)
		if (hca_wr_is_at(hca_wrlog_at(log, *index), slot, mask))
			return true;
	return false;
}

/**
 * hca_cq_signal() - disarm a CQ, and call its completion handler
 * @cq: the CQ
 *
 * Context: Any context. Takes the CQ's handler lock. The handler may poll and post,
 * so the caller holds no lock of a CQ or QP.
 */
static inline void hca_cq_signal(struct hca_cq *cq)
{
	struct ib_cq *ibcq = cq->ibcq;

	guard(spinlock_irqsave)(&cq->handler_lock);
	WRITE_ONCE(cq->armed, false);
	if (ibcq->comp_handler)
		ibcq->comp_handler(ibcq, ibcq->cq_context);
}

/**
 * hca_cq_flushing() - tell whether software is flushing any queue of a CQ
 * @cq: the CQ
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: true if the poll verb has to call hca_cq_poll_flushes() once the
 * adapter's ring is empty.
 */
static inline bool hca_cq_flushing(const struct hca_cq *cq)
{
	return unlikely(!list_empty(&cq->flushing));
}

#endif
