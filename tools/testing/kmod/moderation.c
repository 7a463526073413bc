// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Interrupt moderation: when a CQ's event comes, and that none is lost. */
#include <linux/prandom.h>

#include "kt.h"

/* This is the longest period, and long enough for an emulated guest to act within it. */
#define PERIOD_US	U16_MAX
#define COUNT		16
/* A busy host can hold a guest up at any time, so a limit has to be met in one of so many tries. */
#define TRIES		20

static struct kt_pair moderated_pair(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	kt_ok(t, rdma_set_cq_moderation(p.b->rcq, COUNT, PERIOD_US));
	return p;
}

static void let_period_pass(void)
{
	msleep(2 * PERIOD_US / USEC_PER_MSEC);
}

/* Waits for the event that follows the first @before, and returns the time since @start. */
static s64 await_event(struct kt *t, struct ib_cq *cq, int before, ktime_t start)
{
	kt_until(t, kt_notices(cq) > before);
	return ktime_us_delta(ktime_get(), start);
}

/* Arms the CQ, has one completion arrive, and returns how long its event has taken. */
static s64 time_event(struct kt *t, struct kt_pair p, enum ib_cq_notify_flags wanted, int flags)
{
	struct ib_cq *cq = p.b->rcq;
	int before = kt_notices(cq);
	ktime_t start = ktime_get();
	s64 waited;

	kt_ok(t, ib_req_notify_cq(cq, wanted));
	kt_deliver(t, p, 1, flags);
	waited = await_event(t, cq, before, start);
	kt_done(t, cq, 1, IB_WC_RECV);
	return waited;
}

static s64 lone_completion(struct kt *t, struct kt_pair p)
{
	return time_event(t, p, IB_CQ_NEXT_COMP, 0);
}

static s64 solicited_completion(struct kt *t, struct kt_pair p)
{
	return time_event(t, p, IB_CQ_SOLICITED, IB_SEND_SOLICITED);
}

static void comes_within(struct kt *t, struct kt_pair p, s64 limit,
			 s64 (*attempt)(struct kt *t, struct kt_pair p))
{
	s64 waited = 0;

	for (int i = 0; i < TRIES; i++) {
		waited = attempt(t, p);
		if (waited < limit)
			return;
	}
	kt_fail(t, "the event took %lld us, and may take %lld", waited, limit);
}

static void off_by_default(struct kt *t)
{
	comes_within(t, kt_pair(t), PERIOD_US / 2, lone_completion);
}

static void one_event_for_many(struct kt *t)
{
	struct kt_pair p = moderated_pair(t);
	struct ib_cq *cq = p.b->rcq;
	ktime_t start;

	for (int round = 0; round < 6; round++) {
		kt_note(t, "round %d", round);
		start = ktime_get();
		kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
		for (int i = 0; i < 4; i++)
			kt_deliver(t, p, i, 0);
		kt_assert(t, await_event(t, cq, round, start) >= PERIOD_US);
		for (int i = 0; i < 4; i++)
			kt_done(t, cq, i, IB_WC_RECV);
	}
	let_period_pass();
	kt_equal(t, kt_notices(cq), 6);
}

static void waits_one_period(struct kt *t)
{
	comes_within(t, moderated_pair(t), PERIOD_US * 5 / 4, lone_completion);
}

static s64 completion_after_period(struct kt *t, struct kt_pair p)
{
	struct ib_cq *cq = p.b->rcq;
	int before = kt_notices(cq);
	ktime_t start;
	s64 waited;

	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	let_period_pass();
	kt_equal(t, kt_notices(cq), before);

	start = ktime_get();
	kt_deliver(t, p, 1, 0);
	waited = await_event(t, cq, before, start);
	kt_done(t, cq, 1, IB_WC_RECV);
	return waited;
}

/* Events of the adapter and of the timer take turns, which must not upset an arm's numbers. */
static void idle_cq_does_not_wait(struct kt *t)
{
	struct kt_pair p = moderated_pair(t);

	for (int round = 0; round < 5; round++) {
		kt_note(t, "round %d", round);
		comes_within(t, p, PERIOD_US / 2, completion_after_period);
		kt_assert(t, lone_completion(t, p) >= PERIOD_US);
	}
}

static bool notified_or_armed_again(struct kt *t, struct ib_cq *cq)
{
	if (kt_notices(cq))
		return true;

	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	return false;
}

static s64 completion_under_arms(struct kt *t, struct kt_pair unused)
{
	struct kt_pair p = moderated_pair(t);
	ktime_t start = ktime_get();

	kt_ok(t, ib_req_notify_cq(p.b->rcq, IB_CQ_NEXT_COMP));
	kt_deliver(t, p, 1, 0);
	kt_until(t, notified_or_armed_again(t, p.b->rcq));
	return ktime_us_delta(ktime_get(), start);
}

static void arming_again_does_not_postpone(struct kt *t)
{
	comes_within(t, (struct kt_pair){}, PERIOD_US * 5 / 4, completion_under_arms);
}

static void solicited(struct kt *t)
{
	struct kt_pair p = moderated_pair(t);
	struct ib_cq *cq = p.b->rcq;

	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_SOLICITED));
	kt_deliver(t, p, 1, 0);
	kt_done(t, cq, 1, IB_WC_RECV);
	let_period_pass();
	kt_equal(t, kt_notices(cq), 0);
	kt_deliver(t, p, 2, IB_SEND_SOLICITED);
	kt_until(t, kt_notices(cq) == 1);
	kt_done(t, cq, 2, IB_WC_RECV);

	kt_note(t, "the wider of two requests counts");
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_SOLICITED));
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	kt_deliver(t, p, 4, 0);
	kt_until(t, kt_notices(cq) == 2);
	kt_done(t, cq, 4, IB_WC_RECV);

	kt_note(t, "such an event is not deferred");
	comes_within(t, p, PERIOD_US / 2, solicited_completion);
}

static void missed_events(struct kt *t)
{
	struct kt_pair p = moderated_pair(t);

	kt_deliver(t, p, 1, 0);
	kt_until(t, ib_req_notify_cq(p.b->rcq, IB_CQ_NEXT_COMP | IB_CQ_REPORT_MISSED_EVENTS) > 0);
	kt_done(t, p.b->rcq, 1, IB_WC_RECV);
}

static void flush(struct kt *t)
{
	struct kt_pair p = moderated_pair(t);

	kt_recv(t, p.b, 1, (struct kt_buf){});
	kt_ok(t, ib_req_notify_cq(p.b->rcq, IB_CQ_NEXT_COMP));
	kt_set_state(t, p.b, IB_QPS_ERR);
	kt_until(t, kt_notices(p.b->rcq));
	kt_flushed(t, p.b, p.b->rcq, 1);
}

static s64 completion_when_turned_off(struct kt *t, struct kt_pair p)
{
	struct ib_cq *cq = p.b->rcq;
	int before = kt_notices(cq);
	ktime_t start = ktime_get();
	s64 waited;

	kt_ok(t, rdma_set_cq_moderation(cq, COUNT, PERIOD_US));
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	kt_deliver(t, p, 1, 0);
	kt_ok(t, rdma_set_cq_moderation(cq, 0, 0));
	waited = await_event(t, cq, before, start);
	kt_done(t, cq, 1, IB_WC_RECV);
	return waited;
}

static void turning_off(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	comes_within(t, p, PERIOD_US / 2, completion_when_turned_off);

	kt_note(t, "an event for every completion");
	kt_ok(t, rdma_set_cq_moderation(p.b->rcq, 1, PERIOD_US));
	comes_within(t, p, PERIOD_US / 2, lone_completion);
}

static void change_setting(struct kt *t, struct ib_cq *cq, struct rnd_state *rnd)
{
	static const u16 periods[] = { 0, 1, 3, 16, 200, 1000, 4000 };

	kt_ok(t, rdma_set_cq_moderation(cq, COUNT,
					periods[prandom_u32_state(rnd) % ARRAY_SIZE(periods)]));
}

/* The setting changes before the arm, before the completion and after it. */
static void changes_lose_nothing(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct ib_cq *cq = p.b->rcq;
	struct rnd_state rnd;

	prandom_seed_state(&rnd, 1);
	for (int i = 0; i < 200; i++) {
		kt_note(t, "round %d", i);
		change_setting(t, cq, &rnd);
		kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
		change_setting(t, cq, &rnd);
		kt_deliver(t, p, i, 0);
		change_setting(t, cq, &rnd);
		kt_until(t, kt_notices(cq) > i);
		kt_done(t, cq, i, IB_WC_RECV);
	}
	kt_settle();
	kt_equal(t, kt_notices(cq), 200);
}

/* A timer that outlived its CQ would call the handler, or arm a CQ that the model has dropped. */
static void destroy_in_period(struct kt *t)
{
	for (int completions = 0; completions < 2; completions++) {
		struct kt_pair p = moderated_pair(t);
		struct ib_cq *cq = p.b->rcq;
		struct kt_notices *notices = cq->cq_context;
		int before;

		/* bnxt_re leaves the entries of a destroyed QP in the ring. */
		if (completions)
			kt_deliver(t, p, 1, 0);
		kt_destroy_qp(t, p.b);
		kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
		kt_release(t, KT_OWN_CQ, cq);

		before = atomic_read(&notices->count);
		let_period_pass();
		kt_equal(t, atomic_read(&notices->count), before);
	}
}

/* ib_core drains a QP through the moderated CQ, and frees the CQ right after its last arm. */
static void drain_and_free(struct kt *t, enum ib_poll_context context)
{
	struct kt_tally *tally = kt_alloc(t, sizeof(*tally));
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct kt_buf none = {};
	struct kt_pair p;

	b.recv_cq = kt_core_cq(t, KT_CQ_DEPTH, context);
	b.send_cq = b.recv_cq;
	kt_ok(t, rdma_set_cq_moderation(b.recv_cq, COUNT, PERIOD_US));
	p = kt_connect(t, kt_qp_attr(t), b);
	for (int i = 0; i < 8; i++)
		kt_tally_recv(t, tally, p.b, none);
	for (int i = 0; i < 4; i++) {
		kt_send(t, p.a, i, none);
		kt_done(t, p.a->scq, i, IB_WC_SEND);
	}

	ib_drain_qp(p.b->qp);
	kt_tally_check(t, tally);
	kt_destroy_qp(t, p.b);
	kt_release(t, KT_OWN_CQ, b.recv_cq);
	let_period_pass();
}

static void core_cqs(struct kt *t)
{
	drain_and_free(t, IB_POLL_SOFTIRQ);
	drain_and_free(t, IB_POLL_WORKQUEUE);
}

/* A CQ that ib_core polls has its consumer's context, so these cannot be kept there. */
static struct {
	ib_comp_handler core_handler;
	atomic_t count;
} events;

static void count_event(struct ib_cq *cq, void *context)
{
	atomic_inc(&events.count);
	events.core_handler(cq, context);
}

static struct ib_cq *adaptive_cq(struct kt *t)
{
	bool usual = t->dev->use_cq_dim;
	struct ib_cq *cq;

	t->dev->use_cq_dim = true;
	cq = kt_core_cq(t, KT_CQ_DEPTH, IB_POLL_WORKQUEUE);
	t->dev->use_cq_dim = usual;
	kt_assert(t, cq->dim);

	events.core_handler = cq->comp_handler;
	cq->comp_handler = count_event;
	return cq;
}

static void send_to_tally(struct kt *t, struct kt_pair p, struct kt_tally *tally)
{
	kt_tally_recv(t, tally, p.b, (struct kt_buf){});
	kt_send(t, p.a, 1, (struct kt_buf){});
	kt_done(t, p.a->scq, 1, IB_WC_SEND);
}

/*
 * The last QP goes while its completion waits for the end of a period. ib_core could then
 * free the CQ's statistics under a poll. A QP that comes later must get its events again.
 */
static void no_events_without_qp(struct kt *t)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct kt_tally *tally;
	struct kt_pair p;
	int before;

	b.recv_cq = adaptive_cq(t);
	kt_ok(t, rdma_set_cq_moderation(b.recv_cq, COUNT, PERIOD_US));
	for (int round = 0; round < 3; round++) {
		kt_note(t, "round %d", round);
		tally = kt_alloc(t, sizeof(*tally));
		p = kt_connect(t, kt_qp_attr(t), b);
		send_to_tally(t, p, tally);
		kt_until(t, READ_ONCE(tally->completed));
		flush_work(&b.recv_cq->work);

		send_to_tally(t, p, tally);
		kt_destroy_qp(t, p.b);
		before = atomic_read(&events.count);
		let_period_pass();
		kt_equal(t, atomic_read(&events.count), before);
	}
}

const struct kt_case kt_moderation_cases[] = {
	{ "off_by_default", off_by_default },
	{ "one_event_for_many", one_event_for_many },
	{ "waits_one_period", waits_one_period },
	{ "idle_cq_does_not_wait", idle_cq_does_not_wait },
	{ "arming_again_does_not_postpone", arming_again_does_not_postpone },
	{ "solicited", solicited },
	{ "missed_events", missed_events },
	{ "flush", flush },
	{ "turning_off", turning_off },
	{ "changes_lose_nothing", changes_lose_nothing },
	{ "destroy_in_period", destroy_in_period },
	{ "core_cqs", core_cqs },
	{ "no_events_without_qp", no_events_without_qp },
	{}
};
