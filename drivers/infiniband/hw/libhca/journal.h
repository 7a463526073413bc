/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The journal of a function: its counters and its recent history. */
#ifndef LIBHCA_JOURNAL_H
#define LIBHCA_JOURNAL_H

#include <linux/types.h>

struct hca_journal;

/**
 * DOC: The journal
 *
 * A function has one journal for as long as a driver is bound to it, so the journal
 * outlasts a recovery. It has the driver's own counters, the latest commands,
 * events and states, and a copy of those around the last fault. debugfs shows it as
 * the health report, ``libhca/PCI-ADDRESS``.
 *
 * The journal keeps strings by their address, so they must be constants.
 */

/**
 * enum hca_counter - the counters that the driver keeps itself
 * @HCA_COMMAND_TIMEOUTS: commands that got no reply in time
 * @HCA_SOFTWARE_FLUSHES: flush completions made in software
 * @HCA_PACING_WAITS: waits that doorbell pacing has imposed
 * @HCA_QUARANTINED_BYTES: the memory that is in quarantine at present
 * @HCA_RECOVERIES: failed devices that a working one has replaced
 * @HCA_COUNTERS: the number of counters
 */
enum hca_counter {
	HCA_COMMAND_TIMEOUTS,
	HCA_SOFTWARE_FLUSHES,
	HCA_PACING_WAITS,
	HCA_QUARANTINED_BYTES,
	HCA_RECOVERIES,
	HCA_COUNTERS
};

/* The first entries of a driver's array of struct rdma_stat_desc. */
#define HCA_COUNTER_DESCS						\
	[HCA_COMMAND_TIMEOUTS] = { "driver_command_timeouts" },		\
	[HCA_SOFTWARE_FLUSHES] = { "driver_software_flushes" },		\
	[HCA_PACING_WAITS] = { "driver_pacing_waits" },			\
	[HCA_QUARANTINED_BYTES] = { "driver_quarantined_bytes" },	\
	[HCA_RECOVERIES] = { "driver_recoveries" }

void hca_count(struct hca_journal *journal, enum hca_counter counter, s64 amount);
u64 *hca_counters_read(struct hca_journal *journal, u64 *values);

void hca_journal_command(struct hca_journal *journal, const char *name, int err,
			 u32 status, unsigned long began);
void hca_journal_event(struct hca_journal *journal, const char *name, u32 id,
		       u32 code);

#endif
