// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * QP 1. The MAD layer never restarts it, and never replaces a receive that has
 * failed, so one error would end rdma_cm for good. Each request is therefore copied
 * here. After an error the QP is restarted, and what was flushed is posted again.
 *
 * This is also the one place where a failed device pretends to work. ib_cm reports
 * the end of a connection only when its request is answered or has timed out, not
 * when it is flushed, and rpcrdma holds on to the device until then. So a failed
 * device gives the MAD layer address handles, takes one MAD for each, and loses it
 * as a network would. Refusing the repetition brings the timeout after one period
 * instead of 16.
 */

#include <linux/export.h>
#include <linux/slab.h>
#include <rdma/ib_mad.h>

#include <libhca/gsi.h>

#include "life.h"

#define HCA_MAD_SEND_SGES	2
#define HCA_GSI_ATTEMPTS	3
#define HCA_GSI_RETRY_DELAY	HZ
/* A fault that comes straight back must not keep the firmware busy. */
#define HCA_GSI_RESTART_DELAY	(HZ / 50)

/**
 * struct hca_gsi_wr - a request of the MAD layer
 * @cqe: stands for the request in the driver
 * @consumer: stands for it in the MAD layer
 * @gsi: the owner
 * @entry: in a list of the owner's, unless the driver has the request
 */
struct hca_gsi_wr {
	struct ib_cqe cqe;
	struct ib_cqe *consumer;
	struct hca_gsi *gsi;
	struct list_head entry;
};

struct hca_gsi_recv {
	struct hca_gsi_wr wr;
	struct ib_sge sge;
};

struct hca_gsi_send {
	struct hca_gsi_wr wr;
	struct ib_ah *ah;
	u32 remote_qpn;
	u32 remote_qkey;
	u32 flags;
	u32 num_sge;
	struct ib_sge sges[HCA_MAD_SEND_SGES];
};

/**
 * struct hca_gsi - what goes with QP 1
 * @fn: the function
 * @pd: the MAD layer's
 * @sends: memory for as many sends as the QP takes
 * @recvs: likewise for receives
 * @work: restarts the QP
 * @attempts: restarts in a row that have failed; for @work
 * @consumer_lock: lets one completion at a time into the MAD layer
 * @lock: guards all below
 * @qp: NULL once it is being destroyed
 * @started: a receive has been posted, as it is once the QP is ready
 * @stopped: the QP has had an error, and gets no request until its restart
 * @posted: requests that the driver has
 * @free_sends: unused
 * @free_recvs: likewise
 * @parked: requests that wait for the restart, oldest first
 *
 * It lasts longer than the QP, whose last completions may be on their way.
 */
struct hca_gsi {
	struct hca_function *fn;
	const struct ib_pd *pd;
	struct hca_gsi_send *sends;
	struct hca_gsi_recv *recvs;
	struct delayed_work work;
	unsigned int attempts;
	struct mutex consumer_lock; /* It is taken before @lock. */

	spinlock_t lock; /* It is taken before the locks of the QP's queues. */
	struct ib_qp *qp;
	bool started;
	bool stopped;
	u32 posted;
	struct list_head free_sends;
	struct list_head free_recvs;
	struct list_head parked;
};

static void hca_gsi_sent(struct ib_cq *cq, struct ib_wc *wc);

static bool hca_gsi_is_send(const struct hca_gsi_wr *wr)
{
	return wr->cqe.done == hca_gsi_sent;
}

static int hca_gsi_ring_send(struct ib_qp *qp, struct hca_gsi_send *send)
{
	struct ib_ud_wr ud = {
		.wr.wr_cqe = &send->wr.cqe,
		.wr.sg_list = send->sges,
		.wr.num_sge = send->num_sge,
		.wr.opcode = IB_WR_SEND,
		.wr.send_flags = send->flags | IB_SEND_SIGNALED,
		.ah = send->ah,
		.remote_qpn = send->remote_qpn,
		.remote_qkey = send->remote_qkey,
		.port_num = 1,
	};

	return ib_post_send(qp, &ud.wr, NULL);
}

static int hca_gsi_ring_recv(struct ib_qp *qp, struct hca_gsi_recv *recv)
{
	struct ib_recv_wr wr = { .wr_cqe = &recv->wr.cqe, .sg_list = &recv->sge, .num_sge = 1 };

	return ib_post_recv(qp, &wr, NULL);
}

static void hca_gsi_queue_work(struct hca_gsi *gsi, unsigned long delay)
{
	lockdep_assert_held(&gsi->lock);

	if (gsi->qp)
		queue_delayed_work(hca_wq, &gsi->work, delay);
}

/* Gives a request to the driver, or parks it. After an error it is the caller's. */
static int hca_gsi_post(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	int err;

	lockdep_assert_held(&gsi->lock);

	/* A failed adapter must not see an address handle that it never made. */
	if (!gsi->qp || gsi->stopped || hca_failed(gsi->fn)) {
		list_add_tail(&wr->entry, &gsi->parked);
		if (hca_failed(gsi->fn))
			hca_gsi_queue_work(gsi, 0);
		return 0;
	}

	if (hca_gsi_is_send(wr))
		err = hca_gsi_ring_send(gsi->qp, container_of(wr, struct hca_gsi_send, wr));
	else
		err = hca_gsi_ring_recv(gsi->qp, container_of(wr, struct hca_gsi_recv, wr));
	if (!err)
		gsi->posted++;
	return err;
}

static void hca_gsi_recycle(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	lockdep_assert_held(&gsi->lock);

	list_add(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}

/* Ends a request in the MAD layer, which may post the next one at once. */
static void hca_gsi_deliver(struct hca_gsi_wr *wr, struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi *gsi = wr->gsi;

	wc->wr_cqe = wr->consumer;
	scoped_guard(spinlock_irqsave, &gsi->lock)
		hca_gsi_recycle(gsi, wr);

	guard(mutex)(&gsi->consumer_lock);
	wc->wr_cqe->done(cq, wc);
}

/* The work first stops the QP for good, and restarts it once it is empty. */
static void hca_gsi_note_completion(struct hca_gsi *gsi, bool stops)
{
	bool first = stops && !gsi->stopped;

	gsi->posted--;
	gsi->stopped |= stops;
	if (first || (gsi->stopped && !gsi->posted))
		hca_gsi_queue_work(gsi, HCA_GSI_RESTART_DELAY);
}

static void hca_gsi_sent(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_note_completion(gsi, wc->status != IB_WC_SUCCESS);
		/* The QP counts as stopped now, so this parks the request. */
		if (wc->status == IB_WC_WR_FLUSH_ERR && !hca_gsi_post(gsi, wr))
			return;
	}
	hca_gsi_deliver(wr, cq, wc);
}

/* A datagram that is too long costs a receive, but need not stop the QP. */
static void hca_gsi_received(struct ib_cq *cq, struct ib_wc *wc)
{
	struct hca_gsi_wr *wr = container_of(wc->wr_cqe, struct hca_gsi_wr, cqe);
	struct hca_gsi *gsi = wr->gsi;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		hca_gsi_note_completion(gsi, wc->status == IB_WC_WR_FLUSH_ERR);
		if (wc->status != IB_WC_SUCCESS && !hca_gsi_post(gsi, wr))
			return;
	}
	hca_gsi_deliver(wr, cq, wc);
}

/* Returns the oldest request that is parked and no longer has to wait, or NULL. */
static struct hca_gsi_wr *hca_gsi_unpark(struct hca_gsi *gsi)
{
	struct hca_gsi_wr *wr = list_first_entry_or_null(&gsi->parked, typeof(*wr), entry);

	lockdep_assert_held(&gsi->lock);

	if (!wr || !gsi->qp || (gsi->stopped && !hca_failed(gsi->fn)))
		return NULL;

	list_del(&wr->entry);
	return wr;
}

/* Posts what is parked, or completes it if the device has failed. */
static void hca_gsi_resume(struct hca_gsi *gsi, struct ib_qp *qp)
{
	for (;;) {
		struct ib_wc wc = { .qp = qp, .status = IB_WC_WR_FLUSH_ERR };
		struct hca_gsi_wr *wr;

		scoped_guard(spinlock_irqsave, &gsi->lock) {
			wr = hca_gsi_unpark(gsi);
			if (!wr)
				return;

			if (hca_failed(gsi->fn))
				wc.status = hca_gsi_is_send(wr) ? IB_WC_SUCCESS : wc.status;
			else if (hca_gsi_post(gsi, wr))
				wc.status = IB_WC_LOC_QP_OP_ERR;
			else
				wr = NULL;
		}
		if (wr)
			hca_gsi_deliver(wr, hca_gsi_is_send(wr) ? qp->send_cq : qp->recv_cq, &wc);
	}
}

static int hca_gsi_modify(struct ib_qp *qp, enum ib_qp_state state, int mask)
{
	struct ib_qp_attr attr = { .qp_state = state, .qkey = IB_QP1_QKEY };

	return ib_modify_qp(qp, &attr, IB_QP_STATE | mask);
}

/* The steps are those by which the MAD layer first started the QP. */
static int hca_gsi_restart(struct hca_gsi *gsi, struct ib_qp *qp)
{
	static const struct {
		enum ib_qp_state state;
		int mask;
	} steps[] = {
		{ IB_QPS_RESET },
		{ IB_QPS_INIT, IB_QP_PKEY_INDEX | IB_QP_QKEY },
		{ IB_QPS_RTR },
		{ IB_QPS_RTS, IB_QP_SQ_PSN },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		int err = hca_gsi_modify(qp, steps[i].state, steps[i].mask);

		if (err)
			return err;
	}

	hca_journal_note(gsi->fn->journal, "QP 1 was restarted");
	guard(spinlock_irqsave)(&gsi->lock);
	gsi->stopped = false;
	return 0;
}

static void hca_gsi_work(struct work_struct *work)
{
	struct hca_gsi *gsi = container_of(work, struct hca_gsi, work.work);
	bool stopped, empty;
	struct ib_qp *qp;
	int err = 0;

	scoped_guard(spinlock_irqsave, &gsi->lock) {
		qp = gsi->qp;
		stopped = gsi->stopped;
		empty = !gsi->posted;
	}
	if (!qp)
		return;

	if (stopped && !hca_failed(gsi->fn))
		err = empty ? hca_gsi_restart(gsi, qp) : hca_gsi_modify(qp, IB_QPS_ERR, 0);

	gsi->attempts = err ? gsi->attempts + 1 : 0;
	if (gsi->attempts == HCA_GSI_ATTEMPTS)
		hca_function_fail(gsi->fn, "QP 1 cannot be restarted");
	if (err) {
		guard(spinlock_irqsave)(&gsi->lock);
		hca_gsi_queue_work(gsi, HCA_GSI_RETRY_DELAY);
	}
	hca_gsi_resume(gsi, qp);
}

/**
 * hca_gsi_tracks() - tell whether a request for QP 1 comes from this file
 * @cqe: the request's
 *
 * Context: any.
 * Return: false for a request of the MAD layer.
 */
bool hca_gsi_tracks(const struct ib_cqe *cqe)
{
	return cqe->done == hca_gsi_sent || cqe->done == hca_gsi_received;
}
EXPORT_SYMBOL_GPL(hca_gsi_tracks);

static struct hca_gsi_wr *hca_gsi_take(struct list_head *free, struct ib_cqe *consumer)
{
	struct hca_gsi_wr *wr = list_first_entry_or_null(free, typeof(*wr), entry);

	if (wr) {
		list_del(&wr->entry);
		wr->consumer = consumer;
	}
	return wr;
}

static int hca_gsi_post_new(struct hca_gsi *gsi, struct hca_gsi_wr *wr)
{
	int err = hca_gsi_post(gsi, wr);

	if (err)
		hca_gsi_recycle(gsi, wr);
	return err;
}

static int hca_gsi_take_send(struct hca_gsi *gsi, const struct ib_ud_wr *ud)
{
	struct hca_gsi_send *send;
	struct hca_gsi_wr *wr;

	if (ud->wr.opcode != IB_WR_SEND || (u32)ud->wr.num_sge > HCA_MAD_SEND_SGES || !ud->ah)
		return -EINVAL;

	guard(spinlock_irqsave)(&gsi->lock);

	if (hca_failed(gsi->fn)) {
		struct hca_ah *ah = container_of(ud->ah, struct hca_ah, ibah);

		if (ah->lost_a_mad)
			return -EINVAL;
		ah->lost_a_mad = true;
	}

	wr = hca_gsi_take(&gsi->free_sends, ud->wr.wr_cqe);
	if (!wr)
		return -ENOMEM;

	send = container_of(wr, struct hca_gsi_send, wr);
	send->ah = ud->ah;
	send->remote_qpn = ud->remote_qpn;
	send->remote_qkey = ud->remote_qkey;
	send->flags = ud->wr.send_flags;
	send->num_sge = ud->wr.num_sge;
	memcpy(send->sges, ud->wr.sg_list, send->num_sge * sizeof(*send->sges));
	return hca_gsi_post_new(gsi, wr);
}

/**
 * hca_gsi_post_send() - the post_send verb for QP 1
 * @fn: the function
 * @wr: a chain for which hca_gsi_takes() is true
 * @bad_wr: as in the verb
 *
 * Context: any. The caller holds no lock of the QP.
 * Return: as the verb.
 */
int hca_gsi_post_send(struct hca_function *fn, const struct ib_send_wr *wr,
		      const struct ib_send_wr **bad_wr)
{
	for (; wr; wr = wr->next) {
		int err = hca_gsi_take_send(fn->gsi, ud_wr(wr));

		if (err) {
			*bad_wr = wr;
			return err;
		}
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_post_send);

static int hca_gsi_take_recv(struct hca_gsi *gsi, const struct ib_recv_wr *recv)
{
	struct hca_gsi_wr *wr;

	if (recv->num_sge != 1)
		return -EINVAL;

	guard(spinlock_irqsave)(&gsi->lock);

	wr = hca_gsi_take(&gsi->free_recvs, recv->wr_cqe);
	if (!wr)
		return -ENOMEM;

	container_of(wr, struct hca_gsi_recv, wr)->sge = *recv->sg_list;
	gsi->started = true;
	return hca_gsi_post_new(gsi, wr);
}

/**
 * hca_gsi_post_recv() - the post_recv verb for QP 1
 * @fn: the function
 * @wr: a chain for which hca_gsi_takes() is true
 * @bad_wr: as in the verb
 *
 * Context: any. The caller holds no lock of the QP.
 * Return: as the verb.
 */
int hca_gsi_post_recv(struct hca_function *fn, const struct ib_recv_wr *wr,
		      const struct ib_recv_wr **bad_wr)
{
	for (; wr; wr = wr->next) {
		int err = hca_gsi_take_recv(fn->gsi, wr);

		if (err) {
			*bad_wr = wr;
			return err;
		}
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_post_recv);

static void hca_gsi_wr_init(struct hca_gsi *gsi, struct hca_gsi_wr *wr,
			    void (*done)(struct ib_cq *cq, struct ib_wc *wc))
{
	wr->cqe.done = done;
	wr->gsi = gsi;
	list_add_tail(&wr->entry, hca_gsi_is_send(wr) ? &gsi->free_sends : &gsi->free_recvs);
}

/* The MAD layer has freed its CQ, so no completion is on its way. */
void hca_gsi_free(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return;

	fn->gsi = NULL;
	kvfree(gsi->recvs);
	kvfree(gsi->sends);
	kfree(gsi);
}

/**
 * hca_gsi_attach() - take charge of a new QP 1
 * @fn: the function
 * @qp: the QP
 * @cap: as the MAD layer asked for it
 *
 * Context: the create_qp verb. The MAD layer makes a new QP 1 each time that the
 * device moves to another namespace.
 * Return: 0 or -ENOMEM.
 */
int hca_gsi_attach(struct hca_function *fn, struct ib_qp *qp, const struct ib_qp_cap *cap)
{
	struct hca_gsi *gsi;

	hca_gsi_free(fn);
	gsi = kzalloc_obj(*gsi);
	if (!gsi)
		return -ENOMEM;

	fn->gsi = gsi;
	gsi->sends = kvcalloc(cap->max_send_wr, sizeof(*gsi->sends), GFP_KERNEL);
	gsi->recvs = kvcalloc(cap->max_recv_wr, sizeof(*gsi->recvs), GFP_KERNEL);
	if (!gsi->sends || !gsi->recvs) {
		hca_gsi_free(fn);
		return -ENOMEM;
	}

	gsi->fn = fn;
	gsi->qp = qp;
	gsi->pd = qp->pd;
	INIT_DELAYED_WORK(&gsi->work, hca_gsi_work);
	mutex_init(&gsi->consumer_lock);
	spin_lock_init(&gsi->lock);
	INIT_LIST_HEAD(&gsi->free_sends);
	INIT_LIST_HEAD(&gsi->free_recvs);
	INIT_LIST_HEAD(&gsi->parked);
	for (u32 i = 0; i < cap->max_send_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->sends[i].wr, hca_gsi_sent);
	for (u32 i = 0; i < cap->max_recv_wr; i++)
		hca_gsi_wr_init(gsi, &gsi->recvs[i].wr, hca_gsi_received);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_gsi_attach);

/**
 * hca_gsi_detach() - leave QP 1 alone from now on
 * @fn: the function
 *
 * Context: the start of the destroy_qp verb; also if hca_gsi_attach() has failed.
 */
void hca_gsi_detach(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return;

	scoped_guard(spinlock_irqsave, &gsi->lock)
		gsi->qp = NULL;
	cancel_delayed_work_sync(&gsi->work);
}
EXPORT_SYMBOL_GPL(hca_gsi_detach);

/* Whether the MAD layer has made QP 1 and got it ready. */
bool hca_gsi_works(struct hca_function *fn)
{
	struct hca_gsi *gsi = fn->gsi;

	if (!gsi)
		return false;

	guard(spinlock_irqsave)(&gsi->lock);
	return gsi->qp && gsi->started;
}

/**
 * hca_ah_finish() - end the create_ah verb
 * @fn: the function
 * @ah: the new handle
 * @attr: its address
 * @err: how the driver has fared
 *
 * If this hides @err, the driver gets the destroy_ah verb on a failed device.
 *
 * Context: any.
 * Return: what the verb returns.
 */
int hca_ah_finish(struct hca_function *fn, struct hca_ah *ah,
		  const struct rdma_ah_attr *attr, int err)
{
	bool for_mads = fn->gsi && ah->ibah.pd == fn->gsi->pd;

	if (err && !(for_mads && hca_failed(fn)))
		return err;

	ah->attr = *attr;
	/* The copy holds no reference. */
	ah->attr.grh.sgid_attr = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_ah_finish);

/**
 * hca_query_ah() - the query_ah verb
 * @ibah: the start of a struct hca_ah
 * @attr: receives its address
 *
 * Context: any.
 * Return: 0.
 */
int hca_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ibah, struct hca_ah, ibah)->attr;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_query_ah);
