// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ib_core has the helper for verbs that carry no driver data. */
#include <rdma/uverbs_ioctl.h>

const void *probe = ib_no_udata_io;
