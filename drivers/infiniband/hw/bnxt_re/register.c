// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gathering the verbs, and registering the device with ib_core. */

#include <linux/module.h>
#include <net/addrconf.h>

#include "adapter/counters.h"
#include "datapath/poll.h"
#include "datapath/post_recv.h"
#include "datapath/post_send.h"
#include "netdev.h"
#include "register.h"
#include "sysfs.h"
#include "verbs/ah.h"
#include "verbs/context.h"
#include "verbs/cq.h"
#include "verbs/gid.h"
#include "verbs/gid_linger.h"
#include "verbs/mmap.h"
#include "verbs/mr.h"
#include "verbs/mw.h"
#include "verbs/pd.h"
#include "verbs/pma.h"
#include "verbs/qp.h"
#include "verbs/qp_modify.h"
#include "verbs/query.h"
#include "verbs/restrack.h"
#include "verbs/sniffer.h"
#include "verbs/srq.h"
#include "verbs/stats.h"
#include "verbs/uapi.h"

static const struct ib_device_ops bnxt_re_device_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_BNXT_RE,
	.uverbs_abi_ver = BNXT_RE_ABI_VERSION,
	.uverbs_robust_udata = true,
};

/* Each file that implements verbs has a table of its own. */
static const struct ib_device_ops *const bnxt_re_ops[] = {
	&bnxt_re_device_ops,
	&bnxt_re_ah_ops,
	&bnxt_re_context_ops,
	&bnxt_re_cq_ops,
	&bnxt_re_flow_ops,
	&bnxt_re_gid_ops,
	&bnxt_re_mmap_ops,
	&bnxt_re_mr_ops,
	&bnxt_re_mw_ops,
	&bnxt_re_pd_ops,
	&bnxt_re_pma_ops,
	&bnxt_re_poll_ops,
	&bnxt_re_post_recv_ops,
	&bnxt_re_post_send_ops,
	&bnxt_re_qp_modify_ops,
	&bnxt_re_qp_ops,
	&bnxt_re_query_ops,
	&bnxt_re_restrack_ops,
	&bnxt_re_srq_ops,
	&bnxt_re_stats_ops,
	&bnxt_re_sysfs_ops,
};

/**
 * bnxt_re_register_up() - offer the device to its consumers
 * @ibdev: the device, whose firmware runs. That of a bond's follower has no consumers.
 *
 * Context: May sleep. Takes RTNL.
 * Return: 0 or an errno.
 */
int bnxt_re_register_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	int err;

	if (dev->role == BNXT_RE_FOLLOWER)
		return 0;

	/* The first table that has an op provides it. */
	if (dev->gid_linger)
		ib_set_device_ops(ibdev, &bnxt_re_gid_linger_ops);
	for (size_t i = 0; i < ARRAY_SIZE(bnxt_re_ops); i++)
		ib_set_device_ops(ibdev, bnxt_re_ops[i]);
	if (IS_ENABLED(CONFIG_INFINIBAND_USER_ACCESS))
		ibdev->driver_def = bnxt_re_uapi;
	/* The provider polls through the kernel to finish the resize of a CQ. */
	ibdev->uverbs_cmd_mask |= BIT_ULL(IB_USER_VERBS_CMD_POLL_CQ);

	ibdev->node_type = RDMA_NODE_IB_CA;
	ibdev->phys_port_cnt = 1;
	ibdev->local_dma_lkey = BNXT_RE_DMA_LKEY;
	strscpy(ibdev->node_desc, "Broadcom NetXtreme RoCE adapter", sizeof(ibdev->node_desc));
	addrconf_addr_eui48((u8 *)&ibdev->node_guid, dev->en->netdev->dev_addr);
	bnxt_re_read_board_id(dev);
	dma_set_max_seg_size(&dev->en->pdev->dev, UINT_MAX);

	err = bnxt_re_netdev_attach(dev);
	if (err)
		return err;

	err = hca_register(dev->function);
	if (err)
		bnxt_re_netdev_detach(dev);
	return err;
}

/**
 * bnxt_re_register_down() - undo bnxt_re_register_up()
 * @ibdev: the device
 *
 * Context: May sleep. Waits until the consumers have destroyed their objects.
 */
void bnxt_re_register_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	if (dev->role == BNXT_RE_FOLLOWER)
		return;

	bnxt_re_netdev_detach(dev);
	hca_unregister(dev->function);

	/* The last reader may have left a query for counters, which needs RoCE to run. */
	hca_sampler_flush(&dev->counters->sampler);
}
