/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_USERS_H
#define LIBHCA_USERS_H

#include <rdma/ib_verbs.h>

struct hca_objtable;

void hca_users_tell_fatal(struct ib_device *ibdev);
void hca_users_await(struct hca_objtable *qps, const bool *hurry);

/*
 * ib_cm reports the end of a connection only when its request is answered or has
 * timed out, and rpcrdma holds on to the device until then. So a failed device
 * still gives kernel users address handles, and takes one MAD for each. Refusing
 * the repetition brings the timeout after one period instead of 16.
 */
static inline bool hca_mad_is_repeated(const struct ib_qp *qp, bool *ah_spent)
{
	bool repeated = qp->qp_type == IB_QPT_GSI && *ah_spent;

	*ah_spent = true;
	return repeated;
}

#endif
