// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A test fills the buffer of each request that it sees complete with poison.
 * A payload that lands on poison shows that the report came too early.
 */
#include "core.h"
#include "transport.h"

#define POISON_BYTE	0xdb
#define POISON_RUN	16

enum { POISON_IGNORED, POISON_FORBIDDEN, POISON_COUNTED };

static u64 mode = POISON_IGNORED;
static u64 *poisoned_writes;

void poison_init(void)
{
	option("poison", &mode);
	poisoned_writes = counter("poisoned_writes");
}

static bool is_poisoned(u64 addr)
{
	for (unsigned int i = 0; i < POISON_RUN; i++)
		if (dma_peek(addr + i) != POISON_BYTE)
			return false;
	return true;
}

void poison_check(u64 addr)
{
	if (mode == POISON_IGNORED || !is_poisoned(addr))
		return;
	++*poisoned_writes;
	expect(mode == POISON_COUNTED, "DMA into a request that was reported complete, at %#llx",
	       addr);
}
