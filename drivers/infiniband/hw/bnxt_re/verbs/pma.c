// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The performance management agent, from which sysfs gets the port's standard counters. */

#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>

#include "adapter/counters.h"
#include "bnxt_re.h"
#include "verbs/pma.h"

/* The specification counts data in words of this many bytes. */
#define BNXT_RE_PMA_WORD 4

/* This says where a block of counters has the port's traffic. */
struct bnxt_re_pma_layout {
	u8 tx_bytes;
	u8 rx_bytes;
	u8 tx_packets;
	u8 rx_packets;
};

static const struct bnxt_re_pma_layout bnxt_re_port_layout = {
	.tx_bytes = BNXT_RE_PORT_TX_BYTES,
	.rx_bytes = BNXT_RE_PORT_RX_BYTES,
	.tx_packets = BNXT_RE_PORT_TX_PACKETS,
	.rx_packets = BNXT_RE_PORT_RX_PACKETS,
};

static const struct bnxt_re_pma_layout bnxt_re_traffic_layout = {
	.tx_bytes = BNXT_RE_TRAFFIC_TX_BYTES,
	.rx_bytes = BNXT_RE_TRAFFIC_RX_BYTES,
	.tx_packets = BNXT_RE_TRAFFIC_TX_PACKETS,
	.rx_packets = BNXT_RE_TRAFFIC_RX_PACKETS,
};

static void bnxt_re_pma_extended(struct bnxt_re_dev *dev, struct ib_pma_portcounters_ext *pma)
{
	const struct bnxt_re_pma_layout *at = &bnxt_re_port_layout;
	const __le64 *block = dev->counters->port.buf.cpu;

	/* A P5 physical function counts RoCE apart from Ethernet only in the traffic answer. */
	if (dev->gen == BNXT_RE_P5 && dev->caps.traffic_stats) {
		hca_sampler_refresh(&dev->counters->sampler);
		block = dev->counters->traffic.counter;
		at = &bnxt_re_traffic_layout;
	}

	pma->port_xmit_data = cpu_to_be64(bnxt_re_counter(block, at->tx_bytes) / BNXT_RE_PMA_WORD);
	pma->port_rcv_data = cpu_to_be64(bnxt_re_counter(block, at->rx_bytes) / BNXT_RE_PMA_WORD);
	pma->port_xmit_packets = cpu_to_be64(bnxt_re_counter(block, at->tx_packets));
	pma->port_rcv_packets = cpu_to_be64(bnxt_re_counter(block, at->rx_packets));
	pma->port_unicast_xmit_packets = pma->port_xmit_packets;
	pma->port_unicast_rcv_packets = pma->port_rcv_packets;
}

static __be32 bnxt_re_pma_saturate(__be64 count)
{
	return cpu_to_be32(min_t(u64, be64_to_cpu(count), U32_MAX));
}

static u64 bnxt_re_pma_errors(struct bnxt_re_dev *dev, unsigned int index, u64 max)
{
	return min(bnxt_re_counter(dev->counters->port.buf.cpu, index), max);
}

/* These counters stop at their largest value. */
static void bnxt_re_pma_basic(struct bnxt_re_dev *dev, struct ib_pma_portcounters *pma)
{
	struct ib_pma_portcounters_ext wide;

	bnxt_re_pma_extended(dev, &wide);
	pma->port_xmit_data = bnxt_re_pma_saturate(wide.port_xmit_data);
	pma->port_rcv_data = bnxt_re_pma_saturate(wide.port_rcv_data);
	pma->port_xmit_packets = bnxt_re_pma_saturate(wide.port_xmit_packets);
	pma->port_rcv_packets = bnxt_re_pma_saturate(wide.port_rcv_packets);

	pma->port_rcv_errors =
		cpu_to_be16(bnxt_re_pma_errors(dev, BNXT_RE_PORT_RX_ERRORS, U16_MAX));
	pma->port_xmit_discards =
		cpu_to_be16(bnxt_re_pma_errors(dev, BNXT_RE_PORT_TX_DISCARDS, U16_MAX));
	pma->port_rcv_constraint_errors = bnxt_re_pma_errors(dev, BNXT_RE_PORT_RX_DISCARDS, U8_MAX);
	pma->port_xmit_constraint_errors = bnxt_re_pma_errors(dev, BNXT_RE_PORT_TX_ERRORS, U8_MAX);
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
		((struct ib_class_port_info *)data)->capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH;
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		bnxt_re_pma_extended(dev, data);
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS)
		bnxt_re_pma_basic(dev, data);
	else
		return IB_MAD_RESULT_FAILURE;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

const struct ib_device_ops bnxt_re_pma_ops = {
	.process_mad = bnxt_re_process_mad,
};
