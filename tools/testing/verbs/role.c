// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Processes that stay while a script breaks the adapter. Each writes a number to
 * the file ROLE once it is in place, and ends when the script removes that file.
 */
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "fuzz.h"
#include "pair.h"

#define TICK_MS		100
#define MAX_WORKERS	8

static void announce(unsigned int number)
{
	FILE *file = must(fopen(env("ROLE"), "w"));

	fprintf(file, "%u\n", number);
	expect_ok(fclose(file));
}

static bool wanted_after_a_tick(void)
{
	usleep(TICK_MS * 1000);
	return !access(env("ROLE"), F_OK);
}

static void stay(void)
{
	while (wanted_after_a_tick())
		;
}

/* Announces the MiB that it has pinned, which the peer of a connected QP may write. */
static void pin_memory(void)
{
	const size_t size = 96 * MIB;
	struct pair p = {};

	pair_open(&p);
	must(ibv_reg_mr(p.pd, map_pages(size), size, ACCESS_RW));
	announce(size / MIB);
	stay();
}

/*
 * Announces its port and accepts one connection. It announces 0 when the first
 * message has come, and never answers that.
 */
static void hung_target(void)
{
	struct pair p = {};

	pair_alloc(&p);
	cm_listen(&p, 1);
	announce(ntohs(rdma_get_src_port(p.listener)));

	cm_prepare_accept(&p, cm_await(&p, RDMA_CM_EVENT_CONNECT_REQUEST));
	post_recv(&p.b, 0, p.size);
	expect_ok(rdma_accept(p.b.id, NULL));
	cm_skip(&p, RDMA_CM_EVENT_ESTABLISHED);
	expect_eq(next_wc(p.b.cq).status, IBV_WC_SUCCESS);
	announce(0);
	stay();
}

static pid_t start_worker(unsigned int slot, unsigned int life, unsigned int *laps)
{
	pid_t pid = fork();

	expect(pid >= 0);
	if (pid)
		return pid;

	expect_ok(prctl(PR_SET_PDEATHSIG, SIGKILL));
	fuzz_seed(life);
	if (slot % 3 == 1)
		connect_for_ever(laps);
	churn_for_ever(laps);
}

/*
 * WORKERS processes make, use and destroy objects and connections. One that fails
 * or is killed gets a successor, which opens whichever device there is by then.
 */
static void churn(void)
{
	unsigned int *laps = must(mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0));
	unsigned int count = atoi(env("WORKERS")), lives = 0;
	pid_t workers[MAX_WORKERS];

	expect(count <= MAX_WORKERS);
	fuzz_seed(0);
	for (unsigned int i = 0; i < count; i++)
		workers[i] = start_worker(i, ++lives, laps);
	wait_until(__atomic_load_n(laps, __ATOMIC_RELAXED));
	announce(count);

	while (wanted_after_a_tick()) {
		unsigned int i = below(count);

		/* A killed process lasts until the firmware has destroyed its objects. */
		if (waitpid(workers[i], NULL, WNOHANG))
			workers[i] = start_worker(i, ++lives, laps);
		else if (one_in(6))
			expect_ok(kill(workers[i], SIGKILL));
	}

	for (unsigned int i = 0; i < count; i++)
		expect_ok(kill(workers[i], SIGKILL));
	for (unsigned int i = 0; i < count; i++)
		expect_eq(waitpid(workers[i], NULL, 0), workers[i]);
}

const struct test role_tests[] = {
	{ "role.pin-memory", pin_memory, ADAPTERS },
	{ "role.hung-target", hung_target, ADAPTERS },
	{ "role.churn", churn, ADAPTERS, .forks = true },
	{}
};
