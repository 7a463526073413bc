// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The conditions for link aggregation, which are those of Broadcom's driver. One that is
 * not met is returned as the words that sysfs and the log show.
 */

#include <linux/rtnetlink.h>
#include <net/bonding.h>

#include "adapter/hwrm.h"
#include "bnxt_re.h"
#include "bond_rules.h"

#define BNXT_RE_FUNCTIONS_PER_SLOT	8

/* A slot with exactly the physical functions 0 and 1 gives the map 0x3. */
static unsigned int bnxt_re_slot_functions(struct pci_dev *pdev)
{
	unsigned int map = 0;

	for (unsigned int i = 0; i < BNXT_RE_FUNCTIONS_PER_SLOT; i++) {
		struct pci_dev *other;

		other = pci_get_slot(pdev->bus, PCI_DEVFN(PCI_SLOT(pdev->devfn), i));
		if (other && !other->is_virtfn)
			map |= BIT(i);
		pci_dev_put(other);
	}
	return map;
}

/* Firmware that is too old to say whether it aggregates links does so. */
static bool bnxt_re_firmware_aggregates(const struct bnxt_re_dev *dev)
{
	return !(dev->caps.flags & BNXT_RE_CAP_AGGREGATION_KNOWN) ||
	       dev->caps.flags & BNXT_RE_CAP_AGGREGATION;
}

static bool bnxt_re_is_partitioned(const struct bnxt_re_hwrm_func_config *config)
{
	return config->partition >= BNXT_RE_PARTITION_FIRST &&
	       config->partition <= BNXT_RE_PARTITION_LAST;
}

/* Returns 0 if the firmware does not tell. */
static unsigned int bnxt_re_count_ports(struct bnxt_re_dev *dev)
{
	struct bnxt_re_hwrm_port_req req = { .port = dev->answers.config.port };
	struct bnxt_re_hwrm_port_caps answer = {};
	int err;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_PORT_CAPS, &req, sizeof(req), &answer,
			   sizeof(answer));
	return err ? 0 : answer.ports;
}

/**
 * bnxt_re_adapter_unfit() - check that an adapter and its firmware can aggregate links
 * @dev: a device of one of its functions, which knows the limits of the firmware
 *
 * Context: May sleep.
 * Return: NULL if they can, or else the reason.
 */
const char *bnxt_re_adapter_unfit(struct bnxt_re_dev *dev)
{
	const struct bnxt_re_hwrm_func_config *config = &dev->answers.config;

	if (dev->en->is_vf)
		return "the function is a virtual one";
	if (dev->gen == BNXT_RE_P4)
		return "the chip is older than P5";
	if (bnxt_re_slot_functions(dev->en->pdev) != (BIT(0) | BIT(1)))
		return "the adapter does not have exactly two PCI functions";
	if (bnxt_re_is_partitioned(config))
		return "the adapter's ports are partitioned (NPAR)";
	if (le16_to_cpu(config->flags) & BNXT_RE_CONFIG_MULTI_HOST)
		return "the adapter serves several hosts or PCI roots";
	/* Either the RoCE firmware or the chip has to do it, and not both. */
	if (bnxt_re_firmware_aggregates(dev) == dev->caps.hw_lag)
		return "the firmware does not offer it";
	if (bnxt_re_count_ports(dev) != 2)
		return "the adapter does not have exactly two ports";
	return NULL;
}

static bool bnxt_re_bond_mode_is_supported(int mode)
{
	return mode == BOND_MODE_ACTIVEBACKUP || mode == BOND_MODE_XOR || mode == BOND_MODE_8023AD;
}

/* Virtual functions that are made later do not end an aggregation. They get no RDMA instead. */
static bool bnxt_re_vfs_are_in_the_way(const struct bnxt_re_en *en,
				       const struct bnxt_re_en *partner)
{
	if (en->bond.hw_lag)
		return false;
	if (en->bond.role == BNXT_RE_LEADER || partner->bond.role == BNXT_RE_LEADER)
		return false;
	return pci_num_vf(en->pdev) || pci_num_vf(partner->pdev);
}

/* bnxt_en closes a port whose reset has failed, and does not start its function again. */
static bool bnxt_re_was_given_up(const struct bnxt_re_en *en)
{
	return en->bond.stopped && !netif_running(en->netdev);
}

/**
 * bnxt_re_bond_obstacle() - check that the bond of a function's port can be aggregated
 * @en: the function, whose port is in a bond
 * @partner: the adapter's other function, or NULL if the driver does not have it
 *
 * The two functions get the same verdict, though maybe not in the same words.
 *
 * Context: The caller holds RTNL and the lock of the functions' list.
 * Return: NULL if it can, or else the reason.
 */
const char *bnxt_re_bond_obstacle(const struct bnxt_re_en *en, const struct bnxt_re_en *partner)
{
	struct net_device *master = netdev_master_upper_dev_get(en->netdev);
	struct bonding *bond = netdev_priv(master);

	if (en->bond.unfit)
		return en->bond.unfit;
	if (!partner || partner->bond.unfit || partner->bond.leaving || en->bond.leaving)
		return "the adapter's other function is not ready for it";
	if (bnxt_re_was_given_up(en) || bnxt_re_was_given_up(partner))
		return "one of the adapter's functions has failed";
	if (netdev_master_upper_dev_get(partner->netdev) != master)
		return "the adapter's other port is not in the bond";
	if (bond->slave_cnt != 2)
		return "the bond has other ports too";
	if (!bnxt_re_bond_mode_is_supported(BOND_MODE(bond)))
		return "the bond's mode is not active-backup, balance-xor or 802.3ad";
	if (bnxt_re_vfs_are_in_the_way(en, partner))
		return "the adapter has virtual functions";
	if (en->bond.refused || partner->bond.refused)
		return "the firmware has refused it";
	return NULL;
}
