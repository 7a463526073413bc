/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The memory behind a user's MR. */
#ifndef LIBHCA_REGION_H
#define LIBHCA_REGION_H

#include <rdma/ib_umem.h>

#include <libhca/function.h>

struct ib_dmah;

/**
 * DOC: Re-registration
 *
 * A driver re-registers an MR by creating a second one, in these steps:
 *
 * 1. hca_region_derive() gives it the new MR's memory.
 * 2. It creates the new MR in the adapter, and destroys the old key.
 * 3. hca_region_replace() hands the memory over to the new MR.
 *
 * The old region is untouched until the last step, so each earlier step can be
 * undone. A call that fails to set up a region leaves nothing to free.
 */

/**
 * struct hca_region - the memory behind a user's MR
 * @umem: the memory, pinned and mapped. It also has the MR's address and length.
 * @owner: the region that @umem is borrowed from during a re-registration, or NULL
 * @access: the MR's access flags
 * @old_key_hold: the adapter's hold on other keys that have led to @umem
 * @replaced: a re-registration has put another MR in the place of this one
 */
struct hca_region {
	struct ib_umem *umem;
	struct hca_region *owner;
	int access;
	hca_hold_t old_key_hold;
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
