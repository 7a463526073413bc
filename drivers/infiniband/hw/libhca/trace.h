/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The tracepoints of all drivers. An event names the PCI function, whose name
 * neither a recovery nor an administrator changes.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM hca

#if !defined(LIBHCA_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define LIBHCA_TRACE_H

#include <linux/in6.h>
#include <linux/tracepoint.h>
#include <rdma/ib_verbs.h>
#include <trace/misc/rdma.h>

#define HCA_TRACE_DEV_SIZE	16
#define HCA_TRACE_NAME_SIZE	24
#define hca_trace_text(field, text) \
	strscpy_pad(__entry->field, text, sizeof(__entry->field))
#define hca_trace_ibdev(ibdev)	hca_trace_text(dev, dev_name((ibdev)->dev.parent))

#define HCA_QP_STATES(each)						\
	each(IB_QPS_, RESET) each(IB_QPS_, INIT) each(IB_QPS_, RTR)	\
	each(IB_QPS_, RTS) each(IB_QPS_, SQD) each(IB_QPS_, SQE)	\
	each(IB_QPS_, ERR)
#define HCA_WR_OPCODES(each)						\
	each(IB_WR_, RDMA_WRITE) each(IB_WR_, RDMA_WRITE_WITH_IMM)	\
	each(IB_WR_, SEND) each(IB_WR_, SEND_WITH_IMM)			\
	each(IB_WR_, SEND_WITH_INV) each(IB_WR_, RDMA_READ)		\
	each(IB_WR_, RDMA_READ_WITH_INV) each(IB_WR_, LOCAL_INV)	\
	each(IB_WR_, ATOMIC_CMP_AND_SWP) each(IB_WR_, REG_MR)		\
	each(IB_WR_, ATOMIC_FETCH_AND_ADD)
#define HCA_WC_OPCODES(each)						\
	each(IB_WC_, SEND) each(IB_WC_, RDMA_WRITE)			\
	each(IB_WC_, RDMA_READ) each(IB_WC_, COMP_SWAP)			\
	each(IB_WC_, FETCH_ADD) each(IB_WC_, LOCAL_INV)			\
	each(IB_WC_, REG_MR) each(IB_WC_, RECV)				\
	each(IB_WC_, RECV_RDMA_WITH_IMM)

#define hca_trace_define(prefix, name)	TRACE_DEFINE_ENUM(prefix##name);
#define hca_trace_symbol(prefix, name)	{ prefix##name, #name },
#define hca_trace_show(value, list) \
	__print_symbolic(value, list(hca_trace_symbol) { -1, "-" })

HCA_QP_STATES(hca_trace_define)
HCA_WR_OPCODES(hca_trace_define)
HCA_WC_OPCODES(hca_trace_define)

TRACE_EVENT(hca_command,
	    TP_PROTO(const struct device *dev, const char *name, const void *request,
		     size_t size),
	    TP_ARGS(dev, name, request, size),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __array(char, name, HCA_TRACE_NAME_SIZE)
			     __dynamic_array(u8, request, size)),
	    TP_fast_assign(hca_trace_text(dev, dev_name(dev));
			   hca_trace_text(name, name);
			   memcpy(__get_dynamic_array(request), request, size);),
	    TP_printk("dev=%s name=%s request=%s", __entry->dev, __entry->name,
		      __print_hex_str(__get_dynamic_array(request),
				      __get_dynamic_array_len(request))));

TRACE_EVENT(hca_command_end,
	    TP_PROTO(const struct device *dev, const char *name, int err, u32 status,
		     u32 ms),
	    TP_ARGS(dev, name, err, status, ms),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __array(char, name, HCA_TRACE_NAME_SIZE)
			     __field(int, err)
			     __field(u32, status)
			     __field(u32, ms)),
	    TP_fast_assign(hca_trace_text(dev, dev_name(dev));
			   hca_trace_text(name, name);
			   __entry->err = err;
			   __entry->status = status;
			   __entry->ms = ms;),
	    TP_printk("dev=%s name=%s err=%d status=0x%x ms=%u", __entry->dev,
		      __entry->name, __entry->err, __entry->status, __entry->ms));

TRACE_EVENT(hca_health,
	    TP_PROTO(const struct device *dev, const char *from, const char *to),
	    TP_ARGS(dev, from, to),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __array(char, from, HCA_TRACE_NAME_SIZE)
			     __array(char, to, HCA_TRACE_NAME_SIZE)),
	    TP_fast_assign(hca_trace_text(dev, dev_name(dev));
			   hca_trace_text(from, from);
			   hca_trace_text(to, to);),
	    TP_printk("dev=%s from=%s to=%s", __entry->dev, __entry->from, __entry->to));

TRACE_EVENT(hca_adapter_event,
	    TP_PROTO(const struct device *dev, const char *name, u32 id, u32 code),
	    TP_ARGS(dev, name, id, code),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __array(char, name, HCA_TRACE_NAME_SIZE)
			     __field(u32, id)
			     __field(u32, code)),
	    TP_fast_assign(hca_trace_text(dev, dev_name(dev));
			   hca_trace_text(name, name);
			   __entry->id = id;
			   __entry->code = code;),
	    TP_printk("dev=%s name=%s id=%u code=0x%x", __entry->dev, __entry->name,
		      __entry->id, __entry->code));

/* @id is the number by which "rdma res" knows the QP, CQ or SRQ, or the port's number. */
TRACE_EVENT(hca_async_event,
	    TP_PROTO(const struct ib_event *event, u32 id),
	    TP_ARGS(event, id),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __field(u32, event)
			     __field(u32, id)),
	    TP_fast_assign(hca_trace_ibdev(event->device);
			   __entry->event = event->event;
			   __entry->id = id;),
	    TP_printk("dev=%s event=%s id=%u", __entry->dev,
		      rdma_show_ib_event(__entry->event), __entry->id));

TRACE_EVENT_CONDITION(hca_qp_state,
		      TP_PROTO(const struct ib_qp *qp, enum ib_qp_state from,
			       enum ib_qp_state to),
		      TP_ARGS(qp, from, to),
		      TP_CONDITION(from != to),
		      TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
				       __field(u32, qpn)
				       __field(u32, from)
				       __field(u32, to)),
		      TP_fast_assign(hca_trace_ibdev(qp->device);
				     __entry->qpn = qp->qp_num;
				     __entry->from = from;
				     __entry->to = to;),
		      TP_printk("dev=%s qpn=%u from=%s to=%s", __entry->dev, __entry->qpn,
				hca_trace_show(__entry->from, HCA_QP_STATES),
				hca_trace_show(__entry->to, HCA_QP_STATES)));

/* A driver that sets up connections itself traces each step. @qpn is 0 without a QP. */
TRACE_EVENT(hca_cm_step,
	    TP_PROTO(const struct ib_device *ibdev, const void *local, const void *peer,
		     u32 qpn, const char *step, int err),
	    TP_ARGS(ibdev, local, peer, qpn, step, err),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __array(char, step, HCA_TRACE_NAME_SIZE)
			     __array(u8, local, sizeof(struct sockaddr_in6))
			     __array(u8, peer, sizeof(struct sockaddr_in6))
			     __field(u32, qpn)
			     __field(int, err)),
	    TP_fast_assign(hca_trace_ibdev(ibdev);
			   hca_trace_text(step, step);
			   hca_trace_address(__entry->local, local);
			   hca_trace_address(__entry->peer, peer);
			   __entry->qpn = qpn;
			   __entry->err = err;),
	    TP_printk("dev=%s local=%pISpc peer=%pISpc qpn=%u step=%s err=%d",
		      __entry->dev, __entry->local, __entry->peer, __entry->qpn,
		      __entry->step, __entry->err));

TRACE_EVENT(hca_post_send,
	    TP_PROTO(const struct ib_qp *qp, const struct ib_send_wr *wr, u64 bytes),
	    TP_ARGS(qp, wr, bytes),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __field(u64, wr_id)
			     __field(u64, bytes)
			     __field(u32, qpn)
			     __field(u32, opcode)
			     __field(u32, flags)),
	    TP_fast_assign(hca_trace_ibdev(qp->device);
			   __entry->wr_id = wr->wr_id;
			   __entry->bytes = bytes;
			   __entry->qpn = qp->qp_num;
			   __entry->opcode = wr->opcode;
			   __entry->flags = wr->send_flags;),
	    TP_printk("dev=%s qpn=%u wr_id=0x%llx opcode=%s bytes=%llu flags=0x%x",
		      __entry->dev, __entry->qpn, __entry->wr_id,
		      hca_trace_show(__entry->opcode, HCA_WR_OPCODES), __entry->bytes,
		      __entry->flags));

TRACE_EVENT(hca_post_recv,
	    TP_PROTO(const struct ib_qp *qp, const struct ib_recv_wr *wr, u64 bytes),
	    TP_ARGS(qp, wr, bytes),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __field(u64, wr_id)
			     __field(u64, bytes)
			     __field(u32, qpn)),
	    TP_fast_assign(hca_trace_ibdev(qp->device);
			   __entry->wr_id = wr->wr_id;
			   __entry->bytes = bytes;
			   __entry->qpn = qp->qp_num;),
	    TP_printk("dev=%s qpn=%u wr_id=0x%llx bytes=%llu", __entry->dev,
		      __entry->qpn, __entry->wr_id, __entry->bytes));

TRACE_EVENT(hca_post_srq_recv,
	    TP_PROTO(const struct ib_srq *srq, const struct ib_recv_wr *wr, u64 bytes),
	    TP_ARGS(srq, wr, bytes),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __field(u64, wr_id)
			     __field(u64, bytes)
			     __field(u32, srqn)),
	    TP_fast_assign(hca_trace_ibdev(srq->device);
			   __entry->wr_id = wr->wr_id;
			   __entry->bytes = bytes;
			   __entry->srqn = srq->res.id;),
	    TP_printk("dev=%s srqn=%u wr_id=0x%llx bytes=%llu", __entry->dev,
		      __entry->srqn, __entry->wr_id, __entry->bytes));

/* The opcode and length of a failed request are undefined. */
TRACE_EVENT(hca_completion,
	    TP_PROTO(const struct ib_wc *wc),
	    TP_ARGS(wc),
	    TP_STRUCT__entry(__array(char, dev, HCA_TRACE_DEV_SIZE)
			     __field(u64, wr_id)
			     __field(long, opcode)
			     __field(u32, qpn)
			     __field(u32, status)
			     __field(u32, bytes)
			     __field(u32, vendor_err)),
	    TP_fast_assign(hca_trace_ibdev(wc->qp->device);
			   __entry->wr_id = wc->wr_id;
			   __entry->opcode = wc->status ? -1L : (long)wc->opcode;
			   __entry->qpn = wc->qp->qp_num;
			   __entry->status = wc->status;
			   __entry->bytes = wc->status ? 0 : wc->byte_len;
			   __entry->vendor_err = wc->vendor_err;),
	    TP_printk("dev=%s qpn=%u wr_id=0x%llx status=%s opcode=%s bytes=%u vendor_err=0x%x",
		      __entry->dev, __entry->qpn, __entry->wr_id,
		      rdma_show_wc_status(__entry->status),
		      hca_trace_show(__entry->opcode, HCA_WC_OPCODES), __entry->bytes,
		      __entry->vendor_err));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH libhca
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
