// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Binds the module to PCI functions. It tells libhca about their resets, PCI
 * errors and system sleep, during which they can have no RDMA device.
 */

#include <linux/module.h>
#include <linux/pci.h>

#include "compat_mode/device.h"
#include "debugfs.h"
#include "device.h"
#include "hw/regs.h"
#include "netdev.h"

MODULE_DESCRIPTION("Alibaba Elastic RDMA adapter driver");
MODULE_LICENSE("Dual BSD/GPL");

static struct hca_function *erdma_function_of(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	return fn->function;
}

/* Once this returns, DMA has stopped and nothing touches the function. */
static void erdma_go_offline(struct pci_dev *pdev, const char *why)
{
	hca_function_suspend(erdma_function_of(pdev), false, why);
	hca_function_sync(erdma_function_of(pdev), MAX_SCHEDULE_TIMEOUT);
}

static void erdma_go_online(struct pci_dev *pdev)
{
	hca_function_unblock(erdma_function_of(pdev), HCA_OFFLINE);
}

/* Everything that this takes is a managed resource, so nothing has to undo it. */
static int erdma_pci_init(struct erdma_function *fn)
{
	struct pci_dev *pdev = fn->pdev;
	int err;

	err = pcim_enable_device(pdev);
	if (err)
		return err;

	err = dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(64));
	if (err)
		return err;
	dma_set_max_seg_size(&pdev->dev, UINT_MAX);

	/* The shared page for CQs is the last that every adapter has. */
	if (pci_resource_len(pdev, ERDMA_BAR) < ERDMA_DB_SHARED_CQ + ERDMA_PAGE_SIZE)
		return dev_err_probe(&pdev->dev, -ENXIO,
				     "BAR 0 is too small for the doorbells\n");

	fn->bar = devm_ioremap_resource(&pdev->dev, &pdev->resource[ERDMA_BAR]);
	if (IS_ERR(fn->bar))
		return PTR_ERR(fn->bar);

	/* A function without RDMA reports version 0. */
	if (!readl(fn->bar + ERDMA_REG_VERSION))
		return -ENODEV;

	return pci_save_state(pdev);
}

static int erdma_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct erdma_function *fn;
	int err;

	fn = devm_kzalloc(&pdev->dev, sizeof(*fn), GFP_KERNEL);
	if (!fn)
		return -ENOMEM;

	fn->pdev = pdev;
	mutex_init(&fn->lock);
	pci_set_drvdata(pdev, fn);

	err = erdma_pci_init(fn);
	if (err)
		return err;

	/* The bring-up needs fn->function, so the function starts out blocked. */
	fn->function = hca_function_create(&pdev->dev, &erdma_function_ops, fn, HCA_DEPRIVED);
	if (!fn->function)
		return -ENOMEM;

	hca_function_unblock(fn->function, HCA_DEPRIVED);
	return 0;
}

static void erdma_remove(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	if (pci_device_is_present(pdev))
		hca_function_unbind(fn->function);
	else
		hca_function_unplug(fn->function, "the adapter has been unplugged");
	erdma_netdev_exit(fn);
	hca_function_destroy(fn->function);
}

static void erdma_shutdown(struct pci_dev *pdev)
{
	erdma_go_offline(pdev, NULL);
}

static int erdma_suspend(struct device *dev)
{
	erdma_go_offline(to_pci_dev(dev), "the system is being suspended");
	return 0;
}

static int erdma_resume(struct device *dev)
{
	erdma_go_online(to_pci_dev(dev));
	return 0;
}

static DEFINE_SIMPLE_DEV_PM_OPS(erdma_pm_ops, erdma_suspend, erdma_resume);

static pci_ers_result_t erdma_error_detected(struct pci_dev *pdev,
					     pci_channel_state_t state)
{
	static const char why[] = "a PCI error was reported";

	if (state == pci_channel_io_perm_failure) {
		hca_function_unplug(erdma_function_of(pdev), why);
		return PCI_ERS_RESULT_DISCONNECT;
	}
	erdma_go_offline(pdev, why);
	return PCI_ERS_RESULT_NEED_RESET;
}

static pci_ers_result_t erdma_slot_reset(struct pci_dev *pdev)
{
	pci_restore_state(pdev);
	pci_save_state(pdev);
	return PCI_ERS_RESULT_RECOVERED;
}

static void erdma_reset_prepare(struct pci_dev *pdev)
{
	erdma_go_offline(pdev, "the PCI function is being reset");
}

static const struct pci_error_handlers erdma_error_handlers = {
	.error_detected = erdma_error_detected,
	.slot_reset = erdma_slot_reset,
	.resume = erdma_go_online,
	.reset_prepare = erdma_reset_prepare,
	.reset_done = erdma_go_online,
};

static const struct pci_device_id erdma_ids[] = {
	{ PCI_VDEVICE(ALIBABA, ERDMA_PCI_DEVICE_ID) },
	{}
};
MODULE_DEVICE_TABLE(pci, erdma_ids);

static struct pci_driver erdma_driver = {
	.name = KBUILD_MODNAME,
	.id_table = erdma_ids,
	.probe = erdma_probe,
	.remove = erdma_remove,
	.shutdown = erdma_shutdown,
	.err_handler = &erdma_error_handlers,
	/* Devices are numbered in the order of their probes. */
	.driver.probe_type = PROBE_FORCE_SYNCHRONOUS,
	.driver.pm = pm_sleep_ptr(&erdma_pm_ops),
};

static int __init erdma_init(void)
{
	int err;

	err = erdma_compat_init();
	if (err)
		return err;

	erdma_debugfs_init();
	err = pci_register_driver(&erdma_driver);
	if (err) {
		erdma_debugfs_exit();
		erdma_compat_exit();
	}
	return err;
}
module_init(erdma_init);

static void __exit erdma_exit(void)
{
	pci_unregister_driver(&erdma_driver);
	erdma_debugfs_exit();
	erdma_compat_exit();
}
module_exit(erdma_exit);
