// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Making and ending queue pairs. */

#include <linux/debugfs.h>

#include "wq.h"

#define BNXT_RE_DATAGRAM_OPCODES (BIT_ULL(IB_WR_SEND) | BIT_ULL(IB_WR_SEND_WITH_IMM))
#define BNXT_RE_RC_OPCODES							\
	(BNXT_RE_DATAGRAM_OPCODES | BIT_ULL(IB_WR_SEND_WITH_INV) |		\
	 BIT_ULL(IB_WR_RDMA_WRITE) | BIT_ULL(IB_WR_RDMA_WRITE_WITH_IMM) |	\
	 BIT_ULL(IB_WR_RDMA_READ) | BIT_ULL(IB_WR_LOCAL_INV) | BIT_ULL(IB_WR_REG_MR))
#define BNXT_RE_ATOMIC_OPCODES \
	(BIT_ULL(IB_WR_ATOMIC_CMP_AND_SWP) | BIT_ULL(IB_WR_ATOMIC_FETCH_AND_ADD))

static u32 bnxt_re_wqe_size(u32 sges)
{
	return (BNXT_RE_WQE_HEADER_SLOTS + sges) * BNXT_RE_SLOT;
}

static int bnxt_re_qp_check(struct bnxt_re_dev *dev, const struct ib_qp_init_attr *init,
			    bool user)
{
	const struct bnxt_re_limits *limits = &dev->limits;
	const struct ib_qp_cap *cap = &init->cap;

	if (init->create_flags || (init->qp_type != IB_QPT_RC && init->qp_type != IB_QPT_UD &&
				   init->qp_type != (user ? IB_QPT_RAW_PACKET : IB_QPT_GSI)))
		return -EOPNOTSUPP;
	if (!init->send_cq || !init->recv_cq || cap->max_send_wr > limits->qp_depth ||
	    cap->max_send_sge > limits->qp_sges ||
	    cap->max_inline_data > limits->qp_sges * BNXT_RE_SLOT)
		return -EINVAL;
	if (!init->srq && (cap->max_recv_wr > limits->qp_depth ||
			   cap->max_recv_sge > limits->qp_sges))
		return -EINVAL;
	return 0;
}

static void bnxt_re_qp_set_type(struct bnxt_re_qp *qp, enum ib_qp_type type)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);

	qp->is_p4 = dev->gen == BNXT_RE_P4;
	if (type == IB_QPT_GSI && qp->is_p4) {
		qp->type = BNXT_RE_QPT_RAW_GSI;
		qp->opcodes = BIT_ULL(IB_WR_SEND);
	} else if (type == IB_QPT_RAW_PACKET) {
		qp->type = BNXT_RE_QPT_ETHERNET;
	} else if (type != IB_QPT_RC) {
		qp->type = type == IB_QPT_GSI ? BNXT_RE_QPT_GSI : BNXT_RE_QPT_UD;
		qp->opcodes = BNXT_RE_DATAGRAM_OPCODES;
	} else {
		qp->type = BNXT_RE_QPT_RC;
		qp->opcodes = BNXT_RE_RC_OPCODES |
			      (dev->limits.atomics ? BNXT_RE_ATOMIC_OPCODES : 0);
		qp->psn_table = dev->limits.msn_table ? BNXT_RE_MSN_TABLE :
				qp->is_p4 ? BNXT_RE_SHORT_PSN_TABLE :
					    BNXT_RE_LONG_PSN_TABLE;
	}
	qp->hw.qp_type = qp->type;
}

/* The provider sizes its rings by the same rules, and tells only this one's. */
static int bnxt_re_size_variable_sq(struct bnxt_re_qp *qp, struct ib_qp_cap *cap,
				    const struct bnxt_re_qp_req *req)
{
	u32 most = bnxt_re_wqe_size(to_bnxt_re_dev(qp->ibqp.device)->limits.qp_sges);
	u32 header = bnxt_re_wqe_size(0), size = bnxt_re_wqe_size(cap->max_send_sge);

	qp->sq.stride = BNXT_RE_SLOT;
	if (req) {
		qp->sq.positions = req->sq_slots;
		return req->sq_slots && req->sq_slots <= BNXT_RE_VARIABLE_MAX_SLOTS &&
		       IS_ALIGNED(req->sq_slots, BNXT_RE_VARIABLE_ALIGN) ? 0 : -EINVAL;
	}

	if (cap->max_inline_data) {
		size = min(ALIGN(max(size, header + cap->max_inline_data), header), most);
		cap->max_inline_data = size - header;
	}
	qp->sq.positions = ALIGN((cap->max_send_wr + 1) * size / BNXT_RE_SLOT,
				 BNXT_RE_VARIABLE_ALIGN);
	return 0;
}

static int bnxt_re_size_static_sq(struct bnxt_re_qp *qp, struct ib_qp_cap *cap,
				  struct bnxt_re_ucontext *uctx)
{
	u32 most = to_bnxt_re_dev(qp->ibqp.device)->limits.qp_depth;
	u32 unused = BNXT_RE_STATIC_RESERVE + 1;
	u32 room = BNXT_RE_STATIC_SGES * BNXT_RE_SLOT;

	if (cap->max_send_sge > BNXT_RE_STATIC_SGES || cap->max_inline_data > room ||
	    (!qp->ibqp.srq && cap->max_recv_sge > BNXT_RE_STATIC_SGES))
		return -EINVAL;

	qp->sq.stride = bnxt_re_wqe_size(BNXT_RE_STATIC_SGES);
	qp->sq.positions = bnxt_re_ring_entries(uctx, cap->max_send_wr + unused,
						most + unused);
	if (cap->max_inline_data)
		cap->max_inline_data = room;
	return 0;
}

static void bnxt_re_size_rq(struct bnxt_re_qp *qp, struct ib_qp_cap *cap,
			    struct bnxt_re_ucontext *uctx, bool exact)
{
	u32 most = to_bnxt_re_dev(qp->ibqp.device)->limits.qp_depth;

	if (qp->ibqp.srq) {
		cap->max_recv_wr = 0;
		cap->max_recv_sge = 0;
		return;
	}

	/* Even an empty receive has a scatter element. */
	if (!uctx && !cap->max_recv_sge)
		cap->max_recv_sge = 1;
	qp->rq.max_sge = cap->max_recv_sge;
	qp->rq.takes_short = qp->type != BNXT_RE_QPT_RAW_GSI;
	qp->rq.stride = bnxt_re_wqe_size(qp->variable ? cap->max_recv_sge :
							BNXT_RE_STATIC_SGES);
	qp->rq.positions = exact ? cap->max_recv_wr :
			   bnxt_re_ring_entries(uctx, cap->max_recv_wr + 1, most + 1);
}

/* The send ring and the table behind it. */
static size_t bnxt_re_sq_bytes(struct bnxt_re_qp *qp)
{
	size_t entries = qp->sq.positions;

	if (qp->psn_table == BNXT_RE_NO_TABLE)
		entries = 0;
	/* A message takes two slots at least. */
	if (qp->psn_table == BNXT_RE_MSN_TABLE)
		entries = roundup_pow_of_two(entries) >> qp->variable;
	qp->psns.size = entries * bnxt_re_sq_table_stride(qp);
	return qp->sq.positions * qp->sq.stride + qp->psns.size;
}

static int bnxt_re_wq_alloc(struct bnxt_re_qp *qp, struct bnxt_re_wq *wq, size_t bytes,
			    u32 max_wr, const struct bnxt_re_qp_order *order)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	int err;

	if (!bytes)
		return 0;
	if (order->attrs)
		return bnxt_re_qp_pin(qp, wq, bytes, order);

	err = bnxt_re_mem_alloc(dev, &wq->mem, bytes, BNXT_RE_LAYOUT_QUEUE);
	if (err)
		return err;

	bnxt_re_wq_seek(wq);
	return hca_wrlog_init(&wq->log, &qp->ibqp, max_wr);
}

static int bnxt_re_qp_alloc_rings(struct bnxt_re_qp *qp, struct ib_qp_cap *cap,
				  struct bnxt_re_ucontext *uctx,
				  const struct bnxt_re_qp_order *order)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	int err;

	qp->variable = uctx ? uctx->variable_wqes : dev->gen == BNXT_RE_P7;
	err = qp->variable ? bnxt_re_size_variable_sq(qp, cap, uctx ? &order->req : NULL) :
			     bnxt_re_size_static_sq(qp, cap, uctx);
	if (err)
		return err;
	bnxt_re_size_rq(qp, cap, uctx, order->exact);
	qp->sq.max_sge = cap->max_send_sge;
	qp->sq.takes_short = qp->type == BNXT_RE_QPT_RC && cap->max_send_sge;
	qp->max_inline = cap->max_inline_data;

	err = bnxt_re_wq_alloc(qp, &qp->sq, bnxt_re_sq_bytes(qp), cap->max_send_wr, order) ?:
	      bnxt_re_wq_alloc(qp, &qp->rq, qp->rq.positions * qp->rq.stride,
			       cap->max_recv_wr, order);
	if (err || qp->type != BNXT_RE_QPT_RC)
		return err;

	return hca_buf_alloc(dev->function, &qp->reads_out,
			     PAGE_ALIGN(BNXT_RE_READS_OUT_ENTRIES(dev->limits.reads_out) *
					BNXT_RE_READ_ENTRY)) ?:
	       hca_buf_alloc(dev->function, &qp->reads_in,
			     PAGE_ALIGN(BNXT_RE_READS_IN_ENTRIES(dev->limits.reads_in) *
					BNXT_RE_READ_ENTRY));
}

static u32 bnxt_re_qp_flags(struct bnxt_re_qp *qp)
{
	u32 flags = BNXT_RE_QP_DMA_LKEY;

	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return flags;

	if (qp->signal_all)
		flags |= BNXT_RE_QP_SIGNAL_ALL;
	if (qp->ibqp.srq)
		flags |= BNXT_RE_QP_HAS_SRQ;
	if (qp->variable)
		flags |= BNXT_RE_QP_VARIABLE_WQES;
	if (to_bnxt_re_dev(qp->ibqp.device)->limits.traffic_stats)
		flags |= BNXT_RE_QP_TRAFFIC_STATS;
	return flags | BNXT_RE_QP_FAST_REG;
}

static int bnxt_re_qp_announce(struct bnxt_re_qp *qp, u64 handle, int db_page)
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

	if (db_page < 0)
		return db_page;

	if (ibqp->srq)
		req.srq = cpu_to_le32(to_bnxt_re_srq(ibqp->srq)->source.hw.id);
	else
		req.rq_sges = cpu_to_le16(qp->rq.stride / BNXT_RE_SLOT -
					  BNXT_RE_WQE_HEADER_SLOTS);

	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return bnxt_re_object_create(dev, &qp->hw, BNXT_RE_OP_CREATE_QP1, &req,
					     offsetof(typeof(req), reads_in), HCA_CMD_SLEEP);
	return bnxt_re_create(dev, &qp->hw, CREATE_QP, &req);
}

/* A handle is never used twice, so a late completion finds no QP. */
static int bnxt_re_qp_join_cqs(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);

	qp->handle = atomic_long_inc_return(&dev->handles);
	return xa_err(xa_store(&to_bnxt_re_cq(qp->ibqp.send_cq)->qps, qp->handle, qp,
			       GFP_KERNEL)) ?:
	       xa_err(xa_store(&to_bnxt_re_cq(qp->ibqp.recv_cq)->qps, qp->handle, qp,
			       GFP_KERNEL));
}

static void bnxt_re_qp_free(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	hca_hold_t hold = qp->hw.hold;

	if (qp->handle) {
		xa_erase(&to_bnxt_re_cq(qp->ibqp.send_cq)->qps, qp->handle);
		xa_erase(&to_bnxt_re_cq(qp->ibqp.recv_cq)->qps, qp->handle);
	}
	bnxt_re_qp_enter(qp, IB_QPS_RESET);
	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		bnxt_re_p4_gsi_destroy(qp);
	cancel_work_sync(&qp->work);

	bnxt_re_pd_hold(qp->ibqp.pd, hold);
	bnxt_re_qp_end_order(qp);
	hca_buf_free(dev->function, &qp->reads_in, hold);
	hca_buf_free(dev->function, &qp->reads_out, hold);
	bnxt_re_mem_free(dev, &qp->rq.mem, hold);
	bnxt_re_mem_free(dev, &qp->sq.mem, hold);
	hca_wrlog_exit(&qp->rq.log);
	hca_wrlog_exit(&qp->sq.log);
}

int bnxt_re_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibqp->device);
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	int err = ib_no_udata_io(udata);

	if (err)
		return err;

	if (ibqp->qp_type == IB_QPT_GSI)
		hca_gsi_detach(dev->function);

	/* Once the command is out, the id may be another QP's. */
	debugfs_remove(qp->file);
	if (qp->obj) {
		hca_obj_withdraw(qp->obj);
		hca_obj_free(&dev->qps, qp->obj, HCA_RELEASED);
	}
	bnxt_re_p4_qp_exit(qp);
	bnxt_re_destroy(dev, &qp->hw);
	bnxt_re_qp_free(qp);
	return 0;
}

/* The adapter has made the QP. */
static int bnxt_re_qp_publish(struct bnxt_re_qp *qp, struct ib_udata *udata)
{
	struct bnxt_re_qp_resp resp = { .qpid = qp->hw.id };

	qp->ibqp.qp_num = qp->hw.id;
	qp->sq.db = bnxt_re_db(BNXT_RE_DB_SQ, qp->hw.id);
	qp->rq.db = bnxt_re_db(BNXT_RE_DB_RQ, qp->hw.id);
	qp->obj = hca_obj_alloc_at(&to_bnxt_re_dev(qp->ibqp.device)->qps, qp, qp->hw.id);
	if (!qp->obj)
		return -ENOMEM;
	hca_obj_publish(qp->obj);
	bnxt_re_debugfs_add_qp(qp);

	if (qp->type == BNXT_RE_QPT_RAW_GSI)
		return bnxt_re_p4_gsi_create(qp);
	return udata ? ib_respond_udata(udata, resp) : 0;
}

int bnxt_re_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init,
		      struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = bnxt_re_caller(udata);
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	struct bnxt_re_qp_order order = {};
	int err;

	err = bnxt_re_qp_check(to_bnxt_re_dev(ibqp->device), init, udata);
	if (err)
		return err;

	qp->attr.cap = init->cap;
	qp->signal_all = init->sq_sig_type == IB_SIGNAL_ALL_WR ? IB_SEND_SIGNALED : 0;
	bnxt_re_qp_set_type(qp, init->qp_type);
	bnxt_re_qp_state_init(qp);
	bnxt_re_p4_qp_init(qp);

	err = (udata ? bnxt_re_qp_take_order(qp, &order, &init->cap, udata) : 0) ?:
	      bnxt_re_qp_alloc_rings(qp, &qp->attr.cap, uctx, &order) ?:
	      (udata ? 0 : bnxt_re_qp_join_cqs(qp)) ?:
	      bnxt_re_qp_announce(qp, qp->handle ?: order.req.qp_handle,
				  qp->dbr ? qp->dbr->db_page : bnxt_re_user_db_page(uctx));
	if (err) {
		bnxt_re_qp_free(qp);
		return err;
	}

	err = bnxt_re_qp_publish(qp, udata);
	if (!err && init->qp_type == IB_QPT_GSI)
		err = hca_gsi_attach(to_bnxt_re_dev(ibqp->device)->function, ibqp, &init->cap);
	if (err)
		bnxt_re_destroy_qp(ibqp, NULL);
	else
		init->cap = qp->attr.cap;
	return err;
}

const struct ib_device_ops bnxt_re_qp_ops = {
	.create_qp = bnxt_re_create_qp,
	.modify_qp = bnxt_re_modify_qp,
	.query_qp = bnxt_re_query_qp,
	.destroy_qp = bnxt_re_destroy_qp,
	.post_send = bnxt_re_post_send,
	.post_recv = bnxt_re_post_recv,
	INIT_RDMA_OBJ_SIZE(ib_qp, bnxt_re_qp, ibqp),
};
