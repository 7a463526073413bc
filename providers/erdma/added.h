/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the files that we add to erdma's provider call in each other. */
#ifndef HCA_ERDMA_ADDED_H
#define HCA_ERDMA_ADDED_H

#include <infiniband/driver.h>

struct erdma_cq;
struct erdma_cqe;
struct erdma_qp;

/**
 * struct hca_ah - an address handle
 * @ibah: what the program sees
 * @ahn: the number by which work requests name it
 */
struct hca_ah {
	struct ibv_ah ibah;
	uint32_t ahn;
};

#define to_hca_ah(p)	container_of(p, struct hca_ah, ibah)

/* A UD QP's own Q_Key is kept in a word that the stock provider leaves unused. */
#define hca_qkey(qp)	((qp)->sq.rsvd1)

/* ah.c */
struct ibv_ah *hca_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr);
int hca_destroy_ah(struct ibv_ah *ibah);

/* cq.c */
typeof(ibv_cmd_create_cq) __wrap_ibv_cmd_create_cq, __real_ibv_cmd_create_cq;
struct ibv_cq *hca_create_cq(struct ibv_context *context, int cqe,
			     struct ibv_comp_channel *channel, int comp_vector);
int hca_destroy_cq(struct ibv_cq *ibcq);
int hca_poll_cq(struct ibv_cq *ibcq, int num_entries, struct ibv_wc *wc);
void hca_cq_purge(struct ibv_cq *ibcq, uint32_t qpn);

/* mr.c */
struct ibv_mr *hca_reg_dmabuf_mr(struct ibv_pd *pd, uint64_t offset, size_t length,
				 uint64_t iova, int fd, int access);

/* qp.c */
int hca_modify_qp(struct ibv_qp *ibqp, struct ibv_qp_attr *attr, int attr_mask);

/* send.c */
int hca_post_send(struct ibv_qp *ibqp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr);

/* stock.c */
int hca_stock_put_send(struct erdma_qp *qp, struct ibv_send_wr *wr, uint16_t *slot);
int hca_stock_take_cqe(struct erdma_cq *cq, struct ibv_wc *wc);

#endif
