// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Queues for an adapter to write nonsense to. Between stray/open and
 * stray/close, whatever it says, no request may complete twice, out of order or
 * on another queue, and none that is due a completion may go without.
 */
#include "kt.h"

#define REQUESTS	24
#define MAX_LANES	12
#define MAX_CQS		8
#define CQ_DEPTH	1024

/* The requests of one queue. A wr_id is the lane's index, then the request's. */
struct lane {
	struct kt_qp *qp;
	bool send;
	unsigned long done;
};

struct victims {
	struct lane lanes[MAX_LANES];
	struct ib_cq *cqs[MAX_CQS];
	unsigned int nr_lanes;
	unsigned int nr_cqs;
	unsigned int polled;
};

static bool is_due(const struct lane *lane, unsigned int request)
{
	return !lane->send || request % 3 == 2;
}

static void fill(struct kt *t, struct victims *v, struct kt_qp *qp, bool send)
{
	struct lane *lane = &v->lanes[v->nr_lanes];
	u64 id = (u64)v->nr_lanes++ << 32;
	struct kt_wr w;
	int i;

	*lane = (struct lane){ qp, send };
	for (i = 0; i < REQUESTS; i++) {
		if (!send) {
			kt_recv(t, qp, id + i, (struct kt_buf){});
			continue;
		}
		kt_wr(&w, id + i, IB_WR_SEND, (struct kt_buf){});
		if (!is_due(lane, i))
			w.wr.send_flags = 0;
		kt_post(t, qp, &w);
	}
}

static struct ib_cq *watch(struct kt *t, struct victims *v, struct ib_cq *cq)
{
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	v->cqs[v->nr_cqs++] = cq;
	return cq;
}

/* Nothing completes by itself: the sends find no receive, nor the receives a send. */
static void open_victims(struct kt *t)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;
	struct victims *v = kt_alloc(t, sizeof(*v));
	struct kt_qp *ud;
	struct kt_pair p;

	a.send_cq = watch(t, v, kt_cq(t, CQ_DEPTH));
	a.recv_cq = watch(t, v, kt_cq(t, CQ_DEPTH));
	b.send_cq = a.recv_cq;
	b.recv_cq = a.recv_cq;
	p = kt_connect(t, a, b);
	fill(t, v, p.a, false);
	fill(t, v, p.a, true);

	if (kt_caps(t->dev) & KT_SRQ)
		a.srq = kt_ptr(t, kt_try_srq(t, KT_DEPTH, 1))->srq;
	p = kt_connect(t, b, a);
	fill(t, v, p.a, false);
	fill(t, v, p.b, false);

	if (kt_caps(t->dev) & KT_NATIVE_ROCE) {
		ud = kt_ud_qp(t);
		watch(t, v, ud->scq);
		watch(t, v, ud->rcq);
		fill(t, v, ud, false);
	}
	t->shared = v;
	t->keep = true;
}

static void take(struct kt *t, struct victims *v, struct ib_cq *cq,
		 const struct ib_wc *wc)
{
	u32 request = lower_32_bits(wc->wr_id);
	struct lane *lane;

	kt_note(t, "request %#llx, status %d", wc->wr_id, wc->status);
	kt_assert(t, upper_32_bits(wc->wr_id) < v->nr_lanes && request < REQUESTS);
	lane = &v->lanes[upper_32_bits(wc->wr_id)];
	kt_assert(t, wc->qp == lane->qp->qp);
	kt_assert(t, cq == (lane->send ? lane->qp->scq : lane->qp->rcq));
	kt_assert(t, wc->status <= IB_WC_GENERAL_ERR);
	kt_assert(t, wc->status || !(wc->opcode & IB_WC_RECV) == lane->send);
	kt_assert(t, !test_bit(request, &lane->done));
	kt_assert(t, (wc->qp->srq && !lane->send) || !(lane->done >> request));
	__set_bit(request, &lane->done);
	v->polled++;
}

static struct victims *poll_all(struct kt *t)
{
	struct victims *v = t->shared;
	struct ib_wc wc[3];
	int i, k, got;

	if (!v)
		kt_fail(t, "stray/open comes first");
	for (i = 0; i < v->nr_cqs; i++) {
		while ((got = ib_poll_cq(v->cqs[i], ARRAY_SIZE(wc), wc)))
			for (k = 0; k < got; k++)
				take(t, v, v->cqs[i], &wc[k]);
		kt_ok(t, ib_req_notify_cq(v->cqs[i], IB_CQ_NEXT_COMP));
	}
	return v;
}

/* Says how much has reached the consumer since stray/open. */
static void poll_victims(struct kt *t)
{
	struct victims *v = poll_all(t);
	unsigned int i, events = 0;

	for (i = 0; i < v->nr_lanes; i++)
		events += !!v->lanes[i].qp->events;
	kt_print(t->log, "completions %u events %u\n", v->polled, events);
}

/* A QP that stops leaves the receives of its SRQ where they are. */
static bool all_completed(struct kt *t)
{
	struct victims *v = poll_all(t);
	struct lane *lane;
	int i;

	for (lane = v->lanes; lane < v->lanes + v->nr_lanes; lane++) {
		for (i = 0; i < REQUESTS && (lane->send || !lane->qp->qp->srq); i++) {
			if (is_due(lane, i) && !test_bit(i, &lane->done)) {
				kt_note(t, "lane %td has %#lx", lane - v->lanes, lane->done);
				return false;
			}
		}
	}
	return true;
}

static void close_victims(struct kt *t)
{
	struct victims *v;
	int i;

	t->keep = false;
	v = poll_all(t);
	for (i = 0; i < v->nr_lanes; i++)
		kt_set_state(t, v->lanes[i].qp, IB_QPS_ERR);
	kt_until(t, all_completed(t));
}

/* This is not in the CQ, whose memory a failing case has freed. */
static struct {
	int (*driver_arm)(struct ib_cq *cq, enum ib_cq_notify_flags flags);
	struct ib_cq *cq;
	bool entered;
	bool freed;
	bool returned;
	bool too_late;
} slow;

/* Stands in for the driver's verb, on a CPU that is held up just before it. */
static int slow_arm(struct ib_cq *cq, enum ib_cq_notify_flags flags)
{
	int missed = 0;

	if (cq != slow.cq)
		return slow.driver_arm(cq, flags);

	WRITE_ONCE(slow.entered, true);
	for (int ms = 0; ms < 500 && !READ_ONCE(slow.freed); ms++)
		mdelay(1);
	slow.too_late = READ_ONCE(slow.freed);
	if (!slow.too_late)
		missed = slow.driver_arm(cq, flags);
	smp_store_release(&slow.returned, true); /* Publishes too_late. */
	return missed;
}

static void raise_event(void *data)
{
	struct ib_cq *cq = data;

	cq->comp_handler(cq, cq->cq_context);
}

static int restore_arm(void *obj)
{
	struct ib_device *dev = obj;

	WRITE_ONCE(dev->ops.req_notify_cq, slow.driver_arm);
	synchronize_rcu();
	return 0;
}

/* An event starts ib_core's poller on CPU 1, and CPU 0 frees the CQ before it is armed again. */
static void free_before_arm(struct kt *t)
{
	struct ib_cq *cq = kt_core_cq(t, KT_CQ_DEPTH, IB_POLL_SOFTIRQ);

	kt_ok(t, set_cpus_allowed_ptr(current, cpumask_of(0)));
	slow = (typeof(slow)){ t->dev->ops.req_notify_cq, cq };
	WRITE_ONCE(t->dev->ops.req_notify_cq, slow_arm);
	kt_own(t, KT_OWN_HOOK, restore_arm, t->dev);

	kt_ok(t, smp_call_function_single(1, raise_event, cq, true));
	kt_until(t, READ_ONCE(slow.entered));
	kt_release(t, KT_OWN_CQ, cq);
	WRITE_ONCE(slow.freed, true);
	kt_until(t, smp_load_acquire(&slow.returned)); /* Pairs with slow_arm(). */
	kt_assert(t, !slow.too_late);
}

const struct kt_case kt_stray_cases[] = {
	{ "free_before_arm", free_before_arm },
	{ "open", open_victims },
	{ "poll", poll_victims },
	{ "close", close_victims },
	{}
};
