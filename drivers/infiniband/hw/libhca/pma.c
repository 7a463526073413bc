// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Answers the performance management queries for a port's standard counters. */

#include <linux/export.h>
#include <rdma/ib_pma.h>

#include <libhca/pma.h>

/* The specification counts data in words of this many bytes. */
#define HCA_PMA_WORD	4

static void hca_pma_extended(const struct hca_port_counters *counters,
			     struct ib_pma_portcounters_ext *pma)
{
	pma->port_xmit_data = cpu_to_be64(counters->tx_bytes / HCA_PMA_WORD);
	pma->port_rcv_data = cpu_to_be64(counters->rx_bytes / HCA_PMA_WORD);
	pma->port_xmit_packets = cpu_to_be64(counters->tx_packets);
	pma->port_rcv_packets = cpu_to_be64(counters->rx_packets);
	pma->port_unicast_xmit_packets = pma->port_xmit_packets;
	pma->port_unicast_rcv_packets = pma->port_rcv_packets;
}

static __be32 hca_pma_saturate(u64 count)
{
	return cpu_to_be32(min_t(u64, count, U32_MAX));
}

/* These counters stop at their largest value. */
static void hca_pma_basic(const struct hca_port_counters *counters,
			  struct ib_pma_portcounters *pma)
{
	pma->port_xmit_data = hca_pma_saturate(counters->tx_bytes / HCA_PMA_WORD);
	pma->port_rcv_data = hca_pma_saturate(counters->rx_bytes / HCA_PMA_WORD);
	pma->port_xmit_packets = hca_pma_saturate(counters->tx_packets);
	pma->port_rcv_packets = hca_pma_saturate(counters->rx_packets);

	pma->port_rcv_errors = cpu_to_be16(min_t(u64, counters->rx_errors, U16_MAX));
	pma->port_xmit_discards = cpu_to_be16(min_t(u64, counters->tx_discards, U16_MAX));
	pma->port_rcv_constraint_errors = min_t(u64, counters->rx_discards, U8_MAX);
	pma->port_xmit_constraint_errors = min_t(u64, counters->tx_errors, U8_MAX);
}

/**
 * hca_pma_process() - implement the process_mad op
 * @ibdev: the device
 * @wc: the completion of a MAD that has arrived, or NULL for one that sysfs has made
 * @in: the MAD
 * @out: receives the reply
 * @read: fills in those of the zeroed counters that the adapter has. It may sleep.
 *
 * Only sysfs is answered. A query from the network would make the MADs behind it
 * wait for the firmware, so it is left to the MAD layer, like any other MAD.
 *
 * Context: Process context. May sleep.
 * Return: the IB_MAD_RESULT_* flags for the op.
 */
int hca_pma_process(struct ib_device *ibdev, const struct ib_wc *wc, const struct ib_mad *in,
		    struct ib_mad *out,
		    void (*read)(struct ib_device *ibdev, struct hca_port_counters *counters))
{
	struct ib_pma_mad *reply = (struct ib_pma_mad *)out;
	struct hca_port_counters counters = {};
	__be16 attribute = in->mad_hdr.attr_id;
	void *data = reply->data;

	if (wc || in->mad_hdr.mgmt_class != IB_MGMT_CLASS_PERF_MGMT)
		return IB_MAD_RESULT_SUCCESS;

	memset(reply->data, 0, sizeof(reply->data));
	if (attribute == IB_PMA_CLASS_PORT_INFO) {
		((struct ib_class_port_info *)data)->capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH;
	} else if (attribute == IB_PMA_PORT_COUNTERS_EXT) {
		read(ibdev, &counters);
		hca_pma_extended(&counters, data);
	} else if (attribute == IB_PMA_PORT_COUNTERS) {
		read(ibdev, &counters);
		hca_pma_basic(&counters, data);
	} else {
		return IB_MAD_RESULT_FAILURE;
	}
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}
EXPORT_SYMBOL_GPL(hca_pma_process);
