// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The quarantine, which keeps freed memory until the adapter cannot be using it. It
 * belongs to the PCI function, so it outlasts devices and even the RDMA driver.
 */

#include <linux/export.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "function_priv.h"
#include "memory_priv.h"

/**
 * struct hca_quarantine_item - a resource in quarantine
 * @entry: in the quarantine list of struct hca_memory
 * @hold: what is left of the adapter's hold on the resource
 * @bytes: the memory that the resource occupies
 * @release: frees the resource
 * @res: a copy of the resource's description, for @release
 */
struct hca_quarantine_item {
	struct list_head entry;
	hca_hold_t hold;
	size_t bytes;
	void (*release)(void *res);
	u8 res[] __aligned(sizeof(u64));
};

/* Returns what is left of @hold, given the holds in @ended and the function's doubts. */
static hca_hold_t hca_hold_remaining(struct hca_function *fn, hca_hold_t hold, hca_hold_t ended)
{
	lockdep_assert_held(&fn->lock);

	if (!fn->doubts)
		ended |= HCA_IN_DOUBT;
	return hold & ~ended;
}

/**
 * hca_quarantine() - put a resource into quarantine; the slow path of hca_retire()
 * @fn: the function
 * @hold: the adapter's hold on the resource
 * @bytes: the memory that the resource occupies
 * @release: frees the resource
 * @res: describes the resource, and is copied
 * @size: the size of @res in bytes
 *
 * Context: Process context. May sleep. Takes the function's spinlock.
 * Return: false if @hold has ended already, so that the caller has to release @res.
 */
bool hca_quarantine(struct hca_function *fn, hca_hold_t hold, size_t bytes,
		    void (*release)(void *res), const void *res, size_t size)
{
	struct hca_quarantine_item *item;

	item = kmalloc(struct_size(item, res, size), GFP_KERNEL | __GFP_NOFAIL);
	item->bytes = bytes;
	item->release = release;
	memcpy(item->res, res, size);

	guard(spinlock_irqsave)(&fn->lock);

	item->hold = hca_hold_remaining(fn, hold, fn->ended_holds);
	if (!item->hold) {
		kfree(item);
		return false;
	}
	list_add_tail(&item->entry, &fn->memory->quarantine);
	hca_count(fn->journal, HCA_QUARANTINED_BYTES, bytes);
	return true;
}
EXPORT_SYMBOL_GPL(hca_quarantine);

static size_t hca_items_bytes(struct list_head *list)
{
	struct hca_quarantine_item *item;
	size_t bytes = 0;

	list_for_each_entry(item, list, entry)
		bytes += item->bytes;
	return bytes;
}

static void hca_items_release(struct list_head *list)
{
	struct hca_quarantine_item *item, *next;

	list_for_each_entry_safe(item, next, list, entry) {
		item->release(item->res);
		kfree(item);
	}
}

/**
 * hca_quarantine_lift() - end holds on the memory that is in quarantine
 * @fn: the function
 * @ended: the holds that have ended
 *
 * Memory that has no other hold left is released. Unlike hca_function_fenced(),
 * this changes neither the function's state nor the fate of what is freed later.
 *
 * Context: Process context. May sleep. Takes the function's spinlock.
 */
void hca_quarantine_lift(struct hca_function *fn, hca_hold_t ended)
{
	struct hca_quarantine_item *item, *next;
	LIST_HEAD(released);
	size_t bytes;

	might_sleep();

	scoped_guard(spinlock_irqsave, &fn->lock) {
		list_for_each_entry_safe(item, next, &fn->memory->quarantine, entry) {
			item->hold = hca_hold_remaining(fn, item->hold, ended);
			if (!item->hold)
				list_move_tail(&item->entry, &released);
		}
	}
	bytes = hca_items_bytes(&released);
	hca_items_release(&released);
	hca_count(fn->journal, HCA_QUARANTINED_BYTES, -bytes);
}
EXPORT_SYMBOL_GPL(hca_quarantine_lift);

/**
 * hca_quarantine_work() - release what was in doubt, after the last doubt has ended
 * @work: the quarantine_work of a function
 *
 * Context: A work item. May sleep.
 */
void hca_quarantine_work(struct work_struct *work)
{
	struct hca_function *fn = container_of(work, struct hca_function, quarantine_work);

	hca_quarantine_lift(fn, HCA_RELEASED);
}

/**
 * hca_doubt_begin() - count a doubt, which keeps HCA_IN_DOUBT from ending
 * @fn: the function
 *
 * libhca counts each command whose caller has stopped waiting, until the reply
 * comes. A driver counts each object that is in the firmware and has no owner,
 * until it has destroyed that object.
 *
 * Context: Any context. Takes the function's spinlock.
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
 * When the last doubt ends, a work item releases the memory that was only in doubt.
 *
 * Context: Any context, but before the device's down() op returns. Takes the
 * function's spinlock.
 */
void hca_doubt_end(struct hca_function *fn)
{
	guard(spinlock_irqsave)(&fn->lock);

	fn->doubts--;
	if (!fn->doubts)
		queue_work(system_long_wq, &fn->quarantine_work);
}
EXPORT_SYMBOL_GPL(hca_doubt_end);

/**
 * hca_quarantine_device_removed() - close the doubts of a device that is gone
 * @fn: the function
 *
 * No reply can end those doubts any more, so what is in doubt is held until a
 * fence.
 *
 * Context: Process context. May sleep. Takes @fn->lock.
 */
void hca_quarantine_device_removed(struct hca_function *fn)
{
	struct hca_quarantine_item *item;

	flush_work(&fn->quarantine_work);

	guard(spinlock_irqsave)(&fn->lock);

	list_for_each_entry(item, &fn->memory->quarantine, entry)
		if (item->hold & HCA_IN_DOUBT)
			item->hold |= HCA_HELD;
	fn->doubts = 0;
}

static void hca_memory_devres_release(struct device *dev, void *res)
{
	struct hca_memory *memory = res;

	hca_items_release(&memory->quarantine);
	hca_pools_destroy(memory);
	module_put(THIS_MODULE);
}

/**
 * hca_memory_init() - set up the DMA pools and the quarantine of a function
 * @fn: the function
 *
 * If an earlier binding has left memory in quarantine, @fn takes that over.
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int hca_memory_init(struct hca_function *fn)
{
	struct hca_memory *memory;
	int err;

	memory = devres_remove(fn->dev, hca_memory_devres_release, NULL, NULL);
	if (memory) {
		fn->memory = memory;
		hca_count(fn->journal, HCA_QUARANTINED_BYTES, hca_items_bytes(&memory->quarantine));
		module_put(THIS_MODULE);
		return 0;
	}

	memory = devres_alloc(hca_memory_devres_release, sizeof(*memory), GFP_KERNEL);
	if (!memory)
		return -ENOMEM;

	fn->memory = memory;
	memory->dev = fn->dev;
	INIT_LIST_HEAD(&memory->quarantine);
	err = hca_pools_create(memory);
	if (err)
		hca_memory_exit(fn);
	return err;
}

/**
 * hca_memory_exit() - undo hca_memory_init()
 * @fn: the function
 *
 * A quarantine that is not empty becomes a managed resource of the PCI function.
 * The driver that owns the function turns bus mastering off before its managed
 * resources are released. That can be after the RDMA driver has been unloaded, so
 * the quarantine holds a reference to this module.
 *
 * Context: Process context. May sleep.
 */
void hca_memory_exit(struct hca_function *fn)
{
	struct hca_memory *memory = fn->memory;

	if (list_empty(&memory->quarantine)) {
		hca_pools_destroy(memory);
		devres_free(memory);
		return;
	}

	dev_warn(fn->dev,
		 "%sthe adapter may still use %zu bytes; they stay allocated until it is fenced\n",
		 fn->ops->prefix, hca_items_bytes(&memory->quarantine));
	__module_get(THIS_MODULE);
	devres_add(fn->dev, memory);
}
