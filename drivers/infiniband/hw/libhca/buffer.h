/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_BUFFER_H
#define LIBHCA_BUFFER_H

#include <libhca/function.h>

/*
 * Every free function here takes @hold, as hca_retire() does, and does
 * nothing to a buffer that is zeroed, already freed or failed to allocate.
 */

struct ib_umem;

/* Zeroed coherent memory in one piece. */
struct hca_buf {
	void *cpu;
	dma_addr_t dma;
	size_t size;
	struct device *dev;
};

struct hca_chunk {
	void *cpu;
	dma_addr_t dma;
};

/* Zeroed coherent memory in chunks of 2^@shift bytes, aligned to their size. */
struct hca_pagedbuf {
	struct hca_chunk *chunks;
	u32 shift;
	u32 count;
	struct device *dev;
};

int hca_buf_alloc(struct hca_function *fn, struct hca_buf *buf, size_t size);
void hca_buf_free(struct hca_function *fn, struct hca_buf *buf, hca_hold_t hold);
int hca_pagedbuf_alloc(struct hca_function *fn, struct hca_pagedbuf *buf,
		       size_t size, u32 shift);
void hca_pagedbuf_free(struct hca_function *fn, struct hca_pagedbuf *buf,
		       hca_hold_t hold);
void hca_umem_free(struct hca_function *fn, struct ib_umem **umem,
		   hca_hold_t hold);

static inline void *hca_pagedbuf_at(const struct hca_pagedbuf *buf,
				    size_t offset)
{
	return buf->chunks[offset >> buf->shift].cpu +
	       (offset & (BIT(buf->shift) - 1));
}

#endif
