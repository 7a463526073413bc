/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_PACING_H
#define BNXT_RE_ADAPTER_PACING_H

#include <linux/irq_work.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <rdma/bnxt_re-abi.h>

#include "hw/regs.h"

struct bnxt_re_dev;
struct ib_device;

/* This bit of bnxt_re_dev.throttle sends every doorbell to the slow path, to be dropped. */
#define BNXT_RE_THROTTLE_DROP BIT(24)

/**
 * struct bnxt_re_lookout - checks the FIFO for one CPU's callers while pacing is idle
 * @work: makes the check, on that CPU
 * @overdue: how many more checks have been left to @work since it was queued
 * @dev: the device
 */
struct bnxt_re_lookout {
	struct irq_work work;
	atomic_t overdue;
	struct bnxt_re_dev *dev;
};

/**
 * struct bnxt_re_pacing - keeps the adapter's doorbell FIFO from overflowing
 * @lock: protects all members but @lookouts. @level and @alerted are also read without it.
 * @page: shared with user space; NULL if the adapter needs no pacing
 * @format: describes the FIFO's register; the kernel's own copy of what @page says
 * @level: the chance, in 65536, that a doorbell is preceded by a check of the FIFO
 * @alerted: the FIFO was found far too full, and has not recovered yet
 * @work: raises and lowers @level
 * @lookouts: one for each CPU, while @page exists
 * @alerts: how often @alerted has been set
 * @recoveries: how often @alerted has been cleared
 * @rounds: how often @work has queued itself again
 */
struct bnxt_re_pacing {
	spinlock_t lock; /* Protects the level and the alert. */
	struct bnxt_re_pacing_page *page;
	struct bnxt_re_pacing_page format;
	u32 level;
	bool alerted;
	struct delayed_work work;
	struct bnxt_re_lookout __percpu *lookouts;
	u32 alerts;
	u32 recoveries;
	u32 rounds;
};

void bnxt_re_pacing_init(struct bnxt_re_dev *dev);
int bnxt_re_pacing_up(struct ib_device *ibdev);
void bnxt_re_pacing_down(struct ib_device *ibdev);
void bnxt_re_pacing_release_users(struct bnxt_re_dev *dev);
void bnxt_re_pacing_alert(struct bnxt_re_dev *dev);
void bnxt_re_pace(struct bnxt_re_dev *dev);

/* Whether doorbells have been disabled. */
static inline bool bnxt_re_throttle_drops(const unsigned long *throttle)
{
	return READ_ONCE(*throttle) & BNXT_RE_THROTTLE_DROP;
}

#endif
