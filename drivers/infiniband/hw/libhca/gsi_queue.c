// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Posts the copied requests of QP 1 to the driver, and passes their completions to
 * the MAD layer. While the QP is stopped, requests are deferred.
 */

#include <linux/export.h>

#include "function_priv.h"
#include "gsi_priv.h"

/*
 * The pause keeps an error that recurs at once from flooding the firmware with
 * restarts.
 */
#define HCA_GSI_RESTART_DELAY	(HZ / 50)

static bool hca_gsi_is_send(const struct hca_gsi_wr *wr)
{
	return wr->cqe.done == hca_gsi_send_done;
}

static int hca_gsi_driver_send(struct ib_qp *qp, struct hca_gsi_send *send)
{
	struct ib_ud_wr ud = {
		.wr.wr_cqe = &send->wr.cqe,
		.wr.sg_list = send->sges,
		.wr.num_sge = send->num_sge,
		.wr.opcode = IB_WR_SEND,
		.wr.send_flags = send->flags | IB_SEND_SIGNALED,
		.ah = send->ah,
		.remote_qpn = send->remote_qpn,
		.remote_qkey = send->remote_qkey,
		.port_num = 1,
	};

	return ib_post_send(qp, &ud.wr, NULL);
}

static int hca_gsi_driver_recv(struct ib_qp *qp, struct hca_gsi_recv *recv)
{
	struct ib_recv_wr wr = { .wr_cqe = &recv->wr.cqe, .sg_list = &recv->sge, .num_sge = 1 };

	return ib_post_recv(qp, &wr, NULL);
}

/**
 * hca_gsi_queue_work() - schedule the restart work, unless the QP is being destroyed
 * @gsi: the state of QP 1
 * @delay: the delay in jiffies
 *
 * Context: Any context. The caller holds @gsi->lock.
 */
void hca_gsi_queue_work(struct hca_gsi *gsi, unsigned long delay)
{
	lockdep_assert_held(&gsi->lock);

	if (gsi->qp)
		queue_delayed_work(hca_wq, &gsi->work, delay);
}

/**
 * hca_gsi_post() - post a request to the driver, or defer it if the QP cannot take it
 * @gsi: the state of QP 1
 * @wr: the request, which is on no list
 *
 * Context: Any context. The caller holds @gsi->lock.
 * Return: 0, or an error of the driver's post verb. After an error the caller still
 * owns @wr.
 */
int hca_gsi_post(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	int err;

	lockdep_assert_held(&gsi->lock);

	/* A failed device gets nothing, because it may never have had the address handle. */
	if (!gsi->qp || gsi->stopped || hca_failed(gsi->fn)) {
		list_add_tail(&wr->entry, &gsi->deferred);
		if (hca_failed(gsi->fn))
			hca_gsi_queue_work(gsi, 0);
		return 0;
	}

	if (hca_gsi_is_send(wr))
		err = hca_gsi_driver_send(gsi->qp, container_of(wr, struct hca_gsi_send, wr));
	else
		err = hca_gsi_driver_recv(gsi->qp, container_of(wr, struct hca_gsi_recv, wr));
	if (!err)
		gsi->posted++;
	return err;
}

/**
 * hca_gsi_wr_put() - return a request to its free list
 * @gsi: the state of QP 1
 * @wr: the request, which is on no list
 *
 * Context: Any context. The caller holds @gsi->lock.
 */
void hca_gsi_wr_put(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	lockdep_assert_held(&gsi->lock);

	list_add(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}

/*
 * Completes a request in the MAD layer. The copy is freed first, because the MAD
 * layer may post its next request from the completion handler.
 */
static void hca_gsi_deliver(struct hca_gsi_wr *wr, struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi *gsi = wr->gsi;

	wc->wr_cqe = wr->mad_cqe;
	scoped_guard(spinlock_irqsave, &gsi->lock)
		hca_gsi_wr_put(gsi, wr);

	guard(mutex)(&gsi->deliver_lock);
	wc->wr_cqe->done(cq, wc);
}

/*
 * Accounts for a completion, which has stopped the QP if @stops is true. The work
 * runs twice for an error: first to move the QP to the error state, which flushes
 * it, and then to restart it once it is empty.
 */
static void hca_gsi_count_completion(struct hca_gsi *gsi, bool stops)
{
	bool first = stops && !gsi->stopped;

	lockdep_assert_held(&gsi->lock);

	gsi->posted--;
	gsi->stopped |= stops;
	if (first || (gsi->stopped && !gsi->posted))
		hca_gsi_queue_work(gsi, HCA_GSI_RESTART_DELAY);
}

/**
 * hca_gsi_send_done() - handle the completion of a send
 * @cq: the CQ
 * @wc: the completion
 *
 * A send that was flushed is posted again after the restart.
 *
 * Context: The MAD layer's CQ work. May sleep.
 */
void hca_gsi_send_done(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_count_completion(gsi, wc->status != IB_WC_SUCCESS);
		if (wc->status == IB_WC_WR_FLUSH_ERR) {
			/* The QP has just been marked as stopped, so this defers the send. */
			if (!hca_gsi_post(gsi, wr))
				return;
		}
	}
	hca_gsi_deliver(wr, cq, wc);
}

/**
 * hca_gsi_recv_done() - handle the completion of a receive
 * @cq: the CQ
 * @wc: the completion
 *
 * A receive that has failed is posted again. Only a flush shows that the QP has
 * stopped, because a datagram that is too long fails a receive on a working QP.
 *
 * Context: The MAD layer's CQ work. May sleep.
 */
void hca_gsi_recv_done(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_count_completion(gsi, wc->status == IB_WC_WR_FLUSH_ERR);
		if (wc->status != IB_WC_SUCCESS) {
			if (!hca_gsi_post(gsi, wr))
				return;
		}
	}
	hca_gsi_deliver(wr, cq, wc);
}

/* Takes the oldest deferred request off its list. Returns NULL if none can proceed. */
static struct hca_gsi_wr *hca_gsi_next_deferred(struct hca_gsi *gsi)
{
	struct hca_gsi_wr *wr = list_first_entry_or_null(&gsi->deferred, typeof(*wr), entry);

	lockdep_assert_held(&gsi->lock);

	if (!wr || !gsi->qp || (gsi->stopped && !hca_failed(gsi->fn)))
		return NULL;

	list_del(&wr->entry);
	return wr;
}

/**
 * hca_gsi_run_deferred() - post the deferred requests, or complete them
 * @gsi: the state of QP 1
 * @qp: the QP
 *
 * On a failed device, sends succeed as if the network had lost them, and receives
 * are flushed. Nothing happens while the QP waits for its restart.
 *
 * Context: Process context. May sleep. Takes @gsi->lock and @gsi->deliver_lock.
 */
void hca_gsi_run_deferred(struct hca_gsi *gsi, struct ib_qp *qp)
{
	for (;;) {
		struct ib_wc wc = { .qp = qp };
		struct hca_gsi_wr *wr;
		bool posted = false;

		scoped_guard(spinlock_irqsave, &gsi->lock) {
			wr = hca_gsi_next_deferred(gsi);
			if (!wr)
				return;

			if (hca_failed(gsi->fn))
				wc.status = hca_gsi_is_send(wr) ? IB_WC_SUCCESS :
								  IB_WC_WR_FLUSH_ERR;
			else if (hca_gsi_post(gsi, wr))
				wc.status = IB_WC_LOC_QP_OP_ERR;
			else
				posted = true;
		}
		if (!posted)
			hca_gsi_deliver(wr, hca_gsi_is_send(wr) ? qp->send_cq : qp->recv_cq, &wc);
	}
}

/**
 * hca_gsi_tracks() - tell whether a request for QP 1 is one of libhca's copies
 * @cqe: the request's wr_cqe
 *
 * Drivers call this through hca_gsi_takes().
 *
 * Context: Any context. Takes no lock.
 * Return: false for a request that comes straight from the MAD layer.
 */
bool hca_gsi_tracks(const struct ib_cqe *cqe)
{
	return cqe->done == hca_gsi_send_done || cqe->done == hca_gsi_recv_done;
}
EXPORT_SYMBOL_GPL(hca_gsi_tracks);

/**
 * hca_gsi_wr_init() - set up a request, and add it to its free list
 * @gsi: the state of QP 1
 * @wr: the request
 * @done: hca_gsi_send_done() or hca_gsi_recv_done()
 *
 * Context: Before the QP is in use. Takes no lock.
 */
void hca_gsi_wr_init(struct hca_gsi *gsi, struct hca_gsi_wr *wr,
		     void (*done)(struct ib_cq *cq, struct ib_wc *wc))
{
	wr->cqe.done = done;
	wr->gsi = gsi;
	list_add_tail(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}
