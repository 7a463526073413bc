/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * On the newest kernel, consumers ask ib_core for a port's netdev. On an older
 * one, SMC-R asks the driver's get_netdev op, and ignores a device that has
 * none. Only compat.h includes this file, which gives a device that op when it
 * is given its netdev.
 */
#include <linux/netdevice.h>
#include <rdma/ib_verbs.h>

static inline struct net_device *compat_get_netdev(struct ib_device *ibdev, u32 port)
{
	struct ib_port_data *data = &ibdev->port_data[port];
	struct net_device *netdev;

	guard(spinlock_irqsave)(&data->netdev_lock);

	netdev = rcu_dereference_protected(data->netdev, lockdep_is_held(&data->netdev_lock));
	dev_hold(netdev);
	return netdev;
}

static inline int compat_set_netdev(struct ib_device *ibdev, struct net_device *netdev, u32 port)
{
	ibdev->ops.get_netdev = compat_get_netdev;
	return ib_device_set_netdev(ibdev, netdev, port);
}

#define ib_device_set_netdev compat_set_netdev
