// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Threads that connect, send and drain at once, while a script takes addresses
 * and the link away. Any step of connecting may fail. Once a request is posted
 * it must complete, once and in order, and what was received must be right.
 */
#include <linux/prandom.h>

#include "kt.h"

#define RACERS		4
#define MESSAGES	8

struct race {
	struct ib_device *dev;
	struct ib_cq *cq;
	bool stop;
	atomic_t carried;
	atomic_t cut_short;
	struct racer {
		struct work_struct work;
		struct race *race;
		struct rnd_state rnd;
		bool may_fail;
		bool failed;
		struct kt_log log;
	} racers[RACERS];
};

static bool heads(struct racer *r)
{
	return prandom_u32_state(&r->rnd) & 1;
}

static struct kt_pair connect_somehow(struct kt *t, struct racer *r)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);

	if (kt_caps(t->dev) & KT_ROCE)
		t->use_cm = heads(r);
	if (kt_caps(t->dev) & KT_NATIVE_ROCE) {
		if (heads(r))
			kt_use_ipv6(t);
		if (heads(r))
			kt_ah(t);
		else
			kt_ud_qp(t);
	}
	if (kt_caps(t->dev) & KT_SRQ && heads(r))
		kt_ptr(t, kt_try_srq(t, 16, 1));
	kt_mr(t, 4);
	attr.send_cq = heads(r) ? r->race->cq : kt_core_cq(t, KT_CQ_DEPTH, IB_POLL_SOFTIRQ);
	attr.recv_cq = heads(r) ? r->race->cq : attr.send_cq;
	return kt_connect(t, attr, attr);
}

static void drain(struct kt_qp *qp)
{
	if (qp->cm)
		rdma_disconnect(qp->cm->id);
	ib_drain_qp(qp->qp);
}

static void lap(struct kt *t)
{
	struct kt_buf src = kt_local(t, MESSAGES * 64), dst = kt_local(t, src.len);
	struct kt_tally *sq = kt_alloc(t, sizeof(*sq)), *rq = kt_alloc(t, sizeof(*rq));
	struct racer *r = t->shared;
	struct kt_pair p = connect_somehow(t, r);
	unsigned int i, arrived;

	r->may_fail = false;
	for (i = 0; i < MESSAGES; i++) {
		kt_tally_recv(t, rq, p.b, kt_part(dst, i, MESSAGES));
		kt_tally_send(t, sq, p.a, kt_part(src, i, MESSAGES));
	}
	if (heads(r))
		kt_settle();
	if (heads(r))
		swap(p.a, p.b);
	drain(p.a);
	drain(p.b);
	kt_tally_check(t, sq);
	kt_tally_check(t, rq);

	arrived = rq->completed - rq->flushed;
	kt_moved(t, dst, kt_slice(src, 0, arrived * 64));
	atomic_inc(arrived == MESSAGES ? &r->race->carried : &r->race->cut_short);
}

static void run_laps(struct work_struct *work)
{
	struct racer *r = container_of(work, struct racer, work);
	struct kt *t;

	while (!READ_ONCE(r->race->stop) && !r->failed) {
		t = kt_create(r->race->dev);
		if (!t)
			continue;
		t->shared = r;
		t->log = &r->log;
		r->log.len = 0;
		r->may_fail = true;
		kt_run(t, lap);
		if (t->failed && r->may_fail) {
			atomic_inc(&r->race->cut_short);
			t->failed = false;
			msleep(50);
		}
		kt_release_all(t);
		r->failed = t->failed;
		kfree(t);
	}
}

static int stop_racers(void *obj)
{
	struct race *race = obj;
	int i;

	WRITE_ONCE(race->stop, true);
	for (i = 0; i < RACERS; i++)
		flush_work(&race->racers[i].work);
	return 0;
}

/* The parameter count is the seed. */
static void start(struct kt *t)
{
	struct race *race = kt_alloc(t, sizeof(*race));
	struct racer *r;

	race->dev = t->dev;
	race->cq = kt_core_cq(t, RACERS * KT_CQ_DEPTH, IB_POLL_WORKQUEUE);
	for (r = race->racers; r < race->racers + RACERS; r++) {
		r->race = race;
		prandom_seed_state(&r->rnd, kt_count * RACERS + (r - race->racers));
		INIT_WORK(&r->work, run_laps);
		queue_work(system_long_wq, &r->work);
	}
	kt_own(t, KT_OWN_HOOK, stop_racers, race);
	t->shared = race;
	t->keep = true;
}

static struct race *started(struct kt *t)
{
	if (!t->shared)
		kt_fail(t, "race/start comes first");
	return t->shared;
}

static void progress(struct kt *t)
{
	struct race *race = started(t);

	kt_print(t->log, "carried %d cut %d\n", atomic_read(&race->carried),
		 atomic_read(&race->cut_short));
}

static void stop(struct kt *t)
{
	struct race *race = started(t);
	struct racer *r;

	t->keep = false;
	stop_racers(race);
	for (r = race->racers; r < race->racers + RACERS; r++)
		if (r->failed)
			kt_fail(t, "%s", r->log.text);
	progress(t);
}

const struct kt_case kt_race_cases[] = {
	{ "start", start },
	{ "progress", progress },
	{ "stop", stop },
	{}
};
