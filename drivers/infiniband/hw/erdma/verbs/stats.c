// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The port's counters: the driver's, then the adapter's. */

#include "erdma.h"

static const struct rdma_stat_desc erdma_counters[] = {
	HCA_COUNTER_DESCS,
	/* In the adapter's order. */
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

static void erdma_stats_fetch(struct hca_sampler *sampler)
{
	struct erdma_dev *dev = container_of(sampler, struct erdma_dev, stats.sampler);
	const struct erdma_stats_block *block;
	struct erdma_req_get_stats req = { .size = cpu_to_le32(sizeof(*block)) };
	struct hca_buf buf;
	int err;

	if (hca_buf_alloc(dev->function, &buf, sizeof(*block)))
		return;

	block = buf.cpu;
	req.addr = cpu_to_le64(buf.dma);
	err = erdma_cmd(dev, ERDMA_CMD_GET_STATS, &req, NULL);
	if (!err && le16_to_cpu(block->magic) == ERDMA_STATS_MAGIC)
		for (size_t i = 0; i < ERDMA_STATS_COUNT; i++)
			WRITE_ONCE(dev->stats.values[i], le64_to_cpu(block->counters[i]));
	hca_buf_free(dev->function, &buf, hca_hold_after_run(err));
}

static int erdma_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *out,
			      u32 port, int index)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	u64 *value;

	hca_sampler_refresh(&dev->stats.sampler);
	value = hca_counters_read(dev->journal, out->value);
	for (size_t i = 0; i < ERDMA_STATS_COUNT; i++)
		*value++ = READ_ONCE(dev->stats.values[i]);
	return out->num_counters;
}

static struct rdma_hw_stats *erdma_alloc_port_stats(struct ib_device *ibdev,
						    u32 port)
{
	return rdma_alloc_hw_stats_struct(erdma_counters, ARRAY_SIZE(erdma_counters),
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

const struct ib_device_ops erdma_stats_ops = {
	.alloc_hw_port_stats = erdma_alloc_port_stats,
	.get_hw_stats = erdma_get_hw_stats,
};

int erdma_stats_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_sampler_init(&dev->stats.sampler, dev->function, erdma_stats_fetch);
	return 0;
}

void erdma_stats_down(struct ib_device *ibdev)
{
	hca_sampler_flush(&to_erdma_dev(ibdev)->stats.sampler);
}
