// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Counters that come by command, for readers whom firmware must not hold up. */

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

/* Returns how long the fetch, new or under way, is still worth waiting for. */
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
 * @sampler: the device's
 *
 * If the adapter is slow, in doubt or dead, the last answers have to do.
 *
 * Context: may sleep, for HCA_SAMPLE_MS at most.
 */
void hca_sampler_refresh(struct hca_sampler *sampler)
{
	long patience;

	if (!hca_is_live(sampler->fn))
		return;

	patience = hca_sampler_start(sampler);
	/* Pairs with hca_sampler_work(). */
	wait_event_timeout(sampler->wait, !smp_load_acquire(&sampler->busy), patience);
}
EXPORT_SYMBOL_GPL(hca_sampler_refresh);

/* For when there are no more readers. Waits for the last fetch. */
void hca_sampler_flush(struct hca_sampler *sampler)
{
	flush_work(&sampler->work);
}
EXPORT_SYMBOL_GPL(hca_sampler_flush);
