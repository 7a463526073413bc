// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The library as a module. */

#include <linux/module.h>

#include <libhca/health.h>

MODULE_DESCRIPTION("Library for RDMA adapter drivers");
MODULE_LICENSE("Dual BSD/GPL");

struct workqueue_struct *hca_wq;
EXPORT_SYMBOL_GPL(hca_wq);

static int __init hca_init(void)
{
	hca_wq = alloc_workqueue("hca", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	return hca_wq ? 0 : -ENOMEM;
}
module_init(hca_init);

static void __exit hca_exit(void)
{
	destroy_workqueue(hca_wq);
}
module_exit(hca_exit);
