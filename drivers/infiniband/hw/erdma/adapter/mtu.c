// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The adapter's MTU, which follows that of the paired netdev. */

#include <linux/netdevice.h>

#include "erdma.h"

static void erdma_mtu_follow(struct erdma_dev *dev)
{
	unsigned int mtu = READ_ONCE(dev->netdev->mtu);

	if (mtu == dev->mtu.value)
		return;
	if (!erdma_cmd_word(dev, ERDMA_CMD_SET_MTU, mtu, NULL))
		dev->mtu.value = mtu;
}

static void erdma_mtu_work(struct work_struct *work)
{
	erdma_mtu_follow(container_of(work, struct erdma_dev, mtu.work));
}

/* Registering the notifier replays NETDEV_REGISTER, which brings the first look. */
static int erdma_mtu_event(struct notifier_block *notifier, unsigned long event, void *info)
{
	struct erdma_dev *dev = container_of(notifier, struct erdma_dev, mtu.notifier);

	if (netdev_notifier_info_to_dev(info) == dev->netdev &&
	    (event == NETDEV_REGISTER || event == NETDEV_CHANGEMTU))
		queue_work(system_long_wq, &dev->mtu.work);
	return NOTIFY_DONE;
}

/* The device starts with the value that the adapter assumes after a reset. */
int erdma_mtu_up(struct ib_device *ibdev)
{
	struct erdma_mtu *mtu = &to_erdma_dev(ibdev)->mtu;
	int err;

	INIT_WORK(&mtu->work, erdma_mtu_work);
	mtu->notifier.notifier_call = erdma_mtu_event;
	err = register_netdevice_notifier(&mtu->notifier);
	flush_work(&mtu->work);
	return err;
}

void erdma_mtu_down(struct ib_device *ibdev)
{
	struct erdma_mtu *mtu = &to_erdma_dev(ibdev)->mtu;

	unregister_netdevice_notifier(&mtu->notifier);
	cancel_work_sync(&mtu->work);
}
