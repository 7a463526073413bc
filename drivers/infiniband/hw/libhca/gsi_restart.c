// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Restarts QP 1 after an error, and gives the device up if that keeps failing. */

#include <rdma/ib_mad.h>

#include "function_priv.h"
#include "gsi_priv.h"
#include "journal_priv.h"

#define HCA_GSI_ATTEMPTS	3
#define HCA_GSI_RETRY_DELAY	HZ

static int hca_gsi_modify(struct ib_qp *qp, enum ib_qp_state state, int mask)
{
	struct ib_qp_attr attr = { .qp_state = state, .qkey = IB_QP1_QKEY };

	return ib_modify_qp(qp, &attr, IB_QP_STATE | mask);
}

/*
 * Resets the QP, and takes it through the steps by which the MAD layer first
 * started it.
 */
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

/**
 * hca_gsi_restart_work() - take the next step in restarting QP 1
 * @work: the work of a struct hca_gsi
 *
 * A stopped QP that still has requests is flushed, and one that is empty is
 * restarted.
 *
 * Context: A work item on hca_wq. May sleep.
 */
void hca_gsi_restart_work(struct work_struct *work)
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

	if (stopped && !hca_failed(gsi->fn)) {
		if (empty)
			err = hca_gsi_restart(gsi, qp);
		else
			err = hca_gsi_modify(qp, IB_QPS_ERR, 0);
	}

	if (err) {
		gsi->attempts++;
		if (gsi->attempts == HCA_GSI_ATTEMPTS)
			hca_function_fail(gsi->fn, "QP 1 cannot be restarted");
		scoped_guard(spinlock_irqsave, &gsi->lock)
			hca_gsi_queue_work(gsi, HCA_GSI_RETRY_DELAY);
	} else {
		gsi->attempts = 0;
	}
	hca_gsi_run_deferred(gsi, qp);
}
