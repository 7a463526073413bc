/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Between en.c, which tells libhca what bnxt_en does, and the one file that
 * speaks this kernel's bnxt_en: en_aux.c or en_netdev.c.
 */
#ifndef BNXT_RE_EN_CORE_H
#define BNXT_RE_EN_CORE_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "en.h"

/* Outside a kernel tree, the build has looked at the installed bnxt_en. */
#ifdef HCA_VERSION
#include <generated/bnxt_en.h>
#endif

#ifdef BNXT_EN_CARRIED
#include <bnxt_en/abi.h>
#else
#include <linux/bnxt/ulp.h>
#define BNXT_EN_PASSES_EVENTS
#endif

/* Bits of bnxt_en's state word: firmware has been reset, or has crashed. */
#define EN_STATE_WAS_RESET	BIT(3)
#define EN_STATE_CRASHED	BIT(6)

/* Only in the first case does firmware still answer. */
enum en_halt {
	EN_HALT_PLANNED,
	EN_HALT_FIRMWARE,
	EN_HALT_PCI_ERROR,
};

/**
 * struct en_func - a function that bnxt_en offers
 * @en: the driver's view
 * @edev: bnxt_en's view
 * @joined: registered with bnxt_en; for a bring-up, or when none can come
 * @firmware_lost: the next start follows a reset, which not every start does
 * @irq_lock: guards the next four
 * @irqs_gone: bnxt_en has no MSI-X table at the moment
 * @irq: Linux's number for each vector
 * @handler: what the driver has asked for on each
 * @requested: the vectors on which that is in force
 * @subscribed: event ids; bnxt_en reads this word in place
 * @pending: the events that @event_work has yet to deliver
 * @event_work: delivers them
 * @listener_lock: guards @listener, and is held while it takes an event
 * @listener: the device that takes them
 */
struct en_func {
	struct bnxt_re_en en;
	struct bnxt_en_dev *edev;

	bool joined;
	bool firmware_lost;

	struct mutex irq_lock; /* see above */
	bool irqs_gone;
	unsigned int irq[BNXT_RE_EN_MAX_VECTORS];
	const struct bnxt_re_en_irq *handler[BNXT_RE_EN_MAX_VECTORS];
	DECLARE_BITMAP(requested, BNXT_RE_EN_MAX_VECTORS);

	unsigned long subscribed;
	unsigned long pending;
	struct work_struct event_work;
	struct mutex listener_lock; /* Commands are sent under it. */
	struct bnxt_re_dev *listener;
};

static inline struct en_func *to_en_func(struct bnxt_re_en *en)
{
	return container_of(en, struct en_func, en);
}

/* en.c */
int en_func_init(struct en_func *func, struct bnxt_en_dev *edev);
void en_func_start(struct en_func *func);
void en_func_halt(struct en_func *func, enum en_halt cause);
enum en_halt en_func_diagnose(struct en_func *func, unsigned long en_state);
void en_func_finish(struct en_func *func);
void en_func_event(void *handle, struct hwrm_async_event_cmpl *event);

/* en_irq.c */
int en_irqs_adopt(struct en_func *func, const struct bnxt_msix_entry *table);
void en_irqs_stop(void *handle);
void en_irqs_restart(void *handle, struct bnxt_msix_entry *table);

/* en_aux.c or en_netdev.c. en_join() begins every bring-up, en_leave() comes once. */
int en_join(struct en_func *func);
void en_leave(struct en_func *func);
int en_send(struct en_func *func, struct bnxt_fw_msg *msg);
void en_subscribe(struct en_func *func, unsigned int highest);

#endif
