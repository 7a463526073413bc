// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The adapter's counters. It writes the port's totals to a block of host memory every
 * second, and gives the others in answer to commands.
 */

#include "adapter/counters.h"
#include "adapter/hwrm.h"
#include "bnxt_re.h"

#define BNXT_RE_STATS_PERIOD_MS	1000

static void bnxt_re_fetch_errors(struct bnxt_re_counters *counters)
{
	const __le64 *sequence = &counters->errors.counter[BNXT_RE_ERRORS_OUT_OF_SEQUENCE];
	struct bnxt_re_cmd_query_stats req = {};
	u32 before = le64_to_cpu(*sequence);
	int err;

	err = bnxt_re_cmd_query(counters->dev, BNXT_RE_OP_QUERY_ERRORS, &req, sizeof(req),
				&counters->errors, sizeof(counters->errors));
	if (err)
		return;

	if (counters->has_errors)
		counters->out_of_sequence += (u32)le64_to_cpu(*sequence) - before;
	counters->has_errors = true;
}

/* A VF does not know its own number, and names no function. */
static void bnxt_re_fetch_traffic(struct bnxt_re_dev *dev, unsigned int function,
				  struct bnxt_re_traffic_answer *answer)
{
	struct bnxt_re_cmd_query_stats req = {};

	if (!dev->en->is_vf) {
		req.hdr.flags = cpu_to_le16(BNXT_RE_STATS_BY_FUNCTION);
		req.function = cpu_to_le32(function);
	}
	bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_TRAFFIC, &req, sizeof(req), answer,
			  sizeof(*answer));
}

/* After a query that fails, readers get the previous answer. */
static void bnxt_re_counters_fetch(struct hca_sampler *sampler)
{
	struct bnxt_re_counters *counters = container_of(sampler, typeof(*counters), sampler);
	struct bnxt_re_dev *dev = counters->dev;

	bnxt_re_fetch_errors(counters);
	if (!dev->caps.traffic_stats)
		return;

	bnxt_re_fetch_traffic(dev, PCI_FUNC(dev->en->pdev->devfn), &counters->traffic);
	if (dev->role == BNXT_RE_LEADER)
		bnxt_re_fetch_traffic(dev, 1, &counters->second_traffic);
}

static int bnxt_re_block_open(struct bnxt_re_dev *dev, struct bnxt_re_counter_block *block)
{
	size_t size = max_t(size_t, dev->en->stats_size, BNXT_RE_PORT_COUNTERS * sizeof(u64));
	struct bnxt_re_hwrm_stats_alloc req = {
		.hdr.target = block->target,
		.period_ms = cpu_to_le32(BNXT_RE_STATS_PERIOD_MS),
		.for_roce = true,
		.length = cpu_to_le16(dev->en->stats_size),
	};
	struct bnxt_re_hwrm_stats answer = {};
	int err;

	err = hca_buf_alloc(dev->function, &block->buf, size);
	if (err)
		return err;

	req.addr = cpu_to_le64(block->buf.dma);
	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_STATS_ALLOC, &req, sizeof(req), &answer,
			   sizeof(answer));
	/* The firmware may have made the block, and we would not know its id. */
	if (hca_cmd_in_doubt(err))
		block->hold = HCA_HELD_UNTIL_RESET;
	if (err)
		return err;

	block->id = le32_to_cpu(answer.id);
	block->open = true;
	return 0;
}

static void bnxt_re_block_release(struct bnxt_re_dev *dev, struct bnxt_re_counter_block *block)
{
	struct bnxt_re_hwrm_free req = {
		.hdr.target = block->target,
		.id = cpu_to_le32(block->id),
	};

	if (!block->open)
		return;

	block->hold = bnxt_re_hwrm_release(dev, BNXT_RE_HWRM_STATS_FREE, &req, sizeof(req));
	block->open = false;
}

/*
 * The function's blocks are shared with Ethernet, so one is taken for the sniffer only if
 * bnxt_en has reserved more than the ports need. The sniffer also works without one.
 */
static int bnxt_re_sniffer_block_open(struct bnxt_re_dev *dev)
{
	unsigned int ports = dev->role == BNXT_RE_LEADER ? 2 : 1;
	int err;

	if (!dev->caps.mirror || dev->en->stats_blocks <= ports)
		return 0;

	err = bnxt_re_block_open(dev, &dev->counters->sniffer);
	return hca_cmd_in_doubt(err) ? err : 0;
}

/**
 * bnxt_re_counters_up() - allocate the blocks of counters, and give them to the adapter
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_counters_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_counters *counters;
	int err;

	counters = kzalloc_obj(*counters);
	if (!counters)
		return -ENOMEM;

	dev->counters = counters;
	counters->dev = dev;
	hca_sampler_init(&counters->sampler, dev->function, bnxt_re_counters_fetch);

	err = bnxt_re_block_open(dev, &counters->port);
	if (err)
		goto err_down;

	err = bnxt_re_sniffer_block_open(dev);
	if (err)
		goto err_down;

	return 0;

err_down:
	bnxt_re_counters_down(ibdev);
	return err;
}

/**
 * bnxt_re_counters_add_second_port() - get a block of counters for the other port of a bond
 * @dev: the leader's device; bnxt_re_counters_down() frees this block too
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_counters_add_second_port(struct bnxt_re_dev *dev)
{
	struct bnxt_re_counter_block *block = &dev->counters->second_port;

	block->target = cpu_to_le16(BNXT_RE_HWRM_SECOND_FUNCTION);
	return bnxt_re_block_open(dev, block);
}

/**
 * bnxt_re_counters_release() - take the blocks from the adapter, but keep their memory
 * @dev: the device
 *
 * Context: May sleep. May be called more than once.
 */
void bnxt_re_counters_release(struct bnxt_re_dev *dev)
{
	bnxt_re_block_release(dev, &dev->counters->sniffer);
	bnxt_re_block_release(dev, &dev->counters->second_port);
	bnxt_re_block_release(dev, &dev->counters->port);
}

/**
 * bnxt_re_counters_down() - undo bnxt_re_counters_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_counters_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_counters *counters = dev->counters;

	hca_sampler_flush(&counters->sampler);
	bnxt_re_counters_release(dev);
	hca_buf_free(dev->function, &counters->sniffer.buf, counters->sniffer.hold);
	hca_buf_free(dev->function, &counters->second_port.buf, counters->second_port.hold);
	hca_buf_free(dev->function, &counters->port.buf, counters->port.hold);
	kfree(counters);
}

/**
 * bnxt_re_port_counter() - read one of the totals that the adapter writes by itself
 * @counters: the device's counters
 * @index: a BNXT_RE_PORT_* value
 *
 * Context: Any.
 * Return: The count of the port, or of both ports of a bond.
 */
u64 bnxt_re_port_counter(const struct bnxt_re_counters *counters, unsigned int index)
{
	u64 count = bnxt_re_counter(counters->port.buf.cpu, index);

	if (counters->second_port.buf.cpu)
		count += bnxt_re_counter(counters->second_port.buf.cpu, index);
	return count;
}

/**
 * bnxt_re_traffic_counter() - read a counter from the last answers on traffic
 * @counters: the device's counters
 * @index: a BNXT_RE_TRAFFIC_* value
 *
 * Context: Any.
 * Return: The count of the port, or of both ports of a bond.
 */
u64 bnxt_re_traffic_counter(const struct bnxt_re_counters *counters, unsigned int index)
{
	return bnxt_re_counter(counters->traffic.counter, index) +
	       bnxt_re_counter(counters->second_traffic.counter, index);
}
