// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The device and its port, as ib_core sees them. */

#include <linux/module.h>
#include <net/addrconf.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_mad.h>

#include "qp.h"

#define BNXT_RE_ACK_DELAY 16 /* about 260 ms */

static void bnxt_re_query_limits(const struct bnxt_re_limits *limits,
				 struct ib_device_attr *attr)
{
	attr->max_qp = min_t(u32, limits->qps, BNXT_RE_MAX_QPS_AND_CQS);
	attr->max_raw_ethy_qp = limits->raw_qps;
	attr->max_qp_wr = limits->qp_depth;
	attr->max_send_sge = limits->qp_sges;
	attr->max_recv_sge = limits->qp_sges;
	attr->max_sge_rd = limits->qp_sges;
	attr->max_qp_rd_atom = limits->reads_in;
	attr->max_qp_init_rd_atom = limits->reads_out;
	attr->max_res_rd_atom = limits->reads_in * limits->qps;
	attr->max_cq = min_t(u32, limits->cqs, BNXT_RE_MAX_QPS_AND_CQS);
	attr->max_cqe = limits->cq_depth;
	attr->max_srq = limits->srqs;
	attr->max_srq_wr = limits->srq_depth;
	attr->max_srq_sge = limits->srq_sges;
	attr->max_mr = limits->mrs;
	attr->max_mr_size = BNXT_RE_MAX_MR_SIZE;
	attr->page_size_cap = BNXT_RE_MR_PAGE_SIZES;
	attr->max_fast_reg_page_list_len = BNXT_RE_PAGE_ENTRIES;
	attr->max_mw = limits->windows;
	attr->max_ah = limits->ahs;
	attr->max_pd = BNXT_RE_PDS;
	attr->max_pkeys = HCA_PKEYS;
	attr->atomic_cap = limits->atomics ? IB_ATOMIC_GLOB : IB_ATOMIC_NONE;
}

static int bnxt_re_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
				struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_query_device_ex_resp resp = {
		.packet_pacing_caps = {
			.qp_rate_limit_min = dev->limits.min_rate,
			.qp_rate_limit_max = dev->limits.max_rate,
			.supported_qpts = dev->limits.max_rate ? BIT(IB_QPT_RC) : 0,
		},
	};
	struct pci_dev *pdev = dev->en->pdev;

	/* The provider reads the version as bytes. */
	memcpy(&attr->fw_ver, dev->fw_version, sizeof(dev->fw_version));
	attr->sys_image_guid = ibdev->node_guid;
	attr->vendor_id = pdev->vendor;
	attr->vendor_part_id = pdev->device;
	attr->hw_ver = pdev->revision;
	attr->device_cap_flags = IB_DEVICE_CURR_QP_STATE_MOD | IB_DEVICE_RC_RNR_NAK_GEN |
				 IB_DEVICE_SYS_IMAGE_GUID | IB_DEVICE_PORT_ACTIVE_EVENT |
				 IB_DEVICE_MEM_MGT_EXTENSIONS | IB_DEVICE_MEM_WINDOW |
				 IB_DEVICE_MEM_WINDOW_TYPE_2B;
	attr->kernel_cap_flags = IBK_LOCAL_DMA_LKEY;
	attr->local_ca_ack_delay = BNXT_RE_ACK_DELAY;
	bnxt_re_query_limits(&dev->limits, attr);
	return udata ? ib_is_udata_in_empty(udata) ?: ib_respond_udata(udata, resp) : 0;
}

static int bnxt_re_query_port(struct ib_device *ibdev, u32 port,
			      struct ib_port_attr *attr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct net_device *netdev = dev->en->netdev;

	attr->max_mtu = IB_MTU_4096;
	attr->active_mtu = iboe_get_mtu(READ_ONCE(netdev->mtu));
	attr->gid_tbl_len = dev->limits.gids;
	attr->pkey_tbl_len = HCA_PKEYS;
	attr->port_cap_flags = IB_PORT_CM_SUP | IB_PORT_REINIT_SUP |
			       IB_PORT_DEVICE_MGMT_SUP | IB_PORT_VENDOR_CLASS_SUP;
	attr->ip_gids = true;
	attr->max_msg_sz = SZ_1G;
	attr->max_vl_num = 4;
	return hca_query_link(ibdev, netdev, dev->function, attr);
}

static int bnxt_re_port_immutable(struct ib_device *ibdev, u32 port,
				  struct ib_port_immutable *immutable)
{
	immutable->gid_tbl_len = to_bnxt_re_dev(ibdev)->limits.gids;
	immutable->pkey_tbl_len = HCA_PKEYS;
	immutable->core_cap_flags = RDMA_CORE_PORT_IBA_ROCE |
				    RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP;
	immutable->max_mad_size = IB_MGMT_MAD_SIZE;
	return 0;
}

static void bnxt_re_fw_string(struct ib_device *ibdev, char *text)
{
	const u8 *version = to_bnxt_re_dev(ibdev)->fw_version;

	snprintf(text, IB_FW_VERSION_NAME_MAX, "%u.%u.%u.%u", version[0], version[1],
		 version[2], version[3]);
}

static const struct ib_device_ops bnxt_re_device_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_BNXT_RE,
	.uverbs_abi_ver = BNXT_RE_ABI_VERSION,
	.uverbs_robust_udata = true,

	.query_device = bnxt_re_query_device,
	.get_dev_fw_str = bnxt_re_fw_string,
	.query_port = bnxt_re_query_port,
	.get_port_immutable = bnxt_re_port_immutable,
	.get_link_layer = hca_link_layer,
	.query_pkey = hca_query_pkey,
	.add_gid = bnxt_re_add_gid,
	.del_gid = bnxt_re_del_gid,
};

static const struct ib_device_ops *const bnxt_re_ops[] = {
	&bnxt_re_device_ops, &bnxt_re_context_ops, &bnxt_re_pd_ops, &bnxt_re_mr_ops,
	&bnxt_re_cq_ops, &bnxt_re_srq_ops, &bnxt_re_qp_ops, &bnxt_re_stats_ops,
	&bnxt_re_mw_ops, &bnxt_re_restrack_ops, &bnxt_re_flow_ops, &bnxt_re_sysfs_ops,
	&bnxt_re_ah_ops,
};

int bnxt_re_register(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct device *parent = &dev->en->pdev->dev;
	int err;

	for (size_t i = 0; i < ARRAY_SIZE(bnxt_re_ops); i++)
		ib_set_device_ops(ibdev, bnxt_re_ops[i]);
	if (IS_ENABLED(CONFIG_INFINIBAND_USER_ACCESS))
		ibdev->driver_def = bnxt_re_uapi;
	/* The provider polls through the kernel to end a resize. */
	ibdev->uverbs_cmd_mask |= BIT_ULL(IB_USER_VERBS_CMD_POLL_CQ);

	ibdev->node_type = RDMA_NODE_IB_CA;
	ibdev->phys_port_cnt = 1;
	ibdev->local_dma_lkey = BNXT_RE_DMA_LKEY;
	strscpy(ibdev->node_desc, "Broadcom NetXtreme RoCE adapter",
		sizeof(ibdev->node_desc));
	addrconf_addr_eui48((u8 *)&ibdev->node_guid, dev->en->netdev->dev_addr);
	bnxt_re_read_board_id(dev);
	dma_set_max_seg_size(parent, UINT_MAX);

	err = ib_device_set_netdev(ibdev, dev->en->netdev, 1);
	if (err)
		return err;
	return hca_register(dev->function, "bnxt_re%d");
}

void bnxt_re_unregister(struct ib_device *ibdev)
{
	hca_unregister(to_bnxt_re_dev(ibdev)->function);
	bnxt_re_stats_settle(to_bnxt_re_dev(ibdev));
}
