// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Usage: [SEED=number] hca-unit [NAME-PREFIX] */
#include <stdio.h>
#include <stdlib.h>

#include "../harness/ktap.h"
#include "unit.h"

#define CASE_LIMIT_S	120

static u64 state;

/* A number from @first to @last, by SplitMix64. Faults like the two ends. */
u64 pick(u64 first, u64 last)
{
	u64 x = state += 0x9e3779b97f4a7c15;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	x ^= x >> 31;
	if (x >> 60 < 2)
		return x >> 60 ? last : first;
	return first + x % (last - first + 1);
}

u64 counter(enum hca_counter which)
{
	u64 values[HCA_COUNTERS];

	hca_counters_read(adapter->journal, values);
	return values[which];
}

static void run_rounds(const void *arg)
{
	const struct unit *unit = arg;

	for (int round = 0; round < unit->rounds; round++) {
		long bound;

		shim = (struct shim){};
		driver = (struct driver){ .fences = true };
		adapter_bind();
		bound = shim.live;
		shim.live = 0;
		unit->run();
		adapter_unbind();
		assert(shim.live == -bound && !shim.atomic);
	}
}

int main(int argc, char **argv)
{
	static const struct unit *const tables[] = {
		ring_units, page_units, memory_units, command_units, journal_units,
		life_units
	};
	const char *prefix = argc > 1 ? argv[1] : "";
	int ran = 0, status;

	ktap_begin();
	state = strtoull(getenv("SEED") ?: "1", NULL, 0);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct unit *unit = tables[i]; unit->name; unit++) {
			if (strncmp(unit->name, prefix, strlen(prefix)))
				continue;
			ran++;
			ktap_run(unit->name, run_rounds, unit, CASE_LIMIT_S);
		}
	}
	status = ktap_end();
	if (!ran)
		fprintf(stderr, "no case starts with \"%s\"\n", prefix);
	return !ran || status;
}
