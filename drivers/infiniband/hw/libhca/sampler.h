/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Counters that have to be fetched by a firmware command. */
#ifndef LIBHCA_SAMPLER_H
#define LIBHCA_SAMPLER_H

#include <linux/spinlock.h>
#include <linux/wait.h>

#include <libhca/function.h>

/* Readers wait for a fetch until this long after its start. */
#define HCA_SAMPLE_MS 1000

/**
 * struct hca_sampler - fetches counters, so that no reader waits for a command's timeout
 * @fn: the function
 * @fetch: the driver's callback, which sends the commands and stores the answers.
 *	It may sleep, and it may run while readers read the previous answers.
 * @work: calls @fetch
 * @wait: woken when a fetch ends
 * @lock: protects @deadline, and the setting of @busy
 * @busy: @work is queued or running
 * @deadline: when readers stop waiting for the current fetch, in jiffies
 */
struct hca_sampler {
	struct hca_function *fn;
	void (*fetch)(struct hca_sampler *sampler);
	struct work_struct work;
	wait_queue_head_t wait;
	spinlock_t lock; /* Protects @deadline, and the setting of @busy. */
	bool busy;
	unsigned long deadline;
};

void hca_sampler_init(struct hca_sampler *sampler, struct hca_function *fn,
		      void (*fetch)(struct hca_sampler *sampler));
void hca_sampler_refresh(struct hca_sampler *sampler);
void hca_sampler_flush(struct hca_sampler *sampler);

#endif
