/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_GID_RESCAN_H
#define BNXT_RE_VERBS_GID_RESCAN_H

/* ib_core keeps the first places of its table for the default GID, one for each RoCE version. */
#define BNXT_RE_DEFAULT_GIDS	2

struct bnxt_re_dev;
struct ib_gid_attr;

void bnxt_re_gid_rescan_init(struct bnxt_re_dev *dev);
void bnxt_re_gid_rescan(struct bnxt_re_dev *dev);
void bnxt_re_gid_released(struct bnxt_re_dev *dev, const struct ib_gid_attr *attr);

#endif
