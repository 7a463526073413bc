// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The op that resizes a CQ is only for users' CQs. */
#include <rdma/ib_verbs.h>

const struct ib_device_ops probe = { .resize_user_cq = NULL };
