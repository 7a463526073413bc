// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Dispatches the adapter's events. The event queues know objects only by their
 * numbers; each handler here looks the object up and passes the event to it. An
 * event for an object that is gone is dropped.
 */

#include <libhca/verbs.h>

#include "events.h"
#include "verbs/cq.h"
#include "verbs/qp_error.h"

static void erdma_event_cq_completion(struct erdma_dev *dev, u32 cqn)
{
	struct erdma_cq *cq = hca_obj_get(&dev->cqs, cqn);

	if (!cq)
		return;

	WRITE_ONCE(cq->events, cq->events + 1);
	hca_cq_signal(&cq->sw);
	hca_obj_put(cq->obj);
}

static void erdma_event_cq_error(struct erdma_dev *dev, u32 cqn)
{
	struct erdma_cq *cq = hca_obj_get(&dev->cqs, cqn);

	if (!cq)
		return;

	hca_cq_event(&cq->ibcq, IB_EVENT_CQ_ERR);
	hca_obj_put(cq->obj);
}

static void erdma_event_qp_error(struct erdma_dev *dev, u32 qpn)
{
	struct erdma_qp *qp = hca_obj_get(&dev->qps, qpn);

	if (!qp)
		return;

	erdma_qp_report_event(qp);
	hca_obj_put(qp->obj);
}

const struct erdma_event_ops erdma_events = {
	.cq_completion = erdma_event_cq_completion,
	.cq_error = erdma_event_cq_error,
	.qp_error = erdma_event_qp_error,
};
