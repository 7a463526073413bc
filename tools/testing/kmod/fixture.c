// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Running a case, ending it at a failed check, and cleaning up after it. */
#include <linux/kthread.h>

#include "kt.h"

struct kt_owned {
	struct list_head link;
	int (*release)(void *obj);
	void *obj;
};

static __printf(2, 0) void log_append(struct kt_log *log, const char *fmt,
				      va_list args)
{
	log->len += vscnprintf(log->text + log->len,
			       sizeof(log->text) - log->len, fmt, args);
}

void kt_print(struct kt_log *log, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	log_append(log, fmt, args);
	va_end(args);
}

void kt_note(struct kt *t, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vscnprintf(t->note, sizeof(t->note), fmt, args);
	va_end(args);
}

/* Returns only to the clean-up, which has to go on after a failure. */
void kt_fail(struct kt *t, const char *fmt, ...)
{
	va_list args;

	if (!t->failed) {
		kt_print(t->log, "# %s%s", t->note, t->note[0] ? ": " : "");
		va_start(args, fmt);
		log_append(t->log, fmt, args);
		va_end(args);
		kt_print(t->log, "\n");
	}
	t->failed = true;
	if (current == t->task)
		kthread_complete_and_exit(&t->done, 0);
}

void kt_compare(struct kt *t, s64 got, s64 want, const char *func, int line,
		const char *what)
{
	if (got != want)
		kt_fail(t, "%s:%d: %s is %lld, not %lld", func, line, what, got,
			want);
}

void kt_own(struct kt *t, enum kt_kind kind, int (*release)(void *obj),
	    void *obj)
{
	struct kt_owned *owned;

	owned = kzalloc_obj(*owned, GFP_KERNEL | __GFP_NOFAIL);
	owned->release = release;
	owned->obj = obj;
	list_add(&owned->link, &t->owned[kind]);
}

static void release_owned(struct kt *t, struct kt_owned *owned)
{
	int (*release)(void *obj) = owned->release;
	int err = release(owned->obj);

	list_del(&owned->link);
	kfree(owned);
	if (err)
		kt_fail(t, "%ps gave %d", release, err);
}

void kt_release(struct kt *t, enum kt_kind kind, void *obj)
{
	struct kt_owned *owned;

	list_for_each_entry(owned, &t->owned[kind], link)
		if (owned->obj == obj)
			return release_owned(t, owned);
	kt_fail(t, "the fixture does not own what %pS releases",
		__builtin_return_address(0));
}

void kt_release_all(struct kt *t)
{
	struct kt_owned *owned, *next;
	int kind;

	for (kind = 0; kind < KT_OWN_KINDS; kind++)
		list_for_each_entry_safe(owned, next, &t->owned[kind], link)
			release_owned(t, owned);
}

static int release_heap(void *obj)
{
	kvfree(obj);
	return 0;
}

void *kt_alloc(struct kt *t, size_t size)
{
	void *obj = kvzalloc(size, GFP_KERNEL);

	kt_assert(t, obj);
	kt_own(t, KT_OWN_HEAP, release_heap, obj);
	return obj;
}

struct kt *kt_create(struct ib_device *dev)
{
	struct kt *t;
	int kind;

	t = kzalloc_obj(*t, GFP_KERNEL);
	if (!t)
		return NULL;

	t->dev = dev;
	t->use_cm = kt_caps(dev) & KT_IWARP;
	for (kind = 0; kind < KT_OWN_KINDS; kind++)
		INIT_LIST_HEAD(&t->owned[kind]);
	init_completion(&t->done);
	return t;
}

static int case_thread(void *arg)
{
	struct kt_owned *owned;
	struct kt *t = arg;

	t->task = current;
	if (!t->pd) {
		kt_use_ipv4(t);
		t->pd = kt_pd(t, 0);
	}
	t->body(t);

	kt_note(t, "at the end");
	list_for_each_entry(owned, &t->owned[KT_OWN_DMA], link)
		kt_verify(t, owned->obj);
	kthread_complete_and_exit(&t->done, 0);
}

void kt_run(struct kt *t, void (*body)(struct kt *t))
{
	struct task_struct *task;

	t->body = body;
	t->failed = false;
	t->note[0] = '\0';
	task = kthread_run(case_thread, t, KBUILD_MODNAME);
	if (IS_ERR(task))
		return kt_fail(t, "no thread: %pe", task);

	/* Waking up keeps a long case from being reported as a hung task. */
	while (!wait_for_completion_timeout(&t->done, 30 * HZ))
		;
	t->task = NULL;
}
