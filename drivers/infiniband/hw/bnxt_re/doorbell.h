/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DOORBELL_H
#define BNXT_RE_DOORBELL_H

#include <linux/io.h>
#include <linux/percpu.h>

#include "bnxt_re.h"

/* In bnxt_re_gate.toll: it outweighs any other toll, and no doorbell is rung. */
#define BNXT_RE_GATE_CLOSED BIT(24)

/* doorbell.c */
int bnxt_re_doorbells_map(struct ib_device *ibdev);
void bnxt_re_doorbells_unmap(struct ib_device *ibdev);
int bnxt_re_db_page_alloc(struct bnxt_re_dev *dev, phys_addr_t *addr);
void bnxt_re_db_page_free(struct bnxt_re_dev *dev, u32 page);
void bnxt_re_gate_close(struct bnxt_re_dev *dev);
void bnxt_re_ring_slowly(struct bnxt_re_dev *dev, u64 doorbell);

/* pacing.c */
void bnxt_re_pacing_init(struct bnxt_re_dev *dev);
int bnxt_re_pacing_start(struct ib_device *ibdev);
void bnxt_re_pacing_stop(struct ib_device *ibdev);
void bnxt_re_pacing_release_users(struct bnxt_re_dev *dev);
void bnxt_re_pacing_alert(struct bnxt_re_dev *dev);
void bnxt_re_pace(struct bnxt_re_dev *dev);

/* A doorbell, but for its index, epoch and toggle. */
static inline u64 bnxt_re_db(enum bnxt_re_db_type type, u32 id)
{
	return FIELD_PREP(BNXT_RE_DB_TYPE, type) | BNXT_RE_DB_VALID |
	       FIELD_PREP(BNXT_RE_DB_ID, id);
}

static inline bool bnxt_re_gate_is_closed(struct bnxt_re_dev *dev)
{
	return READ_ONCE(dev->gate.toll) & BNXT_RE_GATE_CLOSED;
}

/* One doorbell in 65536 / @toll takes the slow path from now on. */
static inline void bnxt_re_gate_set_toll(struct bnxt_re_dev *dev, u32 toll)
{
	set_mask_bits(&dev->gate.toll, ~BNXT_RE_GATE_CLOSED, toll);
}

/*
 * One branch covers a full FIFO and a failed adapter. The caller holds a spinlock
 * or is an RCU reader, so that whoever closes the gate can wait for it.
 */
static inline void bnxt_re_ring(struct bnxt_re_dev *dev, u64 doorbell)
{
	u32 toll = READ_ONCE(dev->gate.toll);

	if (unlikely(this_cpu_add_return(*dev->gate.debt, toll) > U16_MAX))
		bnxt_re_ring_slowly(dev, doorbell);
	else
		writeq(doorbell, dev->db);
}

#endif
