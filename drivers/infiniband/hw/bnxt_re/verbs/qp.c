// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Creating and destroying queue pairs. */

#include <libhca/gsi.h>

#include "adapter/object.h"
#include "verbs/cq_members.h"
#include "verbs/flush.h"
#include "verbs/gid_rescan.h"
#include "verbs/pd.h"
#include "verbs/qp.h"
#include "verbs/qp_debugfs.h"
#include "verbs/qp_rings.h"
#include "verbs/qp_user.h"
#include "verbs/srq.h"

#define BNXT_RE_DATAGRAM_OPCODES (BIT_ULL(IB_WR_SEND) | BIT_ULL(IB_WR_SEND_WITH_IMM))
#define BNXT_RE_RC_OPCODES							\
	(BNXT_RE_DATAGRAM_OPCODES | BIT_ULL(IB_WR_SEND_WITH_INV) |		\
	 BIT_ULL(IB_WR_RDMA_WRITE) | BIT_ULL(IB_WR_RDMA_WRITE_WITH_IMM) |	\
	 BIT_ULL(IB_WR_RDMA_READ) | BIT_ULL(IB_WR_LOCAL_INV) | BIT_ULL(IB_WR_REG_MR))
#define BNXT_RE_ATOMIC_OPCODES \
	(BIT_ULL(IB_WR_ATOMIC_CMP_AND_SWP) | BIT_ULL(IB_WR_ATOMIC_FETCH_AND_ADD))

static bool bnxt_re_qp_type_is_supported(enum ib_qp_type type, bool is_user)
{
	switch (type) {
	case IB_QPT_RC:
	case IB_QPT_UD:
		return true;
	case IB_QPT_GSI:
		return !is_user;
	case IB_QPT_RAW_PACKET:
		return is_user;
	default:
		return false;
	}
}

static int bnxt_re_qp_check(struct bnxt_re_dev *dev, const struct ib_qp_init_attr *init_attr,
			    bool is_user)
{
	const struct ib_qp_cap *cap = &init_attr->cap;
	const struct bnxt_re_caps *caps = &dev->caps;

	if (init_attr->create_flags || !bnxt_re_qp_type_is_supported(init_attr->qp_type, is_user))
		return -EOPNOTSUPP;
	if (!init_attr->send_cq || !init_attr->recv_cq)
		return -EINVAL;
	if (cap->max_send_wr > caps->qp_depth || cap->max_send_sge > caps->qp_sges ||
	    cap->max_inline_data > caps->qp_sges * BNXT_RE_SLOT)
		return -EINVAL;
	if (!init_attr->srq &&
	    (cap->max_recv_wr > caps->qp_depth || cap->max_recv_sge > caps->qp_sges))
		return -EINVAL;
	return 0;
}

static enum bnxt_re_psn_table bnxt_re_rc_psn_table(const struct bnxt_re_dev *dev)
{
	if (dev->caps.msn_table)
		return BNXT_RE_MSN_TABLE;
	if (dev->gen == BNXT_RE_P4)
		return BNXT_RE_SHORT_PSN_TABLE;
	return BNXT_RE_LONG_PSN_TABLE;
}

static void bnxt_re_qp_set_type(struct bnxt_re_qp *qp, enum ib_qp_type type)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);

	if (type == IB_QPT_RC) {
		qp->type = BNXT_RE_QPT_RC;
		qp->opcodes = BNXT_RE_RC_OPCODES;
		if (dev->caps.atomics)
			qp->opcodes |= BNXT_RE_ATOMIC_OPCODES;
		qp->psn_table = bnxt_re_rc_psn_table(dev);
	} else if (type == IB_QPT_UD) {
		qp->type = BNXT_RE_QPT_UD;
		qp->opcodes = BNXT_RE_DATAGRAM_OPCODES;
	} else if (type == IB_QPT_RAW_PACKET) {
		qp->type = BNXT_RE_QPT_ETHERNET;
	} else if (qp->is_p4) {
		qp->type = BNXT_RE_QPT_RAW_GSI;
		qp->opcodes = BIT_ULL(IB_WR_SEND);
	} else {
		qp->type = BNXT_RE_QPT_GSI;
		qp->opcodes = BNXT_RE_DATAGRAM_OPCODES;
	}
	qp->hw.qp_type = qp->type;
}

/* This cannot fail. After it, bnxt_re_qp_free() can undo as much as has been done. */
static void bnxt_re_qp_init(struct bnxt_re_qp *qp, const struct ib_qp_init_attr *init_attr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);

	qp->is_p4 = dev->gen == BNXT_RE_P4;
	qp->sq.is_gsi = init_attr->qp_type == IB_QPT_GSI;
	qp->rq.is_gsi = qp->sq.is_gsi;
	qp->attr.cap = init_attr->cap;
	qp->sq.signal_all = init_attr->sq_sig_type == IB_SIGNAL_ALL_WR;
	bnxt_re_qp_set_type(qp, init_attr->qp_type);

	mutex_init(&qp->modify_lock);
	spin_lock_init(&qp->state_lock);
	spin_lock_init(&qp->sq.lock);
	spin_lock_init(&qp->rq.lock);
	INIT_WORK(&qp->error_work, bnxt_re_qp_error_work);
	if (qp->is_p4)
		dev->p4->qp_init(qp);
}

static u32 bnxt_re_qp_flags(struct bnxt_re_qp *qp)
{
	u32 flags = BNXT_RE_QP_DMA_LKEY;

	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return flags;

	if (qp->sq.signal_all)
		flags |= BNXT_RE_QP_SIGNAL_ALL;
	if (qp->ibqp.srq)
		flags |= BNXT_RE_QP_HAS_SRQ;
	if (qp->variable)
		flags |= BNXT_RE_QP_VARIABLE_WQES;
	if (to_bnxt_re_dev(qp->ibqp.device)->caps.traffic_stats)
		flags |= BNXT_RE_QP_TRAFFIC_STATS;
	return flags | BNXT_RE_QP_FAST_REG;
}

/* The adapter names the QP in its completions by @handle, and takes doorbells on @db_page. */
static int bnxt_re_qp_create_hw(struct bnxt_re_qp *qp, u64 handle, u32 db_page)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	struct ib_qp *ibqp = &qp->ibqp;
	struct bnxt_re_cmd_create_qp req = {
		.handle = cpu_to_le64(handle),
		.flags = cpu_to_le32(bnxt_re_qp_flags(qp)),
		.type = qp->type,
		.sq_levels = qp->sq.mem.table.levels,
		.rq_levels = qp->rq.mem.table.levels,
		.doorbell_page = cpu_to_le32(db_page),
		.sq_entries = cpu_to_le32(qp->sq.positions),
		.rq_entries = cpu_to_le32(qp->rq.positions),
		.sq_sges = cpu_to_le16(bnxt_re_sq_sges(qp)),
		.send_cq = cpu_to_le32(to_bnxt_re_cq(ibqp->send_cq)->source.hw.id),
		.recv_cq = cpu_to_le32(to_bnxt_re_cq(ibqp->recv_cq)->source.hw.id),
		.pd = cpu_to_le32(to_bnxt_re_pd(ibqp->pd)->id),
		.sq_table = cpu_to_le64(qp->sq.mem.root),
		.rq_table = cpu_to_le64(qp->rq.mem.root),
		.reads_in = cpu_to_le64(qp->reads_in.dma),
		.reads_out = cpu_to_le64(qp->reads_out.dma),
	};

	if (ibqp->srq)
		req.srq = cpu_to_le32(to_bnxt_re_srq(ibqp->srq)->source.hw.id);
	else
		req.rq_sges = cpu_to_le16(qp->rq.stride / BNXT_RE_SLOT - BNXT_RE_WQE_HEADER_SLOTS);

	/* The command for QP 1 of a P4 chip is the same without its last fields. */
	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return bnxt_re_object_create(dev, &qp->hw, BNXT_RE_OP_CREATE_QP1, &req,
					     offsetof(typeof(req), reads_in), HCA_CMD_SLEEP);
	return bnxt_re_create(dev, &qp->hw, BNXT_RE_OP_CREATE_QP, &req);
}

static int bnxt_re_create_kernel_qp(struct bnxt_re_qp *qp)
{
	int err;

	err = bnxt_re_qp_rings_alloc(qp, NULL);
	if (err)
		return err;

	err = bnxt_re_qp_join_cqs(qp);
	if (err)
		return err;

	return bnxt_re_qp_create_hw(qp, qp->handle, 0);
}

static int bnxt_re_create_user_qp(struct bnxt_re_qp *qp, struct ib_udata *udata)
{
	struct bnxt_re_user_qp_attr user = {};
	int db_page;
	int err;

	err = bnxt_re_qp_user_init(qp, &user, udata);
	if (err)
		return err;

	err = bnxt_re_qp_rings_alloc(qp, &user);
	if (err)
		return err;

	if (qp->dbr)
		db_page = qp->dbr->db_page;
	else
		db_page = bnxt_re_context_db_page(user.uctx);
	if (db_page < 0)
		return db_page;

	return bnxt_re_qp_create_hw(qp, user.req.qp_handle, db_page);
}

/* Lets events and debugfs find a QP that the firmware has created. */
static int bnxt_re_qp_publish(struct bnxt_re_qp *qp)
{
	qp->ibqp.qp_num = qp->hw.id;
	qp->sq.db = bnxt_re_db(BNXT_RE_DB_SQ, qp->hw.id);
	qp->sq.tally = bnxt_re_tally_seed(qp->sq.db);
	qp->rq.db = bnxt_re_db(BNXT_RE_DB_RQ, qp->hw.id);
	qp->rq.tally = bnxt_re_tally_seed(qp->rq.db);

	qp->obj = hca_obj_alloc_at(&to_bnxt_re_dev(qp->ibqp.device)->qps, qp, qp->hw.id);
	if (!qp->obj)
		return -ENOMEM;

	hca_obj_publish(qp->obj);
	bnxt_re_qp_debugfs_add(qp);
	return 0;
}

/* This comes before the destroy command, after which the QP's number may be another's. */
static void bnxt_re_qp_withdraw(struct bnxt_re_qp *qp)
{
	if (!qp->obj)
		return;

	bnxt_re_qp_debugfs_remove(qp);
	hca_obj_withdraw(qp->obj);
	hca_obj_free(&to_bnxt_re_dev(qp->ibqp.device)->qps, qp->obj, HCA_RELEASED);
}

/* Frees what the QP has on the host, with the hold that its last command has left. */
static void bnxt_re_qp_free(struct bnxt_re_qp *qp)
{
	bnxt_re_qp_leave_cqs(qp);
	bnxt_re_qp_set_state(qp, IB_QPS_RESET);
	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		bnxt_re_qp_p4_hooks(qp)->gsi_destroy(qp);
	cancel_work_sync(&qp->error_work);

	bnxt_re_pd_hold(qp->ibqp.pd, qp->hw.hold);
	bnxt_re_qp_user_exit(qp);
	bnxt_re_qp_rings_free(qp, qp->hw.hold);
}

static int bnxt_re_qp_respond(struct bnxt_re_qp *qp, struct ib_udata *udata)
{
	struct bnxt_re_qp_resp resp = { .qpid = qp->hw.id };

	return ib_respond_udata(udata, resp);
}

static int bnxt_re_qp_attach_gsi(struct bnxt_re_qp *qp, const struct ib_qp_cap *cap)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	int err;

	if (qp->is_p4) {
		err = dev->p4->gsi_create(qp);
		if (err)
			return err;
	}
	return hca_gsi_attach(dev->function, &qp->ibqp, cap);
}

/**
 * bnxt_re_create_qp() - the create_qp verb
 * @ibqp: the zeroed QP, with its device, PD, CQs and SRQ
 * @init_attr: what is asked for; its capacities become those that the QP has
 * @udata: the provider's request and response, or NULL for a kernel QP
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init_attr,
		      struct ib_udata *udata)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	int err;

	err = bnxt_re_qp_check(to_bnxt_re_dev(ibqp->device), init_attr, udata);
	if (err)
		return err;

	bnxt_re_qp_init(qp, init_attr);
	if (udata)
		err = bnxt_re_create_user_qp(qp, udata);
	else
		err = bnxt_re_create_kernel_qp(qp);
	if (err) {
		bnxt_re_qp_free(qp);
		return err;
	}

	err = bnxt_re_qp_publish(qp);
	if (err)
		goto err_destroy;

	if (udata)
		err = bnxt_re_qp_respond(qp, udata);
	else if (init_attr->qp_type == IB_QPT_GSI)
		err = bnxt_re_qp_attach_gsi(qp, &init_attr->cap);
	if (err)
		goto err_destroy;

	init_attr->cap = qp->attr.cap;
	return 0;

err_destroy:
	bnxt_re_destroy_qp(ibqp, NULL);
	return err;
}

/**
 * bnxt_re_destroy_qp() - the destroy_qp verb
 * @ibqp: the QP
 * @udata: the provider's request and response, which have to be empty, or NULL
 *
 * The verb succeeds whatever the firmware does, because a kernel consumer could not try
 * again. Unless the firmware confirms DESTROY_QP, the QP stays there as an orphan
 * (adapter/orphan.c). The adapter may still use its rings, so those go to the
 * quarantine, and this device never reuses the number of its PD. The QP's own number
 * is the firmware's to reuse. Outstanding requests are dropped without a completion.
 * DESTROY_QP is the only command, so an orphan keeps the state that the QP was in.
 *
 * - If the firmware refuses, no retry is scheduled. The command is sent again when the
 *   orphans' worker next runs, or when the device is removed. That worker runs after
 *   a late reply to a create or destroy command, and for a destroy that was not sent.
 * - If it does not answer, the verb waits for the command timeout and a grace period.
 *   The device keeps running if the firmware answers a ping meanwhile. The orphan then
 *   lasts until a late reply or the device's removal. Otherwise the device fails.
 * - If the device has failed, no command is sent. The memory is freed once the adapter
 *   is fenced, which is at once if it has been fenced already.
 *
 * Context: May sleep.
 * Return: 0, or an errno for a @udata that is not empty.
 */
int bnxt_re_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibqp->device);
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	if (ibqp->qp_type == IB_QPT_GSI)
		hca_gsi_detach(dev->function);
	bnxt_re_qp_withdraw(qp);
	if (qp->is_p4)
		dev->p4->qp_exit(qp);

	bnxt_re_destroy(dev, &qp->hw);
	bnxt_re_qp_free(qp);
	bnxt_re_gid_released(dev, ibqp->av_sgid_attr);
	return 0;
}

const struct ib_device_ops bnxt_re_qp_ops = {
	.create_qp = bnxt_re_create_qp,
	.destroy_qp = bnxt_re_destroy_qp,
	INIT_RDMA_OBJ_SIZE(ib_qp, bnxt_re_qp, ibqp),
};
