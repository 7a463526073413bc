// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates and destroys user contexts, and maps their doorbell pages into the
 * process.
 */

#include <linux/capability.h>
#include <rdma/erdma-abi.h>

#include <libhca/verbs.h>

#include "adapter/cmd.h"
#include "verbs/context.h"

/* A doorbell page that user space may map. */
struct erdma_db_map {
	struct rdma_user_mmap_entry entry;
	unsigned long pfn;
};

/* An adapter without private doorbell pages has one set that all contexts share. */
static int erdma_db_pages_share(struct erdma_dev *dev, u64 offsets[ERDMA_MAPS])
{
	/*
	 * The provider rings at the start of each page that it maps. On a host with
	 * larger pages, those would be other doorbells and the registers.
	 */
	if (PAGE_SIZE != ERDMA_PAGE_SIZE) {
		dev_warn_once(&dev->pdev->dev,
			      "no user verbs: this adapter needs a kernel with 4 KiB pages for them\n");
		return -EOPNOTSUPP;
	}

	/* The shared pages can ring the queues of every other user too. */
	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;

	offsets[ERDMA_MAP_SQ] = ERDMA_DB_SHARED_SQ;
	offsets[ERDMA_MAP_RQ] = ERDMA_DB_SHARED_RQ;
	offsets[ERDMA_MAP_CQ] = ERDMA_DB_SHARED_CQ;
	return 0;
}

/* Gets the context's doorbell pages, and gives their @offsets in the BAR. */
static int erdma_db_pages_alloc(struct erdma_dev *dev, struct erdma_ucontext *uctx,
				u64 offsets[ERDMA_MAPS])
{
	struct erdma_req_db req = { .kinds = cpu_to_le32(ERDMA_DB_ALL_KINDS) };
	struct erdma_reply reply;
	int err;

	if (!(dev->caps.flags & ERDMA_CAP_PRIVATE_DB))
		return erdma_db_pages_share(dev, offsets);

	err = erdma_cmd(dev, ERDMA_CMD_ALLOC_DB, &req, &reply);
	if (err)
		return err;

	uctx->db_pages[ERDMA_MAP_SQ] = FIELD_GET(ERDMA_DB_REPLY_SQ_PAGE, reply.word[0]);
	uctx->db_pages[ERDMA_MAP_RQ] = FIELD_GET(ERDMA_DB_REPLY_RQ_PAGE, reply.word[0]);
	uctx->db_pages[ERDMA_MAP_CQ] = FIELD_GET(ERDMA_DB_REPLY_CQ_PAGE, reply.word[0]);

	/* An RQ is rung on the page that commands quote for CQs, and vice versa. */
	offsets[ERDMA_MAP_SQ] = PFN_PHYS(uctx->db_pages[ERDMA_MAP_SQ]);
	offsets[ERDMA_MAP_RQ] = PFN_PHYS(uctx->db_pages[ERDMA_MAP_CQ]);
	offsets[ERDMA_MAP_CQ] = PFN_PHYS(uctx->db_pages[ERDMA_MAP_RQ]);
	return 0;
}

/* Creates the mmap entry for the doorbell page at @offset in the BAR. */
static int erdma_db_page_insert(struct erdma_dev *dev, struct erdma_ucontext *uctx,
				int kind, u64 offset)
{
	struct erdma_db_map *map;
	int err;

	/* The first page holds the registers, and no user may have it. */
	if (!offset || !PAGE_ALIGNED(offset) ||
	    offset >= pci_resource_len(dev->pdev, ERDMA_BAR))
		return -ENXIO;

	map = kzalloc_obj(*map);
	if (!map)
		return -ENOMEM;

	map->pfn = PHYS_PFN(pci_resource_start(dev->pdev, ERDMA_BAR) + offset);
	err = rdma_user_mmap_entry_insert(&uctx->ibucontext, &map->entry, PAGE_SIZE);
	if (err) {
		kfree(map);
		return err;
	}

	uctx->maps[kind] = &map->entry;
	return 0;
}

static void erdma_dealloc_ucontext(struct ib_ucontext *ibucontext)
{
	struct erdma_ucontext *uctx = to_erdma_ucontext(ibucontext);
	struct erdma_dev *dev = to_erdma_dev(ibucontext->device);
	struct erdma_req_db req = {
		.kinds = cpu_to_le32(ERDMA_DB_ALL_KINDS),
		.sq_page = cpu_to_le16(uctx->db_pages[ERDMA_MAP_SQ]),
		.rq_page = cpu_to_le16(uctx->db_pages[ERDMA_MAP_RQ]),
		.cq_page = cpu_to_le16(uctx->db_pages[ERDMA_MAP_CQ]),
	};

	for (int kind = 0; kind < ERDMA_MAPS; kind++)
		rdma_user_mmap_entry_remove(uctx->maps[kind]);
	if (dev->caps.flags & ERDMA_CAP_PRIVATE_DB)
		erdma_cmd(dev, ERDMA_CMD_FREE_DB, &req, NULL);
}

static int erdma_alloc_ucontext(struct ib_ucontext *ibucontext, struct ib_udata *udata)
{
	struct erdma_ucontext *uctx = to_erdma_ucontext(ibucontext);
	struct erdma_dev *dev = to_erdma_dev(ibucontext->device);
	struct erdma_uresp_alloc_ctx resp = { .dev_id = dev->pdev->device };
	u64 offsets[ERDMA_MAPS];
	int err;

	erdma_dbpages_init(&uctx->dbpages, ibucontext->device);
	err = erdma_db_pages_alloc(dev, uctx, offsets);
	if (err)
		return err;

	for (int kind = 0; kind < ERDMA_MAPS; kind++) {
		err = erdma_db_page_insert(dev, uctx, kind, offsets[kind]);
		if (err)
			goto err_free_pages;
	}

	resp.sdb = rdma_user_mmap_get_offset(uctx->maps[ERDMA_MAP_SQ]);
	resp.rdb = rdma_user_mmap_get_offset(uctx->maps[ERDMA_MAP_RQ]);
	resp.cdb = rdma_user_mmap_get_offset(uctx->maps[ERDMA_MAP_CQ]);
	err = ib_respond_udata(udata, resp);
	if (err)
		goto err_free_pages;
	return 0;

err_free_pages:
	erdma_dealloc_ucontext(ibucontext);
	return err;
}

static int erdma_mmap(struct ib_ucontext *ibucontext, struct vm_area_struct *vma)
{
	struct rdma_user_mmap_entry *entry;
	struct erdma_db_map *map;
	int err;

	entry = rdma_user_mmap_entry_get(ibucontext, vma);
	if (!entry)
		return -EINVAL;

	map = container_of(entry, struct erdma_db_map, entry);
	err = rdma_user_mmap_io(ibucontext, vma, map->pfn, PAGE_SIZE,
				pgprot_device(vma->vm_page_prot), entry);
	rdma_user_mmap_entry_put(entry);
	return err;
}

static void erdma_mmap_free(struct rdma_user_mmap_entry *entry)
{
	kfree(container_of(entry, struct erdma_db_map, entry));
}

const struct ib_device_ops erdma_context_ops = {
	.alloc_ucontext = erdma_alloc_ucontext,
	.dealloc_ucontext = erdma_dealloc_ucontext,
	.disassociate_ucontext = hca_disassociate_ucontext,
	.mmap = erdma_mmap,
	.mmap_free = erdma_mmap_free,

	INIT_RDMA_OBJ_SIZE(ib_ucontext, erdma_ucontext, ibucontext),
};
