/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_DBREC_H
#define LIBHCA_DBREC_H

#include <linux/mutex.h>

#include <libhca/function.h>

struct dma_pool;
struct ib_device;

/**
 * struct hca_dbrec - a copy of a doorbell in host memory, for the adapter
 * @dbrec: the record; NULL if user space owns it
 * @dbrec_dma: its address for the adapter
 * @pool: where a kernel record comes from
 * @page: where a user's record lies
 */
struct hca_dbrec {
	__le64 *dbrec;
	dma_addr_t dbrec_dma;
	union {
		struct dma_pool *pool;
		struct hca_dbpage *page;
	};
};

/* The pinned pages that hold one user context's records. */
struct hca_dbpages {
	struct ib_device *ibdev;
	struct mutex lock; /* the list, and the pages on it */
	struct list_head list;
};

void hca_dbpages_init(struct hca_dbpages *pages, struct ib_device *ibdev);
int hca_dbrec_alloc(struct dma_pool *pool, struct hca_dbrec *rec);
int hca_dbrec_pin(struct hca_dbpages *pages, struct hca_dbrec *rec, u64 addr,
		  size_t size);
void hca_dbrec_free(struct hca_function *fn, struct hca_dbrec *rec,
		    hca_hold_t hold);

#endif
