// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates and destroys address handles. This file uses our own header of the
 * ABI, so it cannot include the stock provider's.
 */
#include <stdlib.h>

#include "../../include/uapi/rdma/erdma-abi.h"
#include "added.h"

struct hca_ah_reply {
	struct ib_uverbs_create_ah_resp core;
	struct erdma_uresp_create_ah driver;
};

/**
 * hca_create_ah() - the create_ah verb
 * @pd: the handle's PD
 * @attr: the address
 *
 * No work request can name a handle without its number. If the driver does not
 * tell that, the verb fails with EOPNOTSUPP, as it does if the driver has no handles.
 *
 * Context: Any thread.
 * Return: The handle, or NULL with errno set.
 */
struct ibv_ah *hca_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
	struct hca_ah_reply reply = {};
	struct hca_ah *ah;
	int err;

	ah = calloc(1, sizeof(*ah));
	if (!ah)
		return NULL;

	err = ibv_cmd_create_ah(pd, &ah->ibah, attr, &reply.core, sizeof(reply));
	if (err)
		goto err_free;

	if (!(reply.driver.comp_mask & ERDMA_CREATE_AH_RESP_AHN)) {
		err = EOPNOTSUPP;
		goto err_destroy;
	}
	ah->ahn = reply.driver.ahn;
	return &ah->ibah;

err_destroy:
	ibv_cmd_destroy_ah(&ah->ibah);
err_free:
	free(ah);
	errno = err;
	return NULL;
}

/**
 * hca_destroy_ah() - the destroy_ah verb
 * @ibah: the handle
 *
 * Context: Any thread.
 * Return: 0 or a positive errno.
 */
int hca_destroy_ah(struct ibv_ah *ibah)
{
	int err;

	err = ibv_cmd_destroy_ah(ibah);
	if (!err)
		free(to_hca_ah(ibah));
	return err;
}
