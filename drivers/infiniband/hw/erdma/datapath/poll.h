/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The poll_cq and req_notify_cq verbs. */
#ifndef ERDMA_DATAPATH_POLL_H
#define ERDMA_DATAPATH_POLL_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_poll_ops;

#endif
