/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lock order: modify_lock, state_lock, one CQ, one work queue. */
#ifndef BNXT_RE_QP_H
#define BNXT_RE_QP_H

#include "hw/wqe.h"
#include "verbs.h"

/**
 * struct bnxt_re_wq - a send or receive queue
 * @lock: the producer's side
 * @head: the position of the next entry
 * @positions: in the ring; the doorbell counts in these
 * @stride: bytes in a position: a whole entry, or a slot if sizes vary
 * @max_sge: in a request
 * @takes_short: a request with one SGE needs nothing but its three slots
 * @next: the slot at @head
 * @edge: from here on, three slots would cross the end of the page or the ring
 * @db: the doorbell, with its epoch
 * @log: holds no more requests than fit the ring at their largest
 * @mem: the ring
 */
struct bnxt_re_wq {
	spinlock_t lock; /* see above */
	u32 head;
	u32 positions;
	u32 stride;
	u32 max_sge;
	bool takes_short;
	struct bnxt_re_slot *next;
	struct bnxt_re_slot *edge;
	u64 db;
	struct hca_wrlog log;
	struct bnxt_re_mem mem;
};

/*
 * In a log, @slot is the request's position. For a send, @opcode is an
 * ib_wc_opcode and @flags are the consumer's.
 */

enum bnxt_re_psn_table {
	BNXT_RE_NO_TABLE,
	BNXT_RE_SHORT_PSN_TABLE,
	BNXT_RE_LONG_PSN_TABLE,
	BNXT_RE_MSN_TABLE,
};

/**
 * struct bnxt_re_psns - the table behind a send ring, which is filled in order
 * @next: the entry to write next, unless that is @stop
 * @stop: the end of its page, or of the table
 * @offset: of @stop in the table
 * @size: of the table, in bytes
 */
struct bnxt_re_psns {
	__le64 *next;
	__le64 *stop;
	u32 offset;
	u32 size;
};

/* What a QP on a P4 chip needs besides. */
struct bnxt_re_qp_p4 {
	struct bnxt_re_p4_gsi *gsi;	/* of QP 1 and of its relay */
	struct bnxt_re_qp *relays_for;	/* QP 1, if this is its relay */
	bool fenced;			/* a fence of ours is in the ring */
	u16 after_fence;		/* the position of the send that follows it */
	u32 datagrams;
	struct work_struct refresh;
};

/**
 * struct bnxt_re_qp - a queue pair
 * @ibqp: the core's part
 * @state: written under @state_lock; posting reads it under a queue's lock
 * @type: the adapter's
 * @is_p4: @p4 applies
 * @variable: the size of a send entry varies
 * @psn_table: what lies behind the send ring
 * @mtu_shift: log2 of the path MTU
 * @signal_all: IB_SEND_SIGNALED or 0
 * @opcodes: bitmap of the ib_wr_opcode that may be posted
 * @max_inline: bytes
 * @psn: of the next send's first packet
 * @psns: where that is recorded
 * @sq: the send queue
 * @rq: the receive queue, unless there is an SRQ
 * @sq_broken: a send has failed, so the adapter completes no later one
 * @sq_lap: the log index of a send whose number is 0, under the CQ's lock
 * @handle: names a kernel QP in completions; 0 for a user's QP
 * @hw: in the firmware
 * @obj: in the device's table
 * @reads_in: the adapter's record of the peer's reads and atomics
 * @reads_out: likewise of ours
 * @modify_lock: @attr, @network, and one modification at a time
 * @attr: as last set
 * @network: of the path; every modification repeats it
 * @state_lock: changes of @state
 * @pending: BNXT_RE_QP_BROKEN and the events that @work has yet to raise
 * @work: does that
 * @p4: see there
 * @dbr: the doorbell region, unless the context's own page serves
 * @sniffer_gid: the source of a raw QP, if the adapter can mirror
 * @has_shaper: the firmware has found one for the rate limit in @attr
 * @file: in debugfs
 */
struct bnxt_re_qp {
	struct ib_qp ibqp;
	enum ib_qp_state state;
	u8 type;
	bool is_p4;
	bool variable;
	u8 psn_table;
	u8 mtu_shift;
	u8 signal_all;
	u64 opcodes;
	u32 max_inline;
	u32 psn;
	struct bnxt_re_psns psns;
	struct bnxt_re_wq sq;
	struct bnxt_re_wq rq;
	bool sq_broken;
	u32 sq_lap;
	unsigned long handle;

	struct bnxt_re_object hw;
	struct hca_obj *obj;
	struct hca_buf reads_in;
	struct hca_buf reads_out;
	struct mutex modify_lock; /* see above */
	struct ib_qp_attr attr;
	u8 network;
	spinlock_t state_lock; /* see above */
	unsigned long pending;
	struct work_struct work;
	struct bnxt_re_qp_p4 p4;
	struct bnxt_re_map *dbr;
	struct bnxt_re_gid *sniffer_gid;
	bool has_shaper;
	struct dentry *file;
};

/**
 * struct bnxt_re_qp_order - what a user asks for beyond ib_qp_init_attr
 * @req: as it came
 * @attrs: may describe the rings' memory; NULL for a kernel QP
 * @exact: the RQ gets no spare entry
 */
struct bnxt_re_qp_order {
	struct bnxt_re_qp_req req;
	struct uverbs_attr_bundle *attrs;
	bool exact;
};

BNXT_RE_CONTAINER(qp, ibqp)

/* The bit of bnxt_re_qp.pending that is no ib_event_type. */
#define BNXT_RE_QP_BROKEN 31

/* qp.c */
extern const struct ib_device_ops bnxt_re_qp_ops;
int bnxt_re_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init,
		      struct ib_udata *udata);
int bnxt_re_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata);

/* qp_user.c */
int bnxt_re_qp_take_order(struct bnxt_re_qp *qp, struct bnxt_re_qp_order *order,
			  const struct ib_qp_cap *cap, struct ib_udata *udata);
int bnxt_re_qp_pin(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
		   const struct bnxt_re_qp_order *order);
void bnxt_re_qp_end_order(struct bnxt_re_qp *qp);

/* debugfs.c */
void bnxt_re_debugfs_add_qp(struct bnxt_re_qp *qp);

/* qp_modify.c */
int bnxt_re_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
		      struct ib_udata *udata);
int bnxt_re_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
		     struct ib_qp_init_attr *init);
void bnxt_re_gsi_set_dscp(struct bnxt_re_dev *dev, u8 dscp);

/* qp_state.c */
void bnxt_re_qp_state_init(struct bnxt_re_qp *qp);
void bnxt_re_qp_enter(struct bnxt_re_qp *qp, enum ib_qp_state state);
void bnxt_re_qp_flush_on(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq);
void bnxt_re_qp_abandon(void *item);
void bnxt_re_qp_error(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);

/* qp_stop.c */
void bnxt_re_qps_force_error(struct bnxt_re_dev *dev);

/* wr.c */
int bnxt_re_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
		      const struct ib_send_wr **bad_wr);

/* recv.c */
int bnxt_re_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad_wr);

/* poll.c */
int bnxt_re_poll_cq(struct ib_cq *ibcq, int room, struct ib_wc *wc);
int bnxt_re_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags flags);
struct bnxt_re_cqe *bnxt_re_cq_peek(struct bnxt_re_cq *cq, u32 ahead);
void bnxt_re_cq_forget(struct bnxt_re_cq *cq, struct bnxt_re_qp *qp);
void bnxt_re_wc_set_vlan(struct ib_wc *wc, u16 tci);

/* p4_errata.c */
int bnxt_re_p4_fence_alloc(struct bnxt_re_pd *pd);
void bnxt_re_p4_fence_free(struct bnxt_re_pd *pd);
bool bnxt_re_p4_must_wait(struct bnxt_re_qp *qp, const struct hca_wr *wr);
void bnxt_re_p4_qp_init(struct bnxt_re_qp *qp);
void bnxt_re_p4_qp_exit(struct bnxt_re_qp *qp);
void bnxt_re_p4_count_datagram(struct bnxt_re_qp *qp);

/* p4_gsi.c */
int bnxt_re_p4_gsi_create(struct bnxt_re_qp *qp);
void bnxt_re_p4_gsi_destroy(struct bnxt_re_qp *qp);
void bnxt_re_p4_gsi_rewind(struct bnxt_re_p4_gsi *gsi);
void bnxt_re_p4_relay_completed(struct bnxt_re_qp *relay);
int bnxt_re_p4_gsi_modify(struct bnxt_re_qp *qp, const struct ib_qp_attr *attr,
			  int mask);
int bnxt_re_p4_gsi_header(struct bnxt_re_qp *qp, const struct ib_send_wr *wr,
			  struct ib_sge *sge);
int bnxt_re_p4_gsi_buffer(struct bnxt_re_qp *qp, const struct ib_recv_wr *wr,
			  struct ib_sge *sge);
bool bnxt_re_p4_gsi_receive(struct bnxt_re_qp *qp, const struct bnxt_re_cqe *cqe,
			    struct ib_wc *wc);

/* A static entry always has room for the most. */
static inline u32 bnxt_re_sq_sges(const struct bnxt_re_qp *qp)
{
	return qp->variable ? qp->sq.max_sge : BNXT_RE_STATIC_SGES;
}

static inline u32 bnxt_re_sq_table_stride(const struct bnxt_re_qp *qp)
{
	return (qp->psn_table == BNXT_RE_LONG_PSN_TABLE ? 2 : 1) * sizeof(__le64);
}

/* Ends the oldest receive, if that is the one at @position. */
static inline bool bnxt_re_rq_complete(struct bnxt_re_wq *rq, u32 position, u64 *wr_id)
{
	return hca_wrlog_complete(&rq->log, position, U32_MAX, wr_id);
}

/* How far @to lies beyond @from, where both wrap at the ring's size. */
static inline u32 bnxt_re_wq_distance(const struct bnxt_re_wq *wq, u32 from, u32 to)
{
	return to - from + (to < from ? wq->positions : 0);
}

#endif
