// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Allocates protection domains. The adapter knows a PD only as a number in
 * other objects, so no command is needed.
 */

#include "verbs/pd.h"

static int erdma_alloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibpd->device);
	int pdn, err;

	err = hca_pd_get(dev->function, ibpd);
	if (err)
		return err;

	pdn = hca_id_alloc(&dev->pdns, GFP_KERNEL);
	if (pdn < 0) {
		hca_pd_put(dev->function, ibpd);
		return pdn;
	}

	to_erdma_pd(ibpd)->pdn = pdn;
	return 0;
}

static int erdma_dealloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibpd->device);
	struct erdma_pd *pd = to_erdma_pd(ibpd);

	hca_id_free(&dev->pdns, pd->pdn, pd->hold);
	hca_pd_put(dev->function, ibpd);
	return 0;
}

/**
 * erdma_pd_hold() - pass the adapter's hold on a freed object on to its PD
 * @ibpd: the object's PD
 * @hold: the adapter's hold on the object
 *
 * The number of a held PD is never used again. Otherwise its next owner would
 * share a protection domain with an object that the adapter may still have.
 *
 * Context: Any context.
 */
void erdma_pd_hold(struct ib_pd *ibpd, hca_hold_t hold)
{
	if (unlikely(hold))
		WRITE_ONCE(to_erdma_pd(ibpd)->hold, HCA_HELD);
}

const struct ib_device_ops erdma_pd_ops = {
	.alloc_pd = erdma_alloc_pd,
	.dealloc_pd = erdma_dealloc_pd,

	INIT_RDMA_OBJ_SIZE(ib_pd, erdma_pd, ibpd),
};
