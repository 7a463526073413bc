/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verbs that only an iWARP device has. */
#ifndef ERDMA_IWARP_CM_H
#define ERDMA_IWARP_CM_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_cm_ops;

#endif
