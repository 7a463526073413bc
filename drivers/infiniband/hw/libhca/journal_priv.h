/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The contents of a journal. Only libhca includes this file. */
#ifndef LIBHCA_JOURNAL_PRIV_H
#define LIBHCA_JOURNAL_PRIV_H

#include <linux/atomic.h>
#include <linux/spinlock.h>

#include <libhca/journal.h>

/* These sizes let a journal fit into 2 KiB. */
#define HCA_RECENT_ENTRIES	22
#define HCA_FAULT_ENTRIES	34
/* The last entries of a fault record are reserved for changes of state. */
#define HCA_OUTCOME_ENTRIES	7

enum hca_entry_kind {
	HCA_ENTRY_COMMAND,
	HCA_ENTRY_EVENT,
	HCA_ENTRY_NOTE,
	HCA_ENTRY_STATE,
};

/**
 * struct hca_entry - one line of the health report
 * @time: when it happened, in ns by the clock of the kernel's log
 * @name: what happened
 * @value: the milliseconds that a command took, or the id that an event names
 * @code: the adapter's status of a command, or its code of an event
 * @repeats: the number of equal entries that followed directly; @time is that of
 *	the last
 * @err: why a command got no reply, or 0
 * @kind: an enum hca_entry_kind
 */
struct hca_entry {
	u64 time;
	const char *name;
	u32 value;
	u32 code;
	u32 repeats;
	s16 err;
	u8 kind;
};

/**
 * struct hca_journal - the counters and the recent history of a function
 * @dev: the PCI function
 * @driver: the name of its RDMA driver
 * @report: the health report's file in debugfs
 * @counters: indexed by enum hca_counter
 * @lock: protects the members from @state on. No other lock is taken under it.
 * @state: the name of the function's state
 * @fault_active: the last fault has not ended in a working device yet
 * @device_lost: that fault has cost a device, so the next working one is a recovery
 * @newest: the index of the newest entry in @recent
 * @fault_entries: the number of entries in use in @fault
 * @fault_time: when the last fault began, in seconds since 1970
 * @recent: a ring of the latest entries. One without a name is unused.
 * @fault: the fault record: @recent as it was when the last fault began, and what
 *	followed
 */
struct hca_journal {
	struct device *dev;
	const char *driver;
	struct dentry *report;
	atomic64_t counters[HCA_COUNTERS];

	spinlock_t lock; /* Protects the members below. */
	const char *state;
	bool fault_active;
	bool device_lost;
	u8 newest;
	u8 fault_entries;
	time64_t fault_time;
	struct hca_entry recent[HCA_RECENT_ENTRIES];
	struct hca_entry fault[HCA_FAULT_ENTRIES];
};

/* Returns an entry of the ring of recent ones. The oldest has @nth 0. */
static inline struct hca_entry *hca_journal_recent(struct hca_journal *journal, u32 nth)
{
	return &journal->recent[(journal->newest + 1 + nth) % HCA_RECENT_ENTRIES];
}

/**
 * enum hca_fault_mark - what a new state means for the fault record
 * @HCA_FAULT_UNCHANGED: it neither begins nor ends a fault
 * @HCA_FAULT_BEGINS: a new record begins, unless a fault is active already
 * @HCA_FAULT_LOSES_DEVICE: a record begins in the same way, and the next working
 *	device counts as a recovery
 * @HCA_FAULT_ENDS: the device works, so the record is complete
 */
enum hca_fault_mark {
	HCA_FAULT_UNCHANGED,
	HCA_FAULT_BEGINS,
	HCA_FAULT_LOSES_DEVICE,
	HCA_FAULT_ENDS,
};

/* journal.c */
struct hca_journal *hca_journal_create(struct device *dev, const char *driver);
void hca_journal_destroy(struct hca_journal *journal);
void hca_journal_state(struct hca_journal *journal, const char *state, enum hca_fault_mark mark);
void hca_journal_note(struct hca_journal *journal, const char *text);

/* report.c */
void hca_reports_init(void);
void hca_reports_exit(void);
void hca_report_add(struct hca_journal *journal);
void hca_report_remove(struct hca_journal *journal);

#endif
