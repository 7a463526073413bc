// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Tells ib_core which netdev a device serves. ib_core holds a reference to it. Whoever
 * deletes a bond waits for that reference, maybe under locks that the removal of an RDMA
 * device needs. So the bond is let go at once, and not when its device is removed.
 */

#include <linux/rtnetlink.h>

#include "adapter/lag.h"
#include "bnxt_re.h"
#include "netdev.h"

/**
 * bnxt_re_netdev_attach() - give a device its netdev
 * @dev: the device, which is about to be registered
 *
 * Context: May sleep. Takes RTNL.
 * Return: 0 or an errno.
 */
int bnxt_re_netdev_attach(struct bnxt_re_dev *dev)
{
	struct net_device *netdev;
	int err;

	rtnl_lock();
	netdev = bnxt_re_netdev_get(dev);
	err = ib_device_set_netdev(&dev->ibdev, netdev, 1);
	if (!err && netdev != dev->en->netdev)
		dev->en->bond.holder = dev;
	dev_put(netdev);
	rtnl_unlock();
	return err;
}

/**
 * bnxt_re_let_go_of_bond() - give a device that has a bond as its netdev its own port instead
 * @en: the device's function; nothing is done if it has no such device
 *
 * Context: May sleep. The caller holds RTNL.
 */
void bnxt_re_let_go_of_bond(struct bnxt_re_en *en)
{
	ASSERT_RTNL();

	if (en->bond.holder)
		ib_device_set_netdev(&en->bond.holder->ibdev, en->netdev, 1);
	en->bond.holder = NULL;
}

/**
 * bnxt_re_netdev_detach() - let go of a device's bond, if it has one
 * @dev: the device, which is about to be unregistered or freed
 *
 * ib_core lets go of the port by itself.
 *
 * Context: May sleep. Takes RTNL.
 */
void bnxt_re_netdev_detach(struct bnxt_re_dev *dev)
{
	rtnl_lock();
	bnxt_re_let_go_of_bond(dev->en);
	rtnl_unlock();
}
