// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Where doorbells are, and the pages that give a context its own. */
#include "erdma.h"

enum {
	ASYNC_DOORBELL = 0x50,
	EQ_DOORBELLS = 0x100,
	COMMAND_DOORBELL = 0x200,
	REPLY_DOORBELL = 0x300,
	SHARED_SQ_PAGES = 0x1000,
	SHARED_RQ_PAGES = 0x61000,
	SHARED_CQ_PAGE = 0x79000,
	SHARED_END = 0x7a000,
	CONTEXT_PAGES = 0x100000,
};

static const enum doorbell_kind context_layout[] = { DOORBELL_SQ, DOORBELL_RQ, DOORBELL_CQ };

#define PAGES_PER_CONTEXT	ARRAY_SIZE(context_layout)

struct obj_kind erdma_contexts = { .name = "doorbell_pages" };
u64 erdma_lax_dead_cq;

static unsigned int page_shift;		/* 0 until the driver has set it */

void erdma_doorbells_reset(void)
{
	page_shift = 0;
}

static u32 page_of(u32 context, enum doorbell_kind kind)
{
	u32 page = (CONTEXT_PAGES >> page_shift) + (context - 1) * PAGES_PER_CONTEXT;

	for (size_t i = 0; context_layout[i] != kind; i++)
		page++;
	return page;
}

static u32 context_of(u32 page, enum doorbell_kind *kind)
{
	u32 index = page - (CONTEXT_PAGES >> page_shift);

	*kind = context_layout[index % PAGES_PER_CONTEXT];
	return index / PAGES_PER_CONTEXT + 1;
}

/* Commands name the page that takes CQ doorbells as the RQ's, and the reverse. */
static enum doorbell_kind crosswise(enum doorbell_kind kind)
{
	if (kind == DOORBELL_SQ)
		return kind;
	return kind == DOORBELL_RQ ? DOORBELL_CQ : DOORBELL_RQ;
}

bool erdma_context_quoted(u32 page, enum doorbell_kind kind, u32 *context, const char *what)
{
	enum doorbell_kind found;

	*context = context_of(page, &found);
	return obj_use(&erdma_contexts, *context, what) &&
	       expect(found == crosswise(kind), "%s quotes the wrong page of its context", what);
}

static void ring_queue(enum doorbell_kind kind, u32 context, u64 value)
{
	bool is_cq = kind == DOORBELL_CQ;
	u32 id = FIELD_GET(is_cq ? GENMASK(55, 32) : GENMASK(51, 32), value);
	void *queue = is_cq && erdma_lax_dead_cq ? obj_find(&erdma_cqs, id) :
		      obj_use(is_cq ? &erdma_cqs : &erdma_qps, id, "a doorbell");
	struct erdma_qp *qp = queue;
	struct erdma_cq *cq = queue;

	if (!queue || !expect(context == (is_cq ? cq->context : qp->context),
			      "doorbell %#llx is rung on another context's page", value))
		return;
	if (is_cq)
		erdma_cq_arm(cq, value);
	else if (kind == DOORBELL_SQ)
		erdma_send_doorbell(qp, value);
	else
		erdma_receive_doorbell(qp, value);
}

static void ring_device(u64 offset, u64 value)
{
	u64 eqn = (offset - EQ_DOORBELLS) / sizeof(u64);

	if (offset == COMMAND_DOORBELL)
		erdma_command_doorbell(value);
	else if (offset == REPLY_DOORBELL)
		erdma_cq_arm(&erdma_command_cq, value);
	else if (offset == ASYNC_DOORBELL)
		erdma_eq_doorbell(&erdma_async_eq, value);
	else if (offset == EQ_DOORBELLS)
		erdma_eq_doorbell(&erdma_command_eq, value);
	else if (expect(eqn < ERDMA_VECTORS, "there is no doorbell at %#llx", offset) &&
		 obj_use(&erdma_eqs, eqn, "a doorbell"))
		erdma_eq_doorbell(obj_find(&erdma_eqs, eqn), value);
}

void erdma_doorbell(u64 offset, u64 value)
{
	enum doorbell_kind kind = DOORBELL_OTHER;
	u32 context = ERDMA_SHARED_PAGES;

	if (offset >= CONTEXT_PAGES && page_shift)
		context = context_of(offset >> page_shift, &kind);
	else if (offset >= SHARED_SQ_PAGES && offset < SHARED_RQ_PAGES)
		kind = DOORBELL_SQ;
	else if (offset >= SHARED_RQ_PAGES && offset < SHARED_END)
		kind = offset < SHARED_CQ_PAGE ? DOORBELL_RQ : DOORBELL_CQ;
	count_doorbell(kind);

	/* Handlers and processes may still ring after the driver has stopped the adapter. */
	if (!erdma_running() || !pci_bus_master())
		return;
	if (kind == DOORBELL_OTHER)
		ring_device(offset, value);
	else
		ring_queue(kind, context, value);
}

static const struct erdma_field configure_fields[] = {
	F_BITS("page_shift", 8, 4, 0), F_BITS("enable", 8, 31, 31), F_END
};

static bool configure(struct erdma_call *call)
{
	if (!expect(erdma_caps.context_doorbells, "%s without the capability", call->name) ||
	    !expect(call->arg[1] && call->arg[0] >= ERDMA_PAGE_SHIFT && call->arg[0] <= 16,
		    "%s gives no usable page size", call->name))
		return false;
	page_shift = call->arg[0];
	return true;
}

enum { PAGES_WANTED, PAGES_RQ, PAGES_SQ, PAGES_CQ };

static const struct erdma_field allocate_fields[] = { F_BITS("kinds", 8, 2, 0), F_END };

static const struct erdma_field free_fields[] = {
	[PAGES_WANTED] = F_BITS("kinds", 8, 2, 0),
	[PAGES_RQ] = F_COOKIE("rq_page", 12, 15, 0),
	[PAGES_SQ] = F_COOKIE("sq_page", 14, 15, 0),
	[PAGES_CQ] = F_COOKIE("cq_page", 18, 15, 0),
	F_END
};

static bool wants_all_pages(const struct erdma_call *call)
{
	return expect(page_shift, "%s before the page size is set", call->name) &&
	       expect(call->arg[PAGES_WANTED] == GENMASK(2, 0), "%s leaves a page out", call->name);
}

static bool allocate_pages(struct erdma_call *call)
{
	u32 context = obj_unused_id(&erdma_contexts, 1);

	if (!wants_all_pages(call) ||
	    page_of(context, DOORBELL_CQ) >= adapter->bar_size[0] >> page_shift)
		return false;
	call->reply[0] = page_of(context, DOORBELL_SQ) |
			 FIELD_PREP(GENMASK(47, 32), page_of(context, DOORBELL_RQ)) |
			 FIELD_PREP(GENMASK(63, 48), page_of(context, DOORBELL_CQ));
	return obj_new(&erdma_contexts, context, 0);
}

static bool free_pages(struct erdma_call *call)
{
	u32 sq, rq, cq;

	if (!wants_all_pages(call) ||
	    !erdma_context_quoted(call->arg[PAGES_SQ], DOORBELL_SQ, &sq, call->name) ||
	    !erdma_context_quoted(call->arg[PAGES_RQ], DOORBELL_RQ, &rq, call->name) ||
	    !erdma_context_quoted(call->arg[PAGES_CQ], DOORBELL_CQ, &cq, call->name) ||
	    !expect(sq == rq && sq == cq, "%s mixes the pages of several contexts", call->name))
		return false;
	obj_free(obj_find(&erdma_contexts, sq));
	return true;
}

static struct obj_ref named_context(const u64 *arg)
{
	enum doorbell_kind kind;

	return (struct obj_ref){ &erdma_contexts, context_of(arg[PAGES_SQ], &kind) };
}

const struct erdma_command erdma_doorbell_commands[] = {
	{ "CONFIGURE", MODULE_COMMON, 5, 32, BOTH_MODES, configure_fields, configure, NULL },
	{ "ALLOCATE_DOORBELLS", MODULE_COMMON, 8, 32, BOTH_MODES, allocate_fields, allocate_pages,
	  NULL },
	{ "FREE_DOORBELLS", MODULE_COMMON, 9, 32, BOTH_MODES, free_fields, free_pages,
	  named_context },
	{}
};
