/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What posting a send and posting a receive have in common. */
#ifndef ERDMA_DATAPATH_POST_H
#define ERDMA_DATAPATH_POST_H

#include "verbs/qp.h"

static inline void erdma_put_sge(struct erdma_sge *to, u64 addr, u32 length, u32 key)
{
	to->addr = cpu_to_le64(addr);
	to->length = cpu_to_le32(length);
	to->key = cpu_to_le32(key);
}

/* Records which request lies at @slot of the ring, for its completion. */
static __always_inline void erdma_wq_log(struct hca_wr *entry, u32 index, u32 slot, u64 wr_id)
{
	entry->wr_id = wr_id;
	entry->slot = slot;
	hca_wr_publish(entry, index);
}

/* Returns the doorbell that tells the adapter the producer index @prod. */
static __always_inline u64 erdma_wq_doorbell(const struct erdma_wq *wq, u32 prod)
{
	return (wq->hdr & ERDMA_SQE_QPN) | FIELD_PREP(ERDMA_WQ_DB_INDEX, prod);
}

static_assert(ERDMA_SQE_QPN == ERDMA_WQ_DB_QPN);

#endif
