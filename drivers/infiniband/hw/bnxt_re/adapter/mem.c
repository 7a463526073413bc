// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory that the adapter reaches by a page table: queues, MRs and contexts. */

#include <rdma/ib_umem.h>

#include "adapter/mem.h"
#include "bnxt_re.h"

#define BNXT_RE_TABLE .shift = BNXT_RE_PAGE_SHIFT, .max_levels = 2, .wide_root = true

static const struct hca_table_format bnxt_re_layouts[] = {
	[BNXT_RE_LAYOUT_PLAIN] = { BNXT_RE_TABLE, .flags = BNXT_RE_PTE_VALID },
	[BNXT_RE_LAYOUT_QUEUE] = {
		BNXT_RE_TABLE,
		.flags = BNXT_RE_PTE_VALID,
		.last = BNXT_RE_PTE_LAST,
		.next_to_last = BNXT_RE_PTE_BEFORE_LAST,
	},
	[BNXT_RE_LAYOUT_P4_EVENTS] = { BNXT_RE_TABLE },
};

/**
 * bnxt_re_mem_build_table() - describe pages to the adapter
 * @dev: the device
 * @mem: receives the table and its root
 * @pages: the pages, which this consumes
 * @layout: the flags of the entries
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case all that @mem held has been freed.
 */
int bnxt_re_mem_build_table(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
			    struct hca_pages *pages, enum bnxt_re_layout layout)
{
	int err;

	if (pages->count == 1) {
		mem->root = hca_pages_next(pages);
		return 0;
	}

	err = hca_table_build(dev->function, &mem->table, pages, &bnxt_re_layouts[layout]);
	if (err)
		bnxt_re_mem_free(dev, mem, HCA_RELEASED);
	mem->root = mem->table.root.dma;
	return err;
}

/**
 * bnxt_re_mem_alloc() - allocate zeroed kernel memory with its page table
 * @dev: the device
 * @mem: receives both
 * @size: in bytes
 * @layout: the flags of the table's entries
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case @mem holds nothing.
 */
int bnxt_re_mem_alloc(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      size_t size, enum bnxt_re_layout layout)
{
	struct hca_pages pages;
	int err;

	err = hca_pagedbuf_alloc(dev->function, &mem->buf, size, PAGE_SHIFT);
	if (err)
		return err;

	hca_pages_of_pagedbuf(&pages, &mem->buf, BNXT_RE_PAGE_SHIFT);
	/* A host page may be larger than the adapter's, so its tail may be unused. */
	pages.count = DIV_ROUND_UP(size, BNXT_RE_PAGE_SIZE);
	return bnxt_re_mem_build_table(dev, mem, &pages, layout);
}

/**
 * bnxt_re_mem_from_umem() - take over a user's pinned queue, and build its page table
 * @dev: the device
 * @mem: receives both
 * @umem: the queue, which has to start on a page of the adapter's
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case @umem has been released.
 */
int bnxt_re_mem_from_umem(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
			  struct ib_umem *umem)
{
	struct hca_pages pages;
	int err;

	err = hca_pages_of_umem(&pages, umem, BNXT_RE_PAGE_SIZE, 0);
	if (err) {
		ib_umem_release(umem);
		return err;
	}

	mem->umem = umem;
	return bnxt_re_mem_build_table(dev, mem, &pages, BNXT_RE_LAYOUT_QUEUE);
}

/**
 * bnxt_re_mem_pin() - pin a queue of the calling process, and build its page table
 * @dev: the device
 * @mem: receives both
 * @addr: the queue's address in the process
 * @size: in bytes
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case @mem holds nothing.
 */
int bnxt_re_mem_pin(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem, u64 addr,
		    size_t size)
{
	struct ib_umem *umem;

	umem = ib_umem_get_va(&dev->ibdev, addr, size, IB_ACCESS_LOCAL_WRITE);
	if (IS_ERR(umem))
		return PTR_ERR(umem);

	return bnxt_re_mem_from_umem(dev, mem, umem);
}

/**
 * bnxt_re_mem_free() - free memory and its page table, or quarantine them
 * @dev: the device
 * @mem: may be zeroed or already freed
 * @hold: what the adapter may still do with the memory
 *
 * Context: May sleep.
 */
void bnxt_re_mem_free(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      hca_hold_t hold)
{
	hca_table_free(dev->function, &mem->table, hold);
	hca_pagedbuf_free(dev->function, &mem->buf, hold);
	hca_umem_free(dev->function, &mem->umem, hold);
}
