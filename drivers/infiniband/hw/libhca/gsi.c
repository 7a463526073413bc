// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * QP 1. The MAD layer never restarts it, and never replaces a receive that has
 * failed, so one error would end rdma_cm for good. Each request is therefore copied
 * here. After an error the QP is restarted, and what was flushed is posted again.
 *
 * This is also the one place where a failed device pretends to work. ib_cm reports
 * the end of a connection only when its request is answered or has timed out, not
 * when it is flushed, and rpcrdma holds on to the device until then. So a failed
 * device gives the MAD layer address handles, takes one MAD for each, and loses it
 * as a network would. Refusing the repetition brings the timeout after one period
 * instead of 16.
 */

#include <linux/export.h>
#include <linux/slab.h>

#include "function_priv.h"
#include "gsi_priv.h"

/* The MAD layer has freed its CQ, so no completion is on its way. */
void hca_gsi_free(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return;

	fn->gsi = NULL;
	kvfree(gsi->recvs);
	kvfree(gsi->sends);
	kfree(gsi);
}

/**
 * hca_gsi_attach() - take charge of a new QP 1
 * @fn: the function
 * @qp: the QP
 * @cap: as the MAD layer asked for it
 *
 * Context: the create_qp verb. The MAD layer makes a new QP 1 each time that the
 * device moves to another namespace.
 * Return: 0 or -ENOMEM.
 */
int hca_gsi_attach(struct hca_function *fn, struct ib_qp *qp, const struct ib_qp_cap *cap)
{
	struct hca_gsi *gsi;

	hca_gsi_free(fn);
	gsi = kzalloc_obj(*gsi);
	if (!gsi)
		return -ENOMEM;

	fn->gsi = gsi;
	gsi->sends = kvcalloc(cap->max_send_wr, sizeof(*gsi->sends), GFP_KERNEL);
	gsi->recvs = kvcalloc(cap->max_recv_wr, sizeof(*gsi->recvs), GFP_KERNEL);
	if (!gsi->sends || !gsi->recvs) {
		hca_gsi_free(fn);
		return -ENOMEM;
	}

	gsi->fn = fn;
	gsi->qp = qp;
	gsi->pd = qp->pd;
	INIT_DELAYED_WORK(&gsi->work, hca_gsi_work);
	mutex_init(&gsi->consumer_lock);
	spin_lock_init(&gsi->lock);
	INIT_LIST_HEAD(&gsi->free_sends);
	INIT_LIST_HEAD(&gsi->free_recvs);
	INIT_LIST_HEAD(&gsi->parked);
	for (u32 i = 0; i < cap->max_send_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->sends[i].wr, hca_gsi_sent);
	for (u32 i = 0; i < cap->max_recv_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->recvs[i].wr, hca_gsi_received);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_attach);

/**
 * hca_gsi_detach() - leave QP 1 alone from now on
 * @fn: the function
 *
 * Context: the start of the destroy_qp verb; also if hca_gsi_attach() has failed.
 */
void hca_gsi_detach(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return;

	scoped_guard(spinlock_irqsave, &gsi->lock)
		gsi->qp = NULL;
	cancel_delayed_work_sync(&gsi->work);
}
EXPORT_SYMBOL_GPL(hca_gsi_detach);

/* Whether the MAD layer has made QP 1 and got it ready. */
bool hca_gsi_works(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return false;

	guard(spinlock_irqsave)(&gsi->lock);
	return gsi->qp && gsi->started;
}
