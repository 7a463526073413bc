// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory windows: a peer reaches what is bound, and nothing else. */
#include "binder.h"

#define SIZE		(16 * PAGE)
#define START		(3 * PAGE + 77)
#define LENGTH		(5 * PAGE)
#define BINDABLE	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND)
#define REMOTE_RW	(IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE)

/* An MR with no remote rights of its own, and a window that is to show @to of it. */
struct scene {
	struct ibv_pd *pd;
	struct binder binder;
	uint8_t *mem;
	struct ibv_mw mw;
	struct ibv_mw_bind_info to;
};

static void prepare(struct scene *s, enum ibv_mw_type type, int mr_access)
{
	s->pd = must(ibv_alloc_pd(ctx));
	binder_open(&s->binder, s->pd, false);
	s->mem = small_pages(SIZE);
	s->mw = window_alloc(s->pd, type);
	s->to = (struct ibv_mw_bind_info){
		must(ibv_reg_mr(s->pd, s->mem, SIZE, mr_access)),
		(uintptr_t)s->mem + START, LENGTH, REMOTE_RW
	};
}

static int bind_window(struct scene *s)
{
	return window_bind(&s->binder, &s->mw, s->to);
}

static void expect_open(struct scene *s, struct pair *from)
{
	struct region r = {
		&(struct ibv_mr){ .rkey = s->mw.rkey }, (uint8_t *)s->to.addr,
		s->to.mw_access_flags & IBV_ACCESS_ZERO_BASED ? 0 : s->to.addr
	};

	probe_all(from, &r, s->to.length);
	expect(all_bytes(s->mem, SIZE, 0));
}

/* To the binder's peer, which does not survive it. */
static void expect_shut(struct scene *s)
{
	struct pair *p = &s->binder.peer;
	struct op op;

	op_init(&op, &p->a, IBV_WR_RDMA_WRITE, 0, 0, 8);
	op.wr.wr.rdma.remote_addr = s->to.addr;
	op.wr.wr.rdma.rkey = s->mw.rkey;
	expect_refused(p, &op, IBV_WC_REM_ACCESS_ERR);
	expect(all_bytes(s->mem, SIZE, 0));
}

static void advertised(void)
{
	expect(limits.device_cap_flags & IBV_DEVICE_MEM_WINDOW);
	expect(limits.device_cap_flags & IBV_DEVICE_MEM_WINDOW_TYPE_2B);
	expect(limits.max_mw > 0);
}

/* It serves every QP of its PD, and each bind replaces the one before. */
static void type_1(void)
{
	struct pair other = {};
	struct scene s;
	uint32_t old_key;

	prepare(&s, IBV_MW_TYPE_1, BINDABLE);
	other.pd = s.pd;
	pair_open(&other);
	expect_key_refused(s.pd, s.mw.rkey, s.to.addr, IBV_WR_RDMA_READ);
	expect_ok(bind_window(&s));
	expect_open(&s, &s.binder.peer);
	expect_open(&s, &other);
	expect_key_refused(s.pd, s.mw.rkey, s.to.addr - 1, IBV_WR_RDMA_WRITE);
	expect_key_refused(s.pd, s.mw.rkey, s.to.addr + LENGTH - 7, IBV_WR_RDMA_WRITE);
	expect_key_refused(NULL, s.mw.rkey, s.to.addr, IBV_WR_RDMA_WRITE);

	old_key = s.mw.rkey;
	s.to.addr += PAGE;
	expect_ok(bind_window(&s));
	expect_open(&s, &other);
	expect_key_refused(s.pd, old_key, s.to.addr, IBV_WR_RDMA_WRITE);

	s.to.mw_access_flags = IBV_ACCESS_REMOTE_READ;
	expect_ok(bind_window(&s));
	expect_shut(&s);
	window_free(&s.mw);
	expect_key_refused(s.pd, s.mw.rkey, s.to.addr, IBV_WR_RDMA_READ);
}

/* It serves only the QP that bound it, until that invalidates it. */
static void type_2(void)
{
	struct scene s;

	prepare(&s, IBV_MW_TYPE_2, BINDABLE);
	expect_ok(bind_window(&s));
	expect_open(&s, &s.binder.peer);
	expect_key_refused(s.pd, s.mw.rkey, s.to.addr, IBV_WR_RDMA_READ);
	expect_ok(window_invalidate(&s.binder, &s.mw));

	s.to.mw_access_flags |= IBV_ACCESS_ZERO_BASED;
	expect_ok(bind_window(&s));
	expect_open(&s, &s.binder.peer);
	expect_ok(window_invalidate(&s.binder, &s.mw));

	s.to.addr = 0;
	expect_shut(&s);
	window_free(&s.mw);
}

/* Only a window that is invalid can be bound again. */
static void send_invalidates(void)
{
	struct scene s;

	prepare(&s, IBV_MW_TYPE_2, BINDABLE);
	binder_open(&s.binder, s.pd, true);
	expect_ok(bind_window(&s));
	window_invalidate_by_send(&s.binder, &s.mw);
	expect_ok(bind_window(&s));
}

/* The adapter can judge these only if the driver has told it kinds, PDs and rights. */
static void bad_binds(void)
{
	struct scene s;

	prepare(&s, IBV_MW_TYPE_1, IBV_ACCESS_LOCAL_WRITE);
	expect_eq(bind_window(&s), BAD_KEY_OPERATION);

	prepare(&s, IBV_MW_TYPE_1, IBV_ACCESS_MW_BIND);
	expect_eq(bind_window(&s), BAD_KEY_OPERATION);

	prepare(&s, IBV_MW_TYPE_1, BINDABLE);
	s.mw = window_alloc(must(ibv_alloc_pd(ctx)), IBV_MW_TYPE_1);
	expect_eq(bind_window(&s), BAD_KEY_OPERATION);

	prepare(&s, IBV_MW_TYPE_1, BINDABLE);
	expect_ok(bind_window(&s));
	expect_eq(window_invalidate(&s.binder, &s.mw), BAD_KEY_OPERATION);

	prepare(&s, IBV_MW_TYPE_2, BINDABLE);
	expect_ok(bind_window(&s));
	expect_eq(bind_window(&s), BAD_KEY_OPERATION);
}

static void holds_its_mr(void)
{
	struct scene s;
	size_t pinned;

	prepare(&s, IBV_MW_TYPE_1, BINDABLE);
	pinned = pinned_bytes();
	expect_ok(bind_window(&s));
	expect_eq(ibv_dereg_mr(s.to.mr), EBUSY);
	expect_eq(rereg_access(s.to.mr, 0), EBUSY);
	expect_open(&s, &s.binder.peer);

	s.to.length = 0;
	expect_ok(bind_window(&s));
	expect_ok(ibv_dereg_mr(s.to.mr));
	expect_eq(pinned_bytes(), pinned - SIZE);
	expect_shut(&s);
}

/* The MR is the newer object, so ib_core comes to it first. */
static void bound_at_close(void)
{
	struct scene s;

	ctx = must(ibv_open_device(ctx->device));
	prepare(&s, IBV_MW_TYPE_2, BINDABLE);
	expect_ok(bind_window(&s));
	expect_ok(munmap(s.binder.doorbell, PAGE));
	expect_ok(ibv_destroy_qp(s.binder.peer.a.qp));
	s.binder.peer.a.qp = NULL;
	pair_close(&s.binder.peer);
	expect_ok(ibv_close_device(ctx));
	wait_until(!pinned_bytes());
}

const struct test window_tests[] = {
	{ "window.advertised", advertised, BNXT },
	{ "window.type-1", type_1, BNXT },
	{ "window.type-2", type_2, BNXT },
	{ "window.send-invalidates", send_invalidates, BNXT },
	{ "window.bad-binds", bad_binds, BNXT },
	{ "window.holds-its-mr", holds_its_mr, BNXT },
	{ "window.bound-at-close", bound_at_close, BNXT },
	{}
};
