/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A user context: the doorbell pages and doorbell records of one process. */
#ifndef ERDMA_VERBS_CONTEXT_H
#define ERDMA_VERBS_CONTEXT_H

#include <rdma/uverbs_ioctl.h>

#include "erdma.h"

/* A context has a doorbell page for each kind of queue. */
enum { ERDMA_MAP_SQ, ERDMA_MAP_RQ, ERDMA_MAP_CQ, ERDMA_MAPS };

/**
 * struct erdma_ucontext - a user context
 * @ibucontext: ib_core's part
 * @dbpages: the pinned pages that hold the context's doorbell records
 * @maps: the mmap entries of its doorbell pages
 * @db_pages: the numbers of those pages, as the reply to ALLOC_DB gave them
 */
struct erdma_ucontext {
	struct ib_ucontext ibucontext;
	struct erdma_dbpages dbpages;
	struct rdma_user_mmap_entry *maps[ERDMA_MAPS];
	u16 db_pages[ERDMA_MAPS];
};

#define to_erdma_ucontext(p)	container_of(p, struct erdma_ucontext, ibucontext)

/* Gives the context of a verb's caller, or NULL for a kernel caller. */
#define erdma_udata_context(udata) \
	rdma_udata_to_drv_context(udata, struct erdma_ucontext, ibucontext)

extern const struct ib_device_ops erdma_context_ops;

#endif
