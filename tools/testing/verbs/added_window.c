// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory windows through our provider for bnxt_re. End b binds them, and end a uses them. */
#include "mr.h"

#define SIZE		(16 * PAGE)
#define START		(3 * PAGE + 80)
#define LENGTH		(5 * PAGE)
#define REMOTE_RW	(IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE)

struct scene {
	struct pair p;
	struct ibv_mw *mw;
	struct ibv_mw_bind_info to;
};

/* The MR has no remote rights of its own. */
static void add_window(struct scene *s, enum ibv_mw_type type)
{
	uint8_t *mem = small_pages(SIZE);

	s->mw = must(ibv_alloc_mw(s->p.pd, type));
	s->to = (struct ibv_mw_bind_info){
		must(ibv_reg_mr(s->p.pd, mem, SIZE, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND)),
		(uintptr_t)mem + START, LENGTH, REMOTE_RW
	};
}

static void prepare(struct scene *s, enum ibv_mw_type type)
{
	*s = (struct scene){ .p.depth = 8 };
	pair_open(&s->p);
	add_window(s, type);
}

static void finish(struct scene *s)
{
	expect_ok(ibv_dealloc_mw(s->mw));
	expect_ok(ibv_dereg_mr(s->to.mr));
	pair_close(&s->p);
}

static void expect_open(struct scene *s)
{
	struct region r = {
		&(struct ibv_mr){ .rkey = s->mw->rkey }, (uint8_t *)s->to.addr,
		s->to.mw_access_flags & IBV_ACCESS_ZERO_BASED ? 0 : s->to.addr
	};

	probe_all(&s->p, &r, s->to.length);
}

/* The pair does not survive this. */
static void expect_shut(struct scene *s)
{
	struct op op;

	op_init(&op, &s->p.a, IBV_WR_RDMA_WRITE, 0, 0, 8);
	op.wr.wr.rdma.remote_addr = s->to.addr;
	op.wr.wr.rdma.rkey = s->mw->rkey;
	expect_refused(&s->p, &op, IBV_WC_REM_ACCESS_ERR);
}

static void bind_type_1(struct scene *s, struct ibv_mw_bind_info to)
{
	struct ibv_mw_bind bind = { 7, IBV_SEND_SIGNALED, to };

	expect_ok(ibv_bind_mw(s->p.b.qp, s->mw, &bind));
	expect_done(&s->p.b, 7, IBV_WC_BIND_MW);
}

static void op_bind(struct op *op, struct scene *s)
{
	op_init(op, &s->p.b, IBV_WR_BIND_MW, 0, 0, 0);
	s->mw->rkey = ibv_inc_rkey(s->mw->rkey);
	op->wr.bind_mw.mw = s->mw;
	op->wr.bind_mw.rkey = s->mw->rkey;
	op->wr.bind_mw.bind_info = s->to;
}

static void op_invalidate(struct op *op, struct scene *s)
{
	op_init(op, &s->p.b, IBV_WR_LOCAL_INV, 0, 0, 0);
	op->wr.invalidate_rkey = s->mw->rkey;
}

static void type_1(void)
{
	struct scene s;
	uint32_t old_key;

	prepare(&s, IBV_MW_TYPE_1);
	bind_type_1(&s, s.to);
	expect_open(&s);
	expect_key_refused(s.p.pd, s.mw->rkey, s.to.addr - 1, IBV_WR_RDMA_WRITE);
	expect_key_refused(s.p.pd, s.mw->rkey, s.to.addr + LENGTH - 7, IBV_WR_RDMA_WRITE);

	old_key = s.mw->rkey;
	s.to.addr += PAGE;
	bind_type_1(&s, s.to);
	expect_open(&s);
	expect_key_refused(s.p.pd, old_key, s.to.addr, IBV_WR_RDMA_WRITE);

	bind_type_1(&s, (struct ibv_mw_bind_info){});
	expect_shut(&s);
	finish(&s);
}

static void add_one(struct scene *s, enum ibv_wc_status status)
{
	struct op op;

	op_init(&op, &s->p.a, IBV_WR_ATOMIC_FETCH_AND_ADD, 0, 0, 8);
	op.wr.wr.atomic.remote_addr = s->to.addr;
	op.wr.wr.atomic.rkey = s->mw->rkey;
	op.wr.wr.atomic.compare_add = 1;
	expect_status(&s->p.a, post(&s->p.a, &op), status);
}

/* A window has the rights of its bind, and no others. */
static void rights(void)
{
	struct scene s;

	prepare(&s, IBV_MW_TYPE_1);
	s.to.mw_access_flags = IBV_ACCESS_REMOTE_READ;
	bind_type_1(&s, s.to);
	expect_key_refused(s.p.pd, s.mw->rkey, s.to.addr, IBV_WR_RDMA_WRITE);

	s.to.mw_access_flags = IBV_ACCESS_REMOTE_ATOMIC;
	bind_type_1(&s, s.to);
	expect_key_refused(s.p.pd, s.mw->rkey, s.to.addr, IBV_WR_RDMA_READ);
	add_one(&s, IBV_WC_SUCCESS);
	memset(s.p.a.want, 0, 8);

	s.to.mw_access_flags = REMOTE_RW;
	bind_type_1(&s, s.to);
	add_one(&s, IBV_WC_REM_ACCESS_ERR);
	expect_eq(*(uint64_t *)s.to.addr, 1);
	finish(&s);
}

/* Our requests and the stock provider's share lists, round the ring and its PSN table. */
static void type_2_in_lists(void)
{
	struct op ops[4];
	struct scene s;

	prepare(&s, IBV_MW_TYPE_2);
	for (int round = 0; round < 150; round++) {
		op_bind(&ops[0], &s);
		op_init(&ops[1], &s.p.b, IBV_WR_RDMA_WRITE, round, 13000, 3000);
		op_invalidate(&ops[2], &s);
		op_init(&ops[3], &s.p.b, IBV_WR_RDMA_WRITE, 0, 0, 0);
		ops[0].wr.send_flags = 0;
		ops[3].wr.send_flags = 0;
		op_chain(ops, 3 + round % 2);
		post(&s.p.b, ops);
		expect_done(&s.p.b, ops[1].wr.wr_id, IBV_WC_RDMA_WRITE);
		expect_done(&s.p.b, ops[2].wr.wr_id, IBV_WC_LOCAL_INV);
		arrived(&s.p.a, 13000, round, 3000);
		expect_buffers(&s.p);
	}

	s.to.mw_access_flags |= IBV_ACCESS_ZERO_BASED;
	op_bind(&ops[0], &s);
	expect_done(&s.p.b, post(&s.p.b, ops), IBV_WC_BIND_MW);
	expect_open(&s);
	op_invalidate(&ops[0], &s);
	expect_done(&s.p.b, post(&s.p.b, ops), IBV_WC_LOCAL_INV);
	s.to.addr = 0;
	expect_shut(&s);
	finish(&s);
}

/* Of three receives that one call polls, only the middle one tells of the invalidation. */
static void peer_invalidates(void)
{
	struct ibv_wc wc[3];
	struct op ops[3];
	struct scene s;

	prepare(&s, IBV_MW_TYPE_2);
	op_bind(&ops[0], &s);
	expect_done(&s.p.b, post(&s.p.b, ops), IBV_WC_BIND_MW);
	expect_open(&s);

	for (int i = 0; i < 3; i++) {
		post_recv(&s.p.b, 100 * i, 100);
		op_init(&ops[i], &s.p.a, IBV_WR_SEND, 1000 * i, 0, 100);
		arrived(&s.p.b, 100 * i, 1000 * i, 100);
	}
	ops[1].wr.opcode = IBV_WR_SEND_WITH_INV;
	ops[1].wr.invalidate_rkey = s.mw->rkey;
	ops[2].wr.opcode = IBV_WR_SEND_WITH_IMM;
	op_chain(ops, 3);
	post(&s.p.a, ops);
	for (int i = 0; i < 3; i++)
		expect_done(&s.p.a, ops[i].wr.wr_id, IBV_WC_SEND);

	expect_eq(ibv_poll_cq(s.p.b.cq, 3, wc), 3);
	expect_eq(wc[0].wc_flags, 0);
	expect_eq(wc[1].wc_flags, IBV_WC_WITH_INV);
	expect_eq(wc[1].invalidated_rkey, s.mw->rkey);
	expect_eq(wc[2].wc_flags, IBV_WC_WITH_IMM);
	expect_shut(&s);
	finish(&s);
}

static void bad_binds(void)
{
	struct ibv_send_wr *bad;
	struct ibv_mw_bind bind;
	struct scene s;
	struct op op;
	int err = 0;

	prepare(&s, IBV_MW_TYPE_1);
	bind = (struct ibv_mw_bind){ .bind_info = s.to };
	bind.bind_info.mw_access_flags |= IBV_ACCESS_ZERO_BASED;
	expect_eq(ibv_bind_mw(s.p.b.qp, s.mw, &bind), EINVAL);
	bind.bind_info = s.to;
	bind.bind_info.length = 1ULL << 40;
	expect_eq(ibv_bind_mw(s.p.b.qp, s.mw, &bind), EINVAL);

	/* Only the adapter knows where the MR ends. */
	s.to.length = SIZE;
	op_bind(&op, &s);
	expect_status(&s.p.b, post(&s.p.b, &op), IBV_WC_MW_BIND_ERR);

	/* The failed QP completes nothing unless it is polled, so it fills up. */
	for (int i = 0; i < 10000 && !err; i++)
		err = ibv_post_send(s.p.b.qp, &op.wr, &bad);
	expect_eq(err, ENOMEM);
	expect(bad == &op.wr);

	set_state(s.p.b.qp, IBV_QPS_RESET);
	expect_eq(ibv_post_send(s.p.b.qp, &op.wr, &bad), EINVAL);
	finish(&s);
}

static struct ibv_qp_ex *create_extended(struct pair *p, struct end *e)
{
	struct ibv_qp_init_attr plain = pair_qp_attr(p, e);
	struct ibv_qp_init_attr_ex attr = {
		.qp_type = plain.qp_type,
		.send_cq = plain.send_cq,
		.recv_cq = plain.recv_cq,
		.cap = plain.cap,
		.pd = p->pd,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,
		.send_ops_flags = IBV_QP_EX_WITH_BIND_MW | IBV_QP_EX_WITH_LOCAL_INV |
				  IBV_QP_EX_WITH_SEND_WITH_INV | IBV_QP_EX_WITH_SEND |
				  IBV_QP_EX_WITH_SEND_WITH_IMM | IBV_QP_EX_WITH_RDMA_READ |
				  IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM |
				  IBV_QP_EX_WITH_ATOMIC_CMP_AND_SWP |
				  IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD,
	};

	e->qp = must(ibv_create_qp_ex(ctx, &attr));
	return must(ibv_qp_to_qp_ex(e->qp));
}

static void prepare_extended(struct scene *s, struct ibv_qp_ex **a, struct ibv_qp_ex **b)
{
	*s = (struct scene){ .p = { .depth = 8, .send_sge = 2, .inline_size = MAX_INLINE } };
	pair_alloc(&s->p);
	*a = create_extended(&s->p, &s->p.a);
	*b = create_extended(&s->p, &s->p.b);
	roce_join(&s->p);
	add_window(s, IBV_MW_TYPE_2);
}

static void begin(struct ibv_qp_ex *qp)
{
	ibv_wr_start(qp);
	qp->wr_id = 1;
	qp->wr_flags = IBV_SEND_SIGNALED;
}

static void wr_bind(struct ibv_qp_ex *qp, struct scene *s)
{
	s->mw->rkey = ibv_inc_rkey(s->mw->rkey);
	ibv_wr_bind_mw(qp, s->mw, s->mw->rkey, &s->to);
}

/* b binds the window and sends its key, and a answers with an invalidation. */
static void batches(void)
{
	struct ibv_qp_ex *a, *b;
	struct ibv_sge sges[2];
	struct scene s;
	uint64_t recv;
	uint32_t key;

	prepare_extended(&s, &a, &b);
	recv = post_recv(&s.p.a, 0, sizeof(key));
	begin(b);
	wr_bind(b, &s);
	key = s.mw->rkey;
	ibv_wr_send(b);
	ibv_wr_set_inline_data(b, &key, sizeof(key));
	key = 0;
	expect_ok(ibv_wr_complete(b));
	expect_done(&s.p.b, 1, IBV_WC_BIND_MW);
	expect_done(&s.p.b, 1, IBV_WC_SEND);
	expect_done(&s.p.a, recv, IBV_WC_RECV);
	memcpy(s.p.a.want, &s.mw->rkey, sizeof(key));
	expect_buffers(&s.p);
	expect_open(&s);

	recv = post_recv(&s.p.b, 0, 30);
	sges[0] = sge_at(&s.p.a, 500, 10);
	sges[1] = sge_at(&s.p.a, 100, 20);
	begin(a);
	ibv_wr_send_inv(a, s.mw->rkey);
	ibv_wr_set_sge_list(a, 2, sges);
	expect_ok(ibv_wr_complete(a));
	expect_done(&s.p.a, 1, IBV_WC_SEND);
	expect_eq(expect_done(&s.p.b, recv, IBV_WC_RECV).invalidated_rkey, s.mw->rkey);
	arrived(&s.p.b, 0, 500, 10);
	arrived(&s.p.b, 10, 100, 20);

	begin(b);
	wr_bind(b, &s);
	ibv_wr_local_inv(b, s.mw->rkey);
	expect_ok(ibv_wr_complete(b));
	expect_done(&s.p.b, 1, IBV_WC_BIND_MW);
	expect_done(&s.p.b, 1, IBV_WC_LOCAL_INV);
	expect_shut(&s);
	finish(&s);
}

static void wr_buffer(struct ibv_qp_ex *qp, const struct end *e, size_t at, size_t len)
{
	ibv_wr_set_sge(qp, e->mr->lkey, (uintptr_t)e->buf + at, len);
}

/* On such a QP the other operations go through our calls too. */
static void batch_of_others(void)
{
	struct ibv_qp_ex *a, *b;
	uint64_t remote, first;
	struct scene s;
	uint32_t rkey;

	prepare_extended(&s, &a, &b);
	remote = (uintptr_t)s.p.b.buf;
	rkey = s.p.b.mr->rkey;
	memcpy(&first, s.p.b.buf, sizeof(first));
	post_recv(&s.p.b, 0, 0);
	post_recv(&s.p.b, 3000, 100);

	begin(a);
	a->wr_flags = 0;
	ibv_wr_atomic_cmp_swp(a, rkey, remote, first, 40);
	wr_buffer(a, &s.p.a, 0, 8);
	ibv_wr_atomic_fetch_add(a, rkey, remote, 2);
	wr_buffer(a, &s.p.a, 8, 8);
	ibv_wr_rdma_read(a, rkey, remote + 500);
	wr_buffer(a, &s.p.a, 100, 100);
	ibv_wr_rdma_write(a, rkey, remote + 1000);
	wr_buffer(a, &s.p.a, 200, 100);
	ibv_wr_rdma_write_imm(a, rkey, remote + 2000, 0x11);
	wr_buffer(a, &s.p.a, 300, 100);
	a->wr_flags = IBV_SEND_SIGNALED;
	ibv_wr_send_imm(a, 0x22);
	wr_buffer(a, &s.p.a, 400, 100);
	expect_ok(ibv_wr_complete(a));

	expect_done(&s.p.a, 1, IBV_WC_SEND);
	expect_eq(next_wc(s.p.b.cq).imm_data, 0x11);
	expect_eq(next_wc(s.p.b.cq).imm_data, 0x22);
	memcpy(s.p.a.want, (uint64_t[]){ first, 40 }, 16);
	memcpy(s.p.b.want, (uint64_t[]){ 42 }, 8);
	arrived(&s.p.a, 100, 500, 100);
	arrived(&s.p.b, 1000, 200, 100);
	arrived(&s.p.b, 2000, 300, 100);
	arrived(&s.p.b, 3000, 400, 100);
	finish(&s);
}

/* A batch that is aborted, is too long or has a bad request posts nothing. */
static void bad_batches(void)
{
	struct ibv_qp_ex *a, *b;
	struct scene s;

	prepare_extended(&s, &a, &b);
	begin(b);
	wr_bind(b, &s);
	ibv_wr_abort(b);

	begin(b);
	for (int i = 0; i < 10000; i++)
		wr_bind(b, &s);
	expect_eq(ibv_wr_complete(b), ENOMEM);

	begin(b);
	wr_bind(b, &s);
	ibv_wr_send(b);
	ibv_wr_set_inline_data(b, s.p.b.buf, 4 * KIB);
	expect_eq(ibv_wr_complete(b), EINVAL);

	expect_no_wc(s.p.b.cq);
	exercise(&s.p);
	expect_shut(&s);
	finish(&s);
}

const struct test added_window_tests[] = {
	{ "bind.type-1", type_1, BNXT },
	{ "bind.rights", rights, BNXT, .needs = "atomics" },
	{ "bind.type-2-in-lists", type_2_in_lists, BNXT },
	{ "bind.peer-invalidates", peer_invalidates, BNXT },
	{ "bind.bad-binds", bad_binds, BNXT },
	{ "batch.windows", batches, BNXT },
	{ "batch.others", batch_of_others, BNXT, .needs = "atomics" },
	{ "batch.bad", bad_batches, BNXT },
	{}
};
