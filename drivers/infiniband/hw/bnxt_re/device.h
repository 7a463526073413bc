/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_DEVICE_H
#define BNXT_RE_DEVICE_H

#include <libhca/function.h>

/* The context of these ops is a struct bnxt_re_en. */
extern const struct hca_function_ops bnxt_re_function_ops;

#endif
