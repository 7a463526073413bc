// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Restarting QP 1 after an error. */

#include <rdma/ib_mad.h>

#include "function_priv.h"
#include "gsi_priv.h"

#define HCA_GSI_ATTEMPTS	3
#define HCA_GSI_RETRY_DELAY	HZ

static int hca_gsi_modify(struct ib_qp *qp, enum ib_qp_state state, int mask)
{
	struct ib_qp_attr attr = { .qp_state = state, .qkey = IB_QP1_QKEY };

	return ib_modify_qp(qp, &attr, IB_QP_STATE | mask);
}

/* The steps are those by which the MAD layer first started the QP. */
static int hca_gsi_restart(struct hca_gsi *gsi, struct ib_qp *qp)
{
	static const struct {
		enum ib_qp_state state;
		int mask;
	} steps[] = {
		{ IB_QPS_RESET },
		{ IB_QPS_INIT, IB_QP_PKEY_INDEX | IB_QP_QKEY },
		{ IB_QPS_RTR },
		{ IB_QPS_RTS, IB_QP_SQ_PSN },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		int err = hca_gsi_modify(qp, steps[i].state, steps[i].mask);

		if (err)
			return err;
	}

	hca_journal_note(gsi->fn->journal, "QP 1 was restarted");
	guard(spinlock_irqsave)(&gsi->lock);
	gsi->stopped = false;
	return 0;
}

void hca_gsi_work(struct work_struct *work)
{
	struct hca_gsi *gsi = container_of(work, struct hca_gsi, work.work);
	bool stopped, empty;
	struct ib_qp *qp;
	int err = 0;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		qp = gsi->qp;
		stopped = gsi->stopped;
		empty = !gsi->posted;
	}
	if (!qp)
		return;

	if (stopped && !hca_failed(gsi->fn))
		err = empty ? hca_gsi_restart(gsi, qp) : hca_gsi_modify(qp, IB_QPS_ERR, 0);

	gsi->attempts = err ? gsi->attempts + 1 : 0;
	if (gsi->attempts == HCA_GSI_ATTEMPTS)
		hca_function_fail(gsi->fn, "QP 1 cannot be restarted");
	if (err) {
		guard(spinlock_irqsave)(&gsi->lock);
		hca_gsi_queue_work(gsi, HCA_GSI_RETRY_DELAY);
	}
	hca_gsi_resume(gsi, qp);
}
