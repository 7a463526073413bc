// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates and removes the devices of a function. One work item does both, and calls
 * the driver's alloc(), up(), down() and free() ops.
 */

#include <linux/delay.h>
#include <linux/export.h>
#include <linux/slab.h>

#include "cmdslot_priv.h"
#include "function_priv.h"
#include "journal_priv.h"
#include "memory_priv.h"

/* The period at which a failed device is checked for being ready to be removed. */
#define HCA_WATCH_MS		100
/* The pause after a failed bring-up doubles from 1 s up to 2^6 s. */
#define HCA_MAX_BACKOFF_SHIFT	6U

/*
 * Each step of the work returns the jiffies until the next one, or this if none is
 * due.
 */
#define HCA_IDLE		(-1L)

static bool hca_is_blocked(struct hca_function *fn, unsigned int blockers)
{
	return READ_ONCE(fn->blockers) & blockers;
}

static bool hca_begin_start(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (fn->blockers)
		return false;
	if (!hca_transition_locked(fn, HCA_START))
		return false;

	WRITE_ONCE(fn->detached, false);
	fn->ended_holds = HCA_RELEASED;
	fn->start_attempts++;
	return true;
}

/* Returns -EAGAIN if the function is blocked or has been given up. */
static int hca_device_alloc(struct hca_function *fn)
{
	struct ib_device *ibdev;

	guard(mutex)(&fn->device_lock);

	if (!hca_begin_start(fn))
		return -EAGAIN;

	ibdev = fn->ops->alloc(fn->context, hca_identity_net(fn));
	if (IS_ERR(ibdev)) {
		hca_transition(fn, HCA_REMOVED);
		return dev_err_probe(fn->dev, PTR_ERR(ibdev), "no RDMA: cannot set up a device\n");
	}
	fn->ibdev = ibdev;
	return 0;
}

static void hca_device_free(struct hca_function *fn)
{
	struct ib_device *ibdev = fn->ibdev;

	scoped_guard(mutex, &fn->device_lock) {
		hca_transition(fn, HCA_REMOVED);
		fn->ibdev = NULL;
	}
	flush_work(&fn->health_work);
	hca_quarantine_device_removed(fn);
	hca_gsi_free(fn);
	fn->ops->free(ibdev);
}

static void hca_device_remove(struct hca_function *fn)
{
	scoped_guard(mutex, &fn->device_lock)
		fn->is_up = false;

	fn->ops->down(fn->ibdev);
	hca_device_free(fn);
}

static long hca_backoff(struct hca_function *fn)
{
	if (!fn->start_attempts)
		return 0;
	return HZ << min(fn->start_attempts - 1, HCA_MAX_BACKOFF_SHIFT);
}

static long hca_start_failed(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (fn->retry_start)
		return hca_backoff(fn);

	hca_transition_locked(fn, HCA_GIVE_UP);
	return HCA_IDLE;
}

static long hca_start(struct hca_function *fn)
{
	int err;

	err = hca_device_alloc(fn);
	if (err == -EAGAIN)
		return HCA_IDLE;
	if (err)
		return hca_start_failed(fn);

	err = fn->ops->up(fn->ibdev);
	if (err) {
		hca_device_free(fn);
		return hca_start_failed(fn);
	}

	guard(mutex)(&fn->device_lock);
	guard(spinlock_irqsave)(&fn->lock);

	fn->is_up = true;
	fn->retry_start = true;
	/* A device that has failed at the last moment is recovered like any other. */
	if (hca_transition_locked(fn, HCA_STARTED))
		fn->start_attempts = 0;
	return 0;
}

/* Tells whether a failed device still waits for its firmware to answer or be reset. */
static bool hca_awaits_firmware(struct hca_function *fn)
{
	return hca_state(fn) == HCA_FAILED && !hca_detached(fn) && fn->ops->reclaim;
}

static long hca_recover(struct hca_function *fn)
{
	/* Whether the function has been reset is known only once it is back online. */
	if (hca_is_blocked(fn, HCA_OFFLINE))
		return HCA_IDLE;

	if (hca_awaits_firmware(fn)) {
		if (hca_cmdslots_answers_again(fn->slots))
			hca_reclaim(fn);
	}
	if (hca_awaits_firmware(fn) || !hca_users_allow_removal(fn))
		return msecs_to_jiffies(HCA_WATCH_MS);

	hca_device_remove(fn);
	return hca_backoff(fn);
}

/*
 * The lock orders this against hca_function_block(). Either the work sees the new
 * blocker, or hca_function_sync() sees that the work is running.
 */
static void hca_set_working(struct hca_function *fn, bool working)
{
	guard(spinlock_irqsave)(&fn->lock);

	WRITE_ONCE(fn->working, working);
	wake_up_all(&fn->wait);
}

static void hca_function_work(struct work_struct *work)
{
	struct hca_function *fn = container_of(work, struct hca_function, work.work);
	long delay = HCA_IDLE;

	hca_set_working(fn, true);
	if (!fn->ibdev)
		delay = hca_start(fn);
	else if (hca_failed(fn))
		delay = hca_recover(fn);
	if (READ_ONCE(fn->identity.forgets_net))
		hca_identity_put_net(fn);
	hca_set_working(fn, false);

	if (delay != HCA_IDLE)
		queue_delayed_work(system_long_wq, &fn->work, delay);
}

/**
 * hca_function_create() - start managing a PCI function
 * @dev: the PCI function, which must outlast the result
 * @ops: the driver's callbacks
 * @context: the argument of the alloc() op
 * @blocker: the initial blocker. The first device is created once the driver gives
 *	it to hca_function_unblock().
 *
 * Context: Process context. May sleep.
 * Return: the function, or NULL if memory is short.
 */
struct hca_function *hca_function_create(struct device *dev,
					 const struct hca_function_ops *ops,
					 void *context, enum hca_blocker blocker)
{
	struct hca_function *fn;
	int err;

	fn = kzalloc_obj(*fn);
	if (!fn)
		return NULL;

	fn->dev = dev;
	fn->ops = ops;
	fn->context = context;
	fn->state = HCA_WAITING;
	fn->blockers = blocker;
	init_waitqueue_head(&fn->wait);
	spin_lock_init(&fn->lock);
	mutex_init(&fn->device_lock);
	INIT_DELAYED_WORK(&fn->work, hca_function_work);
	INIT_WORK(&fn->health_work, hca_health_work);
	INIT_WORK(&fn->quarantine_work, hca_quarantine_work);

	err = hca_identity_init(fn);
	if (err)
		goto err_free;

	fn->journal = hca_journal_create(dev, ops->name);
	if (!fn->journal)
		goto err_exit_identity;

	hca_report_add(fn->journal);
	err = hca_memory_init(fn);
	if (err)
		goto err_remove_report;

	return fn;

err_remove_report:
	hca_report_remove(fn->journal);
	hca_journal_destroy(fn->journal);
err_exit_identity:
	hca_identity_exit(fn);
err_free:
	kfree(fn);
	return NULL;
}
EXPORT_SYMBOL_GPL(hca_function_create);

/**
 * hca_function_retire() - give a working device up, so that one of another kind can follow
 * @fn: the function, whose driver has a reclaim() op
 * @why: a string constant for the log and the journal
 * @timeout: the longest wait for a bring-up that is under way, as for hca_function_sync()
 *
 * The device's users see a failure, and it is removed in the background. The next
 * device is created once the driver gives HCA_RETIRED to hca_function_unblock().
 *
 * Context: Process context. Takes the function's mutex, and may sleep.
 * Return: false if the device is still in firmware that does not answer. It is reclaimed
 * in the background when the firmware answers again.
 */
bool hca_function_retire(struct hca_function *fn, const char *why, long timeout)
{
	hca_function_block(fn, HCA_RETIRED);
	hca_function_sync(fn, timeout);

	guard(mutex)(&fn->device_lock);

	hca_retire_device(fn, why);
	return !hca_awaits_firmware(fn);
}
EXPORT_SYMBOL_GPL(hca_function_retire);

/**
 * hca_function_unbind() - remove the function's device, and create no other
 * @fn: the function
 *
 * The driver may go on reporting to the function until hca_function_destroy().
 *
 * Context: Process context. May sleep. Takes RTNL and the function's mutex.
 */
void hca_function_unbind(struct hca_function *fn)
{
	might_sleep();

	hca_function_block(fn, HCA_UNBOUND);
	cancel_delayed_work_sync(&fn->work);
	if (!fn->ibdev)
		return;

	/* This is the last chance to leave nothing behind in the firmware. */
	if (hca_awaits_firmware(fn)) {
		if (hca_cmdslots_probe(fn->slots, HCA_GRACE_MS / 4))
			hca_reclaim(fn);
	}
	hca_device_remove(fn);
}
EXPORT_SYMBOL_GPL(hca_function_unbind);

/**
 * hca_function_unplug() - unbind a function that is gone for good
 * @fn: the function
 * @why: a string constant for the log and the journal
 *
 * The device fails before it is removed, so that its users treat this like any
 * other failure and may look for another device.
 *
 * Context: Process context. Takes RTNL and the function's mutex. May sleep until
 * the NVMe host has left the device.
 */
void hca_function_unplug(struct hca_function *fn, const char *why)
{
	hca_function_suspend(fn, false, why);
	while (!hca_users_allow_removal(fn))
		msleep(HCA_WATCH_MS);
	hca_function_unbind(fn);
}
EXPORT_SYMBOL_GPL(hca_function_unplug);

/**
 * hca_function_destroy() - free a function that has been unbound
 * @fn: the function
 *
 * Memory that is still in quarantine stays allocated, as a managed resource of the
 * PCI function.
 *
 * Context: Process context. May sleep.
 */
void hca_function_destroy(struct hca_function *fn)
{
	might_sleep();

	hca_identity_exit(fn);
	hca_memory_exit(fn);
	hca_report_remove(fn->journal);
	hca_journal_destroy(fn->journal);
	kfree(fn);
}
EXPORT_SYMBOL_GPL(hca_function_destroy);

/**
 * hca_function_journal() - get the journal of a function
 * @fn: the function
 *
 * Context: Any context. Takes no lock.
 * Return: the journal, which lasts as long as @fn.
 */
struct hca_journal *hca_function_journal(struct hca_function *fn)
{
	return fn->journal;
}
EXPORT_SYMBOL_GPL(hca_function_journal);

/**
 * hca_function_sync() - wait for a bring-up or a removal that is under way
 * @fn: the function, which is blocked
 * @timeout: the longest wait in jiffies, or MAX_SCHEDULE_TIMEOUT
 *
 * A bring-up and a removal both take RTNL. If the holder of RTNL may be waiting for
 * the caller, only a finite @timeout avoids a deadlock.
 *
 * Context: Process context. May sleep.
 */
void hca_function_sync(struct hca_function *fn, long timeout)
{
	wait_event_timeout(fn->wait, !READ_ONCE(fn->working), timeout);
}
EXPORT_SYMBOL_GPL(hca_function_sync);
