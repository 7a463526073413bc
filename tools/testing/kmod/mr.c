// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* DMA MRs, fast registration, invalidation, and what a key must not allow. */
#include <rdma/rw.h>

#include "kt.h"

/* Writes all of a region, and reads it back into a second one. */
static void round_trip(struct kt *t, struct kt_qp *qp, struct kt_buf buf)
{
	kt_write(t, qp, buf, kt_local(t, buf.len));
	kt_read(t, qp, kt_region(t, qp, buf.len), buf);
}

static void dma(struct kt *t)
{
	struct kt_buf src, dst, back;
	struct kt_pair p;
	struct kt_wr w;

	t->pd = kt_pd(t, IB_PD_UNSAFE_GLOBAL_RKEY);
	p = kt_pair(t);
	src = kt_local(t, 10000);
	dst = kt_local(t, 10000);
	dst.rkey = t->pd->unsafe_global_rkey;
	back = kt_region(t, p.a, dst.len);

	kt_wr_rdma(&w, 1, IB_WR_RDMA_WRITE, src, dst);
	kt_post(t, p.a, &w);
	kt_wr_rdma(&w, 2, IB_WR_RDMA_READ, back, dst);
	kt_post(t, p.a, &w);
	kt_done(t, p.a->scq, 1, IB_WC_RDMA_WRITE);
	kt_done(t, p.a->scq, 2, IB_WC_RDMA_READ);
	kt_moved(t, dst, src);
	kt_moved(t, back, src);
}

static void map_and_use(struct kt *t, struct kt_qp *qp, u32 off, u32 len)
{
	struct kt_buf buf = kt_scattered(t, off, len);

	kt_note(t, "%u bytes at offset %u", len, off);
	kt_map(t, &buf);
	kt_register(t, qp, &buf, KT_ACCESS);
	round_trip(t, qp, buf);
}

/* Adapters keep the first few pages in the request, and more in a table. */
static void page_counts(struct kt *t)
{
	static const u32 counts[] = { 1, 2, 3, 4, 5, 8, 33 };
	struct kt_pair p = kt_pair(t);
	int i;

	for (i = 0; i < ARRAY_SIZE(counts); i++)
		map_and_use(t, p.a, 0, counts[i] * PAGE_SIZE);
}

static void most_pages(struct kt *t)
{
	u32 pages = min_t(u32, t->dev->attrs.max_fast_reg_page_list_len,
			  SZ_2M / PAGE_SIZE);

	map_and_use(t, kt_pair(t).a, 0, pages * PAGE_SIZE);
}

static void odd_offsets(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	map_and_use(t, p.a, 1, 1);
	map_and_use(t, p.a, PAGE_SIZE - 1, 2);
	map_and_use(t, p.a, 511, 3 * PAGE_SIZE);
	map_and_use(t, p.a, PAGE_SIZE - 3, 4 * PAGE_SIZE + 7);
}

/* Uses what the MR has mapped, which must be @len bytes of @buf from @off. */
static void use_mapped(struct kt *t, struct kt_qp *qp, struct kt_buf buf,
		       u32 off, u32 len)
{
	kt_equal(t, buf.mr->length, len);
	buf = kt_slice(buf, off, len);
	kt_adopt_mapping(&buf);
	kt_register(t, qp, &buf, KT_ACCESS);
	round_trip(t, qp, buf);
}

static void above_advertised(struct kt *t)
{
	u32 pages = t->dev->attrs.max_fast_reg_page_list_len + 1;
	struct kt_buf buf = kt_local(t, pages * SZ_4K);
	struct kt_pair p = kt_pair(t);
	struct scatterlist *sg;
	int n;

	sg = kt_sg(t, buf, SZ_4K, &n);
	buf.mr = kt_mr(t, pages);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, NULL, SZ_4K), pages);
	kt_adopt_mapping(&buf);
	kt_register(t, p.a, &buf, KT_ACCESS);
	buf = kt_slice(buf, buf.len - SZ_16K, SZ_16K);
	round_trip(t, p.a, buf);
}

static void too_many_pages(struct kt *t)
{
	struct kt_buf buf = kt_scattered(t, 0, 40 * PAGE_SIZE);
	struct kt_pair p = kt_pair(t);
	struct scatterlist *sg;
	int n;

	sg = kt_sg(t, buf, PAGE_SIZE, &n);
	buf.mr = kt_mr(t, 12);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, NULL, PAGE_SIZE), 12);
	use_mapped(t, p.a, buf, 0, 12 * PAGE_SIZE);
}

/* One long element fills an MR, and the next MR goes on where that stopped. */
static void resume(struct kt *t)
{
	struct kt_buf buf = kt_local(t, 12 * PAGE_SIZE);
	struct kt_pair p = kt_pair(t);
	unsigned int off = 100;
	struct scatterlist *sg;
	int n;

	sg = kt_sg(t, buf, buf.len, &n);
	buf.mr = kt_mr(t, 8);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, &off, PAGE_SIZE), 0);
	/* ib_sg_to_pages() leaves the last page that fits to the next MR. */
	kt_assert(t, off == 7 * PAGE_SIZE || off == 8 * PAGE_SIZE);
	use_mapped(t, p.a, buf, 100, off - 100);
	buf = kt_slice(buf, off, buf.len - off);

	buf.mr = kt_mr(t, 8);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, &off, PAGE_SIZE), 1);
	kt_equal(t, off, 0);
	use_mapped(t, p.a, buf, 0, buf.len);
}

/* Adjacent elements share a page; a hole inside a page ends the mapping. */
static void small_elements(struct kt *t)
{
	struct kt_buf buf = kt_scattered(t, 0, 3 * PAGE_SIZE);
	struct kt_pair p = kt_pair(t);
	struct scatterlist *sg;
	int n;

	sg = kt_sg(t, buf, PAGE_SIZE / 4, &n);
	buf.mr = kt_mr(t, 3);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, NULL, PAGE_SIZE), n);
	use_mapped(t, p.a, buf, 0, buf.len);

	kt_note(t, "with a hole");
	sg[5].length -= 8;
	sg_dma_len(&sg[5]) -= 8;
	buf.mr = kt_mr(t, 3);
	kt_equal(t, ib_map_mr_sg(buf.mr, sg, n, NULL, PAGE_SIZE), 6);
	use_mapped(t, p.a, buf, 0, 6 * PAGE_SIZE / 4 - 8);
}

/* A larger page is either refused or right. */
static void large_pages(struct kt *t)
{
	struct kt_buf buf = kt_local(t, 32 * PAGE_SIZE);
	struct kt_pair p = kt_pair(t);
	struct scatterlist *sg;
	int n, mapped;

	sg = kt_sg(t, buf, 16 * PAGE_SIZE, &n);
	buf.mr = kt_mr(t, 32);
	mapped = ib_map_mr_sg(buf.mr, sg, n, NULL, 16 * PAGE_SIZE);
	if (mapped == -EINVAL)
		return;
	kt_equal(t, mapped, n);
	use_mapped(t, p.a, buf, 0, buf.len);
}

static void invalidate(struct kt *t, struct kt_qp *qp, u32 key)
{
	struct kt_wr w;

	kt_wr_invalidate(&w, 7, key);
	kt_post(t, qp, &w);
	kt_done(t, qp->scq, 7, IB_WC_LOCAL_INV);
}

/* A read of @buf fails, and stores nothing. It ends the connection. */
static void unreadable(struct kt *t, struct kt_qp *qp, struct kt_buf buf)
{
	struct kt_wr w;

	kt_wr_rdma(&w, 8, IB_WR_RDMA_READ, kt_region(t, qp, buf.len), buf);
	kt_post(t, qp, &w);
	kt_failed(t, qp->scq, 8);
}

static void local_invalidate(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct kt_buf buf = kt_region(t, p.a, 5000);

	round_trip(t, p.a, buf);
	invalidate(t, p.a, buf.rkey);
	unreadable(t, p.a, buf);
}

static void send_invalidate(struct kt *t, struct kt_pair p, u32 key)
{
	struct kt_buf src = kt_local(t, 16), dst = kt_local(t, 16);
	struct ib_wc wc;
	struct kt_wr w;

	kt_recv(t, p.b, 1, dst);
	kt_wr(&w, 2, IB_WR_SEND_WITH_INV, src);
	w.wr.ex.invalidate_rkey = key;
	kt_post(t, p.a, &w);
	kt_done(t, p.a->scq, 2, IB_WC_SEND);
	wc = kt_received(t, p.b, 1, dst, src);
	kt_equal(t, wc.wc_flags & (IB_WC_WITH_INVALIDATE | IB_WC_WITH_IMM),
		 IB_WC_WITH_INVALIDATE);
	kt_equal(t, wc.ex.invalidate_rkey, key);
}

static void remote_invalidate(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct kt_buf buf = kt_region(t, p.a, 5000);

	send_invalidate(t, p, buf.rkey);
	kt_map(t, &buf);
	kt_register(t, p.a, &buf, KT_ACCESS);
	round_trip(t, p.a, buf);
	send_invalidate(t, p, buf.rkey);
	unreadable(t, p.a, buf);
}

static void read_invalidate(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct kt_buf src = kt_region(t, p.a, 5000);
	struct kt_buf dst = kt_region(t, p.a, 5000);
	struct kt_wr w;

	kt_wr_rdma(&w, 1, IB_WR_RDMA_READ_WITH_INV, dst, src);
	w.wr.ex.invalidate_rkey = dst.lkey;
	kt_post(t, p.a, &w);
	kt_done(t, p.a->scq, 1, IB_WC_RDMA_READ);
	kt_moved(t, dst, src);
	unreadable(t, p.a, dst);
}

/*
 * One MR carries a different range each time, as for a storage command:
 * register, send from it and invalidate in a chain, until its key has wrapped.
 */
static void reuse(struct kt *t)
{
	struct kt_buf all = kt_scattered(t, 0, 8 * PAGE_SIZE);
	struct kt_buf dst = kt_local(t, all.len);
	struct kt_wr *w = kt_alloc(t, 3 * sizeof(*w));
	struct kt_pair p = kt_pair(t);
	int i;

	all.mr = kt_mr(t, 8);
	for (i = 0; i < 260; i++) {
		struct kt_buf src = kt_slice(all, i, 1 + i % 7 * PAGE_SIZE);

		kt_note(t, "use %d", i);
		kt_map(t, &src);
		kt_recv(t, p.b, i, dst);
		kt_wr_reg(&w[0], 0, src.mr, IB_ACCESS_LOCAL_WRITE);
		kt_wr(&w[1], 1, IB_WR_SEND, src);
		kt_wr_invalidate(&w[2], 2, src.lkey);
		w[0].wr.send_flags = 0;
		w[0].wr.next = &w[1].wr;
		kt_post(t, p.a, w);
		kt_done(t, p.a->scq, 1, IB_WC_SEND);
		kt_post(t, p.a, &w[2]);
		kt_done(t, p.a->scq, 2, IB_WC_LOCAL_INV);
		kt_received(t, p.b, i, dst, src);
	}
}

static void old_key(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct kt_buf old = kt_region(t, p.a, 100), new = old;

	invalidate(t, p.a, old.rkey);
	kt_map(t, &new);
	kt_register(t, p.a, &new, KT_ACCESS);
	round_trip(t, p.a, new);
	unreadable(t, p.a, old);
}

static void past_the_end(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	unreadable(t, p.a, kt_slice(kt_region(t, p.a, 100), 1, 100));
}

static void other_pd(struct kt *t)
{
	struct kt_buf buf = kt_region(t, kt_pair(t).a, 100);

	t->pd = kt_pd(t, 0);
	unreadable(t, kt_pair(t).a, buf);
}

static void no_read_right(struct kt *t)
{
	struct kt_buf buf = kt_scattered(t, 0, 100);
	struct kt_pair p = kt_pair(t);

	kt_map(t, &buf);
	kt_register(t, p.a, &buf, KT_ACCESS & ~IB_ACCESS_REMOTE_READ);
	unreadable(t, p.a, buf);
}

static void unwritable_with(struct kt *t, int access)
{
	struct kt_buf buf = kt_scattered(t, 0, 100);
	struct kt_pair p = kt_pair(t);
	struct kt_buf sink = kt_region(t, p.a, 100);
	struct kt_wr w;

	kt_map(t, &buf);
	kt_register(t, p.a, &buf, access);
	kt_read(t, p.a, sink, buf);
	kt_recv(t, p.b, 1, sink);
	kt_wr_rdma(&w, 2, IB_WR_RDMA_WRITE, kt_local(t, 100), buf);
	kt_post(t, p.a, &w);
	/* On iWARP only the end of the connection tells. */
	if (kt_caps(t->dev) & KT_ROCE)
		kt_equal(t, kt_next(t, p.a->scq).status, IB_WC_REM_ACCESS_ERR);
	else
		kt_failed(t, p.b->rcq, 1);
}

static void no_write_right(struct kt *t)
{
	unwritable_with(t, IB_ACCESS_REMOTE_READ);
}

/* In erdma's compat_mode too, a kernel user's MR does not get remote write for that. */
static void only_local_write(struct kt *t)
{
	unwritable_with(t, IB_ACCESS_REMOTE_READ | IB_ACCESS_LOCAL_WRITE);
}

/* iWARP tells the peer the key of a read's sink, whose memory the target is about to free. */
static void sink_is_closed(struct kt *t, struct kt_pair p, struct kt_buf sink)
{
	struct kt_wr w;

	kt_wr_rdma(&w, 1, IB_WR_RDMA_WRITE, kt_local(t, sink.len), sink);
	kt_post(t, p.b, &w);
	kt_equal(t, kt_next(t, p.b->scq).status, IB_WC_REM_ACCESS_ERR);
}

/*
 * What an NVMe-oF target does for a write of 256 separate pages. It counts the
 * requests in eight bits, so a device whose reads take one SGE has to steer
 * the core to an MR.
 */
static void core_read(struct kt *t)
{
	struct kt_buf dst = kt_scattered(t, 0, 256 * PAGE_SIZE), src;
	struct rdma_rw_ctx *ctx = kt_alloc(t, sizeof(*ctx));
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct ib_cqe *cqe = kt_alloc(t, sizeof(*cqe));
	struct kt_buf sink = { .len = 64 };
	struct scatterlist *sg;
	struct kt_pair p;
	int n, requests;

	kt_assert(t, rdma_protocol_iwarp(t->dev, KT_PORT) ||
		  t->dev->attrs.max_sge_rd > 1 || t->dev->attrs.max_sgl_rd);
	attr.cap.max_send_wr = 256;
	attr.cap.max_send_sge = 2;
	attr.cap.max_rdma_ctxs = 2;
	p = kt_connect(t, attr, kt_qp_attr(t));
	src = kt_region(t, p.a, dst.len);
	sg = kt_sg(t, dst, PAGE_SIZE, &n);

	requests = rdma_rw_ctx_init(ctx, p.a->qp, KT_PORT, sg, n, 0, src.addr,
				    src.rkey, DMA_FROM_DEVICE);
	kt_assert(t, requests > 0 && requests <= U8_MAX);
	kt_ok(t, rdma_rw_ctx_post(ctx, p.a->qp, KT_PORT, cqe, NULL));
	kt_done(t, p.a->scq, (uintptr_t)cqe, IB_WC_RDMA_READ);
	/* An IOMMU joins the pages, and then the core needs no MR. */
	if (t->dev->attrs.max_sgl_rd && p.a->qp->mrs_used) {
		sink.addr = ctx->reg->sge.addr;
		sink.rkey = ctx->reg->sge.lkey;
	}
	rdma_rw_ctx_destroy(ctx, p.a->qp, KT_PORT, sg, n, DMA_FROM_DEVICE);
	if (sink.rkey)
		sink_is_closed(t, p, sink);
	kt_moved(t, dst, src);
}

const struct kt_case kt_mr_cases[] = {
	{ "dma", dma },
	{ "page_counts", page_counts },
	{ "most_pages", most_pages },
	{ "above_advertised", above_advertised, KT_ERDMA },
	{ "odd_offsets", odd_offsets },
	{ "too_many_pages", too_many_pages },
	{ "resume", resume },
	{ "small_elements", small_elements },
	{ "large_pages", large_pages },
	{ "local_invalidate", local_invalidate },
	{ "remote_invalidate", remote_invalidate },
	{ "read_invalidate", read_invalidate, KT_IWARP },
	{ "reuse", reuse },
	{ "old_key", old_key },
	{ "past_the_end", past_the_end },
	{ "other_pd", other_pd },
	{ "no_read_right", no_read_right },
	{ "no_write_right", no_write_right },
	{ "only_local_write", only_local_write },
	{ "core_read", core_read },
	{}
};
