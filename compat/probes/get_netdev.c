// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Consumers can ask ib_core for a port's netdev. */
#include <rdma/ib_verbs.h>

const void *probe = ib_device_get_netdev;
