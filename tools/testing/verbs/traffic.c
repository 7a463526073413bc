// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Posting, polling, and keeping track of what each buffer should hold. */
#include "pair.h"

/* Consecutive, and too wide for a driver that keeps 32 bits of them. */
static uint64_t next_wr_id = 0xabcd00000000;

struct ibv_sge sge_at(const struct end *e, size_t at, size_t len)
{
	return (struct ibv_sge){ (uintptr_t)e->buf + at, len, e->mr->lkey };
}

/* A signalled request of one SGE; @remote is an offset in the peer's buffer. */
void op_init(struct op *op, const struct end *e, enum ibv_wr_opcode opcode,
	     size_t local, size_t remote, size_t len)
{
	uint64_t addr = (uintptr_t)e->peer->buf + remote;

	*op = (struct op){
		.wr.wr_id = next_wr_id++,
		.wr.opcode = opcode,
		.wr.send_flags = IBV_SEND_SIGNALED,
		.wr.sg_list = op->sge,
		.wr.num_sge = !!len,
		.sge[0] = sge_at(e, local, len),
	};
	if (opcode == IBV_WR_ATOMIC_CMP_AND_SWP ||
	    opcode == IBV_WR_ATOMIC_FETCH_AND_ADD) {
		op->wr.wr.atomic.remote_addr = addr;
		op->wr.wr.atomic.rkey = e->peer->mr->rkey;
	} else {
		op->wr.wr.rdma.remote_addr = addr;
		op->wr.wr.rdma.rkey = e->peer->mr->rkey;
	}
}

void op_chain(struct op *ops, unsigned int n)
{
	for (unsigned int i = 1; i < n; i++)
		ops[i - 1].wr.next = &ops[i].wr;
}

uint64_t post(const struct end *e, struct op *op)
{
	struct ibv_send_wr *bad;

	expect_ok(ibv_post_send(e->qp, &op->wr, &bad));
	return op->wr.wr_id;
}

uint64_t post_op(const struct end *e, enum ibv_wr_opcode opcode, size_t local,
		 size_t remote, size_t len)
{
	struct op op;

	op_init(&op, e, opcode, local, remote, len);
	return post(e, &op);
}

uint64_t post_recv_list(const struct end *e, struct ibv_sge *sge, int n)
{
	struct ibv_recv_wr wr = { next_wr_id++, NULL, sge, n }, *bad;

	if (e->qp->srq)
		expect_ok(ibv_post_srq_recv(e->qp->srq, &wr, &bad));
	else
		expect_ok(ibv_post_recv(e->qp, &wr, &bad));
	return wr.wr_id;
}

uint64_t post_recv(const struct end *e, size_t at, size_t len)
{
	struct ibv_sge sge = sge_at(e, at, len);

	return post_recv_list(e, &sge, !!len);
}

struct ibv_wc next_wc(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);

	for (int64_t start = now_ms(); !n; n = ibv_poll_cq(cq, 1, &wc))
		wait_step(start, "a completion");
	expect_eq(n, 1);
	return wc;
}

struct ibv_wc expect_status(const struct end *e, uint64_t wr_id,
			    enum ibv_wc_status status)
{
	struct ibv_wc wc = next_wc(e->cq);

	if (wc.wr_id != wr_id || wc.status != status)
		fail("request %lx ended with \"%s\"; expected %lx with \"%s\"",
		     wc.wr_id, ibv_wc_status_str(wc.status), wr_id,
		     ibv_wc_status_str(status));
	expect_eq(wc.qp_num, e->qp->qp_num);
	return wc;
}

struct ibv_wc expect_done(const struct end *e, uint64_t wr_id,
			  enum ibv_wc_opcode opcode)
{
	struct ibv_wc wc = expect_status(e, wr_id, IBV_WC_SUCCESS);

	expect_eq(wc.opcode, opcode);
	return wc;
}

void expect_no_wc(struct ibv_cq *cq)
{
	struct ibv_wc wc;

	usleep(QUIET_MS * 1000);
	if (ibv_poll_cq(cq, 1, &wc))
		fail("stray completion of %lx: %s", wc.wr_id,
		     ibv_wc_status_str(wc.status));
}

/* Notes that @len bytes at @from in the peer's buffer should now be at @at. */
void arrived(struct end *to, size_t at, size_t from, size_t len)
{
	memcpy(to->want + at, to->peer->want + from, len);
}

static void expect_buffer(const struct end *e, size_t size, char name)
{
	size_t at = 0;

	if (!memcmp(e->buf, e->want, size))
		return;
	while (at < size - 1 && e->buf[at] == e->want[at])
		at++;
	fail("byte %zu of end %c is %#x, not %#x", at, name, e->buf[at],
	     e->want[at]);
}

/* Compares every byte, so a write that strays is caught too. */
void expect_buffers(const struct pair *p)
{
	expect_buffer(&p->a, p->size, 'a');
	expect_buffer(&p->b, p->size, 'b');
}

void send_one(struct end *e, size_t local, size_t remote, size_t len)
{
	uint64_t recv = post_recv(e->peer, remote, len);

	expect_done(e, post_op(e, IBV_WR_SEND, local, 0, len), IBV_WC_SEND);
	expect_eq(expect_done(e->peer, recv, IBV_WC_RECV).byte_len, len);
	arrived(e->peer, remote, local, len);
}

/* Shows that an RC pair works: a send each way, a write and a read. */
void exercise(struct pair *p)
{
	struct end *a = &p->a;

	fill_random(a->want, 8 * KIB);
	memcpy(a->buf, a->want, 8 * KIB);

	send_one(a, 0, 100, 1500);
	send_one(&p->b, 1000, 2000, 1500);
	expect_done(a, post_op(a, IBV_WR_RDMA_WRITE, 4000, 5000, 3000),
		    IBV_WC_RDMA_WRITE);
	arrived(&p->b, 5000, 4000, 3000);
	expect_done(a, post_op(a, IBV_WR_RDMA_READ, 9000, 7000, 3000),
		    IBV_WC_RDMA_READ);
	arrived(a, 9000, 7000, 3000);
	expect_buffers(p);
}
