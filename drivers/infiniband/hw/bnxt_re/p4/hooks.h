/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_P4_HOOKS_H
#define BNXT_RE_P4_HOOKS_H

#include "verbs/p4_hooks.h"

extern const struct bnxt_re_p4_hooks bnxt_re_p4_hooks;

#endif
