// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Allocates or pins the memory of rings, and describes it for the command that
 * creates the queue.
 */

#include <rdma/ib_umem.h>

#include "adapter/queue.h"
#include "erdma.h"

/**
 * erdma_queue_alloc() - allocate a kernel ring and its doorbell record
 * @dev: the device
 * @q: the queue
 * @mem: its memory, zeroed
 * @depth: the number of entries, a power of two
 * @entry_size: the size of an entry in bytes
 * @doorbell: the offset of the queue's doorbell in the BAR
 *
 * The caller must call erdma_queue_free() even if this fails.
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int erdma_queue_alloc(struct erdma_dev *dev, struct erdma_queue *q, struct erdma_queue_mem *mem,
		      u32 depth, size_t entry_size, size_t doorbell)
{
	int err;

	err = hca_buf_alloc(dev->function, &mem->buf, depth * entry_size);
	if (err)
		return err;

	err = erdma_dbrec_alloc(dev->db_pool, &mem->rec);
	if (err)
		return err;

	hca_ring_init(&q->ring, depth);
	q->entries = mem->buf.cpu;
	q->dbrec = mem->rec.dbrec;
	q->db = dev->bar + doorbell;
	return 0;
}

/**
 * erdma_queue_free() - free as much of a ring and its doorbell record as was allocated
 * @dev: the device
 * @mem: the queue's memory
 * @hold: the adapter's hold on the queue. Held memory goes into quarantine.
 *
 * Context: Process context. May sleep.
 */
void erdma_queue_free(struct erdma_dev *dev, struct erdma_queue_mem *mem, hca_hold_t hold)
{
	erdma_dbrec_free(dev->function, &mem->rec, hold);
	hca_buf_free(dev->function, &mem->buf, hold);
}

/**
 * erdma_queue_map() - describe a kernel ring for a command
 * @mem: the queue's memory
 * @page_size: the size of the one page that the ring is declared to be
 * @map: receives the description
 *
 * The adapter does not need a lone page to be aligned to its size.
 *
 * Context: Any context.
 */
void erdma_queue_map(const struct erdma_queue_mem *mem, size_t page_size,
		     struct erdma_ring_map *map)
{
	*map = (struct erdma_ring_map){
		.addrs = { cpu_to_le64(mem->buf.dma) },
		.pages = 1,
		.page_order = ilog2(page_size) - ERDMA_PAGE_SHIFT,
	};
}

/**
 * erdma_user_queue_pin() - pin a ring in user memory
 * @dev: the device
 * @uq: the ring, zeroed
 * @addr: the user's address of the ring
 * @size: its size in bytes
 * @access: IB_ACCESS_LOCAL_WRITE if the adapter writes the ring, otherwise 0
 *
 * The caller must call erdma_user_queue_free() even if this fails.
 *
 * Context: The context of the process that owns the ring. May sleep.
 * Return: 0, -EINVAL if @addr is not aligned to the adapter's page, or the
 * reason why the memory cannot be pinned.
 */
int erdma_user_queue_pin(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 u64 addr, size_t size, int access)
{
	if (!IS_ALIGNED(addr, ERDMA_PAGE_SIZE))
		return -EINVAL;

	uq->umem = ib_umem_get_va(&dev->ibdev, addr, size, access);
	return PTR_ERR_OR_ZERO(uq->umem);
}

/**
 * erdma_user_queue_map() - describe a pinned ring for a command
 * @dev: the device
 * @uq: the ring
 * @max_page: the largest page size to use
 * @direct: how many pages the command can list; a ring with more gets a page table
 * @map: receives the description
 *
 * Context: Process context. May sleep.
 * Return: 0 or a negative errno.
 */
int erdma_user_queue_map(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 size_t max_page, u32 direct, struct erdma_ring_map *map)
{
	struct hca_pages pages;
	int err;

	err = hca_pages_of_umem(&pages, uq->umem, 2 * max_page - ERDMA_PAGE_SIZE,
				uq->umem->address);
	if (err)
		return err;

	*map = (struct erdma_ring_map){
		.pages = pages.count,
		.page_order = pages.shift - ERDMA_PAGE_SHIFT,
		.offset = pages.offset,
		.indirect = pages.count > direct,
	};
	if (!map->indirect) {
		hca_pages_fill(&pages, map->addrs, direct, 0);
		return 0;
	}

	err = hca_table_build_flat(dev->function, &uq->table, &pages);
	map->addrs[0] = cpu_to_le64(uq->table.root.dma);
	return err;
}

/**
 * erdma_user_queue_free() - unpin a ring in user memory, if it is pinned
 * @dev: the device
 * @uq: the ring
 * @hold: the adapter's hold on the queue. Held memory goes into quarantine.
 *
 * Context: Process context. May sleep.
 */
void erdma_user_queue_free(struct erdma_dev *dev, struct erdma_user_queue *uq,
			   hca_hold_t hold)
{
	hca_table_free(dev->function, &uq->table, hold);
	hca_umem_free(dev->function, &uq->umem, hold);
}
