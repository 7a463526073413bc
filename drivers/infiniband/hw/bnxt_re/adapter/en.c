// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Requests on bnxt_en's firmware channel (HWRM), and the events that it passes on. */

#include <linux/bnxt/ulp.h>

#include "adapter/en.h"
#include "adapter/events.h"
#include "bnxt_re.h"

#define BNXT_RE_EN_HWRM_TIMEOUT_MS	500

/**
 * bnxt_re_en_hwrm() - send one HWRM request and wait for the reply
 * @en: the function
 * @req: the request, with its header filled in
 * @req_len: its size in bytes
 * @resp: where the reply goes
 * @resp_len: the room in @resp
 * @timeout_ms: the longest wait, or 0 for BNXT_RE_EN_HWRM_TIMEOUT_MS
 *
 * Context: may sleep.
 * Return: 0 or a negative errno. A detached device gets -ENODEV at once.
 */
int bnxt_re_en_hwrm(struct bnxt_re_en *en, void *req, size_t req_len,
		    void *resp, size_t resp_len, unsigned int timeout_ms)
{
	struct bnxt_fw_msg msg = {
		.msg = req,
		.msg_len = req_len,
		.resp = resp,
		.resp_max_len = resp_len,
		.timeout = timeout_ms ? timeout_ms : BNXT_RE_EN_HWRM_TIMEOUT_MS,
	};

	if (hca_detached(en->function))
		return -ENODEV;
	return bnxt_send_msg(en->edev, &msg);
}

static void bnxt_re_en_event_work(struct work_struct *work)
{
	struct bnxt_re_en *en = container_of(work, struct bnxt_re_en, events.work);
	struct hca_journal *journal;
	struct bnxt_re_dev *dev;
	unsigned long pending;
	unsigned int id;

	pending = xchg(&en->events.pending, 0);

	guard(mutex)(&en->events.lock);

	dev = en->events.listener;
	if (!dev)
		return;

	journal = hca_function_journal(en->function);
	for_each_set_bit(id, &pending, BITS_PER_LONG) {
		hca_journal_event(journal, "HWRM_EVENT", 0, id);
		dev->events.hwrm_event(dev, id);
	}
}

/**
 * bnxt_re_en_events_init() - prepare a function for asynchronous events
 * @en: the function, which was zeroed when it was allocated
 *
 * Context: any.
 */
void bnxt_re_en_events_init(struct bnxt_re_en *en)
{
	mutex_init(&en->events.lock);
	INIT_WORK(&en->events.work, bnxt_re_en_event_work);
}

/**
 * bnxt_re_en_events_exit() - end the delivery of events
 * @en: the function, for which bnxt_en queues no more of them
 *
 * Context: may sleep.
 */
void bnxt_re_en_events_exit(struct bnxt_re_en *en)
{
	cancel_work_sync(&en->events.work);
}

/**
 * bnxt_re_en_queue_event() - have an event delivered to the listening device
 * @en: the function
 * @id: the id of a subscribed event
 *
 * An event that arrives again before it has been delivered is delivered once.
 *
 * Context: any.
 */
void bnxt_re_en_queue_event(struct bnxt_re_en *en, unsigned int id)
{
	set_bit(id, &en->events.pending);
	queue_work(system_long_wq, &en->events.work);
}

/**
 * bnxt_re_en_listen() - choose the device that gets the function's events
 * @en: the function
 * @dev: the device, or NULL to drop the events
 *
 * Context: may sleep. It waits for an event that is being handled.
 */
void bnxt_re_en_listen(struct bnxt_re_en *en, struct bnxt_re_dev *dev)
{
	guard(mutex)(&en->events.lock);

	en->events.listener = dev;
}

/**
 * bnxt_re_en_subscribe() - ask the firmware for asynchronous events
 * @en: the function
 * @events: one bit for the id of each wanted event; 0 ends the subscription
 *
 * Context: may sleep. Only the bring-up and the removal of a device call it.
 */
void bnxt_re_en_subscribe(struct bnxt_re_en *en, unsigned long events)
{
	/* bnxt_en is told the highest id that is either added or dropped. */
	unsigned long affected = en->events.subscribed | events;

	WRITE_ONCE(en->events.subscribed, events);
	if (!affected || hca_detached(en->function))
		return;

	bnxt_register_async_events(en->edev, &en->events.subscribed, __fls(affected));
}
