// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The create_cq op takes an attribute bundle, and not a udata. */
#include <rdma/ib_verbs.h>

int create(struct ib_cq *cq, const struct ib_cq_init_attr *attr, struct uverbs_attr_bundle *attrs);
static_assert(__same_type(((const struct ib_device_ops *)0)->create_cq, &create));
