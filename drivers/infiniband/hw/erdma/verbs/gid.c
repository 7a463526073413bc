// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The adapter's GID table, whose indices are those of ib_core's. */

#include "verbs.h"

/* An entry that the firmware has refused to delete is tried again at the next change. */
static void erdma_gids_delete_stale(struct erdma_dev *dev)
{
	unsigned int index;

	for_each_set_bit(index, dev->stale_gids, ERDMA_MAX_GIDS) {
		struct erdma_req_set_gid req = {
			.entry = cpu_to_le32(FIELD_PREP(ERDMA_GID_INDEX, index) |
					     ERDMA_GID_DELETE),
		};

		if (!erdma_cmd(dev, ERDMA_CMD_SET_GID, &req, NULL))
			__clear_bit(index, dev->stale_gids);
	}
}

int erdma_add_gid(const struct ib_gid_attr *attr, void **context)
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
	if (!err)
		__clear_bit(attr->index, dev->stale_gids);
	return err;
}

/* ib_core forgets the GID whatever this returns. */
int erdma_del_gid(const struct ib_gid_attr *attr, void **context)
{
	struct erdma_dev *dev = to_erdma_dev(attr->device);

	__set_bit(attr->index, dev->stale_gids);
	erdma_gids_delete_stale(dev);
	return 0;
}
