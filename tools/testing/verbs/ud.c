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

const struct test ud_tests[] = {
	{ "ud.ipv4", ipv4, FULL_IB },
	{ "ud.ipv6", ipv6, FULL_IB },
	{ "ud.immediate-inline", immediate_inline, FULL_IB },
	{ "ud.wrong-qkey", wrong_qkey, FULL_IB },
	{ "ud.many-handles", many_handles, FULL_IB },
	{ "ud.bad-handle", bad_handle, FULL_IB },
	{}
};
