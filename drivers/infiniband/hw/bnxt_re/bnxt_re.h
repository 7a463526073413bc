/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The device, which every layer of the driver shares. */
#ifndef BNXT_RE_H
#define BNXT_RE_H

#include <linux/bitfield.h>
#include <rdma/ib_verbs.h>

#include <libhca/objtable.h>

#include "adapter/caps.h"
#include "adapter/cmd.h"
#include "adapter/en.h"
#include "adapter/events.h"
#include "adapter/lag.h"
#include "adapter/object_list.h"
#include "adapter/pacing.h"

/* The log names the PCI function's driver, which is bnxt_en, so ours is added. */
#define BNXT_RE_LOG "bnxt_re: "

/* The generations of chips, by Broadcom's names for them. */
enum bnxt_re_gen {
	BNXT_RE_P4,
	BNXT_RE_P5,
	BNXT_RE_P7,
};

/**
 * struct bnxt_re_dev - an RDMA device; a recovery replaces it with a new one
 * @ibdev: the core's part
 * @db: the kernel's doorbell register
 * @throttle: 0 without pacing, else 65536 times the share of doorbells that take the slow
 *	path; it may also have BNXT_RE_THROTTLE_DROP
 * @pacing: keeps the adapter's doorbell FIFO from overflowing
 * @en: the PCI function, as bnxt_en lends it
 * @function: the state machine of that function
 * @journal: records its commands and events
 * @events: the dispatch table, by which the adapter services call upwards
 * @p4: the hooks for P4 chips; NULL on any other chip
 * @gen: the chip's generation
 * @role: the function's role in a bond when the device was made
 * @lag: what the firmware knows of a leader's bond
 * @fw_hold: HCA_HELD while RoCE may be running in the firmware
 * @hwrm_silent: an HWRM message has timed out, so none is sent until a reclaim
 * @regs: the registers of the command queue and of the doorbell FIFO
 * @hwrm_version: of the HWRM interface, in four parts of 16 bits
 * @fw_version: of the RoCE firmware
 * @caps: what the adapter offers
 * @cmdq: the command queue to the RoCE firmware
 * @kernel_db_offset: where the kernel's doorbell page lies in the doorbell BAR
 * @user_db_offset: where the other doorbell pages begin in that BAR
 * @db_pages: the numbers of those pages
 * @objects: the objects that exist in the firmware
 * @pds: the numbers of the PDs
 * @qps: finds a QP by its number
 * @sources: finds a CQ or SRQ by the handle that its notifications carry
 * @source_handles: finds that handle by the firmware's id of the CQ or SRQ
 * @handles: the last handle that was given to a kernel QP or to a key
 * @gid_lock: protects the entries of @gids
 * @gids: the GID table, of @caps.gids entries
 * @gids_overflowed: an address waits for a free entry of @gids. @gid_lock protects it.
 * @gid_rescan: asks ib_core to add the GIDs that are missing
 * @gid_rescan_s: the seconds for which that has waited for the default GID, or 0
 * @gid_linger: the entries of @gids that outlast a bond's failover; NULL but for a leader
 * @priority_tags: follows DCB on behalf of the GIDs, or is NULL
 * @counters: the adapter's counters
 * @p4_context: the context memory of a P4 physical function, or NULL
 * @nqs: a notification queue for each completion vector
 * @sniffer: the state of the sniffer flow, in bits that verbs/sniffer.c defines
 * @cq_resizes: how many times a CQ has been resized
 * @debugfs: the device's files in debugfs
 * @debugfs_qps: the directory there that has a file for each QP
 * @answers: the firmware's own words, from which @caps is made
 * @board_id: the adapter's part number
 */
struct bnxt_re_dev {
	struct ib_device ibdev;

	/* Posting and polling read these two, so they share a cache line. */
	void __iomem *db;
	unsigned long throttle;

	struct bnxt_re_pacing pacing;
	struct bnxt_re_en *en;
	struct hca_function *function;
	struct hca_journal *journal;
	struct bnxt_re_event_ops events;
	const struct bnxt_re_p4_hooks *p4;
	enum bnxt_re_gen gen;
	enum bnxt_re_role role;
	struct bnxt_re_lag lag;
	hca_hold_t fw_hold;
	bool hwrm_silent;
	void __iomem *regs;
	u64 hwrm_version;
	u8 fw_version[4];
	struct bnxt_re_caps caps;
	struct bnxt_re_cmdq cmdq;

	u32 kernel_db_offset;
	u32 user_db_offset;
	struct hca_ids db_pages;

	struct bnxt_re_object_list objects;
	struct hca_ids pds;
	struct hca_objtable qps;
	struct hca_objtable sources;
	struct xarray source_handles;
	atomic_long_t handles;

	struct mutex gid_lock; /* Protects the entries of @gids. */
	struct bnxt_re_gid *gids;
	bool gids_overflowed;
	struct delayed_work gid_rescan;
	unsigned int gid_rescan_s;
	struct bnxt_re_gid_linger *gid_linger;
	struct bnxt_re_priority_tags *priority_tags;

	struct bnxt_re_counters *counters;
	struct bnxt_re_p4_context *p4_context;
	struct bnxt_re_eq *nqs;

	unsigned long sniffer;
	atomic_t cq_resizes;
	struct bnxt_re_debugfs *debugfs;
	struct dentry *debugfs_qps;
	struct bnxt_re_answers answers;
	char board_id[32];
};

static inline struct bnxt_re_dev *to_bnxt_re_dev(struct ib_device *ibdev)
{
	return container_of(ibdev, struct bnxt_re_dev, ibdev);
}

static inline struct bnxt_re_dev *bnxt_re_slots_dev(struct hca_cmdslots *slots)
{
	return container_of(slots, struct bnxt_re_dev, cmdq.slots);
}

#endif
