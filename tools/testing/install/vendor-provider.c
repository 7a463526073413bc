// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A libibverbs provider that, like a vendor's, claims the device but wants
 * kernel ABI 6 to 8. No package has the header for providers.
 */

struct provider {
	const char *name;
	unsigned int oldest_abi, newest_abi;
	const void *ids, *static_providers;
	_Bool (*claims)(void *device);
	const void *never_reached[4];
};

void verbs_register_driver_34(const struct provider *provider);

static _Bool claims(void *device)
{
	return 1;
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
