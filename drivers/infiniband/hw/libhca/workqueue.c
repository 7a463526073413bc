// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The library's workqueues. Both make progress under memory pressure. */

#include <linux/export.h>
#include <linux/workqueue.h>

#include "function_priv.h"

/**
 * DOC: hca_wq
 *
 * ``hca_wq`` is the workqueue for work that I/O depends on. Its work items may sleep
 * and send firmware commands.
 *
 * Context: Any context may queue work on it.
 */
struct workqueue_struct *hca_wq;
EXPORT_SYMBOL_GPL(hca_wq);

/* Health checks have their own queue, because every worker of hca_wq may wait for one. */
struct workqueue_struct *hca_health_wq;

/**
 * hca_workqueues_init() - create the workqueues when the module is loaded
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_workqueues_init(void)
{
	hca_wq = alloc_workqueue("hca", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_wq)
		return -ENOMEM;

	hca_health_wq = alloc_workqueue("hca_health", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!hca_health_wq) {
		destroy_workqueue(hca_wq);
		return -ENOMEM;
	}
	return 0;
}

/**
 * hca_workqueues_exit() - destroy the workqueues when the module is unloaded
 *
 * Context: Process context. May sleep.
 */
void hca_workqueues_exit(void)
{
	destroy_workqueue(hca_health_wq);
	destroy_workqueue(hca_wq);
}
