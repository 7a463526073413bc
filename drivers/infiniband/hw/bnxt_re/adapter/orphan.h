/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_ORPHAN_H
#define BNXT_RE_ADAPTER_ORPHAN_H

#include <linux/bitfield.h>

#include <libhca/cmdslot.h>

#include "adapter/object_list.h"

struct bnxt_re_dev;

/* A late reply finds no caller and no record, so its command's tag describes the object. */
#define BNXT_RE_TAG_ID		GENMASK_ULL(31, 0)
#define BNXT_RE_TAG_DESTROY_OP	GENMASK_ULL(39, 32)
#define BNXT_RE_TAG_KIND	GENMASK_ULL(47, 40)

static inline u64 bnxt_re_object_tag(const struct bnxt_re_object *object)
{
	return FIELD_PREP(BNXT_RE_TAG_ID, object->id) |
	       FIELD_PREP(BNXT_RE_TAG_DESTROY_OP, object->destroy_op) |
	       FIELD_PREP(BNXT_RE_TAG_KIND, object->key_kind);
}

void bnxt_re_object_disown(struct bnxt_re_dev *dev, struct bnxt_re_object *object, int err);
void bnxt_re_orphan_free(struct bnxt_re_dev *dev, struct bnxt_re_object *orphan);
void bnxt_re_created_late(struct hca_cmdslots *slots, u64 tag, const void *reply);
void bnxt_re_destroyed_late(struct hca_cmdslots *slots, u64 tag, const void *reply);

#endif
