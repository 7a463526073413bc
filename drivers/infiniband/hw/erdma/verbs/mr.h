/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A memory region. */
#ifndef ERDMA_VERBS_MR_H
#define ERDMA_VERBS_MR_H

#include <libhca/pagelist.h>
#include <libhca/region.h>

#include "erdma.h"

/**
 * struct erdma_mr - a memory region
 * @ibmr: ib_core's part
 * @max_pages: how many adapter pages a fast registration can map, or 0 for other MRs
 * @table: the page table, if the pages do not fit into the command
 * @region: the memory behind a user's MR
 */
struct erdma_mr {
	struct ib_mr ibmr;
	u32 max_pages;
	struct hca_table table;
	struct hca_region region;
};

#define to_erdma_mr(p)		container_of(p, struct erdma_mr, ibmr)

/* Translates IB_ACCESS_* flags into the adapter's. */
static inline u32 erdma_access(int access)
{
	u32 rights = ERDMA_ACCESS_LOCAL_READ;

	if (access & IB_ACCESS_LOCAL_WRITE)
		rights |= ERDMA_ACCESS_LOCAL_WRITE;
	if (access & IB_ACCESS_REMOTE_WRITE)
		rights |= ERDMA_ACCESS_REMOTE_WRITE;
	if (access & IB_ACCESS_REMOTE_READ)
		rights |= ERDMA_ACCESS_REMOTE_READ;
	if (access & IB_ACCESS_REMOTE_ATOMIC)
		rights |= ERDMA_ACCESS_REMOTE_ATOMIC;
	return rights;
}

extern const struct ib_device_ops erdma_mr_ops;

#endif
