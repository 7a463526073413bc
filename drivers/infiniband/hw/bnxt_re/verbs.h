/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verbs objects, but for the QP. */
#ifndef BNXT_RE_VERBS_H
#define BNXT_RE_VERBS_H

#include <linux/llist.h>
#include <rdma/uverbs_ioctl.h>

#include <libhca/gsi.h>
#include <libhca/region.h>
#include <libhca/wrlog.h>

#include "doorbell.h"
#include "hw/cqe.h"

struct bnxt_re_qp;

enum bnxt_re_map_kind {
	BNXT_RE_MAP_SHARED,	/* memory that the user may write */
	BNXT_RE_MAP_READ_ONLY,	/* memory that only the kernel writes */
	BNXT_RE_MAP_DOORBELL,
	BNXT_RE_MAP_PUSH,
	BNXT_RE_MAP_FIFO,
};

/* One page that a context may map. It holds @page, or owns @db_page. */
struct bnxt_re_map {
	struct rdma_user_mmap_entry entry;
	enum bnxt_re_map_kind kind;
	struct page *page;
	phys_addr_t addr;
	u32 db_page;
	atomic_t qps; /* that are tied to a doorbell region */
};

struct bnxt_re_ucontext {
	struct ib_ucontext ibuctx;
	struct bnxt_re_map *shared;
	struct mutex lock; /* doorbells, push */
	struct bnxt_re_map *doorbells;
	struct bnxt_re_map *push;
	bool any_depth;
	bool variable_wqes;
	bool own_queues; /* it has asked for a doorbell region */
};

struct bnxt_re_pd {
	struct ib_pd ibpd;
	u32 id;
	hca_hold_t hold; /* on the objects of this PD that have been freed */
	struct bnxt_re_p4_fence *fence;
	struct mutex windows_lock; /* windows, and the commands that depend on it */
	u32 windows;
};

struct bnxt_re_ah {
	struct hca_ah base;
	struct bnxt_re_object hw;
};

struct bnxt_re_mr {
	struct ib_mr ibmr;
	struct bnxt_re_mem mem;
	struct hca_region region;
	struct bnxt_re_object hw;
	u32 max_pages;
};

/**
 * struct bnxt_re_source - a CQ or SRQ, as the notification queues see it
 * @obj: its id is the handle that notifications carry
 * @hw: in the firmware
 * @is_srq: which of the two
 * @toggle: from the last notification; an arm doorbell has to repeat it
 * @map: passes @toggle on to user space, on P7
 */
struct bnxt_re_source {
	struct hca_obj *obj;
	struct bnxt_re_object hw;
	bool is_srq;
	u8 toggle;
	struct bnxt_re_map *map;
};

/**
 * struct bnxt_re_cq - a completion queue
 * @ibcq: the core's part
 * @sw: the lock, and completions made in software
 * @next: the entry at @head
 * @phase: which that entry has when it is valid
 * @head: entries consumed in this lap
 * @entries: in the ring
 * @unreported: entries consumed since the last doorbell
 * @spare: entries beyond those promised, which @unreported may use up
 * @db: the doorbell's id and epoch
 * @last_handle: of the QP that the last completion was for
 * @last_qp: that QP
 * @qps: the kernel QPs that complete here, by handle
 * @mem: the ring
 * @source: for notifications
 * @error_work: raises IB_EVENT_CQ_ERR
 * @resize_lock: @mem and @old_mem of a user's CQ
 * @old_mem: the ring before a resize, until the user has emptied it
 */
struct bnxt_re_cq {
	struct ib_cq ibcq;
	struct hca_cq sw;
	struct bnxt_re_cqe *next;
	u8 phase;
	u32 head;
	u32 entries;
	u32 unreported;
	u32 spare;
	u64 db;
	u64 last_handle;
	struct bnxt_re_qp *last_qp;
	struct xarray qps;
	struct bnxt_re_mem mem;
	struct bnxt_re_source source;
	struct work_struct error_work;
	struct mutex resize_lock; /* see above */
	struct bnxt_re_mem old_mem;
};

/* An SRQ's receives complete in any order, and are known by a tag. */
struct bnxt_re_srq_tag {
	struct llist_node node; /* points at itself while the receive is posted */
	u64 wr_id;
};

struct bnxt_re_srq {
	struct ib_srq ibsrq;
	spinlock_t lock; /* head, db, free */
	u32 head;
	u32 entries;
	u32 max_wr;
	u32 max_sge;
	u32 limit; /* as last set */
	u64 db;
	struct llist_node *free;
	struct bnxt_re_srq_tag *tags;
	struct bnxt_re_mem mem;
	struct bnxt_re_source source;
	struct llist_head returned; /* by poll_cq, without the lock */
};

#define BNXT_RE_CONTAINER(type, member)					\
static inline struct bnxt_re_##type *to_bnxt_re_##type(struct ib_##type *obj) \
{									\
	return container_of(obj, struct bnxt_re_##type, member);	\
}

BNXT_RE_CONTAINER(ucontext, ibuctx)
BNXT_RE_CONTAINER(pd, ibpd)
BNXT_RE_CONTAINER(ah, base.ibah)
BNXT_RE_CONTAINER(mr, ibmr)
BNXT_RE_CONTAINER(cq, ibcq)
BNXT_RE_CONTAINER(srq, ibsrq)

/* NULL for a kernel caller. */
static inline struct bnxt_re_ucontext *bnxt_re_caller(struct ib_udata *udata)
{
	return rdma_udata_to_drv_context(udata, struct bnxt_re_ucontext, ibuctx);
}

/* context.c */
extern const struct ib_device_ops bnxt_re_context_ops;
struct bnxt_re_map *bnxt_re_map_new(struct bnxt_re_ucontext *uctx,
				    enum bnxt_re_map_kind kind, void *memory);
void bnxt_re_map_remove(struct bnxt_re_map *map);
int bnxt_re_user_db_page(struct bnxt_re_ucontext *uctx);
u32 bnxt_re_ring_entries(struct bnxt_re_ucontext *uctx, u32 entries, u32 most);

/* uapi.c */
extern const struct uapi_definition bnxt_re_uapi[];

/* dbr.c */
extern const struct uapi_definition bnxt_re_dbr_uapi[];
struct bnxt_re_map *bnxt_re_dbr_get(struct uverbs_attr_bundle *attrs);
void bnxt_re_dbr_put(struct bnxt_re_map *map);

/* nq.c */
int bnxt_re_nqs_open(struct ib_device *ibdev);
void bnxt_re_nqs_close(struct ib_device *ibdev);
int bnxt_re_source_alloc(struct bnxt_re_dev *dev, struct bnxt_re_source *source,
			 struct bnxt_re_ucontext *uctx);
int bnxt_re_source_publish(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
void bnxt_re_source_withdraw(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
void bnxt_re_source_free(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
struct bnxt_re_source *bnxt_re_source_get(struct bnxt_re_dev *dev, bool is_srq,
					  u32 id);

/* pd.c */
extern const struct ib_device_ops bnxt_re_pd_ops;
void bnxt_re_pd_hold(struct ib_pd *ibpd, hca_hold_t hold);

/* ah.c */
extern const struct ib_device_ops bnxt_re_ah_ops;

/* mr.c */
extern const struct ib_device_ops bnxt_re_mr_ops;
int bnxt_re_key_alloc(struct ib_pd *ibpd, struct bnxt_re_object *key, u8 flags);
void bnxt_re_key_free(struct ib_pd *ibpd, struct bnxt_re_object *key);
int bnxt_re_mr_register(struct ib_pd *ibpd, struct bnxt_re_mr *mr, int access);

/* The part that an MR, a fast registration and a P4 QP have in common. */
static inline u8 bnxt_re_access(int access)
{
	return (access & IB_ACCESS_LOCAL_WRITE ? BNXT_RE_ACCESS_LOCAL_WRITE : 0) |
	       (access & IB_ACCESS_REMOTE_READ ? BNXT_RE_ACCESS_READ : 0) |
	       (access & IB_ACCESS_REMOTE_WRITE ? BNXT_RE_ACCESS_WRITE : 0) |
	       (access & IB_ACCESS_REMOTE_ATOMIC ? BNXT_RE_ACCESS_ATOMIC : 0) |
	       (access & IB_ACCESS_MW_BIND ? BNXT_RE_ACCESS_BIND : 0);
}

#define BNXT_RE_MAX_MR_SIZE	BIT_ULL(39)
#define BNXT_RE_MR_PAGE_SIZES	GENMASK(30, 12)

/* mw.c */
extern const struct ib_device_ops bnxt_re_mw_ops;

/* cq.c */
extern const struct ib_device_ops bnxt_re_cq_ops;
unsigned long bnxt_re_cq_coalescing(struct bnxt_re_dev *dev);
void bnxt_re_cq_error(struct bnxt_re_dev *dev, u32 id);
void bnxt_re_cq_finish_resize(struct bnxt_re_cq *cq);

/* The caller holds the CQ's lock. */
static inline void bnxt_re_cq_arm(struct bnxt_re_cq *cq, enum bnxt_re_db_type type)
{
	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device),
		     cq->db | cq->head | FIELD_PREP(BNXT_RE_DB_TYPE, type) |
		     FIELD_PREP(BNXT_RE_DB_TOGGLE, READ_ONCE(cq->source.toggle)));
}

/* Gives the consumed entries back to the adapter. The caller holds the CQ's lock. */
static inline void bnxt_re_cq_report(struct bnxt_re_cq *cq)
{
	bnxt_re_ring(to_bnxt_re_dev(cq->ibcq.device),
		     cq->db | FIELD_PREP(BNXT_RE_DB_TYPE, BNXT_RE_DB_CQ) | cq->head);
}

static inline bool bnxt_re_cqe_is_recv(const struct bnxt_re_cqe *cqe)
{
	u8 type = FIELD_GET(BNXT_RE_CQE_TYPE, cqe->type);

	return type >= BNXT_RE_CQE_RC && type <= BNXT_RE_CQE_RAW;
}

/* restrack.c */
extern const struct ib_device_ops bnxt_re_restrack_ops;

/* srq.c */
extern const struct ib_device_ops bnxt_re_srq_ops;

/* Ends the receive called @tag, if there is one. */
static inline bool bnxt_re_srq_complete(struct bnxt_re_srq *srq, u32 tag,
					u64 *wr_id)
{
	struct llist_node *node;

	if (unlikely(tag >= srq->max_wr))
		return false;

	node = &srq->tags[tag].node;
	if (unlikely(READ_ONCE(node->next) != node))
		return false;

	*wr_id = srq->tags[tag].wr_id;
	llist_add(node, &srq->returned);
	return true;
}

#endif
