// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Allocates queue memory, and frees it only when the adapter is done with it. */

#include <linux/dma-mapping.h>
#include <linux/export.h>
#include <linux/slab.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>

#include <libhca/buffer.h>

#include "function_priv.h"

/**
 * hca_buf_alloc() - allocate zeroed coherent memory in one piece
 * @fn: the function
 * @buf: receives the memory
 * @size: the size in bytes
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_buf_alloc(struct hca_function *fn, struct hca_buf *buf, size_t size)
{
	buf->dev = fn->dev;
	buf->size = size;
	buf->cpu = dma_alloc_coherent(buf->dev, size, &buf->dma,
				      GFP_KERNEL | __GFP_NOWARN);
	return buf->cpu ? 0 : -ENOMEM;
}
EXPORT_SYMBOL_GPL(hca_buf_alloc);

static void hca_buf_release(void *res)
{
	struct hca_buf *buf = res;

	dma_free_coherent(buf->dev, buf->size, buf->cpu, buf->dma);
}

/**
 * hca_buf_free() - undo hca_buf_alloc()
 * @fn: the function
 * @buf: the buffer. Nothing happens if it is zeroed, freed already, or failed to
 *	allocate.
 * @hold: the adapter's hold on the memory, which stays in quarantine while that
 *	lasts
 *
 * Context: Process context. May sleep.
 */
void hca_buf_free(struct hca_function *fn, struct hca_buf *buf, hca_hold_t hold)
{
	if (buf->cpu)
		hca_retire(fn, hold, buf->size, hca_buf_release, buf,
			   sizeof(*buf));
}
EXPORT_SYMBOL_GPL(hca_buf_free);

static void hca_pagedbuf_release(void *res)
{
	struct hca_pagedbuf *buf = res;

	for (u32 i = 0; i < buf->count; i++)
		dma_free_coherent(buf->dev, BIT(buf->shift), buf->chunks[i].cpu,
				  buf->chunks[i].dma);
	kvfree(buf->chunks);
}

/**
 * hca_pagedbuf_alloc() - allocate zeroed coherent memory that need not be contiguous
 * @fn: the function
 * @buf: receives the memory
 * @size: the size in bytes, which is rounded up to whole chunks
 * @shift: log2 of the size of a chunk. A value below PAGE_SHIFT wastes memory.
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ENOMEM with nothing left allocated.
 */
int hca_pagedbuf_alloc(struct hca_function *fn, struct hca_pagedbuf *buf,
		       size_t size, u32 shift)
{
	size_t count = DIV_ROUND_UP(size, BIT(shift));

	*buf = (struct hca_pagedbuf){
		.chunks = kvcalloc(count, sizeof(*buf->chunks), GFP_KERNEL),
		.shift = shift,
		.dev = fn->dev,
	};
	if (!buf->chunks)
		return -ENOMEM;

	for (; buf->count < count; buf->count++) {
		struct hca_chunk *chunk = &buf->chunks[buf->count];

		chunk->cpu = dma_alloc_coherent(buf->dev, BIT(shift), &chunk->dma,
						GFP_KERNEL | __GFP_NOWARN);
		if (!chunk->cpu) {
			hca_pagedbuf_free(fn, buf, HCA_RELEASED);
			return -ENOMEM;
		}
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_pagedbuf_alloc);

/**
 * hca_pagedbuf_free() - undo hca_pagedbuf_alloc()
 * @fn: the function
 * @buf: the buffer. Nothing happens if it is zeroed, freed already, or failed to
 *	allocate.
 * @hold: the adapter's hold on the memory, which stays in quarantine while that
 *	lasts
 *
 * Context: Process context. May sleep.
 */
void hca_pagedbuf_free(struct hca_function *fn, struct hca_pagedbuf *buf,
		       hca_hold_t hold)
{
	if (buf->chunks)
		hca_retire(fn, hold, (size_t)buf->count << buf->shift,
			   hca_pagedbuf_release, buf, sizeof(*buf));
}
EXPORT_SYMBOL_GPL(hca_pagedbuf_free);

static void hca_umem_release(void *res)
{
	struct ib_umem *umem = *(struct ib_umem **)res;
	struct ib_device *ibdev = umem->ibdev;

	ib_umem_release(umem);
	put_device(&ibdev->dev);
}

/**
 * hca_umem_free() - unpin user memory
 * @fn: the function
 * @umem: points to the memory, and is set to NULL. Nothing happens if it points to
 *	NULL or to an error pointer.
 * @hold: the adapter's hold on the memory, which stays pinned while that lasts
 *
 * Context: Process context. May sleep.
 */
void hca_umem_free(struct hca_function *fn, struct ib_umem **umem,
		   hca_hold_t hold)
{
	if (IS_ERR_OR_NULL(*umem))
		return;

	/* Unpinning needs the ib_device, which the quarantine can outlast. */
	get_device(&(*umem)->ibdev->dev);
	hca_retire(fn, hold, ib_umem_num_pages(*umem) * PAGE_SIZE,
		   hca_umem_release, umem, sizeof(*umem));
}
EXPORT_SYMBOL_GPL(hca_umem_free);
