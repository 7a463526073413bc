// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The stages of a device's bring-up that concern the bond. A leader's device aggregates the
 * links. Any other finds out whether its adapter could.
 */

#include "adapter/lag.h"
#include "bnxt_re.h"
#include "bond.h"
#include "bond_rules.h"
#include "bond_stages.h"

static void bnxt_re_note_refusal(struct bnxt_re_dev *dev, int err)
{
	struct bnxt_re_en *en = dev->en;

	if (!hca_cmd_refused(err) || !hca_is_live(en->function))
		return;

	dev_err(&en->pdev->dev, BNXT_RE_LOG "cannot aggregate the links: %pe\n", ERR_PTR(err));
	bnxt_re_bond_set_refused(en);
}

/* Records whether the adapter can aggregate links, and has the functions act on that. */
static bool bnxt_re_assess(struct bnxt_re_dev *dev)
{
	const char *unfit = bnxt_re_adapter_unfit(dev);
	struct bnxt_re_en *en = dev->en;

	/* Firmware that has just failed says nothing about the adapter. */
	if (!hca_is_live(en->function))
		return false;

	bnxt_re_bond_set_fitness(en, unfit, dev->caps.hw_lag);
	return !unfit;
}

/**
 * bnxt_re_bond_prepare() - get what a leader's device needs before RoCE starts
 * @ibdev: the device; nothing is done in any other role
 *
 * Context: May sleep. Takes RTNL.
 * Return: 0 or an errno.
 */
int bnxt_re_bond_prepare(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	int err;

	if (dev->role != BNXT_RE_LEADER)
		return 0;

	/* A reset may have brought other firmware. */
	if (!bnxt_re_assess(dev))
		return -EOPNOTSUPP;

	err = bnxt_re_lag_prepare(dev);
	bnxt_re_note_refusal(dev, err);
	return err;
}

/**
 * bnxt_re_bond_unprepare() - undo bnxt_re_bond_prepare()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_bond_unprepare(struct ib_device *ibdev)
{
	bnxt_re_lag_release(to_bnxt_re_dev(ibdev));
}

static void bnxt_re_lead(struct bnxt_re_dev *dev)
{
	struct bnxt_re_en *en = dev->en;
	int err;

	guard(mutex)(&en->bond.lock);

	en->bond.dev = dev;
	err = bnxt_re_lag_update(dev, false);
	bnxt_re_note_refusal(dev, err);
	if (!err)
		dev_info(&en->pdev->dev, BNXT_RE_LOG "%s serves the bond of both ports\n",
			 dev_name(&dev->ibdev.dev));

	/* The work reports the state of the link, and repeats a command that went unanswered. */
	bnxt_re_bonds_recheck();
}

/**
 * bnxt_re_bond_up() - have a leader aggregate the links, or learn whether the adapter could
 * @ibdev: the device, which has been registered
 *
 * Context: May sleep. Takes RTNL.
 * Return: 0. The device has users by now, and is replaced if the firmware refuses.
 */
int bnxt_re_bond_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	if (dev->role == BNXT_RE_LEADER)
		bnxt_re_lead(dev);
	else
		bnxt_re_assess(dev);
	return 0;
}

/**
 * bnxt_re_bond_down() - undo bnxt_re_bond_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_bond_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	scoped_guard(mutex, &dev->en->bond.lock)
		dev->en->bond.dev = NULL;
	bnxt_re_lag_disable(dev);
}
