// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The library's workqueues. Both make progress under memory pressure. */

#include <linux/export.h>
#include <linux/workqueue.h>

#include "function_priv.h"

/**
 * var hca_wq - the workqueue for work that I/O depends on
 *
 * Its work items may send firmware commands.
 *
 * Context: Any context may queue work on it.
 */
struct workqueue_struct *hca_wq;
EXPORT_SYMBOL_GPL(hca_wq);

/* Health checks have their own queue, because every worker of hca_wq may wait for one. */
struct workqueue_struct *hca_verdict_wq;

int hca_workqueues_init(void)
{
	hca_wq = alloc_workqueue("hca", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_wq)
		return -ENOMEM;

	hca_verdict_wq = alloc_workqueue("hca_verdict", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_verdict_wq) {
		destroy_workqueue(hca_wq);
		return -ENOMEM;
	}
	return 0;
}

void hca_workqueues_exit(void)
{
	destroy_workqueue(hca_verdict_wq);
	destroy_workqueue(hca_wq);
}
