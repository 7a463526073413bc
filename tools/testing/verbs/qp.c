// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Queue pairs: limits, states and attributes. */
#include "pair.h"

static bool can_create(struct pair *p, struct ibv_qp_cap cap)
{
	struct ibv_qp_init_attr attr = pair_qp_attr(p, &p->a);
	struct ibv_qp *qp;

	attr.cap = cap;
	qp = ibv_create_qp(p->pd, &attr);
	if (!qp)
		return false;
	expect(attr.cap.max_send_wr >= cap.max_send_wr);
	expect(attr.cap.max_recv_wr >= cap.max_recv_wr);
	expect(attr.cap.max_send_sge >= cap.max_send_sge);
	expect(attr.cap.max_recv_sge >= cap.max_recv_sge);
	expect(attr.cap.max_inline_data >= cap.max_inline_data);
	expect_ok(ibv_destroy_qp(qp));
	return true;
}

static void within_limits(void)
{
	uint32_t sends = limits.max_qp_wr, recvs = limits.max_qp_wr;
	struct pair p = {};

	pair_alloc(&p);
	if (provider_rounds_queues()) {
		expect(!can_create(&p, (struct ibv_qp_cap){ sends, 1, 1, 1 }));
		expect(!can_create(&p, (struct ibv_qp_cap){ 1, recvs, 1, 1 }));
		sends = MOST_ROUNDED_SENDS;
		recvs = MOST_ROUNDED_RECVS;
	}
	expect(can_create(&p, (struct ibv_qp_cap){ sends, 1, 1, 1 }));
	expect(can_create(&p, (struct ibv_qp_cap){ 1, recvs, 1, 1 }));
	expect(can_create(&p, (struct ibv_qp_cap){ 1, 1, 1, 1, 64 }));
	expect(can_create(&p, (struct ibv_qp_cap){
		1, 1, max_send_sge(), limits.max_sge }));
	pair_close(&p);
}

/* Programs size their queues by the device's attributes, and take all of them at once. */
static void all_limits_at_once(void)
{
	struct ibv_qp_cap cap = {
		limits.max_qp_wr, limits.max_qp_wr, max_send_sge(), limits.max_sge
	};
	struct pair p = {};

	if (provider_rounds_queues()) {
		cap.max_send_wr = MOST_ROUNDED_SENDS;
		cap.max_recv_wr = MOST_ROUNDED_RECVS;
	}
	pair_alloc(&p);
	expect(can_create(&p, cap));
	pair_close(&p);
}

/* Each side has only the queue that it needs, as in qperf's tests. */
static void one_way(void)
{
	struct ibv_qp_init_attr sender, receiver;
	struct pair p = {};

	pair_alloc(&p);
	sender = pair_qp_attr(&p, &p.a);
	sender.cap.max_recv_wr = 0;
	sender.cap.max_recv_sge = 0;
	receiver = pair_qp_attr(&p, &p.b);
	receiver.cap.max_send_wr = 0;
	receiver.cap.max_send_sge = 0;
	p.a.qp = must(ibv_create_qp(p.pd, &sender));
	p.b.qp = must(ibv_create_qp(p.pd, &receiver));
	roce_join(&p);
	for (int i = 0; i < 8; i++)
		send_one(&p.a, 100 * i, 64 * i, 64);
	pair_close(&p);
}

static void unsupported_type(void)
{
	struct pair p = { .type = device_is(IWARP | ERDMA_COMPAT) ? IBV_QPT_UD : IBV_QPT_UC };

	pair_alloc(&p);
	expect(!can_create(&p, (struct ibv_qp_cap){ 1, 1, 1, 1 }));
	expect_eq(errno, EOPNOTSUPP);
	pair_close(&p);
}

static void states(void)
{
	struct pair p = {};

	pair_open(&p);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_RTS);
	expect_eq(query_qp(p.b.qp).qp_state, IBV_QPS_RTS);
	expect(query_qp(p.a.qp).cap.max_send_wr >= p.depth);
	expect(query_qp(p.a.qp).cap.max_recv_wr >= p.depth);
	set_state(p.a.qp, IBV_QPS_ERR);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_ERR);
	pair_close(&p);
}

static void reset_both(struct pair *p)
{
	set_state(p->a.qp, IBV_QPS_RESET);
	set_state(p->b.qp, IBV_QPS_RESET);
	expect_eq(query_qp(p->a.qp).qp_state, IBV_QPS_RESET);
}

/* Gives a pair whose QPs are in RESET. They have been used, if the adapter can reuse a QP. */
static void open_in_reset(struct pair *p)
{
	if (device_is(NATIVE_ROCE)) {
		pair_open(p);
		reset_both(p);
	} else {
		pair_alloc(p);
		roce_create(p);
	}
}

static void bad_transitions(void)
{
	const int init = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
			 IBV_QP_ACCESS_FLAGS;
	struct ibv_qp_attr attr;
	struct pair p = {};

	open_in_reset(&p);
	attr = roce_attr(&p, &p.a);

	attr.qp_state = IBV_QPS_RTS;
	expect_eq(ibv_modify_qp(p.a.qp, &attr, IBV_QP_STATE), EINVAL);
	attr.qp_state = IBV_QPS_INIT;
	expect_eq(ibv_modify_qp(p.a.qp, &attr, init & ~IBV_QP_PORT), EINVAL);
	expect_eq(ibv_modify_qp(p.a.qp, &attr, init | IBV_QP_SQ_PSN), EINVAL);
	attr.port_num = 2;
	expect_eq(ibv_modify_qp(p.a.qp, &attr, init), EINVAL);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_RESET);

	roce_join(&p);
	exercise(&p);
	pair_close(&p);
}

static void query_after_modify(void)
{
	struct ibv_qp_attr set, got;
	struct pair p = {};

	open_in_reset(&p);
	set = roce_attr(&p, &p.a);
	set.path_mtu = IBV_MTU_512;
	set.qp_access_flags = IBV_ACCESS_REMOTE_READ;
	/* ib_core replaces any other hop limit with that of the route. */
	set.ah_attr.grh.hop_limit = read_sum("/proc/sys/net/ipv4/ip_default_ttl");
	set.ah_attr.grh.traffic_class = 0x68;
	set.ah_attr.grh.flow_label = 0x54321;
	set.max_rd_atomic = 4;
	set.max_dest_rd_atomic = 2;
	set.retry_cnt = 5;
	set.rnr_retry = 3;
	roce_start(p.a.qp, set);

	got = query_qp(p.a.qp);
	expect_eq(got.port_num, 1);
	expect_eq(got.path_mtu, set.path_mtu);
	expect_eq(got.dest_qp_num, set.dest_qp_num);
	expect_eq(got.sq_psn, set.sq_psn);
	expect_eq(got.rq_psn, set.rq_psn);
	expect_eq(got.qp_access_flags & ~IBV_ACCESS_LOCAL_WRITE,
		  set.qp_access_flags);
	expect_eq(got.max_rd_atomic, set.max_rd_atomic);
	expect_eq(got.max_dest_rd_atomic, set.max_dest_rd_atomic);
	expect_eq(got.min_rnr_timer, set.min_rnr_timer);
	expect_eq(got.timeout, set.timeout);
	expect_eq(got.retry_cnt, set.retry_cnt);
	expect_eq(got.rnr_retry, set.rnr_retry);
	expect_eq(got.ah_attr.grh.sgid_index, set.ah_attr.grh.sgid_index);
	expect_eq(got.ah_attr.grh.hop_limit, set.ah_attr.grh.hop_limit);
	expect_eq(got.ah_attr.grh.traffic_class, set.ah_attr.grh.traffic_class);
	expect_eq(got.ah_attr.grh.flow_label, set.ah_attr.grh.flow_label);
	expect_ok(memcmp(&got.ah_attr.grh.dgid, &set.ah_attr.grh.dgid,
			 sizeof(union ibv_gid)));
	pair_close(&p);
}

/* erdma's stock provider keeps its ring indices through a reset. */
static void reset_and_reuse(void)
{
	struct pair p = {};

	pair_open(&p);
	for (int round = 0; round < 3; round++) {
		exercise(&p);
		post_recv(&p.b, 0, 64);
		reset_both(&p);
		roce_join(&p);
	}
	expect_no_wc(p.b.cq);
	exercise(&p);
	pair_close(&p);
}

static void destroy_with_completions(void)
{
	struct pair p = {};
	uint64_t recv;

	pair_open(&p);
	recv = post_recv(&p.b, 0, 64);
	for (int i = 0; i < 4; i++)
		post_op(&p.a, IBV_WR_RDMA_WRITE, 0, 0, 64);
	post_op(&p.a, IBV_WR_SEND, 0, 0, 64);
	expect_done(&p.b, recv, IBV_WC_RECV);
	arrived(&p.b, 0, 0, 64);

	expect_ok(ibv_destroy_qp(p.a.qp));
	p.a.qp = NULL;
	expect_no_wc(p.a.cq);
	pair_close(&p);
}

static void crosswise_cqs(void)
{
	struct ibv_qp_init_attr a, b;
	struct pair p = {};
	uint64_t id;

	pair_alloc(&p);
	a = pair_qp_attr(&p, &p.a);
	b = pair_qp_attr(&p, &p.b);
	a.recv_cq = p.b.cq;
	b.recv_cq = p.a.cq;
	p.a.qp = must(ibv_create_qp(p.pd, &a));
	p.b.qp = must(ibv_create_qp(p.pd, &b));
	roce_join(&p);

	/* The two completions may come in either order. */
	id = post_recv(&p.b, 0, 64);
	id += post_op(&p.a, IBV_WR_SEND, 0, 0, 64);
	id -= next_wc(p.a.cq).wr_id;
	expect_eq(next_wc(p.a.cq).wr_id, id);
	expect_no_wc(p.b.cq);
	arrived(&p.b, 0, 0, 64);
	pair_close(&p);
}

static void many_pairs(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	struct pair p[12] = {};

	for (size_t i = 0; i < ARRAY_SIZE(p); i++) {
		p[i].pd = pd;
		p[i].depth = 1 + 50 * i;
		pair_open(&p[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(p); i++) {
		exercise(&p[i]);
		pair_close(&p[i]);
	}
}

const struct test qp_tests[] = {
	{ "qp.within-limits", within_limits, ALL },
	{ "qp.all-limits-at-once", all_limits_at_once, ADAPTERS },
	{ "qp.one-way", one_way, ERDMA_ROCE | ERDMA_COMPAT },
	{ "qp.unsupported-type", unsupported_type, ADAPTERS | SIW },
	{ "qp.states", states, ALL },
	{ "qp.bad-transitions", bad_transitions, ROCE },
	{ "qp.query-after-modify", query_after_modify, ROCE },
	{ "qp.reset-and-reuse", reset_and_reuse, FULL_IB | OURS_ROCE },
	{ "qp.destroy-with-completions", destroy_with_completions, ADAPTERS },
	{ "qp.crosswise-cqs", crosswise_cqs, ROCE },
	{ "qp.many-pairs", many_pairs, ALL },
	{}
};
