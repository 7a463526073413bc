/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* compat_mode, in which the device of an iWARP adapter presents itself as RoCEv2. */
#ifndef ERDMA_COMPAT_MODE_DEVICE_H
#define ERDMA_COMPAT_MODE_DEVICE_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_compat_ops;

int erdma_compat_init(void);
void erdma_compat_exit(void);
int erdma_compat_up(struct ib_device *ibdev);

#endif
