/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The DMA memory that belongs to a function, not to a device. Private to the library. */
#ifndef LIBHCA_MEMORY_PRIV_H
#define LIBHCA_MEMORY_PRIV_H

#include <linux/list.h>
#include <linux/types.h>
#include <linux/workqueue.h>

struct hca_function;

/* There is a pool for each power of two from this size up to half a page. */
#define HCA_POOL_MIN_SHIFT	6
#define HCA_POOLS		(PAGE_SHIFT - HCA_POOL_MIN_SHIFT)

/**
 * struct hca_memory - what may have to outlast the function's RDMA driver
 * @dev: the function
 * @pools: for coherent blocks that are smaller than a page
 * @quarantine: what the adapter may still be using; the function's lock guards it
 */
struct hca_memory {
	struct device *dev;
	struct dma_pool *pools[HCA_POOLS];
	struct list_head quarantine;
};

/* block.c */
int hca_pools_create(struct hca_memory *memory);
void hca_pools_destroy(struct hca_memory *memory);
void *hca_block_alloc(struct hca_memory *memory, size_t size, dma_addr_t *dma);
void hca_block_free(struct hca_memory *memory, size_t size, void *cpu, dma_addr_t dma);

/* quarantine.c */
int hca_memory_adopt(struct hca_function *fn);
void hca_memory_leave(struct hca_function *fn);
void hca_quarantine_inherit(struct hca_function *fn);
void hca_lift_work(struct work_struct *work);

#endif
