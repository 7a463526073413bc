// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * One of each object, for the fault sweeps. A fault may end the case up to the
 * line "# made", and must not afterwards.
 */
#include "pair.h"

static void make_the_rest(struct pair *p)
{
	struct ibv_srq_init_attr init = { .attr = { .max_wr = 16, .max_sge = 1 } };
	struct ibv_ah_attr route = route_to(p->addr);
	struct ibv_srq *srq = must(ibv_create_srq(p->pd, &init));

	expect_ok(ibv_query_srq(srq, &init.attr));
	must(ibv_create_ah(p->pd, &route));
	expect_ok(ibv_resize_cq(p->a.cq, 256));
}

/* What the case leaves is destroyed by ib_core when the process ends. */
static void each_object(void)
{
	const size_t two_levels = 3 * MIB;
	struct pair p = {};

	pair_open(&p);
	must(ibv_reg_mr(p.pd, map_pages(two_levels), two_levels, 0));
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_RTS);
	if (device_is(FULL_IB))
		make_the_rest(&p);

	puts("# made");
	exercise(&p);
	pair_close(&p);
}

const struct test life_tests[] = {
	{ "life.each-object", each_object, ALL },
	{}
};
