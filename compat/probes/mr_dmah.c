// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* DMA handles exist, and so the ops that register memory take one. */
#include <rdma/ib_verbs.h>

const struct ib_device_ops probe = { .alloc_dmah = NULL };
