// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Events, replies and completions that nothing has caused. */
#include "erdma.h"
#include "garble.h"

#define CQN_MASK	GENMASK(19, 0)
#define LAST_OPCODE	18

/* Every type but one names a QP, which then has to stop as the driver will assume. */
static void async_event(void)
{
	u8 type = garble_below(2) ? EVENT_CQ_ERROR : garble_number();
	u32 id = garble_id(type == EVENT_CQ_ERROR ? &erdma_cqs : &erdma_qps);
	struct erdma_qp *qp = obj_find(&erdma_qps, id);

	if (qp && type != EVENT_CQ_ERROR)
		erdma_qp_stop(qp);
	erdma_async_event(type, id);
}

/* Arms must count a CQ's events, the needless ones too. */
static void completion_event(void)
{
	u32 cqn = garble_id(&erdma_cqs) & CQN_MASK;
	struct erdma_cq *cq = obj_find(&erdma_cqs, cqn);
	struct erdma_eq *eq = cq ? cq->eq : garble_object(&erdma_eqs);

	if (cq) {
		cq->armed = false;
		cq->events++;
	}
	if (eq)
		erdma_completion_event(eq, cqn, garble_number());
}

static struct erdma_completion random_entry(void)
{
	struct erdma_completion entry = {
		.queue = (u8)garble_number(),
		.opcode = garble_below(2) ? garble_below(LAST_OPCODE + 1) : garble_number(),
		.syndrome = garble_below(12) ? 0 : garble_number(),
		.index = garble_number(),
		.solicited = garble_below(2),
	};

	for (size_t i = 0; i < ARRAY_SIZE(entry.words); i++)
		entry.words[i] = garble_number();
	return entry;
}

/* A second one to the last command: no driver could tell a false first one. */
static void reply(void)
{
	struct erdma_completion entry = random_entry();

	entry.index = garble_answered;
	erdma_cq_push(&erdma_command_cq, &entry);
}

static void event(void)
{
	static void (*const kinds[])(void) = { async_event, completion_event, reply };

	kinds[garble_below(ARRAY_SIZE(kinds))]();
}

static bool completion(void)
{
	struct erdma_completion entry = random_entry();
	struct erdma_qp *qp = garble_object(&erdma_qps);
	bool send = garble_below(2);
	struct erdma_work_queue *wq;

	if (!qp || !qp->in_kernel || (erdma_is_roce() && qp->rdma.qpn == ERDMA_GSI_QPN))
		return false;
	wq = send ? &qp->sq : &qp->rq;
	entry.words[0] = garble_below(4) ? qp->rdma.qpn : garble_id(&erdma_qps);
	if (garble_below(4))
		entry.queue = send ? QUEUE_SEND : QUEUE_RECEIVE;
	if (garble_below(2))
		entry.index = garble_below(wq->rung + 2);
	erdma_cq_push(wq->cq, &entry);
	return true;
}

static void __constructor register_garbler(void)
{
	static struct garbler garbler = { 0x1ded, erdma_running, event, completion, NULL };

	garbler_register(&garbler);
}
