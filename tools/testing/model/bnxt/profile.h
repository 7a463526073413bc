/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The options of the Broadcom models, which Documentation/devel/model-bnxt.rst describes. */
#ifndef BNXT_PROFILE_H
#define BNXT_PROFILE_H

#include "util.h"

/* The first four are in the RoCE firmware's report of limits, and the others in HWRM's. */
enum capability_word {
	CAN, CAN_EXT, CAN_EXT1, CAN_EXT2, FUNCTION, FUNCTION_EXT, FUNCTION_EXT2, FUNCTION_EXT3
};

/* With any other kind, drivers keep a PSN table. */
#define TABLE_BY_MESSAGE	1

#define HWRM_VERSION_OF(minor, build, patch) ((u64)(minor) << 32 | (build) << 16 | (patch))

/* A test may change any at any time, but a driver asks for most only when it loads. */
struct settings {
	/* Capabilities. */
	u64 traffic_counts, register_at_once, new_completions, metadata_format;
	u64 requester_retransmits, responder_retransmits, table_kind;
	u64 short_modify, rnr_timer_at_rts, coalescing, relaxed_ordering, more_srqs;
	u64 push, pacing, first_pacing, sizes_vfs, mirror, shapers, atomics;

	/* Limits. */
	u64 max_qp, max_cq, max_srq, extra_srqs, max_mr, max_ah, max_gid;
	u64 qp_depth, srq_depth, cq_depth, max_reads, scheduler_bytes, first_id;

	/* The PCI function. */
	u64 vf, function, partitioned, port_count, multi_host, multi_root;
	u64 aggregation, tells_aggregation;
	u64 vectors, reservations, serial;
	u64 bar_size, ethernet_bar_kb, doorbell_pages, host_page_size;

	/* The firmware's age and habits. */
	u64 hwrm_minor, hwrm_build, hwrm_patch, command_timeout, reset_wait_ms, keeps_first_gid;
	u64 refuses_version, refuses_capabilities, refuses_configuration, refuses_aggregation;

	/* Faults, and the rules that Linux's driver breaks. */
	u64 hwrm_fail, hwrm_refuse, doubtful, spoil_table, lax_psn_table, lax_early_receives;
};

extern struct settings settings;

void profile_init(bool is_vf);
u32 profile_word(enum capability_word word);
u64 profile_hwrm_version(void);

#endif
