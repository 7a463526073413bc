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

/* meter.c */
enum kt_scope {
	KT_METER_INTERRUPTS,	/* the device's interrupts, and tasklets */
	KT_METER_DRIVER,	/* those, and the calls of the data path */
	KT_METER_TASKS,		/* those, and every task but the idle one */
};

void kt_meter_start(struct kt *t, enum kt_scope scope);
void kt_meter_stop(struct kt *t);
u64 kt_meter_read(void);
cycles_t kt_meter_last_interrupt(void);
void kt_figure(struct kt *t, const char *name, u64 value);
u64 kt_median(u64 *samples, int n);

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
