/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Chip numbers, registers, doorbells and page-table entries.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's roce_hsi.h, qplib_*.h, bnxt_re.h, hsi.h and
 * bnxt_en's bnxt.h, as of Linux 7.3. Where the values differ, it is an
 * expression that gives ours. A bare member name belongs to the counterpart of
 * the enclosing struct.
 */
#ifndef BNXT_RE_HW_REGS_H
#define BNXT_RE_HW_REGS_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/sizes.h>
#include <linux/types.h>

/* The first three chips are P5 and the other two P7. Every other chip that offers RoCE is P4. */
#define BNXT_RE_CHIP_57508		0x1750	/* CHIP_NUM_57508 */
#define BNXT_RE_CHIP_57504		0x1751	/* CHIP_NUM_57504 */
#define BNXT_RE_CHIP_57502		0x1752	/* CHIP_NUM_57502 */
#define BNXT_RE_CHIP_57608		0x1760	/* CHIP_NUM_57608 */
#define BNXT_RE_CHIP_58818		0xd818	/* CHIP_NUM_58818 */

#define BNXT_RE_BAR_REGS		0	/* RCFW_COMM_PCI_BAR_REGION */
#define BNXT_RE_BAR_DOORBELLS		2	/* RCFW_DBR_PCI_BAR_REGION */

/*
 * BAR 0 has windows on the chip's internal registers, and RoCE uses the second.
 * Writing the page of an internal address to the base register makes that page
 * appear in the window.
 */
#define BNXT_RE_REG_WINDOW_BASE		0x404		/* BNXT_GRCPF_REG_WINDOW_BASE_OUT + 4 */
#define BNXT_RE_REG_WINDOW		0x2000		/* BNXT_RE_GRC_FIFO_REG_BASE */
#define BNXT_RE_WINDOW_PAGE		GENMASK(31, 12)	/* BNXT_GRC_BASE_MASK */
#define BNXT_RE_WINDOW_OFFSET		GENMASK(11, 2)	/* BNXT_GRC_OFFSET_MASK */

/*
 * The driver describes the command queue by writing struct bnxt_re_cmdq_setup
 * to SETUP. To submit commands, it writes the producer index to HEAD, and then
 * 1 to GO. The first index that it writes must carry BNXT_RE_CMDQ_HEAD_FIRST.
 */
#define BNXT_RE_REG_CMDQ_SETUP		0x600	/* RCFW_COMM_BASE_OFFSET */
/* RCFW_COMM_BASE_OFFSET + RCFW_PF_VF_COMM_PROD_OFFSET */
#define BNXT_RE_REG_CMDQ_HEAD		0x60c
#define BNXT_RE_REG_CMDQ_GO		0x700	/* RCFW_COMM_BASE_OFFSET + RCFW_COMM_TRIG_OFFSET */
#define BNXT_RE_CMDQ_HEAD_INDEX		GENMASK(15, 0)	/* unnamed in __send_message() */
#define BNXT_RE_CMDQ_HEAD_FIRST		BIT(31)	/* BIT(FIRMWARE_FIRST_FLAG) */
/* The driver maps this much of BAR 0. */
#define BNXT_RE_REGS_SIZE		(BNXT_RE_REG_WINDOW + SZ_4K)	/* no counterpart */

struct bnxt_re_cmdq_setup {	/* struct cmdq_init */
	__le64 addr;		/* cmdq_pbl */
	__le16 geometry;	/* cmdq_size_cmdq_lvl */
	__le16 reply_ring;	/* creq_ring_id */
	__le32 head;		/* prod_idx */
};

static_assert(sizeof(struct bnxt_re_cmdq_setup) == 16);

/* This part of @geometry holds the queue's size. */
#define BNXT_RE_CMDQ_SLOTS		GENMASK(15, 2)	/* CMDQ_INIT_CMDQ_SIZE_MASK */

/* On P5, the kernel's doorbell page lies at this offset in the doorbell BAR. */
#define BNXT_RE_P5_PF_DOORBELLS		0x10000	/* BNXT_QPLIB_DBR_PF_DB_OFFSET */
#define BNXT_RE_P5_VF_DOORBELLS		0x4000	/* BNXT_QPLIB_DBR_VF_DB_OFFSET */

/* A doorbell is one 64-bit write. The vendor's struct dbc_dbc describes it as two halves. */
#define BNXT_RE_DB_INDEX		GENMASK(23, 0)		/* DBC_DBC_INDEX_MASK */
#define BNXT_RE_DB_EPOCH		BIT(24)			/* DBC_DBC_EPOCH */
#define BNXT_RE_DB_TOGGLE		GENMASK_ULL(26, 25)	/* DBC_DBC_TOGGLE_MASK */
#define BNXT_RE_DB_ID			GENMASK_ULL(51, 32)	/* DBC_DBC_XID_MASK << 32 */
#define BNXT_RE_DB_VALID		BIT_ULL(58)		/* BNXT_QPLIB_DBR_VALID << 32 */
#define BNXT_RE_DB_TYPE			GENMASK_ULL(63, 60)	/* DBC_DBC_TYPE_MASK << 32 */

enum bnxt_re_db_type {
	BNXT_RE_DB_SQ			= 0,	/* DBC_DBC_TYPE_SQ >> 28 */
	BNXT_RE_DB_RQ			= 1,	/* DBC_DBC_TYPE_RQ >> 28 */
	BNXT_RE_DB_SRQ			= 2,	/* DBC_DBC_TYPE_SRQ >> 28 */
	BNXT_RE_DB_SRQ_ARM		= 3,	/* DBC_DBC_TYPE_SRQ_ARM >> 28 */
	BNXT_RE_DB_CQ			= 4,	/* DBC_DBC_TYPE_CQ >> 28 */
	BNXT_RE_DB_CQ_ARM_SOLICITED	= 5,	/* DBC_DBC_TYPE_CQ_ARMSE >> 28 */
	BNXT_RE_DB_CQ_ARM		= 6,	/* DBC_DBC_TYPE_CQ_ARMALL >> 28 */
	BNXT_RE_DB_CQ_ENABLE		= 7,	/* DBC_DBC_TYPE_CQ_ARMENA >> 28 */
	BNXT_RE_DB_SRQ_ENABLE		= 8,	/* DBC_DBC_TYPE_SRQ_ARMENA >> 28 */
	BNXT_RE_DB_NQ			= 10,	/* DBC_DBC_TYPE_NQ >> 28 */
	BNXT_RE_DB_NQ_ARM		= 11,	/* DBC_DBC_TYPE_NQ_ARM >> 28 */
};

/*
 * The event rings of P4 have a 32-bit doorbell with no epoch.
 *
 * CMPL_DOORBELL_KEY_CMPL | CMPL_DOORBELL_IDX_VALID
 */
#define BNXT_RE_DB32_EVENT_RING		(BIT(29) | BIT(26))
#define BNXT_RE_DB32_MASKED		BIT(27)	/* CMPL_DOORBELL_MASK */

/* The doorbell FIFO has this depth, unless the firmware reports one. */
#define BNXT_RE_P5_FIFO_DEPTH		0x2c00	/* BNXT_RE_MAX_FIFO_DEPTH_P5 */
#define BNXT_RE_P7_FIFO_DEPTH		0x8000	/* BNXT_RE_MAX_FIFO_DEPTH_P7 */

/*
 * Queues and the nodes of page tables use this page size, whatever the host's
 * is. Commands encode it as 0, so a member such as the vendor's pg_size_lvl
 * holds only the levels.
 */
#define BNXT_RE_PAGE_SHIFT		12	/* PAGE_SHIFT_4K */
#define BNXT_RE_PAGE_SIZE		SZ_4K	/* ROCE_PG_SIZE_4K */
#define BNXT_RE_PAGE_ENTRIES		512	/* MAX_PBL_LVL_1_PGS */

#define BNXT_RE_PTE_VALID		BIT_ULL(0)	/* PTU_PTE_VALID */
#define BNXT_RE_PTE_LAST		BIT_ULL(1)	/* PTU_PTE_LAST */
#define BNXT_RE_PTE_BEFORE_LAST		BIT_ULL(2)	/* PTU_PTE_NEXT_TO_LAST */

#endif
