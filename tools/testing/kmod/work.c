// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Building and posting work requests, and checking their completions. */
#include "kt.h"

struct ib_sge kt_sge(struct kt_buf buf)
{
	return (struct ib_sge){ buf.addr, buf.len, buf.lkey };
}

/* A signalled request. A buffer without memory makes one without an SGE. */
void kt_wr(struct kt_wr *w, u64 id, enum ib_wr_opcode op, struct kt_buf local)
{
	memset(w, 0, sizeof(*w));
	w->sge[0] = kt_sge(local);
	w->wr.wr_id = id;
	w->wr.opcode = op;
	w->wr.send_flags = IB_SEND_SIGNALED;
	w->wr.sg_list = local.mem ? w->sge : NULL;
	w->wr.num_sge = !!local.mem;
}

void kt_wr_rdma(struct kt_wr *w, u64 id, enum ib_wr_opcode op,
		struct kt_buf local, struct kt_buf remote)
{
	kt_wr(w, id, op, local);
	w->rdma.remote_addr = remote.addr;
	w->rdma.rkey = remote.rkey;
}

void kt_wr_reg(struct kt_wr *w, u64 id, struct ib_mr *mr, int access)
{
	kt_wr(w, id, IB_WR_REG_MR, (struct kt_buf){});
	w->reg.mr = mr;
	w->reg.key = mr->rkey;
	w->reg.access = access;
}

void kt_wr_invalidate(struct kt_wr *w, u64 id, u32 key)
{
	kt_wr(w, id, IB_WR_LOCAL_INV, (struct kt_buf){});
	w->wr.ex.invalidate_rkey = key;
}

void kt_wr_recv(struct kt_wr *w, u64 id, struct kt_buf buf)
{
	w->sge[0] = kt_sge(buf);
	w->recv = (struct ib_recv_wr){
		.wr_id = id,
		.sg_list = buf.mem ? w->sge : NULL,
		.num_sge = !!buf.mem,
	};
}

/* The @i-th of @n equal parts. */
struct kt_buf kt_part(struct kt_buf buf, int i, int n)
{
	return kt_slice(buf, i * (buf.len / n), buf.len / n);
}

/* Every kind of request begins with its link. */
static struct kt_wr *link_chain(struct kt_wr *w, int n)
{
	int i;

	static_assert(offsetof(struct ib_send_wr, next) ==
		      offsetof(struct ib_recv_wr, next));
	for (i = 1; i < n; i++)
		w[i - 1].wr.next = &w[i].wr;
	return w;
}

/* In these chains, request i has the id i and carries part i of the buffer. */
struct kt_wr *kt_writes(struct kt *t, int n, struct kt_buf src,
			struct kt_buf dst)
{
	struct kt_wr *w = kt_alloc(t, array_size(n, sizeof(*w)));
	int i;

	for (i = 0; i < n; i++)
		kt_wr_rdma(&w[i], i, IB_WR_RDMA_WRITE, kt_part(src, i, n),
			   kt_part(dst, i, n));
	return link_chain(w, n);
}

struct kt_wr *kt_sends(struct kt *t, int n, struct kt_buf src)
{
	struct kt_wr *w = kt_writes(t, n, src, (struct kt_buf){});
	int i;

	for (i = 0; i < n; i++)
		w[i].wr.opcode = IB_WR_SEND;
	return w;
}

struct kt_wr *kt_recvs(struct kt *t, int n, struct kt_buf dst)
{
	struct kt_wr *w = kt_alloc(t, array_size(n, sizeof(*w)));
	int i;

	for (i = 0; i < n; i++)
		kt_wr_recv(&w[i], i, kt_part(dst, i, n));
	return link_chain(w, n);
}

void kt_post(struct kt *t, struct kt_qp *qp, struct kt_wr *w)
{
	kt_ok(t, ib_post_send(qp->qp, &w->wr, NULL));
}

void kt_send(struct kt *t, struct kt_qp *qp, u64 id, struct kt_buf buf)
{
	struct kt_wr w;

	kt_wr(&w, id, IB_WR_SEND, buf);
	kt_post(t, qp, &w);
}

/* Posts to the QP's SRQ if it has one. */
void kt_recv(struct kt *t, struct kt_qp *qp, u64 id, struct kt_buf buf)
{
	struct kt_wr w;

	kt_wr_recv(&w, id, buf);
	if (qp->qp->srq)
		kt_ok(t, ib_post_srq_recv(qp->qp->srq, &w.recv, NULL));
	else
		kt_ok(t, ib_post_recv(qp->qp, &w.recv, NULL));
}

static bool poll_one(struct kt *t, struct ib_cq *cq, struct ib_wc *wc)
{
	int n;

	/* A field that the driver forgets must not look right by chance. */
	memset(wc, 0xa5, sizeof(*wc));
	n = ib_poll_cq(cq, 1, wc);
	kt_assert(t, n == 0 || n == 1);
	return n;
}

struct ib_wc kt_next(struct kt *t, struct ib_cq *cq)
{
	struct ib_wc wc;

	kt_until(t, poll_one(t, cq, &wc));
	return wc;
}

static struct ib_wc expect(struct kt *t, struct ib_cq *cq, u64 id,
			   enum ib_wc_status status)
{
	struct ib_wc wc = kt_next(t, cq);

	if (wc.wr_id != id || wc.status != status)
		kt_fail(t, "request %llu ended with \"%s\", not %llu with \"%s\"",
			wc.wr_id, ib_wc_status_msg(wc.status), id,
			ib_wc_status_msg(status));
	return wc;
}

struct ib_wc kt_done(struct kt *t, struct ib_cq *cq, u64 id,
		     enum ib_wc_opcode op)
{
	struct ib_wc wc = expect(t, cq, id, IB_WC_SUCCESS);

	kt_equal(t, wc.opcode, op);
	kt_assert(t, wc.qp->send_cq == cq || wc.qp->recv_cq == cq);
	return wc;
}

struct ib_wc kt_received(struct kt *t, struct kt_qp *qp, u64 id,
			 struct kt_buf dst, struct kt_buf src)
{
	struct ib_wc wc = kt_done(t, qp->rcq, id, IB_WC_RECV);

	kt_assert(t, wc.qp == qp->qp);
	kt_equal(t, wc.byte_len, src.len);
	kt_moved(t, dst, src);
	return wc;
}

void kt_flushed(struct kt *t, struct kt_qp *qp, struct ib_cq *cq, u64 id)
{
	kt_assert(t, expect(t, cq, id, IB_WC_WR_FLUSH_ERR).qp == qp->qp);
}

void kt_failed(struct kt *t, struct ib_cq *cq, u64 id)
{
	struct ib_wc wc = kt_next(t, cq);

	kt_equal(t, wc.wr_id, id);
	kt_assert(t, wc.status != IB_WC_SUCCESS);
}

void kt_quiet(struct kt *t, struct ib_cq *cq)
{
	struct ib_wc wc;

	kt_settle();
	if (poll_one(t, cq, &wc))
		kt_fail(t, "stray completion of request %llu: \"%s\"", wc.wr_id,
			ib_wc_status_msg(wc.status));
}

/* Sends @src from one side into @dst on the other. */
void kt_transfer(struct kt *t, struct kt_pair p, struct kt_buf dst,
		 struct kt_buf src)
{
	struct ib_wc wc;

	/* All 64 bits of an id come back. */
	kt_recv(t, p.b, U64_MAX - 1, dst);
	kt_send(t, p.a, U64_MAX - 2, src);
	kt_done(t, p.a->scq, U64_MAX - 2, IB_WC_SEND);
	wc = kt_received(t, p.b, U64_MAX - 1, dst, src);
	kt_ok(t, wc.wc_flags & (IB_WC_WITH_IMM | IB_WC_WITH_INVALIDATE));
}

/* Shows that a connection works. */
void kt_exchange(struct kt *t, struct kt_pair p)
{
	struct kt_buf buf = kt_local(t, 400);

	kt_transfer(t, p, kt_part(buf, 0, 4), kt_part(buf, 1, 4));
	swap(p.a, p.b);
	kt_transfer(t, p, kt_part(buf, 2, 4), kt_part(buf, 3, 4));
}

/*
 * An iWARP write completes when it is sent. A read behind it completes only
 * when the peer has placed it; this one reads a byte onto itself.
 */
static void await_placement(struct kt *t, struct kt_qp *qp, struct kt_buf dst)
{
	struct kt_buf byte = kt_slice(dst, 0, 1);
	struct kt_wr w;

	kt_wr_rdma(&w, 3, IB_WR_RDMA_READ, byte, byte);
	kt_post(t, qp, &w);
	kt_done(t, qp->scq, 3, IB_WC_RDMA_READ);
}

void kt_write(struct kt *t, struct kt_qp *qp, struct kt_buf dst,
	      struct kt_buf src)
{
	struct kt_wr w;

	kt_wr_rdma(&w, 1, IB_WR_RDMA_WRITE, src, dst);
	kt_post(t, qp, &w);
	kt_done(t, qp->scq, 1, IB_WC_RDMA_WRITE);
	if (kt_caps(t->dev) & KT_IWARP)
		await_placement(t, qp, dst);
	kt_moved(t, dst, src);
}

void kt_read(struct kt *t, struct kt_qp *qp, struct kt_buf dst,
	     struct kt_buf src)
{
	struct kt_wr w;

	kt_wr_rdma(&w, 2, IB_WR_RDMA_READ, kt_slice(dst, 0, src.len), src);
	kt_post(t, qp, &w);
	kt_done(t, qp->scq, 2, IB_WC_RDMA_READ);
	kt_moved(t, dst, src);
}

static void tally_done(struct ib_cq *cq, struct ib_wc *wc)
{
	struct kt_ticket *ticket = container_of(wc->wr_cqe, struct kt_ticket,
						cqe);
	struct kt_tally *tally = ticket->tally;

	tally->out_of_order += ticket - tally->ticket != tally->completed;
	tally->flushed += wc->status == IB_WC_WR_FLUSH_ERR;
	/* Pairs with kt_tally_check(). */
	smp_store_release(&tally->completed, tally->completed + 1);
}

static u64 tally_ticket(struct kt *t, struct kt_tally *tally)
{
	struct kt_ticket *ticket;

	kt_assert(t, tally->posted < ARRAY_SIZE(tally->ticket));
	ticket = &tally->ticket[tally->posted++];
	ticket->cqe.done = tally_done;
	ticket->tally = tally;
	return (uintptr_t)&ticket->cqe;
}

void kt_tally_send(struct kt *t, struct kt_tally *tally, struct kt_qp *qp,
		   struct kt_buf buf)
{
	kt_send(t, qp, tally_ticket(t, tally), buf);
}

void kt_tally_recv(struct kt *t, struct kt_tally *tally, struct kt_qp *qp,
		   struct kt_buf buf)
{
	kt_recv(t, qp, tally_ticket(t, tally), buf);
}

/* Every request has completed by now, once and in order. */
void kt_tally_check(struct kt *t, struct kt_tally *tally)
{
	/* Pairs with tally_done(). */
	kt_equal(t, smp_load_acquire(&tally->completed), tally->posted);
	kt_equal(t, tally->out_of_order, 0);
}
