// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Allocates doorbell records. The kernel's come from a DMA pool. Those of user
 * space lie in its own pages, each of which is pinned once for all its records.
 */

#include <linux/dmapool.h>
#include <linux/slab.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>

#include <libhca/buffer.h>

#include "adapter/dbrec.h"

struct erdma_dbpage {
	struct list_head entry;
	struct erdma_dbpages *owner;
	struct ib_umem *umem;
	unsigned int users;
	hca_hold_t hold; /* The adapter's hold on the records that have been freed. */
};

/**
 * erdma_dbpages_init() - start a user context's list of pinned pages
 * @pages: the list
 * @ibdev: the device that the pages will be mapped for
 *
 * Context: Any context.
 */
void erdma_dbpages_init(struct erdma_dbpages *pages, struct ib_device *ibdev)
{
	pages->ibdev = ibdev;
	mutex_init(&pages->lock);
	INIT_LIST_HEAD(&pages->list);
}

/**
 * erdma_dbrec_alloc() - allocate a zeroed record for a kernel queue
 * @pool: the device's pool of records
 * @rec: receives the record
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int erdma_dbrec_alloc(struct dma_pool *pool, struct erdma_dbrec *rec)
{
	rec->dbrec = dma_pool_zalloc(pool, GFP_KERNEL, &rec->dbrec_dma);
	if (!rec->dbrec)
		return -ENOMEM;

	rec->pool = pool;
	return 0;
}

static struct erdma_dbpage *erdma_dbpage_get(struct erdma_dbpages *pages,
					     unsigned long addr)
{
	struct erdma_dbpage *page;
	struct ib_umem *umem;

	/* After a fork, one address of one context can mean two pages. */
	list_for_each_entry(page, &pages->list, entry)
		if (page->umem->address == addr &&
		    page->umem->owning_mm == current->mm)
			return page;

	umem = ib_umem_get_va(pages->ibdev, addr, PAGE_SIZE, 0);
	if (IS_ERR(umem))
		return ERR_CAST(umem);

	page = kzalloc_obj(*page);
	if (!page) {
		ib_umem_release(umem);
		return ERR_PTR(-ENOMEM);
	}
	page->owner = pages;
	page->umem = umem;
	list_add(&page->entry, &pages->list);
	return page;
}

/**
 * erdma_dbrec_pin() - pin doorbell records that user space owns
 * @pages: the pinned pages of the user's context
 * @rec: receives the first record
 * @addr: the user's address of the records
 * @size: the size of the records in bytes
 *
 * Context: Process context. Takes and releases the lock of @pages.
 * Return: 0; -EINVAL if the records are unaligned or cross a page boundary; or
 * the reason why their page cannot be pinned.
 */
int erdma_dbrec_pin(struct erdma_dbpages *pages, struct erdma_dbrec *rec, u64 addr,
		    size_t size)
{
	size_t offset = offset_in_page(addr);
	struct erdma_dbpage *page;

	if (!IS_ALIGNED(addr, sizeof(*rec->dbrec)) || offset + size > PAGE_SIZE)
		return -EINVAL;

	guard(mutex)(&pages->lock);

	page = erdma_dbpage_get(pages, addr - offset);
	if (IS_ERR(page))
		return PTR_ERR(page);

	page->users++;
	*rec = (struct erdma_dbrec){
		.dbrec_dma = sg_dma_address(page->umem->sgt_append.sgt.sgl) + offset,
		.page = page,
	};
	return 0;
}

static void erdma_dbpage_put(struct hca_function *fn, struct erdma_dbpage *page,
			     hca_hold_t hold)
{
	guard(mutex)(&page->owner->lock);

	page->hold |= hold;
	page->users--;
	if (page->users)
		return;

	list_del(&page->entry);
	hca_umem_free(fn, &page->umem, page->hold);
	kfree(page);
}

/*
 * The quarantine may call this later, but not after the module or the pool has
 * gone: a device is fenced before it is freed, and that empties the quarantine.
 */
static void erdma_dbrec_release(void *res)
{
	struct erdma_dbrec *rec = res;

	dma_pool_free(rec->pool, rec->dbrec, rec->dbrec_dma);
}

/**
 * erdma_dbrec_free() - free a record of the kernel's, or unpin a user's
 * @fn: the function
 * @rec: the record; one that is zeroed or already freed is left alone
 * @hold: the adapter's hold on the queue. Held memory goes into quarantine.
 *
 * Context: Process context. May sleep.
 */
void erdma_dbrec_free(struct hca_function *fn, struct erdma_dbrec *rec, hca_hold_t hold)
{
	if (rec->dbrec) {
		hca_retire(fn, hold, sizeof(*rec->dbrec), erdma_dbrec_release,
			   rec, sizeof(*rec));
	} else if (rec->page) {
		erdma_dbpage_put(fn, rec->page, hold);
		rec->page = NULL;
	}
}
