/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_CONTEXT_H
#define BNXT_RE_VERBS_CONTEXT_H

#include <rdma/uverbs_ioctl.h>

#include "verbs/mmap.h"

/**
 * struct bnxt_re_ucontext - a process's context
 * @ibucontext: the core's part
 * @shared: the page in which the kernel leaves the id of a new address handle
 * @lock: protects @doorbells and @push
 * @doorbells: the context's own doorbell page, or NULL until it needs one
 * @push: its write-combined page, or NULL
 * @any_depth: the provider does not round the sizes of rings up to a power of two
 * @variable_wqes: the provider's send entries vary in size
 * @uses_dbr: the program has asked for a doorbell region, so its provider is a recent one
 */
struct bnxt_re_ucontext {
	struct ib_ucontext ibucontext;
	struct bnxt_re_map *shared;
	struct mutex lock; /* Protects @doorbells and @push. */
	struct bnxt_re_map *doorbells;
	struct bnxt_re_map *push;
	bool any_depth;
	bool variable_wqes;
	bool uses_dbr;
};

extern const struct ib_device_ops bnxt_re_context_ops;

int bnxt_re_context_db_page(struct bnxt_re_ucontext *uctx);
u32 bnxt_re_ring_entries(struct bnxt_re_ucontext *uctx, u32 entries);

static inline struct bnxt_re_ucontext *to_bnxt_re_ucontext(struct ib_ucontext *ibucontext)
{
	return container_of(ibucontext, struct bnxt_re_ucontext, ibucontext);
}

/* Returns the context of a verb's caller, or NULL for a caller in the kernel. */
static inline struct bnxt_re_ucontext *bnxt_re_udata_context(struct ib_udata *udata)
{
	return rdma_udata_to_drv_context(udata, struct bnxt_re_ucontext, ibucontext);
}

#endif
