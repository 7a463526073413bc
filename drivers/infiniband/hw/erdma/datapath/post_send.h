/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The post_send verb. */
#ifndef ERDMA_DATAPATH_POST_SEND_H
#define ERDMA_DATAPATH_POST_SEND_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_post_send_ops;

#endif
