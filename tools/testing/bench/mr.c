// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Registers 1 GiB on the first device, between two steps of the meter. */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include <infiniband/verbs.h>

#define SIZE	(1UL << 30)
#define METER	"/sys/kernel/debug/hca_test/meter/"

static void step(const char *path)
{
	FILE *file = fopen(path, "r");
	char line[256];

	if (!file)
		err(1, "%s", path);
	while (fgets(line, sizeof(line), file))
		fputs(line, stdout);
	fclose(file);
}

static struct ibv_pd *open_pd(void)
{
	struct ibv_device **list = ibv_get_device_list(NULL);
	struct ibv_context *context;
	struct ibv_pd *pd;

	if (!list || !list[0])
		errx(1, "there is no RDMA device");
	context = ibv_open_device(list[0]);
	pd = context ? ibv_alloc_pd(context) : NULL;
	if (!pd)
		err(1, "%s", ibv_get_device_name(list[0]));
	return pd;
}

static void *populated(int flags)
{
	char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	if (!flags && madvise(memory, SIZE, MADV_NOHUGEPAGE))
		err(1, "madvise");
	if (madvise(memory, SIZE, MADV_POPULATE_WRITE))
		err(1, "populating 1 GiB");
	return memory;
}

int main(int argc, char **argv)
{
	struct ibv_pd *pd;
	struct ibv_mr *mr;
	void *memory;

	if (argc != 2 || (strcmp(argv[1], "small") && strcmp(argv[1], "huge")))
		errx(2, "usage: hca-bench-mr small|huge");
	pd = open_pd();
	memory = populated(strcmp(argv[1], "huge") ? 0 : MAP_HUGETLB);

	step(METER "start_tasks");
	mr = ibv_reg_mr(pd, memory, SIZE, IBV_ACCESS_LOCAL_WRITE);
	if (!mr)
		warn("ibv_reg_mr");
	step(METER "stop");
	return !mr || ibv_dereg_mr(mr);
}
