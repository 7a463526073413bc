// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A kernel CQ is destroyed in two steps, with an op for each. */
#include <rdma/ib_verbs.h>

const struct ib_device_ops probe = { .pre_destroy_cq = NULL };
