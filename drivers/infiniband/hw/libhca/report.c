// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Shows a journal in debugfs as the health report. Reading it never touches the
 * adapter.
 */

#include <linux/debugfs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#include "journal_priv.h"

static struct dentry *hca_reports;

static void hca_report_command(struct seq_file *out, const struct hca_entry *entry)
{
	seq_printf(out, "command %s: ", entry->name);
	if (entry->err == -ETIMEDOUT)
		seq_puts(out, "no answer");
	else if (entry->err)
		seq_printf(out, "error %d", entry->err);
	else if (entry->code)
		seq_printf(out, "status %#x", entry->code);
	else
		seq_puts(out, "ok");
	seq_printf(out, ", %u ms", entry->value);
}

static void hca_report_entry(struct seq_file *out, const struct hca_entry *entry)
{
	if (!entry->name)
		return;

	seq_printf(out, "  [%5llu.%06llu] ", entry->time / NSEC_PER_SEC,
		   entry->time % NSEC_PER_SEC / NSEC_PER_USEC);
	switch (entry->kind) {
	case HCA_ENTRY_COMMAND:
		hca_report_command(out, entry);
		break;
	case HCA_ENTRY_EVENT:
		seq_printf(out, "event %s: id %u, code %#x", entry->name, entry->value,
			   entry->code);
		break;
	case HCA_ENTRY_NOTE:
		seq_printf(out, "note %s", entry->name);
		break;
	case HCA_ENTRY_STATE:
		seq_printf(out, "state %s", entry->name);
		break;
	}
	if (entry->repeats)
		seq_printf(out, " (%llu times)", entry->repeats + 1ULL);
	seq_putc(out, '\n');
}

static void hca_report_write(struct seq_file *out, struct hca_journal *journal)
{
	static const struct rdma_stat_desc counters[] = { HCA_COUNTER_DESCS };
	u64 values[HCA_COUNTERS];

	seq_printf(out, "driver: %s\nstate: %s\n", journal->driver, journal->state);
	hca_counters_read(journal, values);
	for (int i = 0; i < HCA_COUNTERS; i++)
		seq_printf(out, "%s: %llu\n", counters[i].name, values[i]);

	if (journal->fault_entries)
		seq_printf(out, "last fault: %ptTs UTC\n", &journal->fault_time);
	else
		seq_puts(out, "last fault: none\n");
	for (u32 i = 0; i < journal->fault_entries; i++)
		hca_report_entry(out, &journal->fault[i]);

	seq_puts(out, "recent:\n");
	for (u32 i = 0; i < HCA_RECENT_ENTRIES; i++)
		hca_report_entry(out, hca_journal_recent(journal, i));
}

/*
 * The text is made from a copy, because interrupt handlers wait for the journal's
 * lock.
 */
static int hca_report_show(struct seq_file *out, void *unused)
{
	struct hca_journal *journal = out->private;
	struct hca_journal *copy = kzalloc_obj(*copy);

	if (!copy)
		return -ENOMEM;

	scoped_guard(spinlock_irqsave, &journal->lock)
		memcpy(copy, journal, sizeof(*copy));
	hca_report_write(out, copy);
	kfree(copy);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(hca_report);

/**
 * hca_report_add() - create the health report of a function
 * @journal: the function's journal
 *
 * The file's mode is 0444, because a kernel that Secure Boot has locked down opens
 * no debugfs file of another mode.
 *
 * Context: Process context. May sleep.
 */
void hca_report_add(struct hca_journal *journal)
{
	journal->report = debugfs_create_file(dev_name(journal->dev), 0444, hca_reports,
					      journal, &hca_report_fops);
}

/**
 * hca_report_remove() - undo hca_report_add()
 * @journal: the function's journal
 *
 * Context: Process context. Sleeps until every read of the report has ended.
 */
void hca_report_remove(struct hca_journal *journal)
{
	debugfs_remove(journal->report);
}

/**
 * hca_reports_init() - create the directory of the reports when the module is loaded
 *
 * Context: Process context. May sleep.
 */
void hca_reports_init(void)
{
	hca_reports = debugfs_create_dir(KBUILD_MODNAME, NULL);
}

/**
 * hca_reports_exit() - remove the directory of the reports when the module is unloaded
 *
 * Context: Process context. May sleep.
 */
void hca_reports_exit(void)
{
	debugfs_remove(hca_reports);
}
