/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A queue pair and its two work queues. */
#ifndef ERDMA_VERBS_QP_H
#define ERDMA_VERBS_QP_H

#include <libhca/wrlog.h>

#include "erdma.h"
#include "hw/qp.h"

struct erdma_conn;
struct erdma_cq;

/**
 * enum erdma_post_mode - what happens to a request that is posted to a kernel work queue
 * @ERDMA_POST_NORMAL: the adapter executes it
 * @ERDMA_POST_REJECT: the QP is not ready for it, and the verb returns -EINVAL
 * @ERDMA_POST_HW_FLUSH: the QP is in the error state; a command makes the adapter flush it
 * @ERDMA_POST_SW_FLUSH: the adapter has failed; no doorbell is rung, and software flushes it
 */
enum erdma_post_mode {
	ERDMA_POST_NORMAL,
	ERDMA_POST_REJECT,
	ERDMA_POST_HW_FLUSH,
	ERDMA_POST_SW_FLUSH,
};

/**
 * struct erdma_wq - a send queue or a receive queue
 * @lock: serialises posting
 * @mode: what happens to a posted request
 * @q: the ring of a kernel QP; a user's QP has only the depth and the doorbell record here
 * @log: the outstanding requests of a kernel QP. The CQ's lock protects its consumer side.
 * @cq: the CQ that takes the completions
 * @user: the ring of a user's QP
 */
struct erdma_wq {
	spinlock_t lock; /* Protects @mode, and the producer side of @q and @log. */
	enum erdma_post_mode mode;
	struct erdma_queue q;
	struct hca_wrlog log;
	struct erdma_cq *cq;
	struct erdma_user_queue user;
};

/**
 * struct erdma_qp - a queue pair
 * @ibqp: ib_core's part
 * @wq: the SQ and the RQ
 * @sqe_hdr: the bits that the header of every send has: the QP's number, and
 *	the signalled bit if all sends are signalled
 * @cap: the QP's limits
 * @obj: its number, and its entry in the device's table
 * @error_work: sends the commands that follow an error, or a post in the error state
 * @error_seen: the adapter has reported an error, so @error_work should stop the QP
 * @event_pending: an error event has named this datagram QP, so @error_work
 *	should ask the firmware whether the QP has stopped
 * @user: user space posts to the QP and polls for its completions
 * @sink_key: in compat_mode, the key that the next read into its MR has to
 *	invalidate, or 0. The SQ's lock protects it.
 * @modify_lock: serialises changes of state, and is held during their commands
 * @destroying: the QP is being destroyed, so nothing needs to be flushed
 * @attr: the state and the attributes as they were last set
 * @iwarp_state: the state of an iWARP QP in the adapter
 * @cookie: the adapter's name for an iWARP QP, which goes into the MPA frame
 * @conn: the iWARP connection, or NULL. It is protected by erdma_cm.lock.
 */
struct erdma_qp {
	struct ib_qp ibqp;
	struct erdma_wq wq[ERDMA_QUEUES];
	u64 sqe_hdr;
	struct ib_qp_cap cap;
	struct hca_obj *obj;
	struct work_struct error_work;
	bool error_seen;
	atomic_t event_pending;
	bool user;
	u32 sink_key;

	struct mutex modify_lock; /* Protects @destroying, @attr and @iwarp_state. */
	bool destroying;
	struct ib_qp_attr attr;
	enum erdma_iwarp_state iwarp_state;
	u32 cookie;
	struct erdma_conn *conn;
};

#define to_erdma_qp(p)		container_of(p, struct erdma_qp, ibqp)

extern const struct ib_device_ops erdma_qp_ops;

#endif
