/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The case runner for tests in user-space C. It prints KTAP. */
#ifndef KTAP_H
#define KTAP_H

#include <stdbool.h>

void ktap_begin(void);
bool ktap_runs_here(const char *name);
void ktap_run(const char *name, void (*body)(const void *arg), const void *arg,
	      unsigned int limit_s);
void ktap_skip(const char *name, const char *reason);
int ktap_end(void);

#endif
