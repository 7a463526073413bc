// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Handles the errors that the adapter reports on a QP, by an event or in a
 * completion. They arrive in atomic context, so the QP's work item sends the
 * commands that move it to the error state and flush it.
 */

#include <libhca/verbs.h>

#include "verbs/flush.h"
#include "verbs/qp_error.h"
#include "verbs/qp_modify.h"

/**
 * erdma_qp_report_error() - have a kernel QP that the adapter has stopped enter
 * the error state
 * @qp: the QP; nothing is done for a user's, a RoCE QP in RESET, or one that is flushing
 *
 * Context: Any context.
 */
void erdma_qp_report_error(struct erdma_qp *qp)
{
	if (qp->user || READ_ONCE(qp->wq[ERDMA_RQ].mode) != ERDMA_POST_NORMAL)
		return;

	WRITE_ONCE(qp->error_seen, true);
	queue_work(hca_wq, &qp->error_work);
}

static void erdma_qp_report_fatal(struct erdma_qp *qp)
{
	erdma_qp_report_error(qp);
	hca_qp_event(&qp->ibqp, IB_EVENT_QP_FATAL);
}

/**
 * erdma_qp_report_event() - handle an error event that names a QP
 * @qp: the QP
 *
 * The consumer gets IB_EVENT_QP_FATAL if the QP has stopped, as an RC QP always
 * has.
 *
 * Context: Any context. May call the consumer's event handler.
 */
void erdma_qp_report_event(struct erdma_qp *qp)
{
	if (qp->ibqp.qp_type == IB_QPT_RC) {
		erdma_qp_report_fatal(qp);
		return;
	}

	/* A datagram QP survives a bad datagram, so the firmware has to be asked. */
	atomic_set(&qp->event_pending, true);
	queue_work(hca_wq, &qp->error_work);
}

/**
 * erdma_qp_error_work() - stop a QP that has had an error, or flush one that has stopped
 * @work: the QP's error_work
 *
 * Entering the error state queues the work again, and that second run flushes.
 *
 * Context: Workqueue. Takes the QP's modify_lock and, on iWARP, erdma_cm.lock.
 */
void erdma_qp_error_work(struct work_struct *work)
{
	struct erdma_qp *qp = container_of(work, struct erdma_qp, error_work);

	if (atomic_xchg(&qp->event_pending, false)) {
		if (erdma_qp_has_stopped(qp))
			erdma_qp_report_fatal(qp);
	}
	if (qp->user)
		return;

	scoped_guard(mutex, &qp->modify_lock) {
		if (qp->destroying)
			return;
		if (qp->attr.qp_state == IB_QPS_ERR) {
			erdma_qp_reflush(qp);
			return;
		}
		if (!READ_ONCE(qp->error_seen) || qp->attr.qp_state == IB_QPS_RESET)
			return;
		erdma_qp_stop(qp);
	}
	erdma_qp_drop_connection(qp);
}
