/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The GID table of a RoCE device. */
#ifndef ERDMA_VERBS_GID_H
#define ERDMA_VERBS_GID_H

#include <net/ipv6.h>
#include <rdma/ib_verbs.h>

static inline bool erdma_gid_is_ipv6(const union ib_gid *gid)
{
	return !ipv6_addr_v4mapped((const struct in6_addr *)gid);
}

extern const struct ib_device_ops erdma_gid_ops;

#endif
