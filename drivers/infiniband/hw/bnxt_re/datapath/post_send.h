/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DATAPATH_POST_SEND_H
#define BNXT_RE_DATAPATH_POST_SEND_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops bnxt_re_post_send_ops;

#endif
