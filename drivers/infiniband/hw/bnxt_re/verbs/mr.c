// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory regions. */

#include "verbs.h"

/* The caller has set the key's kind. If this fails, the PD has been told of any hold. */
int bnxt_re_key_alloc(struct ib_pd *ibpd, struct bnxt_re_object *key, u8 flags)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_cmd_alloc_key req = {
		/* A user can see it in a completion, so it is no pointer. */
		.handle = cpu_to_le64(atomic_long_inc_return(&dev->handles)),
		.kind = key->key_kind,
		.flags = flags,
		.pd = cpu_to_le32(to_bnxt_re_pd(ibpd)->id),
	};
	int err;

	err = bnxt_re_create(dev, key, ALLOC_KEY, &req);
	if (err)
		bnxt_re_pd_hold(ibpd, key->hold);
	return err;
}

/* The key's hold then says whether it may still be valid. */
void bnxt_re_key_free(struct ib_pd *ibpd, struct bnxt_re_object *key)
{
	bnxt_re_destroy(to_bnxt_re_dev(ibpd->device), key);
	bnxt_re_pd_hold(ibpd, key->hold);
}

static u16 bnxt_re_mr_flags(struct bnxt_re_dev *dev, struct bnxt_re_mr *mr, int access)
{
	u16 flags = 0;

	if (dev->limits.caps & BNXT_RE_CAP_ONE_STEP_MR && mr->ibmr.type != IB_MR_TYPE_DMA)
		flags |= BNXT_RE_MR_NEW_KEY;
	if (access & IB_ACCESS_RELAXED_ORDERING &&
	    dev->limits.caps2 & BNXT_RE_CAP2_RELAXED_ORDER &&
	    pcie_relaxed_ordering_enabled(dev->en->pdev))
		flags |= BNXT_RE_MR_RELAXED_ORDER;
	return flags;
}

/* Frees all that @mr holds, but for its key. */
static void bnxt_re_mr_release(struct ib_pd *ibpd, struct bnxt_re_mr *mr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	hca_hold_t hold = mr->hw.hold;

	bnxt_re_pd_hold(ibpd, hold);
	bnxt_re_mem_free(dev, &mr->mem, hold);
	hca_region_free(dev->function, &mr->region, hold);
}

static int bnxt_re_mr_register_in_steps(struct ib_pd *ibpd, struct bnxt_re_mr *mr,
					struct bnxt_re_cmd_register_mr *req)
{
	int err = bnxt_re_key_alloc(ibpd, &mr->hw, 0);

	if (err)
		return err;

	req->key_or_pd = cpu_to_le32(mr->hw.id);
	err = bnxt_re_cmd(to_bnxt_re_dev(ibpd->device), BNXT_RE_OP_REGISTER_MR, req, NULL);
	if (!err)
		return 0;

	/* A registration that is still to run would read the page table. */
	bnxt_re_key_free(ibpd, &mr->hw);
	mr->hw.hold |= hca_hold_after_run(err);
	return err;
}

/* Gives keys to what @mr describes. If that fails, its memory is freed. */
int bnxt_re_mr_register(struct ib_pd *ibpd, struct bnxt_re_mr *mr, int access)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	u16 flags = bnxt_re_mr_flags(dev, mr, access);
	struct bnxt_re_cmd_register_mr req = {
		.hdr.flags = cpu_to_le16(flags),
		.geometry = FIELD_PREP(BNXT_RE_MR_LEVELS, mr->mem.table.levels) |
			    FIELD_PREP(BNXT_RE_MR_PAGE_SHIFT, ilog2(mr->ibmr.page_size)),
		.access = bnxt_re_access(access) |
			  (access & IB_ZERO_BASED ? BNXT_RE_ACCESS_ZERO_BASED : 0),
		.table_page_shift = cpu_to_le16(BNXT_RE_PAGE_SHIFT),
		.table = cpu_to_le64(mr->mem.root),
		.iova = cpu_to_le64(mr->ibmr.iova),
		.length = cpu_to_le64(mr->ibmr.length),
	};
	int err;

	if (flags & BNXT_RE_MR_NEW_KEY) {
		req.key_or_pd = cpu_to_le32(to_bnxt_re_pd(ibpd)->id);
		err = bnxt_re_create(dev, &mr->hw, REGISTER_MR, &req);
	} else {
		err = bnxt_re_mr_register_in_steps(ibpd, mr, &req);
	}
	if (err)
		bnxt_re_mr_release(ibpd, mr);
	return err;
}

/* Ends every way of making an MR. */
static struct ib_mr *bnxt_re_mr_result(struct bnxt_re_mr *mr, int err)
{
	if (err) {
		kfree(mr);
		return ERR_PTR(err);
	}
	mr->ibmr.lkey = mr->hw.id;
	mr->ibmr.rkey = mr->hw.id;
	return &mr->ibmr;
}

static struct ib_mr *bnxt_re_get_dma_mr(struct ib_pd *ibpd, int access)
{
	struct bnxt_re_mr *mr = kzalloc_obj(*mr);

	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->hw.key_kind = BNXT_RE_KEY_KERNEL_MR;
	mr->ibmr.type = IB_MR_TYPE_DMA;
	mr->ibmr.page_size = BNXT_RE_PAGE_SIZE;
	mr->ibmr.length = U64_MAX;
	return bnxt_re_mr_result(mr, bnxt_re_mr_register(ibpd, mr, access));
}

/* Takes @region over, also if it fails. */
static struct ib_mr *bnxt_re_reg_region(struct ib_pd *ibpd, struct hca_region *region)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_mr *mr = kzalloc_obj(*mr);
	struct ib_umem *umem = region->umem;
	struct hca_pages pages;
	int err = -ENOMEM;

	if (mr)
		err = hca_pages_of_umem(&pages, umem, BNXT_RE_MR_PAGE_SIZES, umem->iova) ?:
		      bnxt_re_mem_list(dev, &mr->mem, &pages, BNXT_RE_LAYOUT_PLAIN);
	if (err) {
		hca_region_free(dev->function, region, HCA_RELEASED);
		return bnxt_re_mr_result(mr, err);
	}

	mr->hw.key_kind = BNXT_RE_KEY_USER_MR;
	mr->region = *region;
	mr->ibmr.page_size = BIT(pages.shift);
	mr->ibmr.iova = umem->iova;
	mr->ibmr.length = umem->length;
	return bnxt_re_mr_result(mr, bnxt_re_mr_register(ibpd, mr, region->access));
}

static struct ib_mr *bnxt_re_reg_user_mr(struct ib_pd *ibpd, u64 start, u64 length,
					 u64 iova, int access, struct ib_dmah *dmah,
					 struct ib_udata *udata)
{
	struct hca_region region;
	int err = ib_no_udata_io(udata) ?:
		  hca_region_pin(&region, ibpd->device, start, length, iova, access, dmah);

	return err ? ERR_PTR(err) : bnxt_re_reg_region(ibpd, &region);
}

static struct ib_mr *bnxt_re_reg_dmabuf_mr(struct ib_pd *ibpd, u64 offset, u64 length,
					   u64 iova, int fd, int access,
					   struct ib_dmah *dmah,
					   struct uverbs_attr_bundle *attrs)
{
	struct hca_region region;
	int err = hca_region_import(&region, ibpd->device, offset, length, iova, fd,
				    access, dmah);

	return err ? ERR_PTR(err) : bnxt_re_reg_region(ibpd, &region);
}

static struct ib_mr *bnxt_re_rereg_user_mr(struct ib_mr *ibmr, int flags, u64 start,
					   u64 length, u64 iova, int access,
					   struct ib_pd *ibpd, struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibmr->device);
	struct bnxt_re_mr *old = to_bnxt_re_mr(ibmr), *new;
	struct bnxt_re_pd *old_pd = to_bnxt_re_pd(ibmr->pd);
	struct hca_region region;
	struct ib_mr *result;
	int err;

	guard(mutex)(&old_pd->windows_lock);

	/* Binds bypass the kernel, so any window may be bound to this MR. */
	if (old->region.access & IB_ACCESS_MW_BIND && old_pd->windows)
		return ERR_PTR(-EBUSY);

	err = ib_no_udata_io(udata) ?:
	      hca_region_derive(&region, &old->region, flags, start, length, iova, access);
	result = err ? ERR_PTR(err) : bnxt_re_reg_region(ibpd, &region);
	if (IS_ERR(result))
		return result;
	new = to_bnxt_re_mr(result);

	/* While the old key is known to work, its rights have not been taken away. */
	err = bnxt_re_object_try_destroy(dev, &old->hw, HCA_CMD_SLEEP);
	if (hca_cmd_refused(err)) {
		bnxt_re_destroy(dev, &new->hw);
		bnxt_re_mr_release(ibpd, new);
		return bnxt_re_mr_result(new, err);
	}
	if (err)
		bnxt_re_object_disown(dev, &old->hw, err);

	hca_region_replace(&new->region, &old->region);
	bnxt_re_mr_release(ibmr->pd, old);
	return result;
}

static struct ib_mr *bnxt_re_alloc_mr(struct ib_pd *ibpd, enum ib_mr_type type,
				      u32 max_pages)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_mr *mr;
	int err;

	if (type != IB_MR_TYPE_MEM_REG)
		return ERR_PTR(-EOPNOTSUPP);
	if (!max_pages || max_pages > BNXT_RE_PAGE_ENTRIES)
		return ERR_PTR(-EINVAL);

	mr = kzalloc_obj(*mr);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->hw.key_kind = BNXT_RE_KEY_KERNEL_MR;
	mr->max_pages = max_pages;
	/* A table starts on a page of the adapter's, however short it is. */
	err = hca_table_alloc_flat(dev->function, &mr->mem.table, BNXT_RE_PAGE_ENTRIES) ?:
	      bnxt_re_key_alloc(ibpd, &mr->hw, BNXT_RE_KEY_RENEWABLE);
	if (err)
		bnxt_re_mem_free(dev, &mr->mem, HCA_RELEASED);
	return bnxt_re_mr_result(mr, err);
}

static int bnxt_re_map_mr_sg(struct ib_mr *ibmr, struct scatterlist *sg, int nents,
			     unsigned int *sg_offset)
{
	struct bnxt_re_mr *mr = to_bnxt_re_mr(ibmr);

	if (unlikely(!mr->max_pages || !(ibmr->page_size & BNXT_RE_MR_PAGE_SIZES)))
		return -EINVAL;

	return hca_table_map_sg(&mr->mem.table, mr->max_pages, BNXT_RE_PTE_VALID, ibmr,
				sg, nents, sg_offset);
}

/*
 * The firmware may keep an MR for a window that is bound to it. The user can
 * mend that, so the MR stays and nothing goes to quarantine. When a process
 * ends, ib_core asks again after it has destroyed the windows.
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

	/* This must not fail: ib_core would give the empty shell back to the user. */
	if (mr->region.replaced) {
		kfree(mr);
		return 0;
	}

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	if (mr->region.access & IB_ACCESS_MW_BIND)
		err = bnxt_re_mr_destroy_bindable(dev, mr);
	else
		bnxt_re_destroy(dev, &mr->hw);
	if (err)
		return err;

	bnxt_re_mr_release(ibmr->pd, mr);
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
