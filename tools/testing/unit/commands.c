// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Command slots against firmware that is quick, slow, late or dead. */
#include <libhca/buffer.h>

#include "unit.h"

static unsigned long took_ms;

static int run(enum hca_cmd_mode mode, unsigned long delay_ms)
{
	return adapter_command(mode, delay_ms, &took_ms);
}

static enum hca_cmd_mode any_mode(void)
{
	return pick(HCA_CMD_SLEEP, HCA_CMD_ATOMIC);
}

static enum hca_cmd_mode any_sleeping_mode(void)
{
	return pick(HCA_CMD_SLEEP, HCA_CMD_POLL);
}

/* Each kind of queue has its own health check. */
static void any_queue(void)
{
	bool pings = pick(0, 1);

	adapter_replace(pings, !pings);
}

static void answered(void)
{
	any_queue();
	for (int i = 0; i < 3 * SLOTS; i++) {
		unsigned long delay = pick(0, 50);

		assert(!run(any_mode(), delay) && took_ms <= delay + 1);
		/* Replies that nobody asked for. */
		hca_cmd_complete(&driver.slots, pick(0, 2 * SLOTS), &delay, 8);
	}
	assert(!run(any_mode(), TIMEOUT_MS - 1));
	assert(hca_is_live(adapter) && !shim.messages && !firmware.pings);
}

static void lost_interrupt(void)
{
	shim.tick = NULL;
	assert(!run(HCA_CMD_SLEEP, 5) && took_ms <= HZ);
	assert(!run(HCA_CMD_POLL, 5) && took_ms <= 6);
}

/* The alarm that one command leaves set neither delays the next nor ends it. */
static void shared_alarm(void)
{
	assert(!run(HCA_CMD_SLEEP, 5) && shim.timer);
	assert(!run(HCA_CMD_SLEEP, HZ + 5) && took_ms == HZ + 5);
	shim.tick = NULL;
	assert(!run(HCA_CMD_POLL, 5) && took_ms <= 6);
	shim.tick = adapter_interrupt;
	assert(!run(HCA_CMD_SLEEP, 5) && shim.timer);
	adapter_unbind();
	assert(!shim.timer);
	adapter_bind();
}

static void reply_within_grace(void)
{
	any_queue();
	for (int i = 1; i <= SLOTS + 1; i++) {
		assert(!run(any_sleeping_mode(), TIMEOUT_MS + pick(1, HCA_GRACE_MS - 1)));
		assert(counter(HCA_COMMAND_TIMEOUTS) == i);
		shim_run_work();
		assert(hca_is_live(adapter) && !run(any_mode(), 1));
	}
	assert(!driver.stops && !late_replies);
}

/* The memory of a command that the firmware passes by is kept until its reply. */
static void reply_after_grace(void)
{
	unsigned long delay = TIMEOUT_MS + HCA_GRACE_MS + pick(200, 5000);
	struct hca_buf buf;

	adapter_replace(true, false);
	assert(!hca_buf_alloc(adapter, &buf, 64));
	assert(run(any_sleeping_mode(), delay) == -ETIMEDOUT);
	assert(took_ms >= TIMEOUT_MS + HCA_GRACE_MS && hca_is_live(adapter));
	hca_buf_free(adapter, &buf, HCA_IN_DOUBT);
	assert(!run(any_mode(), 1) && counter(HCA_QUARANTINED_BYTES) == 64);

	adapter_run(delay - TIMEOUT_MS - HCA_GRACE_MS);
	assert(late_replies == 1 && !counter(HCA_QUARANTINED_BYTES) && !driver.stops);
}

static void overdue_cookie_rests(void)
{
	assert(run(HCA_CMD_ATOMIC, 10 * TIMEOUT_MS) == -ETIMEDOUT);
	assert(run(HCA_CMD_ATOMIC, 0) == -ENETDOWN && !took_ms);
	/* Hold the health check back, and go round the other slots. */
	cancel_work_sync(&adapter->health_work);
	for (int i = 0; i < 2 * SLOTS; i++)
		assert(!run(HCA_CMD_SLEEP, 1));
}

static void lost_commands_leave_room(void)
{
	adapter_replace(true, false);
	for (int i = 0; i < 3 * SLOTS; i++) {
		assert(run(any_sleeping_mode(), NEVER) == -ETIMEDOUT);
		assert(!run(any_mode(), 1));
	}
	assert(!driver.stops);
}

static void dead_costs_one_timeout(void)
{
	any_queue();
	firmware.ping_ms = NEVER;
	assert(run(any_mode(), NEVER) == -ETIMEDOUT && took_ms >= TIMEOUT_MS);
	shim_run_work();
	assert(now_ms() >= TIMEOUT_MS + HCA_GRACE_MS);
	assert(now_ms() <= TIMEOUT_MS + HCA_GRACE_MS + 200);
	assert(hca_failed(adapter) && shim.messages == 1);

	for (int i = 0; i < 2 * SLOTS; i++)
		assert(run(any_mode(), 0) == -ENETDOWN && !took_ms);
	hca_function_fail(adapter, NULL);
	assert(driver.stops == 1 && counter(HCA_COMMAND_TIMEOUTS) == 1);
}

/* The CPU is released early, but slow firmware has its whole timeout. */
static void spin_is_bounded(void)
{
	any_queue();
	firmware.in_order = true;
	driver.slots.timeout_ms = 3 * HCA_CMD_SPIN_MS;
	assert(run(HCA_CMD_ATOMIC, driver.slots.timeout_ms - 1) == -ETIMEDOUT);
	assert(took_ms <= HCA_CMD_SPIN_MS + 1);
	shim_run_work();
	assert(hca_is_live(adapter) && !driver.stops && late_replies == 1);
}

/* Takes every slot for a command that nobody waits for yet. */
static void fill_slots(struct hca_cmd *cmds, unsigned long delay_ms)
{
	static u64 word;

	firmware.in_order = true;
	firmware.delay_ms = delay_ms;
	for (int i = 0; i < SLOTS; i++) {
		cmds[i] = (struct hca_cmd){
			.request = &word,
			.reply = &word,
			.result = -EINPROGRESS,
		};
		assert(!hca_cmd_try_submit(&driver.slots, &cmds[i]));
	}
}

static void long_queue_is_no_timeout(void)
{
	struct hca_cmd cmds[SLOTS];

	any_queue();
	fill_slots(cmds, TIMEOUT_MS - 10);
	assert(!run(any_sleeping_mode(), TIMEOUT_MS - 10) && took_ms > SLOTS * TIMEOUT_MS);
	assert(!counter(HCA_COMMAND_TIMEOUTS) && !shim.messages);
}

/* The caller that cannot wait finds no slot, and the ping needs none. */
static void pause_under_full_queue(void)
{
	struct hca_cmd cmds[SLOTS];

	adapter_replace(true, false);
	driver.slots.timeout_ms = 3 * HCA_CMD_SPIN_MS;
	fill_slots(cmds, 2 * HCA_CMD_SPIN_MS);
	assert(run(HCA_CMD_ATOMIC, 0) == -EBUSY);
	assert(!run(HCA_CMD_SLEEP, 0));
	assert(firmware.pings && hca_is_live(adapter) && !driver.stops);
}

static void fail_at_10_ms(void)
{
	if (now_ms() == 10)
		hca_function_fail(adapter, NULL);
}

static void failure_ends_waits(void)
{
	shim.tick = fail_at_10_ms;
	firmware.full = pick(0, 1);
	assert(run(HCA_CMD_SLEEP, NEVER) == (firmware.full ? -ENETDOWN : -ETIMEDOUT));
	assert(took_ms == 10 && !counter(HCA_COMMAND_TIMEOUTS));
}

static void room_at_10_ms(void)
{
	if (now_ms() == 10) {
		firmware.full = false;
		hca_cmd_complete(&driver.slots, 0, NULL, 0);
	}
	adapter_interrupt();
}

static void waits_for_room(void)
{
	adapter_replace(true, false);
	shim.tick = room_at_10_ms;
	firmware.full = true;
	assert(!run(HCA_CMD_SLEEP, 1) && took_ms == 11);

	firmware.full = true;
	firmware.ping_ms = NEVER;
	assert(run(HCA_CMD_SLEEP, 1) == -ENETDOWN && took_ms >= TIMEOUT_MS + HCA_GRACE_MS);
}

const struct unit command_units[] = {
	{ "cmdslot.answered", answered, 10 },
	{ "cmdslot.lost-interrupt", lost_interrupt, 1 },
	{ "cmdslot.shared-alarm", shared_alarm, 1 },
	{ "cmdslot.reply-within-grace", reply_within_grace, 8 },
	{ "cmdslot.reply-after-grace", reply_after_grace, 5 },
	{ "cmdslot.overdue-cookie-rests", overdue_cookie_rests, 1 },
	{ "cmdslot.lost-commands-leave-room", lost_commands_leave_room, 2 },
	{ "cmdslot.dead-costs-one-timeout", dead_costs_one_timeout, 8 },
	{ "cmdslot.spin-is-bounded", spin_is_bounded, 4 },
	{ "cmdslot.long-queue-is-no-timeout", long_queue_is_no_timeout, 6 },
	{ "cmdslot.pause-under-full-queue", pause_under_full_queue, 1 },
	{ "cmdslot.failure-ends-waits", failure_ends_waits, 8 },
	{ "cmdslot.waits-for-room", waits_for_room, 1 },
	{}
};
