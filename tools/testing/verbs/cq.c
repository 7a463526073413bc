// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Completion queues: sizes, events, vectors and resizing. */
#include <dirent.h>
#include <limits.h>
#include <sys/param.h>

#include "pair.h"

#define MAX_MSIX	2048
#define ROUNDS		8

static void sizes(void)
{
	const int depths[] = { 1, 63, 64, 1000, MIN(limits.max_cqe, 20000) };

	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		struct pair p = { .cq_depth = depths[i] };

		pair_open(&p);
		expect(p.a.cq->cqe >= depths[i]);
		send_one(&p.a, 0, 0, 64);
		pair_close(&p);
	}
	expect(!ibv_create_cq(ctx, limits.max_cqe + 1, NULL, NULL, 0));
	expect(!ibv_create_cq(ctx, 1, NULL, NULL, ctx->num_comp_vectors));
}

static void in_use(void)
{
	struct ibv_qp_init_attr attr;
	struct pair p = {};

	pair_alloc(&p);
	attr = pair_qp_attr(&p, &p.a);
	must(ibv_create_qp(p.pd, &attr));
	expect_eq(ibv_destroy_cq(p.a.cq), EBUSY);
}

static void expect_event(struct pair *p, struct end *e)
{
	struct ibv_cq *cq;
	void *context;

	expect(readable(p->channel->fd, PATIENCE_MS));
	expect_ok(ibv_get_cq_event(p->channel, &cq, &context));
	ibv_ack_cq_events(cq, 1);
	expect(cq == e->cq && context == e);
}

static void event_rounds(struct pair *p, int rounds)
{
	while (rounds--) {
		expect_ok(ibv_req_notify_cq(p->b.cq, 0));
		send_one(&p->a, rounds, rounds, 1);
		expect_event(p, &p->b);
	}
}

/* More rounds than the arm's sequence and toggle bits can count. */
static void events(void)
{
	struct pair p = {};

	pair_open(&p);
	event_rounds(&p, 300);
	pair_close(&p);
}

static void one_event_per_arm(void)
{
	struct pair p = {};

	pair_open(&p);
	event_rounds(&p, 1);
	send_one(&p.a, 0, 0, 64);
	expect(!readable(p.channel->fd, QUIET_MS));
	expect_ok(ibv_req_notify_cq(p.b.cq, 0));
	expect(!readable(p.channel->fd, QUIET_MS));
	send_one(&p.a, 64, 64, 64);
	expect_event(&p, &p.b);
	pair_close(&p);
}

static void solicited(void)
{
	struct pair p = {};
	uint64_t recv;
	struct op op;

	pair_open(&p);
	expect_ok(ibv_req_notify_cq(p.b.cq, 1));
	send_one(&p.a, 0, 0, 64);
	expect(!readable(p.channel->fd, QUIET_MS));

	recv = post_recv(&p.b, 64, 64);
	op_init(&op, &p.a, IBV_WR_SEND, 64, 0, 64);
	op.wr.send_flags |= IBV_SEND_SOLICITED;
	post(&p.a, &op);
	expect_event(&p, &p.b);
	expect_done(&p.b, recv, IBV_WC_RECV);
	arrived(&p.b, 64, 64, 64);
	pair_close(&p);
}

/* Interrupts so far, by MSI-X table entry: the low bits of the hardware IRQ. */
static void count_interrupts(uint64_t *counts)
{
	char path[PATH_MAX];
	DIR *dir;

	snprintf(path, sizeof(path), "/sys/bus/pci/devices/%s/msi_irqs",
		 env("PCI"));
	dir = must(opendir(path));
	for (struct dirent *d = readdir(dir); d; d = readdir(dir)) {
		const char *irq = d->d_name;

		if (*irq != '.')
			counts[read_sum("/sys/kernel/irq/%s/hwirq", irq) %
			       MAX_MSIX] =
				read_sum("/sys/kernel/irq/%s/per_cpu_count", irq);
	}
	closedir(dir);
}

/* Causes ROUNDS events, and returns the entry with that many interrupts since @before, or -1. */
static int busy_entry(struct pair *p, const uint64_t *before)
{
	uint64_t after[MAX_MSIX] = {};
	int entry = -1;

	event_rounds(p, ROUNDS);
	count_interrupts(after);
	for (int i = 0; i < MAX_MSIX; i++) {
		if (after[i] - before[i] >= ROUNDS) {
			expect_eq(entry, -1);
			entry = i;
		}
	}
	return entry;
}

/*
 * The MSI-X entry that fires for the events of a CQ on @vector. A handler that
 * is still running takes the next event too, so it may need more than ROUNDS
 * events to raise ROUNDS interrupts.
 */
static int entry_of_vector(int vector)
{
	struct pair p = { .vector = vector };
	uint64_t before[MAX_MSIX] = {};
	int entry;

	pair_open(&p);
	count_interrupts(before);
	wait_until((entry = busy_entry(&p, before)) >= 0);
	pair_close(&p);
	return entry;
}

/* Backwards, so that handing vectors out in turn cannot pass. */
static void vectors(void)
{
	int first = entry_of_vector(0);

	if (sysconf(_SC_NPROCESSORS_ONLN) > 1 && !lacks("vectors"))
		expect(ctx->num_comp_vectors > 1);
	for (int n = ctx->num_comp_vectors - 1; n >= 0; n--)
		expect_eq(entry_of_vector(n), first + n);
}

/* Leaves @n receive completions in b's CQ, and returns the first one's id. */
static uint64_t pile_up(struct pair *p, int n)
{
	uint64_t first = post_recv(&p->b, 0, 8);

	for (int i = 1; i < n; i++)
		post_recv(&p->b, 8 * i, 8);
	for (int i = 0; i < n; i++)
		expect_done(&p->a, post_op(&p->a, IBV_WR_SEND, 8 * i, 0, 8),
			    IBV_WC_SEND);
	arrived(&p->b, 0, 0, 8 * n);
	return first;
}

static void collect(struct pair *p, uint64_t first, int n)
{
	for (int i = 0; i < n; i++)
		expect_done(&p->b, first + i, IBV_WC_RECV);
}

static void resize(void)
{
	const int depths[] = { 500, 16, 3000, 100 };
	struct pair p = { .depth = 128, .cq_depth = 8 };

	pair_open(&p);
	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		int n = depths[i] < 100 ? depths[i] : 100;
		uint64_t first = pile_up(&p, 5);

		expect_ok(ibv_resize_cq(p.b.cq, depths[i]));
		expect(p.b.cq->cqe >= depths[i]);
		collect(&p, first, 5);
		collect(&p, pile_up(&p, n), n);
	}
	expect(ibv_resize_cq(p.b.cq, limits.max_cqe + 1));
	exercise(&p);
	pair_close(&p);
}

static void events_after_resize(void)
{
	struct pair p = {};

	pair_open(&p);
	event_rounds(&p, 3);
	expect_ok(ibv_resize_cq(p.b.cq, 1000));
	event_rounds(&p, 6);
	pair_close(&p);
}

const struct test cq_tests[] = {
	{ "cq.sizes", sizes, ALL },
	{ "cq.in-use", in_use, ALL },
	{ "cq.events", events, ALL },
	{ "cq.one-event-per-arm", one_event_per_arm, ALL },
	{ "cq.solicited", solicited, ADAPTERS | RXE },
	{ "cq.vectors", vectors, ADAPTERS },
	{ "cq.resize", resize, FULL_IB },
	{ "cq.events-after-resize", events_after_resize, FULL_IB },
	{}
};
