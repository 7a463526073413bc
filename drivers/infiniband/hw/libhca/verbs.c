// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The parts of the verbs that are the same on any Ethernet adapter. */

#include <linux/export.h>
#include <rdma/ib_mad.h>

#include <libhca/function.h>
#include <libhca/trace.h>
#include <libhca/verbs.h>

/**
 * hca_query_pkey() - implement the query_pkey verb
 * @ibdev: the device
 * @port: the port
 * @index: the index into the P_Key table
 * @pkey: receives the default P_Key
 *
 * Context: Any context. Takes no lock.
 * Return: 0, or -EINVAL if @index is not below HCA_PKEYS.
 */
int hca_query_pkey(struct ib_device *ibdev, u32 port, u16 index, u16 *pkey)
{
	if (index >= HCA_PKEYS)
		return -EINVAL;

	*pkey = IB_DEFAULT_PKEY_FULL;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_query_pkey);

/**
 * hca_link_layer() - implement the get_link_layer op
 * @ibdev: the device
 * @port: the port
 *
 * Context: Any context. Takes no lock.
 * Return: IB_LINK_LAYER_ETHERNET.
 */
enum rdma_link_layer hca_link_layer(struct ib_device *ibdev, u32 port)
{
	return IB_LINK_LAYER_ETHERNET;
}
EXPORT_SYMBOL_GPL(hca_link_layer);

/**
 * hca_query_link() - get the state and speed of the port, for the query_port verb
 * @ibdev: the device
 * @netdev: the port's netdev
 * @fn: the function
 * @attr: receives the state, the physical state, the speed and the width
 *
 * The port of a failed device is down, whatever the state of @netdev.
 *
 * Context: Process context. May sleep. Takes RTNL.
 * Return: 0, or an error of ib_get_eth_speed().
 */
int hca_query_link(struct ib_device *ibdev, struct net_device *netdev,
		   const struct hca_function *fn, struct ib_port_attr *attr)
{
	attr->state = hca_failed(fn) ? IB_PORT_DOWN : ib_get_curr_port_state(netdev);
	attr->phys_state = attr->state == IB_PORT_ACTIVE ? IB_PORT_PHYS_STATE_LINK_UP :
							   IB_PORT_PHYS_STATE_DISABLED;
	return ib_get_eth_speed(ibdev, 1, &attr->active_speed, &attr->active_width);
}
EXPORT_SYMBOL_GPL(hca_query_link);

/**
 * hca_disassociate_ucontext() - implement the disassociate_ucontext op
 * @context: the user's context
 *
 * Having this op lets ib_core remove a device that processes hold open. It has
 * nothing to do, because ib_core itself revokes what rdma_user_mmap_io() has
 * mapped.
 *
 * Context: Any context. Takes no lock.
 */
void hca_disassociate_ucontext(struct ib_ucontext *context)
{
}
EXPORT_SYMBOL_GPL(hca_disassociate_ucontext);

/**
 * hca_modify_device() - implement the modify_device verb, for writes to node_desc
 * @ibdev: the device, whose adapter has no use for the description
 * @mask: the attributes to change
 * @change: their new values
 *
 * Context: Any context. Takes no lock.
 * Return: 0, or -EOPNOTSUPP if @mask has anything but the description.
 */
int hca_modify_device(struct ib_device *ibdev, int mask, struct ib_device_modify *change)
{
	if (mask == IB_DEVICE_MODIFY_NODE_DESC)
		memcpy(ibdev->node_desc, change->node_desc, sizeof(ibdev->node_desc));
	else if (mask)
		return -EOPNOTSUPP;
	return 0;
}
EXPORT_SYMBOL_GPL(hca_modify_device);

/**
 * hca_qp_attr_update() - save what the modify_qp verb has set, for query_qp
 * @saved: the QP's attributes so far
 * @attr: the attributes of a modify_qp that has succeeded
 * @mask: the attribute mask of that call
 *
 * Context: Any context. The caller holds the lock that protects @saved.
 */
void hca_qp_attr_update(struct ib_qp_attr *saved, const struct ib_qp_attr *attr,
			int mask)
{
	if (mask & IB_QP_STATE)
		saved->qp_state = attr->qp_state;
	if (mask & IB_QP_EN_SQD_ASYNC_NOTIFY)
		saved->en_sqd_async_notify = attr->en_sqd_async_notify;
	if (mask & IB_QP_ACCESS_FLAGS)
		saved->qp_access_flags = attr->qp_access_flags;
	if (mask & IB_QP_PKEY_INDEX)
		saved->pkey_index = attr->pkey_index;
	if (mask & IB_QP_PORT)
		saved->port_num = attr->port_num;
	if (mask & IB_QP_QKEY)
		saved->qkey = attr->qkey;
	if (mask & IB_QP_AV)
		saved->ah_attr = attr->ah_attr;
	if (mask & IB_QP_PATH_MTU)
		saved->path_mtu = attr->path_mtu;
	if (mask & IB_QP_TIMEOUT)
		saved->timeout = attr->timeout;
	if (mask & IB_QP_RETRY_CNT)
		saved->retry_cnt = attr->retry_cnt;
	if (mask & IB_QP_RNR_RETRY)
		saved->rnr_retry = attr->rnr_retry;
	if (mask & IB_QP_RQ_PSN)
		saved->rq_psn = attr->rq_psn;
	if (mask & IB_QP_MAX_QP_RD_ATOMIC)
		saved->max_rd_atomic = attr->max_rd_atomic;
	if (mask & IB_QP_MIN_RNR_TIMER)
		saved->min_rnr_timer = attr->min_rnr_timer;
	if (mask & IB_QP_SQ_PSN)
		saved->sq_psn = attr->sq_psn;
	if (mask & IB_QP_MAX_DEST_RD_ATOMIC)
		saved->max_dest_rd_atomic = attr->max_dest_rd_atomic;
	if (mask & IB_QP_PATH_MIG_STATE)
		saved->path_mig_state = attr->path_mig_state;
	if (mask & IB_QP_DEST_QPN)
		saved->dest_qp_num = attr->dest_qp_num;
	if (mask & IB_QP_RATE_LIMIT)
		saved->rate_limit = attr->rate_limit;
	/* The copy holds no reference to the GID entry, so it must not point to it. */
	saved->ah_attr.grh.sgid_attr = NULL;
}
EXPORT_SYMBOL_GPL(hca_qp_attr_update);

/**
 * hca_qp_init_attr() - report what a QP was created with, for the query_qp verb
 * @init: receives the attributes
 * @qp: the QP
 * @cap: its capacities
 * @signal_all: every send of the QP makes a completion
 *
 * Context: Any context. Takes no lock.
 */
void hca_qp_init_attr(struct ib_qp_init_attr *init, const struct ib_qp *qp,
		      const struct ib_qp_cap *cap, bool signal_all)
{
	*init = (struct ib_qp_init_attr){
		.event_handler = qp->event_handler,
		.qp_context = qp->qp_context,
		.send_cq = qp->send_cq,
		.recv_cq = qp->recv_cq,
		.srq = qp->srq,
		.cap = *cap,
		.sq_sig_type = signal_all ? IB_SIGNAL_ALL_WR : IB_SIGNAL_REQ_WR,
		.qp_type = qp->qp_type,
		.port_num = 1,
	};
}
EXPORT_SYMBOL_GPL(hca_qp_init_attr);

/**
 * hca_device_event() - trace and raise an event of a device or of its only port
 * @ibdev: the device, which is registered
 * @type: the event
 *
 * Context: Any context. Consumers get the event from a work item.
 */
void hca_device_event(struct ib_device *ibdev, enum ib_event_type type)
{
	struct ib_event event = {
		.device = ibdev,
		.element.port_num = 1,
		.event = type,
	};

	trace_hca_async_event(&event, event.element.port_num);
	ib_dispatch_event(&event);
}
EXPORT_SYMBOL_GPL(hca_device_event);

/**
 * hca_qp_event() - trace an asynchronous event of a QP, and call its handler
 * @qp: the QP, which the caller keeps from being destroyed
 * @type: the event
 *
 * Context: Any context. The consumer's handler runs before this returns, with the
 * caller's locks held.
 */
void hca_qp_event(struct ib_qp *qp, enum ib_event_type type)
{
	struct ib_event event = {
		.device = qp->device,
		.element.qp = qp,
		.event = type,
	};

	trace_hca_async_event(&event, qp->qp_num);
	if (qp->event_handler)
		qp->event_handler(&event, qp->qp_context);
}
EXPORT_SYMBOL_GPL(hca_qp_event);

/**
 * hca_cq_event() - trace an asynchronous event of a CQ, and call its handler
 * @cq: the CQ, which the caller keeps from being destroyed
 * @type: the event
 *
 * Context: Any context. The consumer's handler runs before this returns, with the
 * caller's locks held.
 */
void hca_cq_event(struct ib_cq *cq, enum ib_event_type type)
{
	struct ib_event event = {
		.device = cq->device,
		.element.cq = cq,
		.event = type,
	};

	trace_hca_async_event(&event, cq->res.id);
	if (cq->event_handler)
		cq->event_handler(&event, cq->cq_context);
}
EXPORT_SYMBOL_GPL(hca_cq_event);

/**
 * hca_srq_event() - trace an asynchronous event of an SRQ, and call its handler
 * @srq: the SRQ, which the caller keeps from being destroyed
 * @type: the event
 *
 * Context: Any context. The consumer's handler runs before this returns, with the
 * caller's locks held.
 */
void hca_srq_event(struct ib_srq *srq, enum ib_event_type type)
{
	struct ib_event event = {
		.device = srq->device,
		.element.srq = srq,
		.event = type,
	};

	trace_hca_async_event(&event, srq->res.id);
	if (srq->event_handler)
		srq->event_handler(&event, srq->srq_context);
}
EXPORT_SYMBOL_GPL(hca_srq_event);
