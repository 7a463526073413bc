/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The kernel half of the benchmark. It needs one CPU whose cycle counter
 * advances by one per instruction, and prints lines of "figure NAME VALUE".
 */
#ifndef KT_BENCH_H
#define KT_BENCH_H

#include "../kt.h"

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

/* io.c */
extern const struct kt_case kt_io_cases[];

/* meter.c */
enum kt_scope {
	KT_METER_INTERRUPTS,	/* the device's interrupts, and tasklets */
	KT_METER_DRIVER,	/* those and the data path, without CQ handlers */
	KT_METER_TASKS,		/* interrupts, tasklets and all tasks but idle */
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
void kt_wait_for_interrupt(struct ib_device *dev);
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
