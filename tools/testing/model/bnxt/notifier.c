// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Events of CQs and SRQs. On P7 each carries a new toggle, which the driver
 * echoes; an arm with an older one was made before the event, and is ignored.
 */
#include "bnxt.h"

static u64 *stale_arms;

void notifier_init(void)
{
	stale_arms = counter("stale_arms");
}

void notifier_raise(struct notifier *n, u16 type)
{
	if (chip->generation == P7)
		n->toggle = (n->toggle + 1) % 4;
	n->enabled = false;
	ring_announce(n->ring, type | FIELD_PREP(ENTRY_TOGGLE, n->toggle), n->handle);
}

void notifier_enable(struct notifier *n, u64 doorbell)
{
	if (expect(FIELD_GET(DB_TOGGLE, doorbell) == n->toggle,
		   "doorbell %#llx does not echo toggle %u", doorbell, n->toggle))
		n->enabled = true;
}

bool notifier_accepts_arm(const struct notifier *n, u64 doorbell)
{
	bool current = FIELD_GET(DB_TOGGLE, doorbell) == n->toggle;

	*stale_arms += !current;
	return current;
}
