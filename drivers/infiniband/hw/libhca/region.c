// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The memory behind a user's MR. The functions that make a region leave nothing
 * to free if they fail.
 *
 * A driver re-registers by making a second MR from hca_region_derive(), and then
 * destroying the old key. Until hca_region_replace() the old MR is untouched, so
 * every step can be undone.
 */

#include <linux/export.h>
#include <linux/sched.h>
#include <rdma/ib_verbs.h>

#include <libhca/buffer.h>
#include <libhca/region.h>

static int hca_region_check(struct ib_device *ibdev, u64 length, u64 iova,
			    struct ib_dmah *dmah)
{
	if (dmah)
		return -EOPNOTSUPP;
	if (!length || length > ibdev->attrs.max_mr_size || iova + length - 1 < iova)
		return -EINVAL;
	return 0;
}

static int hca_region_init(struct hca_region *region, struct ib_umem *umem, u64 iova,
			   int access)
{
	if (IS_ERR(umem))
		return PTR_ERR(umem);

	umem->iova = iova;
	*region = (struct hca_region){ .umem = umem, .access = access };
	return 0;
}

/* For the reg_user_mr verb, with its arguments. */
int hca_region_pin(struct hca_region *region, struct ib_device *ibdev, u64 start,
		   u64 length, u64 iova, int access, struct ib_dmah *dmah)
{
	return hca_region_check(ibdev, length, iova, dmah) ?:
	       hca_region_init(region, ib_umem_get_va(ibdev, start, length, access),
			       iova, access);
}
EXPORT_SYMBOL_GPL(hca_region_pin);

/* For the reg_user_mr_dmabuf verb, with its arguments. */
int hca_region_import(struct hca_region *region, struct ib_device *ibdev,
		      u64 offset, u64 length, u64 iova, int fd, int access,
		      struct ib_dmah *dmah)
{
	int err = hca_region_check(ibdev, length, iova, dmah);
	struct ib_umem_dmabuf *dmabuf;

	if (err)
		return err;

	dmabuf = ib_umem_dmabuf_get_pinned(ibdev, offset, length, fd, access);
	return PTR_ERR_OR_ZERO(dmabuf) ?: hca_region_init(region, &dmabuf->umem, iova, access);
}
EXPORT_SYMBOL_GPL(hca_region_import);

/*
 * For the rereg_user_mr verb, with its arguments. Without a new translation the
 * region borrows the pages of @old, whatever their address maps by now.
 */
int hca_region_derive(struct hca_region *region, struct hca_region *old, int flags,
		      u64 start, u64 length, u64 iova, int access)
{
	struct ib_umem *umem = old->umem;

	if (!(flags & IB_MR_REREG_ACCESS))
		access = old->access;
	if (flags & IB_MR_REREG_TRANS)
		return hca_region_pin(region, umem->ibdev, start, length, iova, access, NULL);

	if (umem->writable || !ib_access_writable(access)) {
		*region = (struct hca_region){ .umem = umem, .owner = old, .access = access };
		return 0;
	}

	/* Only a new pin can show that the caller may write these pages. */
	if (umem->is_dmabuf || umem->owning_mm != current->mm)
		return -EACCES;
	return hca_region_pin(region, umem->ibdev, umem->address, umem->length, umem->iova,
			      access, NULL);
}
EXPORT_SYMBOL_GPL(hca_region_derive);

/* Makes @region the owner of what it has borrowed. The caller then frees @old. */
void hca_region_replace(struct hca_region *region, struct hca_region *old)
{
	if (region->owner) {
		region->owner = NULL;
		region->exposed = old->exposed;
		old->owner = region;
	}
	old->replaced = true;
}
EXPORT_SYMBOL_GPL(hca_region_replace);

/* Follows the rules of the free functions in dmabuf.h. */
void hca_region_free(struct hca_function *fn, struct hca_region *region,
		     hca_hold_t hold)
{
	if (region->owner) {
		region->owner->exposed |= hold;
		region->owner = NULL;
		region->umem = NULL;
	}
	hca_umem_free(fn, &region->umem, hold | region->exposed);
}
EXPORT_SYMBOL_GPL(hca_region_free);
