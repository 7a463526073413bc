// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The device as ib_core sees it: limits, port and registration. */

#include <linux/etherdevice.h>
#include <net/addrconf.h>
#include <rdma/erdma-abi.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_mad.h>
#include <rdma/uverbs_ioctl.h>

#include "iwarp/cm.h"
#include "verbs.h"

/* The fields for CQ and MR numbers have 20 bits. */
#define ERDMA_MAX_QPS		SZ_512K

/*
 * A read takes one SGE. Above this many, registering an MR costs the core fewer
 * work requests than a read for each, and is what it has room for.
 */
#define ERDMA_MAX_SPLIT_READS	3

static u64 erdma_limit(u64 log, u64 most)
{
	return min(BIT_ULL(min_t(u64, log, 63)), most);
}

static void erdma_caps_decode(struct erdma_dev *dev, const struct erdma_reply *reply)
{
	u64 first = reply->word[0], second = reply->word[1];

	dev->caps = (struct erdma_caps){
		.flags = first,
		/* Only a deep table comes with a length of more than 32 bits. */
		.max_mr_size = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_MR_SIZE, first),
					   first & ERDMA_CAP_DEEP_TABLES ? U64_MAX : U32_MAX),
		.qps = min_t(u32, FIELD_GET(ERDMA_CAP_KILO_QPS, second) * SZ_1K,
			     ERDMA_MAX_QPS),
		.ahs = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_AHS, first), INT_MAX),
		.gids = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_GIDS, first), ERDMA_MAX_GIDS),
		.max_wrs = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_RQ_DEPTH, first),
				       ERDMA_MAX_WRS),
		.max_cqes = erdma_limit(FIELD_GET(ERDMA_CAP_LOG_CQ_DEPTH, first),
					ERDMA_CQ_MAX_SIZE / ERDMA_SLOT_SIZE),
		.congestion = FIELD_GET(ERDMA_CAP_CONGESTION, second),
	};
	dev->ibdev.local_dma_lkey = FIELD_GET(ERDMA_CAP_DMA_LKEY, second);
}

int erdma_caps_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	struct erdma_caps *caps = &dev->caps;
	struct erdma_reply reply;
	int err;

	err = erdma_cmd_word(dev, ERDMA_CMD_QUERY_DEVICE, 0, &reply);
	if (err)
		return err;
	erdma_caps_decode(dev, &reply);
	if (!caps->qps)
		return -ENOSPC;

	err = erdma_cmd_word(dev, ERDMA_CMD_QUERY_FIRMWARE, 0, &reply);
	if (err)
		return err;
	caps->firmware = lower_32_bits(reply.word[0]);

	if (caps->flags & ERDMA_CAP_PRIVATE_DB) {
		err = erdma_cmd_word(dev, ERDMA_CMD_SET_PAGE_SIZE,
				     ERDMA_PAGE_SIZE_VALID |
				     FIELD_PREP(ERDMA_PAGE_SIZE_SHIFT, PAGE_SHIFT),
				     NULL);
		if (err)
			return err;
	}

	/* Number 0 is never used, and in RoCE mode QP 1 is the GSI QP. */
	hca_objtable_init(&dev->qps, dev->roce ? 2 : 1, caps->qps - 1);
	hca_objtable_init(&dev->cqs, 1, 2 * caps->qps - 1);
	hca_ids_init(&dev->pdns, 1, ERDMA_MAX_PDS - 1);
	hca_ids_init(&dev->mrns, 1, 2 * caps->qps - 1);
	hca_ids_init(&dev->ahns, 1, caps->ahs - 1);
	return 0;
}

void erdma_caps_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_ids_exit(&dev->ahns);
	hca_ids_exit(&dev->mrns);
	hca_ids_exit(&dev->pdns);
	hca_objtable_exit(&dev->cqs);
	hca_objtable_exit(&dev->qps);
}

static int erdma_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
			      struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	const struct erdma_caps *caps = &dev->caps;
	u32 ceq_room = ibdev->num_comp_vectors * erdma_eq_capacity(dev->ceqs);
	u32 aeq_room = erdma_eq_capacity(&dev->aeq);

	*attr = (struct ib_device_attr){
		.fw_ver = caps->firmware,
		.sys_image_guid = ibdev->node_guid,
		.vendor_id = dev->pdev->vendor,
		.vendor_part_id = dev->pdev->device,
		.hw_ver = dev->pdev->revision,
		.device_cap_flags = IB_DEVICE_MEM_MGT_EXTENSIONS,
		.kernel_cap_flags = IBK_LOCAL_DMA_LKEY,
		.atomic_cap = caps->flags & ERDMA_CAP_ATOMICS ? IB_ATOMIC_GLOB :
								IB_ATOMIC_NONE,
		.max_pd = dev->pdns.last,
		.max_mr = dev->mrns.last,
		.max_mr_size = caps->max_mr_size,
		.page_size_cap = ERDMA_MR_PAGE_SIZES,
		.max_fast_reg_page_list_len = ERDMA_MAX_FAST_PAGES,
		.max_cq = min3(dev->cqs.limit.max, ceq_room, aeq_room),
		.max_cqe = caps->max_cqes,
		.max_qp = min(caps->qps - dev->qps.limit.min, aeq_room),
		.max_qp_wr = caps->max_wrs,
		.max_send_sge = ERDMA_MAX_SEND_SGES,
		.max_recv_sge = 1,
		.max_sge_rd = 1,
		.max_qp_rd_atom = ERDMA_MAX_READS,
		.max_qp_init_rd_atom = ERDMA_MAX_READS,
		.max_res_rd_atom = ERDMA_MAX_READS * caps->qps,
	};
	if (dev->roce) {
		attr->max_sgl_rd = ERDMA_MAX_SPLIT_READS;
		attr->max_ah = dev->ahns.last;
		attr->max_pkeys = HCA_PKEYS;
	}
	return ib_no_udata_io(udata);
}

static int erdma_port_immutable(struct ib_device *ibdev, u32 port,
				struct ib_port_immutable *immutable)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	if (dev->roce)
		*immutable = (struct ib_port_immutable){
			.core_cap_flags = RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP,
			.gid_tbl_len = dev->caps.gids,
			.pkey_tbl_len = HCA_PKEYS,
			.max_mad_size = IB_MGMT_MAD_SIZE,
		};
	else
		*immutable = (struct ib_port_immutable){
			.core_cap_flags = RDMA_CORE_PORT_IWARP,
			.gid_tbl_len = 1,
		};
	return 0;
}

static int erdma_query_port(struct ib_device *ibdev, u32 port,
			    struct ib_port_attr *attr)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	unsigned int mtu = READ_ONCE(dev->netdev->mtu);

	*attr = (struct ib_port_attr){
		.port_cap_flags = IB_PORT_CM_SUP | IB_PORT_DEVICE_MGMT_SUP,
		.max_mtu = IB_MTU_4096,
		.active_mtu = dev->roce ? iboe_get_mtu(mtu) : ib_mtu_int_to_enum(mtu),
		.max_msg_sz = U32_MAX,
		.gid_tbl_len = dev->roce ? dev->caps.gids : 1,
		.pkey_tbl_len = dev->roce ? HCA_PKEYS : 0,
		.ip_gids = dev->roce,
	};
	return hca_query_link(ibdev, dev->netdev, dev->function, attr);
}

static const struct ib_device_ops erdma_device_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_ERDMA,
	.uverbs_abi_ver = ERDMA_ABI_VERSION,

	.get_port_immutable = erdma_port_immutable,
	.modify_device = hca_modify_device,
	.query_device = erdma_query_device,
	.query_port = erdma_query_port,
};

static const struct ib_device_ops *const erdma_ops[] = {
	&erdma_device_ops, &erdma_context_ops, &erdma_mr_ops,
	&erdma_cq_ops, &erdma_poll_ops, &erdma_qp_ops,
	&erdma_qp_state_ops, &erdma_post_ops, &erdma_stats_ops,
	&erdma_pd_ops, &erdma_restrack_ops,
};

int erdma_register(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	int err;

	ibdev->node_type = dev->roce ? RDMA_NODE_IB_CA : RDMA_NODE_RNIC;
	ibdev->phys_port_cnt = 1;
	/* Our listeners are TCP sockets, so iwpmd must not hold their ports. */
	ibdev->iw_driver_flags = IW_F_NO_PORT_MAP;
	strscpy(ibdev->node_desc, "Elastic RDMA Adapter stack",
		sizeof(ibdev->node_desc));
	addrconf_addr_eui48((u8 *)&ibdev->node_guid, dev->netdev->dev_addr);

	for (size_t i = 0; i < ARRAY_SIZE(erdma_ops); i++)
		ib_set_device_ops(ibdev, erdma_ops[i]);
	ib_set_device_ops(ibdev, dev->roce ? &erdma_roce_ops : &erdma_iwarp_ops);

	err = ib_device_set_netdev(ibdev, dev->netdev, 1);
	if (err)
		return err;
	return hca_register(dev->function, "erdma_%d");
}

void erdma_unregister(struct ib_device *ibdev)
{
	hca_unregister(to_erdma_dev(ibdev)->function);
}
