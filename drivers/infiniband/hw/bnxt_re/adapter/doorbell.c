// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Doorbell pages. They are numbered from the kernel's, which is the only one that may
 * enable a CQ's or SRQ's notifications. An object takes doorbells only from the page
 * that it was created with.
 */

#include "adapter/doorbell.h"

/**
 * bnxt_re_doorbells_check() - check that the doorbell pages start on pages of the host
 * @ibdev: the device
 *
 * A process would otherwise map part of the page before its own, even the kernel's.
 * This is a stage of its own, so that such a function's firmware is never started. Only
 * the firmware of a P4 chip tells its offset later.
 *
 * Context: Any.
 * Return: 0, or -ERANGE with advice in the log.
 */
int bnxt_re_doorbells_check(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	if (PAGE_ALIGNED(dev->kernel_db_offset) && PAGE_ALIGNED(dev->user_db_offset))
		return 0;

	dev_err(&dev->en->pdev->dev,
		"no RDMA: this function's doorbells need a kernel with pages below %lu KiB\n",
		PAGE_SIZE / SZ_1K);
	return -ERANGE;
}

/**
 * bnxt_re_doorbells_up() - map the kernel's doorbell, and count the pages for user space
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0, -ENOMEM, or -ERANGE if the firmware's offsets do not fit the BAR or the
 * host's pages.
 */
int bnxt_re_doorbells_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct pci_dev *pdev = dev->en->pdev;
	u64 size = pci_resource_len(pdev, BNXT_RE_BAR_DOORBELLS);
	u32 first, pages;
	int err;

	if (dev->gen == BNXT_RE_P4) {
		dev->kernel_db_offset = dev->caps.p4_doorbell_offset;
		dev->user_db_offset = dev->kernel_db_offset;
	}
	if (dev->user_db_offset < dev->kernel_db_offset || dev->user_db_offset > size)
		return -ERANGE;

	err = bnxt_re_doorbells_check(ibdev);
	if (err)
		return err;

	dev->db = pci_iomap_range(pdev, BNXT_RE_BAR_DOORBELLS,
				  dev->kernel_db_offset, sizeof(u64));
	if (!dev->db)
		return -ENOMEM;

	/* The kernel's page counts as the first of these pages, wherever it lies. */
	first = (dev->user_db_offset - dev->kernel_db_offset) >> PAGE_SHIFT;
	pages = (size - dev->user_db_offset) >> PAGE_SHIFT;
	if (pages)
		pages = min_not_zero(pages, dev->caps.doorbell_pages);
	else
		pages = 1;
	hca_ids_init(&dev->db_pages, first + 1, first + pages - 1);
	return 0;
}

/**
 * bnxt_re_doorbells_down() - undo bnxt_re_doorbells_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_doorbells_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	hca_ids_exit(&dev->db_pages);
	pci_iounmap(dev->en->pdev, dev->db);
}

/**
 * bnxt_re_db_page_alloc() - allocate a doorbell page for user space
 * @dev: the device
 * @addr: receives the page's physical address
 *
 * Context: May sleep.
 * Return: The page's number, which is above 0, or -ENOMEM.
 */
int bnxt_re_db_page_alloc(struct bnxt_re_dev *dev, phys_addr_t *addr)
{
	phys_addr_t index;
	int page;

	page = hca_id_alloc(&dev->db_pages, GFP_KERNEL);
	if (page < 0)
		return page;

	index = page - dev->db_pages.first + 1;
	*addr = pci_resource_start(dev->en->pdev, BNXT_RE_BAR_DOORBELLS) +
		dev->user_db_offset + (index << PAGE_SHIFT);
	return page;
}

/**
 * bnxt_re_db_page_free() - undo bnxt_re_db_page_alloc()
 * @dev: the device
 * @page: the number of a page that no process has mapped
 *
 * Context: Any.
 */
void bnxt_re_db_page_free(struct bnxt_re_dev *dev, u32 page)
{
	hca_id_free(&dev->db_pages, page, HCA_RELEASED);
}

/**
 * bnxt_re_doorbells_disable() - make bnxt_re_ring() drop every doorbell from now on
 * @dev: the device, which has failed or is being taken out of the firmware
 *
 * User space is told not to wait for the doorbell FIFO any more.
 *
 * Context: Any.
 */
void bnxt_re_doorbells_disable(struct bnxt_re_dev *dev)
{
	set_mask_bits(&dev->throttle, 0, BNXT_RE_THROTTLE_DROP);
	bnxt_re_pacing_release_users(dev);
}

/**
 * bnxt_re_ring_slow() - the slow path of bnxt_re_ring()
 * @dev: the device
 * @doorbell: the value to write, unless doorbells are disabled
 *
 * Context: As bnxt_re_ring(). May spin for about a millisecond.
 */
void bnxt_re_ring_slow(struct bnxt_re_dev *dev, u64 doorbell)
{
	if (bnxt_re_throttle_drops(&dev->throttle))
		return;

	bnxt_re_pace(dev);
	writeq(doorbell, dev->db);
}
