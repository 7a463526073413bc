/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verbs objects. */
#ifndef ERDMA_VERBS_H
#define ERDMA_VERBS_H

#include <net/ipv6.h>

#include <libhca/gsi.h>
#include <libhca/pagelist.h>
#include <libhca/region.h>
#include <libhca/verbs.h>
#include <libhca/wrlog.h>

#include "erdma.h"
#include "hw/qp.h"

enum { ERDMA_MAP_SQ, ERDMA_MAP_RQ, ERDMA_MAP_CQ, ERDMA_MAPS };

struct erdma_ucontext {
	struct ib_ucontext ibucontext;
	struct erdma_dbpages dbpages;
	struct rdma_user_mmap_entry *maps[ERDMA_MAPS];
	u16 db_pages[ERDMA_MAPS]; /* as ALLOC_DB named them */
};

struct erdma_pd {
	struct ib_pd ibpd;
	u32 pdn;
	hca_hold_t hold; /* on the objects of this PD that have been freed */
};

struct erdma_ah {
	struct hca_ah base;
	u32 ahn;
};

struct erdma_mr {
	struct ib_mr ibmr;
	struct hca_table table;
	struct hca_region region;
	u32 room; /* pages that a fast registration can take */
};

/* A ring in user memory. */
struct erdma_user_queue {
	struct ib_umem *umem;
	struct hca_table table;
};

/* How a command describes a ring. @addrs holds pages, or else one table. */
struct erdma_ring_map {
	__le64 addrs[ERDMA_DIRECT_PAGES];
	u32 pages;
	u32 page_order;
	u32 offset;
	bool indirect;
};

/**
 * struct erdma_cq - a completion queue
 * @ibcq: the core's part
 * @soft: the lock, and completions made in software
 * @q: a kernel CQ's ring; a user's CQ has only the doorbell record
 * @next: the entry at the consumer's index
 * @last_qp: of the last completion, which spares the next one a lookup
 * @doorbell: the bits that every arm has
 * @stale: the phase bit of @next until the adapter has written that entry
 * @events: taken so far, which an arm must quote
 * @arms: sent so far, likewise
 * @hold: the adapter's after a failed command on this CQ, or on one of its QPs
 * @ceq: the ring that takes its events
 * @obj: the CQ's number
 * @user: a user's ring
 */
struct erdma_cq {
	struct ib_cq ibcq;
	struct hca_cq soft;
	struct erdma_queue q;
	const struct erdma_cqe *next;
	struct erdma_qp *last_qp;
	u64 doorbell;
	__be32 stale;
	u8 events;
	u8 arms;
	hca_hold_t hold;
	struct erdma_eq *ceq;
	struct hca_obj *obj;
	struct erdma_user_queue user;
};

/**
 * enum erdma_gate - what happens to a request posted to a kernel work queue
 * @ERDMA_GATE_OPEN: the adapter runs it
 * @ERDMA_GATE_CLOSED: it is refused
 * @ERDMA_GATE_FLUSH: the QP has stopped; a command has the adapter flush it
 * @ERDMA_GATE_DEAD: the adapter has failed; software flushes it
 */
enum erdma_gate {
	ERDMA_GATE_OPEN,
	ERDMA_GATE_CLOSED,
	ERDMA_GATE_FLUSH,
	ERDMA_GATE_DEAD,
};

/* An SQ or RQ. Of a user's, only @cq, @user, the depth and @q.rec are used. */
struct erdma_wq {
	spinlock_t lock; /* @gate, and the producer side of @q and @log */
	enum erdma_gate gate;
	struct erdma_queue q;
	struct hca_wrlog log;
	struct erdma_cq *cq;
	struct erdma_user_queue user;
};

/**
 * struct erdma_qp - a queue pair
 * @ibqp: the core's part
 * @wq: the SQ and the RQ
 * @sqe_hdr: the bits that every send's header has
 * @cap: what the QP takes
 * @obj: the QP's number
 * @flush: sends the commands that an error or a post after it calls for
 * @broken: the adapter has reported an error, and the QP should stop
 * @named: an event has named this datagram QP, which may or may not have stopped
 * @user: user space posts and polls
 * @lock: the state: @dying, @attr and @iwarp_state
 * @dying: it is being destroyed, so nothing needs flushing
 * @attr: as last set
 * @iwarp_state: as the adapter has it
 * @cookie: the adapter's name for the QP in an MPA frame
 * @conn: the iWARP connection, under erdma_cm.lock
 */
struct erdma_qp {
	struct ib_qp ibqp;
	struct erdma_wq wq[ERDMA_QUEUES];
	u64 sqe_hdr;
	struct ib_qp_cap cap;
	struct hca_obj *obj;
	struct work_struct flush;
	bool broken;
	atomic_t named;
	bool user;

	struct mutex lock; /* see above */
	bool dying;
	struct ib_qp_attr attr;
	enum erdma_iwarp_state iwarp_state;
	u32 cookie;
	struct erdma_conn *conn;
};

#define to_erdma_ucontext(p)	container_of(p, struct erdma_ucontext, ibucontext)
#define to_erdma_pd(p)		container_of(p, struct erdma_pd, ibpd)
#define to_erdma_ah(p)		container_of(p, struct erdma_ah, base.ibah)
#define to_erdma_mr(p)		container_of(p, struct erdma_mr, ibmr)
#define to_erdma_cq(p)		container_of(p, struct erdma_cq, ibcq)
#define to_erdma_qp(p)		container_of(p, struct erdma_qp, ibqp)

/* NULL for a kernel caller. */
#define erdma_udata_context(udata) \
	rdma_udata_to_drv_context(udata, struct erdma_ucontext, ibucontext)

static inline u32 erdma_access(int access)
{
	u32 rights = ERDMA_ACCESS_LOCAL_READ;

	if (access & IB_ACCESS_LOCAL_WRITE)
		rights |= ERDMA_ACCESS_LOCAL_WRITE;
	if (access & IB_ACCESS_REMOTE_WRITE)
		rights |= ERDMA_ACCESS_REMOTE_WRITE;
	if (access & IB_ACCESS_REMOTE_READ)
		rights |= ERDMA_ACCESS_REMOTE_READ;
	if (access & IB_ACCESS_REMOTE_ATOMIC)
		rights |= ERDMA_ACCESS_REMOTE_ATOMIC;
	return rights;
}

static inline bool erdma_gid_is_ipv6(const union ib_gid *gid)
{
	return !ipv6_addr_v4mapped((const struct in6_addr *)gid);
}

extern const struct ib_device_ops erdma_context_ops;
extern const struct ib_device_ops erdma_pd_ops;
extern const struct ib_device_ops erdma_mr_ops;
extern const struct ib_device_ops erdma_cq_ops;
extern const struct ib_device_ops erdma_poll_ops;
extern const struct ib_device_ops erdma_qp_ops;
extern const struct ib_device_ops erdma_qp_state_ops;
extern const struct ib_device_ops erdma_post_ops;
extern const struct ib_device_ops erdma_restrack_ops;
extern const struct ib_device_ops erdma_roce_ops;

/* pd.c */
void erdma_pd_hold(struct ib_pd *ibpd, hca_hold_t hold);

/* queue.c */
void erdma_queue_map(const struct erdma_queue *q, size_t page_size,
		     struct erdma_ring_map *map);
int erdma_user_queue_pin(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 u64 addr, size_t size, int access);
int erdma_user_queue_map(struct erdma_dev *dev, struct erdma_user_queue *uq,
			 size_t max_page, u32 direct, struct erdma_ring_map *map);
void erdma_user_queue_free(struct erdma_dev *dev, struct erdma_user_queue *uq,
			   hca_hold_t hold);

static inline void erdma_cq_seek(struct erdma_cq *cq, u32 cons)
{
	cq->q.ring.cons = cons;
	cq->next = erdma_queue_slot(&cq->q, cons);
	cq->stale = hca_ring_phase(&cq->q.ring, cons) ? cpu_to_be32(ERDMA_PHASE) : 0;
}

/* poll.c */
void erdma_cq_forget(struct erdma_qp *qp, struct erdma_wq *wq);

/* gid.c */
int erdma_add_gid(const struct ib_gid_attr *attr, void **context);
int erdma_del_gid(const struct ib_gid_attr *attr, void **context);

/* roce.c */
void erdma_orphans_init(struct erdma_dev *dev);
void erdma_orphans_down(struct ib_device *ibdev);
void erdma_av_encode(struct erdma_av *av, const struct rdma_ah_attr *attr,
		     u16 source_port);

union erdma_addr {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/**
 * struct erdma_stream - a TCP connection on its way to the adapter
 * @local: our address
 * @peer: the other side's
 * @send_seq: of the first byte that the adapter will send
 * @recv_seq: of the first byte that it will receive
 * @peer_cookie: from the peer's MPA frame
 * @congestion: the agreed algorithm
 * @ord: reads that may be outstanding from here
 * @ird: and from the peer
 */
struct erdma_stream {
	union erdma_addr local;
	union erdma_addr peer;
	u32 send_seq;
	u32 recv_seq;
	u32 peer_cookie;
	u8 congestion;
	u8 ord;
	u8 ird;
};

/* qp_state.c */
int erdma_qp_stop(struct erdma_qp *qp);
bool erdma_qp_has_stopped(struct erdma_qp *qp);
bool erdma_qp_is_idle(struct erdma_qp *qp);
int erdma_qp_connect(struct erdma_qp *qp, const struct erdma_stream *stream);
void erdma_qp_disconnect(struct erdma_qp *qp);

/* flush.c */
void erdma_qp_set_gates(struct erdma_qp *qp, enum ib_qp_state state);
void erdma_qp_flush_work(struct work_struct *work);
void erdma_qp_report_error(struct erdma_qp *qp);
void erdma_qp_report_event(struct erdma_qp *qp);
void erdma_qp_posted_late(struct erdma_qp *qp, struct erdma_wq *wq);
void erdma_qp_mute(void *item);
void erdma_qp_flush_in_software(void *item);
void erdma_qp_catch_up(struct erdma_qp *qp);

#endif
