/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_EQ_H
#define BNXT_RE_ADAPTER_EQ_H

#include <libhca/ring.h>

#include "adapter/en.h"
#include "adapter/mem.h"
#include "hw/event.h"

/* The most events of one poll. Arming a ring that holds more raises the next interrupt. */
#define BNXT_RE_EQ_BUDGET	64

/**
 * struct bnxt_re_eq - an event ring with its interrupt
 * @lock: protects @ring, @open and the doorbell; it is held while @handle runs
 * @open: the firmware knows the ring, as @id
 * @hold: the adapter's hold on @mem, once the ring is no longer open
 * @id: names the ring in commands and in the doorbell
 * @ring: the indices, of which only the consumer's is in use
 * @db: the doorbell register
 * @handle: takes one event, with interrupts off
 * @dev: the device
 * @mem: the entries
 * @vector: an index into the function's vectors
 * @irq: the interrupt handler
 * @name: the interrupt's name
 */
struct bnxt_re_eq {
	spinlock_t lock; /* Protects @ring, @open and the doorbell. */
	bool open;
	hca_hold_t hold;
	u16 id;
	struct hca_ring ring;
	void __iomem *db;
	void (*handle)(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);
	struct bnxt_re_dev *dev;
	struct bnxt_re_mem mem;
	unsigned int vector;
	struct bnxt_re_en_irq irq;
	char name[48];
} ____cacheline_aligned;

void bnxt_re_eq_init(struct bnxt_re_dev *dev, struct bnxt_re_eq *eq,
		     void (*handle)(struct bnxt_re_dev *dev,
				    const struct bnxt_re_event *event));
int bnxt_re_eq_open(struct bnxt_re_eq *eq, unsigned int vector, u32 entries);
void bnxt_re_eq_poll(struct bnxt_re_eq *eq, bool rearm);
void bnxt_re_eq_release(struct bnxt_re_eq *eq);
void bnxt_re_eq_close(struct bnxt_re_eq *eq);

#endif
