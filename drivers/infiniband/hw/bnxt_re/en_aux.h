/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The binding to bnxt_en: finding its functions, and registering with it for each. */
#ifndef BNXT_RE_EN_AUX_H
#define BNXT_RE_EN_AUX_H

struct bnxt_re_en;
struct hca_function_ops;

int bnxt_re_en_init(const struct hca_function_ops *ops);
void bnxt_re_en_exit(void);
int bnxt_re_en_register(struct bnxt_re_en *en);

#endif
