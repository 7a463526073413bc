// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creating, resizing and destroying completion queues. */

#include <rdma/ib_umem.h>

#include <libhca/moderation.h>
#include <libhca/verbs.h>

#include "adapter/object.h"
#include "verbs/cq.h"
#include "verbs/cq_members.h"

#define BNXT_RE_CQES_PER_PAGE (BNXT_RE_PAGE_SIZE / sizeof(struct bnxt_re_cqe))

/* A kernel CQ has at least so many extra entries, so that few polls need a doorbell. */
#define BNXT_RE_CQ_SPARE 32

/**
 * bnxt_re_cq_default_coalescing() - give the setting that a function starts with
 * @dev: the device, whose generation is known
 *
 * Context: Any.
 * Return: A value for bnxt_re_settings.coalescing.
 */
unsigned long bnxt_re_cq_default_coalescing(struct bnxt_re_dev *dev)
{
	u32 entries = dev->gen == BNXT_RE_P7 ? 8 : 1;

	return BNXT_RE_COALESCING_ON | BNXT_RE_COALESCE_IDLE_MODE |
	       FIELD_PREP(BNXT_RE_COALESCE_TIME, 1) |
	       FIELD_PREP(BNXT_RE_COALESCE_ENTRIES, entries) |
	       FIELD_PREP(BNXT_RE_COALESCE_BUSY_ENTRIES, entries);
}

static int bnxt_re_cq_create_hw(struct bnxt_re_cq *cq, u32 comp_vector, u32 db_page)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	unsigned long coalescing = READ_ONCE(dev->en->settings.coalescing);
	struct bnxt_re_cmd_create_cq req = {
		.handle = cpu_to_le64(cq->source.obj->id),
		.levels = cpu_to_le32(cq->mem.table.levels),
		.nq = cpu_to_le32(dev->nqs[comp_vector].id),
		.doorbell_page = cpu_to_le32(db_page),
		.entries = cpu_to_le32(cq->entries),
		.table = cpu_to_le64(cq->mem.root),
	};

	if (dev->caps.flags2 & BNXT_RE_CAP2_CQ_COALESCING && coalescing & BNXT_RE_COALESCING_ON) {
		req.hdr.flags = cpu_to_le16(BNXT_RE_CQ_COALESCE);
		req.coalescing = cpu_to_le32(coalescing & ~BNXT_RE_COALESCING_ON);
	}
	return bnxt_re_create(dev, &cq->source.hw, BNXT_RE_OP_CREATE_CQ, &req);
}

/* Frees what the CQ has on the host, with the hold that its last command has left. */
static void bnxt_re_cq_free(struct bnxt_re_cq *cq)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	hca_hold_t hold = cq->source.hw.hold;

	cancel_work_sync(&cq->error_work);
	if (!cq->ibcq.uobject)
		bnxt_re_cq_members_exit(cq);
	bnxt_re_source_free(dev, &cq->source);
	bnxt_re_mem_free(dev, &cq->old_mem, hold);
	bnxt_re_mem_free(dev, &cq->mem, hold);
}

static void bnxt_re_cq_error_work(struct work_struct *work)
{
	struct bnxt_re_cq *cq = container_of(work, struct bnxt_re_cq, error_work);

	hca_cq_event(&cq->ibcq, IB_EVENT_CQ_ERR);
}

/**
 * bnxt_re_cq_error() - tell the consumer of a CQ that the adapter has reported an error
 * @dev: the device
 * @id: the firmware's id of the CQ; an unknown one is ignored
 *
 * Context: Any. The consumer's handler runs later, in a work item.
 */
void bnxt_re_cq_error(struct bnxt_re_dev *dev, u32 id)
{
	struct bnxt_re_source *source;

	source = bnxt_re_source_get(dev, false, id);
	if (!source)
		return;

	queue_work(hca_wq, &container_of(source, struct bnxt_re_cq, source)->error_work);
	hca_obj_put(source->obj);
}

/* Creates a CQ around its ring. If that fails, the ring is freed. */
static int bnxt_re_cq_setup(struct bnxt_re_cq *cq, u32 comp_vector,
			    struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	int db_page;
	int err;

	hca_cq_init(&cq->sw, &cq->ibcq);
	mutex_init(&cq->resize_lock);
	INIT_WORK(&cq->error_work, bnxt_re_cq_error_work);

	db_page = bnxt_re_context_db_page(uctx);
	if (db_page < 0) {
		err = db_page;
		goto err_free;
	}

	err = bnxt_re_source_alloc(dev, &cq->source, uctx);
	if (err)
		goto err_free;

	err = bnxt_re_cq_create_hw(cq, comp_vector, db_page);
	if (err)
		goto err_free;

	cq->db = bnxt_re_db(0, cq->source.hw.id);
	cq->tally = bnxt_re_tally_seed(cq->db);
	err = bnxt_re_source_publish(dev, &cq->source);
	if (err)
		goto err_destroy_hw;

	return 0;

err_destroy_hw:
	bnxt_re_destroy(dev, &cq->source.hw);
err_free:
	bnxt_re_cq_free(cq);
	return err;
}

/* After this the completion handler is not called any more. */
static int bnxt_re_pre_destroy_cq(struct ib_cq *ibcq)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);

	bnxt_re_source_withdraw(to_bnxt_re_dev(ibcq->device), &cq->source);
	hca_moderation_exit(&cq->sw);
	hca_cq_exit(&cq->sw);
	return 0;
}

static void bnxt_re_post_destroy_cq(struct ib_cq *ibcq)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);

	hca_cq_sync_poller(&cq->sw);
	bnxt_re_destroy(to_bnxt_re_dev(ibcq->device), &cq->source.hw);
	bnxt_re_cq_free(cq);
}

static int bnxt_re_destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	int err;

	err = ib_no_udata_io(udata);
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
	if (!attr->cqe || attr->cqe > to_bnxt_re_dev(ibcq->device)->caps.cq_depth)
		return -EINVAL;
	if (attr->comp_vector >= ibcq->device->num_comp_vectors)
		return -EINVAL;
	return 0;
}

static int bnxt_re_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			     struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibcq->device);
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	int err;

	err = bnxt_re_cq_check(ibcq, attr);
	if (err)
		return err;

	/* A full ring has one entry unused. The rest of its last page is spare too. */
	cq->entries = ALIGN(attr->cqe + 1 + BNXT_RE_CQ_SPARE, BNXT_RE_CQES_PER_PAGE);
	cq->entries = min(cq->entries, dev->caps.cq_depth + 1);
	cq->spare = min(cq->entries - 1 - attr->cqe, cq->entries / 2);
	err = bnxt_re_mem_alloc(dev, &cq->mem, cq->entries * sizeof(struct bnxt_re_cqe),
				BNXT_RE_LAYOUT_QUEUE);
	if (err)
		return err;

	err = bnxt_re_cq_members_init(cq);
	if (err) {
		bnxt_re_mem_free(dev, &cq->mem, HCA_RELEASED);
		return err;
	}

	cq->phase = BNXT_RE_CQE_PHASE;
	bnxt_re_cq_set_next(cq, bnxt_re_mem_at(&cq->mem, 0));
	ibcq->cqe = attr->cqe;
	return bnxt_re_cq_setup(cq, attr->comp_vector, NULL);
}

/* Returns the size that the provider gives the ring of a CQ with @cqe entries. */
static u32 bnxt_re_cq_user_entries(struct bnxt_re_dev *dev, struct ib_udata *udata, u32 cqe)
{
	u32 entries = bnxt_re_ring_entries(bnxt_re_udata_context(udata), cqe + 1);

	return min(entries, dev->caps.cq_depth + 1);
}

/*
 * rdma-core 63.0 leaves the mask in its request uninitialised. That provider always
 * gives an address and a handle, and has no doorbell regions. The mask counts only if
 * the caller differs from it in one of these.
 */
static bool bnxt_re_cq_mask_is_valid(const struct bnxt_re_cq_req *req, struct ib_udata *udata)
{
	return !req->cq_va || !req->cq_handle || READ_ONCE(bnxt_re_udata_context(udata)->uses_dbr);
}

static int bnxt_re_cq_pin(struct bnxt_re_cq *cq, u32 cqe, struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	struct ib_udata *udata = &attrs->driver_udata;
	struct bnxt_re_cq_req req;
	struct ib_umem *umem;
	int err;

	err = ib_copy_validate_udata_in(udata, req, cq_handle);
	if (err)
		return err;
	if (!bnxt_re_cq_mask_is_valid(&req, udata))
		req.comp_mask = 0;
	if (req.comp_mask & ~BNXT_RE_CQ_FIXED_NUM_CQE_ENABLE)
		return -EOPNOTSUPP;

	/* A program that drives the CQ itself names the exact size of its ring. */
	if (req.comp_mask)
		cq->entries = cqe;
	else
		cq->entries = bnxt_re_cq_user_entries(dev, udata, cqe);
	cq->ibcq.cqe = max(cq->entries - 1, cqe);

	umem = ib_umem_get_cq_buf_or_va(&dev->ibdev, attrs, req.cq_va,
					cq->entries * sizeof(struct bnxt_re_cqe),
					IB_ACCESS_LOCAL_WRITE);
	if (IS_ERR(umem))
		return PTR_ERR(umem);

	return bnxt_re_mem_from_umem(dev, &cq->mem, umem);
}

static int bnxt_re_create_user_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
				  struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_cq_resp resp = { .phase = BNXT_RE_CQE_PHASE };
	struct ib_udata *udata = &attrs->driver_udata;
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	int err;

	err = bnxt_re_cq_check(ibcq, attr);
	if (err)
		return err;

	err = bnxt_re_cq_pin(cq, attr->cqe, attrs);
	if (err)
		return err;

	err = bnxt_re_cq_setup(cq, attr->comp_vector, bnxt_re_udata_context(udata));
	if (err)
		return err;

	resp.cqid = cq->source.hw.id;
	if (cq->source.map)
		resp.comp_mask = BNXT_RE_CQ_TOGGLE_PAGE_SUPPORT;
	err = ib_respond_udata(udata, resp);
	if (err)
		bnxt_re_destroy_cq(ibcq, NULL);
	return err;
}

/* Moves the CQ to the ring @mem, of so many @entries. If that fails, @mem is freed. */
static int bnxt_re_cq_resize_hw(struct bnxt_re_cq *cq, struct bnxt_re_mem *mem, u32 entries)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(cq->ibcq.device);
	struct bnxt_re_cmd_resize_cq req = {
		.id = cpu_to_le32(cq->source.hw.id),
		.table = cpu_to_le64(mem->root),
		.geometry = cpu_to_le32(FIELD_PREP(BNXT_RE_RESIZE_LEVELS, mem->table.levels) |
					FIELD_PREP(BNXT_RE_RESIZE_ENTRIES, entries)),
	};
	int err;

	guard(mutex)(&cq->resize_lock);

	/* The previous resize has not been finished. */
	if (cq->old_mem.umem) {
		bnxt_re_mem_free(dev, mem, HCA_RELEASED);
		return -EBUSY;
	}

	err = bnxt_re_cmd(dev, BNXT_RE_OP_RESIZE_CQ, &req, NULL);
	if (err) {
		/* A late reply would not release the new ring, because the CQ then uses it. */
		bnxt_re_mem_free(dev, mem, hca_cmd_in_doubt(err) ? HCA_HELD : HCA_RELEASED);
		return err;
	}

	cq->old_mem = cq->mem;
	cq->mem = *mem;
	cq->entries = entries;
	cq->ibcq.cqe = entries - 1;
	atomic_inc(&dev->cq_resizes);
	return 0;
}

/*
 * The adapter closes the old ring with a last entry, and goes on in the new one. The
 * provider reads up to that entry, and then calls the poll_cq verb to say so.
 */
static int bnxt_re_resize_cq(struct ib_cq *ibcq, unsigned int cqe, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibcq->device);
	struct bnxt_re_resize_cq_req req;
	struct bnxt_re_mem mem = {};
	u32 entries;
	int err;

	if (!cqe || cqe > dev->caps.cq_depth)
		return -EINVAL;

	err = ib_copy_validate_udata_in(udata, req, cq_va);
	if (err)
		return err;

	err = ib_respond_empty_udata(udata);
	if (err)
		return err;

	entries = bnxt_re_cq_user_entries(dev, udata, cqe);
	err = bnxt_re_mem_pin(dev, &mem, req.cq_va, entries * sizeof(struct bnxt_re_cqe));
	if (err)
		return err;

	return bnxt_re_cq_resize_hw(to_bnxt_re_cq(ibcq), &mem, entries);
}

/**
 * bnxt_re_cq_finish_resize() - free the ring that a user's CQ had before a resize
 * @cq: the CQ; nothing happens if it has no such ring
 *
 * Context: May sleep. Takes the resize lock.
 */
void bnxt_re_cq_finish_resize(struct bnxt_re_cq *cq)
{
	guard(mutex)(&cq->resize_lock);

	bnxt_re_mem_free(to_bnxt_re_dev(cq->ibcq.device), &cq->old_mem, HCA_RELEASED);
}

/**
 * bnxt_re_cq_peek() - look at an entry of a kernel CQ without consuming it
 * @cq: the CQ
 * @ahead: how many entries it lies beyond the next one
 *
 * Context: The caller holds the CQ's lock.
 * Return: The entry, or NULL if the adapter has not written it.
 */
struct bnxt_re_cqe *bnxt_re_cq_peek(struct bnxt_re_cq *cq, u32 ahead)
{
	u32 index = cq->head + ahead;
	struct bnxt_re_cqe *cqe;
	u8 phase = cq->phase;

	lockdep_assert_held(&cq->sw.lock);

	if (ahead >= cq->entries)
		return NULL;

	if (index >= cq->entries) {
		index -= cq->entries;
		phase ^= BNXT_RE_CQE_PHASE;
	}
	cqe = bnxt_re_mem_at(&cq->mem, index * sizeof(*cqe));
	if (!bnxt_re_cqe_valid(cqe, phase))
		return NULL;

	dma_rmb(); /* The rest of the entry is valid only once its phase is. */
	return cqe;
}

const struct ib_device_ops bnxt_re_cq_ops = {
	.create_cq = bnxt_re_create_cq,
	.create_user_cq = bnxt_re_create_user_cq,
	.resize_user_cq = bnxt_re_resize_cq,
	.pre_destroy_cq = bnxt_re_pre_destroy_cq,
	.post_destroy_cq = bnxt_re_post_destroy_cq,
	.destroy_cq = bnxt_re_destroy_cq,
	INIT_RDMA_OBJ_SIZE(ib_cq, bnxt_re_cq, ibcq),
};
