// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Rings and request logs, against counters that never wrap. */
#include <libhca/ring.h>
#include <libhca/wrlog.h>

#include "unit.h"

static u32 near_wrap(void)
{
	return -(u32)pick(0, 300);
}

static void ring_indices(void)
{
	u32 depth = BIT(pick(0, 8));
	u64 prod = near_wrap(), cons = prod;
	struct hca_ring ring;

	hca_ring_init(&ring, depth);
	assert(!hca_ring_phase(&ring, ring.cons));
	for (int step = 0; step < 100; step++) {
		prod += pick(0, depth - (prod - cons));
		ring.prod = prod;
		ring.cons = cons;
		assert(hca_ring_depth(&ring) == depth);
		assert(hca_ring_slot(&ring, ring.prod) == prod % depth);
		assert(hca_ring_phase(&ring, ring.prod) == prod / depth % 2);
		cons += pick(0, prod - cons);
	}
}

/* Request number n has wr_id n and takes three slots. One in @period is signalled. */
struct queue {
	struct hca_wrlog_producer producer;
	struct hca_wrlog log;
	struct ib_qp qp;
	u64 posted, done;
	u32 period;
};

static bool is_signalled(const struct queue *q, u64 n)
{
	return n % q->period == 0;
}

static void queue_write(struct queue *q, u64 n)
{
	struct hca_wr *wr = hca_wrlog_next(&q->producer, n);

	wr->wr_id = n;
	wr->slot = 3 * n;
	wr->flags = is_signalled(q, n) ? IB_SEND_SIGNALED : 0;
	hca_wr_publish(wr, n);
}

/* The log starts as it would be after nearly 2^32 requests. */
static void queue_init(struct queue *q, u32 limit)
{
	assert(!hca_wrlog_init(&q->log, &q->producer, &q->qp, limit));
	q->period = pick(1, 80);
	q->posted = (1ULL << 32) - pick(0, 300);
	q->done = q->posted;
	for (u64 n = q->posted - q->log.mask - 1; n < q->posted; n++)
		queue_write(q, n);
	q->producer.prod = q->posted;
	q->producer.end = q->posted;
	q->log.cons = q->posted;
}

static u32 queue_post(struct queue *q, u32 wanted)
{
	u32 n = 0;

	for (; n < wanted && !hca_wrlog_is_full(&q->log, &q->producer, q->posted); n++)
		queue_write(q, q->posted++);
	hca_wrlog_commit(&q->producer, q->posted);
	return n;
}

static void check_first_signalled(const struct queue *q)
{
	const struct hca_wr *wr = hca_wrlog_first_signalled(&q->log, false);
	u64 n = q->done;

	while (n < q->posted && !is_signalled(q, n))
		n++;
	assert(n < q->posted ? wr && wr->wr_id == n && wr->number == (u32)(n + 1) : !wr);

	wr = hca_wrlog_first_signalled(&q->log, true);
	assert(q->done < q->posted ? wr && wr->wr_id == q->done : !wr);
}

static bool queue_complete(struct queue *q, u64 n)
{
	u16 slot = 3 * n;
	u64 wr_id = ~n;
	u32 index;

	if (n != q->done || n == q->posted)
		assert(!hca_wrlog_complete(&q->log, slot, 0xffff, &wr_id));
	if (!hca_wrlog_find(&q->log, slot, 0xffff, &index))
		return false;

	hca_wrlog_retire(&q->log, index);
	assert(hca_wrlog_complete(&q->log, slot, 0xffff, &wr_id) && wr_id == n);
	q->done = n + 1;
	return true;
}

static void log_completes(void)
{
	u32 limit = pick(0, 70);
	struct queue q;

	queue_init(&q, limit);
	for (int step = 0; step < 100; step++) {
		u32 room = limit - (q.posted - q.done), wanted = pick(0, 80);

		assert(queue_post(&q, wanted) == min(wanted, room));
		assert(hca_wrlog_outstanding(&q.log) == q.posted - q.done);
		check_first_signalled(&q);
		assert(!queue_complete(&q, q.done - 1));
		assert(!queue_complete(&q, q.posted));
		if (q.done < q.posted) {
			u64 n = pick(q.done, q.posted - 1);

			assert(queue_complete(&q, n));
		}
	}
	hca_wrlog_exit(&q.log);
}

/* A receive may complete while the rest of its chain is still being posted. */
static void completes_before_commit(void)
{
	struct queue q;

	queue_init(&q, 4);
	assert(!hca_wrlog_is_full(&q.log, &q.producer, q.posted));
	queue_write(&q, q.posted++);
	assert(queue_complete(&q, q.done));
	assert(!hca_wrlog_outstanding(&q.log));

	assert(queue_post(&q, 8) == 4);
	assert(hca_wrlog_outstanding(&q.log) == 4);
	hca_wrlog_exit(&q.log);
}

static void poll_flushes(struct hca_cq *cq, int room, u64 expected)
{
	u64 before = counter(HCA_SOFTWARE_FLUSHES);
	struct ib_wc wc[room + 1];

	guard(spinlock)(&cq->lock);
	assert(hca_cq_has_flushes(cq) == !!expected);
	wc[room].qp = NULL;
	expected = min(expected, room);
	assert(hca_cq_poll_flushes(cq, adapter->journal, room, wc) == expected);
	assert(!wc[room].qp);
	assert(counter(HCA_SOFTWARE_FLUSHES) == before + expected);

	for (int i = 0; i < expected; i++) {
		struct queue *q = container_of(wc[i].qp, struct queue, qp);

		assert(wc[i].status == IB_WC_WR_FLUSH_ERR);
		assert(wc[i].wr_id == q->done++);
	}
}

/* Each request of a flushing queue completes once, in order, and no other. */
static void log_flushes(void)
{
	bool flushing[3] = {};
	struct ib_cq ibcq = {};
	struct queue q[3];
	struct hca_cq cq;

	hca_cq_init(&cq, &ibcq);
	for (int i = 0; i < 3; i++)
		queue_init(&q[i], pick(1, 20));

	for (int step = 0; step < 100; step++) {
		int i = pick(0, 2), action = pick(0, 9);
		u64 expected = 0;

		queue_post(&q[i], pick(0, 8));
		scoped_guard(spinlock, &cq.lock) {
			if (action == 1 || action == 2) {
				hca_wrlog_flush(&q[i].log, &cq);
				flushing[i] = true;
			} else if (action == 3) {
				hca_wrlog_reset(&q[i].log, &cq);
				assert(!hca_wrlog_posts(&q[i].log));
				assert(!hca_wrlog_completions(&q[i].log));
				q[i].done = q[i].posted;
				flushing[i] = false;
			}
		}
		for (i = 0; i < 3; i++)
			expected += flushing[i] ? q[i].posted - q[i].done : 0;
		check_first_signalled(&q[pick(0, 2)]);
		assert(hca_cq_flushing(&cq) ==
		       (flushing[0] || flushing[1] || flushing[2]));
		poll_flushes(&cq, pick(0, 10), expected);
	}
	for (int i = 0; i < 3; i++)
		hca_wrlog_exit(&q[i].log);
	hca_cq_exit(&cq);
}

static void count_event(struct ib_cq *ibcq, void *events)
{
	++*(int *)events;
}

static void flush_events(void)
{
	int events = 0;
	struct ib_cq ibcq = { count_event, &events };
	struct hca_cq cq;
	struct queue q;

	hca_cq_init(&cq, &ibcq);
	queue_init(&q, 4);
	cq.armed = true;
	scoped_guard(spinlock, &cq.lock)
		hca_wrlog_flush(&q.log, &cq);
	shim_run_work();
	assert(!events && cq.armed);

	for (int i = 0; i < 2; i++) {
		queue_post(&q, 1);
		hca_cq_notify(&cq);
		shim_run_work();
		assert(events == 1 && !cq.armed);
	}

	cq.armed = true;
	hca_cq_notify(&cq);
	hca_cq_exit(&cq);
	shim_run_work();
	assert(events == 1);
	hca_wrlog_exit(&q.log);
}

const struct unit ring_units[] = {
	{ "ring.indices", ring_indices, 500 },
	{ "wrlog.completes", log_completes, 300 },
	{ "wrlog.completes-before-commit", completes_before_commit, 300 },
	{ "wrlog.flushes", log_flushes, 300 },
	{ "wrlog.flush-events", flush_events, 1 },
	{}
};
