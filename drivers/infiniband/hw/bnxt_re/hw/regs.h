/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Chip numbers, registers, doorbells and page-table entries. */
#ifndef BNXT_RE_HW_REGS_H
#define BNXT_RE_HW_REGS_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/sizes.h>
#include <linux/types.h>

/* Every other chip that offers RoCE is of generation P4. */
#define BNXT_RE_CHIP_57508		0x1750
#define BNXT_RE_CHIP_57504		0x1751
#define BNXT_RE_CHIP_57502		0x1752
#define BNXT_RE_CHIP_57608		0x1760
#define BNXT_RE_CHIP_58818		0xd818

#define BNXT_RE_BAR_REGS		0
#define BNXT_RE_BAR_DOORBELLS		2

/* The second window on the chip's internal registers, and what steers it. */
#define BNXT_RE_REG_WINDOW_BASE		0x404
#define BNXT_RE_REG_WINDOW		0x2000
#define BNXT_RE_WINDOW_PAGE		GENMASK(31, 12)
#define BNXT_RE_WINDOW_OFFSET		GENMASK(11, 2)

#define BNXT_RE_REG_CMDQ_SETUP		0x600
#define BNXT_RE_REG_CMDQ_HEAD		0x60c
#define BNXT_RE_REG_CMDQ_GO		0x700
#define BNXT_RE_CMDQ_HEAD_INDEX		GENMASK(15, 0)
#define BNXT_RE_CMDQ_HEAD_FIRST		BIT(31)
#define BNXT_RE_REGS_SIZE		(BNXT_RE_REG_WINDOW + SZ_4K)

struct bnxt_re_cmdq_setup {
	__le64 addr;
	__le16 geometry;
	__le16 reply_ring;
	__le32 head;
};

static_assert(sizeof(struct bnxt_re_cmdq_setup) == 16);

#define BNXT_RE_CMDQ_SLOTS		GENMASK(15, 2)

/* Where the kernel's doorbell page lies on P5. */
#define BNXT_RE_P5_PF_DOORBELLS		0x10000
#define BNXT_RE_P5_VF_DOORBELLS		0x4000

#define BNXT_RE_DB_INDEX		GENMASK(23, 0)
#define BNXT_RE_DB_EPOCH		BIT(24)
#define BNXT_RE_DB_TOGGLE		GENMASK_ULL(26, 25)
#define BNXT_RE_DB_ID			GENMASK_ULL(51, 32)
#define BNXT_RE_DB_VALID		BIT_ULL(58)
#define BNXT_RE_DB_TYPE			GENMASK_ULL(63, 60)

enum bnxt_re_db_type {
	BNXT_RE_DB_SQ			= 0,
	BNXT_RE_DB_RQ			= 1,
	BNXT_RE_DB_SRQ			= 2,
	BNXT_RE_DB_SRQ_ARM		= 3,
	BNXT_RE_DB_CQ			= 4,
	BNXT_RE_DB_CQ_ARM_SOLICITED	= 5,
	BNXT_RE_DB_CQ_ARM		= 6,
	BNXT_RE_DB_CQ_ENABLE		= 7,
	BNXT_RE_DB_SRQ_ENABLE		= 8,
	BNXT_RE_DB_NQ			= 10,
	BNXT_RE_DB_NQ_ARM		= 11,
};

/* The event rings of P4 have a 32-bit doorbell with no epoch. */
#define BNXT_RE_DB32_EVENT_RING		(BIT(29) | BIT(26))
#define BNXT_RE_DB32_MASKED		BIT(27)

/* Depth of the doorbell FIFO, where the firmware does not tell. */
#define BNXT_RE_P5_FIFO_DEPTH		0x2c00
#define BNXT_RE_P7_FIFO_DEPTH		0x8000

/* Queues and table nodes use this page size, whose code is 0, on any host. */
#define BNXT_RE_PAGE_SHIFT		12
#define BNXT_RE_PAGE_SIZE		SZ_4K
#define BNXT_RE_PAGE_ENTRIES		512

#define BNXT_RE_PTE_VALID		BIT_ULL(0)
#define BNXT_RE_PTE_LAST		BIT_ULL(1)
#define BNXT_RE_PTE_BEFORE_LAST		BIT_ULL(2)

#endif
