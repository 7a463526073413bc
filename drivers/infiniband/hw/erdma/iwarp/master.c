// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Tells ib_core which netdev has the addresses of an iWARP port. rdma_cm uses
 * the port only for the addresses of that one netdev. It is the paired netdev,
 * unless a bond or a bridge has taken that over.
 */

#include <linux/etherdevice.h>
#include <linux/rtnetlink.h>

#include <libhca/verbs.h>

#include "iwarp/master.h"

/*
 * The adapter has only its permanent MAC address, so it cannot serve a master
 * that has another. That also leaves out a VRF, whose ports keep their addresses.
 */
static struct net_device *erdma_top_netdev(struct erdma_dev *dev)
{
	const u8 *mac = dev->netdev->perm_addr;
	struct net_device *top = dev->netdev;

	for (;;) {
		struct net_device *master = netdev_master_upper_dev_get(top);

		if (!master || !ether_addr_equal_unaligned(master->dev_addr, mac))
			return top;
		top = master;
	}
}

/* Naming a netdev can fail only the first time, and that was the paired one. */
static void erdma_name_netdev(struct erdma_dev *dev, struct net_device *top)
{
	dev->cm.top = top;
	ib_device_set_netdev(&dev->ibdev, top, 1);
}

/**
 * erdma_start_under_master() - name the netdev with the port's addresses before registration
 * @dev: the device, which has been given its paired netdev
 *
 * Context: Process context. May sleep. Takes RTNL.
 */
void erdma_start_under_master(struct erdma_dev *dev)
{
	rtnl_lock();
	erdma_name_netdev(dev, erdma_top_netdev(dev));
	rtnl_unlock();
}

/**
 * erdma_follow_master() - give ib_core the netdev that now has the port's addresses
 * @dev: the device; ib_core is told only while that is registered
 *
 * Context: Process context. May sleep. The caller holds RTNL.
 */
void erdma_follow_master(struct erdma_dev *dev)
{
	struct net_device *top = erdma_top_netdev(dev);
	struct erdma_cm *cm = &dev->cm;

	WRITE_ONCE(cm->ifindex, top->ifindex);
	if (top == cm->top || !ib_device_try_get(&dev->ibdev))
		return;

	/* The event makes ib_core replace the port's GID, which has a netdev of its own. */
	erdma_name_netdev(dev, top);
	hca_device_event(&dev->ibdev, IB_EVENT_GID_CHANGE);
	ib_device_put(&dev->ibdev);

	queue_work(cm->wq, &cm->netdev_work);
}

/* This catches up with a change that came while the device did not count as registered. */
static int erdma_enable_driver(struct ib_device *ibdev)
{
	rtnl_lock();
	erdma_follow_master(to_erdma_dev(ibdev));
	rtnl_unlock();
	return 0;
}

const struct ib_device_ops erdma_master_ops = {
	.enable_driver = erdma_enable_driver,
};
