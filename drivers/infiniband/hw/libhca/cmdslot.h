/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_CMDSLOT_H
#define LIBHCA_CMDSLOT_H

#include <linux/spinlock.h>
#include <linux/timer.h>

#include <libhca/function.h>

/**
 * enum hca_cmd_mode - how to wait for a reply
 * @HCA_CMD_SLEEP: sleep until the interrupt
 * @HCA_CMD_POLL: sleep and poll, for when interrupts are not set up
 * @HCA_CMD_ATOMIC: spin and poll
 * @HCA_CMD_TEARDOWN: as @HCA_CMD_POLL, and also inside the reclaim() op, when the
 *		      queue takes no other commands
 */
enum hca_cmd_mode {
	HCA_CMD_SLEEP,
	HCA_CMD_POLL,
	HCA_CMD_ATOMIC,
	HCA_CMD_TEARDOWN,
};

/* The most that HCA_CMD_ATOMIC waits: well short of a hard lockup. */
#define HCA_CMD_SPIN_MS 8000U

struct hca_cmdslots;

/**
 * struct hca_cmd - one command, on its caller's stack
 * @name: for the log
 * @request: for the submit() op
 * @request_size: likewise
 * @reply: receives the reply
 * @reply_size: room at @reply
 * @mode: how to wait
 * @replied: optional; sees @reply in place before the command counts as ended
 * @late: optional; gets the reply instead if that comes after the caller has left
 * @tag: for @late
 * @slot: private
 * @result: private
 * @sleeper: private; NULL if the caller spins
 *
 * @replied and @late run under the queue's lock, in the order of the replies.
 */
struct hca_cmd {
	const char *name;
	void *request;
	size_t request_size;
	void *reply;
	size_t reply_size;
	enum hca_cmd_mode mode;
	void (*replied)(struct hca_cmd *cmd);
	void (*late)(struct hca_cmdslots *slots, u64 tag, const void *reply);
	u64 tag;

	struct hca_slot *slot;
	int result;
	struct task_struct *sleeper;
};

/**
 * struct hca_cmd_ops - the driver's command queue; no op may sleep
 * @slots: commands in flight at most, a power of two
 * @cookies: the cookies of commands are below this multiple of @slots
 * @submit: hands @cmd to the adapter under @cookie, or returns false if there
 *	    is no room until some reply arrives; calls are serialised
 * @ping: sends a command that changes nothing, under a cookie from @cookies up to
 *	  twice that; serialised with @submit. The ring needs room for @cookies of
 *	  them. A queue that cannot go on after a lost command has no such op.
 * @poll: passes the replies that have arrived to hca_cmd_complete()
 * @status: what a reply says of its command, for the journal; 0 is success
 */
struct hca_cmd_ops {
	u32 slots;
	u32 cookies;
	bool (*submit)(struct hca_cmdslots *slots, struct hca_cmd *cmd,
		       u32 cookie);
	void (*ping)(struct hca_cmdslots *slots, u32 cookie);
	void (*poll)(struct hca_cmdslots *slots);
	u32 (*status)(const void *reply);
};

/**
 * struct hca_cmdslots - the commands in flight; only @timeout_ms is the driver's
 * @timeout_ms: how long the firmware may take for one command
 * @fn: the function
 * @ops: the queue
 * @alarm: wakes every sleeper
 * @lock: guards all below, and the submit() and ping() ops
 * @slots: one for each command
 * @next: the slot to try first
 * @busy: slots that have a command
 * @overdue: those of them whose caller has left
 * @sent: counts the commands
 * @replies: counts the replies, to pings too
 * @replies_at_abort: @replies when the firmware was last given up
 * @heard: when the last reply came
 * @pings: sent since then
 * @pinged: when the last of them was sent
 */
struct hca_cmdslots {
	unsigned int timeout_ms;

	struct hca_function *fn;
	const struct hca_cmd_ops *ops;
	struct timer_list alarm;
	spinlock_t lock; /* It is taken before the function's lock. */
	struct hca_slot *slots;
	u32 next;
	u32 busy;
	u32 overdue;
	u32 sent;
	u32 replies;
	u32 replies_at_abort;
	unsigned long heard;
	u32 pings;
	unsigned long pinged;
};

/* cmdslot.c */
int hca_cmdslots_init(struct hca_cmdslots *slots, struct hca_function *fn,
		      const struct hca_cmd_ops *ops, unsigned int timeout_ms);
void hca_cmdslots_exit(struct hca_cmdslots *slots);
void hca_cmd_complete(struct hca_cmdslots *slots, u32 cookie, const void *reply,
		      size_t size);

/* cmdwait.c */
int hca_cmd_run(struct hca_cmdslots *slots, struct hca_cmd *cmd);

/* cmdwatch.c */
bool hca_cmdslots_drain(struct hca_cmdslots *slots);

/* Whether some command has lost its caller, and may still be running. */
static inline bool hca_cmdslots_overdue(const struct hca_cmdslots *slots)
{
	return READ_ONCE(slots->overdue);
}

#endif
