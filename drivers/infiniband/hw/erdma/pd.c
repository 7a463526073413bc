// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Protection domains, which the adapter knows only as numbers in other objects. */

#include "verbs.h"

static int erdma_alloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibpd->device);
	int pdn;

	/* No user should settle on a device that is about to be replaced. */
	if (hca_failed(&dev->health))
		return -ENETDOWN;

	pdn = hca_id_alloc(&dev->pdns, GFP_KERNEL);
	if (pdn < 0)
		return pdn;

	to_erdma_pd(ibpd)->pdn = pdn;
	return 0;
}

static int erdma_dealloc_pd(struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct erdma_pd *pd = to_erdma_pd(ibpd);

	hca_id_free(&to_erdma_dev(ibpd->device)->pdns, pd->pdn, pd->in_use);
	return 0;
}

const struct ib_device_ops erdma_pd_ops = {
	.alloc_pd = erdma_alloc_pd,
	.dealloc_pd = erdma_dealloc_pd,

	INIT_RDMA_OBJ_SIZE(ib_pd, erdma_pd, ibpd),
};
