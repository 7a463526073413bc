/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The state of QP 1. Only libhca includes this file. */
#ifndef LIBHCA_GSI_PRIV_H
#define LIBHCA_GSI_PRIV_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>

#include <libhca/gsi.h>

#define HCA_MAD_SEND_SGES	2

/**
 * struct hca_gsi_wr - the common part of a copied request
 * @cqe: the request's wr_cqe in the driver
 * @mad_cqe: the request's wr_cqe in the MAD layer
 * @gsi: the QP that the request belongs to
 * @entry: in a free list or the deferred list of @gsi, unless the driver has the
 *	request
 */
struct hca_gsi_wr {
	struct ib_cqe cqe;
	struct ib_cqe *mad_cqe;
	struct hca_gsi *gsi;
	struct list_head entry;
};

/* The copy of a receive request. */
struct hca_gsi_recv {
	struct hca_gsi_wr wr;
	struct ib_sge sge;
};

/* The copy of a send request. */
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
 * struct hca_gsi - the state of QP 1
 * @fn: the function
 * @pd: the MAD layer's PD
 * @sends: the copies for as many sends as the QP takes
 * @recvs: the copies for as many receives as the QP takes
 * @work: restarts the QP, and deals with the deferred requests
 * @attempts: the restarts in a row that have failed; only @work uses it
 * @deliver_lock: lets one completion at a time into the MAD layer
 * @lock: protects the members from @qp on
 * @qp: the QP, or NULL once it is being destroyed
 * @started: the MAD layer has posted a receive, which it does once the QP is ready
 * @stopped: the QP has had an error, and gets no request until it has been
 *	restarted
 * @posted: the number of requests that the driver has
 * @free_sends: the unused entries of @sends
 * @free_recvs: the unused entries of @recvs
 * @deferred: the requests that wait for the restart, oldest first
 *
 * This structure outlasts the QP, whose last completions may still be on their way.
 */
struct hca_gsi {
	struct hca_function *fn;
	const struct ib_pd *pd;
	struct hca_gsi_send *sends;
	struct hca_gsi_recv *recvs;
	struct delayed_work work;
	unsigned int attempts;
	struct mutex deliver_lock; /* Serialises completions. Taken before @lock. */

	spinlock_t lock; /* Protects the members below. Taken before the QP's locks. */
	struct ib_qp *qp;
	bool started;
	bool stopped;
	u32 posted;
	struct list_head free_sends;
	struct list_head free_recvs;
	struct list_head deferred;
};

/* gsi_queue.c */
void hca_gsi_wr_init(struct hca_gsi *gsi, struct hca_gsi_wr *wr,
		     void (*done)(struct ib_cq *cq, struct ib_wc *wc));
void hca_gsi_queue_work(struct hca_gsi *gsi, unsigned long delay);
int hca_gsi_post(struct hca_gsi *gsi, struct hca_gsi_wr *wr);
void hca_gsi_wr_put(struct hca_gsi *gsi, struct hca_gsi_wr *wr);
void hca_gsi_send_done(struct ib_cq *cq, struct ib_wc *wc);
void hca_gsi_recv_done(struct ib_cq *cq, struct ib_wc *wc);
void hca_gsi_run_deferred(struct hca_gsi *gsi, struct ib_qp *qp);

/* gsi_restart.c */
void hca_gsi_restart_work(struct work_struct *work);

#endif
