// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Makes a CQ's flush completions in software, and raises their events. */

#include <linux/export.h>
#include <linux/rcupdate.h>

#include <libhca/cq.h>
#include <libhca/function.h>
#include <libhca/wrlog.h>

/**
 * hca_cq_has_flushes() - tell whether a CQ has flush completions waiting
 * @cq: the CQ
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: true if hca_cq_poll_flushes() would return any.
 */
bool hca_cq_has_flushes(struct hca_cq *cq)
{
	struct hca_wrlog *log;

	lockdep_assert_held(&cq->lock);

	list_for_each_entry(log, &cq->flushing_logs, flush_entry)
		if (hca_wrlog_outstanding(log))
			return true;
	return false;
}
EXPORT_SYMBOL_GPL(hca_cq_has_flushes);

/**
 * hca_cq_poll_flushes() - make flush completions for the requests of flushing queues
 * @cq: the CQ
 * @journal: the function's journal, which counts the completions
 * @room: the number of completions that fit into @wc
 * @wc: receives the completions, which are traced
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: the number of completions written.
 */
int hca_cq_poll_flushes(struct hca_cq *cq, struct hca_journal *journal, int room,
			struct ib_wc *wc)
{
	struct hca_wrlog *log;
	int polled = 0;

	lockdep_assert_held(&cq->lock);

	list_for_each_entry(log, &cq->flushing_logs, flush_entry) {
		u32 cons = log->cons, prod = cons + hca_wrlog_outstanding(log);

		for (; cons != prod && polled < room; cons++)
			wc[polled++] = (struct ib_wc){
				.wr_id = hca_wrlog_at(log, cons)->wr_id,
				.status = IB_WC_WR_FLUSH_ERR,
				.qp = log->qp,
			};
		hca_wrlog_retire(log, cons);
	}
	if (polled)
		hca_count(journal, HCA_SOFTWARE_FLUSHES, polled);
	hca_trace_completions(wc, wc + polled);
	return polled;
}
EXPORT_SYMBOL_GPL(hca_cq_poll_flushes);

/**
 * hca_cq_signal_from_task() - do what hca_cq_signal() does, outside an interrupt
 * @cq: the CQ
 *
 * If the handler raises a softirq, that runs without delay, as it would on the
 * way out of an interrupt.
 *
 * Context: Process context, with interrupts enabled and no lock of a CQ or QP held.
 */
void hca_cq_signal_from_task(struct hca_cq *cq)
{
	local_bh_disable();
	hca_cq_signal(cq);
	local_bh_enable();
}

static void hca_cq_notify_work(struct work_struct *work)
{
	struct hca_cq *cq = container_of(work, struct hca_cq, notify);

	scoped_guard(spinlock_irqsave, &cq->lock)
		if (!READ_ONCE(cq->armed) || !hca_cq_has_flushes(cq))
			return;

	hca_cq_signal_from_task(cq);
}

/**
 * hca_cq_notify() - raise a completion event if a CQ is armed and has flushes waiting
 * @cq: the CQ
 *
 * A work item makes the check and calls the handler.
 *
 * Context: Any context. The caller may hold any lock of a CQ or QP.
 */
void hca_cq_notify(struct hca_cq *cq)
{
	WRITE_ONCE(cq->notified, true);
	queue_work(hca_wq, &cq->notify);
}
EXPORT_SYMBOL_GPL(hca_cq_notify);

/**
 * hca_cq_init() - set up the software part of a CQ
 * @cq: the software part
 * @ibcq: ib_core's CQ
 *
 * Context: Any context.
 */
void hca_cq_init(struct hca_cq *cq, struct ib_cq *ibcq)
{
	*cq = (struct hca_cq){ .ibcq = ibcq };
	spin_lock_init(&cq->lock);
	spin_lock_init(&cq->handler_lock);
	INIT_LIST_HEAD(&cq->flushing_logs);
	INIT_WORK(&cq->notify, hca_cq_notify_work);
}
EXPORT_SYMBOL_GPL(hca_cq_init);

/**
 * hca_cq_exit() - stop the completion events that software raises
 * @cq: the CQ
 *
 * The driver calls this in its pre_destroy_cq op, where it also ends the adapter's
 * events. A handler that ran any later would queue ib_core's work for a CQ that is
 * about to be freed.
 *
 * Context: Process context. May sleep. The caller does not hold the CQ's lock.
 */
void hca_cq_exit(struct hca_cq *cq)
{
	if (READ_ONCE(cq->notified))
		cancel_work_sync(&cq->notify);
}
EXPORT_SYMBOL_GPL(hca_cq_exit);

/**
 * hca_cq_sync_poller() - wait until ib_core's poller has let go of a CQ
 * @cq: the CQ
 *
 * ib_core's softirq poller marks itself as idle before it arms the CQ, and
 * ib_free_cq() waits only for that mark. The poller can therefore still be about to
 * ring the doorbell of a CQ that is being freed. The driver calls this at the start
 * of its post_destroy_cq op. A softirq is an RCU read-side critical section, so a
 * grace period outlasts it.
 *
 * Context: Process context. May sleep.
 */
void hca_cq_sync_poller(struct hca_cq *cq)
{
	/* Only a CQ that ib_core polls has a buffer for work completions. */
	if (cq->ibcq->wc && cq->ibcq->poll_ctx == IB_POLL_SOFTIRQ)
		synchronize_rcu_expedited();
}
EXPORT_SYMBOL_GPL(hca_cq_sync_poller);
