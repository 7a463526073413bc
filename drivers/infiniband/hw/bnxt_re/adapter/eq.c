// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Event rings. A device has one for the replies to commands and for errors, and a
 * notification queue for each completion vector.
 */

#include "adapter/doorbell.h"
#include "adapter/en_irq.h"
#include "adapter/eq.h"
#include "adapter/hwrm.h"

/* These doorbells do not pass through the adapter's FIFO, so they are never paced. */
static void bnxt_re_eq_ring(struct bnxt_re_eq *eq, bool arm)
{
	u32 index = hca_ring_slot(&eq->ring, eq->ring.cons);
	enum bnxt_re_db_type type = arm ? BNXT_RE_DB_NQ_ARM : BNXT_RE_DB_NQ;

	lockdep_assert_held(&eq->lock);

	if (eq->dev->gen == BNXT_RE_P4) {
		if (!arm)
			index |= BNXT_RE_DB32_MASKED;
		writel(BNXT_RE_DB32_EVENT_RING | index, eq->db);
		return;
	}

	if (hca_ring_phase(&eq->ring, eq->ring.cons))
		index |= BNXT_RE_DB_EPOCH;
	writeq(bnxt_re_db(type, eq->id) | index, eq->db);
}

/**
 * bnxt_re_eq_poll() - handle the events that have arrived
 * @eq: the ring; nothing happens unless it is open
 * @rearm: arm the ring even if it has no event
 *
 * Context: Any. Takes the ring's lock.
 */
void bnxt_re_eq_poll(struct bnxt_re_eq *eq, bool rearm)
{
	struct hca_ring *ring = &eq->ring;

	guard(spinlock_irqsave)(&eq->lock);

	if (!eq->open || hca_detached(eq->dev->function))
		return;

	for (int budget = BNXT_RE_EQ_BUDGET; budget; budget--) {
		const struct bnxt_re_event *event;
		u32 slot = hca_ring_slot(ring, ring->cons);

		event = bnxt_re_mem_at(&eq->mem, slot * sizeof(*event));
		if ((READ_ONCE(event->phase) & BNXT_RE_EVENT_PHASE) ==
		    hca_ring_phase(ring, ring->cons))
			break;

		dma_rmb(); /* The rest of the entry is valid only once its phase is. */
		eq->handle(eq->dev, event);
		ring->cons++;
		rearm = true;
	}
	if (rearm)
		bnxt_re_eq_ring(eq, true);
}

static irqreturn_t bnxt_re_eq_irq(int irq, void *eq)
{
	bnxt_re_eq_poll(eq, false);
	return IRQ_HANDLED;
}

static void bnxt_re_eq_rearm(void *eq)
{
	bnxt_re_eq_poll(eq, true);
}

/**
 * bnxt_re_eq_init() - prepare a ring, without touching the adapter
 * @dev: the device
 * @eq: the ring, zeroed
 * @handle: takes each event
 *
 * After this the ring may be polled and released, to no effect until it is open.
 *
 * Context: Any.
 */
void bnxt_re_eq_init(struct bnxt_re_dev *dev, struct bnxt_re_eq *eq,
		     void (*handle)(struct bnxt_re_dev *dev,
				    const struct bnxt_re_event *event))
{
	spin_lock_init(&eq->lock);
	eq->dev = dev;
	eq->handle = handle;
	eq->irq = (struct bnxt_re_en_irq){
		.handler = bnxt_re_eq_irq,
		.rearm = bnxt_re_eq_rearm,
		.data = eq,
		.name = eq->name,
	};
}

static u8 bnxt_re_eq_kind(const struct bnxt_re_eq *eq)
{
	return eq->dev->gen == BNXT_RE_P4 ? BNXT_RE_RING_P4_EVENTS : BNXT_RE_RING_EVENTS;
}

static int bnxt_re_eq_create_hw(struct bnxt_re_eq *eq)
{
	struct bnxt_re_hwrm_ring_alloc req = {
		.kind = bnxt_re_eq_kind(eq),
		.table = cpu_to_le64(eq->mem.root),
		.page_shift = eq->mem.table.levels ? BNXT_RE_PAGE_SHIFT : 0,
		.levels = eq->mem.table.levels,
		.entries = cpu_to_le32(hca_ring_depth(&eq->ring)),
		.vector = cpu_to_le16(eq->dev->en->vectors[eq->vector].ring),
		.interrupt_mode = BNXT_RE_RING_MSIX,
	};
	struct bnxt_re_hwrm_ring answer = {};
	int err;

	err = bnxt_re_hwrm(eq->dev, BNXT_RE_HWRM_RING_ALLOC, &req, sizeof(req),
			   &answer, sizeof(answer));
	/* The firmware may have made the ring, and we would not know its id. */
	if (hca_cmd_in_doubt(err))
		eq->hold = HCA_HELD_UNTIL_RESET;
	if (err)
		return err;

	guard(spinlock_irqsave)(&eq->lock);
	eq->id = le16_to_cpu(answer.id);
	eq->open = true;
	return 0;
}

/**
 * bnxt_re_eq_open() - allocate a ring, give it to the adapter, and arm it
 * @eq: the ring, whose interrupt the caller has named
 * @vector: an index into the function's vectors
 * @entries: a power of two
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case the ring needs no bnxt_re_eq_close().
 */
int bnxt_re_eq_open(struct bnxt_re_eq *eq, unsigned int vector, u32 entries)
{
	enum bnxt_re_layout layout = BNXT_RE_LAYOUT_QUEUE;
	struct bnxt_re_dev *dev = eq->dev;
	struct bnxt_re_en *en = dev->en;
	int err;

	eq->vector = vector;
	hca_ring_init(&eq->ring, entries);
	eq->db = pci_iomap_range(en->pdev, BNXT_RE_BAR_DOORBELLS,
				 en->vectors[vector].db_offset, sizeof(u64));
	if (!eq->db)
		return -ENOMEM;

	if (dev->gen == BNXT_RE_P4)
		layout = BNXT_RE_LAYOUT_P4_EVENTS;
	err = bnxt_re_mem_alloc(dev, &eq->mem, entries * sizeof(struct bnxt_re_event), layout);
	if (err)
		goto err_close;

	err = bnxt_re_en_request_irq(en, vector, &eq->irq);
	if (err)
		goto err_close;

	err = bnxt_re_eq_create_hw(eq);
	if (err)
		goto err_close;

	bnxt_re_eq_poll(eq, true);
	return 0;

err_close:
	bnxt_re_eq_close(eq);
	return err;
}

/**
 * bnxt_re_eq_release() - take a ring from the adapter, but keep its memory and interrupt
 * @eq: the ring; nothing happens unless it is open
 *
 * Context: May sleep.
 */
void bnxt_re_eq_release(struct bnxt_re_eq *eq)
{
	struct bnxt_re_hwrm_ring_free req = { .kind = bnxt_re_eq_kind(eq) };

	scoped_guard(spinlock_irqsave, &eq->lock) {
		if (!eq->open)
			return;
		eq->open = false;
		if (!hca_detached(eq->dev->function))
			bnxt_re_eq_ring(eq, false);
	}
	req.id = cpu_to_le16(eq->id);
	eq->hold = bnxt_re_hwrm_release(eq->dev, BNXT_RE_HWRM_RING_FREE, &req, sizeof(req));
}

/**
 * bnxt_re_eq_close() - undo bnxt_re_eq_open()
 * @eq: the ring, which may have been released
 *
 * Context: May sleep. Waits for the interrupt handler.
 */
void bnxt_re_eq_close(struct bnxt_re_eq *eq)
{
	struct bnxt_re_dev *dev = eq->dev;

	bnxt_re_eq_release(eq);
	bnxt_re_en_free_irq(dev->en, eq->vector);
	bnxt_re_mem_free(dev, &eq->mem, eq->hold);
	pci_iounmap(dev->en->pdev, eq->db);
}
