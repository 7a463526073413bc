// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gives a reason where the stock provider refuses a QP without one. */
#include "added.h"

/**
 * hca_create_qp() - the create_qp verb
 * @pd: the QP's PD
 * @attr: what the QP is to be; it receives the QP's limits
 *
 * The stock provider leaves errno alone if @attr exceeds the device's limits.
 *
 * Context: Any thread.
 * Return: The QP, or NULL with errno set.
 */
struct ibv_qp *hca_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr)
{
	errno = EINVAL;
	return bnxt_re_create_qp(pd, attr);
}
