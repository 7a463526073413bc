// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Lists the uverbs commands, methods and attributes and the QP types that a
 * device takes, then runs a command while one object of each kind exists.
 */
#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <infiniband/verbs.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/ib_user_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#define PAGE		4096
/* ib_core numbers no more than this in its own name space, or in a driver's. */
#define IDS		32
#define COMMANDS	128
#define VENDOR_ALIBABA	0x1ded

static struct ibv_context *context;
static struct ib_uverbs_ioctl_hdr header = { .driver_id = RDMA_DRIVER_BNXT_RE };
static char *page;

static void *made(void *object, const char *what)
{
	if (!object || object == MAP_FAILED)
		err(1, "%s", what);
	return object;
}

static unsigned int nth_id(unsigned int n)
{
	return n % IDS | n / IDS << UVERBS_ID_NS_SHIFT;
}

/* No handler runs: ib_core finds that a command is too short only if it has the command. */
static void list_commands(void)
{
	for (unsigned int n = 0; n < 2 * COMMANDS; n++) {
		bool extended = n >= COMMANDS;
		struct {
			struct ib_uverbs_cmd_hdr hdr;
			struct ib_uverbs_ex_cmd_hdr ex;
		} req = { .hdr.command = n % COMMANDS, .hdr.in_words = extended ? 0 : 2 };

		req.hdr.command |= extended ? IB_USER_VERBS_CMD_FLAG_EXTENDED : 0;
		if (write(context->cmd_fd, &req, extended ? sizeof(req) : sizeof(req.hdr)) < 0 &&
		    errno == ENOSPC)
			printf("uverbs %scommand %u\n", extended ? "extended " : "", n % COMMANDS);
	}
}

/* Likewise, a method's attributes lie on an unmapped page. */
static bool has_method(void)
{
	return ioctl(context->cmd_fd, RDMA_VERBS_IOCTL,
		     memcpy(page + PAGE - sizeof(header), &header, sizeof(header))) &&
	       errno == EFAULT;
}

/* And an attribute comes twice. */
static bool has_attribute(unsigned int id)
{
	struct ib_uverbs_ioctl_hdr *req = memcpy(page, &header, sizeof(header));

	req->attrs[0] = (struct ib_uverbs_attr){
		.attr_id = id, .flags = UVERBS_ATTR_F_MANDATORY, .data = ~0U,
	};
	req->attrs[1] = req->attrs[0];
	if (!ioctl(context->cmd_fd, RDMA_VERBS_IOCTL, req))
		errx(1, "method %#x of object %#x has run", req->method_id, req->object_id);
	return errno != EPROTONOSUPPORT;
}

static void list_methods(void)
{
	page = made(mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			 0), "mmap");
	mprotect(page + PAGE, PAGE, PROT_NONE);
	header.num_attrs = 2;
	header.length = sizeof(header) + header.num_attrs * sizeof(header.attrs[0]);

	for (unsigned int n = 0; n < 4 * IDS * IDS; n++) {
		header.object_id = nth_id(n / (2 * IDS));
		header.method_id = nth_id(n % (2 * IDS));
		if (!has_method())
			continue;
		printf("uverbs object %#x method %#x\n", header.object_id, header.method_id);
		for (unsigned int i = 0; i < 2 * IDS; i++)
			if (has_attribute(nth_id(i)))
				printf("uverbs object %#x method %#x attribute %#x\n",
				       header.object_id, header.method_id, nth_id(i));
	}
}

/* Broadcom's provider sends stale stack as comp_mask, which Linux's driver refuses. */
static void __attribute__((noinline)) clear_stack(void)
{
	char stack[4 * PAGE];

	explicit_bzero(stack, sizeof(stack));
}

static void make_objects(void)
{
	static const char *const types[] = {
		[IBV_QPT_RC] = "RC", [IBV_QPT_UC] = "UC", [IBV_QPT_UD] = "UD",
		[IBV_QPT_RAW_PACKET] = "raw",
	};
	struct ibv_cq *cq = made(ibv_create_cq(context, 16, NULL, NULL, 0), "ibv_create_cq");
	struct ibv_pd *pd = made(ibv_alloc_pd(context), "ibv_alloc_pd");
	struct ibv_srq_init_attr srq = { .attr = { .max_wr = 8, .max_sge = 1 } };

	made(ibv_reg_mr(pd, page, PAGE, IBV_ACCESS_LOCAL_WRITE), "ibv_reg_mr");
	if (ibv_create_srq(pd, &srq))
		puts("verbs SRQ");
	for (size_t type = 0; type < sizeof(types) / sizeof(*types); type++) {
		struct ibv_qp_init_attr qp = {
			.send_cq = cq, .recv_cq = cq, .cap = { 8, 8, 1, 1, 0 }, .qp_type = type,
		};

		clear_stack();
		if (types[type] && ibv_create_qp(pd, &qp))
			printf("verbs %s QP\n", types[type]);
	}
}

int main(int argc, char **argv)
{
	struct ibv_device **device = made(ibv_get_device_list(NULL), "ibv_get_device_list");
	struct ibv_device_attr attr;
	int status;

	if (argc < 3)
		errx(2, "usage: hca-offers DEVICE COMMAND...");
	while (*device && strcmp(ibv_get_device_name(*device), argv[1]))
		device++;
	context = made(ibv_open_device(made(*device, argv[1])), "ibv_open_device");
	if (ibv_query_device(context, &attr))
		errx(1, "cannot query %s", argv[1]);
	if (attr.vendor_id == VENDOR_ALIBABA)
		header.driver_id = RDMA_DRIVER_ERDMA;

	list_commands();
	list_methods();
	make_objects();
	fflush(stdout);
	if (!fork()) {
		execvp(argv[2], argv + 2);
		err(1, "%s", argv[2]);
	}
	return wait(&status) < 0 || status;
}
