// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The memory of rings, in the kernel and in user space. */

#include <rdma/ib_umem.h>

#include "verbs.h"

/* On failure as on success, the caller ends with erdma_queue_free(). */
int erdma_queue_alloc(struct erdma_dev *dev, struct erdma_queue *q, u32 depth,
		      size_t entry_size, size_t doorbell)
{
	hca_ring_init(&q->ring, depth);
	q->db = dev->bar + doorbell;

	return hca_buf_alloc(dev->function, &q->buf, depth * entry_size) ?:
	       erdma_dbrec_alloc(dev->db_pool, &q->rec);
}

void erdma_queue_free(struct erdma_dev *dev, struct erdma_queue *q, hca_hold_t hold)
{
	erdma_dbrec_free(dev->function, &q->rec, hold);
	hca_buf_free(dev->function, &q->buf, hold);
}

/* The adapter does not need a lone page to be aligned to its size. */
void erdma_queue_map(const struct erdma_queue *q, size_t page_size,
		     struct erdma_ring_map *map)
{
	*map = (struct erdma_ring_map){
		.addrs = { cpu_to_le64(q->buf.dma) },
		.pages = 1,
		.page_order = ilog2(page_size) - ERDMA_PAGE_SHIFT,
	};
}

/* On failure as on success, the caller ends with erdma_user_queue_free(). */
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
 * @direct: more pages than this go in a table
 * @map: the result
 *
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

void erdma_user_queue_free(struct erdma_dev *dev, struct erdma_user_queue *uq,
			   hca_hold_t hold)
{
	hca_table_free(dev->function, &uq->table, hold);
	hca_umem_free(dev->function, &uq->umem, hold);
}
