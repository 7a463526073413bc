/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The PCI function belongs to the Ethernet driver, bnxt_en. It lends this
 * driver interrupt vectors and its firmware channel (HWRM), and passes on the
 * firmware's asynchronous events. These are the services built on that.
 */
#ifndef BNXT_RE_EN_H
#define BNXT_RE_EN_H

#include <linux/interrupt.h>
#include <linux/mutex.h>
#include <linux/netdevice.h>
#include <linux/pci.h>
#include <linux/workqueue.h>

#include <libhca/function.h>

#include "adapter/membership.h"
#include "adapter/settings.h"

/* The command queue needs one vector, and completions need at least one more. */
#define BNXT_RE_EN_MIN_VECTORS	2
#define BNXT_RE_EN_MAX_VECTORS	64

/* Bits of bnxt_en's state word: BNXT_STATE_FW_RESET_DET and BNXT_STATE_FW_FATAL_COND. */
#define BNXT_RE_EN_STATE_WAS_RESET	BIT(3)
#define BNXT_RE_EN_STATE_CRASHED	BIT(6)

/*
 * A planned stop waits for a bring-up or a removal, which need RTNL. Whoever closes
 * the netdev holds RTNL and waits for the stop, so the first wait is bounded.
 */
#define BNXT_RE_EN_SYNC_TIMEOUT	(5 * HZ)

#define BNXT_RE_UNPLUGGED	"the adapter has been unplugged"

struct bnxt_en_dev;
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
 * struct bnxt_re_en_irq - an interrupt handler
 * @handler: the hard interrupt handler
 * @rearm: looks at the ring and arms it again. bnxt_en rebuilds its MSI-X table
 *	when its ring count changes, and an interrupt can be lost meanwhile. This
 *	is called afterwards, in process context, while @handler may be running.
 * @data: the argument of @handler and @rearm
 * @name: the name in /proc/interrupts
 * @affinity: the CPUs to interrupt, or NULL
 */
struct bnxt_re_en_irq {
	irq_handler_t handler;
	void (*rearm)(void *data);
	void *data;
	const char *name;
	const struct cpumask *affinity;
};

/**
 * struct bnxt_re_en_irqs - the interrupts of a function, indexed by vector
 * @lock: protects the other members, and changes to the function's vectors
 * @stopped: bnxt_en has no MSI-X table at the moment
 * @number: Linux's interrupt number of each vector
 * @handler: the handler that the driver wants on each vector, or NULL
 * @requested: the vectors whose handler is installed with request_irq()
 */
struct bnxt_re_en_irqs {
	struct mutex lock; /* Protects this struct, and changes to the vectors. */
	bool stopped;
	unsigned int number[BNXT_RE_EN_MAX_VECTORS];
	const struct bnxt_re_en_irq *handler[BNXT_RE_EN_MAX_VECTORS];
	DECLARE_BITMAP(requested, BNXT_RE_EN_MAX_VECTORS);
};

/**
 * struct bnxt_re_en_events - the firmware's asynchronous events, one bit for each id
 * @subscribed: the events that are wanted; bnxt_en reads this word in place
 * @pending: the events that @work has yet to deliver
 * @work: delivers events in process context
 * @lock: protects @listener, and is held while that handles an event
 * @listener: the device that gets the events, or NULL
 */
struct bnxt_re_en_events {
	unsigned long subscribed;
	unsigned long pending;
	struct work_struct work;
	struct mutex lock; /* Protects listener. Commands are sent under it. */
	struct bnxt_re_dev *listener;
};

/**
 * struct bnxt_re_en - a PCI function that bnxt_en offers for RDMA
 * @pdev: the function, which bnxt_en has enabled and made a bus master
 * @netdev: its Ethernet port
 * @function: libhca's state machine, which makes and removes its RDMA devices
 * @settings: what each of those devices starts with
 * @chip: the chip number, as HWRM_VER_GET reports it
 * @stats_size: the bytes that the adapter writes for a statistics context
 * @stats_blocks: how many such contexts bnxt_en has reserved for RoCE, if it tells
 * @l2_db_size: the bytes at the start of BAR 2 that bnxt_en maps uncached
 * @is_vf: the function is a virtual one
 * @fw_sizes_vfs: the firmware itself shares out RoCE resources among the VFs
 * @nr_vectors: the number of vectors that bnxt_en lends
 * @vectors: the ring of each vector
 * @edev: bnxt_en's handle for the function
 * @registered: the driver's callbacks are registered with bnxt_en
 * @firmware_lost: the firmware will have been reset when bnxt_en next starts
 *	the function, which is not so after a planned stop
 * @irqs: the interrupt handlers
 * @events: the asynchronous events
 * @bond: the part that the function has in a bond
 *
 * This outlasts each RDMA device of the function. A device may read the members
 * from @pdev to @vectors without a lock, and writes only @settings.
 */
struct bnxt_re_en {
	struct pci_dev *pdev;
	struct net_device *netdev;
	struct hca_function *function;
	struct bnxt_re_settings settings;
	u16 chip;
	u16 stats_size;
	u16 stats_blocks;
	u32 l2_db_size;
	bool is_vf;
	bool fw_sizes_vfs;
	unsigned int nr_vectors;
	struct bnxt_re_en_vector vectors[BNXT_RE_EN_MAX_VECTORS];

	struct bnxt_en_dev *edev;
	bool registered;
	bool firmware_lost;
	struct bnxt_re_en_irqs irqs;
	struct bnxt_re_en_events events;
	struct bnxt_re_membership bond;
};

int bnxt_re_en_hwrm(struct bnxt_re_en *en, void *req, size_t req_len,
		    void *resp, size_t resp_len, unsigned int timeout_ms);
void bnxt_re_en_events_init(struct bnxt_re_en *en);
void bnxt_re_en_events_exit(struct bnxt_re_en *en);
void bnxt_re_en_queue_event(struct bnxt_re_en *en, unsigned int id);
void bnxt_re_en_listen(struct bnxt_re_en *en, struct bnxt_re_dev *dev);
void bnxt_re_en_subscribe(struct bnxt_re_en *en, unsigned long events);

#endif
