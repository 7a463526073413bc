/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_CC_H
#define BNXT_RE_ADAPTER_CC_H

#include "hw/cc.h"

struct bnxt_re_dev;
struct ib_device;

int bnxt_re_cc_up(struct ib_device *ibdev);
void bnxt_re_cc_down(struct ib_device *ibdev);
int bnxt_re_cc_get(struct bnxt_re_dev *dev, enum bnxt_re_cc_setting setting, u64 *value);
int bnxt_re_cc_set(struct bnxt_re_dev *dev, enum bnxt_re_cc_setting setting, u64 value);

#endif
