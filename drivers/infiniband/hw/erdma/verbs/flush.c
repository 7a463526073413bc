// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What becomes of a kernel QP's requests when it, or the adapter, stops. */

#include "iwarp/cm.h"
#include "verbs.h"

static void erdma_wq_set_gate(struct erdma_wq *wq, enum erdma_gate gate)
{
	guard(spinlock_irqsave)(&wq->lock);

	if (wq->gate != ERDMA_GATE_DEAD)
		WRITE_ONCE(wq->gate, gate);
}

/* Makes posting follow the QP's new state. */
void erdma_qp_set_gates(struct erdma_qp *qp, enum ib_qp_state state)
{
	enum erdma_gate sq = ERDMA_GATE_OPEN, rq = ERDMA_GATE_OPEN;

	if (qp->user)
		return;

	if (state == IB_QPS_ERR) {
		sq = ERDMA_GATE_FLUSH;
		rq = ERDMA_GATE_FLUSH;
	} else if (state < IB_QPS_RTS) {
		sq = ERDMA_GATE_CLOSED;
		if (state == IB_QPS_RESET && to_erdma_dev(qp->ibqp.device)->roce)
			rq = ERDMA_GATE_CLOSED;
	}
	erdma_wq_set_gate(&qp->wq[ERDMA_SQ], sq);
	erdma_wq_set_gate(&qp->wq[ERDMA_RQ], rq);

	if (state == IB_QPS_ERR && !qp->dying)
		queue_work(hca_wq, &qp->flush);
}

/* Keeps a QP from ringing the doorbells of a failed adapter. */
void erdma_qp_mute(void *item)
{
	struct erdma_qp *qp = item;

	for (int i = 0; i < ERDMA_QUEUES; i++)
		erdma_wq_set_gate(&qp->wq[i], ERDMA_GATE_DEAD);
}

/* For a QP that the adapter no longer runs. */
void erdma_qp_flush_in_software(void *item)
{
	struct erdma_qp *qp = item;

	for (int i = 0; !qp->user && i < ERDMA_QUEUES; i++) {
		struct erdma_wq *wq = &qp->wq[i];

		guard(spinlock_irqsave)(&wq->cq->soft.lock);

		hca_wrlog_flush(&wq->log, &wq->cq->soft);
	}
}

/* For an empty QP that a failure of the adapter may just have passed by. */
void erdma_qp_catch_up(struct erdma_qp *qp)
{
	/* Either erdma_dev_stop() finds the QP as it now is, or we see the flag. */
	smp_mb();
	if (!READ_ONCE(to_erdma_dev(qp->ibqp.device)->muted))
		return;

	erdma_qp_mute(qp);
	erdma_qp_flush_in_software(qp);
}

/* The adapter leaves what is posted to a stopped QP on the ring until told. */
static void erdma_qp_reflush(struct erdma_qp *qp)
{
	struct erdma_req_reflush req = { .qpn = cpu_to_le32(qp->ibqp.qp_num) };
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		guard(spinlock_irqsave)(&qp->wq[i].lock);

		req.prod[i] = cpu_to_le32(qp->wq[i].q.ring.prod & U16_MAX);
	}
	if (erdma_cmd(dev, ERDMA_CMD_REFLUSH, &req, NULL) && !hca_failed(dev->function))
		erdma_qp_flush_in_software(qp);
}

static void erdma_qp_report_fatal(struct erdma_qp *qp)
{
	erdma_qp_report_error(qp);
	hca_qp_event(&qp->ibqp, IB_EVENT_QP_FATAL);
}

/* An event has named the QP. Context: any. */
void erdma_qp_report_event(struct erdma_qp *qp)
{
	if (qp->ibqp.qp_type == IB_QPT_RC) {
		erdma_qp_report_fatal(qp);
		return;
	}

	/* A datagram QP outlives a bad datagram, so the adapter has to be asked. */
	atomic_set(&qp->named, true);
	queue_work(hca_wq, &qp->flush);
}

void erdma_qp_flush_work(struct work_struct *work)
{
	struct erdma_qp *qp = container_of(work, struct erdma_qp, flush);

	if (atomic_xchg(&qp->named, false) && erdma_qp_has_stopped(qp))
		erdma_qp_report_fatal(qp);
	if (qp->user)
		return;

	scoped_guard(mutex, &qp->lock) {
		if (qp->dying)
			return;
		if (qp->attr.qp_state == IB_QPS_ERR) {
			erdma_qp_reflush(qp);
			return;
		}
		if (!READ_ONCE(qp->broken) || qp->attr.qp_state == IB_QPS_RESET)
			return;
		erdma_qp_stop(qp);
	}
	erdma_cm_drop(qp);
}

/* The adapter has stopped the QP by itself. Context: any. */
void erdma_qp_report_error(struct erdma_qp *qp)
{
	if (qp->user || READ_ONCE(qp->wq[ERDMA_RQ].gate) != ERDMA_GATE_OPEN)
		return;

	WRITE_ONCE(qp->broken, true);
	queue_work(hca_wq, &qp->flush);
}

/* Sees to it that requests posted through a gate that is not open complete. */
void erdma_qp_posted_late(struct erdma_qp *qp, struct erdma_wq *wq)
{
	if (wq->gate == ERDMA_GATE_DEAD)
		hca_cq_notify(&wq->cq->soft);
	else
		queue_work(hca_wq, &qp->flush);
}
