/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_CONTEXT_H
#define BNXT_RE_P4_CONTEXT_H

#include "bnxt_re.h"

int bnxt_re_p4_context_up(struct ib_device *ibdev);
void bnxt_re_p4_context_down(struct ib_device *ibdev);
void bnxt_re_p4_context_describe(struct bnxt_re_dev *dev, struct bnxt_re_cmd_start *req);

#endif
