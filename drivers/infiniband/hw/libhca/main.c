// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The library as a module. */

#include <linux/module.h>

#include "history.h"
#include "life.h"

MODULE_DESCRIPTION("Library for RDMA adapter drivers");
MODULE_LICENSE("Dual BSD/GPL");

struct workqueue_struct *hca_wq;
EXPORT_SYMBOL_GPL(hca_wq);

struct workqueue_struct *hca_verdict_wq;

static int __init hca_init(void)
{
	hca_wq = alloc_workqueue("hca", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_wq)
		return -ENOMEM;

	hca_verdict_wq = alloc_workqueue("hca_verdict", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_verdict_wq) {
		destroy_workqueue(hca_wq);
		return -ENOMEM;
	}
	hca_reports_init();
	return 0;
}
module_init(hca_init);

static void __exit hca_exit(void)
{
	hca_reports_exit();
	destroy_workqueue(hca_verdict_wq);
	destroy_workqueue(hca_wq);
}
module_exit(hca_exit);
