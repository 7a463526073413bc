// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Copies ib_core's GID table into the adapter's, which uses the same indices. */

#include "adapter/cmd.h"
#include "erdma.h"
#include "verbs/gid.h"

/*
 * Deletes the entries that are marked as stale. One that the firmware refuses
 * to delete stays marked, and is tried again at the next change of the table.
 */
static void erdma_gids_delete_stale(struct erdma_dev *dev)
{
	unsigned int index;

	for_each_set_bit(index, dev->stale_gids, ERDMA_MAX_GIDS) {
		struct erdma_req_set_gid req = {
			.entry = cpu_to_le32(FIELD_PREP(ERDMA_GID_INDEX, index) |
					     ERDMA_GID_DELETE),
		};
		int err;

		err = erdma_cmd(dev, ERDMA_CMD_SET_GID, &req, NULL);
		if (!err)
			__clear_bit(index, dev->stale_gids);
	}
}

static int erdma_add_gid(const struct ib_gid_attr *attr, void **context)
{
	struct erdma_dev *dev = to_erdma_dev(attr->device);
	struct erdma_req_set_gid req = {
		.entry = cpu_to_le32(FIELD_PREP(ERDMA_GID_INDEX, attr->index) |
				     FIELD_PREP(ERDMA_GID_IPV6,
						erdma_gid_is_ipv6(&attr->gid))),
	};
	int err;

	erdma_gids_delete_stale(dev);

	memcpy(req.gid, attr->gid.raw, sizeof(req.gid));
	err = erdma_cmd(dev, ERDMA_CMD_SET_GID, &req, NULL);
	if (err)
		return err;

	__clear_bit(attr->index, dev->stale_gids);
	return 0;
}

/* ib_core drops the GID whatever this returns, so an error would help nobody. */
static int erdma_del_gid(const struct ib_gid_attr *attr, void **context)
{
	struct erdma_dev *dev = to_erdma_dev(attr->device);

	__set_bit(attr->index, dev->stale_gids);
	erdma_gids_delete_stale(dev);
	return 0;
}

const struct ib_device_ops erdma_gid_ops = {
	.add_gid = erdma_add_gid,
	.del_gid = erdma_del_gid,
};
