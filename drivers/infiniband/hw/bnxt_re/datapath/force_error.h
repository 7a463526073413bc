/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DATAPATH_FORCE_ERROR_H
#define BNXT_RE_DATAPATH_FORCE_ERROR_H

struct bnxt_re_dev;

void bnxt_re_qps_force_error(struct bnxt_re_dev *dev);

#endif
