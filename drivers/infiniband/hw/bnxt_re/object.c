// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The objects that exist in the firmware, listed by age. When bnxt_en stops the
 * function with no time to ask their owners, they can be destroyed newest
 * first, which is an order in which none is still used by another.
 */

#include "bnxt_re.h"

static const u8 bnxt_re_destroy_ops[] = {
	[BNXT_RE_OP_CREATE_QP] = BNXT_RE_OP_DESTROY_QP,
	[BNXT_RE_OP_CREATE_QP1] = BNXT_RE_OP_DESTROY_QP,
	[BNXT_RE_OP_CREATE_SRQ] = BNXT_RE_OP_DESTROY_SRQ,
	[BNXT_RE_OP_CREATE_CQ] = BNXT_RE_OP_DESTROY_CQ,
	[BNXT_RE_OP_CREATE_AH] = BNXT_RE_OP_DESTROY_AH,
	[BNXT_RE_OP_ALLOC_KEY] = BNXT_RE_OP_FREE_KEY,
	[BNXT_RE_OP_REGISTER_MR] = BNXT_RE_OP_FREE_KEY,
	[BNXT_RE_OP_ADD_GID] = BNXT_RE_OP_DELETE_GID,
};

static void bnxt_re_tally(struct bnxt_re_dev *dev, enum bnxt_re_census_kind kind, int change)
{
	struct bnxt_re_census *census = &dev->census[kind];

	census->now += change;
	if (census->now > census->most)
		WRITE_ONCE(census->most, census->now);
}

/* The firmware does not know of PDs, so they are in no list. */
void bnxt_re_count_pd(struct bnxt_re_dev *dev, int change)
{
	guard(spinlock_irqsave)(&dev->objects_lock);

	bnxt_re_tally(dev, BNXT_RE_CENSUS_PD, change);
}

static void bnxt_re_object_count(struct bnxt_re_dev *dev, const struct bnxt_re_object *object,
				 int change)
{
	switch (object->destroy_op) {
	case BNXT_RE_OP_DESTROY_QP:
		bnxt_re_tally(dev, BNXT_RE_CENSUS_QP, change);
		if (object->qp_type == BNXT_RE_QPT_RC)
			bnxt_re_tally(dev, BNXT_RE_CENSUS_RC_QP, change);
		if (object->qp_type == BNXT_RE_QPT_UD)
			bnxt_re_tally(dev, BNXT_RE_CENSUS_UD_QP, change);
		break;
	case BNXT_RE_OP_DESTROY_SRQ:
		bnxt_re_tally(dev, BNXT_RE_CENSUS_SRQ, change);
		break;
	case BNXT_RE_OP_DESTROY_CQ:
		bnxt_re_tally(dev, BNXT_RE_CENSUS_CQ, change);
		break;
	case BNXT_RE_OP_DESTROY_AH:
		bnxt_re_tally(dev, BNXT_RE_CENSUS_AH, change);
		break;
	case BNXT_RE_OP_FREE_KEY:
		bnxt_re_tally(dev, object->key_kind < BNXT_RE_KEY_WINDOW ? BNXT_RE_CENSUS_MR :
									   BNXT_RE_CENSUS_MW,
			      change);
		break;
	}
}

/* Also puts back an object that the firmware has refused to destroy. */
void bnxt_re_object_list(struct bnxt_re_dev *dev, struct bnxt_re_object *object)
{
	guard(spinlock_irqsave)(&dev->objects_lock);

	/* An MR uses nothing, but a window of any age may be bound to it. */
	if (object->destroy_op == BNXT_RE_OP_FREE_KEY && object->key_kind < BNXT_RE_KEY_WINDOW)
		list_add_tail(&object->entry, &dev->objects);
	else
		list_add(&object->entry, &dev->objects);
	bnxt_re_object_count(dev, object, 1);
}

/* Whether the fields that are going to quote @id have room for it. */
static bool bnxt_re_id_fits(enum bnxt_re_op destroy_op, u32 id)
{
	if (destroy_op == BNXT_RE_OP_FREE_KEY || destroy_op == BNXT_RE_OP_DESTROY_AH)
		return true;
	if (destroy_op == BNXT_RE_OP_DELETE_GID)
		return id < BNXT_RE_NO_GID;
	return FIELD_FIT(BNXT_RE_DB_ID, (u64)id);
}

/**
 * bnxt_re_object_create() - send a command that makes an object
 * @dev: the device
 * @object: receives the id; for a key or a QP, its kind is set
 * @op: the command
 * @req: as for bnxt_re_cmd_run()
 * @size: of @req
 * @mode: how to wait
 *
 * Return: 0 or an errno, for hca_cmd_in_doubt() to judge.
 */
int bnxt_re_object_create(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			  enum bnxt_re_op op, void *req, size_t size,
			  enum hca_cmd_mode mode)
{
	struct bnxt_re_event reply;
	int err = bnxt_re_cmd_run(dev, op, req, size, &reply, mode);
	u32 id;

	if (err)
		return err;

	id = le32_to_cpu(reply.value);
	/* As when no reply comes, there may be an object that we cannot name. */
	if (!bnxt_re_id_fits(bnxt_re_destroy_ops[op], id)) {
		dev_err_ratelimited(dev->health.dev,
				    BNXT_RE_LOG "firmware gave an object the impossible id %#x\n",
				    id);
		return -ETIMEDOUT;
	}

	object->id = id;
	object->destroy_op = bnxt_re_destroy_ops[op];
	bnxt_re_object_list(dev, object);
	return 0;
}

static int bnxt_re_object_end(struct bnxt_re_dev *dev, const struct bnxt_re_object *object,
			      enum hca_cmd_mode mode)
{
	union {
		struct bnxt_re_cmd_object plain;
		struct bnxt_re_cmd_free_key key;
	} req = { .plain = {} };

	if (object->destroy_op == BNXT_RE_OP_FREE_KEY) {
		req.key.kind = object->key_kind;
		req.key.key = cpu_to_le32(object->id);
	} else {
		req.plain.id = cpu_to_le32(object->id);
	}
	return bnxt_re_cmd_run(dev, object->destroy_op, &req, sizeof(req), NULL, mode);
}

/* After any error, the adapter may still be using the object. */
int bnxt_re_object_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			   enum hca_cmd_mode mode)
{
	scoped_guard(spinlock_irqsave, &dev->objects_lock) {
		if (list_empty(&object->entry))
			return -ENETDOWN;
		list_del_init(&object->entry);
		bnxt_re_object_count(dev, object, -1);
	}
	return bnxt_re_object_end(dev, object, mode);
}

/* Takes a copy, since the owner may free the object at any time. */
static bool bnxt_re_object_seize(struct bnxt_re_dev *dev, struct bnxt_re_object *copy)
{
	struct bnxt_re_object *newest;

	guard(spinlock_irqsave)(&dev->objects_lock);

	newest = list_first_entry_or_null(&dev->objects, struct bnxt_re_object, entry);
	if (!newest)
		return false;

	list_del_init(&newest->entry);
	bnxt_re_object_count(dev, newest, -1);
	*copy = *newest;
	return true;
}

void bnxt_re_objects_destroy(struct bnxt_re_dev *dev)
{
	struct bnxt_re_object object;

	while (bnxt_re_object_seize(dev, &object))
		bnxt_re_object_end(dev, &object, HCA_CMD_SLEEP);
}
