/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Tracing on the post and poll paths. While tracing is off, each call costs one
 * static branch, however long its chain is.
 */
#ifndef LIBHCA_TRACE_IO_H
#define LIBHCA_TRACE_IO_H

#include <linux/tracepoint-defs.h>
#include <rdma/ib_verbs.h>

DECLARE_TRACEPOINT(hca_post_send);
DECLARE_TRACEPOINT(hca_post_recv);
DECLARE_TRACEPOINT(hca_post_srq_recv);
DECLARE_TRACEPOINT(hca_completion);

void __cold __hca_trace_sends(const struct ib_qp *qp, const struct ib_send_wr *wr);
void __cold __hca_trace_recvs(const struct ib_qp *qp, const struct ib_recv_wr *wr);
void __cold __hca_trace_srq_recvs(const struct ib_srq *srq, const struct ib_recv_wr *wr);
void __cold __hca_trace_completions(const struct ib_wc *wc, const struct ib_wc *end);

/**
 * hca_trace_sends() - trace a chain of send requests
 * @qp: the QP
 * @wr: the first request
 *
 * The driver calls this before it posts the chain, because a completion may free
 * the requests as soon as the doorbell has rung.
 *
 * Context: Any context. Needs no lock.
 */
static __always_inline void hca_trace_sends(const struct ib_qp *qp,
					    const struct ib_send_wr *wr)
{
	if (tracepoint_enabled(hca_post_send))
		__hca_trace_sends(qp, wr);
}

/**
 * hca_trace_recvs() - trace a chain of receive requests, before it is posted
 * @qp: the QP
 * @wr: the first request
 *
 * Context: Any context. Needs no lock.
 */
static __always_inline void hca_trace_recvs(const struct ib_qp *qp,
					    const struct ib_recv_wr *wr)
{
	if (tracepoint_enabled(hca_post_recv))
		__hca_trace_recvs(qp, wr);
}

/**
 * hca_trace_srq_recvs() - trace a chain of requests for an SRQ, before it is posted
 * @srq: the SRQ
 * @wr: the first request
 *
 * Context: Any context. Needs no lock.
 */
static __always_inline void hca_trace_srq_recvs(const struct ib_srq *srq,
						const struct ib_recv_wr *wr)
{
	if (tracepoint_enabled(hca_post_srq_recv))
		__hca_trace_srq_recvs(srq, wr);
}

/**
 * hca_trace_completions() - trace the completions that a poll has read from the adapter
 * @wc: the first completion
 * @end: the address after the last one
 *
 * hca_cq_poll_flushes() traces the completions that it makes.
 *
 * Context: Any context. The caller holds the CQ's lock, which keeps their QPs from
 * being freed.
 */
static __always_inline void hca_trace_completions(const struct ib_wc *wc,
						  const struct ib_wc *end)
{
	if (tracepoint_enabled(hca_completion))
		__hca_trace_completions(wc, end);
}

#endif
