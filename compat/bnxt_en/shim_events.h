/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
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
	bool was_reset = READ_ONCE(bnxt_en_priv(en->netdev)->state) & BNXT_RE_EN_STATE_WAS_RESET;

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

#undef bnxt_register_dev
#define bnxt_ulp_ops		compat_ulp_ops
#define bnxt_register_dev	compat_ulp_register

/* No event would reach the driver, so the firmware is not asked for any. */
static inline void compat_ulp_ignore_events(struct bnxt_en_dev *edev, unsigned long *ids,
					    u16 highest)
{
}

#define bnxt_register_async_events compat_ulp_ignore_events
