// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The doorbell FIFO. Doorbells act at once; only its fill level is modelled,
 * falling at fifo_drain entries a second (0: as fast as they come). A full FIFO
 * would lose the doorbell: that is counted. fifo_hidden makes the register read
 * empty, which shows what a flood does without pacing.
 */
#include "bnxt.h"

#define MICRO	1000000ULL

static u64 drain, hidden, peak, *overflows, *reads;
static u64 next_size, size;
static u64 level, updated;	/* in millionths of an entry, and microseconds */

void fifo_init(void)
{
	next_size = chip->fifo_size;
	option("fifo_size", &next_size);
	size = next_size;
	option("fifo_drain", &drain);
	option("fifo_hidden", &hidden);
	option("fifo_peak", &peak);
	overflows = counter("fifo_overflows");
	reads = counter("fifo_reads");
}

/* A new size takes effect when a driver asks for it. */
u32 fifo_advertise(void)
{
	size = next_size;
	return size;
}

static u64 entries(void)
{
	u64 now = now_us();

	level -= drain ? min(level, (now - updated) * drain) : level;
	updated = now;
	return div_round_up(level, MICRO);
}

void fifo_enter(void)
{
	u64 used;

	if (!chip->fifo_size)
		return;
	used = entries();
	if (used >= size) {
		++*overflows;
		return;
	}
	level += MICRO;
	peak = max(peak, used + 1);
}

u32 fifo_register(void)
{
	++*reads;
	return FIELD_PREP(FIFO_ROOM, size - (hidden ? 0 : min(entries(), size)));
}
