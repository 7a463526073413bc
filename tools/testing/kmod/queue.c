// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Full queues, chains that stop in the middle, and QPs that share CQs. */
#include "kt.h"

/* More than any driver makes of a request for 16 entries. */
#define TOO_MANY	1024

static struct kt_pair short_queues(struct kt *t, u32 send_sges)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;

	a.cap.max_send_wr = 16;
	a.cap.max_send_sge = send_sges;
	a.send_cq = kt_cq(t, TOO_MANY);
	b.cap.max_recv_wr = 16;
	b.recv_cq = kt_cq(t, TOO_MANY);
	return kt_connect(t, a, b);
}

static void split_sge(struct kt_wr *w, int n)
{
	struct ib_sge whole = w->sge[0];
	int i;

	whole.length /= n;
	for (i = 0; i < n; i++, whole.addr += whole.length)
		w->sge[i] = whole;
	w->wr.num_sge = n;
}

/* Each round starts elsewhere in the ring, and uses fresh memory. */
static void fill_sq(struct kt *t, int sges)
{
	struct kt_pair p = short_queues(t, sges);
	const struct ib_send_wr *bad;
	struct kt_buf src, dst;
	int round, posted, i;
	struct kt_wr *w;

	for (round = 0; round < 3; round++) {
		kt_note(t, "round %d", round);
		src = kt_local(t, TOO_MANY * sges * 4);
		dst = kt_region(t, p.a, src.len);
		w = kt_writes(t, TOO_MANY, src, dst);
		for (i = 0; i < TOO_MANY; i++)
			split_sge(&w[i], sges);

		kt_equal(t, ib_post_send(p.a->qp, &w->wr, &bad), -ENOMEM);
		posted = bad->wr_id;
		kt_assert(t, posted >= p.a->cap.max_send_wr);
		for (i = 0; i < posted; i++)
			kt_done(t, p.a->scq, i, IB_WC_RDMA_WRITE);
		kt_quiet(t, p.a->scq);
		kt_exchange(t, p);
		kt_moved(t, dst, kt_slice(src, 0, posted * sges * 4));
	}
}

static void sq_full(struct kt *t)
{
	fill_sq(t, 1);
}

static void sq_full_wide(struct kt *t)
{
	fill_sq(t, min_t(u32, t->dev->attrs.max_send_sge, KT_MAX_SGE));
}

static void rq_full(struct kt *t)
{
	struct kt_buf dst = kt_local(t, TOO_MANY * 8);
	struct kt_buf src = kt_local(t, TOO_MANY * 8);
	struct kt_wr *w = kt_recvs(t, TOO_MANY, dst);
	struct kt_pair p = short_queues(t, 1);
	const struct ib_recv_wr *bad;
	int i;

	kt_equal(t, ib_post_recv(p.b->qp, &w->recv, &bad), -ENOMEM);
	kt_assert(t, bad->wr_id >= p.b->cap.max_recv_wr);
	for (i = 0; i < bad->wr_id; i++) {
		kt_send(t, p.a, i, kt_part(src, i, TOO_MANY));
		kt_done(t, p.a->scq, i, IB_WC_SEND);
		kt_received(t, p.b, i, kt_part(dst, i, TOO_MANY),
			    kt_part(src, i, TOO_MANY));
	}
	kt_exchange(t, p);
}

/* The third request of each chain is bad: two run, and the fourth does not. */
static void bad_in_chain(struct kt *t)
{
	struct kt_buf src = kt_local(t, 256), dst = kt_local(t, 256);
	struct kt_wr *sends = kt_sends(t, 4, src), *recvs = kt_recvs(t, 4, dst);
	const struct ib_send_wr *bad_send;
	const struct ib_recv_wr *bad_recv;
	struct kt_pair p = kt_pair(t);
	int i;

	recvs[2].recv.num_sge = t->dev->attrs.max_recv_sge + 1;
	recvs[2].recv.sg_list = kt_alloc(t, SZ_4K);
	sends[2].wr.num_sge = t->dev->attrs.max_send_sge + 1;
	sends[2].wr.sg_list = recvs[2].recv.sg_list;

	kt_equal(t, ib_post_recv(p.b->qp, &recvs->recv, &bad_recv), -EINVAL);
	kt_assert(t, bad_recv == &recvs[2].recv);
	kt_equal(t, ib_post_send(p.a->qp, &sends->wr, &bad_send), -EINVAL);
	kt_assert(t, bad_send == &sends[2].wr);
	for (i = 0; i < 2; i++) {
		kt_done(t, p.a->scq, i, IB_WC_SEND);
		kt_received(t, p.b, i, kt_part(dst, i, 4), kt_part(src, i, 4));
	}
	kt_exchange(t, p);
}

/* Runs beside a case until the fixture ends. */
struct poller {
	struct work_struct work;
	struct ib_cq *cq;
	bool stop;
	u64 next_id;
	unsigned int wrong;
};

static void poll_in_order(struct work_struct *work)
{
	struct poller *poller = container_of(work, struct poller, work);
	struct ib_wc wc;

	while (!READ_ONCE(poller->stop)) {
		if (ib_poll_cq(poller->cq, 1, &wc) == 1) {
			poller->wrong += wc.status ||
					 wc.wr_id != poller->next_id;
			WRITE_ONCE(poller->next_id, poller->next_id + 1);
		} else {
			usleep_range(20, 40);
		}
	}
}

static int stop_poller(void *obj)
{
	struct poller *poller = obj;

	WRITE_ONCE(poller->stop, true);
	flush_work(&poller->work);
	return poller->wrong;
}

static struct poller *start_poller(struct kt *t, struct ib_cq *cq)
{
	struct poller *poller = kt_alloc(t, sizeof(*poller));

	poller->cq = cq;
	INIT_WORK(&poller->work, poll_in_order);
	kt_own(t, KT_OWN_HOOK, stop_poller, poller);
	queue_work(system_long_wq, &poller->work);
	return poller;
}

/* The sends wait for the receives, and another thread polls for those. */
static void early_completion(struct kt *t)
{
	struct kt_buf src = kt_local(t, 64), dst = kt_local(t, 64);
	struct kt_wr *sends = kt_sends(t, 8, src);
	struct kt_pair p = kt_pair(t);
	struct poller *poller = start_poller(t, p.b->rcq);
	int round, i;

	for (round = 0; round < 20; round++) {
		kt_post(t, p.a, sends);
		for (i = 0; i < 8; i++)
			kt_recv(t, p.b, 8 * round + i, kt_part(dst, i, 8));
		for (i = 0; i < 8; i++)
			kt_done(t, p.a->scq, i, IB_WC_SEND);
		kt_until(t, READ_ONCE(poller->next_id) == 8 * (round + 1));
	}
	kt_moved(t, dst, src);
}

struct churn {
	struct work_struct work;
	struct ib_pd *pd;
	struct ib_qp_init_attr attr;
	struct ib_qp_attr init;
	int init_mask;
	int err;
};

/* Each of these steps may lock both CQs of the QP. */
static void churn_qps(struct work_struct *work)
{
	struct churn *churn = container_of(work, struct churn, work);
	struct ib_qp_attr error = { .qp_state = IB_QPS_ERR };
	struct ib_qp_attr init = churn->init;
	struct ib_qp *qp;
	int i;

	for (i = 0; i < 25 && !churn->err; i++) {
		struct ib_qp_init_attr attr = churn->attr;

		qp = ib_create_qp(churn->pd, &attr);
		churn->err = PTR_ERR_OR_ZERO(qp);
		if (churn->err)
			break;
		churn->err = ib_modify_qp(qp, &init, churn->init_mask) ?:
			     ib_modify_qp(qp, &error, IB_QP_STATE);
		churn->err = ib_destroy_qp(qp) ?: churn->err;
	}
}

static int await_churn(void *obj)
{
	struct churn *churn = obj;

	flush_work(&churn->work);
	return churn->err;
}

static void start_churn(struct kt *t, struct ib_qp_init_attr attr, int cpu)
{
	struct churn *churn = kt_alloc(t, sizeof(*churn));

	churn->pd = t->pd;
	churn->attr = attr;
	churn->init_mask = kt_rc_attr(t, &churn->init, IB_QPS_INIT, 0);
	INIT_WORK(&churn->work, churn_qps);
	kt_own(t, KT_OWN_HOOK, await_churn, churn);
	queue_work_on(cpumask_local_spread(cpu, NUMA_NO_NODE), system_long_wq,
		      &churn->work);
}

/* One QP's send CQ is the other's receive CQ, while more such come and go. */
static void crosswise(struct kt *t)
{
	struct kt_buf src = kt_local(t, 800), dst = kt_local(t, 800);
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;
	struct ib_wc first, second;
	struct kt_pair p;
	int i;

	a.send_cq = kt_cq(t, KT_CQ_DEPTH);
	a.recv_cq = kt_cq(t, KT_CQ_DEPTH);
	b.send_cq = a.recv_cq;
	b.recv_cq = a.send_cq;
	p = kt_connect(t, a, b);
	start_churn(t, a, 0);
	start_churn(t, b, 1);

	for (i = 0; i < 100; i++) {
		kt_recv(t, p.b, 2 * i, kt_part(dst, i, 100));
		kt_send(t, p.a, 2 * i + 1, kt_part(src, i, 100));
		first = kt_next(t, p.a->scq);
		second = kt_next(t, p.a->scq);
		if (first.qp == p.a->qp)
			swap(first, second);
		kt_assert(t, first.qp == p.b->qp && second.qp == p.a->qp);
		kt_ok(t, first.status ?: second.status);
		kt_equal(t, first.wr_id, 2 * i);
		kt_equal(t, second.wr_id, 2 * i + 1);
		swap(p.a, p.b);
	}
	kt_moved(t, dst, src);
}

const struct kt_case kt_queue_cases[] = {
	{ "sq_full", sq_full },
	{ "sq_full_wide", sq_full_wide },
	{ "rq_full", rq_full },
	{ "bad_in_chain", bad_in_chain },
	{ "early_completion", early_completion, KT_ROCE },
	{ "crosswise", crosswise },
	{}
};
