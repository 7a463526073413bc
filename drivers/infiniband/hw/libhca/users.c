// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* How a failed device parts from its users. */

#include <linux/delay.h>
#include <linux/export.h>

#include <libhca/objtable.h>
#include <libhca/users.h>
#include <libhca/verbs.h>

#define HCA_USERS_PATIENCE	(10 * HZ)
#define HCA_USERS_STEP_MS	250

/* The device need not be registered. */
void hca_users_tell_fatal(struct ib_device *ibdev)
{
	if (!ib_device_try_get(ibdev))
		return;

	hca_device_event(ibdev, IB_EVENT_DEVICE_FATAL);
	ib_device_put(ibdev);
}
EXPORT_SYMBOL_GPL(hca_users_tell_fatal);

static bool hca_has_kernel_connections(struct hca_objtable *qps)
{
	struct hca_obj *obj;
	unsigned long id;

	guard(rcu)();

	xa_for_each(&qps->xa, id, obj) {
		const struct ib_qp *qp;
		bool found;

		if (!refcount_inc_not_zero(&obj->refs))
			continue;

		smp_rmb(); /* pairs with the barrier in hca_obj_publish() */
		qp = obj->item;
		found = qp->qp_type == IB_QPT_RC && !qp->uobject;
		hca_obj_put(obj);
		if (found)
			return true;
	}
	return false;
}

/**
 * hca_users_await() - let kernel users close their flushed connections
 * @qps: of a failed device; each begins with its struct ib_qp
 * @hurry: optional; ends the wait when it is true
 *
 * The NVMe host deletes the controllers that have queues on a device when that
 * is unregistered, and first waits a minute for each to shut down. One that has
 * seen its queues fail, and freed them, stays and reconnects to the next device.
 * The last sleep is for what it frees after a QP.
 */
void hca_users_await(struct hca_objtable *qps, const bool *hurry)
{
	unsigned long deadline = jiffies + HCA_USERS_PATIENCE;
	bool connected = true;

	while (connected && time_before(jiffies, deadline) &&
	       !(hurry && READ_ONCE(*hurry))) {
		connected = hca_has_kernel_connections(qps);
		msleep(HCA_USERS_STEP_MS);
	}
}
EXPORT_SYMBOL_GPL(hca_users_await);
