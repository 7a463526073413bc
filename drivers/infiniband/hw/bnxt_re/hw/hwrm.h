/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Messages to the hardware resource manager (HWRM), the firmware that serves
 * the whole PCI function. bnxt_en carries them. An answer is declared only as
 * far as the last member that the driver reads.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's hsi.h and qplib_rcfw.h, as of Linux 7.3. Where
 * the values differ, it is an expression that gives ours. A bare member name
 * belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_HWRM_H
#define BNXT_RE_HW_HWRM_H

#include "regs.h"

enum bnxt_re_hwrm_op {
	BNXT_RE_HWRM_VERSION		= 0x000,	/* HWRM_VER_GET */
	BNXT_RE_HWRM_FUNC_CAPS		= 0x015,	/* HWRM_FUNC_QCAPS */
	BNXT_RE_HWRM_FUNC_CONFIG	= 0x016,	/* HWRM_FUNC_QCFG */
	BNXT_RE_HWRM_PORT_CAPS		= 0x02a,	/* HWRM_PORT_PHY_QCAPS */
	BNXT_RE_HWRM_VNIC_ALLOC		= 0x040,	/* HWRM_VNIC_ALLOC */
	BNXT_RE_HWRM_VNIC_FREE		= 0x041,	/* HWRM_VNIC_FREE */
	BNXT_RE_HWRM_VNIC_CONFIG	= 0x042,	/* HWRM_VNIC_CFG */
	BNXT_RE_HWRM_RING_ALLOC		= 0x050,	/* HWRM_RING_ALLOC */
	BNXT_RE_HWRM_RING_FREE		= 0x051,	/* HWRM_RING_FREE */
	BNXT_RE_HWRM_STATS_ALLOC	= 0x0b0,	/* HWRM_STAT_CTX_ALLOC */
	BNXT_RE_HWRM_STATS_FREE		= 0x0b1,	/* HWRM_STAT_CTX_FREE */
	BNXT_RE_HWRM_PACING_CONFIG	= 0x1a6,	/* HWRM_FUNC_DBR_PACING_QCFG */
	BNXT_RE_HWRM_LAG_CREATE		= 0x1b0,	/* HWRM_FUNC_LAG_CREATE */
	BNXT_RE_HWRM_LAG_UPDATE		= 0x1b1,	/* HWRM_FUNC_LAG_UPDATE */
	BNXT_RE_HWRM_LAG_FREE		= 0x1b2,	/* HWRM_FUNC_LAG_FREE */
};

/* The firmware sends this asynchronous event when the DCB settings change. */
#define BNXT_RE_HWRM_EVENT_DCB		3	/* ASYNC_EVENT_CMPL_EVENT_ID_DCB_CONFIG_CHANGE */

/* In @ring, this means no ring. In @target or @function, it means the sender's own function. */
#define BNXT_RE_HWRM_NO_ID		0xffff	/* unnamed in bnxt_re_init_hwrm_hdr() */
/* The firmware numbers the physical functions from 1, so this @target is PCI function 1. */
#define BNXT_RE_HWRM_SECOND_FUNCTION	2	/* BNXT_FIRST_PF_FID + 1 */

struct bnxt_re_hwrm_hdr {	/* struct input */
	__le16 op;		/* req_type */
	__le16 ring;		/* cmpl_ring */
	__le16 sequence;	/* seq_id */
	__le16 target;		/* target_id */
	__le64 answer_addr;	/* resp_addr */
};

static_assert(sizeof(struct bnxt_re_hwrm_hdr) == 16);

struct bnxt_re_hwrm_version_req {	/* struct hwrm_ver_get_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 interface[3];		/* hwrm_intf_maj, hwrm_intf_min, hwrm_intf_upd */
	u8 rsvd[5];
};

static_assert(sizeof(struct bnxt_re_hwrm_version_req) == 24);

/*
 * The driver states this version in @interface.
 *
 * { HWRM_VERSION_MAJOR, HWRM_VERSION_MINOR, HWRM_VERSION_UPDATE }
 */
#define BNXT_RE_HWRM_INTERFACE		{ 1, 10, 3 }

struct bnxt_re_hwrm_version {	/* struct hwrm_ver_get_output */
	u8 rsvd0[128];
	/* hwrm_intf_major, hwrm_intf_minor, hwrm_intf_build, hwrm_intf_patch */
	__le16 interface[4];
	u8 rsvd1[34];
	__le16 timeout_s;	/* max_req_timeout */
};

static_assert(sizeof(struct bnxt_re_hwrm_version) == 172);

/* From interface 1.10.0.13 on, the answer to QUERY_LIMITS gives the number of doorbell pages. */
#define BNXT_RE_HWRM_HAS_PAGE_LIMIT	0x0001000a0000000dULL	/* HWRM_VERSION_DEV_ATTR_MAX_DPI */

struct bnxt_re_hwrm_func_req {	/* struct hwrm_func_qcaps_input, struct hwrm_func_qcfg_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le16 function;	/* fid */
	u8 rsvd[6];
};

static_assert(sizeof(struct bnxt_re_hwrm_func_req) == 24);

struct bnxt_re_hwrm_func_caps {	/* struct hwrm_func_qcaps_output */
	u8 rsvd0[12];
	__le32 flags;		/* flags */
	u8 rsvd1[64];
	__le32 flags1;		/* flags_ext */
	u8 rsvd2[4];
	__le32 flags2;		/* flags_ext2 */
	u8 rsvd3[40];
	__le32 flags3;		/* flags_ext3 */
};

static_assert(sizeof(struct bnxt_re_hwrm_func_caps) == 136);

/* These are bits of @flags, @flags2 and @flags3, as their names say. */
#define BNXT_RE_FUNC_PUSH		BIT(20)	/* FUNC_QCAPS_RESP_FLAGS_WCB_PUSH_MODE */
/*
 * FUNC_QCAPS_RESP_FLAGS_EXT2_DBR_PACING_EXT_SUPPORTED |
 * FUNC_QCAPS_RESP_FLAGS_EXT2_DBR_PACING_V0_SUPPORTED
 */
#define BNXT_RE_FUNC2_PACING		(BIT(3) | BIT(8))
#define BNXT_RE_FUNC2_HW_LAG		BIT(10)	/* FUNC_QCAPS_RESP_FLAGS_EXT2_HW_LAG_SUPPORTED */
/* FUNC_QCAPS_RESP_FLAGS_EXT3_MIRROR_ON_ROCE_SUPPORTED */
#define BNXT_RE_FUNC3_MIRROR		BIT(5)

struct bnxt_re_hwrm_func_config {	/* struct hwrm_func_qcfg_output */
	u8 rsvd0[10];
	__le16 port;			/* port_id */
	u8 rsvd1[2];
	__le16 flags;			/* flags */
	u8 rsvd2[26];
	u8 partition;			/* port_partition_type */
	u8 rsvd3[33];
	__le16 l2_doorbells_kb;		/* l2_doorbell_bar_size_kb */
	u8 rsvd4[6];
	__le16 legacy_doorbells_kb;	/* legacy_l2_db_size_kb */
	u8 rsvd5[36];
	u8 lag;				/* fw_lag_id */
	u8 rsvd6[35];
	__le16 mirror_vnic;		/* mirror_vnic_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_func_config) == 160);

/*
 * These are bits of @flags.
 *
 * FUNC_QCFG_RESP_FLAGS_MULTI_HOST | FUNC_QCFG_RESP_FLAGS_MULTI_ROOT
 */
#define BNXT_RE_CONFIG_MULTI_HOST	(BIT(5) | BIT(13))

/* The values of @partition in this range stand for the versions of NPAR. */
#define BNXT_RE_PARTITION_FIRST		2	/* FUNC_QCFG_RESP_PORT_PARTITION_TYPE_NPAR1_0 */
#define BNXT_RE_PARTITION_LAST		5	/* FUNC_QCFG_RESP_PORT_PARTITION_TYPE_NPAR1_2 */

struct bnxt_re_hwrm_port_req {		/* struct hwrm_port_phy_qcaps_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le16 port;			/* port_id */
	u8 rsvd[6];
};

static_assert(sizeof(struct bnxt_re_hwrm_port_req) == 24);

struct bnxt_re_hwrm_port_caps {	/* struct hwrm_port_phy_qcaps_output */
	u8 rsvd[9];
	u8 ports;		/* port_cnt */
};

static_assert(sizeof(struct bnxt_re_hwrm_port_caps) == 10);

struct bnxt_re_hwrm_vnic_alloc {	/* struct hwrm_vnic_alloc_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le32 flags;			/* flags */
	u8 rsvd[2];
	__le16 id;			/* vnic_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_vnic_alloc) == 24);

#define BNXT_RE_VNIC_BY_ID		BIT(2)	/* VNIC_ALLOC_REQ_FLAGS_VNIC_ID_VALID */

struct bnxt_re_hwrm_vnic_config {	/* struct hwrm_vnic_cfg_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le32 flags;			/* flags */
	__le32 mask;			/* enables */
	__le16 id;			/* vnic_id */
	u8 rsvd0[8];
	__le16 frame_size;		/* mru */
	u8 rsvd1[8];
	__le32 qp;			/* qp_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_vnic_config) == 48);

/* The first is a bit of @flags, and the others are bits of @mask. */
#define BNXT_RE_VNIC_ROCE_ONLY		BIT(4)	/* VNIC_CFG_REQ_FLAGS_ROCE_ONLY_VNIC_MODE */
#define BNXT_RE_VNIC_SET_FRAME_SIZE	BIT(4)	/* VNIC_CFG_REQ_ENABLES_MRU */
#define BNXT_RE_VNIC_SET_QP		BIT(10)	/* VNIC_CFG_REQ_ENABLES_QP_ID */

struct bnxt_re_hwrm_pacing {	/* struct hwrm_func_dbr_pacing_qcfg_output */
	u8 rsvd0[16];
	__le32 fifo_reg;	/* dbr_stat_db_fifo_reg */
	u8 rsvd1[8];
	__le32 room_mask;	/* dbr_stat_db_fifo_reg_fifo_room_mask */
	u8 room_shift;		/* dbr_stat_db_fifo_reg_fifo_room_shift */
	u8 rsvd2[11];
	__le32 fifo_depth;	/* dbr_stat_db_max_fifo_depth */
};

static_assert(sizeof(struct bnxt_re_hwrm_pacing) == 48);

/*
 * The low bits of @fifo_reg say in which address space the register lies.
 *
 * FUNC_DBR_PACING_QCFG_RESP_DBR_STAT_DB_FIFO_REG_ADDR_SPACE_MASK
 */
#define BNXT_RE_FIFO_REG_SPACE		GENMASK(1, 0)
/* FUNC_DBR_PACING_QCFG_RESP_DBR_STAT_DB_FIFO_REG_ADDR_SPACE_GRC */
#define BNXT_RE_FIFO_REG_INTERNAL	1

/* The first two are values of a ring's @kind, and the third is its @interrupt_mode. */
#define BNXT_RE_RING_P4_EVENTS		3	/* RING_ALLOC_REQ_RING_TYPE_ROCE_CMPL */
#define BNXT_RE_RING_EVENTS		5	/* RING_ALLOC_REQ_RING_TYPE_NQ */
#define BNXT_RE_RING_MSIX		2	/* RING_ALLOC_REQ_INT_MODE_MSIX */

struct bnxt_re_hwrm_ring_alloc {	/* struct hwrm_ring_alloc_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 rsvd0[4];
	u8 kind;			/* ring_type */
	u8 rsvd1[3];
	__le64 table;			/* page_tbl_addr */
	u8 rsvd2[4];
	u8 page_shift;			/* page_size */
	u8 levels;			/* page_tbl_depth */
	u8 rsvd3[2];
	__le32 entries;			/* length */
	__le16 vector;			/* logical_id */
	u8 rsvd4[30];
	u8 interrupt_mode;		/* int_mode */
	u8 rsvd5[19];
};

static_assert(sizeof(struct bnxt_re_hwrm_ring_alloc) == 96);

struct bnxt_re_hwrm_ring {	/* struct hwrm_ring_alloc_output */
	u8 rsvd[8];
	__le16 id;		/* ring_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_ring) == 10);

struct bnxt_re_hwrm_ring_free {		/* struct hwrm_ring_free_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	u8 kind;			/* ring_type */
	u8 rsvd0;
	__le16 id;			/* ring_id */
	u8 rsvd1[12];
};

static_assert(sizeof(struct bnxt_re_hwrm_ring_free) == 32);

struct bnxt_re_hwrm_stats_alloc {	/* struct hwrm_stat_ctx_alloc_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le64 addr;			/* stats_dma_addr */
	__le32 period_ms;		/* update_period_ms */
	u8 for_roce;			/* stat_ctx_flags */
	u8 rsvd0;
	__le16 length;			/* stats_dma_length */
	u8 rsvd1[16];
};

static_assert(sizeof(struct bnxt_re_hwrm_stats_alloc) == 48);

struct bnxt_re_hwrm_stats {	/* struct hwrm_stat_ctx_alloc_output */
	u8 rsvd[8];
	__le32 id;		/* stat_ctx_id */
};

static_assert(sizeof(struct bnxt_re_hwrm_stats) == 12);

/* STATS_FREE and VNIC_FREE have the same format. */
struct bnxt_re_hwrm_free {	/* struct hwrm_stat_ctx_free_input, struct hwrm_vnic_free_input */
	struct bnxt_re_hwrm_hdr hdr;	/* struct input */
	__le32 id;		/* stat_ctx_id or vnic_id */
	u8 rsvd[4];
};

static_assert(sizeof(struct bnxt_re_hwrm_free) == 24);

#endif
