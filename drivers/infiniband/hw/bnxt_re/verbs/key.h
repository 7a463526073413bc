/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_KEY_H
#define BNXT_RE_VERBS_KEY_H

#include <rdma/ib_verbs.h>

#include "adapter/object_list.h"
#include "hw/objects.h"

int bnxt_re_key_alloc(struct ib_pd *ibpd, struct bnxt_re_object *key, u8 flags);
void bnxt_re_key_free(struct ib_pd *ibpd, struct bnxt_re_object *key);

/* Translates the access rights that an MR, a fast registration and a P4 QP have in common. */
static inline u8 bnxt_re_access(int access)
{
	return (access & IB_ACCESS_LOCAL_WRITE ? BNXT_RE_ACCESS_LOCAL_WRITE : 0) |
	       (access & IB_ACCESS_REMOTE_READ ? BNXT_RE_ACCESS_READ : 0) |
	       (access & IB_ACCESS_REMOTE_WRITE ? BNXT_RE_ACCESS_WRITE : 0) |
	       (access & IB_ACCESS_REMOTE_ATOMIC ? BNXT_RE_ACCESS_ATOMIC : 0) |
	       (access & IB_ACCESS_MW_BIND ? BNXT_RE_ACCESS_BIND : 0);
}

#endif
