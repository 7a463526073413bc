// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Command slots against firmware that is quick, slow, late or dead. */
#include <libhca/cmdslot.h>

#include "unit.h"

#define SLOTS		4
#define TIMEOUT_MS	2500
#define NEVER		1000000

static struct hca_cmdslots slots;

/* Answers each command with its request, after @delay_ms. */
static struct {
	struct {
		bool busy;
		unsigned long due;
		u64 value;
	} cmds[SLOTS];
	unsigned long delay_ms;
	bool full;
	int failures;
} firmware;

static bool submit(struct hca_cmdslots *s, struct hca_cmd *cmd, u32 cookie)
{
	assert(s->lock.held && cookie < SLOTS && !firmware.cmds[cookie].busy);
	if (firmware.full)
		return false;

	firmware.cmds[cookie].busy = true;
	firmware.cmds[cookie].due = now_ms() + firmware.delay_ms;
	firmware.cmds[cookie].value = *(u64 *)cmd->request;
	return true;
}

/* The reply is longer than the caller's buffer. */
static void poll(struct hca_cmdslots *s)
{
	for (u32 i = 0; i < SLOTS; i++) {
		u64 reply[2] = { firmware.cmds[i].value };

		if (firmware.cmds[i].busy && now_ms() >= firmware.cmds[i].due) {
			firmware.cmds[i].busy = false;
			hca_cmd_complete(s, i, reply, sizeof(reply));
		}
	}
}

static u32 status(const void *reply)
{
	return 0;
}

static void interrupt(void)
{
	poll(&slots);
}

static bool responds(struct hca_health *health)
{
	while (!hca_cmdslots_settle(&slots))
		if (!hca_cmdslots_early(&slots))
			return false;
	return true;
}

static void fail(struct hca_health *health)
{
	firmware.failures++;
	hca_cmdslots_abort(&slots);
}

static void start(void)
{
	static const struct hca_health_ops health_ops = { responds, fail };
	static const struct hca_cmd_ops ops = { submit, poll, status };

	memset(&firmware, 0, sizeof(firmware));
	adapter.ops = &health_ops;
	shim.tick = interrupt;
	assert(!hca_cmdslots_init(&slots, &adapter, &ops, SLOTS, TIMEOUT_MS));
}

static unsigned long took_ms;

/* The reply buffer is freed on return, so a late write to it is caught. */
static int run(enum hca_cmd_mode mode, unsigned long delay_ms)
{
	static u64 value;
	struct hca_cmd cmd = {
		.request = &value,
		.reply = kzalloc(sizeof(value), GFP_KERNEL),
		.reply_size = sizeof(value),
		.mode = mode,
	};
	unsigned long start = now_ms();
	int err;

	value++;
	firmware.delay_ms = delay_ms;
	shim.atomic += mode == HCA_CMD_ATOMIC;
	err = hca_cmd_run(&slots, &cmd);
	shim.atomic = 0;
	took_ms = now_ms() - start;
	assert(*(u64 *)cmd.reply == (err ? 0 : value));
	kfree(cmd.reply);
	return err;
}

static enum hca_cmd_mode any_mode(void)
{
	return pick(HCA_CMD_SLEEP, HCA_CMD_ATOMIC);
}

static void answered(void)
{
	start();
	for (int i = 0; i < 3 * SLOTS; i++) {
		unsigned long delay = pick(0, 50);

		assert(!run(any_mode(), delay) && took_ms <= delay + 1);
		/* Replies that nobody asked for. */
		hca_cmd_complete(&slots, pick(0, 2 * SLOTS), &delay, 8);
	}
	assert(!run(any_mode(), TIMEOUT_MS - 1));
	assert(hca_health_state(&adapter) == HCA_LIVE && !shim.messages);
	hca_cmdslots_exit(&slots);
}

static void lost_interrupt(void)
{
	start();
	shim.tick = NULL;
	assert(!run(HCA_CMD_SLEEP, 5) && took_ms <= HZ);
	assert(!run(HCA_CMD_POLL, 5) && took_ms <= 6);
	hca_cmdslots_exit(&slots);
}

/* The alarm that one command leaves set neither delays the next nor ends it. */
static void shared_alarm(void)
{
	start();
	assert(!run(HCA_CMD_SLEEP, 5) && shim.timer);
	assert(!run(HCA_CMD_SLEEP, HZ + 5) && took_ms == HZ + 5);
	shim.tick = NULL;
	assert(!run(HCA_CMD_POLL, 5) && took_ms <= 6);
	shim.tick = interrupt;
	assert(!run(HCA_CMD_SLEEP, 5) && shim.timer);
	hca_cmdslots_exit(&slots);
	assert(!shim.timer);
}

/* A sleeper notices its timeout within a second. */
static void late_reply(void)
{
	start();
	for (int i = 0; i < SLOTS + 1; i++) {
		unsigned long late = pick(HZ, HCA_GRACE_MS - 1);

		assert(run(any_mode(), TIMEOUT_MS + late) == -ETIMEDOUT);
		shim_run_work();
		assert(hca_health_state(&adapter) == HCA_LIVE);
		assert(!run(any_mode(), 1));
	}
	assert(!firmware.failures);
	hca_cmdslots_exit(&slots);
}

static void overdue_cookie_rests(void)
{
	start();
	assert(run(HCA_CMD_ATOMIC, NEVER) == -ETIMEDOUT);
	assert(run(HCA_CMD_ATOMIC, 0) == -ENETDOWN && !took_ms);
	/* Hold the verdict back, and go round the other slots. */
	cancel_work_sync(&adapter.verdict);
	for (int i = 0; i < 2 * SLOTS; i++)
		assert(!run(HCA_CMD_SLEEP, 1));
	hca_cmdslots_exit(&slots);
}

static void dead_costs_one_timeout(void)
{
	start();
	assert(run(any_mode(), NEVER) == -ETIMEDOUT && took_ms >= TIMEOUT_MS);
	shim_run_work();
	assert(now_ms() <= TIMEOUT_MS + HZ + HCA_GRACE_MS);
	assert(hca_failed(&adapter) && shim.messages == 1);

	for (int i = 0; i < 2 * SLOTS; i++)
		assert(run(any_mode(), 0) == -ENETDOWN && !took_ms);
	hca_health_fail(&adapter, NULL);
	assert(firmware.failures == 1 && counter(HCA_COMMAND_TIMEOUTS) == 1);
	hca_cmdslots_exit(&slots);
}

/* The CPU is released early, but slow firmware has its whole timeout. */
static void spin_is_bounded(void)
{
	start();
	slots.timeout_ms = 3 * HCA_CMD_SPIN_MS;
	assert(run(HCA_CMD_ATOMIC, slots.timeout_ms - 1) == -ETIMEDOUT);
	assert(took_ms <= HCA_CMD_SPIN_MS + 1);
	shim_run_work();
	assert(hca_health_state(&adapter) == HCA_LIVE && !firmware.failures);
	hca_cmdslots_exit(&slots);
}

static void fail_at_10_ms(void)
{
	if (now_ms() == 10)
		hca_health_fail(&adapter, NULL);
}

static void failure_ends_waits(void)
{
	start();
	shim.tick = fail_at_10_ms;
	firmware.full = pick(0, 1);
	assert(run(HCA_CMD_SLEEP, NEVER) == (firmware.full ? -ENETDOWN : -ETIMEDOUT));
	assert(took_ms == 10 && !counter(HCA_COMMAND_TIMEOUTS));
	hca_cmdslots_exit(&slots);
}

static void room_at_10_ms(void)
{
	if (now_ms() == 10) {
		firmware.full = false;
		hca_cmd_complete(&slots, 0, NULL, 0);
	}
	interrupt();
}

static void waits_for_room(void)
{
	start();
	shim.tick = room_at_10_ms;
	firmware.full = true;
	assert(!run(HCA_CMD_SLEEP, 1) && took_ms == 11);

	firmware.full = true;
	assert(run(HCA_CMD_SLEEP, 1) == -EBUSY && took_ms >= TIMEOUT_MS);
	hca_cmdslots_exit(&slots);
}

const struct unit command_units[] = {
	{ "cmdslot.answered", answered, 10 },
	{ "cmdslot.lost-interrupt", lost_interrupt, 1 },
	{ "cmdslot.shared-alarm", shared_alarm, 1 },
	{ "cmdslot.late-reply", late_reply, 5 },
	{ "cmdslot.overdue-cookie-rests", overdue_cookie_rests, 1 },
	{ "cmdslot.dead-costs-one-timeout", dead_costs_one_timeout, 8 },
	{ "cmdslot.spin-is-bounded", spin_is_bounded, 1 },
	{ "cmdslot.failure-ends-waits", failure_ends_waits, 8 },
	{ "cmdslot.waits-for-room", waits_for_room, 1 },
	{}
};
