/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the driver does when bnxt_en offers, stops, restarts or withdraws a function. */
#ifndef BNXT_RE_EN_FUNCTION_H
#define BNXT_RE_EN_FUNCTION_H

#include "adapter/en.h"

struct bnxt_msix_entry;
struct hwrm_async_event_cmpl;

/**
 * enum bnxt_re_en_stop_cause - why bnxt_en stops a function
 * @BNXT_RE_EN_STOP_PLANNED: for a suspend or a planned reset; the firmware still answers
 * @BNXT_RE_EN_STOP_FIRMWARE: the firmware has crashed, or has been reset already
 * @BNXT_RE_EN_STOP_PCI_ERROR: the PCI core has reported an error
 */
enum bnxt_re_en_stop_cause {
	BNXT_RE_EN_STOP_PLANNED,
	BNXT_RE_EN_STOP_FIRMWARE,
	BNXT_RE_EN_STOP_PCI_ERROR,
};

int bnxt_re_en_setup(struct bnxt_re_en *en, struct bnxt_en_dev *edev,
		     const struct hca_function_ops *ops);
void bnxt_re_en_unbind(struct bnxt_re_en *en);
void bnxt_re_en_cleanup(struct bnxt_re_en *en);

void bnxt_re_en_start(struct bnxt_re_en *en);
enum bnxt_re_en_stop_cause bnxt_re_en_stop_cause(struct bnxt_re_en *en, unsigned long state);
void bnxt_re_en_stop(struct bnxt_re_en *en, enum bnxt_re_en_stop_cause cause);

int bnxt_re_en_check_registration(struct bnxt_re_en *en, int err);
void bnxt_re_en_vectors_changed(struct bnxt_re_en *en, const struct bnxt_msix_entry *table);
void bnxt_re_en_async_event(void *handle, struct hwrm_async_event_cmpl *event);

#endif
