// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The list of the objects that exist in the firmware. An object enters and leaves the
 * list as the reply to its command is read, so the list is exact whenever no command
 * is in flight.
 */

#include <linux/bitfield.h>

#include "adapter/object_list.h"
#include "hw/objects.h"

static void bnxt_re_count(struct bnxt_re_object_list *objects, enum bnxt_re_res kind, int change)
{
	u32 count = objects->count[kind] + change;

	lockdep_assert_held(&objects->lock);

	WRITE_ONCE(objects->count[kind], count);
	if (count > objects->watermark[kind])
		WRITE_ONCE(objects->watermark[kind], count);
}

/**
 * bnxt_re_count_pd() - count a PD, which is no object in the firmware and so is not listed
 * @objects: the device's list
 * @change: 1 or -1
 *
 * Context: Any. Takes the list's lock.
 */
void bnxt_re_count_pd(struct bnxt_re_object_list *objects, int change)
{
	guard(spinlock_irqsave)(&objects->lock);

	bnxt_re_count(objects, BNXT_RE_RES_PD, change);
}

static bool bnxt_re_object_is_mr(const struct bnxt_re_object *object)
{
	return object->destroy_op == BNXT_RE_OP_FREE_KEY && object->key_kind < BNXT_RE_KEY_WINDOW;
}

static void bnxt_re_count_object(struct bnxt_re_object_list *objects,
				 const struct bnxt_re_object *object, int change)
{
	switch (object->destroy_op) {
	case BNXT_RE_OP_DESTROY_QP:
		bnxt_re_count(objects, BNXT_RE_RES_QP, change);
		if (object->qp_type == BNXT_RE_QPT_RC)
			bnxt_re_count(objects, BNXT_RE_RES_RC_QP, change);
		if (object->qp_type == BNXT_RE_QPT_UD)
			bnxt_re_count(objects, BNXT_RE_RES_UD_QP, change);
		break;
	case BNXT_RE_OP_DESTROY_SRQ:
		bnxt_re_count(objects, BNXT_RE_RES_SRQ, change);
		break;
	case BNXT_RE_OP_DESTROY_CQ:
		bnxt_re_count(objects, BNXT_RE_RES_CQ, change);
		break;
	case BNXT_RE_OP_DESTROY_AH:
		bnxt_re_count(objects, BNXT_RE_RES_AH, change);
		break;
	case BNXT_RE_OP_FREE_KEY:
		if (bnxt_re_object_is_mr(object))
			bnxt_re_count(objects, BNXT_RE_RES_MR, change);
		else
			bnxt_re_count(objects, BNXT_RE_RES_MW, change);
		break;
	}
}

/**
 * bnxt_re_object_id_fits() - check an id that the firmware has given to an object
 * @object: the object's record
 * @id: the id
 *
 * Context: Any.
 * Return: Whether the commands and doorbells that name the object have room for @id.
 */
bool bnxt_re_object_id_fits(const struct bnxt_re_object *object, u32 id)
{
	switch (object->destroy_op) {
	case BNXT_RE_OP_FREE_KEY:
	case BNXT_RE_OP_DESTROY_AH:
		return true;
	case BNXT_RE_OP_DELETE_GID:
		return id < BNXT_RE_NO_GID;
	default:
		return FIELD_FIT(BNXT_RE_DB_ID, (u64)id);
	}
}

/**
 * bnxt_re_object_link() - list an object that the firmware has created
 * @objects: the device's list
 * @object: the object's record
 * @id: the firmware's name for it
 *
 * Context: The caller holds the list's lock.
 * Return: false if @id is impossible. The object is then not listed.
 */
bool bnxt_re_object_link(struct bnxt_re_object_list *objects, struct bnxt_re_object *object,
			 u32 id)
{
	lockdep_assert_held(&objects->lock);

	if (!bnxt_re_object_id_fits(object, id))
		return false;

	/*
	 * The newest object is destroyed first, because it may use older ones. But an MR
	 * or a GID uses nothing, and an object of any age may have come to use it.
	 */
	object->id = id;
	if (bnxt_re_object_is_mr(object) || object->destroy_op == BNXT_RE_OP_DELETE_GID)
		list_add_tail(&object->entry, &objects->list);
	else
		list_add(&object->entry, &objects->list);
	bnxt_re_count_object(objects, object, 1);
	return true;
}

/**
 * bnxt_re_object_unlink() - take an object off the list
 * @objects: the device's list
 * @object: the object's record; nothing happens if it is not listed
 *
 * Context: The caller holds the list's lock.
 */
void bnxt_re_object_unlink(struct bnxt_re_object_list *objects, struct bnxt_re_object *object)
{
	lockdep_assert_held(&objects->lock);

	if (list_empty(&object->entry))
		return;

	list_del_init(&object->entry);
	bnxt_re_count_object(objects, object, -1);
}
