// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ib_core has the helpers that copy driver data in and out. */
#include <rdma/uverbs_ioctl.h>

const void *probe = _ib_respond_udata;
