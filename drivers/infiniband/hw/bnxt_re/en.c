// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What bnxt_en does to a function, in the terms of the function's state machine. */

#include <linux/unaligned.h>

#include "adapter/events.h"
#include "bnxt_re.h"
#include "device.h"
#include "en_core.h"

/* An event is a completion record, with its id in the second 16-bit word. */
#define EN_EVENT_ID_OFFSET	2

#define EN_HWRM_TIMEOUT_MS	500

int bnxt_re_en_join(struct bnxt_re_en *en)
{
	int err = en_join(to_en_func(en));

	if (err) {
		dev_err(&en->pdev->dev, "no RDMA: bnxt_en refused: %pe\n", ERR_PTR(err));
		return err;
	}
	if (en->nr_vectors < BNXT_RE_EN_MIN_VECTORS) {
		dev_err(&en->pdev->dev,
			"no RDMA: bnxt_en lends %u of the %u vectors needed; lower its channel count\n",
			en->nr_vectors, BNXT_RE_EN_MIN_VECTORS);
		return -ENOSPC;
	}
	return 0;
}

static void en_event_work(struct work_struct *work)
{
	struct en_func *func = container_of(work, struct en_func, event_work);
	unsigned long events = xchg(&func->pending, 0);
	unsigned int id;

	guard(mutex)(&func->listener_lock);

	if (!func->listener)
		return;

	for_each_set_bit(id, &events, BITS_PER_LONG) {
		hca_journal_event(hca_function_journal(func->en.function), "HWRM_EVENT", 0, id);
		func->listener->events->hwrm_event(func->listener, id);
	}
}

/* If this succeeds, the caller ends with en_func_finish(). */
int en_func_init(struct en_func *func, struct bnxt_en_dev *edev)
{
	func->en.function = hca_function_create(&edev->pdev->dev, &bnxt_re_function_ops,
						&func->en, HCA_OFFLINE);
	if (!func->en.function)
		return -ENOMEM;

	func->edev = edev;
	func->en.pdev = edev->pdev;
	func->en.netdev = edev->net;
	func->en.l2_db_size = edev->l2_db_size;
	mutex_init(&func->irq_lock);
	mutex_init(&func->listener_lock);
	INIT_WORK(&func->event_work, en_event_work);
	return 0;
}

/* The function is up, for the first time or again. */
void en_func_start(struct en_func *func)
{
	/* A bring-up that found the function stopped has not been told of the stop. */
	hca_function_block(func->en.function, HCA_OFFLINE);
	if (xchg(&func->firmware_lost, false))
		hca_function_was_reset(func->en.function);
	hca_function_unblock(func->en.function, HCA_OFFLINE);
}

/* Takes the adapter away from the device. The caller may hold RTNL. */
void en_func_halt(struct en_func *func, enum en_halt cause)
{
	static const char *const reasons[] = {
		[EN_HALT_PLANNED] = "bnxt_en is stopping the function",
		[EN_HALT_FIRMWARE] = "bnxt_en has lost the firmware",
		[EN_HALT_PCI_ERROR] = "a PCI error was reported",
	};

	hca_function_suspend(func->en.function, cause == EN_HALT_PLANNED, reasons[cause]);
	if (cause != EN_HALT_PLANNED)
		WRITE_ONCE(func->firmware_lost, true);
	en_irqs_stop(func);
}

/* Why bnxt_en stops the function, given its state word. */
enum en_halt en_func_diagnose(struct en_func *func, unsigned long en_state)
{
	if (en_state & (EN_STATE_CRASHED | EN_STATE_WAS_RESET))
		return EN_HALT_FIRMWARE;
	return pci_channel_offline(func->en.pdev) ? EN_HALT_PCI_ERROR : EN_HALT_PLANNED;
}

/* Lets go of the function for good. The caller does not hold RTNL. */
void en_func_finish(struct en_func *func)
{
	struct hca_function *function = func->en.function;

	/* A removal can follow a shutdown. */
	if (!function)
		return;

	if (pci_device_is_present(func->en.pdev))
		hca_function_unbind(function);
	else
		hca_function_unplug(function, "the adapter has been unplugged");

	if (func->joined)
		en_leave(func);
	cancel_work_sync(&func->event_work);
	hca_function_destroy(function);
	func->en.function = NULL;
}

/* bnxt_en calls this from its NAPI poll, for subscribed ids only. */
void en_func_event(void *handle, struct hwrm_async_event_cmpl *event)
{
	struct en_func *func = handle;

	set_bit(get_unaligned_le16((void *)event + EN_EVENT_ID_OFFSET), &func->pending);
	queue_work(system_long_wq, &func->event_work);
}

void bnxt_re_en_listen(struct bnxt_re_en *en, struct bnxt_re_dev *dev)
{
	struct en_func *func = to_en_func(en);

	guard(mutex)(&func->listener_lock);

	func->listener = dev;
}

int bnxt_re_en_hwrm(struct bnxt_re_en *en, void *req, size_t req_len,
		    void *resp, size_t resp_len, unsigned int timeout_ms)
{
	struct en_func *func = to_en_func(en);
	struct bnxt_fw_msg msg = {
		.msg = req,
		.msg_len = req_len,
		.resp = resp,
		.resp_max_len = resp_len,
		.timeout = timeout_ms ?: EN_HWRM_TIMEOUT_MS,
	};

	if (hca_detached(en->function))
		return -ENODEV;
	return en_send(func, &msg);
}

void bnxt_re_en_subscribe(struct bnxt_re_en *en, unsigned long events)
{
	struct en_func *func = to_en_func(en);
	unsigned long touched = func->subscribed | events;

	WRITE_ONCE(func->subscribed, events);
	if (touched && !hca_detached(en->function))
		en_subscribe(func, __fls(touched));
}
