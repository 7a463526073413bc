// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creating and destroying queue pairs. */

#include <rdma/erdma-abi.h>
#include <rdma/uverbs_ioctl.h>

#include "iwarp/cm.h"
#include "verbs.h"

#define ERDMA_MAX_INLINE	(ERDMA_MAX_SEND_SGES * sizeof(struct erdma_sge))

static int erdma_qp_check(struct erdma_dev *dev, const struct ib_qp_init_attr *attr)
{
	const struct ib_qp_cap *cap = &attr->cap;
	bool datagram = attr->qp_type == IB_QPT_UD || attr->qp_type == IB_QPT_GSI;

	if (attr->qp_type != IB_QPT_RC && !(datagram && dev->roce))
		return -EOPNOTSUPP;
	if (attr->create_flags || attr->srq || !attr->send_cq || !attr->recv_cq)
		return -EOPNOTSUPP;

	if (!cap->max_send_wr || cap->max_send_wr > dev->caps.max_wrs ||
	    !cap->max_recv_wr || cap->max_recv_wr > dev->caps.max_wrs ||
	    cap->max_send_sge > ERDMA_MAX_SEND_SGES || cap->max_recv_sge > 1 ||
	    cap->max_inline_data > ERDMA_MAX_INLINE)
		return -EINVAL;
	return 0;
}

/*
 * The SQ holds max_send_wr of the largest send that the QP allows. The user
 * provider always allows the largest that there is.
 */
static void erdma_qp_size(struct erdma_qp *qp, const struct ib_qp_cap *want,
			  bool user)
{
	u32 payload = max_t(u32, want->max_send_sge * sizeof(struct erdma_sge),
			    want->max_inline_data);
	u32 slots, depth;

	payload = user ? ERDMA_MAX_INLINE : ALIGN(max(payload, 1U), ERDMA_SLOT_SIZE);
	slots = 1 + payload / ERDMA_SLOT_SIZE;
	depth = roundup_pow_of_two(max_t(u32, want->max_send_wr * slots,
					 ERDMA_MAX_SEND_SLOTS));

	qp->cap = (struct ib_qp_cap){
		.max_send_wr = min_t(u32, depth / slots,
				     roundup_pow_of_two(want->max_send_wr)),
		.max_recv_wr = roundup_pow_of_two(want->max_recv_wr),
		.max_send_sge = payload / sizeof(struct erdma_sge),
		.max_recv_sge = 1,
		.max_inline_data = payload,
		.max_rdma_ctxs = want->max_rdma_ctxs,
	};
	hca_ring_init(&qp->wq[ERDMA_SQ].q.ring, depth);
	hca_ring_init(&qp->wq[ERDMA_RQ].q.ring, qp->cap.max_recv_wr);
}

static int erdma_qp_init(struct erdma_qp *qp, const struct ib_qp_init_attr *attr,
			 bool user)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	if (!erdma_eq_join(&dev->aeq))
		return -ENOMEM;

	if (attr->qp_type == IB_QPT_GSI)
		qp->obj = hca_obj_alloc_at(&dev->qps, qp, 1);
	else
		qp->obj = hca_obj_alloc(&dev->qps, qp);
	if (!qp->obj) {
		erdma_eq_leave(&dev->aeq, HCA_RELEASED);
		return -ENOMEM;
	}

	qp->ibqp.qp_num = qp->obj->id;
	qp->sqe_hdr = FIELD_PREP(ERDMA_SQE_QPN, qp->obj->id);
	if (attr->sq_sig_type == IB_SIGNAL_ALL_WR)
		qp->sqe_hdr |= ERDMA_SQE_SIGNALLED;
	qp->user = user;
	qp->attr.port_num = 1;
	mutex_init(&qp->lock);
	INIT_WORK(&qp->flush, erdma_qp_flush_work);

	qp->wq[ERDMA_SQ].cq = to_erdma_cq(attr->send_cq);
	qp->wq[ERDMA_RQ].cq = to_erdma_cq(attr->recv_cq);
	spin_lock_init(&qp->wq[ERDMA_SQ].lock);
	spin_lock_init(&qp->wq[ERDMA_RQ].lock);
	erdma_qp_size(qp, &attr->cap, user);
	erdma_qp_set_gates(qp, IB_QPS_RESET);
	return 0;
}

static int erdma_wq_alloc(struct erdma_qp *qp, int which, u32 max_wrs,
			  size_t doorbell, struct erdma_ring_map *maps)
{
	struct erdma_wq *wq = &qp->wq[which];
	int err;

	err = hca_wrlog_init(&wq->log, &qp->ibqp, max_wrs) ?:
	      erdma_queue_alloc(to_erdma_dev(qp->ibqp.device), &wq->q,
				hca_ring_depth(&wq->q.ring), ERDMA_SLOT_SIZE,
				doorbell);
	erdma_queue_map(&wq->q, ERDMA_WQ_MAX_SIZE, &maps[which]);
	return err;
}

static int erdma_qp_alloc_rings(struct erdma_qp *qp, struct erdma_ring_map *maps)
{
	return erdma_wq_alloc(qp, ERDMA_SQ, qp->cap.max_send_wr,
			      ERDMA_DB_KERNEL_SQ, maps) ?:
	       erdma_wq_alloc(qp, ERDMA_RQ, qp->cap.max_recv_wr,
			      ERDMA_DB_SHARED_RQ, maps);
}

static size_t erdma_wq_size(const struct erdma_wq *wq)
{
	return hca_ring_depth(&wq->q.ring) * ERDMA_SLOT_SIZE;
}

static int erdma_wq_pin(struct erdma_dev *dev, struct erdma_wq *wq, u64 addr,
			struct erdma_ring_map *map)
{
	return erdma_user_queue_pin(dev, &wq->user, addr, erdma_wq_size(wq), 0) ?:
	       erdma_user_queue_map(dev, &wq->user, ERDMA_WQ_MAX_SIZE / 2,
				    ERDMA_DIRECT_PAGES, map);
}

static int erdma_qp_pin_rings(struct erdma_qp *qp, struct erdma_ucontext *ctx,
			      struct ib_udata *udata, struct erdma_ring_map *maps)
{
	struct erdma_wq *sq = &qp->wq[ERDMA_SQ], *rq = &qp->wq[ERDMA_RQ];
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_uresp_create_qp resp = {
		.qp_id = qp->ibqp.qp_num,
		.num_sqe = hca_ring_depth(&sq->q.ring),
		.num_rqe = hca_ring_depth(&rq->q.ring),
		.rq_offset = ALIGN(erdma_wq_size(sq), ERDMA_PAGE_SIZE),
	};
	struct erdma_ureq_create_qp req;
	int err;

	err = ib_copy_validate_udata_in(udata, req, qbuf_len);
	if (err)
		return err;
	if (req.qbuf_len < resp.rq_offset + erdma_wq_size(rq))
		return -EINVAL;

	err = erdma_dbrec_pin(&ctx->dbpages, &sq->q.rec, req.db_record_va,
			      ERDMA_QUEUES * sizeof(__le64));
	if (err)
		return err;
	rq->q.rec.dbrec_dma = sq->q.rec.dbrec_dma + sizeof(__le64);

	return erdma_wq_pin(dev, sq, req.qbuf_va, &maps[ERDMA_SQ]) ?:
	       erdma_wq_pin(dev, rq, req.qbuf_va + resp.rq_offset, &maps[ERDMA_RQ]) ?:
	       ib_respond_udata(udata, resp);
}

static int erdma_qp_start(struct erdma_qp *qp, const struct erdma_ring_map *maps,
			  const struct erdma_ucontext *ctx)
{
	u32 ids[ERDMA_QUEUES] = { qp->ibqp.qp_num, to_erdma_pd(qp->ibqp.pd)->pdn };
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_req_create_qp req = {
		.type = cpu_to_le32(qp->ibqp.qp_type == IB_QPT_RC ?
				    ERDMA_QP_TYPE_RC : ERDMA_QP_TYPE_UD),
	};
	struct erdma_reply reply;
	int err;

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		const struct erdma_ring_map *map = &maps[i];
		const struct erdma_wq *wq = &qp->wq[i];
		u32 log_depth = ilog2(hca_ring_depth(&wq->q.ring));

		req.id[i] = cpu_to_le32(FIELD_PREP(ERDMA_QP_ID, ids[i]) |
					FIELD_PREP(ERDMA_QP_LOG_DEPTH, log_depth));
		req.cq[i] = cpu_to_le32(FIELD_PREP(ERDMA_QP_CQN, wq->cq->obj->id) |
					FIELD_PREP(ERDMA_QP_PAGE_ORDER, map->page_order));
		req.layout[i] = cpu_to_le32(FIELD_PREP(ERDMA_QP_INDIRECT, map->indirect) |
					    FIELD_PREP(ERDMA_QP_PAGES, map->pages) |
					    (map->offset & ERDMA_QP_PAGE_OFFSET));
		req.dbrec[i] = cpu_to_le64(wq->q.rec.dbrec_dma);
		req.ring[i] = map->addrs[0];
		memcpy(req.more_pages[i], &map->addrs[1], sizeof(req.more_pages[i]));
	}
	if (ctx && dev->caps.flags & ERDMA_CAP_PRIVATE_DB) {
		req.cq[ERDMA_SQ] |= cpu_to_le32(ERDMA_QP_PRIVATE_DB);
		req.sq_db_page = cpu_to_le16(ctx->db_pages[ERDMA_MAP_SQ]);
		req.rq_db_page = cpu_to_le16(ctx->db_pages[ERDMA_MAP_RQ]);
	}

	err = erdma_cmd(dev, ERDMA_CMD_CREATE_QP, &req, &reply);
	if (!err)
		qp->cookie = lower_32_bits(reply.word[0]);
	return err;
}

static void erdma_qp_free(struct erdma_qp *qp, hca_hold_t hold)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		struct erdma_wq *wq = &qp->wq[i];

		hca_wrlog_exit(&wq->log);
		erdma_queue_free(dev, &wq->q, hold);
		erdma_user_queue_free(dev, &wq->user, hold);
	}
	hca_obj_free(&dev->qps, qp->obj, hold);
	erdma_eq_leave(&dev->aeq, hold);

	/* A QP that may live on keeps what it refers to. */
	erdma_pd_hold(qp->ibqp.pd, hold);
	for (int i = 0; hold && i < ERDMA_QUEUES; i++)
		WRITE_ONCE(qp->wq[i].cq->hold, HCA_HELD);
}

static void erdma_qp_leave_cqs(struct erdma_qp *qp)
{
	for (int i = 0; !qp->user && i < ERDMA_QUEUES; i++)
		erdma_cq_forget(qp, &qp->wq[i]);
}

static int erdma_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	hca_hold_t hold;

	if (ibqp->qp_type == IB_QPT_GSI)
		hca_gsi_detach(dev->function);

	scoped_guard(mutex, &qp->lock) {
		qp->dying = true;
		erdma_qp_stop(qp);
	}
	erdma_cm_drop(qp);
	hca_obj_withdraw(qp->obj);

	/* From here on no poller knows the QP, and so none queues its work. */
	erdma_qp_leave_cqs(qp);
	cancel_work_sync(&qp->flush);

	hold = erdma_destroy(dev, ERDMA_CMD_DESTROY_QP, ibqp->qp_num);
	erdma_qp_leave_cqs(qp);
	erdma_qp_free(qp, hold);
	return 0;
}

static int erdma_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *attr,
			   struct ib_udata *udata)
{
	struct erdma_ucontext *ctx = erdma_udata_context(udata);
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_ring_map maps[ERDMA_QUEUES];
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err;

	err = erdma_qp_check(dev, attr) ?:
	      erdma_qp_init(qp, attr, ctx);
	if (err)
		return err;

	err = ctx ? erdma_qp_pin_rings(qp, ctx, udata, maps) :
		    erdma_qp_alloc_rings(qp, maps);
	if (!err)
		err = erdma_qp_start(qp, maps, ctx);
	if (err) {
		erdma_qp_free(qp, hca_hold_after_create(err));
		return err;
	}

	hca_obj_publish(qp->obj);
	erdma_qp_catch_up(qp);
	if (attr->qp_type == IB_QPT_GSI)
		err = hca_gsi_attach(dev->function, ibqp, &attr->cap);
	if (err) {
		erdma_destroy_qp(ibqp, NULL);
		return err;
	}

	attr->cap = qp->cap;
	return 0;
}

const struct ib_device_ops erdma_qp_ops = {
	.create_qp = erdma_create_qp,
	.destroy_qp = erdma_destroy_qp,

	INIT_RDMA_OBJ_SIZE(ib_qp, erdma_qp, ibqp),
};
