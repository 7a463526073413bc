// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Orphans are objects that the firmware has and that nobody owns: their create command
 * was answered after it had timed out, or their destroy command did not work. Each has
 * a record of its own in the device's list, and keeps the memory that was freed as
 * HCA_IN_DOUBT in the quarantine until it has been destroyed; cleanup.c does the
 * destroying.
 */

#include <linux/slab.h>

#include "adapter/events.h"
#include "adapter/orphan.h"
#include "bnxt_re.h"

/* Returns the state of an orphan whose destroy command has failed with @err. */
static enum bnxt_re_object_state bnxt_re_orphan_state(struct bnxt_re_dev *dev, int err)
{
	if (hca_cmd_in_doubt(err))
		return BNXT_RE_ORPHAN_UNANSWERED;

	/* A caller that cannot sleep sends nothing to an adapter that is busy or suspect. */
	if ((err == -EBUSY || err == -ENETDOWN) && !hca_failed(dev->function))
		return BNXT_RE_ORPHAN_QUEUED;

	return BNXT_RE_ORPHAN_REFUSED;
}

/**
 * bnxt_re_object_disown() - make an orphan of an object that could not be destroyed
 * @dev: the device
 * @object: the object's record, which the caller may free afterwards; this sets its hold
 * @err: the result of the destroy command
 *
 * If there is no memory for the orphan's record, the object stays until RoCE is stopped.
 *
 * Context: Any. Takes the list's lock.
 */
void bnxt_re_object_disown(struct bnxt_re_dev *dev, struct bnxt_re_object *object, int err)
{
	struct bnxt_re_object *orphan = NULL;

	guard(spinlock_irqsave)(&dev->objects.lock);

	/* A device that has lost the function destroys nothing any more. */
	if (!list_empty(&object->entry) && !hca_detached(dev->function))
		orphan = kmemdup(object, sizeof(*object), GFP_ATOMIC | __GFP_NOWARN);
	if (!orphan) {
		bnxt_re_object_unlink(&dev->objects, object);
		object->hold = HCA_HELD;
		return;
	}

	hca_doubt_begin(dev->function);
	object->hold = HCA_IN_DOUBT;
	list_replace_init(&object->entry, &orphan->entry);
	orphan->state = bnxt_re_orphan_state(dev, err);
	if (orphan->state == BNXT_RE_ORPHAN_QUEUED)
		queue_work(system_long_wq, &dev->objects.orphans_work);
}

/**
 * bnxt_re_orphan_free() - free the record of an orphan that the firmware has destroyed
 * @dev: the device
 * @orphan: the record, which is no longer listed
 *
 * Context: Any.
 */
void bnxt_re_orphan_free(struct bnxt_re_dev *dev, struct bnxt_re_object *orphan)
{
	/* The firmware has refused to add this address again for as long as it had it. */
	if (orphan->destroy_op == BNXT_RE_OP_DELETE_GID)
		dev->events.gid_deleted(dev);
	kfree(orphan);
	hca_doubt_end(dev->function);
}

/**
 * bnxt_re_created_late() - take the reply to a create command that has timed out
 * @slots: the command queue
 * @tag: describes the object
 * @reply: the firmware's reply
 *
 * Context: Runs under the command queue's lock, with interrupts off.
 */
void bnxt_re_created_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	struct bnxt_re_dev *dev = bnxt_re_slots_dev(slots);
	const struct bnxt_re_event *event = reply;
	struct bnxt_re_object *orphan;
	bool listed;

	if (event->status)
		return;

	/* If the orphan gets no record, this doubt lasts until RoCE is stopped. */
	hca_doubt_begin(dev->function);
	orphan = kzalloc_obj(*orphan, GFP_ATOMIC);
	if (!orphan)
		return;

	orphan->destroy_op = FIELD_GET(BNXT_RE_TAG_DESTROY_OP, tag);
	orphan->key_kind = FIELD_GET(BNXT_RE_TAG_KIND, tag);
	orphan->state = BNXT_RE_ORPHAN_QUEUED;

	guard(spinlock)(&dev->objects.lock);

	listed = bnxt_re_object_link(&dev->objects, orphan, le32_to_cpu(event->value));
	if (listed)
		queue_work(system_long_wq, &dev->objects.orphans_work);
	else
		kfree(orphan);
}

static struct bnxt_re_object *bnxt_re_object_find(struct bnxt_re_dev *dev, u64 tag)
{
	struct bnxt_re_object *object;

	lockdep_assert_held(&dev->objects.lock);

	list_for_each_entry(object, &dev->objects.list, entry)
		if (object->destroy_op == FIELD_GET(BNXT_RE_TAG_DESTROY_OP, tag) &&
		    object->id == FIELD_GET(BNXT_RE_TAG_ID, tag))
			return object;
	return NULL;
}

/**
 * bnxt_re_destroyed_late() - take the reply to a destroy command that has timed out
 * @slots: the command queue
 * @tag: describes the object
 * @reply: the firmware's reply
 *
 * The object may still be owned, by a caller that is just about to disown it.
 *
 * Context: Runs under the command queue's lock, with interrupts off.
 */
void bnxt_re_destroyed_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	struct bnxt_re_dev *dev = bnxt_re_slots_dev(slots);
	const struct bnxt_re_event *event = reply;
	struct bnxt_re_object *object;

	guard(spinlock)(&dev->objects.lock);

	object = bnxt_re_object_find(dev, tag);
	if (!object)
		return;

	if (event->status) {
		if (object->state == BNXT_RE_ORPHAN_UNANSWERED)
			object->state = BNXT_RE_ORPHAN_REFUSED;
	} else {
		bnxt_re_object_unlink(&dev->objects, object);
		if (object->state != BNXT_RE_OWNED)
			bnxt_re_orphan_free(dev, object);
	}

	/* The firmware may have refused to destroy another object because this one used it. */
	queue_work(system_long_wq, &dev->objects.orphans_work);
}
