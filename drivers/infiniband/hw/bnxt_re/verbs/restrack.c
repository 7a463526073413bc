// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What "rdma resource" shows of each object: our view with -dd, which takes no
 * lock and sends no command, and the adapter's with -r. Each table begins with
 * the names that scripts know from the kernel's driver.
 *
 * A dump may overlap the object's destruction. What the object points to, and
 * its id in the adapter, are there only while the device's table has it.
 */

#include <net/netlink.h>

#include <libhca/restrack.h>

#include "hw/context.h"
#include "verbs/mr.h"
#include "verbs/pd.h"
#include "verbs/qp.h"
#include "verbs/restrack.h"
#include "verbs/srq.h"

static size_t bnxt_re_context_size(const struct bnxt_re_dev *dev,
				   enum bnxt_re_context_kind kind)
{
	if (kind == BNXT_RE_CONTEXT_QP)
		return BNXT_RE_QP_CONTEXT_SIZE;
	if (kind == BNXT_RE_CONTEXT_SRQ || dev->gen == BNXT_RE_P7)
		return BNXT_RE_CONTEXT_SIZE;
	return BNXT_RE_SMALL_CONTEXT_SIZE;
}

/* If this fails, ib_core takes the object's whole entry out of the message. */
static int bnxt_re_res_put_context(struct sk_buff *msg, struct ib_device *ibdev,
				   enum bnxt_re_context_kind kind, u32 id)
{
	struct bnxt_re_cmd_read_context req = { .id = cpu_to_le32(id), .kind = kind };
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	size_t size = bnxt_re_context_size(dev, kind);
	struct nlattr *raw;

	if (dev->gen == BNXT_RE_P4 || dev->hwrm_version < BNXT_RE_HWRM_HAS_READ_CONTEXT)
		return -EOPNOTSUPP;
	if (!hca_is_live(dev->function))
		return -EIO;

	raw = nla_reserve(msg, RDMA_NLDEV_ATTR_RES_RAW, size);
	if (!raw)
		return -EMSGSIZE;

	return bnxt_re_cmd_query(dev, BNXT_RE_OP_READ_CONTEXT, &req, sizeof(req),
				 nla_data(raw), size);
}

/* Runs @put with a reference to the QP. -EAGAIN makes ib_core skip one that is going away. */
static int bnxt_re_res_hold_qp(struct sk_buff *msg, struct ib_qp *ibqp,
			       int (*put)(struct sk_buff *msg, struct bnxt_re_qp *qp))
{
	struct bnxt_re_qp *qp;
	int err = -EAGAIN;

	qp = hca_obj_get(&to_bnxt_re_dev(ibqp->device)->qps, to_bnxt_re_qp(ibqp)->hw.id);
	if (!qp)
		return err;

	/* The number may already belong to a new QP. */
	if (&qp->ibqp == ibqp)
		err = put(msg, qp);
	hca_obj_put(qp->obj);
	return err;
}

static int bnxt_re_res_put_qp(struct sk_buff *msg, struct bnxt_re_qp *qp)
{
	const struct bnxt_re_wq *sq = &qp->sq, *rq = &qp->rq;
	const struct hca_res_attr attrs[] = {
		{ "sq_max_wqe", sq->positions },
		{ "sq_max_sge", sq->max_sge },
		{ "sq_wqe_size", sq->stride },
		{ "sq_swq_start", hca_wrlog_posts(&sq->log) & sq->log.mask },
		{ "sq_swq_last", hca_wrlog_completions(&sq->log) & sq->log.mask },
		{ "rq_max_wqe", rq->positions },
		{ "rq_max_sge", rq->max_sge },
		{ "rq_wqe_size", rq->stride },
		{ "rq_swq_start", hca_wrlog_posts(&rq->log) & rq->log.mask },
		{ "rq_swq_last", hca_wrlog_completions(&rq->log) & rq->log.mask },
		{ "timeout", READ_ONCE(qp->attr.timeout) },

		{ "id", qp->hw.id },
		{ "pd_id", to_bnxt_re_pd(qp->ibqp.pd)->id },
		{ "sq_cq_id", to_bnxt_re_cq(qp->ibqp.send_cq)->source.hw.id },
		{ "sq_pi", READ_ONCE(sq->head), HCA_RES_KERNEL },
		{ "sq_posted", hca_wrlog_posts(&sq->log), HCA_RES_KERNEL },
		{ "sq_completed", hca_wrlog_completions(&sq->log), HCA_RES_KERNEL },
		{ "rq_cq_id", to_bnxt_re_cq(qp->ibqp.recv_cq)->source.hw.id },
		{ "rq_pi", READ_ONCE(rq->head), HCA_RES_KERNEL },
		{ "rq_posted", hca_wrlog_posts(&rq->log), HCA_RES_KERNEL },
		{ "rq_completed", hca_wrlog_completions(&rq->log), HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &qp->ibqp.res, attrs, ARRAY_SIZE(attrs));
}

static int bnxt_re_fill_res_qp(struct sk_buff *msg, struct ib_qp *ibqp)
{
	return bnxt_re_res_hold_qp(msg, ibqp, bnxt_re_res_put_qp);
}

static int bnxt_re_res_put_qp_context(struct sk_buff *msg, struct bnxt_re_qp *qp)
{
	return bnxt_re_res_put_context(msg, qp->ibqp.device, BNXT_RE_CONTEXT_QP, qp->hw.id);
}

static int bnxt_re_fill_raw_qp(struct sk_buff *msg, struct ib_qp *ibqp)
{
	return bnxt_re_res_hold_qp(msg, ibqp, bnxt_re_res_put_qp_context);
}

static int bnxt_re_fill_raw_source(struct sk_buff *msg, struct ib_device *ibdev,
				   const struct bnxt_re_source *source)
{
	enum bnxt_re_context_kind kind = source->is_srq ? BNXT_RE_CONTEXT_SRQ : BNXT_RE_CONTEXT_CQ;
	struct bnxt_re_source *held;
	int err = -EAGAIN;

	held = bnxt_re_source_get(to_bnxt_re_dev(ibdev), source->is_srq, source->hw.id);
	if (!held)
		return err;

	if (held == source)
		err = bnxt_re_res_put_context(msg, ibdev, kind, source->hw.id);
	hca_obj_put(held->obj);
	return err;
}

static int bnxt_re_fill_res_cq(struct sk_buff *msg, struct ib_cq *ibcq)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	u32 entries = READ_ONCE(cq->entries);
	const struct hca_res_attr attrs[] = {
		{ "cq_depth", entries },
		{ "max_elements", entries },
		{ "element_size", sizeof(struct bnxt_re_cqe) },
		{ "max_wqe", entries },

		{ "id", cq->source.hw.id },
		{ "ci", READ_ONCE(cq->head), HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &ibcq->res, attrs, ARRAY_SIZE(attrs));
}

static int bnxt_re_fill_raw_cq(struct sk_buff *msg, struct ib_cq *ibcq)
{
	return bnxt_re_fill_raw_source(msg, ibcq->device, &to_bnxt_re_cq(ibcq)->source);
}

static int bnxt_re_fill_res_srq(struct sk_buff *msg, struct ib_srq *ibsrq)
{
	struct bnxt_re_srq *srq = to_bnxt_re_srq(ibsrq);
	const struct hca_res_attr attrs[] = {
		{ "wqe_size", BNXT_RE_SRQ_STRIDE, HCA_RES_HEX },
		{ "max_wqe", srq->entries, HCA_RES_HEX },
		{ "max_sge", srq->max_sge, HCA_RES_HEX },
		{ "srq_limit", READ_ONCE(srq->limit), HCA_RES_HEX },

		{ "id", srq->source.hw.id },
		{ "pi", READ_ONCE(srq->head), HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &ibsrq->res, attrs, ARRAY_SIZE(attrs));
}

static int bnxt_re_fill_raw_srq(struct sk_buff *msg, struct ib_srq *ibsrq)
{
	return bnxt_re_fill_raw_source(msg, ibsrq->device, &to_bnxt_re_srq(ibsrq)->source);
}

/* An MR's id is its key, which ib_core shows only to an administrator. */
static int bnxt_re_fill_res_mr(struct sk_buff *msg, struct ib_mr *ibmr)
{
	struct bnxt_re_mr *mr = to_bnxt_re_mr(ibmr);
	/* An MR of a single page has no table. */
	u32 pages = max(mr->mem.table.count, 1U);
	const struct hca_res_attr attrs[] = {
		{ "page_size", READ_ONCE(ibmr->page_size) },
		{ "max_elements", mr->max_pages ? mr->max_pages : pages },
		{ "element_size", sizeof(__le64) },
		{ "va", READ_ONCE(ibmr->iova), HCA_RES_ADDRESS },

		{ "table_levels", mr->mem.table.levels },
		{ "table_entries", READ_ONCE(mr->mem.table.count) },
	};

	return hca_res_put(msg, &ibmr->res, attrs, ARRAY_SIZE(attrs));
}

static int bnxt_re_fill_raw_mr(struct sk_buff *msg, struct ib_mr *ibmr)
{
	return bnxt_re_res_put_context(msg, ibmr->device, BNXT_RE_CONTEXT_MR,
				       to_bnxt_re_mr(ibmr)->hw.id);
}

const struct ib_device_ops bnxt_re_restrack_ops = {
	.fill_res_qp_entry = bnxt_re_fill_res_qp,
	.fill_res_qp_entry_raw = bnxt_re_fill_raw_qp,
	.fill_res_cq_entry = bnxt_re_fill_res_cq,
	.fill_res_cq_entry_raw = bnxt_re_fill_raw_cq,
	.fill_res_srq_entry = bnxt_re_fill_res_srq,
	.fill_res_srq_entry_raw = bnxt_re_fill_raw_srq,
	.fill_res_mr_entry = bnxt_re_fill_res_mr,
	.fill_res_mr_entry_raw = bnxt_re_fill_raw_mr,
};
