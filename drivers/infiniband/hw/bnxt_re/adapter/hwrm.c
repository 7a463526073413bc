// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Messages to the firmware that we share with bnxt_en. */

#include <libhca/trace.h>

#include "bnxt_re.h"
#include "hw/hwrm.h"

/* For the first message, and for firmware that was given up and has not stopped RoCE. */
#define BNXT_RE_HWRM_BRIEF_MS		500
#define BNXT_RE_DEFAULT_TIMEOUT_S	40

static const char *bnxt_re_hwrm_name(u16 op)
{
#define NAME(name) case BNXT_RE_HWRM_##name: return "HWRM_" #name
	switch (op) {
	NAME(VERSION);
	NAME(FUNC_CAPS);
	NAME(FUNC_CONFIG);
	NAME(VNIC_ALLOC);
	NAME(VNIC_FREE);
	NAME(VNIC_CONFIG);
	NAME(RING_ALLOC);
	NAME(RING_FREE);
	NAME(STATS_ALLOC);
	NAME(STATS_FREE);
	NAME(PACING_CONFIG);
	}
#undef NAME
	return "HWRM";
}

/**
 * bnxt_re_hwrm() - send a message and wait for the answer
 * @dev: the device
 * @op: its type
 * @req: starts with the header, which is filled in here
 * @size: of @req
 * @answer: optional; what the firmware does not send stays as it is
 * @answer_size: of @answer
 *
 * Return: 0 or an errno. After -ETIMEDOUT no further message is sent.
 */
int bnxt_re_hwrm(struct bnxt_re_dev *dev, u16 op, void *req, size_t size,
		 void *answer, size_t answer_size)
{
	unsigned int timeout_ms = dev->cmdq.slots.timeout_ms;
	struct bnxt_re_hwrm_hdr *hdr = req;
	unsigned long began = jiffies;
	int err;

	if (READ_ONCE(dev->hwrm_silent))
		return -ENODEV;
	if (!timeout_ms || (hca_failed(dev->function) && READ_ONCE(dev->fw_hold)))
		timeout_ms = BNXT_RE_HWRM_BRIEF_MS;

	hdr->op = cpu_to_le16(op);
	hdr->ring = cpu_to_le16(BNXT_RE_HWRM_NO_ID);
	hdr->target = cpu_to_le16(BNXT_RE_HWRM_NO_ID);
	trace_hca_command(&dev->en->pdev->dev, bnxt_re_hwrm_name(op), req, size);
	err = bnxt_re_en_hwrm(dev->en, req, size, answer, answer_size, timeout_ms);

	/* This is how bnxt_en reports silence, and a reset in progress. */
	if (err == -EBUSY)
		err = -ETIMEDOUT;
	hca_journal_command(dev->journal, bnxt_re_hwrm_name(op), err, 0, began);
	if (err != -ETIMEDOUT)
		return err;

	hca_count(dev->journal, HCA_COMMAND_TIMEOUTS, 1);
	WRITE_ONCE(dev->hwrm_silent, true);
	hca_function_fail_timeout(dev->function, bnxt_re_hwrm_name(op), timeout_ms);
	return -ETIMEDOUT;
}

/* Frees something that the adapter writes to, and returns the hold on its memory. */
hca_hold_t bnxt_re_hwrm_release(struct bnxt_re_dev *dev, u16 op, void *req, size_t size)
{
	if (bnxt_re_hwrm(dev, op, req, size, NULL, 0))
		return HCA_HELD_UNTIL_RESET;
	return HCA_RELEASED;
}

static int bnxt_re_hwrm_version(struct bnxt_re_dev *dev)
{
	struct bnxt_re_hwrm_version_req req = {
		.interface = BNXT_RE_HWRM_INTERFACE,
	};
	struct bnxt_re_hwrm_version answer = {};
	int err;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_VERSION, &req, sizeof(req), &answer,
			   sizeof(answer));
	if (err)
		return err;

	for (size_t i = 0; i < ARRAY_SIZE(answer.interface); i++)
		dev->hwrm_version = dev->hwrm_version << 16 |
				    le16_to_cpu(answer.interface[i]);
	dev->cmdq.slots.timeout_ms = MSEC_PER_SEC *
		(le16_to_cpu(answer.timeout_s) ?: BNXT_RE_DEFAULT_TIMEOUT_S);
	return 0;
}

static int bnxt_re_hwrm_function(struct bnxt_re_dev *dev, u16 op, void *answer,
				 size_t size)
{
	struct bnxt_re_hwrm_func_req req = {
		.function = cpu_to_le16(BNXT_RE_HWRM_NO_ID),
	};

	return bnxt_re_hwrm(dev, op, &req, sizeof(req), answer, size);
}

/* User pages follow what bnxt_en maps, if they can be write-combined there. */
static void bnxt_re_place_doorbells(struct bnxt_re_dev *dev,
				    const struct bnxt_re_hwrm_func_config *config)
{
	const struct bnxt_re_en *en = dev->en;

	if (dev->gen == BNXT_RE_P7) {
		dev->kernel_db_offset =
			PAGE_ALIGN(le16_to_cpu(config->legacy_doorbells_kb) * SZ_1K);
		dev->user_db_offset = en->l2_db_size;
		return;
	}

	dev->kernel_db_offset = en->is_vf ? BNXT_RE_P5_VF_DOORBELLS :
					    BNXT_RE_P5_PF_DOORBELLS;
	dev->user_db_offset = dev->kernel_db_offset;
	if (dev->limits.push && config->l2_doorbells_kb &&
	    en->l2_db_size != pci_resource_len(en->pdev, BNXT_RE_BAR_DOORBELLS))
		dev->user_db_offset = en->l2_db_size;
}

int bnxt_re_identify(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_hwrm_func_config config = {};
	struct bnxt_re_hwrm_func_caps caps = {};
	int err;

	err = bnxt_re_hwrm_version(dev) ?:
	      bnxt_re_hwrm_function(dev, BNXT_RE_HWRM_FUNC_CAPS, &caps, sizeof(caps)) ?:
	      bnxt_re_hwrm_function(dev, BNXT_RE_HWRM_FUNC_CONFIG, &config,
				    sizeof(config));
	if (err)
		return err;

	dev->limits.push = le32_to_cpu(caps.flags) & BNXT_RE_FUNC_PUSH;
	dev->limits.pacing = le32_to_cpu(caps.flags2) & BNXT_RE_FUNC2_PACING;
	dev->limits.mirror = le32_to_cpu(caps.flags3) & BNXT_RE_FUNC3_MIRROR;
	dev->limits.mirror_vnic = le16_to_cpu(config.mirror_vnic);
	bnxt_re_place_doorbells(dev, &config);
	return 0;
}
