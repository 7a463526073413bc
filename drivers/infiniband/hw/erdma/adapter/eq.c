// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Sets up the event queues and handles their interrupts. Events go up to the
 * verbs objects through dev->events.
 */

#include <linux/interrupt.h>

#include "adapter/cmd.h"
#include "adapter/eq.h"
#include "adapter/events.h"
#include "erdma.h"

/*
 * A ring has to hold an event of every object that reports to it. CQs are
 * shared out among the CEQs, but every QP and CQ reports its errors to the one
 * AEQ. The AEQ is set up before the adapter tells its limits, so it is as deep
 * as the 16 bits of a doorbell's index allow.
 */
#define ERDMA_CEQ_DEPTH		4096
#define ERDMA_AEQ_DEPTH		32768

/*
 * One interrupt handles at most this many events of a queue. If more remain,
 * arming the queue raises the next interrupt at once.
 */
#define ERDMA_EQ_BUDGET		64

/* Consumes the next event and copies it to @eqe. Returns false if there is none. */
static bool erdma_eq_next(struct erdma_queue *q, struct erdma_eqe *eqe)
{
	const struct erdma_eqe *entry = q->entries;

	entry += hca_ring_slot(&q->ring, q->ring.cons);
	if (!erdma_queue_is_written(q, q->ring.cons, le32_to_cpu(READ_ONCE(entry->hdr))))
		return false;

	q->ring.cons++;
	dma_rmb();
	*eqe = *entry;
	return true;
}

static void erdma_eq_arm(struct erdma_queue *q)
{
	erdma_db_ring(q, ERDMA_EQ_DB_ARM |
		      FIELD_PREP(ERDMA_EQ_DB_INDEX, q->ring.cons));
}

static void erdma_async_event(struct erdma_dev *dev, const struct erdma_eqe *eqe)
{
	u32 type = le32_get_bits(eqe->hdr, ERDMA_AEQE_TYPE);
	u32 id = le32_to_cpu(eqe->id);

	if (type == ERDMA_AEQE_CQ_ERROR) {
		hca_journal_event(dev->journal, "CQ_ERROR", id, type);
		dev->events.cq_error(dev, id);
	} else {
		hca_journal_event(dev->journal, "QP_ERROR", id, type);
		dev->events.qp_error(dev, id);
	}
}

static irqreturn_t erdma_ceq_interrupt(int irq, void *data)
{
	struct erdma_eq *eq = data;
	struct erdma_dev *dev = eq->dev;
	struct erdma_eqe eqe;

	if (unlikely(READ_ONCE(dev->doorbells_off)))
		return IRQ_HANDLED;

	for (int handled = 0; handled < ERDMA_EQ_BUDGET; handled++) {
		if (!erdma_eq_next(&eq->q, &eqe))
			break;
		dev->events.cq_completion(dev, le32_get_bits(eqe.hdr, ERDMA_CEQE_CQN));
	}
	erdma_eq_arm(&eq->q);
	return IRQ_HANDLED;
}

/* The command queue's events carry nothing; they only say that replies have come. */
static void erdma_handle_cmd_events(struct erdma_dev *dev)
{
	struct erdma_eqe eqe;
	int handled;

	for (handled = 0; handled < ERDMA_EQ_BUDGET; handled++)
		if (!erdma_eq_next(&dev->cmdq.eq, &eqe))
			break;
	if (handled)
		erdma_cmdq_event(dev);
	erdma_eq_arm(&dev->cmdq.eq);
}

static void erdma_handle_async_events(struct erdma_dev *dev)
{
	for (int handled = 0; handled < ERDMA_EQ_BUDGET; handled++) {
		struct erdma_eqe eqe;

		if (!erdma_eq_next(&dev->aeq.q, &eqe))
			break;
		erdma_async_event(dev, &eqe);
	}
	erdma_eq_arm(&dev->aeq.q);
}

/* Vector 0 serves both the command queue and the AEQ. */
static irqreturn_t erdma_common_interrupt(int irq, void *data)
{
	struct erdma_eq *aeq = data;
	struct erdma_dev *dev = aeq->dev;

	if (READ_ONCE(dev->doorbells_off))
		return IRQ_HANDLED;

	erdma_handle_cmd_events(dev);
	erdma_handle_async_events(dev);
	return IRQ_HANDLED;
}

/**
 * erdma_eq_capacity() - tell how many objects can report to an event queue
 * @eq: the event queue
 *
 * This is less than the depth, because an object whose event has been handled
 * may report again before the doorbell has given that entry back.
 *
 * Context: Any context.
 * Return: The number of objects.
 */
u32 erdma_eq_capacity(const struct erdma_eq *eq)
{
	return hca_ring_depth(&eq->q.ring) - ERDMA_EQ_BUDGET;
}

/**
 * erdma_eq_reserve() - reserve an entry of an event queue for a new object
 * @eq: the event queue
 *
 * Context: Any context.
 * Return: true, or false if every entry is reserved.
 */
bool erdma_eq_reserve(struct erdma_eq *eq)
{
	return atomic_add_unless(&eq->unreserved, -1, 0);
}

/**
 * erdma_eq_unreserve() - give back the entry of an object that is being freed
 * @eq: the event queue, or NULL if the object got no entry
 * @hold: the adapter's hold on the object. A held object can still report
 *	events, so it keeps its entry.
 *
 * Context: Any context.
 */
void erdma_eq_unreserve(struct erdma_eq *eq, hca_hold_t hold)
{
	if (eq && !hold)
		atomic_inc(&eq->unreserved);
}

/**
 * erdma_ceq_reserve() - choose the CEQ for a new CQ, and reserve an entry in it
 * @dev: the device
 * @comp_vector: the preferred completion vector; if its CEQ is full, the next is tried
 *
 * Context: Any context.
 * Return: The CEQ, or NULL if all are full.
 */
struct erdma_eq *erdma_ceq_reserve(struct erdma_dev *dev, u32 comp_vector)
{
	u32 count = dev->ibdev.num_comp_vectors;

	for (u32 i = 0; i < count; i++) {
		struct erdma_eq *eq = &dev->ceqs[(comp_vector + i) % count];

		if (erdma_eq_reserve(eq))
			return eq;
	}
	return NULL;
}

/**
 * erdma_vectors_up() - allocate the MSI-X vectors
 * @ibdev: the device
 *
 * Vector 0 is for commands and asynchronous events. Each CPU gets a completion
 * vector, as far as the adapter has them.
 *
 * Context: Process context. May sleep.
 * Return: 0 or a negative errno.
 */
int erdma_vectors_up(struct ib_device *ibdev)
{
	int count = min_t(int, num_possible_cpus() + 1, ERDMA_MAX_VECTORS);

	count = pci_alloc_irq_vectors(to_erdma_dev(ibdev)->pdev, 2, count,
				      PCI_IRQ_MSIX);
	if (count < 0)
		return count;

	ibdev->num_comp_vectors = count - 1;
	return 0;
}

/**
 * erdma_vectors_down() - free the MSI-X vectors
 * @ibdev: the device
 *
 * Context: Process context. May sleep.
 */
void erdma_vectors_down(struct ib_device *ibdev)
{
	pci_free_irq_vectors(to_erdma_dev(ibdev)->pdev);
}

static int erdma_eq_init(struct erdma_dev *dev, struct erdma_eq *eq, u32 vector,
			 u32 depth, size_t doorbell, irq_handler_t handler)
{
	unsigned int cpu = cpumask_local_spread(vector, dev_to_node(&dev->pdev->dev));
	int irq = pci_irq_vector(dev->pdev, vector);
	int err;

	eq->dev = dev;
	err = erdma_queue_alloc(dev, &eq->q, &eq->mem, depth, sizeof(struct erdma_eqe), doorbell);
	if (err)
		goto err_free_queue;

	err = request_irq(irq, handler, 0, eq->irq_name, eq);
	if (err)
		goto err_free_queue;

	atomic_set(&eq->unreserved, erdma_eq_capacity(eq));

	/*
	 * The affinity is only a hint. A managed interrupt would be shut down
	 * with its CPU, while CQs still use it.
	 */
	irq_set_affinity_and_hint(irq, cpumask_of(cpu));
	return 0;

err_free_queue:
	erdma_queue_free(dev, &eq->mem, HCA_RELEASED);
	return err;
}

static void erdma_eq_free_irq(struct erdma_eq *eq, u32 vector)
{
	int irq = pci_irq_vector(eq->dev->pdev, vector);

	irq_update_affinity_hint(irq, NULL);
	free_irq(irq, eq);
}

/**
 * erdma_aeq_up() - allocate the AEQ and request the interrupt of vector 0
 * @ibdev: the device, whose firmware has not been started yet
 *
 * Context: Process context. May sleep.
 * Return: 0 or a negative errno.
 */
int erdma_aeq_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	scnprintf(dev->aeq.irq_name, sizeof(dev->aeq.irq_name),
		  "erdma-common@pci:%s", pci_name(dev->pdev));
	return erdma_eq_init(dev, &dev->aeq, 0, ERDMA_AEQ_DEPTH, ERDMA_DB_AEQ,
			     erdma_common_interrupt);
}

/**
 * erdma_aeq_down() - free the AEQ and its interrupt
 * @ibdev: the device, whose firmware has been reset
 *
 * Context: Process context. May sleep.
 */
void erdma_aeq_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	erdma_eq_free_irq(&dev->aeq, 0);
	erdma_queue_free(dev, &dev->aeq.mem, HCA_RELEASED);
}

/* A CEQ's number is its MSI-X vector, which is one more than its completion vector. */
static int erdma_ceq_create(struct erdma_dev *dev, u32 eqn)
{
	struct erdma_req_eq req = {
		.vector = eqn,
		.eqn = eqn,
		.log_depth = ilog2(ERDMA_CEQ_DEPTH),
		.kind = ERDMA_EQ_KIND_CEQ,
	};
	struct erdma_eq *eq = &dev->ceqs[eqn - 1];
	int err;

	scnprintf(eq->irq_name, sizeof(eq->irq_name), "erdma-ceq%u@pci:%s",
		  eqn - 1, pci_name(dev->pdev));
	err = erdma_eq_init(dev, eq, eqn, ERDMA_CEQ_DEPTH, ERDMA_DB_EQ(eqn),
			    erdma_ceq_interrupt);
	if (err)
		return err;

	req.ring = cpu_to_le64(eq->mem.buf.dma);
	req.dbrec_low = cpu_to_le32(lower_32_bits(eq->mem.rec.dbrec_dma));
	req.dbrec_high = cpu_to_le32(upper_32_bits(eq->mem.rec.dbrec_dma));
	err = erdma_cmd(dev, ERDMA_CMD_CREATE_EQ, &req, NULL);
	if (err) {
		erdma_eq_free_irq(eq, eqn);
		erdma_queue_free(dev, &eq->mem, hca_hold_after_create(err));
	}
	return err;
}

static void erdma_ceqs_destroy(struct erdma_dev *dev, u32 count)
{
	for (u32 eqn = 1; eqn <= count; eqn++) {
		struct erdma_req_eq req = {
			.vector = eqn,
			.eqn = eqn,
			.kind = ERDMA_EQ_KIND_CEQ,
		};
		struct erdma_eq *eq = &dev->ceqs[eqn - 1];
		int err;

		erdma_eq_free_irq(eq, eqn);
		err = erdma_cmd(dev, ERDMA_CMD_DESTROY_EQ, &req, NULL);
		erdma_queue_free(dev, &eq->mem, hca_hold_after_destroy(err));
	}
	kfree(dev->ceqs);
}

/**
 * erdma_ceqs_up() - create a CEQ for each completion vector
 * @ibdev: the device
 *
 * Context: Process context. May sleep.
 * Return: 0 or a negative errno.
 */
int erdma_ceqs_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	int err;

	dev->ceqs = kcalloc(ibdev->num_comp_vectors, sizeof(*dev->ceqs), GFP_KERNEL);
	if (!dev->ceqs)
		return -ENOMEM;

	for (u32 i = 0; i < ibdev->num_comp_vectors; i++) {
		err = erdma_ceq_create(dev, i + 1);
		if (err) {
			erdma_ceqs_destroy(dev, i);
			return err;
		}
	}
	return 0;
}

/**
 * erdma_ceqs_down() - destroy the CEQs
 * @ibdev: the device
 *
 * Context: Process context. May sleep.
 */
void erdma_ceqs_down(struct ib_device *ibdev)
{
	erdma_ceqs_destroy(to_erdma_dev(ibdev), ibdev->num_comp_vectors);
}
