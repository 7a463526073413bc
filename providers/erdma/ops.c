// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The verbs that we add to erdma's provider, or put in front of its own. */
#include "added.h"
#include "common/ops.h"

#define HCA_OPS_OF_BOTH_MODES			\
	.create_cq = hca_create_cq,		\
	.destroy_cq = hca_destroy_cq,		\
	.post_send = hca_post_send,		\
	.reg_dmabuf_mr = hca_reg_dmabuf_mr

static const struct verbs_context_ops hca_iwarp_ops = {
	HCA_OPS_OF_BOTH_MODES,
};

static const struct verbs_context_ops hca_roce_ops = {
	HCA_OPS_OF_BOTH_MODES,
	.create_ah = hca_create_ah,
	.destroy_ah = hca_destroy_ah,
	.modify_qp = hca_modify_qp,
	.poll_cq = hca_poll_cq,
};

/**
 * hca_added_ops() - choose the verbs to add
 * @device: the device that is being opened
 *
 * Context: Any context.
 * Return: The verbs for the device's protocol.
 */
const struct verbs_context_ops *hca_added_ops(struct ibv_device *device)
{
	if (device->transport_type == IBV_TRANSPORT_IWARP)
		return &hca_iwarp_ops;
	return &hca_roce_ops;
}
