// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Failed allocations, the quarantine, doorbell records and stages. */
#include <erdma/adapter/dbrec.h>
#include <libhca/pagelist.h>
#include <libhca/stage.h>

#include "unit.h"

/* One of everything that the adapter can hold on to. */
struct holdings {
	struct hca_buf buf;
	struct hca_pagedbuf paged;
	struct hca_table deep, flat;
	struct erdma_dbrec kernel_rec, user_rec;
	struct erdma_dbpages dbpages;
};

static int acquire(struct holdings *h)
{
	static const struct hca_table_format format = { .shift = 4, .max_levels = 3 };
	static struct dma_pool records = { 8 };
	struct hca_pages pages;
	int err;

	*h = (struct holdings){};
	erdma_dbpages_init(&h->dbpages, NULL);
	err = hca_buf_alloc(adapter, &h->buf, 100) ?:
	      hca_pagedbuf_alloc(adapter, &h->paged, 5 * PAGE_SIZE, 12);
	if (err)
		return err;

	hca_pages_of_pagedbuf(&pages, &h->paged, 12);
	return hca_table_build(adapter, &h->deep, &pages, &format) ?:
	       hca_table_alloc_flat(adapter, &h->flat, 7) ?:
	       erdma_dbrec_alloc(&records, &h->kernel_rec) ?:
	       erdma_dbrec_pin(&h->dbpages, &h->user_rec, PAGE_SIZE, 8);
}

/* Twice, since the second time must do nothing. */
static void release(struct holdings *h, hca_hold_t hold)
{
	for (int i = 0; i < 2; i++) {
		erdma_dbrec_free(adapter, &h->user_rec, hold);
		erdma_dbrec_free(adapter, &h->kernel_rec, hold);
		hca_table_free(adapter, &h->flat, hold);
		hca_table_free(adapter, &h->deep, hold);
		hca_pagedbuf_free(adapter, &h->paged, hold);
		hca_buf_free(adapter, &h->buf, hold);
	}
	memset(h, 0xff, sizeof(*h));
}

static void each_allocation_fails(void)
{
	struct holdings h;
	int err, n = 0;

	do {
		shim.fail_in = ++n;
		err = acquire(&h);
		assert(!err == (shim.fail_in > 0));
		release(&h, HCA_RELEASED);
		assert(!shim.live);
	} while (err);
	assert(n > 14);
}

static void quarantine(void)
{
	struct holdings h;
	long held;
	u8 *cpu;

	assert(!acquire(&h));
	held = shim.live;
	cpu = h.buf.cpu;
	release(&h, HCA_HELD);
	/* Six notes and a hold on the device came, and the doorbell page's use count went. */
	assert(shim.live == held + 6 && !cpu[99]);
	/* The buffers, six nodes and a list of seven, a record and a page. */
	assert(counter(HCA_QUARANTINED_BYTES) ==
	       100 + 5 * PAGE_SIZE + 6 * 16 + 7 * 8 + 8 + PAGE_SIZE);

	hca_function_fenced(adapter);
	assert(!shim.live && !counter(HCA_QUARANTINED_BYTES));
	assert(!acquire(&h));
	release(&h, HCA_HELD);
}

/* The next binding finds what the last one had to leave to the function. */
static void never_fenced(void)
{
	struct hca_table table;
	__le64 *entries;

	assert(!hca_table_alloc_flat(adapter, &table, 8));
	entries = table.root.entries;
	hca_table_free(adapter, &table, HCA_HELD);
	adapter_unbind();
	assert(!entries[7] && shim.module_users == 1 && shim.messages == 1);

	adapter_bind();
	assert(counter(HCA_QUARANTINED_BYTES) == 64 && !shim.module_users);
	hca_quarantine_lift(adapter, HCA_HELD);
	assert(!shim.live && !counter(HCA_QUARANTINED_BYTES));
}

/* What is in doubt goes with the last doubt, unless something else holds it too. */
static void doubts(void)
{
	struct hca_buf buf;

	hca_doubt_begin(adapter);
	hca_doubt_begin(adapter);
	assert(!hca_buf_alloc(adapter, &buf, 1));
	hca_buf_free(adapter, &buf, HCA_IN_DOUBT);
	assert(!hca_buf_alloc(adapter, &buf, 2));
	hca_buf_free(adapter, &buf, HCA_IN_DOUBT | HCA_HELD);

	hca_doubt_end(adapter);
	shim_run_work();
	assert(counter(HCA_QUARANTINED_BYTES) == 3);
	hca_doubt_end(adapter);
	shim_run_work();
	assert(counter(HCA_QUARANTINED_BYTES) == 2);

	assert(!hca_buf_alloc(adapter, &buf, 4));
	hca_buf_free(adapter, &buf, HCA_IN_DOUBT);
	assert(counter(HCA_QUARANTINED_BYTES) == 2);
	hca_function_fenced(adapter);
}

static void records_share_pages(void)
{
	struct erdma_dbrec a, b, forked, bad;
	struct erdma_dbpages pages;

	erdma_dbpages_init(&pages, NULL);
	assert(erdma_dbrec_pin(&pages, &bad, 0x7004, 8) == -EINVAL);
	assert(erdma_dbrec_pin(&pages, &bad, 0x7ff8, 16) == -EINVAL);
	assert(!erdma_dbrec_pin(&pages, &a, 0x7008, 8));
	assert(!erdma_dbrec_pin(&pages, &b, 0x7ff0, 16));
	assert(offset_in_page(a.dbrec_dma) == 8);
	assert(b.dbrec_dma - a.dbrec_dma == 0xfe8);

	shim.mm = &pages;
	assert(!erdma_dbrec_pin(&pages, &forked, 0x7008, 8));
	assert(forked.dbrec_dma != a.dbrec_dma);
	erdma_dbrec_free(adapter, &forked, HCA_RELEASED);

	/* One record in doubt keeps the page pinned after its last user. */
	erdma_dbrec_free(adapter, &a, HCA_HELD);
	erdma_dbrec_free(adapter, &b, HCA_RELEASED);
	assert(shim.live);
	hca_function_fenced(adapter);
}

static int stages_up, stage_to_fail;

static int up(struct ib_device *ibdev)
{
	if (stages_up == stage_to_fail)
		return -EIO;
	stages_up++;
	return 0;
}

static void down_first(struct ib_device *ibdev)
{
	assert(stages_up-- == 1);
}

static void down_later(struct ib_device *ibdev)
{
	assert(stages_up-- > 1);
}

static void stages_unwind(void)
{
	static const struct hca_stage stages[] = {
		{ "a", up, down_first }, { "b" }, { "c", up, down_later },
		{ "d", up, down_later },
	};
	struct ib_device ibdev = {};

	for (stage_to_fail = 0; stage_to_fail < 3; stage_to_fail++) {
		assert(hca_stages_up(&ibdev, stages, ARRAY_SIZE(stages)) == -EIO);
		assert(!stages_up && shim.messages == stage_to_fail + 1);
	}
	assert(!hca_stages_up(&ibdev, stages, ARRAY_SIZE(stages)));
	assert(stages_up == 3);
	hca_stages_down(&ibdev, stages, ARRAY_SIZE(stages));
	assert(!stages_up);
}

const struct unit memory_units[] = {
	{ "memory.each-allocation-fails", each_allocation_fails, 1 },
	{ "memory.quarantine", quarantine, 1 },
	{ "memory.never-fenced", never_fenced, 1 },
	{ "memory.doubts", doubts, 1 },
	{ "dbrec.shared-pages", records_share_pages, 1 },
	{ "stage.unwind", stages_unwind, 1 },
	{}
};
