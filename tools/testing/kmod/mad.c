// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What the MAD layer is told while a script stops QP 1, or the whole adapter.
 * The steps share a mailbox, from mad/open until step/close.
 */
#include "kt.h"

#define BATCH	8

static void open_mailbox(struct kt *t)
{
	kt_assert(t, !t->shared);
	t->shared = kt_mailbox(t);
	t->keep = true;
}

static struct kt_mailbox *opened(struct kt *t)
{
	if (!t->shared)
		kt_fail(t, "mad/open comes first");
	return t->shared;
}

static void post(struct kt *t)
{
	int i;

	for (i = 0; i < BATCH; i++)
		kt_mail(t, opened(t));
}

static void truthful(struct kt *t)
{
	kt_mail_truthful(t, opened(t));
}

static void delivered(struct kt *t)
{
	kt_mail_delivered(t, opened(t));
}

static bool port_is_down(struct kt *t)
{
	struct ib_port_attr attr;

	return ib_query_port(t->dev, KT_PORT, &attr) ||
	       attr.state == IB_PORT_DOWN;
}

/*
 * Sends a command to firmware that has died, and so fails the device. ib_cm
 * still needs address handles to end its connections; nobody else gets one.
 */
static void failed_device(struct kt *t)
{
	struct ib_pd *mad_pd = kt_mail_pd(opened(t));
	struct rdma_ah_attr path = kt_path(t);
	struct ib_ah *ah;

	/* A driver that recovers takes the device away after this step. */
	t->keep = false;
	kt_assert(t, IS_ERR(kt_try_cq(t, 16, 0)));
	kt_until(t, port_is_down(t));

	kt_own_ah(t, rdma_create_ah(mad_pd, &path, RDMA_CREATE_AH_SLEEPABLE));
	ah = rdma_create_ah(t->pd, &path, RDMA_CREATE_AH_SLEEPABLE);
	if (!IS_ERR(ah)) {
		kt_own_ah(t, ah);
		kt_fail(t, "a PD other than the MAD layer's got an address handle");
	}
}

const struct kt_case kt_mad_cases[] = {
	{ "open", open_mailbox, KT_ROCE },
	{ "post", post, KT_ROCE },
	{ "truthful", truthful, KT_ROCE },
	{ "delivered", delivered, KT_ROCE },
	{ "failed_device", failed_device, KT_ROCE },
	{}
};
