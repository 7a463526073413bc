/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* QP 1, which the MAD layer expects never to fail, and the address handles for it. */
#ifndef LIBHCA_GSI_H
#define LIBHCA_GSI_H

#include <rdma/ib_verbs.h>

#include <libhca/function.h>

/**
 * struct hca_ah - the start of a driver's address handle
 * @ibah: the core's part
 * @attr: as it was made
 * @lost_a_mad: private; a failed device has taken a MAD for this address
 */
struct hca_ah {
	struct ib_ah ibah;
	struct rdma_ah_attr attr;
	bool lost_a_mad;
};

int hca_gsi_attach(struct hca_function *fn, struct ib_qp *qp, const struct ib_qp_cap *cap);
void hca_gsi_detach(struct hca_function *fn);
bool hca_gsi_tracks(const struct ib_cqe *cqe);
int hca_gsi_post_send(struct hca_function *fn, const struct ib_send_wr *wr,
		      const struct ib_send_wr **bad_wr);
int hca_gsi_post_recv(struct hca_function *fn, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad_wr);
int hca_ah_finish(struct hca_function *fn, struct hca_ah *ah,
		  const struct rdma_ah_attr *attr, int err);
int hca_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr);

/*
 * Whether a driver's post verb has to pass @wr, a send or a receive, on to
 * hca_gsi_post_send() or hca_gsi_post_recv(), from which it will come back.
 */
#define hca_gsi_takes(qp, wr) \
	(unlikely((qp)->qp_type == IB_QPT_GSI) && (wr) && !hca_gsi_tracks((wr)->wr_cqe))

/*
 * Whether the modify_qp verb is the MAD layer's answer to a failed send. The driver
 * lets it succeed and does nothing, because QP 1 is being restarted anyway.
 */
static inline bool hca_gsi_resumes(const struct ib_qp *qp, const struct ib_qp_attr *attr,
				   int mask)
{
	return qp->qp_type == IB_QPT_GSI && mask & IB_QP_CUR_STATE &&
	       attr->cur_qp_state == IB_QPS_SQE;
}

#endif
