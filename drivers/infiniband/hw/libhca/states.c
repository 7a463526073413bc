// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The state machine of a function. */

#include <linux/export.h>

#include "function_priv.h"
#include "journal_priv.h"

/* The state that follows an event. An event that a state does not list is ignored. */
static const u8 hca_transitions[HCA_STATES][HCA_EVENTS] = {
	[HCA_WAITING] = {
		[HCA_START]	 = HCA_STARTING,
		[HCA_GIVE_UP]	 = HCA_GIVEN_UP,
	},
	[HCA_GIVEN_UP] = {
		[HCA_RETRY]	 = HCA_WAITING,
	},
	[HCA_STARTING] = {
		[HCA_STARTED]	 = HCA_LIVE,
		[HCA_TIMEOUT]	 = HCA_STARTING_SUSPECT,
		[HCA_STOP]	 = HCA_STOPPING,
		[HCA_FENCE]	 = HCA_FENCED,
		[HCA_REMOVED]	 = HCA_WAITING,
	},
	[HCA_STARTING_SUSPECT] = {
		[HCA_STARTED]	 = HCA_SUSPECT,
		[HCA_ANSWER]	 = HCA_STARTING,
		[HCA_STOP]	 = HCA_STOPPING,
		[HCA_FENCE]	 = HCA_FENCED,
		[HCA_REMOVED]	 = HCA_WAITING,
	},
	[HCA_LIVE] = {
		[HCA_TIMEOUT]	 = HCA_SUSPECT,
		[HCA_DRAIN]	 = HCA_DRAINING,
		[HCA_STOP]	 = HCA_STOPPING,
		[HCA_FENCE]	 = HCA_FENCED,
		[HCA_REMOVED]	 = HCA_WAITING,
	},
	[HCA_SUSPECT] = {
		[HCA_ANSWER]	 = HCA_LIVE,
		[HCA_DRAIN]	 = HCA_DRAINING,
		[HCA_STOP]	 = HCA_STOPPING,
		[HCA_FENCE]	 = HCA_FENCED,
		[HCA_REMOVED]	 = HCA_WAITING,
	},
	[HCA_DRAINING] = {
		[HCA_UNANSWERED] = HCA_STOPPING,
		[HCA_STOPPED]	 = HCA_FAILED,
	},
	[HCA_STOPPING] = {
		[HCA_STOPPED]	 = HCA_FAILED,
	},
	[HCA_FAILED] = {
		[HCA_ANSWER]	 = HCA_RECLAIMING,
		[HCA_FENCE]	 = HCA_FENCED,
		[HCA_REMOVED]	 = HCA_WAITING,
	},
	[HCA_RECLAIMING] = {
		[HCA_UNANSWERED] = HCA_FAILED,
		[HCA_FENCE]	 = HCA_FENCED,
	},
	[HCA_FENCED] = {
		[HCA_REMOVED]	 = HCA_WAITING,
	},
};

/* What the health report calls each state, and what it makes of it. */
static const struct {
	const char *name;
	enum hca_fault_mark mark;
} hca_states[HCA_STATES] = {
	[HCA_WAITING]		= { "waiting" },
	[HCA_GIVEN_UP]		= { "down" },
	[HCA_STARTING]		= { "starting" },
	[HCA_LIVE]		= { "live", HCA_FAULT_ENDS },
	[HCA_STARTING_SUSPECT]	= { "suspect", HCA_FAULT_BEGINS },
	[HCA_SUSPECT]		= { "suspect", HCA_FAULT_BEGINS },
	[HCA_DRAINING]		= { "draining", HCA_FAULT_COSTS_DEVICE },
	[HCA_STOPPING]		= { "stopping", HCA_FAULT_COSTS_DEVICE },
	[HCA_FAILED]		= { "failed" },
	[HCA_RECLAIMING]	= { "reclaiming" },
	[HCA_FENCED]		= { "fenced" },
};

/* Returns whether the present state takes @event. */
bool hca_move_locked(struct hca_function *fn, enum hca_event event)
{
	enum hca_state next = hca_transitions[fn->state][event];

	lockdep_assert_held(&fn->lock);

	if (!next)
		return false;

	hca_journal_moved(fn->journal, hca_states[next].name, hca_states[next].mark);
	WRITE_ONCE(fn->state, next);
	wake_up_all(&fn->wait);
	return true;
}

bool hca_move(struct hca_function *fn, enum hca_event event)
{
	guard(spinlock_irqsave)(&fn->lock);

	return hca_move_locked(fn, event);
}

/**
 * hca_is_live() - tell whether a command can be expected to be answered soon
 * @fn: the function
 *
 * Context: any.
 * Return: true if the adapter is neither suspect nor given up.
 */
bool hca_is_live(const struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state == HCA_LIVE || state == HCA_STARTING;
}
EXPORT_SYMBOL_GPL(hca_is_live);

/**
 * hca_failed() - tell whether the present device has been given up
 * @fn: the function
 *
 * Context: any.
 * Return: true if all that can stop the adapter has been tried, so that requests
 * may be completed in software. It stays true for the rest of the device's life.
 */
bool hca_failed(const struct hca_function *fn)
{
	return hca_state(fn) >= HCA_FAILED;
}
EXPORT_SYMBOL_GPL(hca_failed);

/**
 * hca_detached() - tell whether the present device has lost the function
 * @fn: the function
 *
 * Context: any.
 * Return: true if the device must not touch the function, whose ids and rings
 * may be another's by now. It stays true for the rest of the device's life.
 */
bool hca_detached(const struct hca_function *fn)
{
	return READ_ONCE(fn->detached);
}
EXPORT_SYMBOL_GPL(hca_detached);

/* A function that is taken away is detached before its state follows. */
static bool hca_is_stopping(const struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state < HCA_FAILED && (state >= HCA_DRAINING || hca_detached(fn));
}

/* Whoever is told of a failure goes on to free its buffers, so DMA stops first. */
void hca_await_stop(struct hca_function *fn)
{
	wait_event(fn->wait, !hca_is_stopping(fn));
}

/**
 * hca_await_verdict() - wait until the adapter is either live or failed
 * @fn: the function
 *
 * Context: may sleep, for about one command timeout.
 */
void hca_await_verdict(struct hca_function *fn)
{
	wait_event(fn->wait, hca_is_live(fn) || hca_failed(fn));
}
EXPORT_SYMBOL_GPL(hca_await_verdict);

/* Asks for a verdict on an adapter that has left @command unanswered. Any context. */
void hca_suspect(struct hca_function *fn, const char *command, unsigned int waited_ms,
		 unsigned long since)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (!hca_move_locked(fn, HCA_TIMEOUT))
		return;

	fn->suspicion = (struct hca_suspicion){ command, waited_ms, since };
	queue_work(hca_verdict_wq, &fn->verdict);
}

/* Has the work look at the function now. Any context. */
void hca_function_kick(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (!(fn->blockers & HCA_UNBOUND))
		mod_delayed_work(system_long_wq, &fn->work, 0);
}

/**
 * hca_function_block() - keep a function from getting a new device
 * @fn: the function
 * @blocker: why
 *
 * The present device, if there is one, is not disturbed.
 *
 * Context: any.
 */
void hca_function_block(struct hca_function *fn, enum hca_blocker blocker)
{
	guard(spinlock_irqsave)(&fn->lock);

	WRITE_ONCE(fn->blockers, fn->blockers | blocker);
	if (fn->attempts)
		fn->persistent = true;
}
EXPORT_SYMBOL_GPL(hca_function_block);

/**
 * hca_function_unblock() - let a function have a device again
 * @fn: the function
 * @blocker: what has ended; nothing happens if it had not begun
 *
 * A failed device is replaced in the background.
 *
 * Context: any.
 */
void hca_function_unblock(struct hca_function *fn, enum hca_blocker blocker)
{
	scoped_guard(spinlock_irqsave, &fn->lock) {
		if (!(fn->blockers & blocker))
			return;
		WRITE_ONCE(fn->blockers, fn->blockers & ~blocker);
		hca_move_locked(fn, HCA_RETRY);
	}
	hca_function_kick(fn);
}
EXPORT_SYMBOL_GPL(hca_function_unblock);
