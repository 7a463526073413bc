// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gives an adapter one RDMA device while its two ports are in one bond.
 *
 * Each function has a role, and a work item that changes the role by replacing the
 * function's device. Function 0 leads only while function 1 follows, so function 1 gives
 * up its device before the firmware aggregates the links, and gets one again afterwards.
 * Documentation/devel/life.rst has the whole sequence.
 */

#include <linux/module.h>
#include <linux/rtnetlink.h>

#include "adapter/lag.h"
#include "bnxt_re.h"
#include "bond.h"
#include "bond_rules.h"
#include "netdev.h"

#define BNXT_RE_ROLE_CHANGES	"the aggregation of the adapter's links is changing"

static bool bnxt_re_link_aggregation;

/* The lock protects the list, and most of each function's struct bnxt_re_membership. */
static DEFINE_SPINLOCK(bnxt_re_functions_lock);
static LIST_HEAD(bnxt_re_functions);
static DECLARE_WAIT_QUEUE_HEAD(bnxt_re_roles_wait);
/* A reader may use a function of the list while it sleeps. */
static DECLARE_RWSEM(bnxt_re_functions_sem);

/* Has every function look at its bond and at its partner again. */
static void bnxt_re_bonds_kick(void)
{
	struct bnxt_re_en *en;

	lockdep_assert_held(&bnxt_re_functions_lock);

	list_for_each_entry(en, &bnxt_re_functions, bond.node)
		mod_delayed_work(system_long_wq, &en->bond.work, 0);
}

static int bnxt_re_link_aggregation_set(const char *value, const struct kernel_param *param)
{
	int err;

	guard(spinlock)(&bnxt_re_functions_lock);

	err = param_set_bool(value, param);
	if (!err)
		bnxt_re_bonds_kick();
	return err;
}

static const struct kernel_param_ops bnxt_re_link_aggregation_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = bnxt_re_link_aggregation_set,
	.get = param_get_bool,
};

module_param_cb(link_aggregation, &bnxt_re_link_aggregation_ops, &bnxt_re_link_aggregation, 0644);
MODULE_PARM_DESC(link_aggregation,
		 "Offer one RDMA device on a bond of an adapter's two ports (default: off)");

static struct bnxt_re_en *bnxt_re_partner(const struct bnxt_re_en *en)
{
	struct bnxt_re_en *other;

	lockdep_assert_held(&bnxt_re_functions_lock);

	list_for_each_entry(other, &bnxt_re_functions, bond.node) {
		if (other->pdev->bus != en->pdev->bus)
			continue;
		if (other->pdev->devfn == (en->pdev->devfn ^ 1))
			return other;
	}
	return NULL;
}

static bool bnxt_re_has_role(const struct bnxt_re_en *en, enum bnxt_re_role role)
{
	return en && en->bond.role == role;
}

/* Tells whether the function's port is in a bond that can be aggregated, and records why not. */
static bool bnxt_re_bond_is_fit(struct bnxt_re_en *en, const struct bnxt_re_en *partner)
{
	const char *obstacle = NULL;
	bool bonded;

	bonded = netif_is_bond_slave(en->netdev);
	if (bonded)
		obstacle = bnxt_re_bond_obstacle(en, partner);
	if (bonded && !obstacle && !bnxt_re_link_aggregation)
		obstacle = "the module parameter link_aggregation is off";

	WRITE_ONCE(en->bond.obstacle, obstacle);
	return bonded && !obstacle;
}

static enum bnxt_re_role bnxt_re_wanted_role(struct bnxt_re_en *en)
{
	struct bnxt_re_en *partner = bnxt_re_partner(en);
	bool fit;

	ASSERT_RTNL();

	fit = bnxt_re_bond_is_fit(en, partner);
	if (PCI_FUNC(en->pdev->devfn))
		return fit || bnxt_re_has_role(partner, BNXT_RE_LEADER) ? BNXT_RE_FOLLOWER :
									   BNXT_RE_ALONE;

	return fit && bnxt_re_has_role(partner, BNXT_RE_FOLLOWER) ? BNXT_RE_LEADER : BNXT_RE_ALONE;
}

static bool bnxt_re_role_is_current(struct bnxt_re_en *en)
{
	bool is_current;

	rtnl_lock();
	scoped_guard(spinlock, &bnxt_re_functions_lock)
		is_current = bnxt_re_wanted_role(en) == en->bond.role && !en->bond.outdated;
	rtnl_unlock();
	return is_current;
}

static bool bnxt_re_adapter_is_leaving(const struct bnxt_re_en *en)
{
	struct bnxt_re_en *partner;

	guard(spinlock)(&bnxt_re_functions_lock);

	partner = bnxt_re_partner(en);
	return en->bond.leaving || (partner && partner->bond.leaving);
}

/* Returns false if the role has to stay for now, because the firmware still has the old device. */
static bool bnxt_re_change_role(struct bnxt_re_en *en)
{
	bool reclaimed;

	/* The bond loses the ports of an unplugged adapter, which would answer no command. */
	if (!pci_device_is_present(en->pdev))
		hca_function_suspend(en->function, false, BNXT_RE_UNPLUGGED);

	reclaimed = hca_function_retire(en->function, BNXT_RE_ROLE_CHANGES, MAX_SCHEDULE_TIMEOUT);
	if (!reclaimed && !bnxt_re_adapter_is_leaving(en))
		return false;

	scoped_guard(mutex, &en->bond.lock)
		en->bond.dev = NULL;

	/* Retiring takes time, so the role is chosen only now, in one step with its change. */
	rtnl_lock();
	bnxt_re_let_go_of_bond(en);
	scoped_guard(spinlock, &bnxt_re_functions_lock) {
		WRITE_ONCE(en->bond.role, bnxt_re_wanted_role(en));
		en->bond.outdated = false;
		bnxt_re_bonds_kick();
	}
	rtnl_unlock();

	hca_function_keep_net(en->function, en->bond.role != BNXT_RE_FOLLOWER);
	wake_up_all(&bnxt_re_roles_wait);
	return true;
}

static bool bnxt_re_may_have_device(struct bnxt_re_en *en)
{
	struct bnxt_re_en *partner;

	guard(spinlock)(&bnxt_re_functions_lock);

	if (en->bond.leaving)
		return false;

	/* Where the chip aggregates links, RoCE runs on function 1 too, unseen by ib_core. */
	if (en->bond.role == BNXT_RE_FOLLOWER)
		return en->bond.hw_lag;

	/* The leader counts the second port's traffic in a block that function 1 provides. */
	partner = bnxt_re_partner(en);
	return en->bond.role == BNXT_RE_ALONE || (partner && !partner->bond.stopped);
}

/* ib_core leaves it to the driver to report that a bond's link has come or gone. */
static void bnxt_re_report_link(struct bnxt_re_dev *dev)
{
	struct net_device *netdev = bnxt_re_netdev_get(dev);

	ib_dispatch_port_state_event(&dev->ibdev, netdev);
	dev_put(netdev);
}

static void bnxt_re_follow_bond(struct bnxt_re_en *en)
{
	struct bnxt_re_dev *dev;
	bool repeat;
	int err;

	scoped_guard(spinlock, &bnxt_re_functions_lock) {
		repeat = en->bond.repeat;
		en->bond.repeat = false;
	}

	guard(mutex)(&en->bond.lock);

	dev = en->bond.dev;
	if (!dev || hca_failed(en->function))
		return;

	err = bnxt_re_lag_update(dev, repeat);
	if (err) {
		dev_warn_ratelimited(&en->pdev->dev,
				     BNXT_RE_LOG "cannot set the bond's active ports: %pe\n",
				     ERR_PTR(err));
		queue_delayed_work(system_long_wq, &en->bond.work, HZ / 4);
	}
	bnxt_re_report_link(dev);
}

static void bnxt_re_bond_work(struct work_struct *work)
{
	struct bnxt_re_en *en = container_of(work, struct bnxt_re_en, bond.work.work);

	if (!bnxt_re_role_is_current(en) && !bnxt_re_change_role(en)) {
		queue_delayed_work(system_long_wq, &en->bond.work, HZ);
		return;
	}
	if (bnxt_re_may_have_device(en))
		hca_function_unblock(en->function, HCA_RETIRED);
	bnxt_re_follow_bond(en);
}

/* Tells whether a netdev is a port of the function's adapter. */
static bool bnxt_re_adapter_has_port(const struct bnxt_re_en *en, const struct net_device *netdev)
{
	struct bnxt_re_en *partner = bnxt_re_partner(en);

	return en->netdev == netdev || (partner && partner->netdev == netdev);
}

/* The port may be in another bond, or the bond in another mode, before the work has run. */
static void bnxt_re_note_port_moved(struct bnxt_re_en *en)
{
	en->bond.refused = false;
	if (en->bond.role == BNXT_RE_LEADER)
		en->bond.outdated = true;
}

/* Returns the function whose device holds a bond through this port, or NULL. */
static struct bnxt_re_en *bnxt_re_find_holder(const struct net_device *port)
{
	struct bnxt_re_en *en;

	ASSERT_RTNL();

	guard(spinlock)(&bnxt_re_functions_lock);

	list_for_each_entry(en, &bnxt_re_functions, bond.node) {
		if (en->netdev == port && en->bond.holder)
			return en;
	}
	return NULL;
}

static int bnxt_re_bond_event(struct notifier_block *nb, unsigned long event, void *info)
{
	struct net_device *netdev = netdev_notifier_info_to_dev(info);
	struct netdev_notifier_changeupper_info *change = info;
	struct bnxt_re_en *en;
	bool moved;

	moved = event == NETDEV_CHANGEUPPER && netif_is_bond_master(change->upper_dev);
	if (!moved && !netif_is_bond_master(netdev) && !netif_is_bond_slave(netdev))
		return NOTIFY_DONE;

	/* The function cannot go meanwhile, because the removal of that device takes RTNL. */
	en = moved ? bnxt_re_find_holder(netdev) : NULL;
	if (en)
		bnxt_re_let_go_of_bond(en);

	guard(spinlock)(&bnxt_re_functions_lock);

	list_for_each_entry(en, &bnxt_re_functions, bond.node) {
		if (!bnxt_re_adapter_has_port(en, netdev))
			continue;

		if (moved)
			bnxt_re_note_port_moved(en);
		/* Broadcom's driver tells the firmware again after a change of MTU or of PFC. */
		if (event == NETDEV_CHANGE || event == NETDEV_CHANGEMTU)
			en->bond.repeat = true;
	}
	bnxt_re_bonds_kick();
	return NOTIFY_DONE;
}

static struct notifier_block bnxt_re_bond_notifier = {
	.notifier_call = bnxt_re_bond_event,
};

/**
 * bnxt_re_bonds_init() - start watching bonds
 *
 * Context: module_init(). Takes RTNL.
 * Return: 0 or a negative errno.
 */
int bnxt_re_bonds_init(void)
{
	return register_netdevice_notifier(&bnxt_re_bond_notifier);
}

/**
 * bnxt_re_bonds_exit() - undo bnxt_re_bonds_init()
 *
 * Context: module_exit(). Takes RTNL.
 */
void bnxt_re_bonds_exit(void)
{
	unregister_netdevice_notifier(&bnxt_re_bond_notifier);
}

/**
 * bnxt_re_bond_add() - follow the bonds of a function's port from now on
 * @en: the function, which has not been started yet
 *
 * Context: Process context. The caller may hold RTNL.
 */
void bnxt_re_bond_add(struct bnxt_re_en *en)
{
	en->bond.unfit = "the function's first RDMA device is not up yet";
	en->bond.stopped = true;
	mutex_init(&en->bond.lock);
	INIT_DELAYED_WORK(&en->bond.work, bnxt_re_bond_work);

	guard(spinlock)(&bnxt_re_functions_lock);

	list_add_tail(&en->bond.node, &bnxt_re_functions);
}

static bool bnxt_re_is_aggregated(const struct bnxt_re_en *en)
{
	guard(spinlock)(&bnxt_re_functions_lock);

	return bnxt_re_has_role(en, BNXT_RE_LEADER) ||
	       bnxt_re_has_role(bnxt_re_partner(en), BNXT_RE_LEADER);
}

/**
 * bnxt_re_bond_remove() - undo bnxt_re_bond_add()
 * @en: the function, which has not been unbound yet
 *
 * An aggregation is ended first, because that needs both functions.
 *
 * Context: May sleep, and waits for RTNL.
 */
void bnxt_re_bond_remove(struct bnxt_re_en *en)
{
	scoped_guard(spinlock, &bnxt_re_functions_lock) {
		en->bond.leaving = true;
		bnxt_re_bonds_kick();
	}
	wait_event(bnxt_re_roles_wait, !bnxt_re_is_aggregated(en));

	down_write(&bnxt_re_functions_sem);
	scoped_guard(spinlock, &bnxt_re_functions_lock)
		list_del(&en->bond.node);
	up_write(&bnxt_re_functions_sem);
	cancel_delayed_work_sync(&en->bond.work);
}

/**
 * bnxt_re_bond_set_stopped() - note that bnxt_en has stopped or started a function
 * @en: the function
 * @stopped: which of the two
 *
 * Context: Process context. The caller may hold RTNL.
 */
void bnxt_re_bond_set_stopped(struct bnxt_re_en *en, bool stopped)
{
	struct bnxt_re_en *partner;

	guard(spinlock)(&bnxt_re_functions_lock);

	en->bond.stopped = stopped;
	partner = bnxt_re_partner(en);
	if (stopped && bnxt_re_has_role(partner, BNXT_RE_LEADER))
		partner->bond.outdated = true;
	bnxt_re_bonds_kick();
}

static struct bnxt_re_en *bnxt_re_leader_of(const struct bnxt_re_en *en)
{
	struct bnxt_re_en *partner;

	guard(spinlock)(&bnxt_re_functions_lock);

	partner = bnxt_re_partner(en);
	return bnxt_re_has_role(partner, BNXT_RE_LEADER) ? partner : NULL;
}

/**
 * bnxt_re_bond_stop_leader() - end the aggregation before a follower's planned stop
 * @en: the function that bnxt_en is stopping; nothing is done unless it follows
 *
 * The leader has to free its block of counters for this function before bnxt_en resets the
 * function. The work would come too late, because bnxt_en holds RTNL until after the reset.
 *
 * Context: May sleep. The caller may hold RTNL.
 */
void bnxt_re_bond_stop_leader(struct bnxt_re_en *en)
{
	struct bnxt_re_en *leader;

	down_read(&bnxt_re_functions_sem);
	leader = bnxt_re_leader_of(en);
	if (leader)
		hca_function_retire(leader->function, "bnxt_en is stopping the other function",
				    BNXT_RE_EN_SYNC_TIMEOUT);
	up_read(&bnxt_re_functions_sem);

	/* The leader's work lets it have a device again, when the time has come. */
	bnxt_re_bonds_recheck();
}

/**
 * bnxt_re_bond_check_vf() - check that a virtual function may start RoCE
 * @en: the function; a physical one passes
 *
 * Context: Process context.
 * Return: 0, or -EBUSY if the RoCE firmware aggregates the adapter's links. The reason is
 * in the log.
 */
int bnxt_re_bond_check_vf(struct bnxt_re_en *en)
{
	struct pci_dev *parent = pci_physfn(en->pdev);
	struct bnxt_re_en *other;

	if (parent == en->pdev)
		return 0;

	guard(spinlock)(&bnxt_re_functions_lock);

	list_for_each_entry(other, &bnxt_re_functions, bond.node) {
		if (other->pdev != parent)
			continue;
		if (other->bond.role == BNXT_RE_ALONE || other->bond.hw_lag)
			continue;

		dev_err(&en->pdev->dev, "no RDMA: the links of this adapter are aggregated\n");
		return -EBUSY;
	}
	return 0;
}

/**
 * bnxt_re_bond_set_fitness() - note what a device has learnt of its adapter
 * @en: the device's function
 * @unfit: why the adapter cannot aggregate links, or NULL if it can
 * @hw_lag: the chip does that itself, and not its RoCE firmware
 *
 * Context: Process context.
 */
void bnxt_re_bond_set_fitness(struct bnxt_re_en *en, const char *unfit, bool hw_lag)
{
	guard(spinlock)(&bnxt_re_functions_lock);

	en->bond.unfit = unfit;
	en->bond.hw_lag = hw_lag;
	bnxt_re_bonds_kick();
}

/**
 * bnxt_re_bond_set_refused() - give each port its own device until the bond is made anew
 * @en: the function whose firmware has refused to aggregate the links
 *
 * Context: Process context.
 */
void bnxt_re_bond_set_refused(struct bnxt_re_en *en)
{
	guard(spinlock)(&bnxt_re_functions_lock);

	en->bond.refused = true;
	bnxt_re_bonds_kick();
}

/**
 * bnxt_re_bonds_recheck() - have every function look at its bond again, in the background
 *
 * Context: Process context.
 */
void bnxt_re_bonds_recheck(void)
{
	guard(spinlock)(&bnxt_re_functions_lock);

	bnxt_re_bonds_kick();
}
