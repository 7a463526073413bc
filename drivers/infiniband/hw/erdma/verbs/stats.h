/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The port's counters. */
#ifndef ERDMA_VERBS_STATS_H
#define ERDMA_VERBS_STATS_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_stats_ops;

int erdma_stats_up(struct ib_device *ibdev);
void erdma_stats_down(struct ib_device *ibdev);

#endif
