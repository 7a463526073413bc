// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Allocates coherent blocks of any size, for page tables. They are coherent because
 * a streaming mapping would occupy the bounce pool of a confidential VM for as long
 * as its table lasts, and that pool is small and serves the whole host.
 */

#include <linux/dma-mapping.h>
#include <linux/dmapool.h>
#include <linux/log2.h>

#include "memory_priv.h"

/**
 * hca_pools_create() - create a function's pools of small blocks
 * @memory: the function's memory, with its pools zeroed
 *
 * The caller must call hca_pools_destroy() even if this fails.
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_pools_create(struct hca_memory *memory)
{
	for (int i = 0; i < HCA_POOLS; i++) {
		size_t size = BIT(HCA_POOL_MIN_SHIFT + i);

		memory->pools[i] = dma_pool_create("hca_table", memory->dev, size, size, 0);
		if (!memory->pools[i])
			return -ENOMEM;
	}
	return 0;
}

/**
 * hca_pools_destroy() - undo hca_pools_create()
 * @memory: the function's memory, with no block allocated
 *
 * Context: Process context. May sleep.
 */
void hca_pools_destroy(struct hca_memory *memory)
{
	for (int i = 0; i < HCA_POOLS; i++)
		dma_pool_destroy(memory->pools[i]);
}

/* Returns NULL for a size that takes whole pages. */
static struct dma_pool *hca_pool_for(struct hca_memory *memory, size_t size)
{
	if (size > PAGE_SIZE / 2)
		return NULL;
	return memory->pools[max_t(int, order_base_2(size) - HCA_POOL_MIN_SHIFT, 0)];
}

/**
 * hca_block_alloc() - allocate a zeroed block of coherent memory
 * @memory: the function's memory
 * @size: the size in bytes. If it is a power of two, the block is aligned to it.
 * @dma: receives the DMA address
 *
 * Context: Process context. May sleep.
 * Return: the CPU address, or NULL if memory is short.
 */
void *hca_block_alloc(struct hca_memory *memory, size_t size, dma_addr_t *dma)
{
	struct dma_pool *pool = hca_pool_for(memory, size);

	if (pool)
		return dma_pool_zalloc(pool, GFP_KERNEL, dma);
	return dma_alloc_coherent(memory->dev, size, dma, GFP_KERNEL | __GFP_NOWARN);
}

/**
 * hca_block_free() - undo hca_block_alloc()
 * @memory: the function's memory
 * @size: the size that was asked for
 * @cpu: the CPU address
 * @dma: the DMA address
 *
 * Context: Process context.
 */
void hca_block_free(struct hca_memory *memory, size_t size, void *cpu, dma_addr_t dma)
{
	struct dma_pool *pool = hca_pool_for(memory, size);

	if (pool)
		dma_pool_free(pool, cpu, dma);
	else
		dma_free_coherent(memory->dev, size, cpu, dma);
}
