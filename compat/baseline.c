// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* These are the newest interfaces that have no shim. A kernel without them is too old. */
#include <linux/cleanup.h>
#include <linux/interrupt.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>

const void *const baseline[] = {
	ib_umem_dmabuf_get_pinned,
	irq_set_affinity_and_hint,
};

static_assert(sizeof_field(struct ib_device_attr, kernel_cap_flags));
