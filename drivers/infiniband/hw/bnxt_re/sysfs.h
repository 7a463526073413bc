/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_SYSFS_H
#define BNXT_RE_SYSFS_H

#include "bnxt_re.h"

extern const struct ib_device_ops bnxt_re_sysfs_ops;

void bnxt_re_read_board_id(struct bnxt_re_dev *dev);

#endif
