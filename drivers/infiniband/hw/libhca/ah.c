// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The part of an address handle that no adapter defines. */

#include <linux/export.h>

#include "function_priv.h"
#include "gsi_priv.h"

/**
 * hca_ah_finish() - end the create_ah verb
 * @fn: the function
 * @ah: the new handle
 * @attr: its address
 * @err: how the driver has fared
 *
 * If this hides @err, the driver gets the destroy_ah verb on a failed device.
 *
 * Context: any.
 * Return: what the verb returns.
 */
int hca_ah_finish(struct hca_function *fn, struct hca_ah *ah,
		  const struct rdma_ah_attr *attr, int err)
{
	bool for_mads = fn->gsi && ah->ibah.pd == fn->gsi->pd;

	if (err && !(for_mads && hca_failed(fn)))
		return err;

	ah->attr = *attr;
	/* The copy holds no reference. */
	ah->attr.grh.sgid_attr = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_ah_finish);

/**
 * hca_query_ah() - the query_ah verb
 * @ibah: the start of a struct hca_ah
 * @attr: receives its address
 *
 * Context: any.
 * Return: 0.
 */
int hca_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ibah, struct hca_ah, ibah)->attr;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_query_ah);
