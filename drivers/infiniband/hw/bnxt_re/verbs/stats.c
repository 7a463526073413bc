// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The port's hardware counters in sysfs and in "rdma statistic": ours, and the adapter's. */

#include "adapter/counters.h"
#include "bnxt_re.h"
#include "verbs/stats.h"

static const u8 bnxt_re_port_counters[] = {
	BNXT_RE_PORT_RX_PACKETS, BNXT_RE_PORT_RX_BYTES, BNXT_RE_PORT_TX_PACKETS,
	BNXT_RE_PORT_TX_BYTES, BNXT_RE_PORT_RECOVERED, BNXT_RE_PORT_TX_ERRORS,
	BNXT_RE_PORT_TX_DISCARDS, BNXT_RE_PORT_RX_ERRORS, BNXT_RE_PORT_RX_DISCARDS,
};

/* Each of these counters is the sum of a set of the firmware's error counters. */
static const unsigned long bnxt_re_error_sums[] = {
	BNXT_RE_ERRORS_SEND_CQE, BNXT_RE_ERRORS_RECV_CQE, BNXT_RE_ERRORS_NO_PERMISSION,
};

/* Monitoring tools know the adapter's counters by these names, from the kernel's driver. */
static const struct rdma_stat_desc bnxt_re_stat_descs[] = {
	HCA_COUNTER_DESCS,
	/* These follow bnxt_re_port_counters. */
	{ "rx_pkts" }, { "rx_bytes" }, { "tx_pkts" }, { "tx_bytes" },
	{ "recoverable_errors" }, { "tx_roce_errors" }, { "tx_roce_discards" },
	{ "rx_roce_errors" }, { "rx_roce_discards" },
	/* These follow the firmware's answer on errors. */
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
	/* These follow bnxt_re_error_sums. */
	{ "req_cqe_error" }, { "resp_cqe_error" }, { "resp_remote_access_errors" },
	{ "out_of_sequence" },
	/* These follow the answer on traffic, without out_of_sequence. P4 has none of them. */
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

static u64 bnxt_re_error_sum(const __le64 *errors, const unsigned long *set)
{
	unsigned int index;
	u64 sum = 0;

	for_each_set_bit(index, set, BNXT_RE_ERRORS_OUT_OF_SEQUENCE)
		sum += bnxt_re_counter(errors, index);
	return sum;
}

/* A chip that retransmits by itself counts the causes in its answer on traffic instead. */
static void bnxt_re_read_retries(const struct bnxt_re_dev *dev, u64 *errors)
{
	const struct bnxt_re_counters *counters = dev->counters;

	if (dev->caps.flags & BNXT_RE_CAP_HW_REQUESTER_RETX) {
		errors[BNXT_RE_ERRORS_TIMEOUTS] =
			bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_TIMEOUTS);
		errors[BNXT_RE_ERRORS_SEQUENCE_NAKS] =
			bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_SEQUENCE_NAKS);
		errors[BNXT_RE_ERRORS_RNR_NAKS] =
			bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_RNR_NAKS);
		errors[BNXT_RE_ERRORS_MISSING_RESPONSES] =
			bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_MISSING_RESPONSES);
	}
	if (dev->caps.flags & BNXT_RE_CAP_HW_RESPONDER_RETX)
		errors[BNXT_RE_ERRORS_DUPLICATES] =
			bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_DUPLICATES);
}

static int bnxt_re_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *stats,
				u32 port, int index)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_counters *counters = dev->counters;
	const __le64 *errors = counters->errors.counter;
	unsigned int i;
	u64 *value;

	hca_sampler_refresh(&counters->sampler);
	value = hca_counters_read(dev->journal, stats->value);

	for (i = 0; i < ARRAY_SIZE(bnxt_re_port_counters); i++)
		*value++ = bnxt_re_port_counter(counters, bnxt_re_port_counters[i]);
	for (i = 0; i < BNXT_RE_ERRORS_OUT_OF_SEQUENCE; i++)
		value[i] = bnxt_re_counter(errors, i);
	if (dev->caps.traffic_stats)
		bnxt_re_read_retries(dev, value);
	value += BNXT_RE_ERRORS_OUT_OF_SEQUENCE;
	for (i = 0; i < ARRAY_SIZE(bnxt_re_error_sums); i++)
		*value++ = bnxt_re_error_sum(errors, &bnxt_re_error_sums[i]);

	if (dev->caps.traffic_stats)
		*value++ = bnxt_re_traffic_counter(counters, BNXT_RE_TRAFFIC_OUT_OF_SEQUENCE);
	else
		*value++ = READ_ONCE(counters->out_of_sequence);

	for (i = 0; value < stats->value + stats->num_counters; i++)
		if (i != BNXT_RE_TRAFFIC_OUT_OF_SEQUENCE)
			*value++ = bnxt_re_traffic_counter(counters, i);
	return stats->num_counters;
}

static struct rdma_hw_stats *bnxt_re_alloc_hw_stats(struct ib_device *ibdev, u32 port)
{
	int count = ARRAY_SIZE(bnxt_re_stat_descs);

	if (to_bnxt_re_dev(ibdev)->gen == BNXT_RE_P4)
		count = BNXT_RE_P4_COUNTERS;
	return rdma_alloc_hw_stats_struct(bnxt_re_stat_descs, count,
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

const struct ib_device_ops bnxt_re_stats_ops = {
	.alloc_hw_port_stats = bnxt_re_alloc_hw_stats,
	.get_hw_stats = bnxt_re_get_hw_stats,
};
