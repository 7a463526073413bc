// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Registers memory regions: the DMA MR, user and dma-buf MRs, and MRs for fast
 * registration.
 */

#include <libhca/hot.h>

#include "adapter/cmd.h"
#include "verbs/mr.h"
#include "verbs/pd.h"

/* A key is an MR's number, above a byte that its consumer may change. */
#define ERDMA_KEY_TAG		GENMASK(7, 0)
#define ERDMA_KEY_INDEX		GENMASK(31, 8)

#define ERDMA_PAGES_PER_HOST_PAGE	(PAGE_SIZE / ERDMA_PAGE_SIZE)

static const struct hca_table_format erdma_deep_table = {
	.shift = PAGE_SHIFT,
	.max_levels = 3,
};

/* Commands have the two parts of a key in the opposite order. */
static u32 erdma_mr_id(u32 key)
{
	return FIELD_PREP(ERDMA_MR_INDEX, FIELD_GET(ERDMA_KEY_INDEX, key)) |
	       FIELD_PREP(ERDMA_MR_TAG, FIELD_GET(ERDMA_KEY_TAG, key));
}

/* Frees the MR's number and memory, or leaves them in quarantine. @mr itself stays. */
static void erdma_mr_release(struct ib_pd *pd, struct erdma_mr *mr, hca_hold_t hold)
{
	struct erdma_dev *dev = to_erdma_dev(pd->device);

	erdma_pd_hold(pd, hold);
	if (mr->ibmr.lkey)
		hca_id_free(&dev->mrns, FIELD_GET(ERDMA_KEY_INDEX, mr->ibmr.lkey),
			    hold);
	hca_table_free(dev->function, &mr->table, hold);
	hca_region_free(dev->function, &mr->region, hold);
}

/* Gives the MR a key, completes @req and sends it. */
static int erdma_mr_hw_create(struct ib_pd *pd, struct erdma_mr *mr, u32 kind,
			      int access, struct erdma_req_reg_mr *req)
{
	struct erdma_dev *dev = to_erdma_dev(pd->device);
	int index;

	/* The caller has set the remote key if it needs that one. */
	if (mr->ibmr.rkey)
		index = hca_id_alloc_at(&dev->mrns, FIELD_GET(ERDMA_KEY_INDEX, mr->ibmr.rkey));
	else
		index = hca_id_alloc(&dev->mrns, GFP_KERNEL);
	if (index < 0)
		return index;

	mr->ibmr.lkey = FIELD_PREP(ERDMA_KEY_INDEX, index);
	mr->ibmr.rkey = mr->ibmr.lkey;
	req->id |= cpu_to_le32(erdma_mr_id(mr->ibmr.lkey));
	req->owner = cpu_to_le32(erdma_access(access) |
				 FIELD_PREP(ERDMA_MR_KIND, kind) |
				 FIELD_PREP(ERDMA_MR_PDN, to_erdma_pd(pd)->pdn));
	return erdma_cmd(dev, ERDMA_CMD_REG_MR, req, NULL);
}

/* Frees an MR whose creation has failed with @err. */
static void erdma_mr_free_failed(struct ib_pd *pd, struct erdma_mr *mr, int err)
{
	erdma_mr_release(pd, mr, hca_hold_after_create(err));
	kfree(mr);
}

static struct ib_mr *erdma_get_dma_mr(struct ib_pd *pd, int access)
{
	/* An MR without pages has all ones in the field for the page size. */
	struct erdma_req_reg_mr req = { .layout = cpu_to_le32(ERDMA_MR_PAGE_SHIFT) };
	struct erdma_mr *mr;
	int err;

	mr = kzalloc_obj(*mr);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	err = erdma_mr_hw_create(pd, mr, ERDMA_MR_KIND_DMA, access, &req);
	if (err) {
		erdma_mr_free_failed(pd, mr, err);
		return ERR_PTR(err);
	}
	return &mr->ibmr;
}

/*
 * Returns the page sizes that an MR of this length may use. A length above 32
 * bits needs a table of two levels or more, so the pages of such an MR must be
 * too many for one node.
 */
static unsigned long erdma_mr_page_sizes(u64 length)
{
	u64 largest = (length - 1) / (PAGE_SIZE / sizeof(__le64));

	if (length <= U32_MAX)
		return ERDMA_MR_PAGE_SIZES;
	return ERDMA_MR_PAGE_SIZES & GENMASK(ilog2(largest), 0);
}

/* Puts a user MR's pages into @req, through a page table if they do not fit. */
static int erdma_mr_describe(struct erdma_dev *dev, struct erdma_mr *mr,
			     struct erdma_req_reg_mr *req)
{
	u64 iova = mr->ibmr.iova, length = mr->ibmr.length;
	struct hca_pages pages;
	int err;

	err = hca_pages_of_umem(&pages, mr->region.umem, erdma_mr_page_sizes(length), iova);
	if (err)
		return err;

	req->id = cpu_to_le32(ERDMA_MR_VALID);
	req->iova = cpu_to_le64(iova);
	req->length = cpu_to_le32(lower_32_bits(length));
	req->layout = cpu_to_le32(FIELD_PREP(ERDMA_MR_PAGES, pages.count) |
				  FIELD_PREP(ERDMA_MR_PAGE_SHIFT, pages.shift));
	if (pages.count <= ERDMA_DIRECT_PAGES) {
		hca_pages_fill(&pages, req->pages, ERDMA_DIRECT_PAGES, 0);
		return 0;
	}

	if (dev->caps.flags & ERDMA_CAP_DEEP_TABLES)
		err = hca_table_build(dev->function, &mr->table, &pages,
				      &erdma_deep_table);
	else if (pages.count <= FIELD_MAX(ERDMA_MR_PAGES))
		err = hca_table_build_flat(dev->function, &mr->table, &pages);
	else
		err = -EINVAL;
	if (err)
		return err;

	req->table = cpu_to_le64(mr->table.root.dma);
	req->layout |= le32_encode_bits(mr->table.levels, ERDMA_MR_LEVELS);
	if (mr->table.levels > 1) {
		req->id |= cpu_to_le32(ERDMA_MR_WIDE);
		req->layout |= le32_encode_bits(PAGE_SHIFT - ERDMA_PAGE_SHIFT,
						ERDMA_MR_NODE_ORDER);
		req->length_high = cpu_to_le32(upper_32_bits(length));
		req->pages_high = cpu_to_le32(mr->table.count /
					      (FIELD_MAX(ERDMA_MR_PAGES) + 1));
	}
	return 0;
}

/*
 * iWARP writes the response to an RDMA read as it does the data of a peer's RDMA
 * write, so the MR that takes it needs remote write. A program that sees a RoCE
 * port asks only for local write, and the driver never sees its reads.
 */
static int erdma_user_access(const struct erdma_dev *dev, int access)
{
	if (dev->compat_mode && access & IB_ACCESS_LOCAL_WRITE)
		return access | IB_ACCESS_REMOTE_WRITE;
	return access;
}

/* Creates an MR that owns @region, with @key unless that is 0. A failure frees @region. */
static struct ib_mr *erdma_reg_region(struct ib_pd *pd, struct hca_region *region, u32 key)
{
	struct erdma_dev *dev = to_erdma_dev(pd->device);
	struct erdma_req_reg_mr req = {};
	struct erdma_mr *mr;
	int err;

	mr = kzalloc_obj(*mr);
	if (!mr) {
		hca_region_free(dev->function, region, HCA_RELEASED);
		return ERR_PTR(-ENOMEM);
	}

	mr->region = *region;
	mr->ibmr.rkey = key;
	mr->ibmr.iova = region->umem->iova;
	mr->ibmr.length = region->umem->length;
	err = erdma_mr_describe(dev, mr, &req);
	if (err)
		goto err_free_mr;

	err = erdma_mr_hw_create(pd, mr, ERDMA_MR_KIND_USER,
				 erdma_user_access(dev, region->access), &req);
	if (err)
		goto err_free_mr;
	return &mr->ibmr;

err_free_mr:
	erdma_mr_free_failed(pd, mr, err);
	return ERR_PTR(err);
}

static struct ib_mr *erdma_reg_user_mr(struct ib_pd *pd, u64 start, u64 length,
				       u64 iova, int access, struct ib_dmah *dmah,
				       struct ib_udata *udata)
{
	struct hca_region region;
	int err;

	err = hca_region_pin(&region, pd->device, start, length, iova, access, dmah);
	if (err)
		return ERR_PTR(err);

	return erdma_reg_region(pd, &region, 0);
}

static struct ib_mr *erdma_reg_dmabuf_mr(struct ib_pd *pd, u64 offset, u64 length,
					 u64 iova, int fd, int access,
					 struct ib_dmah *dmah,
					 struct uverbs_attr_bundle *attrs)
{
	struct hca_region region;
	int err;

	err = hca_region_import(&region, pd->device, offset, length, iova, fd,
				access, dmah);
	if (err)
		return ERR_PTR(err);

	return erdma_reg_region(pd, &region, 0);
}

static int erdma_mr_hw_destroy(struct ib_pd *pd, struct ib_mr *ibmr)
{
	return erdma_cmd_word(to_erdma_dev(pd->device), ERDMA_CMD_DEREG_MR,
			      erdma_mr_id(ibmr->lkey), NULL);
}

/* Destroys an MR in the adapter, and frees all but @ibmr itself. */
static void erdma_mr_destroy(struct ib_pd *pd, struct ib_mr *ibmr)
{
	int err;

	err = erdma_mr_hw_destroy(pd, ibmr);
	erdma_mr_release(pd, to_erdma_mr(ibmr), hca_hold_after_destroy(err));
}

/*
 * The adapter cannot change an MR, so a new one is registered for @region and
 * @old is destroyed, which leaves it empty. After a failure @old is as it was.
 */
static struct ib_mr *erdma_mr_replace(struct ib_pd *old_pd, struct erdma_mr *old,
				      struct ib_pd *pd, struct hca_region *region, u32 key)
{
	struct ib_mr *new;
	int err;

	new = erdma_reg_region(pd, region, key);
	if (IS_ERR(new))
		return new;

	/*
	 * If the firmware refuses, the old key keeps all its rights, so the
	 * verb must fail.
	 */
	err = erdma_mr_hw_destroy(old_pd, &old->ibmr);
	if (hca_cmd_refused(err)) {
		erdma_mr_destroy(pd, new);
		kfree(to_erdma_mr(new));
		return ERR_PTR(err);
	}

	hca_region_replace(&to_erdma_mr(new)->region, &old->region);
	erdma_mr_release(old_pd, old, hca_hold_after_destroy(err));
	return new;
}

/* Returns an MR like @interim that has @key, or else @interim, which still works. */
static struct ib_mr *erdma_mr_regain_key(struct ib_pd *pd, struct erdma_mr *interim, u32 key)
{
	struct hca_region region;
	struct ib_mr *new;
	int err;

	err = hca_region_derive(&region, &interim->region, 0, 0, 0, 0, 0);
	if (err)
		return &interim->ibmr;

	new = erdma_mr_replace(pd, interim, pd, &region, key);
	if (IS_ERR(new))
		return &interim->ibmr;

	kfree(interim);
	return new;
}

/* ib_core then calls erdma_dereg_mr() on what is left of the old MR. */
static struct ib_mr *erdma_rereg_user_mr(struct ib_mr *ibmr, int flags, u64 start,
					 u64 length, u64 iova, int access,
					 struct ib_pd *pd, struct ib_udata *udata)
{
	struct erdma_mr *old = to_erdma_mr(ibmr);
	struct hca_region region;
	struct ib_mr *new;
	int err;

	err = hca_region_derive(&region, &old->region, flags, start, length, iova, access);
	if (err)
		return ERR_PTR(err);

	new = erdma_mr_replace(ibmr->pd, old, pd, &region, 0);
	if (IS_ERR(new) || flags != IB_MR_REREG_ACCESS)
		return new;

	/* A program that changes only the rights seldom tells its peers the key again. */
	return erdma_mr_regain_key(pd, to_erdma_mr(new), ibmr->rkey);
}

/*
 * The command fixes the page size before the consumer has named one, so it is
 * the adapter's smallest. One page of the host's may then take several entries.
 */
static struct ib_mr *erdma_alloc_mr(struct ib_pd *pd, enum ib_mr_type mr_type,
				    u32 max_num_sg)
{
	struct erdma_dev *dev = to_erdma_dev(pd->device);
	struct erdma_req_reg_mr req = {};
	struct erdma_mr *mr;
	int err;

	if (mr_type != IB_MR_TYPE_MEM_REG)
		return ERR_PTR(-EOPNOTSUPP);
	if (!max_num_sg || max_num_sg > ERDMA_MAX_FAST_PAGES / ERDMA_PAGES_PER_HOST_PAGE)
		return ERR_PTR(-EINVAL);

	mr = kzalloc_obj(*mr);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->max_pages = max_num_sg * ERDMA_PAGES_PER_HOST_PAGE;
	err = hca_table_alloc_flat(dev->function, &mr->table, mr->max_pages);
	if (err)
		goto err_free_mr;

	req.table = cpu_to_le64(mr->table.root.dma);
	req.layout = cpu_to_le32(FIELD_PREP(ERDMA_MR_PAGES, mr->max_pages) |
				 FIELD_PREP(ERDMA_MR_LEVELS, 1) |
				 FIELD_PREP(ERDMA_MR_PAGE_SHIFT, ERDMA_PAGE_SHIFT));
	err = erdma_mr_hw_create(pd, mr, ERDMA_MR_KIND_FAST,
				 IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_READ |
				 IB_ACCESS_REMOTE_WRITE, &req);
	if (err)
		goto err_free_mr;
	return &mr->ibmr;

err_free_mr:
	erdma_mr_free_failed(pd, mr, err);
	return ERR_PTR(err);
}

static int __hca_hot erdma_map_mr_sg(struct ib_mr *ibmr, struct scatterlist *sg, int sg_nents,
				     unsigned int *sg_offset)
{
	struct erdma_mr *mr = to_erdma_mr(ibmr);

	if (unlikely(!mr->max_pages || ibmr->page_size < ERDMA_PAGE_SIZE))
		return -EINVAL;

	ibmr->page_size = ERDMA_PAGE_SIZE;
	return hca_table_map_sg(&mr->table, mr->max_pages, 0, ibmr, sg, sg_nents, sg_offset);
}

/*
 * This cannot fail. If the firmware does not confirm that the MR is gone, its
 * pages stay pinned until the adapter is fenced, and its key is not used again.
 */
static int erdma_dereg_mr(struct ib_mr *ibmr, struct ib_udata *udata)
{
	struct erdma_mr *mr = to_erdma_mr(ibmr);

	if (!mr->region.replaced)
		erdma_mr_destroy(ibmr->pd, ibmr);
	kfree(mr);
	return 0;
}

const struct ib_device_ops erdma_mr_ops = {
	.alloc_mr = erdma_alloc_mr,
	.dereg_mr = erdma_dereg_mr,
	.get_dma_mr = erdma_get_dma_mr,
	.map_mr_sg = erdma_map_mr_sg,
	.reg_user_mr = erdma_reg_user_mr,
	.reg_user_mr_dmabuf = erdma_reg_dmabuf_mr,
	.rereg_user_mr = erdma_rereg_user_mr,
};
