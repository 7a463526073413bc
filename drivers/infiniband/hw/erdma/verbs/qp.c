// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creates and destroys queue pairs. Their changes of state are in qp_modify.c. */

#include <rdma/erdma-abi.h>

#include <libhca/gsi.h>
#include <libhca/moderation.h>

#include "adapter/cmd.h"
#include "adapter/eq.h"
#include "adapter/queue.h"
#include "verbs/context.h"
#include "verbs/cq.h"
#include "verbs/cq_purge.h"
#include "verbs/flush.h"
#include "verbs/pd.h"
#include "verbs/qp.h"
#include "verbs/qp_error.h"
#include "verbs/qp_modify.h"

#define ERDMA_MAX_INLINE	(ERDMA_MAX_SEND_SGES * sizeof(struct erdma_sge))

static_assert(ERDMA_WQ_MAX_SIZE / ERDMA_SLOT_SIZE <= HCA_MAX_SLOTS);

static int erdma_qp_check(struct erdma_dev *dev, const struct ib_qp_init_attr *init_attr)
{
	const struct ib_qp_cap *cap = &init_attr->cap;
	bool datagram = init_attr->qp_type == IB_QPT_UD || init_attr->qp_type == IB_QPT_GSI;

	if (init_attr->qp_type != IB_QPT_RC && !(datagram && dev->roce))
		return -EOPNOTSUPP;
	if (init_attr->create_flags || init_attr->srq ||
	    !init_attr->send_cq || !init_attr->recv_cq)
		return -EOPNOTSUPP;

	if (cap->max_recv_wr > dev->caps.max_recv_wrs)
		return -EINVAL;
	if (cap->max_send_wr > ERDMA_MAX_SEND_WRS ||
	    cap->max_send_sge > ERDMA_MAX_SEND_SGES || cap->max_recv_sge > 1 ||
	    cap->max_inline_data > ERDMA_MAX_INLINE)
		return -EINVAL;
	return 0;
}

/*
 * Works out the QP's limits and the depths of its rings. The SQ has room for
 * max_send_wr sends of the largest size that the QP allows. The user provider
 * sizes its ring for the largest send that the adapter has, so a user's QP must
 * too. The adapter has no QP without both rings, so a QP that only sends or only
 * receives gets room for one request in the other.
 */
static void erdma_qp_size(struct erdma_qp *qp, const struct ib_qp_cap *want,
			  bool user)
{
	u32 payload = max_t(u32, want->max_send_sge * sizeof(struct erdma_sge),
			    want->max_inline_data);
	u32 sends = max(want->max_send_wr, 1U);
	u32 receives = max(want->max_recv_wr, 1U);
	u32 slots, depth;

	if (user)
		payload = ERDMA_MAX_INLINE;
	else
		payload = ALIGN(max(payload, 1U), ERDMA_SLOT_SIZE);
	slots = 1 + payload / ERDMA_SLOT_SIZE;
	depth = roundup_pow_of_two(max_t(u32, sends * slots, ERDMA_MAX_SEND_SLOTS));

	qp->cap = (struct ib_qp_cap){
		.max_send_wr = min_t(u32, depth / slots, roundup_pow_of_two(sends)),
		.max_recv_wr = roundup_pow_of_two(receives),
		.max_send_sge = payload / sizeof(struct erdma_sge),
		.max_recv_sge = 1,
		.max_inline_data = payload,
		.max_rdma_ctxs = want->max_rdma_ctxs,
	};
	hca_ring_init(&qp->wq[ERDMA_SQ].q.ring, depth);
	hca_ring_init(&qp->wq[ERDMA_RQ].q.ring, qp->cap.max_recv_wr);
}

/* Gives the work queues of a QP that has its number and sizes what the data path needs. */
static void erdma_qp_init_queues(struct erdma_qp *qp, const struct ib_qp_init_attr *init_attr)
{
	struct erdma_wq *sq = &qp->wq[ERDMA_SQ], *rq = &qp->wq[ERDMA_RQ];

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		struct erdma_wq *wq = &qp->wq[i];

		wq->qp_type = init_attr->qp_type;
		wq->hdr = FIELD_PREP(ERDMA_SQE_QPN, qp->ibqp.qp_num);
		wq->qpn = cpu_to_be32(qp->ibqp.qp_num);
		wq->slot_mask = wq->q.ring.mask;
	}

	spin_lock_init(&sq->lock);
	sq->cq = to_erdma_cq(init_attr->send_cq);
	sq->max_sge = qp->cap.max_send_sge;
	sq->max_inline = qp->cap.max_inline_data;
	if (init_attr->sq_sig_type == IB_SIGNAL_ALL_WR) {
		sq->hdr |= ERDMA_SQE_SIGNALLED;
		sq->always_completes = true;
	}

	spin_lock_init(&rq->lock);
	rq->cq = to_erdma_cq(init_attr->recv_cq);
	rq->always_completes = true;
	rq->gets_datagrams = init_attr->qp_type != IB_QPT_RC;
}

/* Takes a number and an entry in the AEQ. It leaves nothing behind if it fails. */
static int erdma_qp_init(struct erdma_qp *qp, const struct ib_qp_init_attr *init_attr,
			 bool user)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	if (!erdma_eq_reserve(&dev->aeq))
		return -ENOMEM;

	if (init_attr->qp_type == IB_QPT_GSI)
		qp->obj = hca_obj_alloc_at(&dev->qps, qp, 1);
	else
		qp->obj = hca_obj_alloc(&dev->qps, qp);
	if (!qp->obj) {
		erdma_eq_unreserve(&dev->aeq, HCA_RELEASED);
		return -ENOMEM;
	}

	qp->ibqp.qp_num = qp->obj->id;
	qp->user = user;
	qp->attr.port_num = 1;
	mutex_init(&qp->modify_lock);
	INIT_WORK(&qp->error_work, erdma_qp_error_work);

	erdma_qp_size(qp, &init_attr->cap, user);
	erdma_qp_init_queues(qp, init_attr);
	erdma_qp_set_post_modes(qp, IB_QPS_RESET);
	return 0;
}

static int erdma_wq_alloc(struct erdma_qp *qp, struct erdma_wq *wq, u32 max_wrs,
			  size_t doorbell, struct erdma_ring_map *map)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	u32 depth = hca_ring_depth(&wq->q.ring);
	int err;

	err = hca_wrlog_init(&wq->log, &wq->producer, &qp->ibqp, max_wrs);
	if (err)
		return err;

	err = erdma_queue_alloc(dev, &wq->q, &wq->mem, depth, ERDMA_SLOT_SIZE, doorbell);
	if (err)
		return err;

	erdma_queue_map(&wq->mem, ERDMA_WQ_MAX_SIZE, map);
	return 0;
}

static int erdma_qp_alloc_rings(struct erdma_qp *qp, struct erdma_ring_map *maps)
{
	int err;

	err = erdma_wq_alloc(qp, &qp->wq[ERDMA_SQ], qp->cap.max_send_wr,
			     ERDMA_DB_KERNEL_SQ, &maps[ERDMA_SQ]);
	if (err)
		return err;

	return erdma_wq_alloc(qp, &qp->wq[ERDMA_RQ], qp->cap.max_recv_wr,
			      ERDMA_DB_SHARED_RQ, &maps[ERDMA_RQ]);
}

static size_t erdma_wq_size(const struct erdma_wq *wq)
{
	return hca_ring_depth(&wq->q.ring) * ERDMA_SLOT_SIZE;
}

static int erdma_wq_pin(struct erdma_dev *dev, struct erdma_wq *wq, u64 addr,
			struct erdma_ring_map *map)
{
	int err;

	err = erdma_user_queue_pin(dev, &wq->user, addr, erdma_wq_size(wq), 0);
	if (err)
		return err;

	return erdma_user_queue_map(dev, &wq->user, ERDMA_WQ_MAX_SIZE / 2,
				    ERDMA_DIRECT_PAGES, map);
}

/*
 * The user's one buffer holds the SQ and then the RQ. The two doorbell records
 * lie side by side, so pinning the SQ's pins both.
 */
static int erdma_qp_pin_rings(struct erdma_qp *qp, struct erdma_ucontext *uctx,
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

	err = erdma_dbrec_pin(&uctx->dbpages, &sq->mem.rec, req.db_record_va,
			      ERDMA_QUEUES * sizeof(__le64));
	if (err)
		return err;
	rq->mem.rec.dbrec_dma = sq->mem.rec.dbrec_dma + sizeof(__le64);

	err = erdma_wq_pin(dev, sq, req.qbuf_va, &maps[ERDMA_SQ]);
	if (err)
		return err;

	err = erdma_wq_pin(dev, rq, req.qbuf_va + resp.rq_offset, &maps[ERDMA_RQ]);
	if (err)
		return err;

	return ib_respond_udata(udata, resp);
}

static int erdma_qp_hw_create(struct erdma_qp *qp, const struct erdma_ring_map *maps,
			      const struct erdma_ucontext *uctx)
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
		req.dbrec[i] = cpu_to_le64(wq->mem.rec.dbrec_dma);
		req.ring[i] = map->addrs[0];
		memcpy(req.more_pages[i], &map->addrs[1], sizeof(req.more_pages[i]));
	}
	if (uctx && dev->caps.flags & ERDMA_CAP_PRIVATE_DB) {
		req.cq[ERDMA_SQ] |= cpu_to_le32(ERDMA_QP_PRIVATE_DB);
		req.sq_db_page = cpu_to_le16(uctx->db_pages[ERDMA_MAP_SQ]);
		req.rq_db_page = cpu_to_le16(uctx->db_pages[ERDMA_MAP_RQ]);
	}

	err = erdma_cmd(dev, ERDMA_CMD_CREATE_QP, &req, &reply);
	if (err)
		return err;

	qp->cookie = lower_32_bits(reply.word[0]);
	return 0;
}

/* Frees as much as the QP has, or leaves it in quarantine if there is a @hold. */
static void erdma_qp_free(struct erdma_qp *qp, hca_hold_t hold)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);

	for (int i = 0; i < ERDMA_QUEUES; i++) {
		struct erdma_wq *wq = &qp->wq[i];

		hca_wrlog_exit(&wq->log);
		erdma_queue_free(dev, &wq->mem, hold);
		erdma_user_queue_free(dev, &wq->user, hold);
	}
	hca_obj_free(&dev->qps, qp->obj, hold);
	erdma_eq_unreserve(&dev->aeq, hold);

	/* A QP that the adapter may still have keeps its PD and its CQs in use. */
	erdma_pd_hold(qp->ibqp.pd, hold);
	if (hold) {
		WRITE_ONCE(qp->wq[ERDMA_SQ].cq->hold, HCA_HELD);
		WRITE_ONCE(qp->wq[ERDMA_RQ].cq->hold, HCA_HELD);
	}
}

static int erdma_cq_join(struct erdma_cq *cq, struct erdma_qp *qp)
{
	int err;

	err = hca_moderation_join(&cq->sw);
	if (err)
		return err;

	err = xa_insert(&cq->qps, qp->ibqp.qp_num, qp, GFP_KERNEL);
	if (err)
		hca_moderation_leave(&cq->sw);
	return err;
}

/* Lets polling find a kernel QP. Even after an error, erdma_qp_leave_cqs() has to follow. */
static int erdma_qp_join_cqs(struct erdma_qp *qp)
{
	struct erdma_cq *send_cq = qp->wq[ERDMA_SQ].cq, *recv_cq = qp->wq[ERDMA_RQ].cq;
	int err;

	if (qp->user)
		return 0;

	err = erdma_cq_join(send_cq, qp);
	if (err || recv_cq == send_cq)
		return err;

	return erdma_cq_join(recv_cq, qp);
}

static void erdma_qp_leave_cqs(struct erdma_qp *qp)
{
	for (int i = 0; i < ERDMA_QUEUES; i++) {
		struct erdma_cq *cq = qp->wq[i].cq;

		if (xa_erase(&cq->qps, qp->ibqp.qp_num))
			hca_moderation_leave(&cq->sw);
	}
}

static void erdma_qp_purge_cqs(struct erdma_qp *qp)
{
	if (qp->user)
		return;

	erdma_cq_purge(qp, &qp->wq[ERDMA_SQ]);
	erdma_cq_purge(qp, &qp->wq[ERDMA_RQ]);
}

/**
 * erdma_destroy_qp() - the destroy_qp verb
 * @ibqp: the QP
 * @udata: unused
 *
 * The verb always succeeds, and the consumer gets no further completion or
 * event from the QP. What happens to the QP's resources depends on the
 * firmware's answer to DESTROY_QP:
 *
 * - If the firmware confirms, everything is freed at once.
 * - If it refuses, the refusal is logged and the command is not repeated. The
 *   device keeps running, and the adapter may still use the QP. The rings,
 *   doorbell records and pinned user pages therefore stay in quarantine until
 *   the adapter is next reset. This device never reuses the numbers of the QP
 *   and its PD. The QP's CQs are held in the same way when they are destroyed.
 * - If it does not answer, the verb waits for the command timeout and a grace
 *   period, in which a late answer still counts. libhca then resets and fences
 *   the adapter, so the memory is freed before the verb returns, and the RDMA
 *   device is replaced by a new one.
 * - If the device has already failed, no command is sent. The adapter has been
 *   fenced, so the memory is freed at once.
 *
 * Context: Process context. May sleep. Takes the QP's modify_lock, its CQs'
 * locks and, on iWARP, erdma_cm.lock.
 * Return: Always 0.
 */
static int erdma_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	hca_hold_t hold;

	if (ibqp->qp_type == IB_QPT_GSI)
		hca_gsi_detach(dev->function);

	/*
	 * Stopping the QP may take a MODIFY_QP command. Its result is ignored,
	 * because a refusal is followed by DESTROY_QP, and silence by a reset.
	 */
	scoped_guard(mutex, &qp->modify_lock) {
		qp->destroying = true;
		erdma_qp_stop(qp);
	}
	erdma_qp_drop_connection(qp);

	/*
	 * After these three steps no event handler and no poll can find the QP,
	 * so nothing queues its work again.
	 */
	hca_obj_withdraw(qp->obj);
	erdma_qp_leave_cqs(qp);
	erdma_qp_purge_cqs(qp);
	cancel_work_sync(&qp->error_work);

	hold = erdma_destroy(dev, ERDMA_CMD_DESTROY_QP, ibqp->qp_num);

	/* The adapter may have written more completions until it answered. */
	erdma_qp_purge_cqs(qp);
	erdma_qp_free(qp, hold);
	return 0;
}

static int erdma_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init_attr,
			   struct ib_udata *udata)
{
	struct erdma_ucontext *uctx = erdma_udata_context(udata);
	struct erdma_dev *dev = to_erdma_dev(ibqp->device);
	struct erdma_ring_map maps[ERDMA_QUEUES];
	struct erdma_qp *qp = to_erdma_qp(ibqp);
	int err;

	err = erdma_qp_check(dev, init_attr);
	if (err)
		return err;

	err = erdma_qp_init(qp, init_attr, uctx);
	if (err)
		return err;

	if (uctx)
		err = erdma_qp_pin_rings(qp, uctx, udata, maps);
	else
		err = erdma_qp_alloc_rings(qp, maps);
	if (err)
		goto err_free_qp;

	err = erdma_qp_hw_create(qp, maps, uctx);
	if (err)
		goto err_free_qp;

	hca_obj_publish(qp->obj);
	erdma_qp_flush_if_dev_stopped(qp);

	err = erdma_qp_join_cqs(qp);
	if (err)
		goto err_destroy_qp;

	if (init_attr->qp_type == IB_QPT_GSI) {
		err = hca_gsi_attach(dev->function, ibqp, &init_attr->cap);
		if (err)
			goto err_destroy_qp;
	}

	init_attr->cap = qp->cap;
	return 0;

err_destroy_qp:
	erdma_destroy_qp(ibqp, NULL);
	return err;

err_free_qp:
	/* If CREATE_QP got no answer, the adapter may have the QP after all. */
	erdma_qp_free(qp, hca_hold_after_create(err));
	return err;
}

const struct ib_device_ops erdma_qp_ops = {
	.create_qp = erdma_create_qp,
	.destroy_qp = erdma_destroy_qp,

	INIT_RDMA_OBJ_SIZE(ib_qp, erdma_qp, ibqp),
};
