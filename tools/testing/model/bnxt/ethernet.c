// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What firmware tells bnxt_en about the function and its port, and firmware restarts. */
#include "bnxt.h"

#define SPEED_100G	1000
#define SPEED_100G_BIT	BIT(11)

static struct {
	u16 last_id;
	bool down;	/* from a restart or a PCI reset until the driver resets the function */
	bool wiped;	/* likewise, from a PCI reset only */
} function;

/* Both functions of an adapter see this. */
static struct {
	bool no_carrier[RDMA_PORTS];
	bool restart_begins;	/* until the first function goes down */
} *card;

static bool unplugged, far_end_unplugged, restart_announced, restart_unreported;

void eth_init(void)
{
	card = sibling_share(sizeof(*card));
}

int eth_version(const void *request, u8 *answer)
{
	const u16 interface[] = {
		1, settings.hwrm_minor, settings.hwrm_build, settings.hwrm_patch
	};
	const u16 firmware[] = { 231, 0, 100, 0 };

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

/* bnxt_en cannot work without these two queries, but sends neither while it is open. */
static bool refuses(u64 setting)
{
	return setting && filter_exists();
}

/* Both queries start with the ids of the function and of its port. */
static void show_ids(u8 *answer)
{
	PUT(u16, 8, settings.function + 1);
	PUT(u16, 10, settings.function % max(settings.port_count, 1));
}

int eth_capabilities(const void *request, u8 *answer)
{
	const u32 roce_v2 = BIT(4), hot_reset = BIT(22);

	if (refuses(settings.refuses_capabilities))
		return HWRM_FAILED;
	show_ids(answer);
	PUT(u32, 12, roce_v2 | hot_reset | profile_word(FUNCTION));
	memcpy(answer + 16, adapter_mac, sizeof(adapter_mac));
	reserve_show_capabilities(answer);
	PUT(u32, 80, profile_word(FUNCTION_EXT));
	PUT(u32, 88, profile_word(FUNCTION_EXT2));
	PUT(u32, 132, profile_word(FUNCTION_EXT3));
	return HWRM_OK;
}

int eth_configuration(const void *request, u8 *answer)
{
	const u16 multi_host = BIT(5), multi_root = BIT(13);

	if (refuses(settings.refuses_configuration))
		return HWRM_FAILED;
	if (sibling_exists()) {
		show_ids(answer);
		PUT(u8, 122, lag_group_id());
	}
	PUT(u16, 14, (settings.multi_host ? multi_host : 0) |
		     (settings.multi_root ? multi_root : 0));
	memcpy(answer + 16, adapter_mac, sizeof(adapter_mac));
	reserve_show_configuration(answer);
	PUT(u8, 42, settings.partitioned);
	PUT(u16, 76, settings.ethernet_bar_kb);
	PUT(u16, 84, chip->generation == P7 ? chip->kernel_page / 1024 : 0);
	PUT(u16, 158, settings.mirror ? MIRROR_VNIC : 0);
	return HWRM_OK;
}

int eth_link_speeds(const void *request, u8 *answer)
{
	PUT(u8, 9, settings.port_count);
	PUT(u16, 10, SPEED_100G_BIT);
	return HWRM_OK;
}

int eth_link_state(const void *request, u8 *answer)
{
	PUT(u8, 8, eth_link_is_up() ? 2 : 0);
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

int eth_driver_arrives(const void *request, u8 *answer)
{
	PUT(u32, 8, 1);				/* wants to hear of interface changes */
	return HWRM_OK;
}

static void go_down(void)
{
	cmdq_close();
	lag_forget_command();
	if (card->restart_begins)
		lag_forget_group();
	card->restart_begins = false;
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
	lag_forget_command();
	stats_clear();
	ring_clear();
	filter_clear();
	reserve_clear();
	dcb_clear();
	fault_forget();
	memset(&function, 0, sizeof(function));
	return HWRM_OK;
}

/* A PCI reset.  bnxt_en does not listen for one, so no driver knows what it has lost. */
void eth_wipe(void)
{
	eth_reset(NULL, NULL);
	if (!own_port())
		lag_forget_group();
	function.down = true;
	function.wiped = true;
}

bool eth_was_wiped(void)
{
	return function.wiped;
}

static void report_link(void)
{
	bool up = !unplugged && !far_end_unplugged;
	struct ring_entry event = {
		.type = ENTRY_ETHERNET_EVENT, .detail = EVENT_LINK, .high = up,
	};

	card->no_carrier[own_port()] = !up;
	ring_post(reserve_event_ring(), event);
}

/* Adapters with two ports are cabled back to back, and so lose the carrier at both ends. */
void eth_set_link(bool up)
{
	unplugged = !up;
	report_link();
	if (sibling_exists())
		wire_plug(up);
}

void eth_set_far_end(bool plugged)
{
	if (far_end_unplugged == !plugged)
		return;
	far_end_unplugged = !plugged;
	report_link();
}

/* A bit for each port that has a carrier. */
unsigned int eth_links(void)
{
	return (card->no_carrier[0] ? 0 : BIT(0)) | (card->no_carrier[1] ? 0 : BIT(1));
}

void eth_report_dcb(void)
{
	struct ring_entry event = { .type = ENTRY_ETHERNET_EVENT, .detail = EVENT_DCB };

	ring_post(reserve_event_ring(), event);
}

bool eth_link_is_up(void)
{
	return !card->no_carrier[own_port()];
}

/* After a crash RoCE is gone at once; otherwise firmware waits for the driver to leave. */
void eth_follow_restart(bool crashed)
{
	struct ring_entry event = {
		.type = ENTRY_ETHERNET_EVENT,
		.detail = EVENT_RESET,
		.phase = FIELD_PREP(RESET_MIN_WAIT, settings.reset_wait_ms / 100) |
			 FIELD_PREP(RESET_MAX_WAIT, 600),
		.high = crashed ? RESET_AFTER_CRASH : RESET_ON_REQUEST,
	};

	*counter("restarting") = true;
	ring_post(reserve_event_ring(), event);
	if (crashed)
		go_down();
	else
		restart_announced = true;
}

/* One firmware serves both functions. */
void eth_restart_firmware(bool crashed)
{
	card->restart_begins = true;
	eth_follow_restart(crashed);
	sibling_tell(crashed ? NEWS_CRASH : NEWS_RESTART);
}

bool eth_firmware_is_down(void)
{
	return function.down;
}
