// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gives libhca's performance management agent the port's standard counters. */

#include <libhca/pma.h>

#include "adapter/counters.h"
#include "bnxt_re.h"
#include "verbs/pma.h"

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

static void bnxt_re_pma_read(struct ib_device *ibdev, struct hca_port_counters *counters)
{
	const struct bnxt_re_pma_layout *at = &bnxt_re_port_layout;
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	const __le64 *port = dev->counters->port.buf.cpu;
	const __le64 *traffic = port;

	/* A P5 physical function counts RoCE apart from Ethernet only in the traffic answer. */
	if (dev->gen == BNXT_RE_P5 && dev->caps.traffic_stats) {
		hca_sampler_refresh(&dev->counters->sampler);
		traffic = dev->counters->traffic.counter;
		at = &bnxt_re_traffic_layout;
	}

	counters->tx_bytes = bnxt_re_counter(traffic, at->tx_bytes);
	counters->rx_bytes = bnxt_re_counter(traffic, at->rx_bytes);
	counters->tx_packets = bnxt_re_counter(traffic, at->tx_packets);
	counters->rx_packets = bnxt_re_counter(traffic, at->rx_packets);
	counters->tx_discards = bnxt_re_counter(port, BNXT_RE_PORT_TX_DISCARDS);
	counters->rx_discards = bnxt_re_counter(port, BNXT_RE_PORT_RX_DISCARDS);
	counters->tx_errors = bnxt_re_counter(port, BNXT_RE_PORT_TX_ERRORS);
	counters->rx_errors = bnxt_re_counter(port, BNXT_RE_PORT_RX_ERRORS);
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
