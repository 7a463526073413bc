/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_UAPI_H
#define BNXT_RE_VERBS_UAPI_H

#include <rdma/uverbs_ioctl.h>

extern const struct uapi_definition bnxt_re_uapi[];

#endif
