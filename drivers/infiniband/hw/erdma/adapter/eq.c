// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Event queues and their interrupts. */

#include <linux/interrupt.h>

#include "verbs.h"

/*
 * A ring has to hold an event of every object that reports to it. CQs are shared
 * out among the CEQs, but every QP and CQ reports its errors to the one AEQ. That
 * is set up before the adapter tells its limits, so it is as deep as the 16 bits
 * of a doorbell's index allow.
 */
#define ERDMA_CEQ_DEPTH		4096
#define ERDMA_AEQ_DEPTH		32768

/* Events per interrupt. The adapter answers an arm at once if more remain. */
#define ERDMA_EQ_BUDGET		64

static const struct erdma_eqe *erdma_eq_next(struct erdma_queue *q)
{
	const struct erdma_eqe *eqe = q->buf.cpu;

	eqe += hca_ring_slot(&q->ring, q->ring.cons);
	if (!erdma_queue_owns(q, q->ring.cons, le32_to_cpu(READ_ONCE(eqe->hdr))))
		return NULL;

	dma_rmb();
	q->ring.cons++;
	return eqe;
}

static void erdma_eq_arm(struct erdma_queue *q)
{
	erdma_queue_ring(q, ERDMA_EQ_DB_ARM |
			    FIELD_PREP(ERDMA_EQ_DB_INDEX, q->ring.cons));
}

static void erdma_cq_completed(struct erdma_dev *dev, u32 cqn)
{
	struct erdma_cq *cq = hca_obj_get(&dev->cqs, cqn);

	if (!cq)
		return;

	WRITE_ONCE(cq->events, cq->events + 1);
	hca_cq_signal(&cq->soft);
	hca_obj_put(cq->obj);
}

static void erdma_cq_failed(struct erdma_dev *dev, u32 cqn)
{
	struct erdma_cq *cq = hca_obj_get(&dev->cqs, cqn);

	if (!cq)
		return;

	hca_cq_event(&cq->ibcq, IB_EVENT_CQ_ERR);
	hca_obj_put(cq->obj);
}

static void erdma_qp_failed(struct erdma_dev *dev, u32 qpn)
{
	struct erdma_qp *qp = hca_obj_get(&dev->qps, qpn);

	if (!qp)
		return;

	erdma_qp_report_event(qp);
	hca_obj_put(qp->obj);
}

static void erdma_async_event(struct erdma_dev *dev, const struct erdma_eqe *eqe)
{
	u32 type = le32_get_bits(eqe->hdr, ERDMA_AEQE_TYPE);
	u32 id = le32_to_cpu(eqe->id);

	if (type == ERDMA_AEQE_CQ_ERROR) {
		hca_journal_event(dev->journal, "CQ_ERROR", id, type);
		erdma_cq_failed(dev, id);
	} else {
		hca_journal_event(dev->journal, "QP_ERROR", id, type);
		erdma_qp_failed(dev, id);
	}
}

static irqreturn_t erdma_ceq_interrupt(int irq, void *data)
{
	struct erdma_eq *eq = data;
	const struct erdma_eqe *eqe;
	int budget = ERDMA_EQ_BUDGET;

	if (unlikely(READ_ONCE(eq->dev->muted)))
		return IRQ_HANDLED;

	while (budget-- && (eqe = erdma_eq_next(&eq->q)))
		erdma_cq_completed(eq->dev, le32_get_bits(eqe->hdr, ERDMA_CEQE_CQN));
	erdma_eq_arm(&eq->q);
	return IRQ_HANDLED;
}

static irqreturn_t erdma_common_interrupt(int irq, void *data)
{
	struct erdma_eq *aeq = data;
	struct erdma_dev *dev = aeq->dev;
	const struct erdma_eqe *eqe;
	int budget;

	if (READ_ONCE(dev->muted))
		return IRQ_HANDLED;

	for (budget = ERDMA_EQ_BUDGET; budget; budget--)
		if (!erdma_eq_next(&dev->cmdq.eq))
			break;
	if (budget < ERDMA_EQ_BUDGET)
		erdma_cmdq_event(dev);
	erdma_eq_arm(&dev->cmdq.eq);

	budget = ERDMA_EQ_BUDGET;
	while (budget-- && (eqe = erdma_eq_next(&aeq->q)))
		erdma_async_event(dev, eqe);
	erdma_eq_arm(&aeq->q);
	return IRQ_HANDLED;
}

/*
 * How many objects can report to a ring. One whose event has been handled may
 * report again before the doorbell has given that entry back.
 */
u32 erdma_eq_capacity(const struct erdma_eq *eq)
{
	return hca_ring_depth(&eq->q.ring) - ERDMA_EQ_BUDGET;
}

/* Reserves an entry for one more object, and returns whether there was one. */
bool erdma_eq_join(struct erdma_eq *eq)
{
	return atomic_add_unless(&eq->room, -1, 0);
}

/* An object that the adapter may still have keeps its entry. @eq may be NULL. */
void erdma_eq_leave(struct erdma_eq *eq, hca_hold_t hold)
{
	if (eq && !hold)
		atomic_inc(&eq->room);
}

/* Joins the CEQ of @comp_vector, or the next that has room. Returns it, or NULL. */
struct erdma_eq *erdma_ceq_join(struct erdma_dev *dev, u32 comp_vector)
{
	u32 count = dev->ibdev.num_comp_vectors;

	for (u32 i = 0; i < count; i++) {
		struct erdma_eq *eq = &dev->ceqs[(comp_vector + i) % count];

		if (erdma_eq_join(eq))
			return eq;
	}
	return NULL;
}

/*
 * The affinity is a hint, not a managed one: that would shut the vector down
 * with its CPU, under the CQs that use it.
 */
static int erdma_eq_init(struct erdma_dev *dev, struct erdma_eq *eq, u32 vector,
			 size_t doorbell, irq_handler_t handler)
{
	unsigned int cpu = cpumask_local_spread(vector, dev_to_node(&dev->pdev->dev));
	u32 depth = eq == &dev->aeq ? ERDMA_AEQ_DEPTH : ERDMA_CEQ_DEPTH;
	int irq = pci_irq_vector(dev->pdev, vector);
	int err;

	eq->dev = dev;
	err = erdma_queue_alloc(dev, &eq->q, depth, sizeof(struct erdma_eqe), doorbell);
	if (!err)
		err = request_irq(irq, handler, 0, eq->irq_name, eq);
	if (err) {
		erdma_queue_free(dev, &eq->q, HCA_RELEASED);
		return err;
	}

	atomic_set(&eq->room, erdma_eq_capacity(eq));
	irq_set_affinity_and_hint(irq, cpumask_of(cpu));
	return 0;
}

static void erdma_eq_free_irq(struct erdma_eq *eq, u32 vector)
{
	int irq = pci_irq_vector(eq->dev->pdev, vector);

	irq_update_affinity_hint(irq, NULL);
	free_irq(irq, eq);
}

int erdma_aeq_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	scnprintf(dev->aeq.irq_name, sizeof(dev->aeq.irq_name),
		  "erdma-common@pci:%s", pci_name(dev->pdev));
	return erdma_eq_init(dev, &dev->aeq, 0, ERDMA_DB_AEQ,
			     erdma_common_interrupt);
}

void erdma_aeq_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	erdma_eq_free_irq(&dev->aeq, 0);
	erdma_queue_free(dev, &dev->aeq.q, HCA_RELEASED);
}

/* A CEQ's number is its vector, one more than the completion vector's. */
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
	err = erdma_eq_init(dev, eq, eqn, ERDMA_DB_EQ(eqn), erdma_ceq_interrupt);
	if (err)
		return err;

	req.ring = cpu_to_le64(eq->q.buf.dma);
	req.dbrec_low = cpu_to_le32(lower_32_bits(eq->q.rec.dbrec_dma));
	req.dbrec_high = cpu_to_le32(upper_32_bits(eq->q.rec.dbrec_dma));
	err = erdma_cmd(dev, ERDMA_CMD_CREATE_EQ, &req, NULL);
	if (err) {
		erdma_eq_free_irq(eq, eqn);
		erdma_queue_free(dev, &eq->q, hca_hold_after_create(err));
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
		erdma_queue_free(dev, &eq->q, hca_hold_after_destroy(err));
	}
	kfree(dev->ceqs);
}

int erdma_ceqs_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	dev->ceqs = kcalloc(ibdev->num_comp_vectors, sizeof(*dev->ceqs), GFP_KERNEL);
	if (!dev->ceqs)
		return -ENOMEM;

	for (u32 i = 0; i < ibdev->num_comp_vectors; i++) {
		int err = erdma_ceq_create(dev, i + 1);

		if (err) {
			erdma_ceqs_destroy(dev, i);
			return err;
		}
	}
	return 0;
}

void erdma_ceqs_down(struct ib_device *ibdev)
{
	erdma_ceqs_destroy(to_erdma_dev(ibdev), ibdev->num_comp_vectors);
}
