// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What our providers add, except for windows and datagrams, and what they must refuse. */
#include <netinet/in.h>

#include "mr.h"

#define SIZE		(8 * PAGE)
#define KERNEL_PORT	18600
#define MESSAGE_LEN	64

static struct region new_region(struct pair *p, int access)
{
	uint8_t *mem = small_pages(SIZE);

	return (struct region){ must(ibv_reg_mr(p->pd, mem, SIZE, access)), mem, (uintptr_t)mem };
}

static void reregisters(void)
{
	struct ibv_pd *other = must(ibv_alloc_pd(ctx));
	struct pair p = {};
	struct region r;
	uint8_t *old;

	pair_open(&p);
	r = new_region(&p, IBV_ACCESS_LOCAL_WRITE);
	expect_ok(ibv_rereg_mr(r.mr, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0, ACCESS_RW));
	probe_all(&p, &r, SIZE);

	old = r.mem;
	r.mem = small_pages(2 * SIZE) + 100;
	r.iova = (uintptr_t)r.mem;
	expect_ok(ibv_rereg_mr(r.mr, IBV_REREG_MR_CHANGE_TRANSLATION, NULL, r.mem, SIZE + 1, 0));
	probe_all(&p, &r, SIZE + 1);
	expect_key_refused(p.pd, r.mr->rkey, (uintptr_t)old, IBV_WR_RDMA_WRITE);

	expect_ok(ibv_rereg_mr(r.mr, IBV_REREG_MR_CHANGE_PD, other, NULL, 0, 0));
	expect_key_refused(p.pd, r.mr->rkey, r.iova, IBV_WR_RDMA_WRITE);
	expect_ok(ibv_rereg_mr(r.mr, IBV_REREG_MR_CHANGE_PD, p.pd, NULL, 0, 0));

	expect_eq(ibv_rereg_mr(r.mr, IBV_REREG_MR_CHANGE_TRANSLATION, NULL, (void *)PAGE, PAGE, 0),
		  IBV_REREG_MR_ERR_CMD);
	expect_eq(errno, EFAULT);
	probe_all(&p, &r, SIZE + 1);
	expect_ok(ibv_dereg_mr(r.mr));
	expect_ok(ibv_dealloc_pd(other));
	pair_close(&p);
}

static void reconnect(struct pair *p)
{
	set_state(p->a.qp, IBV_QPS_RESET);
	set_state(p->b.qp, IBV_QPS_RESET);
	roce_join(p);
}

static void expect_send_fails(struct pair *p)
{
	post_op(&p->a, IBV_WR_SEND, 0, 0, 64);
	expect(next_wc(p->a.cq).status != IBV_WC_SUCCESS);
	expect_buffers(p);
}

/*
 * These are the steps of pyverbs' test_mr_rereg_pd and test_mr_rereg_addr. Those
 * insist on a status of the failed send that erdma does not have.
 */
static void reregisters_and_recovers(void)
{
	struct ibv_pd *other = must(ibv_alloc_pd(ctx));
	struct pair p = {};

	pair_open(&p);
	exercise(&p);
	expect_ok(ibv_rereg_mr(p.b.mr, IBV_REREG_MR_CHANGE_PD, other, NULL, 0, 0));
	post_recv(&p.b, 0, 64);
	expect_send_fails(&p);
	reconnect(&p);
	expect_ok(ibv_rereg_mr(p.b.mr, IBV_REREG_MR_CHANGE_PD, p.pd, NULL, 0, 0));
	exercise(&p);

	post_recv(&p.b, 0, 64);
	p.b.buf = memcpy(map_pages(p.size), p.b.want, p.size);
	expect_ok(ibv_rereg_mr(p.b.mr, IBV_REREG_MR_CHANGE_TRANSLATION, NULL, p.b.buf, p.size, 0));
	expect_send_fails(&p);
	reconnect(&p);
	exercise(&p);
	pair_close(&p);
}

/* Lets both senders complete @count writes in turn, and polls none of them. */
static void leave_completions(struct pair *p, struct pair *q, uint64_t *kept, int count)
{
	for (int i = 0; i < count; i++) {
		post_op(&p->a, IBV_WR_RDMA_WRITE, 0, 0, 0);
		kept[i] = post_op(&q->a, IBV_WR_RDMA_WRITE, 0, 0, 0);
	}
	usleep(QUIET_MS * 1000);
}

/* A reset takes a QP's completions out of a shared CQ, wherever in its ring they are. */
static void reset_spares_others(void)
{
	struct pair p = {}, q = {};
	struct ibv_cq *unused;
	uint64_t kept[11];

	pair_open(&p);
	pair_alloc(&q);
	unused = q.a.cq;
	q.a.cq = p.a.cq;
	roce_join(&q);

	for (int round = 0; round < 8; round++) {
		leave_completions(&p, &q, kept, ARRAY_SIZE(kept));
		reconnect(&p);
		for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
			expect_done(&q.a, kept[i], IBV_WC_RDMA_WRITE);
		exercise(&p);
	}
	expect_no_wc(p.a.cq);
	exercise(&q);
	q.a.cq = unused;
	pair_close(&q);
	pair_close(&p);
}

static void kernels_errno(void)
{
	struct pair p = {};

	expect(!ibv_create_cq(ctx, 64, NULL, NULL, ctx->num_comp_vectors));
	expect_eq(errno, EINVAL);
	pair_open(&p);
	expect_eq(ibv_destroy_cq(p.a.cq), EBUSY);
	expect_eq(errno, EBUSY);
	exercise(&p);
	pair_close(&p);
}

static void errno_of_large_qp(void)
{
	struct ibv_qp_init_attr attr;
	struct pair p = {};

	pair_alloc(&p);
	attr = pair_qp_attr(&p, &p.a);
	attr.cap.max_recv_sge = limits.max_sge + 1;
	errno = 0;
	expect(!ibv_create_qp(p.pd, &attr));
	expect_eq(errno, EINVAL);
	pair_close(&p);
}

static void connect_to_kernel(struct pair *p)
{
	struct sockaddr_storage to = parse_addr(p->addr);

	((struct sockaddr_in *)&to)->sin_port = htons(KERNEL_PORT);
	cm_resolve(p, (struct sockaddr *)&to);
	cm_connect(p, NULL, 0);
	cm_skip(p, RDMA_CM_EVENT_ESTABLISHED);
}

static struct ibv_wc read_from_kernel(struct pair *p, const uint64_t offer[2])
{
	struct op op;

	op_init(&op, &p->a, IBV_WR_RDMA_READ, 1024, 0, MESSAGE_LEN);
	op.wr.wr.rdma.rkey = offer[0];
	op.wr.wr.rdma.remote_addr = offer[1];
	post(&p->a, &op);
	return next_wc(p->a.cq);
}

/* The case program/invalidates of the kernel test module checks the data and the key. */
static void send_with_invalidate(void)
{
	struct pair p = {};
	uint64_t offer[2];
	struct op ops[2];

	pair_alloc(&p);
	connect_to_kernel(&p);
	post_recv(&p.a, 0, sizeof(offer));
	post_op(&p.a, IBV_WR_SEND, 0, 0, 0);
	expect_ok(next_wc(p.a.cq).status);
	expect_ok(next_wc(p.a.cq).status);
	memcpy(offer, p.a.buf, sizeof(offer));

	/* The fence holds the send back until the read in the same list has its data. */
	op_init(&ops[0], &p.a, IBV_WR_RDMA_READ, 1024, 0, MESSAGE_LEN);
	ops[0].wr.wr.rdma.rkey = offer[0];
	ops[0].wr.wr.rdma.remote_addr = offer[1];
	op_init(&ops[1], &p.a, IBV_WR_SEND_WITH_INV, 1024, 0, MESSAGE_LEN);
	ops[1].wr.invalidate_rkey = offer[0];
	ops[1].wr.send_flags |= IBV_SEND_FENCE;
	op_chain(ops, 2);
	post(&p.a, ops);
	expect_done(&p.a, ops[0].wr.wr_id, IBV_WC_RDMA_READ);
	expect_done(&p.a, ops[1].wr.wr_id, IBV_WC_SEND);

	expect_done(&p.a, post_recv(&p.a, 0, sizeof(offer)), IBV_WC_RECV);
	expect(read_from_kernel(&p, offer).status != IBV_WC_SUCCESS);
	rdma_disconnect(p.a.id);
}

static void expect_unsupported(const void *object)
{
	expect(!object);
	expect_eq(errno, EOPNOTSUPP);
}

static void no_window(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));

	expect_unsupported(ibv_alloc_mw(pd, IBV_MW_TYPE_1));
	expect_ok(ibv_dealloc_pd(pd));
}

/* The PD can go only if no handle is left behind in the kernel. */
static void no_address_handle(void)
{
	struct ibv_ah_attr attr = { .port_num = 1 };
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));

	if (device_is(ROCE))
		attr = route_to(env("ADDR"));
	expect_unsupported(ibv_create_ah(pd, &attr));
	expect_ok(ibv_dealloc_pd(pd));
}

static void no_reregistration(void)
{
	struct pair p = {};

	pair_open(&p);
	expect_eq(ibv_rereg_mr(p.b.mr, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0, 0),
		  IBV_REREG_MR_ERR_CMD);
	expect_eq(errno, EOPNOTSUPP);
	exercise(&p);
	pair_close(&p);
}

static void no_dmabuf(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	uint8_t *mem;
	int fd = export_dmabuf(SIZE, &mem);

	expect_unsupported(ibv_reg_dmabuf_mr(pd, 0, SIZE, 0, fd, ACCESS_RW));
	expect_ok(ibv_dealloc_pd(pd));
}

const struct test added_tests[] = {
	{ "added.rereg", reregisters, ADAPTERS },
	{ "added.rereg-and-recover", reregisters_and_recovers, ERDMA_ROCE | BNXT },
	{ "added.reset-spares-others", reset_spares_others, ERDMA_ROCE },
	{ "added.errno", kernels_errno, ERDMA },
	{ "added.errno-of-qp", errno_of_large_qp, BNXT },
	{ "to-kernel.send-with-invalidate", send_with_invalidate, ADAPTERS },
	/* The script knows where these have to be refused. */
	{ "refused.window", no_window, ADAPTERS },
	{ "refused.address-handle", no_address_handle, ERDMA },
	{ "refused.rereg", no_reregistration, ADAPTERS },
	{ "refused.dmabuf", no_dmabuf, ERDMA },
	{}
};
