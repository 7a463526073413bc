// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * When an active-backup bond fails over, ib_core deletes all its GIDs and then adds them
 * again. The QPs name their source by the firmware's entry, and would lose it. On a bond,
 * an entry therefore lingers in the firmware for a while after its GID has been deleted.
 */

#include "bnxt_re.h"
#include "verbs/gid.h"
#include "verbs/gid_linger.h"
#include "verbs/gid_rescan.h"

#define BNXT_RE_GID_LINGER	(5 * HZ)

/**
 * struct bnxt_re_gid_linger - the lingering entries of a device's GID table
 * @dev: the device
 * @work: lets go of those whose time is up
 * @lock: protects @entries and @until. It is taken before the GID lock.
 * @entries: has a bit for each of them, which counts as one of its users
 * @until: the time in jiffies at which each of them ends
 */
struct bnxt_re_gid_linger {
	struct bnxt_re_dev *dev;
	struct delayed_work work;
	struct mutex lock; /* Protects @entries and @until. */
	DECLARE_BITMAP(entries, BNXT_RE_MAX_GIDS);
	unsigned long until[BNXT_RE_MAX_GIDS];
};

static void bnxt_re_gid_linger_work(struct work_struct *work)
{
	struct bnxt_re_gid_linger *linger = container_of(work, typeof(*linger), work.work);
	struct bnxt_re_dev *dev = linger->dev;
	unsigned int index = 1;

	guard(mutex)(&linger->lock);

	/*
	 * The first entry is that of the default GID, which ib_core cannot add again while a QP
	 * uses the old one. That entry stays for as long as the device.
	 */
	for_each_set_bit_from(index, linger->entries, BNXT_RE_MAX_GIDS) {
		if (time_before(jiffies, linger->until[index])) {
			queue_delayed_work(system_long_wq, &linger->work, HZ);
			continue;
		}
		__clear_bit(index, linger->entries);
		bnxt_re_gid_put(dev, &dev->gids[index]);
	}
}

static int bnxt_re_del_gid_later(const struct ib_gid_attr *attr, void **context)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(attr->device);
	struct bnxt_re_gid_linger *linger = dev->gid_linger;
	struct bnxt_re_gid *gid = *context;
	unsigned int index = gid - dev->gids;

	guard(mutex)(&linger->lock);

	if (__test_and_set_bit(index, linger->entries))
		bnxt_re_gid_put(dev, gid);
	linger->until[index] = jiffies + BNXT_RE_GID_LINGER;
	queue_delayed_work(system_long_wq, &linger->work, BNXT_RE_GID_LINGER);

	/* After a failover, ib_core adds default GIDs only to the devices of a bond's ports. */
	if (attr->index < BNXT_RE_DEFAULT_GIDS)
		bnxt_re_gid_rescan(dev);
	return 0;
}

const struct ib_device_ops bnxt_re_gid_linger_ops = {
	.del_gid = bnxt_re_del_gid_later,
};

/**
 * bnxt_re_gid_linger_up() - prepare a device for bnxt_re_gid_linger_ops
 * @ibdev: the device; nothing is done unless it serves a bond
 *
 * Context: May sleep.
 * Return: 0 or -ENOMEM.
 */
int bnxt_re_gid_linger_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_gid_linger *linger;

	if (dev->role != BNXT_RE_LEADER)
		return 0;

	linger = kzalloc_obj(*linger);
	if (!linger)
		return -ENOMEM;

	linger->dev = dev;
	mutex_init(&linger->lock);
	INIT_DELAYED_WORK(&linger->work, bnxt_re_gid_linger_work);
	dev->gid_linger = linger;
	return 0;
}

/**
 * bnxt_re_gid_linger_down() - let go of every lingering entry
 * @ibdev: the device, which is no longer registered
 *
 * Context: May sleep.
 */
void bnxt_re_gid_linger_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_gid_linger *linger = dev->gid_linger;
	unsigned int index;

	if (!linger)
		return;

	cancel_delayed_work_sync(&linger->work);
	for_each_set_bit(index, linger->entries, BNXT_RE_MAX_GIDS)
		bnxt_re_gid_put(dev, &dev->gids[index]);
	kfree(linger);
}
