// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Datagrams and address handles. */
#include <endian.h>
#include <netinet/ip.h>

#include "pair.h"

#define GRH	sizeof(struct ibv_grh)

static struct ibv_ah *new_ah(struct pair *p)
{
	struct ibv_ah_attr attr = route_to(p->addr);

	return must(ibv_create_ah(p->pd, &attr));
}

static void datagram(struct op *op, struct end *e, struct ibv_ah *ah,
		     size_t len)
{
	op_init(op, e, IBV_WR_SEND, 2048 + len, 0, len);
	op->wr.wr.ud.ah = ah;
	op->wr.wr.ud.remote_qpn = e->peer->qp->qp_num;
	op->wr.wr.ud.remote_qkey = QKEY;
}

/* The datagram lands at the start of the peer's buffer, behind its header. */
static struct ibv_wc deliver(struct end *e, struct op *op)
{
	uint64_t recv = post_recv(e->peer, 0, GRH + 1024);
	size_t len = op->sge[0].length;
	struct ibv_wc wc;

	expect_done(e, post(e, op), IBV_WC_SEND);
	wc = expect_done(e->peer, recv, IBV_WC_RECV);
	expect_eq(wc.byte_len, GRH + len);
	expect_eq(wc.src_qp, e->qp->qp_num);
	expect(wc.wc_flags & IBV_WC_GRH);
	memcpy(e->peer->want, e->peer->buf, GRH);
	arrived(e->peer, GRH, 2048 + len, len);
	return wc;
}

/* The answer finds its way by the header that came with the question. */
static void round_trips(const char *addr)
{
	static const size_t lengths[] = { 0, 1, 255, 1024 };
	struct pair p = { .type = IBV_QPT_UD, .addr = addr };
	struct ibv_ah *ah, *back;
	struct ibv_wc wc;
	struct op op;

	pair_open(&p);
	ah = new_ah(&p);
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		datagram(&op, &p.a, ah, lengths[i]);
		wc = deliver(&p.a, &op);
		back = must(ibv_create_ah_from_wc(p.pd, &wc, (void *)p.b.buf, 1));
		datagram(&op, &p.b, back, lengths[i]);
		deliver(&p.b, &op);
		expect_buffers(&p);
		expect_ok(ibv_destroy_ah(back));
	}
	expect_ok(ibv_destroy_ah(ah));
	pair_close(&p);
}

static void ipv4(void)
{
	round_trips(env("ADDR"));
}

static void ipv6(void)
{
	round_trips(env("ADDR6"));
}

static void immediate_inline(void)
{
	struct pair p = { .type = IBV_QPT_UD, .inline_size = MAX_INLINE };
	struct ibv_wc wc;
	struct op op;

	pair_open(&p);
	datagram(&op, &p.a, new_ah(&p), MAX_INLINE);
	op.wr.opcode = IBV_WR_SEND_WITH_IMM;
	op.wr.imm_data = htobe32(0x0a0b0c0d);
	op.wr.send_flags |= IBV_SEND_INLINE;
	wc = deliver(&p.a, &op);
	expect(wc.wc_flags & IBV_WC_WITH_IMM);
	expect_eq(wc.imm_data, op.wr.imm_data);
	pair_close(&p);
}

static void wrong_qkey(void)
{
	struct pair p = { .type = IBV_QPT_UD };
	struct op op;

	pair_open(&p);
	expect_eq(query_qp(p.b.qp).qkey, QKEY);
	post_recv(&p.b, 0, 1024);
	datagram(&op, &p.a, new_ah(&p), 64);
	op.wr.wr.ud.remote_qkey++;
	expect_done(&p.a, post(&p.a, &op), IBV_WC_SEND);
	expect_no_wc(p.b.cq);
	pair_close(&p);
}

/* Each handle keeps its own attributes, which show in the IPv4 header. */
static void many_handles(void)
{
	struct pair p = { .type = IBV_QPT_UD };
	struct ibv_ah_attr attr;
	struct ibv_ah *ah[32];
	struct iphdr *ip;
	struct op op;

	pair_open(&p);
	ip = (void *)p.b.buf + GRH - sizeof(*ip);
	attr = route_to(p.addr);
	for (size_t i = 0; i < ARRAY_SIZE(ah); i++) {
		attr.grh.traffic_class = 4 * i;
		ah[i] = must(ibv_create_ah(p.pd, &attr));
	}
	for (size_t i = 0; i < ARRAY_SIZE(ah); i++) {
		datagram(&op, &p.a, ah[i], 64);
		deliver(&p.a, &op);
		expect_eq(IPTOS_DSCP(ip->tos), 4 * i);
		expect_ok(ibv_destroy_ah(ah[i]));
	}
	pair_close(&p);
}

static void bad_handle(void)
{
	struct ibv_ah_attr attr = route_to(env("ADDR"));
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));

	attr.is_global = 0;
	expect(!ibv_create_ah(pd, &attr));
	attr.is_global = 1;
	attr.grh.sgid_index = 200;
	expect(!ibv_create_ah(pd, &attr));
	expect_ok(ibv_dealloc_pd(pd));
}

/* A Q_Key with its top bit set stands for that of the sending QP. */
static void own_qkey(void)
{
	struct pair p = { .type = IBV_QPT_UD };
	struct op op;

	pair_open(&p);
	datagram(&op, &p.a, new_ah(&p), 64);
	op.wr.wr.ud.remote_qkey = 0x80000000;
	deliver(&p.a, &op);
	pair_close(&p);
}

/* Lists of datagrams of every size go round the rings, and each arrives where it should. */
static void lists(void)
{
	struct pair p = { .type = IBV_QPT_UD, .depth = 4, .send_sge = MAX_SGE };
	struct op ops[3];
	struct ibv_ah *ah;
	uint64_t recv[3];

	pair_open(&p);
	ah = new_ah(&p);
	for (int round = 0; round < 30; round++) {
		for (int i = 0; i < 3; i++) {
			datagram(&ops[i], &p.a, ah, 1);
			ops[i].wr.num_sge = 1 + (round + i) % MAX_SGE;
			for (int n = 0; n < ops[i].wr.num_sge; n++)
				ops[i].sge[n] = sge_at(&p.a, 100 * n + round + i, 10);
			recv[i] = post_recv(&p.b, 256 * i, 256);
		}
		op_chain(ops, 3);
		post(&p.a, ops);
		for (int i = 0; i < 3; i++) {
			expect_done(&p.a, ops[i].wr.wr_id, IBV_WC_SEND);
			expect_eq(expect_done(&p.b, recv[i], IBV_WC_RECV).src_qp, p.a.qp->qp_num);
			memcpy(p.b.want + 256 * i, p.b.buf + 256 * i, GRH);
			for (int n = 0; n < ops[i].wr.num_sge; n++)
				arrived(&p.b, 256 * i + GRH + 10 * n, 100 * n + round + i, 10);
		}
		expect_buffers(&p);
	}
	pair_close(&p);
}

static void expect_not_posted(struct end *e, struct op *op, int err)
{
	struct ibv_send_wr *bad;

	expect_eq(ibv_post_send(e->qp, &op->wr, &bad), err);
	expect(bad == &op->wr);
}

static void bad_requests(void)
{
	struct pair p = { .type = IBV_QPT_UD, .depth = 4, .send_sge = MAX_SGE, .cq_depth = 64 };
	struct ibv_ah *ah;
	struct op op;

	pair_open(&p);
	ah = new_ah(&p);
	datagram(&op, &p.a, NULL, 64);
	expect_not_posted(&p.a, &op, EINVAL);
	datagram(&op, &p.a, ah, 64);
	op.wr.opcode = IBV_WR_SEND_WITH_INV;
	expect_not_posted(&p.a, &op, EINVAL);

	/* Nothing is polled, so the largest requests fill the queue. */
	datagram(&op, &p.a, ah, 1);
	op.wr.num_sge = MAX_SGE;
	for (int n = 0; n < MAX_SGE; n++)
		op.sge[n] = sge_at(&p.a, n, 1);
	for (unsigned int i = 0; i < p.depth; i++)
		post(&p.a, &op);
	expect_not_posted(&p.a, &op, ENOMEM);

	set_state(p.a.qp, IBV_QPS_RESET);
	expect_not_posted(&p.a, &op, EINVAL);
	pair_close(&p);
}

const struct test ud_tests[] = {
	{ "ud.ipv4", ipv4, FULL_IB | OURS_ROCE },
	{ "ud.ipv6", ipv6, FULL_IB | OURS_ROCE },
	{ "ud.immediate-inline", immediate_inline, FULL_IB | OURS_ROCE },
	{ "ud.wrong-qkey", wrong_qkey, FULL_IB | OURS_ROCE },
	{ "ud.many-handles", many_handles, FULL_IB | OURS_ROCE },
	{ "ud.bad-handle", bad_handle, FULL_IB | OURS_ROCE },
	{ "ud.own-qkey", own_qkey, OURS_ROCE },
	{ "ud.lists", lists, OURS_ROCE },
	{ "ud.bad-requests", bad_requests, OURS_ROCE },
	{}
};
