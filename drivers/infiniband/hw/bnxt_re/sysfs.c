// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The device's own attributes in sysfs. */

#include <libhca/verbs.h>

#include "sysfs.h"

/**
 * bnxt_re_read_board_id() - read the adapter's part number
 * @dev: the device; its board id stays empty if that cannot be read
 *
 * The number is in the vital product data. A VF has none, and shows its device id.
 *
 * Context: May sleep.
 */
void bnxt_re_read_board_id(struct bnxt_re_dev *dev)
{
	struct pci_dev *pdev = dev->en->pdev;
	unsigned int size, length;
	const char *vpd;
	int at;

	if (dev->en->is_vf) {
		snprintf(dev->board_id, sizeof(dev->board_id), "%#x-VF", pdev->device);
		return;
	}

	vpd = pci_vpd_alloc(pdev, &size);
	if (IS_ERR(vpd))
		return;

	at = pci_vpd_find_ro_info_keyword(vpd, size, PCI_VPD_RO_KEYWORD_PARTNO, &length);
	if (at >= 0)
		scnprintf(dev->board_id, sizeof(dev->board_id), "%.*s", length, vpd + at);
	kfree(vpd);
}

static ssize_t board_id_show(struct device *device, struct device_attribute *attr,
			     char *buf)
{
	return sysfs_emit(buf, "%s\n",
			  rdma_device_to_drv_device(device, struct bnxt_re_dev, ibdev)->board_id);
}
static DEVICE_ATTR_RO(board_id);

static ssize_t hca_type_show(struct device *device, struct device_attribute *attr,
			     char *buf)
{
	return sysfs_emit(buf, "0x%x\n", to_pci_dev(device->parent)->device);
}
static DEVICE_ATTR_RO(hca_type);

static ssize_t hw_rev_show(struct device *device, struct device_attribute *attr,
			   char *buf)
{
	return sysfs_emit(buf, "0x%x\n", to_pci_dev(device->parent)->revision);
}
static DEVICE_ATTR_RO(hw_rev);

static ssize_t link_aggregation_show(struct device *device, struct device_attribute *attr,
				     char *buf)
{
	struct bnxt_re_dev *dev = rdma_device_to_drv_device(device, struct bnxt_re_dev, ibdev);
	const char *obstacle = READ_ONCE(dev->en->bond.obstacle);

	if (READ_ONCE(dev->lag.enabled) && !hca_failed(dev->function))
		return sysfs_emit(buf, "on\n");
	if (obstacle)
		return sysfs_emit(buf, "off: %s\n", obstacle);
	return sysfs_emit(buf, "off\n");
}
static DEVICE_ATTR_RO(link_aggregation);

static const struct attribute_group bnxt_re_attr_group = {
	.attrs = (struct attribute *[]){
		&dev_attr_board_id.attr,
		&dev_attr_hca_type.attr,
		&dev_attr_hw_rev.attr,
		&dev_attr_link_aggregation.attr,
		NULL
	},
};

const struct ib_device_ops bnxt_re_sysfs_ops = {
	.device_group = &bnxt_re_attr_group,
	.modify_device = hca_modify_device,
};
