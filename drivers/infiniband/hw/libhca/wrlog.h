/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The outstanding work requests of kernel queues. */
#ifndef LIBHCA_WRLOG_H
#define LIBHCA_WRLOG_H

#include <linux/list.h>
#include <rdma/ib_verbs.h>

#include <libhca/cq.h>
#include <libhca/hot.h>
#include <libhca/trace_io.h>

/**
 * DOC: Work request logs
 *
 * Each send or receive queue of the kernel's has a *log* of the requests that have
 * not completed, oldest first. The log gives a completion its wr_id. If the adapter
 * cannot flush a queue, the log also lets software do so.
 *
 * The post verb is the log's producer, and holds the queue's lock. For each request
 * it checks hca_wrlog_is_full(), fills the entry from hca_wrlog_next(), and calls
 * hca_wr_publish(). It ends a chain with hca_wrlog_commit().
 *
 * The poll verb is the consumer, and holds the CQ's lock. It reads entries from
 * ``cons`` on while hca_wr_is_posted() holds, and calls hca_wrlog_retire() when it is
 * done with them. Neither side ever waits for the other.
 *
 * The two verbs often run on different CPUs. Each side therefore has a structure of
 * its own, which the driver puts into that side's cache line. The consumer learns of
 * a request from its entry, and the producer looks at the consumer's index only
 * when it has used up the room that it knew of.
 */

#define HCA_MAX_SLOTS	(U16_MAX + 1)

/**
 * struct hca_wr - a posted work request
 * @wr_id: the consumer's id for the request
 * @number: the request's index in the log, plus one
 * @slot: the request's position in the adapter's ring, in units that the driver
 *	chooses. A ring has no more than HCA_MAX_SLOTS.
 * @opcode: free for the driver's use
 * @flags: for a send, the consumer's enum ib_send_flags
 */
struct hca_wr {
	u64 wr_id;
	u32 number;
	u16 slot;
	u8 opcode;
	u8 flags;
};

/**
 * struct hca_wrlog_producer - the side of a log that the queue's lock protects
 * @wrs: the entries
 * @mask: the number of entries, which is a power of two, minus one
 * @prod: the index behind the last chain that has been committed
 * @end: the index up to which the log is known to have room
 *
 * The indices of a log run freely, and wrap at 2^32.
 */
struct hca_wrlog_producer {
	struct hca_wr *wrs;
	u32 mask;
	u32 prod;
	u32 end;
};

/**
 * struct hca_wrlog - the requests of a queue that have not completed, in order
 * @wrs: the same entries as the producer's
 * @mask: the same as the producer's
 * @cons: the index of the oldest request. The CQ's lock protects it.
 * @limit: the number of requests that may be outstanding
 * @origin: the index of the first request since the last reset
 * @producer: the other side
 * @qp: the QP that the queue belongs to
 * @flush_entry: in the CQ's list of flushing logs while software completes the
 *	requests
 *
 * A driver whose ring has room for @limit requests of the largest size needs no
 * other check for a full queue.
 */
struct hca_wrlog {
	struct hca_wr *wrs;
	u32 mask;
	u32 cons;
	u32 limit;
	u32 origin;
	const struct hca_wrlog_producer *producer;
	struct ib_qp *qp;
	struct list_head flush_entry;
};

int hca_wrlog_init(struct hca_wrlog *log, struct hca_wrlog_producer *producer, struct ib_qp *qp,
		   u32 limit);
void hca_wrlog_exit(struct hca_wrlog *log);
void hca_wrlog_reset(struct hca_wrlog *log, struct hca_cq *cq);
void hca_wrlog_flush(struct hca_wrlog *log, struct hca_cq *cq);

/**
 * hca_wrlog_is_full() - tell whether a log has no room for a request
 * @log: the log
 * @producer: its producer's side
 * @index: the index that the request would get
 *
 * Context: Any context. The caller holds the queue's lock.
 * Return: true if the request has to be refused.
 */
static __always_inline bool hca_wrlog_is_full(const struct hca_wrlog *log,
					      struct hca_wrlog_producer *producer, u32 index)
{
	if (likely(index != producer->end))
		return false;

	/* Pairs with hca_wrlog_retire(). */
	producer->end = smp_load_acquire(&log->cons) + log->limit;
	return index == producer->end;
}

/**
 * hca_wrlog_next() - find the entry that the producer has to fill for a request
 * @producer: the producer's side of a log that is not full
 * @index: the request's index
 *
 * Context: Any context. The caller holds the queue's lock.
 * Return: the entry.
 */
static inline struct hca_wr *hca_wrlog_next(const struct hca_wrlog_producer *producer, u32 index)
{
	return &producer->wrs[index & producer->mask];
}

/**
 * hca_wr_publish() - let completions find a request
 * @wr: the request's entry, whose other members have been filled
 * @index: the request's index
 *
 * Context: Any context. The caller holds the queue's lock, and has not rung the
 * request's doorbell yet.
 */
static inline void hca_wr_publish(struct hca_wr *wr, u32 index)
{
	/* Pairs with hca_wr_is_posted(). */
	smp_store_release(&wr->number, index + 1);
}

/**
 * hca_wrlog_commit() - end a chain, and let a flush in software find its requests
 * @producer: the producer's side of the log
 * @prod: the index behind the chain's last request
 *
 * A flush may free the requests, so the caller has finished reading them.
 *
 * Context: Any context. The caller holds the queue's lock.
 */
static inline void hca_wrlog_commit(struct hca_wrlog_producer *producer, u32 prod)
{
	/* Pairs with hca_wrlog_outstanding(). */
	smp_store_release(&producer->prod, prod);
}

/**
 * hca_wrlog_at() - find an entry for the consumer
 * @log: the log
 * @index: an index, for which no request need have been posted
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: the entry.
 */
static inline const struct hca_wr *hca_wrlog_at(const struct hca_wrlog *log, u32 index)
{
	return &log->wrs[index & log->mask];
}

/**
 * hca_wr_is_posted() - tell whether an entry holds an outstanding request
 * @wr: the entry at @index
 * @index: the consumer's index, or a later one
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: true if the entry's other members may be read.
 */
static inline bool hca_wr_is_posted(const struct hca_wr *wr, u32 index)
{
	/* Pairs with hca_wr_publish(). */
	return smp_load_acquire(&wr->number) == index + 1;
}

/**
 * hca_wrlog_outstanding() - count the requests of committed chains that have not completed
 * @log: the log
 *
 * This reads the producer's cache line, so the usual completion does without it.
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: the number of entries from the consumer's index on that may be read.
 */
static inline u32 hca_wrlog_outstanding(const struct hca_wrlog *log)
{
	/* Pairs with hca_wrlog_commit(). */
	s32 count = smp_load_acquire(&log->producer->prod) - log->cons;

	/* The first requests of a chain can complete before it is committed. */
	return max(count, 0);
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
	/* Pairs with hca_wrlog_is_full(). */
	smp_store_release(&log->cons, cons);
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
	u32 cons = log->cons;
	const struct hca_wr *wr = hca_wrlog_at(log, cons);

	if (unlikely(!hca_wr_is_posted(wr, cons) || !hca_wr_is_at(wr, slot, mask)))
		return false;

	*wr_id = wr->wr_id;
	hca_wrlog_retire(log, cons + 1);
	return true;
}

/**
 * hca_wrlog_first_signalled() - find the send that the next completion should name
 * @log: the log of a send queue, whose entries have the consumer's flags
 * @signal_all: every send counts as signalled
 *
 * Requests are posted in order, so it is enough to check that the entry found is
 * posted. The check at the end of the array keeps the search from going round for ever.
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: the oldest outstanding send that is signalled, or NULL. Retiring it with
 * its @number also retires the sends before it.
 */
static __always_inline const struct hca_wr *hca_wrlog_first_signalled(const struct hca_wrlog *log,
								      bool signal_all)
{
	u32 index = log->cons, mask = log->mask;
	const struct hca_wr *wr = hca_wrlog_at(log, index);

	/*
	 * The flags of a request that is just being posted may be stale. That can mislead the
	 * search only if it goes beyond every request that the adapter has been told of.
	 */
	while (!(data_race(wr->flags) & IB_SEND_SIGNALED) && !signal_all) {
		index++;
		wr++;
		if (likely(index & mask))
			continue;

		wr = log->wrs;
		if (!hca_wr_is_posted(wr, index))
			return NULL;
	}
	return likely(hca_wr_is_posted(wr, index)) ? wr : NULL;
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
	for (*index = log->cons; hca_wr_is_posted(hca_wrlog_at(log, *index), *index); ++*index)
		if (hca_wr_is_at(hca_wrlog_at(log, *index), slot, mask))
			return true;
	return false;
}

/**
 * hca_wrlog_posts() - count the requests that have been posted since the last reset
 * @log: the log, which may also be zeroed
 *
 * Context: Any context. Takes no lock, so the count is only for display.
 * Return: the count, modulo 2^32.
 */
static inline u32 hca_wrlog_posts(const struct hca_wrlog *log)
{
	if (!log->producer)
		return 0;
	return READ_ONCE(log->producer->prod) - READ_ONCE(log->origin);
}

/**
 * hca_wrlog_completions() - count the requests that have completed since the last reset
 * @log: the log, which may also be zeroed
 *
 * Context: Any context. Takes no lock, so the count is only for display.
 * Return: the count, modulo 2^32.
 */
static inline u32 hca_wrlog_completions(const struct hca_wrlog *log)
{
	return READ_ONCE(log->cons) - READ_ONCE(log->origin);
}

#endif
