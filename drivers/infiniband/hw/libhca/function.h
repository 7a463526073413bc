/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The life of a PCI function: when it has an RDMA device, and what happens when the
 * adapter fails. A driver reports what it learns through the calls in this file,
 * and is called back through struct hca_function_ops. Documentation/devel/life.rst
 * describes the states.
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
struct ida;
struct net;

/**
 * DOC: Terms
 *
 * libhca uses a few words that the kernel and the RDMA specification lack.
 *
 * function
 *   A PCI function that a driver is bound to. Its struct hca_function lasts from
 *   probe to remove.
 *
 * device
 *   The RDMA device (struct ib_device) of a function. A function has at most one at
 *   a time, the *current* device. A device that has failed is never repaired: it is
 *   unregistered, and a new one takes its place.
 *
 * blocker
 *   A reason why a function gets no new device for the time being.
 *
 * live, suspect
 *   An adapter is *live* while it answers commands. When a command times out, it is
 *   *suspect* until a *health check* has found it either live or silent.
 *
 * failed
 *   A device has *failed* once it has been given up and everything that could stop
 *   its DMA has been tried. Its requests are then completed in software.
 *
 * detached
 *   A device is *detached* once it must not touch the function at all, for example
 *   because the function is being reset.
 *
 * reclaim
 *   To destroy all of a device's objects in firmware that answers, so that the
 *   function can have a new device without a reset.
 *
 * fence
 *   An adapter is *fenced* once it is known that it cannot reach the memory of
 *   verbs objects, as after a reset or a reclaim. A failed device need not be
 *   fenced. The word has nothing to do with ``IB_SEND_FENCE``.
 *
 * hold
 *   The reasons why the adapter may still use an object's memory or id, as an
 *   hca_hold_t. A destroy command that fails leaves a hold, for example. Each
 *   function that frees such a resource is told the hold on it.
 *
 * doubt
 *   An outcome that is not known yet: a command whose caller has stopped waiting
 *   for the reply, or an object in the firmware that has no owner and has yet to be
 *   destroyed. The hold ``HCA_IN_DOUBT`` lasts while a function has any doubt.
 *
 * quarantine
 *   Where memory goes that is freed under a hold. It stays allocated, mapped and
 *   unused until the hold ends. To *lift* the quarantine is to release the memory
 *   whose hold has ended.
 *
 * journal
 *   A function's counters and its record of recent commands, events and states.
 */

/* The grace period: how much longer a command may take after its timeout. */
#define HCA_GRACE_MS 2000

/**
 * enum hca_blocker - why a function gets no new device for the time being
 * @HCA_OFFLINE: the PCI core, or the driver that owns the function, has taken it
 *	down
 * @HCA_DEPRIVED: a resource that a device needs is missing, such as the netdev
 * @HCA_RETIRED: the function is changing its purpose; hca_function_retire() sets this
 * @HCA_UNBOUND: the driver is being unbound; only libhca sets this
 */
enum hca_blocker {
	HCA_OFFLINE	= BIT(0),
	HCA_DEPRIVED	= BIT(1),
	HCA_RETIRED	= BIT(2),
	HCA_UNBOUND	= BIT(3),
};

/**
 * struct hca_function_ops - the driver's part in the life of a function
 * @name: the name of the driver
 * @stem: begins the name of each RDMA device, which ends in a number
 * @numbers: the numbers that the driver's functions have taken for those names
 * @prefix: begins each log message. It is empty unless another driver owns the
 *	function.
 * @remedy: ends the log message about a silent adapter, and says what happens next
 * @alloc: allocates a device in the namespace @net without touching the adapter,
 *	and calls hca_cmdslots_init(). It returns an error pointer if it fails.
 * @up: starts the adapter, and calls hca_register(). If it fails, it logs why
 *	and leaves nothing behind.
 * @down: undoes @up
 * @free: undoes @alloc
 * @stop: stops the adapter's DMA by every means that needs no command. It may be
 *	called at any time between @alloc and @free, even while @up or @down runs.
 * @flush: completes every request of the kernel's QPs. It follows @stop, or the
 *	@reclaim of a planned stop.
 * @reclaim: optional. It destroys all of a device's objects in firmware that
 *	answers, with commands of mode HCA_CMD_TEARDOWN, and returns whether that
 *	worked.
 * @release: optional. It gives back what a device that is up has borrowed from the
 *	driver that owns the function. It may be called more than once.
 *
 * Every op may sleep. Only @up and @down may take RTNL. Verbs wait for @stop and
 * @reclaim with their own locks held, so those two must not take a lock that a verb
 * holds across a command.
 */
struct hca_function_ops {
	const char *name;
	const char *stem;
	struct ida *numbers;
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
bool hca_function_retire(struct hca_function *fn, const char *why, long timeout);
void hca_function_keep_net(struct hca_function *fn, bool keep);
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
int hca_register(struct hca_function *fn);
void hca_unregister(struct hca_function *fn);

/* users.c */
int hca_pd_get(struct hca_function *fn, const struct ib_pd *pd);
void hca_pd_put(struct hca_function *fn, const struct ib_pd *pd);

#endif
