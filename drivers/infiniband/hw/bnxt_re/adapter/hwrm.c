// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Messages to the hardware resource manager (HWRM), which is the firmware that we
 * share with bnxt_en. It gives out event rings and blocks of counters.
 */

#include <libhca/trace.h>

#include "adapter/hwrm.h"
#include "bnxt_re.h"

#define BNXT_RE_HWRM_BRIEF_MS		500
#define BNXT_RE_DEFAULT_TIMEOUT_S	40

static const char *bnxt_re_hwrm_name(u16 op)
{
#define NAME(name) case BNXT_RE_HWRM_##name: return "HWRM_" #name
	switch (op) {
	NAME(VERSION);
	NAME(FUNC_CAPS);
	NAME(FUNC_CONFIG);
	NAME(PORT_CAPS);
	NAME(VNIC_ALLOC);
	NAME(VNIC_FREE);
	NAME(VNIC_CONFIG);
	NAME(RING_ALLOC);
	NAME(RING_FREE);
	NAME(STATS_ALLOC);
	NAME(STATS_FREE);
	NAME(PACING_CONFIG);
	NAME(LAG_CREATE);
	NAME(LAG_UPDATE);
	NAME(LAG_FREE);
	}
#undef NAME
	return "HWRM";
}

static unsigned int bnxt_re_hwrm_timeout_ms(struct bnxt_re_dev *dev)
{
	unsigned int timeout_ms = dev->cmdq.slots.timeout_ms;

	/* The firmware names its timeout in the answer to the first message. */
	if (!timeout_ms)
		return BNXT_RE_HWRM_BRIEF_MS;

	/* Firmware that has failed and has not stopped RoCE gets no second whole timeout. */
	if (hca_failed(dev->function) && READ_ONCE(dev->fw_hold))
		return BNXT_RE_HWRM_BRIEF_MS;

	return timeout_ms;
}

/**
 * bnxt_re_hwrm() - send a message and wait for the answer
 * @dev: the device
 * @op: the message's type
 * @req: the message, whose header this fills in. A target of 0 becomes our own function.
 * @size: of @req
 * @answer: may be NULL; what the firmware does not send stays as it is
 * @answer_size: of @answer
 *
 * Context: May sleep.
 * Return: 0 or an errno. After -ETIMEDOUT the function has failed, and no further
 * message is sent until the device is reclaimed.
 */
int bnxt_re_hwrm(struct bnxt_re_dev *dev, u16 op, void *req, size_t size,
		 void *answer, size_t answer_size)
{
	const char *name = bnxt_re_hwrm_name(op);
	struct bnxt_re_hwrm_hdr *hdr = req;
	unsigned long began = jiffies;
	unsigned int timeout_ms;
	int err;

	might_sleep();

	if (READ_ONCE(dev->hwrm_silent))
		return -ENODEV;

	timeout_ms = bnxt_re_hwrm_timeout_ms(dev);
	hdr->op = cpu_to_le16(op);
	hdr->ring = cpu_to_le16(BNXT_RE_HWRM_NO_ID);
	if (!hdr->target)
		hdr->target = cpu_to_le16(BNXT_RE_HWRM_NO_ID);
	trace_hca_command(&dev->en->pdev->dev, name, req, size);
	err = bnxt_re_en_hwrm(dev->en, req, size, answer, answer_size, timeout_ms);

	/* bnxt_en reports silence, and a reset in progress, as -EBUSY. */
	if (err == -EBUSY)
		err = -ETIMEDOUT;
	hca_journal_command(dev->journal, name, err, 0, began);
	if (err != -ETIMEDOUT)
		return err;

	hca_count(dev->journal, HCA_COMMAND_TIMEOUTS, 1);
	WRITE_ONCE(dev->hwrm_silent, true);
	hca_function_fail_timeout(dev->function, name, timeout_ms);
	return -ETIMEDOUT;
}

/**
 * bnxt_re_hwrm_release() - free a ring or a block that the adapter writes to
 * @dev: the device
 * @op: the message that frees it
 * @req: that message, whose header this fills in
 * @size: of @req
 *
 * Context: May sleep.
 * Return: The adapter's hold on the memory. What HWRM has given out outlasts a stop
 * of RoCE, so after a failure only a reset ends that hold.
 */
hca_hold_t bnxt_re_hwrm_release(struct bnxt_re_dev *dev, u16 op, void *req, size_t size)
{
	int err;

	err = bnxt_re_hwrm(dev, op, req, size, NULL, 0);
	return err ? HCA_HELD_UNTIL_RESET : HCA_RELEASED;
}

static int bnxt_re_hwrm_query_version(struct bnxt_re_dev *dev)
{
	struct bnxt_re_hwrm_version_req req = {
		.interface = BNXT_RE_HWRM_INTERFACE,
	};
	struct bnxt_re_hwrm_version *answer = &dev->answers.version;
	unsigned int timeout_s;
	int err;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_VERSION, &req, sizeof(req), answer, sizeof(*answer));
	if (err)
		return err;

	for (size_t i = 0; i < ARRAY_SIZE(answer->interface); i++)
		dev->hwrm_version = dev->hwrm_version << 16 | le16_to_cpu(answer->interface[i]);

	timeout_s = le16_to_cpu(answer->timeout_s);
	if (!timeout_s)
		timeout_s = BNXT_RE_DEFAULT_TIMEOUT_S;
	dev->cmdq.slots.timeout_ms = timeout_s * MSEC_PER_SEC;
	return 0;
}

/*
 * Sends a query about our own function. The answers tell only of optional features, so
 * after a refusal the answer is zero and the device goes without them.
 */
static int bnxt_re_hwrm_query_function(struct bnxt_re_dev *dev, u16 op, void *answer,
				       size_t size)
{
	struct bnxt_re_hwrm_func_req req = {
		.function = cpu_to_le16(BNXT_RE_HWRM_NO_ID),
	};
	int err;

	err = bnxt_re_hwrm(dev, op, &req, sizeof(req), answer, size);
	if (!hca_cmd_refused(err))
		return err;

	dev_warn(&dev->en->pdev->dev, BNXT_RE_LOG "%s was refused (%pe); some features are off\n",
		 bnxt_re_hwrm_name(op), ERR_PTR(err));
	memset(answer, 0, size);
	return 0;
}

/*
 * bnxt_en maps the start of the doorbell BAR uncached. Pages that user space may
 * write-combine have to lie behind that part. On P7 the kernel's page is the first
 * one from the doorbell of the event rings on.
 */
static void bnxt_re_place_doorbells(struct bnxt_re_dev *dev)
{
	const struct bnxt_re_en *en = dev->en;
	resource_size_t size = pci_resource_len(en->pdev, BNXT_RE_BAR_DOORBELLS);

	if (dev->gen == BNXT_RE_P7) {
		dev->kernel_db_offset = PAGE_ALIGN(en->vectors[0].db_offset);
		dev->user_db_offset = en->l2_db_size;
		return;
	}

	dev->kernel_db_offset = en->is_vf ? BNXT_RE_P5_VF_DOORBELLS : BNXT_RE_P5_PF_DOORBELLS;
	dev->user_db_offset = dev->kernel_db_offset;
	if (dev->caps.push && en->l2_db_size != size)
		dev->user_db_offset = en->l2_db_size;
}

/**
 * bnxt_re_hwrm_identify() - learn the interface's version, and what the function offers
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_hwrm_identify(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_hwrm_func_config *config = &dev->answers.config;
	struct bnxt_re_hwrm_func_caps *caps = &dev->answers.caps;
	int err;

	err = bnxt_re_hwrm_query_version(dev);
	if (err)
		return err;

	err = bnxt_re_hwrm_query_function(dev, BNXT_RE_HWRM_FUNC_CAPS, caps, sizeof(*caps));
	if (err)
		return err;

	err = bnxt_re_hwrm_query_function(dev, BNXT_RE_HWRM_FUNC_CONFIG, config, sizeof(*config));
	if (err)
		return err;

	dev->caps.push = le32_to_cpu(caps->flags) & BNXT_RE_FUNC_PUSH;
	dev->caps.pacing = le32_to_cpu(caps->flags2) & BNXT_RE_FUNC2_PACING;
	dev->caps.hw_lag = le32_to_cpu(caps->flags2) & BNXT_RE_FUNC2_HW_LAG;
	dev->caps.mirror = le32_to_cpu(caps->flags3) & BNXT_RE_FUNC3_MIRROR;
	dev->caps.mirror_vnic = le16_to_cpu(config->mirror_vnic);
	/* The zero of a refused answer would name a VNIC of Ethernet's, and a group of links. */
	if (!memchr_inv(config, 0, sizeof(*config))) {
		dev->caps.mirror_vnic = BNXT_RE_HWRM_NO_ID;
		config->lag = BNXT_RE_NO_LAG;
	}
	bnxt_re_place_doorbells(dev);
	return 0;
}
