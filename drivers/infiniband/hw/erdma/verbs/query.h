/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verbs that give the attributes of the device and its port. */
#ifndef ERDMA_VERBS_QUERY_H
#define ERDMA_VERBS_QUERY_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_query_ops;
extern const struct ib_device_ops erdma_roce_query_ops;

#endif
