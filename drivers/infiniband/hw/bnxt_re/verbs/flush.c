// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What software does when a QP changes state. The adapter flushes nothing: it
 * writes a last completion and stops, and the rest is made up here.
 */

#include <libhca/trace.h>

#include "wq.h"

/* The caller holds the CQ's lock. */
static void bnxt_re_wq_flush(struct bnxt_re_wq *wq, struct bnxt_re_cq *cq)
{
	/* A post in progress ends first; any later one sees the new state. */
	guard(spinlock)(&wq->lock);

	if (wq->log.wrs)
		hca_wrlog_flush(&wq->log, &cq->sw);
}

static void bnxt_re_qp_flush_queues(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	if (qp->ibqp.send_cq == &cq->ibcq)
		bnxt_re_wq_flush(&qp->sq, cq);
	if (qp->ibqp.recv_cq == &cq->ibcq)
		bnxt_re_wq_flush(&qp->rq, cq);
}

static void bnxt_re_wq_rewind(struct bnxt_re_wq *wq)
{
	guard(spinlock)(&wq->lock);

	if (!wq->log.wrs)
		return;

	hca_wrlog_reset(&wq->log);
	wq->head = 0;
	wq->db &= ~(u64)BNXT_RE_DB_EPOCH;
	bnxt_re_wq_seek(wq);
}

static void bnxt_re_qp_rewind_queues(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	bnxt_re_cq_forget(cq, qp);
	if (qp->ibqp.recv_cq == &cq->ibcq) {
		bnxt_re_wq_rewind(&qp->rq);
		if (qp->p4.gsi)
			bnxt_re_p4_gsi_rewind(qp->p4.gsi);
	}
	if (qp->ibqp.send_cq != &cq->ibcq)
		return;

	bnxt_re_wq_rewind(&qp->sq);
	qp->psns = (struct bnxt_re_psns){ .size = qp->psns.size };
	qp->sq_lap = 0;
	qp->sq_broken = false;
	qp->p4.fenced = false;
}

/* Holds one CQ's lock at a time, so that their order does not matter. */
static void bnxt_re_qp_for_cqs(struct bnxt_re_qp *qp,
			       void (*fn)(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq))
{
	struct bnxt_re_cq *send = to_bnxt_re_cq(qp->ibqp.send_cq);
	struct bnxt_re_cq *recv = to_bnxt_re_cq(qp->ibqp.recv_cq);

	if (!qp->handle)
		return;

	scoped_guard(spinlock, &send->sw.lock)
		fn(qp, send);
	if (recv != send) {
		guard(spinlock)(&recv->sw.lock);
		fn(qp, recv);
	}
}

static void bnxt_re_qp_set_state(struct bnxt_re_qp *qp, enum ib_qp_state state)
{
	trace_hca_qp_state(&qp->ibqp, qp->state, state);
	WRITE_ONCE(qp->state, state);
}

/* Returns the events to raise. The caller holds state_lock. */
static unsigned long bnxt_re_qp_stop(struct bnxt_re_qp *qp)
{
	bool was_running = qp->state != IB_QPS_ERR;

	bnxt_re_qp_set_state(qp, IB_QPS_ERR);
	if (!qp->p4.relays_for)
		bnxt_re_qp_for_cqs(qp, bnxt_re_qp_flush_queues);
	return was_running && qp->ibqp.srq ? BIT(IB_EVENT_QP_LAST_WQE_REACHED) : 0;
}

static void bnxt_re_qp_defer(struct bnxt_re_qp *qp, unsigned long pending)
{
	set_mask_bits(&qp->pending, 0, pending);
	queue_work(hca_wq, &qp->work);
}

static void bnxt_re_qp_work(struct work_struct *work)
{
	struct bnxt_re_qp *qp = container_of(work, struct bnxt_re_qp, work);
	unsigned long events;
	unsigned int event;

	scoped_guard(spinlock_irqsave, &qp->state_lock) {
		events = xchg(&qp->pending, 0);
		if (qp->state == IB_QPS_RESET)
			return;
		if (events & BIT(BNXT_RE_QP_BROKEN))
			events |= bnxt_re_qp_stop(qp);
	}
	for_each_set_bit(event, &events, BNXT_RE_QP_BROKEN)
		hca_qp_event(&qp->ibqp, event);
}

/* The adapter's QP has gone to @state, as it was told. */
void bnxt_re_qp_enter(struct bnxt_re_qp *qp, enum ib_qp_state state)
{
	unsigned long events;

	guard(spinlock_irqsave)(&qp->state_lock);

	if (state == IB_QPS_ERR) {
		events = bnxt_re_qp_stop(qp);
		if (events)
			bnxt_re_qp_defer(qp, events);
	} else if (state == IB_QPS_RESET) {
		bnxt_re_qp_set_state(qp, state);
		bnxt_re_qp_for_cqs(qp, bnxt_re_qp_rewind_queues);
		WRITE_ONCE(qp->pending, 0);
	} else if (qp->state != IB_QPS_ERR) {
		bnxt_re_qp_set_state(qp, state);
		/* A failure during the command has passed over a QP in RESET. */
		if (hca_failed(to_bnxt_re_dev(qp->ibqp.device)->function))
			bnxt_re_qp_abandon(qp);
	}
}

/* The adapter has stopped the QP by itself. Any context. */
static void bnxt_re_qp_break(struct bnxt_re_qp *qp, unsigned long events)
{
	bnxt_re_qp_defer(qp->p4.relays_for ?: qp, events | BIT(BNXT_RE_QP_BROKEN));
}

/* The same, learned by polling @cq, whose share of the flush begins at once. */
void bnxt_re_qp_flush_on(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq)
{
	qp = qp->p4.relays_for ?: qp;
	if (READ_ONCE(qp->state) == IB_QPS_RESET)
		return;

	bnxt_re_qp_flush_queues(qp, cq);
	bnxt_re_qp_break(qp, 0);
}

/*
 * The adapter has failed. The provider flushes when it sees the event; the MAD
 * layer would only log it.
 */
void bnxt_re_qp_abandon(void *item)
{
	struct bnxt_re_qp *qp = item;
	bool is_news = READ_ONCE(qp->state) != IB_QPS_ERR && qp->ibqp.qp_type != IB_QPT_GSI;

	bnxt_re_qp_break(qp, is_news ? BIT(IB_EVENT_QP_FATAL) : 0);
}

static enum ib_event_type bnxt_re_fault_event(u8 fault, u32 access, u32 request)
{
	u32 bit = fault < BITS_PER_TYPE(bit) ? BIT(fault) : 0;

	if (bit & access)
		return IB_EVENT_QP_ACCESS_ERR;
	return bit & request ? IB_EVENT_QP_REQ_ERR : IB_EVENT_QP_FATAL;
}

void bnxt_re_qp_error(struct bnxt_re_dev *dev, const struct bnxt_re_event *event)
{
	struct bnxt_re_qp *qp = hca_obj_get(&dev->qps, le32_to_cpu(event->value));
	unsigned long events = 0;

	if (!qp)
		return;

	/* With no fault, the QP was told to stop. */
	if (event->responder_fault)
		events = BIT(bnxt_re_fault_event(event->responder_fault,
						 BNXT_RE_RESPONDER_ACCESS_FAULTS,
						 BNXT_RE_RESPONDER_REQUEST_FAULTS));
	else if (event->requester_fault)
		events = BIT(bnxt_re_fault_event(event->requester_fault,
						 BNXT_RE_REQUESTER_ACCESS_FAULTS,
						 BNXT_RE_REQUESTER_REQUEST_FAULTS));
	bnxt_re_qp_break(qp, events);
	hca_obj_put(qp->obj);
}

void bnxt_re_qp_state_init(struct bnxt_re_qp *qp)
{
	mutex_init(&qp->modify_lock);
	spin_lock_init(&qp->state_lock);
	spin_lock_init(&qp->sq.lock);
	spin_lock_init(&qp->rq.lock);
	INIT_WORK(&qp->work, bnxt_re_qp_work);
}
