/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_SNIFFER_H
#define BNXT_RE_VERBS_SNIFFER_H

#include "bnxt_re.h"

extern const struct ib_device_ops bnxt_re_flow_ops;

struct bnxt_re_gid *bnxt_re_sniffer_gid_get(struct bnxt_re_dev *dev);
void bnxt_re_sniffer_stop(struct bnxt_re_dev *dev, enum hca_cmd_mode mode);
void bnxt_re_sniffer_vnic_free(struct bnxt_re_dev *dev);

#endif
