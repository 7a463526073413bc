// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The device goes down between the two halves of a re-registration: the new key
 * has been made, and the old one's destruction is never sent. Nobody can use
 * the old key any more, so the call succeeds.
 */
#include <pthread.h>

#include "mr.h"

#define ERDMA_RING_COMMANDS	128
#define LOST_HEAD_START_S	5

/* Commands that a fault has struck are counted in this file. */
#define FAULTS			"/tmp/rereg-faults"

static struct ibv_mr *new_mr(struct ibv_pd *pd)
{
	return ibv_reg_mr(pd, map_pages(PAGE), PAGE, ACCESS_RW);
}

static void *register_in_vain(void *pd)
{
	expect(!new_mr(pd));
	return NULL;
}

/* A change of the rights alone would take erdma twice the commands. */
static void *reregister(void *arg)
{
	struct ibv_mr *mr = arg;

	expect_ok(rereg(mr, (struct ib_uverbs_rereg_mr){
		.flags = IBV_REREG_MR_CHANGE_PD, .pd_handle = mr->pd->handle }));
	return NULL;
}

/* Runs @fn in a thread, and returns once one of its commands has met @fault. */
static pthread_t start_struck(const char *fault, void *(*fn)(void *), void *arg)
{
	pthread_t thread;

	shell("model get faults >%s && model fault %s", FAULTS, fault);
	expect_ok(pthread_create(&thread, NULL, fn, arg));
	shell("while [ $(model get faults) = $(<%s) ]; do sleep 0.1; done", FAULTS);
	return thread;
}

/*
 * A lost command keeps its place in the ring, and the others have an odd number
 * of places left. So the last new key gets one, and its old key's destruction
 * waits for the next until the lost command has brought the device down.
 */
static void ring_is_blocked(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	struct ibv_mr *mr = must(new_mr(pd));
	pthread_t loser = start_struck("drop 1", register_in_vain, pd);

	/* The wait for a place must not time out before the device is given up. */
	sleep(LOST_HEAD_START_S);
	for (int i = 0; i < ERDMA_RING_COMMANDS / 2; i++)
		reregister(mr);
	expect(rereg_access(mr, ACCESS_RW));
	expect_ok(pthread_join(loser, NULL));
}

/* The restart begins while the new key's last command is in flight. */
static void firmware_restarts(void)
{
	const char *fault = device_is(BNXT_P5) ? "delay 2 3000" : "delay 1 3000";
	struct ibv_mr *mr = must(new_mr(must(ibv_alloc_pd(ctx))));
	pthread_t caller = start_struck(fault, reregister, mr);

	shell("model firmware restart");
	expect_ok(pthread_join(caller, NULL));
	expect(rereg_access(mr, ACCESS_RW));
}

const struct test rereg_down_tests[] = {
	{ "rereg-down.blocked-ring", ring_is_blocked, ERDMA },
	{ "rereg-down.restart", firmware_restarts, BNXT },
	{}
};
