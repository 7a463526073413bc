// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Thousands of objects report at once, while nothing takes events off the rings.
 * The calling script sends the adapter's interrupts to CPU 1, and no others.
 */
#include "pair.h"

/* This is more than a ring of 4096 entries holds. */
#define MEMBERS		5000
#define GATHERERS	16

/* A QP that is connected to itself, and its own CQ. */
static struct member {
	struct end end;
	bool completed;
	bool failed;
} members[MEMBERS];

static atomic_int enrolled;

/* All members share the buffer of the pair's end a, and ask for vector 0. */
static void enrol(struct member *m, struct pair *p, struct ibv_qp_attr attr)
{
	struct end *e = &m->end;
	struct ibv_qp_init_attr init;

	*e = p->a;
	e->peer = e;
	e->cq = must(ibv_create_cq(ctx, 1, m, p->channel, 0));
	init = pair_qp_attr(p, e);
	init.qp_context = m;
	e->qp = must(ibv_create_qp(p->pd, &init));
	attr.dest_qp_num = e->qp->qp_num;
	attr.rq_psn = attr.sq_psn;
	roce_start(e->qp, attr);
	expect_ok(ibv_req_notify_cq(e->cq, 0));
}

static void *enrol_some(void *arg)
{
	struct pair *p = arg;
	struct ibv_qp_attr attr = roce_attr(p, &p->a);

	for (int i = enrolled++; i < MEMBERS; i = enrolled++)
		enrol(&members[i], p, attr);
	return NULL;
}

/* A busy host makes each round trip to the model slow, so several are under way. */
static void gather(struct pair *p)
{
	pthread_t threads[GATHERERS];

	run_on_cpu(1);
	for (int i = 0; i < GATHERERS; i++)
		expect_ok(pthread_create(&threads[i], NULL, enrol_some, p));
	run_on_cpu(0);
	for (int i = 0; i < GATHERERS; i++)
		expect_ok(pthread_join(threads[i], NULL));
}

static void write_on_each(void)
{
	for (struct member *m = members; m < members + MEMBERS; m++)
		post_op(&m->end, IBV_WR_RDMA_WRITE, 0, 64, 8);
}

static void fail_each(void)
{
	tell_model("event qps");
}

/* The driver ends the hold after 8 s, which a very slow host may need for @what. */
static void while_cpu_is_held(struct caller *holder, void (*what)(void))
{
	tell_model("fault pause");
	caller_start(holder);
	what();
	if (!holder->calling)
		puts("# the CPU was not held to the end");
	tell_model("fault clear");
	caller_finish(holder);
}

static int count_completion_events(struct ibv_comp_channel *channel)
{
	int count = 0;

	while (count < MEMBERS && readable(channel->fd, PATIENCE_MS)) {
		struct member *m;
		struct ibv_cq *cq;

		expect_ok(ibv_get_cq_event(channel, &cq, (void **)&m));
		ibv_ack_cq_events(cq, 1);
		expect(!m->completed);
		expect_eq(next_wc(cq).status, IBV_WC_SUCCESS);
		m->completed = true;
		count++;
	}
	return count;
}

/* The QPs of the pair and the holders fail too. They have no context. */
static int count_failure_events(void)
{
	int count = 0;

	while (count < MEMBERS && readable(ctx->async_fd, PATIENCE_MS)) {
		struct ibv_async_event event;
		struct member *m;

		expect_ok(ibv_get_async_event(ctx, &event));
		ibv_ack_async_event(&event);
		expect_eq(event.event_type, IBV_EVENT_QP_FATAL);
		m = event.element.qp->qp_context;
		if (!m)
			continue;
		expect(!m->failed);
		m->failed = true;
		count++;
	}
	return count;
}

/* Making the crowd takes most of the time, so one case tries both kinds of ring. */
static void all_report(void)
{
	struct caller holders[2] = {};
	struct pair p = { .depth = 1 };
	int completion_events, failure_events;

	caller_prepare(&holders[0]);
	caller_prepare(&holders[1]);
	pair_open(&p);
	gather(&p);

	while_cpu_is_held(&holders[0], write_on_each);
	completion_events = count_completion_events(p.channel);
	while_cpu_is_held(&holders[1], fail_each);
	failure_events = count_failure_events();

	printf("# events of %d CQs and %d QPs\n", completion_events, failure_events);
	expect_eq(completion_events, MEMBERS);
	expect_eq(failure_events, MEMBERS);

	/* The process destroys them all as it ends, which is quicker beside the interrupts. */
	run_on_cpu(1);
}

const struct test crowd_tests[] = {
	{ "crowd.all-report", all_report, ERDMA_ROCE | BNXT },
	{}
};
