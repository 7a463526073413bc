// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A resource dump can carry a driver's attributes of an SRQ. */
#include <rdma/ib_verbs.h>

static_assert(offsetof(const struct ib_device_ops, fill_res_srq_entry_raw));
