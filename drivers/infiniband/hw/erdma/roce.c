// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* RoCEv2 addressing: GIDs and address handles. */

#include <net/ipv6.h>

#include "verbs.h"

static bool erdma_gid_is_ipv6(const union ib_gid *gid)
{
	return !ipv6_addr_v4mapped((const struct in6_addr *)gid);
}

static int erdma_add_gid(const struct ib_gid_attr *attr, void **context)
{
	struct erdma_req_set_gid req = {
		.entry = cpu_to_le32(FIELD_PREP(ERDMA_GID_INDEX, attr->index) |
				     FIELD_PREP(ERDMA_GID_IPV6,
						erdma_gid_is_ipv6(&attr->gid))),
	};

	memcpy(req.gid, attr->gid.raw, sizeof(req.gid));
	return erdma_cmd(to_erdma_dev(attr->device), ERDMA_CMD_SET_GID, &req, NULL);
}

static int erdma_del_gid(const struct ib_gid_attr *attr, void **context)
{
	struct erdma_req_set_gid req = {
		.entry = cpu_to_le32(FIELD_PREP(ERDMA_GID_INDEX, attr->index) |
				     ERDMA_GID_DELETE),
	};

	return erdma_cmd(to_erdma_dev(attr->device), ERDMA_CMD_SET_GID, &req, NULL);
}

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

static int erdma_ah_cmd(struct erdma_ah *ah, enum erdma_cmd_opcode opcode,
			struct erdma_req_ah *req, bool may_sleep)
{
	req->pdn = cpu_to_le32(to_erdma_pd(ah->ibah.pd)->pdn);
	req->ahn = cpu_to_le32(ah->ahn);
	return erdma_cmd_exec(to_erdma_dev(ah->ibah.device), opcode, req,
			      sizeof(*req), NULL, !may_sleep);
}

static int erdma_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init,
			   struct ib_udata *udata)
{
	u32 flow_label = rdma_ah_read_grh(init->ah_attr)->flow_label;
	bool may_sleep = init->flags & RDMA_CREATE_AH_SLEEPABLE;
	struct erdma_dev *dev = to_erdma_dev(ibah->device);
	struct erdma_ah *ah = to_erdma_ah(ibah);
	struct erdma_req_ah req = {};
	int ahn, err;

	ahn = hca_id_alloc(&dev->ahns, may_sleep ? GFP_KERNEL : GFP_ATOMIC);
	if (ahn < 0)
		return ahn;

	ah->ahn = ahn;
	ah->attr = *init->ah_attr;
	ah->attr.grh.sgid_attr = NULL;

	/* Without a flow label, the handle's number spreads the flows. */
	erdma_av_encode(&req.av, &ah->attr,
			flow_label ? rdma_flow_label_to_udp_sport(flow_label) :
				     IB_ROCE_UDP_ENCAP_VALID_PORT_MIN | (u16)ahn);
	err = erdma_ah_cmd(ah, ERDMA_CMD_CREATE_AH, &req, may_sleep);
	if (!udata && hca_failed(&dev->health))
		return 0; /* see hca_mad_is_repeated() */
	if (err)
		hca_id_free(&dev->ahns, ahn, hca_cmd_in_doubt(err));
	return err;
}

static int erdma_destroy_ah(struct ib_ah *ibah, u32 flags)
{
	struct erdma_ah *ah = to_erdma_ah(ibah);
	struct erdma_req_ah req = {};

	hca_id_free(&to_erdma_dev(ibah->device)->ahns, ah->ahn,
		    erdma_ah_cmd(ah, ERDMA_CMD_DESTROY_AH, &req,
				 flags & RDMA_DESTROY_AH_SLEEPABLE));
	return 0;
}

static int erdma_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = to_erdma_ah(ibah)->attr;
	return 0;
}

const struct ib_device_ops erdma_roce_ops = {
	.add_gid = erdma_add_gid,
	.create_ah = erdma_create_ah,
	.del_gid = erdma_del_gid,
	.destroy_ah = erdma_destroy_ah,
	.get_link_layer = hca_link_layer,
	.query_ah = erdma_query_ah,
	.query_pkey = hca_query_pkey,

	INIT_RDMA_OBJ_SIZE(ib_ah, erdma_ah, ibah),
};
