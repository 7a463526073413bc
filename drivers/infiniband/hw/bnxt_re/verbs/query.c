// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The attributes of the device and of its port. */

#include <rdma/ib_addr.h>
#include <rdma/ib_mad.h>
#include <rdma/uverbs_ioctl.h>

#include <libhca/verbs.h>

#include "bnxt_re.h"
#include "verbs/mr.h"
#include "verbs/query.h"

/* In the specification's encoding, this is about 260 ms. */
#define BNXT_RE_ACK_DELAY 16

static void bnxt_re_query_limits(const struct bnxt_re_caps *caps, struct ib_device_attr *attr)
{
	attr->max_qp = min_t(u32, caps->qps, BNXT_RE_MAX_QPS_AND_CQS);
	attr->max_raw_ethy_qp = caps->raw_qps;
	attr->max_qp_wr = caps->qp_depth;
	attr->max_send_sge = caps->qp_sges;
	attr->max_recv_sge = caps->qp_sges;
	attr->max_sge_rd = caps->qp_sges;
	attr->max_qp_rd_atom = caps->reads_in;
	attr->max_qp_init_rd_atom = caps->reads_out;
	attr->max_res_rd_atom = caps->reads_in * caps->qps;
	attr->max_cq = min_t(u32, caps->cqs, BNXT_RE_MAX_QPS_AND_CQS);
	attr->max_cqe = caps->cq_depth;
	attr->max_srq = caps->srqs;
	attr->max_srq_wr = caps->srq_depth;
	attr->max_srq_sge = caps->srq_sges;
	attr->max_mr = caps->mrs;
	attr->max_mr_size = BNXT_RE_MAX_MR_SIZE;
	attr->page_size_cap = BNXT_RE_MR_PAGE_SIZES;
	attr->max_fast_reg_page_list_len = BNXT_RE_PAGE_ENTRIES;
	attr->max_mw = caps->windows;
	attr->max_ah = caps->ahs;
	attr->max_pd = BNXT_RE_PDS;
	attr->max_pkeys = HCA_PKEYS;
	attr->atomic_cap = caps->atomics ? IB_ATOMIC_GLOB : IB_ATOMIC_NONE;
}

static int bnxt_re_query_device_respond(const struct bnxt_re_caps *caps, struct ib_udata *udata)
{
	struct bnxt_re_query_device_ex_resp resp = {
		.packet_pacing_caps = {
			.qp_rate_limit_min = caps->min_rate,
			.qp_rate_limit_max = caps->max_rate,
			.supported_qpts = caps->max_rate ? BIT(IB_QPT_RC) : 0,
		},
	};
	int err;

	err = ib_is_udata_in_empty(udata);
	if (err)
		return err;

	return ib_respond_udata(udata, resp);
}

static int bnxt_re_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
				struct ib_udata *udata)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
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
	bnxt_re_query_limits(&dev->caps, attr);

	if (!udata)
		return 0;
	return bnxt_re_query_device_respond(&dev->caps, udata);
}

static int bnxt_re_query_port(struct ib_device *ibdev, u32 port, struct ib_port_attr *attr)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct net_device *netdev = bnxt_re_netdev_get(dev);
	int err;

	attr->max_mtu = IB_MTU_4096;
	attr->active_mtu = iboe_get_mtu(READ_ONCE(netdev->mtu));
	attr->gid_tbl_len = dev->caps.gids;
	attr->pkey_tbl_len = HCA_PKEYS;
	attr->port_cap_flags = IB_PORT_CM_SUP | IB_PORT_REINIT_SUP |
			       IB_PORT_DEVICE_MGMT_SUP | IB_PORT_VENDOR_CLASS_SUP;
	attr->ip_gids = true;
	attr->max_msg_sz = SZ_1G;
	attr->max_vl_num = 4;
	err = hca_query_link(ibdev, netdev, dev->function, attr);
	dev_put(netdev);
	return err;
}

static int bnxt_re_get_port_immutable(struct ib_device *ibdev, u32 port,
				      struct ib_port_immutable *immutable)
{
	immutable->gid_tbl_len = to_bnxt_re_dev(ibdev)->caps.gids;
	immutable->pkey_tbl_len = HCA_PKEYS;
	immutable->core_cap_flags = RDMA_CORE_PORT_IBA_ROCE | RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP;
	immutable->max_mad_size = IB_MGMT_MAD_SIZE;
	return 0;
}

static void bnxt_re_get_dev_fw_str(struct ib_device *ibdev, char *text)
{
	const u8 *version = to_bnxt_re_dev(ibdev)->fw_version;

	snprintf(text, IB_FW_VERSION_NAME_MAX, "%u.%u.%u.%u", version[0], version[1],
		 version[2], version[3]);
}

const struct ib_device_ops bnxt_re_query_ops = {
	.query_device = bnxt_re_query_device,
	.get_dev_fw_str = bnxt_re_get_dev_fw_str,
	.query_port = bnxt_re_query_port,
	.get_port_immutable = bnxt_re_get_port_immutable,
	.get_link_layer = hca_link_layer,
	.query_pkey = hca_query_pkey,
};
