// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A driver and its firmware, as small as libhca allows. */
#include <stdlib.h>

#include "unit.h"

#define RING_ENTRIES	48
#define COOKIES		(32 * SLOTS)

struct hca_function *adapter;
struct firmware firmware;
struct driver driver;
int late_replies;

static struct {
	bool busy;
	u32 cookie;
	unsigned long due;
	u64 value;
} ring[RING_ENTRIES];
static unsigned long last_due;

static struct {
	struct ib_device ibdev;
	bool allocated;
	bool up;
	bool stopped;
	bool flushed;
} device;

static void firmware_take(u32 cookie, u64 value, unsigned long delay_ms)
{
	unsigned long begin = firmware.in_order ? max(last_due, now_ms()) : now_ms();
	int free = -1;

	assert(driver.slots.lock.held);
	if (delay_ms == NEVER)
		return;

	for (int i = 0; i < RING_ENTRIES; i++) {
		assert(!ring[i].busy || ring[i].cookie != cookie);
		if (!ring[i].busy)
			free = i;
	}
	assert(free >= 0);
	last_due = begin + delay_ms;
	ring[free] = (typeof(*ring)){ true, cookie, last_due, value };
}

static bool submit(struct hca_cmdslots *slots, struct hca_cmd *cmd, u32 cookie)
{
	assert(cookie < slots->ops->cookies);
	if (firmware.full)
		return false;

	firmware_take(cookie, *(u64 *)cmd->request, firmware.delay_ms);
	return true;
}

static void ping(struct hca_cmdslots *slots, u32 cookie)
{
	assert(cookie >= COOKIES && cookie < 2 * COOKIES && !hca_detached(adapter));
	firmware.pings++;
	firmware_take(cookie, 0, firmware.ping_ms);
}

/* The reply is longer than the caller's buffer. */
static void poll(struct hca_cmdslots *slots)
{
	for (int i = 0; i < RING_ENTRIES; i++) {
		u64 reply[2] = { ring[i].value };

		if (ring[i].busy && now_ms() >= ring[i].due) {
			ring[i].busy = false;
			hca_cmd_complete(slots, ring[i].cookie, reply, sizeof(reply));
		}
	}
}

static u32 status(const void *reply)
{
	return 0;
}

void adapter_interrupt(void)
{
	if (device.allocated)
		poll(&driver.slots);
}

static void late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	assert(*(u64 *)reply == tag);
	late_replies++;
}

/* The reply buffer is freed on return, so a late write to it is caught. */
int adapter_command(enum hca_cmd_mode mode, unsigned long delay_ms, unsigned long *took_ms)
{
	static u64 value;
	struct hca_cmd cmd = {
		.name = "COMMAND",
		.request = &value,
		.reply = calloc(1, sizeof(value)),
		.reply_size = sizeof(value),
		.mode = mode,
		.late = late,
		.tag = ++value,
	};
	unsigned long start = now_ms();
	int err;

	firmware.delay_ms = delay_ms;
	shim.atomic += mode == HCA_CMD_ATOMIC;
	err = hca_cmd_run(&driver.slots, &cmd);
	shim.atomic = 0;
	if (took_ms)
		*took_ms = now_ms() - start;
	assert(*(u64 *)cmd.reply == (err ? 0 : value));
	free(cmd.reply);
	return err;
}

static struct ib_device *alloc(void *context, struct net *net)
{
	static const struct hca_cmd_ops plain = { SLOTS, SLOTS, submit, NULL, poll, status };
	static const struct hca_cmd_ops pinged = { SLOTS, COOKIES, submit, ping, poll, status };

	assert(!device.allocated);
	device = (typeof(device)){ .allocated = true };
	driver.devices++;
	memset(ring, 0, sizeof(ring));
	last_due = 0;
	assert(!hca_cmdslots_init(&driver.slots, adapter, driver.pings ? &pinged : &plain,
				  TIMEOUT_MS));
	return &device.ibdev;
}

static int up(struct ib_device *ibdev)
{
	if (driver.during_start)
		driver.during_start();
	if (driver.bad_starts) {
		driver.bad_starts--;
		return -EIO;
	}
	device.up = true;
	return 0;
}

static void down(struct ib_device *ibdev)
{
	assert(device.up && device.stopped == device.flushed);
	device.up = false;
}

static void release(struct ib_device *ibdev)
{
	assert(device.allocated && !device.up);
	hca_cmdslots_exit(&driver.slots);
	device.allocated = false;
}

static void stop(struct ib_device *ibdev)
{
	assert(device.allocated && !device.stopped && !hca_failed(adapter));
	device.stopped = true;
	driver.stops++;
	if (driver.fences)
		hca_function_fenced(adapter);
}

static void flush(struct ib_device *ibdev)
{
	assert(device.stopped && !device.flushed && hca_failed(adapter));
	device.flushed = true;
}

/* Verbs are refused meanwhile, and the commands of the reclaim are not. */
static bool reclaim(struct ib_device *ibdev)
{
	assert(device.up && !hca_detached(adapter));
	assert(adapter_command(HCA_CMD_ATOMIC, 0, NULL) == -ENETDOWN);
	if (!hca_cmdslots_drain(&driver.slots) ||
	    adapter_command(HCA_CMD_TEARDOWN, firmware.ping_ms, NULL))
		return false;

	device.stopped = true;
	driver.reclaims++;
	return true;
}

static struct hca_function_ops ops = {
	.name = "unit",
	.alloc = alloc,
	.up = up,
	.down = down,
	.free = release,
	.stop = stop,
	.flush = flush,
};

/* Lets time pass, in which the function's own work runs too. */
void adapter_run(unsigned long ms)
{
	unsigned long end = now_ms() + ms;

	for (shim_run_delayed_work(); now_ms() < end; shim_run_delayed_work())
		shim_sleep();
}

/* Binds the driver as it is set up now. */
void adapter_bind(void)
{
	static struct device dev;

	firmware = (struct firmware){};
	late_replies = 0;
	ops.reclaim = driver.fences ? NULL : reclaim;
	shim.tick = adapter_interrupt;
	adapter = hca_function_create(&dev, &ops, NULL, HCA_OFFLINE);
	hca_function_unblock(adapter, HCA_OFFLINE);
	adapter_run(0);
}

void adapter_unbind(void)
{
	hca_function_unbind(adapter);
	hca_function_destroy(adapter);
	assert(!device.allocated);
}

/* Gives the round a function with another kind of driver. */
void adapter_replace(bool pings, bool fences)
{
	adapter_unbind();
	driver = (struct driver){ .pings = pings, .fences = fences };
	adapter_bind();
}

/* The rest of the library needs ib_core. */

struct net *hca_identity_net(struct hca_function *fn)
{
	return NULL;
}

int hca_identity_init(struct hca_function *fn)
{
	return 0;
}

void hca_identity_exit(struct hca_function *fn)
{
}

void hca_identity_put_net(struct hca_function *fn)
{
}

void hca_gsi_free(struct hca_function *fn)
{
}

void hca_users_notify_fatal(struct hca_function *fn)
{
	assert(device.flushed);
}

bool hca_users_allow_removal(struct hca_function *fn)
{
	return !driver.busy_users;
}
