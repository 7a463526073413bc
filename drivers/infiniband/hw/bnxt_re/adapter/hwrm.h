/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_HWRM_H
#define BNXT_RE_ADAPTER_HWRM_H

#include <libhca/hold.h>

#include "hw/hwrm.h"

struct bnxt_re_dev;
struct ib_device;

int bnxt_re_hwrm(struct bnxt_re_dev *dev, u16 op, void *req, size_t size,
		 void *answer, size_t answer_size);
hca_hold_t bnxt_re_hwrm_release(struct bnxt_re_dev *dev, u16 op, void *req, size_t size);
int bnxt_re_hwrm_identify(struct ib_device *ibdev);

#endif
