// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The life of a function. Bring-up can wait long for firmware and needs RTNL,
 * while bnxt_en calls us under its locks, so a work item does it.
 */
#include <linux/unaligned.h>

#include <libhca/health.h>

#include "en_core.h"

/* An event is a completion record, with its id in the second 16-bit word. */
#define EN_EVENT_ID_OFFSET	2

#define EN_HWRM_TIMEOUT_MS	500

/* Bits of bnxt_en's state word: firmware has been reset, or has crashed. */
#define EN_STATE_WAS_RESET	BIT(3)
#define EN_STATE_CRASHED	BIT(6)

static void en_remove(struct en_func *func, bool was_reset)
{
	if (func->dev)
		bnxt_re_remove(func->dev, was_reset);
	func->dev = NULL;
	if (was_reset)
		hca_function_was_reset(func->en.journal);
}

static void en_add(struct en_func *func)
{
	struct device *parent = &func->en.pdev->dev;
	struct bnxt_re_dev *dev;
	int err;

	err = en_join(func);
	if (err) {
		dev_err(parent, "no RDMA: bnxt_en refused: %pe\n", ERR_PTR(err));
		return;
	}
	if (func->en.nr_vectors < BNXT_RE_EN_MIN_VECTORS) {
		dev_err(parent, "no RDMA: bnxt_en lends %u of the %u vectors needed; lower its channel count\n",
			func->en.nr_vectors, BNXT_RE_EN_MIN_VECTORS);
		return;
	}

	dev = bnxt_re_add(&func->en);
	if (!IS_ERR(dev))
		func->dev = dev;
}

static void en_work(struct work_struct *work)
{
	struct en_func *func = container_of(work, struct en_func, work);
	bool stopped, was_reset;

	if (func->dev && !READ_ONCE(func->halted))
		return;
	if (func->dev)
		bnxt_re_await_users(func->dev, &func->leaving);

	/* A halted device keeps its memory until the function has restarted. */
	scoped_guard(mutex, &func->lock) {
		if (func->stopped)
			return;
		was_reset = func->firmware_lost;
		func->firmware_lost = false;
	}
	en_remove(func, was_reset);

	mutex_lock(&func->lock);
	stopped = func->stopped || func->leaving;
	if (!stopped)
		WRITE_ONCE(func->halted, false);
	mutex_unlock(&func->lock);

	if (!stopped)
		en_add(func);
}

static void en_event_work(struct work_struct *work)
{
	struct en_func *func = container_of(work, struct en_func, event_work);
	unsigned long events = xchg(&func->pending, 0);
	unsigned int id;

	mutex_lock(&func->lock);
	if (func->attached && !func->halted)
		for_each_set_bit(id, &events, BITS_PER_LONG) {
			hca_journal_event(func->en.journal, "HWRM_EVENT", 0, id);
			bnxt_re_event(func->attached, id);
		}
	mutex_unlock(&func->lock);
}

/* If this succeeds, the caller ends with en_func_finish(). */
int en_func_init(struct en_func *func, struct bnxt_en_dev *edev)
{
	func->en.journal = hca_journal_create(&edev->pdev->dev, KBUILD_MODNAME);
	if (!func->en.journal)
		return -ENOMEM;

	func->edev = edev;
	func->en.pdev = edev->pdev;
	func->en.netdev = edev->net;
	func->en.l2_db_size = edev->l2_db_size;
	mutex_init(&func->lock);
	mutex_init(&func->irq_lock);
	INIT_WORK(&func->work, en_work);
	INIT_WORK(&func->event_work, en_event_work);
	return 0;
}

/* The function is up, for the first time or again. */
void en_func_start(struct en_func *func)
{
	mutex_lock(&func->lock);
	func->stopped = false;
	if (!func->leaving)
		queue_work(system_long_wq, &func->work);
	mutex_unlock(&func->lock);
}

/* Take the adapter away from the device. The caller may hold RTNL. */
void en_func_halt(struct en_func *func, enum en_halt cause)
{
	static const char *const reasons[] = {
		[EN_HALT_PLANNED] = "bnxt_en is stopping the function",
		[EN_HALT_FIRMWARE] = "bnxt_en has lost the firmware",
		[EN_HALT_PCI_ERROR] = "a PCI error was reported",
		[EN_HALT_NO_IRQS] = "bnxt_en has taken the interrupts away",
		[EN_HALT_UNPLUGGED] = "the adapter has been unplugged",
	};

	mutex_lock(&func->lock);
	if (func->attached && !func->halted)
		bnxt_re_halt(func->attached, cause == EN_HALT_PLANNED, reasons[cause]);
	WRITE_ONCE(func->halted, true);
	func->stopped = true;
	func->firmware_lost |= cause == EN_HALT_FIRMWARE || cause == EN_HALT_PCI_ERROR;
	mutex_unlock(&func->lock);

	en_irqs_stop(func);
}

/* Why bnxt_en stops the function, given its state word. */
enum en_halt en_func_diagnose(struct en_func *func, unsigned long en_state)
{
	if (en_state & (EN_STATE_CRASHED | EN_STATE_WAS_RESET))
		return EN_HALT_FIRMWARE;
	if (pci_channel_offline(func->en.pdev))
		return EN_HALT_PCI_ERROR;
	return READ_ONCE(func->irqs_gone) ? EN_HALT_NO_IRQS : EN_HALT_PLANNED;
}

/* Let go of the function for good. The caller does not hold RTNL. */
void en_func_finish(struct en_func *func)
{
	bool gone = !pci_device_is_present(func->en.pdev);

	if (gone)
		en_func_halt(func, EN_HALT_UNPLUGGED);

	mutex_lock(&func->lock);
	WRITE_ONCE(func->leaving, true);
	mutex_unlock(&func->lock);
	cancel_work_sync(&func->work);
	if (gone && func->dev)
		bnxt_re_await_users(func->dev, NULL);
	en_remove(func, false);

	if (func->joined)
		en_leave(func);
	func->joined = false;
	cancel_work_sync(&func->event_work);

	/* A removal can follow a shutdown. */
	hca_journal_destroy(func->en.journal);
	func->en.journal = NULL;
}

/* bnxt_en calls this from its NAPI poll, for subscribed ids only. */
void en_func_event(void *handle, struct hwrm_async_event_cmpl *event)
{
	struct en_func *func = handle;

	set_bit(get_unaligned_le16((void *)event + EN_EVENT_ID_OFFSET), &func->pending);
	queue_work(system_long_wq, &func->event_work);
}

int bnxt_re_en_attach(struct bnxt_re_en *en, struct bnxt_re_dev *dev)
{
	struct en_func *func = to_en_func(en);
	int err = -ENODEV;

	mutex_lock(&func->lock);
	if (!func->halted) {
		func->attached = dev;
		err = 0;
	}
	mutex_unlock(&func->lock);
	return err;
}

void bnxt_re_en_detach(struct bnxt_re_en *en)
{
	struct en_func *func = to_en_func(en);

	mutex_lock(&func->lock);
	func->attached = NULL;
	mutex_unlock(&func->lock);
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

	if (READ_ONCE(func->halted))
		return -ENODEV;
	return en_send(func, &msg);
}

void bnxt_re_en_subscribe(struct bnxt_re_en *en, unsigned long events)
{
	struct en_func *func = to_en_func(en);
	unsigned long touched = func->subscribed | events;

	WRITE_ONCE(func->subscribed, events);
	if (touched && !READ_ONCE(func->halted))
		en_subscribe(func, __fls(touched));
}
