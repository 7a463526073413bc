// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Adds to the stock CQs: the kernel's errors, the source of a datagram, and purging. */
#include "added.h"
#include "stock.h"

/* The last word of a datagram's completion describes its source. */
#define HCA_CQE_SOURCE_WORD	2
#define HCA_CQE_SOURCE_QPN	GENMASK(19, 0)
#define HCA_CQE_SOURCE_IPV6	BIT(31)

/*
 * On RoCE, the providers for mlx5, hns and bnxt_re give the kind of packet in the
 * place of the service level. UCX drops every IPv4 datagram that lacks it.
 */
#define HCA_PACKET_IPV6		1
#define HCA_PACKET_IPV4		2

/* The stock provider replaces this with EIO. */
static __thread int hca_create_cq_err;

/**
 * __wrap_ibv_cmd_create_cq() - pass the stock provider's request on, and keep its error
 * @context: the device
 * @cqe: the number of entries
 * @channel: the completion channel, if any
 * @comp_vector: the completion vector
 * @cq: the new CQ
 * @request: the request
 * @request_size: its size
 * @reply: receives the reply
 * @reply_size: its size
 *
 * Context: The stock provider calls this under hca_create_cq().
 * Return: 0 or a positive errno.
 */
int __wrap_ibv_cmd_create_cq(struct ibv_context *context, int cqe,
			     struct ibv_comp_channel *channel, int comp_vector, struct ibv_cq *cq,
			     struct ibv_create_cq *request, size_t request_size,
			     struct ib_uverbs_create_cq_resp *reply, size_t reply_size)
{
	hca_create_cq_err = __real_ibv_cmd_create_cq(context, cqe, channel, comp_vector, cq,
						     request, request_size, reply, reply_size);
	return hca_create_cq_err;
}

/**
 * hca_create_cq() - the create_cq verb
 * @context: the device
 * @cqe: the least number of entries
 * @channel: the completion channel, if any
 * @comp_vector: the completion vector
 *
 * Context: Any thread.
 * Return: The CQ, or NULL with errno set.
 */
struct ibv_cq *hca_create_cq(struct ibv_context *context, int cqe,
			     struct ibv_comp_channel *channel, int comp_vector)
{
	struct ibv_cq *cq;

	hca_create_cq_err = 0;
	cq = erdma_create_cq(context, cqe, channel, comp_vector);
	if (hca_create_cq_err)
		errno = hca_create_cq_err;
	return cq;
}

/**
 * hca_destroy_cq() - the destroy_cq verb
 * @ibcq: the CQ
 *
 * Context: Any thread.
 * Return: 0 or a positive errno, which is also left in errno.
 */
int hca_destroy_cq(struct ibv_cq *ibcq)
{
	int err;

	err = erdma_destroy_cq(ibcq);
	if (err)
		errno = err;
	return err;
}

static struct erdma_cqe *hca_cqe_at(const struct erdma_cq *cq, uint32_t index)
{
	return &cq->queue[index & (cq->depth - 1)];
}

static bool hca_is_datagram(struct ibv_cq *ibcq, const struct ibv_wc *wc)
{
	struct erdma_context *context = to_ectx(ibcq->context);
	struct erdma_qp **page;
	struct erdma_qp *qp;

	if (wc->status != IBV_WC_SUCCESS || wc->opcode != IBV_WC_RECV)
		return false;

	/* Another thread may be destroying the QP. */
	page = context->qp_table[wc->qp_num >> ERDMA_QP_TABLE_SHIFT].table;
	qp = page ? page[wc->qp_num & ERDMA_QP_TABLE_MASK] : NULL;
	return qp && qp->base_qp.qp_type == IBV_QPT_UD;
}

static void hca_note_source(const struct erdma_cqe *cqe, struct ibv_wc *wc)
{
	uint32_t source = be32toh(cqe->rsvd[HCA_CQE_SOURCE_WORD]);

	wc->wc_flags |= IBV_WC_GRH;
	wc->src_qp = FIELD_GET(HCA_CQE_SOURCE_QPN, source);
	wc->sl = source & HCA_CQE_SOURCE_IPV6 ? HCA_PACKET_IPV6 : HCA_PACKET_IPV4;
	wc->pkey_index = 0;
	wc->slid = 0;
	wc->dlid_path_bits = 0;
}

/**
 * hca_poll_cq() - the poll_cq verb in RoCEv2 mode
 * @ibcq: the CQ
 * @num_entries: the most work completions to give
 * @wc: receives them
 *
 * The stock provider decodes every entry, but knows nothing of a datagram's source.
 *
 * Context: Any thread. Takes and releases the CQ's lock.
 * Return: The number of work completions.
 */
int hca_poll_cq(struct ibv_cq *ibcq, int num_entries, struct ibv_wc *wc)
{
	struct erdma_cq *cq = to_ecq(ibcq);
	int count = 0, err = 0;

	pthread_spin_lock(&cq->lock);
	while (count < num_entries && err != -EAGAIN) {
		err = hca_stock_take_cqe(cq, &wc[count]);
		if (err)
			continue;
		if (hca_is_datagram(ibcq, &wc[count]))
			hca_note_source(hca_cqe_at(cq, cq->ci - 1), &wc[count]);
		count++;
	}
	pthread_spin_unlock(&cq->lock);
	return count;
}

/* The adapter sets the phase bit on its first pass through the ring, and then alternates. */
static __be32 hca_phase_at(const struct erdma_cq *cq, uint32_t index)
{
	return htobe32(index & cq->depth ? 0 : ERDMA_CQE_HDR_OWNER_MASK);
}

static uint32_t hca_cq_end(const struct erdma_cq *cq)
{
	const __be32 phase_bit = htobe32(ERDMA_CQE_HDR_OWNER_MASK);
	uint32_t end = cq->ci;

	while (end - cq->ci < cq->depth &&
	       (hca_cqe_at(cq, end)->hdr & phase_bit) == hca_phase_at(cq, end))
		end++;

	/* The rest of an entry may be read only after its phase bit. */
	udma_from_device_barrier();
	return end;
}

static void hca_cqe_move(struct erdma_cq *cq, uint32_t to, uint32_t from)
{
	struct erdma_cqe cqe = *hca_cqe_at(cq, from);

	cqe.hdr &= ~htobe32(ERDMA_CQE_HDR_OWNER_MASK);
	cqe.hdr |= hca_phase_at(cq, to);
	*hca_cqe_at(cq, to) = cqe;
}

/**
 * hca_cq_purge() - take the completions of one QP out of a CQ
 * @ibcq: the CQ
 * @qpn: the number of the QP, which the adapter has stopped
 *
 * The adapter may be adding entries for other QPs, so those that stay move
 * towards the newest, and the room is given back at the oldest end.
 *
 * Context: Any thread. Takes and releases the CQ's lock.
 */
void hca_cq_purge(struct ibv_cq *ibcq, uint32_t qpn)
{
	struct erdma_cq *cq = to_ecq(ibcq);
	uint32_t from, oldest;

	pthread_spin_lock(&cq->lock);
	from = hca_cq_end(cq);
	oldest = from;
	while (from != cq->ci) {
		from--;
		if (be32toh(hca_cqe_at(cq, from)->qpn) == qpn)
			continue;
		oldest--;
		hca_cqe_move(cq, oldest, from);
	}
	cq->ci = oldest;
	pthread_spin_unlock(&cq->lock);
}
