// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * One iterator over all memory that an adapter addresses by page: user memory,
 * dma-bufs and paged buffers.
 */

#include <linux/export.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>

#include <libhca/pagelist.h>

static void hca_pages_init(struct hca_pages *pages, u64 start, u64 length,
			   u64 segment_end, u32 shift)
{
	u64 offset = start & (BIT_ULL(shift) - 1);

	*pages = (struct hca_pages){
		.count = (offset + length + BIT_ULL(shift) - 1) >> shift,
		.offset = offset,
		.shift = shift,
		.page = start - offset,
		.end = segment_end,
	};
}

/**
 * hca_pages_of_umem() - start iterating over user memory or a dma-buf
 * @pages: receives the iterator, which uses the largest page size that fits
 * @umem: the memory, pinned and mapped
 * @sizes: a bitmap of the page sizes that the adapter takes
 * @iova: the address by which the adapter will know the first byte
 *
 * Context: Any context.
 * Return: 0, or -EINVAL if no size in @sizes can describe @umem at @iova.
 */
int hca_pages_of_umem(struct hca_pages *pages, struct ib_umem *umem,
		      unsigned long sizes, u64 iova)
{
	unsigned long size = ib_umem_find_best_pgsz(umem, sizes, iova);
	struct scatterlist *sg = umem->sgt_append.sgt.sgl;

	if (!size)
		return -EINVAL;

	hca_pages_init(pages, sg_dma_address(sg) + ib_umem_offset(umem),
		       umem->length, sg_dma_address(sg) + sg_dma_len(sg),
		       ilog2(size));
	pages->sg = sg_next(sg);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_pages_of_umem);

/**
 * hca_pages_of_pagedbuf() - start iterating over a paged buffer
 * @pages: receives the iterator
 * @buf: the buffer
 * @shift: log2 of the page size, which must not exceed the size of a chunk
 *
 * Context: Any context.
 */
void hca_pages_of_pagedbuf(struct hca_pages *pages,
			   const struct hca_pagedbuf *buf, u32 shift)
{
	size_t size = BIT(buf->shift);

	hca_pages_init(pages, buf->chunks->dma, (u64)buf->count * size,
		       buf->chunks->dma + size, shift);
	pages->chunk = buf->chunks + 1;
	pages->chunk_size = size;
}
EXPORT_SYMBOL_GPL(hca_pages_of_pagedbuf);

/* Returns the next page. A page may span several segments, but only adjacent ones. */
static __always_inline u64 hca_pages_step(struct hca_pages *pages)
{
	u64 page = pages->page;

	while (page >= pages->end) {
		u64 start, length;

		if (pages->chunk) {
			start = pages->chunk->dma;
			length = pages->chunk_size;
			pages->chunk++;
		} else {
			start = sg_dma_address(pages->sg);
			length = sg_dma_len(pages->sg);
			pages->sg = sg_next(pages->sg);
		}
		if (start != pages->end)
			page = start;
		pages->end = start + length;
	}
	pages->page = page + BIT_ULL(pages->shift);
	return page;
}

/**
 * hca_pages_next() - take the next page from an iterator
 * @pages: the iterator, whose count must not be 0
 *
 * Context: Any context.
 * Return: the DMA address of the page.
 */
u64 hca_pages_next(struct hca_pages *pages)
{
	pages->count--;
	return hca_pages_step(pages);
}
EXPORT_SYMBOL_GPL(hca_pages_next);

/**
 * hca_pages_fill() - take the next pages from an iterator, and write them to a list
 * @pages: the iterator
 * @entries: receives the DMA addresses of the pages
 * @room: the number of entries that fit
 * @flags: the bits to set in each entry
 *
 * Context: Any context.
 * Return: the number of entries written.
 */
size_t hca_pages_fill(struct hca_pages *pages, __le64 *entries, size_t room,
		      u64 flags)
{
	size_t count = min(room, pages->count);
	struct hca_pages walk = *pages; /* A local copy can stay in registers. */

	for (size_t i = 0; i < count; i++)
		entries[i] = cpu_to_le64(hca_pages_step(&walk) | flags);

	walk.count -= count;
	*pages = walk;
	return count;
}
EXPORT_SYMBOL_GPL(hca_pages_fill);
