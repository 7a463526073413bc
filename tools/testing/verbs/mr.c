// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory regions of every shape: each byte must land where it should. */
#include <linux/memfd.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "mr.h"

#define HUGE	(2 * MIB)

static void transfer(struct pair *p, const struct region *r,
		     enum ibv_wr_opcode opcode, size_t local, size_t at,
		     size_t len)
{
	struct op op;

	op_init(&op, &p->a, opcode, local, 0, len);
	op.wr.wr.rdma.remote_addr = r->iova + at;
	op.wr.wr.rdma.rkey = r->mr->rkey;
	expect_status(&p->a, post(&p->a, &op), IBV_WC_SUCCESS);
}

/* Writes @len bytes at @at, reads them back, and clears them again. */
void probe(struct pair *p, const struct region *r, size_t at, size_t len)
{
	fill_random(p->a.want, len);
	memcpy(p->a.buf, p->a.want, len);
	transfer(p, r, IBV_WR_RDMA_WRITE, 0, at, len);
	transfer(p, r, IBV_WR_RDMA_READ, PROBE, at, len);
	if (memcmp(r->mem + at, p->a.want, len))
		fail("%zu bytes written at %#zx are not there", len, at);
	memcpy(p->a.want + PROBE, p->a.want, len);
	expect_buffers(p);
	memset(r->mem + at, 0, len);
}

/* Probes both ends and every 2 MiB boundary, where a table page ends. */
void probe_all(struct pair *p, const struct region *r, size_t len)
{
	size_t n = len < PROBE ? len : PROBE;

	probe(p, r, 0, n);
	probe(p, r, len - n, n);
	for (size_t at = HUGE - PROBE / 2; at + n <= len; at += HUGE)
		probe(p, r, at, n);
}

/* A QP of @pd gets an error for @opcode at @iova. That ends it, so it is a new one. */
void expect_key_refused(struct ibv_pd *pd, uint32_t rkey, uint64_t iova,
			enum ibv_wr_opcode opcode)
{
	struct pair p = { .pd = pd };
	struct op op;

	pair_open(&p);
	op_init(&op, &p.a, opcode, 0, 0, 8);
	op.wr.wr.rdma.remote_addr = iova;
	op.wr.wr.rdma.rkey = rkey;
	expect_refused(&p, &op, IBV_WC_REM_ACCESS_ERR);
	pair_close(&p);
}

static struct region reg(struct pair *p, uint8_t *mem, size_t len,
			 uint64_t iova)
{
	return (struct region){
		must(ibv_reg_mr_iova2(p->pd, mem, len, iova, ACCESS_RW)), mem,
		iova
	};
}

static void check_span(struct pair *p, uint8_t *mem, size_t len, uint64_t iova)
{
	struct region r = reg(p, mem, len, iova);

	probe_all(p, &r, len);
	expect_ok(ibv_dereg_mr(r.mr));
}

/* Touched backwards, so that neighbours are not adjacent in physical memory. */
uint8_t *small_pages(size_t len)
{
	uint8_t *mem = map_pages(len);

	/* A kernel without transparent huge pages does not know the advice. */
	expect(!madvise(mem, len, MADV_NOHUGEPAGE) || errno == EINVAL);
	for (size_t at = len; at; at -= PAGE)
		mem[at - 1] = 0;
	return mem;
}

static void odd_offsets(void)
{
	const size_t spans[][2] = {
		{ 1, 1 }, { PAGE - 1, 2 }, { 1, PAGE }, { PAGE - 3, PAGE + 6 },
		{ 777, 3 * PAGE }, { 777, 4 * PAGE }, { 5, 9 * PAGE },
	};
	uint8_t *mem = small_pages(12 * PAGE);
	struct pair p = {};

	pair_open(&p);
	for (size_t i = 0; i < ARRAY_SIZE(spans); i++) {
		uint8_t *start = mem + spans[i][0];

		check_span(&p, start, spans[i][1], (uintptr_t)start);
		expect(all_bytes(mem, 12 * PAGE, 0));
	}
	pair_close(&p);
}

/* Around each size at which a page table changes its shape. */
static void table_sizes(void)
{
	static const size_t pages[] = { 1, 2, 4, 5, 511, 512, 513, 1025 };
	uint8_t *mem = small_pages(1025 * PAGE);
	struct pair p = {};

	pair_open(&p);
	for (size_t i = 0; i < ARRAY_SIZE(pages); i++)
		check_span(&p, mem, pages[i] * PAGE, (uintptr_t)mem);
	expect(all_bytes(mem, 1025 * PAGE, 0));
	pair_close(&p);
}

static int huge_file(size_t len)
{
	int fd = memfd_create("huge", MFD_HUGETLB | MFD_HUGE_2MB);

	expect(fd >= 0);
	if (fallocate(fd, 0, 0, len))
		fail("no huge pages of 2 MiB; raise their nr_hugepages in sysfs");
	return fd;
}

uint8_t *map_file(void *at, size_t len, int fd, size_t offset)
{
	return must(mmap(at, len, PROT_READ | PROT_WRITE,
			 MAP_SHARED | (at ? MAP_FIXED : 0), fd, offset));
}

static void huge_pages(void)
{
	uint8_t *mem = map_file(NULL, 3 * HUGE, huge_file(3 * HUGE), 0);
	uint8_t *odd = mem + HUGE / 2 + 12345;
	struct pair p = {};

	pair_open(&p);
	check_span(&p, mem, 3 * HUGE, (uintptr_t)mem);
	check_span(&p, odd, 2 * HUGE, (uintptr_t)odd);
	check_span(&p, odd, 100, (uintptr_t)odd);
	expect(all_bytes(mem, 3 * HUGE, 0));
	pair_close(&p);
}

/* The address that the adapter sees limits the page size that it can use. */
static void chosen_address(void)
{
	uint8_t *mem = map_file(NULL, 2 * HUGE, huge_file(2 * HUGE), 0);
	struct pair p = {};

	pair_open(&p);
	check_span(&p, mem, 2 * HUGE, 0);
	check_span(&p, mem + 9, HUGE + PAGE, 64 * KIB + 9);
	check_span(&p, mem + 5 * PAGE + 9, HUGE, 0x7654321000000009);
	check_span(&p, mem + 5 * PAGE, 3 * PAGE, 8 * PAGE);
	expect(all_bytes(mem, 2 * HUGE, 0));
	pair_close(&p);
}

/*
 * 4 GiB and a little, out of ten huge pages: four fill it over and over, and
 * each place that is probed has its own.
 */
static void beyond_4g(size_t skew)
{
	static const size_t own[] = {
		0, GIB - HUGE, GIB, 4 * GIB - HUGE, 4 * GIB, 4 * GIB + 3 * HUGE
	};
	const size_t filler = 4 * HUGE, len = 4 * GIB + filler;
	const size_t file_len = filler + ARRAY_SIZE(own) * HUGE;
	int fd = huge_file(file_len);
	struct pair p = {};
	struct region r;
	uint8_t *mem;

	mem = must(mmap(NULL, len + HUGE, PROT_NONE,
			MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	mem += -(uintptr_t)mem % HUGE;
	for (size_t at = 0; at < len; at += filler)
		map_file(mem + at, filler, fd, 0);
	for (size_t i = 0; i < ARRAY_SIZE(own); i++)
		map_file(mem + own[i], HUGE, fd, filler + i * HUGE);

	pair_open(&p);
	r = reg(&p, mem, len, (uintptr_t)mem + skew);
	probe(&p, &r, 0, PROBE);
	probe(&p, &r, GIB - 1000, PROBE);
	probe(&p, &r, 4 * GIB - 1000, PROBE);
	probe(&p, &r, len - PROBE, PROBE);
	expect(all_bytes(map_file(NULL, file_len, fd, 0), file_len, 0));
	expect_ok(ibv_dereg_mr(r.mr));
	pair_close(&p);
}

static void beyond_4g_huge(void)
{
	beyond_4g(0);
}

/* An address that is off by one page forces a million table entries. */
static void beyond_4g_small(void)
{
	beyond_4g(PAGE);
}

static void bad_memory(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	uint8_t *mem = small_pages(2 * PAGE);

	expect(!ibv_reg_mr(pd, mem, PAGE, IBV_ACCESS_REMOTE_WRITE));
	expect_eq(errno, EINVAL);

	expect_ok(munmap(mem + PAGE, PAGE));
	expect(!ibv_reg_mr(pd, mem, PAGE + 1, 0));
	expect_eq(errno, EFAULT);

	expect_ok(mprotect(mem, PAGE, PROT_READ));
	expect(!ibv_reg_mr(pd, mem, PAGE, IBV_ACCESS_LOCAL_WRITE));
	expect_eq(errno, EFAULT);
	expect_ok(ibv_dereg_mr(must(ibv_reg_mr(pd, mem, PAGE, 0))));
	expect_ok(ibv_dealloc_pd(pd));
}

static void zero_length(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	uint8_t *mem = map_pages(PAGE);

	for (int at = 0; at < 2; at++) {
		expect(!ibv_reg_mr(pd, mem + at, 0, ACCESS_RW));
		expect_eq(errno, EINVAL);
	}
}

const struct test mr_tests[] = {
	{ "mr.odd-offsets", odd_offsets, ALL },
	{ "mr.table-sizes", table_sizes, ALL },
	{ "mr.huge-pages", huge_pages, ALL },
	{ "mr.chosen-address", chosen_address, ADAPTERS | RXE },
	{ "mr.bad-memory", bad_memory, ALL },
	{ "mr.zero-length", zero_length, ADAPTERS | SIW },
	{ "bigmr.huge-pages", beyond_4g_huge, ADAPTERS },
	{ "bigmr.small-pages", beyond_4g_small, ADAPTERS },
	{}
};
