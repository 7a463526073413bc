// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Takes the MAD layer's requests for QP 1, and makes the copies that get posted. */

#include <linux/export.h>

#include "function_priv.h"
#include "gsi_priv.h"

static struct hca_gsi_wr *hca_gsi_wr_get(struct list_head *free, struct ib_cqe *mad_cqe)
{
	struct hca_gsi_wr *wr = list_first_entry_or_null(free, typeof(*wr), entry);

	if (!wr)
		return NULL;

	list_del(&wr->entry);
	wr->mad_cqe = mad_cqe;
	return wr;
}

static int hca_gsi_post_new(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	int err;

	err = hca_gsi_post(gsi, wr);
	if (err)
		hca_gsi_wr_put(gsi, wr);
	return err;
}

static int hca_gsi_post_one_send(struct hca_gsi *gsi, const struct ib_ud_wr *ud)
{
	struct hca_gsi_send *send;
	struct hca_gsi_wr *wr;

	if (ud->wr.opcode != IB_WR_SEND || (u32)ud->wr.num_sge > HCA_MAD_SEND_SGES || !ud->ah)
		return -EINVAL;

	guard(spinlock_irqsave)(&gsi->lock);

	/* A failed device accepts one MAD for each address handle. */
	if (hca_failed(gsi->fn)) {
		struct hca_ah *ah = container_of(ud->ah, struct hca_ah, ibah);

		if (ah->mad_dropped)
			return -EINVAL;
		ah->mad_dropped = true;
	}

	wr = hca_gsi_wr_get(&gsi->free_sends, ud->wr.wr_cqe);
	if (!wr)
		return -ENOMEM;

	send = container_of(wr, struct hca_gsi_send, wr);
	send->ah = ud->ah;
	send->remote_qpn = ud->remote_qpn;
	send->remote_qkey = ud->remote_qkey;
	send->flags = ud->wr.send_flags;
	send->num_sge = ud->wr.num_sge;
	memcpy(send->sges, ud->wr.sg_list, send->num_sge * sizeof(*send->sges));
	return hca_gsi_post_new(gsi, wr);
}

/**
 * hca_gsi_post_send() - implement the post_send verb for QP 1
 * @fn: the function
 * @wr: a chain of requests for which hca_gsi_takes() is true
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * Context: Any context. This calls the driver's post_send verb, so the caller holds
 * no lock of the QP.
 * Return: 0; -EINVAL for a request that QP 1 does not take; -ENOMEM if the queue is
 * full; or an error of the driver's verb.
 */
int hca_gsi_post_send(struct hca_function *fn, const struct ib_send_wr *wr,
		      const struct ib_send_wr **bad_wr)
{
	for (; wr; wr = wr->next) {
		int err = hca_gsi_post_one_send(fn->gsi, ud_wr(wr));

		if (err) {
			*bad_wr = wr;
			return err;
		}
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_post_send);

static int hca_gsi_post_one_recv(struct hca_gsi *gsi, const struct ib_recv_wr *recv)
{
	struct hca_gsi_wr *wr;

	if (recv->num_sge != 1)
		return -EINVAL;

	guard(spinlock_irqsave)(&gsi->lock);

	wr = hca_gsi_wr_get(&gsi->free_recvs, recv->wr_cqe);
	if (!wr)
		return -ENOMEM;

	container_of(wr, struct hca_gsi_recv, wr)->sge = *recv->sg_list;
	gsi->started = true;
	return hca_gsi_post_new(gsi, wr);
}

/**
 * hca_gsi_post_recv() - implement the post_recv verb for QP 1
 * @fn: the function
 * @wr: a chain of requests for which hca_gsi_takes() is true
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * Context: Any context. This calls the driver's post_recv verb, so the caller holds
 * no lock of the QP.
 * Return: 0; -EINVAL unless each request has one SGE; -ENOMEM if the queue is full;
 * or an error of the driver's verb.
 */
int hca_gsi_post_recv(struct hca_function *fn, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad_wr)
{
	for (; wr; wr = wr->next) {
		int err = hca_gsi_post_one_recv(fn->gsi, wr);

		if (err) {
			*bad_wr = wr;
			return err;
		}
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_post_recv);
