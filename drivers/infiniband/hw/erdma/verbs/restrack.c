// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Fills in what "rdma -dd resource" shows of each object. It takes no lock and
 * sends no command, so it also works on a stuck queue or a dead adapter.
 *
 * A dump may overlap the object's destruction. The pointers in an object may be
 * followed only while the device's table has the object.
 */

#include <libhca/restrack.h>

#include "verbs/cq.h"
#include "verbs/mr.h"
#include "verbs/pd.h"
#include "verbs/qp.h"
#include "verbs/restrack.h"

/* cq->obj may have been freed already, but the doorbell has the number too. */
static u32 erdma_cqn(const struct erdma_cq *cq)
{
	return FIELD_GET(ERDMA_CQ_DB_CQN, (u64)READ_ONCE(cq->db_high) << 32);
}

static int erdma_res_put_qp(struct sk_buff *msg, struct erdma_qp *qp)
{
	const struct erdma_wq *sq = &qp->wq[ERDMA_SQ], *rq = &qp->wq[ERDMA_RQ];
	const struct hca_res_attr attrs[] = {
		{ "id", qp->ibqp.qp_num },
		{ "pd_id", to_erdma_pd(qp->ibqp.pd)->pdn },
		{ "sq_cq_id", erdma_cqn(sq->cq) },
		{ "sq_depth", hca_ring_depth(&sq->q.ring) },
		{ "sq_pi", hca_ring_slot(&sq->q.ring, READ_ONCE(sq->q.ring.prod)), HCA_RES_KERNEL },
		{ "sq_posted", hca_wrlog_posts(&sq->log), HCA_RES_KERNEL },
		{ "sq_completed", hca_wrlog_completions(&sq->log), HCA_RES_KERNEL },
		{ "rq_cq_id", erdma_cqn(rq->cq) },
		{ "rq_depth", hca_ring_depth(&rq->q.ring) },
		{ "rq_pi", hca_ring_slot(&rq->q.ring, READ_ONCE(rq->q.ring.prod)), HCA_RES_KERNEL },
		{ "rq_posted", hca_wrlog_posts(&rq->log), HCA_RES_KERNEL },
		{ "rq_completed", hca_wrlog_completions(&rq->log), HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &qp->ibqp.res, attrs, ARRAY_SIZE(attrs));
}

/* -EAGAIN makes ib_core skip a QP that is being destroyed. */
static int erdma_fill_res_qp(struct sk_buff *msg, struct ib_qp *ibqp)
{
	struct erdma_qp *qp;
	int err = -EAGAIN;

	qp = hca_obj_get(&to_erdma_dev(ibqp->device)->qps, ibqp->qp_num);
	if (!qp)
		return -EAGAIN;

	/* The number may have passed to another QP. */
	if (&qp->ibqp == ibqp)
		err = erdma_res_put_qp(msg, qp);
	hca_obj_put(qp->obj);
	return err;
}

static int erdma_fill_res_cq(struct sk_buff *msg, struct ib_cq *ibcq)
{
	struct erdma_cq *cq = to_erdma_cq(ibcq);
	const struct hca_res_attr attrs[] = {
		{ "id", erdma_cqn(cq) },
		{ "depth", ibcq->cqe },
		{ "ci", hca_ring_slot(&cq->q.ring, READ_ONCE(cq->q.ring.cons)), HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &ibcq->res, attrs, ARRAY_SIZE(attrs));
}

/*
 * An MR's id is left out. It is the key, which ib_core shows only to an
 * administrator.
 */
static int erdma_fill_res_mr(struct sk_buff *msg, struct ib_mr *ibmr)
{
	struct erdma_mr *mr = to_erdma_mr(ibmr);
	const struct hca_res_attr attrs[] = {
		{ "table_levels", mr->table.levels },
		{ "table_entries", READ_ONCE(mr->table.count) },
		{ "max_pages", mr->max_pages, HCA_RES_KERNEL },
	};

	return hca_res_put(msg, &ibmr->res, attrs, ARRAY_SIZE(attrs));
}

const struct ib_device_ops erdma_restrack_ops = {
	.fill_res_cq_entry = erdma_fill_res_cq,
	.fill_res_mr_entry = erdma_fill_res_mr,
	.fill_res_qp_entry = erdma_fill_res_qp,
};
