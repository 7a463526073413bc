// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Identifies the device, and hands the cases that were asked for to the runner. */
#include <dlfcn.h>
#include <limits.h>

#include <rdma/rdma_cma.h>

#include "../harness/ktap.h"
#include "test.h"

#define CASE_LIMIT_S		180
#define DEBUG_CASE_LIMIT_S	900
#define VENDOR_ALIBABA		0x1ded
#define VENDOR_BROADCOM		0x14e4
#define DEVICE_BCM57608		0x1760
#define DEVICE_BCM57608_VF	0x1819

static const struct test *const tables[] = {
	device_tests, cq_tests, qp_tests, rc_tests, queue_tests, error_tests,
	ud_tests, srq_tests, mr_tests, net_tests, cm_tests, mpa_tests,
	abi_erdma_tests, abi_bnxt_tests, unplug_tests, life_tests,
	dmabuf_tests, rereg_tests, window_tests, family_tests, rereg_down_tests,
	fuzz_abi_tests, fuzz_mmap_tests, fuzz_mpa_tests, limit_tests, race_tests,
	direct_queue_tests, direct_rate_tests, direct_sniffer_tests,
	added_tests, added_window_tests,
	role_tests, stall_tests, crowd_tests, compat_tests,
};

/* In the order of their bits in test.h. */
static const char *const device_names[] = {
	"erdma-iwarp", "erdma-roce", "bnxt-p5", "bnxt-p7", "rxe", "siw", "erdma in compat_mode",
	[8] = "our-provider-on-erdma-iwarp", "our-provider-on-erdma-roce",
};

struct ibv_context *ctx;
struct ibv_device_attr limits;
static unsigned int device;

bool device_is(unsigned int set)
{
	return device & set;
}

/* Adapters of one kind differ in the features that guest/lacks.sh names. */
bool lacks(const char *feature)
{
	return strstr(getenv("LACKS") ?: "", feature);
}

/* User space is told only the lower of the send and receive limits. */
int max_send_sge(void)
{
	return device_is(ERDMA) ? 6 : limits.max_sge;
}

/* Broadcom's provider did so before rdma-core 50. A library's file name ends in its release. */
bool provider_rounds_queues(void)
{
	char path[PATH_MAX];
	int release;
	Dl_info lib;

	expect(dladdr(ibv_open_device, &lib) && realpath(lib.dli_fname, path));
	expect(sscanf(strrchr(path, '/'), "/libibverbs.so.%*d.%*d.%d", &release) == 1);
	return device_is(BNXT) && release < 50;
}

static bool is_ours(const char *variable)
{
	return !strcmp(getenv(variable) ?: "", "ours");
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
	if (limits.vendor_id == VENDOR_ALIBABA && iwarp)
		device = ERDMA_IWARP;
	else if (limits.vendor_id == VENDOR_ALIBABA)
		device = limits.max_ah ? ERDMA_ROCE : ERDMA_COMPAT;
	else if (limits.vendor_id != VENDOR_BROADCOM)
		device = iwarp ? SIW : RXE;
	else if (limits.vendor_part_id == DEVICE_BCM57608 ||
		 limits.vendor_part_id == DEVICE_BCM57608_VF)
		device = BNXT_P7;
	else
		device = BNXT_P5;

	if (device_is(ERDMA) && is_ours("PROVIDERS") && is_ours("DRIVER"))
		device |= device_is(ERDMA_ROCE) ? OURS_ROCE : OURS_IWARP;
}

/* librdmacm works only with objects of the context that it opened itself. */
void open_device(void)
{
	struct ibv_context **list = must(rdma_get_devices(NULL));

	while (*list && strcmp((*list)->device->name, env("DEV")))
		list++;
	ctx = must(*list);
}

static void run_case(const void *arg)
{
	const struct test *t = arg;

	if (!t->forks)
		open_device();
	errno = 0;
	t->run();
}

static void run(const struct test *t)
{
	const char *debug = getenv("DEBUG_KERNEL");
	char reason[160] = "this is for";

	if (device_is(t->on) && t->needs && lacks(t->needs)) {
		sprintf(reason, "this adapter has no %s", t->needs);
		ktap_skip(t->name, reason);
		return;
	}
	if (device_is(t->on)) {
		ktap_run(t->name, run_case, t,
			 debug && *debug ? DEBUG_CASE_LIMIT_S : CASE_LIMIT_S);
		return;
	}
	for (size_t bit = 0; bit < ARRAY_SIZE(device_names); bit++)
		if (t->on & 1U << bit)
			sprintf(reason + strlen(reason), " %s", device_names[bit]);
	ktap_skip(t->name, reason);
}

static bool in_group(const struct test *t, const char *group)
{
	size_t len = strlen(group);

	return !strncmp(t->name, group, len) && t->name[len] == '.';
}

/* A case that is named in full runs even where it is known to do harm. */
static void run_named(const char *name)
{
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct test *t = tables[i]; t->name; t++) {
			bool exact = !strcmp(t->name, name);

			if (!exact && !in_group(t, name))
				continue;
			found = true;
			if (exact || ktap_runs_here(t->name))
				run(t);
		}
	}
	if (!found)
		fail("no case or group %s; run with no argument to list them",
		     name);
}

static void list_cases(void)
{
	puts("usage: DEV=rdma-device ADDR=its-address hca-verbs GROUP|CASE...");
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct test *t = tables[i]; t->name; t++)
			printf("  %s\n", t->name);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		list_cases();
		return 2;
	}

	ktap_begin();
	identify_device();
	while (*++argv)
		run_named(*argv);
	return ktap_end();
}
