/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_PD_H
#define BNXT_RE_VERBS_PD_H

#include <rdma/ib_verbs.h>

#include <libhca/hold.h>

/**
 * struct bnxt_re_pd - a protection domain
 * @ibpd: the core's part
 * @id: its number
 * @hold: the adapter's hold on the objects of this PD that have been freed
 * @fence: what the QPs of a kernel PD need on a P4 chip, or NULL
 * @windows_lock: protects @windows, and is held around the commands that depend on it
 * @windows: how many memory windows the PD has
 */
struct bnxt_re_pd {
	struct ib_pd ibpd;
	u32 id;
	hca_hold_t hold;
	struct bnxt_re_p4_fence *fence;
	struct mutex windows_lock; /* Protects @windows. */
	u32 windows;
};

extern const struct ib_device_ops bnxt_re_pd_ops;

void bnxt_re_pd_hold(struct ib_pd *ibpd, hca_hold_t hold);

static inline struct bnxt_re_pd *to_bnxt_re_pd(struct ib_pd *ibpd)
{
	return container_of(ibpd, struct bnxt_re_pd, ibpd);
}

#endif
