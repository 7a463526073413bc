// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Records a function's counters, and its latest commands, events and states. */

#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include <libhca/trace.h>

#include "journal_priv.h"

/**
 * hca_journal_create() - create the journal of a function
 * @dev: the PCI function, which must outlast the journal
 * @driver: the name of its RDMA driver
 *
 * Context: Process context. May sleep.
 * Return: the journal, or NULL if memory is short.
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

/**
 * hca_journal_destroy() - undo hca_journal_create()
 * @journal: the journal, whose report has been removed
 *
 * Context: Any context.
 */
void hca_journal_destroy(struct hca_journal *journal)
{
	kfree(journal);
}

/**
 * hca_count() - add to one of the driver's own counters
 * @journal: the function's journal
 * @counter: the counter
 * @amount: the amount to add, which may be negative
 *
 * Context: Any context. Takes no lock.
 */
void hca_count(struct hca_journal *journal, enum hca_counter counter, s64 amount)
{
	atomic64_add(amount, &journal->counters[counter]);
}
EXPORT_SYMBOL_GPL(hca_count);

/**
 * hca_counters_read() - read the driver's own counters
 * @journal: the function's journal
 * @values: receives HCA_COUNTERS values, in the order of HCA_COUNTER_DESCS
 *
 * Context: Any context. Takes no lock.
 * Return: the address after the last value, where the adapter's counters can
 * follow.
 */
u64 *hca_counters_read(struct hca_journal *journal, u64 *values)
{
	for (int i = 0; i < HCA_COUNTERS; i++)
		*values++ = atomic64_read(&journal->counters[i]);
	return values;
}
EXPORT_SYMBOL_GPL(hca_counters_read);

/*
 * Counts @entry as a repeat of @last if the two are equal, and returns whether they
 * are. The merged entry keeps the longer duration.
 */
static bool hca_entry_merge(struct hca_entry *last, const struct hca_entry *entry)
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

/*
 * Adds @entry to the fault record if there is room. A change of state always gets
 * in, so that the record ends with the latest state however long the fault lasts.
 */
static void hca_fault_append(struct hca_journal *journal, const struct hca_entry *entry)
{
	u32 used = journal->fault_entries;

	if (entry->kind == HCA_ENTRY_STATE) {
		used = min_t(u32, used, HCA_FAULT_ENTRIES - 1);
	} else if (used >= HCA_FAULT_ENTRIES - HCA_OUTCOME_ENTRIES) {
		return;
	} else if (used) {
		if (hca_entry_merge(&journal->fault[used - 1], entry))
			return;
	}

	journal->fault[used] = *entry;
	journal->fault_entries = used + 1;
}

static void hca_journal_append(struct hca_journal *journal, struct hca_entry *entry)
{
	lockdep_assert_held(&journal->lock);

	entry->time = local_clock();
	if (!hca_entry_merge(&journal->recent[journal->newest], entry)) {
		journal->newest++;
		if (journal->newest == HCA_RECENT_ENTRIES)
			journal->newest = 0;
		journal->recent[journal->newest] = *entry;
	}
	if (unlikely(journal->fault_active))
		hca_fault_append(journal, entry);
}

/**
 * hca_journal_command() - record and trace the end of a command
 * @journal: the function's journal
 * @name: the name of the command, a string constant
 * @err: 0 if there was a reply, or else the reason why there was none
 * @status: the status that the reply reports. 0 is success.
 * @began: when the command was sent, in jiffies
 *
 * A driver calls this only for a command that does not go through hca_cmd_run().
 *
 * Context: Any context. Takes the journal's spinlock.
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

/**
 * hca_journal_event() - record and trace an event from the adapter
 * @journal: the function's journal
 * @name: the name of the event, a string constant
 * @id: the id of the object that the event names
 * @code: the adapter's code for the event
 *
 * A driver calls this before it acts on the event, so that the cause precedes its
 * effects in the report.
 *
 * Context: Any context. Takes the journal's spinlock.
 */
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

/**
 * hca_journal_note() - record what the host has done or learned
 * @journal: the function's journal
 * @text: a string constant, such as the cause of a failure
 *
 * Context: Any context. Takes @journal->lock.
 */
void hca_journal_note(struct hca_journal *journal, const char *text)
{
	struct hca_entry entry = { .kind = HCA_ENTRY_NOTE, .name = text };

	guard(spinlock_irqsave)(&journal->lock);
	hca_journal_append(journal, &entry);
}

static void hca_journal_enter(struct hca_journal *journal, const char *state)
{
	struct hca_entry entry = { .kind = HCA_ENTRY_STATE, .name = state };

	trace_hca_health(journal->dev, journal->state, state);
	journal->state = state;
	hca_journal_append(journal, &entry);
}

/* Saves the recent entries, which the commands of a recovery would soon overwrite. */
static void hca_fault_begin(struct hca_journal *journal)
{
	lockdep_assert_held(&journal->lock);

	journal->fault_active = true;
	journal->fault_time = ktime_get_real_seconds();
	journal->fault_entries = 0;
	for (u32 i = 0; i < HCA_RECENT_ENTRIES; i++)
		if (hca_journal_recent(journal, i)->name)
			journal->fault[journal->fault_entries++] = *hca_journal_recent(journal, i);
}

/**
 * hca_journal_state() - record and trace a change of the function's state
 * @journal: the function's journal
 * @state: the name of the new state
 * @mark: what the new state means for the fault record
 *
 * Context: Any context. Takes @journal->lock.
 */
void hca_journal_state(struct hca_journal *journal, const char *state, enum hca_fault_mark mark)
{
	guard(spinlock_irqsave)(&journal->lock);

	if ((mark == HCA_FAULT_BEGINS || mark == HCA_FAULT_LOSES_DEVICE) && !journal->fault_active)
		hca_fault_begin(journal);
	hca_journal_enter(journal, state);

	if (mark == HCA_FAULT_LOSES_DEVICE)
		journal->device_lost = true;
	if (mark == HCA_FAULT_ENDS) {
		if (journal->device_lost)
			hca_count(journal, HCA_RECOVERIES, 1);
		journal->device_lost = false;
		journal->fault_active = false;
	}
}
