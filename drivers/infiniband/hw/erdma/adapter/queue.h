/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The memory of rings, and the inline functions that read and ring a kernel ring. */
#ifndef ERDMA_ADAPTER_QUEUE_H
#define ERDMA_ADAPTER_QUEUE_H

#include <linux/io.h>

#include <libhca/buffer.h>
#include <libhca/pagelist.h>
#include <libhca/ring.h>

#include "adapter/dbrec.h"
#include "hw/queue.h"

struct erdma_dev;

/**
 * struct erdma_queue - what it takes to use a ring in kernel memory
 * @ring: the producer and consumer indices
 * @entries: the ring
 * @dbrec: the doorbell record
 * @db: the doorbell register
 */
struct erdma_queue {
	struct hca_ring ring;
	void *entries;
	__le64 *dbrec;
	void __iomem *db;
};

/**
 * struct erdma_queue_mem - the memory behind a queue, which the data path does not need
 * @buf: the entries of a kernel queue
 * @rec: the doorbell record
 */
struct erdma_queue_mem {
	struct hca_buf buf;
	struct erdma_dbrec rec;
};

/**
 * struct erdma_user_queue - a ring in user memory
 * @umem: the pinned pages
 * @table: lists the pages if a command has no room for them
 */
struct erdma_user_queue {
	struct ib_umem *umem;
	struct hca_table table;
};

/**
 * struct erdma_ring_map - how a command describes the memory of a ring
 * @addrs: the addresses of the pages or, if @indirect is set, of one page table
 * @pages: the number of pages
 * @page_order: the page size, as a power of two times ERDMA_PAGE_SIZE
 * @offset: where the ring starts in its first page
 * @indirect: the pages are listed in a table
 */
struct erdma_ring_map {
	__le64 addrs[ERDMA_DIRECT_PAGES];
	u32 pages;
	u32 page_order;
	u32 offset;
	bool indirect;
};

int erdma_queue_alloc(struct erdma_dev *dev, struct erdma_queue *q, struct erdma_queue_mem *mem,
		      u32 depth, size_t entry_size, size_t doorbell);
void erdma_queue_free(struct erdma_dev *dev, struct erdma_queue_mem *mem, hca_hold_t hold);
void erdma_queue_map(const struct erdma_queue_mem *mem, size_t page_size,
		     struct erdma_ring_map *map);
int erdma_user_queue_pin(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 u64 addr, size_t size, int access);
int erdma_user_queue_map(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 size_t max_page, u32 direct, struct erdma_ring_map *map);
void erdma_user_queue_free(struct erdma_dev *dev, struct erdma_user_queue *uq,
			   hca_hold_t hold);

/* Writes @doorbell to the queue's doorbell record, and then to its register. */
static inline void erdma_db_ring(struct erdma_queue *q, u64 doorbell)
{
	/* The adapter may act on the record before the doorbell comes. */
	dma_wmb();
	WRITE_ONCE(*q->dbrec, cpu_to_le64(doorbell));
	writeq(doorbell, q->db);
}

/* Returns whether the adapter has written the entry at @index, whose header is @hdr. */
static inline bool erdma_queue_is_written(const struct erdma_queue *q, u32 index,
					  u32 hdr)
{
	return !!(hdr & ERDMA_PHASE) != hca_ring_phase(&q->ring, index);
}

static inline void *erdma_queue_slot(const struct erdma_queue *q, u32 index)
{
	return q->entries + hca_ring_slot(&q->ring, index) * ERDMA_SLOT_SIZE;
}

/* Returns the completion at @index, or NULL if it is not there yet. */
static inline struct erdma_cqe *erdma_queue_cqe(const struct erdma_queue *q,
						u32 index)
{
	struct erdma_cqe *cqe = erdma_queue_slot(q, index);

	if (!erdma_queue_is_written(q, index, be32_to_cpu(READ_ONCE(cqe->hdr))))
		return NULL;

	dma_rmb();
	return cqe;
}

#endif
