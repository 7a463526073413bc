// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Re-registration. No stock provider has a call for it, so uverbs is asked. */
#include <sys/resource.h>
#include <sys/wait.h>

#include <rdma/ib_user_ioctl_cmds.h>

#include "abi.h"
#include "mr.h"

#define SIZE		(20 * PAGE)
#define ACCESS_READ	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ)
#define NOBODY		65534

/*
 * Returns 0 or an errno, and gives @mr its new keys. By ioctl, because write()
 * is refused to a process whose credentials are not those that opened the file.
 */
int rereg(struct ibv_mr *mr, struct ib_uverbs_rereg_mr req)
{
	struct ib_uverbs_rereg_mr_resp resp;
	struct ib_uverbs_attr attrs[] = {
		attr(UVERBS_ATTR_WRITE_CMD, 8, IB_USER_VERBS_CMD_REREG_MR),
		attr(UVERBS_ATTR_CORE_IN, sizeof(req), (uintptr_t)&req),
		OUT(UVERBS_ATTR_CORE_OUT, resp),
	};
	int err;

	req.mr_handle = mr->handle;
	err = raw_method(PROVIDER, UVERBS_OBJECT_DEVICE, UVERBS_METHOD_INVOKE_WRITE, attrs,
			 ARRAY_SIZE(attrs));
	if (!err) {
		mr->lkey = resp.lkey;
		mr->rkey = resp.rkey;
	}
	return err;
}

int rereg_access(struct ibv_mr *mr, int access)
{
	return rereg(mr, (struct ib_uverbs_rereg_mr){
		.flags = IBV_REREG_MR_CHANGE_ACCESS, .access_flags = access });
}

static struct ib_uverbs_rereg_mr move_to(void *mem, size_t len, uint64_t iova)
{
	return (struct ib_uverbs_rereg_mr){
		.flags = IBV_REREG_MR_CHANGE_TRANSLATION,
		.start = (uintptr_t)mem,
		.length = len,
		.hca_va = iova,
	};
}

size_t pinned_bytes(void)
{
	FILE *status = must(fopen("/proc/self/status", "r"));
	char line[256];
	size_t kib;

	while (sscanf(must(fgets(line, sizeof(line), status)), "VmPin: %zu", &kib) != 1)
		continue;
	fclose(status);
	return kib * KIB;
}

/* Opens @p too. The region's address is not its memory's. */
static struct region start(struct pair *p, int access)
{
	struct region r = { .mem = small_pages(SIZE), .iova = GIB };

	pair_open(p);
	r.mr = must(ibv_reg_mr_iova2(p->pd, r.mem, SIZE, r.iova, access));
	return r;
}

/* The region works, and its pages are all that its end unpins. */
static void finish(struct pair *p, struct region *r, size_t len)
{
	size_t pinned = pinned_bytes();

	probe_all(p, r, len);
	expect_ok(ibv_dereg_mr(r->mr));
	expect_eq(pinned - pinned_bytes(), len);
	pair_close(p);
}

static void translation(void)
{
	const size_t len = 600 * PAGE;
	uint8_t *other = small_pages(len);
	struct pair p = {};
	struct region r = start(&p, ACCESS_RW), old = r;
	size_t pinned = pinned_bytes();
	uint32_t old_key = r.mr->rkey;

	r.mem = other;
	r.iova = 5 * GIB;
	expect_ok(rereg(r.mr, move_to(r.mem, len, r.iova)));
	expect_eq(pinned_bytes(), pinned - SIZE + len);
	expect_key_refused(p.pd, old_key, old.iova, IBV_WR_RDMA_WRITE);
	finish(&p, &r, len);
	expect(all_bytes(old.mem, SIZE, 0));
}

static void rights(void)
{
	struct pair p = {};
	struct region r = start(&p, ACCESS_RW);
	uint32_t old_key = r.mr->rkey;

	/* In erdma's compat_mode, remote write goes only together with local write. */
	if (device_is(ERDMA_COMPAT))
		expect_ok(rereg_access(r.mr, IBV_ACCESS_REMOTE_READ));
	else
		expect_ok(rereg_access(r.mr, ACCESS_READ));
	expect_key_refused(p.pd, r.mr->rkey, r.iova, IBV_WR_RDMA_WRITE);
	expect_key_refused(p.pd, old_key, r.iova, IBV_WR_RDMA_WRITE);
	expect_ok(rereg_access(r.mr, ACCESS_RW));
	if (device_is(ERDMA))
		expect_eq(r.mr->rkey, old_key);
	finish(&p, &r, SIZE);
}

static void domain(void)
{
	struct ibv_pd *first = must(ibv_alloc_pd(ctx));
	struct region r = { .mem = small_pages(SIZE), .iova = GIB };
	struct pair p = {};

	pair_open(&p);
	r.mr = must(ibv_reg_mr_iova2(first, r.mem, SIZE, r.iova, ACCESS_RW));
	expect_ok(rereg(r.mr, (struct ib_uverbs_rereg_mr){
		.flags = IBV_REREG_MR_CHANGE_PD, .pd_handle = p.pd->handle }));
	expect_key_refused(first, r.mr->rkey, r.iova, IBV_WR_RDMA_READ);
	expect_ok(ibv_dealloc_pd(first));
	finish(&p, &r, SIZE);
}

static void everything(void)
{
	struct region r = { .mem = small_pages(SIZE), .iova = 0 };
	struct ib_uverbs_rereg_mr req = move_to(r.mem, SIZE, r.iova);
	struct pair p = {};

	pair_open(&p);
	r.mr = must(ibv_reg_mr(must(ibv_alloc_pd(ctx)), map_pages(PAGE), 1, 0));
	req.flags |= IBV_REREG_MR_CHANGE_PD | IBV_REREG_MR_CHANGE_ACCESS;
	req.pd_handle = p.pd->handle;
	req.access_flags = ACCESS_RW;
	expect_ok(rereg(r.mr, req));
	finish(&p, &r, SIZE);
}

/* New rights need neither the old mapping nor any allowance of locked memory. */
static void keeps_pages(void)
{
	struct pair p = {};
	struct region r;

	/* rdma_cm refuses a process whose credentials have changed since it connected. */
	expect_ok(setuid(NOBODY));
	r = start(&p, ACCESS_READ);
	r.mem = must(mremap(r.mem, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, map_pages(SIZE)));
	expect_ok(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ PAGE, PAGE }));
	expect_eq(rereg(r.mr, move_to(r.mem, SIZE, r.iova)), ENOMEM);
	expect_ok(rereg_access(r.mr, ACCESS_RW));
	finish(&p, &r, SIZE);
}

/* Pages that were pinned for reading are written only if their owner may. */
static void becomes_writable(void)
{
	struct pair p = {};
	struct region r = start(&p, IBV_ACCESS_REMOTE_READ);
	int status;

	expect_ok(mprotect(r.mem, SIZE, PROT_READ));
	expect_eq(rereg_access(r.mr, ACCESS_RW), EFAULT);
	expect_ok(mprotect(r.mem, SIZE, PROT_READ | PROT_WRITE));
	if (!fork())
		_exit(rereg_access(r.mr, ACCESS_RW));
	expect(wait(&status) > 0 && WIFEXITED(status));
	expect_eq(WEXITSTATUS(status), EACCES);

	expect_key_refused(p.pd, r.mr->rkey, r.iova, IBV_WR_RDMA_WRITE);
	expect_ok(rereg_access(r.mr, ACCESS_RW));
	finish(&p, &r, SIZE);
}

static void bad_requests(void)
{
	void *short_map = (void *)queue_memory(PAGE, PROT_READ | PROT_WRITE);
	struct pair p = {};
	struct region r = start(&p, ACCESS_RW);
	size_t pinned = pinned_bytes();

	expect_eq(rereg(r.mr, move_to(short_map, 2 * PAGE, 0)), EFAULT);
	expect_eq(rereg(r.mr, move_to(r.mem, 0, 0)), EINVAL);
	expect_eq(rereg(r.mr, move_to(r.mem, limits.max_mr_size + 1, 0)), EINVAL);
	expect_eq(rereg(r.mr, move_to(r.mem, 2 * PAGE, -PAGE)), EINVAL);
	expect_eq(rereg_access(r.mr, IBV_ACCESS_REMOTE_WRITE), EINVAL);
	expect_eq(pinned_bytes(), pinned);
	finish(&p, &r, SIZE);
}

/* To make the new key, in two steps before P7, and to destroy the old one. */
static int commands(void)
{
	return device_is(BNXT_P5) ? 3 : 2;
}

static void each_command_fails(void)
{
	uint8_t *other = small_pages(SIZE);
	struct pair p = {};
	struct region r = start(&p, ACCESS_RW);
	size_t pinned = pinned_bytes();

	for (int i = 0; i < 2 * commands(); i++) {
		shell("model fault fail %d", 1 + i / 2);
		expect(i % 2 ? rereg(r.mr, move_to(other, SIZE, 0)) :
			       rereg_access(r.mr, ACCESS_READ));
		expect_eq(pinned_bytes(), pinned);
		probe_all(&p, &r, SIZE);
	}
	expect_ok(rereg_access(r.mr, ACCESS_ALL));
	finish(&p, &r, SIZE);
}

/* erdma takes two more commands to give the MR its old key back, and can do without. */
static void old_key_not_regained(void)
{
	struct pair p = {};
	struct region r = start(&p, ACCESS_READ);

	for (int i = 1; i <= 2; i++) {
		uint32_t old_key = r.mr->rkey;

		shell("model fault fail %d", commands() + i);
		expect_ok(rereg_access(r.mr, ACCESS_RW));
		expect_key_refused(p.pd, old_key, r.iova, IBV_WR_RDMA_READ);
		probe_all(&p, &r, SIZE);
	}
	finish(&p, &r, SIZE);
}

/* A key that may exist keeps the pages that it shared pinned, past their MR's end. */
static void loses_command(int number, int outcome)
{
	struct pair p = {};
	struct region r = start(&p, ACCESS_RW);
	size_t pinned = pinned_bytes();

	shell("model fault drop %d", number);
	expect_eq(rereg_access(r.mr, ACCESS_ALL), outcome);
	expect_ok(rereg_access(r.mr, ACCESS_RW));
	probe_all(&p, &r, SIZE);
	expect_ok(ibv_dereg_mr(r.mr));
	expect_eq(pinned_bytes(), pinned);
	pair_close(&p);
}

static void new_key_in_doubt(void)
{
	loses_command(commands() - 1, ETIMEDOUT);
}

static void old_key_in_doubt(void)
{
	loses_command(commands(), 0);
}

const struct test rereg_tests[] = {
	{ "rereg.translation", translation, ADAPTERS },
	{ "rereg.access", rights, ADAPTERS },
	{ "rereg.pd", domain, ADAPTERS },
	{ "rereg.everything", everything, ADAPTERS },
	{ "rereg.keeps-pages", keeps_pages, ADAPTERS },
	{ "rereg.becomes-writable", becomes_writable, ADAPTERS },
	{ "rereg.bad-requests", bad_requests, ADAPTERS },
	{ "rereg-fail.each-command", each_command_fails, ADAPTERS },
	{ "rereg-fail.old-key-not-regained", old_key_not_regained, ERDMA },
	{ "rereg-timeout.new-key", new_key_in_doubt, BNXT },
	{ "rereg-timeout.old-key", old_key_in_doubt, BNXT },
	{}
};
