/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An older kernel declares the DMA block iterators in these two headers. */
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>
