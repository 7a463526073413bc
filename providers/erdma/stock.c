// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * This is compiled in place of the stock provider's verbs, which it includes
 * unchanged. It lets our other files call two of their static functions.
 */
#include "erdma_verbs.c"

#include "added.h"

/**
 * hca_stock_put_send() - have the stock provider write a request to the SQ
 * @qp: the QP
 * @wr: the request
 * @slot: the index of its first slot, which is advanced past its last
 *
 * Context: The caller holds the SQ's lock.
 * Return: 0 or a positive errno.
 */
int hca_stock_put_send(struct erdma_qp *qp, struct ibv_send_wr *wr, uint16_t *slot)
{
	return -erdma_push_one_sqe(qp, wr, slot);
}

/**
 * hca_stock_take_cqe() - have the stock provider consume and decode a CQ's next entry
 * @cq: the CQ
 * @wc: receives the work completion
 *
 * Context: The caller holds the CQ's lock.
 * Return: 0, -EAGAIN if the CQ is empty, or another value if the entry is dropped.
 */
int hca_stock_take_cqe(struct erdma_cq *cq, struct ibv_wc *wc)
{
	return __erdma_poll_one_cqe(to_ectx(cq->base_cq.context), cq, wc);
}
