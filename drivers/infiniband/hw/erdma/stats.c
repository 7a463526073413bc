// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Hardware counters. A reader never waits out a command's timeout. */

#include "erdma.h"

#define ERDMA_STATS_PATIENCE	HZ

/* In the adapter's order. */
static const struct rdma_stat_desc erdma_counters[ERDMA_STATS_COUNT] = {
	{ "tx_reqs_cnt" },
	{ "tx_packets_cnt" },
	{ "tx_bytes_cnt" },
	{ "tx_disable_drop_cnt" },
	{ "tx_bps_limit_drop_cnt" },
	{ "tx_pps_limit_drop_cnt" },
	{ "rx_packets_cnt" },
	{ "rx_bytes_cnt" },
	{ "rx_disable_drop_cnt" },
	{ "rx_bps_limit_drop_cnt" },
	{ "rx_pps_limit_drop_cnt" },
};

static void erdma_stats_fetch(struct work_struct *work)
{
	struct erdma_dev *dev = container_of(work, struct erdma_dev, stats.fetch);
	struct erdma_stats *stats = &dev->stats;
	struct erdma_stats_block *block = stats->block.cpu;
	struct erdma_req_get_stats req = {
		.addr = cpu_to_le64(stats->block.dma),
		.size = cpu_to_le32(sizeof(*block)),
	};
	bool fresh;

	memset(block, 0, sizeof(*block));
	fresh = !erdma_cmd(dev, ERDMA_CMD_GET_STATS, &req, NULL) &&
		le16_to_cpu(block->magic) == ERDMA_STATS_MAGIC;

	guard(spinlock)(&stats->lock);

	for (size_t i = 0; fresh && i < ERDMA_STATS_COUNT; i++)
		stats->values[i] = le64_to_cpu(block->counters[i]);
	WRITE_ONCE(stats->fetching, false);
	wake_up_all(&stats->wait);
}

/* Returns how long the fetch, new or under way, is still worth waiting for. */
static long erdma_stats_start_fetch(struct erdma_stats *stats)
{
	guard(spinlock)(&stats->lock);

	if (!stats->fetching) {
		WRITE_ONCE(stats->fetching, true);
		stats->patience = jiffies + ERDMA_STATS_PATIENCE;
		queue_work(hca_wq, &stats->fetch);
	}
	return max_t(long, stats->patience - jiffies, 0);
}

/* Gives the last known values if the adapter is slow or dead. */
static int erdma_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *out,
			      u32 port, int index)
{
	struct erdma_stats *stats = &to_erdma_dev(ibdev)->stats;
	long patience = erdma_stats_start_fetch(stats);

	wait_event_timeout(stats->wait, !READ_ONCE(stats->fetching), patience);

	guard(spinlock)(&stats->lock);

	memcpy(out->value, stats->values, sizeof(stats->values));
	return ERDMA_STATS_COUNT;
}

static struct rdma_hw_stats *erdma_alloc_port_stats(struct ib_device *ibdev,
						    u32 port)
{
	return rdma_alloc_hw_stats_struct(erdma_counters, ERDMA_STATS_COUNT,
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

const struct ib_device_ops erdma_stats_ops = {
	.alloc_hw_port_stats = erdma_alloc_port_stats,
	.get_hw_stats = erdma_get_hw_stats,
};

int erdma_stats_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	struct erdma_stats *stats = &dev->stats;

	INIT_WORK(&stats->fetch, erdma_stats_fetch);
	init_waitqueue_head(&stats->wait);
	spin_lock_init(&stats->lock);
	return hca_buf_alloc(&dev->health, &stats->block,
			     sizeof(struct erdma_stats_block));
}

void erdma_stats_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	flush_work(&dev->stats.fetch);
	hca_buf_free(&dev->health, &dev->stats.block, hca_failed(&dev->health));
}
