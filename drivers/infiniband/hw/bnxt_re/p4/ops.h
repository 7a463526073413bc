/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_OPS_H
#define BNXT_RE_P4_OPS_H

#include "verbs/p4_ops.h"

extern const struct bnxt_re_p4_ops bnxt_re_p4_hooks;

#endif
