// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The part of an address handle that no adapter defines. */

#include <linux/export.h>

#include "function_priv.h"
#include "gsi_priv.h"

/**
 * hca_ah_finish() - complete the create_ah verb
 * @fn: the function
 * @ah: the new handle
 * @attr: its address, which is saved for hca_query_ah()
 * @err: the result of creating the handle in the adapter
 *
 * A failed device still gives the MAD layer its handles, so this hides @err in that
 * case. The driver then gets the destroy_ah verb for a handle that the adapter has
 * never had.
 *
 * Context: Any context. Takes no lock.
 * Return: the result of the verb.
 */
int hca_ah_finish(struct hca_function *fn, struct hca_ah *ah,
		  const struct rdma_ah_attr *attr, int err)
{
	bool for_mads = fn->gsi && ah->ibah.pd == fn->gsi->pd;

	if (err && !(for_mads && hca_failed(fn)))
		return err;

	ah->attr = *attr;
	/* The copy holds no reference to the GID entry, so it must not point to it. */
	ah->attr.grh.sgid_attr = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_ah_finish);

/**
 * hca_query_ah() - implement the query_ah verb
 * @ibah: the handle, which is embedded in a struct hca_ah
 * @attr: receives its address
 *
 * Context: Any context. Takes no lock.
 * Return: 0.
 */
int hca_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ibah, struct hca_ah, ibah)->attr;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_query_ah);
