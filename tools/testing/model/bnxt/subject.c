// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The object that each command is about, which a fault in that command strikes. */
#include "bnxt.h"

/* Firmware chooses most ids, so a command that creates an object seldom names one. */
struct obj_ref subject_of(const struct cmd_head *head)
{
	const struct cmd_change_qp *change = (const void *)head;
	const struct cmd_change_gid *change_gid = (const void *)head;
	const struct cmd_free_key *free_key = (const void *)head;
	const struct cmd_register *registration = (const void *)head;
	const struct cmd_resize_cq *resize = (const void *)head;
	const struct cmd_object *object = (const void *)head;

	switch (head->op) {
	case CMD_START:
	case CMD_STOP:
		return (struct obj_ref){ &roce_function, 0 };
	case CMD_CHANGE_QP:
		return (struct obj_ref){ &qps, change->id };
	case CMD_FREE_QP:
		return (struct obj_ref){ &qps, object->id };
	case CMD_FREE_SRQ:
		return (struct obj_ref){ &srqs, object->id };
	case CMD_RESIZE_CQ:
		return (struct obj_ref){ &cqs, resize->id };
	case CMD_FREE_CQ:
		return (struct obj_ref){ &cqs, object->id };
	case CMD_REGISTER:
		if (head->flags & REGISTER_NEW_KEY)
			return (struct obj_ref){};
		return (struct obj_ref){ &keys, FIELD_GET(KEY_INDEX, registration->key_or_pd) };
	case CMD_DEREGISTER:
		return (struct obj_ref){ &keys, FIELD_GET(KEY_INDEX, object->id) };
	case CMD_FREE_KEY:
		return (struct obj_ref){ &keys, FIELD_GET(KEY_INDEX, free_key->key) };
	case CMD_CHANGE_GID:
		return (struct obj_ref){ &gids, change_gid->id };
	case CMD_FREE_GID:
		return (struct obj_ref){ &gids, object->id };
	case CMD_FREE_AH:
		return (struct obj_ref){ &ahs, object->id };
	case CMD_LAG:
		return (struct obj_ref){ &lags, LAG_COMMANDED };
	case CMD_MIRROR:
		return (struct obj_ref){ &mirror_vnics, MIRROR_VNIC };
	default:
		return (struct obj_ref){};
	}
}
