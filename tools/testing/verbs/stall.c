// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Firmware that pauses or is slow, under more commands than its queue holds. */
#include "pair.h"

/* erdma's queue holds 128 commands, and Broadcom's 64. */
#define SLEEPERS	160
/* This is past the 8 s of a caller that cannot sleep and 2 s of grace, and short of 15 s. */
#define PAUSE_MS	12000

static pthread_t sleepers[SLEEPERS];
static pthread_barrier_t gate;
static atomic_int returned;

static void *create_cq(void *unused)
{
	struct ibv_cq *cq;

	(void)unused;
	pthread_barrier_wait(&gate);
	cq = ibv_create_cq(ctx, 1, NULL, NULL, 0);
	returned++;
	return cq;
}

static void sleepers_prepare(void)
{
	expect_ok(pthread_barrier_init(&gate, NULL, SLEEPERS + 1));
	for (int i = 0; i < SLEEPERS; i++)
		expect_ok(pthread_create(&sleepers[i], NULL, create_cq, NULL));
}

static void sleepers_start(void)
{
	pthread_barrier_wait(&gate);
}

/* Returns the number of CQs that they have got. */
static int sleepers_finish(void)
{
	int cqs = 0;

	for (int i = 0; i < SLEEPERS; i++) {
		void *cq;

		expect_ok(pthread_join(sleepers[i], &cq));
		cqs += !!cq;
	}
	return cqs;
}

/* The context is that of before the fault, so no new device can pass for it. */
static void expect_device_lives(void)
{
	struct pair p = {};

	expect(!readable(ctx->async_fd, 0));
	pair_alloc(&p);
	cm_join(&p);
	exercise(&p);
	pair_close(&p);
}

static void short_pause(void)
{
	struct caller caller = {};
	int returned_early;
	int64_t start;

	caller_prepare(&caller);
	sleepers_prepare();
	tell_model("fault pause");
	start = now_ms();
	sleepers_start();
	usleep(700 * 1000);
	caller_start(&caller);
	while (now_ms() - start < PAUSE_MS)
		usleep(100 * 1000);
	returned_early = returned;
	tell_model("fault clear");

	caller_finish(&caller);
	expect_eq(sleepers_finish(), SLEEPERS);
	expect_eq(returned_early, 0);
	expect_device_lives();
}

/* Each command takes SLOW_MS. */
static void long_queue(void)
{
	int slow_ms = atoi(env("SLOW_MS")), cqs;
	int64_t start;

	sleepers_prepare();
	tell_model("fault slow %d", slow_ms);
	start = now_ms();
	sleepers_start();
	cqs = sleepers_finish();
	tell_model("fault clear");

	expect_eq(cqs, SLEEPERS);
	expect(now_ms() - start > (SLEEPERS - 10) * slow_ms);
	expect_device_lives();
}

const struct test stall_tests[] = {
	{ "stall.short-pause", short_pause, ADAPTERS },
	{ "stall.long-queue", long_queue, ADAPTERS },
	{}
};
