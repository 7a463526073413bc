// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the adapter may still be using, kept until it cannot be. */

#include <linux/export.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "function_priv.h"
#include "memory_priv.h"

struct hca_held {
	struct list_head entry;
	hca_hold_t hold;
	size_t bytes;
	void (*release)(void *res);
	u8 res[] __aligned(sizeof(u64));
};

/* The caller holds the function's lock. */
static hca_hold_t hca_hold_without(struct hca_function *fn, hca_hold_t hold, hca_hold_t ended)
{
	if (!fn->doubts)
		ended |= HCA_IN_DOUBT;
	return hold & ~ended;
}

/**
 * hca_quarantine() - the slow path of hca_retire()
 * @fn: the function
 * @hold: the adapter's on the resource
 * @bytes: the memory that the resource ties up
 * @release: frees the resource; a function of this library, which outlasts drivers
 * @res: describes the resource
 * @size: of @res
 *
 * Context: may sleep.
 * Return: false if @hold has ended already, and the caller has to release @res.
 */
bool hca_quarantine(struct hca_function *fn, hca_hold_t hold, size_t bytes,
		    void (*release)(void *res), const void *res, size_t size)
{
	struct hca_held *held = kmalloc(struct_size(held, res, size),
					GFP_KERNEL | __GFP_NOFAIL);

	held->bytes = bytes;
	held->release = release;
	memcpy(held->res, res, size);

	guard(spinlock_irqsave)(&fn->lock);

	held->hold = hca_hold_without(fn, hold, fn->ended);
	if (!held->hold) {
		kfree(held);
		return false;
	}
	list_add_tail(&held->entry, &fn->memory->quarantine);
	hca_count(fn->journal, HCA_QUARANTINED_BYTES, bytes);
	return true;
}
EXPORT_SYMBOL_GPL(hca_quarantine);

static size_t hca_held_bytes(struct list_head *list)
{
	struct hca_held *held;
	size_t bytes = 0;

	list_for_each_entry(held, list, entry)
		bytes += held->bytes;
	return bytes;
}

static void hca_release_all(struct list_head *list)
{
	struct hca_held *held, *next;

	list_for_each_entry_safe(held, next, list, entry) {
		held->release(held->res);
		kfree(held);
	}
}

/**
 * hca_quarantine_lift() - release what has been waiting for some holds to end
 * @fn: the function
 * @ended: those holds
 *
 * What is freed later is not affected.
 *
 * Context: may sleep.
 */
void hca_quarantine_lift(struct hca_function *fn, hca_hold_t ended)
{
	struct hca_held *held, *next;
	LIST_HEAD(released);
	size_t bytes;

	scoped_guard(spinlock_irqsave, &fn->lock) {
		list_for_each_entry_safe(held, next, &fn->memory->quarantine, entry) {
			held->hold = hca_hold_without(fn, held->hold, ended);
			if (!held->hold)
				list_move_tail(&held->entry, &released);
		}
	}
	bytes = hca_held_bytes(&released);
	hca_release_all(&released);
	hca_count(fn->journal, HCA_QUARANTINED_BYTES, -bytes);
}
EXPORT_SYMBOL_GPL(hca_quarantine_lift);

void hca_lift_work(struct work_struct *work)
{
	hca_quarantine_lift(container_of(work, struct hca_function, lift), HCA_RELEASED);
}

/**
 * hca_doubt_begin() - keep in quarantine all that is freed with HCA_IN_DOUBT
 * @fn: the function
 *
 * Each command whose caller has left is a doubt until its reply comes. A driver
 * adds one for each object that is in the firmware and has no owner.
 *
 * Context: any.
 */
void hca_doubt_begin(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	fn->doubts++;
}
EXPORT_SYMBOL_GPL(hca_doubt_begin);

/**
 * hca_doubt_end() - undo hca_doubt_begin()
 * @fn: the function
 *
 * Context: any, but before the down() op of the device returns.
 */
void hca_doubt_end(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	if (!--fn->doubts)
		queue_work(system_long_wq, &fn->lift);
}
EXPORT_SYMBOL_GPL(hca_doubt_end);

/* A device is gone, so no reply will end the doubts that it has left. */
void hca_quarantine_inherit(struct hca_function *fn)
{
	struct hca_held *held;

	flush_work(&fn->lift);

	guard(spinlock_irqsave)(&fn->lock);

	list_for_each_entry(held, &fn->memory->quarantine, entry)
		if (held->hold & HCA_IN_DOUBT)
			held->hold |= HCA_HELD;
	fn->doubts = 0;
}

static void hca_leftovers_release(struct device *dev, void *res)
{
	struct hca_memory *memory = res;

	hca_release_all(&memory->quarantine);
	hca_pools_destroy(memory);
	module_put(THIS_MODULE);
}

/* Takes over what an earlier binding has left to the function, or starts afresh. */
int hca_memory_adopt(struct hca_function *fn)
{
	struct hca_memory *memory = devres_remove(fn->dev, hca_leftovers_release, NULL, NULL);

	if (memory) {
		fn->memory = memory;
		hca_count(fn->journal, HCA_QUARANTINED_BYTES, hca_held_bytes(&memory->quarantine));
		module_put(THIS_MODULE);
		return 0;
	}

	memory = devres_alloc(hca_leftovers_release, sizeof(*memory), GFP_KERNEL);
	if (!memory)
		return -ENOMEM;

	fn->memory = memory;
	memory->dev = fn->dev;
	INIT_LIST_HEAD(&memory->quarantine);
	if (hca_pools_create(memory)) {
		hca_memory_leave(fn);
		return -ENOMEM;
	}
	return 0;
}

/*
 * Hands the quarantine to the PCI function, whose driver turns bus mastering
 * off before its managed resources go. That can be after the RDMA driver has
 * been unloaded.
 */
void hca_memory_leave(struct hca_function *fn)
{
	struct hca_memory *memory = fn->memory;

	if (list_empty(&memory->quarantine)) {
		hca_pools_destroy(memory);
		devres_free(memory);
		return;
	}

	dev_warn(fn->dev,
		 "%sthe adapter may still use %zu bytes; they stay allocated until it is fenced\n",
		 fn->ops->prefix, hca_held_bytes(&memory->quarantine));
	__module_get(THIS_MODULE);
	devres_add(fn->dev, memory);
}
