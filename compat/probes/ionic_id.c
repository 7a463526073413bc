// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The uapi header names the driver id of ionic. */
#include <rdma/ib_verbs.h>

static_assert(RDMA_DRIVER_IONIC);
