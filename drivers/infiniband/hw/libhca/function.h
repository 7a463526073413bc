/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A PCI function's life: when it has an RDMA device, and what happens when the
 * adapter fails. A driver reports what it learns, and is called back. The states
 * are in states.c, and Documentation/devel/life.rst describes them.
 */
#ifndef LIBHCA_FUNCTION_H
#define LIBHCA_FUNCTION_H

#include <linux/bits.h>
#include <linux/workqueue.h>

#include <libhca/hold.h>
#include <libhca/journal.h>

struct device;
struct ib_device;
struct ib_pd;
struct net;

/* How long a command that has timed out may still take. */
#define HCA_GRACE_MS 2000

/**
 * enum hca_blocker - why a function gets no new device at present
 * @HCA_OFFLINE: the PCI core or the function's owner has taken it down
 * @HCA_DEPRIVED: something that a device borrows is missing, such as the netdev
 * @HCA_UNBOUND: private; the driver is letting go of the function
 */
enum hca_blocker {
	HCA_OFFLINE	= BIT(0),
	HCA_DEPRIVED	= BIT(1),
	HCA_UNBOUND	= BIT(2),
};

/**
 * struct hca_function_ops - the driver's part in a function's life
 * @name: the driver's
 * @prefix: for the log, where the function is another driver's
 * @remedy: for the log: what comes of an adapter that does not answer
 * @alloc: makes a device in @net without touching the adapter, and calls
 *	   hca_cmdslots_init(). It returns an error pointer if it fails.
 * @up: starts the adapter, up to hca_register(). It logs why it fails, and then
 *	leaves nothing behind.
 * @down: undoes @up
 * @free: undoes @alloc
 * @stop: stops the adapter's DMA by every means that needs no command. It may
 *	  be called at any time between @alloc and @free, also beside @up or @down.
 * @flush: follows @stop or @reclaim. It completes every request of a kernel QP.
 * @reclaim: optional; takes a whole device out of firmware that answers, with
 *	     commands of mode HCA_CMD_TEARDOWN, and returns whether that worked
 * @release: optional; gives back what a whole device has from the function's
 *	     owner. It may be called more than once.
 *
 * All may sleep. Only @up and @down may take RTNL. Verbs wait for @stop and
 * @reclaim with their locks held, so those may not take the locks of verbs.
 */
struct hca_function_ops {
	const char *name;
	const char *prefix;
	const char *remedy;

	struct ib_device *(*alloc)(void *context, struct net *net);
	int (*up)(struct ib_device *ibdev);
	void (*down)(struct ib_device *ibdev);
	void (*free)(struct ib_device *ibdev);

	void (*stop)(struct ib_device *ibdev);
	void (*flush)(struct ib_device *ibdev);
	bool (*reclaim)(struct ib_device *ibdev);
	void (*release)(struct ib_device *ibdev);
};

/* workqueue.c */
extern struct workqueue_struct *hca_wq;

/* function.c */
struct hca_function *hca_function_create(struct device *dev,
					 const struct hca_function_ops *ops,
					 void *context, enum hca_blocker blocker);
void hca_function_unbind(struct hca_function *fn);
void hca_function_unplug(struct hca_function *fn, const char *why);
void hca_function_destroy(struct hca_function *fn);
struct hca_journal *hca_function_journal(struct hca_function *fn);
void hca_function_sync(struct hca_function *fn, long timeout);

/* states.c */
bool hca_is_live(const struct hca_function *fn);
bool hca_failed(const struct hca_function *fn);
bool hca_detached(const struct hca_function *fn);
void hca_await_verdict(struct hca_function *fn);
void hca_function_block(struct hca_function *fn, enum hca_blocker blocker);
void hca_function_unblock(struct hca_function *fn, enum hca_blocker blocker);

/* failure.c */
void hca_function_fail(struct hca_function *fn, const char *why);
void hca_function_fail_timeout(struct hca_function *fn, const char *command,
			       unsigned int waited_ms);
void hca_function_suspend(struct hca_function *fn, bool responsive, const char *why);
void hca_function_fenced(struct hca_function *fn);
void hca_function_was_reset(struct hca_function *fn);

/* identity.c */
int hca_register(struct hca_function *fn, const char *pattern);
void hca_unregister(struct hca_function *fn);

/* users.c */
int hca_pd_get(struct hca_function *fn, const struct ib_pd *pd);
void hca_pd_put(struct hca_function *fn, const struct ib_pd *pd);

#endif
