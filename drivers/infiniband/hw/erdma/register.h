/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The last stage of bring-up, which registers the device with ib_core. */
#ifndef ERDMA_REGISTER_H
#define ERDMA_REGISTER_H

struct ib_device;

int erdma_register_up(struct ib_device *ibdev);
void erdma_register_down(struct ib_device *ibdev);

#endif
