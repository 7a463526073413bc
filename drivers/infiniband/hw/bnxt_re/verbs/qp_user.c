// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A user's part in making a QP: where its rings lie, their sizes, and its doorbell. */

#include <rdma/ib_umem.h>

#include "qp.h"

/* A message takes two slots at least. */
static u32 bnxt_re_table_entries(const struct bnxt_re_qp_req *req)
{
	return roundup_pow_of_two(clamp_t(u32, req->sq_slots / 2, 1, BNXT_RE_VARIABLE_MAX_SLOTS));
}

/*
 * rdma-core 56 leaves the mask and the table's size uninitialised. They count if
 * the caller has shown itself to be newer, or if both are exactly right.
 */
static bool bnxt_re_mask_is_meant(struct bnxt_re_ucontext *uctx,
				  const struct bnxt_re_qp_req *req)
{
	return READ_ONCE(uctx->own_queues) ||
	       (uctx->variable_wqes && req->comp_mask == BNXT_RE_QP_REQ_MASK_FIXED_QUE_ATTR &&
		req->sq_npsn == bnxt_re_table_entries(req));
}

/*
 * The adapter is not told the size of the table behind the send ring, and takes
 * it from the ring's. So there must be memory for that much, whatever is named.
 */
static int bnxt_re_check_exact(struct bnxt_re_qp *qp, const struct bnxt_re_qp_req *req,
			       const struct ib_qp_cap *cap)
{
	if (!req->sq_npsn || req->sq_npsn > bnxt_re_table_entries(req))
		return -EINVAL;
	return qp->ibqp.srq || cap->max_recv_wr ? 0 : -EINVAL;
}

/* bnxt_re_qp_end_order() undoes this, also if it fails. */
int bnxt_re_qp_take_order(struct bnxt_re_qp *qp, struct bnxt_re_qp_order *order,
			  const struct ib_qp_cap *cap, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_ucontext *uctx = bnxt_re_caller(udata);
	struct bnxt_re_gid *gid;
	int err;

	err = ib_copy_validate_udata_in(udata, order->req, qp_handle);
	if (err)
		return err;

	if (order->req.comp_mask && bnxt_re_mask_is_meant(uctx, &order->req)) {
		if (order->req.comp_mask != BNXT_RE_QP_REQ_MASK_FIXED_QUE_ATTR ||
		    !uctx->variable_wqes)
			return -EOPNOTSUPP;
		err = bnxt_re_check_exact(qp, &order->req, cap);
		if (err)
			return err;
		order->exact = true;
	}

	order->attrs = rdma_udata_to_uverbs_attr_bundle(udata);
	qp->dbr = bnxt_re_dbr_get(order->attrs);
	if (qp->type != BNXT_RE_QPT_ETHERNET || !dev->limits.mirror)
		return 0;

	gid = bnxt_re_sniffer_gid_get(dev);
	if (IS_ERR(gid))
		return PTR_ERR(gid);
	qp->sniffer_gid = gid;
	return 0;
}

int bnxt_re_qp_pin(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
		   const struct bnxt_re_qp_order *order)
{
	bool sends = wq == &qp->sq;
	struct ib_umem *umem;

	umem = ib_umem_get_attr_or_va(qp->ibqp.device, order->attrs,
				      sends ? UVERBS_ATTR_CREATE_QP_SQ_BUF_UMEM :
					      UVERBS_ATTR_CREATE_QP_RQ_BUF_UMEM,
				      sends ? order->req.qpsva : order->req.qprva, bytes,
				      IB_ACCESS_LOCAL_WRITE);
	return bnxt_re_mem_adopt(to_bnxt_re_dev(qp->ibqp.device), &wq->mem, umem);
}

void bnxt_re_qp_end_order(struct bnxt_re_qp *qp)
{
	bnxt_re_dbr_put(qp->dbr);
	if (qp->sniffer_gid)
		bnxt_re_gid_put(to_bnxt_re_dev(qp->ibqp.device), qp->sniffer_gid);
}
