// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Runs QP 1 in software, so that rdma_cm can exchange its MADs. The adapter knows
 * nothing of this QP. libhca stands between it and the MAD layer, as on a RoCE
 * adapter, and posts one request at a time. A request never fails, and completes
 * by a call of its handler instead of an entry in the CQ.
 */

#include <linux/dma-direct.h>
#include <linux/inetdevice.h>
#include <linux/iommu.h>
#include <linux/kfifo.h>
#include <net/ipv6.h>
#include <rdma/ib_cache.h>

#include <libhca/gsi.h>

#include "compat_mode/gsi.h"

/* The MAD layer sends a MAD's headers and its data from two buffers. */
#define ERDMA_GSI_SGES		2

struct erdma_gsi_send {
	struct ib_cqe *cqe;
	struct ib_ah *ah;
	u32 remote_qpn;
	struct ib_sge sges[ERDMA_GSI_SGES];
};

struct erdma_gsi_recv {
	struct ib_cqe *cqe;
	u64 addr;
};

/* This is what a receive's buffer gets. */
struct erdma_gsi_message {
	union rdma_network_hdr grh;
	u8 mad[IB_MGMT_MAD_SIZE];
};

/**
 * struct erdma_gsi - the software QP 1 of one device
 * @entry: its place in erdma_gsis
 * @ibqp: the QP
 * @work: sends what is in @sends
 * @psn: the sequence number of the next packet; only @work uses it
 * @lock: protects @sends and @recvs
 * @sends: the sends that have been posted
 * @recvs: the receives that have been posted
 */
struct erdma_gsi {
	struct list_head entry;
	struct ib_qp *ibqp;
	struct work_struct work;
	u32 psn;

	spinlock_t lock; /* Protects @sends and @recvs. */
	DECLARE_KFIFO_PTR(sends, struct erdma_gsi_send);
	DECLARE_KFIFO_PTR(recvs, struct erdma_gsi_recv);
};

/* All devices share the UDP port. The lock is held for reading while a packet is delivered. */
static LIST_HEAD(erdma_gsis);
static DECLARE_RWSEM(erdma_gsis_lock);

/*
 * A request names its buffer by a bus address, so this finds the memory that the
 * adapter would reach there. That may be a bounce buffer, which the MAD layer's
 * mapping and unmapping then copy as usual. A MAD's buffer is contiguous.
 */
static void *erdma_gsi_buffer(struct erdma_gsi *gsi, u64 addr)
{
	struct device *device = gsi->ibqp->device->dma_device;
	struct iommu_domain *domain = iommu_get_domain_for_dev(device);

	if (domain && iommu_is_dma_domain(domain))
		return phys_to_virt(iommu_iova_to_phys(domain, addr));
	return phys_to_virt(dma_to_phys(device, addr));
}

static void erdma_gsi_transmit(struct erdma_gsi *gsi, const struct erdma_gsi_send *send)
{
	struct erdma_packet packet;
	u8 *next = packet.mad;

	for (int i = 0; i < ERDMA_GSI_SGES; i++) {
		const struct ib_sge *sge = &send->sges[i];

		if (sge->length)
			memcpy(next, erdma_gsi_buffer(gsi, sge->addr), sge->length);
		next += sge->length;
	}

	erdma_packet_address(&packet, send->ah, send->remote_qpn, gsi->psn);
	gsi->psn++;
	erdma_packet_transmit(&packet, send->ah->sgid_attr);
}

static void erdma_gsi_send_work(struct work_struct *work)
{
	struct erdma_gsi *gsi = container_of(work, struct erdma_gsi, work);
	struct erdma_gsi_send send;

	while (kfifo_out_spinlocked(&gsi->sends, &send, 1, &gsi->lock)) {
		struct ib_wc wc = { .wr_cqe = send.cqe, .opcode = IB_WC_SEND, .qp = gsi->ibqp };

		erdma_gsi_transmit(gsi, &send);
		send.cqe->done(gsi->ibqp->send_cq, &wc);
		cond_resched();
	}
}

static int erdma_gsi_queue_send(struct erdma_gsi *gsi, const struct ib_ud_wr *ud)
{
	struct erdma_gsi_send send = {
		.cqe = ud->wr.wr_cqe,
		.ah = ud->ah,
		.remote_qpn = ud->remote_qpn,
	};
	unsigned int queued;

	if (ud->wr.num_sge > ERDMA_GSI_SGES)
		return -EINVAL;

	memcpy(send.sges, ud->wr.sg_list, ud->wr.num_sge * sizeof(*send.sges));
	if ((u64)send.sges[0].length + send.sges[1].length != IB_MGMT_MAD_SIZE)
		return -EINVAL;

	queued = kfifo_in_spinlocked(&gsi->sends, &send, 1, &gsi->lock);
	if (!queued)
		return -ENOMEM;

	queue_work(hca_wq, &gsi->work);
	return 0;
}

/**
 * erdma_gsi_post_send() - implement the post_send verb for the software QP 1
 * @dev: the device
 * @wr: the MAD layer's requests, or libhca's copy of one
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * Context: Any context.
 * Return: 0, -EINVAL for a request that is no MAD, or -ENOMEM if the queue is full.
 */
int erdma_gsi_post_send(struct erdma_dev *dev, const struct ib_send_wr *wr,
			const struct ib_send_wr **bad_wr)
{
	int err;

	if (hca_gsi_takes(true, wr))
		return hca_gsi_post_send(dev->function, wr, bad_wr);

	err = erdma_gsi_queue_send(dev->gsi, ud_wr(wr));
	if (err)
		*bad_wr = wr;
	return err;
}

static int erdma_gsi_queue_recv(struct erdma_gsi *gsi, const struct ib_recv_wr *wr)
{
	struct erdma_gsi_recv recv = { .cqe = wr->wr_cqe, .addr = wr->sg_list->addr };
	unsigned int queued;

	if (wr->sg_list->length < sizeof(struct erdma_gsi_message))
		return -EINVAL;

	queued = kfifo_in_spinlocked(&gsi->recvs, &recv, 1, &gsi->lock);
	if (!queued)
		return -ENOMEM;
	return 0;
}

/**
 * erdma_gsi_post_recv() - implement the post_recv verb for the software QP 1
 * @dev: the device
 * @wr: the MAD layer's requests, or libhca's copy of one
 * @bad_wr: receives the first request that was not posted, after an error
 *
 * Context: Any context.
 * Return: 0, -EINVAL if a MAD does not fit the buffer, or -ENOMEM if the queue is full.
 */
int erdma_gsi_post_recv(struct erdma_dev *dev, const struct ib_recv_wr *wr,
			const struct ib_recv_wr **bad_wr)
{
	int err;

	if (hca_gsi_takes(true, wr))
		return hca_gsi_post_recv(dev->function, wr, bad_wr);

	err = erdma_gsi_queue_recv(dev->gsi, wr);
	if (err)
		*bad_wr = wr;
	return err;
}

static void erdma_gsi_deliver(struct erdma_gsi *gsi, const struct erdma_packet *packet)
{
	struct ib_wc wc = {
		.opcode = IB_WC_RECV,
		.byte_len = sizeof(struct erdma_gsi_message),
		.qp = gsi->ibqp,
		.src_qp = erdma_packet_source_qpn(packet),
		.wc_flags = IB_WC_GRH | IB_WC_WITH_NETWORK_HDR_TYPE,
		.port_num = 1,
		.network_hdr_type = RDMA_NETWORK_IPV4,
	};
	struct erdma_gsi_message *message;
	struct erdma_gsi_recv recv;
	unsigned int taken;

	/* A datagram that finds no receive is lost. */
	taken = kfifo_out_spinlocked(&gsi->recvs, &recv, 1, &gsi->lock);
	if (!taken)
		return;

	message = erdma_gsi_buffer(gsi, recv.addr);
	memset(&message->grh, 0, sizeof(message->grh));
	message->grh.roce4grh = packet->ip;
	memcpy(message->mad, packet->mad, sizeof(message->mad));

	wc.wr_cqe = recv.cqe;
	recv.cqe->done(gsi->ibqp->recv_cq, &wc);
}

/* Returns the QP 1 of the device that has a GID for this address of @netdev, or NULL. */
static struct erdma_gsi *erdma_gsi_find(struct net_device *netdev, __be32 addr)
{
	struct erdma_gsi *gsi;
	union ib_gid gid;

	lockdep_assert_held(&erdma_gsis_lock);

	ipv6_addr_set_v4mapped(addr, (struct in6_addr *)&gid);
	list_for_each_entry(gsi, &erdma_gsis, entry) {
		const struct ib_gid_attr *attr;

		attr = rdma_find_gid_by_port(gsi->ibqp->device, &gid, IB_GID_TYPE_ROCE_UDP_ENCAP,
					     1, netdev);
		if (!IS_ERR(attr)) {
			rdma_put_gid_attr(attr);
			return gsi;
		}
	}
	return NULL;
}

/**
 * erdma_gsi_receive() - give a packet to the QP 1 that it is addressed to, if there is one
 * @net: the network namespace in which the packet has arrived
 * @packet: the packet, which erdma_packet_parse() has accepted
 *
 * Context: Process context. May sleep. Calls the MAD layer.
 */
void erdma_gsi_receive(struct net *net, const struct erdma_packet *packet)
{
	struct net_device *netdev;
	struct erdma_gsi *gsi;

	netdev = ip_dev_find(net, packet->ip.daddr);
	if (!netdev)
		return;

	down_read(&erdma_gsis_lock);
	gsi = erdma_gsi_find(netdev, packet->ip.daddr);
	dev_put(netdev);
	if (gsi)
		erdma_gsi_deliver(gsi, packet);
	up_read(&erdma_gsis_lock);
}

static void erdma_gsi_free(struct erdma_gsi *gsi)
{
	kfifo_free(&gsi->recvs);
	kfifo_free(&gsi->sends);
	kfree(gsi);
}

/**
 * erdma_gsi_create() - implement the create_qp verb for the software QP 1
 * @qp: the QP, of which only the attributes and their lock are used
 * @init_attr: what the MAD layer asks for
 *
 * Context: Process context. May sleep.
 * Return: 0 or a negative errno.
 */
int erdma_gsi_create(struct erdma_qp *qp, const struct ib_qp_init_attr *init_attr)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_gsi *gsi;
	int err;

	if (dev->gsi)
		return -EBUSY;

	gsi = kzalloc_obj(*gsi);
	if (!gsi)
		return -ENOMEM;

	gsi->ibqp = &qp->ibqp;
	INIT_WORK(&gsi->work, erdma_gsi_send_work);
	spin_lock_init(&gsi->lock);

	err = kfifo_alloc(&gsi->sends, init_attr->cap.max_send_wr, GFP_KERNEL);
	if (err)
		goto err_free_gsi;

	err = kfifo_alloc(&gsi->recvs, init_attr->cap.max_recv_wr, GFP_KERNEL);
	if (err)
		goto err_free_gsi;

	err = hca_gsi_attach(dev->function, &qp->ibqp, &init_attr->cap);
	if (err)
		goto err_free_gsi;

	qp->ibqp.qp_num = 1;
	qp->wq[ERDMA_SQ].always_completes = true;
	qp->cap = init_attr->cap;
	qp->attr.port_num = 1;
	mutex_init(&qp->modify_lock);
	dev->gsi = gsi;

	down_write(&erdma_gsis_lock);
	list_add_tail(&gsi->entry, &erdma_gsis);
	up_write(&erdma_gsis_lock);
	return 0;

err_free_gsi:
	erdma_gsi_free(gsi);
	return err;
}

/**
 * erdma_gsi_destroy() - implement the destroy_qp verb for the software QP 1
 * @qp: the QP
 *
 * Context: Process context. May sleep. Waits for the completion handlers that run.
 */
void erdma_gsi_destroy(struct erdma_qp *qp)
{
	struct erdma_dev *dev = to_erdma_dev(qp->ibqp.device);
	struct erdma_gsi *gsi = dev->gsi;

	hca_gsi_detach(dev->function);

	down_write(&erdma_gsis_lock);
	list_del(&gsi->entry);
	up_write(&erdma_gsis_lock);
	cancel_work_sync(&gsi->work);

	dev->gsi = NULL;
	erdma_gsi_free(gsi);
}
