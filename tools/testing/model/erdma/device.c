// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The function as a whole: registers, start and reset, capabilities, statistics. */
#include "erdma.h"

#define HARDWARE_VERSION	1
#define FIRMWARE_VERSION	0x00010203
#define DEFAULT_CONGESTION	1
#define DEFAULT_MTU		1500

enum {
	REG_VERSION = 0x00,
	REG_PROTOCOL = 0x0c,
	REG_CONTROL = 0x10,
	REG_STATUS = 0x14,
	REG_MAC_LOW = 0x18,
	REG_MAC_HIGH = 0x1c,
	REG_COMMAND_RING = 0x20,
	REG_REPLY_RING = 0x28,
	REG_COMMAND_DEPTH = 0x30,
	REG_EVENT_DEPTH = 0x34,
	REG_EVENT_RING = 0x38,
	REG_ASYNC_RING = 0x40,
	REG_ASYNC_DEPTH = 0x48,
	REG_ASYNC_DOORBELL = 0x50,
	REG_COMMAND_RECORD = 0x60,
	REG_REPLY_RECORD = 0x68,
	REG_EVENT_RECORD = 0x70,
	REG_ASYNC_RECORD = 0x78,
	REG_END = 0x80,
};

/* The same bits ask in REG_CONTROL and confirm in REG_STATUS. */
#define STEP_RESET	BIT(0)
#define STEP_START	BIT(1)

static struct adapter adapters[ERDMA_ROCE + 1];

static const struct setting {
	const char *name;
	u8 offset;
	u8 size;
	bool address;
} settings[] = {
	{ "CONTROL", REG_CONTROL, 4, false },
	{ "COMMAND_RING_LOW", REG_COMMAND_RING, 4, true },
	{ "COMMAND_RING_HIGH", REG_COMMAND_RING + 4, 4, true },
	{ "REPLY_RING_LOW", REG_REPLY_RING, 4, true },
	{ "REPLY_RING_HIGH", REG_REPLY_RING + 4, 4, true },
	{ "COMMAND_DEPTH", REG_COMMAND_DEPTH, 4, false },
	{ "EVENT_DEPTH", REG_EVENT_DEPTH, 4, false },
	{ "EVENT_RING_LOW", REG_EVENT_RING, 4, true },
	{ "EVENT_RING_HIGH", REG_EVENT_RING + 4, 4, true },
	{ "ASYNC_RING_LOW", REG_ASYNC_RING, 4, true },
	{ "ASYNC_RING_HIGH", REG_ASYNC_RING + 4, 4, true },
	{ "ASYNC_DEPTH", REG_ASYNC_DEPTH, 4, false },
	{ "COMMAND_RECORD", REG_COMMAND_RECORD, 8, true },
	{ "REPLY_RECORD", REG_REPLY_RECORD, 8, true },
	{ "EVENT_RECORD", REG_EVENT_RECORD, 8, true },
	{ "ASYNC_RECORD", REG_ASYNC_RECORD, 8, true },
};

/* Users before what they use. */
static const struct {
	struct obj_kind *kind;
	void (*release)(void *object);
} kinds[] = {
	{ &erdma_qps, erdma_qp_release },
	{ &erdma_cqs, erdma_cq_release },
	{ &erdma_eqs, erdma_eq_release },
	{ &erdma_mrs, NULL },
	{ &erdma_ahs, NULL },
	{ &erdma_gids, NULL },
	{ &erdma_contexts, NULL },
};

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
};

/* The adapter has no command for these: the kind only names them in traces. */
struct obj_kind erdma_pds = { .name = "pd" };

static u8 registers[REG_END];
static u32 status;
static u64 mtu = DEFAULT_MTU;
static bool tearing_down;
static u64 *resets, *discarded;

bool erdma_running(void)
{
	return status & STEP_START;
}

u32 erdma_path_mtu(void)
{
	u32 size = 4096;

	while (size > 256 && size > mtu)
		size /= 2;
	return size;
}

/*
 * A driver that destroys its event queues is unloading, and must leave nothing
 * behind. One that resets without doing so is shutting down or recovering.
 */
void erdma_note_teardown(void)
{
	tearing_down = true;
}

static void reset(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		*discarded += kinds[i].kind->count;
		obj_clear(kinds[i].kind, kinds[i].release);
	}
	erdma_commands_stop();
	erdma_record_abandon(&erdma_command_cq.record);
	erdma_eq_release(&erdma_command_eq);
	erdma_eq_release(&erdma_async_eq);
	erdma_doorbells_reset();
	memset(registers, 0, sizeof(registers));
	mtu = DEFAULT_MTU;
	tearing_down = false;
	status = 0;
}

static u64 reg32(unsigned int offset)
{
	return get_le(registers + offset, sizeof(u32));
}

static u64 reg64(unsigned int offset)
{
	return get_le(registers + offset, sizeof(u64));
}

static bool start(void)
{
	u32 depth = reg32(REG_COMMAND_DEPTH);
	struct erdma_cq *cq = &erdma_command_cq;

	*cq = (struct erdma_cq){
		.buffer = erdma_flat_buffer(reg64(REG_REPLY_RING), depth),
		.eq = &erdma_command_eq,
	};
	return erdma_commands_start(reg64(REG_COMMAND_RING), depth, reg64(REG_COMMAND_RECORD)) &&
	       erdma_buffer_valid(&cq->buffer, true, "the reply queue") &&
	       erdma_record_init(&cq->record, reg64(REG_REPLY_RECORD), "the reply queue") &&
	       erdma_eq_init(&erdma_command_eq, reg64(REG_EVENT_RING), reg32(REG_EVENT_DEPTH),
			     reg64(REG_EVENT_RECORD), 0) &&
	       erdma_eq_init(&erdma_async_eq, reg64(REG_ASYNC_RING), reg32(REG_ASYNC_DEPTH),
			     reg64(REG_ASYNC_RECORD), 0);
}

static void expect_empty(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		obj_expect_none(kinds[i].kind, "at unload");
}

static void write_control(u64 value)
{
	if (value == STEP_RESET) {
		if (tearing_down && !firmware_abandon())
			expect_empty();
		reset();
		fault_forget();
		++*resets;
		status = STEP_RESET;
	} else if (expect(value == STEP_START, "the control register is given %#llx", value) &&
		   !fault_dead() && start()) {
		status = STEP_START;
	}
}

static void write_setting(const struct setting *s, u64 value)
{
	bool control = s->offset == REG_CONTROL;

	/* Only the order of resets and starts can matter. */
	trace_begin(control ? "cmd" : "setup", s->name, &value, s->size);
	if (s->address)
		trace_cookie("address", 0, ~0ULL);
	else
		trace_value("value", 0, ~0ULL);
	trace_end();

	if (!expect(!erdma_running() || (control && value == STEP_RESET),
		    "%s is written while the adapter runs", s->name))
		return;
	if (control)
		write_control(value);
	else
		memcpy(registers + s->offset, &value, s->size);
}

static void write_register(int bar, u64 offset, u64 value, unsigned int size)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (settings[i].offset == offset && settings[i].size == size) {
			write_setting(&settings[i], value);
			return;
		}
	}
	if (expect(size == sizeof(u64) && !(offset % size) &&
		   (offset >= REG_END || offset == REG_ASYNC_DOORBELL),
		   "a write of %u bytes at %#llx is to no register", size, offset))
		erdma_doorbell(offset, value);
}

static u64 read_register(int bar, u64 offset, unsigned int size)
{
	u64 mac = be64toh(get_le(adapter_mac, sizeof(adapter_mac))) >> 16;

	switch (size == sizeof(u32) ? offset : REG_END) {
	case REG_VERSION:
		return HARDWARE_VERSION;
	case REG_PROTOCOL:
		return adapter->variant;
	case REG_STATUS:
		return status;
	case REG_MAC_LOW:
		return (u32)mac;
	case REG_MAC_HIGH:
		return mac >> 32;
	default:
		violation("a read of %u bytes at %#llx is from no register", size, offset);
		return 0;
	}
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
			 FIELD_PREP(GENMASK(31, 28), DEFAULT_CONGESTION) |
			 FIELD_PREP(GENMASK(63, 32), ERDMA_LOCAL_DMA_KEY);
	return true;
}

static bool query_firmware(struct erdma_call *call)
{
	call->reply[0] = FIRMWARE_VERSION;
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
		rdma_tx.total_messages, rdma_tx.total_messages, rdma_tx.total_bytes, 0, 0, 0,
		rdma_rx.total_messages, rdma_rx.total_bytes, rdma_rx.dropped, 0, 0,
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

static void init(void)
{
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
	option("mtu", &mtu);
	option("bar_size", &adapters[adapter->variant].bar_size[0]);
	option("lax_dead_cq", &erdma_lax_dead_cq);
	resets = counter("resets");
	discarded = counter("discarded");
	erdma_commands_init();
	erdma_declare_sends();
	trace_opcode("rq", "RECEIVE");
	rdma_init(&erdma_rdma_ops);
}

static void __constructor register_adapters(void)
{
	static const char *const names[] = { "erdma-iwarp", "erdma-roce" };

	for (enum erdma_protocol p = ERDMA_IWARP; p <= ERDMA_ROCE; p++) {
		adapters[p] = (struct adapter){
			.name = names[p],
			.variant = p,
			.vendor = 0x1ded,
			.device = 0x107f,
			.class = 0x028000,
			.bar_size = { [0] = ERDMA_BAR_SIZE, [2] = BIT(ERDMA_PAGE_SHIFT) },
			.msix_bar = 2,
			.vectors = ERDMA_VECTORS,
			.init = init,
			.read = read_register,
			.write = write_register,
			.reset = reset,
			.control = erdma_control,
		};
		adapter_register(&adapters[p]);
	}
}
