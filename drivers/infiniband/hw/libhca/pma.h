/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The performance management agent, from which sysfs gets a port's standard counters. */
#ifndef LIBHCA_PMA_H
#define LIBHCA_PMA_H

#include <rdma/ib_mad.h>

/**
 * struct hca_port_counters - what an adapter counts of a port's standard counters
 * @tx_bytes: the bytes that were sent
 * @rx_bytes: the bytes that were received
 * @tx_packets: the packets that were sent
 * @rx_packets: the packets that were received
 * @tx_discards: the packets that were dropped instead of being sent
 * @rx_discards: the sound packets that arrived and were dropped
 * @tx_errors: the packets that could not be sent because of an error
 * @rx_errors: the packets that arrived with an error
 */
struct hca_port_counters {
	u64 tx_bytes;
	u64 rx_bytes;
	u64 tx_packets;
	u64 rx_packets;
	u64 tx_discards;
	u64 rx_discards;
	u64 tx_errors;
	u64 rx_errors;
};

int hca_pma_process(struct ib_device *ibdev, const struct ib_wc *wc, const struct ib_mad *in,
		    struct ib_mad *out,
		    void (*read)(struct ib_device *ibdev, struct hca_port_counters *counters));

#endif
