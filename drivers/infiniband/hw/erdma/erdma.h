/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The device structure, which every layer above hw/ shares. */
#ifndef ERDMA_ERDMA_H
#define ERDMA_ERDMA_H

#include <linux/bitfield.h>
#include <linux/llist.h>
#include <linux/pci.h>
#include <rdma/ib_verbs.h>

#include <libhca/objtable.h>
#include <libhca/sampler.h>

#include "adapter/caps.h"
#include "adapter/cmd.h"
#include "adapter/eq.h"
#include "adapter/events.h"
#include "adapter/mtu.h"
#include "hw/cmd.h"
#include "hw/regs.h"

struct erdma_gsi;
struct erdma_iwarp_hooks;

/**
 * struct erdma_stats - the adapter's counters
 * @sampler: fetches them by command, and limits how long a reader waits
 * @values: the counters in the firmware's last answer
 * @manual_connects: how often the driver has refused to start an iWARP QP without rdma_cm
 */
struct erdma_stats {
	struct hca_sampler sampler;
	u64 values[ERDMA_STATS_COUNT];
	atomic64_t manual_connects;
};

/**
 * struct erdma_cm - the iWARP connection manager, which only an iWARP port uses
 * @lock: serialises all work on connections
 * @conns: every listener and connection, by its id
 * @next_id: where the search for a free id starts
 * @wq: runs the connections' state machines and @netdev_work
 * @notifier: notices when the netdev gets another network namespace or master
 * @netdev_work: adapts the connections to such a change
 * @top: the netdev that ib_core has for the port, and keeps a reference to. RTNL
 *	protects it.
 * @ifindex: the index of the netdev that has the port's addresses
 */
struct erdma_cm {
	struct mutex lock; /* Protects @conns, every connection, and erdma_qp.conn. */
	struct xarray conns;
	u32 next_id;
	struct workqueue_struct *wq;
	struct notifier_block notifier;
	struct work_struct netdev_work;
	struct net_device *top;
	int ifindex;
};

/**
 * struct erdma_deferred_ahs - address handles whose owners could not wait for the firmware
 * @list: a struct erdma_deferred_ah for each handle
 * @work: destroys the handles on @list
 */
struct erdma_deferred_ahs {
	struct llist_head list;
	struct work_struct work;
};

/**
 * struct erdma_dev - an RDMA device, which lasts from the adapter's start to its reset
 * @ibdev: ib_core's part
 * @pdev: the PCI function
 * @bar: its registers and doorbells
 * @netdev: the paired netdev, with a reference; NULL until the adapter has named it
 * @hardware_version: the version register, in host byte order
 * @function: libhca's state of the PCI function, which outlives this device
 * @journal: libhca's record of commands and events
 * @doorbells_off: the device is being stopped or has failed, so no doorbell may be rung
 * @roce: the adapter runs RoCEv2 rather than iWARP
 * @compat_mode: the adapter runs iWARP, but the device presents itself as RoCEv2
 * @caps: what the adapter offers
 * @mtu: keeps the adapter's MTU equal to the netdev's
 * @events: the table through which the event queues report to the layers above
 * @iwarp: the table through which the verbs reach iwarp/ or compat_mode/, or NULL
 *	if the adapter runs RoCEv2
 * @db_pool: the doorbell records of kernel queues
 * @cmdq: the command queue
 * @aeq: the asynchronous event queue
 * @ceqs: a completion event queue for each completion vector
 * @qps: the QPs by number
 * @cqs: the CQs by number
 * @pdns: the PD numbers in use
 * @mrns: the MR numbers in use
 * @ahns: the address handle numbers in use
 * @deferred_ahs: address handles that remain to be destroyed
 * @stale_gids: the GID entries that the firmware has refused to delete. The
 *	lock of ib_core's GID table protects them.
 * @stats: the adapter's counters
 * @cm: the iWARP connection manager
 * @gsi: the software QP 1 of compat_mode, while it exists
 * @debugfs: the directory of the firmware report
 *
 * Locks nest in this order: erdma_cm.lock, erdma_qp.modify_lock, the lock of a
 * CQ or of a work queue, and the locks of the command queue.
 */
struct erdma_dev {
	struct ib_device ibdev;
	struct pci_dev *pdev;
	void __iomem *bar;
	struct net_device *netdev;
	u32 hardware_version;
	struct hca_function *function;
	struct hca_journal *journal;
	bool doorbells_off;
	bool roce;
	bool compat_mode;
	struct erdma_caps caps;
	struct erdma_mtu mtu;
	struct erdma_event_ops events;
	const struct erdma_iwarp_hooks *iwarp;

	struct dma_pool *db_pool;
	struct erdma_cmdq cmdq;
	struct erdma_eq aeq;
	struct erdma_eq *ceqs;

	struct hca_objtable qps;
	struct hca_objtable cqs;
	struct hca_ids pdns;
	struct hca_ids mrns;
	struct hca_ids ahns;
	struct erdma_deferred_ahs deferred_ahs;
	DECLARE_BITMAP(stale_gids, ERDMA_MAX_GIDS);

	struct erdma_stats stats;
	struct erdma_cm cm;
	struct erdma_gsi *gsi;
	struct dentry *debugfs;
};

static inline struct erdma_dev *to_erdma_dev(struct ib_device *ibdev)
{
	return container_of(ibdev, struct erdma_dev, ibdev);
}

/* Tells whether consumers see a RoCEv2 port, whatever the adapter runs. */
static inline bool erdma_has_roce_port(const struct erdma_dev *dev)
{
	return dev->roce || dev->compat_mode;
}

#endif
