// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Runs each case in a process of its own, and prints the results as KTAP.
 * KTAP_INDENT, EXPECTED_FAILURES and ONLY_CASE mean what they do in ktap.sh.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "ktap.h"

#define SLOW_MS	1000

/* A row of EXPECTED_FAILURES. */
struct listing {
	char symptom[16];
	char reason[256];
};

static char indent[64];
static unsigned int cases, failures;

static bool is_listed(const char *name, struct listing *listing)
{
	const char *line = getenv("EXPECTED_FAILURES");
	size_t len = strlen(name);

	while (line) {
		if (!strncmp(line, name, len) && line[len] == ' ')
			return sscanf(line + len, "%15s %255[^\n]",
				      listing->symptom, listing->reason) == 2;
		line = strchr(line, '\n');
		if (line)
			line++;
	}
	return false;
}

static bool must_fail(const char *name, struct listing *listing)
{
	return is_listed(name, listing) && strcmp(listing->symptom, "unknown");
}

static void print_result(bool ok, const char *name)
{
	printf("%s%s %u %s\n", indent, ok ? "ok" : "not ok", ++cases, name);
	failures += !ok;
}

static void print_directive(const char *name, const char *directive,
			    const char *reason)
{
	printf("%sok %u %s # %s %s\n", indent, ++cases, name, directive, reason);
}

static void print_stale(const char *name, const char *outcome,
			const struct listing *listing)
{
	printf("# %s, but exceptions/cases.csv expects a failure: %s\n", outcome,
	       listing->reason);
	print_result(false, name);
}

static long monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool passes(const char *name, void (*body)(const void *arg),
		   const void *arg, unsigned int limit_s)
{
	long start = monotonic_ms();
	pid_t pid = fork();
	int status;

	if (!pid) {
		alarm(limit_s);
		body(arg);
		_exit(0);
	}
	if (pid < 0 || waitpid(pid, &status, 0) != pid) {
		perror("# cannot run the case");
		exit(1);
	}

	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));
	if (monotonic_ms() - start > SLOW_MS)
		printf("# %s took %ld ms\n", name, monotonic_ms() - start);
	return !status;
}

/* Call this before anything is printed. */
void ktap_begin(void)
{
	const char *outer = getenv("KTAP_INDENT");

	setlinebuf(stdout);
	if (outer)
		snprintf(indent, sizeof(indent), "%s  ", outer);
	printf("%sKTAP version 1\n", indent);
}

/* Returns false if the case is kept from this boot, which is then reported. */
bool ktap_runs_here(const char *name)
{
	const char *only = getenv("ONLY_CASE");
	struct listing listing;

	if (only)
		return !strcmp(name, only);
	if (!is_listed(name, &listing) || !strcmp(listing.symptom, "fails"))
		return true;
	print_directive(name, "SKIP", listing.reason);
	return false;
}

/* The case passes if @body returns within @limit_s. A listed case has to fail. */
void ktap_run(const char *name, void (*body)(const void *arg), const void *arg,
	      unsigned int limit_s)
{
	bool ok = passes(name, body, arg, limit_s);
	struct listing listing;

	if (!must_fail(name, &listing))
		print_result(ok, name);
	else if (ok)
		print_stale(name, "passed", &listing);
	else
		print_directive(name, "XFAIL", listing.reason);
}

void ktap_skip(const char *name, const char *reason)
{
	struct listing listing;

	if (must_fail(name, &listing))
		print_stale(name, "skipped", &listing);
	else
		print_directive(name, "SKIP", reason);
}

/* Prints the plan, and returns the program's exit status. */
int ktap_end(void)
{
	printf("%s1..%u\n", indent, cases);
	return failures != 0;
}
