// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Passing QP 1's requests to the driver, and their completions back. */

#include <linux/export.h>

#include "function_priv.h"
#include "gsi_priv.h"

/* A fault that comes straight back must not keep the firmware busy. */
#define HCA_GSI_RESTART_DELAY	(HZ / 50)

static bool hca_gsi_is_send(const struct hca_gsi_wr *wr)
{
	return wr->cqe.done == hca_gsi_sent;
}

static int hca_gsi_ring_send(struct ib_qp *qp, struct hca_gsi_send *send)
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

static int hca_gsi_ring_recv(struct ib_qp *qp, struct hca_gsi_recv *recv)
{
	struct ib_recv_wr wr = { .wr_cqe = &recv->wr.cqe, .sg_list = &recv->sge, .num_sge = 1 };

	return ib_post_recv(qp, &wr, NULL);
}

void hca_gsi_queue_work(struct hca_gsi *gsi, unsigned long delay)
{
	lockdep_assert_held(&gsi->lock);

	if (gsi->qp)
		queue_delayed_work(hca_wq, &gsi->work, delay);
}

/* Gives a request to the driver, or parks it. After an error it is the caller's. */
int hca_gsi_post(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	int err;

	lockdep_assert_held(&gsi->lock);

	/* A failed adapter must not see an address handle that it never made. */
	if (!gsi->qp || gsi->stopped || hca_failed(gsi->fn)) {
		list_add_tail(&wr->entry, &gsi->parked);
		if (hca_failed(gsi->fn))
			hca_gsi_queue_work(gsi, 0);
		return 0;
	}

	if (hca_gsi_is_send(wr))
		err = hca_gsi_ring_send(gsi->qp, container_of(wr, struct hca_gsi_send, wr));
	else
		err = hca_gsi_ring_recv(gsi->qp, container_of(wr, struct hca_gsi_recv, wr));
	if (!err)
		gsi->posted++;
	return err;
}

void hca_gsi_recycle(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	lockdep_assert_held(&gsi->lock);

	list_add(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}

/* Ends a request in the MAD layer, which may post the next one at once. */
static void hca_gsi_deliver(struct hca_gsi_wr *wr, struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi *gsi = wr->gsi;

	wc->wr_cqe = wr->consumer;
	scoped_guard(spinlock_irqsave, &gsi->lock)
		hca_gsi_recycle(gsi, wr);

	guard(mutex)(&gsi->consumer_lock);
	wc->wr_cqe->done(cq, wc);
}

/* The work first stops the QP for good, and restarts it once it is empty. */
static void hca_gsi_note_completion(struct hca_gsi *gsi, bool stops)
{
	bool first = stops && !gsi->stopped;

	gsi->posted--;
	gsi->stopped |= stops;
	if (first || (gsi->stopped && !gsi->posted))
		hca_gsi_queue_work(gsi, HCA_GSI_RESTART_DELAY);
}

void hca_gsi_sent(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_note_completion(gsi, wc->status != IB_WC_SUCCESS);
		/* The QP counts as stopped now, so this parks the request. */
		if (wc->status == IB_WC_WR_FLUSH_ERR && !hca_gsi_post(gsi, wr))
			return;
	}
	hca_gsi_deliver(wr, cq, wc);
}

/* A datagram that is too long costs a receive, but need not stop the QP. */
void hca_gsi_received(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_note_completion(gsi, wc->status == IB_WC_WR_FLUSH_ERR);
		if (wc->status != IB_WC_SUCCESS && !hca_gsi_post(gsi, wr))
			return;
	}
	hca_gsi_deliver(wr, cq, wc);
}

/* Returns the oldest request that is parked and no longer has to wait, or NULL. */
static struct hca_gsi_wr *hca_gsi_unpark(struct hca_gsi *gsi)
{
	struct hca_gsi_wr *wr = list_first_entry_or_null(&gsi->parked, typeof(*wr), entry);

	lockdep_assert_held(&gsi->lock);

	if (!wr || !gsi->qp || (gsi->stopped && !hca_failed(gsi->fn)))
		return NULL;

	list_del(&wr->entry);
	return wr;
}

/* Posts what is parked, or completes it if the device has failed. */
void hca_gsi_resume(struct hca_gsi *gsi, struct ib_qp *qp)
{
	for (;;) {
		struct ib_wc wc = { .qp = qp, .status = IB_WC_WR_FLUSH_ERR };
		struct hca_gsi_wr *wr;

		scoped_guard(spinlock_irqsave, &gsi->lock) {
			wr = hca_gsi_unpark(gsi);
			if (!wr)
				return;

			if (hca_failed(gsi->fn))
				wc.status = hca_gsi_is_send(wr) ? IB_WC_SUCCESS : wc.status;
			else if (hca_gsi_post(gsi, wr))
				wc.status = IB_WC_LOC_QP_OP_ERR;
			else
				wr = NULL;
		}
		if (wr)
			hca_gsi_deliver(wr, hca_gsi_is_send(wr) ? qp->send_cq : qp->recv_cq, &wc);
	}
}

/**
 * hca_gsi_tracks() - tell whether a request for QP 1 comes from this file
 * @cqe: the request's
 *
 * Context: any.
 * Return: false for a request of the MAD layer.
 */
bool hca_gsi_tracks(const struct ib_cqe *cqe)
{
	return cqe->done == hca_gsi_sent || cqe->done == hca_gsi_received;
}
EXPORT_SYMBOL_GPL(hca_gsi_tracks);

void hca_gsi_wr_init(struct hca_gsi *gsi, struct hca_gsi_wr *wr,
		     void (*done)(struct ib_cq *cq, struct ib_wc *wc))
{
	wr->cqe.done = done;
	wr->gsi = gsi;
	list_add_tail(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}
