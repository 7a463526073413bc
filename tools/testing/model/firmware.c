// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The firmware's backlog: commands wait here for their turn, and for their faults to end. */
#include "core.h"

/* No driver takes a shorter wait for silence. */
#define PATIENCE_US	1000000

struct job {
	enum fault fault;
	bool overtaken;
	u64 arrival_us;
	struct timer delay;	/* pending while "fault delay" holds the command back */
	struct job *next;
	max_align_t command[];
};

static const struct firmware_ops *ops;
static struct job *jobs;	/* oldest first */
/* Firmware was out of order for the last command, and has answered none since. */
static bool unheard;

static void slow_command_done(struct timer *timer);

/* Pending while slow firmware works on a command. */
static struct timer busy = { .fn = slow_command_done };

void firmware_init(const struct firmware_ops *firmware_ops)
{
	ops = firmware_ops;
}

/* The link to the command whose turn it is, or NULL. */
static struct job **next_turn(void)
{
	if (fault_paused() || busy.pending)
		return NULL;
	for (struct job **link = &jobs; *link; link = &(*link)->next) {
		if (!(*link)->delay.pending)
			return link;
		if (ops->in_order)
			break;
	}
	return NULL;
}

static void strike(const struct job *job)
{
	struct obj_ref subject = ops->subject(job->command);

	obj_strike(subject.kind, subject.id);
}

static void overtake_older(const struct job *job)
{
	for (struct job *older = jobs; older != job; older = older->next) {
		older->overtaken = true;
		strike(older);
	}
}

static void serve(struct job **link)
{
	struct job *job = *link;

	if (fault_drops_commands() || !pci_bus_master()) {
		job->fault = FAULT_DROP;
		unheard = true;
	}
	if (job->fault != FAULT_DROP) {
		overtake_older(job);
		unheard = false;
	}
	if (job->fault != FAULT_NONE)
		strike(job);

	*link = job->next;
	excuses_note_command(ops->subject(job->command), job->overtaken);
	ops->serve(job->command, job->fault);
	excuses_note_command((struct obj_ref){}, false);
	free(job);
}

static void work(void)
{
	for (struct job **link = next_turn(); link; link = next_turn()) {
		if (fault_slow_ms() && (*link)->fault != FAULT_DROP)
			timer_start(&busy, fault_slow_ms());
		else
			serve(link);
	}
}

static void slow_command_done(struct timer *timer)
{
	struct job **link = next_turn();

	if (link)
		serve(link);
	work();
}

static void delay_over(struct timer *timer)
{
	work();
}

void firmware_submit(const void *command, size_t size)
{
	struct job *job = zalloc(sizeof(*job) + size);
	struct job **link = &jobs;
	unsigned int ms;

	memcpy(job->command, command, size);
	job->fault = fault_command(&ms);
	job->arrival_us = now_us();
	job->delay.fn = delay_over;
	if (job->fault == FAULT_DELAY) {
		job->fault = FAULT_NONE;
		timer_start(&job->delay, ms);
	}

	while (*link)
		link = &(*link)->next;
	*link = job;
	work();
}

void firmware_resume(void)
{
	timer_cancel(&busy);
	work();
}

/* Whether a destroy would have waited behind a command that shows no sign of ending. */
static bool is_blocked(void)
{
	if (!jobs)
		return false;
	if (fault_paused())
		return true;
	return (busy.pending || ops->in_order) && now_us() - jobs->arrival_us > PATIENCE_US;
}

bool firmware_abandon(void)
{
	for (const struct job *job = jobs; job; job = job->next)
		strike(job);
	return fault_drops_commands() || unheard || is_blocked();
}

void firmware_discard(void)
{
	excuses_forget();
	unheard = false;
	timer_cancel(&busy);
	while (jobs) {
		struct job *job = jobs;

		jobs = job->next;
		timer_cancel(&job->delay);
		free(job);
	}
}
