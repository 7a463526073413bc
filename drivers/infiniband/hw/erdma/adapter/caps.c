// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks the firmware what the adapter offers, and fills in dev->caps. */

#include <linux/module.h>

#include "adapter/caps.h"
#include "adapter/cmd.h"
#include "erdma.h"
#include "hw/qp.h"

/* CQ and MR numbers go up to twice this, and their fields have 20 bits. */
#define ERDMA_MAX_QPS		SZ_512K

static int default_cc = -1;
module_param(default_cc, int, 0444);
MODULE_PARM_DESC(default_cc,
		 "Congestion control of iWARP: 0 NewReno, 1 CUBIC, 2 HPCC by RTT, 3 HPCC by ECN, 4 MPCC, -1 the adapter's (default)");

/* Alibaba's driver loads with any value of the parameter, so a wrong one is no error. */
static u8 erdma_congestion(struct erdma_dev *dev, u8 offered)
{
	if (default_cc >= 0 && default_cc < ERDMA_CONGESTION_METHODS)
		return default_cc;

	if (default_cc != -1)
		dev_warn(&dev->pdev->dev, "default_cc=%d is ignored: it must be from -1 to %d\n",
			 default_cc, ERDMA_CONGESTION_METHODS - 1);
	return offered;
}

/* Returns 2 to the power of @log, but no more than @most. */
static u64 erdma_limit(u64 log, u64 most)
{
	return min(BIT_ULL(min_t(u64, log, 63)), most);
}

static void erdma_caps_decode(struct erdma_dev *dev, const struct erdma_reply *reply)
{
	u64 first = reply->word[0], second = reply->word[1];

	dev->caps = (struct erdma_caps){
		.reported = { first, second },
		.flags = first & ERDMA_CAP_FLAGS,
		.max_mr_size = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_MR_SIZE, first), U64_MAX),
		.qps = min_t(u32, FIELD_GET(ERDMA_CAP_KILO_QPS, second) * SZ_1K,
			     ERDMA_MAX_QPS),
		.ahs = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_AHS, first), INT_MAX),
		.gids = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_GIDS, first), ERDMA_MAX_GIDS),
		.max_recv_wrs = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_RQ_DEPTH, first),
					    ERDMA_WQ_MAX_SIZE / ERDMA_SLOT_SIZE),
		.max_cqes = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_CQ_DEPTH, first),
					ERDMA_CQ_MAX_SIZE / ERDMA_SLOT_SIZE),
	};
	dev->caps.congestion = erdma_congestion(dev, FIELD_GET(ERDMA_CAP_CONGESTION, second));
	dev->ibdev.local_dma_lkey = FIELD_GET(ERDMA_CAP_DMA_LKEY, second);

	/* A length of more than 32 bits needs a multi-level page table. */
	if (!(dev->caps.flags & ERDMA_CAP_DEEP_TABLES))
		dev->caps.max_mr_size = min_t(u64, dev->caps.max_mr_size, U32_MAX);
}

/**
 * erdma_caps_limit_vectors() - give up the completion vectors that can have no event queue
 * @ibdev: the device, which has its MSI-X vectors and no CEQ yet
 *
 * The reply is used for nothing else, because neither Linux's driver nor
 * Alibaba's relies on the other limits before the event queues exist.
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOSPC if the adapter offers no QPs, or the error of the command.
 */
int erdma_caps_limit_vectors(struct ib_device *ibdev)
{
	struct erdma_reply reply;
	int eqs, err;

	err = erdma_cmd_word(to_erdma_dev(ibdev), ERDMA_CMD_QUERY_DEVICE, 0, &reply);
	if (err)
		return err;

	eqs = FIELD_GET(ERDMA_CAP_KILO_QPS, reply.word[1]) * ERDMA_EQS_PER_KILO_QPS;
	if (!eqs)
		return -ENOSPC;

	ibdev->num_comp_vectors = min(ibdev->num_comp_vectors, eqs - 1);
	return 0;
}

/**
 * erdma_caps_up() - read the adapter's limits and the firmware's version
 * @ibdev: the device
 *
 * An adapter that has doorbell pages for each context is also told the host's
 * page size, which is the unit of their numbers.
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOSPC if the adapter offers no QPs, or the error of a command.
 */
int erdma_caps_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	struct erdma_caps *caps = &dev->caps;
	struct erdma_reply reply;
	u32 page_size;
	int err;

	err = erdma_cmd_word(dev, ERDMA_CMD_QUERY_DEVICE, 0, &reply);
	if (err)
		return err;
	erdma_caps_decode(dev, &reply);
	if (!caps->qps)
		return -ENOSPC;

	err = erdma_cmd_word(dev, ERDMA_CMD_QUERY_FIRMWARE, 0, &reply);
	if (err)
		return err;
	caps->firmware = lower_32_bits(reply.word[0]);

	if (!(caps->flags & ERDMA_CAP_PRIVATE_DB))
		return 0;

	page_size = ERDMA_PAGE_SIZE_VALID | FIELD_PREP(ERDMA_PAGE_SIZE_SHIFT, PAGE_SHIFT);
	return erdma_cmd_word(dev, ERDMA_CMD_SET_PAGE_SIZE, page_size, NULL);
}
