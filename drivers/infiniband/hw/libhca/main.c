// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Loads and unloads the library as a module. */

#include <linux/module.h>

#include "function_priv.h"
#include "journal_priv.h"

MODULE_DESCRIPTION("Library for RDMA adapter drivers");
MODULE_LICENSE("Dual BSD/GPL");

static int __init hca_init(void)
{
	int err;

	err = hca_workqueues_init();
	if (err)
		return err;

	hca_reports_init();
	return 0;
}
module_init(hca_init);

static void __exit hca_exit(void)
{
	hca_reports_exit();
	hca_workqueues_exit();
}
module_exit(hca_exit);
