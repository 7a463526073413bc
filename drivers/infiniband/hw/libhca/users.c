// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * How a failed device parts from its users.
 *
 * When a device is unregistered while any queue of the NVMe host is left on it,
 * that host deletes every controller that has ever used the device, and so the
 * disks under mounted filesystems. With no queue left they all stay, and reconnect
 * to the next device. The host has a PD on a device for exactly as long as it has
 * a queue there. Its own timeouts bound that: a connect to a target that has hung
 * takes the longest, a minute by default.
 */

#include <linux/export.h>

#include <libhca/verbs.h>

#include "function_priv.h"

static bool hca_pd_is_nvme_host(const struct ib_pd *pd)
{
	return rdma_is_kernel_res(&pd->res) && !strcmp(pd->res.kern_name, "nvme_rdma");
}

/**
 * hca_pd_get() - admit a new user to the present device
 * @fn: the function
 * @pd: as the alloc_pd verb gets it
 *
 * Context: any.
 * Return: 0, or -ENETDOWN if the device is about to be replaced.
 */
int hca_pd_get(struct hca_function *fn, const struct ib_pd *pd)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (fn->state >= HCA_DRAINING)
		return -ENETDOWN;

	fn->nvme_pds += hca_pd_is_nvme_host(pd);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_pd_get);

/**
 * hca_pd_put() - undo hca_pd_get()
 * @fn: the function
 * @pd: the same PD
 *
 * Context: any.
 */
void hca_pd_put(struct hca_function *fn, const struct ib_pd *pd)
{
	guard(spinlock_irqsave)(&fn->lock);

	fn->nvme_pds -= hca_pd_is_nvme_host(pd);
}
EXPORT_SYMBOL_GPL(hca_pd_put);

/* Whether a failed device can be unregistered without harm to a user. */
bool hca_users_are_ready(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	return !fn->nvme_pds;
}

/* The device need not be registered. */
void hca_users_tell_fatal(struct hca_function *fn)
{
	if (!ib_device_try_get(fn->ibdev))
		return;

	hca_device_event(fn->ibdev, IB_EVENT_DEVICE_FATAL);
	ib_device_put(fn->ibdev);
}
