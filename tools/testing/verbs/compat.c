// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Where erdma in compat_mode differs from a RoCE adapter, and from itself without that mode. */
#include "pair.h"

#define VLAN		"compat.7"
#define VLAN_ADDR	"198.51.100.7"

static int try_state(struct ibv_qp *qp, enum ibv_qp_state state)
{
	struct ibv_qp_attr attr = { .qp_state = state };

	return ibv_modify_qp(qp, &attr, IBV_QP_STATE);
}

static int try_step(struct ibv_qp *qp, struct ibv_qp_attr attr, enum ibv_qp_state state)
{
	attr.qp_state = state;
	return ibv_modify_qp(qp, &attr, roce_step_mask(IBV_QPT_RC, state));
}

/* A program that is written for RoCE gives the sink of a read no remote right. */
static void read_sink(void)
{
	struct pair p = {};
	struct ibv_mr *sink;
	struct op op;

	pair_open(&p);
	sink = must(ibv_reg_mr(p.pd, p.a.buf, 4096, IBV_ACCESS_LOCAL_WRITE));
	op_init(&op, &p.a, IBV_WR_RDMA_READ, 10, 100, 3000);
	op.sge[0].lkey = sink->lkey;
	expect_done(&p.a, post(&p.a, &op), IBV_WC_RDMA_READ);
	arrived(&p.a, 10, 100, 3000);
	pair_close(&p);
}

static void receives_in_rtr(void)
{
	struct pair p = {};

	pair_alloc(&p);
	roce_create(&p);
	roce_start(p.a.qp, roce_attr(&p, &p.a));
	expect_ok(try_step(p.b.qp, roce_attr(&p, &p.b), IBV_QPS_INIT));
	expect_ok(try_step(p.b.qp, roce_attr(&p, &p.b), IBV_QPS_RTR));
	expect_eq(query_qp(p.b.qp).qp_state, IBV_QPS_RTR);
	send_one(&p.a, 0, 0, 64);
	pair_close(&p);
}

static void reset_before_use(void)
{
	struct pair p = {};

	pair_alloc(&p);
	roce_create(&p);
	expect_ok(try_step(p.a.qp, roce_attr(&p, &p.a), IBV_QPS_INIT));
	set_state(p.a.qp, IBV_QPS_RESET);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_RESET);
	roce_join(&p);
	exercise(&p);
	pair_close(&p);
}

static void reset_stops(void)
{
	struct pair p = {};
	uint64_t recv;

	pair_open(&p);
	recv = post_recv(&p.a, 0, 64);
	set_state(p.a.qp, IBV_QPS_RESET);
	expect_status(&p.a, recv, IBV_WC_WR_FLUSH_ERR);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_ERR);
	expect_eq(try_step(p.a.qp, roce_attr(&p, &p.a), IBV_QPS_INIT), EINVAL);
	pair_close(&p);
}

static void no_drain(void)
{
	struct pair p = {};

	pair_open(&p);
	expect_eq(try_state(p.a.qp, IBV_QPS_SQD), EOPNOTSUPP);
	exercise(&p);
	pair_close(&p);
}

static void cm_refuses(const char *addr)
{
	struct pair p = { .addr = addr };

	pair_alloc(&p);
	cm_listen(&p, 1);
	cm_resolve(&p, rdma_get_local_addr(p.listener));
	expect(rdma_connect(p.a.id, &(struct rdma_conn_param){}));
	expect_eq(errno, EAFNOSUPPORT);
	pair_close(&p);
}

static void cm_refuses_ipv6(void)
{
	cm_refuses(env("ADDR6"));
}

static void cm_refuses_vlan(void)
{
	struct ibv_gid_entry entry;

	shell("ip link add link $NETDEV name " VLAN " up type vlan id 7");
	shell("ip address add " VLAN_ADDR "/24 dev " VLAN);
	wait_until(find_gid(VLAN_ADDR, &entry) >= 0);
	cm_refuses(VLAN_ADDR);
	shell("ip link delete " VLAN);
}

static uint64_t refusals(void)
{
	return read_sum("/sys/class/infiniband/%s/ports/1/hw_counters/refused_manual_connects",
			env("DEV"));
}

static void refused_without(void)
{
	uint64_t before = refusals();
	struct pair p = {};

	pair_alloc(&p);
	roce_create(&p);
	set_state(p.a.qp, IBV_QPS_INIT);
	set_state(p.a.qp, IBV_QPS_RTR);
	expect_eq(try_state(p.a.qp, IBV_QPS_RTS), EINVAL);
	wait_until(refusals() == before + 1);
	pair_close(&p);
}

const struct test compat_tests[] = {
	{ "compat.read-sink", read_sink, ERDMA_COMPAT },
	{ "compat.receives-in-rtr", receives_in_rtr, ERDMA_COMPAT },
	{ "compat.reset-before-use", reset_before_use, ERDMA_COMPAT },
	{ "compat.reset-stops", reset_stops, ERDMA_COMPAT },
	{ "compat.no-drain", no_drain, ERDMA_COMPAT },
	{ "compat.cm-refuses-ipv6", cm_refuses_ipv6, ERDMA_COMPAT },
	{ "compat.cm-refuses-vlan", cm_refuses_vlan, ERDMA_COMPAT },
	{ "no-compat.refused", refused_without, ERDMA_IWARP },
	{}
};
