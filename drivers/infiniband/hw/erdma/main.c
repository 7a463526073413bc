// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The PCI function: when an RDMA device exists on it, and when it does not. */

#include <linux/etherdevice.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/module.h>

#include <libhca/users.h>

#include "erdma.h"

MODULE_DESCRIPTION("Alibaba Elastic RDMA adapter driver");
MODULE_LICENSE("Dual BSD/GPL");

/* An adapter that fails more often than this is left alone. */
#define ERDMA_MAX_RESTARTS	3
#define ERDMA_STABLE_TIME	(10 * 60 * HZ)
#define ERDMA_RESTART_DELAY	HZ

/**
 * struct erdma_function - a bound PCI function
 * @pdev: the function
 * @bar: its registers
 * @journal: what outlasts each @dev
 * @mac: the permanent address of the Ethernet function that it is paired with
 * @notifier: watches for that
 * @work: creates and destroys @dev, so that no probe or notifier waits for the
 *	  firmware. Outside it, @dev changes only while @stopped.
 * @restarts: since the adapter was last stable
 * @started: when @dev came up
 * @given_up: no restart until the function is reset or bound again
 * @mtu: what the adapter assumes after a reset
 * @lock: all below; never held across a command
 * @stopped: by a PCI or power management callback
 * @restarting: @dev is coming up after a failure
 * @netdev: the paired netdev, held
 * @dev: the RDMA device
 */
struct erdma_function {
	struct pci_dev *pdev;
	void __iomem *bar;
	struct hca_journal *journal;
	u8 mac[ETH_ALEN];
	struct notifier_block notifier;

	struct delayed_work work;
	unsigned int restarts;
	unsigned long started;
	bool given_up;
	unsigned int mtu;

	struct mutex lock; /* see above */
	bool stopped;
	bool restarting;
	struct net_device *netdev;
	struct erdma_dev *dev;
};

static void erdma_forget_dev(struct erdma_function *fn)
{
	struct erdma_dev *dev = fn->dev;

	scoped_guard(mutex, &fn->lock) {
		fn->dev = NULL;
		fn->restarting = false;
	}
	erdma_dev_free(dev);
}

static void erdma_destroy_dev(struct erdma_function *fn)
{
	erdma_dev_down(fn->dev);
	erdma_forget_dev(fn);
}

/* Does nothing without a netdev. */
static int erdma_create_dev(struct erdma_function *fn)
{
	struct erdma_dev *dev = NULL;
	int err;

	scoped_guard(mutex, &fn->lock) {
		if (fn->stopped || !fn->netdev)
			return 0;

		dev = erdma_dev_alloc(fn->pdev, fn->bar, fn->netdev, fn->journal,
				      &fn->work);
		if (!dev)
			return dev_err_probe(&fn->pdev->dev, -ENOMEM,
					     "cannot set up the device\n");

		fn->mtu = fn->mtu ?: READ_ONCE(fn->netdev->mtu);
		dev->mtu = fn->mtu;
		fn->dev = dev;
		fn->restarting = fn->restarts;
	}

	err = erdma_dev_up(dev);
	if (err) {
		erdma_forget_dev(fn);
		return err;
	}

	hca_health_started(&dev->health);
	fn->started = jiffies;
	scoped_guard(mutex, &fn->lock)
		fn->restarting = false;
	return 0;
}

static void erdma_plan_restart(struct erdma_function *fn)
{
	if (fn->restarts++ < ERDMA_MAX_RESTARTS) {
		mod_delayed_work(system_long_wq, &fn->work, ERDMA_RESTART_DELAY);
		return;
	}
	dev_err(&fn->pdev->dev,
		"giving up after %u restarts; reset the function or reload the driver\n",
		ERDMA_MAX_RESTARTS);
	hca_journal_note(fn->journal, "too many restarts");
	fn->given_up = true;
}

static void erdma_reconcile(struct work_struct *work)
{
	struct erdma_function *fn = container_of(work, typeof(*fn), work.work);

	if (READ_ONCE(fn->stopped) || fn->given_up)
		return;

	if (fn->dev && hca_failed(&fn->dev->health)) {
		hca_users_await(&fn->dev->qps, &fn->stopped);
		if (READ_ONCE(fn->stopped))
			return;
		erdma_destroy_dev(fn);
		if (time_after(jiffies, fn->started + ERDMA_STABLE_TIME))
			fn->restarts = 0;
		erdma_plan_restart(fn);
		return;
	}
	if (fn->dev && fn->dev->netdev != READ_ONCE(fn->netdev))
		erdma_destroy_dev(fn);

	if (!fn->dev && erdma_create_dev(fn)) {
		if (fn->restarts)
			erdma_plan_restart(fn);
		else
			fn->given_up = true;
	}
	if (fn->dev)
		erdma_dev_follow_mtu(fn->dev);
}

static int erdma_netdev_event(struct notifier_block *notifier,
			      unsigned long event, void *info)
{
	struct erdma_function *fn = container_of(notifier, typeof(*fn), notifier);
	struct net_device *netdev = netdev_notifier_info_to_dev(info);

	if (!netdev->dev.parent || memcmp(netdev->perm_addr, fn->mac, ETH_ALEN))
		return NOTIFY_DONE;

	guard(mutex)(&fn->lock);

	if (event == NETDEV_REGISTER && !fn->netdev) {
		dev_hold(netdev);
		WRITE_ONCE(fn->netdev, netdev);
	} else if (netdev != fn->netdev) {
		return NOTIFY_DONE;
	} else if (event == NETDEV_UNREGISTER &&
		   netdev->reg_state != NETREG_REGISTERED) {
		/* One that is still registered only changes its namespace. */
		WRITE_ONCE(fn->netdev, NULL);
		dev_put(netdev);
	} else if (event != NETDEV_CHANGEMTU) {
		return NOTIFY_DONE;
	}
	mod_delayed_work(system_long_wq, &fn->work, 0);
	return NOTIFY_OK;
}

/* Ends the work. With @fence, DMA stops now and no command is waited for. */
static void erdma_hold(struct erdma_function *fn, bool fence, const char *why)
{
	scoped_guard(mutex, &fn->lock) {
		WRITE_ONCE(fn->stopped, true);
		if (fn->dev && (fence || fn->restarting))
			hca_health_fail(&fn->dev->health, why);
	}
	cancel_delayed_work_sync(&fn->work);
}

/* To its users this is a failure, after which they look for the next device. */
static void erdma_interrupt(struct pci_dev *pdev, const char *why)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	erdma_hold(fn, true, why);
	if (!fn->dev)
		return;

	hca_users_await(&fn->dev->qps, NULL);
	erdma_destroy_dev(fn);
}

static void erdma_start(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	guard(mutex)(&fn->lock);

	fn->restarts = 0;
	fn->given_up = false;
	WRITE_ONCE(fn->stopped, false);
	mod_delayed_work(system_long_wq, &fn->work, 0);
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

static int erdma_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct erdma_function *fn;
	int err;

	fn = devm_kzalloc(&pdev->dev, sizeof(*fn), GFP_KERNEL);
	if (!fn)
		return -ENOMEM;

	fn->journal = hca_journal_create(&pdev->dev, KBUILD_MODNAME);
	if (!fn->journal)
		return -ENOMEM;

	fn->pdev = pdev;
	fn->notifier.notifier_call = erdma_netdev_event;
	fn->stopped = true;
	mutex_init(&fn->lock);
	INIT_DELAYED_WORK(&fn->work, erdma_reconcile);
	pci_set_drvdata(pdev, fn);

	err = erdma_claim(fn) ?: register_netdevice_notifier(&fn->notifier);
	if (err) {
		cancel_delayed_work_sync(&fn->work);
		dev_put(fn->netdev);
		hca_journal_destroy(fn->journal);
		return err;
	}
	if (!READ_ONCE(fn->netdev))
		dev_info(&pdev->dev, "waiting for a netdev with the address %pM\n",
			 fn->mac);

	erdma_start(pdev);
	return 0;
}

static void erdma_remove(struct pci_dev *pdev)
{
	struct erdma_function *fn = pci_get_drvdata(pdev);

	if (pci_device_is_present(pdev)) {
		erdma_hold(fn, false, NULL);
		if (fn->dev)
			erdma_destroy_dev(fn);
	} else {
		erdma_interrupt(pdev, "the adapter has been unplugged");
	}
	unregister_netdevice_notifier(&fn->notifier);
	cancel_delayed_work_sync(&fn->work);
	dev_put(fn->netdev);
	hca_journal_destroy(fn->journal);
}

static void erdma_shutdown(struct pci_dev *pdev)
{
	erdma_hold(pci_get_drvdata(pdev), true, NULL);
}

static int erdma_suspend(struct device *dev)
{
	erdma_interrupt(to_pci_dev(dev), "the system is being suspended");
	return 0;
}

static int erdma_resume(struct device *dev)
{
	erdma_start(to_pci_dev(dev));
	return 0;
}

static DEFINE_SIMPLE_DEV_PM_OPS(erdma_pm_ops, erdma_suspend, erdma_resume);

static pci_ers_result_t erdma_error_detected(struct pci_dev *pdev,
					     pci_channel_state_t state)
{
	erdma_interrupt(pdev, "a PCI error was reported");

	return state == pci_channel_io_perm_failure ? PCI_ERS_RESULT_DISCONNECT :
						      PCI_ERS_RESULT_NEED_RESET;
}

static pci_ers_result_t erdma_slot_reset(struct pci_dev *pdev)
{
	pci_restore_state(pdev);
	pci_save_state(pdev);
	return PCI_ERS_RESULT_RECOVERED;
}

static void erdma_reset_prepare(struct pci_dev *pdev)
{
	erdma_interrupt(pdev, "the PCI function is being reset");
}

static const struct pci_error_handlers erdma_error_handlers = {
	.error_detected = erdma_error_detected,
	.slot_reset = erdma_slot_reset,
	.resume = erdma_start,
	.reset_prepare = erdma_reset_prepare,
	.reset_done = erdma_start,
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
