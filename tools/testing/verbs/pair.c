// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The life of a pair. */
#include "pair.h"

static void end_alloc(struct pair *p, struct end *e, struct end *peer)
{
	e->peer = peer;
	e->cq = must(ibv_create_cq(ctx, p->cq_depth, e, p->channel, p->vector));
	e->buf = map_pages(p->size);
	e->want = map_pages(p->size);
	fill_random(e->buf, p->size);
	memcpy(e->want, e->buf, p->size);
	e->mr = must(ibv_reg_mr(p->pd, e->buf, p->size, ACCESS_ALL));
}

/* Makes everything but the QPs. */
void pair_alloc(struct pair *p)
{
	p->type = p->type ?: IBV_QPT_RC;
	p->depth = p->depth ?: 32;
	p->cq_depth = p->cq_depth ?: 2 * (int)p->depth;
	p->size = p->size ?: 16 * KIB;
	p->addr = p->addr ?: env("ADDR");
	p->pd = p->pd ?: must(ibv_alloc_pd(ctx));
	p->channel = must(ibv_create_comp_channel(ctx));
	end_alloc(p, &p->a, &p->b);
	end_alloc(p, &p->b, &p->a);
}

struct ibv_qp_init_attr pair_qp_attr(const struct pair *p, const struct end *e)
{
	return (struct ibv_qp_init_attr){
		.qp_type = p->type,
		.send_cq = e->cq,
		.recv_cq = e->cq,
		.srq = e == &p->b ? p->srq : NULL,
		.sq_sig_all = p->signal_all,
		.cap.max_send_wr = p->depth,
		.cap.max_recv_wr = p->depth,
		.cap.max_send_sge = p->send_sge ?: 1,
		.cap.max_recv_sge = p->recv_sge ?: 1,
		.cap.max_inline_data = p->inline_size,
	};
}

void pair_open(struct pair *p)
{
	pair_alloc(p);
	if (device_is(IWARP))
		cm_join(p);
	else
		roce_join(p);
}

static void end_free(struct end *e)
{
	if (e->id)
		expect_ok(rdma_destroy_id(e->id));
	expect_ok(ibv_dereg_mr(e->mr));
	expect_ok(ibv_destroy_cq(e->cq));
}

/* Checks both buffers one last time. The PD stays: it may be shared. */
void pair_close(struct pair *p)
{
	expect_buffers(p);
	if (p->a.qp)
		expect_ok(ibv_destroy_qp(p->a.qp));
	if (p->b.qp)
		expect_ok(ibv_destroy_qp(p->b.qp));
	end_free(&p->a);
	end_free(&p->b);
	if (p->listener)
		expect_ok(rdma_destroy_id(p->listener));
	if (p->events)
		rdma_destroy_event_channel(p->events);
	expect_ok(ibv_destroy_comp_channel(p->channel));
}
