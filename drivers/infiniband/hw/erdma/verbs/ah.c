// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Creates and destroys RoCEv2 address handles. These verbs may be called in
 * atomic context, where the caller cannot always wait for the firmware. A work
 * item then finishes the job.
 */

#include <rdma/erdma-abi.h>
#include <rdma/uverbs_ioctl.h>

#include "adapter/cmd.h"
#include "verbs/ah.h"
#include "verbs/gid.h"
#include "verbs/pd.h"

/**
 * struct erdma_deferred_ah - an address handle whose owner could not wait for a command
 * @node: its place in the device's list
 * @ids: its PD's number and its own, as erdma_ah_ids() packs them
 * @exists: the adapter has the handle; otherwise only its number is left to free
 */
struct erdma_deferred_ah {
	struct llist_node node;
	u64 ids;
	bool exists;
};

/**
 * erdma_av_encode() - write an address in the adapter's format
 * @av: receives the address vector
 * @attr: the address
 * @source_port: the UDP source port of the packets
 *
 * Context: Any context.
 */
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

/* Packs the two numbers by which commands know a handle into a command's tag. */
static u64 erdma_ah_ids(const struct erdma_ah *ah)
{
	return (u64)to_erdma_pd(ah->base.ibah.pd)->pdn << 32 | ah->ahn;
}

static void erdma_ah_req_init(struct erdma_req_ah *req, u64 ids)
{
	req->pdn = cpu_to_le32(upper_32_bits(ids));
	req->ahn = cpu_to_le32(lower_32_bits(ids));
}

static void erdma_deferred_ahs_work(struct work_struct *work)
{
	struct erdma_dev *dev = container_of(work, struct erdma_dev, deferred_ahs.work);
	struct erdma_deferred_ah *ah, *next;
	struct llist_node *list;

	list = llist_del_all(&dev->deferred_ahs.list);
	llist_for_each_entry_safe(ah, next, list, node) {
		struct erdma_req_ah req = {};
		int err = 0;

		erdma_ah_req_init(&req, ah->ids);
		if (ah->exists)
			err = erdma_cmd(dev, ERDMA_CMD_DESTROY_AH, &req, NULL);
		hca_id_free(&dev->ahns, lower_32_bits(ah->ids), hca_hold_after_destroy(err));
		kfree(ah);
	}
}

/*
 * Leaves a handle to the work item, from any context. If memory is short, the
 * handle stays until the adapter is reset.
 */
static void erdma_ah_defer(struct erdma_dev *dev, u64 ids, bool exists)
{
	struct erdma_deferred_ah *ah;

	ah = kzalloc_obj(*ah, GFP_ATOMIC);
	if (!ah)
		return;

	ah->ids = ids;
	ah->exists = exists;
	llist_add(&ah->node, &dev->deferred_ahs.list);
	queue_work(system_long_wq, &dev->deferred_ahs.work);
}

/**
 * erdma_ahs_up() - prepare the list of deferred address handles
 * @ibdev: the device
 *
 * Context: Any context.
 * Return: Always 0.
 */
int erdma_ahs_up(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	init_llist_head(&dev->deferred_ahs.list);
	INIT_WORK(&dev->deferred_ahs.work, erdma_deferred_ahs_work);
	return 0;
}

/**
 * erdma_ahs_down() - wait until the deferred address handles are gone
 * @ibdev: the device
 *
 * A late reply can still add a handle to the list. The adapter is suspect for
 * as long as a reply is missing, so this first waits until it has either
 * answered or failed.
 *
 * Context: Process context. May sleep for about one command timeout.
 */
void erdma_ahs_down(struct ib_device *ibdev)
{
	struct erdma_dev *dev = to_erdma_dev(ibdev);

	hca_await_verdict(dev->function);
	flush_work(&dev->deferred_ahs.work);
}

/* These two get a reply that comes after its caller has stopped waiting. */
static void erdma_ah_created_late(struct hca_cmdslots *slots, u64 ids, const void *reply)
{
	erdma_ah_defer(container_of(slots, struct erdma_dev, cmdq.slots), ids,
		       erdma_reply_succeeded(reply));
}

static void erdma_ah_destroyed_late(struct hca_cmdslots *slots, u64 ids, const void *reply)
{
	erdma_ah_defer(container_of(slots, struct erdma_dev, cmdq.slots), ids,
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
		.tag = erdma_ah_ids(ah),
	};

	erdma_ah_req_init(req, cmd.tag);
	return erdma_cmd_run(to_erdma_dev(ah->base.ibah.device), opcode, &cmd, NULL);
}

/* A program writes its own work requests, so it has to know the handle's number. */
static int erdma_ah_respond(const struct erdma_ah *ah, struct ib_udata *udata)
{
	struct erdma_uresp_create_ah resp = {
		.ahn = ah->ahn,
		.comp_mask = ERDMA_CREATE_AH_RESP_AHN,
	};

	if (!udata)
		return 0;
	return ib_respond_udata(udata, resp);
}

static int erdma_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init_attr,
			   struct ib_udata *udata)
{
	u32 flow_label = rdma_ah_read_grh(init_attr->ah_attr)->flow_label;
	bool may_sleep = init_attr->flags & RDMA_CREATE_AH_SLEEPABLE;
	struct erdma_dev *dev = to_erdma_dev(ibah->device);
	struct erdma_ah *ah = to_erdma_ah(ibah);
	struct erdma_req_ah req = {};
	u16 source_port;
	hca_hold_t hold;
	int ahn, err;

	ahn = hca_id_alloc(&dev->ahns, may_sleep ? GFP_KERNEL : GFP_ATOMIC);
	if (ahn < 0)
		return ahn;

	ah->ahn = ahn;
	err = erdma_ah_respond(ah, udata);
	if (err) {
		hca_id_free(&dev->ahns, ahn, HCA_RELEASED);
		return err;
	}

	/* Without a flow label, the handle's number spreads the flows. */
	if (flow_label)
		source_port = rdma_flow_label_to_udp_sport(flow_label);
	else
		source_port = IB_ROCE_UDP_ENCAP_VALID_PORT_MIN | (u16)ahn;
	erdma_av_encode(&req.av, init_attr->ah_attr, source_port);

	err = erdma_ah_cmd(ah, ERDMA_CMD_CREATE_AH, &req, may_sleep);
	hold = hca_hold_after_create(err);

	/* On a failed device, libhca hides the error from the MAD layer. */
	err = hca_ah_finish(dev->function, &ah->base, init_attr->ah_attr, err);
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

	/*
	 * A caller that cannot sleep sends nothing to an adapter that is busy
	 * or suspect, so the work item has to send the command.
	 */
	if ((err == -EBUSY || err == -ENETDOWN) && !hca_failed(dev->function))
		erdma_ah_defer(dev, erdma_ah_ids(ah), true);
	return 0;
}

const struct ib_device_ops erdma_ah_ops = {
	.create_ah = erdma_create_ah,
	.create_user_ah = erdma_create_ah,
	.destroy_ah = erdma_destroy_ah,
	.query_ah = hca_query_ah,

	INIT_RDMA_OBJ_SIZE(ib_ah, erdma_ah, base.ibah),
};
