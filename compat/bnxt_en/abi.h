/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * bnxt_en's interface, for kernels whose header packages leave it out. The
 * names are bnxt_en's, because check.c looks each one up in the installed
 * module. Members named "unused" only take up the right space. The BTF_* macros
 * come from generated/bnxt_en.h, which must be included first.
 */
#ifndef HCA_COMPAT_BNXT_EN_ABI_H
#define HCA_COMPAT_BNXT_EN_ABI_H

#include <linux/auxiliary_bus.h>
#include <linux/netdevice.h>

#define BNXT_EN_FLAG_ROCE_CAP		GENMASK(1, 0)
#define BNXT_EN_FLAG_ULP_STOPPED	BIT(3)
#define BNXT_EN_FLAG_VF			BIT(4)
#define BNXT_EN_FLAG_ROCE_VF_RES_MGMT	BIT(5)

/*
 * bnxt_en keeps some facts only in its netdev's private area, whose layout depends
 * on the kernel's configuration. Their places come from the installed module.
 */
#define BNXT_EN_PRIV(netdev, member) \
	READ_ONCE(*(BTF_TYPE_bnxt__##member *)(netdev_priv(netdev) + BTF_OFFSET_bnxt__##member))

/* BNXT_FLAG_VF in the private flags, and BNXT_STATE_FW_RESET_DET in the private state. */
#define BNXT_EN_PRIV_VF			BIT(1)
#define BNXT_EN_PRIV_WAS_RESET		BIT(3)

struct bnxt_en_dev;
struct hwrm_async_event_cmpl;
struct pci_dev;

struct bnxt_msix_entry {
	u32 vector, ring_idx, db_offset;
};

struct bnxt_fw_msg {
	void *msg;
	int msg_len;
	void *resp;
	int resp_max_len, timeout;
};

#ifdef BTF_TYPE_bnxt_ulp_ops__ulp_async_notifier
#define BNXT_EN_PASSES_EVENTS
#endif

#ifdef BTF_TYPE_bnxt_ulp_probe
#define BNXT_EN_BY_NETDEV
#include "abi_netdev.h"
#else
#include "abi_aux.h"
#endif

#endif
