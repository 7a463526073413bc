// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Makes sure that every request of a kernel QP completes after the QP, or the
 * whole adapter, has stopped. A running adapter flushes the requests when a
 * command tells it to. For an adapter that has failed, libhca makes the
 * completions in software.
 */

#include "adapter/cmd.h"
#include "verbs/cq.h"
#include "verbs/flush.h"

/*
 * A failed adapter does not come back to this device, so the software flush is
 * final.
 */
static void erdma_wq_set_post_mode(struct erdma_wq *wq, enum erdma_post_mode mode)
{
	guard(spinlock_irqsave)(&wq->lock);

	if (wq->mode != ERDMA_POST_SW_FLUSH)
		WRITE_ONCE(wq->mode, mode);
}

/**
 * erdma_qp_set_post_modes() - make posting follow a QP's new state
 * @qp: the QP; nothing is done for a user's
 * @state: the new state
 *
 * Sends are rejected before RTS. Receives are rejected only in RoCE's RESET
 * state, because an iWARP consumer posts them before it connects. Entering the
 * error state also starts the flush of what is outstanding.
 *
 * Context: The caller holds the QP's modify_lock, or is creating the QP. Takes
 * and releases the locks of its work queues.
 */
void erdma_qp_set_post_modes(struct erdma_qp *qp, enum ib_qp_state state)
{
	enum erdma_post_mode sq = ERDMA_POST_NORMAL, rq = ERDMA_POST_NORMAL;

	if (qp->user)
		return;

	if (state == IB_QPS_ERR) {
		sq = ERDMA_POST_HW_FLUSH;
		rq = ERDMA_POST_HW_FLUSH;
	} else if (state < IB_QPS_RTS) {
		sq = ERDMA_POST_REJECT;
		if (state == IB_QPS_RESET && erdma_has_roce_port(to_erdma_dev(qp->ibqp.device)))
			rq = ERDMA_POST_REJECT;
	}
	erdma_wq_set_post_mode(&qp->wq[ERDMA_SQ], sq);
	erdma_wq_set_post_mode(&qp->wq[ERDMA_RQ], rq);

	if (state == IB_QPS_ERR && !qp->destroying)
		queue_work(hca_wq, &qp->error_work);
}

/**
 * erdma_qp_disable_doorbells() - keep a QP from ringing the doorbells of a failed adapter
 * @item: the struct erdma_qp, as hca_objtable_for_each() passes it
 *
 * Context: Any context. Takes and releases the locks of the QP's work queues.
 */
void erdma_qp_disable_doorbells(void *item)
{
	struct erdma_qp *qp = item;

	for (int i = 0; i < ERDMA_QUEUES; i++)
		erdma_wq_set_post_mode(&qp->wq[i], ERDMA_POST_SW_FLUSH);
}

/**
 * erdma_qp_flush_in_software() - complete a kernel QP's requests with a flush error
 * @item: the struct erdma_qp, as hca_objtable_for_each() passes it
 *
 * The adapter must have stopped the QP, because the completions give the
 * buffers back to the consumer.
 *
 * Context: Any context. Takes and releases the locks of the QP's CQs.
 */
void erdma_qp_flush_in_software(void *item)
{
	struct erdma_qp *qp = item;

	if (qp->user)
		return;

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		struct erdma_wq *wq = &qp->wq[i];

		guard(spinlock_irqsave)(&wq->cq->sw.lock);

		hca_wrlog_flush(&wq->log, &wq->cq->sw);
	}
}

/**
 * erdma_qp_flush_if_dev_stopped() - apply a stop of the device that has missed a QP
 * @qp: a QP without requests, which has just been published or reset
 *
 * Stopping the device switches every QP in its table to the software flush.
 * That can miss a QP that is being created, and resetting a QP takes it off its
 * CQs' lists of queues to flush.
 *
 * Context: Any context. Takes and releases the locks of the QP's work queues
 * and CQs.
 */
void erdma_qp_flush_if_dev_stopped(struct erdma_qp *qp)
{
	/* Either erdma_dev_stop() sees the QP as it is here, or we see its flag. */
	smp_mb();
	if (!READ_ONCE(to_erdma_dev(qp->ibqp.device)->doorbells_off))
		return;

	erdma_qp_disable_doorbells(qp);
	erdma_qp_flush_in_software(qp);
}

/**
 * erdma_qp_reflush() - have the adapter flush all that is posted to a stopped QP
 * @qp: a kernel QP in the error state
 *
 * The adapter leaves such requests on the rings until a command tells it the
 * producer indices. If a running adapter refuses, software flushes them.
 *
 * Context: Process context. May sleep. The caller holds the QP's modify_lock.
 */
void erdma_qp_reflush(struct erdma_qp *qp)
{
	struct erdma_req_reflush req = { .qpn = cpu_to_le32(qp->ibqp.qp_num) };
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	int err;

	lockdep_assert_held(&qp->modify_lock);

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		guard(spinlock_irqsave)(&qp->wq[i].lock);

		req.prod[i] = cpu_to_le32(qp->wq[i].q.ring.prod & U16_MAX);
	}

	err = erdma_cmd(dev, ERDMA_CMD_REFLUSH, &req, NULL);
	if (err && !hca_failed(dev->function))
		erdma_qp_flush_in_software(qp);
}

/**
 * erdma_qp_flush_posted() - start the flush of requests just posted to a stopped QP
 * @qp: the QP
 * @wq: the work queue, whose mode is ERDMA_POST_HW_FLUSH or ERDMA_POST_SW_FLUSH
 *
 * Context: Any context. The caller holds the lock of @wq.
 */
void erdma_qp_flush_posted(struct erdma_qp *qp, struct erdma_wq *wq)
{
	lockdep_assert_held(&wq->lock);

	if (wq->mode == ERDMA_POST_SW_FLUSH)
		hca_cq_notify(&wq->cq->sw);
	else
		queue_work(hca_wq, &qp->error_work);
}
