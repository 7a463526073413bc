// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What firmware tells bnxt_en about the function and its port, and firmware restarts. */
#include "bnxt.h"

#define MAX_RINGS	16
#define MAX_CONTEXTS	64
#define SPEED_100G	1000
#define SPEED_100G_BIT	BIT(11)

/* Answers are long and nearly empty, so their few fields are placed by offset. */
static void put(u8 *field, size_t size, u64 value)
{
	memcpy(field, &value, size);
}

#define PUT(type, offset, value) put(answer + (offset), sizeof(type), value)

/* Where a resource stands in each message, and the bit that makes a request's valid. */
static const struct resource {
	u8 pf_bit, pf_offset;
	u8 vf_bit, vf_offset;
	u8 reserved_offset;
	u8 capability_offset;
	u8 limit_offset;
	u16 limit;
} resources[] = {
	{ 2, 32, 4, 36, 24, 22, 16, MAX_CONTEXTS },	/* RSS contexts */
	{ 3, 34, 5, 38, 26, 24, 20, MAX_CONTEXTS },	/* completion rings */
	{ 4, 36, 6, 40, 28, 26, 24, MAX_RINGS },	/* transmit rings */
	{ 5, 38, 7, 42, 30, 28, 28, 2 * MAX_RINGS },	/* receive and aggregation rings */
	{ 6, 40, 8, 44, 32, 30, 32, MAX_CONTEXTS },	/* MAC filters */
	{ 7, 42, 9, 46, 34, 32, 36, MAX_CONTEXTS },	/* VNICs */
	{ 8, 44, 10, 48, 70, 38, 40, MAX_CONTEXTS },	/* statistics contexts */
	{ 19, 46, 11, 50, 64, 72, 44, MAX_RINGS },	/* ring groups */
};

static struct {
	u16 reserved[ARRAY_SIZE(resources)];
	u16 vectors;
	u16 event_ring;
	u16 last_id;
	bool down;	/* from a restart or a PCI reset until the driver resets the function */
	bool wiped;	/* likewise, from a PCI reset only */
} function;

static bool link_down, restart_announced, restart_unreported;

int eth_version(const void *request, u8 *answer)
{
	const u16 interface[] = { 1, 10, 3, settings.hwrm_patch }, firmware[] = { 231, 0, 100, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(interface); i++) {
		PUT(u8, 8 + i, interface[i]);
		PUT(u16, 128 + 2 * i, interface[i]);
		PUT(u16, 136 + 2 * i, firmware[i]);
	}
	PUT(u32, 24, GENMASK(3, 2));		/* requests must come by address */
	PUT(u16, 112, chip->number);
	PUT(u16, 118, HWRM_WINDOW);
	PUT(u16, 120, HWRM_MAX_ANSWER);
	PUT(u16, 122, 10000);			/* usual timeout in ms; the host may be busy */
	PUT(u16, 168, HWRM_MAX_REQUEST);
	PUT(u16, 170, settings.command_timeout);
	return HWRM_OK;
}

int eth_capabilities(const void *request, u8 *answer)
{
	const u32 roce = GENMASK(4, 3), push = BIT(20), hot_reset = BIT(22), pacing = BIT(3);
	const u32 mirror = BIT(5);

	PUT(u16, 8, 1);				/* function id */
	PUT(u32, 12, roce | hot_reset | (chip->generation == P4 ? 0 : push));
	memcpy(answer + 16, adapter_mac, sizeof(adapter_mac));
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		PUT(u16, resources[i].capability_offset, resources[i].limit);
	PUT(u32, 88, chip->fifo_size ? pacing : 0);
	PUT(u32, 132, settings.mirror ? mirror : 0);
	return HWRM_OK;
}

int eth_limits(const void *request, u8 *answer)
{
	PUT(u16, 10, VECTORS);
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++) {
		PUT(u16, resources[i].limit_offset, resources[i].limit);
		/* The guaranteed part. Without it, a VF has no vectors until it is opened. */
		PUT(u16, resources[i].limit_offset - 2, chip->is_vf ? resources[i].limit : 0);
	}
	return HWRM_OK;
}

int eth_configuration(const void *request, u8 *answer)
{
	memcpy(answer + 16, adapter_mac, sizeof(adapter_mac));
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		PUT(u16, resources[i].reserved_offset, function.reserved[i]);
	PUT(u16, 72, chip->is_vf ? VECTORS : function.vectors);
	PUT(u16, 76, ETHERNET_BAR_KB);
	PUT(u16, 84, chip->generation == P7 ? chip->kernel_page / 1024 : 0);
	PUT(u16, 158, settings.mirror ? MIRROR_VNIC : 0);
	return HWRM_OK;
}

int eth_configure_pf(const void *request, u8 *answer)
{
	u32 flags = get_le(request + 20, 4), valid = get_le(request + 24, 4);

	if (flags & GENMASK(20, 13))		/* only asks whether there would be enough */
		return HWRM_OK;
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		if (valid & BIT(resources[i].pf_bit))
			function.reserved[i] = get_le(request + resources[i].pf_offset, 2);
	if (valid & BIT(21))
		function.vectors = get_le(request + 18, 2);
	if (valid & BIT(14))
		function.event_ring = get_le(request + 80, 2);
	return HWRM_OK;
}

int eth_configure_vf(const void *request, u8 *answer)
{
	u32 valid = get_le(request + 16, 4), flags = get_le(request + 32, 4);

	if (flags & GENMASK(7, 0))
		return HWRM_OK;
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		if (valid & BIT(resources[i].vf_bit))
			function.reserved[i] = get_le(request + resources[i].vf_offset, 2);
	if (valid & BIT(2))
		function.event_ring = get_le(request + 24, 2);
	return HWRM_OK;
}

int eth_port_queues(const void *request, u8 *answer)
{
	PUT(u8, 8, 1);
	return HWRM_OK;
}

int eth_link_speeds(const void *request, u8 *answer)
{
	PUT(u8, 9, 1);				/* ports */
	PUT(u16, 10, SPEED_100G_BIT);
	return HWRM_OK;
}

int eth_link_state(const void *request, u8 *answer)
{
	PUT(u8, 8, link_down ? 0 : 2);
	PUT(u16, 10, SPEED_100G);
	PUT(u8, 12, 1);				/* full duplex, as set */
	PUT(u16, 14, SPEED_100G_BIT);
	PUT(u16, 16, SPEED_100G);
	PUT(u8, 54, 1);				/* and as found */
	return HWRM_OK;
}

int eth_new_id(const void *request, u8 *answer)
{
	function.last_id = function.last_id % 0x7fff + 1;
	PUT(u16, 8, function.last_id);
	return HWRM_OK;
}

int eth_pacing(const void *request, u8 *answer)
{
	const u32 behind_window = 1;

	if (!expect(chip->fifo_size, "pacing was not offered"))
		return HWRM_UNSUPPORTED;
	PUT(u32, 16, FIFO_REGISTER | behind_window);
	PUT(u32, 28, FIFO_ROOM);
	PUT(u8, 32, __builtin_ctzll(FIFO_ROOM));
	PUT(u32, 44, fifo_advertise());
	return HWRM_OK;
}

int eth_driver_arrives(const void *request, u8 *answer)
{
	PUT(u32, 8, 1);				/* wants to hear of interface changes */
	return HWRM_OK;
}

static void go_down(void)
{
	cmdq_close();
	function.down = true;
	restart_announced = false;
	restart_unreported = true;
}

int eth_driver_leaves(const void *request, u8 *answer)
{
	if (restart_announced)
		go_down();
	return HWRM_OK;
}

int eth_interface_change(const void *request, u8 *answer)
{
	const u32 going_up = BIT(0), restarted = BIT(1);

	if (!(get_le(request + 16, 4) & going_up))
		return HWRM_OK;

	if (restart_unreported)
		PUT(u32, 8, restarted);
	restart_unreported = false;
	*counter("restarting") = restart_announced;
	return HWRM_OK;
}

int eth_reset(const void *request, u8 *answer)
{
	cmdq_close();
	stats_clear();
	ring_clear();
	fault_forget();
	memset(&function, 0, sizeof(function));
	return HWRM_OK;
}

/* A PCI reset.  bnxt_en does not listen for one, so no driver knows what it has lost. */
void eth_wipe(void)
{
	eth_reset(NULL, NULL);
	function.down = true;
	function.wiped = true;
}

bool eth_was_wiped(void)
{
	return function.wiped;
}

void eth_set_link(bool up)
{
	struct ring_entry event = {
		.type = ENTRY_ETHERNET_EVENT, .detail = EVENT_LINK, .high = up,
	};

	link_down = !up;
	ring_post(function.event_ring, event);
}

void eth_report_dcb(void)
{
	struct ring_entry event = { .type = ENTRY_ETHERNET_EVENT, .detail = EVENT_DCB };

	ring_post(function.event_ring, event);
}

bool eth_link_is_up(void)
{
	return !link_down;
}

/* After a crash RoCE is gone at once; otherwise firmware waits for the driver to leave. */
void eth_restart_firmware(bool crashed)
{
	struct ring_entry event = {
		.type = ENTRY_ETHERNET_EVENT,
		.detail = EVENT_RESET,
		.phase = FIELD_PREP(RESET_MIN_WAIT, 1) | FIELD_PREP(RESET_MAX_WAIT, 600),
		.high = crashed ? RESET_AFTER_CRASH : RESET_ON_REQUEST,
	};

	*counter("restarting") = true;
	ring_post(function.event_ring, event);
	if (crashed)
		go_down();
	else
		restart_announced = true;
}

bool eth_firmware_is_down(void)
{
	return function.down;
}
