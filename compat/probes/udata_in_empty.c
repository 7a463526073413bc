// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ib_core has the helper that checks a request for driver data. */
#include <rdma/uverbs_ioctl.h>

const void *probe = ib_is_udata_in_empty;
