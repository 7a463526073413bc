// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Buffers. Each has a twin that says what it must hold: a case states every
 * transfer that it expects, and any other byte that changes fails it.
 */
#include <linux/prandom.h>

#include "kt.h"

static int release_mem(void *obj)
{
	struct kt_mem *mem = obj;

	ib_dma_unmap_single(mem->dev, mem->dma, mem->size, DMA_BIDIRECTIONAL);
	free_pages((unsigned long)mem->va, get_order(mem->size));
	return 0;
}

static struct kt_mem *mem_create(struct kt *t, u32 size)
{
	struct kt_mem *mem = kt_alloc(t, sizeof(*mem));
	struct rnd_state rnd;
	int err;

	mem->dev = t->dev;
	mem->size = PAGE_ALIGN(size ?: 1);
	mem->want = kt_alloc(t, mem->size);
	prandom_seed_state(&rnd, ++t->seed);
	prandom_bytes_state(&rnd, mem->want, mem->size);

	mem->va = (u8 *)__get_free_pages(GFP_KERNEL | __GFP_COMP |
					 __GFP_RETRY_MAYFAIL,
					 get_order(mem->size));
	kt_assert(t, mem->va);
	memcpy(mem->va, mem->want, mem->size);
	mem->dma = ib_dma_map_single(t->dev, mem->va, mem->size,
				     DMA_BIDIRECTIONAL);
	err = ib_dma_mapping_error(t->dev, mem->dma);
	if (err)
		free_pages((unsigned long)mem->va, get_order(mem->size));
	kt_ok(t, err);
	kt_own(t, KT_OWN_DMA, release_mem, mem);
	return mem;
}

/* Contiguous memory under the PD's local DMA key. */
struct kt_buf kt_local(struct kt *t, u32 len)
{
	struct kt_mem *mem = mem_create(t, len);

	return (struct kt_buf){
		.mem = mem,
		.addr = mem->dma,
		.len = len,
		.lkey = t->pd->local_dma_lkey,
	};
}

/* Memory of which no two pages are adjacent; it has no key yet. */
struct kt_buf kt_scattered(struct kt *t, u32 off, u32 len)
{
	return (struct kt_buf){
		.mem = mem_create(t, off + len),
		.off = off,
		.len = len,
		.scattered = true,
	};
}

/* Scattered memory with every right, registered through @qp. */
struct kt_buf kt_region(struct kt *t, struct kt_qp *qp, u32 len)
{
	struct kt_buf buf = kt_scattered(t, 0, len);

	kt_map(t, &buf);
	kt_register(t, qp, &buf, KT_ACCESS);
	return buf;
}

struct kt_buf kt_slice(struct kt_buf buf, u32 off, u32 len)
{
	buf.addr += off;
	buf.off += off;
	buf.len = len;
	return buf;
}

/* Where byte @i of @buf lies in its memory. */
static u32 place(const struct kt_buf *buf, u32 i)
{
	u32 at = buf->off + i;

	if (!buf->scattered)
		return at;
	return buf->mem->size - PAGE_SIZE - round_down(at, PAGE_SIZE) +
	       offset_in_page(at);
}

/* How many bytes follow byte @i before a multiple of @step or the end. */
static u32 run_length(const struct kt_buf *buf, u32 i, u32 step)
{
	return min(buf->len - i, step - (buf->off + i) % step);
}

/* A mapped scatterlist of @buf, cut at multiples of @step. */
struct scatterlist *kt_sg(struct kt *t, struct kt_buf buf, u32 step, int *n)
{
	struct scatterlist *list, *sg;
	u32 i = 0;
	int k;

	*n = DIV_ROUND_UP(buf.off % step + buf.len, step);
	list = kt_alloc(t, array_size(*n, sizeof(*list)));
	sg_init_table(list, *n);
	for_each_sg(list, sg, *n, k) {
		sg_set_buf(sg, buf.mem->va + place(&buf, i),
			   run_length(&buf, i, step));
		sg_dma_address(sg) = buf.mem->dma + place(&buf, i);
		sg_dma_len(sg) = sg->length;
		i += sg->length;
	}
	return list;
}

/* Makes @buf name what its MR has just mapped, under a new key. */
void kt_adopt_mapping(struct kt_buf *buf)
{
	ib_update_fast_reg_key(buf->mr, ib_inc_rkey(buf->mr->rkey));
	buf->addr = buf->mr->iova;
	buf->len = buf->mr->length;
	buf->lkey = buf->mr->lkey;
	buf->rkey = buf->mr->rkey;
}

/* Maps @buf page by page into its MR, or into a new one that just holds it. */
void kt_map(struct kt *t, struct kt_buf *buf)
{
	struct scatterlist *sg;
	int n;

	sg = kt_sg(t, *buf, PAGE_SIZE, &n);
	if (!buf->mr)
		buf->mr = kt_mr(t, n);
	kt_equal(t, ib_map_mr_sg(buf->mr, sg, n, NULL, PAGE_SIZE), n);
	kt_equal(t, buf->mr->iova, sg_dma_address(sg));
	kt_equal(t, buf->mr->length, buf->len);
	kt_adopt_mapping(buf);
}

void kt_register(struct kt *t, struct kt_qp *qp, struct kt_buf *buf, int access)
{
	struct kt_wr w;

	if (!(kt_caps(t->dev) & KT_ATOMIC))
		access &= ~IB_ACCESS_REMOTE_ATOMIC;
	kt_wr_reg(&w, buf->rkey, buf->mr, access);
	kt_post(t, qp, &w);
	kt_done(t, qp->scq, buf->rkey, IB_WC_REG_MR);
}

/* What @buf holds now, up to the end of the page if it is scattered. */
void *kt_bytes(struct kt_buf buf)
{
	struct kt_mem *mem = buf.mem;

	ib_dma_sync_single_for_cpu(mem->dev, mem->dma, mem->size,
				   DMA_BIDIRECTIONAL);
	return mem->va + place(&buf, 0);
}

static void compare(struct kt *t, struct kt_mem *mem, u32 at, u32 len)
{
	struct kt_buf whole = { .mem = mem };
	const u8 *got = kt_bytes(whole);

	if (!memcmp(got + at, mem->want + at, len))
		return;
	while (--len && got[at] == mem->want[at])
		at++;
	kt_fail(t, "byte %u of %u is %#x, not %#x", at, mem->size, got[at],
		mem->want[at]);
}

void kt_verify(struct kt *t, struct kt_mem *mem)
{
	if (!mem->unchecked)
		compare(t, mem, 0, mem->size);
}

/* States, and checks, that the device has stored @data in @buf. */
void kt_holds(struct kt *t, struct kt_buf buf, const void *data)
{
	u32 i, len;

	for (i = 0; i < buf.len; i += len) {
		len = run_length(&buf, i, PAGE_SIZE);
		memmove(buf.mem->want + place(&buf, i), data + i, len);
		compare(t, buf.mem, place(&buf, i), len);
	}
}

/* States, and checks, that the device has copied @src to the start of @dst. */
void kt_moved(struct kt *t, struct kt_buf dst, struct kt_buf src)
{
	u32 i, len;

	kt_assert(t, src.len <= dst.len);
	for (i = 0; i < src.len; i += len) {
		len = run_length(&src, i, PAGE_SIZE);
		kt_holds(t, kt_slice(dst, i, len),
			 src.mem->want + place(&src, i));
	}
}
