// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creating, arming, querying and destroying shared receive queues. */

#include "adapter/doorbell.h"
#include "adapter/object.h"
#include "verbs/pd.h"
#include "verbs/srq.h"

static int bnxt_re_srq_alloc(struct bnxt_re_srq *srq)
{
	int err;

	srq->tags = kvmalloc_array(srq->max_wr, sizeof(*srq->tags), GFP_KERNEL);
	if (!srq->tags)
		return -ENOMEM;

	for (u32 i = srq->max_wr; i--;) {
		srq->tags[i].node.next = srq->free;
		srq->free = &srq->tags[i].node;
	}
	err = bnxt_re_mem_alloc(to_bnxt_re_dev(srq->ibsrq.device), &srq->mem,
				srq->entries * BNXT_RE_SRQ_STRIDE, BNXT_RE_LAYOUT_QUEUE);
	if (err)
		return err;

	srq->pages = srq->mem.buf.chunks;
	srq->first_tag = srq->tags;
	return 0;
}

static int bnxt_re_srq_pin(struct bnxt_re_srq *srq, struct ib_udata *udata)
{
	struct bnxt_re_srq_req req;
	int err;

	err = ib_copy_validate_udata_in(udata, req, srq_handle);
	if (err)
		return err;

	return bnxt_re_mem_pin(to_bnxt_re_dev(srq->ibsrq.device), &srq->mem, req.srqva,
			       srq->entries * BNXT_RE_SRQ_STRIDE);
}

/* Every SRQ reports to the first notification queue. */
static int bnxt_re_srq_create_hw(struct bnxt_re_srq *srq, struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(srq->ibsrq.device);
	struct bnxt_re_cmd_create_srq req = {
		.handle = cpu_to_le64(srq->source.obj->id),
		.levels = cpu_to_le16(srq->mem.table.levels),
		.nq = cpu_to_le16(dev->nqs[0].id),
		.entries = cpu_to_le16(srq->entries),
		.pd = cpu_to_le32(to_bnxt_re_pd(srq->ibsrq.pd)->id),
		.table = cpu_to_le64(srq->mem.root),
	};
	int db_page;

	db_page = bnxt_re_context_db_page(uctx);
	if (db_page < 0)
		return db_page;

	req.doorbell_page = cpu_to_le32(db_page);
	return bnxt_re_create(dev, &srq->source.hw, BNXT_RE_OP_CREATE_SRQ, &req);
}

/* Frees what the SRQ has on the host, with the hold that its last command has left. */
static void bnxt_re_srq_free(struct bnxt_re_srq *srq)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(srq->ibsrq.device);
	hca_hold_t hold = srq->source.hw.hold;

	bnxt_re_pd_hold(srq->ibsrq.pd, hold);
	bnxt_re_source_free(dev, &srq->source);
	bnxt_re_mem_free(dev, &srq->mem, hold);
	kvfree(srq->tags);
}

static int bnxt_re_srq_respond(struct bnxt_re_srq *srq, struct ib_udata *udata)
{
	struct bnxt_re_srq_resp resp = { .srqid = srq->source.hw.id };

	if (srq->source.map)
		resp.comp_mask = BNXT_RE_SRQ_TOGGLE_PAGE_SUPPORT;
	return ib_respond_udata(udata, resp);
}

static int bnxt_re_create_srq(struct ib_srq *ibsrq, struct ib_srq_init_attr *init_attr,
			      struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = bnxt_re_udata_context(udata);
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibsrq->device);
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	struct ib_srq_attr *attr = &init_attr->attr;
	int err;

	if (init_attr->srq_type != IB_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (!attr->max_wr || attr->max_wr > dev->caps.srq_depth ||
	    attr->max_sge > dev->caps.srq_sges)
		return -EINVAL;

	spin_lock_init(&srq->lock);
	srq->source.is_srq = true;
	srq->entries = bnxt_re_ring_entries(uctx, attr->max_wr + 1);
	if (srq->entries > dev->caps.srq_depth + 1)
		return -EINVAL;

	srq->max_wr = srq->entries - 1;
	srq->max_sge = attr->max_sge;

	if (udata)
		err = bnxt_re_srq_pin(srq, udata);
	else
		err = bnxt_re_srq_alloc(srq);
	if (err)
		goto err_free;

	err = bnxt_re_source_alloc(dev, &srq->source, uctx);
	if (err)
		goto err_free;

	err = bnxt_re_srq_create_hw(srq, uctx);
	if (err)
		goto err_free;

	srq->db = bnxt_re_db(BNXT_RE_DB_SRQ, srq->source.hw.id);
	srq->tally = bnxt_re_tally_seed(srq->db);
	attr->max_wr = srq->max_wr;
	if (udata) {
		err = bnxt_re_srq_respond(srq, udata);
		if (err)
			goto err_destroy_hw;
	}

	err = bnxt_re_source_publish(dev, &srq->source);
	if (err)
		goto err_destroy_hw;

	return 0;

err_destroy_hw:
	bnxt_re_destroy(dev, &srq->source.hw);
err_free:
	bnxt_re_srq_free(srq);
	return err;
}

static int bnxt_re_destroy_srq(struct ib_srq *ibsrq, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibsrq->device);
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	bnxt_re_source_withdraw(dev, &srq->source);
	bnxt_re_destroy(dev, &srq->source.hw);
	bnxt_re_srq_free(srq);
	return 0;
}

/* Only the limit can be changed, and a doorbell sets it. */
static int bnxt_re_modify_srq(struct ib_srq *ibsrq, struct ib_srq_attr *attr,
			      enum ib_srq_attr_mask attr_mask, struct ib_udata *udata)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;
	if (attr_mask != IB_SRQ_LIMIT || attr->srq_limit > srq->max_wr)
		return -EINVAL;

	WRITE_ONCE(srq->limit, attr->srq_limit);

	guard(rcu)();
	bnxt_re_ring(to_bnxt_re_dev(ibsrq->device), &srq->source.tally,
		     bnxt_re_db(BNXT_RE_DB_SRQ_ARM, srq->source.hw.id) | attr->srq_limit |
		     FIELD_PREP(BNXT_RE_DB_TOGGLE, READ_ONCE(srq->source.toggle)));
	return 0;
}

static int bnxt_re_query_srq(struct ib_srq *ibsrq, struct ib_srq_attr *attr)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	struct bnxt_re_cmd_object req = { .id = cpu_to_le32(srq->source.hw.id) };
	struct bnxt_re_srq_answer answer;
	int err;

	err = bnxt_re_cmd_query(to_bnxt_re_dev(ibsrq->device), BNXT_RE_OP_QUERY_SRQ, &req,
				sizeof(req), &answer, sizeof(answer));
	if (err)
		return err;

	attr->max_wr = srq->max_wr;
	attr->max_sge = srq->max_sge;
	attr->srq_limit = le16_to_cpu(answer.limit);
	return 0;
}

const struct ib_device_ops bnxt_re_srq_ops = {
	.create_srq = bnxt_re_create_srq,
	.modify_srq = bnxt_re_modify_srq,
	.query_srq = bnxt_re_query_srq,
	.destroy_srq = bnxt_re_destroy_srq,
	INIT_RDMA_OBJ_SIZE(ib_srq, bnxt_re_srq, ibsrq),
};
