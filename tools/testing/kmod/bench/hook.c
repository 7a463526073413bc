// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Probes on the kernel's tracepoints, which the fixture owns. */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/msi.h>
#include <linux/tracepoint.h>

#include "bench.h"

struct kt_hook {
	const char *name;
	void *probe;
	struct ib_device *dev;
	struct tracepoint *point;
};

static void match(struct tracepoint *point, void *obj)
{
	struct kt_hook *hook = obj;

	if (!strcmp(point->name, hook->name))
		hook->point = point;
}

static int unhook(void *obj)
{
	struct kt_hook *hook = obj;
	int err;

	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return 0;

	err = tracepoint_probe_unregister(hook->point, hook->probe, hook->dev);
	tracepoint_synchronize_unregister();
	return err;
}

/**
 * kt_hook() - call a function at a tracepoint, until the fixture releases the hook
 * @t: the fixture
 * @name: the tracepoint
 * @probe: is given the fixture's device, and then the tracepoint's arguments
 *
 * The newest hook is released first, so the end of a stretch is hooked before its
 * beginning.
 *
 * Context: A case's thread.
 * Return: the hook, which is of the kind KT_OWN_HOOK.
 */
struct kt_hook *kt_hook(struct kt *t, const char *name, void *probe)
{
	struct kt_hook *hook = kt_alloc(t, sizeof(*hook));

	/* The rest of this module is also built for kernels without them. */
	if (!IS_ENABLED(CONFIG_TRACEPOINTS)) {
		kt_fail(t, "the benchmark needs tracepoints");
		return NULL;
	}

	*hook = (struct kt_hook){ name, probe, t->dev };
	for_each_kernel_tracepoint(match, hook);
	kt_assert(t, hook->point);
	kt_ok(t, tracepoint_probe_register(hook->point, probe, t->dev));
	kt_own(t, KT_OWN_HOOK, unhook, hook);
	return hook;
}

bool kt_is_irq_of(struct ib_device *dev, int irq)
{
	struct msi_desc *desc = irq_get_msi_desc(irq);

	return desc && desc->dev == dev->dma_device;
}
