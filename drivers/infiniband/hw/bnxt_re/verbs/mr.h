/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_MR_H
#define BNXT_RE_VERBS_MR_H

#include <libhca/region.h>

#include "adapter/mem.h"
#include "adapter/object_list.h"

#define BNXT_RE_MAX_MR_SIZE	BIT_ULL(39)
#define BNXT_RE_MR_PAGE_SIZES	GENMASK(30, 12)

/**
 * struct bnxt_re_mr - a memory region
 * @ibmr: the core's part
 * @max_pages: how many pages a fast registration can take; 0 for any other MR
 * @mem: the page table
 * @region: the memory of a user's MR
 * @hw: the record of its key in the firmware
 */
struct bnxt_re_mr {
	struct ib_mr ibmr;
	u32 max_pages;
	struct bnxt_re_mem mem;
	struct hca_region region;
	struct bnxt_re_object hw;
};

extern const struct ib_device_ops bnxt_re_mr_ops;

int bnxt_re_mr_register(struct ib_pd *ibpd, struct bnxt_re_mr *mr, int access);

static inline struct bnxt_re_mr *to_bnxt_re_mr(struct ib_mr *ibmr)
{
	return container_of(ibmr, struct bnxt_re_mr, ibmr);
}

#endif
