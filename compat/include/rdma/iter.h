/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>
