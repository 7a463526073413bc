// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Bad and unusual input through erdma's user ABI. */
#include <rdma/erdma-abi.h>

#include "abi.h"

#define RW		(PROT_READ | PROT_WRITE)
/* With 32-byte entries, four for each send, each queue takes two pages. */
#define CQ_DEPTH	256
#define QP_CAP		((struct ibv_qp_cap){ 64, 256, 1, 1 })

/* A context with one of each object, and requests that would make another. */
struct user {
	struct raw raw;
	struct erdma_uresp_alloc_ctx context;
	struct erdma_ureq_create_cq cq_req;
	struct erdma_uresp_create_cq cq;
	struct erdma_ureq_create_qp qp_req;
	struct erdma_uresp_create_qp qp;
};

static int new_cq(struct user *u)
{
	return raw_cq(&u->raw, CQ_DEPTH, UDATA(&u->cq_req, &u->cq));
}

static int new_qp(struct user *u)
{
	return raw_qp(&u->raw, QP_CAP, UDATA(&u->qp_req, &u->qp));
}

static void start(struct user *u)
{
	uint64_t records = queue_memory(8 * KIB, RW);

	u->raw = raw_open();
	u->cq_req = (struct erdma_ureq_create_cq){
		records, queue_memory(8 * KIB, RW), 8 * KIB
	};
	u->qp_req = (struct erdma_ureq_create_qp){
		records + 16, queue_memory(16 * KIB, RW), 16 * KIB
	};
	expect_ok(raw_context(&u->raw, REPLY(&u->context)));
	expect_ok(raw_pd(&u->raw, (struct udata){}));
	expect_ok(new_cq(u));
	expect_ok(new_qp(u));
}

static void replies(void)
{
	struct user u;

	start(&u);
	expect_eq(u.context.dev_id, limits.vendor_part_id);
	expect_eq(u.context.pad, 0);
	expect_eq(u.context.sdb_offset, 0);
	expect_eq(u.cq.num_cqe, CQ_DEPTH);
	expect_eq(u.qp.num_sqe, 256);
	expect_eq(u.qp.num_rqe, 256);
	expect_eq(u.qp.rq_offset, 8 * KIB);
}

static void short_cq_buffer(void)
{
	struct user u;

	start(&u);
	u.cq_req.qbuf_len = 4 * KIB;
	expect_eq(new_cq(&u), EINVAL);
	u.cq_req.qbuf_len = 0;
	expect_eq(new_cq(&u), EINVAL);
}

static void short_qp_buffer(void)
{
	struct user u;

	start(&u);
	u.qp_req.qbuf_len--;
	expect_eq(new_qp(&u), EINVAL);
	u.qp_req.qbuf_len++;
	u.qp_req.qbuf_va = queue_memory(64 * KIB, RW) + 52 * KIB;
	expect_eq(new_qp(&u), EFAULT);
}

static void unaligned_buffer(void)
{
	struct user u;

	start(&u);
	u.cq_req.qbuf_va = queue_memory(32 * KIB, RW) + 4;
	u.qp_req.qbuf_va = u.cq_req.qbuf_va;
	expect_eq(new_cq(&u), EINVAL);
	expect_eq(new_qp(&u), EINVAL);
}

/* A QP has two records, so one in a page's last word spills over. */
static void bad_record(void)
{
	uint64_t page = queue_memory(2 * PAGE, RW);
	struct user u;

	start(&u);
	u.cq_req.db_record_va = page + 4;
	expect_eq(new_cq(&u), EINVAL);
	u.qp_req.db_record_va = page + 1;
	expect_eq(new_qp(&u), EINVAL);
	u.qp_req.db_record_va = page + PAGE - 8;
	expect_eq(new_qp(&u), EINVAL);
	u.qp_req.db_record_va = page + 2 * PAGE;
	expect_eq(new_qp(&u), EFAULT);
	u.qp_req.db_record_va = page + PAGE - 16;
	expect_ok(new_qp(&u));
}

static void read_only_cq(void)
{
	struct user u;

	start(&u);
	u.cq_req.qbuf_va = queue_memory(8 * KIB, PROT_READ);
	expect_eq(new_cq(&u), EFAULT);
}

static void maps(void)
{
	struct user u;

	start(&u);
	expect_strict_map(&u.raw, u.context.sdb, PROT_WRITE);
	expect_strict_map(&u.raw, u.context.rdb, PROT_WRITE);
	expect_strict_map(&u.raw, u.context.cdb, PROT_WRITE);
}

static void short_requests(void)
{
	struct user u;

	start(&u);
	expect_eq(raw_cq(&u.raw, CQ_DEPTH,
			 (struct udata){ &u.cq_req, 8, &u.cq, sizeof(u.cq) }),
		  EINVAL);
	expect_eq(raw_qp(&u.raw, QP_CAP,
			 (struct udata){ &u.qp_req, 8, &u.qp, sizeof(u.qp) }),
		  EINVAL);
}

/* No provider ever had these sizes, so refusing them is as good as cutting. */
static void short_replies(void)
{
	struct raw other = raw_open();
	struct user u;
	int err[3];

	start(&u);
	err[0] = raw_context(&other, (struct udata){ NULL, 0, &u.context, 16 });
	err[1] = raw_cq(&u.raw, CQ_DEPTH,
			(struct udata){ &u.cq_req, sizeof(u.cq_req), &u.cq, 4 });
	err[2] = raw_qp(&u.raw, QP_CAP,
			(struct udata){ &u.qp_req, sizeof(u.qp_req), &u.qp, 8 });
	for (size_t i = 0; i < ARRAY_SIZE(err); i++)
		expect(!err[i] || err[i] == EINVAL);
}

static void over_limits(void)
{
	struct user u;

	start(&u);
	u.qp_req.qbuf_len = 16 * MIB;
	u.qp_req.qbuf_va = queue_memory(u.qp_req.qbuf_len, RW);
	expect_limits_enforced(&u.raw, UDATA(&u.qp_req, &u.qp));
}

static void cq_depths(void)
{
	const uint32_t depths[] = { 0, limits.max_cqe + 1, UINT32_MAX };
	struct user u;

	start(&u);
	for (size_t i = 0; i < ARRAY_SIZE(depths); i++)
		expect_eq(raw_cq(&u.raw, depths[i], UDATA(&u.cq_req, &u.cq)),
			  EINVAL);
}

/* Here because only the ABI tells a process the adapter's id of a CQ. */
static void error_events(void)
{
	struct user u;

	start(&u);
	shell("model event cq %u; model event cq %u", u.cq.cq_id + 1, u.cq.cq_id);
	expect_raw_event(&u.raw, IBV_EVENT_CQ_ERR);
	shell("model event qp %u; model event qp %u", u.qp.qp_id + 1, u.qp.qp_id);
	expect_raw_event(&u.raw, IBV_EVENT_QP_FATAL);
}

const struct test abi_erdma_tests[] = {
	{ "abi.erdma-replies", replies, ERDMA },
	{ "abi.erdma-short-cq-buffer", short_cq_buffer, ERDMA },
	{ "abi.erdma-short-qp-buffer", short_qp_buffer, ERDMA },
	{ "abi.erdma-unaligned-buffer", unaligned_buffer, ERDMA },
	{ "abi.erdma-bad-record", bad_record, ERDMA },
	{ "abi.erdma-read-only-cq", read_only_cq, ERDMA },
	{ "abi.erdma-maps", maps, ERDMA },
	{ "abi.erdma-short-requests", short_requests, ERDMA },
	{ "abi.erdma-short-replies", short_replies, ERDMA },
	{ "abi.erdma-over-limits", over_limits, ERDMA },
	{ "abi.erdma-cq-depths", cq_depths, ERDMA },
	{ "model.erdma-error-events", error_events, ERDMA },
	{}
};
