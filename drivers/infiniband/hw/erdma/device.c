// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates, starts, stops and frees an RDMA device when libhca asks for it. The
 * stage table gives the order of bring-up, and teardown runs it backwards.
 */

#include <linux/dmapool.h>
#include <linux/netdevice.h>

#include <libhca/stage.h>

#include "adapter/fw.h"
#include "adapter/tuning.h"
#include "compat_mode/device.h"
#include "debugfs.h"
#include "device.h"
#include "erdma.h"
#include "events.h"
#include "iwarp/device.h"
#include "netdev.h"
#include "register.h"
#include "verbs/ah.h"
#include "verbs/flush.h"
#include "verbs/stats.h"

static int erdma_tables_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	const struct erdma_caps *caps = &dev->caps;

	/* Number 0 is never used, and on a RoCE port QP 1 is the GSI QP. */
	hca_objtable_init(&dev->qps, erdma_has_roce_port(dev) ? 2 : 1, caps->qps - 1);
	hca_objtable_init(&dev->cqs, 1, 2 * caps->qps - 1);
	hca_ids_init(&dev->pdns, 1, ERDMA_MAX_PDS - 1);
	hca_ids_init(&dev->mrns, 1, 2 * caps->qps - 1);
	hca_ids_init(&dev->ahns, 1, caps->ahs - 1);
	return 0;
}

static void erdma_tables_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_ids_exit(&dev->ahns);
	hca_ids_exit(&dev->mrns);
	hca_ids_exit(&dev->pdns);
	hca_objtable_exit(&dev->cqs);
	hca_objtable_exit(&dev->qps);
}

static const struct hca_stage erdma_stages[] = {
	{ "MSI-X", erdma_vectors_up, erdma_vectors_down },
	{ "async events", erdma_aeq_up, erdma_aeq_down },
	{ "the firmware", erdma_fw_up, erdma_fw_down },
	{ "the completion vectors", erdma_caps_limit_vectors },
	{ "completion events", erdma_ceqs_up, erdma_ceqs_down },
	{ "command events", erdma_cmdq_events_up },
	{ "the device's limits", erdma_caps_up },
	{ "the netdev", erdma_netdev_up },
	{ "acknowledgments", erdma_tune_acks },
	{ "the MTU", erdma_mtu_up, erdma_mtu_down },
	{ "retransmissions", erdma_tune_retransmissions },
	{ "the firmware report", erdma_debugfs_up, erdma_debugfs_down },
	{ "compat_mode", erdma_compat_up },
	{ "the object tables", erdma_tables_up, erdma_tables_down },
	{ "address handles", erdma_ahs_up, erdma_ahs_down },
	{ "counters", erdma_stats_up, erdma_stats_down },
	{ "the connection manager", erdma_iwarp_up, erdma_iwarp_down },
	{ "the RDMA device", erdma_register_up, erdma_register_down },
};

static int erdma_dev_up(struct ib_device *ibdev)
{
	return hca_stages_up(ibdev, erdma_stages, ARRAY_SIZE(erdma_stages));
}

static void erdma_dev_down(struct ib_device *ibdev)
{
	hca_stages_down(ibdev, erdma_stages, ARRAY_SIZE(erdma_stages));
}

/* Stops the adapter's DMA without the firmware's help. */
static void erdma_dev_stop(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	/*
	 * A work queue stops ringing once its posting mode has changed. CQs and
	 * event queues test the flag and ring in atomic context, so a grace
	 * period waits for those that have missed it.
	 */
	smp_store_mb(dev->doorbells_off, true);
	hca_objtable_for_each(&dev->qps, erdma_qp_disable_doorbells);
	synchronize_rcu();

	erdma_fw_fence(dev);
}

/* Completes every request of every kernel QP, once the adapter has been stopped. */
static void erdma_dev_flush(struct ib_device *ibdev)
{
	hca_objtable_for_each(&to_erdma_dev(ibdev)->qps, erdma_qp_flush_in_software);
}

static void erdma_dev_free(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	erdma_cmdq_exit(dev);
	dma_pool_destroy(dev->db_pool);
	dev_put(dev->netdev);
	ib_dealloc_device(ibdev);
}

/* Allocates the function's next device, without touching the adapter. */
static struct ib_device *erdma_dev_alloc(void *context, struct net *net)
{
	struct erdma_function *fn = context;
	struct erdma_dev *dev;
	int err;

	dev = ib_alloc_device_with_net(erdma_dev, ibdev, net);
	if (!dev)
		return ERR_PTR(-ENOMEM);

	dev->ibdev.dev.parent = &fn->pdev->dev;
	dev->function = fn->function;
	dev->journal = hca_function_journal(fn->function);
	dev->pdev = fn->pdev;
	dev->bar = fn->bar;
	dev->events = erdma_events;

	/* Different CPUs write the records, so each has a cache line of its own. */
	dev->db_pool = dma_pool_create("erdma_dbrec", &fn->pdev->dev, sizeof(__le64),
				       SMP_CACHE_BYTES, 0);
	if (!dev->db_pool) {
		ib_dealloc_device(&dev->ibdev);
		return ERR_PTR(-ENOMEM);
	}

	err = erdma_cmdq_init(dev);
	if (err) {
		erdma_dev_free(&dev->ibdev);
		return ERR_PTR(err);
	}
	return &dev->ibdev;
}

static DEFINE_IDA(erdma_numbers);

const struct hca_function_ops erdma_function_ops = {
	.name = KBUILD_MODNAME,
	.stem = "erdma_",
	.numbers = &erdma_numbers,
	.prefix = "",
	.remedy = "resetting the adapter",
	.alloc = erdma_dev_alloc,
	.up = erdma_dev_up,
	.down = erdma_dev_down,
	.free = erdma_dev_free,
	.stop = erdma_dev_stop,
	.flush = erdma_dev_flush,
};
