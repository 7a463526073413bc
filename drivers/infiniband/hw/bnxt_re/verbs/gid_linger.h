/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_GID_LINGER_H
#define BNXT_RE_VERBS_GID_LINGER_H

#include <rdma/ib_verbs.h>

extern const struct ib_device_ops bnxt_re_gid_linger_ops;

int bnxt_re_gid_linger_up(struct ib_device *ibdev);
void bnxt_re_gid_linger_down(struct ib_device *ibdev);

#endif
