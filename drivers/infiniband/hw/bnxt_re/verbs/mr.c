// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory regions: for all of the kernel's memory, for a user's, and for fast registration. */

#include <rdma/uverbs_ioctl.h>

#include <libhca/hot.h>

#include "adapter/object.h"
#include "adapter/orphan.h"
#include "bnxt_re.h"
#include "verbs/key.h"
#include "verbs/mr.h"
#include "verbs/pd.h"

static u16 bnxt_re_mr_flags(struct bnxt_re_dev *dev, struct bnxt_re_mr *mr, int access)
{
	u16 flags = 0;

	if (dev->caps.flags & BNXT_RE_CAP_ONE_STEP_MR && mr->ibmr.type != IB_MR_TYPE_DMA)
		flags |= BNXT_RE_MR_NEW_KEY;
	if (access & IB_ACCESS_RELAXED_ORDERING &&
	    dev->caps.flags2 & BNXT_RE_CAP2_RELAXED_ORDER &&
	    pcie_relaxed_ordering_enabled(dev->en->pdev))
		flags |= BNXT_RE_MR_RELAXED_ORDER;
	return flags;
}

/* Frees the page table and the memory of an MR, with the hold that its key has left. */
static void bnxt_re_mr_free_memory(struct ib_pd *ibpd, struct bnxt_re_mr *mr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	hca_hold_t hold = mr->hw.hold;

	bnxt_re_pd_hold(ibpd, hold);
	bnxt_re_mem_free(dev, &mr->mem, hold);
	hca_region_free(dev->function, &mr->region, hold);
}

/* Older firmware takes one command to allocate the key, and another to register memory. */
static int bnxt_re_mr_register_in_steps(struct ib_pd *ibpd, struct bnxt_re_mr *mr,
					struct bnxt_re_cmd_register_mr *req)
{
	int err;

	err = bnxt_re_key_alloc(ibpd, &mr->hw, 0);
	if (err)
		return err;

	req->key_or_pd = cpu_to_le32(mr->hw.id);
	err = bnxt_re_cmd(to_bnxt_re_dev(ibpd->device), BNXT_RE_OP_REGISTER_MR, req, NULL);
	if (err) {
		bnxt_re_key_free(ibpd, &mr->hw);
		/* A registration that has timed out may yet run, and read the page table. */
		mr->hw.hold |= hca_hold_after_run(err);
	}
	return err;
}

/**
 * bnxt_re_mr_register() - have the firmware give a key to the memory that an MR describes
 * @ibpd: the MR's PD
 * @mr: has the kind of key, the page table and size, the address and the length
 * @access: IB_ACCESS_* bits
 *
 * Context: May sleep.
 * Return: 0, or an errno. In that case the MR's page table and memory have been freed.
 */
int bnxt_re_mr_register(struct ib_pd *ibpd, struct bnxt_re_mr *mr, int access)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	u16 flags = bnxt_re_mr_flags(dev, mr, access);
	struct bnxt_re_cmd_register_mr req = {
		.hdr.flags = cpu_to_le16(flags),
		.geometry = FIELD_PREP(BNXT_RE_MR_LEVELS, mr->mem.table.levels) |
			    FIELD_PREP(BNXT_RE_MR_PAGE_SHIFT, ilog2(mr->ibmr.page_size)),
		.access = bnxt_re_access(access),
		.table_page_shift = cpu_to_le16(BNXT_RE_PAGE_SHIFT),
		.table = cpu_to_le64(mr->mem.root),
		.iova = cpu_to_le64(mr->ibmr.iova),
		.length = cpu_to_le64(mr->ibmr.length),
	};
	int err;

	if (access & IB_ZERO_BASED)
		req.access |= BNXT_RE_ACCESS_ZERO_BASED;

	if (flags & BNXT_RE_MR_NEW_KEY) {
		req.key_or_pd = cpu_to_le32(to_bnxt_re_pd(ibpd)->id);
		err = bnxt_re_create(dev, &mr->hw, BNXT_RE_OP_REGISTER_MR, &req);
	} else {
		err = bnxt_re_mr_register_in_steps(ibpd, mr, &req);
	}
	if (err)
		bnxt_re_mr_free_memory(ibpd, mr);
	return err;
}

/* The adapter has one key for local and remote access. */
static void bnxt_re_mr_set_keys(struct bnxt_re_mr *mr)
{
	mr->ibmr.lkey = mr->hw.id;
	mr->ibmr.rkey = mr->hw.id;
}

static struct ib_mr *bnxt_re_get_dma_mr(struct ib_pd *ibpd, int access)
{
	struct bnxt_re_mr *mr;
	int err;

	mr = kzalloc_obj(*mr);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->hw.key_kind = BNXT_RE_KEY_KERNEL_MR;
	mr->ibmr.type = IB_MR_TYPE_DMA;
	mr->ibmr.page_size = BNXT_RE_PAGE_SIZE;
	mr->ibmr.length = U64_MAX;
	err = bnxt_re_mr_register(ibpd, mr, access);
	if (err) {
		kfree(mr);
		return ERR_PTR(err);
	}

	bnxt_re_mr_set_keys(mr);
	return &mr->ibmr;
}

/* Makes an MR for a user's memory. It takes over @region, even if it fails. */
static struct ib_mr *bnxt_re_reg_region(struct ib_pd *ibpd, struct hca_region *region)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct ib_umem *umem = region->umem;
	struct hca_pages pages;
	struct bnxt_re_mr *mr;
	int err;

	mr = kzalloc_obj(*mr);
	if (!mr) {
		err = -ENOMEM;
		goto err_free_region;
	}

	err = hca_pages_of_umem(&pages, umem, BNXT_RE_MR_PAGE_SIZES, umem->iova);
	if (err)
		goto err_free_region;

	err = bnxt_re_mem_build_table(dev, &mr->mem, &pages, BNXT_RE_LAYOUT_PLAIN);
	if (err)
		goto err_free_region;

	mr->hw.key_kind = BNXT_RE_KEY_USER_MR;
	mr->region = *region;
	mr->ibmr.page_size = BIT(pages.shift);
	mr->ibmr.iova = umem->iova;
	mr->ibmr.length = umem->length;
	err = bnxt_re_mr_register(ibpd, mr, region->access);
	if (err)
		goto err_free_mr;

	bnxt_re_mr_set_keys(mr);
	return &mr->ibmr;

err_free_region:
	hca_region_free(dev->function, region, HCA_RELEASED);
err_free_mr:
	kfree(mr);
	return ERR_PTR(err);
}

static struct ib_mr *bnxt_re_reg_user_mr(struct ib_pd *ibpd, u64 start, u64 length,
					 u64 iova, int access, struct ib_dmah *dmah,
					 struct ib_udata *udata)
{
	struct hca_region region;
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return ERR_PTR(err);

	err = hca_region_pin(&region, ibpd->device, start, length, iova, access, dmah);
	if (err)
		return ERR_PTR(err);

	return bnxt_re_reg_region(ibpd, &region);
}

static struct ib_mr *bnxt_re_reg_dmabuf_mr(struct ib_pd *ibpd, u64 offset, u64 length,
					   u64 iova, int fd, int access,
					   struct ib_dmah *dmah,
					   struct uverbs_attr_bundle *attrs)
{
	struct hca_region region;
	int err;

	err = hca_region_import(&region, ibpd->device, offset, length, iova, fd, access, dmah);
	if (err)
		return ERR_PTR(err);

	return bnxt_re_reg_region(ibpd, &region);
}

/*
 * This registers a new MR before it destroys the old key, so that a failure leaves the
 * old MR as it was. ib_core then deregisters the old one, which has become empty.
 */
static struct ib_mr *bnxt_re_rereg_user_mr(struct ib_mr *ibmr, int flags, u64 start,
					   u64 length, u64 iova, int access,
					   struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibmr->device);
	struct bnxt_re_pd *old_pd = to_bnxt_re_pd(ibmr->pd);
	struct bnxt_re_mr *old = to_bnxt_re_mr(ibmr);
	struct hca_region region;
	struct bnxt_re_mr *new;
	struct ib_mr *result;
	int err;

	guard(mutex)(&old_pd->windows_lock);

	/* Binds bypass the kernel, so any window of the PD may be bound to this MR. */
	if (old->region.access & IB_ACCESS_MW_BIND && old_pd->windows)
		return ERR_PTR(-EBUSY);

	err = ib_no_udata_io(udata);
	if (err)
		return ERR_PTR(err);

	err = hca_region_derive(&region, &old->region, flags, start, length, iova, access);
	if (err)
		return ERR_PTR(err);

	result = bnxt_re_reg_region(ibpd, &region);
	if (IS_ERR(result))
		return result;
	new = to_bnxt_re_mr(result);

	/* If the old key is known to go on working, the verb must not claim to have ended it. */
	err = bnxt_re_object_try_destroy(dev, &old->hw, HCA_CMD_SLEEP);
	if (hca_cmd_refused(err)) {
		bnxt_re_destroy(dev, &new->hw);
		bnxt_re_mr_free_memory(ibpd, new);
		kfree(new);
		return ERR_PTR(err);
	}
	if (err)
		bnxt_re_object_disown(dev, &old->hw, err);

	hca_region_replace(&new->region, &old->region);
	bnxt_re_mr_free_memory(ibmr->pd, old);
	return result;
}

static struct ib_mr *bnxt_re_alloc_mr(struct ib_pd *ibpd, enum ib_mr_type mr_type,
				      u32 max_num_sg)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_mr *mr;
	int err;

	if (mr_type != IB_MR_TYPE_MEM_REG)
		return ERR_PTR(-EOPNOTSUPP);
	if (!max_num_sg || max_num_sg > BNXT_RE_PAGE_ENTRIES)
		return ERR_PTR(-EINVAL);

	mr = kzalloc_obj(*mr);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	/* A page table starts on a page of the adapter's, however short it is. */
	mr->max_pages = max_num_sg;
	err = hca_table_alloc_flat(dev->function, &mr->mem.table, BNXT_RE_PAGE_ENTRIES);
	if (err)
		goto err_free;

	mr->hw.key_kind = BNXT_RE_KEY_KERNEL_MR;
	err = bnxt_re_key_alloc(ibpd, &mr->hw, BNXT_RE_KEY_RENEWABLE);
	if (err)
		goto err_free;

	bnxt_re_mr_set_keys(mr);
	return &mr->ibmr;

err_free:
	/* Only a work request names the table, so the adapter has never heard of it. */
	bnxt_re_mem_free(dev, &mr->mem, HCA_RELEASED);
	kfree(mr);
	return ERR_PTR(err);
}

static int __hca_hot bnxt_re_map_mr_sg(struct ib_mr *ibmr, struct scatterlist *sg, int sg_nents,
				       unsigned int *sg_offset)
{
	struct bnxt_re_mr *mr = to_bnxt_re_mr(ibmr);

	if (unlikely(!mr->max_pages || !(ibmr->page_size & BNXT_RE_MR_PAGE_SIZES)))
		return -EINVAL;

	return hca_table_map_sg(&mr->mem.table, mr->max_pages, BNXT_RE_PTE_VALID, ibmr,
				sg, sg_nents, sg_offset);
}

/*
 * The firmware may refuse to destroy an MR while a window is bound to it. The user can
 * mend that, so the MR stays and nothing goes to the quarantine. When a process ends,
 * ib_core asks again after it has destroyed the windows.
 */
static int bnxt_re_mr_destroy_bindable(struct bnxt_re_dev *dev, struct bnxt_re_mr *mr)
{
	struct bnxt_re_pd *pd = to_bnxt_re_pd(mr->ibmr.pd);
	int err;

	guard(mutex)(&pd->windows_lock);

	err = bnxt_re_object_try_destroy(dev, &mr->hw, HCA_CMD_SLEEP);
	if (hca_cmd_refused(err) && pd->windows)
		return -EBUSY;
	if (err)
		bnxt_re_object_disown(dev, &mr->hw, err);
	return 0;
}

static int bnxt_re_dereg_mr(struct ib_mr *ibmr, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibmr->device);
	struct bnxt_re_mr *mr = to_bnxt_re_mr(ibmr);
	int err;

	/* An MR that has been re-registered is empty. Failing would give it back to the user. */
	if (mr->region.replaced) {
		kfree(mr);
		return 0;
	}

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	if (mr->region.access & IB_ACCESS_MW_BIND) {
		err = bnxt_re_mr_destroy_bindable(dev, mr);
		if (err)
			return err;
	} else {
		bnxt_re_destroy(dev, &mr->hw);
	}

	bnxt_re_mr_free_memory(ibmr->pd, mr);
	kfree(mr);
	return 0;
}

const struct ib_device_ops bnxt_re_mr_ops = {
	.get_dma_mr = bnxt_re_get_dma_mr,
	.reg_user_mr = bnxt_re_reg_user_mr,
	.reg_user_mr_dmabuf = bnxt_re_reg_dmabuf_mr,
	.rereg_user_mr = bnxt_re_rereg_user_mr,
	.alloc_mr = bnxt_re_alloc_mr,
	.map_mr_sg = bnxt_re_map_mr_sg,
	.dereg_mr = bnxt_re_dereg_mr,
};
