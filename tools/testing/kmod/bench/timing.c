// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The model is another process on the host, so the host's scheduler decides
 * when its completions and interrupts arrive. The meter uses these functions to
 * make them arrive at the same points of the guest's code in every run.
 */
#include <linux/pci.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#ifdef CONFIG_X86_64
#include <asm/apic.h>
#endif

#include "bench.h"

#define MAX_THREADS	256

struct threads {
	int count;
	struct task_struct *tasks[MAX_THREADS];
};

#ifdef CONFIG_X86_64
static bool interrupt_pending(void)
{
	int word;

	for (word = 0; word < APIC_ISR_NR; word++)
		if (apic->read(APIC_IRR + word * 0x10))
			return true;
	return false;
}
#else
static bool interrupt_pending(void)
{
	return true;
}
#endif

/**
 * kt_defer_interrupts() - keep all interrupts of this CPU pending, or stop that
 * @defer: whether to keep them pending
 *
 * Context: Any. The setting lasts across task switches and local_irq_enable().
 */
void kt_defer_interrupts(bool defer)
{
#ifdef CONFIG_X86_64
	/* CR8 masks the vectors up to its priority class, of which 15 is the highest. */
	asm volatile("mov %0, %%cr8" : : "r" (defer ? 15UL : 1UL));
#endif
}

/**
 * kt_wait_for_model() - wait until the model has acted on every doorbell so far
 * @dev: the device
 *
 * The model answers a read only after it has handled the writes before it. A
 * read of configuration space is not among the register reads that it counts.
 *
 * Context: Any.
 */
void kt_wait_for_model(struct ib_device *dev)
{
	u32 value;

	if (dev->dma_device && dev_is_pci(dev->dma_device))
		pci_read_config_dword(to_pci_dev(dev->dma_device), PCI_CLASS_REVISION, &value);
}

/**
 * kt_wait_for_interrupt() - poll until an interrupt is pending
 * @dev: the device that is expected to interrupt
 * @polls: the most reads from the model to wait for
 *
 * The clock of a halted CPU follows the host's, and what the scheduler does
 * after a sleep depends on how long the sleep was. While the CPU waits for a
 * read from the model, its clock stands still.
 *
 * Context: Interrupts are off.
 */
void kt_wait_for_interrupt(struct ib_device *dev, int polls)
{
	int i;

	for (i = 0; i < polls && !interrupt_pending(); i++)
		kt_wait_for_model(dev);
}

static int restore_threads(void *obj)
{
	struct threads *threads = obj;
	struct task_struct *task;

	while (threads->count) {
		task = threads->tasks[--threads->count];
		sched_set_normal(task, task_nice(task));
		put_task_struct(task);
	}
	return 0;
}

/**
 * kt_run_tasks_in_order() - run all ordinary kernel threads first in, first out
 * @t: the fixture, which gives the threads their policy back
 *
 * The fair scheduler chooses a task by how long each has run before, and its
 * choice decides how many completions a poll finds. Real-time tasks of equal
 * priority run in the order in which they were woken, each until it sleeps.
 *
 * Context: A case's thread.
 */
void kt_run_tasks_in_order(struct kt *t)
{
	struct threads *threads = kt_alloc(t, sizeof(*threads));
	struct task_struct *task;
	int i;

	kt_own(t, KT_OWN_HOOK, restore_threads, threads);
	rcu_read_lock();
	for_each_process(task)
		if ((task->flags & PF_KTHREAD) && task->policy == SCHED_NORMAL &&
		    threads->count < MAX_THREADS)
			threads->tasks[threads->count++] = get_task_struct(task);
	rcu_read_unlock();
	kt_assert(t, threads->count < MAX_THREADS);

	for (i = 0; i < threads->count; i++)
		sched_set_fifo_low(threads->tasks[i]);
}
