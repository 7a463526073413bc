/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_REGISTER_H
#define BNXT_RE_REGISTER_H

struct ib_device;

int bnxt_re_register_up(struct ib_device *ibdev);
void bnxt_re_register_down(struct ib_device *ibdev);

#endif
