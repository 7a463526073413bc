/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The commands that set and query congestion control. From P5 on, the command
 * and the answer are chains of type-length-value records (struct
 * bnxt_re_record).
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's roce_hsi.h, qplib_tlv.h and hsi.h, as of Linux
 * 7.3. Where the values differ, it is an expression that gives ours. A bare
 * member name belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_CC_H
#define BNXT_RE_HW_CC_H

#include "cmd.h"

#define BNXT_RE_RECORD_CC_TUNING	5	/* TLV_TYPE_MODIFY_ROCE_CC_GEN1 */

/* These are the bit numbers of the mask that says which settings a command changes. */
enum bnxt_re_cc_setting {
	BNXT_RE_CC_ENABLE,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_ENABLE_CC) */
	BNXT_RE_CC_WEIGHT,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_G) */
	BNXT_RE_CC_PHASES,	/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_NUMPHASEPERSTATE) */
	BNXT_RE_CC_CURRENT_RATE,	/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_INIT_CR) */
	BNXT_RE_CC_TARGET_RATE,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_INIT_TR) */
	BNXT_RE_CC_ECN,			/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_TOS_ECN) */
	BNXT_RE_CC_DSCP,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_TOS_DSCP) */
	BNXT_RE_CC_NOTICE_PRIORITY,	/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_ALT_VLAN_PCP) */
	BNXT_RE_CC_NOTICE_DSCP,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_ALT_TOS_DSCP) */
	BNXT_RE_CC_ROUND_TRIP,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_RTT) */
	BNXT_RE_CC_MODE,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_CC_MODE) */
	BNXT_RE_CC_TCP_PROBABILITY,	/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_TCP_CP) */
	BNXT_RE_CC_QUEUE,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_TX_QUEUE) */
	BNXT_RE_CC_IDLE_TIME,		/* ilog2(CMDQ_MODIFY_ROCE_CC_MODIFY_MASK_INACTIVITY_CP) */
	BNXT_RE_CC_SETTINGS		/* no counterpart */
};

/* On P4, this is the whole MODIFY_CC command. Later chips take it as the first record. */
struct bnxt_re_cc_settings {		/* struct cmdq_modify_roce_cc */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 mask;			/* modify_mask */
	u8 enable;			/* enable_cc */
	u8 weight;			/* g */
	u8 phases;			/* num_phases_per_state */
	u8 rsvd0;
	__le16 current_rate;		/* init_cr */
	__le16 target_rate;		/* init_tr */
	u8 tos;				/* tos_dscp_tos_ecn */
	u8 notice_priority;		/* alt_vlan_pcp */
	__le16 notice_dscp;		/* alt_tos_dscp */
	__le16 round_trip;		/* rtt */
	__le16 tcp_probability;		/* tcp_cp */
	u8 mode;			/* cc_mode */
	u8 queue;			/* tx_queue */
	__le16 idle_time;		/* inactivity_th */
	u8 rsvd1[16];
};

static_assert(sizeof(struct bnxt_re_cc_settings) == 56);

struct bnxt_re_cmd_modify_cc {		/* struct bnxt_qplib_tlv_modify_cc_req */
	struct bnxt_re_record first;	/* tlv_hdr */
	struct bnxt_re_cc_settings cc;	/* base_req */
	u8 rsvd[8];
	/* The vendor's struct cmdq_modify_roce_cc_gen1_tlv spans this header and @tuning. */
	struct bnxt_re_record second;	/* ext_req */
	u8 tuning[80];			/* ext_req */
};

static_assert(sizeof(struct bnxt_re_cmd_modify_cc) == 176);

/* On P4, this is the whole answer to QUERY_CC. Later chips give it as the first record. */
struct bnxt_re_cc_values {	/* struct creq_query_roce_cc_resp_sb */
	u8 rsvd0[8];
	u8 enable;		/* enable_cc */
	u8 tos;			/* tos_dscp_tos_ecn */
	u8 weight;		/* g */
	u8 phases;		/* num_phases_per_state */
	__le16 current_rate;	/* init_cr */
	__le16 target_rate;	/* init_tr */
	u8 notice_priority;	/* alt_vlan_pcp */
	u8 notice_dscp;		/* alt_tos_dscp */
	u8 mode;		/* cc_mode */
	u8 queue;		/* tx_queue */
	__le16 round_trip;	/* rtt */
	__le16 tcp_probability;	/* tcp_cp */
	__le16 idle_time;	/* inactivity_th */
	u8 rsvd1[6];
};

static_assert(sizeof(struct bnxt_re_cc_values) == 32);

/* The vendor's struct is 8 bytes shorter. An answer is rounded up to whole slots. */
struct bnxt_re_cc_answer {		/* struct bnxt_qplib_tlv_query_rcc_sb */
	struct bnxt_re_record first;	/* tlv_hdr */
	struct bnxt_re_cc_values cc;	/* base_sb */
	u8 tuning[96];			/* gen1_sb */
};

static_assert(sizeof(struct bnxt_re_cc_answer) == 144);

#endif
