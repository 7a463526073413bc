// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Cases for which a script first sets up erdma's model, or afterwards reads its counters. */
#include "kt.h"

/* An RQ takes kt_count receives, which is the adapter's limit, and uses them in order. */
static void deep_rq(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct kt_buf src = kt_local(t, 64);
	struct kt_buf dst = kt_local(t, 64);
	struct kt_pair p;
	struct kt_wr w;
	u32 i;

	attr.recv_cq = kt_cq(t, kt_count);
	attr.cap.max_recv_wr = kt_count + 1;
	kt_equal(t, PTR_ERR_OR_ZERO(kt_try_qp(t, attr, NULL)), -EINVAL);

	attr.cap.max_recv_wr = kt_count;
	p = kt_connect(t, kt_qp_attr(t), attr);
	for (i = 0; i < kt_count; i++)
		kt_recv(t, p.b, i, dst);
	kt_wr_recv(&w, i, dst);
	kt_equal(t, ib_post_recv(p.b->qp, &w.recv, NULL), -ENOMEM);

	kt_send(t, p.a, 1, src);
	kt_done(t, p.a->scq, 1, IB_WC_SEND);
	kt_received(t, p.b, 0, dst, src);
	kt_set_state(t, p.b, IB_QPS_ERR);
	for (i = 1; i < kt_count; i++)
		kt_flushed(t, p.b, p.b->rcq, i);
}

/* An SQ has its own limit, whatever the adapter says about RQs. */
static void deep_sq(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);

	attr.cap.max_send_wr = 8192;
	kt_exchange(t, kt_connect(t, attr, kt_qp_attr(t)));
}

/* One side of a connection fails, so that only the other learns of it from TCP. */
static void peer_goes(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	kt_recv(t, p.b, 1, kt_local(t, 64));
	kt_set_state(t, p.a, IB_QPS_ERR);
	kt_cm_wait(t, p.b->cm, BIT(RDMA_CM_EVENT_DISCONNECTED));
	kt_flushed(t, p.b, p.b->rcq, 1);
}

/* As many QPs and CQs as the device advertises exist together. */
static void all_queues(struct kt *t)
{
	const struct ib_device_attr *dev = &t->dev->attrs;
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	int i;

	for (i = 0; i < dev->max_cq; i++) {
		kt_note(t, "CQ %d of %d", i, dev->max_cq);
		attr.send_cq = kt_cq(t, 1);
	}
	attr.recv_cq = attr.send_cq;
	attr.cap = (struct ib_qp_cap){ 1, 1, 1, 1 };
	for (i = 0; i < dev->max_qp; i++) {
		kt_note(t, "QP %d of %d", i, dev->max_qp);
		kt_qp(t, attr);
	}
}

/*
 * Data moves between objects whose numbers need more than 16 bits. The numbers of
 * QPs and CQs are given out in turn, but PDs and MRs get the lowest that is free.
 */
static void wide_ids(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct kt_buf region;
	struct kt_pair p;
	u32 i;

	attr.cap = (struct ib_qp_cap){ 1, 1, 1, 1 };
	attr.send_cq = kt_cq(t, 1);
	attr.recv_cq = attr.send_cq;
	for (i = 0; i <= U16_MAX; i++) {
		t->pd = kt_pd(t, 0);
		kt_mr(t, 1);
		kt_release(t, KT_OWN_CQ, kt_cq(t, 1));
		kt_destroy_qp(t, kt_qp(t, attr));
	}

	p = kt_pair(t);
	region = kt_region(t, p.b, SZ_16K);
	kt_assert(t, p.a->qp->qp_num > U16_MAX);
	kt_assert(t, region.rkey >> 8 > U16_MAX);
	kt_exchange(t, p);
	kt_write(t, p.a, region, kt_local(t, region.len));
	if (kt_caps(t->dev) & KT_NATIVE_ROCE) {
		p.a = kt_ud_qp(t);
		p.b = kt_ud_qp(t);
		kt_datagram(t, p, kt_ah(t), 100);
	}
}

const struct kt_case kt_erdma_cases[] = {
	{ "deep_rq", deep_rq, KT_ERDMA },
	{ "deep_sq", deep_sq, KT_ERDMA },
	{ "peer_goes", peer_goes, KT_ERDMA | KT_IWARP },
	{ "all_queues", all_queues, KT_ERDMA | KT_IWARP },
	{ "wide_ids", wide_ids, KT_ERDMA },
	{}
};
