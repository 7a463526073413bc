/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_CLEANUP_H
#define BNXT_RE_ADAPTER_CLEANUP_H

struct bnxt_re_dev;

void bnxt_re_objects_init(struct bnxt_re_dev *dev);
void bnxt_re_objects_exit(struct bnxt_re_dev *dev);
bool bnxt_re_objects_destroy_all(struct bnxt_re_dev *dev);

#endif
