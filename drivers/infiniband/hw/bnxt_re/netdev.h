/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_NETDEV_H
#define BNXT_RE_NETDEV_H

struct bnxt_re_dev;
struct bnxt_re_en;

int bnxt_re_netdev_attach(struct bnxt_re_dev *dev);
void bnxt_re_netdev_detach(struct bnxt_re_dev *dev);
void bnxt_re_let_go_of_bond(struct bnxt_re_en *en);

#endif
