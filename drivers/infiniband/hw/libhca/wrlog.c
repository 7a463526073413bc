// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sets up the logs of outstanding work requests, resets them, and starts their flush. */

#include <linux/export.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include <libhca/wrlog.h>

/**
 * hca_wrlog_init() - set up an empty log
 * @log: the log
 * @producer: its producer's side
 * @qp: the QP that flush completions will name
 * @limit: the number of requests that may be outstanding
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_wrlog_init(struct hca_wrlog *log, struct hca_wrlog_producer *producer, struct ib_qp *qp,
		   u32 limit)
{
	u32 depth = roundup_pow_of_two(max(limit, 1U));
	struct hca_wr *wrs;

	/* Even a short log shares no cache line with that of another queue. */
	wrs = kvzalloc(L1_CACHE_ALIGN(depth * sizeof(*wrs)), GFP_KERNEL);
	if (!wrs)
		return -ENOMEM;

	*producer = (struct hca_wrlog_producer){ .wrs = wrs, .mask = depth - 1, .end = limit };
	*log = (struct hca_wrlog){
		.wrs = wrs,
		.mask = depth - 1,
		.limit = limit,
		.producer = producer,
		.qp = qp,
	};
	INIT_LIST_HEAD(&log->flush_entry);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_wrlog_init);

/**
 * hca_wrlog_exit() - undo hca_wrlog_init()
 * @log: the log, which may also be zeroed. If it has been flushed,
 *	hca_wrlog_reset() must have taken it off its CQ's list.
 *
 * Context: Process context. May sleep.
 */
void hca_wrlog_exit(struct hca_wrlog *log)
{
	kvfree(log->wrs);
}
EXPORT_SYMBOL_GPL(hca_wrlog_exit);

/**
 * hca_wrlog_reset() - drop every request without a completion, and stop flushing
 * @log: the log
 * @cq: the queue's CQ
 *
 * The indices go on from where they are, so that no old entry passes for a new one.
 *
 * Context: Any context. The caller holds the CQ's lock, and keeps posts out.
 */
void hca_wrlog_reset(struct hca_wrlog *log, struct hca_cq *cq)
{
	lockdep_assert_held(&cq->lock);

	list_del_init(&log->flush_entry);
	WRITE_ONCE(cq->flushing, !list_empty(&cq->flushing_logs));
	hca_wrlog_retire(log, log->producer->prod);
	WRITE_ONCE(log->origin, log->cons);
}
EXPORT_SYMBOL_GPL(hca_wrlog_reset);

/**
 * hca_wrlog_flush() - complete a queue's requests in software from here on
 * @log: the queue's log
 * @cq: the queue's CQ
 *
 * The adapter must be done with the requests. Until hca_wrlog_reset(), the driver
 * calls hca_cq_notify() after each further post to the queue.
 *
 * Context: Any context. The caller holds the CQ's lock.
 */
void hca_wrlog_flush(struct hca_wrlog *log, struct hca_cq *cq)
{
	lockdep_assert_held(&cq->lock);

	if (list_empty(&log->flush_entry))
		list_add_tail(&log->flush_entry, &cq->flushing_logs);
	WRITE_ONCE(cq->flushing, true);
	hca_cq_notify(cq);
}
EXPORT_SYMBOL_GPL(hca_wrlog_flush);
