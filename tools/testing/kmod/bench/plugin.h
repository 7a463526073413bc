/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What a guest and the lab's QEMU plugin say to each other. Both include this file.
 *
 * The guest gives a command by comparing 32 bits of memory with the command's
 * number. That instruction is harmless without the plugin. The address of the
 * memory is the command's argument.
 */
#ifndef KT_PLUGIN_H
#define KT_PLUGIN_H

#include <linux/types.h>

#define PLUGIN_LINE_SIZE	64
#define PLUGIN_MAX_RANGES	2

enum plugin_command {
	/* Opens a window on this CPU. The argument is the stack pointer. */
	PLUGIN_OPEN = 0x68636130,
	/* Closes the window of this CPU. Windows do not nest. */
	PLUGIN_CLOSE,
	/* Fills a struct plugin_counts, and starts to count from zero again. */
	PLUGIN_COLLECT,
	/* Takes a struct plugin_watch, and forgets which CPU holds which line. */
	PLUGIN_RESTART,
	PLUGIN_COMMANDS_END
};

/**
 * struct plugin_counts - sums over all windows since the last PLUGIN_COLLECT
 * @windows: how many windows were opened
 * @data_lines: the distinct lines of memory that each window has read or written
 * @code_lines: the distinct lines that each window has executed
 * @locked: the locked instructions in the windows
 * @passed: the distinct lines that each window has taken from another CPU
 * @passed_by: the address of the last instruction that has taken such a line
 * @watched: the instructions in the watched ranges, whether a window was open or not
 */
struct plugin_counts {
	__u64 windows;
	__u64 data_lines;
	__u64 code_lines;
	__u64 locked;
	__u64 passed;
	__u64 passed_by;
	__u64 watched;
};

/* The code of modules whose instructions are counted. An unused range is empty. */
struct plugin_watch {
	struct plugin_range {
		__u64 start;
		__u64 end;
	} ranges[PLUGIN_MAX_RANGES];
};

#endif
