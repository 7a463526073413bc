// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* User contexts, and the pages that they map. */

#include <linux/mm.h>

#include "verbs.h"

static struct bnxt_re_map *to_bnxt_re_map(struct rdma_user_mmap_entry *entry)
{
	return container_of(entry, struct bnxt_re_map, entry);
}

static int bnxt_re_map_back(struct bnxt_re_dev *dev, struct bnxt_re_map *map,
			    void *memory)
{
	int page;

	switch (map->kind) {
	case BNXT_RE_MAP_SHARED:
	case BNXT_RE_MAP_READ_ONLY:
		if (memory) {
			map->page = virt_to_page(memory);
			get_page(map->page);
		} else {
			map->page = alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);
		}
		return map->page ? 0 : -ENOMEM;
	case BNXT_RE_MAP_FIFO:
		map->addr = pci_resource_start(dev->en->pdev, BNXT_RE_BAR_REGS) +
			    dev->pacing.format.grc_reg_offset;
		return 0;
	default:
		page = bnxt_re_db_page_alloc(dev, &map->addr);
		if (page < 0)
			return page;
		map->db_page = page;
		return 0;
	}
}

static void bnxt_re_map_free(struct bnxt_re_dev *dev, struct bnxt_re_map *map)
{
	if (map->page)
		put_page(map->page);
	if (map->db_page)
		bnxt_re_db_page_free(dev, map->db_page);
	kfree(map);
}

/**
 * bnxt_re_map_new() - offer a page for mmap()
 * @uctx: to whom
 * @kind: of page; the shared one is at offset 0
 * @memory: a page of memory to offer in place of a new one, or NULL
 *
 * Return: the map, or an error pointer.
 */
struct bnxt_re_map *bnxt_re_map_new(struct bnxt_re_ucontext *uctx,
				    enum bnxt_re_map_kind kind, void *memory)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(uctx->ibuctx.device);
	bool first = kind == BNXT_RE_MAP_SHARED;
	struct bnxt_re_map *map;
	int err;

	map = kzalloc_obj(*map, GFP_KERNEL_ACCOUNT);
	if (!map)
		return ERR_PTR(-ENOMEM);

	map->kind = kind;
	err = bnxt_re_map_back(dev, map, memory) ?:
	      rdma_user_mmap_entry_insert_range(&uctx->ibuctx, &map->entry, PAGE_SIZE,
						first ? 0 : 1, first ? 0 : U32_MAX);
	if (err) {
		bnxt_re_map_free(dev, map);
		return ERR_PTR(err);
	}
	return map;
}

/* A doorbell page is not reused until its last mapping has gone. */
void bnxt_re_map_remove(struct bnxt_re_map *map)
{
	if (map)
		rdma_user_mmap_entry_remove(&map->entry);
}

static void bnxt_re_mmap_free(struct rdma_user_mmap_entry *entry)
{
	bnxt_re_map_free(to_bnxt_re_dev(entry->ucontext->device), to_bnxt_re_map(entry));
}

static int bnxt_re_mmap_page(struct bnxt_re_map *map, struct vm_area_struct *vma)
{
	pgprot_t prot = pgprot_noncached(vma->vm_page_prot);

	switch (map->kind) {
	case BNXT_RE_MAP_READ_ONLY:
		if (vma->vm_flags & VM_WRITE)
			return -EPERM;
		vm_flags_clear(vma, VM_MAYWRITE);
		fallthrough;
	case BNXT_RE_MAP_SHARED:
		return vm_insert_page(vma, vma->vm_start, map->page);
	case BNXT_RE_MAP_FIFO:
		/* The provider asks for write access alone, and only reads. */
		vm_flags_clear(vma, VM_WRITE | VM_MAYWRITE);
		vm_flags_set(vma, VM_READ);
		prot = pgprot_noncached(vm_get_page_prot(vma->vm_flags));
		break;
	case BNXT_RE_MAP_PUSH:
		prot = pgprot_writecombine(vma->vm_page_prot);
		break;
	case BNXT_RE_MAP_DOORBELL:
		break;
	}
	return rdma_user_mmap_io(map->entry.ucontext, vma, PHYS_PFN(map->addr),
				 PAGE_SIZE, prot, &map->entry);
}

static int bnxt_re_mmap(struct ib_ucontext *ibuctx, struct vm_area_struct *vma)
{
	struct rdma_user_mmap_entry *entry = rdma_user_mmap_entry_get(ibuctx, vma);
	int err;

	if (!entry)
		return -EINVAL;

	err = bnxt_re_mmap_page(to_bnxt_re_map(entry), vma);
	rdma_user_mmap_entry_put(entry);
	return err;
}

/*
 * The number of the caller's doorbell page, or an errno. A context takes one
 * only when it needs it, so that merely opening the device always works.
 */
int bnxt_re_user_db_page(struct bnxt_re_ucontext *uctx)
{
	if (!uctx)
		return 0;

	guard(mutex)(&uctx->lock);

	if (!uctx->doorbells) {
		struct bnxt_re_map *map = bnxt_re_map_new(uctx, BNXT_RE_MAP_DOORBELL, NULL);

		if (IS_ERR(map))
			return PTR_ERR(map);
		uctx->doorbells = map;
	}
	return uctx->doorbells->db_page;
}

/* The size of a ring that needs @entries. Older providers round it up. */
u32 bnxt_re_ring_entries(struct bnxt_re_ucontext *uctx, u32 entries, u32 most)
{
	if (!uctx || uctx->any_depth)
		return entries;
	return min_t(u32, roundup_pow_of_two(entries), most);
}

static u64 bnxt_re_context_features(struct bnxt_re_dev *dev, u64 asked)
{
	u64 features = BNXT_RE_UCNTX_CMASK_HAVE_CCTX | BNXT_RE_UCNTX_CMASK_TOGGLE_MEM_UOBJ_SUPPORT;

	if (asked & BNXT_RE_COMP_MASK_REQ_UCNTX_POW2_SUPPORT)
		features |= BNXT_RE_UCNTX_CMASK_POW2_DISABLED;
	if (asked & BNXT_RE_COMP_MASK_REQ_UCNTX_VAR_WQE_SUPPORT)
		features |= BNXT_RE_UCNTX_CMASK_HAVE_MODE;
	if (dev->limits.push)
		features |= BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED;
	if (dev->pacing.page)
		features |= BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED;
	if (dev->limits.msn_table)
		features |= BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED;
	if (dev->limits.max_rate)
		features |= BNXT_RE_UCNTX_CMASK_QP_RATE_LIMIT_ENABLED;
	return features;
}

static int bnxt_re_alloc_ucontext(struct ib_ucontext *ibuctx, struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(ibuctx);
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibuctx->device);
	struct bnxt_re_uctx_resp resp = {
		.dev_id = dev->en->pdev->devfn,
		.max_qp = dev->limits.qps,
		.pg_size = PAGE_SIZE,
		.cqe_sz = sizeof(struct bnxt_re_cqe),
		.max_cqd = dev->limits.cq_depth,
		.chip_id0 = dev->en->chip,
	};
	struct bnxt_re_uctx_req req = {};
	int err;

	/* The request offers features; the response says which ones are taken. */
	err = udata->inlen ? ib_copy_validate_udata_in(udata, req, comp_mask) : 0;
	if (err)
		return err;

	resp.comp_mask = bnxt_re_context_features(dev, req.comp_mask);
	uctx->any_depth = resp.comp_mask & BNXT_RE_UCNTX_CMASK_POW2_DISABLED;
	uctx->variable_wqes = resp.comp_mask & BNXT_RE_UCNTX_CMASK_HAVE_MODE &&
			      dev->gen == BNXT_RE_P7;
	if (uctx->variable_wqes)
		resp.mode = BNXT_QPLIB_WQE_MODE_VARIABLE;
	mutex_init(&uctx->lock);

	err = ib_respond_udata(udata, resp);
	if (err)
		return err;

	uctx->shared = bnxt_re_map_new(uctx, BNXT_RE_MAP_SHARED, NULL);
	return PTR_ERR_OR_ZERO(uctx->shared);
}

static void bnxt_re_dealloc_ucontext(struct ib_ucontext *ibuctx)
{
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(ibuctx);

	bnxt_re_map_remove(uctx->doorbells);
	bnxt_re_map_remove(uctx->shared);
}

const struct ib_device_ops bnxt_re_context_ops = {
	.alloc_ucontext = bnxt_re_alloc_ucontext,
	.dealloc_ucontext = bnxt_re_dealloc_ucontext,
	.disassociate_ucontext = hca_disassociate_ucontext,
	.mmap = bnxt_re_mmap,
	.mmap_free = bnxt_re_mmap_free,
	INIT_RDMA_OBJ_SIZE(ib_ucontext, bnxt_re_ucontext, ibuctx),
};
