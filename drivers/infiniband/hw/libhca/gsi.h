/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* QP 1, the general services interface (GSI), and the address handles for it. */
#ifndef LIBHCA_GSI_H
#define LIBHCA_GSI_H

#include <rdma/ib_verbs.h>

#include <libhca/function.h>

/**
 * DOC: QP 1
 *
 * The MAD layer never restarts QP 1, and never replaces a receive that has failed,
 * so one error would end rdma_cm on the device for good. libhca therefore stands
 * between the MAD layer and the driver, and keeps a copy of each request. After an
 * error it restarts the QP, and posts again what was flushed.
 *
 * A request passes through the driver's post verb twice. The first time it comes
 * from the MAD layer: hca_gsi_takes() is true, and the driver hands it to libhca.
 * The second time it is libhca's copy, which the driver posts like any other
 * request.
 *
 * QP 1 is also the one place where a failed device pretends to work. ib_cm reports
 * the end of a connection only when its request is answered or has timed out, not
 * when it is flushed, and rpcrdma holds on to the device until then. So a failed
 * device still gives the MAD layer address handles. It accepts one MAD for each
 * handle and drops it, as a network might. It refuses the retransmission, which
 * makes the request time out after one period instead of 16.
 */

/**
 * struct hca_ah - the common part of a driver's address handle
 * @ibah: ib_core's part
 * @attr: the address that the handle was created with
 * @mad_dropped: a failed device has dropped a MAD for this handle. Only libhca uses
 *	it.
 */
struct hca_ah {
	struct ib_ah ibah;
	struct rdma_ah_attr attr;
	bool mad_dropped;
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

/**
 * hca_gsi_takes() - tell whether a post verb has to hand a request to libhca
 * @is_gsi: the verb was called for QP 1
 * @wr: the first send or receive request of the chain, or NULL
 *
 * Context: Any context. Takes no lock.
 * Return: true if the verb has to return the result of hca_gsi_post_send() or
 * hca_gsi_post_recv(), and do nothing else.
 */
#define hca_gsi_takes(is_gsi, wr) \
	(unlikely(is_gsi) && (wr) && !hca_gsi_tracks((wr)->wr_cqe))

/**
 * hca_gsi_resumes() - recognise the MAD layer's attempt to resume QP 1
 * @qp: the QP that the modify_qp verb was called for
 * @attr: the verb's attributes
 * @mask: the verb's attribute mask
 *
 * The MAD layer modifies QP 1 after a failed send. libhca is restarting the QP
 * anyway, so that call must have no effect.
 *
 * Context: Any context. Takes no lock.
 * Return: true if the verb has to succeed and do nothing.
 */
static inline bool hca_gsi_resumes(const struct ib_qp *qp, const struct ib_qp_attr *attr,
				   int mask)
{
	return qp->qp_type == IB_QPT_GSI && mask & IB_QP_CUR_STATE &&
	       attr->cur_qp_state == IB_QPS_SQE;
}

#endif
