// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Counts instructions over a stretch of time in which the CPU also idles and
 * does other work. Tracepoints and wrappers of the device's operations open
 * and close the parts that count; they nest.
 *
 * So that a count repeats, the model finishes its work after each call of the
 * data path. Except under load, the CPU also takes interrupts only when it has
 * nothing else to do.
 */
#include <linux/sort.h>
#include <trace/events/power.h>

#include "bench.h"

#define MAX_CQS	8
#define HOOKS	8

/* An idle CPU may be waiting for a timer, and a send may raise no interrupt, so polls end. */
#define IDLE_POLLS	1000
#define DELIVERY_POLLS	4

static struct {
	bool running;
	struct ib_device *dev;
	const struct ib_device_ops *ops;
	enum kt_scope scope;
	struct kt_hook *hooks[HOOKS];
	int depth;
	bool in_interrupt;
	cycles_t last_interrupt;
	cycles_t since;
	u64 total;
	u64 notifications;
	/* The CQs whose completion handler is replaced, and their own handlers. */
	int nr_cqs;
	struct ib_cq *cqs[MAX_CQS];
	ib_comp_handler handlers[MAX_CQS];
} meter;

/* Interrupts are off in these two. */
static __always_inline void enter(void)
{
	if (!meter.depth++)
		meter.since = get_cycles();
}

static __always_inline void leave(void)
{
	cycles_t now = get_cycles();

	if (!--meter.depth)
		meter.total += now - meter.since;
}

u64 kt_meter_read(void)
{
	unsigned long flags;
	u64 total;

	local_irq_save(flags);
	total = meter.total + (meter.depth ? get_cycles() - meter.since : 0);
	local_irq_restore(flags);
	return total;
}

u64 kt_meter_notifications(void)
{
	return meter.notifications;
}

cycles_t kt_meter_last_interrupt(void)
{
	return meter.last_interrupt;
}

static bool defers_interrupts(void)
{
	return meter.scope == KT_METER_DRIVER || meter.scope == KT_METER_TASKS;
}

static bool counts_tasks(void)
{
	return meter.scope == KT_METER_TASKS || meter.scope == KT_METER_LOAD;
}

static void irq_begins(void *unused, int irq, struct irqaction *action)
{
	if (!kt_is_irq_of(meter.dev, irq))
		return;
	if (defers_interrupts())
		kt_defer_interrupts(true);
	meter.in_interrupt = true;
	enter();
	meter.last_interrupt = get_cycles();
}

static void irq_ends(void *unused, int irq, struct irqaction *action, int ret)
{
	if (!meter.in_interrupt)
		return;
	leave();
	meter.in_interrupt = false;
}

/* Under load every softirq counts, also one that interrupts the idle task. */
static void softirq_edge(unsigned int softirq, bool begin)
{
	unsigned long flags;

	if (!kt_is_tasklet(softirq) && meter.scope != KT_METER_LOAD)
		return;
	local_irq_save(flags);
	if (begin)
		enter();
	else
		leave();
	local_irq_restore(flags);
}

static void softirq_begins(void *unused, unsigned int softirq)
{
	softirq_edge(softirq, true);
}

static void softirq_ends(void *unused, unsigned int softirq)
{
	softirq_edge(softirq, false);
}

static void timer_begins(void *unused, int vector)
{
	if (meter.scope == KT_METER_LOAD)
		enter();
}

static void timer_ends(void *unused, int vector)
{
	if (meter.scope == KT_METER_LOAD)
		leave();
}

/*
 * Firmware takes longer to answer than its caller takes to fall asleep, but a
 * model may not. Interrupts that wait for the idle CPU always find the caller
 * asleep, and the timer's never land in a part that counts.
 */
static void idle_edge(void *unused, unsigned int state, unsigned int cpu)
{
	if (meter.scope == KT_METER_INTERRUPTS)
		return;
	if (state == PWR_EVENT_EXIT) {
		kt_defer_interrupts(defers_interrupts());
	} else {
		kt_wait_for_interrupt(meter.dev, IDLE_POLLS);
		kt_defer_interrupts(false);
	}
}

static void task_switch(void *unused, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	if (!counts_tasks())
		return;
	if (is_idle_task(prev))
		enter();
	else if (is_idle_task(next))
		leave();
}

/* An end is hooked before its beginning, and unhooked after it. */
static const struct {
	const char *name;
	void *probe;
} hooks[HOOKS] = {
	{ "irq_handler_exit", irq_ends },
	{ "irq_handler_entry", irq_begins },
	{ "softirq_exit", softirq_ends },
	{ "softirq_entry", softirq_begins },
	{ "local_timer_exit", timer_ends },
	{ "local_timer_entry", timer_begins },
	{ "cpu_idle", idle_edge },
	{ "sched_switch", task_switch },
};

/*
 * A CQ's handler is the consumer's code. It wakes a worker, which costs more than
 * the driver's whole interrupt, by an amount that the scheduler's state decides.
 */
static void unmetered_handler(struct ib_cq *cq, void *context)
{
	unsigned long flags;
	int i = 0;

	local_irq_save(flags);
	leave();
	while (meter.cqs[i] != cq)
		i++;
	meter.handlers[i](cq, context);
	meter.notifications++;
	enter();
	local_irq_restore(flags);
}

/* Only the CQs of ib_core's pool are sure to last until their handlers go back. */
static void replace_handler(struct ib_cq *cq)
{
	unsigned long flags;

	local_irq_save(flags);
	if (cq->shared && cq->comp_handler != unmetered_handler &&
	    !WARN_ON_ONCE(meter.nr_cqs == MAX_CQS)) {
		meter.cqs[meter.nr_cqs] = cq;
		meter.handlers[meter.nr_cqs++] = cq->comp_handler;
		cq->comp_handler = unmetered_handler;
	}
	local_irq_restore(flags);
}

/*
 * QEMU delivers an interrupt in another thread, a little after the model has raised it. Under
 * load the wait for that is taken out of the count, which includes the caller's task.
 */
static void wait_for_model(bool may_interrupt)
{
	cycles_t start = get_cycles();

	kt_wait_for_model(meter.dev);
	if (meter.scope != KT_METER_LOAD)
		return;

	if (may_interrupt)
		kt_wait_for_interrupt(meter.dev, DELIVERY_POLLS);
	if (meter.depth)
		meter.since += get_cycles() - start;
}

#define metered_as(call, may_interrupt) ({	\
	unsigned long __flags;			\
	int __ret;				\
						\
	local_irq_save(__flags);		\
	enter();				\
	__ret = (call);				\
	leave();				\
	wait_for_model(may_interrupt);		\
	local_irq_restore(__flags);		\
	__ret;					\
})
#define metered(call) metered_as(call, false)

static int metered_send(struct ib_qp *qp, const struct ib_send_wr *wr,
			const struct ib_send_wr **bad)
{
	return metered_as(meter.ops->post_send(qp, wr, bad), true);
}

static int metered_recv(struct ib_qp *qp, const struct ib_recv_wr *wr,
			const struct ib_recv_wr **bad)
{
	return metered(meter.ops->post_recv(qp, wr, bad));
}

static int metered_poll(struct ib_cq *cq, int n, struct ib_wc *wc)
{
	return metered(meter.ops->poll_cq(cq, n, wc));
}

static int metered_arm(struct ib_cq *cq, enum ib_cq_notify_flags flags)
{
	replace_handler(cq);
	return metered(meter.ops->req_notify_cq(cq, flags));
}

static int metered_map(struct ib_mr *mr, struct scatterlist *sg, int n,
		       unsigned int *offset)
{
	return metered(meter.ops->map_mr_sg(mr, sg, n, offset));
}

static const struct ib_device_ops metered_ops = {
	.post_send = metered_send,
	.post_recv = metered_recv,
	.poll_cq = metered_poll,
	.req_notify_cq = metered_arm,
	.map_mr_sg = metered_map,
};

static void set_data_path(const struct ib_device_ops *ops)
{
	meter.dev->ops.post_send = ops->post_send;
	meter.dev->ops.post_recv = ops->post_recv;
	meter.dev->ops.poll_cq = ops->poll_cq;
	meter.dev->ops.req_notify_cq = ops->req_notify_cq;
	meter.dev->ops.map_mr_sg = ops->map_mr_sg;
}

static int restore(void *unused)
{
	int i;

	WRITE_ONCE(meter.scope, KT_METER_INTERRUPTS);
	kt_defer_interrupts(false);
	set_data_path(meter.ops);
	for (i = 0; i < meter.nr_cqs; i++)
		meter.cqs[i]->comp_handler = meter.handlers[i];
	meter.running = false;
	return 0;
}

void kt_meter_start(struct kt *t, enum kt_scope scope)
{
	int i;

	kt_equal(t, num_online_cpus(), 1);
	kt_assert(t, !meter.running);

	memset(&meter, 0, sizeof(meter));
	meter.ops = memcpy(kt_alloc(t, sizeof(*meter.ops)), &t->dev->ops,
			   sizeof(*meter.ops));
	meter.dev = t->dev;
	for (i = 0; i < HOOKS; i++)
		meter.hooks[i] = kt_hook(t, hooks[i].name, hooks[i].probe);
	meter.running = true;
	kt_own(t, KT_OWN_HOOK, restore, &meter);

	local_irq_disable();
	meter.scope = scope;
	meter.total = 0;
	if (scope == KT_METER_DRIVER || scope == KT_METER_LOAD)
		set_data_path(&metered_ops);
	if (defers_interrupts())
		kt_defer_interrupts(true);
	if (counts_tasks())
		enter();
	local_irq_enable();
}

void kt_meter_stop(struct kt *t)
{
	kt_release(t, KT_OWN_HOOK, &meter);
	for (int i = HOOKS - 1; i >= 0; i--)
		kt_release(t, KT_OWN_HOOK, meter.hooks[i]);
}

void kt_figure(struct kt *t, const char *name, u64 value)
{
	kt_print(t->log, "figure %s %llu\n", name, value);
}

static int by_size(const void *a, const void *b)
{
	return (*(u64 *)a > *(u64 *)b) - (*(u64 *)a < *(u64 *)b);
}

u64 kt_median(u64 *samples, int n)
{
	sort(samples, n, sizeof(*samples), by_size, NULL);
	return samples[n / 2];
}

/* These steps put the meter around what a program does. */
static void start_tasks(struct kt *t)
{
	kt_meter_start(t, KT_METER_TASKS);
	t->keep = true;
}

static void stop(struct kt *t)
{
	kt_figure(t, "instructions", kt_meter_read());
	t->keep = false;
	kt_meter_stop(t);
}

const struct kt_case kt_meter_cases[] = {
	{ "start_tasks", start_tasks },
	{ "stop", stop },
	{}
};
