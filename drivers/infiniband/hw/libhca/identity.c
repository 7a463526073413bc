// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Registers devices with ib_core. Each device of a function gets the name, the
 * settings and the network namespace of the one before it.
 */

#include <linux/export.h>
#include <linux/idr.h>
#include <net/net_namespace.h>

#include "function_priv.h"

/**
 * hca_identity_net() - get the network namespace for the next device
 * @fn: the function
 *
 * Context: The function's work.
 * Return: the namespace of the previous device, or else the initial one.
 */
struct net *hca_identity_net(struct hca_function *fn)
{
	if (fn->identity.net)
		return fn->identity.net;
	return &init_net;
}

/**
 * hca_identity_put_net() - drop the reference to the previous device's namespace
 * @fn: the function
 *
 * Context: The function's work, or after that has been cancelled.
 */
void hca_identity_put_net(struct hca_function *fn)
{
	if (fn->identity.net)
		put_net(fn->identity.net);
	fn->identity.net = NULL;
}

/**
 * hca_function_keep_net() - say whether the next device inherits the network namespace
 * @fn: the function
 * @keep: true, which is the default, if it does
 *
 * A function that stays without a registered device would keep that namespace alive.
 *
 * Context: Any context. Takes the function's spinlock.
 */
void hca_function_keep_net(struct hca_function *fn, bool keep)
{
	WRITE_ONCE(fn->identity.forgets_net, !keep);
	hca_function_kick(fn);
}
EXPORT_SYMBOL_GPL(hca_function_keep_net);

/**
 * hca_identity_init() - choose the name of a function's first device
 * @fn: the function
 *
 * Devices are registered in the background, in whatever order their adapters come
 * up. Functions are probed in the order of the PCI bus, so the number is taken here.
 *
 * Context: The driver's probe. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_identity_init(struct hca_function *fn)
{
	struct hca_identity *identity = &fn->identity;

	identity->number = ida_alloc(fn->ops->numbers, GFP_KERNEL);
	if (identity->number < 0)
		return identity->number;

	scnprintf(identity->name, sizeof(identity->name), "%s%d", fn->ops->stem, identity->number);
	return 0;
}

/**
 * hca_identity_exit() - undo hca_identity_init(), and forget the last device
 * @fn: the function
 *
 * Context: After the function's work has been cancelled.
 */
void hca_identity_exit(struct hca_function *fn)
{
	hca_identity_put_net(fn);
	ida_free(fn->ops->numbers, fn->identity.number);
}

static int hca_register_by_name(struct hca_function *fn)
{
	char pattern[IB_DEVICE_NAME_MAX];
	int err;

	err = ib_register_device(fn->ibdev, fn->identity.name, fn->dev);
	if (err != -ENFILE)
		return err;

	dev_warn(fn->dev, "%sanother RDMA device has taken the name %s\n", fn->ops->prefix,
		 fn->identity.name);
	scnprintf(pattern, sizeof(pattern), "%s%%d", fn->ops->stem);
	return ib_register_device(fn->ibdev, pattern, fn->dev);
}

/**
 * hca_register() - register the current device with ib_core
 * @fn: the function
 *
 * A later device gets the name, description and settings of the one before it.
 * Consumers may start to use the device at once, so no later step of the up() op
 * may fail.
 *
 * Context: The up() op. May sleep. Takes RTNL.
 * Return: 0; an error of ib_register_device(); or -EIO if the MAD layer could not
 * start QP 1.
 */
int hca_register(struct hca_function *fn)
{
	struct hca_identity *identity = &fn->identity;
	struct ib_device *ibdev = fn->ibdev;
	int err;

	if (identity->inherited) {
		memcpy(ibdev->node_desc, identity->node_desc, sizeof(ibdev->node_desc));
		ibdev->use_cq_dim = identity->adaptive_moderation;
	}

	err = hca_register_by_name(fn);
	if (err)
		return err;

	/* If this is the namespace's last reference, ib_core moves the device out of it. */
	hca_identity_put_net(fn);

	/* ib_core accepts a device without QP 1, but no connection could be set up on it. */
	if (rdma_cap_ib_mad(ibdev, 1) && !hca_gsi_is_ready(fn) && hca_state(fn) < HCA_DRAINING) {
		hca_unregister(fn);
		return -EIO;
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_register);

/**
 * hca_unregister() - undo hca_register(), and save the settings for the next device
 * @fn: the function
 *
 * Context: The down() op. May sleep. Takes RTNL.
 */
void hca_unregister(struct hca_function *fn)
{
	struct hca_identity *identity = &fn->identity;
	struct ib_device *ibdev = fn->ibdev;

	/* A dying namespace moves its devices out, and is freed after an RCU grace period. */
	scoped_guard(rcu)
		identity->net = maybe_get_net(read_pnet(&ibdev->coredev.rdma_net));

	ib_unregister_device(ibdev);
	strscpy(identity->name, ibdev->name, sizeof(identity->name));
	memcpy(identity->node_desc, ibdev->node_desc, sizeof(identity->node_desc));
	identity->adaptive_moderation = ibdev->use_cq_dim;
	identity->inherited = true;
}
EXPORT_SYMBOL_GPL(hca_unregister);
