/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_COUNTERS_H
#define BNXT_RE_ADAPTER_COUNTERS_H

#include <libhca/buffer.h>
#include <libhca/sampler.h>

#include "hw/stats.h"

struct bnxt_re_dev;
struct ib_device;

/**
 * struct bnxt_re_counter_block - counters that the adapter writes to host memory by itself
 * @buf: that memory
 * @target: the function that provides the block, if that is not our own
 * @id: the firmware's name for the block
 * @open: the firmware knows the block
 * @hold: the adapter's hold on @buf, once the block is no longer open
 */
struct bnxt_re_counter_block {
	struct hca_buf buf;
	__le16 target;
	u32 id;
	bool open;
	hca_hold_t hold;
};

/**
 * struct bnxt_re_counters - the adapter's counters for one device
 * @dev: the device
 * @port: the port's totals
 * @second_port: those of the other port, if the device serves a bond
 * @sniffer: counts mirrored frames, only to keep them out of @port
 * @sampler: fetches the counters that come by command, and so writes all members below
 * @errors: the last answer to the query for errors
 * @traffic: the last answer to the query for traffic
 * @second_traffic: the same for the other port of a bond, or else zero
 * @has_errors: the query for errors has been answered at least once
 * @out_of_sequence: packets since that first answer, whose own count has only 32 bits
 */
struct bnxt_re_counters {
	struct bnxt_re_dev *dev;
	struct bnxt_re_counter_block port;
	struct bnxt_re_counter_block second_port;
	struct bnxt_re_counter_block sniffer;
	struct hca_sampler sampler;
	struct bnxt_re_errors_answer errors;
	struct bnxt_re_traffic_answer traffic;
	struct bnxt_re_traffic_answer second_traffic;
	bool has_errors;
	u64 out_of_sequence;
};

int bnxt_re_counters_up(struct ib_device *ibdev);
int bnxt_re_counters_add_second_port(struct bnxt_re_dev *dev);
void bnxt_re_counters_release(struct bnxt_re_dev *dev);
void bnxt_re_counters_down(struct ib_device *ibdev);
u64 bnxt_re_port_counter(const struct bnxt_re_counters *counters, unsigned int index);
u64 bnxt_re_traffic_counter(const struct bnxt_re_counters *counters, unsigned int index);

/* Reads one counter of a block or of an answer, which may be changing. */
static inline u64 bnxt_re_counter(const __le64 *block, unsigned int index)
{
	return le64_to_cpu(READ_ONCE(block[index]));
}

#endif
