// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gives the port's counters: first the driver's, and then the adapter's. */

#include "adapter/cmd.h"
#include "erdma.h"
#include "verbs/stats.h"

static const struct rdma_stat_desc erdma_counters[] = {
	HCA_COUNTER_DESCS,
	/* These are in the order of the adapter's reply. */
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

static_assert(ARRAY_SIZE(erdma_counters) == HCA_COUNTERS + ERDMA_STATS_COUNT);

/* Reads the adapter's counters. If that fails, the last values stay. */
static void erdma_stats_fetch(struct hca_sampler *sampler)
{
	struct erdma_dev *dev = container_of(sampler, struct erdma_dev, stats.sampler);
	const struct erdma_stats_block *block;
	struct erdma_req_get_stats req = { .size = cpu_to_le32(sizeof(*block)) };
	struct hca_buf buf;
	int err;

	err = hca_buf_alloc(dev->function, &buf, sizeof(*block));
	if (err)
		return;

	block = buf.cpu;
	req.addr = cpu_to_le64(buf.dma);
	err = erdma_cmd(dev, ERDMA_CMD_GET_STATS, &req, NULL);
	if (!err && le16_to_cpu(block->magic) == ERDMA_STATS_MAGIC)
		for (size_t i = 0; i < ERDMA_STATS_COUNT; i++)
			WRITE_ONCE(dev->stats.values[i], le64_to_cpu(block->counters[i]));
	hca_buf_free(dev->function, &buf, hca_hold_after_run(err));
}

static int erdma_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *stats,
			      u32 port_num, int index)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	u64 *value;

	hca_sampler_refresh(&dev->stats.sampler);
	value = hca_counters_read(dev->journal, stats->value);
	for (size_t i = 0; i < ERDMA_STATS_COUNT; i++)
		*value++ = READ_ONCE(dev->stats.values[i]);
	return stats->num_counters;
}

static struct rdma_hw_stats *erdma_alloc_port_stats(struct ib_device *ibdev,
						    u32 port_num)
{
	return rdma_alloc_hw_stats_struct(erdma_counters, ARRAY_SIZE(erdma_counters),
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

const struct ib_device_ops erdma_stats_ops = {
	.alloc_hw_port_stats = erdma_alloc_port_stats,
	.get_hw_stats = erdma_get_hw_stats,
};

/**
 * erdma_stats_up() - prepare the fetching of the adapter's counters
 * @ibdev: the device
 *
 * Context: Process context.
 * Return: Always 0.
 */
int erdma_stats_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_sampler_init(&dev->stats.sampler, dev->function, erdma_stats_fetch);
	return 0;
}

/**
 * erdma_stats_down() - wait for a fetch of the counters that is still running
 * @ibdev: the device
 *
 * Context: Process context. May sleep.
 */
void erdma_stats_down(struct ib_device *ibdev)
{
	hca_sampler_flush(&to_erdma_dev(ibdev)->stats.sampler);
}
