// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The cost of each call of the data path, for the device and for the floor. */
#include "bench.h"

#define PAGES	32
/* As ib_core arms a CQ. */
#define NOTIFY	(IB_CQ_NEXT_COMP | IB_CQ_REPORT_MISSED_EVENTS)

enum call {
	SEND_1, REG_SEND, WRITE_16, RECV_1, RECV_16, SRQ_16, POLL_0, POLL_1,
	POLL_16, ARM, MAP_32, CALLS
};

static const char * const call_names[] = {
	"send_1", "reg_send", "write_16", "recv_1", "recv_16", "srq_16",
	"poll_0", "poll_1", "poll_16", "arm", "map_32",
};

/* The same code takes both through a round; without a pair it is the floor. */
struct subject {
	struct kt_pair p;
	struct kt_pair on_srq;
	struct kt_floor floor;
	struct ib_qp *sender;
	struct ib_qp *receiver;
	struct ib_srq *srq;
	struct ib_cq *cq;
	struct ib_cq *srq_cq;
	struct ib_cq *idle_cq;
	struct ib_mr *mr;
	struct scatterlist *sg;
	struct kt_wr *sends;
	struct kt_wr *recvs;
	struct kt_wr *writes;
	struct kt_wr spare;
	struct ib_wc wc[KT_CHAIN];
	struct kt_cost cost[CALLS];
};

/* Returns when request @last is done, and @receives completions lie ready. */
static void progress(struct kt *t, struct subject *s, struct kt_qp *sender,
		     u64 last, int receives)
{
	struct ib_wc wc;

	if (!sender)
		return kt_floor_progress(s->floor, receives);
	do {
		wc = kt_next(t, sender->scq);
		kt_ok(t, wc.status);
	} while (wc.wr_id != last);
}

static void single_round(struct kt *t, struct subject *s)
{
	const struct ib_send_wr *send = &s->sends[KT_CHAIN - 1].wr;
	const struct ib_recv_wr *recv = &s->recvs[KT_CHAIN - 1].recv;

	kt_measure(t, &s->cost[POLL_0], ib_poll_cq(s->cq, KT_CHAIN, s->wc), 0);
	kt_measure(t, &s->cost[RECV_1], ib_post_recv(s->receiver, recv, NULL), 0);
	kt_measure(t, &s->cost[SEND_1], ib_post_send(s->sender, send, NULL), 0);
	progress(t, s, s->p.a, KT_CHAIN - 1, 1);
	kt_measure(t, &s->cost[POLL_1], ib_poll_cq(s->cq, KT_CHAIN, s->wc), 1);
	kt_measure(t, &s->cost[ARM], ib_req_notify_cq(s->idle_cq, NOTIFY), 0);
}

static void registration_round(struct kt *t, struct subject *s)
{
	struct kt_wr *w = &s->spare;

	kt_measure(t, &s->cost[MAP_32],
		   ib_map_mr_sg(s->mr, s->sg, PAGES, NULL, PAGE_SIZE), PAGES);
	ib_update_fast_reg_key(s->mr, ib_inc_rkey(s->mr->rkey));
	kt_wr_reg(w, 0, s->mr, IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_WRITE);
	w->wr.send_flags = 0;
	w->wr.next = &s->sends[KT_CHAIN - 1].wr;
	kt_ok(t, ib_post_recv(s->receiver, &s->recvs[KT_CHAIN - 1].recv, NULL));
	kt_measure(t, &s->cost[REG_SEND], ib_post_send(s->sender, &w->wr, NULL), 0);
	progress(t, s, s->p.a, KT_CHAIN - 1, 1);
	kt_equal(t, ib_poll_cq(s->cq, KT_CHAIN, s->wc), 1);
	if (s->p.a) {
		kt_wr_invalidate(w, 0, s->mr->rkey);
		kt_post(t, s->p.a, w);
		progress(t, s, s->p.a, 0, 0);
	}
}

static void chain_round(struct kt *t, struct subject *s)
{
	const struct ib_recv_wr *recvs = &s->recvs->recv;

	kt_measure(t, &s->cost[WRITE_16],
		   ib_post_send(s->sender, &s->writes->wr, NULL), 0);
	progress(t, s, s->p.a, KT_CHAIN - 1, 0);

	kt_measure(t, &s->cost[RECV_16], ib_post_recv(s->receiver, recvs, NULL), 0);
	kt_ok(t, ib_post_send(s->sender, &s->sends->wr, NULL));
	progress(t, s, s->p.a, KT_CHAIN - 1, KT_CHAIN);
	kt_measure(t, &s->cost[POLL_16], ib_poll_cq(s->cq, KT_CHAIN, s->wc), KT_CHAIN);
	if (!s->srq)
		return;

	kt_measure(t, &s->cost[SRQ_16], ib_post_srq_recv(s->srq, recvs, NULL), 0);
	if (s->on_srq.a)
		kt_post(t, s->on_srq.a, s->sends);
	progress(t, s, s->on_srq.a, KT_CHAIN - 1, KT_CHAIN);
	kt_equal(t, ib_poll_cq(s->srq_cq, KT_CHAIN, s->wc), KT_CHAIN);
}

/* The mean, so that what a driver does only now and then counts too. */
static void report(struct kt *t, struct subject *s, const char *prefix)
{
	int i;

	for (i = -KT_WARM_UP; i < KT_ROUNDS; i++) {
		if (!i)
			memset(s->cost, 0, sizeof(s->cost));
		single_round(t, s);
		registration_round(t, s);
		chain_round(t, s);
	}
	for (i = 0; i < CALLS; i++)
		kt_print_cost(t, prefix, call_names[i], &s->cost[i], KT_ROUNDS);
}

static void connect_device(struct kt *t, struct subject *s)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;

	s->p = kt_connect(t, a, b);
	s->cq = s->p.b->rcq;
	s->sender = s->p.a->qp;
	s->receiver = s->p.b->qp;
	s->idle_cq = s->p.b->scq;
	s->mr = kt_mr(t, PAGES);
	if (kt_caps(t->dev) & KT_SRQ) {
		s->srq = kt_ptr(t, kt_try_srq(t, KT_DEPTH, 1))->srq;
		b.srq = s->srq;
		s->on_srq = kt_connect(t, a, b);
		s->srq_cq = s->on_srq.b->rcq;
	}
}

static void table(struct kt *t)
{
	struct kt_buf src = kt_local(t, SZ_1K), dst = kt_local(t, SZ_1K), far;
	struct subject *s = kt_alloc(t, sizeof(*s));
	int i;

	kt_choose_gauge(t);
	connect_device(t, s);
	far = kt_region(t, s->p.a, SZ_1K);
	s->sg = kt_sg(t, kt_scattered(t, 0, PAGES * PAGE_SIZE), PAGE_SIZE, &i);
	s->sends = kt_sends(t, KT_CHAIN, src);
	s->recvs = kt_recvs(t, KT_CHAIN, dst);
	s->writes = kt_writes(t, KT_CHAIN, src, far);
	for (i = 0; i < KT_CHAIN - 1; i++)
		s->writes[i].wr.send_flags = 0;
	report(t, s, "call");
	kt_moved(t, dst, src);
	kt_moved(t, far, src);

	s->floor = kt_floor_create(t);
	s->p.a = NULL;
	s->on_srq.a = NULL;
	s->sender = s->floor.qp;
	s->receiver = s->floor.qp;
	s->srq = s->floor.srq;
	s->cq = s->floor.cq;
	s->srq_cq = s->floor.cq;
	s->idle_cq = s->floor.cq;
	s->mr = s->floor.mr;
	report(t, s, "floor");
}

/* From the driver's interrupt handler to the CQ's completion handler. */
static void interrupt(struct kt *t)
{
	struct kt_buf buf = kt_local(t, 128);
	struct kt_pair p = kt_pair(t);
	struct kt_notices *notices = p.b->rcq->cq_context;
	u64 samples[31];
	int i;

	kt_need_icount(t);
	kt_meter_start(t, KT_METER_INTERRUPTS);
	for (i = 0; i < ARRAY_SIZE(samples); i++) {
		kt_ok(t, ib_req_notify_cq(p.b->rcq, IB_CQ_NEXT_COMP));
		kt_transfer(t, p, kt_part(buf, 0, 2), kt_part(buf, 1, 2));
		kt_until(t, atomic_read_acquire(&notices->count) > i);
		samples[i] = notices->when - kt_meter_last_interrupt();
	}
	kt_figure(t, "interrupt", kt_median(samples, i));
}

const struct kt_case kt_call_cases[] = {
	{ "table", table, KT_ROCE },
	{ "more", kt_more_calls, KT_NATIVE_ROCE },
	{ "interrupt", interrupt, KT_ROCE },
	{}
};
