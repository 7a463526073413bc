/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The state of QP 1. Private to the library. */
#ifndef LIBHCA_GSI_PRIV_H
#define LIBHCA_GSI_PRIV_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>

#include <libhca/gsi.h>

#define HCA_MAD_SEND_SGES	2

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

/* gsi_queue.c */
void hca_gsi_wr_init(struct hca_gsi *gsi, struct hca_gsi_wr *wr,
		     void (*done)(struct ib_cq *cq, struct ib_wc *wc));
void hca_gsi_queue_work(struct hca_gsi *gsi, unsigned long delay);
int hca_gsi_post(struct hca_gsi *gsi, struct hca_gsi_wr *wr);
void hca_gsi_recycle(struct hca_gsi *gsi, struct hca_gsi_wr *wr);
void hca_gsi_sent(struct ib_cq *cq, struct ib_wc *wc);
void hca_gsi_received(struct ib_cq *cq, struct ib_wc *wc);
void hca_gsi_resume(struct hca_gsi *gsi, struct ib_qp *qp);

/* gsi_restart.c */
void hca_gsi_work(struct work_struct *work);

#endif
