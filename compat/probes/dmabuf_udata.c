// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The reg_user_mr_dmabuf op takes a udata, and not an attribute bundle. */
#include <rdma/ib_verbs.h>

struct ib_mr *reg(struct ib_pd *pd, u64 offset, u64 length, u64 iova, int fd, int access,
		  struct ib_udata *udata);
static_assert(__same_type(((const struct ib_device_ops *)0)->reg_user_mr_dmabuf, &reg));
