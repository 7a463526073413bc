// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Objects that the firmware has and nobody owns: their create command was answered
 * after its caller had left, or their destroy command did not work. Each has a
 * record of its own in the device's list, and is a doubt that keeps the quarantine
 * shut, until it has been destroyed.
 */

#include <linux/slab.h>

#include "object.h"

static struct bnxt_re_dev *bnxt_re_slots_dev(struct hca_cmdslots *slots)
{
	return container_of(slots, struct bnxt_re_dev, cmdq.slots);
}

static enum bnxt_re_custody bnxt_re_custody_after(struct bnxt_re_dev *dev, int err)
{
	if (hca_cmd_in_doubt(err))
		return BNXT_RE_ORPHAN_DOOMED;
	/* A caller that cannot sleep sends nothing to an adapter that is busy or suspect. */
	if ((err == -EBUSY || err == -ENETDOWN) && !hca_failed(dev->function))
		return BNXT_RE_ORPHAN_DUE;
	return BNXT_RE_ORPHAN;
}

/**
 * bnxt_re_object_disown() - leave an object that could not be destroyed to the device
 * @dev: the device
 * @object: its record, which the caller may free afterwards
 * @err: of the destroy command
 *
 * Context: any. If memory is short, the object stays until RoCE is stopped.
 */
void bnxt_re_object_disown(struct bnxt_re_dev *dev, struct bnxt_re_object *object, int err)
{
	struct bnxt_re_object *orphan = NULL;

	guard(spinlock_irqsave)(&dev->objects_lock);

	/* A device that has lost the function destroys nothing any more. */
	if (!list_empty(&object->entry) && !hca_detached(dev->function))
		orphan = kmemdup(object, sizeof(*object), GFP_ATOMIC | __GFP_NOWARN);
	if (!orphan) {
		bnxt_re_object_unlink(dev, object);
		object->hold = HCA_HELD;
		return;
	}

	hca_doubt_begin(dev->function);
	object->hold = HCA_IN_DOUBT;
	list_replace_init(&object->entry, &orphan->entry);
	orphan->custody = bnxt_re_custody_after(dev, err);
	if (orphan->custody == BNXT_RE_ORPHAN_DUE)
		queue_work(system_long_wq, &dev->orphans_work);
}

/* The firmware has destroyed an orphan, whose record is no longer listed. */
static void bnxt_re_orphan_end(struct bnxt_re_dev *dev, struct bnxt_re_object *orphan)
{
	/* The firmware refuses an address that it has, so that may be missing now. */
	if (orphan->destroy_op == BNXT_RE_OP_DELETE_GID)
		bnxt_re_gid_rescan(dev);
	kfree(orphan);
	hca_doubt_end(dev->function);
}

void bnxt_re_created_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	struct bnxt_re_dev *dev = bnxt_re_slots_dev(slots);
	const struct bnxt_re_event *event = reply;
	struct bnxt_re_object *orphan;

	if (event->status)
		return;

	/* Without a record, this doubt never ends. */
	hca_doubt_begin(dev->function);
	orphan = kzalloc_obj(*orphan, GFP_ATOMIC);
	if (!orphan)
		return;

	orphan->destroy_op = FIELD_GET(BNXT_RE_TAG_DESTROY_OP, tag);
	orphan->key_kind = FIELD_GET(BNXT_RE_TAG_KIND, tag);
	orphan->custody = BNXT_RE_ORPHAN_DUE;

	guard(spinlock)(&dev->objects_lock);

	if (bnxt_re_object_link(dev, orphan, le32_to_cpu(event->value)))
		queue_work(system_long_wq, &dev->orphans_work);
	else
		kfree(orphan);
}

static struct bnxt_re_object *bnxt_re_object_find(struct bnxt_re_dev *dev, u64 tag)
{
	struct bnxt_re_object *object;

	list_for_each_entry(object, &dev->objects, entry)
		if (object->destroy_op == FIELD_GET(BNXT_RE_TAG_DESTROY_OP, tag) &&
		    object->id == FIELD_GET(BNXT_RE_TAG_ID, tag))
			return object;
	return NULL;
}

/* The object may still be owned, by a caller that is just about to disown it. */
void bnxt_re_destroyed_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	struct bnxt_re_dev *dev = bnxt_re_slots_dev(slots);
	const struct bnxt_re_event *event = reply;
	struct bnxt_re_object *object;

	guard(spinlock)(&dev->objects_lock);

	object = bnxt_re_object_find(dev, tag);
	if (!object)
		return;

	if (event->status) {
		if (object->custody == BNXT_RE_ORPHAN_DOOMED)
			object->custody = BNXT_RE_ORPHAN;
	} else {
		bnxt_re_object_unlink(dev, object);
		if (object->custody != BNXT_RE_OWNED)
			bnxt_re_orphan_end(dev, object);
	}
	/* The firmware may have refused to destroy another for the sake of this one. */
	queue_work(system_long_wq, &dev->orphans_work);
}

/* Whatever has the work run also gives those that were refused another try. */
static void bnxt_re_orphans_make_due(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object *object;

	guard(spinlock_irqsave)(&dev->objects_lock);

	list_for_each_entry(object, &dev->objects, entry)
		if (object->custody == BNXT_RE_ORPHAN)
			object->custody = BNXT_RE_ORPHAN_DUE;
}

/* Returns the first orphan that is due, which the caller then owns, or NULL. */
static struct bnxt_re_object *bnxt_re_orphan_adopt(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object *object;

	guard(spinlock_irqsave)(&dev->objects_lock);

	list_for_each_entry(object, &dev->objects, entry) {
		if (object->custody == BNXT_RE_ORPHAN_DUE) {
			object->custody = BNXT_RE_OWNED;
			return object;
		}
	}
	return NULL;
}

static void bnxt_re_orphan_put_back(struct bnxt_re_dev *dev, struct bnxt_re_object *orphan,
				    int err)
{
	guard(spinlock_irqsave)(&dev->objects_lock);

	if (list_empty(&orphan->entry))
		kfree(orphan);
	else
		orphan->custody = hca_cmd_in_doubt(err) ? BNXT_RE_ORPHAN_DOOMED : BNXT_RE_ORPHAN;
}

static void bnxt_re_orphans_work(struct work_struct *work)
{
	struct bnxt_re_dev *dev = container_of(work, struct bnxt_re_dev, orphans_work);

	/* The orphans of a failed device wait for bnxt_re_objects_destroy(). */
	if (hca_failed(dev->function))
		return;

	bnxt_re_orphans_make_due(dev);
	while (!hca_failed(dev->function)) {
		struct bnxt_re_object *orphan = bnxt_re_orphan_adopt(dev);
		int err;

		if (!orphan)
			return;

		err = bnxt_re_object_try_destroy(dev, orphan, HCA_CMD_SLEEP);
		if (err)
			bnxt_re_orphan_put_back(dev, orphan, err);
		else
			bnxt_re_orphan_end(dev, orphan);
	}
}

/* Puts @copy in the place of the first record, whose owner may free it at any time. */
static bool bnxt_re_object_take_first(struct bnxt_re_dev *dev, struct bnxt_re_object *copy)
{
	struct bnxt_re_object *first;

	guard(spinlock_irqsave)(&dev->objects_lock);

	first = list_first_entry_or_null(&dev->objects, struct bnxt_re_object, entry);
	if (!first)
		return false;

	*copy = *first;
	copy->custody = BNXT_RE_OWNED;
	list_replace_init(&first->entry, &copy->entry);
	if (first->custody != BNXT_RE_OWNED)
		kfree(first);
	return true;
}

/**
 * bnxt_re_objects_destroy() - destroy every object, whoever owns it
 * @dev: the device, whose verbs can send no command
 *
 * What the firmware refuses to destroy goes when RoCE is stopped.
 *
 * Return: false if the firmware is silent; the remaining objects then stay listed.
 */
bool bnxt_re_objects_destroy(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object object;

	if (!bnxt_re_cmdq_drain(dev))
		return false;

	bnxt_re_sniffer_stop(dev, HCA_CMD_TEARDOWN);
	while (bnxt_re_object_take_first(dev, &object)) {
		int err = bnxt_re_object_try_destroy(dev, &object, HCA_CMD_TEARDOWN);

		if (err && !hca_cmd_refused(err)) {
			bnxt_re_object_disown(dev, &object, err);
			return false;
		}

		guard(spinlock_irqsave)(&dev->objects_lock);
		bnxt_re_object_unlink(dev, &object);
	}
	return true;
}

void bnxt_re_orphans_init(struct bnxt_re_dev *dev)
{
	INIT_WORK(&dev->orphans_work, bnxt_re_orphans_work);
}

/* No more replies come, and only orphans are left in the list. */
void bnxt_re_orphans_exit(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object *orphan, *next;

	cancel_work_sync(&dev->orphans_work);
	list_for_each_entry_safe(orphan, next, &dev->objects, entry)
		kfree(orphan);
}
