// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What CQs and SRQs have in common as the sources of notifications. A source notifies
 * once, and not again until the kernel has enabled it with a doorbell.
 */

#include <libhca/verbs.h>

#include "adapter/doorbell.h"
#include "verbs/cq.h"
#include "verbs/source.h"
#include "verbs/srq.h"

static void bnxt_re_source_enable(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	u8 type = source->is_srq ? BNXT_RE_DB_SRQ_ENABLE : BNXT_RE_DB_CQ_ENABLE;

	guard(rcu)();
	bnxt_re_ring(dev, &source->tally,
		     bnxt_re_db(type, source->hw.id) |
		     FIELD_PREP(BNXT_RE_DB_TOGGLE, source->toggle));
}

static struct bnxt_re_cq *bnxt_re_source_cq(struct bnxt_re_source *source)
{
	return container_of(source, struct bnxt_re_cq, source);
}

static void bnxt_re_source_set_toggle(struct bnxt_re_source *source, u8 toggle)
{
	WRITE_ONCE(source->toggle, toggle);
	if (!source->is_srq)
		WRITE_ONCE(bnxt_re_source_cq(source)->toggle, toggle);
	if (source->map)
		WRITE_ONCE(*(u32 *)page_address(source->map->page), toggle);
}

/**
 * bnxt_re_source_notification() - pass a notification on to the consumer of a CQ or SRQ
 * @dev: the device
 * @event: an entry of a notification queue; one that names no such object is ignored
 *
 * Context: Interrupts are off, and the queue's lock is held.
 */
void bnxt_re_source_notification(struct bnxt_re_dev *dev, const struct bnxt_re_event *event)
{
	u8 type = FIELD_GET(BNXT_RE_EVENT_TYPE, event->type);
	struct bnxt_re_source *source;

	source = hca_obj_get(&dev->sources, le32_to_cpu(event->value));
	if (!source)
		return;

	if (type == (source->is_srq ? BNXT_RE_EVENT_SRQ : BNXT_RE_EVENT_CQ)) {
		bnxt_re_source_set_toggle(source, FIELD_GET(BNXT_RE_EVENT_TOGGLE, event->type));
		bnxt_re_source_enable(dev, source);

		if (!source->is_srq)
			hca_cq_signal(&bnxt_re_source_cq(source)->sw);
		else if (event->status == BNXT_RE_STATUS_SRQ_LIMIT)
			hca_srq_event(&container_of(source, struct bnxt_re_srq, source)->ibsrq,
				      IB_EVENT_SRQ_LIMIT_REACHED);
	}
	hca_obj_put(source->obj);
}

/**
 * bnxt_re_source_alloc() - allocate the handle that the create command needs
 * @dev: the device
 * @source: of a new CQ or SRQ
 * @uctx: the owner's context, or NULL for the kernel
 *
 * Context: May sleep.
 * Return: 0 or an errno. Either way, the caller ends with bnxt_re_source_free().
 */
int bnxt_re_source_alloc(struct bnxt_re_dev *dev, struct bnxt_re_source *source,
			 struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_map *map;

	source->obj = hca_obj_alloc(&dev->sources, source);
	if (!source->obj)
		return -ENOMEM;

	if (uctx && dev->gen == BNXT_RE_P7) {
		map = bnxt_re_map_new(&uctx->ibucontext, BNXT_RE_MAP_READ_ONLY, NULL);
		if (IS_ERR(map))
			return PTR_ERR(map);
		source->map = map;
	}
	return 0;
}

/**
 * bnxt_re_source_free() - undo bnxt_re_source_alloc()
 * @dev: the device
 * @source: withdrawn, never published, or still zeroed
 *
 * Context: May sleep.
 */
void bnxt_re_source_free(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	bnxt_re_map_remove(source->map);
	hca_obj_free(&dev->sources, source->obj, HCA_RELEASED);
}

static unsigned long bnxt_re_source_key(bool is_srq, u32 id)
{
	return (unsigned long)id << 1 | is_srq;
}

/**
 * bnxt_re_source_publish() - let events find a source, and enable its notifications
 * @dev: the device
 * @source: of a CQ or SRQ that the firmware has created
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_source_publish(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	unsigned long key = bnxt_re_source_key(source->is_srq, source->hw.id);
	int err;

	err = xa_insert(&dev->source_handles, key, xa_mk_value(source->obj->id), GFP_KERNEL);
	if (err)
		return err;

	source->tally = bnxt_re_tally_seed(key);
	hca_obj_publish(source->obj);
	bnxt_re_source_enable(dev, source);
	return 0;
}

/**
 * bnxt_re_source_withdraw() - undo bnxt_re_source_publish()
 * @dev: the device
 * @source: of a CQ or SRQ that is about to be destroyed
 *
 * This comes before the destroy command, after which the id may be another object's.
 *
 * Context: May sleep. Waits for the events that are using the source.
 */
void bnxt_re_source_withdraw(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	xa_erase(&dev->source_handles, bnxt_re_source_key(source->is_srq, source->hw.id));
	hca_obj_withdraw(source->obj);
}

/**
 * bnxt_re_source_get() - find a source by the firmware's id
 * @dev: the device
 * @is_srq: look for an SRQ, not for a CQ
 * @id: the firmware's id
 *
 * Context: Any.
 * Return: The source, whose @obj the caller passes to hca_obj_put(), or NULL.
 */
struct bnxt_re_source *bnxt_re_source_get(struct bnxt_re_dev *dev, bool is_srq, u32 id)
{
	void *handle = xa_load(&dev->source_handles, bnxt_re_source_key(is_srq, id));

	if (!handle)
		return NULL;
	return hca_obj_get(&dev->sources, xa_to_value(handle));
}
