// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Takes a device from live to failed, and from failed to fenced. This file calls
 * the driver's stop(), flush(), reclaim() and release() ops.
 */

#include <linux/export.h>

#include "cmdslot_priv.h"
#include "function_priv.h"
#include "journal_priv.h"

/**
 * hca_health_work() - check a suspect adapter, and fail its device if it is silent
 * @work: the health_work of a function
 *
 * Context: A work item on hca_health_wq. May sleep for about one command timeout.
 */
void hca_health_work(struct work_struct *work)
{
	struct hca_function *fn = container_of(work, struct hca_function, health_work);
	struct hca_timeout timeout;

	scoped_guard(spinlock_irqsave, &fn->lock)
		timeout = fn->timeout;

	if (!hca_cmdslots_check_health(fn->slots, timeout.since)) {
		hca_function_fail_timeout(fn, timeout.command, timeout.waited_ms);
		return;
	}

	scoped_guard(spinlock_irqsave, &fn->lock) {
		if (!hca_is_suspect(fn))
			return;
		hca_transition_locked(fn, HCA_ANSWER);
	}
	dev_warn(fn->dev, "%scommand %s got no answer in %u ms, but the adapter lives\n",
		 fn->ops->prefix, timeout.command, timeout.waited_ms);
}

/*
 * A flush returns buffers to their owners, so it must follow everything that stops
 * DMA.
 */
static void hca_finish_stop(struct hca_function *fn)
{
	lockdep_assert_held(&fn->device_lock);

	hca_transition(fn, HCA_STOPPED);
	if (READ_ONCE(fn->ended_holds) & HCA_HELD)
		hca_transition(fn, HCA_FENCE);

	fn->ops->flush(fn->ibdev);
	hca_users_notify_fatal(fn);
	hca_function_kick(fn);
}

static void hca_stop(struct hca_function *fn)
{
	lockdep_assert_held(&fn->device_lock);

	hca_cmdslots_abort(fn->slots);
	fn->ops->stop(fn->ibdev);
	hca_finish_stop(fn);
}

static bool hca_is_running(struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state >= HCA_STARTING && state < HCA_DRAINING;
}

/*
 * Applies @event, which is HCA_STOP or HCA_DRAIN, and logs @why unless that is
 * NULL. Returns false if the state ignores the event.
 */
static bool hca_begin_stop(struct hca_function *fn, enum hca_event event, const char *why)
{
	if (why && hca_is_running(fn))
		hca_journal_note(fn->journal, why);
	if (!hca_transition(fn, event))
		return false;

	if (why)
		dev_warn(fn->dev, "%sRDMA is down: %s\n", fn->ops->prefix, why);
	return true;
}

/**
 * hca_function_fail() - give the current device up, so that it is replaced
 * @fn: the function
 * @why: a string constant for the log and the journal
 *
 * This stops the adapter, flushes the kernel's QPs and raises
 * IB_EVENT_DEVICE_FATAL. Nothing happens if there is no device, or if it is being
 * given up already.
 *
 * Context: Process context. Takes the function's mutex, and may sleep. The caller
 * may hold RTNL, or be any op of the function except alloc().
 */
void hca_function_fail(struct hca_function *fn, const char *why)
{
	might_sleep();

	/* The ops that stop a device hold the mutex, and return at this check. */
	if (!hca_is_running(fn))
		return;

	guard(mutex)(&fn->device_lock);

	if (hca_begin_stop(fn, HCA_STOP, why))
		hca_stop(fn);
}
EXPORT_SYMBOL_GPL(hca_function_fail);

/**
 * hca_function_fail_timeout() - give the current device up because the adapter is silent
 * @fn: the function
 * @command: the name of the command that got no answer
 * @waited_ms: how long it was waited for
 *
 * This is hca_function_fail() with the standard message for a timeout. A driver
 * calls it for a command that does not go through hca_cmd_run().
 *
 * Context: Process context. Takes the function's mutex, and may sleep. The caller
 * may hold RTNL, or be any op of the function except alloc().
 */
void hca_function_fail_timeout(struct hca_function *fn, const char *command,
			       unsigned int waited_ms)
{
	might_sleep();

	if (!hca_is_running(fn))
		return;

	guard(mutex)(&fn->device_lock);

	if (!hca_transition(fn, HCA_STOP))
		return;

	dev_err(fn->dev, "%sRDMA is down: command %s got no answer in %u ms; %s\n",
		fn->ops->prefix, command, waited_ms, fn->ops->remedy);
	hca_stop(fn);
}
EXPORT_SYMBOL_GPL(hca_function_fail_timeout);

static void hca_release(struct hca_function *fn)
{
	lockdep_assert_held(&fn->device_lock);

	if (fn->is_up && fn->ops->release)
		fn->ops->release(fn->ibdev);
}

/*
 * Stops the device in good order, by a reclaim. Returns false, with the device
 * untouched, if it is not up and running or its driver cannot reclaim.
 */
static bool hca_drain(struct hca_function *fn, const char *why)
{
	lockdep_assert_held(&fn->device_lock);

	if (!fn->is_up || !fn->ops->reclaim)
		return false;
	if (!hca_begin_stop(fn, HCA_DRAIN, why))
		return false;

	if (fn->ops->reclaim(fn->ibdev)) {
		hca_function_fenced(fn);
		hca_finish_stop(fn);
	} else {
		hca_transition(fn, HCA_UNANSWERED);
		hca_stop(fn);
	}
	return true;
}

/**
 * hca_retire_device() - reclaim the current device, if it is up and running
 * @fn: the function
 * @why: a string constant for the log and the journal
 *
 * Context: Process context. May sleep. The caller holds @fn->device_lock.
 */
void hca_retire_device(struct hca_function *fn, const char *why)
{
	if (!hca_drain(fn, why))
		return;
	if (hca_state(fn) == HCA_FENCED && !hca_detached(fn))
		hca_release(fn);
}

/**
 * hca_function_suspend() - take the adapter away from the current device
 * @fn: the function
 * @responsive: the firmware and the interrupts work until this returns, so the
 *	device can be reclaimed first
 * @why: a string constant for the log and the journal, or NULL to record no reason
 *
 * The device fails and is detached. This sets the blocker HCA_OFFLINE, and the
 * device is replaced once the driver gives that to hca_function_unblock().
 *
 * Context: Process context. Takes the function's mutex, and may sleep. The caller
 * may hold RTNL.
 */
void hca_function_suspend(struct hca_function *fn, bool responsive, const char *why)
{
	bool drained = false;

	might_sleep();

	hca_function_block(fn, HCA_OFFLINE);
	/* Detaching also ends a reclaim, which holds the mutex while it waits for replies. */
	if (!responsive)
		WRITE_ONCE(fn->detached, true);

	guard(mutex)(&fn->device_lock);

	if (responsive)
		drained = hca_drain(fn, why);
	if (!drained) {
		if (hca_begin_stop(fn, HCA_STOP, why))
			hca_stop(fn);
	}
	if (!hca_detached(fn))
		hca_release(fn);
	WRITE_ONCE(fn->detached, true);
}
EXPORT_SYMBOL_GPL(hca_function_suspend);

/**
 * hca_reclaim() - destroy a failed device's objects in firmware that answers again
 * @fn: the function, whose driver has a reclaim() op
 *
 * The adapter is fenced if that works. Otherwise the device stays failed.
 *
 * Context: Process context. Takes @fn->device_lock, and may sleep.
 */
void hca_reclaim(struct hca_function *fn)
{
	guard(mutex)(&fn->device_lock);

	if (hca_detached(fn))
		return;
	if (!hca_transition(fn, HCA_ANSWER))
		return;

	dev_info_ratelimited(fn->dev, "%sthe firmware answers again\n", fn->ops->prefix);
	if (fn->ops->reclaim(fn->ibdev)) {
		hca_function_fenced(fn);
		hca_release(fn);
	} else {
		hca_cmdslots_abort(fn->slots);
		hca_transition(fn, HCA_UNANSWERED);
	}
}

static void hca_fence(struct hca_function *fn, hca_hold_t ended)
{
	might_sleep();

	/* A device that is being stopped ignores the event; hca_finish_stop() repeats it. */
	scoped_guard(spinlock_irqsave, &fn->lock) {
		WRITE_ONCE(fn->ended_holds, fn->ended_holds | ended);
		hca_transition_locked(fn, HCA_FENCE);
	}
	hca_quarantine_lift(fn, ended);
}

/**
 * hca_function_fenced() - report that the adapter cannot reach any verbs object
 * @fn: the function
 *
 * This ends the holds HCA_IN_DOUBT and HCA_HELD, both for what is in quarantine and
 * for what the current device frees later.
 *
 * Context: Process context. May sleep. Takes the function's spinlock but not its
 * mutex, so the function's ops may call it.
 */
void hca_function_fenced(struct hca_function *fn)
{
	hca_fence(fn, HCA_IN_DOUBT | HCA_HELD);
}
EXPORT_SYMBOL_GPL(hca_function_fenced);

/**
 * hca_function_was_reset() - report that the adapter has been reset as a whole
 * @fn: the function, which is suspended
 *
 * This does what hca_function_fenced() does, and also ends HCA_HELD_UNTIL_RESET.
 *
 * Context: Process context. May sleep. Takes the function's spinlock.
 */
void hca_function_was_reset(struct hca_function *fn)
{
	hca_fence(fn, HCA_IN_DOUBT | HCA_HELD | HCA_HELD_UNTIL_RESET);
}
EXPORT_SYMBOL_GPL(hca_function_was_reset);
