/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_NQ_H
#define BNXT_RE_ADAPTER_NQ_H

struct bnxt_re_dev;
struct ib_device;

int bnxt_re_nqs_up(struct ib_device *ibdev);
void bnxt_re_nqs_release(struct bnxt_re_dev *dev);
void bnxt_re_nqs_down(struct ib_device *ibdev);

#endif
