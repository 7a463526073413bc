// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Completion notification and polling. */
#include "kt.h"

/* Puts one completion on the passive side's receive CQ, and leaves it there. */
void kt_deliver(struct kt *t, struct kt_pair p, u64 id, int flags)
{
	struct kt_buf none = {};
	struct kt_wr w;

	kt_recv(t, p.b, id, none);
	kt_wr(&w, id, IB_WR_SEND, none);
	w.wr.send_flags |= flags;
	kt_post(t, p.a, &w);
	kt_done(t, p.a->scq, id, IB_WC_SEND);
}

static void exactly(struct kt *t, struct ib_cq *cq, int notices)
{
	kt_until(t, kt_notices(cq) >= notices);
	kt_settle();
	kt_equal(t, kt_notices(cq), notices);
}

/* More rounds than the sequence numbers and toggles of an arm can count. */
static void one_event_per_arm(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct ib_cq *cq = p.b->rcq;
	int i;

	for (i = 0; i < 6; i++) {
		kt_note(t, "not armed, round %d", i);
		kt_deliver(t, p, 1, 0);
		kt_done(t, cq, 1, IB_WC_RECV);
		exactly(t, cq, i);

		kt_note(t, "armed, round %d", i);
		kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
		kt_deliver(t, p, 2, 0);
		kt_until(t, kt_notices(cq) > i);
		kt_done(t, cq, 2, IB_WC_RECV);
	}
	exactly(t, cq, i);
}

static void solicited(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct ib_cq *cq = p.b->rcq;

	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_SOLICITED));
	kt_deliver(t, p, 1, 0);
	kt_done(t, cq, 1, IB_WC_RECV);
	exactly(t, cq, 0);
	kt_deliver(t, p, 2, IB_SEND_SOLICITED);
	exactly(t, cq, 1);
	kt_done(t, cq, 2, IB_WC_RECV);
}

static void missed_events(struct kt *t)
{
	int flags = IB_CQ_NEXT_COMP | IB_CQ_REPORT_MISSED_EVENTS;
	struct kt_pair p = kt_pair(t);
	struct ib_cq *cq = p.b->rcq;
	int before;

	kt_deliver(t, p, 1, 0);
	kt_until(t, ib_req_notify_cq(cq, flags) > 0);
	kt_done(t, cq, 1, IB_WC_RECV);
	kt_settle();

	before = kt_notices(cq);
	kt_ok(t, ib_req_notify_cq(cq, flags));
	kt_deliver(t, p, 2, 0);
	exactly(t, cq, before + 1);
	kt_done(t, cq, 2, IB_WC_RECV);

	kt_note(t, "a flush is a missed event too");
	kt_recv(t, p.b, 3, (struct kt_buf){});
	kt_set_state(t, p.b, IB_QPS_ERR);
	kt_until(t, ib_req_notify_cq(cq, flags) > 0);
	kt_flushed(t, p.b, cq, 3);
}

static void every_vector(struct kt *t)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	int vector;

	for (vector = 0; vector < min(t->dev->num_comp_vectors, 8); vector++) {
		kt_note(t, "vector %d", vector);
		b.recv_cq = kt_ptr(t, kt_try_cq(t, KT_CQ_DEPTH, vector));
		kt_ok(t, ib_req_notify_cq(b.recv_cq, IB_CQ_NEXT_COMP));
		kt_deliver(t, kt_connect(t, kt_qp_attr(t), b), 1, 0);
		exactly(t, b.recv_cq, 1);
	}
	kt_assert(t, vector);
}

/* A poll fills no more than it is asked to, and loses none of the rest. */
static void budget(struct kt *t)
{
	static const int asked[] = { 0, 1, 4, 8 }, given[] = { 0, 1, 4, 5 };
	struct ib_wc *wc = kt_alloc(t, 9 * sizeof(*wc));
	struct kt_pair p = kt_pair(t);
	int i, k, id = 0;

	for (i = 0; i < 10; i++)
		kt_deliver(t, p, i, 0);
	kt_settle();
	for (i = 0; i < ARRAY_SIZE(asked); i++) {
		wc[asked[i]].wr_id = U64_MAX;
		kt_equal(t, ib_poll_cq(p.b->rcq, asked[i], wc), given[i]);
		kt_equal(t, wc[asked[i]].wr_id, U64_MAX);
		for (k = 0; k < given[i]; k++)
			kt_equal(t, wc[k].wr_id, id++);
	}
}

/* A CQ holds as many entries as was asked, wherever in its ring they start. */
static void brim_full(struct kt *t)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct kt_pair p;
	int round, i;

	b.recv_cq = kt_cq(t, 16);
	kt_assert(t, b.recv_cq->cqe >= 16);
	p = kt_connect(t, kt_qp_attr(t), b);
	for (round = 0; round < 20; round++) {
		int n = round % 2 ? 16 : 3;

		kt_note(t, "round %d", round);
		for (i = 0; i < n; i++)
			kt_deliver(t, p, i, 0);
		for (i = 0; i < n; i++)
			kt_done(t, b.recv_cq, i, IB_WC_RECV);
	}
}

/* Completions of several QPs lie mixed on one CQ. */
static void shared(struct kt *t)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	int next[3] = {}, i, k;
	struct kt_pair p[3];
	struct ib_wc wc;

	b.recv_cq = kt_cq(t, KT_CQ_DEPTH);
	for (k = 0; k < 3; k++)
		p[k] = kt_connect(t, kt_qp_attr(t), b);
	for (i = 0; i < 30; i++)
		kt_deliver(t, p[i % 3], i, 0);
	for (i = 0; i < 30; i++) {
		wc = kt_next(t, b.recv_cq);
		k = (u32)wc.wr_id % 3;
		kt_ok(t, wc.status);
		kt_assert(t, wc.qp == p[k].b->qp);
		kt_equal(t, wc.wr_id, 3 * next[k]++ + k);
	}
}

/* Keeps a handler's CPU until @until is set, or for @ms. */
static void stall(const bool *until, unsigned int ms)
{
	ktime_t deadline = ktime_add_ms(ktime_get(), ms);

	while (!READ_ONCE(*until) && ktime_before(ktime_get(), deadline))
		cpu_relax();
}

/* An unconnected QP that can take receives, and flush them. */
static struct kt_qp *idle_qp(struct kt *t, struct ib_cq *cq)
{
	struct ib_qp_init_attr init = kt_qp_attr(t);
	struct ib_qp_attr attr;
	struct kt_qp *qp;

	init.recv_cq = cq;
	qp = kt_qp(t, init);
	kt_ok(t, ib_modify_qp(qp->qp, &attr, kt_rc_attr(t, &attr, IB_QPS_INIT, 0)));
	return qp;
}

struct overlap {
	struct ib_qp *stopped;
	atomic_t calls;
	atomic_t inside;
	bool seen;
};

/* The first call brings about a second event, and gives it time to arrive. */
static void overlap_handler(struct ib_cq *cq, void *context)
{
	struct overlap *o = context;
	struct ib_recv_wr wr = {};

	if (atomic_inc_return(&o->inside) > 1)
		WRITE_ONCE(o->seen, true);
	if (atomic_inc_return(&o->calls) == 1) {
		ib_req_notify_cq(cq, IB_CQ_NEXT_COMP);
		ib_post_recv(o->stopped, &wr, NULL);
		stall(&o->seen, 300);
	}
	atomic_dec(&o->inside);
}

/* A flush made in software must wait for the handler of an interrupt. */
static void one_handler_at_a_time(struct kt *t)
{
	struct overlap *o = kt_alloc(t, sizeof(*o));
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct ib_cq *cq = kt_cq(t, KT_CQ_DEPTH);
	struct kt_qp *stopped = idle_qp(t, cq);
	struct kt_pair p;

	b.recv_cq = cq;
	p = kt_connect(t, kt_qp_attr(t), b);
	kt_set_state(t, stopped, IB_QPS_ERR);
	kt_settle();
	kt_quiet(t, cq);

	o->stopped = stopped->qp;
	cq->cq_context = o;
	cq->comp_handler = overlap_handler;
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	kt_deliver(t, p, 1, 0);
	kt_until(t, atomic_read(&o->calls) > 1 && !atomic_read(&o->inside));
	kt_assert(t, !o->seen);
}

/* Not in the CQ, whose memory a failing case has freed. */
static struct {
	ib_comp_handler core_handler;
	bool entered;
	bool freeing;
	bool freed;
	bool polled_late;
} late;

/* Lets ib_core's handler queue its work only when ib_free_cq() is under way. */
static void late_handler(struct ib_cq *cq, void *context)
{
	if (!READ_ONCE(late.entered)) {
		WRITE_ONCE(late.entered, true);
		stall(&late.freeing, 3000);
		stall(&late.freed, 200);
	}
	late.core_handler(cq, context);
}

static void late_poll(struct work_struct *work)
{
	msleep(300);
	if (READ_ONCE(late.freed))
		WRITE_ONCE(late.polled_late, true);
}

static void free_under_handler_from(struct kt *t, int cpu)
{
	struct ib_cq *cq = kt_core_cq(t, KT_CQ_DEPTH, IB_POLL_WORKQUEUE);
	struct kt_qp *qp = idle_qp(t, cq);

	kt_note(t, "on CPU %d", cpu);
	kt_ok(t, set_cpus_allowed_ptr(current, cpumask_of(cpu)));
	late = (typeof(late)){ cq->comp_handler };
	INIT_WORK(&cq->work, late_poll);
	cq->comp_handler = late_handler;

	kt_recv(t, qp, 1, (struct kt_buf){});
	kt_set_state(t, qp, IB_QPS_ERR);
	kt_until(t, READ_ONCE(late.entered));
	kt_destroy_qp(t, qp);
	WRITE_ONCE(late.freeing, true);
	kt_release(t, KT_OWN_CQ, cq);
	WRITE_ONCE(late.freed, true);
	msleep(500);
	kt_assert(t, !READ_ONCE(late.polled_late));
}

/* One of two CPUs is not the handler's. */
static void free_under_handler(struct kt *t)
{
	free_under_handler_from(t, 0);
	if (cpu_online(1))
		free_under_handler_from(t, 1);
}

const struct kt_case kt_cq_cases[] = {
	{ "one_event_per_arm", one_event_per_arm },
	{ "solicited", solicited },
	{ "missed_events", missed_events },
	{ "every_vector", every_vector },
	{ "budget", budget },
	{ "brim_full", brim_full },
	{ "shared", shared },
	{ "one_handler_at_a_time", one_handler_at_a_time },
	{ "free_under_handler", free_under_handler },
	{}
};
