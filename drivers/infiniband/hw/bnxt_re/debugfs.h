/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DEBUGFS_H
#define BNXT_RE_DEBUGFS_H

struct ib_device;

void bnxt_re_debugfs_init(void);
void bnxt_re_debugfs_exit(void);
int bnxt_re_debugfs_up(struct ib_device *ibdev);
void bnxt_re_debugfs_down(struct ib_device *ibdev);

#endif
