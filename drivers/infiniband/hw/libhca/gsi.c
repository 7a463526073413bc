// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates and frees the state of QP 1. "DOC: QP 1" in gsi.h explains why libhca
 * stands between that QP and the MAD layer.
 */

#include <linux/export.h>
#include <linux/slab.h>

#include "function_priv.h"
#include "gsi_priv.h"

/**
 * hca_gsi_free() - free the state of QP 1, if there is any
 * @fn: the function
 *
 * Context: Process context. The MAD layer has freed its CQ, so no completion is on
 * its way.
 */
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
 * hca_gsi_attach() - start managing a new QP 1
 * @fn: the function
 * @qp: the QP
 * @cap: the capacities that the MAD layer has asked for
 *
 * The MAD layer creates a new QP 1 each time that the device moves to another
 * network namespace, so this may be called more than once for a device.
 *
 * Context: The create_qp verb. May sleep.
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
	INIT_DELAYED_WORK(&gsi->work, hca_gsi_restart_work);
	mutex_init(&gsi->deliver_lock);
	spin_lock_init(&gsi->lock);
	INIT_LIST_HEAD(&gsi->free_sends);
	INIT_LIST_HEAD(&gsi->free_recvs);
	INIT_LIST_HEAD(&gsi->deferred);
	for (u32 i = 0; i < cap->max_send_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->sends[i].wr, hca_gsi_send_done);
	for (u32 i = 0; i < cap->max_recv_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->recvs[i].wr, hca_gsi_recv_done);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_attach);

/**
 * hca_gsi_detach() - stop posting to QP 1 and restarting it
 * @fn: the function
 *
 * This may also be called after hca_gsi_attach() has failed.
 *
 * Context: The start of the destroy_qp verb. May sleep. It waits for a restart, so
 * the caller holds no lock of the QP.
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

/**
 * hca_gsi_is_ready() - tell whether the MAD layer has created and started QP 1
 * @fn: the function
 *
 * Context: Any context. Takes the spinlock of QP 1's state.
 * Return: true if the QP exists and has been given a receive.
 */
bool hca_gsi_is_ready(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return false;

	guard(spinlock_irqsave)(&gsi->lock);
	return gsi->qp && gsi->started;
}
