// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A provider's part in creating a QP: where the rings lie, their sizes, and the doorbell. */

#include <rdma/ib_umem.h>

#include "verbs/dbr.h"
#include "verbs/gid.h"
#include "verbs/qp_user.h"
#include "verbs/sniffer.h"

/* Returns the entries of the MSN table behind a send ring. A message takes at least two slots. */
static u32 bnxt_re_table_entries(const struct bnxt_re_qp_req *req)
{
	return roundup_pow_of_two(clamp_t(u32, req->sq_slots / 2, 1, BNXT_RE_VARIABLE_MAX_SLOTS));
}

/*
 * rdma-core 56 leaves the mask and the table's size in its request uninitialised. They
 * count only if the caller has shown itself to be newer, or if both are exactly right.
 */
static bool bnxt_re_comp_mask_is_valid(const struct bnxt_re_user_qp_attr *user)
{
	const struct bnxt_re_qp_req *req = &user->req;

	if (READ_ONCE(user->uctx->uses_dbr))
		return true;

	return user->uctx->variable_wqes &&
	       req->comp_mask == BNXT_RE_QP_REQ_MASK_FIXED_QUE_ATTR &&
	       req->sq_npsn == bnxt_re_table_entries(req);
}

static int bnxt_re_check_exact_sizes(struct bnxt_re_qp *qp,
				     const struct bnxt_re_user_qp_attr *user)
{
	const struct bnxt_re_qp_req *req = &user->req;

	if (req->comp_mask != BNXT_RE_QP_REQ_MASK_FIXED_QUE_ATTR || !user->uctx->variable_wqes)
		return -EOPNOTSUPP;

	/*
	 * The adapter is not told the table's size, but derives it from the ring's. So
	 * that much memory is pinned, even if the program names a smaller table.
	 */
	if (!req->sq_npsn || req->sq_npsn > bnxt_re_table_entries(req))
		return -EINVAL;
	if (!qp->ibqp.srq && !qp->attr.cap.max_recv_wr)
		return -EINVAL;
	return 0;
}

/**
 * bnxt_re_qp_user_init() - read a provider's request, and take the resources that it names
 * @qp: the new QP
 * @user: zeroed; receives the request
 * @udata: of the create_qp verb
 *
 * Context: May sleep.
 * Return: 0 or an errno. Either way, the caller ends with bnxt_re_qp_user_exit().
 */
int bnxt_re_qp_user_init(struct bnxt_re_qp *qp, struct bnxt_re_user_qp_attr *user,
			 struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct bnxt_re_gid *gid;
	int err;

	user->uctx = bnxt_re_udata_context(udata);
	user->attrs = rdma_udata_to_uverbs_attr_bundle(udata);
	err = ib_copy_validate_udata_in(udata, user->req, qp_handle);
	if (err)
		return err;

	if (user->req.comp_mask && bnxt_re_comp_mask_is_valid(user)) {
		err = bnxt_re_check_exact_sizes(qp, user);
		if (err)
			return err;
		user->exact_sizes = true;
	}

	qp->dbr = bnxt_re_dbr_get(user->attrs);

	if (qp->type == BNXT_RE_QPT_ETHERNET && dev->caps.mirror) {
		gid = bnxt_re_sniffer_gid_get(dev);
		if (IS_ERR(gid))
			return PTR_ERR(gid);
		qp->sniffer_gid = gid;
	}
	return 0;
}

/**
 * bnxt_re_qp_user_pin() - pin one ring of a user's QP
 * @qp: the QP
 * @wq: its send or receive queue
 * @bytes: the size of the ring, with the table behind a send ring
 * @user: what the provider asks for
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_qp_user_pin(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
			const struct bnxt_re_user_qp_attr *user)
{
	u16 attr_id = UVERBS_ATTR_CREATE_QP_SQ_BUF_UMEM;
	u64 addr = user->req.qpsva;
	struct ib_umem *umem;

	if (wq == &qp->rq) {
		attr_id = UVERBS_ATTR_CREATE_QP_RQ_BUF_UMEM;
		addr = user->req.qprva;
	}

	umem = ib_umem_get_attr_or_va(qp->ibqp.device, user->attrs, attr_id, addr, bytes,
				      IB_ACCESS_LOCAL_WRITE);
	if (IS_ERR(umem))
		return PTR_ERR(umem);

	return bnxt_re_mem_from_umem(to_bnxt_re_dev(qp->ibqp.device), &wq->mem, umem);
}

/**
 * bnxt_re_qp_user_exit() - undo as much of bnxt_re_qp_user_init() as has been done
 * @qp: the QP; nothing happens to a kernel QP
 *
 * Context: May sleep.
 */
void bnxt_re_qp_user_exit(struct bnxt_re_qp *qp)
{
	bnxt_re_dbr_put(qp->dbr);
	if (qp->sniffer_gid)
		bnxt_re_gid_put(to_bnxt_re_dev(qp->ibqp.device), qp->sniffer_gid);
}
