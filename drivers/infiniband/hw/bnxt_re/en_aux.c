// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A bnxt_en that offers each function as a device on the auxiliary bus. It
 * calls our suspend and resume itself, for firmware resets and PCI errors as
 * well as for sleep, under its own mutex and without RTNL.
 */
#include <linux/auxiliary_bus.h>
#include <linux/module.h>

#include "en_core.h"

/* Whoever closes the netdev holds RTNL and waits for a suspend, so that must end. */
#define EN_AUX_SYNC_TIMEOUT	(5 * HZ)

static void en_aux_irqs_restart(void *handle, struct bnxt_msix_entry *table)
{
	struct en_func *func = handle;

	/* This can overtake en_join(). */
	mutex_lock(&func->irq_lock);
	func->en.nr_vectors = func->edev->ulp_tbl->msix_requested;
	mutex_unlock(&func->irq_lock);
	en_irqs_restart(func, table);
}

/* A reset that came while the netdev was down is found when that is opened again. */
static void en_aux_irqs_stop(void *handle, bool firmware_was_reset)
{
	if (firmware_was_reset)
		en_func_halt(handle, EN_HALT_FIRMWARE);
	else
		en_irqs_stop(handle);
}

#ifdef BNXT_EN_PASSES_EVENTS
static struct bnxt_ulp_ops en_aux_ops = {
	.ulp_irq_stop = en_aux_irqs_stop,
	.ulp_irq_restart = en_aux_irqs_restart,
	.ulp_async_notifier = en_func_event,
};

void en_subscribe(struct en_func *func, unsigned int highest)
{
	bnxt_register_async_events(func->edev, &func->subscribed, highest);
}
#else
/* This bnxt_en does not say why, and has cleared the bit by the time that it suspends us. */
static void en_aux_irqs_stop_unexplained(void *handle)
{
	struct en_func *func = handle;

	en_aux_irqs_stop(func, BNXT_EN_PRIV(func->en.netdev, state) & EN_STATE_WAS_RESET);
}

static struct bnxt_ulp_ops en_aux_ops = {
	.ulp_irq_stop = en_aux_irqs_stop_unexplained,
	.ulp_irq_restart = en_aux_irqs_restart,
};

void en_subscribe(struct en_func *func, unsigned int highest)
{
}
#endif

/*
 * A bring-up can wait here for bnxt_en's mutex although suspend waits for
 * the bring-up: suspend is only called once we have registered.
 */
int en_join(struct en_func *func)
{
	struct bnxt_en_dev *edev = func->edev;
	int err;

	if (func->joined)
		return 0;
	err = bnxt_register_dev(edev, &en_aux_ops, func);
	if (err)
		return err;
	func->joined = true;

	/* The table in edev is stale if bnxt_en has stopped the vectors since. */
	mutex_lock(&func->irq_lock);
	if (!func->en.nr_vectors && !func->irqs_gone) {
		func->en.nr_vectors = edev->ulp_tbl->msix_requested;
		err = en_irqs_adopt(func, edev->msix_entries);
	}
	mutex_unlock(&func->irq_lock);
	return err;
}

void en_leave(struct en_func *func)
{
	bnxt_unregister_dev(func->edev);
}

int en_send(struct en_func *func, struct bnxt_fw_msg *msg)
{
	return bnxt_send_msg(func->edev, msg);
}

static int en_aux_probe(struct auxiliary_device *adev, const struct auxiliary_device_id *id)
{
	struct bnxt_en_dev *edev = container_of(adev, struct bnxt_aux_priv, aux_dev)->edev;
	struct en_func *func;

	func = devm_kzalloc(&adev->dev, sizeof(*func), GFP_KERNEL);
	if (!func || en_func_init(func, edev))
		return -ENOMEM;

	func->en.chip = edev->chip_num;
	func->en.stats_size = edev->hw_ring_stats_size;
	func->en.is_vf = edev->flags & BNXT_EN_FLAG_VF;
	func->en.fw_sizes_vfs = edev->flags & BNXT_EN_FLAG_ROCE_VF_RES_MGMT;
	auxiliary_set_drvdata(adev, func);
	en_func_start(func);
	return 0;
}

static void en_aux_remove(struct auxiliary_device *adev)
{
	en_func_finish(auxiliary_get_drvdata(adev));
}

static int en_aux_suspend(struct auxiliary_device *adev, pm_message_t state)
{
	struct en_func *func = auxiliary_get_drvdata(adev);
	enum en_halt cause = en_func_diagnose(func, func->edev->en_state);

	/* Only a device that is up can leave the firmware in good order. */
	if (cause == EN_HALT_PLANNED) {
		hca_function_block(func->en.function, HCA_OFFLINE);
		hca_function_sync(func->en.function, EN_AUX_SYNC_TIMEOUT);
	}
	en_func_halt(func, cause);
	return 0;
}

static int en_aux_resume(struct auxiliary_device *adev)
{
	struct en_func *func = auxiliary_get_drvdata(adev);

	en_aux_irqs_restart(func, func->edev->msix_entries);
	en_func_start(func);
	return 0;
}

static const struct auxiliary_device_id en_aux_ids[] = {
	{ .name = "bnxt_en.rdma" },
	{}
};
MODULE_DEVICE_TABLE(auxiliary, en_aux_ids);

static struct auxiliary_driver en_aux_driver = {
	.name = "rdma",
	.id_table = en_aux_ids,
	.probe = en_aux_probe,
	.suspend = en_aux_suspend,
	.resume = en_aux_resume,
	.remove = en_aux_remove,
	.shutdown = en_aux_remove,
};

int bnxt_re_en_init(void)
{
	return auxiliary_driver_register(&en_aux_driver);
}

void bnxt_re_en_exit(void)
{
	auxiliary_driver_unregister(&en_aux_driver);
}
