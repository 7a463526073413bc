// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The table in which a kernel CQ finds the QP that an entry names. The adapter would copy a
 * pointer just as well as a handle, but a garbled or late entry must not be followed.
 */

#include <linux/hash.h>
#include <linux/rhashtable.h>

#include <libhca/moderation.h>

#include "verbs/cq_members.h"

/* The driver chooses the handles, so a random odd multiplier spreads them well enough. */
static inline u32 bnxt_re_handle_hash(const void *handle, u32 length, u32 seed)
{
	return hash_64(*(const u64 *)handle * (seed | 1), 32);
}

/* The default comparison would call memcmp(). */
static inline int bnxt_re_handle_differs(struct rhashtable_compare_arg *arg, const void *obj)
{
	const struct bnxt_re_cq_member *member = obj;

	return member->handle != *(const u64 *)arg->key;
}

static const struct rhashtable_params bnxt_re_members_params = {
	.head_offset = offsetof(struct bnxt_re_cq_member, node),
	.key_offset = offsetof(struct bnxt_re_cq_member, handle),
	.key_len = sizeof_field(struct bnxt_re_cq_member, handle),
	.hashfn = bnxt_re_handle_hash,
	.obj_cmpfn = bnxt_re_handle_differs,
};

/**
 * bnxt_re_cq_members_init() - give a kernel CQ an empty table
 * @cq: the CQ
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_cq_members_init(struct bnxt_re_cq *cq)
{
	return rhashtable_init(&cq->members, &bnxt_re_members_params);
}

/**
 * bnxt_re_cq_members_exit() - undo bnxt_re_cq_members_init()
 * @cq: the CQ, which all QPs have left
 *
 * Context: May sleep.
 */
void bnxt_re_cq_members_exit(struct bnxt_re_cq *cq)
{
	rhashtable_destroy(&cq->members);
}

static int bnxt_re_cq_join(struct ib_cq *ibcq, struct bnxt_re_cq_member *member,
			   struct bnxt_re_qp *qp)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);
	int err;

	err = hca_moderation_join(&cq->sw);
	if (err)
		return err;

	member->handle = qp->handle;
	member->qp = qp;
	err = rhashtable_insert_fast(&cq->members, &member->node, bnxt_re_members_params);
	if (err) {
		member->qp = NULL;
		hca_moderation_leave(&cq->sw);
	}
	return err;
}

static void bnxt_re_cq_leave(struct ib_cq *ibcq, struct bnxt_re_cq_member *member)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(ibcq);

	if (!member->qp)
		return;

	rhashtable_remove_fast(&cq->members, &member->node, bnxt_re_members_params);
	hca_moderation_leave(&cq->sw);
}

/**
 * bnxt_re_qp_join_cqs() - give a kernel QP its handle, and let polling find it by that
 * @qp: the QP
 *
 * No handle is used twice, so a late completion finds no QP.
 *
 * Context: May sleep.
 * Return: 0 or an errno. Either way, the caller ends with bnxt_re_qp_leave_cqs().
 */
int bnxt_re_qp_join_cqs(struct bnxt_re_qp *qp)
{
	struct ib_qp *ibqp = &qp->ibqp;
	int err;

	qp->handle = atomic_long_inc_return(&to_bnxt_re_dev(ibqp->device)->handles);

	err = bnxt_re_cq_join(ibqp->send_cq, &qp->sq.member, qp);
	if (err || ibqp->recv_cq == ibqp->send_cq)
		return err;

	return bnxt_re_cq_join(ibqp->recv_cq, &qp->rq.member, qp);
}

/**
 * bnxt_re_qp_leave_cqs() - undo as much of bnxt_re_qp_join_cqs() as has been done
 * @qp: the QP, or a user's, which has joined none
 *
 * A poll that is under way may still use the QP. The caller therefore purges both CQs,
 * under their locks, before the QP is freed.
 *
 * Context: May sleep.
 */
void bnxt_re_qp_leave_cqs(struct bnxt_re_qp *qp)
{
	bnxt_re_cq_leave(qp->ibqp.send_cq, &qp->sq.member);
	bnxt_re_cq_leave(qp->ibqp.recv_cq, &qp->rq.member);
}

/**
 * bnxt_re_cq_find_qp() - look up the QP that an entry names, and remember it for the next
 * @cq: a kernel CQ
 * @handle: the entry's handle
 *
 * Context: The caller holds the CQ's lock.
 * Return: The QP, or NULL if the entry has been purged or is garbled.
 */
struct bnxt_re_qp *bnxt_re_cq_find_qp(struct bnxt_re_cq *cq, u64 handle)
{
	struct bnxt_re_cq_member *member;

	lockdep_assert_held(&cq->sw.lock);

	member = rhashtable_lookup_fast(&cq->members, &handle, bnxt_re_members_params);
	cq->last_handle = handle;
	cq->last_qp = member ? member->qp : NULL;
	return cq->last_qp;
}
