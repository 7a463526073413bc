// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gives the attributes of the device and of its one port. No command is needed. */

#include <linux/netdevice.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_mad.h>
#include <rdma/uverbs_ioctl.h>

#include <libhca/verbs.h>

#include "adapter/eq.h"
#include "erdma.h"
#include "verbs/query.h"

/*
 * An RDMA read takes one SGE, so ib_core splits a scatterlist into a read for
 * each entry. Above this many entries it registers an MR instead, which takes
 * fewer work requests and fits the room that it reserves in the SQ.
 */
#define ERDMA_MAX_SPLIT_READS	3

/* In compat_mode only ib_core has a GID table. It is as long as under Alibaba's driver. */
#define ERDMA_COMPAT_GIDS	16

/*
 * Gives numbers of QPs and CQs that can exist together. Each of them takes an
 * entry in the AEQ. If that is too small for all, each kind is promised half of
 * it, and whatever the other kind cannot use.
 */
static void erdma_query_queue_counts(struct erdma_dev *dev, struct ib_device_attr *attr)
{
	u32 ceq_capacity = dev->ibdev.num_comp_vectors * erdma_eq_capacity(dev->ceqs);
	u32 aeq_capacity = erdma_eq_capacity(&dev->aeq);
	u32 cqs = min(dev->cqs.limit.max, ceq_capacity);
	u32 qps = dev->caps.qps - dev->qps.limit.min;

	attr->max_qp = min(qps, aeq_capacity - min(cqs, aeq_capacity / 2));
	attr->max_cq = min(cqs, aeq_capacity - attr->max_qp);
}

static int erdma_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
			      struct ib_udata *udata)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	const struct erdma_caps *caps = &dev->caps;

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
		.max_fast_reg_page_list_len = ERDMA_USUAL_FAST_PAGES,
		.max_cqe = caps->max_cqes,
		.max_qp_wr = min_t(u32, caps->max_recv_wrs, ERDMA_MAX_SEND_WRS),
		.max_send_sge = ERDMA_MAX_SEND_SGES,
		.max_recv_sge = 1,
		.max_sge_rd = 1,
		.max_qp_rd_atom = ERDMA_MAX_READS,
		.max_qp_init_rd_atom = ERDMA_MAX_READS,
		.max_res_rd_atom = ERDMA_MAX_READS * caps->qps,
	};
	erdma_query_queue_counts(dev, attr);
	if (erdma_has_roce_port(dev)) {
		attr->max_sgl_rd = ERDMA_MAX_SPLIT_READS;
		attr->max_pkeys = HCA_PKEYS;
	}
	if (dev->roce)
		attr->max_ah = dev->ahns.last;
	return ib_no_udata_io(udata);
}

/* The firmware's version has a byte for each of its last two parts. */
static void erdma_get_dev_fw_str(struct ib_device *ibdev, char *text)
{
	u32 version = to_erdma_dev(ibdev)->caps.firmware;

	snprintf(text, IB_FW_VERSION_NAME_MAX, "%u.%u.%u", version >> 16, (u8)(version >> 8),
		 (u8)version);
}

static int erdma_gid_table_size(const struct erdma_dev *dev)
{
	return dev->compat_mode ? ERDMA_COMPAT_GIDS : dev->caps.gids;
}

static int erdma_port_immutable(struct ib_device *ibdev, u32 port_num,
				struct ib_port_immutable *immutable)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	if (erdma_has_roce_port(dev))
		*immutable = (struct ib_port_immutable){
			.core_cap_flags = RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP,
			.gid_tbl_len = erdma_gid_table_size(dev),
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

static int erdma_query_port(struct ib_device *ibdev, u32 port_num,
			    struct ib_port_attr *attr)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);
	unsigned int mtu = READ_ONCE(dev->netdev->mtu);

	*attr = (struct ib_port_attr){
		.port_cap_flags = IB_PORT_CM_SUP | IB_PORT_DEVICE_MGMT_SUP,
		.max_mtu = IB_MTU_4096,
		.max_msg_sz = U32_MAX,
	};
	if (erdma_has_roce_port(dev)) {
		attr->active_mtu = iboe_get_mtu(mtu);
		attr->gid_tbl_len = erdma_gid_table_size(dev);
		attr->pkey_tbl_len = HCA_PKEYS;
		attr->ip_gids = true;
	} else {
		attr->active_mtu = ib_mtu_int_to_enum(mtu);
		attr->gid_tbl_len = 1;
	}
	return hca_query_link(ibdev, dev->netdev, dev->function, attr);
}

const struct ib_device_ops erdma_query_ops = {
	.get_dev_fw_str = erdma_get_dev_fw_str,
	.get_port_immutable = erdma_port_immutable,
	.query_device = erdma_query_device,
	.query_port = erdma_query_port,
};

/* Only a device with a RoCE port has these verbs. */
const struct ib_device_ops erdma_roce_query_ops = {
	.get_link_layer = hca_link_layer,
	.query_pkey = hca_query_pkey,
};
