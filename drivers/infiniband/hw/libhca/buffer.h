/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Queue memory. Each function that frees memory takes the adapter's hold on it, and
 * puts held memory into quarantine.
 */
#ifndef LIBHCA_BUFFER_H
#define LIBHCA_BUFFER_H

#include <libhca/function.h>

struct ib_umem;

/**
 * struct hca_buf - coherent memory in one piece
 * @cpu: its CPU address, or NULL if it is not allocated
 * @dma: its DMA address
 * @size: its size in bytes
 * @dev: the device that it is mapped for
 */
struct hca_buf {
	void *cpu;
	dma_addr_t dma;
	size_t size;
	struct device *dev;
};

/**
 * struct hca_chunk - one piece of a struct hca_pagedbuf
 * @cpu: its CPU address
 * @dma: its DMA address
 */
struct hca_chunk {
	void *cpu;
	dma_addr_t dma;
};

/**
 * struct hca_pagedbuf - coherent memory in chunks, each aligned to its size
 * @chunks: the chunks, or NULL if they are not allocated
 * @shift: log2 of the size of a chunk
 * @count: the number of chunks
 * @dev: the device that they are mapped for
 */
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

/**
 * hca_pagedbuf_at() - find a byte of a paged buffer
 * @buf: the buffer
 * @offset: the byte's offset, which must lie inside the buffer
 *
 * Context: Any context. Takes no lock.
 * Return: the byte's CPU address. Memory is contiguous only to the end of its
 * chunk.
 */
static inline void *hca_pagedbuf_at(const struct hca_pagedbuf *buf,
				    size_t offset)
{
	return buf->chunks[offset >> buf->shift].cpu +
	       (offset & (BIT(buf->shift) - 1));
}

#endif
