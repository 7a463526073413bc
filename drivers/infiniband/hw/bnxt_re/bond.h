/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_BOND_H
#define BNXT_RE_BOND_H

#include <linux/types.h>

struct bnxt_re_en;

int bnxt_re_bonds_init(void);
void bnxt_re_bonds_exit(void);
void bnxt_re_bonds_recheck(void);

void bnxt_re_bond_add(struct bnxt_re_en *en);
void bnxt_re_bond_remove(struct bnxt_re_en *en);
void bnxt_re_bond_set_stopped(struct bnxt_re_en *en, bool stopped);
void bnxt_re_bond_stop_leader(struct bnxt_re_en *en);
int bnxt_re_bond_check_vf(struct bnxt_re_en *en);
void bnxt_re_bond_set_fitness(struct bnxt_re_en *en, const char *unfit, bool hw_lag);
void bnxt_re_bond_set_refused(struct bnxt_re_en *en);

#endif
