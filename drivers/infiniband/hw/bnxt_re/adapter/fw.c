// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The RoCE firmware as a whole: its limits, its start and its end. */

#include "hw/hwrm.h"
#include "qp.h"

#define BNXT_RE_MAX_GIDS	256
#define BNXT_RE_QUEUE_IDS	SZ_1M
#define BNXT_RE_KEY_IDS		SZ_16M
#define BNXT_RE_MAX_CQ_DEPTH	(SZ_1M - 1)	/* before P7 */

/* How a physical function shares: half, but a fixed number of plentiful MRs. */
#define BNXT_RE_P5_VFS		64
#define BNXT_RE_PF_MRS		SZ_32K
#define BNXT_RE_VF_GIDS		128

/* More than the ids can tell apart is of no use, and would overflow an int. */
static u32 bnxt_re_count(__le32 count, u32 ids)
{
	return min(le32_to_cpu(count), ids);
}

/* Ring positions travel in 16 bits, of which all ones means none. */
static void bnxt_re_limit_queues(struct bnxt_re_dev *dev,
				 const struct bnxt_re_limits_answer *fw)
{
	struct bnxt_re_limits *limits = &dev->limits;
	u32 unused = dev->gen == BNXT_RE_P4 ? BNXT_RE_STATIC_RESERVE + 2 : 1;
	u32 depth = max_t(u32, le16_to_cpu(fw->qp_depth), unused) - unused;

	limits->cq_depth = le32_to_cpu(fw->cq_depth);
	limits->srq_depth = clamp_t(u32, le32_to_cpu(fw->srq_depth), 1, U16_MAX) - 1;
	limits->srq_sges = min_t(u8, fw->srq_sges, BNXT_RE_STATIC_SGES);

	if (dev->gen == BNXT_RE_P7) {
		limits->cq_depth = min_t(u32, limits->cq_depth, BNXT_RE_DB_INDEX - 1);
		limits->qp_depth = BNXT_RE_VARIABLE_DEPTH;
		limits->qp_sges = min_t(u8, fw->variable_sges, BNXT_RE_VARIABLE_SGES);
		return;
	}

	limits->cq_depth = min_t(u32, limits->cq_depth, BNXT_RE_MAX_CQ_DEPTH);
	limits->qp_depth = min_t(u32, depth, U16_MAX - BNXT_RE_STATIC_RESERVE - 1);
	limits->qp_sges = BNXT_RE_STATIC_SGES;
}

static int bnxt_re_query_limits(struct bnxt_re_dev *dev)
{
	struct bnxt_re_limits *limits = &dev->limits;
	struct bnxt_re_limits_answer fw;
	struct bnxt_re_cmd_hdr req = {};
	int err;

	err = bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_LIMITS, &req, sizeof(req),
				&fw, sizeof(fw));
	if (err)
		return err;

	limits->caps = le16_to_cpu(fw.caps);
	limits->caps2 = le16_to_cpu(fw.caps2);
	limits->qps = bnxt_re_count(fw.qps, BNXT_RE_QUEUE_IDS - 1) + 1; /* QP 1 */
	limits->raw_qps = bnxt_re_count(fw.raw_qps, limits->qps);
	limits->cqs = bnxt_re_count(fw.cqs, BNXT_RE_QUEUE_IDS);
	limits->mrs = bnxt_re_count(fw.mrs, BNXT_RE_KEY_IDS);
	limits->windows = bnxt_re_count(fw.windows, BNXT_RE_KEY_IDS);
	limits->ahs = bnxt_re_count(fw.ahs, INT_MAX);
	limits->srqs = le16_to_cpu(fw.srqs);
	if (limits->caps2 & BNXT_RE_CAP2_MORE_SRQS)
		limits->srqs += le16_to_cpu(fw.more_srqs);
	limits->srqs = min_t(u32, limits->srqs, BNXT_RE_MAX_SRQS);
	limits->gids = 2 * bnxt_re_count(fw.gids, BNXT_RE_MAX_GIDS / 2);
	limits->reads_out = min_t(u8, fw.reads_out, BNXT_RE_MAX_READS);
	limits->reads_in = min_t(u8, fw.reads_in, BNXT_RE_MAX_READS);
	bnxt_re_limit_queues(dev, &fw);

	if (limits->caps2 & BNXT_RE_CAP2_RATE_LIMIT) {
		limits->min_rate = le16_to_cpu(fw.min_rate);
		limits->max_rate = le32_to_cpu(fw.max_rate);
	}
	if (dev->hwrm_version >= BNXT_RE_HWRM_HAS_PAGE_LIMIT)
		limits->doorbell_pages = le32_to_cpu(fw.doorbell_pages);
	limits->p4_doorbell_offset = (fw.l2_doorbell_pages + 1) * BNXT_RE_PAGE_SIZE;
	memcpy(limits->scheduler_bytes, fw.scheduler_bytes, sizeof(fw.scheduler_bytes));

	limits->msn_table = FIELD_GET(BNXT_RE_CAP2_RETRANSMIT_TABLE, limits->caps2) ==
			    BNXT_RE_RETRANSMIT_BY_MSN;
	limits->traffic_stats = limits->caps & BNXT_RE_CAP_TRAFFIC_STATS &&
				(!dev->en->is_vf || dev->gen == BNXT_RE_P7);
	return 0;
}

/* RDMA atomics become PCIe atomics. A VF inherits the setting of its PF. */
static bool bnxt_re_enable_atomics(struct bnxt_re_dev *dev)
{
	struct pci_dev *pdev = dev->en->pdev;
	u16 control = 0;

	pci_enable_atomic_ops_to_root(pdev, PCI_EXP_DEVCAP2_ATOMIC_COMP32);
	pcie_capability_read_word(pdev, PCI_EXP_DEVCTL2, &control);
	return dev->gen != BNXT_RE_P4 && control & PCI_EXP_DEVCTL2_ATOMIC_REQ;
}

int bnxt_re_query_firmware(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_cmd_hdr req = {};
	struct bnxt_re_event version;
	int err;

	err = bnxt_re_query_limits(dev) ?:
	      bnxt_re_cmd(dev, BNXT_RE_OP_QUERY_VERSION, &req, &version);
	if (err)
		return err;

	memcpy(dev->fw_version, &version.value, sizeof(dev->fw_version));
	dev->limits.atomics = bnxt_re_enable_atomics(dev);
	return 0;
}

/* The objects that a physical function provides for, its VFs' among them. */
void bnxt_re_count_resources(struct bnxt_re_dev *dev, u32 count[BNXT_RE_COUNTED])
{
	count[BNXT_RE_TABLE_QP] = min_t(u32, dev->limits.qps, SZ_64K);
	count[BNXT_RE_TABLE_MR] = min_t(u32, dev->limits.mrs, SZ_256K);
	count[BNXT_RE_TABLE_SRQ] = min_t(u32, dev->limits.srqs, SZ_64K);
	count[BNXT_RE_TABLE_CQ] = min_t(u32, dev->limits.cqs, SZ_64K);
}

int bnxt_re_fw_start(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_cmd_start req = {
		.doorbell_page_order = cpu_to_le16(PAGE_SHIFT - BNXT_RE_PAGE_SHIFT),
		.res.stats_id = cpu_to_le32(dev->stats_id),
	};
	u16 flags = 0;
	int err;

	if (dev->limits.caps & BNXT_RE_CAP_HW_RETRANSMIT)
		flags |= BNXT_RE_START_HW_RETRANSMIT;
	if (dev->limits.caps2 & BNXT_RE_CAP2_FAST_MODIFY)
		flags |= BNXT_RE_START_FAST_MODIFY;
	if (dev->en->fw_sizes_vfs)
		flags |= BNXT_RE_START_EN_MANAGES_VFS;
	if (dev->limits.mirror)
		flags |= BNXT_RE_START_MIRROR;
	req.hdr.flags = cpu_to_le16(flags);
	bnxt_re_p4_context_describe(dev, &req);

	err = bnxt_re_cmd(dev, BNXT_RE_OP_START, &req, NULL);
	if (hca_cmd_in_doubt(err))
		WRITE_ONCE(dev->fw_hold, HCA_HELD);
	if (err)
		return err;
	WRITE_ONCE(dev->fw_hold, HCA_HELD);

	/* The firmware runs RoCE once at a time, so what earlier devices left is gone. */
	hca_quarantine_lift(dev->function, HCA_IN_DOUBT | HCA_HELD);

	/* The limits follow from what the firmware was started with. */
	err = bnxt_re_query_limits(dev);
	if (err)
		bnxt_re_fw_stop(ibdev);
	return err;
}

static void bnxt_re_fw_stopped_late(struct hca_cmdslots *slots, u64 tag, const void *reply)
{
	struct bnxt_re_dev *dev = container_of(slots, struct bnxt_re_dev, cmdq.slots);
	const struct bnxt_re_event *event = reply;

	if (!event->status)
		WRITE_ONCE(dev->fw_hold, HCA_RELEASED);
}

/* Stops RoCE, which ends whatever objects are left, unless that has been done. */
void bnxt_re_fw_stop(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_cmd_hdr req = {};
	struct bnxt_re_event reply;
	struct hca_cmd cmd = {
		.request = &req,
		.request_size = sizeof(req),
		.reply = &reply,
		.mode = HCA_CMD_TEARDOWN,
		.late = bnxt_re_fw_stopped_late,
	};

	if (READ_ONCE(dev->fw_hold) && bnxt_re_cmd_exec(dev, BNXT_RE_OP_STOP, &cmd))
		return;

	WRITE_ONCE(dev->fw_hold, HCA_RELEASED);
	hca_function_fenced(dev->function);
}

/* The device works without it, if its firmware refuses. */
int bnxt_re_share_with_vfs(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	u32 vfs = pci_sriov_get_totalvfs(dev->en->pdev);
	struct bnxt_re_cmd_share req = {
		.res.gids_per_vf = cpu_to_le32(BNXT_RE_VF_GIDS),
	};
	u32 count[BNXT_RE_COUNTED];
	int err;

	if (dev->en->is_vf || dev->en->fw_sizes_vfs || !vfs)
		return 0;
	if (dev->gen != BNXT_RE_P4)
		vfs = BNXT_RE_P5_VFS;

	bnxt_re_count_resources(dev, count);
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
