/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The QP 1 that software gives an iWARP adapter. */
#ifndef ERDMA_COMPAT_MODE_GSI_H
#define ERDMA_COMPAT_MODE_GSI_H

#include "compat_mode/packet.h"
#include "verbs/qp.h"

int erdma_gsi_create(struct erdma_qp *qp, const struct ib_qp_init_attr *init_attr);
void erdma_gsi_destroy(struct erdma_qp *qp);
int erdma_gsi_post_send(struct erdma_dev *dev, const struct ib_send_wr *wr,
			const struct ib_send_wr **bad_wr);
int erdma_gsi_post_recv(struct erdma_dev *dev, const struct ib_recv_wr *wr,
			const struct ib_recv_wr **bad_wr);
void erdma_gsi_receive(struct net *net, const struct erdma_packet *packet);

#endif
