// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory that the adapter reaches by a page table. */

#include <rdma/ib_umem.h>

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

/* If one of these four fails, @mem is as after bnxt_re_mem_free(). */
int bnxt_re_mem_list(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		     struct hca_pages *pages, enum bnxt_re_layout layout)
{
	int err;

	if (pages->count == 1) {
		mem->root = hca_pages_next(pages);
		return 0;
	}

	err = hca_table_build(dev->function, &mem->table, pages,
			      &bnxt_re_layouts[layout]);
	if (err)
		bnxt_re_mem_free(dev, mem, HCA_RELEASED);
	mem->root = mem->table.root.dma;
	return err;
}

int bnxt_re_mem_alloc(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      size_t size, enum bnxt_re_layout layout)
{
	struct hca_pages pages;
	int err;

	err = hca_pagedbuf_alloc(dev->function, &mem->buf, size, PAGE_SHIFT);
	if (err)
		return err;

	hca_pages_of_pagedbuf(&pages, &mem->buf, BNXT_RE_PAGE_SHIFT);
	/* A host page may be larger than the adapter's. */
	pages.count = DIV_ROUND_UP(size, BNXT_RE_PAGE_SIZE);
	return bnxt_re_mem_list(dev, mem, &pages, layout);
}

/*
 * Takes over a user's queue, or an error pointer. The queue has to start on a
 * page of the adapter's.
 */
int bnxt_re_mem_adopt(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      struct ib_umem *umem)
{
	struct hca_pages pages;
	int err;

	if (IS_ERR(umem))
		return PTR_ERR(umem);

	err = hca_pages_of_umem(&pages, umem, BNXT_RE_PAGE_SIZE, 0);
	if (err) {
		ib_umem_release(umem);
		return err;
	}
	mem->umem = umem;
	return bnxt_re_mem_list(dev, mem, &pages, BNXT_RE_LAYOUT_QUEUE);
}

int bnxt_re_mem_pin(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem, u64 addr,
		    size_t size)
{
	return bnxt_re_mem_adopt(dev, mem, ib_umem_get_va(&dev->ibdev, addr, size,
							  IB_ACCESS_LOCAL_WRITE));
}

void bnxt_re_mem_free(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      hca_hold_t hold)
{
	hca_table_free(dev->function, &mem->table, hold);
	hca_pagedbuf_free(dev->function, &mem->buf, hold);
	hca_umem_free(dev->function, &mem->umem, hold);
}
