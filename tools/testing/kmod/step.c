// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Steps share one fixture, from an open step until step/close or the removal
 * of the device. Between them a script reads the adapter's counters, or
 * breaks it.
 */
#include <linux/stop_machine.h>

#include "kt.h"

#define CHAIN		16
#define BURST		2048
#define HOARD_PAGES	256

struct crowd_qp {
	struct kt_qp *qp;
	struct kt_tally sq;
	struct kt_tally rq;
};

struct session {
	struct ib_event_handler handler;
	unsigned long events;
	/* from step/open */
	struct kt_pair p;
	struct kt_buf src;
	struct kt_buf dst;
	/* from step/hoard */
	struct ib_mr *newest_mr;
	/* from step/open_datagrams */
	struct kt_pair datagrams;
	/* from step/open_crowd */
	struct crowd_qp *crowd;
	unsigned int crowd_size;
	bool drained;
};

static void device_event(struct ib_event_handler *handler,
			 struct ib_event *event)
{
	struct session *s = container_of(handler, struct session, handler);

	set_bit(event->event, &s->events);
}

static int stop_listening(void *handler)
{
	ib_unregister_event_handler(handler);
	return 0;
}

/* Each step goes on with the session, or starts it. */
static struct session *session(struct kt *t)
{
	struct session *s = t->shared;

	if (s)
		return s;
	s = kt_alloc(t, sizeof(*s));
	INIT_IB_EVENT_HANDLER(&s->handler, t->dev, device_event);
	ib_register_event_handler(&s->handler);
	kt_own(t, KT_OWN_HOOK, stop_listening, &s->handler);
	t->shared = s;
	t->keep = true;
	return s;
}

/* Names the device's events since the last time. */
static void events(struct kt *t)
{
	unsigned long seen = xchg(&session(t)->events, 0);
	int event;

	for_each_set_bit(event, &seen, BITS_PER_LONG)
		kt_print(t->log, "event: %s\n", ib_event_msg(event));
}

static void close_session(struct kt *t)
{
	t->keep = false;
}

static void open_pair(struct kt *t)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct session *s = session(t);

	b.recv_cq = kt_ptr(t, kt_try_cq(t, KT_CQ_DEPTH, kt_vector));
	s->p = kt_connect(t, kt_qp_attr(t), b);
	s->src = kt_local(t, CHAIN * 64);
	s->dst = kt_local(t, CHAIN * 64);
}

static void open_pair_with_cm(struct kt *t)
{
	t->use_cm = true;
	open_pair(t);
}

static struct session *opened(struct kt *t)
{
	struct session *s = t->shared;

	if (!s || !s->dst.mem)
		kt_fail(t, "step/open comes first");
	return s;
}

static void recv_chain(struct kt *t)
{
	struct session *s = opened(t);

	kt_ok(t, ib_post_recv(s->p.b->qp, &kt_recvs(t, CHAIN, s->dst)->recv,
			      NULL));
}

static void srq_chain(struct kt *t)
{
	struct kt_srq *srq = kt_ptr(t, kt_try_srq(t, KT_DEPTH, 1));
	struct kt_wr *w = kt_recvs(t, CHAIN, opened(t)->dst);

	kt_ok(t, ib_post_srq_recv(srq->srq, &w->recv, NULL));
}

/* An MR of five pages, and if there are SRQs, one with five receives and a limit of 3. */
static void hold(struct kt *t)
{
	struct ib_srq_attr attr = { .srq_limit = 3 };
	struct session *s = opened(t);
	struct kt_srq *srq;

	kt_region(t, s->p.a, 5 * PAGE_SIZE);
	if (!t->dev->attrs.max_srq)
		return;

	srq = kt_ptr(t, kt_try_srq(t, KT_DEPTH, 1));
	kt_ok(t, ib_post_srq_recv(srq->srq, &kt_recvs(t, 5, s->dst)->recv, NULL));
	kt_ok(t, ib_modify_srq(srq->srq, &attr, IB_SRQ_LIMIT));
}

/* As many fast-registration MRs as the parameter count says. */
static void hoard(struct kt *t)
{
	struct session *s = opened(t);
	unsigned int i;

	for (i = 0; i < kt_count; i++) {
		kt_note(t, "after %u of %u", i, kt_count);
		s->newest_mr = kt_mr(t, HOARD_PAGES);
	}
}

/* Writes and reads through the MR that step/hoard made last. */
static void use_hoard(struct kt *t)
{
	struct kt_buf region = kt_scattered(t, 0, 5 * PAGE_SIZE);
	struct session *s = opened(t);

	kt_assert(t, s->newest_mr);
	region.mr = s->newest_mr;
	kt_map(t, &region);
	kt_register(t, s->p.a, &region, KT_ACCESS);
	kt_write(t, s->p.a, region, kt_local(t, region.len));
	kt_read(t, s->p.a, kt_region(t, s->p.a, region.len), region);
}

/* Fills the receives of step/recv_chain, and polls both sides. */
static void send_chain(struct kt *t)
{
	struct session *s = opened(t);
	int i;

	kt_post(t, s->p.a, kt_sends(t, CHAIN, s->src));
	for (i = 0; i < CHAIN; i++) {
		kt_done(t, s->p.a->scq, i, IB_WC_SEND);
		kt_received(t, s->p.b, i, kt_part(s->dst, i, CHAIN),
			    kt_part(s->src, i, CHAIN));
	}
}

static u32 burst_length(void)
{
	return kt_count ?: BURST;
}

static int post_and_poll(void *data)
{
	struct ib_recv_wr recv = {};
	struct ib_qp *qp = data;
	struct ib_wc wc;
	int i, err = 0;

	for (i = 0; i < burst_length() && !err; i++)
		err = ib_post_recv(qp, &recv, NULL) ?: ib_poll_cq(qp->recv_cq, 1, &wc);
	return err;
}

/* Rings many doorbells while nothing else runs, not even an interrupt. */
static void burst(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);

	session(t);
	attr.cap.max_recv_wr = burst_length();
	attr.recv_cq = kt_cq(t, 2 * burst_length());
	kt_ok(t, stop_machine(post_and_poll, kt_connect(t, kt_qp_attr(t), attr).b->qp,
			      NULL));
}

/* Eight completion events on the vector that step/open was given. */
static void interrupt(struct kt *t)
{
	struct session *s = opened(t);
	struct ib_cq *cq = s->p.b->rcq;
	int i, before;

	for (i = 0; i < 8; i++) {
		before = kt_notices(cq);
		kt_ok(t, ib_req_notify_cq(cq, IB_CQ_NEXT_COMP));
		kt_transfer(t, s->p, s->dst, s->src);
		kt_until(t, kt_notices(cq) > before);
	}
}

/* Makes a command go to the adapter. */
static void create_cq(struct kt *t)
{
	session(t);
	kt_release(t, KT_OWN_CQ, kt_cq(t, 16));
}

/* Two datagram QPs, whose numbers it prints. */
static void open_datagrams(struct kt *t)
{
	struct kt_pair *p = &session(t)->datagrams;

	*p = (struct kt_pair){ kt_ud_qp(t), kt_ud_qp(t) };
	kt_print(t->log, "QPs %u %u\n", p->a->qp->qp_num, p->b->qp->qp_num);
}

static void send_datagram(struct kt *t)
{
	struct kt_pair p = session(t)->datagrams;

	kt_assert(t, p.a);
	kt_equal(t, kt_state(t, p.a), IB_QPS_RTS);
	kt_equal(t, kt_state(t, p.b), IB_QPS_RTS);
	kt_datagram(t, p, kt_ah(t), 64);
}

/* Does to every QP what an upper layer protocol does when it shuts down. */
static void drain(struct kt *t)
{
	struct session *s = session(t);
	struct crowd_qp *c;

	if (s->drained)
		return;
	s->drained = true;
	for (c = s->crowd; c < s->crowd + s->crowd_size; c++) {
		kt_note(t, "QP %u", c->qp->qp->qp_num);
		if (c->qp->cm)
			rdma_disconnect(c->qp->cm->id);
		ib_drain_qp(c->qp->qp);
		kt_tally_check(t, &c->sq);
		kt_tally_check(t, &c->rq);
	}
}

static void drain_and_report(struct kt *t)
{
	drain(t);
	events(t);
}

/* Many connected QPs with receives posted, on a CQ that ib_core polls. */
static void open_crowd(struct kt *t)
{
	unsigned int i, k, n = round_up(kt_count ?: 100, 2);
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct session *s = session(t);
	struct kt_buf none = {};
	struct kt_pair p;

	kt_assert(t, !s->crowd);
	s->crowd = kt_alloc(t, array_size(n, sizeof(*s->crowd)));
	t->on_removal = drain_and_report;
	attr.send_cq = kt_core_cq(t, n * KT_DEPTH, IB_POLL_WORKQUEUE);
	attr.recv_cq = attr.send_cq;
	for (i = 0; i < n; i++) {
		if (i % 2 == 0)
			p = kt_connect(t, attr, attr);
		s->crowd[i].qp = i % 2 ? p.b : p.a;
		s->crowd_size++;
		for (k = 0; k < 16; k++)
			kt_tally_recv(t, &s->crowd[i].rq, s->crowd[i].qp, none);
	}
}

/* The longest period is likely to be running when the script makes the adapter fail. */
static void moderate_crowd(struct kt *t)
{
	struct session *s = session(t);

	kt_assert(t, s->crowd_size);
	kt_ok(t, rdma_set_cq_moderation(s->crowd->qp->scq, 0, U16_MAX));
}

/* Four sends on each QP of the crowd; nothing waits for them. */
static void crowd_sends(struct kt *t)
{
	struct session *s = session(t);
	struct crowd_qp *c;
	int i;

	kt_assert(t, s->crowd_size);
	for (c = s->crowd; c < s->crowd + s->crowd_size; c++)
		for (i = 0; i < 4; i++)
			kt_tally_send(t, &c->sq, c->qp, (struct kt_buf){});
}

const struct kt_case kt_step_cases[] = {
	{ "open", open_pair },
	{ "open_with_cm", open_pair_with_cm },
	{ "recv_chain", recv_chain },
	{ "srq_chain", srq_chain, KT_SRQ },
	{ "hold", hold },
	{ "hoard", hoard },
	{ "use_hoard", use_hoard },
	{ "send_chain", send_chain },
	{ "burst", burst },
	{ "interrupt", interrupt },
	{ "create_cq", create_cq },
	{ "open_datagrams", open_datagrams, KT_NATIVE_ROCE },
	{ "send_datagram", send_datagram, KT_NATIVE_ROCE },
	{ "open_crowd", open_crowd },
	{ "moderate_crowd", moderate_crowd },
	{ "crowd_sends", crowd_sends },
	{ "drain", drain },
	{ "events", events },
	{ "close", close_session },
	{}
};
