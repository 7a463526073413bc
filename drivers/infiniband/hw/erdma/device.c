// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* One life of the adapter: bring-up, failure and reset. */

#include <linux/dmapool.h>
#include <linux/iopoll.h>
#include <linux/netdevice.h>

#include <libhca/stage.h>

#include "iwarp/cm.h"
#include "verbs.h"

#define ERDMA_START_TIMEOUT_US	(10 * USEC_PER_SEC)
#define ERDMA_RESET_TIMEOUT_US	(100 * USEC_PER_MSEC)
#define ERDMA_STATUS_POLL_US	(10 * USEC_PER_MSEC)

static void erdma_reset(struct erdma_dev *dev)
{
	u32 status;

	writel(ERDMA_CONTROL_RESET, dev->bar + ERDMA_REG_CONTROL);
	readl_poll_timeout(dev->bar + ERDMA_REG_STATUS, status,
			   status & ERDMA_CONTROL_RESET, ERDMA_STATUS_POLL_US,
			   ERDMA_RESET_TIMEOUT_US);
}

/* Taking bus mastering away is what stops an adapter that ignores the reset. */
static void erdma_fence(struct erdma_dev *dev)
{
	erdma_reset(dev);
	pci_clear_master(dev->pdev);
	pci_wait_for_pending_transaction(dev->pdev);
	hca_function_fenced(dev->function);
}

void erdma_dev_stop(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	/* The other doorbells ring in atomic context, after a look at the flag. */
	smp_store_mb(dev->muted, true);
	hca_objtable_for_each(&dev->qps, erdma_qp_mute);
	synchronize_rcu();

	erdma_fence(dev);
}

void erdma_dev_flush(struct ib_device *ibdev)
{
	hca_objtable_for_each(&to_erdma_dev(ibdev)->qps, erdma_qp_flush_in_software);
}

static int erdma_vectors_up(struct ib_device *ibdev)
{
	int count = min_t(int, num_possible_cpus() + 1, ERDMA_MAX_VECTORS);

	count = pci_alloc_irq_vectors(to_erdma_dev(ibdev)->pdev, 2, count,
				      PCI_IRQ_MSIX);
	if (count < 0)
		return count;

	ibdev->num_comp_vectors = count - 1;
	return 0;
}

static void erdma_vectors_down(struct ib_device *ibdev)
{
	pci_free_irq_vectors(to_erdma_dev(ibdev)->pdev);
}

static void erdma_write_ring(struct erdma_dev *dev, u32 reg,
			     const struct erdma_queue *q)
{
	writel(upper_32_bits(q->buf.dma), dev->bar + reg + 4);
	writel(lower_32_bits(q->buf.dma), dev->bar + reg);
}

static void erdma_write_queues(struct erdma_dev *dev)
{
	struct erdma_cmdq *cmdq = &dev->cmdq;
	void __iomem *bar = dev->bar;

	erdma_write_ring(dev, ERDMA_REG_AEQ_RING, &dev->aeq.q);
	writel(hca_ring_depth(&dev->aeq.q.ring), bar + ERDMA_REG_AEQ_DEPTH);
	writeq(dev->aeq.q.rec.dbrec_dma, bar + ERDMA_REG_AEQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_SQ_RING, &cmdq->sq);
	writel(hca_ring_depth(&cmdq->sq.ring), bar + ERDMA_REG_CMD_DEPTH);
	writeq(cmdq->sq.rec.dbrec_dma, bar + ERDMA_REG_CMD_SQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_CQ_RING, &cmdq->cq);
	writeq(cmdq->cq.rec.dbrec_dma, bar + ERDMA_REG_CMD_CQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_EQ_RING, &cmdq->eq);
	writel(hca_ring_depth(&cmdq->eq.ring), bar + ERDMA_REG_CMD_EQ_DEPTH);
	writeq(cmdq->eq.rec.dbrec_dma, bar + ERDMA_REG_CMD_EQ_DBREC);
}

static void erdma_firmware_down(struct ib_device *ibdev)
{
	erdma_fence(to_erdma_dev(ibdev));
}

static int erdma_firmware_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	u32 protocol, status;

	protocol = readl(dev->bar + ERDMA_REG_PROTOCOL);
	if (protocol != ERDMA_PROTOCOL_IWARP && protocol != ERDMA_PROTOCOL_ROCE)
		return -EPROTONOSUPPORT;
	dev->roce = protocol == ERDMA_PROTOCOL_ROCE;

	/* After a kernel crash it still runs, on that kernel's rings. */
	if (readl(dev->bar + ERDMA_REG_STATUS) & ERDMA_CONTROL_START)
		erdma_reset(dev);

	pci_set_master(dev->pdev);
	erdma_write_queues(dev);
	writel(ERDMA_CONTROL_START, dev->bar + ERDMA_REG_CONTROL);
	readl_poll_timeout(dev->bar + ERDMA_REG_STATUS, status,
			   status & ERDMA_CONTROL_START || READ_ONCE(dev->muted),
			   ERDMA_STATUS_POLL_US, ERDMA_START_TIMEOUT_US);
	if (status & ERDMA_CONTROL_START)
		return 0;

	erdma_firmware_down(ibdev);
	return -ETIME;
}

static const struct hca_stage erdma_stages[] = {
	{ "MSI-X", erdma_vectors_up, erdma_vectors_down },
	{ "async events", erdma_aeq_up, erdma_aeq_down },
	{ "the firmware", erdma_firmware_up, erdma_firmware_down },
	{ "completion events", erdma_ceqs_up, erdma_ceqs_down },
	{ "command events", erdma_cmdq_arm },
	{ "the device's limits", erdma_caps_up, erdma_caps_down },
	{ "address handles", NULL, erdma_orphans_down },
	{ "the MTU", erdma_mtu_up, erdma_mtu_down },
	{ "counters", erdma_stats_up, erdma_stats_down },
	{ "the connection manager", erdma_cm_up, erdma_cm_down },
	{ "the RDMA device", erdma_register, erdma_unregister },
};

int erdma_dev_up(struct ib_device *ibdev)
{
	return hca_stages_up(ibdev, erdma_stages, ARRAY_SIZE(erdma_stages));
}

void erdma_dev_down(struct ib_device *ibdev)
{
	hca_stages_down(ibdev, erdma_stages, ARRAY_SIZE(erdma_stages));
}

/**
 * erdma_dev_alloc() - allocate a device, without touching the adapter
 * @function: the function's life
 * @pdev: the function
 * @bar: its registers
 * @netdev: the paired netdev
 * @net: the namespace for the device
 *
 * Return: the device, or an error pointer.
 */
struct ib_device *erdma_dev_alloc(struct hca_function *function, struct pci_dev *pdev,
				  void __iomem *bar, struct net_device *netdev,
				  struct net *net)
{
	struct erdma_dev *dev = ib_alloc_device_with_net(erdma_dev, ibdev, net);
	int err;

	if (!dev)
		return ERR_PTR(-ENOMEM);

	dev->ibdev.dev.parent = &pdev->dev;
	dev->function = function;
	dev->journal = hca_function_journal(function);
	dev->pdev = pdev;
	dev->bar = bar;
	dev->netdev = netdev;
	erdma_orphans_init(dev);

	dev->db_pool = dma_pool_create("erdma_dbrec", &pdev->dev, sizeof(__le64),
				       sizeof(__le64), 0);
	if (!dev->db_pool) {
		ib_dealloc_device(&dev->ibdev);
		return ERR_PTR(-ENOMEM);
	}

	dev_hold(netdev);
	err = erdma_cmdq_init(dev);
	if (err) {
		erdma_dev_free(&dev->ibdev);
		return ERR_PTR(err);
	}
	return &dev->ibdev;
}

void erdma_dev_free(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	erdma_cmdq_exit(dev);
	dma_pool_destroy(dev->db_pool);
	dev_put(dev->netdev);
	ib_dealloc_device(ibdev);
}
