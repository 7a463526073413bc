// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Stopping kernel QPs when the firmware takes no commands. Their requests are about
 * to be reported as flushed, after which a peer's sends and writes would land in
 * memory that has been freed. The data path may well work, and any request that
 * fails moves its QP to the error state, in which it takes nothing from its peer.
 */

#include <linux/delay.h>

#include "datapath/force_error.h"
#include "datapath/wq.h"

/* The QPs have this long, all together, to report that they have stopped. */
#define BNXT_RE_STOP_MS		1000
#define BNXT_RE_STOP_STEP_MS	10

/*
 * Only a connected kernel QP can be stopped in this way. A failed send does not end the
 * receives of a datagram QP, and the kernel cannot post to a user's ring.
 */
static bool bnxt_re_qp_needs_stop(void *item)
{
	struct bnxt_re_qp *qp = item;

	return qp->handle && qp->type == BNXT_RE_QPT_RC && READ_ONCE(qp->state) == IB_QPS_RTS &&
	       !list_empty_careful(&qp->hw.entry);
}

/*
 * Posts a request that is sure to fail, since nothing can invalidate the key for physical
 * addresses. It is in no log, and takes one of the entries that the ring keeps unused. Its
 * doorbell is rung although doorbells are disabled, so the adapter also runs the
 * invalidations whose doorbells have been dropped.
 */
static void bnxt_re_qp_post_failure(void *item)
{
	struct bnxt_re_qp *qp = item;
	struct bnxt_re_wq *sq = &qp->sq;
	struct bnxt_re_cursor at;
	u64 head = BNXT_RE_WQE_INVALIDATE | BNXT_RE_WQE_SIGNAL |
		   FIELD_PREP(BNXT_RE_WQE_KEY_OR_IMM, BNXT_RE_DMA_LKEY);

	guard(spinlock_irqsave)(&to_bnxt_re_cq(qp->ibqp.send_cq)->sw.lock);
	guard(spinlock)(&sq->lock);

	if (!bnxt_re_qp_needs_stop(qp) || sq->failed)
		return;

	/* The adapter's numbers no longer match the log, so every send is flushed. */
	bnxt_re_sq_fail(sq);
	if (qp->is_p4)
		head |= BNXT_RE_WQE_FENCE;
	bnxt_re_slot_set(bnxt_re_wq_first(sq, &at), head, 0);
	bnxt_re_slot_set(bnxt_re_wq_next(sq, &at), 0, 0);
	bnxt_re_sq_finish(qp, BNXT_RE_WQE_INVALIDATE, BNXT_RE_WQE_HEADER_SLOTS, 0);
	writeq(sq->db | sq->head, to_bnxt_re_dev(qp->ibqp.device)->db);
}

/**
 * bnxt_re_qps_force_error() - move the connected kernel QPs to the error state
 * @dev: the device, whose doorbells have been disabled
 *
 * This waits until each QP's error has come, as an event or as a completion that the
 * QP's consumer polls.
 *
 * Context: May sleep, for about a second at most.
 */
void bnxt_re_qps_force_error(struct bnxt_re_dev *dev)
{
	unsigned long deadline;

	might_sleep();

	hca_objtable_for_each(&dev->qps, bnxt_re_qp_post_failure);

	deadline = jiffies + msecs_to_jiffies(BNXT_RE_STOP_MS);
	while (hca_objtable_any(&dev->qps, bnxt_re_qp_needs_stop) &&
	       time_before(jiffies, deadline)) {
		msleep(BNXT_RE_STOP_STEP_MS);
		bnxt_re_eq_poll(&dev->cmdq.replies, false);
	}
}
