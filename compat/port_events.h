/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The newest ib_core turns a netdev's link changes into port events. For one
 * that does not, this file watches the netdev for as long as the RDMA device is
 * registered. Only compat.h includes it.
 */
#include <linux/netdevice.h>
#include <rdma/ib_verbs.h>

static inline enum ib_port_state ib_get_curr_port_state(struct net_device *netdev)
{
	return netif_running(netdev) && netif_carrier_ok(netdev) ? IB_PORT_ACTIVE : IB_PORT_DOWN;
}

/* The watch below reports on a bond too, so the driver need not. */
static inline void ib_dispatch_port_state_event(struct ib_device *ibdev, struct net_device *netdev)
{
}

/**
 * struct compat_link - the watch on one device's link
 * @notifier: hears of changes to every netdev
 * @ibdev: the device
 * @state: the port state that was last reported; RTNL protects it
 */
struct compat_link {
	struct notifier_block notifier;
	struct ib_device *ibdev;
	enum ib_port_state state;
};

static inline int compat_link_event(struct notifier_block *nb, unsigned long what, void *info)
{
	struct compat_link *link = container_of(nb, struct compat_link, notifier);
	struct net_device *netdev = netdev_notifier_info_to_dev(info);
	enum ib_port_state state = ib_get_curr_port_state(netdev);
	struct ib_event event = {
		.device = link->ibdev,
		.element.port_num = 1,
		.event = state == IB_PORT_ACTIVE ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR,
	};
	struct ib_device *ibdev;

	ibdev = ib_device_get_by_netdev(netdev, RDMA_DRIVER_UNKNOWN);
	if (!ibdev)
		return NOTIFY_DONE;

	if (ibdev == link->ibdev && state != link->state) {
		link->state = state;
		ib_dispatch_event(&event);
	}
	ib_device_put(ibdev);
	return NOTIFY_DONE;
}

static inline void compat_link_unwatch(void *notifier)
{
	unregister_netdevice_notifier(notifier);
}

/*
 * Each source file has its own copy of these functions, so no static list could
 * hold the watches. Each is a devres group of its device, where any file finds it.
 */
static inline int compat_link_watch(struct ib_device *ibdev)
{
	struct compat_link *link;
	int err;

	if (!devres_open_group(&ibdev->dev, ibdev, GFP_KERNEL))
		return -ENOMEM;
	link = devm_kzalloc(&ibdev->dev, sizeof(*link), GFP_KERNEL);
	if (!link)
		return -ENOMEM;

	link->ibdev = ibdev;
	link->notifier.notifier_call = compat_link_event;
	err = register_netdevice_notifier(&link->notifier);
	if (err)
		return err;
	return devm_add_action_or_reset(&ibdev->dev, compat_link_unwatch, &link->notifier);
}

static inline int compat_register_device(struct ib_device *ibdev, const char *name,
					 struct device *dma_device)
{
	int err;

	err = ib_register_device(ibdev, name, dma_device);
	if (err)
		return err;

	err = compat_link_watch(ibdev);
	if (err)
		ib_unregister_device(ibdev);
	return err;
}

static inline void compat_unregister_device(struct ib_device *ibdev)
{
	devres_release_group(&ibdev->dev, ibdev);
	ib_unregister_device(ibdev);
}

#define ib_register_device compat_register_device
#define ib_unregister_device compat_unregister_device
