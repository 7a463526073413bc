/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The device, its command queue and its event queues. */
#ifndef ERDMA_ERDMA_H
#define ERDMA_ERDMA_H

#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/llist.h>
#include <linux/pci.h>
#include <rdma/ib_verbs.h>

#include <libhca/buffer.h>
#include <libhca/cmdslot.h>
#include <libhca/objtable.h>
#include <libhca/ring.h>
#include <libhca/sampler.h>

#include "adapter/dbrec.h"
#include "hw/cmd.h"
#include "hw/regs.h"

/* Limits that the adapter does not report. */
#define ERDMA_MAX_PDS		(128 * 1024)
#define ERDMA_MAX_GIDS		256
#define ERDMA_MAX_WRS		8192
#define ERDMA_MAX_READS		128
#define ERDMA_MAX_SEND_SGES	6
#define ERDMA_MAX_FAST_PAGES	512
#define ERDMA_MR_PAGE_SIZES	GENMASK(30, ERDMA_PAGE_SHIFT)

/* A kernel ring is one piece of memory, declared as one page of this size. */
#define ERDMA_WQ_MAX_SIZE	SZ_1M
#define ERDMA_CQ_MAX_SIZE	SZ_32M

/* A ring in kernel memory, with its doorbell. */
struct erdma_queue {
	struct hca_ring ring;
	struct hca_buf buf;
	struct erdma_dbrec rec;
	void __iomem *db;
};

/* An event ring. @room counts the objects that may still be made to report to it. */
struct erdma_eq {
	struct erdma_queue q;
	struct erdma_dev *dev;
	atomic_t room;
	char irq_name[40];
};

struct erdma_cmdq {
	struct hca_cmdslots slots;
	struct erdma_queue sq;
	spinlock_t cq_lock; /* @cq, between the interrupt and those who poll */
	struct erdma_queue cq;
	struct erdma_queue eq;
	u32 events;
	enum hca_cmd_mode mode;
};

struct erdma_reply {
	u64 word[2];
};

/**
 * struct erdma_caps - what the adapter offers
 * @flags: ERDMA_CAP_* bits
 * @max_mr_size: bytes
 * @firmware: its version
 * @qps: QP numbers are below this, CQ and MR numbers below twice this
 * @ahs: AH numbers are below this
 * @gids: length of the GID table
 * @max_wrs: of an SQ or RQ
 * @max_cqes: of a CQ
 * @congestion: the default congestion control algorithm
 */
struct erdma_caps {
	u64 flags;
	u64 max_mr_size;
	u32 firmware;
	u32 qps;
	u32 ahs;
	u32 gids;
	u32 max_wrs;
	u32 max_cqes;
	u8 congestion;
};

struct erdma_stats {
	struct hca_sampler sampler;
	u64 values[ERDMA_STATS_COUNT]; /* as last answered */
};

struct erdma_cm {
	struct mutex lock; /* every connection */
	struct xarray conns;
	u32 next_id;
	struct workqueue_struct *wq;
	struct notifier_block notifier;
	struct work_struct moved; /* the netdev, to another namespace */
};

/* Address handles whose owners could not wait for the firmware. */
struct erdma_orphans {
	struct llist_head list;
	struct work_struct work;
};

/* Has the adapter follow the MTU of the netdev. */
struct erdma_mtu {
	unsigned int value;
	struct notifier_block notifier;
	struct work_struct work;
};

/*
 * One life of the adapter, from its start to its reset.
 *
 * Lock order: erdma_cm.lock, erdma_qp.lock, a CQ's lock or a work queue's lock,
 * the command queue.
 */
struct erdma_dev {
	struct ib_device ibdev;
	struct pci_dev *pdev;
	void __iomem *bar;
	struct net_device *netdev;
	struct hca_function *function;
	struct hca_journal *journal;
	bool muted; /* No doorbell is rung any more. */
	bool roce;
	struct erdma_caps caps;
	struct erdma_mtu mtu;

	struct dma_pool *db_pool;
	struct erdma_cmdq cmdq;
	struct erdma_eq aeq;
	struct erdma_eq *ceqs;

	struct hca_objtable qps;
	struct hca_objtable cqs;
	struct hca_ids pdns;
	struct hca_ids mrns;
	struct hca_ids ahns;
	struct erdma_orphans orphans;
	/* GIDs that the firmware has refused to delete; ib_core's table lock guards it. */
	DECLARE_BITMAP(stale_gids, ERDMA_MAX_GIDS);

	struct erdma_stats stats;
	struct erdma_cm cm;
};

static inline struct erdma_dev *to_erdma_dev(struct ib_device *ibdev)
{
	return container_of(ibdev, struct erdma_dev, ibdev);
}

static inline void erdma_queue_ring(struct erdma_queue *q, u64 doorbell)
{
	dma_wmb(); /* the adapter may act on the record before the doorbell comes */
	WRITE_ONCE(*q->rec.dbrec, cpu_to_le64(doorbell));
	writeq(doorbell, q->db);
}

/* Whether the adapter has written the entry at @index, given its header. */
static inline bool erdma_queue_owns(const struct erdma_queue *q, u32 index,
				    u32 hdr)
{
	return !!(hdr & ERDMA_PHASE) != hca_ring_phase(&q->ring, index);
}

static inline void *erdma_queue_slot(const struct erdma_queue *q, u32 index)
{
	return q->buf.cpu + hca_ring_slot(&q->ring, index) * ERDMA_SLOT_SIZE;
}

/* Returns the completion at @index, or NULL if it is not there yet. */
static inline struct erdma_cqe *erdma_queue_cqe(const struct erdma_queue *q,
						u32 index)
{
	struct erdma_cqe *cqe = erdma_queue_slot(q, index);

	if (!erdma_queue_owns(q, index, be32_to_cpu(READ_ONCE(cqe->hdr))))
		return NULL;

	dma_rmb();
	return cqe;
}

/* queue.c */
int erdma_queue_alloc(struct erdma_dev *dev, struct erdma_queue *q, u32 depth,
		      size_t entry_size, size_t doorbell);
void erdma_queue_free(struct erdma_dev *dev, struct erdma_queue *q, hca_hold_t hold);

/* device.c */
struct ib_device *erdma_dev_alloc(struct hca_function *function, struct pci_dev *pdev,
				  void __iomem *bar, struct net_device *netdev,
				  struct net *net);
int erdma_dev_up(struct ib_device *ibdev);
void erdma_dev_down(struct ib_device *ibdev);
void erdma_dev_free(struct ib_device *ibdev);
void erdma_dev_stop(struct ib_device *ibdev);
void erdma_dev_flush(struct ib_device *ibdev);

/* mtu.c */
int erdma_mtu_up(struct ib_device *ibdev);
void erdma_mtu_down(struct ib_device *ibdev);

/* cmd.c */
int erdma_cmdq_init(struct erdma_dev *dev);
void erdma_cmdq_exit(struct erdma_dev *dev);
int erdma_cmdq_arm(struct ib_device *ibdev);
void erdma_cmdq_event(struct erdma_dev *dev);
int erdma_cmd_run(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, struct hca_cmd *cmd,
		  struct erdma_reply *reply);
bool erdma_reply_succeeded(const void *reply);
int erdma_cmd_exec(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, void *req,
		   size_t size, struct erdma_reply *reply);
int erdma_cmd_word(struct erdma_dev *dev, enum erdma_cmd_opcode opcode,
		   u32 value, struct erdma_reply *reply);
hca_hold_t erdma_destroy(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, u32 id);

#define erdma_cmd(dev, opcode, req, reply) \
	erdma_cmd_exec(dev, opcode, req, sizeof(*(req)), reply)

/* eq.c */
int erdma_aeq_up(struct ib_device *ibdev);
void erdma_aeq_down(struct ib_device *ibdev);
int erdma_ceqs_up(struct ib_device *ibdev);
void erdma_ceqs_down(struct ib_device *ibdev);
u32 erdma_eq_capacity(const struct erdma_eq *eq);
bool erdma_eq_join(struct erdma_eq *eq);
void erdma_eq_leave(struct erdma_eq *eq, hca_hold_t hold);
struct erdma_eq *erdma_ceq_join(struct erdma_dev *dev, u32 comp_vector);

/* verbs.c */
int erdma_caps_up(struct ib_device *ibdev);
void erdma_caps_down(struct ib_device *ibdev);
int erdma_register(struct ib_device *ibdev);
void erdma_unregister(struct ib_device *ibdev);

/* stats.c */
extern const struct ib_device_ops erdma_stats_ops;
int erdma_stats_up(struct ib_device *ibdev);
void erdma_stats_down(struct ib_device *ibdev);

#endif
