// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Counts what one call costs. A guest with the lab's QEMU plugin counts cache lines
 * and locked instructions, and any other guest counts instructions.
 */
#include "bench.h"

bool kt_counts_lines;

noinline cycles_t kt_count_nothing(void)
{
	return kt_instructions();
}

static noinline cycles_t count_nops(void)
{
	return kt_instructions(asm volatile(".rept 100\n nop\n .endr"));
}

/* Returns the plugin's counts since the last call, which are all 0 without the plugin. */
struct plugin_counts kt_collect(void)
{
	struct plugin_counts counts = {};

	kt_plugin(PLUGIN_COLLECT, &counts);
	return counts;
}

/* Makes the plugin forget which CPU holds which line, and watch no code. */
void kt_restart_plugin(void)
{
	struct plugin_watch nothing = {};

	kt_plugin(PLUGIN_RESTART, &nothing);
}

void kt_add_lines(struct kt_cost *cost)
{
	struct plugin_counts counts = kt_collect();

	cost->data_lines += counts.data_lines;
	cost->code_lines += counts.code_lines;
	cost->locked += counts.locked;
	cost->by_locked[min_t(u64, counts.locked, ARRAY_SIZE(cost->by_locked) - 1)]++;
}

/*
 * The window touches three lines of @probe, one of them twice and two by one access.
 * It has two locked instructions, and its code is long enough to cross two lines.
 */
static noinline struct plugin_counts count_known_code(u8 *probe)
{
#ifdef CONFIG_X86_64
	asm volatile("	.balign 64\n"
		     "	cmpl %[open], (%%rsp)\n"
		     "	movq 60(%[probe]), %%rax\n"
		     "	lock incl 256(%[probe])\n"
		     "	xchgl %%eax, 260(%[probe])\n"
		     "	movq (%%rsp), %%rax\n"
		     "	.rept 128\n nop\n .endr\n"
		     "	cmpl %[close], (%%rsp)\n"
		     : : [probe] "r" (probe), [open] "i" (PLUGIN_OPEN), [close] "i" (PLUGIN_CLOSE)
		     : "rax", "cc", "memory");
#endif
	return kt_collect();
}

static struct plugin_counts try_plugin(struct kt *t)
{
	u8 *probe = kt_alloc(t, SZ_512);
	struct plugin_counts counts;

	kt_restart_plugin();
	local_irq_disable();
	counts = count_known_code(probe);
	local_irq_enable();
	return counts;
}

/* Fails the case unless the plugin is there, and counts some known code correctly. */
void kt_need_plugin(struct kt *t)
{
	struct plugin_counts counts = try_plugin(t);

	kt_note(t, "the guest needs the lab's plugin; use --plugin");
	kt_equal(t, counts.windows, 1);
	kt_note(t, "the plugin miscounts");
	kt_equal(t, counts.data_lines, 3);
	kt_equal(t, counts.code_lines, 3);
	kt_equal(t, counts.locked, 2);
	kt_note(t, "measuring");
}

/* Fails the case unless the cycle counter counts instructions. */
void kt_need_icount(struct kt *t)
{
	kt_note(t, "the counter does not count instructions; use -icount");
	kt_equal(t, count_nops() - kt_count_nothing(), 100);
	kt_note(t, "measuring");
}

/* Finds out what kt_measure() can count in this guest, and checks that it does so correctly. */
void kt_choose_gauge(struct kt *t)
{
	kt_counts_lines = try_plugin(t).windows;
	if (!kt_counts_lines) {
		kt_need_icount(t);
		return;
	}

	kt_note(t, "a kernel with one CPU removes the prefixes of its locked instructions");
	kt_assert(t, num_online_cpus() > 1);
	kt_need_plugin(t);
}

static int median_locked(const struct kt_cost *cost, int calls)
{
	int locked = 0, seen = cost->by_locked[0];

	while (seen <= calls / 2)
		seen += cost->by_locked[++locked];
	return locked;
}

/* Prints the cost of one of @calls calls, unless none has been measured. */
void kt_print_cost(struct kt *t, const char *group, const char *name,
		   const struct kt_cost *cost, int calls)
{
	if (cost->instructions)
		kt_print(t->log, "figure %s.%s %llu\n", group, name,
			 DIV_ROUND_CLOSEST_ULL(cost->instructions, calls));
	if (!cost->code_lines)
		return;

	kt_print(t->log, "figure data.%s.%s %llu/%d\n", group, name, cost->data_lines, calls);
	kt_print(t->log, "figure code.%s.%s %llu/%d\n", group, name, cost->code_lines, calls);
	kt_print(t->log, "figure locked.%s.%s %d\n", group, name, median_locked(cost, calls));
	kt_print(t->log, "# %llu locked in all\n", cost->locked);
}
