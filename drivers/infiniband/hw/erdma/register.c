// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gathers the verbs and registers the device with ib_core. Each file that
 * implements verbs exports one struct ib_device_ops, and is listed here.
 */

#include <linux/module.h>
#include <net/addrconf.h>
#include <rdma/erdma-abi.h>
#include <rdma/iw_cm.h>

#include <libhca/verbs.h>

#include "compat_mode/device.h"
#include "datapath/poll.h"
#include "datapath/post_recv.h"
#include "datapath/post_send.h"
#include "erdma.h"
#include "iwarp/cm.h"
#include "iwarp/master.h"
#include "register.h"
#include "verbs/ah.h"
#include "verbs/context.h"
#include "verbs/cq.h"
#include "verbs/gid.h"
#include "verbs/mr.h"
#include "verbs/pd.h"
#include "verbs/qp.h"
#include "verbs/qp_modify.h"
#include "verbs/query.h"
#include "verbs/restrack.h"
#include "verbs/stats.h"

static const struct ib_device_ops erdma_device_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_ERDMA,
	.uverbs_abi_ver = ERDMA_ABI_VERSION,

	.modify_device = hca_modify_device,
};

/* Every mode has these verbs. */
static const struct ib_device_ops *const erdma_common_ops[] = {
	&erdma_device_ops,
	&erdma_context_ops,
	&erdma_cq_ops,
	&erdma_mr_ops,
	&erdma_pd_ops,
	&erdma_poll_ops,
	&erdma_post_recv_ops,
	&erdma_post_send_ops,
	&erdma_qp_modify_ops,
	&erdma_qp_ops,
	&erdma_query_ops,
	&erdma_restrack_ops,
	&erdma_stats_ops,
};

static void erdma_set_ops(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	if (dev->compat_mode) {
		ib_set_device_ops(ibdev, &erdma_compat_ops);
		ib_set_device_ops(ibdev, &erdma_roce_query_ops);
	} else if (dev->roce) {
		ib_set_device_ops(ibdev, &erdma_ah_ops);
		ib_set_device_ops(ibdev, &erdma_gid_ops);
		ib_set_device_ops(ibdev, &erdma_roce_query_ops);
	} else {
		ib_set_device_ops(ibdev, &erdma_cm_ops);
		ib_set_device_ops(ibdev, &erdma_master_ops);
	}

	for (size_t i = 0; i < ARRAY_SIZE(erdma_common_ops); i++)
		ib_set_device_ops(ibdev, erdma_common_ops[i]);
}

/**
 * erdma_register_up() - register the device with ib_core
 * @ibdev: the device
 *
 * Consumers can call any verb before this returns.
 *
 * Context: Process context. May sleep. Takes RTNL.
 * Return: 0 or a negative errno.
 */
int erdma_register_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	int err;

	ibdev->node_type = erdma_has_roce_port(dev) ? RDMA_NODE_IB_CA : RDMA_NODE_RNIC;
	ibdev->phys_port_cnt = 1;
	/* Our listeners are TCP sockets, so iwpmd must not hold their ports. */
	ibdev->iw_driver_flags = IW_F_NO_PORT_MAP;
	strscpy(ibdev->node_desc, "Elastic RDMA Adapter stack",
		sizeof(ibdev->node_desc));
	addrconf_addr_eui48((u8 *)&ibdev->node_guid, dev->netdev->dev_addr);

	erdma_set_ops(ibdev);

	err = ib_device_set_netdev(ibdev, dev->netdev, 1);
	if (err)
		return err;
	if (!erdma_has_roce_port(dev))
		erdma_start_under_master(dev);
	return hca_register(dev->function);
}

/**
 * erdma_register_down() - unregister the device, which makes its consumers leave
 * @ibdev: the device
 *
 * Context: Process context. May sleep. Takes RTNL.
 */
void erdma_register_down(struct ib_device *ibdev)
{
	hca_unregister(to_erdma_dev(ibdev)->function);
}
