// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The options: what the firmware offers and its limits, which differ among real adapters. */
#include "bnxt.h"

struct settings settings;

/*
 * Each capability is some bits of a word that the firmware reports. Those without a
 * member of struct settings are only offered: the model has nothing behind them.
 */
static struct capability {
	const char *name;
	enum capability_word word;
	u64 bits;
	u64 *value;
	bool on_p4, on_p5, on_p7;
	u64 storage;
} capabilities[] = {
#define OFFER(option, in, mask) .name = #option, .word = in, .bits = mask
#define HAVE(option, in, mask) OFFER(option, in, mask), .value = &settings.option
#define FROM_P5 .on_p5 = true, .on_p7 = true
	{ HAVE(traffic_counts, CAN, BIT(4)), FROM_P5 },
	{ HAVE(register_at_once, CAN, BIT(5)), .on_p7 = true },
	{ HAVE(new_completions, CAN, BIT(7)) },
	{ OFFER(ping_pong_push, CAN, BIT(8)) },
	{ HAVE(requester_retransmits, CAN, BIT(9)), .on_p7 = true },
	{ HAVE(responder_retransmits, CAN, BIT(10)), .on_p7 = true },
	{ OFFER(driver_version, CAN_EXT, BIT(1)) },
	{ OFFER(short_receives, CAN_EXT, BIT(5)) },
	{ OFFER(table_page_sizes, CAN_EXT1, BIT(0)) },
	{ HAVE(short_modify, CAN_EXT2, BIT(0)), .on_p7 = true },
	{ HAVE(coalescing, CAN_EXT2, BIT(2)), .on_p7 = true },
	{ HAVE(relaxed_ordering, CAN_EXT2, BIT(3)), .on_p7 = true },
	{ HAVE(table_kind, CAN_EXT2, GENMASK(5, 4)), .on_p7 = true },
	{ HAVE(more_srqs, CAN_EXT2, BIT(6)) },
	{ OFFER(udp_ports, CAN_EXT2, BIT(7)) },
	{ OFFER(last_contexts, CAN_EXT2, BIT(8)) },
	{ OFFER(congestion_defaults, CAN_EXT2, BIT(9)) },
	{ OFFER(last_sessions, CAN_EXT2, BIT(11)) },
	{ HAVE(rnr_timer_at_rts, CAN_EXT2, BIT(12)), .on_p7 = true },
	{ OFFER(unchecked_crc, CAN_EXT2, BIT(14)) },
	{ OFFER(forced_mirror, CAN_EXT2, BIT(15)) },
	{ OFFER(roce_v1, FUNCTION, BIT(3)), .on_p4 = true, FROM_P5 },
	{ HAVE(push, FUNCTION, BIT(20)), FROM_P5 },
	{ OFFER(pacing_by_interrupt, FUNCTION_EXT, BIT(29)) },
	{ OFFER(doorbell_copies, FUNCTION_EXT, BIT(30)) },
	{ HAVE(pacing, FUNCTION_EXT2, BIT(3)), FROM_P5 },
	{ OFFER(doorbell_replay, FUNCTION_EXT2, BIT(4)) },
	{ HAVE(first_pacing, FUNCTION_EXT2, BIT(8)) },
	{ HAVE(sizes_vfs, FUNCTION_EXT2, BIT(20)) },
	{ OFFER(user_congestion, FUNCTION_EXT2, BIT(21)) },
	{ OFFER(soft_limits, FUNCTION_EXT2, BIT(23)) },
	{ OFFER(lossless_queues, FUNCTION_EXT2, BIT(27)) },
	{ HAVE(mirror, FUNCTION_EXT3, BIT(5)), .on_p7 = true },
#undef FROM_P5
#undef HAVE
#undef OFFER
};

#define for_each_capability(c) \
	for (struct capability *(c) = capabilities; (c) < capabilities + ARRAY_SIZE(capabilities); \
	     (c)++)

u32 profile_word(enum capability_word word)
{
	u32 value = lag_capabilities(word);

	for_each_capability(c)
		if (c->word == word)
			value |= FIELD_PREP(c->bits, *c->value);
	return value;
}

/* The four parts of the HWRM interface's version, as one number that can be compared. */
u64 profile_hwrm_version(void)
{
	return HWRM_VERSION_OF(settings.hwrm_minor, settings.hwrm_build, settings.hwrm_patch);
}

static void declare(const char *name, u64 *value, u64 initial)
{
	*value = initial;
	option(name, value);
}

#define DECLARE(option, initial) declare(#option, &settings.option, initial)

static void declare_capabilities(void)
{
	for_each_capability(c) {
		const bool on[] = { [P4] = c->on_p4, [P5] = c->on_p5, [P7] = c->on_p7 };

		if (!c->value)
			c->value = &c->storage;
		/* Only a physical function sees the doorbell FIFO, unless an option says so. */
		declare(c->name, c->value,
			on[chip->generation] && !(settings.vf && c->value == &settings.pacing));
	}
	DECLARE(shapers, chip->generation == P7 ? 64 : 0);
	DECLARE(atomics, chip->generation != P4);
	DECLARE(metadata_format, 1);
}

static void declare_limits(void)
{
	/* On P4 the driver pays for each possible object with context memory. */
	u64 objects = chip->generation == P4 ? 1024 : 32768;

	DECLARE(max_qp, objects);
	DECLARE(max_cq, 2 * objects);
	DECLARE(max_srq, objects / 4);
	DECLARE(extra_srqs, 1024);
	DECLARE(max_mr, 8 * objects);
	DECLARE(max_ah, objects);
	DECLARE(max_gid, 128);
	DECLARE(qp_depth, 65535);
	DECLARE(srq_depth, 65535);
	DECLARE(cq_depth, 0xfffff);
	DECLARE(max_reads, 126);
	DECLARE(scheduler_bytes, 8);
	DECLARE(first_id, 2);
}

static void declare_function(void)
{
	DECLARE(function, own_port());
	DECLARE(partitioned, 0);
	DECLARE(port_count, 1 + sibling_exists());
	DECLARE(multi_host, 0);
	DECLARE(multi_root, 0);
	DECLARE(aggregation, sibling_exists());
	DECLARE(tells_aggregation, sibling_exists());
	DECLARE(serial, 0);
	DECLARE(vectors, 32);
	DECLARE(reservations, 1);
	DECLARE(bar_size, 8 << 20);
	DECLARE(ethernet_bar_kb, 128);
	DECLARE(doorbell_pages, 1024);
	DECLARE(host_page_size, PAGE_SIZE);
}

static void declare_firmware(void)
{
	DECLARE(hwrm_minor, 10);
	DECLARE(hwrm_build, 3);
	DECLARE(hwrm_patch, 18);
	DECLARE(command_timeout, 40);
	DECLARE(reset_wait_ms, 100);
	DECLARE(keeps_first_gid, 0);
	DECLARE(refuses_version, 0);
	DECLARE(refuses_capabilities, 0);
	DECLARE(refuses_configuration, 0);
	DECLARE(refuses_aggregation, 0);
}

void profile_init(bool is_vf)
{
	DECLARE(vf, is_vf);
	declare_capabilities();
	declare_limits();
	declare_function();
	declare_firmware();

	DECLARE(hwrm_fail, 0);
	DECLARE(hwrm_refuse, 0);
	DECLARE(doubtful, 0);
	DECLARE(spoil_table, 0);
	DECLARE(lax_psn_table, 0);
	DECLARE(lax_early_receives, 0);
}
