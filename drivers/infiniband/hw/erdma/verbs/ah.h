/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An address handle of a RoCE device. */
#ifndef ERDMA_VERBS_AH_H
#define ERDMA_VERBS_AH_H

#include <libhca/gsi.h>

#include "erdma.h"

/**
 * struct erdma_ah - an address handle
 * @base: the part that ib_core and libhca use
 * @ahn: its number
 */
struct erdma_ah {
	struct hca_ah base;
	u32 ahn;
};

#define to_erdma_ah(p)		container_of(p, struct erdma_ah, base.ibah)

extern const struct ib_device_ops erdma_ah_ops;

void erdma_av_encode(struct erdma_av *av, const struct rdma_ah_attr *attr,
		     u16 source_port);
int erdma_ahs_up(struct ib_device *ibdev);
void erdma_ahs_down(struct ib_device *ibdev);

#endif
