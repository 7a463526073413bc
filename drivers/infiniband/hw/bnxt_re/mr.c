// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory regions. */

#include <rdma/ib_umem.h>

#include "verbs.h"

/* The caller has set the key's kind. */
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

	return bnxt_re_create(dev, key, ALLOC_KEY, &req);
}

/* After any error, the key may still be valid. */
int bnxt_re_key_free(struct ib_pd *ibpd, struct bnxt_re_object *key)
{
	int err = bnxt_re_destroy(to_bnxt_re_dev(ibpd->device), key);

	bnxt_re_pd_released(ibpd, err);
	return err;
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
	bool in_use = false;
	int err;

	if (flags & BNXT_RE_MR_NEW_KEY) {
		req.key_or_pd = cpu_to_le32(to_bnxt_re_pd(ibpd)->id);
		err = bnxt_re_create(dev, &mr->hw, REGISTER_MR, &req);
		in_use = hca_cmd_in_doubt(err);
	} else {
		err = bnxt_re_key_alloc(ibpd, &mr->hw, 0);
		if (!err) {
			req.key_or_pd = cpu_to_le32(mr->hw.id);
			err = bnxt_re_cmd(dev, BNXT_RE_OP_REGISTER_MR, &req, NULL);
			if (err)
				bnxt_re_key_free(ibpd, &mr->hw);
			in_use = hca_cmd_in_doubt(err);
		}
	}
	if (err) {
		bnxt_re_pd_released(ibpd, in_use);
		bnxt_re_mem_free(dev, &mr->mem, in_use);
	}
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

/* Takes @umem over, also if it fails. */
static struct ib_mr *bnxt_re_reg_umem(struct ib_pd *ibpd, struct ib_umem *umem,
				      u64 iova, int access)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_mr *mr = kzalloc_obj(*mr);
	struct hca_pages pages;
	int err;

	err = mr ? hca_pages_of_umem(&pages, umem, BNXT_RE_MR_PAGE_SIZES, iova) : -ENOMEM;
	if (err) {
		ib_umem_release(umem);
		return bnxt_re_mr_result(mr, err);
	}

	mr->hw.key_kind = BNXT_RE_KEY_USER_MR;
	mr->mem.umem = umem;
	mr->ibmr.page_size = BIT(pages.shift);
	mr->ibmr.iova = iova;
	mr->ibmr.length = umem->length;
	err = bnxt_re_mem_list(dev, &mr->mem, &pages, BNXT_RE_LAYOUT_PLAIN) ?:
	      bnxt_re_mr_register(ibpd, mr, access);
	return bnxt_re_mr_result(mr, err);
}

static int bnxt_re_check_user_mr(u64 length, struct ib_dmah *dmah)
{
	if (dmah)
		return -EOPNOTSUPP;
	return length && length <= BNXT_RE_MAX_MR_SIZE ? 0 : -EINVAL;
}

static struct ib_mr *bnxt_re_reg_user_mr(struct ib_pd *ibpd, u64 start, u64 length,
					 u64 iova, int access, struct ib_dmah *dmah,
					 struct ib_udata *udata)
{
	int err = bnxt_re_check_user_mr(length, dmah);
	struct ib_umem *umem;

	if (err)
		return ERR_PTR(err);

	umem = ib_umem_get_va(ibpd->device, start, length, access);
	return IS_ERR(umem) ? ERR_CAST(umem) : bnxt_re_reg_umem(ibpd, umem, iova, access);
}

static struct ib_mr *bnxt_re_reg_dmabuf_mr(struct ib_pd *ibpd, u64 offset, u64 length,
					   u64 iova, int fd, int access,
					   struct ib_dmah *dmah,
					   struct uverbs_attr_bundle *attrs)
{
	int err = bnxt_re_check_user_mr(length, dmah);
	struct ib_umem_dmabuf *dmabuf;

	if (err)
		return ERR_PTR(err);

	dmabuf = ib_umem_dmabuf_get_pinned(ibpd->device, offset, length, fd, access);
	if (IS_ERR(dmabuf))
		return ERR_CAST(dmabuf);
	return bnxt_re_reg_umem(ibpd, &dmabuf->umem, iova, access);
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
	err = hca_table_alloc_flat(&dev->health, &mr->mem.table, BNXT_RE_PAGE_ENTRIES) ?:
	      bnxt_re_key_alloc(ibpd, &mr->hw, BNXT_RE_KEY_RENEWABLE);
	if (err)
		bnxt_re_mem_free(dev, &mr->mem, false);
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

static int bnxt_re_dereg_mr(struct ib_mr *ibmr, struct ib_udata *udata)
{
	struct bnxt_re_mr *mr = to_bnxt_re_mr(ibmr);

	bnxt_re_mem_free(to_bnxt_re_dev(ibmr->device), &mr->mem,
			 bnxt_re_key_free(ibmr->pd, &mr->hw));
	kfree(mr);
	return 0;
}

const struct ib_device_ops bnxt_re_mr_ops = {
	.get_dma_mr = bnxt_re_get_dma_mr,
	.reg_user_mr = bnxt_re_reg_user_mr,
	.reg_user_mr_dmabuf = bnxt_re_reg_dmabuf_mr,
	.alloc_mr = bnxt_re_alloc_mr,
	.map_mr_sg = bnxt_re_map_mr_sg,
	.dereg_mr = bnxt_re_dereg_mr,
};
