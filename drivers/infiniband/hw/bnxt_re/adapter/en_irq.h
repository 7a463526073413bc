/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Interrupt handlers on the vectors that bnxt_en lends. */
#ifndef BNXT_RE_EN_IRQ_H
#define BNXT_RE_EN_IRQ_H

#include "adapter/en.h"

struct bnxt_msix_entry;

int bnxt_re_en_request_irq(struct bnxt_re_en *en, unsigned int vector,
			   const struct bnxt_re_en_irq *irq);
void bnxt_re_en_free_irq(struct bnxt_re_en *en, unsigned int vector);
void bnxt_re_en_irqs_stop(struct bnxt_re_en *en);
int bnxt_re_en_irqs_start(struct bnxt_re_en *en, const struct bnxt_msix_entry *table);

#endif
