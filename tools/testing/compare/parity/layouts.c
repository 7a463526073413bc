// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * User objects whose commands are the same in every run. A driver picks page
 * sizes and table shapes from how memory lies, so this program arranges that.
 */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layouts.h"

#define HUGE_PAGE	(512 * PAGE)
#define POOL_SIZE	(4096 * PAGE)
#define PORT		1

struct ibv_context *context;
struct ibv_pd *pd;
static int gid_index;
static char *pool;

void *made(void *object, const char *what)
{
	if (!object || object == MAP_FAILED)
		err(1, "%s", what);
	return object;
}

void done(int error, const char *what)
{
	if (error)
		errx(1, "%s: %s", what, strerror(error < 0 ? errno : error));
}

static char *anonymous(size_t size, int protection)
{
	char *p = made(mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), "mmap");

	madvise(p, size, MADV_NOHUGEPAGE);
	return p;
}

/*
 * Providers get their queues here. Spare pages are faulted in between the real
 * ones, so that these are not neighbours in physical memory.
 */
int posix_memalign(void **memory, size_t alignment, size_t size)
{
	static size_t used;
	char *spare;

	if (!pool)
		pool = anonymous(POOL_SIZE, PROT_READ | PROT_WRITE);
	if (alignment > PAGE || size > POOL_SIZE - used)
		errx(1, "the pool cannot give %zu bytes", size);

	*memory = pool + used;
	spare = anonymous(size + PAGE, PROT_READ | PROT_WRITE);
	for (size_t offset = 0; offset < size; offset += PAGE, used += PAGE) {
		pool[used] = 0;
		spare[offset] = 0;
	}
	return 0;
}

void __libc_free(void *memory);

void free(void *memory)
{
	if (!pool || (char *)memory < pool || (char *)memory >= pool + POOL_SIZE)
		__libc_free(memory);
}

/* Broadcom's provider sends stale stack as comp_mask, which Linux's driver refuses. */
static void __attribute__((noinline)) clear_stack(void)
{
	char stack[4 * PAGE];

	explicit_bzero(stack, sizeof(stack));
}

static struct ibv_qp *create_qp(struct ibv_cq *cq, enum ibv_qp_type type, int sends, int receives)
{
	struct ibv_qp_init_attr attr = {
		.send_cq = cq,
		.recv_cq = cq,
		.cap = { sends, receives, 1, 1, 0 },
		.qp_type = type,
	};

	clear_stack();
	return made(ibv_create_qp(pd, &attr), "ibv_create_qp");
}

/* Queues of one page, of as many as a command holds, and of more. */
static void queues(void)
{
	static const int pages[] = { 1, 4, 8, 32 };

	for (size_t i = 0; i < COUNT(pages); i++) {
		struct ibv_cq *cq = made(ibv_create_cq(context, 128 * pages[i], NULL, NULL,
						       i % context->num_comp_vectors),
					 "ibv_create_cq");

		done(ibv_req_notify_cq(cq, i % 2), "ibv_req_notify_cq");
		done(ibv_destroy_qp(create_qp(cq, IBV_QPT_RC, 32 * pages[i], 128 * pages[i])),
		     "ibv_destroy_qp");
		done(ibv_destroy_cq(cq), "ibv_destroy_cq");
	}
}

/* A resize ends when the old ring has been polled. */
static void resize(void)
{
	struct ibv_cq *cq = made(ibv_create_cq(context, 100, NULL, NULL, 0), "ibv_create_cq");
	struct ibv_wc wc;

	done(ibv_resize_cq(cq, 1000), "ibv_resize_cq");
	done(ibv_poll_cq(cq, 1, &wc), "ibv_poll_cq");
	done(ibv_destroy_cq(cq), "ibv_destroy_cq");
}

static void register_once(void *start, size_t length, int access)
{
	done(ibv_dereg_mr(made(ibv_reg_mr(pd, start, length, access), "ibv_reg_mr")),
	     "ibv_dereg_mr");
}

static void rights(void)
{
	static const int sets[] = {
		0,
		IBV_ACCESS_REMOTE_READ,
		IBV_ACCESS_LOCAL_WRITE,
		IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE,
		IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_ATOMIC,
	};
	char *page = anonymous(PAGE, PROT_READ | PROT_WRITE);

	for (size_t i = 0; i < COUNT(sets); i++)
		register_once(page, PAGE, sets[i]);
}

/* The same @size bytes, @count times over, from an address that suits a huge page. */
char *repeated(size_t size, size_t count, unsigned int flags)
{
	char *start = anonymous(count * size + HUGE_PAGE, PROT_NONE);
	int fd = memfd_create("repeated", flags);

	done(ftruncate(fd, size), "ftruncate");
	start += -(size_t)start % HUGE_PAGE;
	for (size_t i = 0; i < count; i++)
		made(mmap(start + i * size, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
			  fd, 0), "mmap");
	close(fd);
	return start;
}

static void pages(void)
{
	static const size_t counts[] = { 1, 3, 4, 5, 512, 513, 2000 };
	char *start = repeated(PAGE, counts[COUNT(counts) - 1], 0);

	for (size_t i = 0; i < COUNT(counts); i++) {
		register_once(start, counts[i] * PAGE, IBV_ACCESS_REMOTE_READ);
		register_once(start + 123, counts[i] * PAGE - 123, IBV_ACCESS_REMOTE_READ);
	}
}

/* An odd period rules out larger pages, and needs fewer mappings than one page would. */
static void three_levels(void)
{
	const size_t count = 512 * 512 + 1, period = 511;

	register_once(repeated(period * PAGE, count / period + 1, 0), count * PAGE,
		      IBV_ACCESS_REMOTE_READ);
}

/* The last region is longer than 4 GiB. */
static void huge_pages(void)
{
	static const size_t counts[] = { 1, 5, 2049 };
	char *start = repeated(HUGE_PAGE, counts[COUNT(counts) - 1], MFD_HUGETLB);

	for (size_t i = 0; i < COUNT(counts); i++)
		register_once(start, counts[i] * HUGE_PAGE, IBV_ACCESS_LOCAL_WRITE);
}

struct move {
	enum ibv_qp_state state;
	int connected;
	int datagram;
};

/* Each transition, with the attributes that it needs and those that it may take. */
static const struct move moves[] = {
	{ IBV_QPS_RESET, 0, 0 },
	{ IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
	  IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY },
	{ IBV_QPS_INIT, IBV_QP_ACCESS_FLAGS, IBV_QP_QKEY },
	{ IBV_QPS_RTR, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
	  IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER | IBV_QP_ACCESS_FLAGS, IBV_QP_QKEY },
	{ IBV_QPS_RTS, IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
	  IBV_QP_MAX_QP_RD_ATOMIC, IBV_QP_SQ_PSN },
	{ IBV_QPS_RTS, IBV_QP_MIN_RNR_TIMER | IBV_QP_ACCESS_FLAGS, IBV_QP_QKEY },
	{ IBV_QPS_SQD, 0, 0 },
	{ IBV_QPS_SQD, IBV_QP_AV | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT, IBV_QP_QKEY },
	{ IBV_QPS_RTS, 0, 0 },
	{ IBV_QPS_ERR, 0, 0 },
	{ IBV_QPS_ERR, 0, 0 },
	{ IBV_QPS_RESET, 0, 0 },
};

static void walk(struct ibv_qp *qp, int flow_label)
{
	struct ibv_qp_attr queried, attr = {
		.path_mtu = IBV_MTU_1024,
		.qkey = 0x12345678,
		.rq_psn = 0xabcdef,
		.sq_psn = 0x654321,
		.dest_qp_num = qp->qp_num,
		.qp_access_flags = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE,
		.ah_attr = {
			.grh = { .flow_label = flow_label, .sgid_index = gid_index,
				 .hop_limit = 33, .traffic_class = 0x68 },
			.sl = 3,
			.is_global = 1,
			.port_num = PORT,
		},
		.max_rd_atomic = 4,
		.max_dest_rd_atomic = 8,
		.min_rnr_timer = 12,
		.port_num = PORT,
		.timeout = 14,
		.retry_cnt = 5,
		.rnr_retry = 6,
	};
	struct ibv_qp_init_attr init;

	done(ibv_query_gid(context, PORT, gid_index, &attr.ah_attr.grh.dgid), "ibv_query_gid");
	for (const struct move *m = moves; m < moves + COUNT(moves); m++) {
		int mask = qp->qp_type == IBV_QPT_RC ? m->connected : m->datagram;

		attr.qp_state = m->state;
		done(ibv_modify_qp(qp, &attr, IBV_QP_STATE | mask), "ibv_modify_qp");
		done(ibv_query_qp(qp, &queried, IBV_QP_STATE, &init), "ibv_query_qp");
	}
	done(ibv_destroy_qp(qp), "ibv_destroy_qp");
}

static void transitions(void)
{
	struct ibv_cq *cq = made(ibv_create_cq(context, 128, NULL, NULL, 0), "ibv_create_cq");

	walk(create_qp(cq, IBV_QPT_RC, 32, 128), 0);
	walk(create_qp(cq, IBV_QPT_RC, 32, 128), 0x9abcd);
	walk(create_qp(cq, IBV_QPT_UD, 32, 128), 0);
	done(ibv_destroy_cq(cq), "ibv_destroy_cq");
}

/* The rdma tool has the driver read an object of each kind from the adapter. */
static void contexts(void)
{
	struct ibv_srq_init_attr attr = { .attr = { .max_wr = 100, .max_sge = 2 } };
	struct ibv_srq *srq = made(ibv_create_srq(pd, &attr), "ibv_create_srq");
	struct ibv_cq *cq = made(ibv_create_cq(context, 128, NULL, NULL, 0), "ibv_create_cq");
	struct ibv_qp *qp = create_qp(cq, IBV_QPT_RC, 32, 128);
	struct ibv_mr *mr = made(ibv_reg_mr(pd, repeated(PAGE, 1, 0), PAGE, 0), "ibv_reg_mr");

	if (system("printf 'resource show %s\\n' qp cq mr srq | rdma -j -r -b - >/dev/null"))
		errx(1, "rdma has failed");
	done(ibv_dereg_mr(mr), "ibv_dereg_mr");
	done(ibv_destroy_qp(qp), "ibv_destroy_qp");
	done(ibv_destroy_cq(cq), "ibv_destroy_cq");
	done(ibv_destroy_srq(srq), "ibv_destroy_srq");
}

static const struct step {
	const char *name;
	void (*run)(void);
} steps[] = {
	{ "queues", queues },
	{ "resize", resize },
	{ "rights", rights },
	{ "pages", pages },
	{ "three_levels", three_levels },
	{ "huge_pages", huge_pages },
	{ "transitions", transitions },
	{ "contexts", contexts },
	{ "rereg", rereg },
	{ "dmabuf", dmabuf },
	{ "windows", windows },
};

int main(int argc, char **argv)
{
	struct ibv_device **device = made(ibv_get_device_list(NULL), "ibv_get_device_list");
	const struct step *step = steps;

	if (argc != 4)
		errx(2, "usage: hca-layouts DEVICE GID-INDEX STEP");
	while (*device && strcmp(ibv_get_device_name(*device), argv[1]))
		device++;
	while (step < steps + COUNT(steps) && strcmp(step->name, argv[3]))
		step++;
	if (!*device || step == steps + COUNT(steps))
		errx(2, "there is no device %s, or no step %s", argv[1], argv[3]);

	gid_index = atoi(argv[2]);
	context = made(ibv_open_device(*device), "ibv_open_device");
	pd = made(ibv_alloc_pd(context), "ibv_alloc_pd");
	step->run();
	done(ibv_dealloc_pd(pd), "ibv_dealloc_pd");
	done(ibv_close_device(context), "ibv_close_device");
	return 0;
}
