/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A function's part in a bond. It outlasts each device, and bond.c manages it. */
#ifndef BNXT_RE_ADAPTER_MEMBERSHIP_H
#define BNXT_RE_ADAPTER_MEMBERSHIP_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

struct bnxt_re_dev;

/**
 * enum bnxt_re_role - what a function's devices serve
 * @BNXT_RE_ALONE: its own port
 * @BNXT_RE_LEADER: the bond of both ports. Only function 0 can have this role.
 * @BNXT_RE_FOLLOWER: nothing, because function 1 has lent its port to the leader
 */
enum bnxt_re_role {
	BNXT_RE_ALONE,
	BNXT_RE_LEADER,
	BNXT_RE_FOLLOWER,
};

/**
 * struct bnxt_re_membership - a function's part in a bond
 * @node: its place in the list of all functions
 * @role: changes only while the function has no working device
 * @unfit: why the adapter or its firmware cannot aggregate links, or NULL if it can
 * @obstacle: why the port's bond is not aggregated. It is NULL if it is, and if the
 *	port is in no bond.
 * @hw_lag: the chip itself aggregates links, and not its RoCE firmware
 * @refused: the firmware has refused to aggregate the port's present bond
 * @stopped: bnxt_en has stopped the function, or has not started it yet
 * @outdated: the leader's device has to be replaced, even if its role stays
 * @repeat: the firmware has to be told of the bond again, even if that is unchanged
 * @leaving: the driver is letting go of the function
 * @work: follows the bond
 * @lock: protects @dev. It is taken before RTNL, and commands are sent under it.
 * @dev: the device that serves the bond, or NULL
 * @holder: the device that has the bond as its netdev, or NULL. RTNL protects it.
 *
 * A spinlock in bond.c protects the members from @node to @leaving.
 */
struct bnxt_re_membership {
	struct list_head node;
	enum bnxt_re_role role;
	const char *unfit;
	const char *obstacle;
	bool hw_lag;
	bool refused;
	bool stopped;
	bool outdated;
	bool repeat;
	bool leaving;

	struct delayed_work work;
	struct mutex lock; /* Protects @dev. */
	struct bnxt_re_dev *dev;
	struct bnxt_re_dev *holder;
};

#endif
