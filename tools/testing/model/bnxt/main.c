// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The chips, their registers, and the requests that steer them. */
#include "bnxt.h"

#define REG_HWRM	0x000
#define REG_HWRM_GO	0x100
#define REG_WINDOWS	0x400	/* where the pages from 0x1000 on lie in the chip */
#define REG_STATUS	0x520	/* from P5 on; bnxt_en asks it after a bus reset */
#define REG_MAILBOX	0x600
#define REG_MAILBOX_GO	0x700
#define WINDOWS		15
#define STATUS_HEALTHY	0x8000

/* For each generation: a physical function, and a virtual one. */
static const struct {
	u16 device;
	struct chip chip;
} functions[][2] = {
	[P4] = { { 0x16d7, { P4, 0x16d7, .kernel_page = 0x8000 } },
		 /* Linux's driver maps no later page of a virtual function. */
		 { 0x16c1, { P4, 0x16d7, .kernel_page = 0x4000 } } },
	[P5] = { { 0x1750, { P5, 0x1750, .kernel_page = 0x10000, .fifo_size = 0x2c00 } },
		 { 0x1807, { P5, 0x1750, .kernel_page = 0x4000, .fifo_size = 0x2c00 } } },
	[P7] = { { 0x1760, { P7, 0x1760, .kernel_page = 0x10000, .fifo_size = 0x8000 } },
		 { 0x1819, { P7, 0x1760, .kernel_page = 0x4000, .fifo_size = 0x8000 } } },
};

static const struct variant {
	const char *name;
	enum generation generation;
	bool is_vf;
} variants[] = {
	{ "bnxt-p4", P4, false },
	{ "bnxt-p5", P5, false },
	{ "bnxt-p7", P7, false },
	{ "bnxt-vf", P5, true },
};

static struct adapter adapters[ARRAY_SIZE(variants)];
const struct chip *chip;

static struct {
	u64 hwrm[HWRM_WINDOW / sizeof(u64)];
	u32 windows[WINDOWS];
	struct cmd_mailbox mailbox;
} regs;

static u64 bnxt_read(int bar, u64 offset, unsigned int size)
{
	u64 window = offset / PAGE_SIZE;

	if (bar == REGISTER_BAR && window && chip->fifo_size &&
	    regs.windows[window - 1] + offset % PAGE_SIZE == FIFO_REGISTER)
		return fifo_register();
	if (bar == REGISTER_BAR && offset == REG_STATUS && chip->generation != P4)
		return STATUS_HEALTHY;
	return 0;
}

static bool store(void *area, size_t area_size, u64 offset, u32 value)
{
	if (offset >= area_size)
		return false;
	memcpy(area + offset, &value, sizeof(value));
	return true;
}

static void write_register(u64 offset, u32 value)
{
	if (offset - REG_WINDOWS < sizeof(regs.windows))
		record_register(offset, value);
	if (offset == REG_HWRM_GO && value == 1)
		hwrm_run(regs.hwrm);
	else if (offset == REG_MAILBOX_GO && value == 1)
		cmdq_run(&regs.mailbox);
	else if (!store(regs.hwrm, sizeof(regs.hwrm), offset - REG_HWRM, value) &&
		 !store(regs.windows, sizeof(regs.windows), offset - REG_WINDOWS, value) &&
		 !store(&regs.mailbox, sizeof(regs.mailbox), offset - REG_MAILBOX, value))
		violation("write of %#x to register %#llx", value, offset);
}

static void bnxt_write(int bar, u64 offset, u64 value, unsigned int size)
{
	if (bar == DOORBELL_BAR)
		doorbell_write(offset, value, size);
	else if (expect(size == sizeof(u32) && !(offset % size),
			"write of %u bytes to register %#llx", size, offset))
		write_register(offset, value);
}

static void bnxt_reset(void)
{
	memset(&regs, 0, sizeof(regs));
	eth_wipe();
}

static bool is_request(int argc, char **argv, const char *first, const char *second)
{
	return argc == 2 && !strcmp(argv[0], first) && !strcmp(argv[1], second);
}

static const char *bnxt_control(int argc, char **argv)
{
	if (is_request(argc, argv, "link", "up"))
		eth_set_link(true);
	else if (is_request(argc, argv, "link", "down"))
		eth_set_link(false);
	else if (is_request(argc, argv, "firmware", "restart"))
		eth_restart_firmware(false);
	else if (is_request(argc, argv, "firmware", "crash"))
		eth_restart_firmware(true);
	else if (argc == 2 && !strcmp(argv[0], "dscp"))
		congestion_set_dscp(strtoul(argv[1], NULL, 0));
	else if (!strcmp(argv[0], "event"))
		return event_control(argc, argv);
	else
		return "or link up|down, firmware restart|crash, dscp N, event ...";
	return NULL;
}

static void bnxt_hear(unsigned int news)
{
	if (news == NEWS_LAG)
		lag_update_marks();
	else
		eth_follow_restart(news == NEWS_CRASH);
}

/* These options shape the PCI function, and so count only when the model starts. */
static void choose_function(struct adapter *function)
{
	const struct variant *variant = &variants[function->variant];

	chip = &functions[variant->generation][0].chip;
	profile_init(variant->is_vf);
	if (!is_power_of_2(settings.bar_size) || !settings.vectors || settings.vectors > 256)
		die("bar_size must be a power of two, and vectors from 1 to 256");
	if (sibling_exists() &&
	    (variant->generation == P4 || settings.vf || settings.function != own_port()))
		die("--sibling is for the physical functions 0 and 1 of P5 and P7");

	chip = &functions[variant->generation][!!settings.vf].chip;
	function->device = functions[variant->generation][!!settings.vf].device;
	function->bar_size[DOORBELL_BAR] = settings.bar_size;
	function->vectors = settings.vectors;
	function->atomics = settings.atomics;
	function->part_number = settings.vf ? NULL : "HCA-MODEL-1";
	function->serial = settings.serial;
}

static void bnxt_init(void)
{
	static const struct rdma_ops ops = {
		.qps = &qps,
		.mrs = &keys,
		.find_mr = key_find,
		.find_qp = qp_find,
		.has_mac = filter_accepts,
		.has_gid = gid_exists,
		.untagged_gid = gid_untagged,
		.choose_port = lag_choose_port,
		.port_is_up = lag_port_is_up,
		.lends_port = lag_lends_port,
		.next_send = send_next,
		.next_recv = recv_next,
		.find_request = send_find,
		.send_done = send_done,
		.recv_done = recv_done,
		.failed = qp_failed,
	};

	choose_function(&adapters[adapter->variant]);
	counter("hwrm_commands");
	counter("port_polls");
	counter("restarting");
	counter("cq_coalescing");
	counter("relaxed_regions");
	eth_init();
	filter_init();
	lag_init();
	cmdq_init();
	congestion_reset();
	dcb_init();
	doorbell_init();
	fifo_init();
	push_init();
	notifier_init();
	record_init();
	rdma_init(&ops);
}

static void __constructor register_adapters(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		adapters[i] = (struct adapter){
			.name = variants[i].name,
			.variant = i,
			.vendor = 0x14e4,
			.class = 0x020000,
			.bar_size = { [REGISTER_BAR] = (WINDOWS + 1) * PAGE_SIZE,
				      [MSIX_BAR] = 0x10000 },
			.msix_bar = MSIX_BAR,
			.init = bnxt_init,
			.read = bnxt_read,
			.write = bnxt_write,
			.reset = bnxt_reset,
			.control = bnxt_control,
			.receive = ring_receive,
			.far_end = eth_set_far_end,
			.hear = bnxt_hear,
		};
		adapter_register(&adapters[i]);
	}
}
