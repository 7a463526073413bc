/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What is remembered of a PCI function for as long as a driver is bound to it,
 * and so across recoveries: the driver's own counters, the last commands and
 * events, and those around the last fault. debugfs shows it as libhca/FUNCTION.
 *
 * All of these work in any context. Strings are kept by address, so they have to
 * be constants.
 */
#ifndef LIBHCA_JOURNAL_H
#define LIBHCA_JOURNAL_H

#include <linux/types.h>

struct hca_journal;

enum hca_counter {
	HCA_COMMAND_TIMEOUTS,
	HCA_SOFTWARE_FLUSHES,
	HCA_PACING_WAITS,
	HCA_QUARANTINED_BYTES,
	HCA_RECOVERIES,
	HCA_COUNTERS
};

/* Opens a table of struct rdma_stat_desc. */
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
void hca_journal_note(struct hca_journal *journal, const char *text);

#endif
