// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The firmware's backlog: commands wait here for their turn, and for their faults to end. */
#include "core.h"

struct job {
	enum fault fault;
	struct timer delay;	/* pending while "fault delay" holds the command back */
	struct job *next;
	max_align_t command[];
};

static const struct firmware_ops *ops;
static struct job *jobs;	/* oldest first */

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

static void serve(struct job **link)
{
	struct job *job = *link;
	enum fault fault = job->fault;

	*link = job->next;
	if (fault_drops_commands() || !pci_bus_master())
		fault = FAULT_DROP;
	ops->serve(job->command, fault);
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

void firmware_discard(void)
{
	timer_cancel(&busy);
	while (jobs) {
		struct job *job = jobs;

		jobs = job->next;
		timer_cancel(&job->delay);
		free(job);
	}
}
