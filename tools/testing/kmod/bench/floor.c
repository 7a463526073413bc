// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The least that verbs can do, for an adapter that does not exist: take a
 * lock, check for room, store the id, write an entry and ring once.
 */
#include "bench.h"

#define ENTRIES		64
#define MR_PAGES	32

struct entry {
	u32 header;
	u32 key;
	u64 remote;
	struct ib_sge sge;
};

struct queue {
	spinlock_t lock; /* all of this */
	u32 head;
	u32 tail;
	u64 doorbell;
	u64 id[ENTRIES];
	struct entry ring[ENTRIES];
};

struct floor {
	struct ib_device dev;
	struct ib_qp qp;
	struct ib_srq srq;
	struct ib_cq cq;
	struct ib_mr mr;
	struct queue send;
	struct queue recv;
	struct queue done;
	u64 pages[MR_PAGES];
};

static __always_inline struct entry *take_entry(struct queue *q, u64 id)
{
	if (q->head - q->tail == ENTRIES)
		return NULL;
	q->id[q->head % ENTRIES] = id;
	return &q->ring[q->head++ % ENTRIES];
}

static __always_inline void ring(struct queue *q)
{
	/* The entries come before the doorbell. */
	dma_wmb();
	WRITE_ONCE(q->doorbell, q->head);
}

static int floor_send(struct ib_qp *qp, const struct ib_send_wr *wr,
		      const struct ib_send_wr **bad)
{
	struct queue *q = &container_of(qp, struct floor, qp)->send;
	unsigned long flags;
	struct entry *e;

	spin_lock_irqsave(&q->lock, flags);
	for (; wr && (e = take_entry(q, wr->wr_id)); wr = wr->next) {
		e->header = wr->opcode << 8 | wr->send_flags;
		if (wr->opcode == IB_WR_REG_MR) {
			e->key = reg_wr(wr)->key;
			e->remote = reg_wr(wr)->mr->iova;
			e->sge.length = reg_wr(wr)->mr->length;
			continue;
		}
		if (wr->opcode == IB_WR_RDMA_WRITE) {
			e->key = rdma_wr(wr)->rkey;
			e->remote = rdma_wr(wr)->remote_addr;
		}
		e->sge = *wr->sg_list;
	}
	ring(q);
	spin_unlock_irqrestore(&q->lock, flags);
	*bad = wr;
	return wr ? -ENOMEM : 0;
}

static __always_inline int receive(struct queue *q, const struct ib_recv_wr *wr,
				   const struct ib_recv_wr **bad)
{
	unsigned long flags;
	struct entry *e;

	spin_lock_irqsave(&q->lock, flags);
	for (; wr && (e = take_entry(q, wr->wr_id)); wr = wr->next) {
		e->header = q->head;
		e->sge = *wr->sg_list;
	}
	ring(q);
	spin_unlock_irqrestore(&q->lock, flags);
	*bad = wr;
	return wr ? -ENOMEM : 0;
}

static int floor_recv(struct ib_qp *qp, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad)
{
	return receive(&container_of(qp, struct floor, qp)->recv, wr, bad);
}

static int floor_srq_recv(struct ib_srq *srq, const struct ib_recv_wr *wr,
			  const struct ib_recv_wr **bad)
{
	return receive(&container_of(srq, struct floor, srq)->recv, wr, bad);
}

/* A completion's header is its number, counted from one. */
static int floor_poll(struct ib_cq *cq, int most, struct ib_wc *wc)
{
	struct floor *f = container_of(cq, struct floor, cq);
	struct queue *q = &f->done;
	unsigned long flags;
	struct entry *e;
	int n;

	spin_lock_irqsave(&q->lock, flags);
	for (n = 0; n < most; n++, wc++, q->tail++) {
		e = &q->ring[q->tail % ENTRIES];
		if (READ_ONCE(e->header) != q->tail + 1)
			break;
		/* The rest of the entry comes after its header. */
		dma_rmb();
		wc->wr_id = f->recv.id[f->recv.tail++ % ENTRIES];
		wc->status = e->key;
		wc->opcode = IB_WC_RECV;
		wc->byte_len = e->sge.length;
		wc->wc_flags = 0;
		wc->qp = &f->qp;
	}
	spin_unlock_irqrestore(&q->lock, flags);
	return n;
}

static int floor_arm(struct ib_cq *cq, enum ib_cq_notify_flags notify)
{
	struct queue *q = &container_of(cq, struct floor, cq)->done;
	unsigned long flags;
	bool missed;

	spin_lock_irqsave(&q->lock, flags);
	WRITE_ONCE(q->doorbell, (u64)notify << 32 | q->tail);
	missed = READ_ONCE(q->ring[q->tail % ENTRIES].header) == q->tail + 1;
	spin_unlock_irqrestore(&q->lock, flags);
	return missed;
}

static int floor_map(struct ib_mr *mr, struct scatterlist *list, int n,
		     unsigned int *offset)
{
	struct floor *f = container_of(mr, struct floor, mr);
	u64 length = 0, page, end;
	struct scatterlist *sg;
	int i, pages = 0;

	for_each_sg(list, sg, n, i) {
		page = sg_dma_address(sg) & PAGE_MASK;
		end = sg_dma_address(sg) + sg_dma_len(sg);
		for (; page < end; page += PAGE_SIZE) {
			if (pages == MR_PAGES)
				return -ENOMEM;
			f->pages[pages++] = page;
		}
		length += sg_dma_len(sg);
	}
	mr->iova = sg_dma_address(list);
	mr->length = length;
	return n;
}

struct kt_floor kt_floor_create(struct kt *t)
{
	struct floor *f = kt_alloc(t, sizeof(*f));

	f->dev.ops.post_send = floor_send;
	f->dev.ops.post_recv = floor_recv;
	f->dev.ops.post_srq_recv = floor_srq_recv;
	f->dev.ops.poll_cq = floor_poll;
	f->dev.ops.req_notify_cq = floor_arm;
	f->dev.ops.map_mr_sg = floor_map;
	f->qp.device = &f->dev;
	f->srq.device = &f->dev;
	f->cq.device = &f->dev;
	f->mr.device = &f->dev;
	spin_lock_init(&f->send.lock);
	spin_lock_init(&f->recv.lock);
	spin_lock_init(&f->done.lock);
	return (struct kt_floor){ &f->qp, &f->srq, &f->cq, &f->mr };
}

/* Plays the adapter: every send is done, and so are some receives. */
void kt_floor_progress(struct kt_floor floor, int receives)
{
	struct floor *f = container_of(floor.qp, struct floor, qp);

	f->send.tail = f->send.head;
	for (; receives; receives--, f->done.head++)
		f->done.ring[f->done.head % ENTRIES].header = f->done.head + 1;
}
