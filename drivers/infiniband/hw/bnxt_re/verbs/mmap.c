// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The pages that user space maps: doorbells, and memory that it shares with the kernel. */

#include <linux/mm.h>

#include "adapter/doorbell.h"
#include "verbs/mmap.h"

static struct bnxt_re_map *to_bnxt_re_map(struct rdma_user_mmap_entry *entry)
{
	return container_of(entry, struct bnxt_re_map, entry);
}

static int bnxt_re_map_get_page(struct bnxt_re_dev *dev, struct bnxt_re_map *map, void *memory)
{
	int db_page;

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
		db_page = bnxt_re_db_page_alloc(dev, &map->addr);
		if (db_page < 0)
			return db_page;
		map->db_page = db_page;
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
 * @ibucontext: the context that may map it
 * @kind: what the page is for
 * @memory: an existing page of memory to offer in place of a new one, or NULL
 *
 * Context: May sleep.
 * Return: The map, or an error pointer.
 */
struct bnxt_re_map *bnxt_re_map_new(struct ib_ucontext *ibucontext,
				    enum bnxt_re_map_kind kind, void *memory)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibucontext->device);
	u32 min_pgoff = 1, max_pgoff = U32_MAX;
	struct bnxt_re_map *map;
	int err;

	map = kzalloc_obj(*map, GFP_KERNEL_ACCOUNT);
	if (!map)
		return ERR_PTR(-ENOMEM);

	map->kind = kind;
	err = bnxt_re_map_get_page(dev, map, memory);
	if (err)
		goto err_free;

	/* The provider maps the shared page at offset 0, without being told. */
	if (kind == BNXT_RE_MAP_SHARED) {
		min_pgoff = 0;
		max_pgoff = 0;
	}
	err = rdma_user_mmap_entry_insert_range(ibucontext, &map->entry, PAGE_SIZE,
						min_pgoff, max_pgoff);
	if (err)
		goto err_free;

	return map;

err_free:
	bnxt_re_map_free(dev, map);
	return ERR_PTR(err);
}

/**
 * bnxt_re_map_remove() - withdraw the offer of a page
 * @map: the map, or NULL
 *
 * The map is freed, and its doorbell page reused, only when its last mapping has gone.
 *
 * Context: May sleep.
 */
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
		/* The provider asks for write access alone, though it only reads. */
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

static int bnxt_re_mmap(struct ib_ucontext *ibucontext, struct vm_area_struct *vma)
{
	struct rdma_user_mmap_entry *entry;
	int err;

	entry = rdma_user_mmap_entry_get(ibucontext, vma);
	if (!entry)
		return -EINVAL;

	err = bnxt_re_mmap_page(to_bnxt_re_map(entry), vma);
	rdma_user_mmap_entry_put(entry);
	return err;
}

const struct ib_device_ops bnxt_re_mmap_ops = {
	.mmap = bnxt_re_mmap,
	.mmap_free = bnxt_re_mmap_free,
};
