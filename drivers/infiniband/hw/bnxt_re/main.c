// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The life of a device: bring-up, failure and removal. */

#include <linux/module.h>

#include <libhca/stage.h>

#include "cc.h"
#include "qp.h"

/* The firmware still runs, and the device has no users left. */
static void bnxt_re_objects_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	flush_work(&dev->orphans_work);
	bnxt_re_objects_destroy(dev);
}

static const struct hca_stage bnxt_re_stages[] = {
	{ "the function", bnxt_re_identify },
	{ "the firmware channel", bnxt_re_cmdq_open, bnxt_re_cmdq_close },
	{ "doorbell pacing", bnxt_re_pacing_start, bnxt_re_pacing_stop },
	{ "the limits", bnxt_re_query_firmware },
	{ "context memory", bnxt_re_p4_context_alloc, bnxt_re_p4_context_free },
	{ "the counters", bnxt_re_stats_open, bnxt_re_stats_close },
	{ "the firmware", bnxt_re_fw_start, bnxt_re_fw_stop },
	{ "the doorbells", bnxt_re_doorbells_map, bnxt_re_doorbells_unmap },
	{ "the notification queues", bnxt_re_nqs_open, bnxt_re_nqs_close },
	{ "the objects", NULL, bnxt_re_objects_down },
	{ "the GID table", bnxt_re_gids_alloc, bnxt_re_gids_free },
	{ "the VFs' shares", bnxt_re_share_with_vfs },
	{ "debugfs", bnxt_re_debugfs_add, bnxt_re_debugfs_remove },
	{ "the RDMA device", bnxt_re_register, bnxt_re_unregister },
	{ "congestion control", bnxt_re_cc_enable, bnxt_re_cc_disable },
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

static int bnxt_re_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_en *en = dev->en;
	int err;

	err = bnxt_re_en_join(en);
	if (err)
		return err;

	dev->gen = bnxt_re_generation(en->chip);
	if (!en->settings.coalescing)
		en->settings.coalescing = bnxt_re_cq_coalescing(dev);
	return hca_stages_up(ibdev, bnxt_re_stages, ARRAY_SIZE(bnxt_re_stages));
}

static void bnxt_re_down(struct ib_device *ibdev)
{
	hca_stages_down(ibdev, bnxt_re_stages, ARRAY_SIZE(bnxt_re_stages));
}

static void bnxt_re_free(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_orphans_exit(dev);
	cancel_delayed_work_sync(&dev->gid_rescan);
	bnxt_re_cmdq_free(dev);
	hca_objtable_exit(&dev->sources);
	hca_objtable_exit(&dev->qps);
	hca_ids_exit(&dev->pds);
	if (dev->regs)
		pci_iounmap(dev->en->pdev, dev->regs);
	free_percpu(dev->gate.debt);
	ib_dealloc_device(ibdev);
}

static struct ib_device *bnxt_re_alloc(void *context, struct net *net)
{
	struct bnxt_re_dev *dev = ib_alloc_device_with_net(bnxt_re_dev, ibdev, net);
	struct bnxt_re_en *en = context;
	int err;

	if (!dev)
		return ERR_PTR(-ENOMEM);

	dev->ibdev.dev.parent = &en->pdev->dev;
	dev->en = en;
	dev->function = en->function;
	dev->journal = hca_function_journal(en->function);
	spin_lock_init(&dev->objects_lock);
	INIT_LIST_HEAD(&dev->objects);
	hca_ids_init(&dev->pds, 0, BNXT_RE_PDS - 1);
	hca_objtable_init(&dev->qps, 0, INT_MAX);
	hca_objtable_init(&dev->sources, 1, INT_MAX);
	xa_init(&dev->source_handles);
	bnxt_re_orphans_init(dev);
	bnxt_re_gid_rescan_init(dev);
	bnxt_re_pacing_init(dev);

	dev->gate.debt = alloc_percpu(u32);
	dev->regs = pci_iomap(en->pdev, BNXT_RE_BAR_REGS, BNXT_RE_REGS_SIZE);
	err = bnxt_re_cmdq_alloc(dev);
	if (err || !dev->gate.debt || !dev->regs) {
		bnxt_re_free(&dev->ibdev);
		return ERR_PTR(-ENOMEM);
	}
	return &dev->ibdev;
}

static void bnxt_re_mute(struct bnxt_re_dev *dev)
{
	bnxt_re_gate_close(dev);
	bnxt_re_pacing_release_users(dev);
}

/* The function is Ethernet's too, so bus mastering is not ours to take away. */
static void bnxt_re_stop(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_mute(dev);
	if (!hca_detached(dev->function))
		bnxt_re_qps_force_error(dev);
}

static void bnxt_re_flush(struct ib_device *ibdev)
{
	hca_objtable_for_each(&to_bnxt_re_dev(ibdev)->qps, bnxt_re_qp_abandon);
}

/* Leaves the firmware as a removal would, while the verbs objects live on. */
static bool bnxt_re_reclaim(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	/* A doorbell that has passed the gate is rung before its object goes. */
	bnxt_re_mute(dev);
	synchronize_rcu();

	WRITE_ONCE(dev->hwrm_silent, false);
	if (!bnxt_re_objects_destroy(dev))
		return false;

	bnxt_re_fw_stop(ibdev);
	return !READ_ONCE(dev->fw_hold);
}

static void bnxt_re_release(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_sniffer_vnic_free(dev);
	for (int i = 0; i < ibdev->num_comp_vectors; i++)
		bnxt_re_evq_shut(&dev->nqs[i]);
	bnxt_re_stats_shut(dev);
	bnxt_re_evq_shut(&dev->cmdq.replies);
}

const struct hca_function_ops bnxt_re_function_ops = {
	.name = KBUILD_MODNAME,
	.prefix = BNXT_RE_LOG,
	.remedy = "waiting for the firmware to answer or to be reset",
	.alloc = bnxt_re_alloc,
	.up = bnxt_re_up,
	.down = bnxt_re_down,
	.free = bnxt_re_free,
	.stop = bnxt_re_stop,
	.flush = bnxt_re_flush,
	.reclaim = bnxt_re_reclaim,
	.release = bnxt_re_release,
};

static int __init bnxt_re_init(void)
{
	int err;

	bnxt_re_debugfs_init();
	err = bnxt_re_en_init();
	if (err)
		bnxt_re_debugfs_exit();
	return err;
}

static void __exit bnxt_re_exit(void)
{
	bnxt_re_en_exit();
	bnxt_re_debugfs_exit();
}

module_init(bnxt_re_init);
module_exit(bnxt_re_exit);
MODULE_DESCRIPTION("RoCE driver for Broadcom NetXtreme adapters");
MODULE_LICENSE("Dual BSD/GPL");
