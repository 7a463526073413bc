// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The objects that exist in the firmware, listed in an order in which they can be
 * destroyed. An object enters and leaves the list as the reply to its command is
 * read, so the list is exact whenever no command is in flight.
 */

#include "object.h"

/* A command that makes or ends @object. */
struct bnxt_re_object_cmd {
	struct hca_cmd cmd;
	struct bnxt_re_event reply;
	struct bnxt_re_dev *dev;
	struct bnxt_re_object *object;
};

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

	WRITE_ONCE(census->now, census->now + change);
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

/* Whether the fields that are going to quote @id have room for it. */
static bool bnxt_re_id_fits(enum bnxt_re_op destroy_op, u32 id)
{
	if (destroy_op == BNXT_RE_OP_FREE_KEY || destroy_op == BNXT_RE_OP_DESTROY_AH)
		return true;
	if (destroy_op == BNXT_RE_OP_DELETE_GID)
		return id < BNXT_RE_NO_GID;
	return FIELD_FIT(BNXT_RE_DB_ID, (u64)id);
}

/* An MR or a GID uses nothing, but an object of any age may have come to use it. */
static bool bnxt_re_object_goes_last(const struct bnxt_re_object *object)
{
	if (object->destroy_op == BNXT_RE_OP_FREE_KEY)
		return object->key_kind < BNXT_RE_KEY_WINDOW;
	return object->destroy_op == BNXT_RE_OP_DELETE_GID;
}

/* Lists an object that the firmware has made as @id, unless that id is impossible. */
bool bnxt_re_object_link(struct bnxt_re_dev *dev, struct bnxt_re_object *object, u32 id)
{
	lockdep_assert_held(&dev->objects_lock);

	if (!bnxt_re_id_fits(object->destroy_op, id))
		return false;

	object->id = id;
	if (bnxt_re_object_goes_last(object))
		list_add_tail(&object->entry, &dev->objects);
	else
		list_add(&object->entry, &dev->objects);
	bnxt_re_object_count(dev, object, 1);
	return true;
}

/* Does nothing to an object that is not listed. */
void bnxt_re_object_unlink(struct bnxt_re_dev *dev, struct bnxt_re_object *object)
{
	lockdep_assert_held(&dev->objects_lock);

	if (list_empty(&object->entry))
		return;

	list_del_init(&object->entry);
	bnxt_re_object_count(dev, object, -1);
}

static u64 bnxt_re_object_tag(const struct bnxt_re_object *object)
{
	return FIELD_PREP(BNXT_RE_TAG_ID, object->id) |
	       FIELD_PREP(BNXT_RE_TAG_DESTROY_OP, object->destroy_op) |
	       FIELD_PREP(BNXT_RE_TAG_KIND, object->key_kind);
}

/* Whether the event rings have an entry for one more. Commands in flight have spare ones. */
static bool bnxt_re_rings_have_room(struct bnxt_re_dev *dev, enum bnxt_re_op destroy_op)
{
	const struct bnxt_re_census *census = dev->census;

	if (destroy_op == BNXT_RE_OP_DESTROY_SRQ)
		return READ_ONCE(census[BNXT_RE_CENSUS_SRQ].now) < BNXT_RE_MAX_SRQS;
	if (destroy_op != BNXT_RE_OP_DESTROY_QP && destroy_op != BNXT_RE_OP_DESTROY_CQ)
		return true;
	return READ_ONCE(census[BNXT_RE_CENSUS_QP].now) +
	       READ_ONCE(census[BNXT_RE_CENSUS_CQ].now) < BNXT_RE_MAX_QPS_AND_CQS;
}

static void bnxt_re_object_created(struct hca_cmd *cmd)
{
	struct bnxt_re_object_cmd *call = container_of(cmd, typeof(*call), cmd);

	if (call->reply.status)
		return;

	guard(spinlock)(&call->dev->objects_lock);
	bnxt_re_object_link(call->dev, call->object, le32_to_cpu(call->reply.value));
}

/**
 * bnxt_re_object_create() - send a command that makes an object
 * @dev: the device
 * @object: receives the id and the hold; for a key or a QP, its kind is set
 * @op: the command
 * @req: as for bnxt_re_cmd_run()
 * @size: of @req
 * @mode: how to wait
 *
 * If the reply comes after this has failed, its object is destroyed.
 *
 * Return: 0 or an errno. Either way, the object's memory is freed with its hold.
 */
int bnxt_re_object_create(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			  enum bnxt_re_op op, void *req, size_t size,
			  enum hca_cmd_mode mode)
{
	struct bnxt_re_object_cmd call = {
		.cmd.request = req,
		.cmd.request_size = size,
		.cmd.reply = &call.reply,
		.cmd.mode = mode,
		.cmd.replied = bnxt_re_object_created,
		.cmd.late = bnxt_re_created_late,
		.dev = dev,
		.object = object,
	};
	int err;

	INIT_LIST_HEAD(&object->entry);
	object->destroy_op = bnxt_re_destroy_ops[op];
	if (!bnxt_re_rings_have_room(dev, object->destroy_op))
		return -ENOMEM;

	call.cmd.tag = bnxt_re_object_tag(object);
	err = bnxt_re_cmd_exec(dev, op, &call.cmd);
	object->hold = hca_hold_after_create(err);
	if (err || bnxt_re_id_fits(object->destroy_op, le32_to_cpu(call.reply.value)))
		return err;

	/* The adapter holds an object that no command can name. */
	dev_err_ratelimited(&dev->en->pdev->dev,
			    BNXT_RE_LOG "firmware gave an object the impossible id %#x\n",
			    le32_to_cpu(call.reply.value));
	return -EIO;
}

static void bnxt_re_object_destroyed(struct hca_cmd *cmd)
{
	struct bnxt_re_object_cmd *call = container_of(cmd, typeof(*call), cmd);

	if (call->reply.status)
		return;

	guard(spinlock)(&call->dev->objects_lock);
	bnxt_re_object_unlink(call->dev, call->object);
}

/**
 * bnxt_re_object_try_destroy() - send the command that ends an object
 * @dev: the device
 * @object: the object
 * @mode: how to wait
 *
 * Return: 0, or an errno. The caller then still has the object, and may give it to
 * bnxt_re_object_disown().
 */
int bnxt_re_object_try_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			       enum hca_cmd_mode mode)
{
	union {
		struct bnxt_re_cmd_object plain;
		struct bnxt_re_cmd_free_key key;
	} req = { .plain = {} };
	struct bnxt_re_object_cmd call = {
		.cmd.request = &req,
		.cmd.request_size = sizeof(req),
		.cmd.reply = &call.reply,
		.cmd.mode = mode,
		.cmd.replied = bnxt_re_object_destroyed,
		.cmd.late = bnxt_re_destroyed_late,
		.cmd.tag = bnxt_re_object_tag(object),
		.dev = dev,
		.object = object,
	};
	int err;

	if (object->destroy_op == BNXT_RE_OP_FREE_KEY) {
		req.key.kind = object->key_kind;
		req.key.key = cpu_to_le32(object->id);
	} else {
		req.plain.id = cpu_to_le32(object->id);
	}
	err = bnxt_re_cmd_exec(dev, object->destroy_op, &call.cmd);
	object->hold = hca_hold_after_destroy(err);
	return err;
}

/* Parts with an object, come what may. Its memory is then freed with its hold. */
void bnxt_re_object_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			    enum hca_cmd_mode mode)
{
	int err = bnxt_re_object_try_destroy(dev, object, mode);

	if (err)
		bnxt_re_object_disown(dev, object, err);
}
