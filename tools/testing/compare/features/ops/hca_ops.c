// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Shows each RDMA device's ib_device_ops, byte for byte, in debugfs. */

#include <linux/debugfs.h>
#include <linux/module.h>
#include <rdma/ib_verbs.h>

static struct dentry *top;
static struct ib_client client;

struct dump {
	struct debugfs_blob_wrapper blob;
	struct dentry *file;
};

static int add(struct ib_device *ibdev)
{
	struct dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL);

	if (!dump)
		return -ENOMEM;

	dump->blob.data = &ibdev->ops;
	dump->blob.size = sizeof(ibdev->ops);
	dump->file = debugfs_create_blob(dev_name(&ibdev->dev), 0400, top, &dump->blob);
	ib_set_client_data(ibdev, &client, dump);
	return 0;
}

static void remove(struct ib_device *ibdev, void *data)
{
	struct dump *dump = data;

	debugfs_remove(dump->file);
	kfree(dump);
}

static struct ib_client client = { .name = KBUILD_MODNAME, .add = add, .remove = remove };

static int __init hca_ops_init(void)
{
	int err;

	top = debugfs_create_dir(KBUILD_MODNAME, NULL);
	err = ib_register_client(&client);
	if (err)
		debugfs_remove(top);
	return err;
}

static void __exit hca_ops_exit(void)
{
	ib_unregister_client(&client);
	debugfs_remove(top);
}

module_init(hca_ops_init);
module_exit(hca_ops_exit);
MODULE_DESCRIPTION("Shows the operations of RDMA devices");
MODULE_LICENSE("Dual BSD/GPL");
