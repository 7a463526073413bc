// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The VNIC that firmware keeps for mirroring RoCE to a raw QP. Other VNICs are Ethernet's. */
#include "bnxt.h"

struct vnic {
	struct qp *qp;
	u16 frame_size;
	bool mirroring;
};

static bool uses(const void *object, struct obj_ref other)
{
	const struct vnic *vnic = object;

	return other.kind == &qps && vnic->qp && other.id == obj_id(vnic->qp);
}

struct obj_kind mirror_vnics = { .name = "mirror", .uses = uses };

bool sniffer_owns(const struct hwrm_request *req)
{
	const struct hwrm_configure_vnic *config = (const void *)req;
	const struct hwrm_new_vnic *new = (const void *)req;

	switch (req->op) {
	case HWRM_NEW_VNIC:
		return new->flags & VNIC_BY_ID;
	case HWRM_CONFIGURE_VNIC:
		return config->id == MIRROR_VNIC;
	case HWRM_FREE_VNIC:
		return get_le(req + 1, sizeof(u32)) == MIRROR_VNIC;
	default:
		return false;
	}
}

static int vnic_new(const struct hwrm_new_vnic *req)
{
	if (!expect(function_started_with(START_MIRROR) && req->id == MIRROR_VNIC,
		    "VNIC %#x was not offered for mirroring", req->id))
		return HWRM_INVALID;
	return obj_new(&mirror_vnics, MIRROR_VNIC, sizeof(struct vnic)) ? HWRM_OK : HWRM_INVALID;
}

static int vnic_configure(struct vnic *vnic, const struct hwrm_configure_vnic *req)
{
	struct qp *qp = obj_use(&qps, req->qp, "the mirror");

	if (!expect(req->flags == VNIC_ROCE_ONLY &&
		    req->valid_fields == (VNIC_HAS_QP | VNIC_HAS_FRAME_SIZE),
		    "the mirror has flags %#x and fields %#x", req->flags, req->valid_fields) ||
	    !qp || qp->type != QP_RAW)
		return HWRM_INVALID;
	vnic->qp = qp;
	vnic->frame_size = req->frame_size;
	return HWRM_OK;
}

int sniffer_serve(const void *request, u8 *answer)
{
	const struct hwrm_request *req = request;
	struct vnic *vnic;

	if (req->op == HWRM_NEW_VNIC)
		return vnic_new(request);
	vnic = obj_use(&mirror_vnics, MIRROR_VNIC, "a request");
	if (!vnic)
		return HWRM_INVALID;
	if (req->op == HWRM_CONFIGURE_VNIC)
		return vnic_configure(vnic, request);

	if (vnic->mirroring && !firmware_abandon())
		expect(obj_excused(vnic), "freeing the VNIC that is mirrored to");
	rdma_mirror_to(NULL, 0);
	obj_free(vnic);
	return HWRM_OK;
}

int sniffer_switch(const void *command, struct cmd_reply *reply)
{
	struct vnic *vnic = obj_find(&mirror_vnics, MIRROR_VNIC);
	const struct cmd_mirror *cmd = command;

	if (!vnic || !vnic->qp) {
		expect(obj_struck(&mirror_vnics, MIRROR_VNIC),
		       "mirroring with no QP behind the VNIC");
		return CMD_INVALID;
	}
	vnic->mirroring = cmd->flags & MIRROR_ON;
	rdma_mirror_to(vnic->mirroring ? &vnic->qp->core : NULL, vnic->frame_size);
	return CMD_OK;
}

/* Returns whether the mirror fed @qp. */
bool sniffer_forget(const struct qp *qp)
{
	struct vnic *vnic = obj_find(&mirror_vnics, MIRROR_VNIC);

	if (!vnic || vnic->qp != qp)
		return false;
	vnic->qp = NULL;
	rdma_mirror_to(NULL, 0);
	return true;
}
