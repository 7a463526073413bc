// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Registration, by which each device of a function takes the place of the last. */

#include <linux/export.h>
#include <net/net_namespace.h>

#include "function_priv.h"

/* The network namespace for the next device. */
struct net *hca_identity_net(struct hca_function *fn)
{
	return fn->identity.net ?: &init_net;
}

void hca_identity_put_net(struct hca_function *fn)
{
	if (fn->identity.net)
		put_net(fn->identity.net);
	fn->identity.net = NULL;
}

static int hca_register_as_before(struct hca_function *fn, const char *pattern)
{
	struct hca_identity *identity = &fn->identity;
	struct ib_device *ibdev = fn->ibdev;
	int err;

	memcpy(ibdev->node_desc, identity->node_desc, sizeof(ibdev->node_desc));
	ibdev->use_cq_dim = identity->adaptive_moderation;
	err = ib_register_device(ibdev, identity->name, fn->dev);
	if (err != -ENFILE)
		return err;

	dev_warn(fn->dev, "%sanother RDMA device has taken the name %s\n", fn->ops->prefix,
		 identity->name);
	return ib_register_device(ibdev, pattern, fn->dev);
}

/**
 * hca_register() - register the present device with ib_core
 * @fn: the function
 * @pattern: for the name of its first device
 *
 * A later device gets the name, description and settings of the one before it.
 * Users may settle on the device at once, so no later step of the up() op may fail.
 *
 * Context: the up() op.
 * Return: 0 or an errno.
 */
int hca_register(struct hca_function *fn, const char *pattern)
{
	int err;

	if (fn->identity.name[0])
		err = hca_register_as_before(fn, pattern);
	else
		err = ib_register_device(fn->ibdev, pattern, fn->dev);
	if (err)
		return err;

	/* If the namespace has no other user, ib_core now moves the device out of it. */
	hca_identity_put_net(fn);

	/* ib_core carries on without QP 1, but nothing could connect. */
	if (rdma_cap_ib_mad(fn->ibdev, 1) && !hca_gsi_works(fn) && hca_state(fn) < HCA_DRAINING) {
		hca_unregister(fn);
		return -EIO;
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_register);

/**
 * hca_unregister() - undo hca_register(), and remember the device for the next
 * @fn: the function
 *
 * Context: the down() op.
 */
void hca_unregister(struct hca_function *fn)
{
	struct hca_identity *identity = &fn->identity;
	struct ib_device *ibdev = fn->ibdev;

	/* A namespace that is ending moves its devices out, and then waits for RCU. */
	scoped_guard(rcu)
		identity->net = maybe_get_net(read_pnet(&ibdev->coredev.rdma_net));

	ib_unregister_device(ibdev);
	strscpy(identity->name, ibdev->name, sizeof(identity->name));
	memcpy(identity->node_desc, ibdev->node_desc, sizeof(identity->node_desc));
	identity->adaptive_moderation = ibdev->use_cq_dim;
}
EXPORT_SYMBOL_GPL(hca_unregister);
