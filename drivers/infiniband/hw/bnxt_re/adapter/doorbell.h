/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_DOORBELL_H
#define BNXT_RE_ADAPTER_DOORBELL_H

#include <linux/io.h>
#include <linux/percpu.h>

#include "bnxt_re.h"

int bnxt_re_doorbells_check(struct ib_device *ibdev);
int bnxt_re_doorbells_up(struct ib_device *ibdev);
void bnxt_re_doorbells_down(struct ib_device *ibdev);
void bnxt_re_doorbells_disable(struct bnxt_re_dev *dev);
int bnxt_re_db_page_alloc(struct bnxt_re_dev *dev, phys_addr_t *addr);
void bnxt_re_db_page_free(struct bnxt_re_dev *dev, u32 page);
void bnxt_re_ring_slow(struct bnxt_re_dev *dev, u64 doorbell);

/* Returns a doorbell for the object @id, to which the caller adds index, epoch and toggle. */
static inline u64 bnxt_re_db(enum bnxt_re_db_type type, u32 id)
{
	return FIELD_PREP(BNXT_RE_DB_TYPE, type) | BNXT_RE_DB_VALID |
	       FIELD_PREP(BNXT_RE_DB_ID, id);
}

/**
 * bnxt_re_ring() - ring the doorbell of a QP, CQ or SRQ
 * @dev: the device
 * @doorbell: the value to write
 *
 * One branch covers both a FIFO that needs pacing and a failed adapter.
 *
 * Context: The caller holds a spinlock or is an RCU reader, so that a grace period
 * after bnxt_re_doorbells_disable() waits for it.
 */
static inline void bnxt_re_ring(struct bnxt_re_dev *dev, u64 doorbell)
{
	u32 step = READ_ONCE(dev->throttle.step);

	if (unlikely(this_cpu_add_return(*dev->throttle.sum, step) > U16_MAX))
		bnxt_re_ring_slow(dev, doorbell);
	else
		writeq(doorbell, dev->db);
}

#endif
