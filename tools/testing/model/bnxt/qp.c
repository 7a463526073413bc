// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Queue pairs: creation, destruction and the error state. */
#include "bnxt.h"

static bool uses(const void *object, struct obj_ref other)
{
	const struct qp *qp = object;

	if (other.kind == &cqs)
		return other.id == obj_id(qp->send_cq) || other.id == obj_id(qp->recv_cq);
	if (other.kind == &srqs)
		return qp->srq && other.id == obj_id(qp->srq);
	return gid_is_source(other, &qp->core.path);
}

struct obj_kind qps = { .name = "qp", .uses = uses };

struct rdma_qp *qp_find(u32 qpn)
{
	struct qp *qp = obj_find(&qps, qpn);

	return qp ? &qp->core : NULL;
}

/* A program's bad WQE only earns it an error completion; the kernel's is a violation. */
bool qp_well_formed(const struct qp *qp, bool ok, const struct wqe *wqe, const char *flaw)
{
	expect(ok || !qp->is_kernel, "QP %u: a WQE of type %#x %s", qp->core.qpn, wqe->op, flaw);
	return ok;
}

static bool type_exists(const struct cmd_new_qp *cmd)
{
	if (cmd->head.op == CMD_NEW_RAW_QP1)
		return cmd->type == QP_RAW_QP1 && chip->generation == P4;
	return cmd->type == QP_RC || cmd->type == QP_UD || cmd->type == QP_RAW ||
	       (cmd->type == QP_GSI && chip->generation != P4);
}

static bool init_sq(struct qp *qp, const struct cmd_new_qp *cmd)
{
	bool variable = cmd->flags & QP_VARIABLE_WQES;
	struct queue *sq = &qp->sq;

	if (!expect(!variable || (chip->generation == P7 && !(cmd->sq_size % 256)),
		    "WQEs of variable size, in a ring of %u slots", cmd->sq_size) ||
	    !expect(cmd->sq_sges <= (variable ? VARIABLE_SGES : STATIC_SGES) ||
		    (cmd->page && cmd->sq_sges <= VARIABLE_SGES), "an SQ of %u SGEs", cmd->sq_sges))
		return false;
	return queue_init(sq, table_of_shape(cmd->sq_root, cmd->sq_shape), cmd->sq_size,
			  variable ? SLOT : STATIC_SLOTS * SLOT, "SQ") &&
	       table_check_queue(&sq->table, (u64)sq->size * sq->stride + psn_table_bytes(qp),
				 "SQ with its retransmission table");
}

static bool init_rq(struct qp *qp, const struct cmd_new_qp *cmd)
{
	if (cmd->flags & QP_USES_SRQ) {
		qp->srq = obj_use(&srqs, cmd->srq, "a QP");
		return qp->srq;
	}
	return expect(cmd->flags & QP_VARIABLE_WQES ? cmd->rq_sges <= VARIABLE_SGES :
						      cmd->rq_sges == STATIC_SGES,
		      "an RQ of %u SGEs", cmd->rq_sges) &&
	       expect(cmd->rq_size <= settings.qp_depth + 1, "an RQ of %u entries", cmd->rq_size) &&
	       queue_init(&qp->rq, table_of_shape(cmd->rq_root, cmd->rq_shape), cmd->rq_size,
			  (HEAD_SLOTS + cmd->rq_sges) * SLOT, "RQ");
}

/* Broadcom's README says that the firmware deals new QPs out to the ports in turn. */
static enum rdma_port next_lane(enum qp_type type)
{
	static unsigned int connected, others;

	return (type == QP_RC ? connected++ : others++) % RDMA_PORTS;
}

static bool init_qp(struct qp *qp, const struct cmd_new_qp *cmd)
{
	*qp = (struct qp){
		.core = { .type = cmd->type == QP_RC ? RDMA_QP_RC : RDMA_QP_UD, .pd = cmd->pd },
		.type = cmd->type,
		.flags = cmd->flags,
		.page = cmd->page,
		.is_kernel = !cmd->page,
		.lane = next_lane(cmd->type),
		.handle = cmd->handle,
		.send_cq = obj_use(&cqs, cmd->send_cq, "a QP"),
		.recv_cq = obj_use(&cqs, cmd->recv_cq, "a QP"),
		.reads_in_address = cmd->reads_in_address,
		.reads_out_address = cmd->reads_out_address,
		.attr.transport = { .sq_size = cmd->sq_size, .rq_size = cmd->rq_size,
				    .sq_sges = cmd->sq_sges, .rq_sges = cmd->rq_sges },
	};
	return expect(type_exists(cmd), "this chip has no QP of type %u", cmd->type) &&
	       expect(cmd->type != QP_RC || (cmd->reads_in_address && cmd->reads_out_address),
		      "an RC QP without memory for reads") &&
	       expect(settings.traffic_counts || !(cmd->flags & QP_COUNTS_TRAFFIC),
		      "traffic counters were not offered") &&
	       qp->send_cq && qp->recv_cq && doorbell_page_exists(cmd->page) &&
	       init_sq(qp, cmd) && init_rq(qp, cmd);
}

static void count_users(struct qp *qp, int change)
{
	qp->send_cq->users += change;
	qp->recv_cq->users += change;
	if (qp->srq)
		qp->srq->users += change;
}

int qp_new(const void *command, struct cmd_reply *reply)
{
	struct qp made, *qp;

	if (!init_qp(&made, command))
		return CMD_INVALID;
	if (made.type != QP_GSI && made.type != QP_RAW_QP1)
		qp = function_new_object(&qps, settings.max_qp + !!qp_find(1), sizeof(*qp));
	else
		qp = obj_new(&qps, 1, sizeof(*qp));
	if (!qp)
		return CMD_EXHAUSTED;
	*qp = made;
	qp->core.qpn = obj_id(qp);
	count_users(qp, 1);
	reply->id = obj_id(qp);
	return CMD_OK;
}

void qp_release(void *object)
{
	struct qp *qp = object;

	rdma_stop(&qp->core, false);
	push_forget(qp);
	shaper_release(qp);
	sniffer_forget(qp);
	count_users(qp, -1);
}

int qp_free(const void *command, struct cmd_reply *reply)
{
	struct qp *qp = obj_use(&qps, ((const struct cmd_object *)command)->id, "freeing");

	if (!qp)
		return CMD_INVALID;
	if (sniffer_forget(qp))
		expect(obj_struck(&mirror_vnics, MIRROR_VNIC), "freeing the QP behind the mirror");
	qp_release(qp);
	obj_free(qp);
	return CMD_OK;
}

static void post_last_entry(struct qp *qp, struct cq *cq)
{
	bool has_rq = cq == qp->recv_cq && !qp->srq;
	struct cqe cqe = {
		.send.handle = qp->handle,
		.send.sq_index = cq == qp->send_cq ? qp->completed % qp->sq.size : CQE_OTHER_CQ,
		.send.rq_index = has_rq ? qp->rq.consumed % qp->rq.size : CQE_OTHER_CQ,
	};

	cq_post(cq, CQE_LAST_OF_QP, &cqe, true);
}

/*
 * The adapter flushes nothing. It tells each CQ how far the QP came, and leaves
 * the rest to software. An error event with no cause means "last WQE reached".
 */
void qp_enter_error(struct qp *qp, enum responder_cause cause)
{
	struct cmd_reply event = { .op = EVENT_QP_ERROR, .id = qp->core.qpn };

	rdma_stop(&qp->core, false);
	if (qp->state == QP_ERROR)
		return;
	qp->state = QP_ERROR;
	post_last_entry(qp, qp->send_cq);
	if (qp->recv_cq != qp->send_cq)
		post_last_entry(qp, qp->recv_cq);

	if (cause) {
		event.responder_cause = cause;
		cmdq_post(event);
	}
	if (qp->srq) {
		event.responder_cause = CAUSE_NONE;
		cmdq_post(event);
	}
}

void qp_failed(struct rdma_qp *core, enum rdma_status why, bool reported)
{
	enum responder_cause cause = CAUSE_MEMORY;

	if (reported) {
		cause = CAUSE_NONE;
	} else if (why == RDMA_REMOTE_ACCESS) {
		unsigned int fault = (core->key_fault ?: RDMA_KEY_ACCESS) - RDMA_KEY_INVALID;

		cause = CAUSE_BAD_KEY + fault;
		error_counts[ERRORS_BAD_KEY + fault]++;
	} else if (why == RDMA_REMOTE_INVALID) {
		cause = CAUSE_OPCODE;
		error_counts[ERRORS_BAD_OPCODE]++;
	}
	qp_enter_error(to_qp(core), cause);
}
