// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Takes the place of bnxt_re's en_aux.c for a bnxt_en from before the auxiliary
 * bus, whose functions are found through their netdevs.
 *
 * This bnxt_en makes its calls under RTNL, which a bring-up and a removal need
 * too. No callback may therefore wait for either. A stop only fails the device,
 * and a function is released by a work item.
 */
#include <linux/bnxt/ulp.h>
#include <linux/module.h>
#include <linux/rtnetlink.h>

#include "adapter/en_irq.h"
#include "en_aux.h"
#include "en_function.h"

/* Linux's own bnxt_re never asks this generation of bnxt_en for more vectors. */
#define COMPAT_EN_MAX_VECTORS	9

/**
 * struct compat_en_port - a function of bnxt_en that offers RoCE
 * @en: what the driver knows of it
 * @node: its place in compat_en_ports
 * @release: lets go of it, outside RTNL
 */
struct compat_en_port {
	struct bnxt_re_en en;
	struct list_head node;
	struct work_struct release;
};

/* RTNL protects the list, which has the newest port first. */
static LIST_HEAD(compat_en_ports);
static struct workqueue_struct *compat_en_release_wq;
static const struct hca_function_ops *compat_en_function_ops;

static void compat_en_stop(void *handle)
{
	struct bnxt_re_en *en = handle;
	enum bnxt_re_en_stop_cause cause;

	cause = bnxt_re_en_stop_cause(en, READ_ONCE(bnxt_en_priv(en->netdev)->state));
	bnxt_re_en_stop(en, cause);
}

static void compat_en_start(void *handle)
{
	bnxt_re_en_start(handle);
}

static void compat_en_irq_stop(void *handle)
{
	bnxt_re_en_irqs_stop(handle);
}

static void compat_en_irq_restart(void *handle, struct bnxt_msix_entry *table)
{
	bnxt_re_en_vectors_changed(handle, table);
}

static struct bnxt_ulp_ops compat_en_ulp_ops = {
	.ulp_stop = compat_en_stop,
	.ulp_shutdown = compat_en_stop,
	.ulp_start = compat_en_start,
	.ulp_irq_stop = compat_en_irq_stop,
	.ulp_irq_restart = compat_en_irq_restart,
	.ulp_async_notifier = bnxt_re_en_async_event,
};

/* A reset renumbers the interrupts without a callback, so each bring-up asks for them afresh. */
static int compat_en_request_vectors(struct bnxt_re_en *en)
{
	struct bnxt_msix_entry table[COMPAT_EN_MAX_VECTORS];
	struct bnxt_en_dev *edev = en->edev;
	int count;

	/* The command queue has one vector, and each CPU has one for completions. */
	count = min_t(int, 1 + num_online_cpus(), COMPAT_EN_MAX_VECTORS);
	edev->en_ops->bnxt_free_msix(edev, BNXT_EN_ROCE);
	count = edev->en_ops->bnxt_request_msix(edev, BNXT_EN_ROCE, table, count);
	if (count < 0)
		return count;

	guard(mutex)(&en->irqs.lock);

	en->nr_vectors = count;
	return bnxt_re_en_irqs_start(en, table);
}

static int compat_en_register(struct bnxt_re_en *en)
{
	struct bnxt_en_dev *edev = en->edev;
	int err;

	ASSERT_RTNL();

	if (en->netdev->reg_state != NETREG_REGISTERED)
		return -ENODEV;

	if (!en->registered) {
		err = edev->en_ops->bnxt_register_device(edev, BNXT_EN_ROCE,
							 &compat_en_ulp_ops, en);
		if (err)
			return err;
		en->registered = true;
	}

	/* The driver is registered, so compat_en_start() will bring another attempt. */
	if (edev->flags & BNXT_EN_FLAG_ULP_STOPPED)
		return -EBUSY;

	en->chip = READ_ONCE(bnxt_en_priv(en->netdev)->chip_num);
	en->stats_size = READ_ONCE(bnxt_en_priv(en->netdev)->hw_ring_stats_size);
	en->is_vf = READ_ONCE(bnxt_en_priv(en->netdev)->flags) & BNXT_EN_PRIV_VF;
	return compat_en_request_vectors(en);
}

/**
 * bnxt_re_en_register() - get from bnxt_en what a device needs
 * @en: the function
 *
 * Every bring-up begins with this. Asking for vectors can restart the Ethernet rings.
 *
 * Context: may sleep, and takes RTNL.
 * Return: 0, or a negative errno with the reason in the log.
 */
int bnxt_re_en_register(struct bnxt_re_en *en)
{
	int err;

	rtnl_lock();
	err = compat_en_register(en);
	rtnl_unlock();
	return bnxt_re_en_check_registration(en, err);
}

/* bnxt_en frees nothing of a removed function until the reference to its netdev is put. */
static void compat_en_port_release(struct work_struct *work)
{
	struct compat_en_port *port = container_of(work, struct compat_en_port, release);
	struct bnxt_re_en *en = &port->en;

	bnxt_re_en_unbind(en);
	if (en->registered) {
		rtnl_lock();
		en->edev->en_ops->bnxt_unregister_device(en->edev, BNXT_EN_ROCE);
		rtnl_unlock();
	}
	bnxt_re_en_cleanup(en);
	dev_put(en->netdev);
	kfree(port);
}

static void compat_en_port_add(struct net_device *netdev)
{
	struct compat_en_port *port;
	struct bnxt_en_dev *edev;
	int err;

	edev = bnxt_ulp_probe(netdev);
	if (IS_ERR(edev) || !(edev->flags & BNXT_EN_FLAG_ROCE_CAP))
		return;

	port = kzalloc_obj(*port);
	if (!port)
		return;

	err = bnxt_re_en_setup(&port->en, edev, compat_en_function_ops);
	if (err) {
		kfree(port);
		return;
	}

	dev_hold(netdev);
	INIT_WORK(&port->release, compat_en_port_release);
	list_add(&port->node, &compat_en_ports);
	bnxt_re_en_start(&port->en);
}

static void compat_en_port_remove(struct compat_en_port *port)
{
	list_del(&port->node);
	queue_work(compat_en_release_wq, &port->release);
}

static struct compat_en_port *compat_en_port_find(const struct net_device *netdev)
{
	struct compat_en_port *port;

	list_for_each_entry(port, &compat_en_ports, node) {
		if (port->en.netdev == netdev)
			return port;
	}
	return NULL;
}

static bool compat_en_is_function(const struct net_device *netdev)
{
	const struct device *parent = netdev->dev.parent;

	if (!parent || !parent->driver || strcmp(parent->driver->name, "bnxt_en"))
		return false;

	/* A VF representor has the same parent, but is not the parent's driver data. */
	return dev_get_drvdata(parent) == netdev;
}

/*
 * A netdev that moves to another namespace raises both events, but its state
 * stays NETREG_REGISTERED. Its port is kept.
 */
static int compat_en_netdev_event(struct notifier_block *nb, unsigned long event, void *info)
{
	struct net_device *netdev = netdev_notifier_info_to_dev(info);
	struct compat_en_port *port = compat_en_port_find(netdev);

	if (event == NETDEV_REGISTER && !port && compat_en_is_function(netdev))
		compat_en_port_add(netdev);
	else if (event == NETDEV_UNREGISTER && port && netdev->reg_state != NETREG_REGISTERED)
		compat_en_port_remove(port);
	return NOTIFY_DONE;
}

static struct notifier_block compat_en_notifier = {
	.notifier_call = compat_en_netdev_event,
};

/**
 * bnxt_re_en_init() - bind to every function that bnxt_en offers, now or later
 * @ops: how the RDMA devices of a function are made and removed
 *
 * Context: module_init(). Takes RTNL.
 * Return: 0 or a negative errno.
 */
int bnxt_re_en_init(const struct hca_function_ops *ops)
{
	int err;

	compat_en_function_ops = ops;
	compat_en_release_wq = alloc_ordered_workqueue(KBUILD_MODNAME, 0);
	if (!compat_en_release_wq)
		return -ENOMEM;

	/* A registration that fails halfway has added ports already. */
	err = register_netdevice_notifier(&compat_en_notifier);
	if (err)
		bnxt_re_en_exit();
	return err;
}

/**
 * bnxt_re_en_exit() - remove every RDMA device, and let go of every function
 *
 * Context: module_exit(). Takes RTNL.
 */
void bnxt_re_en_exit(void)
{
	struct compat_en_port *port, *next;

	unregister_netdevice_notifier(&compat_en_notifier);

	/* The newest port is released first, so that a VF goes before its PF. */
	rtnl_lock();
	list_for_each_entry_safe(port, next, &compat_en_ports, node)
		compat_en_port_remove(port);
	rtnl_unlock();
	destroy_workqueue(compat_en_release_wq);
}

/* No auxiliary device exists to load the module by, so it has bnxt_en's PCI aliases. */
BNXT_EN_MODULE_ALIASES;
