// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doorbell records, of the kernel and of user space. */

#include <linux/dmapool.h>
#include <linux/export.h>
#include <linux/slab.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>

#include <libhca/dbrec.h>
#include <libhca/buffer.h>

struct hca_dbpage {
	struct list_head entry;
	struct hca_dbpages *owner;
	struct ib_umem *umem;
	unsigned int users;
	hca_hold_t hold; /* on the records that have been freed */
};

void hca_dbpages_init(struct hca_dbpages *pages, struct ib_device *ibdev)
{
	pages->ibdev = ibdev;
	mutex_init(&pages->lock);
	INIT_LIST_HEAD(&pages->list);
}
EXPORT_SYMBOL_GPL(hca_dbpages_init);

int hca_dbrec_alloc(struct dma_pool *pool, struct hca_dbrec *rec)
{
	rec->dbrec = dma_pool_zalloc(pool, GFP_KERNEL, &rec->dbrec_dma);
	if (!rec->dbrec)
		return -ENOMEM;

	rec->pool = pool;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_dbrec_alloc);

static struct hca_dbpage *hca_dbpage_get(struct hca_dbpages *pages,
					 unsigned long addr)
{
	struct hca_dbpage *page;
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
 * hca_dbrec_pin() - take doorbell records that user space owns
 * @pages: of the user's context
 * @rec: to fill in
 * @addr: the user's address of the records
 * @size: bytes
 *
 * Return: 0; -EINVAL if the records are unaligned or cross a page boundary; or
 * the reason why their page cannot be pinned.
 */
int hca_dbrec_pin(struct hca_dbpages *pages, struct hca_dbrec *rec, u64 addr,
		  size_t size)
{
	size_t offset = offset_in_page(addr);
	struct hca_dbpage *page;

	if (!IS_ALIGNED(addr, sizeof(*rec->dbrec)) || offset + size > PAGE_SIZE)
		return -EINVAL;

	guard(mutex)(&pages->lock);

	page = hca_dbpage_get(pages, addr - offset);
	if (IS_ERR(page))
		return PTR_ERR(page);

	page->users++;
	*rec = (struct hca_dbrec){
		.dbrec_dma = sg_dma_address(page->umem->sgt_append.sgt.sgl) + offset,
		.page = page,
	};
	return 0;
}
EXPORT_SYMBOL_GPL(hca_dbrec_pin);

static void hca_dbpage_put(struct hca_function *fn, struct hca_dbpage *page,
			   hca_hold_t hold)
{
	guard(mutex)(&page->owner->lock);

	page->hold |= hold;
	if (--page->users)
		return;

	list_del(&page->entry);
	hca_umem_free(fn, &page->umem, page->hold);
	kfree(page);
}

static void hca_dbrec_release(void *res)
{
	struct hca_dbrec *rec = res;

	dma_pool_free(rec->pool, rec->dbrec, rec->dbrec_dma);
}

/* For both kinds; follows the rules of the free functions in dmabuf.h. */
void hca_dbrec_free(struct hca_function *fn, struct hca_dbrec *rec,
		    hca_hold_t hold)
{
	if (rec->dbrec) {
		hca_retire(fn, hold, sizeof(*rec->dbrec), hca_dbrec_release,
			   rec, sizeof(*rec));
	} else if (rec->page) {
		hca_dbpage_put(fn, rec->page, hold);
		rec->page = NULL;
	}
}
EXPORT_SYMBOL_GPL(hca_dbrec_free);
