// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Shared receive queues. Their entries have the static size on every chip. */

#include "wq.h"

#define BNXT_RE_SRQ_STRIDE (BNXT_RE_STATIC_SLOTS * BNXT_RE_SLOT)

static int bnxt_re_srq_alloc(struct bnxt_re_srq *srq)
{
	srq->tags = kvmalloc_array(srq->max_wr, sizeof(*srq->tags), GFP_KERNEL);
	if (!srq->tags)
		return -ENOMEM;

	for (u32 i = srq->max_wr; i--;) {
		srq->tags[i].node.next = srq->free;
		srq->free = &srq->tags[i].node;
	}
	return bnxt_re_mem_alloc(to_bnxt_re_dev(srq->ibsrq.device), &srq->mem,
				 srq->entries * BNXT_RE_SRQ_STRIDE, BNXT_RE_LAYOUT_QUEUE);
}

static int bnxt_re_srq_pin(struct bnxt_re_srq *srq, struct ib_udata *udata)
{
	struct bnxt_re_srq_req req;

	return ib_copy_validate_udata_in(udata, req, srq_handle) ?:
	       bnxt_re_mem_pin(to_bnxt_re_dev(srq->ibsrq.device), &srq->mem, req.srqva,
			       srq->entries * BNXT_RE_SRQ_STRIDE);
}

static int bnxt_re_srq_announce(struct bnxt_re_srq *srq, struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(srq->ibsrq.device);
	int db_page = bnxt_re_user_db_page(uctx);
	struct bnxt_re_cmd_create_srq req = {
		.handle = cpu_to_le64(srq->source.obj->id),
		.levels = cpu_to_le16(srq->mem.table.levels),
		.nq = cpu_to_le16(dev->nqs[0].id),
		.entries = cpu_to_le16(srq->entries),
		.doorbell_page = cpu_to_le32(db_page),
		.pd = cpu_to_le32(to_bnxt_re_pd(srq->ibsrq.pd)->id),
		.table = cpu_to_le64(srq->mem.root),
	};

	if (db_page < 0)
		return db_page;
	return bnxt_re_create(dev, &srq->source.hw, CREATE_SRQ, &req);
}

static void bnxt_re_srq_free(struct bnxt_re_srq *srq)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(srq->ibsrq.device);
	hca_hold_t hold = srq->source.hw.hold;

	bnxt_re_pd_hold(srq->ibsrq.pd, hold);
	bnxt_re_source_free(dev, &srq->source);
	bnxt_re_mem_free(dev, &srq->mem, hold);
	kvfree(srq->tags);
}

static void bnxt_re_srq_retract(struct bnxt_re_srq *srq)
{
	bnxt_re_destroy(to_bnxt_re_dev(srq->ibsrq.device), &srq->source.hw);
	bnxt_re_srq_free(srq);
}

static int bnxt_re_create_srq(struct ib_srq *ibsrq, struct ib_srq_init_attr *init,
			      struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibsrq->device);
	struct bnxt_re_ucontext *uctx = bnxt_re_caller(udata);
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	struct bnxt_re_srq_resp resp = {};
	int err;

	if (init->srq_type != IB_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (!init->attr.max_wr || init->attr.max_wr > dev->limits.srq_depth ||
	    init->attr.max_sge > dev->limits.srq_sges)
		return -EINVAL;

	spin_lock_init(&srq->lock);
	srq->source.is_srq = true;
	srq->entries = bnxt_re_ring_entries(uctx, init->attr.max_wr + 1,
					    dev->limits.srq_depth + 1);
	srq->max_wr = srq->entries - 1;
	srq->max_sge = init->attr.max_sge;
	err = (udata ? bnxt_re_srq_pin(srq, udata) : bnxt_re_srq_alloc(srq)) ?:
	      bnxt_re_source_alloc(dev, &srq->source, uctx) ?:
	      bnxt_re_srq_announce(srq, uctx);
	if (err) {
		bnxt_re_srq_free(srq);
		return err;
	}

	srq->db = bnxt_re_db(BNXT_RE_DB_SRQ, srq->source.hw.id);
	init->attr.max_wr = srq->max_wr;
	resp.srqid = srq->source.hw.id;
	resp.comp_mask = srq->source.map ? BNXT_RE_SRQ_TOGGLE_PAGE_SUPPORT : 0;
	err = (udata ? ib_respond_udata(udata, resp) : 0) ?:
	      bnxt_re_source_publish(dev, &srq->source);
	if (err)
		bnxt_re_srq_retract(srq);
	return err;
}

static int bnxt_re_destroy_srq(struct ib_srq *ibsrq, struct ib_udata *udata)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	int err = ib_no_udata_io(udata);

	if (err)
		return err;

	bnxt_re_source_withdraw(to_bnxt_re_dev(ibsrq->device), &srq->source);
	bnxt_re_srq_retract(srq);
	return 0;
}

static int bnxt_re_modify_srq(struct ib_srq *ibsrq, struct ib_srq_attr *attr,
			      enum ib_srq_attr_mask mask, struct ib_udata *udata)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	int err = ib_no_udata_io(udata);

	if (err)
		return err;
	if (mask != IB_SRQ_LIMIT || attr->srq_limit > srq->max_wr)
		return -EINVAL;

	WRITE_ONCE(srq->limit, attr->srq_limit);

	guard(rcu)();
	bnxt_re_ring(to_bnxt_re_dev(ibsrq->device),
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

/* The ring has room whenever a tag is free, since the adapter reads in order. */
static int bnxt_re_srq_write(struct bnxt_re_srq *srq, const struct ib_recv_wr *wr)
{
	struct bnxt_re_slot *slot = bnxt_re_mem_at(&srq->mem,
						   srq->head * BNXT_RE_SRQ_STRIDE);
	struct llist_node *node = srq->free;
	struct bnxt_re_srq_tag *tag;
	u32 sges = wr->num_sge;

	if (unlikely(sges > srq->max_sge))
		return -EINVAL;
	if (unlikely(!node)) {
		node = llist_del_all(&srq->returned);
		if (!node)
			return -ENOMEM;
	}
	srq->free = node->next;
	tag = container_of(node, struct bnxt_re_srq_tag, node);
	tag->wr_id = wr->wr_id;
	WRITE_ONCE(node->next, node);

	/* The target slot stays zero for good. */
	bnxt_re_slot_set(slot, BNXT_RE_WQE_RECV |
			       FIELD_PREP(BNXT_RE_WQE_SLOTS, BNXT_RE_WQE_HEADER_SLOTS + sges),
			 tag - srq->tags);
	slot += BNXT_RE_WQE_HEADER_SLOTS;
	if (likely(sges == 1))
		bnxt_re_slot_set_sge(slot, wr->sg_list);
	else
		for (u32 i = 0; i < sges; i++)
			bnxt_re_slot_set_sge(&slot[i], &wr->sg_list[i]);
	if (unlikely(sges < srq->max_sge))
		memset(&slot[sges], 0, (srq->max_sge - sges) * sizeof(*slot));

	if (unlikely(++srq->head == srq->entries)) {
		srq->head = 0;
		srq->db ^= BNXT_RE_DB_EPOCH;
	}
	return 0;
}

static int bnxt_re_post_srq_recv(struct ib_srq *ibsrq, const struct ib_recv_wr *first,
				 const struct ib_recv_wr **bad_wr)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	const struct ib_recv_wr *wr;
	unsigned long flags;
	int err = 0;

	hca_trace_srq_recvs(ibsrq, first);
	spin_lock_irqsave(&srq->lock, flags);
	for (wr = first; wr; wr = wr->next) {
		err = bnxt_re_srq_write(srq, wr);
		if (unlikely(err)) {
			*bad_wr = wr;
			break;
		}
	}
	if (likely(wr != first))
		bnxt_re_ring(to_bnxt_re_dev(ibsrq->device), srq->db | srq->head);
	spin_unlock_irqrestore(&srq->lock, flags);
	return err;
}

const struct ib_device_ops bnxt_re_srq_ops = {
	.create_srq = bnxt_re_create_srq,
	.modify_srq = bnxt_re_modify_srq,
	.query_srq = bnxt_re_query_srq,
	.destroy_srq = bnxt_re_destroy_srq,
	.post_srq_recv = bnxt_re_post_srq_recv,
	INIT_RDMA_OBJ_SIZE(ib_srq, bnxt_re_srq, ibsrq),
};
