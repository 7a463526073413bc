// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The device goes away under a process that holds queues and doorbell maps.
 * The calling script exports two shell functions: "unplug" removes the device,
 * and "doorbells" prints how many doorbells the adapter has seen.
 */
#include "pair.h"

static void expect_doorbells_cut_off(struct pair *p)
{
	shell("doorbells >/tmp/doorbells");
	post_op(&p->a, IBV_WR_RDMA_WRITE, 0, 0, 64);
	post_recv(&p->a, 0, 64);
	ibv_req_notify_cq(p->a.cq, 0);
	shell("[ $(doorbells) -eq $(</tmp/doorbells) ]");
}

static void while_in_use(void)
{
	struct ibv_port_attr port;
	struct pair p = {};

	pair_open(&p);
	exercise(&p);
	post_recv(&p.b, 0, 64);
	expect_ok(ibv_req_notify_cq(p.b.cq, 0));

	shell("unplug");
	await_async(IBV_EVENT_DEVICE_FATAL);
	expect_eq(ibv_query_port(ctx, 1, &port), EIO);
	expect(!ibv_alloc_pd(ctx));
	expect(!ibv_reg_mr(p.pd, p.a.buf, 64, 0));
	expect_doorbells_cut_off(&p);
	expect_buffers(&p);
}

const struct test unplug_tests[] = {
	{ "unplug.in-use", while_in_use, ADAPTERS },
	{}
};
