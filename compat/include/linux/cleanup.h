/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * guard() and scoped_guard() for a kernel that has neither, for the kinds of lock
 * that the drivers use. A guard is a variable that holds a lock, and the compiler
 * releases the lock when the variable goes out of scope.
 */
#ifndef HCA_COMPAT_CLEANUP_H
#define HCA_COMPAT_CLEANUP_H

#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/spinlock.h>

/**
 * struct compat_guard - a lock that is held until the end of a scope
 * @lock: the mutex or spinlock
 * @flags: the state of the interrupts before the lock was taken
 * @body_has_run: ends the loop that scoped_guard() expands to
 */
struct compat_guard {
	void *lock;
	unsigned long flags;
	bool body_has_run;
};

static __always_inline struct compat_guard compat_enter_mutex(struct mutex *lock)
{
	mutex_lock(lock);
	return (struct compat_guard){ .lock = lock };
}

static __always_inline void compat_leave_mutex(struct compat_guard *guard)
{
	mutex_unlock(guard->lock);
}

static __always_inline struct compat_guard compat_enter_spinlock(spinlock_t *lock)
{
	spin_lock(lock);
	return (struct compat_guard){ .lock = lock };
}

static __always_inline void compat_leave_spinlock(struct compat_guard *guard)
{
	spin_unlock(guard->lock);
}

static __always_inline struct compat_guard compat_enter_spinlock_irqsave(spinlock_t *lock)
{
	struct compat_guard guard = { .lock = lock };

	spin_lock_irqsave(lock, guard.flags);
	return guard;
}

static __always_inline void compat_leave_spinlock_irqsave(struct compat_guard *guard)
{
	spin_unlock_irqrestore(guard->lock, guard->flags);
}

static __always_inline struct compat_guard compat_enter_rcu(void)
{
	rcu_read_lock();
	return (struct compat_guard){};
}

static __always_inline void compat_leave_rcu(struct compat_guard *guard)
{
	rcu_read_unlock();
}

/* The caller adds the arguments of the function that takes the lock. */
#define compat_guard_variable(kind, name) \
	struct compat_guard name __maybe_unused __attribute__((cleanup(compat_leave_##kind))) = \
		compat_enter_##kind

#define guard(kind) compat_guard_variable(kind, __UNIQUE_ID(held))

#define scoped_guard(kind, ...) \
	for (compat_guard_variable(kind, compat_held)(__VA_ARGS__); !compat_held.body_has_run; \
	     compat_held.body_has_run = true)

#endif
