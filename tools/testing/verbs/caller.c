// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A command whose sender cannot sleep. On RoCE, ib_cm makes the address handle of
 * a connection request with interrupts off, so the caller's CPU does nothing else
 * until the firmware answers or the driver gives up.
 */
#include "pair.h"

/* The time that the thread gets to reach the driver. */
#define HEAD_START_MS	300

/* This needs firmware that answers. It leaves the calling thread on CPU 0. */
void caller_prepare(struct caller *c)
{
	run_on_cpu(0);
	pair_alloc(&c->p);
	cm_listen(&c->p, 1);
	cm_resolve(&c->p, rdma_get_local_addr(c->p.listener));
}

/* A caller that cannot wait is allowed to fail. */
static void *call(void *arg)
{
	struct caller *c = arg;

	run_on_cpu(1);
	c->calling = true;
	if (rdma_connect(c->p.a.id, NULL))
		printf("# rdma_connect: %s\n", strerror(errno));
	c->calling = false;
	return NULL;
}

void caller_start(struct caller *c)
{
	expect_ok(pthread_create(&c->thread, NULL, call, c));
	if (device_is(ROCE))
		wait_until(c->calling);
	usleep(HEAD_START_MS * 1000);
}

void caller_finish(struct caller *c)
{
	expect_ok(pthread_join(c->thread, NULL));
}
