// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Interrupts on borrowed vectors. bnxt_en may free its whole MSI-X table and
 * allocate another at any time, so handlers are remembered and moved over.
 */
#include "en_core.h"

static int en_irq_hook(struct en_func *func, unsigned int vector)
{
	const struct bnxt_re_en_irq *irq = func->handler[vector];
	int err;

	err = request_irq(func->irq[vector], irq->handler, 0, irq->name, irq->data);
	if (err)
		return err;
	irq_set_affinity_and_hint(func->irq[vector], irq->affinity);
	__set_bit(vector, func->requested);
	return 0;
}

static void en_irq_unhook(struct en_func *func, unsigned int vector)
{
	if (!__test_and_clear_bit(vector, func->requested))
		return;
	irq_update_affinity_hint(func->irq[vector], NULL);
	free_irq(func->irq[vector], func->handler[vector]->data);
}

int bnxt_re_en_request_irq(struct bnxt_re_en *en, unsigned int vector,
			   const struct bnxt_re_en_irq *irq)
{
	struct en_func *func = to_en_func(en);
	int err = 0;

	mutex_lock(&func->irq_lock);
	func->handler[vector] = irq;
	if (!func->irqs_gone)
		err = en_irq_hook(func, vector);
	if (err)
		func->handler[vector] = NULL;
	mutex_unlock(&func->irq_lock);
	return err;
}

void bnxt_re_en_free_irq(struct bnxt_re_en *en, unsigned int vector)
{
	struct en_func *func = to_en_func(en);

	mutex_lock(&func->irq_lock);
	en_irq_unhook(func, vector);
	func->handler[vector] = NULL;
	mutex_unlock(&func->irq_lock);
}

void en_irqs_stop(void *handle)
{
	struct en_func *func = handle;
	unsigned int vector;

	mutex_lock(&func->irq_lock);
	WRITE_ONCE(func->irqs_gone, true);
	for_each_set_bit(vector, func->requested, BNXT_RE_EN_MAX_VECTORS)
		en_irq_unhook(func, vector);
	mutex_unlock(&func->irq_lock);
}

/* The caller holds irq_lock. A detached device gets no interrupts back. */
int en_irqs_adopt(struct en_func *func, const struct bnxt_msix_entry *table)
{
	unsigned int vector;
	int err;

	for (vector = 0; vector < func->en.nr_vectors; vector++) {
		const struct bnxt_re_en_irq *irq = func->handler[vector];

		en_irq_unhook(func, vector);
		func->irq[vector] = table[vector].vector;
		func->en.vectors[vector].ring = table[vector].ring_idx;
		func->en.vectors[vector].db_offset = table[vector].db_offset;
		if (!irq || hca_detached(func->en.function))
			continue;
		err = en_irq_hook(func, vector);
		if (err)
			return err;
		irq->rearm(irq->data);
	}
	WRITE_ONCE(func->irqs_gone, false);
	return 0;
}

/* @table is NULL if bnxt_en could not allocate a new one. */
void en_irqs_restart(void *handle, struct bnxt_msix_entry *table)
{
	struct en_func *func = handle;
	int err;

	mutex_lock(&func->irq_lock);
	err = table ? en_irqs_adopt(func, table) : -ENOSPC;
	mutex_unlock(&func->irq_lock);

	if (!err) {
		hca_function_unblock(func->en.function, HCA_DEPRIVED);
		return;
	}

	dev_err(&func->en.pdev->dev, "RDMA has lost its interrupts: %pe\n", ERR_PTR(err));
	hca_function_block(func->en.function, HCA_DEPRIVED);
	hca_function_fail(func->en.function, "bnxt_en has taken the interrupts away");
}
