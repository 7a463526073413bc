/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The post_recv verb. */
#ifndef ERDMA_DATAPATH_POST_RECV_H
#define ERDMA_DATAPATH_POST_RECV_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops erdma_post_recv_ops;

int erdma_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
		    const struct ib_recv_wr **bad_wr);

#endif
