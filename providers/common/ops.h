/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What both providers add, and the place where their additions are hooked in. */
#ifndef HCA_COMMON_OPS_H
#define HCA_COMMON_OPS_H

#include <infiniband/driver.h>

/* Each provider defines this. */
const struct verbs_context_ops *hca_added_ops(struct ibv_device *device);

/* The linker sends the stock provider's call to the first, which can call the second. */
typeof(verbs_set_ops) __wrap_verbs_set_ops, __real_verbs_set_ops;

#endif
