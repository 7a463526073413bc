// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The life of a device: bring-up, failure and removal. libhca decides when each step
 * is due, and struct hca_function_ops says what each has to do.
 */

#include <libhca/stage.h>

#include "adapter/cc.h"
#include "adapter/cleanup.h"
#include "adapter/counters.h"
#include "adapter/doorbell.h"
#include "adapter/fw.h"
#include "adapter/hwrm.h"
#include "adapter/lag.h"
#include "adapter/nq.h"
#include "adapter/settings.h"
#include "bond.h"
#include "bond_stages.h"
#include "configfs.h"
#include "datapath/force_error.h"
#include "debugfs.h"
#include "device.h"
#include "en_aux.h"
#include "events.h"
#include "p4/context.h"
#include "p4/hooks.h"
#include "register.h"
#include "verbs/flush.h"
#include "verbs/gid.h"
#include "verbs/gid_linger.h"
#include "verbs/gid_rescan.h"
#include "verbs/priority_tag.h"
#include "verbs/sniffer.h"

static int bnxt_re_roce_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_cmd_start req = {
		.res.stats_id = cpu_to_le32(dev->counters->port.id),
	};

	bnxt_re_p4_context_describe(dev, &req);
	return bnxt_re_fw_start(dev, &req);
}

static void bnxt_re_roce_down(struct ib_device *ibdev)
{
	bnxt_re_fw_stop(to_bnxt_re_dev(ibdev));
}

/* Takes every object out of the firmware. Returns false if the firmware is silent. */
static bool bnxt_re_empty_firmware(struct bnxt_re_dev *dev)
{
	if (!bnxt_re_cmdq_drain(dev))
		return false;
	if (!bnxt_re_lag_disable(dev))
		return false;

	bnxt_re_sniffer_stop(dev, HCA_CMD_TEARDOWN);
	return bnxt_re_objects_destroy_all(dev);
}

/* The device has no consumers any more, so only orphans are left. */
static void bnxt_re_objects_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	flush_work(&dev->objects.orphans_work);
	bnxt_re_empty_firmware(dev);
}

static const struct hca_stage bnxt_re_stages[] = {
	{ "the function", bnxt_re_hwrm_identify },
	{ "the doorbell pages", bnxt_re_doorbells_check },
	{ "the firmware channel", bnxt_re_cmdq_up, bnxt_re_cmdq_down },
	{ "doorbell pacing", bnxt_re_pacing_up, bnxt_re_pacing_down },
	{ "the limits", bnxt_re_fw_query },
	{ "context memory", bnxt_re_p4_context_up, bnxt_re_p4_context_down },
	{ "the counters", bnxt_re_counters_up, bnxt_re_counters_down },
	{ "link aggregation", bnxt_re_bond_prepare, bnxt_re_bond_unprepare },
	{ "the firmware", bnxt_re_roce_up, bnxt_re_roce_down },
	{ "the doorbells", bnxt_re_doorbells_up, bnxt_re_doorbells_down },
	{ "the notification queues", bnxt_re_nqs_up, bnxt_re_nqs_down },
	{ "the objects", NULL, bnxt_re_objects_down },
	{ "the GID table", bnxt_re_gids_up, bnxt_re_gids_down },
	{ "the bond's GIDs", bnxt_re_gid_linger_up, bnxt_re_gid_linger_down },
	{ "priority tags", bnxt_re_priority_tags_up, bnxt_re_priority_tags_down },
	{ "the VFs' shares", bnxt_re_fw_share_with_vfs },
	{ "the settings", bnxt_re_settings_up, bnxt_re_settings_down },
	{ "configfs", bnxt_re_configfs_up },
	{ "debugfs", bnxt_re_debugfs_up, bnxt_re_debugfs_down },
	{ "the RDMA device", bnxt_re_register_up, bnxt_re_register_down },
	{ "congestion control", bnxt_re_cc_up, bnxt_re_cc_down },
	{ "the bond", bnxt_re_bond_up, bnxt_re_bond_down },
};

static enum bnxt_re_gen bnxt_re_generation(u16 chip)
{
	switch (chip) {
	case BNXT_RE_CHIP_57608:
	case BNXT_RE_CHIP_58818:
		return BNXT_RE_P7;
	case BNXT_RE_CHIP_57508:
	case BNXT_RE_CHIP_57504:
	case BNXT_RE_CHIP_57502:
		return BNXT_RE_P5;
	default:
		return BNXT_RE_P4;
	}
}

static int bnxt_re_dev_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_en *en = dev->en;
	int err;

	err = bnxt_re_bond_check_vf(en);
	if (err)
		return err;

	err = bnxt_re_en_register(en);
	if (err)
		return err;

	dev->gen = bnxt_re_generation(en->chip);
	if (dev->gen == BNXT_RE_P4)
		dev->p4 = &bnxt_re_p4_hooks;
	if (!en->settings.coalescing)
		en->settings.coalescing = bnxt_re_cq_default_coalescing(dev);

	return hca_stages_up(ibdev, bnxt_re_stages, ARRAY_SIZE(bnxt_re_stages));
}

static void bnxt_re_dev_down(struct ib_device *ibdev)
{
	hca_stages_down(ibdev, bnxt_re_stages, ARRAY_SIZE(bnxt_re_stages));
}

static void bnxt_re_dev_free(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_objects_exit(dev);
	cancel_delayed_work_sync(&dev->gid_rescan);
	bnxt_re_cmdq_exit(dev);
	hca_objtable_exit(&dev->sources);
	hca_objtable_exit(&dev->qps);
	hca_ids_exit(&dev->pds);
	if (dev->regs)
		pci_iounmap(dev->en->pdev, dev->regs);
	ib_dealloc_device(ibdev);
}

static struct ib_device *bnxt_re_dev_alloc(void *context, struct net *net)
{
	struct bnxt_re_en *en = context;
	struct bnxt_re_dev *dev;
	int err;

	dev = ib_alloc_device_with_net(bnxt_re_dev, ibdev, net);
	if (!dev)
		return ERR_PTR(-ENOMEM);

	dev->ibdev.dev.parent = &en->pdev->dev;
	dev->en = en;
	dev->role = READ_ONCE(en->bond.role);
	dev->function = en->function;
	dev->journal = hca_function_journal(en->function);
	dev->events = bnxt_re_events;
	hca_ids_init(&dev->pds, 0, BNXT_RE_PDS - 1);
	hca_objtable_init(&dev->qps, 0, INT_MAX);
	hca_objtable_init(&dev->sources, 1, INT_MAX);
	xa_init(&dev->source_handles);
	bnxt_re_objects_init(dev);
	bnxt_re_gid_rescan_init(dev);
	bnxt_re_pacing_init(dev);

	err = bnxt_re_cmdq_init(dev);
	if (err)
		goto err_free;

	dev->regs = pci_iomap(en->pdev, BNXT_RE_BAR_REGS, BNXT_RE_REGS_SIZE);
	if (!dev->regs)
		goto err_free;

	return &dev->ibdev;

err_free:
	bnxt_re_dev_free(&dev->ibdev);
	return ERR_PTR(-ENOMEM);
}

/* The function also carries Ethernet, so we cannot stop its DMA by ending bus mastering. */
static void bnxt_re_dev_stop(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_doorbells_disable(dev);
	if (!hca_detached(dev->function))
		bnxt_re_qps_force_error(dev);
}

static void bnxt_re_dev_flush(struct ib_device *ibdev)
{
	hca_objtable_for_each(&to_bnxt_re_dev(ibdev)->qps, bnxt_re_qp_flush_in_software);
}

/* Leaves the firmware as a removal would, while the verbs objects live on. */
static bool bnxt_re_dev_reclaim(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	/* A doorbell that is already on its way must be rung before its object is destroyed. */
	bnxt_re_doorbells_disable(dev);
	synchronize_rcu();

	WRITE_ONCE(dev->hwrm_silent, false);
	if (!bnxt_re_empty_firmware(dev))
		return false;

	bnxt_re_fw_stop(dev);
	return !READ_ONCE(dev->fw_hold);
}

/* Gives back what the device has from HWRM, which outlasts a stop of RoCE. */
static void bnxt_re_dev_release(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_sniffer_vnic_free(dev);
	bnxt_re_nqs_release(dev);
	bnxt_re_lag_release(dev);
	bnxt_re_counters_release(dev);
	bnxt_re_eq_release(&dev->cmdq.replies);
}

static DEFINE_IDA(bnxt_re_numbers);

const struct hca_function_ops bnxt_re_function_ops = {
	.name = KBUILD_MODNAME,
	.stem = "bnxt_re",
	.numbers = &bnxt_re_numbers,
	.prefix = BNXT_RE_LOG,
	.remedy = "waiting for the firmware to answer or to be reset",
	.alloc = bnxt_re_dev_alloc,
	.up = bnxt_re_dev_up,
	.down = bnxt_re_dev_down,
	.free = bnxt_re_dev_free,
	.stop = bnxt_re_dev_stop,
	.flush = bnxt_re_dev_flush,
	.reclaim = bnxt_re_dev_reclaim,
	.release = bnxt_re_dev_release,
};
