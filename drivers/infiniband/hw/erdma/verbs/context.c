// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* User contexts with their doorbell pages. */

#include <linux/capability.h>
#include <rdma/erdma-abi.h>
#include <rdma/uverbs_ioctl.h>

#include "verbs.h"

struct erdma_db_map {
	struct rdma_user_mmap_entry entry;
	unsigned long pfn;
};

static int erdma_db_pages_alloc(struct erdma_dev *dev, struct erdma_ucontext *ctx,
				u64 offsets[ERDMA_MAPS])
{
	struct erdma_req_db req = { .kinds = cpu_to_le32(ERDMA_DB_ALL_KINDS) };
	struct erdma_reply reply;
	int err;

	if (!(dev->caps.flags & ERDMA_CAP_PRIVATE_DB)) {
		offsets[ERDMA_MAP_SQ] = ERDMA_DB_SHARED_SQ;
		offsets[ERDMA_MAP_RQ] = ERDMA_DB_SHARED_RQ;
		offsets[ERDMA_MAP_CQ] = ERDMA_DB_SHARED_CQ;
		/* These pages ring anybody's queues. */
		return capable(CAP_SYS_RAWIO) ? 0 : -EPERM;
	}

	err = erdma_cmd(dev, ERDMA_CMD_ALLOC_DB, &req, &reply);
	if (err)
		return err;

	ctx->db_pages[ERDMA_MAP_SQ] = FIELD_GET(ERDMA_DB_REPLY_SQ_PAGE, reply.word[0]);
	ctx->db_pages[ERDMA_MAP_RQ] = FIELD_GET(ERDMA_DB_REPLY_RQ_PAGE, reply.word[0]);
	ctx->db_pages[ERDMA_MAP_CQ] = FIELD_GET(ERDMA_DB_REPLY_CQ_PAGE, reply.word[0]);

	/* An RQ is rung on the page that commands quote for CQs, and vice versa. */
	offsets[ERDMA_MAP_SQ] = PFN_PHYS(ctx->db_pages[ERDMA_MAP_SQ]);
	offsets[ERDMA_MAP_RQ] = PFN_PHYS(ctx->db_pages[ERDMA_MAP_CQ]);
	offsets[ERDMA_MAP_CQ] = PFN_PHYS(ctx->db_pages[ERDMA_MAP_RQ]);
	return 0;
}

static int erdma_db_page_offer(struct erdma_dev *dev, struct erdma_ucontext *ctx,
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
	err = rdma_user_mmap_entry_insert(&ctx->ibucontext, &map->entry, PAGE_SIZE);
	if (err)
		kfree(map);
	else
		ctx->maps[kind] = &map->entry;
	return err;
}

static void erdma_dealloc_ucontext(struct ib_ucontext *ibctx)
{
	struct erdma_ucontext *ctx = to_erdma_ucontext(ibctx);
	struct erdma_dev *dev = to_erdma_dev(ibctx->device);
	struct erdma_req_db req = {
		.kinds = cpu_to_le32(ERDMA_DB_ALL_KINDS),
		.sq_page = cpu_to_le16(ctx->db_pages[ERDMA_MAP_SQ]),
		.rq_page = cpu_to_le16(ctx->db_pages[ERDMA_MAP_RQ]),
		.cq_page = cpu_to_le16(ctx->db_pages[ERDMA_MAP_CQ]),
	};

	for (int kind = 0; kind < ERDMA_MAPS; kind++)
		rdma_user_mmap_entry_remove(ctx->maps[kind]);
	if (dev->caps.flags & ERDMA_CAP_PRIVATE_DB)
		erdma_cmd(dev, ERDMA_CMD_FREE_DB, &req, NULL);
}

static int erdma_alloc_ucontext(struct ib_ucontext *ibctx, struct ib_udata *udata)
{
	struct erdma_ucontext *ctx = to_erdma_ucontext(ibctx);
	struct erdma_dev *dev = to_erdma_dev(ibctx->device);
	struct erdma_uresp_alloc_ctx resp = { .dev_id = dev->pdev->device };
	u64 offsets[ERDMA_MAPS];
	int err;

	erdma_dbpages_init(&ctx->dbpages, ibctx->device);
	err = erdma_db_pages_alloc(dev, ctx, offsets);
	if (err)
		return err;

	for (int kind = 0; !err && kind < ERDMA_MAPS; kind++)
		err = erdma_db_page_offer(dev, ctx, kind, offsets[kind]);
	if (!err) {
		resp.sdb = rdma_user_mmap_get_offset(ctx->maps[ERDMA_MAP_SQ]);
		resp.rdb = rdma_user_mmap_get_offset(ctx->maps[ERDMA_MAP_RQ]);
		resp.cdb = rdma_user_mmap_get_offset(ctx->maps[ERDMA_MAP_CQ]);
		err = ib_respond_udata(udata, resp);
	}
	if (err)
		erdma_dealloc_ucontext(ibctx);
	return err;
}

static int erdma_mmap(struct ib_ucontext *ibctx, struct vm_area_struct *vma)
{
	struct rdma_user_mmap_entry *entry = rdma_user_mmap_entry_get(ibctx, vma);
	int err;

	if (!entry)
		return -EINVAL;

	err = rdma_user_mmap_io(ibctx, vma,
				container_of(entry, struct erdma_db_map, entry)->pfn,
				PAGE_SIZE, pgprot_device(vma->vm_page_prot), entry);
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
