/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Between object.c, which keeps the list of objects, and orphan.c. */
#ifndef BNXT_RE_OBJECT_H
#define BNXT_RE_OBJECT_H

#include "bnxt_re.h"

/* What a late reply needs to know of its command's object. */
#define BNXT_RE_TAG_ID		GENMASK_ULL(31, 0)
#define BNXT_RE_TAG_DESTROY_OP	GENMASK_ULL(39, 32)
#define BNXT_RE_TAG_KIND	GENMASK_ULL(47, 40)

/* object.c; the caller holds objects_lock. */
bool bnxt_re_object_link(struct bnxt_re_dev *dev, struct bnxt_re_object *object, u32 id);
void bnxt_re_object_unlink(struct bnxt_re_dev *dev, struct bnxt_re_object *object);

/* orphan.c */
void bnxt_re_created_late(struct hca_cmdslots *slots, u64 tag, const void *reply);
void bnxt_re_destroyed_late(struct hca_cmdslots *slots, u64 tag, const void *reply);

#endif
