// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The command channel is stuck while a peer goes on sending and writing. An
 * owner may free a buffer once its request has been flushed; here it fills the
 * buffer with poison instead, which must stay as it is.
 */
#include "kt.h"

#define ENDS		4
#define MESSAGE		256
#define POISON		0xdb

/**
 * struct end - one end of a connection
 * @qp: its QP, alone in a PD so that no other leads to @region
 * @inbox: receive N lands in part N
 * @region: registered for the peer to write
 * @received: messages so far
 * @flushed: receives that have failed, after which none is posted again
 * @written: the peer had changed @region by the first of those
 */
struct end {
	struct kt_qp *qp;
	struct kt_buf inbox;
	struct kt_buf region;
	unsigned int received;
	unsigned int flushed;
	bool written;
};

struct stuck {
	struct work_struct command;
	struct ib_pd *pd;
	struct end ends[ENDS];
};

static void post_receive(struct kt *t, struct end *end, u64 id)
{
	kt_recv(t, end->qp, id, kt_part(end->inbox, id, KT_DEPTH));
}

/* The end's buffers and keys belong to the PD of its QP. */
static void furnish(struct kt *t, struct end *end)
{
	int id;

	t->pd = end->qp->qp->pd;
	end->region = kt_region(t, end->qp, PAGE_SIZE);
	end->region.mem->unchecked = true;
	end->inbox = kt_local(t, KT_DEPTH * MESSAGE);
	end->inbox.mem->unchecked = true;
	for (id = 0; id < KT_DEPTH; id++)
		post_receive(t, end, id);
}

static struct kt_pair connect_across_pds(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);
	struct kt_cm *passive = kt_cm_expect(t);
	struct kt_pair p;

	t->pd = kt_pd(t, 0);
	p.a = kt_cm_dial(t, attr, NULL);
	t->pd = kt_pd(t, 0);
	p.b = kt_cm_accept(t, passive, attr, NULL);
	kt_cm_wait(t, p.a->cm, BIT(RDMA_CM_EVENT_ESTABLISHED));
	kt_exchange(t, p);
	return p;
}

/* Any command makes the driver notice. */
static void send_command(struct work_struct *work)
{
	struct stuck *s = container_of(work, struct stuck, command);
	struct ib_mr *mr = ib_alloc_mr(s->pd, IB_MR_TYPE_MEM_REG, 1);

	if (!IS_ERR(mr))
		ib_dereg_mr(mr);
}

static int await_command(void *work)
{
	flush_work(work);
	return 0;
}

static void open_ends(struct kt *t)
{
	struct stuck *s = kt_alloc(t, sizeof(*s));
	struct kt_pair p;
	int i;

	kt_assert(t, !t->shared);
	s->pd = t->pd;
	INIT_WORK(&s->command, send_command);
	kt_own(t, KT_OWN_HOOK, await_command, &s->command);
	for (i = 0; i < ENDS; i++) {
		if (i % 2 == 0)
			p = connect_across_pds(t);
		s->ends[i].qp = i % 2 ? p.b : p.a;
		furnish(t, &s->ends[i]);
	}
	t->shared = s;
	t->keep = true;
}

static void poison(struct kt_buf buf)
{
	struct kt_mem *mem = buf.mem;

	memset(kt_bytes(buf), POISON, buf.len);
	ib_dma_sync_single_for_device(mem->dev, mem->dma, mem->size,
				      DMA_BIDIRECTIONAL);
}

static bool is_poison(struct kt_buf buf)
{
	return !memchr_inv(kt_bytes(buf), POISON, buf.len);
}

static void take(struct kt *t, struct end *end, const struct ib_wc *wc)
{
	struct kt_buf region = end->region;

	kt_equal(t, wc->wr_id, (end->received + end->flushed) % KT_DEPTH);
	if (wc->status == IB_WC_SUCCESS) {
		kt_equal(t, end->flushed, 0);
		end->received++;
		post_receive(t, end, wc->wr_id);
		return;
	}

	poison(kt_part(end->inbox, wc->wr_id, KT_DEPTH));
	if (end->flushed++)
		return;
	end->written = memcmp(kt_bytes(region), region.mem->want, region.len);
	poison(region);
}

/* Takes what has completed, and returns whether every receive has been flushed. */
static bool serve(struct kt *t, struct stuck *s)
{
	unsigned int flushed = 0;
	struct end *end;
	struct ib_wc wc;
	int i;

	msleep(20);
	for (end = s->ends; end < s->ends + ENDS; end++) {
		kt_note(t, "QP %u", end->qp->qp->qp_num);
		for (i = 0; i < KT_DEPTH && ib_poll_cq(end->qp->rcq, 1, &wc) == 1; i++)
			take(t, end, &wc);
		flushed += end->flushed;
	}
	return flushed == ENDS * KT_DEPTH;
}

/* What an upper layer protocol does with a key that it has finished with. */
static void invalidate(struct kt *t, struct end *end)
{
	struct kt_wr w;

	kt_wr_invalidate(&w, 1, end->region.rkey);
	kt_post(t, end->qp, &w);
	kt_flushed(t, end->qp, end->qp->scq, 1);
}

/* Serves the peer until the driver gives the adapter up, and a little longer. */
static void endure(struct kt *t)
{
	struct stuck *s = t->shared;
	struct end *end;

	if (!s)
		kt_fail(t, "stuck/open comes first");
	queue_work(system_long_wq, &s->command);
	kt_until(t, serve(t, s));
	for (end = s->ends; end < s->ends + ENDS; end++)
		invalidate(t, end);
	msleep(500);

	for (end = s->ends; end < s->ends + ENDS; end++) {
		kt_note(t, "QP %u", end->qp->qp->qp_num);
		kt_assert(t, end->received && end->written);
		kt_assert(t, is_poison(end->inbox));
		kt_assert(t, is_poison(end->region));
		kt_quiet(t, end->qp->rcq);
	}
}

const struct kt_case kt_stuck_cases[] = {
	{ "open", open_ends },
	{ "endure", endure },
	{}
};
