/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The stage of bring-up that only an iWARP device needs. */
#ifndef ERDMA_IWARP_DEVICE_H
#define ERDMA_IWARP_DEVICE_H

struct ib_device;

int erdma_iwarp_up(struct ib_device *ibdev);
void erdma_iwarp_down(struct ib_device *ibdev);

#endif
