// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sums vectors over all ranks with MPI, and has every rank check every element. */
#include <inttypes.h>
#include <stdio.h>

#include <mpi.h>

/* The longer vectors are beyond every transport's limit for eager messages. */
#define MOST_ELEMENTS	(1 << 18)
#define GROWTH		8

static uint64_t own[MOST_ELEMENTS], sum[MOST_ELEMENTS];

static uint64_t element(int rank, int count, int index)
{
	return (index + 1) * UINT64_C(0x9e3779b97f4a7c15) * (2 * rank + 1) + count;
}

static void reduce(int rank, int ranks, int count)
{
	for (int i = 0; i < count; i++)
		own[i] = element(rank, count, i);

	MPI_Allreduce(own, sum, count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);

	for (int i = 0; i < count; i++) {
		uint64_t wanted = 0;

		for (int other = 0; other < ranks; other++)
			wanted += element(other, count, i);
		if (sum[i] != wanted) {
			printf("rank %d: element %d of %d is %#" PRIx64 ", not %#" PRIx64 "\n",
			       rank, i, count, sum[i], wanted);
			MPI_Abort(MPI_COMM_WORLD, 1);
		}
	}
}

int main(int argc, char **argv)
{
	int rank, ranks;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	for (int count = 1; count <= MOST_ELEMENTS; count *= GROWTH)
		reduce(rank, ranks, count);
	printf("rank %d of %d has the right sums\n", rank, ranks);
	return MPI_Finalize();
}
