/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The inside of a function. Private to the library. */
#ifndef LIBHCA_FUNCTION_PRIV_H
#define LIBHCA_FUNCTION_PRIV_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <rdma/ib_verbs.h>

#include <libhca/function.h>

/**
 * enum hca_state - where a function is in its life
 * @HCA_WAITING: it has no device, and gets one as soon as nothing blocks that
 * @HCA_GIVEN_UP: its first bring-up has failed, and is not tried again
 * @HCA_STARTING: a device is being brought up
 * @HCA_LIVE: the adapter answers
 * @HCA_STARTING_SUSPECT: a command of the bring-up has timed out
 * @HCA_SUSPECT: a command has timed out, and the verdict is pending
 * @HCA_DRAINING: the device is being taken out of the firmware, for a planned stop
 * @HCA_STOPPING: DMA is being stopped without the firmware's help
 * @HCA_FAILED: the device is given up, but the adapter may still reach host memory
 * @HCA_RECLAIMING: the firmware answers again, and the device is being taken out
 * @HCA_FENCED: the adapter can no longer reach the memory of verbs objects
 * @HCA_STATES: how many there are
 *
 * The order matters: from @HCA_DRAINING on, verbs send no command, and from
 * @HCA_FAILED on they are told so.
 */
enum hca_state {
	HCA_WAITING = 1,
	HCA_GIVEN_UP,
	HCA_STARTING,
	HCA_LIVE,
	HCA_STARTING_SUSPECT,
	HCA_SUSPECT,
	HCA_DRAINING,
	HCA_STOPPING,
	HCA_FAILED,
	HCA_RECLAIMING,
	HCA_FENCED,
	HCA_STATES
};

/**
 * enum hca_event - what moves a function from one state to another
 * @HCA_START: a device has been allocated
 * @HCA_STARTED: its bring-up is complete
 * @HCA_TIMEOUT: a command has had no reply in time
 * @HCA_ANSWER: the firmware has shown that it lives
 * @HCA_DRAIN: the function's owner announces a planned stop
 * @HCA_UNANSWERED: the device could not be taken out of the firmware
 * @HCA_STOP: the adapter is condemned, or has been taken away
 * @HCA_STOPPED: all that can stop DMA has been tried
 * @HCA_FENCE: DMA is known to have stopped
 * @HCA_REMOVED: the device is gone
 * @HCA_GIVE_UP: the first bring-up has failed, undisturbed
 * @HCA_RETRY: a blocker has gone
 * @HCA_EVENTS: how many there are
 */
enum hca_event {
	HCA_START,
	HCA_STARTED,
	HCA_TIMEOUT,
	HCA_ANSWER,
	HCA_DRAIN,
	HCA_UNANSWERED,
	HCA_STOP,
	HCA_STOPPED,
	HCA_FENCE,
	HCA_REMOVED,
	HCA_GIVE_UP,
	HCA_RETRY,
	HCA_EVENTS
};

/**
 * struct hca_suspicion - the command that a verdict is about
 * @command: its name
 * @waited_ms: how long its caller had waited
 * @since: when that wait began, in jiffies
 */
struct hca_suspicion {
	const char *command;
	unsigned int waited_ms;
	unsigned long since;
};

/**
 * struct hca_identity - what an administrator has made of the last device
 * @name: empty if there has been none
 * @node_desc: as in sysfs
 * @adaptive_moderation: as the rdma tool sets it
 * @net: its namespace, held until the next device is registered
 */
struct hca_identity {
	char name[IB_DEVICE_NAME_MAX];
	char node_desc[IB_DEVICE_NODE_DESC_MAX];
	bool adaptive_moderation;
	struct net *net;
};

/**
 * struct hca_function - a PCI function that a driver is bound to
 * @dev: the function
 * @ops: the driver
 * @context: for its alloc() op
 * @journal: what is remembered of the function
 * @memory: its DMA pools and its quarantine
 * @wait: woken by every change of @state, and by every reply
 * @lock: guards the members from here to @nvme_pds
 * @state: changed by hca_move() alone
 * @blockers: a set of enum hca_blocker
 * @detached: the present device must never touch the function again
 * @attempts: bring-ups since the last one that ended in a live device
 * @persistent: a failed bring-up is tried again, because the function has had a
 *		device, or has been disturbed while it got one
 * @suspicion: why @state last became suspect
 * @ended: the holds that no longer bind what the present device frees
 * @doubts: see hca_doubt_begin()
 * @working: @work is making, watching or removing a device
 * @nvme_pds: PDs of the NVMe host on the present device
 * @device_lock: guards @ibdev and @whole. It is held while a device is stopped or
 *		 reclaimed, and never while RTNL is taken.
 * @ibdev: the present device
 * @whole: the up() op has succeeded, and the down() op has not begun
 * @slots: the present device's command queue
 * @gsi: its QP 1, if it has had one
 * @work: makes and removes devices, so that no probe or notifier waits for firmware
 * @identity: belongs to @work
 * @verdict: judges a suspect adapter
 * @lift: empties the quarantine of what was in doubt
 */
struct hca_function {
	struct device *dev;
	const struct hca_function_ops *ops;
	void *context;
	struct hca_journal *journal;
	struct hca_memory *memory;
	wait_queue_head_t wait;

	spinlock_t lock; /* The kernel-doc above says what it guards. */
	enum hca_state state;
	unsigned int blockers;
	bool detached;
	unsigned int attempts;
	bool persistent;
	struct hca_suspicion suspicion;
	hca_hold_t ended;
	unsigned int doubts;
	bool working;
	unsigned int nvme_pds;

	struct mutex device_lock; /* It is taken before @lock. */
	struct ib_device *ibdev;
	bool whole;
	struct hca_cmdslots *slots;
	struct hca_gsi *gsi;

	struct delayed_work work;
	struct hca_identity identity;
	struct work_struct verdict;
	struct work_struct lift;
};

static inline enum hca_state hca_state(const struct hca_function *fn)
{
	return READ_ONCE(fn->state);
}

static inline bool hca_is_suspect(const struct hca_function *fn)
{
	enum hca_state state = hca_state(fn);

	return state == HCA_SUSPECT || state == HCA_STARTING_SUSPECT;
}

/* workqueue.c */
extern struct workqueue_struct *hca_verdict_wq;
int hca_workqueues_init(void);
void hca_workqueues_exit(void);

/* states.c */
bool hca_move_locked(struct hca_function *fn, enum hca_event event);
bool hca_move(struct hca_function *fn, enum hca_event event);
void hca_await_stop(struct hca_function *fn);
void hca_suspect(struct hca_function *fn, const char *command,
		 unsigned int waited_ms, unsigned long since);
void hca_function_kick(struct hca_function *fn);

/* users.c */
void hca_users_tell_fatal(struct hca_function *fn);
bool hca_users_are_ready(struct hca_function *fn);

/* failure.c */
void hca_verdict_work(struct work_struct *work);
void hca_reclaim(struct hca_function *fn);

/* gsi.c */
bool hca_gsi_works(struct hca_function *fn);
void hca_gsi_free(struct hca_function *fn);

/* identity.c */
struct net *hca_identity_net(struct hca_function *fn);
void hca_identity_put_net(struct hca_function *fn);

#endif
