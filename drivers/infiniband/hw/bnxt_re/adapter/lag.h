/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_LAG_H
#define BNXT_RE_ADAPTER_LAG_H

#include "hw/lag.h"

struct bnxt_re_dev;
struct net_device;

/**
 * struct bnxt_re_lag - what a leader's device has told the firmware
 * @ports: the ports and the mode that the firmware has last accepted
 * @enabled: the RoCE firmware may be aggregating the links
 * @has_group: HWRM has a link aggregation group for the ports
 * @group: the id of that group
 */
struct bnxt_re_lag {
	struct bnxt_re_lag_ports ports;
	bool enabled;
	bool has_group;
	u8 group;
};

struct net_device *bnxt_re_port_bond_rcu(struct net_device *port);
struct net_device *bnxt_re_netdev_get(struct bnxt_re_dev *dev);
int bnxt_re_lag_prepare(struct bnxt_re_dev *dev);
int bnxt_re_lag_update(struct bnxt_re_dev *dev, bool repeat);
bool bnxt_re_lag_disable(struct bnxt_re_dev *dev);
void bnxt_re_lag_release(struct bnxt_re_dev *dev);

#endif
