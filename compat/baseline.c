// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* These are the newest interfaces that have no shim. A kernel without them is too old. */
#include <linux/interrupt.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>
#include <rdma/rdma_cm.h>

const void *const baseline[] = {
	ib_umem_dmabuf_get_pinned,
	irq_set_affinity_and_hint,
};

static_assert(sizeof_field(struct ib_device_attr, kernel_cap_flags));

/* The drivers do not use this, but it tells the RDMA core of 6.1 from the untested ones before. */
static_assert(sizeof_field(struct rdma_route, num_pri_alt_paths));
