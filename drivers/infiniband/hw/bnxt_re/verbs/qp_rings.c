// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The sizes and the memory of a QP's rings. The provider sizes a user's rings by the
 * same rules, and tells the kernel only the size of a send ring whose entries vary.
 * In this file @user is NULL for a kernel QP.
 */

#include "verbs/qp_rings.h"

static u32 bnxt_re_wqe_size(u32 sges)
{
	return (BNXT_RE_WQE_HEADER_SLOTS + sges) * BNXT_RE_SLOT;
}

static int bnxt_re_size_variable_user_sq(struct bnxt_re_qp *qp, u32 slots)
{
	if (!slots || slots > BNXT_RE_VARIABLE_MAX_SLOTS ||
	    !IS_ALIGNED(slots, BNXT_RE_VARIABLE_ALIGN))
		return -EINVAL;

	qp->sq.stride = BNXT_RE_SLOT;
	qp->sq.positions = slots;
	return 0;
}

static_assert(BNXT_RE_VARIABLE_ENTRIES * (BNXT_RE_WQE_HEADER_SLOTS + BNXT_RE_VARIABLE_SGES) <=
	      HCA_MAX_SLOTS);

/* The ring has room for every request at its largest, and one more. */
static void bnxt_re_size_variable_kernel_sq(struct bnxt_re_qp *qp)
{
	u32 max_size = bnxt_re_wqe_size(to_bnxt_re_dev(qp->ibqp.device)->caps.qp_sges);
	struct ib_qp_cap *cap = &qp->attr.cap;
	u32 size = bnxt_re_wqe_size(cap->max_send_sge);
	u32 header = bnxt_re_wqe_size(0);

	if (cap->max_inline_data) {
		size = max(size, header + cap->max_inline_data);
		size = min(ALIGN(size, header), max_size);
		cap->max_inline_data = size - header;
	}
	qp->sq.stride = BNXT_RE_SLOT;
	qp->sq.positions = ALIGN((cap->max_send_wr + 1) * size / BNXT_RE_SLOT,
				 BNXT_RE_VARIABLE_ALIGN);
}

static int bnxt_re_size_static_sq(struct bnxt_re_qp *qp, struct bnxt_re_ucontext *uctx)
{
	u32 max_wr = to_bnxt_re_dev(qp->ibqp.device)->caps.qp_depth;
	u32 max_inline = BNXT_RE_STATIC_SGES * BNXT_RE_SLOT;
	u32 unused = BNXT_RE_STATIC_RESERVE + 1;
	struct ib_qp_cap *cap = &qp->attr.cap;

	if (cap->max_send_sge > BNXT_RE_STATIC_SGES || cap->max_inline_data > max_inline)
		return -EINVAL;
	if (!qp->ibqp.srq && cap->max_recv_sge > BNXT_RE_STATIC_SGES)
		return -EINVAL;

	qp->sq.stride = bnxt_re_wqe_size(BNXT_RE_STATIC_SGES);
	qp->sq.positions = bnxt_re_ring_entries(uctx, cap->max_send_wr + unused);
	if (qp->sq.positions > max_wr + unused)
		return -EINVAL;

	if (cap->max_inline_data)
		cap->max_inline_data = max_inline;
	return 0;
}

static int bnxt_re_size_sq(struct bnxt_re_qp *qp, const struct bnxt_re_user_qp_attr *user)
{
	struct ib_qp_cap *cap = &qp->attr.cap;
	int err = 0;

	if (!qp->variable)
		err = bnxt_re_size_static_sq(qp, user ? user->uctx : NULL);
	else if (user)
		err = bnxt_re_size_variable_user_sq(qp, user->req.sq_slots);
	else
		bnxt_re_size_variable_kernel_sq(qp);
	if (err)
		return err;

	qp->sq.max_sge = cap->max_send_sge;
	qp->sq.takes_short = qp->type == BNXT_RE_QPT_RC && cap->max_send_sge;
	qp->short_positions = qp->variable ? BNXT_RE_SHORT_SLOTS : 1;
	qp->short_bytes = qp->short_positions * qp->sq.stride;
	qp->max_inline = cap->max_inline_data;
	return 0;
}

static int bnxt_re_size_rq(struct bnxt_re_qp *qp, const struct bnxt_re_user_qp_attr *user)
{
	u32 max_wr = to_bnxt_re_dev(qp->ibqp.device)->caps.qp_depth;
	struct ib_qp_cap *cap = &qp->attr.cap;
	struct bnxt_re_wq *rq = &qp->rq;

	if (qp->ibqp.srq) {
		cap->max_recv_wr = 0;
		cap->max_recv_sge = 0;
		return 0;
	}

	/* The entry of a receive has an SGE even if the receive is empty. */
	if (!user && !cap->max_recv_sge)
		cap->max_recv_sge = 1;
	rq->max_sge = cap->max_recv_sge;
	rq->takes_short = qp->type != BNXT_RE_QPT_RAW_GSI;
	rq->stride = bnxt_re_wqe_size(qp->variable ? cap->max_recv_sge : BNXT_RE_STATIC_SGES);

	if (!user)
		rq->positions = cap->max_recv_wr + 1;
	else if (user->exact_sizes)
		rq->positions = cap->max_recv_wr;
	else
		rq->positions = bnxt_re_ring_entries(user->uctx, cap->max_recv_wr + 1);
	if (rq->positions > max_wr + 1)
		return -EINVAL;
	return 0;
}

/* Returns the bytes of the table that lies behind the send ring. */
static u32 bnxt_re_psn_table_size(const struct bnxt_re_qp *qp)
{
	u32 entries = qp->sq.positions;

	switch (qp->psn_table) {
	case BNXT_RE_SHORT_PSN_TABLE:
		return entries * sizeof(__le64);
	case BNXT_RE_LONG_PSN_TABLE:
		return entries * 2 * sizeof(__le64);
	case BNXT_RE_MSN_TABLE:
		entries = roundup_pow_of_two(entries);
		/* Where positions are slots, a message takes at least two of them. */
		if (qp->variable)
			entries /= 2;
		return entries * sizeof(__le64);
	default:
		return 0;
	}
}

/**
 * bnxt_re_wq_rewind() - start a kernel queue at the beginning of its ring
 * @qp: the QP
 * @wq: its send or receive queue, whose log is empty
 *
 * Context: The caller holds the locks of the queue and of its CQ, or is creating the QP.
 */
void bnxt_re_wq_rewind(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq)
{
	wq->head = 0;
	wq->db &= ~(u64)BNXT_RE_DB_EPOCH;
	bnxt_re_wq_seek(wq);

	wq->lap = wq->log.cons;
	wq->failed = false;
	if (wq == &qp->sq && !qp->is_p4)
		wq->plain_cq = to_bnxt_re_cq(qp->ibqp.send_cq);
	if (wq == &qp->rq && qp->type == BNXT_RE_QPT_RC)
		wq->plain_cq = to_bnxt_re_cq(qp->ibqp.recv_cq);
}

static int bnxt_re_wq_alloc(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
			    u32 max_wr, const struct bnxt_re_user_qp_attr *user)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	int err;

	if (!bytes)
		return 0;
	if (user)
		return bnxt_re_qp_user_pin(qp, wq, bytes, user);

	err = bnxt_re_mem_alloc(dev, &wq->mem, bytes, BNXT_RE_LAYOUT_QUEUE);
	if (err)
		return err;

	err = hca_wrlog_init(&wq->log, &wq->producer, &qp->ibqp, max_wr);
	if (err)
		return err;

	bnxt_re_wq_rewind(qp, wq);
	return 0;
}

/* The adapter tracks the reads and atomics of an RC QP in host memory. */
static int bnxt_re_read_queues_alloc(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	size_t out = BNXT_RE_READS_OUT_ENTRIES(dev->caps.reads_out) * BNXT_RE_READ_ENTRY;
	size_t in = BNXT_RE_READS_IN_ENTRIES(dev->caps.reads_in) * BNXT_RE_READ_ENTRY;
	int err;

	err = hca_buf_alloc(dev->function, &qp->reads_out, PAGE_ALIGN(out));
	if (err)
		return err;

	return hca_buf_alloc(dev->function, &qp->reads_in, PAGE_ALIGN(in));
}

/**
 * bnxt_re_qp_rings_alloc() - size a QP's rings, and allocate or pin them
 * @qp: the QP, whose capacities this raises to what the rings allow
 * @user: what the provider asks for, or NULL for a kernel QP
 *
 * Context: May sleep.
 * Return: 0 or an errno. Either way, the caller ends with bnxt_re_qp_rings_free().
 */
int bnxt_re_qp_rings_alloc(struct bnxt_re_qp *qp, const struct bnxt_re_user_qp_attr *user)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_wq *sq = &qp->sq, *rq = &qp->rq;
	const struct ib_qp_cap *cap = &qp->attr.cap;
	int err;

	qp->variable = user ? user->uctx->variable_wqes : dev->gen == BNXT_RE_P7;
	err = bnxt_re_size_sq(qp, user);
	if (err)
		return err;
	err = bnxt_re_size_rq(qp, user);
	if (err)
		return err;

	qp->psns.size = bnxt_re_psn_table_size(qp);

	err = bnxt_re_wq_alloc(qp, sq, sq->positions * sq->stride + qp->psns.size,
			       cap->max_send_wr, user);
	if (err)
		return err;

	err = bnxt_re_wq_alloc(qp, rq, rq->positions * rq->stride, cap->max_recv_wr, user);
	if (err)
		return err;

	if (qp->type != BNXT_RE_QPT_RC)
		return 0;
	return bnxt_re_read_queues_alloc(qp);
}

/**
 * bnxt_re_qp_rings_free() - undo as much of bnxt_re_qp_rings_alloc() as has been done
 * @qp: the QP
 * @hold: the adapter's hold on the QP
 *
 * Context: May sleep.
 */
void bnxt_re_qp_rings_free(struct bnxt_re_qp *qp, hca_hold_t hold)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);

	hca_buf_free(dev->function, &qp->reads_in, hold);
	hca_buf_free(dev->function, &qp->reads_out, hold);
	bnxt_re_mem_free(dev, &qp->rq.mem, hold);
	bnxt_re_mem_free(dev, &qp->sq.mem, hold);
	hca_wrlog_exit(&qp->rq.log);
	hca_wrlog_exit(&qp->sq.log);
}
