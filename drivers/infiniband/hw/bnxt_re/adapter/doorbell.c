// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Doorbell pages. They are numbered from the kernel's, which is the only one
 * that may enable a CQ or SRQ. An object answers to the page it was made with.
 */

#include "doorbell.h"

int bnxt_re_doorbells_map(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct pci_dev *pdev = dev->en->pdev;
	u64 size = pci_resource_len(pdev, BNXT_RE_BAR_DOORBELLS);
	u32 first, pages;

	if (dev->gen == BNXT_RE_P4) {
		dev->kernel_db_offset = dev->limits.p4_doorbell_offset;
		dev->user_db_offset = dev->kernel_db_offset;
	}
	if (dev->user_db_offset < dev->kernel_db_offset || dev->user_db_offset > size)
		return -ERANGE;

	dev->db = pci_iomap_range(pdev, BNXT_RE_BAR_DOORBELLS,
				  dev->kernel_db_offset, sizeof(u64));
	if (!dev->db)
		return -ENOMEM;

	/* The kernel's page counts as the first of these, wherever it lies. */
	first = (dev->user_db_offset - dev->kernel_db_offset) >> PAGE_SHIFT;
	pages = min_not_zero((u32)((size - dev->user_db_offset) >> PAGE_SHIFT),
			     dev->limits.doorbell_pages);
	if (size - dev->user_db_offset < PAGE_SIZE)
		pages = 1;
	hca_ids_init(&dev->db_pages, first + 1, first + pages - 1);
	return 0;
}

void bnxt_re_doorbells_unmap(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	hca_ids_exit(&dev->db_pages);
	pci_iounmap(dev->en->pdev, dev->db);
}

/* Returns the number of a page for user space, or -ENOMEM. */
int bnxt_re_db_page_alloc(struct bnxt_re_dev *dev, phys_addr_t *addr)
{
	int page = hca_id_alloc(&dev->db_pages, GFP_KERNEL);

	if (page >= 0)
		*addr = pci_resource_start(dev->en->pdev, BNXT_RE_BAR_DOORBELLS) +
			dev->user_db_offset +
			((phys_addr_t)(page - dev->db_pages.first + 1) << PAGE_SHIFT);
	return page;
}

void bnxt_re_db_page_free(struct bnxt_re_dev *dev, u32 page)
{
	hca_id_free(&dev->db_pages, page, HCA_RELEASED);
}

/* Drops every doorbell that the kernel rings for a QP, CQ or SRQ from now on. */
void bnxt_re_gate_close(struct bnxt_re_dev *dev)
{
	set_mask_bits(&dev->gate.toll, 0, BNXT_RE_GATE_CLOSED);
}

/* The slow path of bnxt_re_ring(). */
void bnxt_re_ring_slowly(struct bnxt_re_dev *dev, u64 doorbell)
{
	this_cpu_write(*dev->gate.debt, 0);
	if (bnxt_re_gate_is_closed(dev))
		return;

	bnxt_re_pace(dev);
	writeq(doorbell, dev->db);
}
