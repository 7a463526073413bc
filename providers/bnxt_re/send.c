// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sorts a list of requests into those that the stock provider can post, and ours. */
#include "added.h"

/* While this is set, stock.c turns a send with immediate data into one with invalidate. */
__thread bool hca_immediate_is_key;

static bool hca_is_ours(const struct ibv_send_wr *wr)
{
	return wr->opcode == IBV_WR_BIND_MW || wr->opcode == IBV_WR_LOCAL_INV ||
	       wr->opcode == IBV_WR_SEND_WITH_INV;
}

static int hca_post_by_stock(struct ibv_qp *ibqp, const struct ibv_send_wr *wr)
{
	struct ibv_send_wr alone = *wr;
	struct ibv_send_wr *bad_wr;

	alone.next = NULL;
	return bnxt_re_post_send(ibqp, &alone, &bad_wr);
}

/* The two requests differ only in their opcodes, for which the stock provider has no entry. */
static int hca_post_send_with_inv(struct ibv_qp *ibqp, const struct ibv_send_wr *wr)
{
	struct ibv_send_wr twin = *wr;
	int err;

	if (ibqp->qp_type != IBV_QPT_RC)
		return EINVAL;

	twin.opcode = IBV_WR_SEND_WITH_IMM;
	twin.imm_data = htobe32(wr->invalidate_rkey);
	hca_immediate_is_key = true;
	err = hca_post_by_stock(ibqp, &twin);
	hca_immediate_is_key = false;
	return err;
}

static int hca_post_one(struct ibv_qp *ibqp, const struct ibv_send_wr *wr)
{
	if (wr->opcode == IBV_WR_SEND_WITH_INV)
		return hca_post_send_with_inv(ibqp, wr);
	if (hca_is_ours(wr))
		return hca_post_local(ibqp, wr);
	return hca_post_by_stock(ibqp, wr);
}

/**
 * hca_post_send() - the post_send verb
 * @ibqp: the QP
 * @wr: the list of requests
 * @bad_wr: receives the first request that was not posted
 *
 * A list that the stock provider can post goes to it as it is. Any other is
 * posted one request at a time.
 *
 * Context: Any thread. Takes and releases the SQ's lock.
 * Return: 0 or an errno.
 */
int hca_post_send(struct ibv_qp *ibqp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
	const struct ibv_send_wr *ours = wr;
	int err;

	while (ours && !hca_is_ours(ours))
		ours = ours->next;
	if (!ours)
		return bnxt_re_post_send(ibqp, wr, bad_wr);

	for (; wr; wr = wr->next) {
		err = hca_post_one(ibqp, wr);
		if (err) {
			*bad_wr = wr;
			return err;
		}
	}
	return 0;
}
