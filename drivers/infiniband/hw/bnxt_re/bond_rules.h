/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_BOND_RULES_H
#define BNXT_RE_BOND_RULES_H

struct bnxt_re_dev;
struct bnxt_re_en;

const char *bnxt_re_adapter_unfit(struct bnxt_re_dev *dev);
const char *bnxt_re_bond_obstacle(const struct bnxt_re_en *en, const struct bnxt_re_en *partner);

#endif
