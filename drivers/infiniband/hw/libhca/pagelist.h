/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_PAGELIST_H
#define LIBHCA_PAGELIST_H

#include <libhca/buffer.h>

struct ib_mr;
struct scatterlist;

/**
 * struct hca_pages - walks memory in pages of the adapter's
 * @count: pages that hca_pages_next() has yet to return
 * @offset: of the first byte in the first page
 * @shift: log2 of the page size
 * @page: private; the next page, if it is below @end
 * @end: private; where the current DMA segment ends
 * @sg: private; the next segment of a scatterlist
 * @chunk: private; the next segment of a queue buffer
 * @chunk_size: private
 */
struct hca_pages {
	size_t count;
	u64 offset;
	u32 shift;

	u64 page;
	u64 end;
	struct scatterlist *sg;
	const struct hca_chunk *chunk;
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
 * struct hca_table_format - an adapter's page table, of 64-bit entries
 * @shift: log2 of the size and alignment of a node
 * @max_levels: deeper tables are refused
 * @wide_root: instead, the root grows beyond one node, in one piece
 * @flags: set in every entry
 * @last: also set in the entry of the last page
 * @next_to_last: also set in the entry before it
 */
struct hca_table_format {
	u32 shift;
	u32 max_levels;
	bool wide_root;
	u64 flags;
	u64 last;
	u64 next_to_last;
};

struct hca_node {
	__le64 *entries;
	dma_addr_t dma;
};

/**
 * struct hca_table - a page table that the adapter reads
 * @root: its top node
 * @below: the other nodes: the leaves first, then each level above them
 * @memory: where the nodes come from
 * @nr_below: length of @below
 * @node_size: bytes in each of @below
 * @root_size: bytes in @root
 * @count: entries in use in the leaves
 * @levels: 1 if @root lists the pages themselves
 */
struct hca_table {
	struct hca_node root;
	struct hca_node *below;
	struct hca_memory *memory;
	u32 nr_below;
	u32 node_size;
	u32 root_size;
	u32 count;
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
