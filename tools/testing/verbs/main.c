// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Chooses the cases that apply to a device and runs each in its own process. */
#include <signal.h>
#include <sys/wait.h>

#include <rdma/rdma_cma.h>

#include "test.h"

#define CASE_LIMIT_S		180
#define DEBUG_CASE_LIMIT_S	900
#define VENDOR_ALIBABA		0x1ded
#define VENDOR_BROADCOM		0x14e4
#define DEVICE_BCM57608		0x1760

static const struct test *const tables[] = {
	device_tests, cq_tests, qp_tests, rc_tests, queue_tests, error_tests,
	ud_tests, srq_tests, mr_tests, net_tests, cm_tests, mpa_tests,
	abi_erdma_tests, abi_bnxt_tests, unplug_tests, life_tests,
	dmabuf_tests, rereg_tests, window_tests, family_tests, rereg_down_tests,
	fuzz_abi_tests, fuzz_mmap_tests, fuzz_mpa_tests, limit_tests, race_tests,
	direct_queue_tests, direct_rate_tests, direct_sniffer_tests,
	role_tests, stall_tests, crowd_tests,
};

struct ibv_context *ctx;
struct ibv_device_attr limits;
static unsigned int device;

bool device_is(unsigned int set)
{
	return device & set;
}

/* User space is told only the lower of the send and receive limits. */
int max_send_sge(void)
{
	return device_is(ERDMA) ? 6 : limits.max_sge;
}

static void identify_device(void)
{
	struct ibv_device **list = must(ibv_get_device_list(NULL));
	struct ibv_context *probe;
	bool iwarp;

	while (*list && strcmp(ibv_get_device_name(*list), env("DEV")))
		list++;
	if (!*list)
		fail("no RDMA device %s; see `rdma dev`", env("DEV"));

	probe = must(ibv_open_device(*list));
	expect_ok(ibv_query_device(probe, &limits));
	expect_ok(ibv_close_device(probe));

	iwarp = (*list)->transport_type == IBV_TRANSPORT_IWARP;
	if (limits.vendor_id == VENDOR_ALIBABA)
		device = iwarp ? ERDMA_IWARP : ERDMA_ROCE;
	else if (limits.vendor_id != VENDOR_BROADCOM)
		device = iwarp ? SIW : RXE;
	else if (limits.vendor_part_id == DEVICE_BCM57608)
		device = BNXT_P7;
	else
		device = BNXT_P5;
}

/* librdmacm works only with objects of the context that it opened itself. */
void open_device(void)
{
	struct ibv_context **list = must(rdma_get_devices(NULL));

	while (*list && strcmp((*list)->device->name, env("DEV")))
		list++;
	ctx = must(*list);
}

static bool run(const struct test *t)
{
	const char *debug = getenv("DEBUG_KERNEL");
	int64_t start = now_ms();
	pid_t pid = fork();
	int status;

	expect(pid >= 0);
	if (!pid) {
		alarm(debug && *debug ? DEBUG_CASE_LIMIT_S : CASE_LIMIT_S);
		if (!t->forks)
			open_device();
		errno = 0;
		t->run();
		_exit(0);
	}

	expect_eq(waitpid(pid, &status, 0), pid);
	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));
	if (now_ms() - start > 1000)
		printf("# %s took %ld ms\n", t->name, now_ms() - start);
	printf("%s %s\n", status ? "not ok" : "ok", t->name);
	return !status;
}

static bool in_group(const struct test *t, const char *group)
{
	size_t len = strlen(group);

	return !strncmp(t->name, group, len) && t->name[len] == '.';
}

static bool known_to_fail(const struct test *t)
{
	const char *driver = getenv("DRIVER");

	return driver && !strcmp(driver, "linux") && device_is(t->linux_fails);
}

/* A case that is named in full runs even where it is known to fail. */
static bool run_named(const char *name)
{
	bool found = false, ok = true;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct test *t = tables[i]; t->name; t++) {
			bool exact = !strcmp(t->name, name);

			if (!exact && !in_group(t, name))
				continue;
			found = true;
			if (!device_is(t->on))
				continue;
			if (exact || !known_to_fail(t))
				ok &= run(t);
			else
				printf("# %s not run: %s\n", t->name, t->why);
		}
	}
	if (!found)
		fail("no case or group %s; run with no argument to list them",
		     name);
	return ok;
}

static void list_cases(void)
{
	puts("usage: DEV=rdma-device ADDR=its-address hca-verbs GROUP|CASE...");
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct test *t = tables[i]; t->name; t++)
			printf("  %-28s%s%s\n", t->name,
			       t->why ? "Linux's driver: " : "", t->why ?: "");
}

int main(int argc, char **argv)
{
	bool ok = true;

	setlinebuf(stdout);
	if (argc < 2) {
		list_cases();
		return 2;
	}

	identify_device();
	while (*++argv)
		ok &= run_named(*argv);
	return !ok;
}
