/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The only way from the adapter's services up to the verbs objects. */
#ifndef ERDMA_ADAPTER_EVENTS_H
#define ERDMA_ADAPTER_EVENTS_H

#include <linux/types.h>

struct erdma_dev;

/**
 * struct erdma_event_ops - the handlers of the adapter's events
 * @cq_completion: the armed CQ @cqn has a new completion
 * @cq_error: the CQ @cqn has failed, for example by an overflow
 * @qp_error: the adapter reports an error on the QP @qpn
 *
 * The handlers run in the hard interrupt, with no lock held. The number comes
 * from the adapter, and may name an object that is gone.
 */
struct erdma_event_ops {
	void (*cq_completion)(struct erdma_dev *dev, u32 cqn);
	void (*cq_error)(struct erdma_dev *dev, u32 cqn);
	void (*qp_error)(struct erdma_dev *dev, u32 qpn);
};

#endif
