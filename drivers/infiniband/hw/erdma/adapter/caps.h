/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The adapter's features and limits. */
#ifndef ERDMA_ADAPTER_CAPS_H
#define ERDMA_ADAPTER_CAPS_H

#include <linux/types.h>

#include "hw/regs.h"

struct ib_device;

/* The adapter does not report these limits. */
#define ERDMA_MAX_PDS		(128 * 1024)
#define ERDMA_MAX_GIDS		256
#define ERDMA_MAX_SEND_WRS	8192
#define ERDMA_MAX_READS		128
#define ERDMA_MAX_SEND_SGES	6
#define ERDMA_MR_PAGE_SIZES	GENMASK(30, ERDMA_PAGE_SHIFT)

/*
 * Consumers size their MRs for fast registration by the first of these, which the
 * device advertises. One that asks for more gets it, up to the second.
 */
#define ERDMA_USUAL_FAST_PAGES	512
#define ERDMA_MAX_FAST_PAGES	SZ_512K

/* A kernel ring is one piece of memory, declared as one page of this size. */
#define ERDMA_WQ_MAX_SIZE	SZ_1M
#define ERDMA_CQ_MAX_SIZE	SZ_32M

/**
 * struct erdma_caps - what the adapter offers
 * @reported: the reply to QUERY_DEVICE, before the driver has put its own limits on it
 * @flags: ERDMA_CAP_* bits
 * @max_mr_size: the length of the largest MR in bytes
 * @firmware: the firmware's version
 * @qps: QP numbers are below this, and CQ and MR numbers are below twice this
 * @ahs: address handle numbers are below this
 * @gids: the length of the GID table
 * @max_recv_wrs: the most work requests in an RQ
 * @max_cqes: the most entries in a CQ
 * @congestion: the congestion control algorithm: the adapter's default, or the administrator's
 * @tunings: how many of the settings of tuning.c the firmware has taken
 */
struct erdma_caps {
	u64 reported[2];
	u64 flags;
	u64 max_mr_size;
	u32 firmware;
	u32 qps;
	u32 ahs;
	u32 gids;
	u32 max_recv_wrs;
	u32 max_cqes;
	u8 congestion;
	u8 tunings;
};

int erdma_caps_limit_vectors(struct ib_device *ibdev);
int erdma_caps_up(struct ib_device *ibdev);

#endif
