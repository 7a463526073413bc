/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Stands in for the kernel's header of this name, where that is missing or
 * describes another bnxt_en than the installed one. abi.h declares what the
 * installed module offers, and the shims here give that the newest form.
 */
#ifndef HCA_COMPAT_BNXT_ULP_H
#define HCA_COMPAT_BNXT_ULP_H

#include <generated/bnxt_en.h>

#include <bnxt_en/abi.h>

#if defined(BNXT_EN_BY_NETDEV)

/* This bnxt_en is called through a table. netdev.c does the rest of the binding. */
static inline int bnxt_send_msg(struct bnxt_en_dev *edev, struct bnxt_fw_msg *msg)
{
	return edev->en_ops->bnxt_send_fw_msg(edev, BNXT_EN_ROCE, msg);
}

static inline void bnxt_register_async_events(struct bnxt_en_dev *edev, unsigned long *ids,
					      u16 highest)
{
	edev->en_ops->bnxt_register_fw_async_events(edev, BNXT_EN_ROCE, ids, highest);
}

#elif !defined(BNXT_EN_PASSES_EVENTS)

/*
 * This bnxt_en is on the auxiliary bus, but passes no events on, and does not
 * say why it stops the interrupts. The driver's table of callbacks keeps the
 * newest form, and bnxt_en is given another that adapts it.
 */
#include "adapter/en.h"

struct compat_ulp_ops {
	void (*ulp_async_notifier)(void *handle, struct hwrm_async_event_cmpl *event);
	void (*ulp_irq_stop)(void *handle, bool firmware_was_reset);
	void (*ulp_irq_restart)(void *handle, struct bnxt_msix_entry *table);
};

/* The driver has one table for all functions, and registers it from one source file. */
static const struct compat_ulp_ops *compat_ulp_driver __maybe_unused;

/* The bit must be read here, because bnxt_en clears it before it suspends the driver. */
static inline void compat_ulp_irq_stop(void *handle)
{
	struct bnxt_re_en *en = handle;
	bool was_reset = BNXT_EN_PRIV(en->netdev, state) & BNXT_EN_PRIV_WAS_RESET;

	compat_ulp_driver->ulp_irq_stop(handle, was_reset);
}

static inline void compat_ulp_irq_restart(void *handle, struct bnxt_msix_entry *table)
{
	compat_ulp_driver->ulp_irq_restart(handle, table);
}

static inline int compat_ulp_register(struct bnxt_en_dev *edev, const struct compat_ulp_ops *ops,
				      struct bnxt_re_en *handle)
{
	static struct bnxt_ulp_ops adapters = {
		.ulp_irq_stop = compat_ulp_irq_stop,
		.ulp_irq_restart = compat_ulp_irq_restart,
	};

	compat_ulp_driver = ops;
	return bnxt_register_dev(edev, &adapters, handle);
}

#define bnxt_ulp_ops		compat_ulp_ops
#define bnxt_register_dev	compat_ulp_register

/* No event would reach the driver, so the firmware is not asked for any. */
static inline void bnxt_register_async_events(struct bnxt_en_dev *edev, unsigned long *ids,
					      u16 highest)
{
}

#endif

#endif
