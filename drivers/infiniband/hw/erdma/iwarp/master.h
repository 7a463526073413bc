/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The bond or bridge that has taken over the paired netdev. */
#ifndef ERDMA_IWARP_MASTER_H
#define ERDMA_IWARP_MASTER_H

#include "erdma.h"

extern const struct ib_device_ops erdma_master_ops;

void erdma_start_under_master(struct erdma_dev *dev);
void erdma_follow_master(struct erdma_dev *dev);

#endif
