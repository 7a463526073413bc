// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Tells the consumers of a device that it has failed, and decides when it may be
 * unregistered.
 *
 * If a device is unregistered while the NVMe host has any queue on it, that host
 * deletes every controller that has ever used the device, and with them the disks
 * under mounted filesystems. If no queue is left, the controllers stay and
 * reconnect to the next device. So a failed device stays registered until the NVMe
 * host has left it.
 *
 * The host has a PD on a device for exactly as long as it has a queue there, which
 * is why this file counts PDs. The host's own timeouts bound the wait. The longest
 * is that of a connect to a hung target, a minute by default.
 */

#include <linux/export.h>

#include <libhca/verbs.h>

#include "function_priv.h"

static bool hca_pd_is_nvme_host(const struct ib_pd *pd)
{
	return rdma_is_kernel_res(&pd->res) && !strcmp(pd->res.kern_name, "nvme_rdma");
}

/**
 * hca_pd_get() - admit a new consumer to the current device
 * @fn: the function
 * @pd: the PD that the alloc_pd verb is creating
 *
 * Context: Any context. Takes the function's spinlock.
 * Return: 0, or -ENETDOWN if the device is about to be replaced.
 */
int hca_pd_get(struct hca_function *fn, const struct ib_pd *pd)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (fn->state >= HCA_DRAINING)
		return -ENETDOWN;

	if (hca_pd_is_nvme_host(pd))
		fn->nvme_pds++;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_pd_get);

/**
 * hca_pd_put() - undo hca_pd_get()
 * @fn: the function
 * @pd: the PD that is being freed
 *
 * Context: Any context. Takes the function's spinlock.
 */
void hca_pd_put(struct hca_function *fn, const struct ib_pd *pd)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (hca_pd_is_nvme_host(pd))
		fn->nvme_pds--;
}
EXPORT_SYMBOL_GPL(hca_pd_put);

/**
 * hca_users_allow_removal() - tell whether a failed device may be unregistered
 * @fn: the function
 *
 * Context: Any context. Takes @fn->lock.
 * Return: true if the NVMe host has no PD on the device.
 */
bool hca_users_allow_removal(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	return !fn->nvme_pds;
}

/**
 * hca_users_notify_fatal() - raise IB_EVENT_DEVICE_FATAL, if the device is registered
 * @fn: the function
 *
 * Context: The caller holds @fn->device_lock.
 */
void hca_users_notify_fatal(struct hca_function *fn)
{
	lockdep_assert_held(&fn->device_lock);

	if (!ib_device_try_get(fn->ibdev))
		return;

	hca_device_event(fn->ibdev, IB_EVENT_DEVICE_FATAL);
	ib_device_put(fn->ibdev);
}
