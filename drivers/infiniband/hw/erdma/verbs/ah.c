// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* RoCEv2 address handles. */

#include "verbs.h"

/**
 * struct erdma_orphan - an address handle whose owner could not wait for a command
 * @node: in the device's list
 * @name: as erdma_ah_name() gives it
 * @exists: the adapter has the handle; otherwise only its number is left to free
 */
struct erdma_orphan {
	struct llist_node node;
	u64 name;
	bool exists;
};

void erdma_av_encode(struct erdma_av *av, const struct rdma_ah_attr *attr,
		     u16 source_port)
{
	const struct ib_global_route *grh = rdma_ah_read_grh(attr);

	*av = (struct erdma_av){
		.flow = cpu_to_le32(FIELD_PREP(ERDMA_AV_FLOW_LABEL, grh->flow_label) |
				    FIELD_PREP(ERDMA_AV_IPV6,
					       erdma_gid_is_ipv6(&grh->dgid))),
		.traffic_class = grh->traffic_class,
		.hop_limit = grh->hop_limit,
		.sl = rdma_ah_get_sl(attr),
		.source_port = cpu_to_le16(source_port),
		.gid_index = cpu_to_le16(grh->sgid_index),
	};
	memcpy(av->mac, attr->roce.dmac, sizeof(av->mac));
	memcpy(av->gid, grh->dgid.raw, sizeof(av->gid));
}

/* The two numbers by which commands know a handle. */
static u64 erdma_ah_name(const struct erdma_ah *ah)
{
	return (u64)to_erdma_pd(ah->base.ibah.pd)->pdn << 32 | ah->ahn;
}

static void erdma_ah_req_name(struct erdma_req_ah *req, u64 name)
{
	req->pdn = cpu_to_le32(upper_32_bits(name));
	req->ahn = cpu_to_le32(lower_32_bits(name));
}

static void erdma_orphans_work(struct work_struct *work)
{
	struct erdma_dev *dev = container_of(work, struct erdma_dev, orphans.work);
	struct erdma_orphan *orphan, *next;

	llist_for_each_entry_safe(orphan, next, llist_del_all(&dev->orphans.list), node) {
		struct erdma_req_ah req = {};
		int err = 0;

		erdma_ah_req_name(&req, orphan->name);
		if (orphan->exists)
			err = erdma_cmd(dev, ERDMA_CMD_DESTROY_AH, &req, NULL);
		hca_id_free(&dev->ahns, lower_32_bits(orphan->name), hca_hold_after_destroy(err));
		kfree(orphan);
	}
}

/* Any context. If memory is short, the handle stays until the adapter is reset. */
static void erdma_orphan_add(struct erdma_dev *dev, u64 name, bool exists)
{
	struct erdma_orphan *orphan = kzalloc_obj(*orphan, GFP_ATOMIC);

	if (!orphan)
		return;

	orphan->name = name;
	orphan->exists = exists;
	llist_add(&orphan->node, &dev->orphans.list);
	queue_work(system_long_wq, &dev->orphans.work);
}

void erdma_orphans_init(struct erdma_dev *dev)
{
	init_llist_head(&dev->orphans.list);
	INIT_WORK(&dev->orphans.work, erdma_orphans_work);
}

/* The adapter is suspect for as long as a reply is missing. */
void erdma_orphans_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_await_verdict(dev->function);
	flush_work(&dev->orphans.work);
}

static void erdma_ah_created_late(struct hca_cmdslots *slots, u64 name, const void *reply)
{
	erdma_orphan_add(container_of(slots, struct erdma_dev, cmdq.slots), name,
			 erdma_reply_succeeded(reply));
}

static void erdma_ah_destroyed_late(struct hca_cmdslots *slots, u64 name, const void *reply)
{
	erdma_orphan_add(container_of(slots, struct erdma_dev, cmdq.slots), name,
			 !erdma_reply_succeeded(reply));
}

static int erdma_ah_cmd(struct erdma_ah *ah, enum erdma_cmd_opcode opcode,
			struct erdma_req_ah *req, bool may_sleep)
{
	struct hca_cmd cmd = {
		.request = req,
		.request_size = sizeof(*req),
		.mode = may_sleep ? HCA_CMD_SLEEP : HCA_CMD_ATOMIC,
		.late = opcode == ERDMA_CMD_CREATE_AH ? erdma_ah_created_late :
							erdma_ah_destroyed_late,
		.tag = erdma_ah_name(ah),
	};

	erdma_ah_req_name(req, cmd.tag);
	return erdma_cmd_run(to_erdma_dev(ah->base.ibah.device), opcode, &cmd, NULL);
}

static int erdma_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init,
			   struct ib_udata *udata)
{
	u32 flow_label = rdma_ah_read_grh(init->ah_attr)->flow_label;
	bool may_sleep = init->flags & RDMA_CREATE_AH_SLEEPABLE;
	struct erdma_dev *dev = to_erdma_dev(ibah->device);
	struct erdma_ah *ah = to_erdma_ah(ibah);
	struct erdma_req_ah req = {};
	hca_hold_t hold;
	int ahn, err;

	ahn = hca_id_alloc(&dev->ahns, may_sleep ? GFP_KERNEL : GFP_ATOMIC);
	if (ahn < 0)
		return ahn;

	ah->ahn = ahn;

	/* Without a flow label, the handle's number spreads the flows. */
	erdma_av_encode(&req.av, init->ah_attr,
			flow_label ? rdma_flow_label_to_udp_sport(flow_label) :
				     IB_ROCE_UDP_ENCAP_VALID_PORT_MIN | (u16)ahn);
	err = erdma_ah_cmd(ah, ERDMA_CMD_CREATE_AH, &req, may_sleep);
	hold = hca_hold_after_create(err);
	err = hca_ah_finish(dev->function, &ah->base, init->ah_attr, err);
	if (err) {
		erdma_pd_hold(ibah->pd, hold);
		hca_id_free(&dev->ahns, ahn, hold);
	}
	return err;
}

static int erdma_destroy_ah(struct ib_ah *ibah, u32 flags)
{
	struct erdma_dev *dev = to_erdma_dev(ibah->device);
	struct erdma_ah *ah = to_erdma_ah(ibah);
	struct erdma_req_ah req = {};
	hca_hold_t hold;
	int err;

	err = erdma_ah_cmd(ah, ERDMA_CMD_DESTROY_AH, &req, flags & RDMA_DESTROY_AH_SLEEPABLE);
	hold = hca_hold_after_destroy(err);
	erdma_pd_hold(ibah->pd, hold);
	hca_id_free(&dev->ahns, ah->ahn, hold);

	/* A caller that cannot sleep sends nothing to an adapter that is busy or suspect. */
	if ((err == -EBUSY || err == -ENETDOWN) && !hca_failed(dev->function))
		erdma_orphan_add(dev, erdma_ah_name(ah), true);
	return 0;
}

const struct ib_device_ops erdma_roce_ops = {
	.add_gid = erdma_add_gid,
	.create_ah = erdma_create_ah,
	.del_gid = erdma_del_gid,
	.destroy_ah = erdma_destroy_ah,
	.get_link_layer = hca_link_layer,
	.query_ah = hca_query_ah,
	.query_pkey = hca_query_pkey,

	INIT_RDMA_OBJ_SIZE(ib_ah, erdma_ah, base.ibah),
};
