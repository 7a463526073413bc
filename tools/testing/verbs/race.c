// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Threads and processes that make, use and abandon objects at once. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "fuzz.h"
#include "pair.h"

#define THREADS		3
#define MESSAGES	300

static bool stop;

static bool stopping(void)
{
	return __atomic_load_n(&stop, __ATOMIC_RELAXED);
}

static void halt(pthread_t *threads, size_t n)
{
	__atomic_store_n(&stop, true, __ATOMIC_RELAXED);
	while (n--)
		expect_ok(pthread_join(threads[n], NULL));
}

/* None of this needs an address or the link, so all of it must work. */
static void one_of_each(struct ibv_pd *pd, struct ibv_cq *shared, void *buf)
{
	struct ibv_qp_init_attr init = {
		.qp_type = IBV_QPT_RC,
		.cap = { 1 + below(64), 1 + below(64), 1, 1 },
	};
	struct ibv_srq_init_attr srq = { .attr = { 16, 1 } };
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	struct ibv_cq *cq = must(ibv_create_cq(pd->context, 1 + below(200), NULL, NULL,
					       below(pd->context->num_comp_vectors)));
	struct ibv_mr *mr = must(ibv_reg_mr(pd, buf, 1 + below(8 * PAGE), ACCESS_RW));
	struct ibv_qp *qp;

	init.send_cq = one_in(2) ? cq : shared;
	init.recv_cq = init.send_cq == cq ? shared : cq;
	if (device_is(FULL_IB) && one_in(2))
		init.srq = must(ibv_create_srq(pd, &srq));
	qp = must(ibv_create_qp(pd, &init));
	expect_ok(ibv_req_notify_cq(cq, 0));
	expect_ok(ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
				IBV_QP_ACCESS_FLAGS));
	expect_eq(query_qp(qp).qp_state, IBV_QPS_INIT);
	expect_ok(ibv_destroy_qp(qp));
	if (init.srq)
		expect_ok(ibv_destroy_srq(init.srq));
	expect_ok(ibv_dereg_mr(mr));
	expect_ok(ibv_destroy_cq(cq));
}

struct churner {
	struct ibv_cq *shared;
	unsigned int stream;
	unsigned int laps;
};

static void *churn(void *arg)
{
	void *buf = map_pages(8 * PAGE);
	struct churner *c = arg;

	fuzz_seed(c->stream);
	do {
		struct ibv_pd *pd = must(ibv_alloc_pd(ctx));

		one_of_each(pd, c->shared, buf);
		expect_ok(ibv_dealloc_pd(pd));
		c->laps++;
	} while (!stopping());
	return NULL;
}

/* Returns once the script that changes the network has removed this file. */
static void await_end(void)
{
	while (!access(env("RACING"), F_OK))
		usleep(200 * 1000);
}

static void objects(void)
{
	struct ibv_cq *shared = must(ibv_create_cq(ctx, 256, NULL, NULL, 0));
	struct churner churners[THREADS];
	pthread_t threads[THREADS];
	unsigned int laps = 0;

	for (unsigned int i = 0; i < THREADS; i++) {
		churners[i] = (struct churner){ shared, i };
		expect_ok(pthread_create(&threads[i], NULL, churn, &churners[i]));
	}
	await_end();
	halt(threads, THREADS);
	for (unsigned int i = 0; i < THREADS; i++)
		laps += churners[i].laps;
	printf("# %u laps of creating and destroying\n", laps);
	expect(laps > 2 * THREADS);
}

static void open_device_quietly(void)
{
	expect(dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0);
	open_device();
}

/* Ends when a step fails, as any may while the adapter does, or when killed. */
_Noreturn void churn_for_ever(unsigned int *laps)
{
	void *buf = map_pages(8 * PAGE);
	struct ibv_cq *shared;
	struct ibv_pd *pd;

	open_device_quietly();
	shared = must(ibv_create_cq(ctx, 256, NULL, NULL, 0));
	pd = must(ibv_alloc_pd(ctx));
	for (;;) {
		one_of_each(pd, shared, buf);
		__atomic_add_fetch(laps, 1, __ATOMIC_RELAXED);
	}
}

/* Ends when a step fails, as any may while the network changes, or when killed. */
_Noreturn void connect_for_ever(unsigned int *carried)
{
	open_device_quietly();
	for (;;) {
		struct pair p = { .addr = env(device_is(ROCE) && one_in(2) ? "ADDR6" : "ADDR") };

		pair_alloc(&p);
		if (device_is(IWARP) || one_in(2))
			cm_join(&p);
		else
			roce_join(&p);
		exercise(&p);
		__atomic_add_fetch(carried, 1, __ATOMIC_RELAXED);
		pair_close(&p);
	}
}

/* The processes die at any point of connecting, sending and cleaning up. */
static void killed(void)
{
	unsigned int *carried = must(mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
					  MAP_SHARED | MAP_ANONYMOUS, -1, 0));
	unsigned int lives = 0, patience_ms = 500, before = 0;

	fuzz_seed(0);
	while (!access(env("RACING"), F_OK) || !*carried) {
		pid_t pid = fork();

		expect(pid >= 0);
		if (!pid) {
			fuzz_seed(lives);
			connect_for_ever(carried);
		}
		usleep(1000 * below(patience_ms));
		expect_ok(kill(pid, SIGKILL));
		expect_eq(waitpid(pid, NULL, 0), pid);
		lives++;
		/* About every other process gets as far as sending, on any host. */
		if (*carried > before)
			patience_ms -= patience_ms / 4;
		else if (patience_ms < PATIENCE_MS / 2)
			patience_ms += patience_ms / 3 + 1;
		before = *carried;
	}
	printf("# %u processes, %u connections\n", lives, *carried);
}

static void *resize(void *arg)
{
	fuzz_seed(0);
	while (!stopping()) {
		expect_ok(ibv_resize_cq(arg, 64 + below(2000)));
		usleep(1000);
	}
	return NULL;
}

static void resize_while_polled(void)
{
	struct pair p = {};
	pthread_t thread;
	int depth, changes = 0;

	pair_open(&p);
	depth = p.b.cq->cqe;
	expect_ok(pthread_create(&thread, NULL, resize, p.b.cq));
	for (int i = 0; i < MESSAGES || changes < 20; i++) {
		send_one(&p.a, i % 1000, i % 1000, 8);
		changes += depth != p.b.cq->cqe;
		depth = p.b.cq->cqe;
	}
	halt(&thread, 1);
	expect_no_wc(p.b.cq);
	pair_close(&p);
}

static void cannot_resize(void)
{
	struct pair p = {};

	pair_open(&p);
	expect_eq(ibv_resize_cq(p.b.cq, 1000), EOPNOTSUPP);
	exercise(&p);
	pair_close(&p);
}

const struct test race_tests[] = {
	{ "race.objects", objects, ADAPTERS },
	{ "race.killed", killed, ADAPTERS, .forks = true },
	{ "cq.resize-while-polled", resize_while_polled, BNXT },
	{ "cq.cannot-resize", cannot_resize, ERDMA },
	{}
};
