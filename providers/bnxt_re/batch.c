// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The ibv_wr_*() calls, for a QP that asks for binds or invalidations among them.
 * The stock provider grants such a QP, but leaves those calls null. Ours gather
 * a batch of ordinary work requests, and post it as a list.
 */
#include <stdlib.h>
#include <string.h>

#include "added.h"

#define HCA_OUR_OPS	(IBV_QP_EX_WITH_BIND_MW | IBV_QP_EX_WITH_LOCAL_INV | \
			 IBV_QP_EX_WITH_SEND_WITH_INV)
#define HCA_ALL_OPS	(HCA_OUR_OPS | IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_SEND_WITH_IMM | \
			 IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM | \
			 IBV_QP_EX_WITH_RDMA_READ | IBV_QP_EX_WITH_ATOMIC_CMP_AND_SWP | \
			 IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD)

/**
 * struct hca_request - a request of a batch, with a copy of its payload
 * @wr: the request
 * @sges: its SGEs; for inline data, one SGE that the data follows
 */
struct hca_request {
	struct ibv_send_wr wr;
	struct ibv_sge sges[];
};

/**
 * struct hca_batch - what a QP has been given since ibv_wr_start()
 * @lock: is held from there to the end of the batch, and protects the rest
 * @cap: the QP's limits
 * @stride: the size of a request with the largest payload
 * @count: the number of requests
 * @err: the batch's first error, after which it takes no more requests
 * @last: the newest request
 * @requests: room for max_send_wr requests, and for one that takes what is refused
 */
struct hca_batch {
	pthread_mutex_t lock;
	struct ibv_qp_cap cap;
	size_t stride;
	uint32_t count;
	int err;
	struct hca_request *last;
	uint64_t requests[];
};

/* The stock calls never run on such a QP, so a pointer of theirs can hold the batch. */
static struct hca_batch *hca_batch_of(struct ibv_qp_ex *qpx)
{
	return (void *)to_bnxt_re_qp(&qpx->qp_base)->wr_sq.cur_hdr;
}

static struct hca_request *hca_request_at(struct hca_batch *batch, uint32_t index)
{
	return (void *)batch->requests + index * batch->stride;
}

static void hca_refuse(struct hca_batch *batch, int err)
{
	if (!batch->err)
		batch->err = err;
}

static struct ibv_send_wr *hca_add(struct ibv_qp_ex *qpx, enum ibv_wr_opcode opcode)
{
	struct hca_batch *batch = hca_batch_of(qpx);
	struct hca_request *request = hca_request_at(batch, batch->count);

	if (batch->count == batch->cap.max_send_wr)
		hca_refuse(batch, ENOMEM);
	if (!batch->err) {
		batch->last->wr.next = &request->wr;
		batch->count++;
	}

	request->wr = (struct ibv_send_wr){
		.wr_id = qpx->wr_id,
		.opcode = opcode,
		.send_flags = qpx->wr_flags & ~IBV_SEND_INLINE,
		.sg_list = request->sges,
	};
	batch->last = request;
	return &request->wr;
}

static void hca_wr_send(struct ibv_qp_ex *qpx)
{
	hca_add(qpx, IBV_WR_SEND);
}

static void hca_wr_send_imm(struct ibv_qp_ex *qpx, __be32 imm_data)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, IBV_WR_SEND_WITH_IMM);
	wr->imm_data = imm_data;
}

static void hca_wr_send_inv(struct ibv_qp_ex *qpx, uint32_t invalidate_rkey)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, IBV_WR_SEND_WITH_INV);
	wr->invalidate_rkey = invalidate_rkey;
}

static void hca_wr_local_inv(struct ibv_qp_ex *qpx, uint32_t invalidate_rkey)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, IBV_WR_LOCAL_INV);
	wr->invalidate_rkey = invalidate_rkey;
}

static void hca_wr_bind_mw(struct ibv_qp_ex *qpx, struct ibv_mw *mw, uint32_t rkey,
			   const struct ibv_mw_bind_info *bind_info)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, IBV_WR_BIND_MW);
	wr->bind_mw.mw = mw;
	wr->bind_mw.rkey = rkey;
	wr->bind_mw.bind_info = *bind_info;
	hca_refuse(hca_batch_of(qpx), hca_check_bind(wr));
}

static void hca_add_rdma(struct ibv_qp_ex *qpx, enum ibv_wr_opcode opcode, uint32_t rkey,
			 uint64_t remote_addr, __be32 imm_data)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, opcode);
	wr->wr.rdma.rkey = rkey;
	wr->wr.rdma.remote_addr = remote_addr;
	wr->imm_data = imm_data;
}

static void hca_wr_rdma_read(struct ibv_qp_ex *qpx, uint32_t rkey, uint64_t remote_addr)
{
	hca_add_rdma(qpx, IBV_WR_RDMA_READ, rkey, remote_addr, 0);
}

static void hca_wr_rdma_write(struct ibv_qp_ex *qpx, uint32_t rkey, uint64_t remote_addr)
{
	hca_add_rdma(qpx, IBV_WR_RDMA_WRITE, rkey, remote_addr, 0);
}

static void hca_wr_rdma_write_imm(struct ibv_qp_ex *qpx, uint32_t rkey, uint64_t remote_addr,
				  __be32 imm_data)
{
	hca_add_rdma(qpx, IBV_WR_RDMA_WRITE_WITH_IMM, rkey, remote_addr, imm_data);
}

static void hca_add_atomic(struct ibv_qp_ex *qpx, enum ibv_wr_opcode opcode, uint32_t rkey,
			   uint64_t remote_addr, uint64_t compare_add, uint64_t swap)
{
	struct ibv_send_wr *wr;

	wr = hca_add(qpx, opcode);
	wr->wr.atomic.rkey = rkey;
	wr->wr.atomic.remote_addr = remote_addr;
	wr->wr.atomic.compare_add = compare_add;
	wr->wr.atomic.swap = swap;
	if (!to_bnxt_re_qp(&qpx->qp_base)->cap.is_atomic_cap)
		hca_refuse(hca_batch_of(qpx), EINVAL);
}

static void hca_wr_cmp_swp(struct ibv_qp_ex *qpx, uint32_t rkey, uint64_t remote_addr,
			   uint64_t compare, uint64_t swap)
{
	hca_add_atomic(qpx, IBV_WR_ATOMIC_CMP_AND_SWP, rkey, remote_addr, compare, swap);
}

static void hca_wr_fetch_add(struct ibv_qp_ex *qpx, uint32_t rkey, uint64_t remote_addr,
			     uint64_t add)
{
	hca_add_atomic(qpx, IBV_WR_ATOMIC_FETCH_AND_ADD, rkey, remote_addr, add, 0);
}

static void hca_wr_set_sge_list(struct ibv_qp_ex *qpx, size_t num_sge,
				const struct ibv_sge *sg_list)
{
	struct hca_batch *batch = hca_batch_of(qpx);
	struct ibv_send_wr *wr = &batch->last->wr;
	bool atomic = wr->opcode == IBV_WR_ATOMIC_CMP_AND_SWP ||
		      wr->opcode == IBV_WR_ATOMIC_FETCH_AND_ADD;

	if (num_sge > (atomic ? 1 : batch->cap.max_send_sge)) {
		hca_refuse(batch, EINVAL);
		return;
	}
	memcpy(batch->last->sges, sg_list, num_sge * sizeof(*sg_list));
	wr->num_sge = num_sge;
}

static void hca_wr_set_sge(struct ibv_qp_ex *qpx, uint32_t lkey, uint64_t addr, uint32_t length)
{
	const struct ibv_sge sge = { .addr = addr, .length = length, .lkey = lkey };

	hca_wr_set_sge_list(qpx, 1, &sge);
}

/* The program may reuse its buffers at once, so the data is copied. */
static void hca_wr_set_inline_list(struct ibv_qp_ex *qpx, size_t num_buf,
				   const struct ibv_data_buf *buf_list)
{
	struct hca_batch *batch = hca_batch_of(qpx);
	struct hca_request *request = batch->last;
	char *data = (char *)&request->sges[1];
	size_t length = 0;

	for (size_t i = 0; i < num_buf; i++) {
		if (buf_list[i].length > batch->cap.max_inline_data - length) {
			hca_refuse(batch, EINVAL);
			return;
		}
		memcpy(data + length, buf_list[i].addr, buf_list[i].length);
		length += buf_list[i].length;
	}
	request->sges[0] = (struct ibv_sge){ .addr = (uintptr_t)data, .length = length };
	request->wr.num_sge = 1;
	request->wr.send_flags |= IBV_SEND_INLINE;
}

static void hca_wr_set_inline(struct ibv_qp_ex *qpx, void *addr, size_t length)
{
	const struct ibv_data_buf buf = { .addr = addr, .length = length };

	hca_wr_set_inline_list(qpx, 1, &buf);
}

static void hca_wr_start(struct ibv_qp_ex *qpx)
{
	struct hca_batch *batch = hca_batch_of(qpx);

	pthread_mutex_lock(&batch->lock);
	batch->count = 0;
	batch->err = 0;
	batch->last = hca_request_at(batch, 0);
}

static void hca_wr_abort(struct ibv_qp_ex *qpx)
{
	pthread_mutex_unlock(&hca_batch_of(qpx)->lock);
}

/* A batch is posted whole or not at all, so what could stop it halfway is checked first. */
static int hca_post_whole(struct ibv_qp *ibqp, struct ibv_send_wr *list)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	struct bnxt_re_queue *ring = qp->jsqq->hwque;
	struct ibv_send_wr *bad_wr;
	uint32_t slots = 0;
	bool full;

	if (ibqp->state < IBV_QPS_RTS)
		return EINVAL;

	for (const struct ibv_send_wr *wr = list; wr; wr = wr->next) {
		if (wr->send_flags & IBV_SEND_INLINE)
			slots += hca_slots(qp, wr->sg_list->length);
		else
			slots += hca_slots(qp, wr->num_sge * HCA_SLOT_SIZE);
	}
	pthread_spin_lock(&ring->qlock);
	full = bnxt_re_is_que_full(ring, slots);
	pthread_spin_unlock(&ring->qlock);
	if (full)
		return ENOMEM;

	return hca_post_send(ibqp, list, &bad_wr);
}

static int hca_wr_complete(struct ibv_qp_ex *qpx)
{
	struct hca_batch *batch = hca_batch_of(qpx);
	int err = batch->err;

	if (!err && batch->count)
		err = hca_post_whole(&qpx->qp_base, &hca_request_at(batch, 0)->wr);
	pthread_mutex_unlock(&batch->lock);
	return err;
}

static void hca_set_calls(struct ibv_qp_ex *qpx)
{
	qpx->wr_start = hca_wr_start;
	qpx->wr_abort = hca_wr_abort;
	qpx->wr_complete = hca_wr_complete;
	qpx->wr_send = hca_wr_send;
	qpx->wr_send_imm = hca_wr_send_imm;
	qpx->wr_send_inv = hca_wr_send_inv;
	qpx->wr_local_inv = hca_wr_local_inv;
	qpx->wr_bind_mw = hca_wr_bind_mw;
	qpx->wr_rdma_read = hca_wr_rdma_read;
	qpx->wr_rdma_write = hca_wr_rdma_write;
	qpx->wr_rdma_write_imm = hca_wr_rdma_write_imm;
	qpx->wr_atomic_cmp_swp = hca_wr_cmp_swp;
	qpx->wr_atomic_fetch_add = hca_wr_fetch_add;
	qpx->wr_set_sge = hca_wr_set_sge;
	qpx->wr_set_sge_list = hca_wr_set_sge_list;
	qpx->wr_set_inline_data = hca_wr_set_inline;
	qpx->wr_set_inline_data_list = hca_wr_set_inline_list;
	qpx->wr_set_ud_addr = NULL;
}

static struct hca_batch *hca_batch_alloc(const struct ibv_qp_cap *cap)
{
	size_t payload = MAX(cap->max_send_sge * sizeof(struct ibv_sge),
			     sizeof(struct ibv_sge) + align(cap->max_inline_data, HCA_SLOT_SIZE));
	size_t stride = sizeof(struct hca_request) + payload;
	struct hca_batch *batch;

	batch = calloc(1, sizeof(*batch) + (cap->max_send_wr + 1) * stride);
	if (!batch)
		return NULL;

	pthread_mutex_init(&batch->lock, NULL);
	batch->cap = *cap;
	batch->stride = stride;
	return batch;
}

/**
 * hca_create_qp_ex() - the create_qp_ex verb
 * @context: the device
 * @attr: what the QP is to be; it receives the QP's limits
 *
 * Context: Any thread.
 * Return: The QP, or NULL with errno set.
 */
struct ibv_qp *hca_create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr)
{
	struct hca_batch *batch;
	struct bnxt_re_qp *qp;
	struct ibv_qp *ibqp;

	/* The stock provider gives no reason if the QP exceeds the device's limits. */
	errno = EINVAL;
	if (!(attr->comp_mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS) ||
	    !(attr->send_ops_flags & HCA_OUR_OPS))
		return bnxt_re_create_qp_ex(context, attr);

	if (attr->qp_type != IBV_QPT_RC || attr->send_ops_flags & ~(uint64_t)HCA_ALL_OPS) {
		errno = EOPNOTSUPP;
		return NULL;
	}

	ibqp = bnxt_re_create_qp_ex(context, attr);
	if (!ibqp)
		return NULL;

	batch = hca_batch_alloc(&attr->cap);
	if (!batch)
		goto err_destroy;

	qp = to_bnxt_re_qp(ibqp);
	qp->wr_sq.cur_hdr = (void *)batch;
	hca_set_calls(&qp->vqp.qp_ex);
	return ibqp;

err_destroy:
	bnxt_re_destroy_qp(ibqp);
	errno = ENOMEM;
	return NULL;
}

/**
 * hca_destroy_qp() - the destroy_qp verb
 * @ibqp: the QP
 *
 * Context: Any thread.
 * Return: 0 or a positive errno.
 */
int hca_destroy_qp(struct ibv_qp *ibqp)
{
	struct ibv_qp_ex *qpx = &to_bnxt_re_qp(ibqp)->vqp.qp_ex;
	struct hca_batch *batch = NULL;
	int err;

	if (qpx->wr_start == hca_wr_start)
		batch = hca_batch_of(qpx);

	err = bnxt_re_destroy_qp(ibqp);
	if (!err)
		free(batch);
	return err;
}
