/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_SAMPLER_H
#define LIBHCA_SAMPLER_H

#include <linux/spinlock.h>
#include <linux/wait.h>

#include <libhca/function.h>

/* How long readers wait, all together, for one sample. */
#define HCA_SAMPLE_MS 1000

/**
 * struct hca_sampler - fetches counters, so that no reader waits out a command
 * @fn: the function
 * @fetch: sends the commands and keeps the answers, beside readers; may sleep
 * @work: calls that
 * @wait: for its end
 * @lock: the start of a fetch
 * @busy: @work is queued or running
 * @deadline: until when it is worth waiting for
 */
struct hca_sampler {
	struct hca_function *fn;
	void (*fetch)(struct hca_sampler *sampler);
	struct work_struct work;
	wait_queue_head_t wait;
	spinlock_t lock; /* see above */
	bool busy;
	unsigned long deadline;
};

void hca_sampler_init(struct hca_sampler *sampler, struct hca_function *fn,
		      void (*fetch)(struct hca_sampler *sampler));
void hca_sampler_refresh(struct hca_sampler *sampler);
void hca_sampler_flush(struct hca_sampler *sampler);

#endif
