// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What software does when a QP enters the error state or is reset. The adapter flushes
 * nothing: it writes a last entry to each CQ and stops. Software then makes the flush
 * completions of a kernel QP from its logs, and the provider those of a user's QP.
 */

#include <libhca/trace.h>
#include <libhca/verbs.h>

#include "verbs/cq_purge.h"
#include "verbs/flush.h"
#include "verbs/qp_rings.h"

/*
 * This bit of bnxt_re_qp.pending says that the adapter has stopped the QP. Each lower
 * bit is an enum ib_event_type to raise.
 */
#define BNXT_RE_QP_STOPPED 31

static void bnxt_re_wq_flush(struct bnxt_re_wq *wq, struct bnxt_re_cq *cq)
{
	lockdep_assert_held(&cq->sw.lock);

	/* A post in progress ends first, and any later one sees the new state. */
	guard(spinlock)(&wq->lock);

	if (wq->log.wrs)
		hca_wrlog_flush(&wq->log, &cq->sw);
}

/* Begins the flush of the QP's queues that complete on @cq. */
static void bnxt_re_qp_flush_queues(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	if (qp->ibqp.send_cq == &cq->ibcq)
		bnxt_re_wq_flush(&qp->sq, cq);
	if (qp->ibqp.recv_cq == &cq->ibcq)
		bnxt_re_wq_flush(&qp->rq, cq);
}

static void bnxt_re_wq_reset(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, struct bnxt_re_cq *cq)
{
	guard(spinlock)(&wq->lock);

	if (!wq->log.wrs)
		return;

	hca_wrlog_reset(&wq->log, &cq->sw);
	bnxt_re_wq_rewind(qp, wq);
}

/* Empties the QP's queues that complete on @cq, and drops their completions. */
static void bnxt_re_qp_reset_queues(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	bnxt_re_cq_purge(cq, qp);

	if (qp->ibqp.recv_cq == &cq->ibcq) {
		bnxt_re_wq_reset(qp, &qp->rq, cq);
		if (qp->p4.gsi)
			bnxt_re_qp_p4_hooks(qp)->gsi_reset(qp);
	}

	if (qp->ibqp.send_cq == &cq->ibcq) {
		bnxt_re_wq_reset(qp, &qp->sq, cq);
		qp->psns = (struct bnxt_re_psns){ .size = qp->psns.size };
		qp->p4.fenced = false;
	}
}

/*
 * Calls @fn for each CQ of a kernel QP, under that CQ's lock. Only one such lock is
 * held at a time, so the CQs need no lock order among them.
 */
static void bnxt_re_qp_visit_cqs(struct bnxt_re_qp *qp,
				 void (*fn)(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq))
{
	struct bnxt_re_cq *send_cq = to_bnxt_re_cq(qp->ibqp.send_cq);
	struct bnxt_re_cq *recv_cq = to_bnxt_re_cq(qp->ibqp.recv_cq);

	lockdep_assert_held(&qp->state_lock);

	if (!qp->handle)
		return;

	scoped_guard(spinlock, &send_cq->sw.lock)
		fn(qp, send_cq);
	if (recv_cq != send_cq) {
		guard(spinlock)(&recv_cq->sw.lock);
		fn(qp, recv_cq);
	}
}

static void bnxt_re_qp_write_state(struct bnxt_re_qp *qp, enum ib_qp_state state)
{
	lockdep_assert_held(&qp->state_lock);

	trace_hca_qp_state(&qp->ibqp, qp->state, state);
	WRITE_ONCE(qp->state, state);
	WRITE_ONCE(qp->sq.state, state);
	WRITE_ONCE(qp->rq.state, state);
}

/* Enters the error state and begins the flush. Returns the events that this calls for. */
static unsigned long bnxt_re_qp_enter_error(struct bnxt_re_qp *qp)
{
	bool was_running = qp->state != IB_QPS_ERR;

	bnxt_re_qp_write_state(qp, IB_QPS_ERR);

	/* The requests of a relay are the driver's own, so no consumer may see them. */
	if (!qp->p4.relays_for)
		bnxt_re_qp_visit_cqs(qp, bnxt_re_qp_flush_queues);

	if (was_running && qp->ibqp.srq)
		return BIT(IB_EVENT_QP_LAST_WQE_REACHED);
	return 0;
}

static void bnxt_re_qp_queue_work(struct bnxt_re_qp *qp, unsigned long pending)
{
	set_mask_bits(&qp->pending, 0, pending);
	queue_work(hca_wq, &qp->error_work);
}

/**
 * bnxt_re_qp_error_work() - follow a QP that the adapter has stopped, and raise its events
 * @work: the QP's work item
 *
 * Context: The work queue. The consumer's event handler runs with no lock held.
 */
void bnxt_re_qp_error_work(struct work_struct *work)
{
	struct bnxt_re_qp *qp = container_of(work, struct bnxt_re_qp, error_work);
	unsigned long events;
	unsigned int event;

	scoped_guard(spinlock_irqsave, &qp->state_lock) {
		events = xchg(&qp->pending, 0);
		if (qp->state == IB_QPS_RESET)
			return;
		if (events & BIT(BNXT_RE_QP_STOPPED))
			events |= bnxt_re_qp_enter_error(qp);
	}
	for_each_set_bit(event, &events, BNXT_RE_QP_STOPPED)
		hca_qp_event(&qp->ibqp, event);
}

/**
 * bnxt_re_qp_set_state() - follow a change of state that the adapter was told to make
 * @qp: the QP
 * @state: its new state; only a reset takes it out of the error state
 *
 * Context: Any, without the lock of a CQ or work queue. Takes the state lock, and those.
 */
void bnxt_re_qp_set_state(struct bnxt_re_qp *qp, enum ib_qp_state state)
{
	unsigned long events;

	guard(spinlock_irqsave)(&qp->state_lock);

	if (state == IB_QPS_ERR) {
		events = bnxt_re_qp_enter_error(qp);
		if (events)
			bnxt_re_qp_queue_work(qp, events);
	} else if (state == IB_QPS_RESET) {
		bnxt_re_qp_write_state(qp, state);
		bnxt_re_qp_visit_cqs(qp, bnxt_re_qp_reset_queues);
		WRITE_ONCE(qp->pending, 0);
	} else if (qp->state != IB_QPS_ERR) {
		bnxt_re_qp_write_state(qp, state);
		/* If the device failed during the command, its flush skipped this QP in RESET. */
		if (hca_failed(to_bnxt_re_dev(qp->ibqp.device)->function))
			bnxt_re_qp_flush_in_software(qp);
	}
}

/* An error of the relay on a P4 chip counts as an error of QP 1. */
static struct bnxt_re_qp *bnxt_re_consumer_qp(struct bnxt_re_qp *qp)
{
	return qp->p4.relays_for ? qp->p4.relays_for : qp;
}

/**
 * bnxt_re_qp_stopped() - have the QP's work item follow a stop that the adapter has made
 * @qp: the QP
 * @events: a bit for each enum ib_event_type that the work item is to raise
 *
 * Context: Any.
 */
void bnxt_re_qp_stopped(struct bnxt_re_qp *qp, unsigned long events)
{
	bnxt_re_qp_queue_work(bnxt_re_consumer_qp(qp), events | BIT(BNXT_RE_QP_STOPPED));
}

/**
 * bnxt_re_qp_error_polled() - note that a completion shows a QP to be in the error state
 * @qp: the QP
 * @cq: the CQ that is being polled
 *
 * The flush on @cq begins at once, so that the same poll can return it. The work item
 * changes the state, and flushes the QP's other CQ.
 *
 * Context: The caller holds the lock of @cq.
 */
void bnxt_re_qp_error_polled(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	qp = bnxt_re_consumer_qp(qp);
	if (READ_ONCE(qp->state) == IB_QPS_RESET)
		return;

	bnxt_re_qp_flush_queues(qp, cq);
	bnxt_re_qp_stopped(qp, 0);
}

/**
 * bnxt_re_qp_flush_in_software() - move a QP of a failed device to the error state
 * @item: the QP
 *
 * A QP that was running gets IB_EVENT_QP_FATAL, on which a provider flushes. QP 1 does
 * not, because the MAD layer would only log the event.
 *
 * Context: Any.
 */
void bnxt_re_qp_flush_in_software(void *item)
{
	struct bnxt_re_qp *qp = item;
	unsigned long events = 0;

	if (READ_ONCE(qp->state) != IB_QPS_ERR && qp->ibqp.qp_type != IB_QPT_GSI)
		events = BIT(IB_EVENT_QP_FATAL);
	bnxt_re_qp_stopped(qp, events);
}
