// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ib_core takes the memory of a CQ or QP from an attribute. */
#include <rdma/ib_umem.h>

const void *probe = ib_umem_get_cq_buf_or_va;
