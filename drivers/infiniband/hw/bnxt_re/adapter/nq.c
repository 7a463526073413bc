// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The notification queues: an event ring for each completion vector. */

#include "adapter/events.h"
#include "adapter/nq.h"
#include "bnxt_re.h"

/* The most entries that one level of page table can describe. */
#define BNXT_RE_NQ_MAX_ENTRIES SZ_128K

/*
 * A queue needs an entry for each CQ, and the first also for each SRQ. A CQ or SRQ that
 * has been handled may report again before the doorbell has given its entry back, so
 * the events of one poll count twice.
 */
static u32 bnxt_re_nq_entries(const struct bnxt_re_dev *dev, unsigned int index)
{
	u32 entries = dev->caps.cqs + BNXT_RE_EQ_BUDGET + 1;

	if (!index)
		entries += dev->caps.srqs;
	entries = clamp_t(u32, entries, BNXT_RE_PAGE_ENTRIES, BNXT_RE_NQ_MAX_ENTRIES);
	return roundup_pow_of_two(entries);
}

static int bnxt_re_nq_open(struct bnxt_re_dev *dev, unsigned int index)
{
	struct bnxt_re_eq *nq = &dev->nqs[index];
	struct pci_dev *pdev = dev->en->pdev;
	unsigned int cpu = cpumask_local_spread(index, dev_to_node(&pdev->dev));

	bnxt_re_eq_init(dev, nq, dev->events.notification);
	snprintf(nq->name, sizeof(nq->name), "bnxt_re-nq-%u@pci:%s", index, pci_name(pdev));
	nq->irq.affinity = cpumask_of(cpu);

	/* Vector 0 belongs to the ring for replies. */
	return bnxt_re_eq_open(nq, index + 1, bnxt_re_nq_entries(dev, index));
}

/**
 * bnxt_re_nqs_up() - open a notification queue on each vector but the first
 * @ibdev: the device, whose number of completion vectors this sets
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_nqs_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	unsigned int count = dev->en->nr_vectors - 1;
	int err;

	dev->nqs = kcalloc(count, sizeof(*dev->nqs), GFP_KERNEL);
	if (!dev->nqs)
		return -ENOMEM;

	while (ibdev->num_comp_vectors < count) {
		err = bnxt_re_nq_open(dev, ibdev->num_comp_vectors);
		if (err) {
			bnxt_re_nqs_down(ibdev);
			return err;
		}
		ibdev->num_comp_vectors++;
	}
	return 0;
}

/**
 * bnxt_re_nqs_release() - take the notification queues from the adapter
 * @dev: the device
 *
 * Context: May sleep. May be called more than once.
 */
void bnxt_re_nqs_release(struct bnxt_re_dev *dev)
{
	for (int i = 0; i < dev->ibdev.num_comp_vectors; i++)
		bnxt_re_eq_release(&dev->nqs[i]);
}

/**
 * bnxt_re_nqs_down() - undo bnxt_re_nqs_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_nqs_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	for (int i = 0; i < ibdev->num_comp_vectors; i++)
		bnxt_re_eq_close(&dev->nqs[i]);
	kfree(dev->nqs);
}
