// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Faults that a test orders for the adapter's firmware. */
#include "core.h"

enum condition { HEALTHY, STUCK, DEAD, HUNG, GONE };

static const char *const conditions[] = {
	[STUCK] = "stuck", [DEAD] = "dead", [HUNG] = "hang", [GONE] = "gone",
};

static const char *const names[] = {
	[FAULT_FAIL] = "fail", [FAULT_DROP] = "drop", [FAULT_DELAY] = "delay",
};

/* The number of the command that each kind of fault waits for. */
static u64 victim[ARRAY_SIZE(names)];
static u64 delay_ms, slow_ms;
static u64 *commands, *faults;
static enum condition condition;
static bool paused;

static enum fault choose_fault(void)
{
	if (fault_drops_commands())
		return FAULT_DROP;
	for (enum fault fault = FAULT_FAIL; fault <= FAULT_DELAY; fault++)
		if (victim[fault] == *commands)
			return fault;
	return FAULT_NONE;
}

/* Counts a command that has arrived, and gives its fate. */
enum fault fault_command(unsigned int *ms)
{
	enum fault fault;

	++*commands;
	fault = choose_fault();
	if (fault != FAULT_NONE || paused || slow_ms)
		++*faults;
	*ms = delay_ms;
	return fault;
}

bool fault_dead(void)
{
	return condition == DEAD || condition == HUNG || condition == GONE;
}

bool fault_drops_commands(void)
{
	return condition != HEALTHY;
}

bool fault_gone(void)
{
	return condition == GONE;
}

bool fault_paused(void)
{
	return paused;
}

unsigned int fault_slow_ms(void)
{
	return slow_ms;
}

void fault_forget(void)
{
	paused = false;
	if (condition == STUCK || condition == HUNG)
		condition = HEALTHY;
}

static void clear(void)
{
	if (condition == GONE)
		pci_reset();
	condition = HEALTHY;
	paused = false;
	slow_ms = 0;
	memset(victim, 0, sizeof(victim));
	firmware_resume();
}

static bool set_condition(const char *name)
{
	for (enum condition c = STUCK; c <= GONE; c++) {
		if (!strcmp(name, conditions[c])) {
			condition = c;
			return true;
		}
	}
	return false;
}

const char *fault_control(int argc, char **argv)
{
	u64 n;

	if (argc == 2 && set_condition(argv[1]))
		return NULL;
	if (argc == 2 && !strcmp(argv[1], "clear")) {
		clear();
		return NULL;
	}
	if (argc == 2 && !strcmp(argv[1], "pause")) {
		paused = true;
		return NULL;
	}
	if (argc == 3 && !strcmp(argv[1], "slow"))
		return parse_number(argv[2], &slow_ms) ? NULL : "MS is not a number";

	for (enum fault fault = FAULT_FAIL; fault <= FAULT_DELAY; fault++) {
		if (argc != (fault == FAULT_DELAY ? 4 : 3) || strcmp(argv[1], names[fault]))
			continue;
		if (!parse_number(argv[2], &n) || !n)
			return "N counts commands from 1";
		if (fault == FAULT_DELAY && !parse_number(argv[3], &delay_ms))
			return "MS is not a number";
		victim[fault] = *commands + n;
		return NULL;
	}
	return "usage: fault fail|drop N, delay N MS, slow MS, pause|stuck|dead|hang|gone|clear";
}

void fault_init(void)
{
	commands = counter("commands");
	faults = counter("faults");
}
