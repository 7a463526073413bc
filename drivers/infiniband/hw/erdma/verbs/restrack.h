/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The driver's attributes in resource dumps. */
#ifndef ERDMA_VERBS_RESTRACK_H
#define ERDMA_VERBS_RESTRACK_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_restrack_ops;

#endif
