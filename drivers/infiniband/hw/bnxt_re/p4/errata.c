// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The workarounds for two errata of P4 chips.
 *
 * A send may be reported complete while the adapter can still retransmit it,
 * and is then marked in the PSN table. Its completion is held back until a
 * fenced request of our own, which binds a window that nobody uses, is done.
 *
 * A datagram QP stalls after some millions of sends, unless it is modified.
 */

#include "datapath/wq.h"
#include "p4/errata.h"
#include "verbs/key.h"
#include "verbs/mr.h"
#include "verbs/qp_modify.h"

#define BNXT_RE_FENCE_BYTES		64
#define BNXT_RE_DATAGRAMS_TO_STALL	SZ_4M

/**
 * struct bnxt_re_p4_fence - what the fences of a kernel PD's QPs bind
 * @mr: a few bytes that nobody uses
 * @window: the window that each fence binds to them
 * @binds: counts the fences, each of which needs a new key for the window
 */
struct bnxt_re_p4_fence {
	struct bnxt_re_mr mr;
	struct bnxt_re_object window;
	atomic_t binds;
};

static int bnxt_re_fence_mr_register(struct bnxt_re_pd *pd, struct bnxt_re_mr *mr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(pd->ibpd.device);
	int err;

	err = bnxt_re_mem_alloc(dev, &mr->mem, BNXT_RE_FENCE_BYTES, BNXT_RE_LAYOUT_PLAIN);
	if (err)
		return err;

	mr->hw.key_kind = BNXT_RE_KEY_KERNEL_MR;
	mr->ibmr.page_size = BNXT_RE_PAGE_SIZE;
	mr->ibmr.length = BNXT_RE_FENCE_BYTES;
	mr->ibmr.iova = mr->mem.root;
	return bnxt_re_mr_register(&pd->ibpd, mr, IB_ACCESS_LOCAL_WRITE | IB_ACCESS_MW_BIND);
}

static void bnxt_re_fence_mr_free(struct bnxt_re_pd *pd, struct bnxt_re_mr *mr)
{
	bnxt_re_key_free(&pd->ibpd, &mr->hw);
	bnxt_re_mem_free(to_bnxt_re_dev(pd->ibpd.device), &mr->mem, mr->hw.hold);
}

/**
 * bnxt_re_p4_pd_init() - give a kernel PD the MR and the window that fences bind
 * @pd: the PD
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_p4_pd_init(struct bnxt_re_pd *pd)
{
	struct bnxt_re_p4_fence *fence;
	int err;

	fence = kzalloc_obj(*fence);
	if (!fence)
		return -ENOMEM;

	err = bnxt_re_fence_mr_register(pd, &fence->mr);
	if (err)
		goto err_free;

	fence->window.key_kind = BNXT_RE_KEY_WINDOW;
	err = bnxt_re_key_alloc(&pd->ibpd, &fence->window, 0);
	if (err)
		goto err_free_mr;

	pd->fence = fence;
	return 0;

err_free_mr:
	bnxt_re_fence_mr_free(pd, &fence->mr);
err_free:
	kfree(fence);
	return err;
}

/**
 * bnxt_re_p4_pd_exit() - undo bnxt_re_p4_pd_init()
 * @pd: the PD; nothing happens to a user's
 *
 * Context: May sleep.
 */
void bnxt_re_p4_pd_exit(struct bnxt_re_pd *pd)
{
	struct bnxt_re_p4_fence *fence = pd->fence;

	if (!fence)
		return;

	bnxt_re_key_free(&pd->ibpd, &fence->window);
	bnxt_re_fence_mr_free(pd, &fence->mr);
	kfree(fence);
}

/*
 * The fence is in no log, and takes one of the entries that the ring keeps
 * unused. There is at most one among the outstanding sends.
 */
static void bnxt_re_post_fence(struct bnxt_re_qp *qp)
{
	struct bnxt_re_p4_fence *fence = to_bnxt_re_pd(qp->ibqp.pd)->fence;
	struct bnxt_re_wq *sq = &qp->sq;
	struct bnxt_re_cursor at;
	u32 key;

	/* Each bind changes the low byte of the window's key. */
	key = fence->window.id + atomic_inc_return(&fence->binds);
	key = (fence->window.id & ~U8_MAX) | (key & U8_MAX);

	guard(spinlock)(&sq->lock);

	bnxt_re_slot_set(bnxt_re_wq_first(sq, &at),
			 BNXT_RE_WQE_BIND | BNXT_RE_WQE_SIGNAL | BNXT_RE_WQE_FENCE |
			 FIELD_PREP(BNXT_RE_WQE_ACCESS, BNXT_RE_ACCESS_READ),
			 fence->mr.hw.id | FIELD_PREP(BNXT_RE_WQE_WINDOW_KEY, key));
	/* The window stays empty, so its key gives a peer nothing. */
	bnxt_re_slot_set(bnxt_re_wq_next(sq, &at), fence->mr.ibmr.iova, 0);
	bnxt_re_sq_finish(qp, BNXT_RE_WQE_BIND, BNXT_RE_WQE_HEADER_SLOTS, 0);
	qp->p4.fenced = true;
	qp->p4.after_fence = sq->head;
	bnxt_re_ring(to_bnxt_re_dev(qp->ibqp.device), &sq->tally, sq->db | sq->head);
}

/* Whether the CQ says that the fence is done, or that it never will be. */
static bool bnxt_re_fence_done(struct bnxt_re_qp *qp, struct bnxt_re_cq *cq, u32 oldest)
{
	u32 needed = bnxt_re_wq_distance(&qp->sq, oldest, qp->p4.after_fence);
	const struct bnxt_re_cqe *cqe;

	for (u32 i = 0; (cqe = bnxt_re_cq_peek(cq, i)); i++) {
		if (bnxt_re_cqe_is_recv(cqe) || le64_to_cpu(cqe->send.qp) != qp->handle)
			continue;
		if (cqe->status || FIELD_GET(BNXT_RE_CQE_TYPE, cqe->type) != BNXT_RE_CQE_SEND ||
		    bnxt_re_wq_distance(&qp->sq, oldest,
					le16_to_cpu(cqe->send.sq_index)) >= needed)
			return true;
	}
	return false;
}

/**
 * bnxt_re_p4_send_must_wait() - decide whether a send's completion has to be held back
 * @qp: a kernel QP
 * @wr: its oldest send, which the adapter has reported complete
 *
 * Context: The caller holds the send CQ's lock. May take the send queue's lock.
 * Return: true if the poll has to end here. A fence has then been posted, and the
 * CQ is armed for its completion.
 */
bool bnxt_re_p4_send_must_wait(struct bnxt_re_qp *qp, const struct hca_wr *wr)
{
	struct bnxt_re_cq *cq = to_bnxt_re_cq(qp->ibqp.send_cq);
	const __le64 *psn;

	lockdep_assert_held(&cq->sw.lock);

	/* A fence covers the sends that were posted before it, and no later one. */
	if (wr->slot == qp->p4.after_fence)
		qp->p4.fenced = false;

	if (qp->psn_table != BNXT_RE_SHORT_PSN_TABLE)
		return false;
	if (READ_ONCE(qp->state) == IB_QPS_ERR)
		return false;

	psn = bnxt_re_psns_at(qp, wr->slot * sizeof(*psn));
	if (!(READ_ONCE(*psn) & cpu_to_le64(BNXT_RE_PSN_DOUBTFUL)))
		return false;

	if (!qp->p4.fenced)
		bnxt_re_post_fence(qp);
	if (bnxt_re_fence_done(qp, cq, wr->slot))
		return false;

	bnxt_re_cq_arm(cq, BNXT_RE_DB_CQ_ARM);
	return true;
}

static void bnxt_re_p4_refresh(struct work_struct *work)
{
	struct bnxt_re_qp *qp = container_of(work, struct bnxt_re_qp, p4.refresh);
	struct ib_qp_attr attr = { .qp_state = IB_QPS_RTS };

	bnxt_re_modify_qp(&qp->ibqp, &attr, IB_QP_STATE, NULL);
}

/**
 * bnxt_re_p4_count_datagram() - count a send, and modify the QP before it would stall
 * @qp: a kernel datagram QP
 *
 * Context: The caller holds the send queue's lock.
 */
void bnxt_re_p4_count_datagram(struct bnxt_re_qp *qp)
{
	lockdep_assert_held(&qp->sq.lock);

	qp->p4.datagrams++;
	if (qp->p4.datagrams == BNXT_RE_DATAGRAMS_TO_STALL) {
		qp->p4.datagrams = 0;
		queue_work(hca_wq, &qp->p4.refresh);
	}
}

/**
 * bnxt_re_p4_qp_init() - prepare the work item that keeps a QP from stalling
 * @qp: the new QP
 *
 * Context: Any.
 */
void bnxt_re_p4_qp_init(struct bnxt_re_qp *qp)
{
	INIT_WORK(&qp->p4.refresh, bnxt_re_p4_refresh);
}

/**
 * bnxt_re_p4_qp_exit() - wait for that work item
 * @qp: the QP, to which nothing is posted any more
 *
 * Context: May sleep.
 */
void bnxt_re_p4_qp_exit(struct bnxt_re_qp *qp)
{
	cancel_work_sync(&qp->p4.refresh);
}
