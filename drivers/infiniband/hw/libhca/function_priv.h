/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The state of a function. Only libhca includes this file. */
#ifndef LIBHCA_FUNCTION_PRIV_H
#define LIBHCA_FUNCTION_PRIV_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <rdma/ib_verbs.h>

#include <libhca/function.h>

/**
 * enum hca_state - where a function is in its life
 * @HCA_WAITING: it has no device, and gets one as soon as it has no blocker
 * @HCA_GIVEN_UP: its first bring-up has failed, and is not tried again
 * @HCA_STARTING: a device is being brought up
 * @HCA_LIVE: the adapter answers
 * @HCA_STARTING_SUSPECT: a command of the bring-up has timed out
 * @HCA_SUSPECT: a command has timed out, and the health check is running
 * @HCA_DRAINING: the device is being reclaimed for a planned stop
 * @HCA_STOPPING: DMA is being stopped without the firmware's help
 * @HCA_FAILED: the device is given up, but the adapter may still reach host memory
 * @HCA_RECLAIMING: the firmware answers again, and the failed device is being
 *	reclaimed
 * @HCA_FENCED: the adapter cannot reach the memory of verbs objects any more
 * @HCA_STATES: one more than the last state
 *
 * The order matters. From @HCA_DRAINING on, verbs send no command, and from
 * @HCA_FAILED on, hca_failed() is true. No state is 0, which stands for "no
 * transition" in the table in states.c.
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
 * @HCA_START: a device is about to be allocated
 * @HCA_STARTED: the device's bring-up is complete
 * @HCA_TIMEOUT: a command has had no reply in time
 * @HCA_ANSWER: the firmware has answered after a timeout
 * @HCA_DRAIN: the driver that owns the function announces a planned stop
 * @HCA_UNANSWERED: a reclaim has failed
 * @HCA_STOP: the health check has failed, or the adapter has been taken away
 * @HCA_STOPPED: everything that can stop DMA has been tried
 * @HCA_FENCE: DMA is known to have stopped
 * @HCA_REMOVED: the device is gone
 * @HCA_GIVE_UP: the first bring-up has failed, and no blocker has interrupted it
 * @HCA_RETRY: a blocker has been removed
 * @HCA_EVENTS: the number of events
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
 * struct hca_timeout - the timeout that has made an adapter suspect
 * @command: the name of the command
 * @waited_ms: how long its caller had waited
 * @since: when that wait began, in jiffies
 */
struct hca_timeout {
	const char *command;
	unsigned int waited_ms;
	unsigned long since;
};

/**
 * struct hca_identity - the settings that a device passes on to the next one
 * @number: the number in the name of the function's first device
 * @name: the device's name
 * @inherited: the function has had a device, which left the members below
 * @node_desc: the description that sysfs shows
 * @adaptive_moderation: the setting that the rdma tool changes
 * @net: the device's namespace, referenced until the next device is registered
 * @forgets_net: no device is to be registered soon, so @net is not kept. The driver sets this.
 */
struct hca_identity {
	int number;
	char name[IB_DEVICE_NAME_MAX];
	bool inherited;
	char node_desc[IB_DEVICE_NODE_DESC_MAX];
	bool adaptive_moderation;
	struct net *net;
	bool forgets_net;
};

/**
 * struct hca_function - a PCI function that a driver is bound to
 * @dev: the PCI function
 * @ops: the driver's callbacks
 * @context: the argument of the alloc() op
 * @journal: the counters and the recent history
 * @memory: the DMA pools and the quarantine
 * @wait: woken by each change of @state or @working, and by each reply
 * @lock: protects the members from @state to @nvme_pds, and the quarantine
 * @state: changed only by hca_transition_locked()
 * @blockers: a set of enum hca_blocker
 * @detached: the current device must never touch the function again. It is set
 *	without @lock.
 * @start_attempts: the bring-ups since the last one that ended in a live device
 * @retry_start: a failed bring-up is tried again, because the function has had a
 *	device, or because a blocker came while it was getting one
 * @timeout: why the adapter last became suspect
 * @ended_holds: the holds that have ended for the current device. Memory that it
 *	frees under these holds alone is released at once.
 * @doubts: the number of doubts, as hca_doubt_begin() counts them
 * @working: @work is running
 * @nvme_pds: the number of PDs that the NVMe host has on the current device
 * @device_lock: protects @ibdev and @is_up. It is held while a device is allocated,
 *	stopped or reclaimed. Its holder never takes RTNL.
 * @ibdev: the current device, or NULL
 * @is_up: the up() op has succeeded, and the down() op has not begun
 * @slots: the current device's command queue
 * @gsi: the state of the current device's QP 1, or NULL if it has had none
 * @work: creates and removes devices, so that no probe or notifier waits for
 *	firmware
 * @identity: what the next device inherits; it belongs to @work until that is cancelled
 * @health_work: checks whether a suspect adapter still answers
 * @quarantine_work: lifts the quarantine when the last doubt has ended
 */
struct hca_function {
	struct device *dev;
	const struct hca_function_ops *ops;
	void *context;
	struct hca_journal *journal;
	struct hca_memory *memory;
	wait_queue_head_t wait;

	spinlock_t lock; /* Protects @state to @nvme_pds, and the quarantine. */
	enum hca_state state;
	unsigned int blockers;
	bool detached;
	unsigned int start_attempts;
	bool retry_start;
	struct hca_timeout timeout;
	hca_hold_t ended_holds;
	unsigned int doubts;
	bool working;
	unsigned int nvme_pds;

	struct mutex device_lock; /* Protects @ibdev and @is_up. Taken before @lock. */
	struct ib_device *ibdev;
	bool is_up;
	struct hca_cmdslots *slots;
	struct hca_gsi *gsi;

	struct delayed_work work;
	struct hca_identity identity;
	struct work_struct health_work;
	struct work_struct quarantine_work;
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
extern struct workqueue_struct *hca_health_wq;
int hca_workqueues_init(void);
void hca_workqueues_exit(void);

/* states.c */
bool hca_transition_locked(struct hca_function *fn, enum hca_event event);
bool hca_transition(struct hca_function *fn, enum hca_event event);
void hca_wait_until_stopped(struct hca_function *fn);
void hca_mark_suspect(struct hca_function *fn, const char *command,
		      unsigned int waited_ms, unsigned long since);
void hca_function_kick(struct hca_function *fn);

/* users.c */
void hca_users_notify_fatal(struct hca_function *fn);
bool hca_users_allow_removal(struct hca_function *fn);

/* failure.c */
void hca_health_work(struct work_struct *work);
void hca_retire_device(struct hca_function *fn, const char *why);
void hca_reclaim(struct hca_function *fn);

/* gsi.c */
bool hca_gsi_is_ready(struct hca_function *fn);
void hca_gsi_free(struct hca_function *fn);

/* identity.c */
int hca_identity_init(struct hca_function *fn);
void hca_identity_exit(struct hca_function *fn);
struct net *hca_identity_net(struct hca_function *fn);
void hca_identity_put_net(struct hca_function *fn);

#endif
