/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the files that we add to bnxt_re's provider call in each other. */
#ifndef HCA_BNXT_RE_ADDED_H
#define HCA_BNXT_RE_ADDED_H

/* These two are the stock provider's. */
#include "main.h"
#include "verbs.h"

/* batch.c */
struct ibv_qp *hca_create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr);
int hca_destroy_qp(struct ibv_qp *ibqp);

/* local.c */
int hca_check_bind(const struct ibv_send_wr *wr);
int hca_post_local(struct ibv_qp *ibqp, const struct ibv_send_wr *wr);

/* poll.c */
extern bool hca_watches_cqes;
void hca_note_cqe(const struct bnxt_re_bcqe *tail);
int hca_poll_cq(struct ibv_cq *ibcq, int num_entries, struct ibv_wc *wc);

/* qp.c */
struct ibv_qp *hca_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr);

/* send.c */
extern __thread bool hca_immediate_is_key;
int hca_post_send(struct ibv_qp *ibqp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr);

/* stock.c */
bool hca_stock_is_p4(struct bnxt_re_qp *qp);
struct bnxt_re_psns_ext *hca_stock_psn_entry(struct bnxt_re_qp *qp, uint32_t *position);

/* window.c */
struct ibv_mw *hca_alloc_mw(struct ibv_pd *pd, enum ibv_mw_type type);
int hca_dealloc_mw(struct ibv_mw *mw);
int hca_bind_mw(struct ibv_qp *ibqp, struct ibv_mw *mw, struct ibv_mw_bind *mw_bind);

/* A request takes this many slots of the SQ before its payload. */
#define HCA_HEAD_SLOTS	2
#define HCA_SLOT_SIZE	16
#define HCA_FIXED_SLOTS	8

/* Returns the slots that a request with @payload bytes of SGEs or data takes on @qp. */
static inline uint32_t hca_slots(const struct bnxt_re_qp *qp, uint32_t payload)
{
	if (qp->qpmode == BNXT_RE_WQE_MODE_STATIC)
		return HCA_FIXED_SLOTS;
	return HCA_HEAD_SLOTS + (payload + HCA_SLOT_SIZE - 1) / HCA_SLOT_SIZE;
}

#endif
