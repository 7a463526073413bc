// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lays our verbs over those of the stock provider. Re-registration is the same for both. */
#include "common/ops.h"

static int hca_rereg_mr(struct verbs_mr *mr, int flags, struct ibv_pd *pd, void *addr,
			size_t length, int access)
{
	struct ib_uverbs_rereg_mr_resp reply = {};
	struct ibv_rereg_mr request = {};
	uint64_t iova = (uintptr_t)addr;

	return ibv_cmd_rereg_mr(mr, flags, addr, length, iova, access, pd,
				&request, sizeof(request), &reply, sizeof(reply));
}

static const struct verbs_context_ops hca_common_ops = {
	.rereg_mr = hca_rereg_mr,
};

/**
 * __wrap_verbs_set_ops() - give a new context the stock verbs, and then ours
 * @context: the context
 * @stock: the stock provider's verbs
 *
 * A later table replaces only the verbs that it has.
 *
 * Context: The stock provider calls this while it opens a device.
 */
void __wrap_verbs_set_ops(struct verbs_context *context, const struct verbs_context_ops *stock)
{
	const struct verbs_context_ops *added = hca_added_ops(context->context.device);

	__real_verbs_set_ops(context, stock);
	__real_verbs_set_ops(context, &hca_common_ops);
	__real_verbs_set_ops(context, added);
}
