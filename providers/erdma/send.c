// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Posts datagrams and sends with invalidate. Each has the layout of a request
 * that the stock provider knows, so that writes it, and only the opcode is ours.
 */
#include "added.h"
#include "stock.h"

/* A request whose Q_Key has this bit uses the Q_Key of the QP instead. */
#define HCA_QKEY_OF_QP	0x80000000

static int hca_put_as(struct erdma_qp *qp, struct ibv_send_wr *twin, enum erdma_opcode opcode,
		      uint16_t *slot)
{
	__le64 *header = get_sq_wqebb(qp, *slot);
	int err;

	err = hca_stock_put_send(qp, twin, slot);
	if (err)
		return err;

	*header &= ~htole64(ERDMA_SQE_HDR_OPCODE_MASK);
	*header |= htole64(FIELD_PREP(ERDMA_SQE_HDR_OPCODE_MASK, opcode));
	return 0;
}

/* The key takes the place of immediate data, but is little-endian. */
static int hca_put_send_with_inv(struct erdma_qp *qp, const struct ibv_send_wr *wr, uint16_t *slot)
{
	struct ibv_send_wr twin = *wr;

	twin.opcode = IBV_WR_SEND_WITH_IMM;
	twin.imm_data = (__force __be32)htole32(wr->invalidate_rkey);
	return hca_put_as(qp, &twin, ERDMA_OP_SEND_WITH_INV, slot);
}

/*
 * A datagram has its Q_Key where a write has the remote key. The numbers of the
 * peer and of the address handle are the two halves of the remote address.
 */
static int hca_put_datagram(struct erdma_qp *qp, const struct ibv_send_wr *wr, uint16_t *slot)
{
	bool immediate = wr->opcode == IBV_WR_SEND_WITH_IMM;
	uint32_t qkey = wr->wr.ud.remote_qkey;
	struct ibv_send_wr twin = *wr;
	uint64_t ahn;

	if ((!immediate && wr->opcode != IBV_WR_SEND) || !wr->wr.ud.ah)
		return EINVAL;

	ahn = to_hca_ah(wr->wr.ud.ah)->ahn;
	twin.opcode = IBV_WR_RDMA_WRITE_WITH_IMM;
	twin.imm_data = immediate ? wr->imm_data : 0;
	twin.wr.rdma.rkey = qkey & HCA_QKEY_OF_QP ? hca_qkey(qp) : qkey;
	twin.wr.rdma.remote_addr = ahn << 32 | wr->wr.ud.remote_qpn;
	return hca_put_as(qp, &twin, immediate ? ERDMA_OP_SEND_WITH_IMM : ERDMA_OP_SEND, slot);
}

static int hca_put_request(struct erdma_qp *qp, struct ibv_send_wr *wr, uint16_t *slot)
{
	uint16_t used = *slot - qp->sq.ci;

	/* The ring holds max_send_wr requests of the largest size. */
	if (used + MAX_WQEBB_PER_SQE > qp->sq.depth)
		return ENOMEM;

	if (qp->base_qp.qp_type == IBV_QPT_UD)
		return hca_put_datagram(qp, wr, slot);
	if (wr->opcode == IBV_WR_SEND_WITH_INV)
		return hca_put_send_with_inv(qp, wr, slot);
	return hca_stock_put_send(qp, wr, slot);
}

/* The connection manager starts an iWARP QP without the provider's knowledge. */
static bool hca_can_send(const struct ibv_qp *ibqp)
{
	if (ibqp->qp_type == IBV_QPT_UD && ibqp->state < IBV_QPS_RTS)
		return false;
	return ibqp->state != IBV_QPS_ERR;
}

static int hca_post_list(struct erdma_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
	uint16_t slot;
	int err = 0;

	if (!hca_can_send(&qp->base_qp)) {
		*bad_wr = wr;
		return EINVAL;
	}

	pthread_spin_lock(&qp->sq_lock);
	slot = qp->sq.pi;
	for (; wr; wr = wr->next) {
		err = hca_put_request(qp, wr, &slot);
		if (err)
			break;
	}
	if (slot != qp->sq.pi) {
		qp->sq.pi = slot;
		__kick_sq_db(qp, slot);
	}
	pthread_spin_unlock(&qp->sq_lock);

	*bad_wr = wr;
	return err;
}

static bool hca_list_invalidates(const struct ibv_send_wr *wr)
{
	while (wr && wr->opcode != IBV_WR_SEND_WITH_INV)
		wr = wr->next;
	return wr;
}

/**
 * hca_post_send() - the post_send verb
 * @ibqp: the QP
 * @wr: the list of requests
 * @bad_wr: receives the first request that was not posted
 *
 * A list that the stock provider can post goes to it as it is.
 *
 * Context: Any thread. Takes and releases the SQ's lock.
 * Return: 0 or an errno, which is negative if it is the stock provider's.
 */
int hca_post_send(struct ibv_qp *ibqp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
	if (ibqp->qp_type == IBV_QPT_UD || hca_list_invalidates(wr))
		return hca_post_list(to_eqp(ibqp), wr, bad_wr);
	return erdma_post_send(ibqp, wr, bad_wr);
}
