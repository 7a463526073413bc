/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A protection domain. */
#ifndef ERDMA_VERBS_PD_H
#define ERDMA_VERBS_PD_H

#include "erdma.h"

/**
 * struct erdma_pd - a protection domain
 * @ibpd: ib_core's part
 * @pdn: its number
 * @hold: set if the adapter may still have an object of this PD that has been freed
 */
struct erdma_pd {
	struct ib_pd ibpd;
	u32 pdn;
	hca_hold_t hold;
};

#define to_erdma_pd(p)		container_of(p, struct erdma_pd, ibpd)

extern const struct ib_device_ops erdma_pd_ops;

void erdma_pd_hold(struct ib_pd *ibpd, hca_hold_t hold);

#endif
