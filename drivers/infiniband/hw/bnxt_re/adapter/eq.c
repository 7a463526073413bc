// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Event rings: the one for replies and errors, and the notification queues. */

#include "doorbell.h"
#include "hw/hwrm.h"

/* These doorbells do not pass through the FIFO that pacing guards. */
static void bnxt_re_evq_ring(struct bnxt_re_evq *evq, bool arm)
{
	u32 index = hca_ring_slot(&evq->ring, evq->ring.cons);

	if (evq->dev->gen == BNXT_RE_P4) {
		writel(BNXT_RE_DB32_EVENT_RING | (arm ? 0 : BNXT_RE_DB32_MASKED) |
		       index, evq->db);
		return;
	}

	if (hca_ring_phase(&evq->ring, evq->ring.cons))
		index |= BNXT_RE_DB_EPOCH;
	writeq(bnxt_re_db(arm ? BNXT_RE_DB_NQ_ARM : BNXT_RE_DB_NQ, evq->id) | index,
	       evq->db);
}

/* Handles the events that have arrived. Any context. */
void bnxt_re_evq_poll(struct bnxt_re_evq *evq, bool rearm)
{
	struct hca_ring *ring = &evq->ring;

	guard(spinlock_irqsave)(&evq->lock);

	if (!evq->open || hca_detached(evq->dev->function))
		return;

	for (int budget = BNXT_RE_EVQ_BUDGET; budget; budget--) {
		const struct bnxt_re_event *event =
			bnxt_re_mem_at(&evq->mem,
				       hca_ring_slot(ring, ring->cons) * sizeof(*event));

		if ((READ_ONCE(event->phase) & BNXT_RE_EVENT_PHASE) ==
		    hca_ring_phase(ring, ring->cons))
			break;

		dma_rmb(); /* the rest is valid only once the phase is */
		evq->handle(evq->dev, event);
		ring->cons++;
		rearm = true;
	}
	if (rearm)
		bnxt_re_evq_ring(evq, true);
}

static irqreturn_t bnxt_re_evq_irq(int irq, void *evq)
{
	bnxt_re_evq_poll(evq, false);
	return IRQ_HANDLED;
}

static void bnxt_re_evq_rearm(void *evq)
{
	bnxt_re_evq_poll(evq, true);
}

/* After this, the ring can be polled and shut, to no effect until it is open. */
void bnxt_re_evq_init(struct bnxt_re_dev *dev, struct bnxt_re_evq *evq,
		      void (*handle)(struct bnxt_re_dev *dev,
				     const struct bnxt_re_event *event))
{
	spin_lock_init(&evq->lock);
	evq->dev = dev;
	evq->handle = handle;
	evq->irq = (struct bnxt_re_en_irq){
		.handler = bnxt_re_evq_irq,
		.rearm = bnxt_re_evq_rearm,
		.data = evq,
		.name = evq->name,
	};
}

static u8 bnxt_re_evq_kind(const struct bnxt_re_evq *evq)
{
	return evq->dev->gen == BNXT_RE_P4 ? BNXT_RE_RING_P4_EVENTS :
					     BNXT_RE_RING_EVENTS;
}

static int bnxt_re_evq_announce(struct bnxt_re_evq *evq)
{
	struct bnxt_re_hwrm_ring_alloc req = {
		.kind = bnxt_re_evq_kind(evq),
		.table = cpu_to_le64(evq->mem.root),
		.page_shift = evq->mem.table.levels ? BNXT_RE_PAGE_SHIFT : 0,
		.levels = evq->mem.table.levels,
		.entries = cpu_to_le32(hca_ring_depth(&evq->ring)),
		.vector = cpu_to_le16(evq->dev->en->vectors[evq->vector].ring),
		.interrupt_mode = BNXT_RE_RING_MSIX,
	};
	struct bnxt_re_hwrm_ring answer = {};
	int err;

	err = bnxt_re_hwrm(evq->dev, BNXT_RE_HWRM_RING_ALLOC, &req, sizeof(req),
			   &answer, sizeof(answer));
	if (hca_cmd_in_doubt(err))
		evq->hold = HCA_HELD_UNTIL_RESET;
	if (err)
		return err;

	guard(spinlock_irqsave)(&evq->lock);
	evq->id = le16_to_cpu(answer.id);
	evq->open = true;
	return 0;
}

/* The caller has set the interrupt's name. @entries is a power of two. */
int bnxt_re_evq_open(struct bnxt_re_dev *dev, struct bnxt_re_evq *evq,
		     unsigned int vector, u32 entries)
{
	struct bnxt_re_en *en = dev->en;
	int err;

	evq->vector = vector;
	hca_ring_init(&evq->ring, entries);
	evq->db = pci_iomap_range(en->pdev, BNXT_RE_BAR_DOORBELLS,
				  en->vectors[vector].db_offset, sizeof(u64));
	if (!evq->db)
		return -ENOMEM;

	err = bnxt_re_mem_alloc(dev, &evq->mem,
				entries * sizeof(struct bnxt_re_event),
				dev->gen == BNXT_RE_P4 ? BNXT_RE_LAYOUT_P4_EVENTS :
							 BNXT_RE_LAYOUT_QUEUE) ?:
	      bnxt_re_en_request_irq(en, vector, &evq->irq) ?:
	      bnxt_re_evq_announce(evq);
	if (err)
		bnxt_re_evq_close(evq);
	else
		bnxt_re_evq_poll(evq, true);
	return err;
}

/* Takes the ring from the adapter, unless that has been done. */
void bnxt_re_evq_shut(struct bnxt_re_evq *evq)
{
	struct bnxt_re_hwrm_ring_free req = { .kind = bnxt_re_evq_kind(evq) };

	scoped_guard(spinlock_irqsave, &evq->lock) {
		if (!evq->open)
			return;
		evq->open = false;
		if (!hca_detached(evq->dev->function))
			bnxt_re_evq_ring(evq, false);
	}
	req.id = cpu_to_le16(evq->id);
	evq->hold = bnxt_re_hwrm_release(evq->dev, BNXT_RE_HWRM_RING_FREE, &req, sizeof(req));
}

void bnxt_re_evq_close(struct bnxt_re_evq *evq)
{
	struct bnxt_re_dev *dev = evq->dev;

	bnxt_re_evq_shut(evq);
	bnxt_re_en_free_irq(dev->en, evq->vector);
	bnxt_re_mem_free(dev, &evq->mem, evq->hold);
	pci_iounmap(dev->en->pdev, evq->db);
}
