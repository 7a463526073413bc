/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The post_send verb. */
#ifndef ERDMA_DATAPATH_POST_SEND_H
#define ERDMA_DATAPATH_POST_SEND_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_post_send_ops;

int erdma_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
		    const struct ib_send_wr **bad_wr);

#endif
