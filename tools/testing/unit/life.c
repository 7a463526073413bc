// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A function's life, through failures, resets and lost netdevs in any order. */
#include <libhca/buffer.h>

#include "unit.h"

static void quarantine(size_t size, hca_hold_t hold)
{
	struct hca_buf buf;

	assert(!hca_buf_alloc(adapter, &buf, size));
	hca_buf_free(adapter, &buf, hold);
}

static void kill_firmware(void)
{
	firmware.ping_ms = NEVER;
	assert(adapter_command(HCA_CMD_SLEEP, NEVER, NULL));
}

static void comes_back_when_firmware_does(void)
{
	adapter_replace(true, false);
	kill_firmware();
	quarantine(64, HCA_HELD);
	adapter_run(pick(1, 100 * HZ));
	assert(hca_state(adapter) == HCA_FAILED && counter(HCA_QUARANTINED_BYTES) == 64);

	firmware.ping_ms = 1;
	adapter_run(31 * HZ);
	assert(hca_state(adapter) == HCA_LIVE && driver.devices == 2 && driver.reclaims == 1);
	assert(!counter(HCA_QUARANTINED_BYTES) && counter(HCA_RECOVERIES) == 1);
}

static void waits_for_its_users(void)
{
	driver.busy_users = true;
	kill_firmware();
	adapter_run(120 * HZ);
	assert(hca_state(adapter) == HCA_FENCED && driver.devices == 1);

	driver.busy_users = false;
	adapter_run(HZ);
	assert(hca_state(adapter) == HCA_LIVE && driver.devices == 2);
}

/* Only a reset ends what outlasts a fence. */
static void planned_stop(void)
{
	adapter_replace(true, false);
	quarantine(64, HCA_HELD);
	quarantine(128, HCA_HELD_UNTIL_RESET);
	hca_function_suspend(adapter, true, "planned");
	adapter_run(10 * HZ);
	assert(driver.reclaims == 1 && !driver.stops && driver.devices == 1);
	assert(counter(HCA_QUARANTINED_BYTES) == 128);

	hca_function_was_reset(adapter);
	hca_function_unblock(adapter, HCA_OFFLINE);
	adapter_run(HZ);
	assert(hca_state(adapter) == HCA_LIVE && !counter(HCA_QUARANTINED_BYTES));
}

static void lose_and_regain_netdev(void)
{
	driver.during_start = NULL;
	hca_function_block(adapter, HCA_DEPRIVED);
	hca_function_fail(adapter, "deprived");
	hca_function_unblock(adapter, HCA_DEPRIVED);
}

static void first_start_fails(void)
{
	bool disturbed = pick(0, 1);

	adapter_unbind();
	driver = (struct driver){ .fences = true, .bad_starts = 1 };
	if (disturbed)
		driver.during_start = lose_and_regain_netdev;
	adapter_bind();
	adapter_run(100 * HZ);
	assert(hca_state(adapter) == (disturbed ? HCA_LIVE : HCA_GIVEN_UP));

	hca_function_suspend(adapter, false, "reset");
	hca_function_unblock(adapter, HCA_OFFLINE);
	adapter_run(HZ);
	assert(hca_state(adapter) == HCA_LIVE);
}

/* The pauses are 1, 2, 4 ... 64, 64 and 64 seconds. */
static void recovery_backs_off(void)
{
	driver.bad_starts = 9;
	hca_function_fail(adapter, "broken");
	adapter_run(254 * HZ);
	assert(hca_state(adapter) == HCA_WAITING && !driver.bad_starts);
	adapter_run(2 * HZ);
	assert(hca_state(adapter) == HCA_LIVE);
}

static void upset(void)
{
	switch (pick(0, 8)) {
	case 0:
		hca_function_suspend(adapter, pick(0, 1), "suspended");
		break;
	case 1:
		hca_function_unblock(adapter, HCA_OFFLINE);
		break;
	case 2:
		hca_function_block(adapter, HCA_DEPRIVED);
		hca_function_fail(adapter, "deprived");
		break;
	case 3:
		hca_function_unblock(adapter, HCA_DEPRIVED);
		break;
	case 4:
		firmware.ping_ms = pick(0, 1) ? NEVER : 1;
		break;
	case 5:
		driver.bad_starts = pick(0, 2);
		break;
	case 6:
		driver.busy_users = pick(0, 1);
		break;
	default:
		if (adapter->ibdev)
			adapter_command(HCA_CMD_SLEEP, pick(0, 1) ? NEVER : pick(0, 6000), NULL);
	}
}

/* The driver checks the order of its ops all the while. */
static void any_upsets_end_in_a_device(void)
{
	bool pings = pick(0, 1);

	adapter_replace(pings, !pings);
	driver.during_start = upset;
	for (int i = 0; i < 30; i++) {
		upset();
		adapter_run(pick(0, 2 * HZ));
	}

	driver.during_start = NULL;
	driver.bad_starts = 0;
	driver.busy_users = false;
	firmware.ping_ms = 1;
	hca_function_unblock(adapter, HCA_OFFLINE);
	hca_function_unblock(adapter, HCA_DEPRIVED);
	for (int seconds = 0; seconds < 200 && hca_state(adapter) != HCA_LIVE; seconds++)
		adapter_run(HZ);
	assert(hca_state(adapter) == HCA_LIVE && !adapter_command(HCA_CMD_SLEEP, 1, NULL));
}

const struct unit life_units[] = {
	{ "life.comes-back-when-firmware-does", comes_back_when_firmware_does, 4 },
	{ "life.waits-for-its-users", waits_for_its_users, 1 },
	{ "life.planned-stop", planned_stop, 1 },
	{ "life.first-start-fails", first_start_fails, 6 },
	{ "life.recovery-backs-off", recovery_backs_off, 1 },
	{ "life.any-upsets-end-in-a-device", any_upsets_end_in_a_device, 60 },
	{}
};
