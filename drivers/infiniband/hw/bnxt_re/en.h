/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The PCI function belongs to bnxt_en, which lends us interrupt vectors and
 * its firmware channel (HWRM). This is all that the driver sees of it, and it
 * is the same on every kernel.
 */
#ifndef BNXT_RE_EN_H
#define BNXT_RE_EN_H

#include <linux/interrupt.h>
#include <linux/netdevice.h>
#include <linux/pci.h>

#include <libhca/function.h>

#include "adapter/settings.h"

#define BNXT_RE_EN_MIN_VECTORS	2
#define BNXT_RE_EN_MAX_VECTORS	64

struct bnxt_re_dev;

/**
 * struct bnxt_re_en_vector - the ring that belongs to an interrupt vector
 * @ring: its logical id, for HWRM_RING_ALLOC
 * @db_offset: its doorbell, in bytes from the start of BAR 2
 */
struct bnxt_re_en_vector {
	u32 ring;
	u32 db_offset;
};

/**
 * struct bnxt_re_en - one function; constant while it has a device
 * @pdev: the function, enabled and mastering the bus; map its BARs as needed
 * @netdev: its Ethernet port
 * @function: makes and removes its RDMA devices
 * @settings: what each of them starts with; the one part that changes
 * @chip: chip number, as HWRM_VER_GET reports it
 * @stats_size: bytes that the adapter writes for a statistics context
 * @l2_db_size: bytes at the start of BAR 2 that bnxt_en maps uncached
 * @is_vf: a virtual function
 * @fw_sizes_vfs: firmware shares out RoCE resources among the VFs itself
 * @nr_vectors: at least BNXT_RE_EN_MIN_VECTORS, however few CPUs there are
 * @vectors: what goes with each
 */
struct bnxt_re_en {
	struct pci_dev *pdev;
	struct net_device *netdev;
	struct hca_function *function;
	struct bnxt_re_settings settings;
	u16 chip;
	u16 stats_size;
	u32 l2_db_size;
	bool is_vf;
	bool fw_sizes_vfs;
	unsigned int nr_vectors;
	struct bnxt_re_en_vector vectors[BNXT_RE_EN_MAX_VECTORS];
};

/**
 * struct bnxt_re_en_irq - a handler, which the caller keeps until it frees it
 * @handler: the hard interrupt handler; it gets @data
 * @rearm: bnxt_en rebuilds its MSI-X table when its ring count changes, and
 *	an interrupt can be lost meanwhile. Called afterwards, in process context,
 *	to look at the ring and arm it again; @handler may be running.
 * @data: argument of both
 * @name: for /proc/interrupts
 * @affinity: CPUs to interrupt, or NULL
 */
struct bnxt_re_en_irq {
	irq_handler_t handler;
	void (*rearm)(void *data);
	void *data;
	const char *name;
	const struct cpumask *affinity;
};

/* Services. All may sleep, and only bnxt_re_en_join() takes RTNL. */

/* For module_init() and module_exit(). Functions are added in the background. */
int bnxt_re_en_init(void);
void bnxt_re_en_exit(void);

/* Fills in what bnxt_en lends. It begins each bring-up, and logs why it fails. */
int bnxt_re_en_join(struct bnxt_re_en *en);

/* Passes events to @dev from now on, or to nobody. It waits for one that is under way. */
void bnxt_re_en_listen(struct bnxt_re_en *en, struct bnxt_re_dev *dev);

/*
 * Send one HWRM request, header filled in, and wait for the reply. A
 * @timeout_ms of 0 is the usual 500. Returns 0 or an errno; -ENODEV, at once,
 * when the device is detached.
 */
int bnxt_re_en_hwrm(struct bnxt_re_en *en, void *req, size_t req_len,
		    void *resp, size_t resp_len, unsigned int timeout_ms);

/* @vector is an index into en->vectors. Freeing waits for the handler. */
int bnxt_re_en_request_irq(struct bnxt_re_en *en, unsigned int vector,
			   const struct bnxt_re_en_irq *irq);
void bnxt_re_en_free_irq(struct bnxt_re_en *en, unsigned int vector);

/*
 * Ask firmware for the asynchronous events whose ids are the bits of @events;
 * 0 ends them. Does nothing where bnxt_en passes no events on.
 */
void bnxt_re_en_subscribe(struct bnxt_re_en *en, unsigned long events);

#endif
