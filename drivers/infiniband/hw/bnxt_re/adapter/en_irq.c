// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Interrupt handlers on the vectors that bnxt_en lends. It may free its whole
 * MSI-X table and allocate another at any time, so each handler is remembered
 * here and installed again on the new table.
 */

#include <linux/bnxt/ulp.h>

#include "adapter/en_irq.h"

static int bnxt_re_en_install_irq(struct bnxt_re_en_irqs *irqs, unsigned int vector)
{
	const struct bnxt_re_en_irq *irq = irqs->handler[vector];
	int err;

	lockdep_assert_held(&irqs->lock);

	err = request_irq(irqs->number[vector], irq->handler, 0, irq->name, irq->data);
	if (err)
		return err;

	irq_set_affinity_and_hint(irqs->number[vector], irq->affinity);
	__set_bit(vector, irqs->requested);
	return 0;
}

static void bnxt_re_en_uninstall_irq(struct bnxt_re_en_irqs *irqs, unsigned int vector)
{
	lockdep_assert_held(&irqs->lock);

	if (!test_bit(vector, irqs->requested))
		return;

	__clear_bit(vector, irqs->requested);
	irq_update_affinity_hint(irqs->number[vector], NULL);
	free_irq(irqs->number[vector], irqs->handler[vector]->data);
}

/**
 * bnxt_re_en_request_irq() - put a handler on a vector
 * @en: the function
 * @vector: an index into @en->vectors
 * @irq: the handler, which the caller keeps until bnxt_re_en_free_irq()
 *
 * While bnxt_en has no MSI-X table, the handler is only remembered.
 *
 * Context: may sleep. Takes @en->irqs.lock.
 * Return: 0, or the error of request_irq().
 */
int bnxt_re_en_request_irq(struct bnxt_re_en *en, unsigned int vector,
			   const struct bnxt_re_en_irq *irq)
{
	struct bnxt_re_en_irqs *irqs = &en->irqs;
	int err;

	guard(mutex)(&irqs->lock);

	irqs->handler[vector] = irq;
	if (irqs->stopped)
		return 0;

	err = bnxt_re_en_install_irq(irqs, vector);
	if (err)
		irqs->handler[vector] = NULL;
	return err;
}

/**
 * bnxt_re_en_free_irq() - take the handler off a vector
 * @en: the function
 * @vector: an index into @en->vectors
 *
 * Context: may sleep. Takes @en->irqs.lock, and waits for a running handler.
 */
void bnxt_re_en_free_irq(struct bnxt_re_en *en, unsigned int vector)
{
	struct bnxt_re_en_irqs *irqs = &en->irqs;

	guard(mutex)(&irqs->lock);

	bnxt_re_en_uninstall_irq(irqs, vector);
	irqs->handler[vector] = NULL;
}

/**
 * bnxt_re_en_irqs_stop() - uninstall all handlers, so that bnxt_en can free its table
 * @en: the function
 *
 * The handlers are remembered for bnxt_re_en_irqs_start().
 *
 * Context: may sleep. Takes @en->irqs.lock, and waits for running handlers.
 */
void bnxt_re_en_irqs_stop(struct bnxt_re_en *en)
{
	struct bnxt_re_en_irqs *irqs = &en->irqs;
	unsigned int vector;

	guard(mutex)(&irqs->lock);

	irqs->stopped = true;
	for_each_set_bit(vector, irqs->requested, BNXT_RE_EN_MAX_VECTORS)
		bnxt_re_en_uninstall_irq(irqs, vector);
}

/**
 * bnxt_re_en_irqs_start() - take over an MSI-X table, and install the handlers on it
 * @en: the function
 * @table: bnxt_en's description of each of the @en->nr_vectors vectors
 *
 * The handlers of a detached device are not installed again.
 *
 * Context: may sleep. The caller holds @en->irqs.lock.
 * Return: 0, or the error of request_irq().
 */
int bnxt_re_en_irqs_start(struct bnxt_re_en *en, const struct bnxt_msix_entry *table)
{
	struct bnxt_re_en_irqs *irqs = &en->irqs;
	unsigned int vector;
	int err;

	lockdep_assert_held(&irqs->lock);

	for (vector = 0; vector < en->nr_vectors; vector++) {
		const struct bnxt_re_en_irq *irq = irqs->handler[vector];

		bnxt_re_en_uninstall_irq(irqs, vector);
		irqs->number[vector] = table[vector].vector;
		en->vectors[vector].ring = table[vector].ring_idx;
		en->vectors[vector].db_offset = table[vector].db_offset;
		if (!irq || hca_detached(en->function))
			continue;

		err = bnxt_re_en_install_irq(irqs, vector);
		if (err)
			return err;
		irq->rearm(irq->data);
	}
	irqs->stopped = false;
	return 0;
}
