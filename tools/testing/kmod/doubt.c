// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Objects whose command a script delays or refuses. doubt/open makes all that
 * the other steps need, so the first command of each is the one in question.
 * A step that creates something prints "result ERRNO" for the script to judge.
 * step/close ends the suite.
 */
#include "kt.h"

struct doubt {
	struct ib_cq *cq;
	struct rdma_ah_attr path;
	struct ib_pd *ah_pd;
	struct ib_ah *ah;
};

/* Too many PDs for the fixture to own one by one. */
struct pd_hoard {
	unsigned int count;
	struct ib_pd *pds[];
};

static void open_doubt(struct kt *t)
{
	struct doubt *d = kt_alloc(t, sizeof(*d));

	kt_assert(t, !t->shared);
	d->cq = kt_cq(t, KT_CQ_DEPTH);
	d->path = kt_path(t);
	d->ah_pd = kt_pd(t, 0);
	d->ah = kt_own_ah(t, rdma_create_ah(d->ah_pd, &d->path,
					    RDMA_CREATE_AH_SLEEPABLE));
	t->shared = d;
	t->keep = true;
}

static struct doubt *opened(struct kt *t)
{
	if (!t->shared)
		kt_fail(t, "doubt/open comes first");
	return t->shared;
}

/* An object that was made after all goes again. */
static void report(struct kt *t, enum kt_kind kind, void *object)
{
	kt_print(t->log, "result %d\n", -PTR_ERR_OR_ZERO(object));
	if (!IS_ERR(object))
		kt_release(t, kind, object);
}

static void create_cq(struct kt *t)
{
	report(t, KT_OWN_CQ, kt_try_cq(t, 16, 0));
}

static void create_qp(struct kt *t)
{
	struct ib_qp_init_attr attr = kt_qp_attr(t);

	attr.send_cq = opened(t)->cq;
	attr.recv_cq = attr.send_cq;
	report(t, KT_OWN_QP, kt_try_qp(t, attr, NULL));
}

static void create_srq(struct kt *t)
{
	report(t, KT_OWN_SRQ, kt_try_srq(t, 16, 1));
}

static void create_mr(struct kt *t)
{
	report(t, KT_OWN_MR, kt_try_mr(t, IB_MR_TYPE_MEM_REG, 4));
}

static void report_ah(struct kt *t, struct ib_ah *ah)
{
	if (!IS_ERR(ah))
		kt_own_ah(t, ah);
	report(t, KT_OWN_AH, ah);
}

static void create_ah(struct kt *t)
{
	report_ah(t, rdma_create_ah(t->pd, &opened(t)->path,
				    RDMA_CREATE_AH_SLEEPABLE));
}

/* The first handle keeps ib_core's entry of its source, even if that is deleted. */
static void ah_from_held_gid(struct kt *t)
{
	struct rdma_ah_attr path = opened(t)->path;

	path.grh.sgid_attr = opened(t)->ah->sgid_attr;
	report_ah(t, rdma_create_ah(t->pd, &path, RDMA_CREATE_AH_SLEEPABLE));
}

/*
 * Makes two address handles as a caller that cannot sleep. Once it has given up
 * on the second, the adapter is suspect, and at that moment it destroys the first.
 */
static void atomic_ahs(struct kt *t)
{
	struct rdma_ah_attr *path = &opened(t)->path;
	struct ib_ah *first, *second;
	int err;

	first = kt_ptr(t, rdma_create_ah(t->pd, path, 0));
	second = rdma_create_ah(t->pd, path, 0);
	err = rdma_destroy_ah_user(first, 0, NULL);
	report_ah(t, second);
	kt_ok(t, err);
}

static int release_pds(void *obj)
{
	struct pd_hoard *hoard = obj;

	while (hoard->count) {
		ib_dealloc_pd(hoard->pds[--hoard->count]);
		cond_resched();
	}
	return 0;
}

/* Takes every PD that the device has left, and returns how many that were. */
static unsigned int take_pds(struct kt *t, struct pd_hoard *hoard)
{
	unsigned int before = hoard->count;
	struct ib_pd *pd;

	while (!IS_ERR(pd = ib_alloc_pd(t->dev, 0))) {
		hoard->pds[hoard->count++] = pd;
		kt_assert(t, hoard->count < t->dev->attrs.max_pd);
		cond_resched();
	}
	kt_equal(t, PTR_ERR(pd), -ENOMEM);
	return hoard->count - before;
}

/*
 * The firmware refuses to destroy the address handle of doubt/open. With every
 * other PD taken, freeing that handle's PD must not make room for a new one.
 */
static void surviving_ah(struct kt *t)
{
	struct ib_pd *innocent = kt_pd(t, 0);
	struct doubt *d = opened(t);
	struct pd_hoard *hoard;

	t->keep = false;
	hoard = kt_alloc(t, struct_size(hoard, pds, t->dev->attrs.max_pd));
	kt_own(t, KT_OWN_PD, release_pds, hoard);
	take_pds(t, hoard);

	kt_note(t, "after freeing an empty PD");
	kt_release(t, KT_OWN_PD, innocent);
	kt_equal(t, take_pds(t, hoard), 1);

	kt_note(t, "after freeing the PD of the address handle");
	kt_release(t, KT_OWN_AH, d->ah);
	kt_release(t, KT_OWN_PD, d->ah_pd);
	kt_equal(t, take_pds(t, hoard), 0);
}

const struct kt_case kt_doubt_cases[] = {
	{ "open", open_doubt, KT_ROCE },
	{ "cq", create_cq, KT_ROCE },
	{ "qp", create_qp, KT_ROCE },
	{ "srq", create_srq, KT_ROCE | KT_SRQ },
	{ "mr", create_mr, KT_ROCE },
	{ "ah", create_ah, KT_ROCE },
	{ "ah_from_held_gid", ah_from_held_gid, KT_ROCE },
	{ "atomic_ahs", atomic_ahs, KT_ROCE },
	{ "surviving_ah", surviving_ah, KT_ROCE },
	{}
};
