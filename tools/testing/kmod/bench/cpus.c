// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Counts the cache lines that pass between two CPUs. They work in turn, so the order
 * of their accesses is the same in every run.
 */
#include "bench.h"

#define CPUS	2
/* Every ring goes round before the count starts, so that each line has been used. */
#define WARM_UP	(2 * KT_CQ_DEPTH)
/* Our bnxt_re puts off four checks of its FIFO during so many doorbells, and makes the fifth. */
#define BURST	(5 * KT_ROUNDS)

#define in_window(t, call, want) kt_equal(t, kt_window(call), want)

struct turn {
	struct kt *t;
	void (*work)(struct kt *t, void *arg);
	void *arg;
};

static long take_turn(void *obj)
{
	struct turn *turn = obj;

	turn->work(turn->t, turn->arg);
	return 0;
}

/* The CPU's own worker does the work, because a thread that moved would take lines along. */
static void run_on(struct kt *t, int cpu, void (*work)(struct kt *t, void *arg), void *arg)
{
	struct turn turn = { t, work, arg };

	work_on_cpu(cpu, take_turn, &turn);
	kt_assert(t, !t->failed);
}

static void need_two_cpus(struct kt *t)
{
	kt_need_plugin(t);
	kt_note(t, "the guest needs two CPUs");
	kt_equal(t, num_online_cpus(), CPUS);
	kt_ok(t, set_cpus_allowed_ptr(current, cpumask_of(0)));
	kt_note(t, "measuring");
}

static void print_passes(struct kt *t, const char *name, u64 passed)
{
	kt_print(t->log, "figure passed.%s %llu/%d\n", name, passed, KT_ROUNDS);
}

static void print_last_pass(struct kt *t, struct plugin_counts counts)
{
	if (counts.passed)
		kt_print(t->log, "# %pS took the last line\n", (void *)(uintptr_t)counts.passed_by);
}

struct relay {
	struct kt_pair p;
	struct kt_wr *send;
	struct kt_wr *recv;
	struct ib_wc *wc;
	u64 by_sends;
	u64 by_recvs;
};

static void post_both(struct kt *t, void *arg)
{
	struct relay *r = arg;

	in_window(t, ib_post_recv(r->p.b->qp, &r->recv->recv, NULL), 0);
	r->by_recvs += kt_collect().passed;
	in_window(t, ib_post_send(r->p.a->qp, &r->send->wr, NULL), 0);
	r->by_sends += kt_collect().passed;
	kt_wait_for_model(t->dev);
}

static void poll_both(struct kt *t, void *arg)
{
	struct relay *r = arg;

	in_window(t, ib_poll_cq(r->p.b->rcq, KT_CHAIN, r->wc), 1);
	r->by_recvs += kt_collect().passed;
	in_window(t, ib_poll_cq(r->p.a->scq, KT_CHAIN, r->wc), 1);
	r->by_sends += kt_collect().passed;
}

/* CPU 0 posts a receive and a send, and CPU 1 polls their completions. */
static void post_here_poll_there(struct kt *t)
{
	struct kt_buf src = kt_local(t, 64), dst = kt_local(t, 64);
	struct relay *r = kt_alloc(t, sizeof(*r));

	need_two_cpus(t);
	r->p = kt_pair(t);
	r->send = kt_sends(t, 1, src);
	r->recv = kt_recvs(t, 1, dst);
	r->wc = kt_alloc(t, KT_CHAIN * sizeof(*r->wc));
	for (int i = -WARM_UP; i < KT_ROUNDS; i++) {
		if (!i) {
			r->by_sends = 0;
			r->by_recvs = 0;
		}
		run_on(t, 0, post_both, r);
		run_on(t, 1, poll_both, r);
	}
	kt_moved(t, dst, src);

	kt_note(t, "the wr_id of a request has to pass to the CPU that polls it");
	kt_assert(t, r->by_sends >= KT_ROUNDS && r->by_recvs >= KT_ROUNDS);
	print_passes(t, "send", r->by_sends);
	print_passes(t, "recv", r->by_recvs);
}

/* What one CPU works with. Its size keeps it from sharing a line with anything else. */
struct side {
	int cpu;
	unsigned int events;
	struct ib_cq *cq;
	struct kt_pair p;
	struct ib_mr *mr;
	struct scatterlist *sg;
	struct kt_buf src;
	struct kt_buf dst;
	struct kt_wr *recv;
	struct kt_wr *send;
	struct kt_wr reg;
	struct kt_wr invalidate;
	struct ib_wc wc[KT_CHAIN];
};

static void note_event(struct ib_cq *cq, void *context)
{
	struct side *side = context;

	side->cpu = smp_processor_id();
	/* Pairs with side_round(). */
	smp_store_release(&side->events, side->events + 1);
}

static void irq_begins(void *dev, int irq, struct irqaction *action)
{
	if (kt_is_irq_of(dev, irq))
		kt_open_window();
}

static void irq_ends(void *dev, int irq, struct irqaction *action, int ret)
{
	kt_close_window();
}

/* Other interrupts wait while a tasklet runs, so that they stay out of its window. */
static void softirq_begins(void *dev, unsigned int softirq)
{
	if (!kt_is_tasklet(softirq))
		return;

	kt_defer_interrupts(true);
	kt_open_window();
}

static void softirq_ends(void *dev, unsigned int softirq)
{
	if (!kt_is_tasklet(softirq))
		return;

	kt_close_window();
	kt_defer_interrupts(false);
}

/* Objects that are made one after the other are neighbours in their slabs and pools. */
static void make_sides(struct kt *t, struct side **sides)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct kt_qp *qps[2 * CPUS];
	int pages;

	for (int i = 0; i < CPUS; i++) {
		sides[i] = kt_alloc(t, sizeof(*sides[i]));
		sides[i]->cq = kt_ptr(t, kt_try_cq(t, KT_CQ_DEPTH, i));
		sides[i]->cq->comp_handler = note_event;
		sides[i]->cq->cq_context = sides[i];
	}
	for (int i = 0; i < ARRAY_SIZE(qps); i++) {
		attr.send_cq = sides[i % CPUS]->cq;
		attr.recv_cq = attr.send_cq;
		qps[i] = kt_qp(t, attr);
	}
	for (int i = 0; i < CPUS; i++)
		sides[i]->mr = kt_mr(t, 1);

	for (int i = 0; i < CPUS; i++) {
		struct side *side = sides[i];

		side->p = (struct kt_pair){ qps[i], qps[CPUS + i] };
		kt_join(t, side->p);
		side->sg = kt_sg(t, kt_scattered(t, 0, PAGE_SIZE), PAGE_SIZE, &pages);
		side->src = kt_local(t, 64);
		side->dst = kt_local(t, 64);
		side->recv = kt_recvs(t, 1, side->dst);
		side->send = kt_sends(t, 1, side->src);
	}
}

/* Does what a storage protocol does for one command, on the CPU of the side's interrupt. */
static void side_round(struct kt *t, void *arg)
{
	struct side *side = arg;
	unsigned int events = side->events;

	in_window(t, ib_req_notify_cq(side->cq, IB_CQ_NEXT_COMP), 0);
	in_window(t, ib_post_recv(side->p.b->qp, &side->recv->recv, NULL), 0);
	in_window(t, ib_map_mr_sg(side->mr, side->sg, 1, NULL, PAGE_SIZE), 1);

	ib_update_fast_reg_key(side->mr, ib_inc_rkey(side->mr->rkey));
	kt_wr_reg(&side->reg, 0, side->mr, IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_WRITE);
	kt_wr_invalidate(&side->invalidate, 0, side->mr->rkey);
	side->reg.wr.next = &side->invalidate.wr;
	side->invalidate.wr.next = &side->send->wr;
	in_window(t, ib_post_send(side->p.a->qp, &side->reg.wr, NULL), 0);
	kt_wait_for_model(t->dev);

	/* Pairs with note_event(). */
	kt_until(t, smp_load_acquire(&side->events) != events);
	in_window(t, ib_poll_cq(side->cq, KT_CHAIN, side->wc), 4);
	for (int i = 0; i < 4; i++)
		kt_ok(t, side->wc[i].status);
}

/* Each CPU has its own QPs, CQ, MR and interrupt. */
static void apart(struct kt *t)
{
	struct plugin_counts counts;
	struct side *sides[CPUS];

	need_two_cpus(t);
	make_sides(t, sides);
	for (int i = 0; i < CPUS; i++)
		run_on(t, 0, side_round, sides[i]);
	kt_note(t, "both completion vectors interrupt the same CPU");
	kt_assert(t, sides[0]->cpu != sides[1]->cpu);

	kt_note(t, "measuring");
	kt_hook(t, "irq_handler_exit", irq_ends);
	kt_hook(t, "irq_handler_entry", irq_begins);
	kt_hook(t, "softirq_exit", softirq_ends);
	kt_hook(t, "softirq_entry", softirq_begins);
	kt_restart_plugin();
	for (int i = -KT_WARM_UP; i < KT_ROUNDS; i++) {
		if (!i)
			kt_collect();
		run_on(t, sides[0]->cpu, side_round, sides[0]);
		run_on(t, sides[1]->cpu, side_round, sides[1]);
	}
	counts = kt_collect();
	for (int i = 0; i < CPUS; i++)
		kt_moved(t, sides[i]->dst, sides[i]->src);

	kt_note(t, "each round has five calls and an interrupt");
	kt_assert(t, counts.windows >= CPUS * KT_ROUNDS * 6);
	print_passes(t, "apart", counts.passed);
	print_last_pass(t, counts);
}

static int arm_again_and_again(struct ib_cq *cq)
{
	int err = 0;

	for (int i = 0; i < BURST && !err; i++)
		err = ib_req_notify_cq(cq, IB_CQ_NEXT_COMP);
	return err;
}

static void side_burst(struct kt *t, void *arg)
{
	struct side *side = arg;

	in_window(t, arm_again_and_again(side->cq), 0);
}

/* Each CPU rings its own CQ's doorbell with interrupts off, so that deferred work falls behind. */
static void apart_in_bursts(struct kt *t)
{
	struct plugin_counts counts;
	struct side *sides[CPUS];

	need_two_cpus(t);
	make_sides(t, sides);
	kt_restart_plugin();
	for (int cpu = 0; cpu < CPUS; cpu++)
		run_on(t, cpu, side_burst, sides[cpu]);
	counts = kt_collect();

	print_last_pass(t, counts);
	kt_equal(t, counts.windows, CPUS);
	kt_equal(t, counts.passed, 0);
}

const struct kt_case kt_cpu_cases[] = {
	{ "post_here_poll_there", post_here_poll_there, KT_ROCE },
	{ "apart", apart, KT_ROCE },
	{ "apart_in_bursts", apart_in_bursts, KT_ROCE },
	{}
};
