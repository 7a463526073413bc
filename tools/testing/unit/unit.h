/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef UNIT_H
#define UNIT_H

#include <libhca/cmdslot_priv.h>
#include <libhca/function_priv.h>

#define SLOTS		4
#define TIMEOUT_MS	2500
#define NEVER		1000000

/**
 * struct unit - one case, which fails by assert() or by leaking
 * @name: "group.case"
 * @run: the case
 * @rounds: how often it runs, each time with other random numbers
 */
struct unit {
	const char *name;
	void (*run)(void);
	int rounds;
};

extern const struct unit ring_units[], page_units[], memory_units[],
	command_units[], journal_units[], life_units[];

/**
 * struct firmware - answers each command with its request
 * @delay_ms: how long a command takes that is sent now
 * @ping_ms: likewise for a ping
 * @in_order: a command begins only when the one before it has ended
 * @full: the ring has no room
 * @pings: counts them
 */
struct firmware {
	unsigned long delay_ms;
	unsigned long ping_ms;
	bool in_order;
	bool full;
	int pings;
};

/**
 * struct driver - does what libhca asks, and checks that it asks in the right order
 * @pings: the next device's command queue goes on after a lost command
 * @fences: stopping fences the adapter; otherwise the firmware is asked to
 * @bad_starts: so many bring-ups from now fail
 * @busy_users: a failed device cannot be unregistered yet
 * @during_start: optional; runs in the middle of each bring-up
 * @devices: counts the allocations
 * @stops: counts the stop() op
 * @reclaims: counts the reclaims that have worked
 * @slots: the present device's command queue
 */
struct driver {
	bool pings;
	bool fences;
	int bad_starts;
	bool busy_users;
	void (*during_start)(void);
	int devices;
	int stops;
	int reclaims;
	struct hca_cmdslots slots;
};

/* A function with a live device, made afresh for each round. */
extern struct hca_function *adapter;
extern struct firmware firmware;
extern struct driver driver;

/* adapter.c */
void adapter_bind(void);
void adapter_unbind(void);
void adapter_replace(bool pings, bool fences);
void adapter_interrupt(void);
void adapter_run(unsigned long ms);
int adapter_command(enum hca_cmd_mode mode, unsigned long delay_ms, unsigned long *took_ms);
extern int late_replies;

u64 pick(u64 first, u64 last);
u64 counter(enum hca_counter which);

#endif
