/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the adapter offers, and the limits that the driver adds. */
#ifndef BNXT_RE_ADAPTER_CAPS_H
#define BNXT_RE_ADAPTER_CAPS_H

#include "hw/hwrm.h"
#include "hw/objects.h"

/* The firmware does not know PDs as objects, so their number is our choice. */
#define BNXT_RE_PDS		SZ_64K

#define BNXT_RE_MAX_GIDS	256

/*
 * Every QP and CQ can report an error on the ring for replies, which also needs
 * room for the replies to commands and pings. This limits the two together.
 */
#define BNXT_RE_REPLY_ENTRIES	SZ_64K
#define BNXT_RE_MAX_QPS_AND_CQS	(BNXT_RE_REPLY_ENTRIES - SZ_4K - SZ_256)

/* So many SRQs and the CQs together fill the largest notification queue. */
#define BNXT_RE_MAX_SRQS	SZ_64K

/**
 * struct bnxt_re_caps - what the firmware offers, cut down to what the formats can express
 * @qps: the number of QPs, with QP 1
 * @raw_qps: how many of them may be raw Ethernet QPs
 * @cqs: the number of CQs
 * @srqs: the number of SRQs
 * @mrs: the number of MRs
 * @windows: the number of memory windows
 * @ahs: the number of address handles
 * @gids: the length of the GID table that ib_core sees
 * @qp_depth: the most work requests in a send or receive queue
 * @cq_depth: the most entries in a CQ
 * @srq_depth: the most work requests in an SRQ
 * @qp_sges: the most SGEs in a QP's work request
 * @srq_sges: the most SGEs in an SRQ's work request
 * @reads_out: the most reads and atomics that a QP has outstanding as requester
 * @reads_in: the most reads and atomics that a QP has outstanding as responder
 * @flags: BNXT_RE_CAP_* bits
 * @flags2: BNXT_RE_CAP2_* bits
 * @min_rate: the lowest rate limit of a QP, in kbit/s
 * @max_rate: the highest rate limit; 0 if a QP's rate cannot be limited
 * @doorbell_pages: the number of doorbell pages; 0 if only the BAR's size limits it
 * @p4_doorbell_offset: where the RoCE doorbell pages of a P4 chip begin in the BAR
 * @scheduler_bytes: what each QP needs of each ring of a P4 chip's transmit scheduler
 * @mirror_vnic: the virtual port that the firmware keeps for mirrored frames
 * @mirror: the adapter can mirror RoCE frames for a sniffer flow
 * @hw_lag: the chip itself aggregates links, and not its RoCE firmware
 * @atomics: RDMA atomics work, which takes PCIe atomics
 * @push: user space may write small work requests to a write-combined page
 * @pacing: the doorbell FIFO can overflow, and has a register that shows its room
 * @msn_table: the adapter retransmits by an MSN table, not by a PSN table
 * @traffic_stats: the firmware counts traffic by opcode
 */
struct bnxt_re_caps {
	u32 qps;
	u32 raw_qps;
	u32 cqs;
	u32 srqs;
	u32 mrs;
	u32 windows;
	u32 ahs;
	u32 gids;
	u32 qp_depth;
	u32 cq_depth;
	u32 srq_depth;
	u8 qp_sges;
	u8 srq_sges;
	u8 reads_out;
	u8 reads_in;
	u16 flags;
	u16 flags2;
	u32 min_rate;
	u32 max_rate;
	u32 doorbell_pages;
	u32 p4_doorbell_offset;
	u8 scheduler_bytes[BNXT_RE_SCHEDULER_RINGS];
	u16 mirror_vnic;
	bool mirror;
	bool hw_lag;
	bool atomics;
	bool push;
	bool pacing;
	bool msn_table;
	bool traffic_stats;
};

/**
 * struct bnxt_re_answers - what the firmware has said; an answer that it refused is zero
 * @version: to BNXT_RE_HWRM_VERSION
 * @caps: to BNXT_RE_HWRM_FUNC_CAPS
 * @config: to BNXT_RE_HWRM_FUNC_CONFIG
 * @limits: to the last BNXT_RE_OP_QUERY_LIMITS
 */
struct bnxt_re_answers {
	struct bnxt_re_hwrm_version version;
	struct bnxt_re_hwrm_func_caps caps;
	struct bnxt_re_hwrm_func_config config;
	struct bnxt_re_limits_answer limits;
};

#endif
