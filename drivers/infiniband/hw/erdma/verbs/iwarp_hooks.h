/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The only way from the verbs objects up to iwarp/ and compat_mode/. */
#ifndef ERDMA_VERBS_IWARP_HOOKS_H
#define ERDMA_VERBS_IWARP_HOOKS_H

#include <rdma/ib_verbs.h>

struct erdma_qp;

/**
 * struct erdma_iwarp_hooks - what the device of an iWARP adapter does differently for a QP
 * @modify_qp: carries out the modify_qp verb, and returns 0 or a negative errno.
 *	The caller holds the QP's modify_lock, and records the other attributes.
 * @stop_qp: moves the QP to the error state from any other, and returns 0 or a
 *	negative errno. The caller holds the QP's modify_lock.
 * @drop_connection: ends the connection of a QP that has been told to stop, if
 *	it has one. It takes erdma_cm.lock, so the caller must not hold the QP's
 *	modify_lock. It is NULL in compat_mode, where the host has no connections.
 *
 * All of them may sleep. dev->iwarp points to such a table, and is NULL if the
 * adapter runs RoCEv2.
 */
struct erdma_iwarp_hooks {
	int (*modify_qp)(struct erdma_qp *qp, const struct ib_qp_attr *attr, int attr_mask);
	int (*stop_qp)(struct erdma_qp *qp);
	void (*drop_connection)(struct erdma_qp *qp);
};

#endif
