// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Users' CQs have a create op of their own. */
#include <rdma/ib_verbs.h>

const struct ib_device_ops probe = { .create_user_cq = NULL };
