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
 * @mode: an enum erdma_post_mode
 * @qp_type: the QP's enum ib_qp_type, where posting finds it without another cache line
 * @q: the ring of a kernel QP; a user's QP has only the depth here
 * @hdr: the QP's number, as a doorbell and the header of a send have it. The SQ adds
 *	the signalled bit if all sends are signalled.
 * @producer: the side of @log that posting uses. The flags of a send are the consumer's.
 * @max_sge: the most SGEs in a send
 * @max_inline: the most bytes of inline data in a send
 * @sink_key: in compat_mode, the key that the next read into its MR has to
 *	invalidate, or 0
 * @cq: the CQ that takes the completions
 * @qpn: the QP's number, as a completion has it
 * @slot_mask: the bits of a completion's slot that count
 * @always_completes: every request gets a completion, whatever its flags
 * @gets_datagrams: this is the RQ of a datagram QP
 * @log: the outstanding requests of a kernel QP. The CQ's lock protects it.
 * @mem: the memory of @q; a user's QP has only the doorbell record here
 * @user: the ring of a user's QP
 */
struct erdma_wq {
	/* Only posting uses these cache lines. */
	spinlock_t lock ____cacheline_aligned_in_smp; /* Protects the members up to @sink_key. */
	u8 mode;
	u8 qp_type;
	struct erdma_queue q;
	u64 hdr;
	struct hca_wrlog_producer producer;
	u32 max_sge;
	u32 max_inline;
	u32 sink_key;

	/* Polling uses one cache line, which ends in @log. */
	struct erdma_cq *cq ____cacheline_aligned_in_smp;
	__be32 qpn;
	u16 slot_mask;
	bool always_completes;
	bool gets_datagrams;
	struct hca_wrlog log;

	struct erdma_queue_mem mem;
	struct erdma_user_queue user;
};

/**
 * struct erdma_qp - a queue pair
 * @ibqp: ib_core's part
 * @wq: the SQ and the RQ
 * @cap: the QP's limits
 * @obj: its number, and its entry in the device's table
 * @error_work: sends the commands that follow an error, or a post in the error state
 * @error_seen: the adapter has reported an error, so @error_work should stop the QP
 * @event_pending: an error event has named this datagram QP, so @error_work
 *	should ask the firmware whether the QP has stopped
 * @user: user space posts to the QP and polls for its completions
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
	struct ib_qp_cap cap;
	struct hca_obj *obj;
	struct work_struct error_work;
	bool error_seen;
	atomic_t event_pending;
	bool user;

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
