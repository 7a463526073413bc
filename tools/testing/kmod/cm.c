// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* rdma_cm: the driver's own connection manager on iWARP, its GSI QP on RoCE. */
#include <rdma/ib_cm.h>

#include "kt.h"

static const void *some_data(struct kt *t)
{
	return kt_bytes(kt_local(t, KT_PRIVATE_LEN));
}

static void carried(struct kt *t, struct kt_cm *cm, const void *data)
{
	kt_equal(t, cm->private_len, KT_PRIVATE_LEN);
	kt_ok(t, memcmp(cm->private_data, data, KT_PRIVATE_LEN));
}

static void private_data(struct kt *t)
{
	const void *request = some_data(t), *answer = some_data(t);
	struct kt_cm *passive = kt_cm_expect(t);
	struct kt_pair p;

	p.a = kt_cm_dial(t, kt_qp_attr(t), request);
	kt_cm_wait(t, passive, BIT(RDMA_CM_EVENT_CONNECT_REQUEST));
	carried(t, passive, request);
	p.b = kt_cm_accept(t, passive, kt_qp_attr(t), answer);
	kt_cm_wait(t, p.a->cm, BIT(RDMA_CM_EVENT_ESTABLISHED));
	carried(t, p.a->cm, answer);
	kt_exchange(t, p);
}

static void ipv6(struct kt *t)
{
	kt_use_ipv6(t);
	private_data(t);
}

static void connects(struct kt *t)
{
	t->use_cm = true;
	kt_exchange(t, kt_pair(t));
}

static void reject(struct kt *t)
{
	struct kt_cm *passive = kt_cm_expect(t);
	struct kt_qp *qp = kt_cm_dial(t, kt_qp_attr(t), NULL);
	const void *why = some_data(t);

	kt_cm_wait(t, passive, BIT(RDMA_CM_EVENT_CONNECT_REQUEST));
	kt_ok(t, rdma_reject(passive->id, why, KT_PRIVATE_LEN,
			     IB_CM_REJ_CONSUMER_DEFINED));
	kt_cm_wait(t, qp->cm, BIT(RDMA_CM_EVENT_REJECTED));
	carried(t, qp->cm, why);
	connects(t);
}

static void turned_away(struct kt *t, struct kt_qp *qp)
{
	kt_cm_wait(t, qp->cm, BIT(RDMA_CM_EVENT_REJECTED) |
		   BIT(RDMA_CM_EVENT_CONNECT_ERROR));
}

/* The listener's handler returns an error, since nobody expects a request. */
static void handler_refuses(struct kt *t)
{
	kt_cm_listen(t);
	turned_away(t, kt_cm_dial(t, kt_qp_attr(t), NULL));
	connects(t);
}

static void passive_side_goes(struct kt *t)
{
	struct kt_cm *passive = kt_cm_expect(t);
	struct kt_qp *qp = kt_cm_dial(t, kt_qp_attr(t), NULL);

	kt_cm_wait(t, passive, BIT(RDMA_CM_EVENT_CONNECT_REQUEST));
	kt_release(t, KT_OWN_CM, passive);
	turned_away(t, qp);
	connects(t);
}

/* Both sides hear of it, and get their receives back. */
static void disconnect_from(struct kt *t, bool active)
{
	struct kt_buf buf = kt_local(t, 64);
	struct kt_pair p;

	t->use_cm = true;
	p = kt_pair(t);
	kt_exchange(t, p);
	if (!active)
		swap(p.a, p.b);
	kt_recv(t, p.a, 1, buf);
	kt_recv(t, p.b, 2, buf);

	kt_ok(t, rdma_disconnect(p.a->cm->id));
	kt_cm_wait(t, p.b->cm, BIT(RDMA_CM_EVENT_DISCONNECTED));
	kt_ok(t, rdma_disconnect(p.b->cm->id));
	kt_cm_wait(t, p.a->cm, BIT(RDMA_CM_EVENT_DISCONNECTED));
	kt_flushed(t, p.a, p.a->rcq, 1);
	kt_flushed(t, p.b, p.b->rcq, 2);
}

static void active_disconnects(struct kt *t)
{
	disconnect_from(t, true);
}

static void passive_disconnects(struct kt *t)
{
	disconnect_from(t, false);
}

const struct kt_case kt_cm_cases[] = {
	{ "private_data", private_data },
	{ "ipv6", ipv6, KT_CM_IPV6 },
	{ "reject", reject },
	{ "handler_refuses", handler_refuses },
	{ "passive_side_goes", passive_side_goes },
	{ "active_disconnects", active_disconnects },
	{ "passive_disconnects", passive_disconnects },
	{}
};
