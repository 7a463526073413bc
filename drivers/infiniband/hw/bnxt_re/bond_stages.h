/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_BOND_STAGES_H
#define BNXT_RE_BOND_STAGES_H

struct ib_device;

int bnxt_re_bond_prepare(struct ib_device *ibdev);
void bnxt_re_bond_unprepare(struct ib_device *ibdev);
int bnxt_re_bond_up(struct ib_device *ibdev);
void bnxt_re_bond_down(struct ib_device *ibdev);

#endif
