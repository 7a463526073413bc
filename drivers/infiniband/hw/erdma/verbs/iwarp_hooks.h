/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The only way from the verbs objects up to iwarp/. */
#ifndef ERDMA_VERBS_IWARP_HOOKS_H
#define ERDMA_VERBS_IWARP_HOOKS_H

#include <rdma/ib_verbs.h>

struct erdma_qp;

/**
 * struct erdma_iwarp_hooks - what an iWARP device does differently for a QP
 * @modify_qp: moves the QP to @state, and returns 0 or a negative errno. The
 *	caller holds the QP's modify_lock.
 * @drop_connection: ends the connection of a QP that has been told to stop, if
 *	it has one. It takes erdma_cm.lock, so the caller must not hold the QP's
 *	modify_lock.
 *
 * Both may sleep. dev->iwarp points to this table, and is NULL on a RoCE
 * device.
 */
struct erdma_iwarp_hooks {
	int (*modify_qp)(struct erdma_qp *qp, enum ib_qp_state state);
	void (*drop_connection)(struct erdma_qp *qp);
};

#endif
