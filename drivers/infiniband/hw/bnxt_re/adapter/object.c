// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The commands that create and destroy objects in the firmware, and keep the list of them. */

#include "adapter/object.h"
#include "adapter/orphan.h"
#include "bnxt_re.h"

/* A command that creates or destroys @object. */
struct bnxt_re_object_cmd {
	struct hca_cmd cmd;
	struct bnxt_re_event reply;
	struct bnxt_re_object_list *objects;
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

/*
 * Whether the event rings have an entry for one more such object. The objects whose
 * commands are in flight are not counted yet, so the rings have spare entries for them.
 */
static bool bnxt_re_rings_have_room(struct bnxt_re_dev *dev, const struct bnxt_re_object *object)
{
	const u32 *count = dev->objects.count;

	switch (object->destroy_op) {
	case BNXT_RE_OP_DESTROY_SRQ:
		return READ_ONCE(count[BNXT_RE_RES_SRQ]) < BNXT_RE_MAX_SRQS;
	case BNXT_RE_OP_DESTROY_QP:
	case BNXT_RE_OP_DESTROY_CQ:
		return READ_ONCE(count[BNXT_RE_RES_QP]) + READ_ONCE(count[BNXT_RE_RES_CQ]) <
		       BNXT_RE_MAX_QPS_AND_CQS;
	default:
		return true;
	}
}

static void bnxt_re_object_created(struct hca_cmd *cmd)
{
	struct bnxt_re_object_cmd *call = container_of(cmd, typeof(*call), cmd);

	if (call->reply.status)
		return;

	guard(spinlock)(&call->objects->lock);
	bnxt_re_object_link(call->objects, call->object, le32_to_cpu(call->reply.value));
}

/**
 * bnxt_re_object_create() - send a command that creates an object
 * @dev: the device
 * @object: receives the id and the hold; for a key or a QP, the caller has set its kind
 * @op: the command
 * @req: the request, whose header this fills in
 * @size: of @req
 * @mode: how to wait
 *
 * If the reply comes after this has timed out, the object becomes an orphan.
 *
 * Context: May sleep, unless @mode is HCA_CMD_ATOMIC.
 * Return: 0 or an errno. After a failure the caller frees the object's memory with
 * the hold in @object, because the firmware may yet run the command.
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
		.objects = &dev->objects,
		.object = object,
	};
	u32 id;
	int err;

	INIT_LIST_HEAD(&object->entry);
	object->destroy_op = bnxt_re_destroy_ops[op];
	if (!bnxt_re_rings_have_room(dev, object))
		return -ENOMEM;

	call.cmd.tag = bnxt_re_object_tag(object);
	err = bnxt_re_cmd_exec(dev, op, &call.cmd);
	object->hold = hca_hold_after_create(err);
	if (err)
		return err;

	/* No command can destroy an object with such an id, so its hold stays. */
	id = le32_to_cpu(call.reply.value);
	if (!bnxt_re_object_id_fits(object, id)) {
		dev_err_ratelimited(&dev->en->pdev->dev,
				    BNXT_RE_LOG "firmware gave an object the impossible id %#x\n",
				    id);
		return -EIO;
	}
	return 0;
}

static void bnxt_re_object_destroyed(struct hca_cmd *cmd)
{
	struct bnxt_re_object_cmd *call = container_of(cmd, typeof(*call), cmd);

	if (call->reply.status)
		return;

	guard(spinlock)(&call->objects->lock);
	bnxt_re_object_unlink(call->objects, call->object);
}

/**
 * bnxt_re_object_try_destroy() - send the command that destroys an object
 * @dev: the device
 * @object: the object's record, whose hold this sets
 * @mode: how to wait
 *
 * Context: May sleep, unless @mode is HCA_CMD_ATOMIC.
 * Return: 0 or an errno. After a failure the caller still owns the object, and either
 * keeps it or gives it to bnxt_re_object_disown().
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
		.objects = &dev->objects,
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

/**
 * bnxt_re_object_destroy() - destroy an object, or else make it an orphan
 * @dev: the device
 * @object: the object's record, which the caller may free afterwards
 * @mode: how to wait
 *
 * The caller then frees the object's memory with the hold in @object. That is
 * HCA_RELEASED only if the firmware has confirmed that the object is gone.
 *
 * Context: May sleep, unless @mode is HCA_CMD_ATOMIC.
 */
void bnxt_re_object_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			    enum hca_cmd_mode mode)
{
	int err;

	err = bnxt_re_object_try_destroy(dev, object, mode);
	if (err)
		bnxt_re_object_disown(dev, object, err);
}
