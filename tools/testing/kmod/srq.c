// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Shared receive queues. */
#include "kt.h"

#define SLOTS	1024

/* Two connections whose passive sides share an SRQ, and numbered buffers. */
struct rig {
	struct kt_srq *srq;
	struct kt_pair p[2];
	struct kt_buf src;
	struct kt_buf dst;
	int posted;
	int used;
};

static struct rig *rig_create(struct kt *t, u32 depth, u32 sges)
{
	struct ib_qp_init_attr b = kt_qp_attr(t);
	struct rig *r = kt_alloc(t, sizeof(*r));

	r->srq = kt_ptr(t, kt_try_srq(t, depth, sges));
	kt_assert(t, r->srq->attr.max_wr >= depth);
	b.srq = r->srq->srq;
	b.cap.max_recv_wr = 0;
	b.cap.max_recv_sge = 0;
	r->p[0] = kt_connect(t, kt_qp_attr(t), b);
	r->p[1] = kt_connect(t, kt_qp_attr(t), b);
	r->src = kt_local(t, SLOTS * 16);
	r->dst = kt_local(t, SLOTS * 16);
	return r;
}

static void supply(struct kt *t, struct rig *r, int n)
{
	for (; n; n--, r->posted++)
		kt_recv(t, r->p[0].b, r->posted,
			kt_part(r->dst, r->posted, SLOTS));
}

/* Sends into the next receive, and leaves its completion unpolled. */
static int send_next(struct kt *t, struct rig *r, int conn)
{
	kt_send(t, r->p[conn].a, 1, kt_part(r->src, r->used, SLOTS));
	kt_done(t, r->p[conn].a->scq, 1, IB_WC_SEND);
	return r->used++;
}

static void collect(struct kt *t, struct rig *r, int conn, int slot)
{
	kt_received(t, r->p[conn].b, slot, kt_part(r->dst, slot, SLOTS),
		    kt_part(r->src, slot, SLOTS));
}

static void consume(struct kt *t, struct rig *r, int conn, int n)
{
	while (n--)
		collect(t, r, conn, send_next(t, r, conn));
}

/* Entries are freed out of order, as the CQs are polled, for many laps. */
static void out_of_order(struct kt *t)
{
	struct rig *r = rig_create(t, 8, 1);
	int round, held;

	for (round = 0; round < 20; round++) {
		kt_note(t, "round %d", round);
		supply(t, r, 7);
		held = send_next(t, r, 0);
		consume(t, r, 1, 6);
		supply(t, r, 6);
		consume(t, r, 1, 6);
		collect(t, r, 0, held);
	}
}

static void full(struct kt *t)
{
	struct rig *r = rig_create(t, 16, 1);
	struct kt_wr *w = kt_recvs(t, SLOTS, r->dst);
	const struct ib_recv_wr *bad;

	kt_equal(t, ib_post_srq_recv(r->srq->srq, &w->recv, &bad), -ENOMEM);
	r->posted = bad->wr_id;
	kt_assert(t, r->posted >= r->srq->attr.max_wr);
	consume(t, r, 0, r->posted);
	supply(t, r, 1);
	consume(t, r, 1, 1);
}

static void sges(struct kt *t)
{
	struct rig *r = rig_create(t, 16, 2);
	struct kt_buf head = kt_slice(r->dst, 500, 10);
	struct kt_buf tail = kt_slice(r->dst, 0, 90);
	struct kt_wr w;

	kt_wr_recv(&w, 5, head);
	w.sge[1] = kt_sge(tail);
	w.recv.num_sge = 2;
	kt_ok(t, ib_post_srq_recv(r->srq->srq, &w.recv, NULL));
	kt_send(t, r->p[0].a, 1, kt_slice(r->src, 0, 100));
	kt_equal(t, kt_done(t, r->p[0].b->rcq, 5, IB_WC_RECV).byte_len, 100);
	kt_moved(t, head, kt_slice(r->src, 0, 10));
	kt_moved(t, tail, kt_slice(r->src, 10, 90));
}

static void bad_input(struct kt *t)
{
	struct rig *r = rig_create(t, 16, 1);
	struct ib_srq_attr attr = { .srq_limit = U16_MAX };
	struct kt_wr w;

	kt_wr_recv(&w, 5, r->dst);
	kt_equal(t, ib_post_recv(r->p[0].b->qp, &w.recv, NULL), -EINVAL);
	w.recv.sg_list = kt_alloc(t, SZ_4K);
	w.recv.num_sge = r->srq->attr.max_sge + 1;
	kt_equal(t, ib_post_srq_recv(r->srq->srq, &w.recv, NULL), -EINVAL);
	kt_equal(t, ib_modify_srq(r->srq->srq, &attr, IB_SRQ_LIMIT), -EINVAL);
	supply(t, r, 1);
	consume(t, r, 0, 1);
}

/* One event for each time that the limit is set. */
static void limit(struct kt *t)
{
	struct rig *r = rig_create(t, 32, 1);
	atomic_t *events = &r->srq->limit_events;
	struct ib_srq_attr attr;
	int round;

	for (round = 0; round < 5; round++) {
		kt_note(t, "round %d", round);
		supply(t, r, 12);
		attr = (struct ib_srq_attr){ .srq_limit = 6 };
		kt_ok(t, ib_modify_srq(r->srq->srq, &attr, IB_SRQ_LIMIT));
		attr = (struct ib_srq_attr){};
		kt_ok(t, ib_query_srq(r->srq->srq, &attr));
		kt_equal(t, attr.srq_limit, 6);
		kt_assert(t, attr.max_wr >= 32 && attr.max_sge);

		consume(t, r, 0, 5);
		kt_settle();
		kt_equal(t, atomic_read(events), round);
		consume(t, r, 1, 2);
		kt_until(t, atomic_read(events) > round);
		consume(t, r, 0, 5);
	}
	kt_settle();
	kt_equal(t, atomic_read(events), round);
}

/* A QP in error takes nothing from the SRQ, and the other QP goes on. */
static void last_wqe(struct kt *t)
{
	struct rig *r = rig_create(t, 16, 1);
	struct kt_qp *qp = r->p[0].b;

	supply(t, r, 8);
	consume(t, r, 0, 2);
	kt_assert(t, !qp->events);
	kt_set_state(t, qp, IB_QPS_ERR);
	kt_until(t, test_bit(IB_EVENT_QP_LAST_WQE_REACHED, &qp->events));
	kt_quiet(t, qp->rcq);
	consume(t, r, 1, 6);
	kt_assert(t, !r->p[1].b->events);
}

/* Entries whose completions went with their QP are free again. */
static void destroy_unpolled(struct kt *t)
{
	struct rig *r = rig_create(t, 16, 1);
	int i, depth = r->srq->attr.max_wr;

	supply(t, r, depth);
	for (i = 0; i < depth; i++)
		send_next(t, r, 1);
	kt_settle();
	kt_moved(t, r->dst, kt_slice(r->src, 0, depth * 16));
	kt_destroy_qp(t, r->p[1].b);
	kt_quiet(t, r->p[1].b->rcq);
	supply(t, r, depth);
	consume(t, r, 0, depth);
}

const struct kt_case kt_srq_cases[] = {
	{ "out_of_order", out_of_order, KT_SRQ },
	{ "full", full, KT_SRQ },
	{ "sges", sges, KT_SRQ },
	{ "bad_input", bad_input, KT_SRQ },
	{ "limit", limit, KT_SRQ },
	{ "last_wqe", last_wqe, KT_SRQ },
	{ "destroy_unpolled", destroy_unpolled, KT_SRQ },
	{}
};
