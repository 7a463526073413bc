// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The way from a live device to a fenced one. */

#include <linux/export.h>

#include "cmdslot_priv.h"
#include "function_priv.h"

void hca_verdict_work(struct work_struct *work)
{
	struct hca_function *fn = container_of(work, struct hca_function, verdict);
	struct hca_suspicion suspicion;

	scoped_guard(spinlock_irqsave, &fn->lock)
		suspicion = fn->suspicion;

	if (!hca_cmdslots_judge(fn->slots, suspicion.since)) {
		hca_function_fail_timeout(fn, suspicion.command, suspicion.waited_ms);
		return;
	}

	scoped_guard(spinlock_irqsave, &fn->lock)
		if (!hca_is_suspect(fn) || !hca_move_locked(fn, HCA_ANSWER))
			return;
	dev_warn(fn->dev, "%scommand %s got no answer in %u ms, but the adapter lives\n",
		 fn->ops->prefix, suspicion.command, suspicion.waited_ms);
}

/* A flush returns buffers to their owners, so it comes after all that stops DMA. */
static void hca_finish_stop(struct hca_function *fn)
{
	hca_move(fn, HCA_STOPPED);
	if (READ_ONCE(fn->ended) & HCA_HELD)
		hca_move(fn, HCA_FENCE);

	fn->ops->flush(fn->ibdev);
	hca_users_tell_fatal(fn);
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

/* Returns whether the state has taken @event, which ends the device for @why. */
static bool hca_give_up(struct hca_function *fn, enum hca_event event, const char *why)
{
	if (why && hca_is_running(fn))
		hca_journal_note(fn->journal, why);
	if (!hca_move(fn, event))
		return false;

	if (why)
		dev_warn(fn->dev, "%sRDMA is down: %s\n", fn->ops->prefix, why);
	return true;
}

/**
 * hca_function_fail() - give the present device up, so that it is replaced
 * @fn: the function
 * @why: a constant for the log and the journal
 *
 * Nothing happens if there is no device, or if it is being given up already.
 *
 * Context: may sleep. The caller may hold RTNL, or be one of the function's ops.
 */
void hca_function_fail(struct hca_function *fn, const char *why)
{
	/* The ops that run under the lock run in later states. */
	if (!hca_is_running(fn))
		return;

	guard(mutex)(&fn->device_lock);

	if (hca_give_up(fn, HCA_STOP, why))
		hca_stop(fn);
}
EXPORT_SYMBOL_GPL(hca_function_fail);

/**
 * hca_function_fail_timeout() - give the present device up for its silence
 * @fn: the function
 * @command: the name of what was not answered
 * @waited_ms: for how long
 *
 * Context: as for hca_function_fail().
 */
void hca_function_fail_timeout(struct hca_function *fn, const char *command,
			       unsigned int waited_ms)
{
	if (!hca_is_running(fn))
		return;

	guard(mutex)(&fn->device_lock);

	if (!hca_move(fn, HCA_STOP))
		return;

	dev_err(fn->dev, "%sRDMA is down: command %s got no answer in %u ms; %s\n",
		fn->ops->prefix, command, waited_ms, fn->ops->remedy);
	hca_stop(fn);
}
EXPORT_SYMBOL_GPL(hca_function_fail_timeout);

static void hca_release(struct hca_function *fn)
{
	if (fn->whole && fn->ops->release)
		fn->ops->release(fn->ibdev);
}

/* Returns whether the device was whole and running, and so has been stopped. */
static bool hca_drain(struct hca_function *fn, const char *why)
{
	if (!fn->whole || !fn->ops->reclaim || !hca_give_up(fn, HCA_DRAIN, why))
		return false;

	if (fn->ops->reclaim(fn->ibdev)) {
		hca_function_fenced(fn);
		hca_finish_stop(fn);
	} else {
		hca_move(fn, HCA_UNANSWERED);
		hca_stop(fn);
	}
	return true;
}

/**
 * hca_function_suspend() - take the adapter away from the present device
 * @fn: the function
 * @responsive: firmware and interrupts work until this returns, so the device can
 *		leave the firmware in good order
 * @why: a constant for the log and the journal, or NULL if nobody needs to know
 *
 * The device fails, and is replaced once HCA_OFFLINE has been given to
 * hca_function_unblock().
 *
 * Context: may sleep. The caller may hold RTNL.
 */
void hca_function_suspend(struct hca_function *fn, bool responsive, const char *why)
{
	hca_function_block(fn, HCA_OFFLINE);
	/* This also ends a reclaim, which holds the lock while it waits for replies. */
	if (!responsive)
		WRITE_ONCE(fn->detached, true);

	guard(mutex)(&fn->device_lock);

	if (!(responsive && hca_drain(fn, why)) && hca_give_up(fn, HCA_STOP, why))
		hca_stop(fn);
	if (!hca_detached(fn))
		hca_release(fn);
	WRITE_ONCE(fn->detached, true);
}
EXPORT_SYMBOL_GPL(hca_function_suspend);

/* Takes a failed device out of firmware that answers again. */
void hca_reclaim(struct hca_function *fn)
{
	guard(mutex)(&fn->device_lock);

	if (hca_detached(fn) || !hca_move(fn, HCA_ANSWER))
		return;

	dev_info_ratelimited(fn->dev, "%sthe firmware answers again\n", fn->ops->prefix);
	if (fn->ops->reclaim(fn->ibdev)) {
		hca_function_fenced(fn);
		hca_release(fn);
	} else {
		hca_cmdslots_abort(fn->slots);
		hca_move(fn, HCA_UNANSWERED);
	}
}

static void hca_fence(struct hca_function *fn, hca_hold_t ended)
{
	/* While a device is being stopped, hca_finish_stop() makes this move. */
	scoped_guard(spinlock_irqsave, &fn->lock) {
		WRITE_ONCE(fn->ended, fn->ended | ended);
		hca_move_locked(fn, HCA_FENCE);
	}
	hca_quarantine_lift(fn, ended);
}

/**
 * hca_function_fenced() - report that the adapter has let go of all verbs objects
 * @fn: the function
 *
 * Context: may sleep.
 */
void hca_function_fenced(struct hca_function *fn)
{
	hca_fence(fn, HCA_IN_DOUBT | HCA_HELD);
}
EXPORT_SYMBOL_GPL(hca_function_fenced);

/**
 * hca_function_was_reset() - report that the adapter has let go of everything
 * @fn: the function, which is suspended
 *
 * Context: may sleep.
 */
void hca_function_was_reset(struct hca_function *fn)
{
	hca_fence(fn, HCA_IN_DOUBT | HCA_HELD | HCA_HELD_UNTIL_RESET);
}
EXPORT_SYMBOL_GPL(hca_function_was_reset);
