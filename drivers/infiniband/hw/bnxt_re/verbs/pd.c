// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Protection domains, which are only numbers. */

#include "qp.h"

static int bnxt_re_pd_respond(struct bnxt_re_pd *pd, struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = bnxt_re_caller(udata);
	struct bnxt_re_pd_resp resp = { .pdid = pd->id };
	int page = bnxt_re_user_db_page(uctx);

	if (page < 0)
		return page;

	resp.dpi = page;
	resp.dbr = rdma_user_mmap_get_offset(&uctx->doorbells->entry);
	return ib_is_udata_in_empty(udata) ?: ib_respond_udata(udata, resp);
}

static int bnxt_re_pd_init(struct bnxt_re_pd *pd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(pd->ibpd.device);
	int id, err = 0;

	id = hca_id_alloc(&dev->pds, GFP_KERNEL);
	if (id < 0)
		return id;

	pd->id = id;
	mutex_init(&pd->windows_lock);
	if (udata)
		err = bnxt_re_pd_respond(pd, udata);
	else if (dev->gen == BNXT_RE_P4)
		err = bnxt_re_p4_fence_alloc(pd);
	if (err)
		hca_id_free(&dev->pds, id, pd->hold);
	return err;
}

static int bnxt_re_alloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	int err;

	err = hca_pd_get(dev->function, ibpd);
	if (err)
		return err;

	err = bnxt_re_pd_init(to_bnxt_re_pd(ibpd), udata);
	if (err)
		hca_pd_put(dev->function, ibpd);
	else
		bnxt_re_count_pd(dev, 1);
	return err;
}

static int bnxt_re_dealloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_pd *pd = to_bnxt_re_pd(ibpd);
	int err = ib_no_udata_io(udata);

	if (err)
		return err;

	bnxt_re_p4_fence_free(pd);
	hca_id_free(&dev->pds, pd->id, pd->hold);
	bnxt_re_count_pd(dev, -1);
	hca_pd_put(dev->function, ibpd);
	return 0;
}

/* An object that the adapter may still have must not pass to the PD's next owner. */
void bnxt_re_pd_hold(struct ib_pd *ibpd, hca_hold_t hold)
{
	if (hold)
		WRITE_ONCE(to_bnxt_re_pd(ibpd)->hold, HCA_HELD);
}

const struct ib_device_ops bnxt_re_pd_ops = {
	.alloc_pd = bnxt_re_alloc_pd,
	.dealloc_pd = bnxt_re_dealloc_pd,
	INIT_RDMA_OBJ_SIZE(ib_pd, bnxt_re_pd, ibpd),
};
