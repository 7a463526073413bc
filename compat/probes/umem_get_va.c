// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The function that pins user memory is called ib_umem_get_va(). */
#include <rdma/ib_umem.h>

const void *probe = ib_umem_get_va;
