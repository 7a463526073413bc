// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Defines the tracepoints, and has the slow paths of the functions in trace_io.h. */

#include <linux/export.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>

#include <libhca/trace_io.h>

/* Copies an address into a trace entry. A missing address becomes 0.0.0.0:0. */
static void __maybe_unused hca_trace_address(void *to, const struct sockaddr *addr)
{
	static const struct sockaddr_in none = { .sin_family = AF_INET };

	if (!addr || (addr->sa_family != AF_INET && addr->sa_family != AF_INET6))
		addr = (const struct sockaddr *)&none;
	memcpy_and_pad(to, sizeof(struct sockaddr_in6), addr, rdma_addr_size(addr), 0);
}

#define CREATE_TRACE_POINTS
#include <libhca/trace.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(hca_cm_step);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_command);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_completion);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_post_recv);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_post_send);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_post_srq_recv);
EXPORT_TRACEPOINT_SYMBOL_GPL(hca_qp_state);

/*
 * Returns the total length of the SGEs. The driver has not checked @count yet, so a
 * list longer than @max_sge, which the driver will refuse, is not read and counts
 * as 0.
 */
static u64 hca_sges_bytes(const struct ib_sge *sge, u32 count, u32 max_sge)
{
	u64 bytes = 0;

	for (u32 i = 0; count <= max_sge && i < count; i++)
		bytes += sge[i].length;
	return bytes;
}

static u64 hca_send_bytes(const struct ib_qp *qp, const struct ib_send_wr *wr)
{
	if (wr->opcode == IB_WR_REG_MR)
		return reg_wr(wr)->mr->length;
	if (wr->opcode == IB_WR_LOCAL_INV)
		return 0;
	return hca_sges_bytes(wr->sg_list, wr->num_sge, qp->device->attrs.max_send_sge);
}

/**
 * __hca_trace_sends() - trace a chain of sends; the slow path of hca_trace_sends()
 * @qp: the QP
 * @wr: the first request
 *
 * Context: Any context.
 */
void __hca_trace_sends(const struct ib_qp *qp, const struct ib_send_wr *wr)
{
	for (; wr; wr = wr->next)
		trace_hca_post_send(qp, wr, hca_send_bytes(qp, wr));
}
EXPORT_SYMBOL_GPL(__hca_trace_sends);

/**
 * __hca_trace_recvs() - trace a chain of receives; the slow path of hca_trace_recvs()
 * @qp: the QP
 * @wr: the first request
 *
 * Context: Any context.
 */
void __hca_trace_recvs(const struct ib_qp *qp, const struct ib_recv_wr *wr)
{
	u32 max_sge = qp->device->attrs.max_recv_sge;

	for (; wr; wr = wr->next)
		trace_hca_post_recv(qp, wr, hca_sges_bytes(wr->sg_list, wr->num_sge, max_sge));
}
EXPORT_SYMBOL_GPL(__hca_trace_recvs);

/**
 * __hca_trace_srq_recvs() - trace SRQ receives; the slow path of hca_trace_srq_recvs()
 * @srq: the SRQ
 * @wr: the first request
 *
 * Context: Any context.
 */
void __hca_trace_srq_recvs(const struct ib_srq *srq, const struct ib_recv_wr *wr)
{
	u32 max_sge = srq->device->attrs.max_srq_sge;

	for (; wr; wr = wr->next)
		trace_hca_post_srq_recv(srq, wr, hca_sges_bytes(wr->sg_list, wr->num_sge, max_sge));
}
EXPORT_SYMBOL_GPL(__hca_trace_srq_recvs);

/**
 * __hca_trace_completions() - trace completions; the slow path of hca_trace_completions()
 * @wc: the first completion
 * @end: the address after the last one
 *
 * Context: Any context. The caller holds the CQ's lock.
 */
void __hca_trace_completions(const struct ib_wc *wc, const struct ib_wc *end)
{
	for (; wc != end; wc++)
		trace_hca_completion(wc);
}
EXPORT_SYMBOL_GPL(__hca_trace_completions);
