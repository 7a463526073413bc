// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Outstanding work requests, and flush completions made in software. */

#include <linux/export.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include <libhca/function.h>
#include <libhca/wrlog.h>

int hca_wrlog_init(struct hca_wrlog *log, struct ib_qp *qp, u32 limit)
{
	hca_ring_init(&log->ring, roundup_pow_of_two(max(limit, 1U)));
	INIT_LIST_HEAD(&log->flush_entry);
	log->limit = limit;
	log->qp = qp;
	log->wrs = kvmalloc_array(hca_ring_depth(&log->ring), sizeof(*log->wrs),
				  GFP_KERNEL);
	return log->wrs ? 0 : -ENOMEM;
}
EXPORT_SYMBOL_GPL(hca_wrlog_init);

/* @log is zeroed, or on no CQ's list: hca_wrlog_reset() takes it off. */
void hca_wrlog_exit(struct hca_wrlog *log)
{
	kvfree(log->wrs);
}
EXPORT_SYMBOL_GPL(hca_wrlog_exit);

/* Forgets every request. The caller holds the CQ's lock and keeps posts out. */
void hca_wrlog_reset(struct hca_wrlog *log)
{
	list_del_init(&log->flush_entry);
	log->ring.prod = 0;
	log->ring.cons = 0;
}
EXPORT_SYMBOL_GPL(hca_wrlog_reset);

/**
 * hca_wrlog_flush() - complete a queue's requests in software from now on
 * @log: the queue
 * @cq: its CQ, whose lock the caller holds
 *
 * The driver calls hca_cq_notify() after each later post to the queue.
 */
void hca_wrlog_flush(struct hca_wrlog *log, struct hca_cq *cq)
{
	lockdep_assert_held(&cq->lock);

	if (list_empty(&log->flush_entry))
		list_add_tail(&log->flush_entry, &cq->flushing);
	hca_cq_notify(cq);
}
EXPORT_SYMBOL_GPL(hca_wrlog_flush);

/* Whether hca_cq_poll_flushes() would return any. Needs the CQ's lock. */
bool hca_cq_has_flushes(struct hca_cq *cq)
{
	struct hca_wrlog *log;

	list_for_each_entry(log, &cq->flushing, flush_entry)
		if (log->ring.cons != hca_wrlog_posted(log))
			return true;
	return false;
}
EXPORT_SYMBOL_GPL(hca_cq_has_flushes);

/* Writes up to @room completions and returns how many. Needs the CQ's lock. */
int hca_cq_poll_flushes(struct hca_cq *cq, int room, struct ib_wc *wc)
{
	struct hca_wrlog *log;
	int polled = 0;

	list_for_each_entry(log, &cq->flushing, flush_entry) {
		u32 cons = log->ring.cons, prod = hca_wrlog_posted(log);

		for (; cons != prod && polled < room; cons++)
			wc[polled++] = (struct ib_wc){
				.wr_id = hca_wrlog_at(log, cons)->wr_id,
				.status = IB_WC_WR_FLUSH_ERR,
				.qp = log->qp,
			};
		hca_wrlog_retire(log, cons);
	}
	if (polled)
		hca_count(cq->journal, HCA_SOFTWARE_FLUSHES, polled);
	hca_trace_completions(wc, wc + polled);
	return polled;
}
EXPORT_SYMBOL_GPL(hca_cq_poll_flushes);

static void hca_cq_notify_work(struct work_struct *work)
{
	struct hca_cq *cq = container_of(work, struct hca_cq, notify);

	scoped_guard(spinlock_irqsave, &cq->lock)
		if (!READ_ONCE(cq->armed) || !hca_cq_has_flushes(cq))
			return;

	/* A handler may raise a softirq, which then runs at once. */
	local_bh_disable();
	hca_cq_signal(cq);
	local_bh_enable();
}

/* Raises an event if the CQ is armed and has flushes. Takes none of our locks. */
void hca_cq_notify(struct hca_cq *cq)
{
	WRITE_ONCE(cq->notified, true);
	queue_work(hca_wq, &cq->notify);
}
EXPORT_SYMBOL_GPL(hca_cq_notify);

void hca_cq_init(struct hca_cq *cq, struct ib_cq *ibcq, struct hca_journal *journal)
{
	spin_lock_init(&cq->lock);
	spin_lock_init(&cq->handler_lock);
	INIT_LIST_HEAD(&cq->flushing);
	INIT_WORK(&cq->notify, hca_cq_notify_work);
	cq->armed = false;
	cq->notified = false;
	cq->ibcq = ibcq;
	cq->journal = journal;
}
EXPORT_SYMBOL_GPL(hca_cq_init);

/*
 * For the pre_destroy_cq op, which also ends the adapter's events. A handler that
 * ran any later would queue ib_core's work for a CQ that is about to be freed.
 */
void hca_cq_exit(struct hca_cq *cq)
{
	if (READ_ONCE(cq->notified))
		cancel_work_sync(&cq->notify);
}
EXPORT_SYMBOL_GPL(hca_cq_exit);
