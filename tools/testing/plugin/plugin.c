// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A plugin for QEMU's emulated x86-64 CPUs. It counts the cache lines and the locked
 * instructions of stretches of kernel code, which the guest marks as windows.
 * kmod/bench/plugin.h describes the guest's commands.
 *
 * The plugin models caches that never evict a line, and sees only what happens in
 * windows. The stack does not count. A device's register counts as a line that no CPU keeps.
 */
#include <stdlib.h>
#include <string.h>

#include <qemu-plugin.h>

#include "../kmod/bench/plugin.h"

#define KERNEL_START	0xffffffff80000000
#define MODULES_START	0xffffffffa0000000
/* A kernel stack has an unmapped page at each end, so nothing else lies this close to it. */
#define STACK_REACH	4096
#define MAX_INSN_SIZE	15

#define PREFIX_LOCK	0xf0
#define OPCODE_CMP	0x81
#define OPCODE_XCHG	0x86
#define MODRM_REGISTER	0xc0

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

/* The windows of all CPUs are numbered from 1. */
struct cpu {
	uint64_t window;
	uint64_t stack;
};

struct line {
	uint64_t holders;	/* A bit for each CPU whose cache has the line. */
	bool written;
	uint64_t counted_in;	/* The last window that has touched the line. */
	uint64_t passed_in;	/* The last window that has taken it from another CPU. */
};

struct insn {
	uint64_t address;
	size_t size;
	bool locked;
};

static struct qemu_plugin_scoreboard *cpus;

/* Each emulated CPU may have a thread of its own. This lock protects all that follows. */
static GMutex lock;
static GHashTable *lines;
static uint64_t last_window;
static struct plugin_counts counts;
static struct plugin_watch watch;

/* Returns the line of @address, and adds it to @sum if it is new to the window. */
static struct line *touch(const struct cpu *cpu, uint64_t address, __u64 *sum)
{
	void *key = GSIZE_TO_POINTER(address / PLUGIN_LINE_SIZE);
	struct line *line = g_hash_table_lookup(lines, key);

	if (!line) {
		line = g_new0(struct line, 1);
		g_hash_table_insert(lines, key, line);
	}
	if (line->counted_in != cpu->window)
		++*sum;
	line->counted_in = cpu->window;
	return line;
}

/*
 * A CPU takes a line from another when it reads what that CPU has written, and when
 * it writes to a line of which that CPU has a copy.
 */
static void touch_memory(unsigned int index, const struct insn *insn, uint64_t address, bool store)
{
	const struct cpu *cpu = qemu_plugin_scoreboard_find(cpus, index);
	struct line *line = touch(cpu, address, &counts.data_lines);
	uint64_t self = 1ULL << index;
	bool passes;

	if (store)
		passes = line->holders & ~self;
	else
		passes = line->written && !(line->holders & self);
	if (passes && line->passed_in != cpu->window) {
		line->passed_in = cpu->window;
		counts.passed++;
		counts.passed_by = insn->address;
	}

	line->holders = store ? self : line->holders | self;
	line->written |= store;
}

static void on_access(unsigned int index, qemu_plugin_meminfo_t info, uint64_t address,
		      void *insn)
{
	const struct cpu *cpu = qemu_plugin_scoreboard_find(cpus, index);
	bool store;
	uint64_t last;

	if (!cpu->window || llabs((int64_t)(address - cpu->stack)) < STACK_REACH)
		return;

	store = qemu_plugin_mem_is_store(info);
	last = address + (1U << qemu_plugin_mem_size_shift(info)) - 1;
	g_mutex_lock(&lock);
	if (qemu_plugin_hwaddr_is_io(qemu_plugin_get_hwaddr(info, address))) {
		touch(cpu, address, &counts.data_lines);
	} else {
		touch_memory(index, insn, address, store);
		touch_memory(index, insn, last, store);
	}
	g_mutex_unlock(&lock);
}

static void on_insn_in_window(unsigned int index, void *data)
{
	const struct cpu *cpu = qemu_plugin_scoreboard_find(cpus, index);
	const struct insn *insn = data;

	g_mutex_lock(&lock);
	touch(cpu, insn->address, &counts.code_lines);
	touch(cpu, insn->address + insn->size - 1, &counts.code_lines);
	counts.locked += insn->locked;
	g_mutex_unlock(&lock);
}

static void on_insn_of_module(unsigned int index, void *data)
{
	const struct insn *insn = data;

	g_mutex_lock(&lock);
	for (int i = 0; i < PLUGIN_MAX_RANGES; i++)
		if (insn->address >= watch.ranges[i].start && insn->address < watch.ranges[i].end)
			counts.watched++;
	g_mutex_unlock(&lock);
}

static void collect(uint64_t address)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();

	g_byte_array_append(bytes, (void *)&counts, sizeof(counts));
	if (!qemu_plugin_write_memory_vaddr(address, bytes))
		g_error("cannot write the counts to the guest's address %#" PRIx64, address);
	counts = (struct plugin_counts){};
}

static void restart(uint64_t address)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();

	if (!qemu_plugin_read_memory_vaddr(address, bytes, sizeof(watch)))
		g_error("cannot read the ranges at the guest's address %#" PRIx64, address);
	memcpy(&watch, bytes->data, sizeof(watch));
	g_hash_table_remove_all(lines);
	counts = (struct plugin_counts){};
}

static void on_command(unsigned int index, qemu_plugin_meminfo_t info, uint64_t address,
		       void *command)
{
	struct cpu *cpu = qemu_plugin_scoreboard_find(cpus, index);

	g_mutex_lock(&lock);
	switch (GPOINTER_TO_UINT(command)) {
	case PLUGIN_OPEN:
		cpu->window = ++last_window;
		cpu->stack = address;
		counts.windows++;
		break;
	case PLUGIN_CLOSE:
		cpu->window = 0;
		break;
	case PLUGIN_COLLECT:
		collect(address);
		break;
	case PLUGIN_RESTART:
		restart(address);
		break;
	}
	g_mutex_unlock(&lock);
}

/* Returns the command that an instruction gives, or 0. Its operand comes last. */
static uint32_t command_of(const uint8_t *code, size_t size)
{
	uint32_t operand;

	if (code[0] != OPCODE_CMP || size <= sizeof(operand))
		return 0;

	memcpy(&operand, code + size - sizeof(operand), sizeof(operand));
	return operand >= PLUGIN_OPEN && operand < PLUGIN_COMMANDS_END ? operand : 0;
}

/* These are the prefixes for segments, sizes and repeats, and the REX prefixes. */
static bool is_other_prefix(uint8_t byte)
{
	static const uint8_t legacy[] = {
		0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3,
	};

	return memchr(legacy, byte, sizeof(legacy)) || (byte & 0xf0) == 0x40;
}

/* An exchange with memory is locked even without the prefix. */
static bool is_locked(const uint8_t *code)
{
	while (is_other_prefix(*code))
		code++;

	if ((code[0] & ~1) == OPCODE_XCHG)
		return code[1] < MODRM_REGISTER;
	return code[0] == PREFIX_LOCK;
}

static void instrument(struct qemu_plugin_insn *handle)
{
	qemu_plugin_u64 window = qemu_plugin_scoreboard_u64_in_struct(cpus, struct cpu, window);
	uint8_t code[MAX_INSN_SIZE + 2] = {};
	struct insn *insn;
	uint32_t command;
	size_t size;

	size = qemu_plugin_insn_data(handle, code, MAX_INSN_SIZE);
	command = command_of(code, size);
	if (command) {
		qemu_plugin_register_vcpu_mem_cb(handle, on_command, QEMU_PLUGIN_CB_NO_REGS,
						 QEMU_PLUGIN_MEM_R, GUINT_TO_POINTER(command));
		return;
	}

	/* QEMU does not say when it drops one translation, so this is never freed. */
	insn = g_new(struct insn, 1);
	*insn = (struct insn){ qemu_plugin_insn_vaddr(handle), size, is_locked(code) };

	qemu_plugin_register_vcpu_insn_exec_cond_cb(handle, on_insn_in_window,
						    QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_COND_NE,
						    window, 0, insn);
	qemu_plugin_register_vcpu_mem_cb(handle, on_access, QEMU_PLUGIN_CB_NO_REGS,
					 QEMU_PLUGIN_MEM_RW, insn);
	if (insn->address >= MODULES_START)
		qemu_plugin_register_vcpu_insn_exec_cb(handle, on_insn_of_module,
						       QEMU_PLUGIN_CB_NO_REGS, insn);
}

static void on_translation(struct qemu_plugin_tb *block, void *unused)
{
	if (qemu_plugin_tb_vaddr(block) < KERNEL_START)
		return;

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		instrument(qemu_plugin_tb_get_insn(block, i));
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t *info,
					   int argc, char **argv)
{
	cpus = qemu_plugin_scoreboard_new(sizeof(struct cpu));
	lines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation, NULL);
	return 0;
}
