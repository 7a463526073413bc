// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Regions in a dma-buf. erdma's stock provider has no call for them, so most cases ask uverbs. */
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <sys/ioctl.h>

#include <rdma/ib_user_ioctl_cmds.h>

#include "abi.h"
#include "mr.h"

#define SIZE	(600 * PAGE)

/* Returns the dma-buf, and maps its memory at *@mem. */
int export_dmabuf(size_t size, uint8_t **mem)
{
	struct udmabuf_create create = { .size = size };
	int fd, dev = open("/dev/udmabuf", O_RDWR);

	expect(dev >= 0);
	create.memfd = memfd_create("exported", MFD_ALLOW_SEALING);
	expect_ok(ftruncate(create.memfd, size));
	expect_ok(fcntl(create.memfd, F_ADD_SEALS, F_SEAL_SHRINK));
	*mem = map_file(NULL, size, create.memfd, 0);
	/* Backwards, so that neighbours are not adjacent in physical memory. */
	for (size_t at = size; at; at -= PAGE)
		(*mem)[at - 1] = 0;
	fd = ioctl(dev, UDMABUF_CREATE, &create);
	expect(fd >= 0);
	return fd;
}

/* The region's address is GIB + @offset. */
static int import(struct ibv_mr *mr, struct ibv_pd *pd, int fd, size_t offset,
		  size_t len, int access)
{
	struct ib_uverbs_attr attrs[] = {
		attr(UVERBS_ATTR_REG_DMABUF_MR_HANDLE, 0, 0),
		attr(UVERBS_ATTR_REG_DMABUF_MR_PD_HANDLE, 0, pd->handle),
		attr(UVERBS_ATTR_REG_DMABUF_MR_OFFSET, 8, offset),
		attr(UVERBS_ATTR_REG_DMABUF_MR_LENGTH, 8, len),
		attr(UVERBS_ATTR_REG_DMABUF_MR_IOVA, 8, GIB + offset),
		attr(UVERBS_ATTR_REG_DMABUF_MR_FD, 4, fd),
		attr(UVERBS_ATTR_REG_DMABUF_MR_ACCESS_FLAGS, 4, access),
		OUT(UVERBS_ATTR_REG_DMABUF_MR_RESP_LKEY, mr->lkey),
		OUT(UVERBS_ATTR_REG_DMABUF_MR_RESP_RKEY, mr->rkey),
	};
	int err = raw_method(PROVIDER, UVERBS_OBJECT_MR, UVERBS_METHOD_REG_DMABUF_MR,
			     attrs, ARRAY_SIZE(attrs));

	mr->handle = attrs[0].data;
	return err;
}

static void release(const struct ibv_mr *mr)
{
	struct ib_uverbs_attr handle = attr(UVERBS_ATTR_DESTROY_MR_HANDLE, 0, mr->handle);

	expect_ok(raw_method(PROVIDER, UVERBS_OBJECT_MR, UVERBS_METHOD_MR_DESTROY,
			     &handle, 1));
}

static void through_provider(void)
{
	const size_t skip = PAGE + 100;
	struct pair p = {};
	struct region r;
	int fd = export_dmabuf(SIZE, &r.mem);

	pair_open(&p);
	r.mem += skip;
	r.iova = GIB + skip;
	expect(!ibv_reg_dmabuf_mr(p.pd, skip, SIZE, r.iova, fd, ACCESS_RW));
	r.mr = must(ibv_reg_dmabuf_mr(p.pd, skip, SIZE / 2, r.iova, fd, ACCESS_RW));
	expect_ok(close(fd));
	probe_all(&p, &r, SIZE / 2);
	expect_ok(ibv_dereg_mr(r.mr));
	expect(all_bytes(r.mem - skip, SIZE, 0));
	pair_close(&p);
}

/* Pages in the command, in one table and in two levels. */
static void shapes(void)
{
	const size_t spans[][2] = {
		{ 0, 1 }, { PAGE + 100, 3 * PAGE }, { 7 * PAGE - 1, 40 * PAGE }, { 0, SIZE },
	};
	struct pair p = {};
	struct ibv_mr mr;
	uint8_t *mem;
	int fd = export_dmabuf(SIZE, &mem);

	pair_open(&p);
	for (size_t i = 0; i < ARRAY_SIZE(spans); i++) {
		struct region r = { &mr, mem + spans[i][0], GIB + spans[i][0] };

		expect_ok(import(&mr, p.pd, fd, spans[i][0], spans[i][1], ACCESS_RW));
		probe_all(&p, &r, spans[i][1]);
		release(&mr);
		expect(all_bytes(mem, SIZE, 0));
	}
	pair_close(&p);
}

static void bad_requests(void)
{
	struct ibv_pd *pd = must(ibv_alloc_pd(ctx));
	struct ibv_mr mr;
	uint8_t *mem;
	int fd = export_dmabuf(SIZE, &mem);

	expect_eq(import(&mr, pd, fd, 0, 0, ACCESS_RW), EINVAL);
	expect_eq(import(&mr, pd, fd, 1, SIZE, ACCESS_RW), EINVAL);
	expect_eq(import(&mr, pd, ctx->async_fd, 0, PAGE, ACCESS_RW), EINVAL);
	expect_ok(import(&mr, pd, fd, 0, PAGE, ACCESS_RW));
	expect_key_refused(pd, mr.rkey, GIB + PAGE - 4, IBV_WR_RDMA_WRITE);
	release(&mr);
	expect(all_bytes(mem, SIZE, 0));
	expect_ok(ibv_dealloc_pd(pd));
}

/* The attachment passes from one MR to the next, with the file closed. */
static void reregistered(void)
{
	struct ibv_mr mr, read_only;
	struct region r = { &mr, NULL, GIB };
	int fd = export_dmabuf(SIZE, &r.mem);
	struct pair p = {};

	pair_open(&p);
	expect_ok(import(&mr, p.pd, fd, 0, SIZE, IBV_ACCESS_LOCAL_WRITE));
	expect_ok(import(&read_only, p.pd, fd, 0, SIZE, 0));
	expect_ok(close(fd));
	expect_ok(rereg_access(&mr, ACCESS_RW));
	probe_all(&p, &r, SIZE);
	expect_eq(rereg_access(&read_only, ACCESS_RW), EACCES);
	release(&read_only);
	release(&mr);
	pair_close(&p);
}

const struct test dmabuf_tests[] = {
	{ "dmabuf.mr", through_provider, BNXT | OURS_IWARP | OURS_ROCE },
	{ "dmabuf.shapes", shapes, ADAPTERS },
	{ "dmabuf.bad-requests", bad_requests, ADAPTERS },
	{ "dmabuf.rereg", reregistered, ADAPTERS },
	{}
};
