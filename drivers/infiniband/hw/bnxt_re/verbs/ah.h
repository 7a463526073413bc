/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_AH_H
#define BNXT_RE_VERBS_AH_H

#include <libhca/gsi.h>

#include "adapter/object_list.h"

/**
 * struct bnxt_re_ah - an address handle
 * @base: the core's part, and the attributes
 * @hw: the record in the firmware
 */
struct bnxt_re_ah {
	struct hca_ah base;
	struct bnxt_re_object hw;
};

extern const struct ib_device_ops bnxt_re_ah_ops;

static inline struct bnxt_re_ah *to_bnxt_re_ah(struct ib_ah *ibah)
{
	return container_of(ibah, struct bnxt_re_ah, base.ibah);
}

#endif
