/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The software part of a CQ: its events, and the flush completions that software makes. */
#ifndef LIBHCA_CQ_H
#define LIBHCA_CQ_H

#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <rdma/ib_verbs.h>

#include <libhca/journal.h>

/**
 * struct hca_cq - the part of a kernel CQ that makes completions and events in software
 * @lock: the only lock that polling takes. It protects @period, @closing, @moderation,
 *	@flushing_logs, the consumer's side of each log, and the driver's own state of
 *	the CQ.
 * @armed: the consumer has asked for an event. The driver sets it, and
 *	hca_cq_signal() clears it.
 * @flushing: @flushing_logs is not empty
 * @period: the period of moderation in microseconds, or 0 if that is off
 * @handler_lock: held while the completion handler runs
 * @notified: @notify has been queued at least once, which for most CQs never
 *	happens
 * @closing: the CQ is being destroyed, so it cannot be moderated any more
 * @paused: the completion handler must not be called. @handler_lock protects it.
 * @ibcq: ib_core's CQ
 * @moderation: the state of moderation, or NULL until that is needed
 * @flushing_logs: the logs whose requests complete with a flush error
 * @notify: calls the completion handler for flushes made in software
 *
 * Polling and arming use only the members up to @period. The driver puts this
 * structure behind its own such members, so that all are in one cache line.
 */
struct hca_cq {
	spinlock_t lock; /* Protects what polling and arming use. */
	bool armed;
	bool flushing;
	u16 period;

	spinlock_t handler_lock; /* Serialises the handler, as ib_core requires. */
	bool notified;
	bool closing;
	bool paused;
	struct ib_cq *ibcq;
	struct hca_moderation *moderation;
	struct list_head flushing_logs;
	struct work_struct notify;
};

void hca_cq_init(struct hca_cq *cq, struct ib_cq *ibcq);
void hca_cq_exit(struct hca_cq *cq);
void hca_cq_sync_poller(struct hca_cq *cq);
void hca_cq_signal_from_task(struct hca_cq *cq);
void hca_cq_notify(struct hca_cq *cq);
bool hca_cq_has_flushes(struct hca_cq *cq);
int hca_cq_poll_flushes(struct hca_cq *cq, struct hca_journal *journal, int room,
			struct ib_wc *wc);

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
	if (unlikely(cq->paused))
		return;

	WRITE_ONCE(cq->armed, false);
	if (ibcq->comp_handler)
		ibcq->comp_handler(ibcq, ibcq->cq_context);
}

/**
 * hca_cq_flushing() - tell whether software is flushing any queue of a CQ
 * @cq: the CQ
 *
 * Context: Any context. Without the CQ's lock, this can miss a flush that is just
 * beginning. That flush raises an event of its own.
 * Return: true if the poll verb has to call hca_cq_poll_flushes() once the
 * adapter's ring is empty.
 */
static inline bool hca_cq_flushing(const struct hca_cq *cq)
{
	return unlikely(READ_ONCE(cq->flushing));
}

#endif
