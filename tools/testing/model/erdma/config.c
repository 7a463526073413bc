// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The commands that concern the whole adapter: its capabilities, settings and statistics. */
#include "erdma.h"

#define DEFAULT_MTU		1500
/* Alibaba's driver takes only this series of firmware, whatever the last byte is. */
#define TUNED_SERIES		0x0002

struct erdma_caps erdma_caps = {
	.atomics = 1,
	.multilevel = 1,
	.ipv6 = 1,
	.context_doorbells = 1,
	.qp_blocks = 16,
	.log_cqe = 17,
	.log_recv_wr = 13,
	.log_mr_size = 36,
	.log_gids = 5,
	.log_ahs = 12,
	.congestion = 1,
	.dma_key = 0x0fffff00,
	.firmware_version = TUNED_SERIES << 8,
	.tuning = 1,
};

static u64 mtu, retransmissions, delayed_acks;

/* No source gives the defaults of the last two. These differ from what drivers set. */
void erdma_config_reset(void)
{
	mtu = DEFAULT_MTU;
	retransmissions = 0;
	delayed_acks = 1;
}

u32 erdma_path_mtu(void)
{
	u32 size = 4096;

	while (size > 256 && size > mtu)
		size /= 2;
	return size;
}

static bool query_device(struct erdma_call *call)
{
	const struct erdma_caps *caps = &erdma_caps;

	call->reply[0] = FIELD_PREP(GENMASK(7, 0), caps->log_mr_size) |
			 FIELD_PREP(GENMASK(15, 8), caps->log_ahs) |
			 FIELD_PREP(GENMASK(23, 16), caps->log_recv_wr) |
			 FIELD_PREP(BIT(27), caps->context_doorbells) |
			 FIELD_PREP(BIT(28), caps->ipv6) |
			 FIELD_PREP(BIT(29), caps->multilevel) |
			 FIELD_PREP(BIT(31), caps->atomics) |
			 FIELD_PREP(GENMASK(47, 40), caps->log_cqe) |
			 FIELD_PREP(GENMASK(51, 48), caps->log_gids);
	call->reply[1] = FIELD_PREP(GENMASK(27, 16), caps->qp_blocks) |
			 FIELD_PREP(GENMASK(31, 28), caps->congestion) |
			 FIELD_PREP(GENMASK(63, 32), caps->dma_key);
	return true;
}

static bool query_firmware(struct erdma_call *call)
{
	call->reply[0] = erdma_caps.firmware_version;
	return true;
}

static const struct erdma_field mtu_fields[] = { F_VALUE("mtu", 8, 31, 0), F_END };

static bool set_mtu(struct erdma_call *call)
{
	mtu = call->arg[0];
	return true;
}

static const struct erdma_field statistics_fields[] = {
	F_ADDRESS("buffer", 16), F_BITS("length", 24, 31, 0), F_END
};

/* A message counts as one packet. */
static bool get_statistics(struct erdma_call *call)
{
	const u64 report[] = {
		0x5566, 0,
		rdma_tx->total_messages, rdma_tx->total_messages, rdma_tx->total_bytes, 0, 0, 0,
		rdma_rx->total_messages, rdma_rx->total_bytes, rdma_rx->dropped, 0, 0,
	};

	return expect(call->arg[1] >= sizeof(report), "%s has too small a buffer", call->name) &&
	       dma_check(call->arg[0], call->arg[1], true, "statistics") &&
	       dma_write(call->arg[0], report, sizeof(report), "statistics");
}

const struct erdma_command erdma_device_commands[] = {
	{ "QUERY_DEVICE", MODULE_RDMA, 0, 8, BOTH_MODES, NULL, query_device, NULL },
	{ "QUERY_FIRMWARE", MODULE_COMMON, 2, 8, BOTH_MODES, NULL, query_firmware, NULL },
	{ "SET_MTU", MODULE_COMMON, 3, 16, BOTH_MODES, mtu_fields, set_mtu, NULL },
	{ "GET_STATISTICS", MODULE_COMMON, 4, 32, BOTH_MODES, statistics_fields, get_statistics,
	  NULL },
	{}
};

/* Alibaba's driver goes on if these commands fail, so some firmware may lack them. */
static bool can_tune(const struct erdma_call *call)
{
	return expect((u16)(erdma_caps.firmware_version >> 8) == TUNED_SERIES,
		      "%s is not known to firmware %#llx", call->name,
		      erdma_caps.firmware_version) && erdma_caps.tuning;
}

static const struct erdma_field retransmission_fields[] = { F_VALUE("count", 8, 7, 0), F_END };

static bool set_retransmissions(struct erdma_call *call)
{
	if (!expect(call->arg[0], "%s allows none", call->name) || !can_tune(call))
		return false;
	retransmissions = call->arg[0];
	return true;
}

static const struct erdma_field extended_fields[] = {
	F_VALUE("sets_acks", 8, 0, 0), F_VALUE("delayed_acks", 12, 7, 0), F_END
};

static bool set_extended(struct erdma_call *call)
{
	if (!expect(call->arg[0], "%s sets nothing", call->name) || !can_tune(call))
		return false;
	delayed_acks = call->arg[1];
	return true;
}

/* Only Alibaba's own driver has these, and it knows only iWARP. */
const struct erdma_command erdma_tuning_commands[] = {
	{ "SET_RETRANSMISSIONS", MODULE_COMMON, 7, 16, IWARP_ONLY, retransmission_fields,
	  set_retransmissions, NULL },
	{ "SET_EXTENDED", MODULE_COMMON, 10, 16, IWARP_ONLY, extended_fields, set_extended, NULL },
	{}
};

void erdma_config_init(void)
{
	erdma_config_reset();
	option("atomics", &erdma_caps.atomics);
	option("multilevel", &erdma_caps.multilevel);
	option("ipv6", &erdma_caps.ipv6);
	option("context_doorbells", &erdma_caps.context_doorbells);
	option("qp_blocks", &erdma_caps.qp_blocks);
	option("log_cqe", &erdma_caps.log_cqe);
	option("log_recv_wr", &erdma_caps.log_recv_wr);
	option("log_mr_size", &erdma_caps.log_mr_size);
	option("log_gids", &erdma_caps.log_gids);
	option("log_ahs", &erdma_caps.log_ahs);
	option("congestion", &erdma_caps.congestion);
	option("dma_key", &erdma_caps.dma_key);
	option("firmware_version", &erdma_caps.firmware_version);
	option("tuning", &erdma_caps.tuning);
	option("mtu", &mtu);
	option("retry_limit", &retransmissions);
	option("delayed_acks", &delayed_acks);
}
