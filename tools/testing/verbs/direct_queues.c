// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* bnxt_re's doorbell regions, and queues that a program sizes and places. */
#include "direct.h"
#include "mr.h"

/* Enough for every ring but a static SQ to wrap, and the smaller ones often. */
#define MESSAGES	90
#define FEW_MESSAGES	20

struct dbr {
	uint32_t handle;
	struct bnxt_re_db_region page;
	uint64_t key;
};

static struct dbr new_region(struct direct *d)
{
	struct dbr r;
	struct ib_uverbs_attr attrs[] = {
		attr(BNXT_RE_ALLOC_DBR_HANDLE, 0, 0),
		OUT(BNXT_RE_ALLOC_DBR_ATTR, r.page),
		OUT(BNXT_RE_ALLOC_DBR_OFFSET, r.key),
	};

	memset(&r, 0xff, sizeof(r));
	expect_ok(raw_method(&d->raw, BNXT_RE_OBJECT_DBR, BNXT_RE_METHOD_DBR_ALLOC, attrs,
			     ARRAY_SIZE(attrs)));
	expect_eq(r.page.reserved | r.page.reserved2, 0);
	r.handle = attrs[0].data;
	return r;
}

static int free_region(struct direct *d, const struct dbr *r)
{
	struct ib_uverbs_attr handle = attr(BNXT_RE_FREE_DBR_HANDLE, 0, r->handle);

	return raw_method(&d->raw, BNXT_RE_OBJECT_DBR, BNXT_RE_METHOD_DBR_FREE, &handle, 1);
}

static void start_in_region(struct direct *d, struct direct_qp *qp, const struct dbr *r)
{
	qp->region = &r->handle;
	qp->doorbell = must(raw_map(&d->raw, r->key, PAGE, PROT_WRITE));
	direct_start(d, qp);
}

/* The model takes a QP's doorbells only on the page that it was made with. */
static void regions(void)
{
	struct direct_qp qps[2] = {};
	struct dbr r[2];
	struct direct d;

	direct_open(&d);
	for (size_t i = 0; i < ARRAY_SIZE(r); i++) {
		r[i] = new_region(&d);
		expect(r[i].page.dpi != d.pd.dpi);
		expect_strict_map(&d.raw, r[i].key, PROT_WRITE);
		start_in_region(&d, &qps[i], &r[i]);
		direct_exchange(&d, &qps[i], 2);
	}
	expect(r[0].page.dpi != r[1].page.dpi);

	expect_eq(free_region(&d, &r[0]), EBUSY);
	direct_exchange(&d, &qps[0], 1);
	expect_ok(direct_destroy_qp(&d, &qps[0]));
	expect_ok(free_region(&d, &r[0]));
	expect(!raw_map(&d.raw, r[0].key, PAGE, PROT_WRITE));
	expect(direct_qp(&d, &qps[0]));

	/* The page is still mapped here, so nobody else may get it. */
	expect(new_region(&d).page.dpi != r[0].page.dpi);
}

static uint32_t default_page(struct direct *d)
{
	struct bnxt_re_db_region page;
	struct ib_uverbs_attr out = OUT(BNXT_RE_DEFAULT_DBR_ATTR, page);

	expect_ok(raw_method(&d->raw, BNXT_RE_OBJECT_DEFAULT_DBR, BNXT_RE_METHOD_GET_DEFAULT_DBR,
			     &out, 1));
	return page.dpi;
}

static void default_region(void)
{
	struct direct d;

	direct_open(&d);
	expect_eq(default_page(&d), d.pd.dpi);
}

/* With one entry more or less in the adapter, the rings would part at their ends. */
static void exact_sizes(void)
{
	struct direct_cq cq = { .exact = true };
	struct direct_qp qp = { .cq = &cq, .table_entries = DIRECT_SLOTS / 2 };
	struct direct d;

	direct_open(&d);
	qp.exact = d.variable;
	expect_ok(direct_cq(&d, &cq));
	direct_start(&d, &qp);
	direct_exchange(&d, &qp, MESSAGES);
}

/* By asking for its doorbell, a program shows that it fills in the whole request. */
static void bad_sizes(void)
{
	struct direct_cq cq = {};
	struct direct_qp qp = { .cq = &cq, .exact = true };
	struct direct d;

	direct_open(&d);
	default_page(&d);
	expect_ok(direct_cq(&d, &cq));
	expect_eq(direct_qp(&d, &qp), d.variable ? EINVAL : EOPNOTSUPP);
	qp.table_entries = DIRECT_SLOTS;
	expect_eq(direct_qp(&d, &qp), d.variable ? EINVAL : EOPNOTSUPP);
	qp.table_entries = DIRECT_SLOTS / 4;
	qp.other_flags = 1 << 20;
	expect_eq(direct_qp(&d, &qp), EOPNOTSUPP);
	qp.other_flags = 0;
	expect_eq(direct_qp(&d, &qp), d.variable ? 0 : EOPNOTSUPP);
}

/* Each ring in turn gets a description that is too short, unaligned or unknown. */
static void expect_bad_buffers_refused(struct direct *d, struct direct_qp *qp)
{
	struct ring *rings[] = { &qp->sq, &qp->rq, &qp->cq->ring };

	for (size_t i = 0; i < ARRAY_SIZE(rings); i++) {
		const struct buffer_desc good = rings[i]->desc;
		struct buffer_desc bad[] = { good, good, good, good };

		bad[0].length = 64;
		bad[1].addr += 64;
		bad[1].length -= 64;
		bad[2].flags = 1;
		bad[3].type = 99;
		for (size_t j = 0; j < ARRAY_SIZE(bad); j++) {
			rings[i]->desc = bad[j];
			expect_eq(rings[i] == &qp->cq->ring ? direct_cq(d, qp->cq) :
							      direct_qp(d, qp), EINVAL);
		}
		rings[i]->desc = good;
	}
}

/* Three rings in the memory that @cpu and @desc give. */
static void use_described(uint8_t *cpu, struct buffer_desc desc)
{
	struct direct_cq cq = {};
	struct direct_qp qp = { .cq = &cq };
	struct ring *rings[] = { &cq.ring, &qp.sq, &qp.rq };
	struct direct d;

	desc.length = RING_BYTES;
	for (size_t i = 0; i < ARRAY_SIZE(rings); i++, desc.addr += RING_BYTES)
		*rings[i] = (struct ring){ cpu + i * RING_BYTES, desc };

	direct_open(&d);
	expect_ok(direct_cq(&d, &cq));
	expect_bad_buffers_refused(&d, &qp);
	direct_start(&d, &qp);
	if (desc.type == BUFFER_DMABUF)
		expect_ok(close(desc.fd));
	direct_exchange(&d, &qp, FEW_MESSAGES);
}

static void described_queues(void)
{
	uint8_t *cpu = map_pages(3 * RING_BYTES);

	use_described(cpu, (struct buffer_desc){ BUFFER_VA, .addr = (uintptr_t)cpu });
}

static void dmabuf_queues(void)
{
	uint8_t *cpu;
	int fd = export_dmabuf(PAGE + 3 * RING_BYTES, &cpu);

	use_described(cpu + PAGE, (struct buffer_desc){ BUFFER_DMABUF, fd, .addr = PAGE });
}

/* Returns the page's mmap offset. @by is two attributes, or one. */
static uint64_t toggle_key(struct direct *d, const struct ib_uverbs_attr *by, size_t n)
{
	uint32_t offset, len;
	uint64_t key;
	struct ib_uverbs_attr attrs[6] = {
		attr(BNXT_RE_TOGGLE_MEM_HANDLE, 0, 0),
		OUT(BNXT_RE_TOGGLE_MEM_MMAP_PAGE, key),
		OUT(BNXT_RE_TOGGLE_MEM_MMAP_OFFSET, offset),
		OUT(BNXT_RE_TOGGLE_MEM_MMAP_LENGTH, len),
	};

	memcpy(attrs + 4, by, n * sizeof(*by));
	expect_ok(raw_method(&d->raw, BNXT_RE_OBJECT_GET_TOGGLE_MEM, BNXT_RE_METHOD_GET_TOGGLE_MEM,
			     attrs, 4 + n));
	return key;
}

static void expect_same_toggle(struct direct *d, uint64_t type, uint32_t id, uint16_t by,
			       uint32_t handle)
{
	const struct ib_uverbs_attr by_handle = attr(by, 0, handle), by_id[] = {
		attr(BNXT_RE_TOGGLE_MEM_TYPE, sizeof(type), type),
		attr(BNXT_RE_TOGGLE_MEM_RES_ID, sizeof(id), id),
	};

	expect_eq(toggle_key(d, &by_handle, 1), toggle_key(d, by_id, ARRAY_SIZE(by_id)));
}

static void toggle_by_handle(void)
{
	const struct bnxt_re_srq_req memory = { .srqva = (uintptr_t)map_pages(RING_BYTES) };
	struct ib_uverbs_create_srq req = { .max_wr = DIRECT_RECVS, .max_sge = 1 };
	struct ib_uverbs_create_srq_resp resp;
	struct bnxt_re_srq_resp srq;
	struct direct_cq cq = {};
	struct direct d;

	direct_open(&d);
	expect(d.context.comp_mask & BNXT_RE_UCNTX_CMASK_TOGGLE_MEM_UOBJ_SUPPORT);
	req.pd_handle = d.raw.pd;
	expect_ok(direct_cq(&d, &cq));
	expect_ok(direct_command(&d, IB_USER_VERBS_CMD_CREATE_SRQ, UDATA(&req, &resp),
				 UDATA(&memory, &srq)));
	expect_same_toggle(&d, BNXT_RE_CQ_TOGGLE_MEM, cq.id, BNXT_RE_TOGGLE_MEM_CQ_HANDLE,
			   cq.handle);
	expect_same_toggle(&d, BNXT_RE_SRQ_TOGGLE_MEM, srq.srqid, BNXT_RE_TOGGLE_MEM_SRQ_HANDLE,
			   resp.srq_handle);
}

/* Driver data that a verb does not know must be zero, and its reply is zeroed. */
static void expect_robust(struct direct *d, uint32_t command, struct udata core, size_t known)
{
	uint64_t in[2] = { 0, 1 }, out[8];

	expect_eq(direct_command(d, command, core, UDATA(&in, &out)), EOPNOTSUPP);
	in[1] = 0;
	memset(out, 0xff, sizeof(out));
	expect_ok(direct_command(d, command, core, UDATA(&in, &out)));
	expect(all_bytes((uint8_t *)out + known, sizeof(out) - known, 0));
}

static void unknown_driver_data(void)
{
	const uint32_t extended = IB_USER_VERBS_CMD_FLAG_EXTENDED;
	const struct ib_uverbs_ex_query_device query = {};
	const struct ib_uverbs_alloc_pd pd = {};
	struct ib_uverbs_ex_modify_qp modify = {
		.base = { .attr_mask = IBV_QP_STATE, .qp_state = IBV_QPS_ERR },
	};
	struct ib_uverbs_ex_query_device_resp resp;
	struct direct_qp qp = {};
	struct direct d;

	direct_open(&d);
	direct_start(&d, &qp);
	modify.base.qp_handle = qp.handle;
	expect_robust(&d, IB_USER_VERBS_CMD_ALLOC_PD, UDATA(&pd, &resp), sizeof(d.pd));
	expect_robust(&d, extended | IB_USER_VERBS_EX_CMD_QUERY_DEVICE, UDATA(&query, &resp),
		      sizeof(struct bnxt_re_query_device_ex_resp));
	expect_robust(&d, extended | IB_USER_VERBS_EX_CMD_MODIFY_QP, UDATA(&modify, &resp), 0);
	expect_eq(direct_mr(&d, ACCESS_RW, (struct udata){ "unknown data", 12 }), EOPNOTSUPP);
}

/* A program arms its CQ without the kernel, which therefore cannot moderate it. */
static void no_moderation(void)
{
	const uint32_t command = IB_USER_VERBS_CMD_FLAG_EXTENDED | IB_USER_VERBS_EX_CMD_MODIFY_CQ;
	struct ib_uverbs_ex_modify_cq modify = {
		.attr_mask = IBV_CQ_ATTR_MODERATE,
		.attr = { .cq_count = 16, .cq_period = 100 },
	};
	struct direct_cq cq = {};
	struct direct d;

	direct_open(&d);
	expect_ok(direct_cq(&d, &cq));
	modify.cq_handle = cq.handle;
	expect_eq(direct_command(&d, command, (struct udata){ &modify, sizeof(modify) }, NO_UDATA),
		  EOPNOTSUPP);
}

/* The script asks the model how the two regions were registered. */
static void relaxed_ordering(void)
{
	struct direct_qp qp = {};
	struct direct d;

	direct_open(&d);
	expect_ok(direct_mr(&d, ACCESS_RW | IBV_ACCESS_RELAXED_ORDERING, NO_UDATA));
	direct_start(&d, &qp);
	direct_exchange(&d, &qp, 1);
}

const struct test direct_queue_tests[] = {
	{ "direct.regions", regions, BNXT },
	{ "direct.default-region", default_region, BNXT },
	{ "direct.exact-sizes", exact_sizes, BNXT },
	{ "direct.bad-sizes", bad_sizes, BNXT },
	{ "direct.described-queues", described_queues, BNXT },
	{ "direct.toggle-by-handle", toggle_by_handle, BNXT_P7 },
	{ "direct.unknown-driver-data", unknown_driver_data, BNXT },
	{ "direct.no-moderation", no_moderation, BNXT },
	{ "direct-dmabuf.queues", dmabuf_queues, BNXT },
	{ "direct-relaxed.ordering", relaxed_ordering, BNXT },
	{}
};
