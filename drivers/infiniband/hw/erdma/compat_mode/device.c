// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Turns compat_mode on, and gives its devices the verbs that differ. Those for
 * QPs pass QP 1 to gsi.c, and every other QP to the usual verb, so a device in
 * another mode pays nothing for them.
 */

#include <linux/if_vlan.h>
#include <linux/module.h>
#include <rdma/ib_cache.h>

#include <libhca/gsi.h>

#include "compat_mode/device.h"
#include "compat_mode/gsi.h"
#include "compat_mode/ports.h"
#include "compat_mode/qp.h"
#include "datapath/post_recv.h"
#include "datapath/post_send.h"
#include "iwarp/qp.h"
#include "verbs/iwarp_hooks.h"
#include "verbs/restrack.h"

static bool compat_mode;
module_param(compat_mode, bool, 0444);
MODULE_PARM_DESC(compat_mode,
		 "Present an iWARP adapter as RoCEv2, so that programs can connect QPs without rdma_cm (default: N)");

static int erdma_compat_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init_attr,
				  struct ib_udata *udata)
{
	if (init_attr->qp_type == IB_QPT_GSI)
		return erdma_gsi_create(to_erdma_qp(ibqp), init_attr);
	return erdma_qp_ops.create_qp(ibqp, init_attr, udata);
}

static int erdma_compat_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	if (ibqp->qp_type != IB_QPT_GSI)
		return erdma_qp_ops.destroy_qp(ibqp, udata);

	erdma_gsi_destroy(to_erdma_qp(ibqp));
	return 0;
}

static int erdma_compat_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
				  const struct ib_send_wr **bad_wr)
{
	if (unlikely(ibqp->qp_type == IB_QPT_GSI))
		return erdma_gsi_post_send(to_erdma_dev(ibqp->device), wr, bad_wr);
	return erdma_post_send(ibqp, wr, bad_wr);
}

static int erdma_compat_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
				  const struct ib_recv_wr **bad_wr)
{
	if (unlikely(ibqp->qp_type == IB_QPT_GSI))
		return erdma_gsi_post_recv(to_erdma_dev(ibqp->device), wr, bad_wr);
	return erdma_post_recv(ibqp, wr, bad_wr);
}

/* QP 1 has no rings to show. */
static int erdma_compat_fill_res_qp(struct sk_buff *msg, struct ib_qp *ibqp)
{
	if (ibqp->qp_type == IB_QPT_GSI)
		return 0;
	return erdma_restrack_ops.fill_res_qp_entry(msg, ibqp);
}

/*
 * QP 1 runs only over IPv4. It could reach a peer on a VLAN, but the adapter
 * cannot tag the stream that would follow.
 */
static bool erdma_gsi_serves(const struct ib_gid_attr *sgid)
{
	u16 vlan_id;
	int err;

	if (rdma_gid_attr_network_type(sgid) != RDMA_NETWORK_IPV4)
		return false;

	err = rdma_read_gid_l2_fields(sgid, &vlan_id, NULL);
	return err || vlan_id >= VLAN_N_VID;
}

/* Only QP 1 sends datagrams, so a program has no use for an address handle. */
static int erdma_compat_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init_attr,
				  struct ib_udata *udata)
{
	struct hca_ah *ah = container_of(ibah, struct hca_ah, ibah);
	struct erdma_dev *dev = to_erdma_dev(ibah->device);

	if (udata)
		return -EOPNOTSUPP;

	if (!erdma_gsi_serves(ibah->sgid_attr)) {
		dev_notice_ratelimited(&dev->pdev->dev,
				       "connection refused: in compat_mode, rdma_cm needs an IPv4 address that is on no VLAN\n");
		return -EAFNOSUPPORT;
	}
	return hca_ah_finish(dev->function, ah, init_attr->ah_attr, 0);
}

static int erdma_compat_destroy_ah(struct ib_ah *ibah, u32 flags)
{
	return 0;
}

/* A device gets these first, because ib_core keeps the first that it is given of each op. */
const struct ib_device_ops erdma_compat_ops = {
	.create_ah = erdma_compat_create_ah,
	.create_qp = erdma_compat_create_qp,
	.destroy_ah = erdma_compat_destroy_ah,
	.destroy_qp = erdma_compat_destroy_qp,
	.fill_res_qp_entry = erdma_compat_fill_res_qp,
	.post_recv = erdma_compat_post_recv,
	.post_send = erdma_compat_post_send,
	.query_ah = hca_query_ah,

	INIT_RDMA_OBJ_SIZE(ib_ah, hca_ah, ibah),
};

static const struct erdma_iwarp_hooks erdma_compat_hooks = {
	.modify_qp = erdma_compat_qp_modify,
	.stop_qp = erdma_iwarp_qp_stop,
};

/**
 * erdma_compat_up() - put a device in compat_mode, if that is on and the adapter runs iWARP
 * @ibdev: the device, whose firmware runs
 *
 * Context: Any context.
 * Return: Always 0.
 */
int erdma_compat_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	if (dev->roce || !compat_mode)
		return 0;

	dev->compat_mode = true;
	dev->iwarp = &erdma_compat_hooks;
	return 0;
}

/**
 * erdma_compat_init() - take the ports that compat_mode needs, if it is on
 *
 * Context: The module's init function. May sleep.
 * Return: 0 or an error of erdma_ports_init().
 */
int erdma_compat_init(void)
{
	if (!compat_mode)
		return 0;
	return erdma_ports_init();
}

/**
 * erdma_compat_exit() - undo erdma_compat_init()
 *
 * Context: The module's exit function, when no device is left. May sleep.
 */
void erdma_compat_exit(void)
{
	if (compat_mode)
		erdma_ports_exit();
}
