// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creating and destroying completion queues. */

#include <rdma/erdma-abi.h>
#include <rdma/uverbs_ioctl.h>

#include "verbs.h"

static void erdma_cq_free(struct erdma_cq *cq)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);

	erdma_user_queue_free(dev, &cq->user, cq->hold);
	erdma_queue_free(dev, &cq->q, cq->hold);
	hca_obj_free(&dev->cqs, cq->obj, cq->hold);
	erdma_eq_leave(cq->ceq, cq->hold);
	erdma_eq_leave(&dev->aeq, cq->hold);
}

static int erdma_cq_init(struct erdma_cq *cq, const struct ib_cq_init_attr *attr)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);

	if (attr->flags)
		return -EOPNOTSUPP;
	if (!attr->cqe || attr->cqe > dev->caps.max_cqes ||
	    attr->comp_vector >= dev->ibdev.num_comp_vectors)
		return -EINVAL;

	cq->ibcq.cqe = roundup_pow_of_two(attr->cqe);
	hca_cq_init(&cq->soft, &cq->ibcq, dev->journal);
	if (!erdma_eq_join(&dev->aeq))
		return -ENOMEM;

	cq->ceq = erdma_ceq_join(dev, attr->comp_vector);
	cq->obj = hca_obj_alloc(&dev->cqs, cq);
	if (!cq->ceq || !cq->obj) {
		erdma_cq_free(cq);
		return -ENOMEM;
	}

	cq->doorbell = ERDMA_CQ_DB_ARM | FIELD_PREP(ERDMA_CQ_DB_CQN, cq->obj->id);
	return 0;
}

static int erdma_cq_start(struct erdma_cq *cq, const struct erdma_ring_map *map,
			  const struct erdma_ucontext *ctx)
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
		.dbrec = cpu_to_le64(cq->q.rec.dbrec_dma),
		.page_offset = cpu_to_le32(map->offset),
	};
	int err;

	if (ctx && dev->caps.flags & ERDMA_CAP_PRIVATE_DB) {
		req.layout |= cpu_to_le32(ERDMA_CQ_PRIVATE_DB);
		req.db_page = cpu_to_le32(ctx->db_pages[ERDMA_MAP_CQ]);
	}
	err = erdma_cmd(dev, ERDMA_CMD_CREATE_CQ, &req, NULL);
	if (err)
		cq->hold = hca_hold_after_create(err);
	return err;
}

static int erdma_cq_start_kernel(struct erdma_cq *cq)
{
	struct erdma_ring_map map;
	int err;

	err = erdma_queue_alloc(to_erdma_dev(cq->ibcq.device), &cq->q, cq->ibcq.cqe,
				ERDMA_SLOT_SIZE, ERDMA_DB_SHARED_CQ);
	if (err)
		return err;

	erdma_cq_seek(cq, 0);
	erdma_queue_map(&cq->q, ERDMA_CQ_MAX_SIZE, &map);

	/* Arms must count every event, even a needless one ahead of the reply. */
	hca_obj_publish(cq->obj);
	err = erdma_cq_start(cq, &map, NULL);
	if (err)
		hca_obj_withdraw(cq->obj);
	return err;
}

static int erdma_cq_pin_ring(struct erdma_cq *cq, struct erdma_ucontext *ctx,
			     struct ib_udata *udata, struct erdma_ring_map *map)
{
	struct erdma_dev *dev = to_erdma_dev(cq->ibcq.device);
	size_t size = cq->ibcq.cqe * ERDMA_SLOT_SIZE;
	struct erdma_uresp_create_cq resp = {
		.cq_id = cq->obj->id,
		.num_cqe = cq->ibcq.cqe,
	};
	struct erdma_ureq_create_cq req;
	int err;

	err = ib_copy_validate_udata_in(udata, req, qbuf_len);
	if (err)
		return err;
	if (req.qbuf_len < size)
		return -EINVAL;

	return erdma_dbrec_pin(&ctx->dbpages, &cq->q.rec, req.db_record_va,
			     sizeof(__le64)) ?:
	       erdma_user_queue_pin(dev, &cq->user, req.qbuf_va, size,
				    IB_ACCESS_LOCAL_WRITE) ?:
	       erdma_user_queue_map(dev, &cq->user, ERDMA_CQ_MAX_SIZE, 1, map) ?:
	       ib_respond_udata(udata, resp);
}

static int erdma_cq_start_user(struct erdma_cq *cq, struct ib_udata *udata)
{
	struct erdma_ucontext *ctx = erdma_udata_context(udata);
	struct erdma_ring_map map;
	int err;

	err = erdma_cq_pin_ring(cq, ctx, udata, &map) ?:
	      erdma_cq_start(cq, &map, ctx);

	/* No sooner: uverbs does not take back the events of a CQ that fails. */
	if (!err)
		hca_obj_publish(cq->obj);
	return err;
}

static int erdma_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			   struct uverbs_attr_bundle *attrs)
{
	struct ib_udata *udata = attrs ? &attrs->driver_udata : NULL;
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	int err;

	err = erdma_cq_init(cq, attr);
	if (err)
		return err;

	err = udata ? erdma_cq_start_user(cq, udata) : erdma_cq_start_kernel(cq);
	if (err)
		erdma_cq_free(cq);
	return err;
}

static int erdma_pre_destroy_cq(struct ib_cq *ibcq)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);

	hca_obj_withdraw(cq->obj);
	hca_cq_exit(&cq->soft);
	return 0;
}

static void erdma_post_destroy_cq(struct ib_cq *ibcq)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);

	/* A CQ stays for as long as a QP that completes on it may. */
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
