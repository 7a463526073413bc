// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Work queues as rings: chains, signalling, fullness, wrapping and flushing. */
#include "pair.h"

#define CHAIN		64
/* More than any provider makes of a queue of depth 16. */
#define TOO_MANY	1024

/* Sends @n words in one chain, of which only the last asks to be signalled. */
static uint64_t send_chain(struct pair *p, int n)
{
	struct op ops[CHAIN];

	for (int i = 0; i < n; i++) {
		op_init(&ops[i], &p->a, IBV_WR_SEND, 8 * i, 0, 8);
		ops[i].wr.send_flags = i == n - 1 ? IBV_SEND_SIGNALED : 0;
	}
	op_chain(ops, n);
	return post(&p->a, ops);
}

/* Receives of one word each, with ids from @id up; returns how many fitted. */
static int recv_chain(struct end *e, uint64_t id, int n)
{
	static struct ibv_recv_wr wr[TOO_MANY];
	static struct ibv_sge sge[TOO_MANY];
	struct ibv_recv_wr *bad;
	int err;

	for (int i = 0; i < n; i++) {
		sge[i] = sge_at(e, 8 * i, 8);
		wr[i] = (struct ibv_recv_wr){
			id + i, i < n - 1 ? &wr[i + 1] : NULL, &sge[i], 1
		};
	}
	err = ibv_post_recv(e->qp, wr, &bad);
	if (!err)
		return n;
	expect_eq(abs(err), ENOMEM);
	return bad - wr;
}

static void chain_round(struct pair *p, uint64_t id, int n)
{
	uint64_t first;

	fill_random(p->a.want, 8 * n);
	memcpy(p->a.buf, p->a.want, 8 * n);
	expect_eq(recv_chain(&p->b, id, n), n);
	first = send_chain(p, n);
	for (int i = p->signal_all ? 0 : n - 1; i < n; i++)
		expect_done(&p->a, first + i, IBV_WC_SEND);
	for (int i = 0; i < n; i++)
		expect_done(&p->b, id + i, IBV_WC_RECV);
	arrived(&p->b, 0, 0, 8 * n);
	expect_buffers(p);
}

static void chains_of(struct pair *p)
{
	pair_open(p);
	for (int n = 1; n <= CHAIN; n += 7)
		chain_round(p, 1000 * n, n);
	expect_no_wc(p->a.cq);
	pair_close(p);
}

static void chains(void)
{
	chains_of(&(struct pair){ .depth = CHAIN });
}

static void signal_all(void)
{
	chains_of(&(struct pair){ .depth = CHAIN, .signal_all = true });
}

/* Past 65,536, in chains whose length shares no factor with a ring's. */
static void wrap(void)
{
	struct pair p = { .depth = CHAIN, .size = PAGE };

	pair_open(&p);
	for (uint64_t id = 0; id < 66000; id += 61)
		chain_round(&p, id, 61);
	pair_close(&p);
}

/* Entries of every size, so that some straddle the ring's end. */
static void wrap_mixed_sizes(void)
{
	struct pair p = { .depth = 4, .send_sge = MAX_SGE };

	pair_open(&p);
	for (int round = 0; round < 400; round++) {
		int n = 1 + round * round % 7 % MAX_SGE + round % 2;
		uint64_t recv = post_recv(&p.b, 8 * round, 8 * n);
		struct op op;

		op_init(&op, &p.a, IBV_WR_SEND, 0, 0, 0);
		op.wr.num_sge = n;
		for (int i = 0; i < n; i++)
			op.sge[i] = sge_at(&p.a, round + 8 * i, 8);
		expect_done(&p.a, post(&p.a, &op), IBV_WC_SEND);
		expect_done(&p.b, recv, IBV_WC_RECV);
		arrived(&p.b, 8 * round, round, 8 * n);
	}
	pair_close(&p);
}

static void full_send_queue(void)
{
	struct pair p = { .depth = 16, .cq_depth = TOO_MANY };
	static struct op ops[TOO_MANY];
	struct ibv_send_wr *bad;
	unsigned int n;

	pair_open(&p);
	for (n = 0; n < TOO_MANY; n++)
		op_init(&ops[n], &p.a, IBV_WR_RDMA_WRITE, 8 * n, 8 * n, 8);
	op_chain(ops, TOO_MANY);
	expect_eq(abs(ibv_post_send(p.a.qp, &ops->wr, &bad)), ENOMEM);

	n = (struct op *)bad - ops;
	expect(n >= p.depth);
	for (unsigned int i = 0; i < n; i++)
		expect_done(&p.a, ops[i].wr.wr_id, IBV_WC_RDMA_WRITE);
	arrived(&p.b, 0, 0, 8 * n);
	send_one(&p.a, 0, 0, 8);
	expect_buffers(&p);
	exercise(&p);
	pair_close(&p);
}

static void full_receive_queue(void)
{
	struct pair p = { .depth = 16 };
	int n;

	pair_open(&p);
	n = recv_chain(&p.b, 0, TOO_MANY);
	expect(n >= 16 && n < TOO_MANY);
	for (int i = 0; i < n; i++) {
		expect_done(&p.a, post_op(&p.a, IBV_WR_SEND, 8 * i, 0, 8),
			    IBV_WC_SEND);
		expect_done(&p.b, i, IBV_WC_RECV);
	}
	arrived(&p.b, 0, 0, 8 * n);
	exercise(&p);
	pair_close(&p);
}

static void expect_flushed(struct end *e, uint64_t first, int n)
{
	for (int i = 0; i < n; i++)
		expect_status(e, first + i, IBV_WC_WR_FLUSH_ERR);
	expect_no_wc(e->cq);
}

static void flush_receives(void)
{
	struct pair p = {};

	pair_open(&p);
	exercise(&p);
	expect_eq(recv_chain(&p.b, 0, 20), 20);
	set_state(p.b.qp, IBV_QPS_ERR);
	expect_flushed(&p.b, 0, 20);
	pair_close(&p);
}

/* With no receive posted the sends wait, and the unsignalled ones flush too. */
static void flush_sends(void)
{
	struct pair p = {};
	uint64_t first;

	pair_open(&p);
	first = send_chain(&p, 10);
	set_state(p.a.qp, IBV_QPS_ERR);
	expect_flushed(&p.a, first, 10);
	pair_close(&p);
}

/* Not for erdma, whose provider refuses to post to a QP in error. */
static void flush_later_posts(void)
{
	struct pair p = {};

	pair_open(&p);
	set_state(p.a.qp, IBV_QPS_ERR);
	expect_flushed(&p.a, send_chain(&p, 5), 5);
	expect_eq(recv_chain(&p.a, 0, 5), 5);
	expect_flushed(&p.a, 0, 5);
	pair_close(&p);
}

/* One doorbell for each write, as fast as they go, for FLOOD_SECONDS. */
static void flood(void)
{
	struct pair p = { .depth = CHAIN, .size = PAGE };
	int64_t end;
	struct op op;

	pair_open(&p);
	end = now_ms() + 1000 * atoi(env("FLOOD_SECONDS"));
	do {
		fill_random(p.a.want, 8 * CHAIN);
		memcpy(p.a.buf, p.a.want, 8 * CHAIN);
		for (int i = 0; i < CHAIN; i++) {
			op_init(&op, &p.a, IBV_WR_RDMA_WRITE, 8 * i, 8 * i, 8);
			op.wr.send_flags = i == CHAIN - 1 ? IBV_SEND_SIGNALED : 0;
			post(&p.a, &op);
		}
		expect_done(&p.a, op.wr.wr_id, IBV_WC_RDMA_WRITE);
		arrived(&p.b, 0, 0, 8 * CHAIN);
		expect_buffers(&p);
	} while (now_ms() < end);
	pair_close(&p);
}

const struct test queue_tests[] = {
	{ "queue.chains", chains, ADAPTERS | RXE },
	{ "queue.signal-all", signal_all, ALL },
	{ "queue.wrap", wrap, ALL },
	{ "queue.wrap-mixed-sizes", wrap_mixed_sizes, ALL },
	{ "queue.full-send", full_send_queue, ADAPTERS },
	{ "queue.full-receive", full_receive_queue, ALL },
	{ "queue.flush-receives", flush_receives, ALL },
	{ "queue.flush-sends", flush_sends, ROCE },
	{ "queue.flush-later-posts", flush_later_posts, BNXT },
	{ "flood.writes", flood, BNXT },
	{}
};
