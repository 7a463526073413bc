/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_DOORBELL_H
#define BNXT_RE_ADAPTER_DOORBELL_H

#include <linux/hash.h>
#include <linux/io.h>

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

/* Returns the first value of a tally. These differ, so that queues do not all pace at once. */
static inline u16 bnxt_re_tally_seed(u64 queue)
{
	return hash_64(queue, BITS_PER_TYPE(u16));
}

/**
 * bnxt_re_ring() - ring the doorbell of a QP, CQ or SRQ
 * @dev: the device
 * @tally: the queue's own count, to which each doorbell adds the device's throttle
 * @doorbell: the value to write
 *
 * A doorbell that makes the tally wrap takes the slow path. That one branch covers both a
 * FIFO that needs pacing and a failed adapter. The tally needs no lock, because a lost
 * update only puts off a check of the FIFO.
 *
 * Context: The caller holds a spinlock or is an RCU reader, so that a grace period
 * after bnxt_re_doorbells_disable() waits for it.
 */
static inline void bnxt_re_ring(struct bnxt_re_dev *dev, u16 *tally, u64 doorbell)
{
	u32 sum = READ_ONCE(*tally) + READ_ONCE(dev->throttle);

	WRITE_ONCE(*tally, (u16)sum);
	if (unlikely(sum > U16_MAX))
		bnxt_re_ring_slow(dev, doorbell);
	else
		writeq(doorbell, dev->db);
}

#endif
