// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Protection domains. To the firmware a PD is only a number in other commands. */

#include "bnxt_re.h"
#include "verbs/context.h"
#include "verbs/p4_hooks.h"
#include "verbs/pd.h"

/* The provider learns of its doorbell page with its first PD. */
static int bnxt_re_pd_respond(struct bnxt_re_pd *pd, struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = bnxt_re_udata_context(udata);
	struct bnxt_re_pd_resp resp = { .pdid = pd->id };
	int db_page;
	int err;

	db_page = bnxt_re_context_db_page(uctx);
	if (db_page < 0)
		return db_page;

	err = ib_is_udata_in_empty(udata);
	if (err)
		return err;

	resp.dpi = db_page;
	resp.dbr = rdma_user_mmap_get_offset(&uctx->doorbells->entry);
	return ib_respond_udata(udata, resp);
}

static int bnxt_re_alloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_pd *pd = to_bnxt_re_pd(ibpd);
	int id, err;

	err = hca_pd_get(dev->function, ibpd);
	if (err)
		return err;

	id = hca_id_alloc(&dev->pds, GFP_KERNEL);
	if (id < 0) {
		err = id;
		goto err_put;
	}
	pd->id = id;
	mutex_init(&pd->windows_lock);

	if (udata)
		err = bnxt_re_pd_respond(pd, udata);
	else if (dev->p4)
		err = dev->p4->pd_init(pd);
	if (err)
		goto err_free_id;

	bnxt_re_count_pd(&dev->objects, 1);
	return 0;

err_free_id:
	hca_id_free(&dev->pds, pd->id, pd->hold);
err_put:
	hca_pd_put(dev->function, ibpd);
	return err;
}

static int bnxt_re_dealloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_pd *pd = to_bnxt_re_pd(ibpd);
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	if (dev->p4)
		dev->p4->pd_exit(pd);
	hca_id_free(&dev->pds, pd->id, pd->hold);
	bnxt_re_count_pd(&dev->objects, -1);
	hca_pd_put(dev->function, ibpd);
	return 0;
}

/**
 * bnxt_re_pd_hold() - note the hold with which an object of a PD has been freed
 * @ibpd: the PD
 * @hold: the adapter's hold on that object
 *
 * If the adapter may still have the object, the PD's number is never used again, or
 * its next owner would gain access to that object.
 *
 * Context: Any.
 */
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
