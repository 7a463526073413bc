/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DATAPATH_POLL_H
#define BNXT_RE_DATAPATH_POLL_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops bnxt_re_poll_ops;

#endif
