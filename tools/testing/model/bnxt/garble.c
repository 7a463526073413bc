// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Events, replies and completions that nothing has caused. */
#include "bnxt.h"
#include "garble.h"

#define ENTRY_FUNCTION	0x3a
#define ENTRY_TYPE	GENMASK(5, 0)
#define PHASE		BIT(0)
/* No driver sets this bit in the cookie of a command. */
#define COOKIE_UNUSED	BIT(14)

static struct cmd_reply random_event(void)
{
	struct cmd_reply event = { .type = ENTRY_ROCE };

	event.status = garble_number();
	event.cookie = garble_number();
	event.id = garble_id(&qps);
	event.op = garble_number();
	event.responder_cause = garble_below(2) ? garble_below(32) : garble_number();
	event.extra = garble_number();
	return event;
}

/* A QP that is reported has to stop, as the driver will assume. */
static void qp_error(void)
{
	struct cmd_reply event = random_event();
	struct qp *qp = obj_find(&qps, event.id);

	event.op = EVENT_QP_ERROR;
	if (qp)
		qp_enter_error(qp, CAUSE_NONE);
	cmdq_post(event);
}

static void cq_error(void)
{
	struct cmd_reply event = random_event();

	event.op = EVENT_CQ_ERROR;
	event.id = garble_id(&cqs);
	cmdq_post(event);
}

/* It carries the cookie of a command that may be running, and must not end that. */
static void unknown_event(void)
{
	struct cmd_reply event = random_event();

	event.cookie = garble_answered + 1;
	if (garble_below(2))
		event.op |= EVENT_QP_ERROR + 2;
	else
		event.type = garble_below(8) ? garble_below(ENTRY_ROCE - 1) + 1 : ENTRY_FUNCTION;
	cmdq_post(event);
}

/*
 * A second one, or one to no command: no driver could tell a false first one. Some
 * cookies differ from that of a running command only in COOKIE_UNUSED.
 */
static void reply(void)
{
	struct cmd_reply event = random_event();

	event.op %= EVENT_QP_ERROR;
	if (garble_below(2))
		event.cookie = garble_answered;
	else if (garble_below(2))
		event.cookie = (garble_answered + 1) | COOKIE_UNUSED;
	else
		event.cookie |= COOKIE_UNUSED;
	cmdq_post(event);
}

/* With the source's own type it has the toggle that the driver must echo. */
static void notification(void)
{
	struct srq *srq = garble_below(2) ? garble_object(&srqs) : NULL;
	struct cq *cq = garble_object(&cqs);
	u16 own = srq ? ENTRY_SRQ : ENTRY_CQ, type = garble_number();
	struct notifier *n;

	if (!cq)
		return;
	n = srq ? &srq->notifier : &cq->notifier;
	if (n->enabled && garble_below(2))
		notifier_raise(n, own | (type & ENTRY_SRQ_LOW_WATER));
	else if ((type & ENTRY_TYPE) != own && garble_below(2))
		ring_announce(n->ring, type, n->handle);
	else
		ring_announce(n->ring, own, garble_number() | BIT(30));
}

static void event(void)
{
	static void (*const kinds[])(void) = {
		qp_error, cq_error, unknown_event, reply, notification, notification,
	};

	kinds[garble_below(ARRAY_SIZE(kinds))]();
}

static u64 random_handle(const struct qp *usual)
{
	const struct qp *other = garble_object(&qps);

	if (garble_below(4))
		return usual->handle;
	return garble_below(2) && other->core.qpn != GSI_QPN ? other->handle : garble_number();
}

static enum cqe_type random_type(const struct qp *qp, bool send)
{
	if (!garble_below(6))
		return garble_below(CQE_LAST_OF_RING + 1);
	if (send)
		return CQE_SEND;
	return qp->type == QP_RC ? CQE_RC : CQE_UD;
}

static bool completion(void)
{
	const struct qp *qp = garble_object(&qps), *gsi = obj_find(&qps, GSI_QPN);
	bool send = garble_below(2);
	enum cqe_type type;
	struct cqe cqe;
	struct cq *cq;

	if (!qp || qp->page || (gsi && qp->recv_cq == gsi->recv_cq))
		return false;
	cq = send ? qp->send_cq : qp->recv_cq;
	if (cq->queue.produced - cq->queue.consumed > cq->queue.size * 3 / 4)
		return false;

	for (size_t i = 0; i < sizeof(cqe); i++)
		((u8 *)&cqe)[i] = garble_number();
	cqe.type &= ~(CQE_TYPE | PHASE);
	cqe.status = garble_below(12) ? 0 : garble_number();
	cqe.tag = garble_below(4) ? garble_below(3) : garble_number();
	type = random_type(qp, send);
	if (type >= CQE_RC && type <= CQE_RAW) {
		cqe.recv.handle = random_handle(qp);
	} else {
		cqe.send.handle = random_handle(qp);
		cqe.send.sq_index = garble_number();
	}
	cq_post(cq, type, &cqe, garble_below(2));
	return true;
}

static void __constructor register_garbler(void)
{
	static struct garbler garbler = { 0x14e4, function_started, event, completion, NULL };

	garbler_register(&garbler);
}
