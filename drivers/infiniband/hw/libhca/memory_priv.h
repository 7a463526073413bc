/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The DMA memory that belongs to a function and not to one of its devices. Only
 * libhca includes this file.
 */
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
 * struct hca_memory - the memory that may have to outlast the function's RDMA driver
 * @dev: the PCI function
 * @pools: the pools for coherent blocks of up to half a page
 * @quarantine: the resources that the adapter may still be using, protected by the
 *	function's spinlock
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
int hca_memory_init(struct hca_function *fn);
void hca_memory_exit(struct hca_function *fn);
void hca_quarantine_device_removed(struct hca_function *fn);
void hca_quarantine_work(struct work_struct *work);

#endif
