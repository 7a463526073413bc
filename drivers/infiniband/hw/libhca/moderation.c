// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Defers the arming of a kernel CQ, so that one event covers several completions. */

#include <linux/export.h>
#include <linux/hrtimer.h>
#include <linux/slab.h>

#include <libhca/moderation.h>

/* Setting a timer and taking its interrupt cost more than a shorter period can save. */
#define HCA_MIN_PERIOD_US	3

/*
 * ib_core's adaptive moderation climbs through periods of 1, 2, 4, 16 and 32 microseconds,
 * and stops at the first step that gains nothing. The short ones suit a timer in an adapter.
 * With ours they gain nothing, so the climb would never reach one that does.
 */
#define HCA_MIN_ADAPTIVE_US	16

/**
 * struct hca_moderation - the state of a CQ that has been moderated, or that ib_core adapts
 * @timer: ends a period
 * @cq: the CQ
 * @ops: the driver's part, once there has been a period
 * @deferred: an arm waits for @timer. The CQ's lock protects it.
 * @qps: the number of QPs on a CQ that ib_core adapts. The CQ's handler lock protects it.
 */
struct hca_moderation {
	struct hrtimer timer;
	struct hca_cq *cq;
	const struct hca_moderation_ops *ops;
	bool deferred;
	unsigned int qps;
};

/* Carries out the deferred arm, or returns true if the consumer's event is due already. */
static bool hca_moderation_end_period(struct hca_moderation *moderation)
{
	struct hca_cq *cq = moderation->cq;

	guard(spinlock_irqsave)(&cq->lock);

	if (!moderation->deferred)
		return false;
	moderation->deferred = false;

	/* A flush or an earlier arm may have given the consumer its event meanwhile. */
	if (!READ_ONCE(cq->armed))
		return false;
	if (moderation->ops->has_entry(cq->ibcq))
		return true;

	moderation->ops->arm(cq->ibcq);
	return false;
}

static enum hrtimer_restart hca_moderation_timer(struct hrtimer *timer)
{
	struct hca_moderation *moderation = container_of(timer, struct hca_moderation, timer);

	if (hca_moderation_end_period(moderation))
		hca_cq_signal(moderation->cq);
	return HRTIMER_NORESTART;
}

static void hca_moderation_start(struct hca_moderation *moderation, u16 period)
{
	hrtimer_start(&moderation->timer, ns_to_ktime(period * NSEC_PER_USEC),
		      HRTIMER_MODE_REL_PINNED);
}

/**
 * hca_moderation_defer() - arm a moderated CQ for the next completion, at the end of a period
 * @cq: the CQ, which the caller has marked as armed
 *
 * A further request within the period does not make the period longer.
 *
 * Context: Any context. The caller holds the CQ's lock.
 */
void hca_moderation_defer(struct hca_cq *cq)
{
	lockdep_assert_held(&cq->lock);

	if (cq->moderation->deferred)
		return;

	cq->moderation->deferred = true;
	hca_moderation_start(cq->moderation, cq->period);
}
EXPORT_SYMBOL_GPL(hca_moderation_defer);

/* Gives the CQ its state, unless it has that already or is being destroyed. */
static int hca_moderation_prepare(struct hca_cq *cq)
{
	struct hca_moderation *moderation;

	if (READ_ONCE(cq->moderation))
		return 0;

	moderation = kzalloc_obj(*moderation);
	if (!moderation)
		return -ENOMEM;

	hrtimer_setup(&moderation->timer, hca_moderation_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED);
	moderation->cq = cq;

	guard(spinlock_irqsave)(&cq->lock);

	if (cq->moderation || cq->closing)
		kfree(moderation);
	else
		WRITE_ONCE(cq->moderation, moderation);
	return 0;
}

/* Returns the period that the timer gets for a setting, or 0 if moderation is to be off. */
static u16 hca_moderation_period(const struct hca_cq *cq, u16 count, u16 period)
{
	if (!period || count == 1)
		return 0;
	if (cq->ibcq->dim)
		period = max_t(u16, period, HCA_MIN_ADAPTIVE_US);

	/* Without high-resolution timers, a completion would wait for the next tick. */
	if (period < HCA_MIN_PERIOD_US || period * NSEC_PER_USEC < hrtimer_resolution)
		return 0;
	return period;
}

/**
 * hca_moderation_set() - implement the modify_cq verb
 * @cq: the CQ
 * @ops: the driver's part
 * @count: the number of completions at which an event is due. Nothing counts them
 *	before they are polled, so only 1 has an effect, and turns moderation off.
 * @period: the longest wait for an event, in microseconds. Below 3, moderation is off.
 *	If ib_core adapts the CQ's moderation, a period other than 0 is at least 16.
 *
 * Context: Process context. May sleep. Takes the CQ's lock.
 * Return: 0; -EOPNOTSUPP for a user's CQ, whose provider arms it without the kernel;
 * or -ENOMEM, which leaves moderation off.
 */
int hca_moderation_set(struct hca_cq *cq, const struct hca_moderation_ops *ops, u16 count,
		       u16 period)
{
	int err;

	if (cq->ibcq->uobject)
		return -EOPNOTSUPP;

	period = hca_moderation_period(cq, count, period);
	err = period ? hca_moderation_prepare(cq) : 0;
	if (err)
		return err;

	guard(spinlock_irqsave)(&cq->lock);

	if (cq->closing || period == cq->period)
		return 0;

	/* A period that is running ends at once, so that the new limit holds from here on. */
	if (cq->moderation->deferred && period < cq->period)
		hca_moderation_start(cq->moderation, 0);
	cq->moderation->ops = ops;
	cq->period = period;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_moderation_set);

/**
 * hca_moderation_join() - note that a kernel QP completes on a CQ
 * @cq: the CQ
 *
 * If the CQ's events were paused, its consumer gets one now, in place of any that it has
 * missed. That makes it arm the CQ again.
 *
 * Context: Process context. May sleep. May call the completion handler.
 * Return: 0 or -ENOMEM.
 */
int hca_moderation_join(struct hca_cq *cq)
{
	bool was_paused;
	int err;

	if (!cq->ibcq->dim)
		return 0;

	err = hca_moderation_prepare(cq);
	if (err)
		return err;

	scoped_guard(spinlock_irqsave, &cq->handler_lock) {
		cq->moderation->qps++;
		was_paused = cq->paused;
		cq->paused = false;
	}
	if (was_paused)
		hca_cq_signal_from_task(cq);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_moderation_join);

/**
 * hca_moderation_leave() - undo hca_moderation_join()
 * @cq: the CQ
 *
 * ib_free_cq() frees the statistics of adaptive moderation before it has made sure that
 * nothing polls the CQ, and an older one before the driver learns that the CQ is going.
 * A late event would start a poll that writes to them. A CQ is freed only after its last
 * QP, so the events of such a CQ are paused while it has none.
 *
 * Context: Any context. Waits for a completion handler that is running.
 */
void hca_moderation_leave(struct hca_cq *cq)
{
	if (!cq->ibcq->dim)
		return;

	guard(spinlock_irqsave)(&cq->handler_lock);

	cq->moderation->qps--;
	cq->paused = !cq->moderation->qps;
}
EXPORT_SYMBOL_GPL(hca_moderation_leave);

/**
 * hca_moderation_exit() - end the moderation of a CQ for good
 * @cq: the CQ
 *
 * The driver calls this in its pre_destroy_cq op. ib_core may still poll, arm and
 * tune the CQ after that, but none of those starts the timer again.
 *
 * Context: Process context. Takes the CQ's lock, and waits for a timer that is running.
 */
void hca_moderation_exit(struct hca_cq *cq)
{
	struct hca_moderation *moderation;

	scoped_guard(spinlock_irqsave, &cq->lock) {
		moderation = cq->moderation;
		WRITE_ONCE(cq->moderation, NULL);
		cq->closing = true;
		cq->period = 0;
	}
	if (!moderation)
		return;

	hrtimer_cancel(&moderation->timer);
	kfree(moderation);
}
EXPORT_SYMBOL_GPL(hca_moderation_exit);
