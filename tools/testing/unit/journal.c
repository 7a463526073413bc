// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The journal across faults and recoveries, and the sampler's bounded wait. */
#include <libhca/journal_priv.h>
#include <libhca/sampler.h>

#include "unit.h"

static void chatter(int events)
{
	while (events--)
		hca_journal_event(adapter->journal, "noise", events, 0);
}

static void time_out(const char *command, bool survives)
{
	hca_journal_command(adapter->journal, command, -ETIMEDOUT, 0, jiffies);
	assert(hca_transition(adapter, HCA_TIMEOUT));
	chatter(pick(0, 100));
	if (survives)
		assert(hca_transition(adapter, HCA_ANSWER));
	else
		hca_function_fail(adapter, NULL);
}

static void start_noisily(void)
{
	chatter(pick(0, 100));
	if (driver.bad_starts)
		time_out("RETRY", false);
}

/* Whether the fault's record has these names in this order, and ends with the last. */
static bool fault_has(const char *const *names)
{
	const struct hca_journal *journal = adapter->journal;

	assert(journal->fault_entries <= HCA_FAULT_ENTRIES);
	for (u32 i = 0; i < journal->fault_entries; i++) {
		if (!*names)
			return false;
		if (!strcmp(journal->fault[i].name, *names))
			names++;
	}
	return !*names;
}

#define FAULT_HAS(...) fault_has((const char *[]){ __VA_ARGS__, NULL })

static void fault_outlasts_recovery(void)
{
	driver.during_start = start_noisily;
	for (int round = 1; round <= 3; round++) {
		chatter(pick(0, 100));
		time_out("FIRST", false);
		driver.bad_starts = pick(0, 2);
		while (hca_state(adapter) != HCA_LIVE) {
			assert(counter(HCA_RECOVERIES) == round - 1);
			adapter_run(100);
		}
		chatter(100);
		assert(counter(HCA_RECOVERIES) == round);
		assert(FAULT_HAS("FIRST", "suspect", "failed", "fenced", "live"));
	}
}

static void no_recovery_without_failure(void)
{
	assert(!adapter->journal->fault_entries);

	time_out("SLOW", true);
	chatter(100);
	assert(FAULT_HAS("SLOW", "suspect", "live"));
	time_out("SLOWER", true);
	assert(FAULT_HAS("SLOWER", "suspect", "live") && !counter(HCA_RECOVERIES));
}

static void repeats_take_one_entry(void)
{
	const struct hca_entry *last;

	for (int i = 0; i < 100; i++)
		hca_journal_command(adapter->journal, "POLL", 0, 0, jiffies - (i == 50 ? 9 : 1));
	last = hca_journal_recent(adapter->journal, HCA_RECENT_ENTRIES - 1);
	assert(last->repeats == 99 && last->value == 9);

	hca_journal_command(adapter->journal, "POLL", 0, 1, jiffies);
	assert(hca_journal_recent(adapter->journal, HCA_RECENT_ENTRIES - 2) == last);
}

static int fetches;

static void fetch(struct hca_sampler *sampler)
{
	fetches++;
}

static struct hca_sampler sampler;

/* The fetch never gets to run, and so never ends. */
static void hold_fetch(void)
{
	cancel_work_sync(&sampler.work);
}

static void sampler_bounds_waits(void)
{
	hca_sampler_init(&sampler, adapter, fetch);
	hca_sampler_refresh(&sampler);
	assert(fetches == 1 && now_ms() == 1);

	shim.tick = hold_fetch;
	for (int i = 0; i < 10; i++)
		hca_sampler_refresh(&sampler);
	assert(fetches == 1 && now_ms() == 1 + HCA_SAMPLE_MS);

	shim.tick = NULL;
	hca_sampler_init(&sampler, adapter, fetch);
	hca_function_fail(adapter, NULL);
	hca_sampler_refresh(&sampler);
	hca_sampler_flush(&sampler);
	assert(fetches == 1 && now_ms() == 1 + HCA_SAMPLE_MS);
}

const struct unit journal_units[] = {
	{ "journal.fault-outlasts-recovery", fault_outlasts_recovery, 40 },
	{ "journal.no-recovery-without-failure", no_recovery_without_failure, 50 },
	{ "journal.repeats-take-one-entry", repeats_take_one_entry, 1 },
	{ "sampler.bounds-waits", sampler_bounds_waits, 1 },
	{}
};
