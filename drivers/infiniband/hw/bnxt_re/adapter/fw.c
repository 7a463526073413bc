// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The RoCE firmware as a whole: its limits, its start and its stop. */

#include "adapter/fw.h"
#include "bnxt_re.h"
#include "hw/hwrm.h"
#include "hw/wqe.h"

#define BNXT_RE_QUEUE_IDS	SZ_1M
#define BNXT_RE_KEY_IDS		SZ_16M
/* This holds for the chips before P7. */
#define BNXT_RE_MAX_CQ_DEPTH	(SZ_1M - 1)

/*
 * A physical function gives half of each resource to its VFs. If MRs are plentiful, it
 * keeps a fixed number of them. From P5 on, it reckons with a fixed number of VFs.
 */
#define BNXT_RE_PF_MRS		SZ_32K
#define BNXT_RE_P5_VFS		64
#define BNXT_RE_VF_GIDS		128

/* More objects than there are @ids are of no use, and their number could overflow an int. */
static u32 bnxt_re_limit_count(__le32 count, u32 ids)
{
	return min(le32_to_cpu(count), ids);
}

/* Positions in a ring travel in 16 bits, in which all ones means no position. */
static void bnxt_re_limit_queues(struct bnxt_re_dev *dev,
				 const struct bnxt_re_limits_answer *fw)
{
	struct bnxt_re_caps *caps = &dev->caps;
	u32 unused = dev->gen == BNXT_RE_P4 ? BNXT_RE_STATIC_RESERVE + 2 : 1;
	u32 depth = max_t(u32, le16_to_cpu(fw->qp_depth), unused) - unused;

	caps->cq_depth = le32_to_cpu(fw->cq_depth);
	caps->srq_depth = clamp_t(u32, le32_to_cpu(fw->srq_depth), 1, U16_MAX) - 1;
	caps->srq_sges = min_t(u8, fw->srq_sges, BNXT_RE_STATIC_SGES);

	if (dev->gen == BNXT_RE_P7) {
		caps->cq_depth = min_t(u32, caps->cq_depth, BNXT_RE_DB_INDEX - 1);
		/* The stock provider adds a static ring's unused entries to a variable one too. */
		caps->qp_depth = BNXT_RE_VARIABLE_ENTRIES - BNXT_RE_STATIC_RESERVE - 1;
		caps->qp_sges = min_t(u8, fw->variable_sges, BNXT_RE_VARIABLE_SGES);
		return;
	}

	caps->cq_depth = min_t(u32, caps->cq_depth, BNXT_RE_MAX_CQ_DEPTH);
	caps->qp_depth = min_t(u32, depth, U16_MAX - BNXT_RE_STATIC_RESERVE - 1);
	caps->qp_sges = BNXT_RE_STATIC_SGES;
}

static void bnxt_re_limit_objects(struct bnxt_re_caps *caps,
				  const struct bnxt_re_limits_answer *fw)
{
	/* The firmware's number leaves out QP 1. */
	caps->qps = bnxt_re_limit_count(fw->qps, BNXT_RE_QUEUE_IDS - 1) + 1;
	caps->raw_qps = bnxt_re_limit_count(fw->raw_qps, caps->qps);
	caps->cqs = bnxt_re_limit_count(fw->cqs, BNXT_RE_QUEUE_IDS);
	caps->mrs = bnxt_re_limit_count(fw->mrs, BNXT_RE_KEY_IDS);
	caps->windows = bnxt_re_limit_count(fw->windows, BNXT_RE_KEY_IDS);
	caps->ahs = bnxt_re_limit_count(fw->ahs, INT_MAX);

	caps->srqs = le16_to_cpu(fw->srqs);
	if (caps->flags2 & BNXT_RE_CAP2_MORE_SRQS)
		caps->srqs += le16_to_cpu(fw->more_srqs);
	caps->srqs = min_t(u32, caps->srqs, BNXT_RE_MAX_SRQS);

	/* One entry in the firmware serves both RoCE versions of an address. */
	caps->gids = 2 * bnxt_re_limit_count(fw->gids, BNXT_RE_MAX_GIDS / 2);
}

static int bnxt_re_fw_query_caps(struct bnxt_re_dev *dev)
{
	struct bnxt_re_limits_answer *fw = &dev->answers.limits;
	struct bnxt_re_caps *caps = &dev->caps;
	struct bnxt_re_cmd_hdr req = {};
	int err;

	err = bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_LIMITS, &req, sizeof(req), fw, sizeof(*fw));
	if (err)
		return err;

	caps->flags = le16_to_cpu(fw->caps);
	caps->flags2 = le16_to_cpu(fw->caps2);
	caps->reads_out = min_t(u8, fw->reads_out, BNXT_RE_MAX_READS);
	caps->reads_in = min_t(u8, fw->reads_in, BNXT_RE_MAX_READS);
	bnxt_re_limit_objects(caps, fw);
	bnxt_re_limit_queues(dev, fw);

	if (caps->flags2 & BNXT_RE_CAP2_RATE_LIMIT) {
		caps->min_rate = le16_to_cpu(fw->min_rate);
		caps->max_rate = le32_to_cpu(fw->max_rate);
	}
	if (dev->hwrm_version >= BNXT_RE_HWRM_HAS_PAGE_LIMIT)
		caps->doorbell_pages = le32_to_cpu(fw->doorbell_pages);
	caps->p4_doorbell_offset = (fw->l2_doorbell_pages + 1) * BNXT_RE_PAGE_SIZE;
	memcpy(caps->scheduler_bytes, fw->scheduler_bytes, sizeof(fw->scheduler_bytes));

	caps->msn_table = FIELD_GET(BNXT_RE_CAP2_RETRANSMIT_TABLE, caps->flags2) ==
			  BNXT_RE_RETRANSMIT_BY_MSN;
	caps->traffic_stats = caps->flags & BNXT_RE_CAP_TRAFFIC_STATS &&
			      (!dev->en->is_vf || dev->gen == BNXT_RE_P7);
	return 0;
}

/*
 * RDMA atomics become PCIe atomics. A VF cannot enable those and inherits the setting
 * of its PF, so the result is read back.
 */
static bool bnxt_re_enable_atomics(struct bnxt_re_dev *dev)
{
	struct pci_dev *pdev = dev->en->pdev;
	u16 control = 0;

	pci_enable_atomic_ops_to_root(pdev, PCI_EXP_DEVCAP2_ATOMIC_COMP32);
	pcie_capability_read_word(pdev, PCI_EXP_DEVCTL2, &control);
	return dev->gen != BNXT_RE_P4 && control & PCI_EXP_DEVCTL2_ATOMIC_REQ;
}

/**
 * bnxt_re_fw_query() - learn the firmware's limits and its version
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_fw_query(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_cmd_hdr req = {};
	struct bnxt_re_event version;
	int err;

	err = bnxt_re_fw_query_caps(dev);
	if (err)
		return err;

	/* The version is only shown, so firmware that refuses to tell it can still be used. */
	err = bnxt_re_cmd(dev, BNXT_RE_OP_QUERY_VERSION, &req, &version);
	if (!err)
		memcpy(dev->fw_version, &version.value, sizeof(dev->fw_version));
	else if (!hca_cmd_refused(err))
		return err;

	dev->caps.atomics = bnxt_re_enable_atomics(dev);
	return 0;
}

/**
 * bnxt_re_fw_count_resources() - count the objects that a physical function provides for
 * @dev: the device
 * @count: receives the numbers of QPs, MRs, SRQs and CQs, those of the VFs included
 *
 * Context: Any.
 */
void bnxt_re_fw_count_resources(struct bnxt_re_dev *dev, u32 count[BNXT_RE_COUNTED])
{
	count[BNXT_RE_TABLE_QP] = min_t(u32, dev->caps.qps, SZ_64K);
	count[BNXT_RE_TABLE_MR] = min_t(u32, dev->caps.mrs, SZ_256K);
	count[BNXT_RE_TABLE_SRQ] = min_t(u32, dev->caps.srqs, SZ_64K);
	count[BNXT_RE_TABLE_CQ] = min_t(u32, dev->caps.cqs, SZ_64K);
}

static u16 bnxt_re_fw_start_flags(const struct bnxt_re_dev *dev)
{
	u16 flags = 0;

	if (dev->caps.flags & (BNXT_RE_CAP_HW_REQUESTER_RETX | BNXT_RE_CAP_HW_RESPONDER_RETX))
		flags |= BNXT_RE_START_HW_RETRANSMIT;
	if (dev->caps.flags2 & BNXT_RE_CAP2_FAST_MODIFY)
		flags |= BNXT_RE_START_FAST_MODIFY;
	if (dev->en->fw_sizes_vfs)
		flags |= BNXT_RE_START_EN_MANAGES_VFS;
	if (dev->caps.mirror)
		flags |= BNXT_RE_START_MIRROR;
	return flags;
}

/**
 * bnxt_re_fw_start() - start RoCE in the firmware
 * @dev: the device
 * @req: the request, in which the caller has named the counters and any context memory
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_fw_start(struct bnxt_re_dev *dev, struct bnxt_re_cmd_start *req)
{
	int err;

	req->hdr.flags = cpu_to_le16(bnxt_re_fw_start_flags(dev));
	req->doorbell_page_order = cpu_to_le16(PAGE_SHIFT - BNXT_RE_PAGE_SHIFT);
	err = bnxt_re_cmd(dev, BNXT_RE_OP_START, req, NULL);
	if (!err || hca_cmd_in_doubt(err))
		WRITE_ONCE(dev->fw_hold, HCA_HELD);
	if (err)
		return err;

	/* The firmware refuses a start while RoCE runs, so what earlier devices left is gone. */
	hca_quarantine_lift(dev->function, HCA_IN_DOUBT | HCA_HELD);

	/* The limits follow from what the firmware was started with. */
	err = bnxt_re_fw_query_caps(dev);
	if (err)
		bnxt_re_fw_stop(dev);
	return err;
}

static void bnxt_re_fw_stopped_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	const struct bnxt_re_event *event = reply;

	if (!event->status)
		WRITE_ONCE(bnxt_re_slots_dev(slots)->fw_hold, HCA_RELEASED);
}

/**
 * bnxt_re_fw_stop() - stop RoCE in the firmware, which ends whatever objects are left
 * @dev: the device; no command is sent if RoCE has already been stopped
 *
 * If the firmware confirms the stop, @dev->fw_hold ends and the function is fenced.
 *
 * Context: May sleep.
 */
void bnxt_re_fw_stop(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmd_hdr req = {};
	struct bnxt_re_event reply;
	struct hca_cmd cmd = {
		.request = &req,
		.request_size = sizeof(req),
		.reply = &reply,
		.mode = HCA_CMD_TEARDOWN,
		.late = bnxt_re_fw_stopped_late,
	};
	int err;

	if (READ_ONCE(dev->fw_hold)) {
		err = bnxt_re_cmd_exec(dev, BNXT_RE_OP_STOP, &cmd);
		if (err)
			return;
	}

	WRITE_ONCE(dev->fw_hold, HCA_RELEASED);
	hca_function_fenced(dev->function);
}

/**
 * bnxt_re_fw_share_with_vfs() - tell the firmware how many objects each VF may have
 * @ibdev: the device; nothing is sent unless it is a physical function's job
 *
 * Context: May sleep.
 * Return: 0, also if the firmware refuses, since the device works without the shares;
 * or -ETIMEDOUT.
 */
int bnxt_re_fw_share_with_vfs(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	u32 total_vfs = pci_sriov_get_totalvfs(dev->en->pdev);
	u32 vfs = dev->gen == BNXT_RE_P4 ? total_vfs : BNXT_RE_P5_VFS;
	struct bnxt_re_cmd_share req = {
		.res.gids_per_vf = cpu_to_le32(BNXT_RE_VF_GIDS),
	};
	u32 count[BNXT_RE_COUNTED];
	int err;

	if (dev->en->is_vf || dev->en->fw_sizes_vfs)
		return 0;
	/* While the RoCE firmware aggregates links, virtual functions have no RoCE. */
	if (dev->role == BNXT_RE_LEADER && !dev->caps.hw_lag)
		return 0;
	if (!total_vfs)
		return 0;

	bnxt_re_fw_count_resources(dev, count);
	for (int i = 0; i < BNXT_RE_COUNTED; i++) {
		u32 shared = count[i] / 2;

		if (i == BNXT_RE_TABLE_MR && shared >= BNXT_RE_PF_MRS)
			shared = count[i] - BNXT_RE_PF_MRS;
		req.res.total[i] = cpu_to_le32(count[i]);
		req.res.per_vf[i] = cpu_to_le32(shared / vfs);
	}

	err = bnxt_re_cmd(dev, BNXT_RE_OP_SHARE_RESOURCES, &req, NULL);
	return hca_cmd_in_doubt(err) ? err : 0;
}
