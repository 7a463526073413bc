/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lists of pages, and the page tables in which an adapter reads them. */
#ifndef LIBHCA_PAGELIST_H
#define LIBHCA_PAGELIST_H

#include <libhca/buffer.h>

struct ib_mr;
struct scatterlist;

/**
 * struct hca_pages - an iterator over memory, in pages of the adapter's size
 * @count: the number of pages that have yet to be returned
 * @offset: the offset of the first byte in the first page
 * @shift: log2 of the page size
 */
struct hca_pages {
	size_t count;
	u64 offset;
	u32 shift;

	/* private: the position of the iterator */
	u64 page;			/* The next page, if it is below @end. */
	u64 end;			/* The end of the current DMA segment. */
	struct scatterlist *sg;		/* The next segment of a scatterlist. */
	const struct hca_chunk *chunk;	/* The next segment of a paged buffer. */
	size_t chunk_size;
};

int hca_pages_of_umem(struct hca_pages *pages, struct ib_umem *umem,
		      unsigned long sizes, u64 iova);
void hca_pages_of_pagedbuf(struct hca_pages *pages,
			   const struct hca_pagedbuf *buf, u32 shift);
u64 hca_pages_next(struct hca_pages *pages);
size_t hca_pages_fill(struct hca_pages *pages, __le64 *entries, size_t room,
		      u64 flags);

/**
 * struct hca_table_format - the layout of an adapter's page table of 64-bit entries
 * @shift: log2 of the size and alignment of a node
 * @max_levels: the greatest number of levels that the adapter takes
 * @wide_root: if @max_levels are too few, the root grows beyond one node, in one
 *	piece. Without this, such a table is refused.
 * @flags: the bits to set in every entry
 * @last: further bits for the entry of the last page
 * @next_to_last: further bits for the entry of the page before the last
 */
struct hca_table_format {
	u32 shift;
	u32 max_levels;
	bool wide_root;
	u64 flags;
	u64 last;
	u64 next_to_last;
};

/**
 * struct hca_node - one node of a page table
 * @entries: its CPU address
 * @dma: its DMA address
 */
struct hca_node {
	__le64 *entries;
	dma_addr_t dma;
};

/**
 * struct hca_table - a page table that the adapter reads
 * @root: the top node
 * @count: the number of pages that the table lists
 * @nr_below: the number of nodes in @below
 * @below: the other nodes: first the leaves, then each level above them
 * @memory: the pools that the nodes come from
 * @node_size: the size in bytes of each node in @below
 * @root_size: the size in bytes of @root
 * @levels: 1 if @root lists the pages themselves, and 0 if no table is allocated
 */
struct hca_table {
	struct hca_node root;
	u32 count;
	u32 nr_below;
	struct hca_node *below;
	struct hca_memory *memory;
	u32 node_size;
	u32 root_size;
	u32 levels;
};

int hca_table_build(struct hca_function *fn, struct hca_table *table,
		    struct hca_pages *pages,
		    const struct hca_table_format *format);
int hca_table_build_flat(struct hca_function *fn, struct hca_table *table,
			 struct hca_pages *pages);
int hca_table_alloc_flat(struct hca_function *fn, struct hca_table *table,
			 size_t room);
int hca_table_map_sg(struct hca_table *table, u32 room, u64 flags,
		     struct ib_mr *mr, struct scatterlist *sg, int nents,
		     unsigned int *sg_offset);
void hca_table_free(struct hca_function *fn, struct hca_table *table,
		    hca_hold_t hold);

#endif
