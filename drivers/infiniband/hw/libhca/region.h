/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_REGION_H
#define LIBHCA_REGION_H

#include <rdma/ib_umem.h>

#include <libhca/function.h>

struct ib_dmah;

/**
 * struct hca_region - the memory behind a user's MR
 * @umem: pinned and mapped; it also holds the MR's address and length
 * @owner: the region that @umem belongs to, during a re-registration
 * @access: the MR's rights
 * @exposed: the adapter's hold on earlier keys that reach @umem
 * @replaced: another MR has taken over, and this one is an empty shell
 */
struct hca_region {
	struct ib_umem *umem;
	struct hca_region *owner;
	int access;
	hca_hold_t exposed;
	bool replaced;
};

int hca_region_pin(struct hca_region *region, struct ib_device *ibdev, u64 start,
		   u64 length, u64 iova, int access, struct ib_dmah *dmah);
int hca_region_import(struct hca_region *region, struct ib_device *ibdev,
		      u64 offset, u64 length, u64 iova, int fd, int access,
		      struct ib_dmah *dmah);
int hca_region_derive(struct hca_region *region, struct hca_region *old, int flags,
		      u64 start, u64 length, u64 iova, int access);
void hca_region_replace(struct hca_region *region, struct hca_region *old);
void hca_region_free(struct hca_function *fn, struct hca_region *region,
		     hca_hold_t hold);

#endif
