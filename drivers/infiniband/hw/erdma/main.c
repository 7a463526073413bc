// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The PCI function: when an RDMA device exists on it, and when it does not. */

#include <linux/etherdevice.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/module.h>

#include "erdma.h"

MODULE_DESCRIPTION("Alibaba Elastic RDMA adapter driver");
MODULE_LICENSE("Dual BSD/GPL");

/**
 * struct erdma_function - a bound PCI function
 * @pdev: the function
 * @bar: its registers
 * @life: makes and removes its RDMA devices
 * @mac: the permanent address of the Ethernet function that it is paired with
 * @notifier: watches for that
 * @mtu: what the adapter assumes after a reset; 0 before the first device
 * @lock: guards @netdev against the making of a device; RTNL guards its changes
 * @netdev: the paired netdev, held
 */
struct erdma_function {
	struct pci_dev *pdev;
	void __iomem *bar;
	struct hca_function *life;
	u8 mac[ETH_ALEN];
	struct notifier_block notifier;
	unsigned int mtu;

	struct mutex lock; /* No function of libhca that sleeps is called under it. */
	struct net_device *netdev;
};

static struct hca_function *erdma_life(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	return fn->life;
}

static struct ib_device *erdma_next_dev(void *context, struct net *net)
{
	struct erdma_function *fn = context;
	struct ib_device *ibdev;

	guard(mutex)(&fn->lock);

	/* It has only just left, and the function is about to hear of it. */
	if (!fn->netdev)
		return ERR_PTR(-ENODEV);

	if (!fn->mtu)
		fn->mtu = READ_ONCE(fn->netdev->mtu);
	ibdev = erdma_dev_alloc(fn->life, fn->pdev, fn->bar, fn->netdev, net);
	if (!IS_ERR(ibdev))
		to_erdma_dev(ibdev)->mtu.value = fn->mtu;
	return ibdev;
}

static const struct hca_function_ops erdma_function_ops = {
	.name = KBUILD_MODNAME,
	.prefix = "",
	.remedy = "resetting the adapter",
	.alloc = erdma_next_dev,
	.up = erdma_dev_up,
	.down = erdma_dev_down,
	.free = erdma_dev_free,
	.stop = erdma_dev_stop,
	.flush = erdma_dev_flush,
};

static void erdma_set_netdev(struct erdma_function *fn, struct net_device *netdev)
{
	guard(mutex)(&fn->lock);

	dev_hold(netdev);
	dev_put(fn->netdev);
	fn->netdev = netdev;
}

static int erdma_netdev_event(struct notifier_block *notifier,
			      unsigned long event, void *info)
{
	struct erdma_function *fn = container_of(notifier, typeof(*fn), notifier);
	struct net_device *netdev = netdev_notifier_info_to_dev(info);

	if (!netdev->dev.parent || memcmp(netdev->perm_addr, fn->mac, ETH_ALEN))
		return NOTIFY_DONE;

	if (event == NETDEV_REGISTER && !fn->netdev) {
		erdma_set_netdev(fn, netdev);
		hca_function_unblock(fn->life, HCA_DEPRIVED);
	}

	/* One that is still registered only changes its namespace. */
	if (event == NETDEV_UNREGISTER && netdev == fn->netdev &&
	    netdev->reg_state != NETREG_REGISTERED) {
		hca_function_block(fn->life, HCA_DEPRIVED);
		erdma_set_netdev(fn, NULL);
		hca_function_fail(fn->life, "its netdev has left");
	}
	return NOTIFY_DONE;
}

/* Once this returns, DMA has stopped and nothing touches the function. */
static void erdma_go_offline(struct pci_dev *pdev, const char *why)
{
	hca_function_suspend(erdma_life(pdev), false, why);
	hca_function_sync(erdma_life(pdev), MAX_SCHEDULE_TIMEOUT);
}

static void erdma_go_online(struct pci_dev *pdev)
{
	hca_function_unblock(erdma_life(pdev), HCA_OFFLINE);
}

static int erdma_claim(struct erdma_function *fn)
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

	if (pci_resource_len(pdev, ERDMA_BAR) <
	    max(ERDMA_DB_KERNEL_SQ, ERDMA_DB_SHARED_CQ + 0UL) + PAGE_SIZE)
		return dev_err_probe(&pdev->dev, -ENXIO,
				     "BAR 0 is too small for the doorbells\n");

	fn->bar = devm_ioremap_resource(&pdev->dev, &pdev->resource[ERDMA_BAR]);
	if (IS_ERR(fn->bar))
		return PTR_ERR(fn->bar);
	if (!readl(fn->bar + ERDMA_REG_VERSION))
		return -ENODEV;

	u64_to_ether_addr(lo_hi_readq(fn->bar + ERDMA_REG_MAC), fn->mac);
	return pci_save_state(pdev);
}

static void erdma_free_function(struct erdma_function *fn)
{
	dev_put(fn->netdev);
	hca_function_destroy(fn->life);
}

static int erdma_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct erdma_function *fn;
	int err;

	fn = devm_kzalloc(&pdev->dev, sizeof(*fn), GFP_KERNEL);
	if (!fn)
		return -ENOMEM;

	fn->pdev = pdev;
	fn->notifier.notifier_call = erdma_netdev_event;
	mutex_init(&fn->lock);
	pci_set_drvdata(pdev, fn);

	err = erdma_claim(fn);
	if (err)
		return err;

	fn->life = hca_function_create(&pdev->dev, &erdma_function_ops, fn, HCA_DEPRIVED);
	if (!fn->life)
		return -ENOMEM;

	err = register_netdevice_notifier(&fn->notifier);
	if (err) {
		hca_function_unbind(fn->life);
		erdma_free_function(fn);
		return err;
	}
	if (!READ_ONCE(fn->netdev))
		dev_info(&pdev->dev, "waiting for a netdev with the address %pM\n",
			 fn->mac);
	return 0;
}

static void erdma_remove(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	if (pci_device_is_present(pdev))
		hca_function_unbind(fn->life);
	else
		hca_function_unplug(fn->life, "the adapter has been unplugged");
	unregister_netdevice_notifier(&fn->notifier);
	erdma_free_function(fn);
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
		hca_function_unplug(erdma_life(pdev), why);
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
	.driver.pm = pm_sleep_ptr(&erdma_pm_ops),
};
module_pci_driver(erdma_driver);
