/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The part of a command queue that no adapter defines. */
#ifndef LIBHCA_CMDSLOT_H
#define LIBHCA_CMDSLOT_H

#include <linux/spinlock.h>
#include <linux/timer.h>

#include <libhca/function.h>

/**
 * DOC: Commands
 *
 * A driver owns the ring that carries commands to its firmware, and describes it
 * with a struct hca_cmd_ops. libhca gives each command a *slot* and a *cookie*, the
 * number by which the reply names the command. It makes the caller wait, and
 * decides what a timeout means.
 *
 * A command is *overdue* if its caller has stopped waiting and no reply has come.
 * It keeps its slot, so that a late reply is recognised, and it counts as a doubt.
 *
 * A *ping* is a command that changes nothing and needs no slot. The health check
 * sends pings to learn whether the firmware still answers.
 */

/**
 * enum hca_cmd_mode - how to wait for a reply
 * @HCA_CMD_SLEEP: sleep until the interrupt comes
 * @HCA_CMD_POLL: sleep and poll, for when interrupts are not set up
 * @HCA_CMD_ATOMIC: spin and poll
 * @HCA_CMD_TEARDOWN: sleep and poll. This is the only mode that the queue accepts
 *	while the reclaim() op runs.
 */
enum hca_cmd_mode {
	HCA_CMD_SLEEP,
	HCA_CMD_POLL,
	HCA_CMD_ATOMIC,
	HCA_CMD_TEARDOWN,
};

/* The longest wait in mode HCA_CMD_ATOMIC, which stays well short of a hard lockup. */
#define HCA_CMD_SPIN_MS 8000U

struct hca_cmdslots;

/**
 * struct hca_cmd - one command, on its caller's stack
 * @name: a string constant that names the command in the log and the journal
 * @request: the request, for the submit() op
 * @request_size: the size of @request in bytes
 * @reply: receives the reply
 * @reply_size: the room at @reply in bytes. A longer reply is cut short.
 * @mode: how to wait
 * @replied: optional. It is called once @reply is filled in, before the caller
 *	wakes.
 * @late: optional. It gets the reply if that comes after the caller has stopped
 *	waiting.
 * @tag: the argument of @late
 *
 * @replied and @late run under the queue's spinlock, in the order of the replies.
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

	/* private: set by libhca */
	struct hca_slot *slot;
	int result;			/* It is -EINPROGRESS until the wait ends. */
	struct task_struct *waiter;	/* It is NULL if the caller spins. */
};

/**
 * struct hca_cmd_ops - the driver's side of a command queue
 * @slots: the greatest number of commands in flight, a power of two
 * @cookies: a multiple of @slots. The cookies of commands are below it.
 * @submit: hands @cmd to the adapter under @cookie. It returns false if the ring
 *	has no room until some reply arrives.
 * @ping: sends a command that changes nothing, under a cookie from @cookies up to
 *	twice that. The ring needs room for @cookies pings. It is NULL for a queue
 *	that cannot go on after a lost command.
 * @poll: passes the replies that have arrived to hca_cmd_complete()
 * @status: returns the status that a reply reports, for the journal. 0 is success.
 *
 * No op may sleep. @submit and @ping run under the queue's spinlock.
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
 * struct hca_cmdslots - the commands in flight on one command queue
 * @timeout_ms: how long the firmware may take for one command. A driver uses no
 *	other member.
 * @fn: the function
 * @ops: the driver's side of the queue
 * @wake_timer: wakes every sleeping caller, so that it polls and checks its timeout
 * @lock: protects the members from @slots on, and serialises the submit() and
 *	ping() ops
 * @slots: the array of slots
 * @next: the slot to try first
 * @busy: the number of slots that have a command
 * @overdue: the number of those whose caller has stopped waiting
 * @sent: the number of commands and pings sent
 * @replies: the number of replies, those to pings included
 * @replies_at_abort: the value of @replies when the firmware was last given up
 * @last_reply: when the last reply came, in jiffies
 * @pings: the number of pings sent since the last reply
 * @last_ping: when the last ping was sent, in jiffies
 */
struct hca_cmdslots {
	unsigned int timeout_ms;

	struct hca_function *fn;
	const struct hca_cmd_ops *ops;
	struct timer_list wake_timer;
	spinlock_t lock; /* Protects the members below. Taken before the function's lock. */
	struct hca_slot *slots;
	u32 next;
	u32 busy;
	u32 overdue;
	u32 sent;
	u32 replies;
	u32 replies_at_abort;
	unsigned long last_reply;
	u32 pings;
	unsigned long last_ping;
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

/**
 * hca_cmdslots_overdue() - tell whether any command is overdue
 * @slots: the command queue
 *
 * Context: Any context. Takes no lock.
 * Return: true if the firmware may still run a command whose caller has stopped
 * waiting.
 */
static inline bool hca_cmdslots_overdue(const struct hca_cmdslots *slots)
{
	return READ_ONCE(slots->overdue);
}

#endif
