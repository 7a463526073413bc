// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Making, resizing and ending completion queues. */

#include <rdma/ib_umem.h>

#include "qp.h"

#define BNXT_RE_CQES_PER_PAGE (BNXT_RE_PAGE_SIZE / sizeof(struct bnxt_re_cqe))
/* So many entries at least are consumed for one doorbell. */
#define BNXT_RE_CQ_SPARE 32

static void bnxt_re_cq_error_work(struct work_struct *work)
{
	hca_cq_event(&container_of(work, struct bnxt_re_cq, error_work)->ibcq,
		     IB_EVENT_CQ_ERR);
}

void bnxt_re_cq_error(struct bnxt_re_dev *dev, u32 id)
{
	struct bnxt_re_source *source = bnxt_re_source_get(dev, false, id);

	if (!source)
		return;

	queue_work(hca_wq, &container_of(source, struct bnxt_re_cq, source)->error_work);
	hca_obj_put(source->obj);
}

/* What a device starts with. */
unsigned long bnxt_re_cq_coalescing(struct bnxt_re_dev *dev)
{
	u32 entries = dev->gen == BNXT_RE_P7 ? 8 : 1;

	return BNXT_RE_COALESCING_ON | BNXT_RE_COALESCE_IDLE_MODE |
	       FIELD_PREP(BNXT_RE_COALESCE_TIME, 1) |
	       FIELD_PREP(BNXT_RE_COALESCE_ENTRIES, entries) |
	       FIELD_PREP(BNXT_RE_COALESCE_BUSY_ENTRIES, entries);
}

static int bnxt_re_cq_announce(struct bnxt_re_cq *cq, u32 vector, u32 db_page)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	unsigned long coalescing = READ_ONCE(dev->en->settings.coalescing);
	struct bnxt_re_cmd_create_cq req = {
		.handle = cpu_to_le64(cq->source.obj->id),
		.levels = cpu_to_le32(cq->mem.table.levels),
		.nq = cpu_to_le32(dev->nqs[vector].id),
		.doorbell_page = cpu_to_le32(db_page),
		.entries = cpu_to_le32(cq->entries),
		.table = cpu_to_le64(cq->mem.root),
	};

	if (dev->limits.caps2 & BNXT_RE_CAP2_CQ_COALESCING && coalescing & BNXT_RE_COALESCING_ON) {
		req.hdr.flags = cpu_to_le16(BNXT_RE_CQ_COALESCE);
		req.coalescing = cpu_to_le32(coalescing & ~BNXT_RE_COALESCING_ON);
	}
	return bnxt_re_create(dev, &cq->source.hw, CREATE_CQ, &req);
}

static void bnxt_re_cq_free(struct bnxt_re_cq *cq)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	hca_hold_t hold = cq->source.hw.hold;

	cancel_work_sync(&cq->error_work);
	bnxt_re_source_free(dev, &cq->source);
	bnxt_re_mem_free(dev, &cq->old_mem, hold);
	bnxt_re_mem_free(dev, &cq->mem, hold);
}

/* Takes over the ring, also if it fails. */
static int bnxt_re_cq_start(struct bnxt_re_cq *cq, u32 vector,
			    struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	int db_page = bnxt_re_user_db_page(uctx);
	int err;

	hca_cq_init(&cq->sw, &cq->ibcq, dev->journal);
	xa_init(&cq->qps);
	mutex_init(&cq->resize_lock);
	INIT_WORK(&cq->error_work, bnxt_re_cq_error_work);

	err = min(db_page, 0) ?: bnxt_re_source_alloc(dev, &cq->source, uctx) ?:
	      bnxt_re_cq_announce(cq, vector, db_page);
	if (!err) {
		cq->db = bnxt_re_db(0, cq->source.hw.id);
		err = bnxt_re_source_publish(dev, &cq->source);
		if (err)
			bnxt_re_destroy(dev, &cq->source.hw);
	}
	if (err)
		bnxt_re_cq_free(cq);
	return err;
}

static int bnxt_re_pre_destroy_cq(struct ib_cq *ibcq)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);

	bnxt_re_source_withdraw(to_bnxt_re_dev(ibcq->device), &cq->source);
	hca_cq_exit(&cq->sw);
	return 0;
}

static void bnxt_re_post_destroy_cq(struct ib_cq *ibcq)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);

	bnxt_re_destroy(to_bnxt_re_dev(ibcq->device), &cq->source.hw);
	bnxt_re_cq_free(cq);
}

static int bnxt_re_destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	int err = ib_no_udata_io(udata);

	if (err)
		return err;

	bnxt_re_pre_destroy_cq(ibcq);
	bnxt_re_post_destroy_cq(ibcq);
	return 0;
}

static int bnxt_re_cq_check(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr)
{
	if (attr->flags)
		return -EOPNOTSUPP;
	if (!attr->cqe || attr->cqe > to_bnxt_re_dev(ibcq->device)->limits.cq_depth ||
	    attr->comp_vector >= ibcq->device->num_comp_vectors)
		return -EINVAL;
	return 0;
}

static int bnxt_re_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			     struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibcq->device);
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	int err = bnxt_re_cq_check(ibcq, attr);

	if (err)
		return err;

	/* A full ring has one entry unused. */
	cq->entries = min_t(u32, dev->limits.cq_depth + 1,
			    ALIGN(attr->cqe + 1 + BNXT_RE_CQ_SPARE, BNXT_RE_CQES_PER_PAGE));
	cq->spare = min(cq->entries - 1 - attr->cqe, cq->entries / 2);
	err = bnxt_re_mem_alloc(dev, &cq->mem, cq->entries * sizeof(struct bnxt_re_cqe),
				BNXT_RE_LAYOUT_QUEUE);
	if (err)
		return err;

	cq->next = bnxt_re_mem_at(&cq->mem, 0);
	cq->phase = BNXT_RE_CQE_PHASE;
	ibcq->cqe = attr->cqe;
	return bnxt_re_cq_start(cq, attr->comp_vector, NULL);
}

static int bnxt_re_create_user_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
				  struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibcq->device);
	struct bnxt_re_cq_resp resp = { .phase = BNXT_RE_CQE_PHASE };
	struct ib_udata *udata = &attrs->driver_udata;
	struct bnxt_re_ucontext *uctx = bnxt_re_caller(udata);
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	struct bnxt_re_cq_req req;
	struct ib_umem *umem;
	int err;

	err = bnxt_re_cq_check(ibcq, attr) ?:
	      ib_copy_validate_udata_in(udata, req, cq_handle);
	if (err)
		return err;
	if (req.comp_mask & ~BNXT_RE_CQ_FIXED_NUM_CQE_ENABLE)
		return -EOPNOTSUPP;

	cq->entries = req.comp_mask ? attr->cqe :
		      bnxt_re_ring_entries(uctx, attr->cqe + 1, dev->limits.cq_depth + 1);
	ibcq->cqe = max(cq->entries - 1, attr->cqe);
	umem = ib_umem_get_cq_buf_or_va(ibcq->device, attrs, req.cq_va,
					cq->entries * sizeof(struct bnxt_re_cqe),
					IB_ACCESS_LOCAL_WRITE);
	err = bnxt_re_mem_adopt(dev, &cq->mem, umem) ?:
	      bnxt_re_cq_start(cq, attr->comp_vector, uctx);
	if (err)
		return err;

	resp.cqid = cq->source.hw.id;
	resp.comp_mask = cq->source.map ? BNXT_RE_CQ_TOGGLE_PAGE_SUPPORT : 0;
	err = ib_respond_udata(udata, resp);
	if (err)
		bnxt_re_destroy_cq(ibcq, NULL);
	return err;
}

/*
 * The adapter closes the old ring with a last entry and goes on in the new one.
 * The provider reads up to there, and then calls poll_cq to say so.
 */
static int bnxt_re_resize_cq(struct ib_cq *ibcq, unsigned int cqe, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibcq->device);
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	struct bnxt_re_cmd_resize_cq cmd = { .id = cpu_to_le32(cq->source.hw.id) };
	struct bnxt_re_resize_cq_req req;
	struct bnxt_re_mem mem = {};
	u32 entries;
	int err;

	if (!cqe || cqe > dev->limits.cq_depth)
		return -EINVAL;
	entries = bnxt_re_ring_entries(bnxt_re_caller(udata), cqe + 1,
				       dev->limits.cq_depth + 1);
	err = ib_copy_validate_udata_in(udata, req, cq_va) ?: ib_respond_empty_udata(udata) ?:
	      bnxt_re_mem_pin(dev, &mem, req.cq_va, entries * sizeof(struct bnxt_re_cqe));
	if (err)
		return err;

	cmd.table = cpu_to_le64(mem.root);
	cmd.geometry = cpu_to_le32(FIELD_PREP(BNXT_RE_RESIZE_LEVELS, mem.table.levels) |
				   FIELD_PREP(BNXT_RE_RESIZE_ENTRIES, entries));

	guard(mutex)(&cq->resize_lock);

	err = cq->old_mem.umem ? -EBUSY : bnxt_re_cmd(dev, BNXT_RE_OP_RESIZE_CQ, &cmd, NULL);
	if (err) {
		/* A late reply would not end the doubt: the CQ then uses the new ring. */
		bnxt_re_mem_free(dev, &mem, hca_cmd_in_doubt(err) ? HCA_HELD : HCA_RELEASED);
		return err;
	}
	cq->old_mem = cq->mem;
	cq->mem = mem;
	cq->entries = entries;
	ibcq->cqe = entries - 1;
	atomic_inc(&dev->cq_resizes);
	return 0;
}

void bnxt_re_cq_finish_resize(struct bnxt_re_cq *cq)
{
	guard(mutex)(&cq->resize_lock);

	bnxt_re_mem_free(to_bnxt_re_dev(cq->ibcq.device), &cq->old_mem, HCA_RELEASED);
}

const struct ib_device_ops bnxt_re_cq_ops = {
	.create_cq = bnxt_re_create_cq,
	.create_user_cq = bnxt_re_create_user_cq,
	.resize_user_cq = bnxt_re_resize_cq,
	.pre_destroy_cq = bnxt_re_pre_destroy_cq,
	.post_destroy_cq = bnxt_re_post_destroy_cq,
	.destroy_cq = bnxt_re_destroy_cq,
	.poll_cq = bnxt_re_poll_cq,
	.req_notify_cq = bnxt_re_req_notify_cq,
	INIT_RDMA_OBJ_SIZE(ib_cq, bnxt_re_cq, ibcq),
};
