// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Loading and unloading the module. en_aux.c binds it to the functions of bnxt_en. */

#include <linux/module.h>

#include "bond.h"
#include "configfs.h"
#include "debugfs.h"
#include "device.h"
#include "en_aux.h"

static int __init bnxt_re_init(void)
{
	int err;

	err = bnxt_re_bonds_init();
	if (err)
		return err;

	err = bnxt_re_configfs_init();
	if (err)
		goto err_bonds_exit;

	bnxt_re_debugfs_init();
	err = bnxt_re_en_init(&bnxt_re_function_ops);
	if (err)
		goto err_remove_dirs;

	return 0;

err_remove_dirs:
	bnxt_re_debugfs_exit();
	bnxt_re_configfs_exit();
err_bonds_exit:
	bnxt_re_bonds_exit();
	return err;
}

static void __exit bnxt_re_exit(void)
{
	bnxt_re_en_exit();
	bnxt_re_debugfs_exit();
	bnxt_re_configfs_exit();
	bnxt_re_bonds_exit();
}

module_init(bnxt_re_init);
module_exit(bnxt_re_exit);
MODULE_DESCRIPTION("RoCE driver for Broadcom NetXtreme adapters");
MODULE_LICENSE("Dual BSD/GPL");
