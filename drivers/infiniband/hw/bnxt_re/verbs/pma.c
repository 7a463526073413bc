// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gives libhca's performance management agent the port's standard counters. */

#include <libhca/pma.h>

#include "adapter/counters.h"
#include "bnxt_re.h"
#include "verbs/pma.h"

/* This says where a block of counters has the port's traffic, and how it is read. */
struct bnxt_re_pma_layout {
	u64 (*read)(const struct bnxt_re_counters *counters, unsigned int index);
	u8 tx_bytes;
	u8 rx_bytes;
	u8 tx_packets;
	u8 rx_packets;
};

static const struct bnxt_re_pma_layout bnxt_re_port_layout = {
	.read = bnxt_re_port_counter,
	.tx_bytes = BNXT_RE_PORT_TX_BYTES,
	.rx_bytes = BNXT_RE_PORT_RX_BYTES,
	.tx_packets = BNXT_RE_PORT_TX_PACKETS,
	.rx_packets = BNXT_RE_PORT_RX_PACKETS,
};

static const struct bnxt_re_pma_layout bnxt_re_traffic_layout = {
	.read = bnxt_re_traffic_counter,
	.tx_bytes = BNXT_RE_TRAFFIC_TX_BYTES,
	.rx_bytes = BNXT_RE_TRAFFIC_RX_BYTES,
	.tx_packets = BNXT_RE_TRAFFIC_TX_PACKETS,
	.rx_packets = BNXT_RE_TRAFFIC_RX_PACKETS,
};

static void bnxt_re_pma_read(struct ib_device *ibdev, struct hca_port_counters *counters)
{
	const struct bnxt_re_pma_layout *at = &bnxt_re_port_layout;
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	/* A P5 physical function counts RoCE apart from Ethernet only in the traffic answer. */
	if (dev->gen == BNXT_RE_P5 && dev->caps.traffic_stats) {
		hca_sampler_refresh(&dev->counters->sampler);
		at = &bnxt_re_traffic_layout;
	}

	counters->tx_bytes = at->read(dev->counters, at->tx_bytes);
	counters->rx_bytes = at->read(dev->counters, at->rx_bytes);
	counters->tx_packets = at->read(dev->counters, at->tx_packets);
	counters->rx_packets = at->read(dev->counters, at->rx_packets);
	counters->tx_discards = bnxt_re_port_counter(dev->counters, BNXT_RE_PORT_TX_DISCARDS);
	counters->rx_discards = bnxt_re_port_counter(dev->counters, BNXT_RE_PORT_RX_DISCARDS);
	counters->tx_errors = bnxt_re_port_counter(dev->counters, BNXT_RE_PORT_TX_ERRORS);
	counters->rx_errors = bnxt_re_port_counter(dev->counters, BNXT_RE_PORT_RX_ERRORS);
}

static int bnxt_re_process_mad(struct ib_device *ibdev, int flags, u32 port,
			       const struct ib_wc *wc, const struct ib_grh *grh,
			       const struct ib_mad *in, struct ib_mad *out,
			       size_t *out_size, u16 *out_pkey_index)
{
	return hca_pma_process(ibdev, wc, in, out, bnxt_re_pma_read);
}

const struct ib_device_ops bnxt_re_pma_ops = {
	.process_mad = bnxt_re_process_mad,
};
