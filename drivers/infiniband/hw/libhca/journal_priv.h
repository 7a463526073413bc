/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The inside of a journal. Private to the library. */
#ifndef LIBHCA_JOURNAL_PRIV_H
#define LIBHCA_JOURNAL_PRIV_H

#include <linux/atomic.h>
#include <linux/spinlock.h>

#include <libhca/journal.h>

/* With these, a journal fits 2 KiB. */
#define HCA_RECENT_ENTRIES	22
#define HCA_FAULT_ENTRIES	34
/* The last places of a fault are kept for its outcome. */
#define HCA_OUTCOME_ENTRIES	7

enum hca_entry_kind {
	HCA_ENTRY_COMMAND,
	HCA_ENTRY_EVENT,
	HCA_ENTRY_NOTE,
	HCA_ENTRY_STATE,
};

/**
 * struct hca_entry - a line of the report
 * @time: by the clock of the kernel's log, in ns
 * @name: what happened
 * @value: the milliseconds that a command took, or the id that an event names
 * @code: the adapter's status of a command, or its code of an event
 * @repeats: how often the same followed at once; @time is that of the last
 * @err: of a command that got no reply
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
 * struct hca_journal - see journal.h
 * @dev: the function
 * @driver: its RDMA driver
 * @report: in debugfs
 * @counters: by enum hca_counter
 * @lock: all below; nothing nests inside it
 * @state: the name of the latest
 * @unsettled: the last fault has not ended in a working device yet
 * @given_up: and it has cost a device, so that the next one is a recovery
 * @newest: index into @recent
 * @fault_entries: in use
 * @fault_time: seconds since 1970
 * @recent: a ring; an entry without a name is unused
 * @fault: @recent as it was when the last fault began, and what followed
 */
struct hca_journal {
	struct device *dev;
	const char *driver;
	struct dentry *report;
	atomic64_t counters[HCA_COUNTERS];

	spinlock_t lock; /* see above */
	const char *state;
	bool unsettled;
	bool given_up;
	u8 newest;
	u8 fault_entries;
	time64_t fault_time;
	struct hca_entry recent[HCA_RECENT_ENTRIES];
	struct hca_entry fault[HCA_FAULT_ENTRIES];
};

/* The entry of @recent that is the @nth oldest. */
static inline struct hca_entry *hca_recent(struct hca_journal *journal, u32 nth)
{
	return &journal->recent[(journal->newest + 1 + nth) % HCA_RECENT_ENTRIES];
}

/**
 * enum hca_fault_mark - what a new state means for the record of the last fault
 * @HCA_FAULT_GOES_ON: nothing
 * @HCA_FAULT_BEGINS: the record begins, unless it has not ended
 * @HCA_FAULT_COSTS_DEVICE: likewise, and the next working device is a recovery
 * @HCA_FAULT_ENDS: the device works
 */
enum hca_fault_mark {
	HCA_FAULT_GOES_ON,
	HCA_FAULT_BEGINS,
	HCA_FAULT_COSTS_DEVICE,
	HCA_FAULT_ENDS,
};

/* journal.c */
struct hca_journal *hca_journal_create(struct device *dev, const char *driver);
void hca_journal_destroy(struct hca_journal *journal);
void hca_journal_moved(struct hca_journal *journal, const char *state, enum hca_fault_mark mark);

/* report.c */
void hca_reports_init(void);
void hca_reports_exit(void);
void hca_report_add(struct hca_journal *journal);
void hca_report_remove(struct hca_journal *journal);

#endif
