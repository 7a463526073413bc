// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Requests that must fail, change no memory, and stop the QP. */
#include "pair.h"

/*
 * An iWARP write or send completes before the peer has judged it, so the proof
 * on every device is that a sound read behind the request fails.
 */
void expect_refused(struct pair *p, const struct op *bad,
		    enum ibv_wc_status status)
{
	struct op ops[2] = { *bad };
	struct ibv_wc wc[2];

	op_init(&ops[1], &p->a, IBV_WR_RDMA_READ, 8192, 8192, 64);
	op_chain(ops, 2);
	post(&p->a, ops);
	wc[0] = next_wc(p->a.cq);
	wc[1] = next_wc(p->a.cq);
	expect_eq(wc[0].wr_id, ops[0].wr.wr_id);
	expect_eq(wc[1].wr_id, ops[1].wr.wr_id);
	expect(wc[1].status != IBV_WC_SUCCESS);

	if (device_is(FULL_IB)) {
		expect_eq(wc[0].status, status);
		expect_eq(wc[1].status, IBV_WC_WR_FLUSH_ERR);
		wait_until(query_qp(p->a.qp).qp_state == IBV_QPS_ERR);
	}
	expect_buffers(p);
}

static void local_key(void)
{
	struct pair p = {};
	struct op op;

	pair_open(&p);
	op_init(&op, &p.a, IBV_WR_RDMA_WRITE, 0, 0, 64);
	op.sge[0].lkey ^= 0x55;
	expect_refused(&p, &op, IBV_WC_LOC_PROT_ERR);
	pair_close(&p);
}

static void local_range(void)
{
	struct pair p = {};
	struct op op;

	pair_open(&p);
	op_init(&op, &p.a, IBV_WR_RDMA_WRITE, p.size - 63, 0, 64);
	expect_refused(&p, &op, IBV_WC_LOC_PROT_ERR);
	pair_close(&p);
}

/* Aims @opcode at bytes 100 to 163 of b, through an MR that falls short. */
static void through_mr(enum ibv_wr_opcode opcode, size_t start, size_t len,
		       int access, struct ibv_pd *pd)
{
	struct pair p = {};
	struct ibv_mr *mr;
	struct op op;

	pair_open(&p);
	mr = must(ibv_reg_mr(pd ?: p.pd, p.b.buf + start, len, access));
	op_init(&op, &p.a, opcode, 0, 100, 64);
	op.wr.wr.rdma.rkey = mr->rkey;
	expect_refused(&p, &op, IBV_WC_REM_ACCESS_ERR);
	pair_close(&p);
}

static void before_start(void)
{
	through_mr(IBV_WR_RDMA_WRITE, 101, 1000, ACCESS_RW, NULL);
}

static void past_end(void)
{
	through_mr(IBV_WR_RDMA_WRITE, 100, 63, ACCESS_RW, NULL);
}

/* In erdma's compat_mode, local write brings remote write with it. */
static void no_write_right(void)
{
	int access = ACCESS_ALL & ~IBV_ACCESS_REMOTE_WRITE;

	if (device_is(ERDMA_COMPAT))
		access = IBV_ACCESS_REMOTE_READ;
	through_mr(IBV_WR_RDMA_WRITE, 0, 1000, access, NULL);
}

static void no_read_right(void)
{
	through_mr(IBV_WR_RDMA_READ, 0, 1000,
		   ACCESS_ALL & ~IBV_ACCESS_REMOTE_READ, NULL);
}

static void other_pd(void)
{
	through_mr(IBV_WR_RDMA_WRITE, 0, 1000, ACCESS_RW,
		   must(ibv_alloc_pd(ctx)));
}

static void no_atomic_right(void)
{
	struct pair p = {};
	struct ibv_mr *mr;
	struct op op;

	pair_open(&p);
	mr = must(ibv_reg_mr(p.pd, p.b.buf, 64, ACCESS_RW));
	op_init(&op, &p.a, IBV_WR_ATOMIC_FETCH_AND_ADD, 0, 0, 8);
	op.wr.wr.atomic.compare_add = 1;
	op.wr.wr.atomic.rkey = mr->rkey;
	expect_refused(&p, &op, IBV_WC_REM_ACCESS_ERR);
	pair_close(&p);
}

static void write_with_dead_key(struct pair *p)
{
	struct ibv_mr *mr = must(ibv_reg_mr(p->pd, p->b.buf, 64, ACCESS_RW));
	struct op op;

	op_init(&op, &p->a, IBV_WR_RDMA_WRITE, 0, 0, 64);
	op.wr.wr.rdma.rkey = mr->rkey;
	expect_ok(ibv_dereg_mr(mr));
	expect_refused(p, &op, IBV_WC_REM_ACCESS_ERR);
}

static void deregistered(void)
{
	struct pair p = {};

	pair_open(&p);
	write_with_dead_key(&p);
	pair_close(&p);
}

/* erdma has one event for every QP error. */
static void responder_event(void)
{
	enum ibv_event_type type = device_is(ERDMA) ? IBV_EVENT_QP_FATAL :
						      IBV_EVENT_QP_ACCESS_ERR;
	struct pair p = {};

	pair_open(&p);
	write_with_dead_key(&p);
	wait_until(await_async(type).element.qp == p.b.qp);
	pair_close(&p);
}

static void receive_too_short(void)
{
	struct pair p = {};
	struct ibv_wc wc;
	uint64_t recv;

	pair_open(&p);
	recv = post_recv(&p.b, 0, 63);
	post_op(&p.a, IBV_WR_SEND, 0, 0, 64);
	wc = next_wc(p.b.cq);
	expect_eq(wc.wr_id, recv);
	expect(wc.status != IBV_WC_SUCCESS);

	/* What the receive buffer itself holds is undefined. */
	memcpy(p.b.want, p.b.buf, 63);
	pair_close(&p);
}

/* The stock providers can make no key that a peer may invalidate. */
static void invalidate_unknown_key(void)
{
	struct pair p = {};
	struct op op;

	pair_open(&p);
	post_recv(&p.b, 0, 0);
	op_init(&op, &p.a, IBV_WR_SEND_WITH_INV, 0, 0, 0);
	op.wr.invalidate_rkey = p.b.mr->rkey ^ 0x55;
	post(&p.a, &op);
	expect(next_wc(p.a.cq).status != IBV_WC_SUCCESS);
	pair_close(&p);
}

/* Restarts a with one quick retry of each kind, and sends. */
static void expect_retries_end(struct pair *p, enum ibv_wc_status status)
{
	struct ibv_qp_attr attr = roce_attr(p, &p->a);

	attr.rnr_retry = 1;
	if (status == IBV_WC_RETRY_EXC_ERR) {
		attr.retry_cnt = 1;
		attr.timeout = 10;
	}
	set_state(p->a.qp, IBV_QPS_RESET);
	roce_start(p->a.qp, attr);
	expect_status(&p->a, post_op(&p->a, IBV_WR_SEND, 0, 0, 64), status);
}

static void never_ready(void)
{
	struct pair p = {};

	pair_open(&p);
	expect_retries_end(&p, IBV_WC_RNR_RETRY_EXC_ERR);
	pair_close(&p);
}

static void peer_gone(void)
{
	struct pair p = {};

	pair_open(&p);
	set_state(p.b.qp, IBV_QPS_RESET);
	expect_retries_end(&p, IBV_WC_RETRY_EXC_ERR);
	pair_close(&p);
}

const struct test error_tests[] = {
	{ "error.local-key", local_key, ADAPTERS },
	{ "error.local-range", local_range, ADAPTERS },
	{ "error.before-start", before_start, ALL },
	{ "error.past-end", past_end, ALL },
	{ "error.no-write-right", no_write_right, ALL },
	{ "error.no-read-right", no_read_right, ADAPTERS | RXE },
	{ "error.no-atomic-right", no_atomic_right, ADAPTERS | RXE, .needs = "atomics" },
	{ "error.other-pd", other_pd, ALL },
	{ "error.deregistered", deregistered, ALL },
	{ "error.responder-event", responder_event, ADAPTERS },
	{ "error.receive-too-short", receive_too_short, ALL },
	{ "error.invalidate-unknown-key", invalidate_unknown_key, BNXT },
	{ "error.never-ready", never_ready, FULL_IB },
	{ "error.peer-gone", peer_gone, NATIVE_ROCE },
	{}
};
