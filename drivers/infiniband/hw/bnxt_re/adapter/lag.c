// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Link aggregation in the firmware. All QPs belong to function 0. The firmware gives
 * each of them one of the active ports, and moves them when it is told of a change.
 */

#include <linux/rtnetlink.h>
#include <net/bonding.h>

#include "adapter/counters.h"
#include "adapter/hwrm.h"
#include "adapter/lag.h"
#include "bnxt_re.h"

/**
 * bnxt_re_port_bond_rcu() - find the bond that a port is in
 * @port: the port's netdev
 *
 * Context: The caller holds the RCU read lock.
 * Return: The bond, or NULL.
 */
struct net_device *bnxt_re_port_bond_rcu(struct net_device *port)
{
	struct net_device *master = netdev_master_upper_dev_get_rcu(port);

	return master && netif_is_bond_master(master) ? master : NULL;
}

/**
 * bnxt_re_netdev_get() - get the netdev that a device serves
 * @dev: the device
 *
 * Context: Any.
 * Return: A leader's bond, or else the function's own port, for dev_put().
 */
struct net_device *bnxt_re_netdev_get(struct bnxt_re_dev *dev)
{
	struct net_device *netdev = NULL;

	guard(rcu)();

	if (dev->role == BNXT_RE_LEADER)
		netdev = bnxt_re_port_bond_rcu(dev->en->netdev);
	if (!netdev)
		netdev = dev->en->netdev;
	dev_hold(netdev);
	return netdev;
}

static enum bnxt_re_lag_mode bnxt_re_lag_mode(const struct bnxt_re_dev *dev, int bond_mode)
{
	if (bond_mode == BOND_MODE_ACTIVEBACKUP)
		return BNXT_RE_LAG_ACTIVE_BACKUP;
	if (!dev->caps.hw_lag)
		return BNXT_RE_LAG_ACTIVE_ACTIVE;
	return bond_mode == BOND_MODE_XOR ? BNXT_RE_LAG_XOR : BNXT_RE_LAG_802_3AD;
}

/*
 * A port is active if the bond would send on it. Returns false if the device's port has
 * left the bond, in which case the device is about to be replaced.
 */
static bool bnxt_re_lag_read_bond(struct bnxt_re_dev *dev, struct bnxt_re_lag_ports *ports)
{
	struct net_device *own_port = dev->en->netdev;
	struct list_head *iter;
	struct bonding *bond;
	struct slave *slave;

	rtnl_lock();
	if (!netif_is_bond_slave(own_port)) {
		rtnl_unlock();
		return false;
	}

	bond = netdev_priv(netdev_master_upper_dev_get(own_port));
	*ports = (struct bnxt_re_lag_ports){
		.members = BIT(0) | BIT(1),
		.mode = bnxt_re_lag_mode(dev, BOND_MODE(bond)),
	};
	bond_for_each_slave(bond, slave, iter) {
		if (bond_slave_can_tx(slave))
			ports->active |= slave->dev == own_port ? BIT(0) : BIT(1);
	}
	rtnl_unlock();
	return true;
}

static int bnxt_re_lag_group_create(struct bnxt_re_dev *dev, struct bnxt_re_lag_ports ports)
{
	struct bnxt_re_hwrm_lag_create req = { .mask = BNXT_RE_LAG_SET_ALL, .ports = ports };
	struct bnxt_re_hwrm_lag answer = {};
	int err;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_LAG_CREATE, &req, sizeof(req), &answer,
			   sizeof(answer));
	if (err)
		return err;

	dev->lag.group = answer.id;
	dev->lag.has_group = true;
	return 0;
}

static int bnxt_re_lag_group_update(struct bnxt_re_dev *dev, struct bnxt_re_lag_ports ports)
{
	struct bnxt_re_hwrm_lag_update req = {
		.id = dev->lag.group,
		.mask = BNXT_RE_LAG_SET_ALL,
		.ports = ports,
	};

	return bnxt_re_hwrm(dev, BNXT_RE_HWRM_LAG_UPDATE, &req, sizeof(req), NULL, 0);
}

/**
 * bnxt_re_lag_prepare() - get from HWRM what a leader needs before RoCE starts
 * @dev: the leader's device, whose counters are up
 *
 * bnxt_re_lag_release() and bnxt_re_counters_release() give it back.
 *
 * Context: May sleep. Takes RTNL.
 * Return: 0 or an errno.
 */
int bnxt_re_lag_prepare(struct bnxt_re_dev *dev)
{
	struct bnxt_re_lag_ports ports;
	int err;

	err = bnxt_re_counters_add_second_port(dev);
	if (err)
		return err;

	if (!dev->caps.hw_lag)
		return 0;
	if (!bnxt_re_lag_read_bond(dev, &ports))
		return 0;
	if (dev->answers.config.lag == BNXT_RE_NO_LAG)
		return bnxt_re_lag_group_create(dev, ports);

	/* An earlier device could not free its group, or Broadcom's own bnxt_en has made one. */
	dev->lag.group = dev->answers.config.lag;
	dev->lag.has_group = true;
	return 0;
}

static int bnxt_re_lag_send(struct bnxt_re_dev *dev, const struct bnxt_re_lag_ports *ports,
			    enum hca_cmd_mode mode)
{
	struct bnxt_re_cmd_aggregate req = {
		.mask = cpu_to_le32(BNXT_RE_AGGREGATE_SET_ALL),
		.stats_id[1] = cpu_to_le16(dev->counters->second_port.id),
	};

	if (ports) {
		req.enable = true;
		req.ports = *ports;
	}
	return bnxt_re_cmd_run(dev, BNXT_RE_OP_AGGREGATE, &req, sizeof(req), NULL, mode);
}

/**
 * bnxt_re_lag_update() - turn aggregation on, or tell the firmware of a change in the bond
 * @dev: the leader's device
 * @repeat: tell it even if it knows the bond as it is
 *
 * Context: May sleep. Takes RTNL. The caller holds the lock of the function's membership.
 * Return: 0 or an errno. After a failure, the next call tells the firmware in any case.
 */
int bnxt_re_lag_update(struct bnxt_re_dev *dev, bool repeat)
{
	struct bnxt_re_lag *lag = &dev->lag;
	struct bnxt_re_lag_ports ports;
	int err;

	if (!bnxt_re_lag_read_bond(dev, &ports))
		return 0;
	if (!repeat && !memcmp(&ports, &lag->ports, sizeof(ports)))
		return 0;

	/* No bond has these ports, so that a failure below is not forgotten. */
	lag->ports = (struct bnxt_re_lag_ports){};

	if (READ_ONCE(lag->has_group)) {
		err = bnxt_re_lag_group_update(dev, ports);
		if (err)
			return err;
	}

	err = bnxt_re_lag_send(dev, &ports, HCA_CMD_SLEEP);
	if (!err || hca_cmd_in_doubt(err))
		WRITE_ONCE(lag->enabled, true);
	if (!err)
		lag->ports = ports;
	return err;
}

/**
 * bnxt_re_lag_disable() - turn aggregation off in the RoCE firmware, if it is on
 * @dev: the device
 *
 * Context: May sleep.
 * Return: false if the firmware is silent.
 */
bool bnxt_re_lag_disable(struct bnxt_re_dev *dev)
{
	int err;

	if (!READ_ONCE(dev->lag.enabled))
		return true;

	err = bnxt_re_lag_send(dev, NULL, HCA_CMD_TEARDOWN);
	if (err && !hca_cmd_refused(err))
		return false;

	WRITE_ONCE(dev->lag.enabled, false);
	return true;
}

/**
 * bnxt_re_lag_release() - free the link aggregation group, if there is one
 * @dev: the device
 *
 * Context: May sleep. May be called more than once.
 */
void bnxt_re_lag_release(struct bnxt_re_dev *dev)
{
	struct bnxt_re_hwrm_lag_free req = { .id = dev->lag.group };

	if (!dev->lag.has_group)
		return;

	WRITE_ONCE(dev->lag.has_group, false);
	bnxt_re_hwrm(dev, BNXT_RE_HWRM_LAG_FREE, &req, sizeof(req), NULL, 0);
}
