// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Source addresses. ib_core keeps a pointer to an entry even after it has
 * deleted the GID, so the entries last as long as the device.
 */

#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/unaligned.h>
#include <rdma/ib_cache.h>

#include "bnxt_re.h"

static int bnxt_re_gid_announce(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid, u32 stats_id)
{
	struct bnxt_re_cmd_add_gid req = {
		.stats = cpu_to_le16(BNXT_RE_GID_STATS_VALID | stats_id),
	};

	for (size_t i = 0; i < sizeof(gid->gid); i++)
		req.reversed_gid[i] = gid->gid.raw[sizeof(gid->gid) - 1 - i];
	for (size_t i = 0; i < ARRAY_SIZE(req.mac); i++)
		req.mac[i] = cpu_to_le16(get_unaligned_be16(&gid->mac[2 * i]));
	if (gid->vlan < VLAN_N_VID)
		req.vlan = cpu_to_le16(BNXT_RE_GID_VLAN_8021Q | gid->vlan);

	return bnxt_re_create(dev, &gid->hw, ADD_GID, &req);
}

/*
 * Deletes the entries that have no user. One that the firmware refuses to delete
 * stays, and is either used again or tried again at the next change.
 */
static void bnxt_re_gids_prune(struct bnxt_re_dev *dev)
{
	lockdep_assert_held(&dev->gid_lock);

	for (struct bnxt_re_gid *gid = dev->gids; gid < dev->gids + dev->limits.gids; gid++) {
		int err;

		if (gid->users || gid->hw.id == BNXT_RE_NO_GID)
			continue;

		err = bnxt_re_object_try_destroy(dev, &gid->hw, HCA_CMD_SLEEP);
		if (hca_cmd_refused(err))
			continue;
		if (err)
			bnxt_re_object_disown(dev, &gid->hw, err);
		gid->hw.id = BNXT_RE_NO_GID;
	}
}

static struct bnxt_re_gid *bnxt_re_gid_find_unused(struct bnxt_re_dev *dev)
{
	for (struct bnxt_re_gid *gid = dev->gids; gid < dev->gids + dev->limits.gids; gid++)
		if (gid->hw.id == BNXT_RE_NO_GID)
			return gid;
	return NULL;
}

/* Finds or adds an entry, or returns an error pointer. @stats_id is 0 but for the sniffer. */
struct bnxt_re_gid *bnxt_re_gid_get(struct bnxt_re_dev *dev, const union ib_gid *address,
				    u16 vlan, u32 stats_id)
{
	struct bnxt_re_gid new = { .gid = *address, .vlan = vlan }, *gid;
	int err;

	ether_addr_copy(new.mac, dev->en->netdev->dev_addr);

	guard(mutex)(&dev->gid_lock);

	for (gid = dev->gids; gid < dev->gids + dev->limits.gids; gid++)
		if (gid->hw.id != BNXT_RE_NO_GID &&
		    !memcmp(gid, &new, offsetof(struct bnxt_re_gid, users)))
			goto found;

	bnxt_re_gids_prune(dev);
	gid = bnxt_re_gid_find_unused(dev);
	if (!gid)
		return ERR_PTR(-ENOSPC);

	memcpy(gid, &new, offsetof(struct bnxt_re_gid, users));
	err = bnxt_re_gid_announce(dev, gid, stats_id);
	if (hca_cmd_in_doubt(err))
		bnxt_re_gid_rescan(dev);
	if (err)
		return ERR_PTR(err);
found:
	gid->users++;
	return gid;
}

int bnxt_re_add_gid(const struct ib_gid_attr *attr, void **context)
{
	struct bnxt_re_gid *gid;
	u16 vlan;
	int err;

	err = rdma_read_gid_l2_fields(attr, &vlan, NULL);
	if (err)
		return err;

	gid = bnxt_re_gid_get(to_bnxt_re_dev(attr->device), &attr->gid, vlan, 0);
	if (IS_ERR(gid))
		return PTR_ERR(gid);
	*context = gid;
	return 0;
}

void bnxt_re_gid_put(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid)
{
	guard(mutex)(&dev->gid_lock);

	if (!--gid->users)
		bnxt_re_gids_prune(dev);
}

int bnxt_re_del_gid(const struct ib_gid_attr *attr, void **context)
{
	bnxt_re_gid_put(to_bnxt_re_dev(attr->device), *context);
	return 0;
}

/* The port's default GID, which comes first; NULL if there is none. */
struct bnxt_re_gid *bnxt_re_first_gid_get(struct bnxt_re_dev *dev)
{
	guard(mutex)(&dev->gid_lock);

	if (dev->gids->hw.id == BNXT_RE_NO_GID)
		return NULL;

	dev->gids->users++;
	return dev->gids;
}

enum bnxt_re_network bnxt_re_gid_network(const struct ib_gid_attr *attr)
{
	switch (rdma_gid_attr_network_type(attr)) {
	case RDMA_NETWORK_IPV4:
		return BNXT_RE_NET_IPV4;
	case RDMA_NETWORK_IPV6:
		return BNXT_RE_NET_IPV6;
	default:
		return BNXT_RE_NET_V1;
	}
}

static void bnxt_re_gid_rescan_work(struct work_struct *work)
{
	struct bnxt_re_dev *dev = container_of(work, struct bnxt_re_dev, gid_rescan.work);

	if (hca_failed(dev->function))
		return;

	/* The device's registration may still be going on. */
	if (!ib_device_try_get(&dev->ibdev)) {
		queue_delayed_work(system_long_wq, &dev->gid_rescan, HZ);
		return;
	}
	rdma_roce_rescan_device(&dev->ibdev);
	ib_device_put(&dev->ibdev);
}

void bnxt_re_gid_rescan_init(struct bnxt_re_dev *dev)
{
	INIT_DELAYED_WORK(&dev->gid_rescan, bnxt_re_gid_rescan_work);
}

/* Has ib_core add the GIDs that are missing, which it never tries twice. Any context. */
void bnxt_re_gid_rescan(struct bnxt_re_dev *dev)
{
	queue_delayed_work(system_long_wq, &dev->gid_rescan, 0);
}

int bnxt_re_gids_alloc(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	if (!dev->limits.gids)
		return -ENOSPC;

	dev->gids = kcalloc(dev->limits.gids, sizeof(*dev->gids), GFP_KERNEL);
	if (!dev->gids)
		return -ENOMEM;

	mutex_init(&dev->gid_lock);
	for (u32 i = 0; i < dev->limits.gids; i++)
		dev->gids[i].hw.id = BNXT_RE_NO_GID;
	return 0;
}

/* An entry that is left has been refused, and is destroyed with the other orphans. */
void bnxt_re_gids_free(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	for (u32 i = 0; i < dev->limits.gids; i++)
		if (dev->gids[i].hw.id != BNXT_RE_NO_GID)
			bnxt_re_object_disown(dev, &dev->gids[i].hw, -EIO);
	kfree(dev->gids);
}
