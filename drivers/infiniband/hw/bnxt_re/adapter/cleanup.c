// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Destroying objects in the firmware on nobody's behalf: the orphans while the device
 * works, and every object when the device is taken out of the firmware.
 */

#include <linux/slab.h>

#include "adapter/cleanup.h"
#include "adapter/object.h"
#include "adapter/orphan.h"
#include "bnxt_re.h"

/* Each run of the worker gives the orphans that were refused another try. */
static void bnxt_re_orphans_requeue(struct bnxt_re_object_list *objects)
{
	struct bnxt_re_object *object;

	guard(spinlock_irqsave)(&objects->lock);

	list_for_each_entry(object, &objects->list, entry)
		if (object->state == BNXT_RE_ORPHAN_REFUSED)
			object->state = BNXT_RE_ORPHAN_QUEUED;
}

/* Returns the first queued orphan, which the caller then owns, or NULL. */
static struct bnxt_re_object *bnxt_re_orphan_dequeue(struct bnxt_re_object_list *objects)
{
	struct bnxt_re_object *object;

	guard(spinlock_irqsave)(&objects->lock);

	list_for_each_entry(object, &objects->list, entry) {
		if (object->state == BNXT_RE_ORPHAN_QUEUED) {
			object->state = BNXT_RE_OWNED;
			return object;
		}
	}
	return NULL;
}

/*
 * Gives up an orphan again, because its destroy command has failed with @err. If a late
 * reply has unlisted it meanwhile, only its record is freed. Its doubt then lasts until
 * the adapter is fenced, which keeps memory in quarantine for longer but is safe.
 */
static void bnxt_re_orphan_put_back(struct bnxt_re_object_list *objects,
				    struct bnxt_re_object *orphan, int err)
{
	guard(spinlock_irqsave)(&objects->lock);

	if (list_empty(&orphan->entry))
		kfree(orphan);
	else if (hca_cmd_in_doubt(err))
		orphan->state = BNXT_RE_ORPHAN_UNANSWERED;
	else
		orphan->state = BNXT_RE_ORPHAN_REFUSED;
}

static void bnxt_re_orphans_work(struct work_struct *work)
{
	struct bnxt_re_dev *dev = container_of(work, struct bnxt_re_dev, objects.orphans_work);
	struct bnxt_re_object *orphan;
	int err;

	/* The orphans of a failed device wait for bnxt_re_objects_destroy_all(). */
	if (hca_failed(dev->function))
		return;

	bnxt_re_orphans_requeue(&dev->objects);
	while (!hca_failed(dev->function)) {
		orphan = bnxt_re_orphan_dequeue(&dev->objects);
		if (!orphan)
			return;

		err = bnxt_re_object_try_destroy(dev, orphan, HCA_CMD_SLEEP);
		if (err)
			bnxt_re_orphan_put_back(&dev->objects, orphan, err);
		else
			bnxt_re_orphan_free(dev, orphan);
	}
}

/*
 * Puts @copy in the place of the first record, whose owner may free it at any time.
 * Returns false if the list is empty.
 */
static bool bnxt_re_object_take_first(struct bnxt_re_object_list *objects,
				      struct bnxt_re_object *copy)
{
	struct bnxt_re_object *first;

	guard(spinlock_irqsave)(&objects->lock);

	first = list_first_entry_or_null(&objects->list, struct bnxt_re_object, entry);
	if (!first)
		return false;

	*copy = *first;
	copy->state = BNXT_RE_OWNED;
	list_replace_init(&first->entry, &copy->entry);
	if (first->state != BNXT_RE_OWNED)
		kfree(first);
	return true;
}

/**
 * bnxt_re_objects_destroy_all() - destroy every object, whoever owns it
 * @dev: the device, whose command queue is drained and whose verbs can send no command
 *
 * What the firmware refuses to destroy goes when RoCE is stopped.
 *
 * Context: May sleep.
 * Return: false if the firmware is silent. The remaining objects then stay listed.
 */
bool bnxt_re_objects_destroy_all(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object object;
	int err;

	while (bnxt_re_object_take_first(&dev->objects, &object)) {
		err = bnxt_re_object_try_destroy(dev, &object, HCA_CMD_TEARDOWN);
		if (err && !hca_cmd_refused(err)) {
			bnxt_re_object_disown(dev, &object, err);
			return false;
		}

		guard(spinlock_irqsave)(&dev->objects.lock);
		bnxt_re_object_unlink(&dev->objects, &object);
	}
	return true;
}

/**
 * bnxt_re_objects_init() - prepare a device's empty list of objects
 * @dev: the device
 *
 * Context: Any.
 */
void bnxt_re_objects_init(struct bnxt_re_dev *dev)
{
	spin_lock_init(&dev->objects.lock);
	INIT_LIST_HEAD(&dev->objects.list);
	INIT_WORK(&dev->objects.orphans_work, bnxt_re_orphans_work);
}

/**
 * bnxt_re_objects_exit() - free the records that are left, which are all orphans
 * @dev: the device, which gets no more replies
 *
 * Context: May sleep.
 */
void bnxt_re_objects_exit(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object *orphan, *next;

	cancel_work_sync(&dev->objects.orphans_work);
	list_for_each_entry_safe(orphan, next, &dev->objects.list, entry)
		kfree(orphan);
}
