// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Keeping a function's counters, and its last commands, events and states. */

#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include <libhca/trace.h>

#include "journal_priv.h"

/**
 * hca_journal_create() - begin the journal of a function
 * @dev: the function, which outlasts the journal
 * @driver: the name of its RDMA driver
 *
 * Return: the journal, or NULL.
 */
struct hca_journal *hca_journal_create(struct device *dev, const char *driver)
{
	struct hca_journal *journal = kzalloc_obj(*journal);

	if (!journal)
		return NULL;

	journal->dev = dev;
	journal->driver = driver;
	journal->state = "waiting";
	spin_lock_init(&journal->lock);
	return journal;
}

void hca_journal_destroy(struct hca_journal *journal)
{
	kfree(journal);
}

void hca_count(struct hca_journal *journal, enum hca_counter counter, s64 amount)
{
	atomic64_add(amount, &journal->counters[counter]);
}
EXPORT_SYMBOL_GPL(hca_count);

/* Writes the values that go with HCA_COUNTER_DESCS, and returns their end. */
u64 *hca_counters_read(struct hca_journal *journal, u64 *values)
{
	for (int i = 0; i < HCA_COUNTERS; i++)
		*values++ = atomic64_read(&journal->counters[i]);
	return values;
}
EXPORT_SYMBOL_GPL(hca_counters_read);

/* A run of the same takes one entry, which keeps the longest duration. */
static bool hca_entry_repeat(struct hca_entry *last, const struct hca_entry *entry)
{
	if (last->name != entry->name || last->kind != entry->kind ||
	    last->code != entry->code || last->err != entry->err ||
	    (last->kind == HCA_ENTRY_EVENT && last->value != entry->value))
		return false;

	last->time = entry->time;
	last->value = max(last->value, entry->value);
	last->repeats++;
	return true;
}

/* However long a fault drags on, its last line is the latest state. */
static void hca_fault_append(struct hca_journal *journal, const struct hca_entry *entry)
{
	u32 used = journal->fault_entries;

	if (entry->kind == HCA_ENTRY_STATE)
		used = min_t(u32, used, HCA_FAULT_ENTRIES - 1);
	else if (used >= HCA_FAULT_ENTRIES - HCA_OUTCOME_ENTRIES ||
		 (used && hca_entry_repeat(&journal->fault[used - 1], entry)))
		return;

	journal->fault[used] = *entry;
	journal->fault_entries = used + 1;
}

static void hca_journal_append(struct hca_journal *journal, struct hca_entry *entry)
{
	lockdep_assert_held(&journal->lock);

	entry->time = local_clock();
	if (!hca_entry_repeat(&journal->recent[journal->newest], entry)) {
		if (++journal->newest == HCA_RECENT_ENTRIES)
			journal->newest = 0;
		journal->recent[journal->newest] = *entry;
	}
	if (unlikely(journal->unsettled))
		hca_fault_append(journal, entry);
}

/**
 * hca_journal_command() - record the end of a command, and trace it
 * @journal: the function's
 * @name: the command's
 * @err: 0 if there was a reply, or else why not
 * @status: what the reply says; 0 is success
 * @began: jiffies
 *
 * hca_cmd_run() does this itself.
 */
void hca_journal_command(struct hca_journal *journal, const char *name, int err,
			 u32 status, unsigned long began)
{
	struct hca_entry entry = {
		.kind = HCA_ENTRY_COMMAND,
		.name = name,
		.value = jiffies_to_msecs(jiffies - began),
		.code = status,
		.err = err,
	};

	trace_hca_command_end(journal->dev, name, err, status, entry.value);

	guard(spinlock_irqsave)(&journal->lock);
	hca_journal_append(journal, &entry);
}
EXPORT_SYMBOL_GPL(hca_journal_command);

/* Records and traces an event in the adapter's terms, before it is acted on. */
void hca_journal_event(struct hca_journal *journal, const char *name, u32 id,
		       u32 code)
{
	struct hca_entry entry = {
		.kind = HCA_ENTRY_EVENT,
		.name = name,
		.value = id,
		.code = code,
	};

	trace_hca_adapter_event(journal->dev, name, id, code);

	guard(spinlock_irqsave)(&journal->lock);
	hca_journal_append(journal, &entry);
}
EXPORT_SYMBOL_GPL(hca_journal_event);

/* Records what the host has done or learned, such as the cause of a failure. */
void hca_journal_note(struct hca_journal *journal, const char *text)
{
	struct hca_entry entry = { .kind = HCA_ENTRY_NOTE, .name = text };

	guard(spinlock_irqsave)(&journal->lock);
	hca_journal_append(journal, &entry);
}
EXPORT_SYMBOL_GPL(hca_journal_note);

static void hca_journal_enter(struct hca_journal *journal, const char *state)
{
	struct hca_entry entry = { .kind = HCA_ENTRY_STATE, .name = state };

	trace_hca_health(journal->dev, journal->state, state);
	journal->state = state;
	hca_journal_append(journal, &entry);
}

/* The commands of a recovery would soon push out what led to the fault. */
static void hca_fault_begin(struct hca_journal *journal)
{
	journal->unsettled = true;
	journal->fault_time = ktime_get_real_seconds();
	journal->fault_entries = 0;
	for (u32 i = 0; i < HCA_RECENT_ENTRIES; i++)
		if (hca_recent(journal, i)->name)
			journal->fault[journal->fault_entries++] = *hca_recent(journal, i);
}

void hca_journal_moved(struct hca_journal *journal, const char *state, enum hca_fault_mark mark)
{
	guard(spinlock_irqsave)(&journal->lock);

	if ((mark == HCA_FAULT_BEGINS || mark == HCA_FAULT_COSTS_DEVICE) && !journal->unsettled)
		hca_fault_begin(journal);
	hca_journal_enter(journal, state);

	if (mark == HCA_FAULT_COSTS_DEVICE)
		journal->given_up = true;
	if (mark == HCA_FAULT_ENDS) {
		hca_count(journal, HCA_RECOVERIES, journal->given_up);
		journal->given_up = false;
		journal->unsettled = false;
	}
}
