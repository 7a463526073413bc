// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The state machine of a function. Nothing here calls the driver: where a change of
 * state needs action, it queues a work item that a higher layer has set up.
 */

#include <linux/export.h>

#include "function_priv.h"
#include "journal_priv.h"

/* The state that follows an event. An event that a state does not list is ignored. */
static const u8 hca_next_states[HCA_STATES][HCA_EVENTS] = {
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

/* The name of each state in the health report, and its effect on the fault record. */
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
	[HCA_DRAINING]		= { "draining", HCA_FAULT_LOSES_DEVICE },
	[HCA_STOPPING]		= { "stopping", HCA_FAULT_LOSES_DEVICE },
	[HCA_FAILED]		= { "failed" },
	[HCA_RECLAIMING]	= { "reclaiming" },
	[HCA_FENCED]		= { "fenced" },
};

/**
 * hca_transition_locked() - apply an event to the state machine
 * @fn: the function
 * @event: what has happened
 *
 * Context: Any context. The caller holds @fn->lock.
 * Return: true if the state has changed, false if it ignores @event.
 */
bool hca_transition_locked(struct hca_function *fn, enum hca_event event)
{
	enum hca_state next = hca_next_states[fn->state][event];

	lockdep_assert_held(&fn->lock);

	if (!next)
		return false;

	hca_journal_state(fn->journal, hca_states[next].name, hca_states[next].mark);
	WRITE_ONCE(fn->state, next);
	wake_up_all(&fn->wait);
	return true;
}

/**
 * hca_transition() - take the lock, and apply an event to the state machine
 * @fn: the function
 * @event: what has happened
 *
 * Context: Any context. Takes @fn->lock.
 * Return: true if the state has changed, false if it ignores @event.
 */
bool hca_transition(struct hca_function *fn, enum hca_event event)
{
	guard(spinlock_irqsave)(&fn->lock);

	return hca_transition_locked(fn, event);
}

/**
 * hca_is_live() - tell whether a command can be expected to be answered soon
 * @fn: the function
 *
 * Context: Any context. Takes no lock.
 * Return: true if there is a device, and it is neither suspect nor given up.
 */
bool hca_is_live(const struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state == HCA_LIVE || state == HCA_STARTING;
}
EXPORT_SYMBOL_GPL(hca_is_live);

/**
 * hca_failed() - tell whether the current device has failed
 * @fn: the function
 *
 * Context: Any context. Takes no lock.
 * Return: true if everything that can stop the adapter has been tried, so that
 * requests may be completed in software. It stays true for the rest of the device's
 * life.
 */
bool hca_failed(const struct hca_function *fn)
{
	return hca_state(fn) >= HCA_FAILED;
}
EXPORT_SYMBOL_GPL(hca_failed);

/**
 * hca_detached() - tell whether the current device has lost the function
 * @fn: the function
 *
 * Context: Any context. Takes no lock.
 * Return: true if the device must not touch the function, whose ids and rings may
 * have a new owner. It stays true for the rest of the device's life.
 */
bool hca_detached(const struct hca_function *fn)
{
	return READ_ONCE(fn->detached);
}
EXPORT_SYMBOL_GPL(hca_detached);

/* hca_function_suspend() sets the detached flag before it changes the state. */
static bool hca_is_stopping(const struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state < HCA_FAILED && (state >= HCA_DRAINING || hca_detached(fn));
}

/**
 * hca_wait_until_stopped() - wait for a stop that is under way
 * @fn: the function
 *
 * A caller that is told of a failure goes on to free its buffers, so it must not be
 * told before DMA has been stopped.
 *
 * Context: Process context. May sleep.
 */
void hca_wait_until_stopped(struct hca_function *fn)
{
	wait_event(fn->wait, !hca_is_stopping(fn));
}

/**
 * hca_await_verdict() - wait until the adapter is either live or failed
 * @fn: the function, which has a device
 *
 * This returns at once unless a health check or a stop is under way.
 *
 * Context: Process context. May sleep for about one command timeout. It must not be
 * called from the stop() or reclaim() op.
 */
void hca_await_verdict(struct hca_function *fn)
{
	wait_event(fn->wait, hca_is_live(fn) || hca_failed(fn));
}
EXPORT_SYMBOL_GPL(hca_await_verdict);

/**
 * hca_mark_suspect() - start a health check because a command has timed out
 * @fn: the function
 * @command: the name of the command, a string constant
 * @waited_ms: how long its caller has waited
 * @since: when that wait began, in jiffies
 *
 * Nothing happens unless the adapter is live.
 *
 * Context: Any context. Takes @fn->lock.
 */
void hca_mark_suspect(struct hca_function *fn, const char *command, unsigned int waited_ms,
		      unsigned long since)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (!hca_transition_locked(fn, HCA_TIMEOUT))
		return;

	fn->timeout = (struct hca_timeout){
		.command = command,
		.waited_ms = waited_ms,
		.since = since,
	};
	queue_work(hca_health_wq, &fn->health_work);
}

/**
 * hca_function_kick() - run the work that creates and removes devices, at once
 * @fn: the function
 *
 * Context: Any context. Takes @fn->lock.
 */
void hca_function_kick(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (!(fn->blockers & HCA_UNBOUND))
		mod_delayed_work(system_long_wq, &fn->work, 0);
}

/**
 * hca_function_block() - keep a function from getting a new device
 * @fn: the function
 * @blocker: the reason
 *
 * The current device, if there is one, is not affected.
 *
 * Context: Any context. Takes the function's spinlock.
 */
void hca_function_block(struct hca_function *fn, enum hca_blocker blocker)
{
	guard(spinlock_irqsave)(&fn->lock);

	WRITE_ONCE(fn->blockers, fn->blockers | blocker);
	if (fn->start_attempts)
		fn->retry_start = true;
}
EXPORT_SYMBOL_GPL(hca_function_block);

/**
 * hca_function_unblock() - let a function have a new device again
 * @fn: the function
 * @blocker: the reason that has ended; nothing happens if it was not set
 *
 * Once no blocker is left, a missing or failed device is replaced in the
 * background.
 *
 * Context: Any context. Takes the function's spinlock.
 */
void hca_function_unblock(struct hca_function *fn, enum hca_blocker blocker)
{
	scoped_guard(spinlock_irqsave, &fn->lock) {
		if (!(fn->blockers & blocker))
			return;
		WRITE_ONCE(fn->blockers, fn->blockers & ~blocker);
		hca_transition_locked(fn, HCA_RETRY);
	}
	hca_function_kick(fn);
}
EXPORT_SYMBOL_GPL(hca_function_unblock);
