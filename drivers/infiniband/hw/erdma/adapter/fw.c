// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Starts and resets the firmware through the control register. Neither needs a
 * command, so a reset also works when the firmware does not answer.
 */

#include <linux/iopoll.h>

#include "adapter/fw.h"
#include "erdma.h"

#define ERDMA_START_TIMEOUT_US	(10 * USEC_PER_SEC)
#define ERDMA_RESET_TIMEOUT_US	USEC_PER_SEC
#define ERDMA_STATUS_POLL_US	(10 * USEC_PER_MSEC)

/* Returns 0, or -ETIME if the reset does not end. */
static int erdma_reset(struct erdma_dev *dev)
{
	u32 status;
	bool ended;

	writel(ERDMA_CONTROL_RESET, dev->bar + ERDMA_REG_CONTROL);
	readl_poll_timeout(dev->bar + ERDMA_REG_STATUS, status,
			   status & ERDMA_CONTROL_RESET, ERDMA_STATUS_POLL_US,
			   ERDMA_RESET_TIMEOUT_US);
	ended = status & ERDMA_CONTROL_RESET;

	/* Only one version is known to confirm a reset. Another may just stop running. */
	if (dev->hardware_version != ERDMA_VERSION_RESET_FIRST)
		ended |= !(status & ERDMA_CONTROL_START);
	if (ended)
		return 0;

	dev_warn(&dev->pdev->dev, "the adapter has not finished its reset in %ld ms\n",
		 ERDMA_RESET_TIMEOUT_US / USEC_PER_MSEC);
	return -ETIME;
}

/* Tells whether the adapter has to be reset before it can be started. */
static bool erdma_needs_reset(struct erdma_dev *dev)
{
	if (dev->hardware_version == ERDMA_VERSION_RESET_FIRST)
		return true;

	/* After a kernel crash the firmware still runs, on that kernel's rings. */
	return readl(dev->bar + ERDMA_REG_STATUS) & ERDMA_CONTROL_START;
}

/**
 * erdma_fw_fence() - reset the adapter and end its access to host memory
 * @dev: the device
 *
 * Bus mastering is turned off as well, which stops an adapter that ignores the
 * reset. libhca then frees the memory that it has kept in quarantine.
 *
 * Context: Process context. May sleep.
 */
void erdma_fw_fence(struct erdma_dev *dev)
{
	erdma_reset(dev);
	pci_clear_master(dev->pdev);
	pci_wait_for_pending_transaction(dev->pdev);
	hca_function_fenced(dev->function);
}

static void erdma_write_ring(struct erdma_dev *dev, u32 reg,
			     const struct erdma_queue_mem *mem)
{
	writel(upper_32_bits(mem->buf.dma), dev->bar + reg + 4);
	writel(lower_32_bits(mem->buf.dma), dev->bar + reg);
}

/* Tells the adapter about the queues that must exist before the first command. */
static void erdma_write_queues(struct erdma_dev *dev)
{
	struct erdma_cmdq *cmdq = &dev->cmdq;
	void __iomem *bar = dev->bar;

	erdma_write_ring(dev, ERDMA_REG_AEQ_RING, &dev->aeq.mem);
	writel(hca_ring_depth(&dev->aeq.q.ring), bar + ERDMA_REG_AEQ_DEPTH);
	writeq(dev->aeq.mem.rec.dbrec_dma, bar + ERDMA_REG_AEQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_SQ_RING, &cmdq->sq_mem);
	writel(hca_ring_depth(&cmdq->sq.ring), bar + ERDMA_REG_CMD_DEPTH);
	writeq(cmdq->sq_mem.rec.dbrec_dma, bar + ERDMA_REG_CMD_SQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_CQ_RING, &cmdq->cq_mem);
	writeq(cmdq->cq_mem.rec.dbrec_dma, bar + ERDMA_REG_CMD_CQ_DBREC);

	erdma_write_ring(dev, ERDMA_REG_CMD_EQ_RING, &cmdq->eq_mem);
	writel(hca_ring_depth(&cmdq->eq.ring), bar + ERDMA_REG_CMD_EQ_DEPTH);
	writeq(cmdq->eq_mem.rec.dbrec_dma, bar + ERDMA_REG_CMD_EQ_DBREC);
}

/**
 * erdma_fw_up() - learn the adapter's protocol, and start the firmware
 * @ibdev: the device, whose command queue and asynchronous event queue are allocated
 *
 * Context: Process context. May sleep.
 * Return: 0, -EPROTONOSUPPORT for a protocol other than iWARP and RoCEv2, or
 * -ETIME if the firmware does not finish a reset or does not start.
 */
int erdma_fw_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	u32 protocol, status;
	int err;

	protocol = readl(dev->bar + ERDMA_REG_PROTOCOL);
	if (protocol != ERDMA_PROTOCOL_IWARP && protocol != ERDMA_PROTOCOL_ROCE)
		return -EPROTONOSUPPORT;
	dev->roce = protocol == ERDMA_PROTOCOL_ROCE;
	dev->hardware_version = ioread32be(dev->bar + ERDMA_REG_VERSION);

	if (erdma_needs_reset(dev)) {
		err = erdma_reset(dev);
		if (err)
			return err;
	}

	pci_set_master(dev->pdev);
	erdma_write_queues(dev);
	writel(ERDMA_CONTROL_START, dev->bar + ERDMA_REG_CONTROL);
	readl_poll_timeout(dev->bar + ERDMA_REG_STATUS, status,
			   status & ERDMA_CONTROL_START || READ_ONCE(dev->doorbells_off),
			   ERDMA_STATUS_POLL_US, ERDMA_START_TIMEOUT_US);
	if (status & ERDMA_CONTROL_START)
		return 0;

	erdma_fw_fence(dev);
	return -ETIME;
}

/**
 * erdma_fw_down() - stop the firmware
 * @ibdev: the device
 *
 * Context: Process context. May sleep.
 */
void erdma_fw_down(struct ib_device *ibdev)
{
	erdma_fw_fence(to_erdma_dev(ibdev));
}
