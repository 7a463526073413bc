// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The function as a whole: its registers, its start and its reset. */
#include "erdma.h"

/* So many entries and their pending bits fit the BAR of the MSI-X table. */
#define MOST_VECTORS	128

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
	REG_DOORBELL_GROUPS = 0x4c,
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

/* The adapter has no command for these: the kind only names them in traces. */
struct obj_kind erdma_pds = { .name = "pd" };

static u8 registers[REG_END];
static u32 status;
static u64 hardware_version = 1, doorbell_groups = 24, vectors = ERDMA_VECTORS;
static u64 start_ms, reset_ms, confirms_reset = 1;
static bool tearing_down;
static u64 *resets, *discarded;

/* The step that the adapter has been asked for, and has yet to confirm. */
static u32 step;

static void confirm_step(struct timer *timer)
{
	status = step == STEP_RESET && !confirms_reset ? 0 : step;
	step = 0;
}

static struct timer step_timer = { .fn = confirm_step };

static void begin_step(u32 which, u64 ms)
{
	status = 0;
	step = which;
	if (ms)
		timer_start(&step_timer, ms);
	else
		confirm_step(&step_timer);
}

bool erdma_running(void)
{
	return status & STEP_START;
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
	erdma_config_reset();
	timer_cancel(&step_timer);
	tearing_down = false;
	step = 0;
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
		begin_step(STEP_RESET, reset_ms);
	} else if (expect(value == STEP_START, "the control register is given %#llx", value) &&
		   !fault_dead() && start()) {
		begin_step(STEP_START, start_ms);
	}
}

static void write_setting(const struct setting *s, u64 value)
{
	bool control = s->offset == REG_CONTROL;
	bool asks_reset = control && value == STEP_RESET;

	/* Only the order of resets and starts can matter. */
	trace_begin(control ? "cmd" : "setup", s->name, &value, s->size);
	if (s->address)
		trace_cookie("address", 0, ~0ULL);
	else
		trace_value("value", 0, ~0ULL);
	trace_end();

	if (!expect(asks_reset || !erdma_running(), "%s is written while the adapter runs",
		    s->name) ||
	    !expect(asks_reset || !step, "%s is written before the %s has ended", s->name,
		    step == STEP_RESET ? "reset" : "start"))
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

	/* No driver reads the address before the start, so nothing says that it is there. */
	if (!erdma_running())
		mac = 0;

	switch (size == sizeof(u32) ? offset : REG_END) {
	case REG_VERSION:
		return __builtin_bswap32(hardware_version);
	case REG_DOORBELL_GROUPS:
		return doorbell_groups;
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

static void init(void)
{
	struct adapter *self = &adapters[adapter->variant];

	erdma_config_init();
	option("hardware_version", &hardware_version);
	option("doorbell_groups", &doorbell_groups);
	option("start_ms", &start_ms);
	option("reset_ms", &reset_ms);
	option("confirms_reset", &confirms_reset);
	option("vectors", &vectors);
	if (!vectors || vectors > MOST_VECTORS)
		die("--set vectors: the MSI-X table holds 1 to %d", MOST_VECTORS);
	self->vectors = vectors;
	option("bar_size", &self->bar_size[0]);
	option("lax_dead_cq", &erdma_lax_dead_cq);
	option("lax_cq_record", &erdma_lax_cq_record);
	option("lax_eq_count", &erdma_lax_eq_count);
	erdma_closings = counter("closings");
	erdma_last_congestion = counter("stream.congestion");
	erdma_reserved_port = counter("stream.reserved_port");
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
			.init = init,
			.read = read_register,
			.write = write_register,
			.reset = reset,
			.control = erdma_control,
		};
		adapter_register(&adapters[p]);
	}
}
