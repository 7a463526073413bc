// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Shared receive queues. */
#include <sys/param.h>

#include "pair.h"

#define DEPTH	16

static void open_with_srq(struct pair *p)
{
	struct ibv_srq_init_attr init = { .attr = { DEPTH, 2 } };

	p->pd = must(ibv_alloc_pd(ctx));
	p->srq = must(ibv_create_srq(p->pd, &init));
	expect(init.attr.max_wr >= DEPTH && init.attr.max_sge >= 2);
	pair_open(p);
}

static void close_with_srq(struct pair *p)
{
	expect_eq(ibv_destroy_srq(p->srq), EBUSY);
	pair_close(p);
	expect_ok(ibv_destroy_srq(p->srq));
}

/* Two connections take turns, for many laps of the ring. */
static void shared(void)
{
	struct pair p = {}, q = {};

	open_with_srq(&p);
	q.pd = p.pd;
	q.srq = p.srq;
	pair_open(&q);
	for (int i = 0; i < 10 * DEPTH; i++)
		send_one(i % 3 ? &p.a : &q.a, i, 50 * i, 50);
	pair_close(&q);
	close_with_srq(&p);
}

static void scatter(void)
{
	struct ibv_sge sge[2];
	struct pair p = {};
	uint64_t recv;

	open_with_srq(&p);
	sge[0] = sge_at(&p.b, 5000, 100);
	sge[1] = sge_at(&p.b, 1, 2000);
	recv = post_recv_list(&p.b, sge, 2);
	post_op(&p.a, IBV_WR_SEND, 0, 0, 2100);
	expect_eq(expect_done(&p.b, recv, IBV_WC_RECV).byte_len, 2100);
	arrived(&p.b, 5000, 0, 100);
	arrived(&p.b, 1, 100, 2000);
	close_with_srq(&p);
}

static void consume(struct pair *p, int n)
{
	while (n--) {
		expect_done(&p->a, post_op(&p->a, IBV_WR_SEND, 0, 0, 8),
			    IBV_WC_SEND);
		expect_eq(next_wc(p->b.cq).status, IBV_WC_SUCCESS);
	}
	arrived(&p->b, 0, 0, 8);
}

static void full(void)
{
	struct ibv_recv_wr wr = { .num_sge = 1 }, *bad;
	struct pair p = {};
	struct ibv_sge sge;
	int n = 0;

	open_with_srq(&p);
	sge = sge_at(&p.b, 0, 8);
	wr.sg_list = &sge;
	while (!ibv_post_srq_recv(p.srq, &wr, &bad))
		expect(++n < 8 * DEPTH);
	expect(n >= DEPTH && bad == &wr);
	consume(&p, n);
	exercise(&p);
	close_with_srq(&p);
}

/* Five rounds, to go through every value of the toggle bits. */
static void limit_event(void)
{
	struct ibv_srq_attr attr;
	struct pair p = {};

	open_with_srq(&p);
	for (int round = 0; round < 5; round++) {
		for (int i = 0; i < 10; i++)
			post_recv(&p.b, 0, 8);
		attr.srq_limit = 4;
		expect_ok(ibv_modify_srq(p.srq, &attr, IBV_SRQ_LIMIT));
		expect_ok(ibv_query_srq(p.srq, &attr));
		expect_eq(attr.srq_limit, 4);

		consume(&p, 5);
		expect(!readable(ctx->async_fd, QUIET_MS));
		consume(&p, 5);
		expect(await_async(IBV_EVENT_SRQ_LIMIT_REACHED).element.srq ==
		       p.srq);
	}
	expect(!readable(ctx->async_fd, QUIET_MS));
	close_with_srq(&p);
}

/*
 * A QP in error leaves the shared receives to the others. Its CQ is not polled:
 * rdma-core 56's bnxt_re provider would flush the RQ that it lacks, and crash.
 */
static void last_wqe_event(void)
{
	struct pair p = {}, q = {};

	open_with_srq(&p);
	q.pd = p.pd;
	q.srq = p.srq;
	pair_open(&q);
	post_recv(&p.b, 0, 8);

	set_state(q.b.qp, IBV_QPS_ERR);
	expect(await_async(IBV_EVENT_QP_LAST_WQE_REACHED).element.qp == q.b.qp);
	consume(&p, 1);
	pair_close(&q);
	close_with_srq(&p);
}

static bool can_create(struct ibv_pd *pd, uint32_t depth, uint32_t sge)
{
	struct ibv_srq_init_attr init = { .attr = { depth, sge } };
	struct ibv_srq *srq = ibv_create_srq(pd, &init);

	if (srq)
		expect_ok(ibv_destroy_srq(srq));
	return srq;
}

static void size_limits(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));

	expect(can_create(pd, limits.max_srq_wr, 1) == !provider_rounds_queues());
	expect(can_create(pd, MIN(limits.max_srq_wr, MOST_ROUNDED_RECVS), 1));
	expect(can_create(pd, 1, limits.max_srq_sge));
	expect(!can_create(pd, limits.max_srq_wr + 1, 1));
	expect(!can_create(pd, 1, limits.max_srq_sge + 1));
}

static void bad_limit(void)
{
	struct ibv_srq_attr attr = { .srq_limit = 100 * DEPTH };
	struct pair p = {};

	open_with_srq(&p);
	expect_eq(ibv_modify_srq(p.srq, &attr, IBV_SRQ_LIMIT), EINVAL);
	expect_ok(ibv_query_srq(p.srq, &attr));
	expect_eq(attr.srq_limit, 0);
	expect(attr.max_wr >= DEPTH);
	close_with_srq(&p);
}

const struct test srq_tests[] = {
	{ "srq.shared", shared, FULL_IB },
	{ "srq.scatter", scatter, FULL_IB },
	{ "srq.full", full, FULL_IB },
	{ "srq.limit-event", limit_event, FULL_IB },
	{ "srq.last-wqe-event", last_wqe_event, FULL_IB },
	{ "srq.size-limits", size_limits, FULL_IB },
	{ "srq.bad-limit", bad_limit, FULL_IB },
	{}
};
