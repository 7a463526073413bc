/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* How a provider registers with libibverbs. No package has the header for it. */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <stdbool.h>

struct provider {
	const char *name;
	unsigned int oldest_abi, newest_abi;
	const void *ids, *static_providers;
	bool (*claims)(void *device);
	const void *never_reached[4];
};

void verbs_register_driver_34(const struct provider *provider);

#endif
