// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What an object costs in instructions and memory. These are steps, so that a
 * script can count the adapter's commands between them.
 */
#include "bench.h"

#define GROUP		32
#define GROUPS		9
#define BATCH		(GROUPS * GROUP)
#define MOST		(BATCH + 1024)
#define CQ_DEPTH	4096
#define MR_PAGES	256

struct stock {
	struct ib_cq *cq;
	unsigned int population;
	/* The last batch, and how to destroy one of it. */
	int (*destroy)(void *obj);
	unsigned int count;
	void *obj[MOST];
};

/* Free memory, with the pages that the CPUs keep at hand. */
u64 kt_free_bytes(void)
{
	struct zone *zone, *zones = NODE_DATA(first_online_node)->node_zones;
	u64 pages = 0;
	int cpu;

	rcu_barrier();
	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++) {
		if (!populated_zone(zone))
			continue;
		pages += zone_page_state_snapshot(zone, NR_FREE_PAGES);
		for_each_online_cpu(cpu)
			pages += per_cpu_ptr(zone->per_cpu_pageset, cpu)->count;
	}
	return pages * PAGE_SIZE;
}

static int clear_stock(void *obj)
{
	struct stock *s = obj;
	int err = 0;

	while (s->count)
		err = s->destroy(s->obj[--s->count]) ?: err;
	return err;
}

static struct stock *stock(struct kt *t)
{
	struct stock *s = t->shared;

	if (!s) {
		s = kt_alloc(t, sizeof(*s));
		s->cq = kt_cq(t, CQ_DEPTH);
		kt_own(t, KT_OWN_QP, clear_stock, s);
		t->shared = s;
		t->keep = true;
	}
	return s;
}

/* Brings the number of live QPs, and of MRs, up to the parameter count. */
static void populate(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct stock *s = stock(t);

	attr.send_cq = s->cq;
	attr.recv_cq = s->cq;
	for (; s->population < kt_count; s->population++) {
		kt_qp(t, attr);
		kt_mr(t, 1);
	}
}

struct kind {
	void *(*create)(struct kt *t);
	int (*destroy)(void *obj);
};

/* As an NVMe-oF host makes it for a queue of 128. */
static void *create_qp(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);

	attr.cap.max_send_wr = 385;
	attr.cap.max_recv_wr = 129;
	attr.cap.max_send_sge = 2;
	attr.send_cq = stock(t)->cq;
	attr.recv_cq = attr.send_cq;
	return ib_create_qp(t->pd, &attr);
}

static int destroy_qp(void *qp)
{
	return ib_destroy_qp(qp);
}

static void *create_cq(struct kt *t)
{
	struct ib_cq_init_attr attr = { .cqe = CQ_DEPTH };

	return ib_create_cq(t->dev, NULL, NULL, NULL, &attr);
}

static int destroy_cq(void *cq)
{
	return ib_destroy_cq_user(cq, NULL);
}

static void *create_mr(struct kt *t)
{
	return ib_alloc_mr(t->pd, IB_MR_TYPE_MEM_REG, MR_PAGES);
}

static int destroy_mr(void *mr)
{
	return ib_dereg_mr(mr);
}

static const struct kind qps = { create_qp, destroy_qp };
static const struct kind cqs = { create_cq, destroy_cq };
static const struct kind mrs = { create_mr, destroy_mr };

static void add_one(struct kt *t, const struct kind *kind)
{
	struct stock *s = stock(t);

	kt_assert(t, !s->count || s->destroy == kind->destroy);
	kt_assert(t, s->count < MOST);
	s->destroy = kind->destroy;
	s->obj[s->count] = kt_ptr(t, kind->create(t));
	s->count++;
}

static void connect_one(struct kt *t, int i, const void *unused)
{
	struct stock *s = stock(t);
	enum ib_qp_state state;
	struct ib_qp_attr attr;
	struct ib_qp *peer;
	int mask;

	kt_assert(t, (i ^ 1) < s->count && s->destroy == destroy_qp);
	peer = s->obj[i ^ 1];
	for (state = IB_QPS_INIT; state <= IB_QPS_RTS; state++) {
		mask = kt_rc_attr(t, &attr, state, peer->qp_num);
		kt_ok(t, ib_modify_qp(s->obj[i], &attr, mask));
	}
}

static void create_one(struct kt *t, int i, const void *kind)
{
	add_one(t, kind);
}

static void destroy_one(struct kt *t, int i, const void *unused)
{
	struct stock *s = stock(t);

	kt_assert(t, s->count);
	kt_ok(t, s->destroy(s->obj[--s->count]));
}

/*
 * The figure is a mean, so that it includes what only some calls pay, such as a
 * new page for a slab or a pool. It leaves out the most expensive group of calls,
 * in which an unrelated task may have run. With several CPUs there is no meter,
 * and one group serves to count commands.
 */
static void batch(struct kt *t,
		  void (*action)(struct kt *t, int i, const void *arg),
		  const void *arg)
{
	u64 means[GROUPS], before, sum = 0, highest = 0;
	int group, i;

	if (num_online_cpus() > 1) {
		for (i = 0; i < GROUP; i++)
			action(t, i, arg);
		kt_figure(t, "batch", GROUP);
		return;
	}

	kt_meter_start(t, KT_METER_TASKS);
	for (group = 0; group < GROUPS; group++) {
		before = kt_meter_read();
		for (i = 0; i < GROUP; i++)
			action(t, group * GROUP + i, arg);
		means[group] = (kt_meter_read() - before) / GROUP;
	}
	kt_meter_stop(t);

	kt_figure(t, "batch", BATCH);
	kt_print(t->log, "samples");
	for (group = 0; group < GROUPS; group++) {
		kt_print(t->log, " %llu", means[group]);
		sum += means[group];
		highest = max(highest, means[group]);
	}
	kt_print(t->log, "\n");
	kt_figure(t, "instructions", div_u64(sum - highest, GROUPS - 1));
}

static void create_qps(struct kt *t)
{
	batch(t, create_one, &qps);
}

static void create_cqs(struct kt *t)
{
	batch(t, create_one, &cqs);
}

static void create_mrs(struct kt *t)
{
	batch(t, create_one, &mrs);
}

static void connect_qps(struct kt *t)
{
	batch(t, connect_one, NULL);
}

static void destroy_batch(struct kt *t)
{
	batch(t, destroy_one, NULL);
}

/* The first objects fill the holes that a batch has left in slabs and pools. */
static void weigh(struct kt *t, const struct kind *kind, int n)
{
	u64 before = 0;
	int i;

	for (i = -BATCH; i < n; i++) {
		if (!i)
			before = kt_free_bytes();
		add_one(t, kind);
	}
	kt_figure(t, "bytes", div_u64(before - kt_free_bytes(), n));
	kt_ok(t, clear_stock(stock(t)));
}

static void weigh_qp(struct kt *t)
{
	weigh(t, &qps, 128);
}

static void weigh_cq(struct kt *t)
{
	weigh(t, &cqs, 128);
}

static void weigh_mr(struct kt *t)
{
	weigh(t, &mrs, 1024);
}

const struct kt_case kt_cost_cases[] = {
	{ "populate", populate },
	{ "create_qp", create_qps },
	{ "connect_qp", connect_qps, KT_ROCE },
	{ "create_cq", create_cqs },
	{ "create_mr", create_mrs },
	{ "destroy", destroy_batch },
	{ "weigh_qp", weigh_qp },
	{ "weigh_cq", weigh_cq },
	{ "weigh_mr", weigh_mr },
	{}
};
