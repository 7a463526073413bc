// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * By itself, ib_core never tries again to add a GID that the driver has refused, or for
 * which its own table had no place. This file asks it to, once the obstacle has gone.
 */

#include <rdma/ib_cache.h>

#include "bnxt_re.h"
#include "verbs/gid_rescan.h"

#define BNXT_RE_RESCAN_MAX_S	4096

static bool bnxt_re_has_default_gids(struct bnxt_re_dev *dev)
{
	union ib_gid gid;

	for (int i = 0; i < BNXT_RE_DEFAULT_GIDS; i++)
		if (rdma_query_gid(&dev->ibdev, 1, i, &gid))
			return false;
	return true;
}

/* A connection manager's id can hold the old default GID for longer than its QP has. */
static void bnxt_re_await_default_gids(struct bnxt_re_dev *dev)
{
	unsigned int seconds = 2 * READ_ONCE(dev->gid_rescan_s);

	if (seconds > BNXT_RE_RESCAN_MAX_S || bnxt_re_has_default_gids(dev))
		seconds = 0;
	WRITE_ONCE(dev->gid_rescan_s, seconds);
	if (seconds)
		queue_delayed_work(system_long_wq, &dev->gid_rescan, seconds * HZ);
}

static void bnxt_re_gid_rescan_work(struct work_struct *work)
{
	struct bnxt_re_dev *dev = container_of(work, struct bnxt_re_dev, gid_rescan.work);

	if (hca_failed(dev->function))
		return;

	/* The device's registration may still be going on. */
	if (!ib_device_try_get(&dev->ibdev)) {
		queue_delayed_work(system_long_wq, &dev->gid_rescan, HZ);
		return;
	}
	rdma_roce_rescan_device(&dev->ibdev);
	bnxt_re_await_default_gids(dev);
	ib_device_put(&dev->ibdev);
}

/**
 * bnxt_re_gid_rescan_init() - prepare the work item of bnxt_re_gid_rescan()
 * @dev: the device
 *
 * Context: Any.
 */
void bnxt_re_gid_rescan_init(struct bnxt_re_dev *dev)
{
	INIT_DELAYED_WORK(&dev->gid_rescan, bnxt_re_gid_rescan_work);
}

/**
 * bnxt_re_gid_rescan() - have ib_core add the GIDs that are missing
 * @dev: the device
 *
 * Context: Any.
 */
void bnxt_re_gid_rescan(struct bnxt_re_dev *dev)
{
	mod_delayed_work(system_long_wq, &dev->gid_rescan, 0);
}

/**
 * bnxt_re_gid_released() - note that a QP or an address handle is giving up its source GID
 * @dev: the device
 * @attr: ib_core's entry, or NULL
 *
 * When the port's MAC address changes, the new default GID cannot take the place of an old
 * one that is still in use. ib_core lets go of that only after the verb has returned, so
 * the rescan is delayed. It is repeated at growing intervals while that GID is missing.
 *
 * Context: Any.
 */
void bnxt_re_gid_released(struct bnxt_re_dev *dev, const struct ib_gid_attr *attr)
{
	/* An entry loses its netdev when it is deleted. */
	if (!attr || attr->index >= BNXT_RE_DEFAULT_GIDS || rcu_access_pointer(attr->ndev))
		return;

	WRITE_ONCE(dev->gid_rescan_s, 1);
	mod_delayed_work(system_long_wq, &dev->gid_rescan, HZ);
}
