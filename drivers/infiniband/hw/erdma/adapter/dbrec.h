/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Doorbell records: copies of doorbells in host memory, which the adapter reads. */
#ifndef ERDMA_ADAPTER_DBREC_H
#define ERDMA_ADAPTER_DBREC_H

#include <linux/mutex.h>

#include <libhca/function.h>

struct dma_pool;
struct ib_device;

/**
 * struct erdma_dbrec - the doorbell record of one queue
 * @dbrec: the record, or NULL if user space owns it
 * @dbrec_dma: the address at which the adapter reads it
 * @pool: the pool that a kernel record comes from
 * @page: the pinned page that holds a user's record
 */
struct erdma_dbrec {
	__le64 *dbrec;
	dma_addr_t dbrec_dma;
	union {
		struct dma_pool *pool;
		struct erdma_dbpage *page;
	};
};

/* The pinned pages that hold the records of one user context. */
struct erdma_dbpages {
	struct ib_device *ibdev;
	struct mutex lock; /* Protects @list and the pages on it. */
	struct list_head list;
};

void erdma_dbpages_init(struct erdma_dbpages *pages, struct ib_device *ibdev);
int erdma_dbrec_alloc(struct dma_pool *pool, struct erdma_dbrec *rec);
int erdma_dbrec_pin(struct erdma_dbpages *pages, struct erdma_dbrec *rec, u64 addr,
		    size_t size);
void erdma_dbrec_free(struct hca_function *fn, struct erdma_dbrec *rec, hca_hold_t hold);

#endif
