/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_DBR_H
#define BNXT_RE_VERBS_DBR_H

#include <rdma/uverbs_ioctl.h>

#include "verbs/mmap.h"

extern const struct uapi_definition bnxt_re_dbr_uapi[];

struct bnxt_re_map *bnxt_re_dbr_get(struct uverbs_attr_bundle *attrs);
void bnxt_re_dbr_put(struct bnxt_re_map *map);

#endif
