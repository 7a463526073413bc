// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creates and destroys completion queues. Polling and arming are in datapath/poll.c. */

#include <rdma/erdma-abi.h>

#include <libhca/moderation.h>

#include "adapter/cmd.h"
#include "adapter/eq.h"
#include "adapter/queue.h"
#include "verbs/context.h"
#include "verbs/cq.h"

/* Frees as much as the CQ has, or leaves it in quarantine if the CQ is held. */
static void erdma_cq_free(struct erdma_cq *cq)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);

	/* A QP that has failed to join for lack of memory can leave empty nodes behind. */
	if (!xa_empty(&cq->qps))
		xa_destroy(&cq->qps);
	erdma_user_queue_free(dev, &cq->user, cq->hold);
	erdma_queue_free(dev, &cq->mem, cq->hold);
	hca_obj_free(&dev->cqs, cq->obj, cq->hold);
	erdma_eq_unreserve(cq->ceq, cq->hold);
	erdma_eq_unreserve(&dev->aeq, cq->hold);
}

/* Checks the attributes, and takes a number and an entry in each event queue. */
static int erdma_cq_init(struct erdma_cq *cq, const struct ib_cq_init_attr *attr)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);

	if (attr->flags)
		return -EOPNOTSUPP;
	if (!attr->cqe || attr->cqe > dev->caps.max_cqes ||
	    attr->comp_vector >= dev->ibdev.num_comp_vectors)
		return -EINVAL;

	cq->ibcq.cqe = roundup_pow_of_two(attr->cqe);
	hca_cq_init(&cq->sw, &cq->ibcq);
	xa_init(&cq->qps);
	if (!erdma_eq_reserve(&dev->aeq))
		return -ENOMEM;

	cq->ceq = erdma_ceq_reserve(dev, attr->comp_vector);
	cq->obj = hca_obj_alloc(&dev->cqs, cq);
	if (!cq->ceq || !cq->obj) {
		erdma_cq_free(cq);
		return -ENOMEM;
	}

	cq->db_high = upper_32_bits(FIELD_PREP(ERDMA_CQ_DB_CQN, cq->obj->id));
	return 0;
}

static int erdma_cq_hw_create(struct erdma_cq *cq, const struct erdma_ring_map *map,
			      const struct erdma_ucontext *uctx)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);
	u32 eqn = cq->ceq - dev->ceqs + 1;
	u64 ring = le64_to_cpu(map->addrs[0]);
	struct erdma_req_create_cq req = {
		.id = cpu_to_le32(FIELD_PREP(ERDMA_CQ_CQN, cq->obj->id) |
				  FIELD_PREP(ERDMA_CQ_PAGE_ORDER, map->page_order) |
				  FIELD_PREP(ERDMA_CQ_LOG_DEPTH, ilog2(cq->ibcq.cqe))),
		.ring_low = cpu_to_le32(lower_32_bits(ring)),
		.ring_high = cpu_to_le32(upper_32_bits(ring)),
		.layout = cpu_to_le32(FIELD_PREP(ERDMA_CQ_EQN, eqn) |
				      FIELD_PREP(ERDMA_CQ_INDIRECT, map->indirect) |
				      FIELD_PREP(ERDMA_CQ_PAGES, map->pages)),
		.dbrec = cpu_to_le64(cq->mem.rec.dbrec_dma),
		.page_offset = cpu_to_le32(map->offset),
	};
	int err;

	if (uctx && dev->caps.flags & ERDMA_CAP_PRIVATE_DB) {
		req.layout |= cpu_to_le32(ERDMA_CQ_PRIVATE_DB);
		req.db_page = cpu_to_le32(uctx->db_pages[ERDMA_MAP_CQ]);
	}
	err = erdma_cmd(dev, ERDMA_CMD_CREATE_CQ, &req, NULL);
	if (err)
		cq->hold = hca_hold_after_create(err);
	return err;
}

static int erdma_cq_create_kernel(struct erdma_cq *cq)
{
	struct erdma_ring_map map;
	int err;

	err = erdma_queue_alloc(to_erdma_dev(cq->ibcq.device), &cq->q, &cq->mem, cq->ibcq.cqe,
				ERDMA_SLOT_SIZE, ERDMA_DB_SHARED_CQ);
	if (err)
		return err;

	/* The adapter may read the record before the first doorbell. */
	*cq->q.dbrec = cpu_to_le64(ERDMA_CQ_DB_FIRST | FIELD_PREP(ERDMA_CQ_DB_CQN, cq->obj->id));
	erdma_queue_map(&cq->mem, ERDMA_CQ_MAX_SIZE, &map);

	/*
	 * A doorbell must quote the count of all events, including a spurious
	 * one that comes before the reply. The CQ is therefore published first.
	 */
	hca_obj_publish(cq->obj);
	err = erdma_cq_hw_create(cq, &map, NULL);
	if (err)
		hca_obj_withdraw(cq->obj);
	return err;
}

static int erdma_cq_pin_ring(struct erdma_cq *cq, struct erdma_ucontext *uctx,
			     struct ib_udata *udata, struct erdma_ring_map *map)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);
	size_t size = cq->ibcq.cqe * ERDMA_SLOT_SIZE;
	struct erdma_ureq_create_cq req;
	int err;

	err = ib_copy_validate_udata_in(udata, req, qbuf_len);
	if (err)
		return err;
	if (req.qbuf_len < size)
		return -EINVAL;

	err = erdma_dbrec_pin(&uctx->dbpages, &cq->mem.rec, req.db_record_va, sizeof(__le64));
	if (err)
		return err;

	err = erdma_user_queue_pin(dev, &cq->user, req.qbuf_va, size, IB_ACCESS_LOCAL_WRITE);
	if (err)
		return err;

	return erdma_user_queue_map(dev, &cq->user, ERDMA_CQ_MAX_SIZE, 1, map);
}

static int erdma_cq_create_user(struct erdma_cq *cq, struct ib_udata *udata)
{
	struct erdma_ucontext *uctx = erdma_udata_context(udata);
	struct erdma_uresp_create_cq resp = {
		.cq_id = cq->obj->id,
		.num_cqe = cq->ibcq.cqe,
	};
	struct erdma_ring_map map;
	int err;

	err = erdma_cq_pin_ring(cq, uctx, udata, &map);
	if (err)
		return err;

	err = ib_respond_udata(udata, resp);
	if (err)
		return err;

	err = erdma_cq_hw_create(cq, &map, uctx);
	if (err)
		return err;

	/*
	 * The CQ is published last, because uverbs does not take back the
	 * events of a CQ whose creation fails.
	 */
	hca_obj_publish(cq->obj);
	return 0;
}

static int erdma_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			   struct uverbs_attr_bundle *attrs)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	int err;

	err = erdma_cq_init(cq, attr);
	if (err)
		return err;

	if (attrs)
		err = erdma_cq_create_user(cq, &attrs->driver_udata);
	else
		err = erdma_cq_create_kernel(cq);
	if (err)
		erdma_cq_free(cq);
	return err;
}

/* Once this returns, the CQ's handlers are not called again. */
static int erdma_pre_destroy_cq(struct ib_cq *ibcq)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);

	hca_obj_withdraw(cq->obj);
	hca_moderation_exit(&cq->sw);
	hca_cq_exit(&cq->sw);
	return 0;
}

/*
 * If the firmware does not confirm that the CQ is gone, its memory stays in
 * quarantine until the adapter is fenced, and its number is not used again.
 */
static void erdma_post_destroy_cq(struct ib_cq *ibcq)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);

	hca_cq_sync_poller(&cq->sw);

	/*
	 * A held QP may still complete on this CQ, so then the firmware must
	 * keep it.
	 */
	if (!cq->hold)
		cq->hold = erdma_destroy(to_erdma_dev(ibcq->device), ERDMA_CMD_DESTROY_CQ,
					 cq->obj->id);
	erdma_cq_free(cq);
}

static int erdma_destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	erdma_pre_destroy_cq(ibcq);
	erdma_post_destroy_cq(ibcq);
	return 0;
}

const struct ib_device_ops erdma_cq_ops = {
	.create_cq = erdma_create_cq,
	.destroy_cq = erdma_destroy_cq,
	.post_destroy_cq = erdma_post_destroy_cq,
	.pre_destroy_cq = erdma_pre_destroy_cq,

	INIT_RDMA_OBJ_SIZE(ib_cq, erdma_cq, ibcq),
};
