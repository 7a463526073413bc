// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The verbs that we add to bnxt_re's provider, or put in front of its own. */
#include "added.h"
#include "common/ops.h"

static const struct verbs_context_ops hca_ops = {
	.alloc_mw = hca_alloc_mw,
	.bind_mw = hca_bind_mw,
	.create_qp = hca_create_qp,
	.dealloc_mw = hca_dealloc_mw,
	.poll_cq = hca_poll_cq,
	.post_send = hca_post_send,
#ifdef HAVE_QP_EX
	.create_qp_ex = hca_create_qp_ex,
	.destroy_qp = hca_destroy_qp,
#endif
};

/**
 * hca_added_ops() - choose the verbs to add
 * @device: the device that is being opened
 *
 * Context: Any context.
 * Return: The verbs, which are the same for every chip.
 */
const struct verbs_context_ops *hca_added_ops(struct ibv_device *device)
{
	return &hca_ops;
}
