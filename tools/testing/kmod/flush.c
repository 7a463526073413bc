// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The error state, draining, reset, and destruction with work outstanding. */
#include "kt.h"

static void post_recvs(struct kt *t, struct kt_qp *qp, int n)
{
	struct kt_wr *w = kt_recvs(t, n, kt_local(t, 64 * n));

	kt_ok(t, ib_post_recv(qp->qp, &w->recv, NULL));
}

static void all_flushed(struct kt *t, struct kt_qp *qp, struct ib_cq *cq, int n)
{
	int i;

	for (i = 0; i < n; i++)
		kt_flushed(t, qp, cq, i);
	kt_quiet(t, cq);
}

static void receives(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	kt_exchange(t, p);
	post_recvs(t, p.b, KT_DEPTH);
	kt_set_state(t, p.b, IB_QPS_ERR);
	all_flushed(t, p.b, p.b->rcq, KT_DEPTH);
	kt_equal(t, kt_state(t, p.b), IB_QPS_ERR);
}

/* The peer has no receive, so the sends wait. Unsignalled ones flush too. */
static void sends(struct kt *t)
{
	struct kt_wr *w = kt_sends(t, KT_DEPTH, kt_local(t, SZ_4K));
	struct kt_pair p = kt_pair(t);
	int i;

	kt_exchange(t, p);
	for (i = 0; i < KT_DEPTH; i += 3)
		w[i].wr.send_flags = 0;
	kt_post(t, p.a, w);
	kt_quiet(t, p.a->scq);
	kt_set_state(t, p.a, IB_QPS_ERR);
	all_flushed(t, p.a, p.a->scq, KT_DEPTH);
}

/* Several times the depth of the queues, so a flush has to free its entry. */
static void post_after_error(struct kt *t)
{
	struct kt_wr *w = kt_sends(t, KT_DEPTH, kt_local(t, SZ_4K));
	struct kt_pair p = kt_pair(t);
	int round;

	kt_set_state(t, p.a, IB_QPS_ERR);
	for (round = 0; round < 6; round++) {
		kt_note(t, "round %d", round);
		kt_post(t, p.a, w);
		post_recvs(t, p.a, KT_DEPTH);
		all_flushed(t, p.a, p.a->scq, KT_DEPTH);
		all_flushed(t, p.a, p.a->rcq, KT_DEPTH);
	}
}

static void flush_notifies(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct ib_cq *cq = p.a->rcq;

	post_recvs(t, p.a, 1);
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	kt_set_state(t, p.a, IB_QPS_ERR);
	kt_until(t, kt_notices(cq));
	all_flushed(t, p.a, cq, 1);

	kt_note(t, "posted after the error");
	atomic_set(&((struct kt_notices *)cq->cq_context)->count, 0);
	kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
	post_recvs(t, p.a, 1);
	kt_until(t, kt_notices(cq));
	all_flushed(t, p.a, cq, 1);
}

/* Here the adapter, not the caller, takes the QP to the error state. */
static void after_failed_request(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	struct kt_buf src = kt_local(t, 256), dst = kt_region(t, p.a, 256);
	struct kt_wr *w = kt_writes(t, 4, src, dst);
	struct ib_wc wc;

	post_recvs(t, p.a, 3);
	w[1].sge[0].lkey = ib_inc_rkey(dst.lkey);
	kt_post(t, p.a, &w[1]);
	wc = kt_next(t, p.a->scq);
	kt_equal(t, wc.wr_id, 1);
	kt_assert(t, wc.status && wc.status != IB_WC_WR_FLUSH_ERR);
	kt_flushed(t, p.a, p.a->scq, 2);
	kt_flushed(t, p.a, p.a->scq, 3);
	all_flushed(t, p.a, p.a->rcq, 3);

	kt_note(t, "posted after the error");
	kt_post(t, p.a, w);
	all_flushed(t, p.a, p.a->scq, 4);
	kt_equal(t, kt_state(t, p.a), IB_QPS_ERR);
}

/* Drains both sides while @sent of the 24 receives are being consumed. */
static void drain_with(struct kt *t, enum ib_poll_context ctx, int sent)
{
	struct kt_tally *sq = kt_alloc(t, sizeof(*sq));
	struct kt_tally *rq = kt_alloc(t, sizeof(*rq));
	struct kt_buf src = kt_local(t, 64), dst = kt_local(t, 64);
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct kt_pair p;
	int i;

	attr.send_cq = kt_core_cq(t, KT_CQ_DEPTH, ctx);
	attr.recv_cq = attr.send_cq;
	p = kt_connect(t, attr, attr);
	for (i = 0; i < 24; i++)
		kt_tally_recv(t, rq, p.b, dst);
	for (i = 0; i < sent; i++)
		kt_tally_send(t, sq, p.a, src);

	ib_drain_qp(p.a->qp);
	kt_tally_check(t, sq);
	ib_drain_qp(p.b->qp);
	kt_tally_check(t, rq);
	kt_assert(t, rq->flushed >= 24 - sent);
	if (rq->flushed < 24)
		kt_moved(t, dst, src);
}

static void drain_idle(struct kt *t)
{
	drain_with(t, IB_POLL_SOFTIRQ, 0);
}

static void drain_busy(struct kt *t)
{
	drain_with(t, IB_POLL_SOFTIRQ, 20);
	drain_with(t, IB_POLL_WORKQUEUE, 20);
	drain_with(t, IB_POLL_DIRECT, 20);
}

/* An upper layer protocol does this when its connection attempt fails. */
static void drain_unconnected(struct kt *t)
{
	struct kt_tally *rq = kt_alloc(t, sizeof(*rq));
	struct ib_qp_init_attr init = kt_qp_attr(t);
	struct ib_qp_attr attr;
	struct kt_qp *qp;
	int mask;

	init.send_cq = kt_core_cq(t, KT_CQ_DEPTH, IB_POLL_SOFTIRQ);
	init.recv_cq = init.send_cq;
	qp = kt_qp(t, init);
	mask = kt_rc_attr(t, &attr, IB_QPS_INIT, 0);
	kt_ok(t, ib_modify_qp(qp->qp, &attr, mask));
	kt_tally_recv(t, rq, qp, kt_local(t, 64));
	ib_drain_qp(qp->qp);
	kt_tally_check(t, rq);
	kt_equal(t, rq->flushed, 1);
}

/* Leaves completions of sends 0 to 4 unpolled, and three receives unused. */
static void leave_completions(struct kt *t, struct kt_pair p)
{
	struct kt_buf src = kt_local(t, 5 * 64), dst = kt_local(t, 8 * 64);

	kt_ok(t, ib_post_recv(p.b->qp, &kt_recvs(t, 8, dst)->recv, NULL));
	kt_post(t, p.a, kt_sends(t, 5, src));
	kt_until(t, !memcmp(kt_bytes(dst), kt_bytes(src), src.len));
	kt_settle();
	kt_moved(t, dst, src);
}

static void reset_and_reuse(struct kt *t)
{
	struct kt_pair p = kt_pair(t);
	int round;

	for (round = 0; round < 3; round++) {
		kt_note(t, "round %d", round);
		leave_completions(t, p);
		if (round == 1) {
			kt_set_state(t, p.b, IB_QPS_ERR);
			kt_settle();
		}
		kt_set_state(t, p.a, IB_QPS_RESET);
		kt_set_state(t, p.b, IB_QPS_RESET);
		kt_quiet(t, p.a->scq);
		kt_quiet(t, p.b->rcq);
		kt_join(t, p);
		kt_exchange(t, p);
	}
}

/*
 * A QP that goes takes its completions with it, and only its own, also when a
 * new QP has its number before the CQ is polled.
 */
static void destroy_unpolled(struct kt *t)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;
	struct kt_pair goes, stays, new;
	int i;

	a.send_cq = kt_cq(t, KT_CQ_DEPTH);
	b.recv_cq = kt_cq(t, KT_CQ_DEPTH);
	goes = kt_connect(t, a, b);
	stays = kt_connect(t, a, b);
	leave_completions(t, goes);
	leave_completions(t, stays);
	kt_destroy_qp(t, goes.a);
	kt_destroy_qp(t, goes.b);
	new = kt_connect(t, a, b);

	for (i = 0; i < 5; i++) {
		kt_assert(t, kt_done(t, a.send_cq, i, IB_WC_SEND).qp ==
			  stays.a->qp);
		kt_assert(t, kt_done(t, b.recv_cq, i, IB_WC_RECV).qp ==
			  stays.b->qp);
	}
	kt_quiet(t, a.send_cq);
	kt_quiet(t, b.recv_cq);
	kt_exchange(t, new);
}

const struct kt_case kt_flush_cases[] = {
	{ "receives", receives },
	{ "sends", sends, KT_ROCE },
	{ "post_after_error", post_after_error },
	{ "notifies", flush_notifies },
	{ "after_failed_request", after_failed_request },
	{ "drain_idle", drain_idle },
	{ "drain_busy", drain_busy },
	{ "drain_unconnected", drain_unconnected },
	{ "reset_and_reuse", reset_and_reuse, KT_NATIVE_ROCE },
	{ "destroy_unpolled", destroy_unpolled },
	{}
};
