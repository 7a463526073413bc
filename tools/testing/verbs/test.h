/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The table of cases, the device under test and the assertions. */
#ifndef VERBS_TEST_H
#define VERBS_TEST_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <infiniband/verbs.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define KIB		1024UL
#define MIB		(1024 * KIB)
#define GIB		(1024 * MIB)
#define PAGE		((size_t)getpagesize())

/* The deepest queues of Broadcom's adapter that still fit when rounded to a power of two. */
#define MOST_ROUNDED_SENDS	32639
#define MOST_ROUNDED_RECVS	32767

/* How long anything may take: an emulated guest on a busy host is slow. */
#define PATIENCE_MS	10000
/* How long to watch for something that must not happen. */
#define QUIET_MS	100

/*
 * Devices, as sets. What a device must offer follows from what it is and never
 * from what it advertises, so a driver that drops a feature fails its cases.
 * Unless they say otherwise, the sets hold what the stock provider can reach.
 */
enum {
	ERDMA_IWARP	= 0x01,
	ERDMA_ROCE	= 0x02,
	BNXT_P5		= 0x04,
	BNXT_P7		= 0x08,
	RXE		= 0x10,
	SIW		= 0x20,
	ERDMA_COMPAT	= 0x40,
	/* These are erdma's protocols again, in any mode, with our provider on our driver. */
	OURS_IWARP	= 0x100,
	OURS_ROCE	= 0x200,

	ERDMA		= ERDMA_IWARP | ERDMA_ROCE | ERDMA_COMPAT,
	BNXT		= BNXT_P5 | BNXT_P7,
	ADAPTERS	= ERDMA | BNXT,
	IWARP		= ERDMA_IWARP | SIW,
	NATIVE_ROCE	= ERDMA_ROCE | BNXT | RXE,
	ROCE		= NATIVE_ROCE | ERDMA_COMPAT,
	ALL		= IWARP | ROCE,
	/* UD, SRQs, CQ resize and InfiniBand's own completion statuses. */
	FULL_IB		= BNXT | RXE,
};

/**
 * struct test - one case; it runs in a process of its own
 * @name: "group.case"
 * @run: returns if the case passes
 * @on: the devices that it applies to; the others skip it
 * @forks: its children call open_device(), so that each has a context of its own
 * @needs: if set, the case is skipped on an adapter that lacks() this
 */
struct test {
	const char *name;
	void (*run)(void);
	unsigned int on;
	bool forks;
	const char *needs;
};

extern const struct test device_tests[], cq_tests[], qp_tests[], rc_tests[],
	queue_tests[], error_tests[], ud_tests[], srq_tests[], mr_tests[],
	net_tests[], cm_tests[], mpa_tests[], abi_erdma_tests[],
	abi_bnxt_tests[], unplug_tests[], life_tests[];
extern const struct test dmabuf_tests[], rereg_tests[], window_tests[],
	family_tests[], rereg_down_tests[];
extern const struct test fuzz_abi_tests[], fuzz_mmap_tests[], fuzz_mpa_tests[],
	limit_tests[], race_tests[];
extern const struct test direct_queue_tests[], direct_rate_tests[],
	direct_sniffer_tests[];
extern const struct test added_tests[], added_window_tests[];
extern const struct test role_tests[], stall_tests[], crowd_tests[], compat_tests[];

extern struct ibv_context *ctx;
extern struct ibv_device_attr limits;

void open_device(void);
bool device_is(unsigned int set);
bool lacks(const char *feature);
int max_send_sge(void);
bool provider_rounds_queues(void);
const char *env(const char *name);

_Noreturn void fail_at(const char *file, int line, const char *fmt, ...);
void expect_at(const char *file, int line, const char *what, bool ok);
void expect_eq_at(const char *file, int line, const char *what, int64_t got,
		  int64_t want);
void *must_at(const char *file, int line, const char *what, void *ptr);

#define fail(...)	fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define expect(cond)	expect_at(__FILE__, __LINE__, #cond, cond)
#define expect_eq(got, want) expect_eq_at(__FILE__, __LINE__, #got, got, want)
#define expect_ok(call)	expect_eq_at(__FILE__, __LINE__, #call, call, 0)
#define must(ptr)	must_at(__FILE__, __LINE__, #ptr, ptr)

int64_t now_ms(void);
void wait_step(int64_t start, const char *what);
bool readable(int fd, int ms);

/* Poll @cond, and fail if it stays false for PATIENCE_MS. */
#define wait_until(cond) \
	for (int64_t start_ = now_ms(); !(cond); wait_step(start_, #cond))

void *map_pages(size_t len);
void fill_random(void *buf, size_t len);
bool all_bytes(const void *buf, size_t len, uint8_t value);
void shell(const char *fmt, ...);
void tell_model(const char *fmt, ...);
void run_on_cpu(int cpu);
uint64_t read_sum(const char *fmt, ...);
struct ibv_async_event await_async(enum ibv_event_type type);

#endif
