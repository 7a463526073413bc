// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The port's counters, the driver's and the adapter's, and those of the PMA. */

#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>

#include <libhca/sampler.h>

#include "bnxt_re.h"
#include "hw/hwrm.h"
#include "hw/stats.h"

#define BNXT_RE_STATS_PERIOD_MS	1000

/**
 * struct bnxt_re_stats_block - counters that the adapter writes by itself
 * @buf: where
 * @open: firmware knows the block
 * @hold: the adapter's on @buf, once the block is no longer open
 */
struct bnxt_re_stats_block {
	struct hca_buf buf;
	bool open;
	hca_hold_t hold;
};

/**
 * struct bnxt_re_stats - the counters of a device
 * @dev: the owner
 * @port: the totals
 * @sniffer: keeps mirrored frames out of those; nobody reads it
 * @sampler: writes all below
 * @errors: as last answered
 * @traffic: likewise
 * @has_errors: @errors has been answered
 * @out_of_sequence: since the first answer
 */
struct bnxt_re_stats {
	struct bnxt_re_dev *dev;
	struct bnxt_re_stats_block port;
	struct bnxt_re_stats_block sniffer;
	struct hca_sampler sampler;
	struct bnxt_re_errors_answer errors;
	struct bnxt_re_traffic_answer traffic;
	bool has_errors;
	u64 out_of_sequence;
};

static const u8 bnxt_re_port_counters[] = {
	BNXT_RE_PORT_RX_PACKETS, BNXT_RE_PORT_RX_BYTES, BNXT_RE_PORT_TX_PACKETS,
	BNXT_RE_PORT_TX_BYTES, BNXT_RE_PORT_RECOVERED, BNXT_RE_PORT_TX_ERRORS,
	BNXT_RE_PORT_TX_DISCARDS, BNXT_RE_PORT_RX_ERRORS, BNXT_RE_PORT_RX_DISCARDS,
};

static const unsigned long bnxt_re_error_sums[] = {
	BNXT_RE_ERRORS_SEND_CQE, BNXT_RE_ERRORS_RECV_CQE, BNXT_RE_ERRORS_NO_PERMISSION,
};

/* Monitoring knows the adapter's by these names from the kernel's driver. */
static const struct rdma_stat_desc bnxt_re_counters[] = {
	HCA_COUNTER_DESCS,
	/* bnxt_re_port_counters */
	{ "rx_pkts" }, { "rx_bytes" }, { "tx_pkts" }, { "tx_bytes" },
	{ "recoverable_errors" }, { "tx_roce_errors" }, { "tx_roce_discards" },
	{ "rx_roce_errors" }, { "rx_roce_discards" },
	/* The error block, in its own order. */
	{ "local_ack_timeout_err" }, { "packet_seq_err" }, { "max_retry_exceeded" },
	{ "rnr_nak_retry_err" }, { "implied_nak_seq_err" }, { "unrecoverable_err" },
	{ "bad_resp_err" }, { "local_qp_op_err" }, { "local_protection_err" },
	{ "mem_mgmt_op_err" }, { "req_remote_invalid_request" },
	{ "req_remote_access_errors" }, { "remote_op_err" }, { "duplicate_request" },
	{ "res_exceed_max" }, { "resp_local_length_error" }, { "res_exceeds_wqe" },
	{ "res_opcode_err" }, { "res_rx_invalid_rkey" }, { "res_rx_domain_err" },
	{ "res_rx_no_perm" }, { "res_rx_range_err" }, { "res_tx_invalid_rkey" },
	{ "res_tx_domain_err" }, { "res_tx_no_perm" }, { "res_tx_range_err" },
	{ "res_irrq_oflow" }, { "res_unsup_opcode" }, { "res_unaligned_atomic" },
	{ "res_rem_inv_err" }, { "res_mem_err" }, { "res_srq_err" }, { "res_cmp_err" },
	{ "res_invalid_dup_rkey" }, { "res_wqe_format_err" }, { "res_cq_load_err" },
	{ "res_srq_load_err" }, { "res_tx_pci_err" }, { "res_rx_pci_err" },
	/* bnxt_re_error_sums */
	{ "req_cqe_error" }, { "resp_cqe_error" }, { "resp_remote_access_errors" },
	{ "out_of_sequence" },
	/* The traffic block, but for the one above; not on P4. */
	{ "tx_atomic_req" }, { "tx_read_req" }, { "tx_read_resp" }, { "tx_write_req" },
	{ "tx_send_req" }, { "tx_roce_only_pkts" }, { "tx_roce_only_bytes" },
	{ "rx_atomic_requests" }, { "rx_read_requests" }, { "rx_read_resp" },
	{ "rx_write_requests" }, { "rx_send_req" }, { "rx_roce_only_pkts" },
	{ "rx_roce_only_bytes" }, { "rx_roce_good_pkts" }, { "rx_roce_good_bytes" },
	{ "out_of_buffer" }, { "np_cnp_pkts" }, { "rp_cnp_handled" },
	{ "np_ecn_marked_roce_packets" },
};

#define BNXT_RE_P4_COUNTERS						\
	(HCA_COUNTERS + ARRAY_SIZE(bnxt_re_port_counters) +		\
	 BNXT_RE_ERRORS_OUT_OF_SEQUENCE + ARRAY_SIZE(bnxt_re_error_sums) + 1)

static void bnxt_re_refresh_errors(struct bnxt_re_stats *stats)
{
	const int at = BNXT_RE_ERRORS_OUT_OF_SEQUENCE;
	u32 before = le64_to_cpu(stats->errors.counter[at]);
	struct bnxt_re_cmd_query_stats req = {};

	if (bnxt_re_cmd_query(stats->dev, BNXT_RE_OP_QUERY_ERRORS, &req, sizeof(req),
			      &stats->errors, sizeof(stats->errors)))
		return;

	if (stats->has_errors)
		stats->out_of_sequence += (u32)le64_to_cpu(stats->errors.counter[at]) - before;
	stats->has_errors = true;
}

static void bnxt_re_refresh(struct hca_sampler *sampler)
{
	struct bnxt_re_stats *stats = container_of(sampler, struct bnxt_re_stats, sampler);
	struct bnxt_re_dev *dev = stats->dev;
	u32 function = PCI_FUNC(dev->en->pdev->devfn);
	struct bnxt_re_cmd_query_stats req = {
		.hdr.flags = cpu_to_le16(BNXT_RE_STATS_BY_FUNCTION),
	};

	if (dev->en->is_vf)
		function = BNXT_RE_STATS_IS_VF | FIELD_PREP(BNXT_RE_STATS_VF, function);
	req.function = cpu_to_le32(function);

	bnxt_re_refresh_errors(stats);
	if (dev->limits.traffic_stats)
		bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_TRAFFIC, &req, sizeof(req),
				  &stats->traffic, sizeof(stats->traffic));
}

static struct bnxt_re_stats *bnxt_re_stats_get(struct ib_device *ibdev)
{
	struct bnxt_re_stats *stats = to_bnxt_re_dev(ibdev)->stats;

	hca_sampler_refresh(&stats->sampler);
	return stats;
}

static u64 bnxt_re_count(const __le64 *block, unsigned int index)
{
	return le64_to_cpu(READ_ONCE(block[index]));
}

static int bnxt_re_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *out,
				u32 port, int index)
{
	struct bnxt_re_stats *stats = bnxt_re_stats_get(ibdev);
	const __le64 *errors = stats->errors.counter, *traffic = stats->traffic.counter;
	u64 *value = hca_counters_read(stats->dev->journal, out->value);
	unsigned int i, bit;

	for (i = 0; i < ARRAY_SIZE(bnxt_re_port_counters); i++)
		*value++ = bnxt_re_count(stats->port.buf.cpu, bnxt_re_port_counters[i]);
	for (i = 0; i < BNXT_RE_ERRORS_OUT_OF_SEQUENCE; i++)
		*value++ = bnxt_re_count(errors, i);
	for (i = 0; i < ARRAY_SIZE(bnxt_re_error_sums); i++) {
		u64 sum = 0;

		for_each_set_bit(bit, &bnxt_re_error_sums[i], BNXT_RE_ERRORS_OUT_OF_SEQUENCE)
			sum += bnxt_re_count(errors, bit);
		*value++ = sum;
	}
	*value++ = stats->dev->limits.traffic_stats ?
		   bnxt_re_count(traffic, BNXT_RE_TRAFFIC_OUT_OF_SEQUENCE) :
		   READ_ONCE(stats->out_of_sequence);

	for (i = 0; value < out->value + out->num_counters; i++)
		if (i != BNXT_RE_TRAFFIC_OUT_OF_SEQUENCE)
			*value++ = bnxt_re_count(traffic, i);
	return out->num_counters;
}

static struct rdma_hw_stats *bnxt_re_alloc_hw_stats(struct ib_device *ibdev, u32 port)
{
	return rdma_alloc_hw_stats_struct(bnxt_re_counters,
					  to_bnxt_re_dev(ibdev)->gen == BNXT_RE_P4 ?
					  BNXT_RE_P4_COUNTERS : ARRAY_SIZE(bnxt_re_counters),
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

/* Data is counted in words. A P5 PF keeps RoCE apart only in the traffic block. */
static void bnxt_re_pma_extended(struct bnxt_re_dev *dev, struct ib_pma_portcounters_ext *pma)
{
	bool apart = dev->gen == BNXT_RE_P5 && dev->limits.traffic_stats;
	const __le64 *block = apart ? bnxt_re_stats_get(&dev->ibdev)->traffic.counter :
				      dev->stats->port.buf.cpu;

#define COUNT(name) (apart ? bnxt_re_count(block, BNXT_RE_TRAFFIC_##name) : \
			     bnxt_re_count(block, BNXT_RE_PORT_##name))
	pma->port_xmit_data = cpu_to_be64(COUNT(TX_BYTES) / 4);
	pma->port_rcv_data = cpu_to_be64(COUNT(RX_BYTES) / 4);
	pma->port_xmit_packets = cpu_to_be64(COUNT(TX_PACKETS));
	pma->port_rcv_packets = cpu_to_be64(COUNT(RX_PACKETS));
#undef COUNT
	pma->port_unicast_xmit_packets = pma->port_xmit_packets;
	pma->port_unicast_rcv_packets = pma->port_rcv_packets;
}

static __be32 bnxt_re_pma_narrow(__be64 count)
{
	return cpu_to_be32(min_t(u64, be64_to_cpu(count), U32_MAX));
}

/* These counters stop at their largest value. */
static void bnxt_re_pma_basic(struct bnxt_re_dev *dev, struct ib_pma_portcounters *pma)
{
	struct ib_pma_portcounters_ext wide;

	bnxt_re_pma_extended(dev, &wide);
	pma->port_xmit_data = bnxt_re_pma_narrow(wide.port_xmit_data);
	pma->port_rcv_data = bnxt_re_pma_narrow(wide.port_rcv_data);
	pma->port_xmit_packets = bnxt_re_pma_narrow(wide.port_xmit_packets);
	pma->port_rcv_packets = bnxt_re_pma_narrow(wide.port_rcv_packets);

#define COUNT(name, most) min_t(u64, bnxt_re_count(dev->stats->port.buf.cpu, name), most)
	pma->port_rcv_errors = cpu_to_be16(COUNT(BNXT_RE_PORT_RX_ERRORS, U16_MAX));
	pma->port_xmit_discards = cpu_to_be16(COUNT(BNXT_RE_PORT_TX_DISCARDS, U16_MAX));
	pma->port_rcv_constraint_errors = COUNT(BNXT_RE_PORT_RX_DISCARDS, U8_MAX);
	pma->port_xmit_constraint_errors = COUNT(BNXT_RE_PORT_TX_ERRORS, U8_MAX);
#undef COUNT
}

static int bnxt_re_process_mad(struct ib_device *ibdev, int flags, u32 port,
			       const struct ib_wc *wc, const struct ib_grh *grh,
			       const struct ib_mad *in, struct ib_mad *out,
			       size_t *out_size, u16 *out_pkey_index)
{
	struct ib_pma_mad *reply = (struct ib_pma_mad *)out;
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	void *data = reply->data;

	if (in->mad_hdr.mgmt_class != IB_MGMT_CLASS_PERF_MGMT)
		return IB_MAD_RESULT_SUCCESS;

	memset(reply->data, 0, sizeof(reply->data));
	if (in->mad_hdr.attr_id == IB_PMA_CLASS_PORT_INFO)
		((struct ib_class_port_info *)data)->capability_mask =
			IB_PMA_CLASS_CAP_EXT_WIDTH;
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		bnxt_re_pma_extended(dev, data);
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS)
		bnxt_re_pma_basic(dev, data);
	else
		return IB_MAD_RESULT_FAILURE;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

const struct ib_device_ops bnxt_re_stats_ops = {
	.alloc_hw_port_stats = bnxt_re_alloc_hw_stats,
	.get_hw_stats = bnxt_re_get_hw_stats,
	.process_mad = bnxt_re_process_mad,
};

static int bnxt_re_block_open(struct bnxt_re_dev *dev, struct bnxt_re_stats_block *block,
			      u32 *id)
{
	struct bnxt_re_hwrm_stats_alloc req = {
		.period_ms = cpu_to_le32(BNXT_RE_STATS_PERIOD_MS),
		.for_roce = true,
		.length = cpu_to_le16(dev->en->stats_size),
	};
	struct bnxt_re_hwrm_stats answer = {};
	int err;

	err = hca_buf_alloc(dev->function, &block->buf,
			    max_t(size_t, dev->en->stats_size,
				  BNXT_RE_PORT_COUNTERS * sizeof(u64)));
	if (err)
		return err;

	req.addr = cpu_to_le64(block->buf.dma);
	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_STATS_ALLOC, &req, sizeof(req), &answer,
			   sizeof(answer));
	block->open = !err;
	if (hca_cmd_in_doubt(err))
		block->hold = HCA_HELD_UNTIL_RESET;
	*id = le32_to_cpu(answer.id);
	return err;
}

static void bnxt_re_block_shut(struct bnxt_re_dev *dev, struct bnxt_re_stats_block *block,
			       u32 id)
{
	struct bnxt_re_hwrm_free req = { .id = cpu_to_le32(id) };

	if (block->open)
		block->hold = bnxt_re_hwrm_release(dev, BNXT_RE_HWRM_STATS_FREE, &req,
						   sizeof(req));
	block->open = false;
}

/* An older bnxt_en reserves no second block. Without one, nothing is mirrored. */
static int bnxt_re_sniffer_block_open(struct bnxt_re_dev *dev)
{
	int err;

	if (!dev->limits.mirror)
		return 0;

	err = bnxt_re_block_open(dev, &dev->stats->sniffer, &dev->sniffer_stats_id);
	dev->limits.mirror = !err;
	return hca_cmd_in_doubt(err) ? err : 0;
}

int bnxt_re_stats_open(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_stats *stats = kzalloc_obj(*stats);
	int err;

	if (!stats)
		return -ENOMEM;

	dev->stats = stats;
	stats->dev = dev;
	hca_sampler_init(&stats->sampler, dev->function, bnxt_re_refresh);

	err = bnxt_re_block_open(dev, &stats->port, &dev->stats_id) ?:
	      bnxt_re_sniffer_block_open(dev);
	if (err)
		bnxt_re_stats_close(ibdev);
	return err;
}

/* There are no more readers, and the firmware still runs. */
void bnxt_re_stats_settle(struct bnxt_re_dev *dev)
{
	hca_sampler_flush(&dev->stats->sampler);
}

/* Takes the blocks from the adapter, unless that has been done. */
void bnxt_re_stats_shut(struct bnxt_re_dev *dev)
{
	bnxt_re_block_shut(dev, &dev->stats->sniffer, dev->sniffer_stats_id);
	bnxt_re_block_shut(dev, &dev->stats->port, dev->stats_id);
}

void bnxt_re_stats_close(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_stats_settle(dev);
	bnxt_re_stats_shut(dev);
	hca_buf_free(dev->function, &dev->stats->sniffer.buf, dev->stats->sniffer.hold);
	hca_buf_free(dev->function, &dev->stats->port.buf, dev->stats->port.hold);
	kfree(dev->stats);
}
