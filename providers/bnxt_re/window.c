// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Allocates and frees memory windows, and binds those of type 1. */
#include <stdlib.h>

#include "added.h"

/**
 * hca_alloc_mw() - the alloc_mw verb
 * @pd: the window's PD
 * @type: its type
 *
 * Context: Any thread.
 * Return: The window, or NULL with errno set.
 */
struct ibv_mw *hca_alloc_mw(struct ibv_pd *pd, enum ibv_mw_type type)
{
	struct ib_uverbs_alloc_mw_resp reply = {};
	struct ibv_alloc_mw request = {};
	struct ibv_mw *mw;
	int err;

	mw = calloc(1, sizeof(*mw));
	if (!mw)
		return NULL;

	err = ibv_cmd_alloc_mw(pd, type, mw, &request, sizeof(request), &reply, sizeof(reply));
	if (err)
		goto err_free;

	/* No other key of a program's can be invalidated by a peer. */
	if (type == IBV_MW_TYPE_2)
		__atomic_store_n(&hca_watches_cqes, true, __ATOMIC_RELAXED);
	return mw;

err_free:
	free(mw);
	errno = err;
	return NULL;
}

/**
 * hca_dealloc_mw() - the dealloc_mw verb
 * @mw: the window
 *
 * Context: Any thread.
 * Return: 0 or a positive errno.
 */
int hca_dealloc_mw(struct ibv_mw *mw)
{
	int err;

	err = ibv_cmd_dealloc_mw(mw);
	if (!err)
		free(mw);
	return err;
}

/**
 * hca_bind_mw() - the bind_mw verb
 * @ibqp: the QP that carries the request
 * @mw: a window of type 1, which gets its next key if the request is posted
 * @mw_bind: the request
 *
 * Context: Any thread. Takes and releases the SQ's lock.
 * Return: 0 or a positive errno.
 */
int hca_bind_mw(struct ibv_qp *ibqp, struct ibv_mw *mw, struct ibv_mw_bind *mw_bind)
{
	const struct ibv_send_wr wr = {
		.wr_id = mw_bind->wr_id,
		.opcode = IBV_WR_BIND_MW,
		.send_flags = mw_bind->send_flags,
		.bind_mw = { mw, ibv_inc_rkey(mw->rkey), mw_bind->bind_info },
	};
	int err;

	err = hca_post_local(ibqp, &wr);
	if (!err)
		mw->rkey = wr.bind_mw.rkey;
	return err;
}
