/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The parts of the verbs that are the same on any Ethernet adapter. */
#ifndef LIBHCA_VERBS_H
#define LIBHCA_VERBS_H

#include <rdma/ib_verbs.h>

struct hca_function;

/* The length of a RoCE port's P_Key table, which has only the default key. */
#define HCA_PKEYS 1

int hca_query_pkey(struct ib_device *ibdev, u32 port, u16 index, u16 *pkey);
enum rdma_link_layer hca_link_layer(struct ib_device *ibdev, u32 port);
int hca_query_link(struct ib_device *ibdev, struct net_device *netdev,
		   const struct hca_function *fn, struct ib_port_attr *attr);
void hca_disassociate_ucontext(struct ib_ucontext *context);
int hca_modify_device(struct ib_device *ibdev, int mask, struct ib_device_modify *change);

void hca_qp_attr_update(struct ib_qp_attr *saved, const struct ib_qp_attr *attr,
			int mask);
void hca_qp_init_attr(struct ib_qp_init_attr *init, const struct ib_qp *qp,
		      const struct ib_qp_cap *cap, bool signal_all);

void hca_device_event(struct ib_device *ibdev, enum ib_event_type type);
void hca_qp_event(struct ib_qp *qp, enum ib_event_type type);
void hca_cq_event(struct ib_cq *cq, enum ib_event_type type);
void hca_srq_event(struct ib_srq *srq, enum ib_event_type type);

#endif
