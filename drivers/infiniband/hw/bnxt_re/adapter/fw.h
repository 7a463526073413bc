/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_FW_H
#define BNXT_RE_ADAPTER_FW_H

#include "hw/cmd.h"

struct bnxt_re_dev;
struct ib_device;

int bnxt_re_fw_query(struct ib_device *ibdev);
int bnxt_re_fw_start(struct bnxt_re_dev *dev, struct bnxt_re_cmd_start *req);
void bnxt_re_fw_stop(struct bnxt_re_dev *dev);
void bnxt_re_fw_count_resources(struct bnxt_re_dev *dev, u32 count[BNXT_RE_COUNTED]);
int bnxt_re_fw_share_with_vfs(struct ib_device *ibdev);

#endif
