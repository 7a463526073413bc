// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A libibverbs provider that, like a vendor's, claims the device but wants
 * kernel ABI 6 to 8.
 */

#include "provider.h"

static bool claims(void *device)
{
	return true;
}

static const long no_ids[8];

static const struct provider vendor = {
	.name = "vendor",
	.oldest_abi = 6,
	.newest_abi = 8,
	.ids = no_ids,
	.claims = claims,
};

static void __attribute__((constructor)) announce(void)
{
	verbs_register_driver_34(&vendor);
}
