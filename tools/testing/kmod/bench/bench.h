/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The kernel half of the benchmark, which prints lines of "figure NAME VALUE".
 * Counting instructions needs one CPU whose cycle counter advances by one for each.
 * Counting cache lines needs the lab's QEMU plugin.
 */
#ifndef KT_BENCH_H
#define KT_BENCH_H

#include <linux/interrupt.h>

#include "../kt.h"
#include "plugin.h"

#define KT_WARM_UP	4
/* Our bnxt_re checks its FIFO at one doorbell in 512, so each kind of call pays for one check. */
#define KT_ROUNDS	512
#define KT_CHAIN	16

/* The instructions of @call, and those of reading the counter twice. */
#define kt_instructions(call) ({			\
	unsigned long __flags;				\
	cycles_t __count;				\
							\
	local_irq_save(__flags);			\
	__count = get_cycles();				\
	barrier();					\
	call;						\
	barrier();					\
	__count = get_cycles() - __count;		\
	local_irq_restore(__flags);			\
	__count;					\
})

/* The plugin recognises a command only if it has no prefix, which rules out some registers. */
static __always_inline void kt_plugin(const enum plugin_command command, void *argument)
{
#ifdef CONFIG_X86_64
	asm volatile("cmpl %0, (%1)" : : "i" (command), "a" (argument) : "cc", "memory");
#endif
}

static __always_inline void kt_plugin_on_stack(const enum plugin_command command)
{
#ifdef CONFIG_X86_64
	asm volatile("cmpl %0, (%%rsp)" : : "i" (command) : "cc", "memory");
#endif
}

#define kt_open_window()	kt_plugin_on_stack(PLUGIN_OPEN)
#define kt_close_window()	kt_plugin_on_stack(PLUGIN_CLOSE)

/* Has the plugin count @call, and returns its result. */
#define kt_window(call) ({				\
	unsigned long __flags;				\
	int __result;					\
							\
	local_irq_save(__flags);			\
	kt_open_window();				\
	__result = (call);				\
	kt_close_window();				\
	local_irq_restore(__flags);			\
	__result;					\
})

/* gauge.c */
struct kt_cost {
	u64 instructions;
	u64 data_lines;
	u64 code_lines;
	u64 locked;
	/* How many calls had no locked instruction, one, and so on; the last has the rest. */
	u32 by_locked[64];
};

extern bool kt_counts_lines;

void kt_need_icount(struct kt *t);
void kt_need_plugin(struct kt *t);
void kt_choose_gauge(struct kt *t);
cycles_t kt_count_nothing(void);
void kt_restart_plugin(void);
struct plugin_counts kt_collect(void);
void kt_add_lines(struct kt_cost *cost);
void kt_print_cost(struct kt *t, const char *group, const char *name,
		   const struct kt_cost *cost, int calls);

/* Adds to @sum what @call costs, and checks that it returns @want. */
#define kt_measure(t, sum, call, want) ({				\
	struct kt_cost *__sum = (sum);					\
	cycles_t __spent;						\
	int __ret;							\
									\
	if (kt_counts_lines) {						\
		__ret = kt_window(call);				\
		kt_add_lines(__sum);					\
	} else {							\
		__spent = kt_instructions(__ret = (call));		\
		__sum->instructions += __spent - kt_count_nothing();	\
	}								\
	kt_equal(t, __ret, want);					\
})

/* hook.c */
struct kt_hook *kt_hook(struct kt *t, const char *name, void *probe);
bool kt_is_irq_of(struct ib_device *dev, int irq);

static inline bool kt_is_tasklet(unsigned int softirq)
{
	return softirq == TASKLET_SOFTIRQ || softirq == HI_SOFTIRQ;
}

/* more_calls.c */
void kt_more_calls(struct kt *t);

/* cpus.c */
extern const struct kt_case kt_cpu_cases[];

/* io.c */
extern const struct kt_case kt_io_cases[];
struct block_device *kt_disk(struct kt *t);

/* depth.c */
extern const struct kt_case kt_depth_cases[];

/* meter.c */
enum kt_scope {
	KT_METER_INTERRUPTS,	/* the device's interrupts, and tasklets */
	KT_METER_DRIVER,	/* those and the data path, without CQ handlers */
	KT_METER_TASKS,		/* interrupts, tasklets and all tasks but idle */
	KT_METER_LOAD,		/* all but the idle loop, with interrupts taken as they come */
};

void kt_meter_start(struct kt *t, enum kt_scope scope);
void kt_meter_stop(struct kt *t);
u64 kt_meter_read(void);
u64 kt_meter_notifications(void);
cycles_t kt_meter_last_interrupt(void);
void kt_figure(struct kt *t, const char *name, u64 value);
u64 kt_median(u64 *samples, int n);

/* timing.c */
void kt_defer_interrupts(bool defer);
void kt_wait_for_model(struct ib_device *dev);
void kt_wait_for_interrupt(struct ib_device *dev, int polls);
void kt_run_tasks_in_order(struct kt *t);

/* cost.c */
u64 kt_free_bytes(void);

/* floor.c */
struct kt_floor {
	struct ib_qp *qp;
	struct ib_srq *srq;
	struct ib_cq *cq;
	struct ib_mr *mr;
};

struct kt_floor kt_floor_create(struct kt *t);
void kt_floor_progress(struct kt_floor floor, int receives);

#endif
