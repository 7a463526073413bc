// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Verbs that the stock providers do not call. Where the other driver lacks one,
 * it is given the ordinary requests that should draw the same commands from it.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "layouts.h"

#define IOVA		(1UL << 30)
#define MOST_PAGES	600

static bool on_theirs(void)
{
	return strcmp(getenv("DRIVER") ?: "ours", "ours");
}

static void command(uint32_t opcode, void *request, size_t size, void *reply, size_t reply_size)
{
	struct {
		struct ib_uverbs_cmd_hdr hdr;
		uint64_t body[8];
	} message = { .hdr = { opcode, (sizeof(message.hdr) + size) / 4, reply_size / 4 } };

	memcpy(message.body, request, size);
	if (reply)
		message.body[0] = (uintptr_t)reply;
	done(-(write(context->cmd_fd, &message, sizeof(message.hdr) + size) < 0), "write");
}

static struct ibv_mr *region(struct ibv_pd *owner, char *start, size_t pages, int access)
{
	return made(ibv_reg_mr_iova2(owner, start, pages * PAGE, IOVA, access), "ibv_reg_mr");
}

/* To keep its key through a change of the rights, our erdma replaces an MR twice. */
static int replacements(int flags)
{
	bool erdma = !strcmp(getenv("MODULE") ?: "", "erdma");

	return erdma && flags == IBV_REREG_MR_CHANGE_ACCESS ? 2 : 1;
}

/* Each change keeps what the ones before it have made. */
void rereg(void)
{
	struct ibv_pd *other = made(ibv_alloc_pd(context), "ibv_alloc_pd");
	const int access = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE;
	const struct {
		int flags;
		size_t pages;
		struct ibv_pd *pd;
	} changes[] = {
		{ IBV_REREG_MR_CHANGE_ACCESS, 3, pd },
		{ IBV_REREG_MR_CHANGE_TRANSLATION, MOST_PAGES, pd },
		{ IBV_REREG_MR_CHANGE_PD, MOST_PAGES, other },
	};
	char *start = repeated(PAGE, MOST_PAGES, 0);
	struct ibv_mr *mr = region(pd, start, 3, IBV_ACCESS_LOCAL_WRITE);

	for (size_t i = 0; i < COUNT(changes); i++) {
		struct ib_uverbs_rereg_mr request = {
			.mr_handle = mr->handle,
			.flags = changes[i].flags,
			.start = (uintptr_t)start,
			.length = changes[i].pages * PAGE,
			.hca_va = IOVA,
			.pd_handle = changes[i].pd->handle,
			.access_flags = access,
		};
		struct ib_uverbs_rereg_mr_resp reply;

		if (!on_theirs()) {
			command(IB_USER_VERBS_CMD_REREG_MR, &request, sizeof(request), &reply,
				sizeof(reply));
			continue;
		}
		for (int left = replacements(changes[i].flags); left; left--) {
			struct ibv_mr *old = mr;

			mr = region(changes[i].pd, start, changes[i].pages, access);
			done(ibv_dereg_mr(old), "ibv_dereg_mr");
		}
	}
	done(ibv_dereg_mr(mr), "ibv_dereg_mr");
	done(ibv_dealloc_pd(other), "ibv_dealloc_pd");
}

/* One page over and over, as repeated() has it. */
static int export(size_t pages)
{
	struct udmabuf_create_list *list =
		made(calloc(1, sizeof(*list) + pages * sizeof(*list->list)), "calloc");
	int memfd = memfd_create("exported", MFD_ALLOW_SEALING), fd;

	done(ftruncate(memfd, PAGE) ?: fcntl(memfd, F_ADD_SEALS, F_SEAL_SHRINK), "memfd");
	for (; list->count < pages; list->count++)
		list->list[list->count] = (struct udmabuf_create_item){
			.memfd = memfd, .size = PAGE,
		};
	fd = ioctl(open("/dev/udmabuf", O_RDWR), UDMABUF_CREATE_LIST, list);
	done(-(fd < 0), "udmabuf");
	return fd;
}

#define ATTR(name, size, value) \
	{ .attr_id = UVERBS_ATTR_REG_DMABUF_MR_##name, .len = size, .data = value }

static void import_once(size_t pages)
{
	uint32_t key;
	const struct ib_uverbs_attr attrs[] = {
		ATTR(HANDLE, 0, 0), ATTR(PD_HANDLE, 0, pd->handle), ATTR(OFFSET, 8, 0),
		ATTR(LENGTH, 8, pages * PAGE), ATTR(IOVA, 8, IOVA), ATTR(FD, 4, export(pages)),
		ATTR(ACCESS_FLAGS, 4, IBV_ACCESS_LOCAL_WRITE),
		ATTR(RESP_LKEY, 4, (uintptr_t)&key), ATTR(RESP_RKEY, 4, (uintptr_t)&key),
	};
	struct ib_uverbs_ioctl_hdr *hdr = made(calloc(1, sizeof(*hdr) + sizeof(attrs)), "calloc");
	struct ib_uverbs_dereg_mr request;

	hdr->length = sizeof(*hdr) + sizeof(attrs);
	hdr->object_id = UVERBS_OBJECT_MR;
	hdr->method_id = UVERBS_METHOD_REG_DMABUF_MR;
	hdr->num_attrs = COUNT(attrs);
	hdr->driver_id = RDMA_DRIVER_ERDMA;
	memcpy(hdr->attrs, attrs, sizeof(attrs));
	done(ioctl(context->cmd_fd, RDMA_VERBS_IOCTL, hdr), "a dma-buf MR");
	request.mr_handle = hdr->attrs[0].data;
	command(IB_USER_VERBS_CMD_DEREG_MR, &request, sizeof(request), NULL, 0);
}

/* For erdma. */
void dmabuf(void)
{
	static const size_t counts[] = { 3, 5, MOST_PAGES };
	char *start = repeated(PAGE, MOST_PAGES, 0);

	for (size_t i = 0; i < COUNT(counts); i++) {
		if (on_theirs())
			done(ibv_dereg_mr(region(pd, start, counts[i], IBV_ACCESS_LOCAL_WRITE)),
			     "ibv_dereg_mr");
		else
			import_once(counts[i]);
	}
}

/* For bnxt_re. Nothing draws a window's commands from Linux, so the table lists them. */
void windows(void)
{
	struct ibv_mr *mr = region(pd, repeated(PAGE, 3, 0), 3, IBV_ACCESS_MW_BIND);

	done(ibv_dereg_mr(mr), "ibv_dereg_mr");
	for (int type = IBV_MW_TYPE_1; type <= IBV_MW_TYPE_2 && !on_theirs(); type++) {
		struct ib_uverbs_alloc_mw request = { .pd_handle = pd->handle, .mw_type = type };
		struct ib_uverbs_dealloc_mw end = {};
		struct ib_uverbs_alloc_mw_resp reply;

		command(IB_USER_VERBS_CMD_ALLOC_MW, &request, sizeof(request), &reply,
			sizeof(reply));
		end.mw_handle = reply.mw_handle;
		command(IB_USER_VERBS_CMD_DEALLOC_MW, &end, sizeof(end), NULL, 0);
	}
}
