/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Link aggregation. The RoCE firmware is told of it by a command. Where the chip
 * itself aggregates links, HWRM also keeps a link aggregation group (LAG).
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in roce_hsi.h and bnxt_hsi.h of Broadcom's driver 233.2. A bare
 * member name belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_LAG_H
#define BNXT_RE_HW_LAG_H

#include "cmd.h"
#include "hwrm.h"

/* Firmware without BNXT_RE_FUNC2_HW_LAG knows only the first two modes. */
enum bnxt_re_lag_mode {
	BNXT_RE_LAG_ACTIVE_ACTIVE = 1,	/* CMDQ_SET_LINK_AGGR_MODE_AGGR_MODE_ACTIVE_ACTIVE */
	BNXT_RE_LAG_ACTIVE_BACKUP = 2,	/* CMDQ_SET_LINK_AGGR_MODE_AGGR_MODE_ACTIVE_BACKUP */
	BNXT_RE_LAG_XOR		  = 3,	/* CMDQ_SET_LINK_AGGR_MODE_AGGR_MODE_BALANCE_XOR */
	BNXT_RE_LAG_802_3AD	  = 4,	/* CMDQ_SET_LINK_AGGR_MODE_AGGR_MODE_802_3_AD */
};

/* The command and the HWRM messages all have these members. A map has a bit for each port. */
struct bnxt_re_lag_ports {
	u8 active;	/* active_port_map */
	u8 members;	/* member_port_map */
	u8 mode;	/* link_aggr_mode */
};

struct bnxt_re_cmd_aggregate {		/* struct cmdq_set_link_aggr_mode_cc */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 mask;			/* modify_mask */
	u8 enable;			/* aggr_enable */
	struct bnxt_re_lag_ports ports;	/* active_port_map to link_aggr_mode */
	__le16 stats_id[4];		/* stat_ctx_id */
	u8 rsvd[8];
};

static_assert(sizeof(struct bnxt_re_cmd_aggregate) == 40);

/* CMDQ_SET_LINK_AGGR_MODE_MODIFY_MASK_AGGR_EN to CMDQ_SET_LINK_AGGR_MODE_MODIFY_MASK_STAT_CTX_ID */
#define BNXT_RE_AGGREGATE_SET_ALL	GENMASK(4, 0)

struct bnxt_re_hwrm_lag_create {	/* struct hwrm_func_lag_create_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 mask;			/* enables */
	struct bnxt_re_lag_ports ports;	/* active_port_map to link_aggr_mode */
	u8 rsvd[4];
};

static_assert(sizeof(struct bnxt_re_hwrm_lag_create) == 24);

struct bnxt_re_hwrm_lag {	/* struct hwrm_func_lag_create_output */
	u8 rsvd[8];
	u8 id;			/* fw_lag_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_lag) == 9);

struct bnxt_re_hwrm_lag_update {	/* struct hwrm_func_lag_update_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 id;				/* fw_lag_id */
	u8 mask;			/* enables */
	struct bnxt_re_lag_ports ports;	/* active_port_map to link_aggr_mode */
	u8 rsvd[3];
};

static_assert(sizeof(struct bnxt_re_hwrm_lag_update) == 24);

struct bnxt_re_hwrm_lag_free {		/* struct hwrm_func_lag_free_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 id;				/* fw_lag_id */
	u8 rsvd[7];
};

static_assert(sizeof(struct bnxt_re_hwrm_lag_free) == 24);

/* FUNC_LAG_CREATE_REQ_ENABLES_ACTIVE_PORT_MAP to FUNC_LAG_CREATE_REQ_ENABLES_AGGR_MODE */
#define BNXT_RE_LAG_SET_ALL		GENMASK(2, 0)
#define BNXT_RE_NO_LAG			0xff	/* BNXT_INVALID_LAG_ID in bnxt.h */

#endif
