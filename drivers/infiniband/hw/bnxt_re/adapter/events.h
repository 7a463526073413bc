/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The one way by which the adapter services call the layers above them. */
#ifndef BNXT_RE_ADAPTER_EVENTS_H
#define BNXT_RE_ADAPTER_EVENTS_H

#include "hw/event.h"

struct bnxt_re_dev;

/**
 * struct bnxt_re_event_ops - the dispatch table; events.c fills it in
 * @notification: a notification queue names a CQ with completions, or an SRQ that has
 *		  reached its limit. This runs under the queue's lock, usually in the interrupt.
 * @qp_error: the adapter has moved a QP to the error state
 * @cq_error: the CQ with the firmware's id @id has overflowed or failed
 * @gid_deleted: the firmware has deleted a GID that nobody owned any more
 * @hwrm_event: the HWRM event @id has arrived, once or more. This runs in a work
 *		item, may send commands, and must not take RTNL.
 *
 * @qp_error, @cq_error and @gid_deleted may run for whoever polls for the reply to a
 * command, with interrupts off. So they must not sleep or call a consumer's handler.
 */
struct bnxt_re_event_ops {
	void (*notification)(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);
	void (*qp_error)(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);
	void (*cq_error)(struct bnxt_re_dev *dev, u32 id);
	void (*gid_deleted)(struct bnxt_re_dev *dev);
	void (*hwrm_event)(struct bnxt_re_dev *dev, unsigned int id);
};

#endif
