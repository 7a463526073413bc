// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gives the port's counters. hw_counters has libhca's, the adapter's, and one of
 * this driver's. The standard counters are made from the adapter's.
 */

#include <libhca/pma.h>

#include "adapter/cmd.h"
#include "erdma.h"
#include "verbs/stats.h"

static const struct rdma_stat_desc erdma_counters[] = {
	HCA_COUNTER_DESCS,
	[HCA_COUNTERS + ERDMA_STAT_TX_REQUESTS] = { "tx_reqs_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_TX_PACKETS] = { "tx_packets_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_TX_BYTES] = { "tx_bytes_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_TX_DROPS] = { "tx_disable_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_TX_BPS_DROPS] = { "tx_bps_limit_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_TX_PPS_DROPS] = { "tx_pps_limit_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_RX_PACKETS] = { "rx_packets_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_RX_BYTES] = { "rx_bytes_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_RX_DROPS] = { "rx_disable_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_RX_BPS_DROPS] = { "rx_bps_limit_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STAT_RX_PPS_DROPS] = { "rx_pps_limit_drop_cnt" },
	[HCA_COUNTERS + ERDMA_STATS_COUNT] = { "refused_manual_connects" },
};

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
	*value = atomic64_read(&dev->stats.manual_connects);
	return stats->num_counters;
}

static struct rdma_hw_stats *erdma_alloc_port_stats(struct ib_device *ibdev,
						    u32 port_num)
{
	return rdma_alloc_hw_stats_struct(erdma_counters, ARRAY_SIZE(erdma_counters),
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

/* Returns the sum of the adapter's counters from @first to @last. */
static u64 erdma_stats_sum(struct erdma_dev *dev, enum erdma_counter first,
			   enum erdma_counter last)
{
	u64 sum = 0;

	for (enum erdma_counter i = first; i <= last; i++)
		sum += READ_ONCE(dev->stats.values[i]);
	return sum;
}

static void erdma_pma_read(struct ib_device *ibdev, struct hca_port_counters *counters)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	const u64 *values = dev->stats.values;

	hca_sampler_refresh(&dev->stats.sampler);
	counters->tx_bytes = READ_ONCE(values[ERDMA_STAT_TX_BYTES]);
	counters->rx_bytes = READ_ONCE(values[ERDMA_STAT_RX_BYTES]);
	counters->tx_packets = READ_ONCE(values[ERDMA_STAT_TX_PACKETS]);
	counters->rx_packets = READ_ONCE(values[ERDMA_STAT_RX_PACKETS]);
	counters->tx_discards = erdma_stats_sum(dev, ERDMA_STAT_TX_DROPS, ERDMA_STAT_TX_PPS_DROPS);
	counters->rx_discards = erdma_stats_sum(dev, ERDMA_STAT_RX_DROPS, ERDMA_STAT_RX_PPS_DROPS);
}

/* An iWARP port gets no MADs, but sysfs makes its own to read the counters. */
static int erdma_process_mad(struct ib_device *ibdev, int flags, u32 port_num,
			     const struct ib_wc *in_wc, const struct ib_grh *in_grh,
			     const struct ib_mad *in_mad, struct ib_mad *out_mad,
			     size_t *out_mad_size, u16 *out_mad_pkey_index)
{
	return hca_pma_process(ibdev, in_wc, in_mad, out_mad, erdma_pma_read);
}

const struct ib_device_ops erdma_stats_ops = {
	.alloc_hw_port_stats = erdma_alloc_port_stats,
	.get_hw_stats = erdma_get_hw_stats,
	.process_mad = erdma_process_mad,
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
