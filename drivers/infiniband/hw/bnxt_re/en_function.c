// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What the driver does when bnxt_en offers, stops, restarts or withdraws a
 * function. Each step is reported to libhca's state machine, which makes and
 * removes the RDMA devices in the background.
 */

#include <linux/bnxt/ulp.h>
#include <linux/unaligned.h>

#include "adapter/en_irq.h"
#include "bond.h"
#include "configfs.h"
#include "en_function.h"

/* An event is a completion record, with its id in the second 16-bit word. */
#define BNXT_RE_EN_EVENT_ID_OFFSET	2

/**
 * bnxt_re_en_setup() - take charge of a function that bnxt_en offers
 * @en: zeroed memory for the function
 * @edev: bnxt_en's handle for it
 * @ops: how its RDMA devices are made and removed; their context is @en
 *
 * The first device is made after bnxt_re_en_start(). To let go of the function,
 * call bnxt_re_en_unbind(), unregister from bnxt_en, and call bnxt_re_en_cleanup().
 *
 * Context: may sleep.
 * Return: 0 or -ENOMEM.
 */
int bnxt_re_en_setup(struct bnxt_re_en *en, struct bnxt_en_dev *edev,
		     const struct hca_function_ops *ops)
{
	en->function = hca_function_create(&edev->pdev->dev, ops, en, HCA_OFFLINE);
	if (!en->function)
		return -ENOMEM;

	en->edev = edev;
	en->pdev = edev->pdev;
	en->netdev = edev->net;
	en->l2_db_size = edev->l2_db_size;
	mutex_init(&en->irqs.lock);
	mutex_init(&en->settings.lock);
	bnxt_re_en_events_init(en);
	bnxt_re_bond_add(en);
	return 0;
}

/**
 * bnxt_re_en_unbind() - remove the function's RDMA device, and make no other
 * @en: the function
 *
 * Context: may sleep, and takes RTNL.
 */
void bnxt_re_en_unbind(struct bnxt_re_en *en)
{
	bnxt_re_bond_remove(en);
	if (pci_device_is_present(en->pdev))
		hca_function_unbind(en->function);
	else
		hca_function_unplug(en->function, BNXT_RE_UNPLUGGED);
}

/**
 * bnxt_re_en_cleanup() - undo bnxt_re_en_setup()
 * @en: the function, which is unbound and no longer registered with bnxt_en
 *
 * Context: may sleep.
 */
void bnxt_re_en_cleanup(struct bnxt_re_en *en)
{
	bnxt_re_configfs_remove(&en->settings);
	bnxt_re_en_events_exit(en);
	hca_function_destroy(en->function);
	en->function = NULL;
}

/**
 * bnxt_re_en_start() - report that the function is up, for the first time or again
 * @en: the function
 *
 * Context: may sleep. The caller may hold RTNL.
 */
void bnxt_re_en_start(struct bnxt_re_en *en)
{
	bool was_reset;

	/*
	 * A bring-up can fail on a function that was stopped before the driver
	 * registered. No stop was reported then, and libhca tries again only at
	 * the end of a block, so begin one.
	 */
	hca_function_block(en->function, HCA_OFFLINE);

	was_reset = xchg(&en->firmware_lost, false);
	if (was_reset)
		hca_function_was_reset(en->function);
	hca_function_unblock(en->function, HCA_OFFLINE);
	bnxt_re_bond_set_stopped(en, false);
}

/**
 * bnxt_re_en_stop_cause() - find out why bnxt_en is stopping a function
 * @en: the function
 * @state: bnxt_en's state word at the time of the stop
 *
 * Context: any.
 * Return: the cause, for bnxt_re_en_stop().
 */
enum bnxt_re_en_stop_cause bnxt_re_en_stop_cause(struct bnxt_re_en *en, unsigned long state)
{
	if (state & (BNXT_RE_EN_STATE_CRASHED | BNXT_RE_EN_STATE_WAS_RESET))
		return BNXT_RE_EN_STOP_FIRMWARE;
	if (pci_channel_offline(en->pdev))
		return BNXT_RE_EN_STOP_PCI_ERROR;
	return BNXT_RE_EN_STOP_PLANNED;
}

/**
 * bnxt_re_en_stop() - take the adapter and the interrupts away from the RDMA device
 * @en: the function
 * @cause: why bnxt_en is stopping it
 *
 * The device fails but stays registered. It is replaced after bnxt_re_en_start().
 *
 * Context: may sleep. The caller may hold RTNL.
 */
void bnxt_re_en_stop(struct bnxt_re_en *en, enum bnxt_re_en_stop_cause cause)
{
	static const char *const reasons[] = {
		[BNXT_RE_EN_STOP_PLANNED] = "bnxt_en is stopping the function",
		[BNXT_RE_EN_STOP_FIRMWARE] = "bnxt_en has lost the firmware",
		[BNXT_RE_EN_STOP_PCI_ERROR] = "a PCI error was reported",
	};
	bool firmware_answers = cause == BNXT_RE_EN_STOP_PLANNED;

	hca_function_suspend(en->function, firmware_answers, reasons[cause]);
	bnxt_re_bond_set_stopped(en, true);
	if (firmware_answers)
		bnxt_re_bond_stop_leader(en);
	else
		WRITE_ONCE(en->firmware_lost, true);
	bnxt_re_en_irqs_stop(en);
}

/**
 * bnxt_re_en_check_registration() - check that bnxt_en has given what a device needs
 * @en: the function
 * @err: the result of registering with bnxt_en
 *
 * Context: any.
 * Return: 0, @err, or -ENOSPC if there are too few vectors. The reason is in the log.
 */
int bnxt_re_en_check_registration(struct bnxt_re_en *en, int err)
{
	if (err) {
		dev_err(&en->pdev->dev, "no RDMA: bnxt_en refused: %pe\n", ERR_PTR(err));
		return err;
	}
	if (en->nr_vectors >= BNXT_RE_EN_MIN_VECTORS)
		return 0;

	dev_err(&en->pdev->dev,
		"no RDMA: bnxt_en lends %u of the %u vectors needed; lower its channel count\n",
		en->nr_vectors, BNXT_RE_EN_MIN_VECTORS);
	return -ENOSPC;
}

/**
 * bnxt_re_en_vectors_changed() - move the interrupts to bnxt_en's new MSI-X table
 * @en: the function
 * @table: the new vectors, or NULL if bnxt_en could not allocate any
 *
 * A device that does not get its interrupts back fails, and the function has no
 * other until a later call succeeds.
 *
 * Context: may sleep. Takes @en->irqs.lock. The caller may hold RTNL.
 */
void bnxt_re_en_vectors_changed(struct bnxt_re_en *en, const struct bnxt_msix_entry *table)
{
	int err = -ENOSPC;

	mutex_lock(&en->irqs.lock);
	if (table)
		err = bnxt_re_en_irqs_start(en, table);
	mutex_unlock(&en->irqs.lock);

	if (err) {
		dev_err(&en->pdev->dev, "RDMA has lost its interrupts: %pe\n", ERR_PTR(err));
		hca_function_block(en->function, HCA_DEPRIVED);
		hca_function_fail(en->function, "bnxt_en has taken the interrupts away");
		return;
	}
	hca_function_unblock(en->function, HCA_DEPRIVED);
}

/**
 * bnxt_re_en_async_event() - bnxt_en's callback for a subscribed event
 * @handle: the function's struct bnxt_re_en
 * @event: the firmware's completion record
 *
 * Context: bnxt_en's NAPI poll.
 */
void bnxt_re_en_async_event(void *handle, struct hwrm_async_event_cmpl *event)
{
	u16 id = get_unaligned_le16((void *)event + BNXT_RE_EN_EVENT_ID_OFFSET);

	bnxt_re_en_queue_event(handle, id);
}
