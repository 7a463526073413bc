// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Priority tags. A switch that takes a frame's priority from its VLAN tag cannot pause
 * RoCE that has none. So while the port's DCB application table gives RoCE a priority,
 * each GID that is on no VLAN sends with a tag whose VLAN id is 0. The firmware supplies
 * the priority, which bnxt_en has told it.
 */

#include <linux/if_vlan.h>
#include <net/dcbevent.h>
#include <net/dcbnl.h>

#include "bnxt_re.h"
#include "verbs/gid.h"
#include "verbs/priority_tag.h"

#define BNXT_RE_PRIORITY_RECHECK_S	30

/**
 * struct bnxt_re_priority_tags - keeps a device's GIDs in step with DCB
 * @dev: the device
 * @notifier: hears of changes to the application table of any netdev
 * @work: compares the port's table with @on; after bring-up, only it uses @on and @unsure
 * @on: the GIDs have been told to send with a tag
 * @unsure: a command has failed, so some GIDs may not do as @on says
 */
struct bnxt_re_priority_tags {
	struct bnxt_re_dev *dev;
	struct notifier_block notifier;
	struct delayed_work work;
	bool on;
	bool unsure;
};

/* DCB belongs to the function's own port, even if the device serves a bond. */
static bool bnxt_re_roce_has_priority(struct bnxt_re_dev *dev)
{
	struct dcb_app v1 = {
		.selector = IEEE_8021QAZ_APP_SEL_ETHERTYPE,
		.protocol = ETH_P_IBOE,
	};
	struct dcb_app v2 = {
		.selector = IEEE_8021QAZ_APP_SEL_DGRAM,
		.protocol = ROCE_V2_UDP_DPORT,
	};

	return dcb_ieee_getapp_mask(dev->en->netdev, &v1) ||
	       dcb_ieee_getapp_mask(dev->en->netdev, &v2);
}

static int bnxt_re_gid_modify_hw(struct bnxt_re_dev *dev, const struct bnxt_re_gid *gid)
{
	struct bnxt_re_cmd_modify_gid req = { .id = cpu_to_le16(gid->hw.id) };

	bnxt_re_gid_encode(gid, &req.source);
	return bnxt_re_cmd(dev, BNXT_RE_OP_MODIFY_GID, &req, NULL);
}

/* Free entries get the mark too, so that a GID that is added later starts with its tag. */
static int bnxt_re_gids_set_tags(struct bnxt_re_dev *dev, bool on)
{
	int result = 0;
	int err;

	guard(mutex)(&dev->gid_lock);

	for (u32 i = 0; i < dev->caps.gids; i++)
		WRITE_ONCE(dev->gids[i].priority_tag, on);

	for (u32 i = 0; i < dev->caps.gids; i++) {
		const struct bnxt_re_gid *gid = &dev->gids[i];

		if (gid->hw.id == BNXT_RE_NO_GID || gid->address.vlan < VLAN_N_VID)
			continue;

		/* Only after a refusal is the next command worth its wait. */
		err = bnxt_re_gid_modify_hw(dev, gid);
		if (hca_cmd_refused(err))
			result = err;
		else if (err)
			return err;
	}
	return result;
}

static void bnxt_re_priority_tags_update(struct bnxt_re_priority_tags *tags)
{
	struct bnxt_re_dev *dev = tags->dev;
	bool on = bnxt_re_roce_has_priority(dev);
	int err;

	if (on == tags->on && !tags->unsure)
		return;

	err = bnxt_re_gids_set_tags(dev, on);
	if (err && !tags->unsure && !hca_failed(dev->function))
		dev_warn(&dev->en->pdev->dev,
			 BNXT_RE_LOG "cannot turn priority tags %s (%pe); will try again\n",
			 on ? "on" : "off", ERR_PTR(err));
	tags->on = on;
	tags->unsure = err;
}

static void bnxt_re_priority_tags_work(struct work_struct *work)
{
	struct bnxt_re_priority_tags *tags = container_of(work, typeof(*tags), work.work);

	if (hca_failed(tags->dev->function))
		return;

	bnxt_re_priority_tags_update(tags);

	/* A netdev that moves to another namespace loses its table, and no event says so. */
	if (tags->on || tags->unsure)
		queue_delayed_work(system_long_wq, &tags->work, BNXT_RE_PRIORITY_RECHECK_S * HZ);
}

static int bnxt_re_dcb_app_event(struct notifier_block *nb, unsigned long event, void *data)
{
	struct bnxt_re_priority_tags *tags = container_of(nb, typeof(*tags), notifier);

	mod_delayed_work(system_long_wq, &tags->work, 0);
	return NOTIFY_OK;
}

/**
 * bnxt_re_priority_tags_up() - start to follow the port's DCB application table
 * @ibdev: the device, whose GID table is still empty
 *
 * A virtual function has no DCB settings of its own.
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_priority_tags_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_priority_tags *tags;
	int err;

	if (!IS_ENABLED(CONFIG_INFINIBAND_BNXT_RE_PRIORITY_TAGS) || dev->en->is_vf)
		return 0;

	tags = kzalloc_obj(*tags);
	if (!tags)
		return -ENOMEM;

	tags->dev = dev;
	tags->notifier.notifier_call = bnxt_re_dcb_app_event;
	INIT_DELAYED_WORK(&tags->work, bnxt_re_priority_tags_work);
	bnxt_re_priority_tags_update(tags);

	err = register_dcbevent_notifier(&tags->notifier);
	if (err) {
		kfree(tags);
		return err;
	}

	/* The table may have changed before the notifier was there. */
	queue_delayed_work(system_long_wq, &tags->work, 0);
	dev->priority_tags = tags;
	return 0;
}

/**
 * bnxt_re_priority_tags_down() - undo bnxt_re_priority_tags_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_priority_tags_down(struct ib_device *ibdev)
{
	struct bnxt_re_priority_tags *tags = to_bnxt_re_dev(ibdev)->priority_tags;

	if (!IS_ENABLED(CONFIG_INFINIBAND_BNXT_RE_PRIORITY_TAGS) || !tags)
		return;

	unregister_dcbevent_notifier(&tags->notifier);
	cancel_delayed_work_sync(&tags->work);
	kfree(tags);
}
