// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The binding to bnxt_en, which offers each function as a device on the
 * auxiliary bus. bnxt_en calls suspend and resume itself, for firmware resets
 * and PCI errors as well as for system sleep. It then holds its own mutex, but
 * not RTNL. An older bnxt_en holds RTNL instead, so no call here waits for that
 * without a limit.
 */

#include <linux/auxiliary_bus.h>
#include <linux/bnxt/ulp.h>
#include <linux/module.h>

#include "adapter/en_irq.h"
#include "en_aux.h"
#include "en_function.h"

static const struct hca_function_ops *bnxt_re_aux_function_ops;

static unsigned int bnxt_re_aux_nr_vectors(const struct bnxt_en_dev *edev)
{
	return min_t(unsigned int, edev->ulp_tbl->msix_requested, BNXT_RE_EN_MAX_VECTORS);
}

/* bnxt_en finds a reset that came while the netdev was down when that is opened again. */
static void bnxt_re_aux_irq_stop(void *handle, bool firmware_was_reset)
{
	struct bnxt_re_en *en = handle;

	if (firmware_was_reset)
		bnxt_re_en_stop(en, BNXT_RE_EN_STOP_FIRMWARE);
	else
		bnxt_re_en_irqs_stop(en);
}

static void bnxt_re_aux_irq_restart(void *handle, struct bnxt_msix_entry *table)
{
	struct bnxt_re_en *en = handle;

	/* This call can come before bnxt_re_aux_register() has counted the vectors. */
	mutex_lock(&en->irqs.lock);
	en->nr_vectors = bnxt_re_aux_nr_vectors(en->edev);
	mutex_unlock(&en->irqs.lock);

	bnxt_re_en_vectors_changed(en, table);
}

static struct bnxt_ulp_ops bnxt_re_aux_ulp_ops = {
	.ulp_irq_stop = bnxt_re_aux_irq_stop,
	.ulp_irq_restart = bnxt_re_aux_irq_restart,
	.ulp_async_notifier = bnxt_re_en_async_event,
};

/*
 * Registering takes bnxt_en's mutex, under which a suspend waits for the
 * bring-up. That cannot deadlock, because bnxt_en suspends only a driver that
 * has registered, and a function is registered only once.
 */
static int bnxt_re_aux_register(struct bnxt_re_en *en)
{
	struct bnxt_en_dev *edev = en->edev;
	int err;

	if (en->registered)
		return 0;

	err = bnxt_register_dev(edev, &bnxt_re_aux_ulp_ops, en);
	if (err)
		return err;
	en->registered = true;
	en->stats_blocks = bnxt_en_stats_blocks(edev);

	guard(mutex)(&en->irqs.lock);

	/* The table in edev is stale if bnxt_en has already stopped or restarted the vectors. */
	if (en->nr_vectors || en->irqs.stopped)
		return 0;

	en->nr_vectors = bnxt_re_aux_nr_vectors(edev);
	return bnxt_re_en_irqs_start(en, edev->msix_entries);
}

/**
 * bnxt_re_en_register() - get from bnxt_en what a device needs
 * @en: the function
 *
 * Every bring-up begins with this. The function stays registered with bnxt_en
 * from the first one until it is removed.
 *
 * Context: may sleep. The caller holds neither RTNL nor the netdev's lock.
 * Return: 0, or a negative errno with the reason in the log.
 */
int bnxt_re_en_register(struct bnxt_re_en *en)
{
	int err;

	err = bnxt_re_aux_register(en);
	return bnxt_re_en_check_registration(en, err);
}

static int bnxt_re_aux_probe(struct auxiliary_device *adev, const struct auxiliary_device_id *id)
{
	struct bnxt_en_dev *edev = container_of(adev, struct bnxt_aux_priv, aux_dev)->edev;
	struct bnxt_re_en *en;
	int err;

	en = devm_kzalloc(&adev->dev, sizeof(*en), GFP_KERNEL);
	if (!en)
		return -ENOMEM;

	err = bnxt_re_en_setup(en, edev, bnxt_re_aux_function_ops);
	if (err)
		return err;

	en->chip = edev->chip_num;
	en->stats_size = edev->hw_ring_stats_size;
	en->is_vf = edev->flags & BNXT_EN_FLAG_VF;
	en->fw_sizes_vfs = edev->flags & BNXT_EN_FLAG_ROCE_VF_RES_MGMT;
	auxiliary_set_drvdata(adev, en);
	bnxt_re_en_start(en);
	return 0;
}

static void bnxt_re_aux_remove(struct auxiliary_device *adev)
{
	struct bnxt_re_en *en = auxiliary_get_drvdata(adev);

	/* A removal can follow a shutdown, which has done the same work. */
	if (!en->function)
		return;

	bnxt_re_en_unbind(en);
	if (en->registered)
		bnxt_unregister_dev(en->edev);
	bnxt_re_en_cleanup(en);
}

static int bnxt_re_aux_suspend(struct auxiliary_device *adev, pm_message_t state)
{
	struct bnxt_re_en *en = auxiliary_get_drvdata(adev);
	enum bnxt_re_en_stop_cause cause = bnxt_re_en_stop_cause(en, en->edev->en_state);

	/* Let a bring-up end: only a whole device can take its objects out of the firmware. */
	if (cause == BNXT_RE_EN_STOP_PLANNED) {
		hca_function_block(en->function, HCA_OFFLINE);
		hca_function_sync(en->function, BNXT_RE_EN_SYNC_TIMEOUT);
	}
	bnxt_re_en_stop(en, cause);
	return 0;
}

static int bnxt_re_aux_resume(struct auxiliary_device *adev)
{
	struct bnxt_re_en *en = auxiliary_get_drvdata(adev);

	bnxt_re_aux_irq_restart(en, en->edev->msix_entries);
	bnxt_re_en_start(en);
	return 0;
}

static const struct auxiliary_device_id bnxt_re_aux_ids[] = {
	{ .name = "bnxt_en.rdma" },
	{}
};
MODULE_DEVICE_TABLE(auxiliary, bnxt_re_aux_ids);

static struct auxiliary_driver bnxt_re_aux_driver = {
	.name = "rdma",
	.id_table = bnxt_re_aux_ids,
	.probe = bnxt_re_aux_probe,
	.suspend = bnxt_re_aux_suspend,
	.resume = bnxt_re_aux_resume,
	.remove = bnxt_re_aux_remove,
	.shutdown = bnxt_re_aux_remove,
	/* Devices are numbered in the order of their probes. */
	.driver.probe_type = PROBE_FORCE_SYNCHRONOUS,
};

/**
 * bnxt_re_en_init() - bind to every function that bnxt_en offers, now or later
 * @ops: how the RDMA devices of a function are made and removed
 *
 * The devices are added in the background.
 *
 * Context: module_init().
 * Return: 0 or a negative errno.
 */
int bnxt_re_en_init(const struct hca_function_ops *ops)
{
	bnxt_re_aux_function_ops = ops;
	return auxiliary_driver_register(&bnxt_re_aux_driver);
}

/**
 * bnxt_re_en_exit() - remove every RDMA device, and let go of every function
 *
 * Context: module_exit().
 */
void bnxt_re_en_exit(void)
{
	auxiliary_driver_unregister(&bnxt_re_aux_driver);
}
