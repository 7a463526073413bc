/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A QP's locks nest in this order: modify_lock, state_lock, the lock of one CQ, and
 * the lock of one work queue.
 */
#ifndef BNXT_RE_VERBS_QP_H
#define BNXT_RE_VERBS_QP_H

#include "hw/wqe.h"
#include "verbs/cq.h"
#include "verbs/p4_hooks.h"

/* An entry with one SGE is called short, and has a faster way into the ring. */
#define BNXT_RE_SHORT_SLOTS	(BNXT_RE_WQE_HEADER_SLOTS + 1)

/**
 * struct bnxt_re_wq - a send or receive queue
 * @lock: protects @head, @next, @edge, @db, @producer and @tally
 * @head: the position of the next entry
 * @next: the slot at @head
 * @edge: a short entry that starts here or later would cross the end of a page or the ring
 * @db: the doorbell's id and epoch
 * @producer: the side of @log that posting uses
 * @stride: the bytes in a position: a whole entry, or one slot if entries vary in size
 * @tally: picks the doorbells that are paced
 * @state: the same as the QP's
 * @takes_short: a request with one SGE needs nothing but a short entry
 * @is_gsi: the QP is QP 1
 * @plain_cq: the queue's CQ, as long as a successful completion needs nothing but @log.
 *	 It is NULL for the receives of a datagram QP or an SRQ, for the sends on a P4
 *	 chip, and after a send has failed.
 * @lap: the log index of a send that the adapter numbers 0
 * @failed: a send has failed, so the adapter completes no later one
 * @signal_all: every send gets a completion, whatever its flags
 * @log: the outstanding requests, which are no more than fit the ring at their largest.
 *	 The slot of each is its position. For a send, the opcode is an enum ib_wc_opcode.
 * @member: lets the queue's CQ find the QP. If that CQ is the SQ's too, the RQ's is unused.
 * @positions: the size of the ring; the doorbell counts in positions too
 * @max_sge: the most SGEs in a request
 * @mem: the ring
 *
 * The CQ's lock protects the members from @plain_cq to @log.
 */
struct bnxt_re_wq {
	/* Posting a short entry uses this cache line, and polling does not. */
	spinlock_t lock ____cacheline_aligned_in_smp; /* Protects the producer's side. */
	u32 head;
	struct bnxt_re_slot *next;
	struct bnxt_re_slot *edge;
	u64 db;
	struct hca_wrlog_producer producer;
	u16 stride;
	u16 tally;
	u8 state;
	bool takes_short;
	bool is_gsi;

	/* Polling uses one cache line, which ends in @log. */
	struct bnxt_re_cq *plain_cq ____cacheline_aligned_in_smp;
	u32 lap;
	bool failed;
	bool signal_all;
	struct hca_wrlog log;

	struct bnxt_re_cq_member member;
	u32 positions;
	u32 max_sge;
	struct bnxt_re_mem mem;
};

/* The kinds of table that lie behind a send ring; hw/wqe.h describes them. */
enum bnxt_re_psn_table {
	BNXT_RE_NO_TABLE,
	BNXT_RE_SHORT_PSN_TABLE,
	BNXT_RE_LONG_PSN_TABLE,
	BNXT_RE_MSN_TABLE,
};

/**
 * struct bnxt_re_psns - the producer's place in the table behind a send ring
 * @next: the entry to write next, unless that is @stop
 * @stop: the end of that entry's page, or of the table
 * @offset: the offset of @stop in the table
 * @size: of the table, in bytes
 */
struct bnxt_re_psns {
	__le64 *next;
	__le64 *stop;
	u32 offset;
	u32 size;
};

/**
 * struct bnxt_re_qp_p4 - what a QP needs on a P4 chip only; p4/ explains why
 * @gsi: the state that QP 1 and its relay share; NULL for any other QP
 * @relays_for: QP 1, if this QP is its relay
 * @fenced: a fence of the driver's own is in the send ring
 * @after_fence: the position of the send that follows that fence
 * @datagrams: how many have been sent since @refresh last ran
 * @refresh: modifies a datagram QP, so that it does not stall
 */
struct bnxt_re_qp_p4 {
	struct bnxt_re_p4_gsi *gsi;
	struct bnxt_re_qp *relays_for;
	bool fenced;
	u16 after_fence;
	u32 datagrams;
	struct work_struct refresh;
};

/**
 * struct bnxt_re_qp - a queue pair
 * @ibqp: the core's part
 * @state: written under @state_lock; posting reads the copy in its work queue
 * @type: the adapter's type of QP
 * @is_p4: the chip is a P4
 * @variable: send entries vary in size
 * @psn_table: an enum bnxt_re_psn_table
 * @mtu_shift: log2 of the path MTU
 * @short_positions: how many positions a short send entry takes
 * @short_bytes: the size of those positions
 * @opcodes: a bit for each enum ib_wr_opcode that may be posted
 * @max_inline: the most bytes of inline data in a send
 * @psn: the PSN of the next send's first packet
 * @psns: where that is recorded for the adapter
 * @sq: the send queue
 * @rq: the receive queue, unless there is an SRQ
 * @handle: names a kernel QP in completions; 0 for a user's QP
 * @hw: its record in the firmware
 * @obj: its entry in the device's table
 * @reads_in: where the adapter tracks the peer's reads and atomics
 * @reads_out: where the adapter tracks our reads and atomics
 * @modify_lock: protects @attr, @network and @has_shaper, and serialises modifications
 * @attr: the attributes as they were last set
 * @network: the protocol of the path, which every modification has to repeat
 * @state_lock: serialises changes of @state, with the flush or reset that each begins
 * @pending: what @error_work has yet to do; flush.c defines the bits
 * @error_work: moves the QP to the error state, and raises its asynchronous events
 * @p4: the state for P4 chips
 * @dbr: the QP's doorbell region; NULL if it uses its context's own page
 * @sniffer_gid: the source address of a raw QP, if the adapter can mirror
 * @has_shaper: the firmware has found a shaper for the rate limit in @attr
 * @file: the QP's file in debugfs
 */
struct bnxt_re_qp {
	struct ib_qp ibqp;
	enum ib_qp_state state;

	/* Posting a send uses this cache line too. */
	u8 type ____cacheline_aligned_in_smp;
	bool is_p4;
	bool variable;
	u8 psn_table;
	u8 mtu_shift;
	u8 short_positions;
	u8 short_bytes;
	u64 opcodes;
	u32 max_inline;
	u32 psn;
	struct bnxt_re_psns psns;

	struct bnxt_re_wq sq;
	struct bnxt_re_wq rq;
	unsigned long handle;

	struct bnxt_re_object hw;
	struct hca_obj *obj;
	struct hca_buf reads_in;
	struct hca_buf reads_out;
	struct mutex modify_lock; /* Protects @attr, @network and @has_shaper. */
	struct ib_qp_attr attr;
	u8 network;
	spinlock_t state_lock; /* Serialises changes of @state. */
	unsigned long pending;
	struct work_struct error_work;
	struct bnxt_re_qp_p4 p4;
	struct bnxt_re_map *dbr;
	struct bnxt_re_gid *sniffer_gid;
	bool has_shaper;
	struct dentry *file;
};

extern const struct ib_device_ops bnxt_re_qp_ops;

int bnxt_re_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init_attr,
		      struct ib_udata *udata);
int bnxt_re_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata);

static inline struct bnxt_re_qp *to_bnxt_re_qp(struct ib_qp *ibqp)
{
	return container_of(ibqp, struct bnxt_re_qp, ibqp);
}

/* Returns the hooks for a QP on a P4 chip. */
static inline const struct bnxt_re_p4_hooks *bnxt_re_qp_p4_hooks(const struct bnxt_re_qp *qp)
{
	return to_bnxt_re_dev(qp->ibqp.device)->p4;
}

/* Returns the SGEs that a send entry has room for. A static one always has the most. */
static inline u32 bnxt_re_sq_sges(const struct bnxt_re_qp *qp)
{
	return qp->variable ? qp->sq.max_sge : BNXT_RE_STATIC_SGES;
}

/* Finds the slot at a kernel queue's head. Until the edge, moving a pointer is then enough. */
static inline void bnxt_re_wq_seek(struct bnxt_re_wq *wq)
{
	u32 offset = wq->head * wq->stride;
	u32 room = min_t(u32, PAGE_SIZE - offset_in_page(offset),
			 wq->positions * wq->stride - offset);

	wq->next = bnxt_re_mem_at(&wq->mem, offset);
	wq->edge = wq->next + room / BNXT_RE_SLOT - (BNXT_RE_SHORT_SLOTS - 1);
}

/* Notes that a send has failed. The caller holds the lock of the send CQ. */
static inline void bnxt_re_sq_fail(struct bnxt_re_wq *sq)
{
	sq->failed = true;
	sq->plain_cq = NULL;
}

#endif
