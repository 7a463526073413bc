// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Fetches counters in a work item, so that slow firmware cannot block their readers. */

#include <linux/export.h>
#include <linux/jiffies.h>

#include <libhca/sampler.h>

static void hca_sampler_work(struct work_struct *work)
{
	struct hca_sampler *sampler = container_of(work, struct hca_sampler, work);

	sampler->fetch(sampler);

	/* Pairs with hca_sampler_refresh(), whose caller reads the answers. */
	smp_store_release(&sampler->busy, false);
	wake_up_all(&sampler->wait);
}

/**
 * hca_sampler_init() - set up a sampler
 * @sampler: the sampler
 * @fn: the function
 * @fetch: the callback that fetches the counters
 *
 * Context: Any context.
 */
void hca_sampler_init(struct hca_sampler *sampler, struct hca_function *fn,
		      void (*fetch)(struct hca_sampler *sampler))
{
	sampler->fn = fn;
	sampler->fetch = fetch;
	sampler->busy = false;
	INIT_WORK(&sampler->work, hca_sampler_work);
	init_waitqueue_head(&sampler->wait);
	spin_lock_init(&sampler->lock);
}
EXPORT_SYMBOL_GPL(hca_sampler_init);

/* Starts a fetch unless one is under way, and returns the jiffies left to wait for it. */
static long hca_sampler_start(struct hca_sampler *sampler)
{
	guard(spinlock)(&sampler->lock);

	if (!READ_ONCE(sampler->busy)) {
		WRITE_ONCE(sampler->busy, true);
		sampler->deadline = jiffies + msecs_to_jiffies(HCA_SAMPLE_MS);
		queue_work(system_long_wq, &sampler->work);
	}
	return max_t(long, sampler->deadline - jiffies, 0);
}

/**
 * hca_sampler_refresh() - bring the driver's copy of the counters up to date
 * @sampler: the sampler
 *
 * If the adapter is slow, suspect or failed, the copy keeps its previous values.
 *
 * Context: Process context. May sleep for up to HCA_SAMPLE_MS. Takes the sampler's
 * lock.
 */
void hca_sampler_refresh(struct hca_sampler *sampler)
{
	long timeout;

	might_sleep();

	if (!hca_is_live(sampler->fn))
		return;

	timeout = hca_sampler_start(sampler);
	/* Pairs with hca_sampler_work(). */
	wait_event_timeout(sampler->wait, !smp_load_acquire(&sampler->busy), timeout);
}
EXPORT_SYMBOL_GPL(hca_sampler_refresh);

/**
 * hca_sampler_flush() - wait for the last fetch to end
 * @sampler: the sampler, which has no readers any more
 *
 * Context: Process context. May sleep for as long as a command can take.
 */
void hca_sampler_flush(struct hca_sampler *sampler)
{
	flush_work(&sampler->work);
}
EXPORT_SYMBOL_GPL(hca_sampler_flush);
