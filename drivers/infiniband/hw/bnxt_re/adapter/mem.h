/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_MEM_H
#define BNXT_RE_ADAPTER_MEM_H

#include <linux/mm.h>

#include <libhca/pagelist.h>

struct bnxt_re_dev;

/**
 * enum bnxt_re_layout - the flags in the entries of a page table
 * @BNXT_RE_LAYOUT_PLAIN: every entry is marked as valid
 * @BNXT_RE_LAYOUT_QUEUE: the last two entries are marked too, so that a ring wraps
 * @BNXT_RE_LAYOUT_P4_EVENTS: an event ring of a P4 chip has no flags
 */
enum bnxt_re_layout {
	BNXT_RE_LAYOUT_PLAIN,
	BNXT_RE_LAYOUT_QUEUE,
	BNXT_RE_LAYOUT_P4_EVENTS,
};

/**
 * struct bnxt_re_mem - memory that the adapter reaches by a page table
 * @table: the page table; a single page needs none
 * @buf: the memory, if it is the kernel's
 * @umem: the memory, if it is a user's
 * @root: the address of the table, or of the single page
 */
struct bnxt_re_mem {
	struct hca_table table;
	struct hca_pagedbuf buf;
	struct ib_umem *umem;
	dma_addr_t root;
};

int bnxt_re_mem_build_table(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
			    struct hca_pages *pages, enum bnxt_re_layout layout);
int bnxt_re_mem_alloc(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      size_t size, enum bnxt_re_layout layout);
int bnxt_re_mem_from_umem(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
			  struct ib_umem *umem);
int bnxt_re_mem_pin(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem, u64 addr,
		    size_t size);
void bnxt_re_mem_free(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      hca_hold_t hold);

/* Returns the byte at @offset of kernel memory whose chunks are these @pages of the host. */
static inline void *bnxt_re_pages_at(const struct hca_chunk *pages, u32 offset)
{
	return pages[offset >> PAGE_SHIFT].cpu + offset_in_page(offset);
}

/* Returns the byte at @offset of kernel memory, which is contiguous within a host page. */
static inline void *bnxt_re_mem_at(const struct bnxt_re_mem *mem, u32 offset)
{
	return bnxt_re_pages_at(mem->buf.chunks, offset);
}

#endif
