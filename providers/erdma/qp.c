// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows the changes to a RoCEv2 QP that the stock provider overlooks. */
#include "added.h"
#include "stock.h"

/*
 * Only an adapter in RoCEv2 mode starts a QP's rings anew. An iWARP adapter
 * that its driver presents as RoCEv2 does not, and has no address handles either.
 */
static int hca_adapter_rewinds(struct ibv_context *context, bool *rewinds)
{
	struct ibv_device_attr attr;
	int err;

	err = ibv_query_device(context, &attr);
	if (!err)
		*rewinds = attr.max_ah > 0;
	return err;
}

static void hca_rewind(struct erdma_queue *queue, pthread_spinlock_t *lock)
{
	pthread_spin_lock(lock);
	queue->pi = 0;
	queue->ci = 0;
	pthread_spin_unlock(lock);
}

/* Polling moves the rings' indices too, so the completions have to go first. */
static void hca_qp_start_anew(struct ibv_qp *ibqp)
{
	struct erdma_qp *qp = to_eqp(ibqp);

	hca_cq_purge(ibqp->send_cq, qp->id);
	if (ibqp->recv_cq != ibqp->send_cq)
		hca_cq_purge(ibqp->recv_cq, qp->id);
	hca_rewind(&qp->sq, &qp->sq_lock);
	hca_rewind(&qp->rq, &qp->rq_lock);
}

/**
 * hca_modify_qp() - the modify_qp verb in RoCEv2 mode
 * @ibqp: the QP
 * @attr: the new attributes
 * @attr_mask: which of them count
 *
 * Context: Any thread. Takes and releases the locks of the QP's queues and CQs.
 * Return: 0 or a positive errno.
 */
int hca_modify_qp(struct ibv_qp *ibqp, struct ibv_qp_attr *attr, int attr_mask)
{
	bool rewinds = false;
	int err;

	if (attr_mask & IBV_QP_STATE && attr->qp_state == IBV_QPS_RESET) {
		err = hca_adapter_rewinds(ibqp->context, &rewinds);
		if (err)
			return err;
	}

	err = erdma_modify_qp(ibqp, attr, attr_mask);
	if (err)
		return err;

	if (attr_mask & IBV_QP_QKEY)
		hca_qkey(to_eqp(ibqp)) = attr->qkey;
	if (rewinds)
		hca_qp_start_anew(ibqp);
	return 0;
}
