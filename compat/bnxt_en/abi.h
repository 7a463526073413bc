/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * bnxt_en's interface, for kernels whose header packages leave it out. The structs
 * and prototypes come from the installed module: describe.py writes those that
 * check.c lists into generated/bnxt_en.h. This file adds the constants, which BTF
 * does not hold, and tells the generations of bnxt_en apart.
 */
#ifndef HCA_COMPAT_BNXT_EN_ABI_H
#define HCA_COMPAT_BNXT_EN_ABI_H

#include <linux/pci.h>

#include <generated/bnxt_en.h>

struct hwrm_async_event_cmpl;

#define BNXT_EN_FLAG_ROCE_CAP		GENMASK(1, 0)
#define BNXT_EN_FLAG_ULP_STOPPED	BIT(3)
#define BNXT_EN_FLAG_VF			BIT(4)
#define BNXT_EN_FLAG_ROCE_VF_RES_MGMT	BIT(5)

/* An older bnxt_en keeps some facts only in its netdev's private area. */
static inline const struct bnxt *bnxt_en_priv(const struct net_device *netdev)
{
	return netdev_priv(netdev);
}

/* This is BNXT_FLAG_VF in the private flags. */
#define BNXT_EN_PRIV_VF			BIT(1)

#ifdef BTF_HAS_bnxt_ulp_probe

/* Functions are found through their netdevs, and each call names a client by its number. */
#define BNXT_EN_BY_NETDEV
#define BNXT_EN_ROCE			0

#else

/* Since the rework of its vectors, bnxt_en locks the netdev itself while a driver registers. */
#ifndef BTF_HAS_bnxt_en_dev__ulp_num_msix_vec
#define BNXT_EN_NEEDS_RTNL
#endif

/* The callback that passes events on came together with the reason for stopping interrupts. */
#ifndef BTF_HAS_bnxt_ulp_ops__ulp_async_notifier
#define BNXT_EN_KEEPS_EVENTS
#endif

#endif

#endif
