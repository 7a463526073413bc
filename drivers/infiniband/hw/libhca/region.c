// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Pins the memory behind a user's MR, and passes it on in a re-registration. */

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

static void hca_region_init(struct hca_region *region, struct ib_umem *umem, u64 iova,
			    int access)
{
	umem->iova = iova;
	*region = (struct hca_region){ .umem = umem, .access = access };
}

/**
 * hca_region_pin() - pin user memory, for the reg_user_mr verb
 * @region: receives the memory
 * @ibdev: the device
 * @start: the user's address of the memory
 * @length: its length in bytes
 * @iova: the address by which work requests will know the first byte
 * @access: the MR's access flags
 * @dmah: the verb's DMA handle, which must be NULL
 *
 * Context: Process context, in the user's process. May sleep.
 * Return: 0; -EOPNOTSUPP for a DMA handle; -EINVAL if the range is empty, too long
 * or wraps around; or the reason why the memory cannot be pinned.
 */
int hca_region_pin(struct hca_region *region, struct ib_device *ibdev, u64 start,
		   u64 length, u64 iova, int access, struct ib_dmah *dmah)
{
	struct ib_umem *umem;
	int err;

	err = hca_region_check(ibdev, length, iova, dmah);
	if (err)
		return err;

	umem = ib_umem_get_va(ibdev, start, length, access);
	if (IS_ERR(umem))
		return PTR_ERR(umem);

	hca_region_init(region, umem, iova, access);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_region_pin);

/**
 * hca_region_import() - pin a dma-buf, for the reg_user_mr_dmabuf verb
 * @region: receives the memory
 * @ibdev: the device
 * @offset: the offset of the first byte in the dma-buf
 * @length: the length in bytes
 * @iova: the address by which work requests will know the first byte
 * @fd: the user's file descriptor of the dma-buf
 * @access: the MR's access flags
 * @dmah: the verb's DMA handle, which must be NULL
 *
 * Context: Process context, in the user's process. May sleep.
 * Return: 0, or an error with the same meaning as for hca_region_pin().
 */
int hca_region_import(struct hca_region *region, struct ib_device *ibdev,
		      u64 offset, u64 length, u64 iova, int fd, int access,
		      struct ib_dmah *dmah)
{
	struct ib_umem_dmabuf *dmabuf;
	int err;

	err = hca_region_check(ibdev, length, iova, dmah);
	if (err)
		return err;

	dmabuf = ib_umem_dmabuf_get_pinned(ibdev, offset, length, fd, access);
	if (IS_ERR(dmabuf))
		return PTR_ERR(dmabuf);

	hca_region_init(region, &dmabuf->umem, iova, access);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_region_import);

/**
 * hca_region_derive() - get the memory of a new MR, for the rereg_user_mr verb
 * @region: receives the memory
 * @old: the region of the MR that is being re-registered
 * @flags: the verb's IB_MR_REREG_* flags
 * @start: the user's new address, with IB_MR_REREG_TRANS
 * @length: the new length, with IB_MR_REREG_TRANS
 * @iova: the new address for work requests, with IB_MR_REREG_TRANS
 * @access: the new access flags, with IB_MR_REREG_ACCESS
 *
 * Without IB_MR_REREG_TRANS, @region borrows the pages of @old, even if the user
 * has mapped something else at their address since. Only if the MR gains write
 * access to pages that were pinned for reading is that address pinned again.
 *
 * Context: Process context, in the user's process. May sleep.
 * Return: 0; -EACCES if write access is asked for a read-only dma-buf or for the
 * read-only pages of another process; or an error of hca_region_pin().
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

/**
 * hca_region_replace() - complete a re-registration
 * @region: the new MR's region, which becomes the owner of any memory that it
 *	borrows
 * @old: the old MR's region, which must still be given to hca_region_free()
 *
 * Context: Any context. The caller keeps other users of both regions out.
 */
void hca_region_replace(struct hca_region *region, struct hca_region *old)
{
	if (region->owner) {
		region->owner = NULL;
		region->old_key_hold = old->old_key_hold;
		old->owner = region;
	}
	old->replaced = true;
}
EXPORT_SYMBOL_GPL(hca_region_replace);

/**
 * hca_region_free() - unpin the memory of a region
 * @fn: the function
 * @region: the region. Nothing happens if it is zeroed or freed already.
 * @hold: the adapter's hold on the MR's key. The memory stays pinned while that
 *	lasts.
 *
 * If the memory is borrowed, it stays with its owner, which takes over @hold.
 *
 * Context: Process context. May sleep.
 */
void hca_region_free(struct hca_function *fn, struct hca_region *region,
		     hca_hold_t hold)
{
	if (region->owner) {
		region->owner->old_key_hold |= hold;
		region->owner = NULL;
		region->umem = NULL;
	}
	hca_umem_free(fn, &region->umem, hold | region->old_key_hold);
}
EXPORT_SYMBOL_GPL(hca_region_free);
