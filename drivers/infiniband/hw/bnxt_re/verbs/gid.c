// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The GID table, which holds the source addresses. ib_core keeps a pointer to an entry
 * even after it has deleted the GID, so the entries last as long as the device.
 */

#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/unaligned.h>
#include <linux/wait_bit.h>
#include <rdma/ib_addr.h>
#include <rdma/ib_cache.h>

#include "adapter/object.h"
#include "adapter/orphan.h"
#include "bnxt_re.h"
#include "verbs/gid.h"
#include "verbs/gid_rescan.h"
#include "verbs/p4_hooks.h"

/* The value of bnxt_re_gid.pins while no command may name the entry. */
#define BNXT_RE_GID_CLOSED (-1)

/**
 * bnxt_re_gid_pin() - keep an entry in the firmware while a command names it
 * @gid: the entry
 *
 * ib_core deletes a GID even while a verb holds a reference to it.
 *
 * Context: Any.
 * Return: 0, or -ENETDOWN if the entry has been deleted or is being deleted.
 */
int bnxt_re_gid_pin(struct bnxt_re_gid *gid)
{
	return atomic_inc_unless_negative(&gid->pins) ? 0 : -ENETDOWN;
}

/**
 * bnxt_re_gid_unpin() - undo bnxt_re_gid_pin(), once the command has ended
 * @gid: the entry
 *
 * Context: Any.
 */
void bnxt_re_gid_unpin(struct bnxt_re_gid *gid)
{
	if (atomic_dec_and_test(&gid->pins))
		wake_up_var(&gid->pins);
}

/* Lets commands name the entry, whose id they then see. */
static void bnxt_re_gid_open(struct bnxt_re_gid *gid)
{
	atomic_set_release(&gid->pins, 0);
}

/* Waits for the commands that name the entry, and refuses further ones. */
static void bnxt_re_gid_close(struct bnxt_re_gid *gid)
{
	wait_var_event(&gid->pins, atomic_cmpxchg(&gid->pins, 0, BNXT_RE_GID_CLOSED) <= 0);
}

/**
 * bnxt_re_gid_encode() - describe an entry for a command that adds or modifies it
 * @gid: the entry
 * @source: that part of the command, zeroed
 *
 * Context: The caller holds the GID lock.
 */
void bnxt_re_gid_encode(const struct bnxt_re_gid *gid, struct bnxt_re_gid_source *source)
{
	const struct bnxt_re_address *address = &gid->address;

	for (size_t i = 0; i < sizeof(address->gid); i++)
		source->reversed_gid[i] = address->gid.raw[sizeof(address->gid) - 1 - i];
	for (size_t i = 0; i < ARRAY_SIZE(source->mac); i++)
		source->mac[i] = cpu_to_le16(get_unaligned_be16(&address->mac[2 * i]));
	if (address->vlan < VLAN_N_VID)
		source->vlan = cpu_to_le16(BNXT_RE_GID_VLAN_8021Q | address->vlan);
	else if (gid->priority_tag)
		source->vlan = cpu_to_le16(BNXT_RE_GID_VLAN_8021Q);
}

static int bnxt_re_gid_create_hw(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid, u32 stats_id)
{
	struct bnxt_re_cmd_add_gid req = {
		.stats = cpu_to_le16(BNXT_RE_GID_STATS_VALID | stats_id),
	};

	bnxt_re_gid_encode(gid, &req.source);
	return bnxt_re_create(dev, &gid->hw, BNXT_RE_OP_ADD_GID, &req);
}

/*
 * Deletes the entries that have no user. One that the firmware refuses to delete
 * stays, and is either used again or tried again at the next change of the table.
 */
static void bnxt_re_gids_prune(struct bnxt_re_dev *dev)
{
	int err;

	lockdep_assert_held(&dev->gid_lock);

	for (u32 i = 0; i < dev->caps.gids; i++) {
		struct bnxt_re_gid *gid = &dev->gids[i];

		if (gid->users || gid->hw.id == BNXT_RE_NO_GID)
			continue;

		bnxt_re_gid_close(gid);
		err = bnxt_re_object_try_destroy(dev, &gid->hw, HCA_CMD_SLEEP);
		if (hca_cmd_refused(err)) {
			bnxt_re_gid_open(gid);
			continue;
		}
		if (err)
			bnxt_re_object_disown(dev, &gid->hw, err);
		gid->hw.id = BNXT_RE_NO_GID;
		if (gid->contested || dev->gids_overflowed)
			bnxt_re_gid_rescan(dev);
		dev->gids_overflowed = false;
	}
}

/* The firmware tells entries apart by their address and VLAN, and not by their MAC address. */
static struct bnxt_re_gid *bnxt_re_gid_find(struct bnxt_re_dev *dev,
					    const struct bnxt_re_address *address)
{
	for (u32 i = 0; i < dev->caps.gids; i++) {
		struct bnxt_re_gid *gid = &dev->gids[i];

		if (gid->hw.id != BNXT_RE_NO_GID && gid->address.vlan == address->vlan &&
		    !memcmp(&gid->address.gid, &address->gid, sizeof(address->gid)))
			return gid;
	}
	return NULL;
}

static struct bnxt_re_gid *bnxt_re_gid_find_free(struct bnxt_re_dev *dev)
{
	for (u32 i = 0; i < dev->caps.gids; i++)
		if (dev->gids[i].hw.id == BNXT_RE_NO_GID)
			return &dev->gids[i];
	return NULL;
}

static struct bnxt_re_gid *bnxt_re_gid_add(struct bnxt_re_dev *dev,
					   const struct bnxt_re_address *address, u32 stats_id)
{
	struct bnxt_re_gid *gid;
	int err;

	bnxt_re_gids_prune(dev);
	gid = bnxt_re_gid_find(dev, address);
	/*
	 * QP 1 can keep the first entry in the firmware. The port's link-local address outlasts
	 * a change of its MAC address, and then has to make do with that entry.
	 */
	if (gid == &dev->gids[0] && rdma_link_local_addr((struct in6_addr *)&address->gid))
		return gid;
	if (gid) {
		gid->contested = true;
		return ERR_PTR(-EADDRINUSE);
	}

	gid = bnxt_re_gid_find_free(dev);
	if (!gid) {
		dev->gids_overflowed = true;
		return ERR_PTR(-ENOSPC);
	}

	gid->address = *address;
	gid->contested = false;
	err = bnxt_re_gid_create_hw(dev, gid, stats_id);
	if (hca_cmd_in_doubt(err))
		bnxt_re_gid_rescan(dev);
	if (err)
		return ERR_PTR(err);

	bnxt_re_gid_open(gid);
	return gid;
}

/**
 * bnxt_re_gid_get() - find or add the entry for an address, and become its user
 * @dev: the device
 * @address: the address
 * @stats_id: the block of counters for a new entry; 0 except for the sniffer's
 *
 * Context: May sleep. Takes the GID lock.
 * Return: The entry, or an error pointer. It is -EADDRINUSE if the firmware has the
 * address with another MAC address.
 */
struct bnxt_re_gid *bnxt_re_gid_get(struct bnxt_re_dev *dev,
				    const struct bnxt_re_address *address, u32 stats_id)
{
	struct bnxt_re_gid *gid;

	guard(mutex)(&dev->gid_lock);

	gid = bnxt_re_gid_find(dev, address);
	if (!gid || !ether_addr_equal(gid->address.mac, address->mac))
		gid = bnxt_re_gid_add(dev, address, stats_id);
	if (!IS_ERR(gid))
		gid->users++;
	return gid;
}

/**
 * bnxt_re_default_gid_get() - become a user of the port's default GID, which comes first
 * @dev: the device
 *
 * Context: May sleep. Takes the GID lock.
 * Return: The entry, or NULL if it is free.
 */
struct bnxt_re_gid *bnxt_re_default_gid_get(struct bnxt_re_dev *dev)
{
	struct bnxt_re_gid *gid = &dev->gids[0];

	guard(mutex)(&dev->gid_lock);

	if (gid->hw.id == BNXT_RE_NO_GID)
		return NULL;

	gid->users++;
	return gid;
}

/**
 * bnxt_re_first_gid() - choose the source of a QP that has no path
 * @dev: the device
 *
 * That is the default GID, unless a change of the MAC address has left its place free.
 *
 * Context: Any.
 * Return: The first entry that the firmware has, or a free one if it has none.
 */
struct bnxt_re_gid *bnxt_re_first_gid(struct bnxt_re_dev *dev)
{
	for (u32 i = 0; i < dev->caps.gids; i++)
		if (atomic_read_acquire(&dev->gids[i].pins) != BNXT_RE_GID_CLOSED)
			return &dev->gids[i];
	return &dev->gids[0];
}

/**
 * bnxt_re_gid_put() - stop using an entry, and delete it if nobody else does
 * @dev: the device
 * @gid: the entry
 *
 * Context: May sleep. Takes the GID lock.
 */
void bnxt_re_gid_put(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid)
{
	guard(mutex)(&dev->gid_lock);

	gid->users--;
	if (!gid->users)
		bnxt_re_gids_prune(dev);
}

/* A GID sends with the MAC address of its own netdev, which for a macvlan is not the port's. */
static int bnxt_re_add_gid(const struct ib_gid_attr *attr, void **context)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(attr->device);
	struct bnxt_re_address address = { .gid = attr->gid };
	struct bnxt_re_gid *gid;
	int err;

	err = rdma_read_gid_l2_fields(attr, &address.vlan, address.mac);
	if (err)
		return err;

	gid = bnxt_re_gid_get(dev, &address, 0);
	if (IS_ERR(gid))
		return PTR_ERR(gid);

	if (dev->p4)
		dev->p4->gid_added(dev);
	*context = gid;
	return 0;
}

static int bnxt_re_del_gid(const struct ib_gid_attr *attr, void **context)
{
	bnxt_re_gid_put(to_bnxt_re_dev(attr->device), *context);
	return 0;
}

const struct ib_device_ops bnxt_re_gid_ops = {
	.add_gid = bnxt_re_add_gid,
	.del_gid = bnxt_re_del_gid,
};

/**
 * bnxt_re_gid_network() - name the protocol that a source GID calls for
 * @attr: ib_core's entry
 *
 * Context: Any.
 * Return: The adapter's code for RoCE v1, or for RoCE v2 over IPv4 or IPv6.
 */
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

/**
 * bnxt_re_gids_up() - allocate the empty GID table
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0, -ENOMEM, or -ENOSPC if the firmware offers no entry.
 */
int bnxt_re_gids_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	if (!dev->caps.gids)
		return -ENOSPC;

	dev->gids = kcalloc(dev->caps.gids, sizeof(*dev->gids), GFP_KERNEL);
	if (!dev->gids)
		return -ENOMEM;

	mutex_init(&dev->gid_lock);
	for (u32 i = 0; i < dev->caps.gids; i++) {
		atomic_set(&dev->gids[i].pins, BNXT_RE_GID_CLOSED);
		dev->gids[i].hw.id = BNXT_RE_NO_GID;
	}
	return 0;
}

/**
 * bnxt_re_gids_down() - undo bnxt_re_gids_up()
 * @ibdev: the device
 *
 * An entry that is left is one that the firmware has refused to delete. It becomes an
 * orphan, and is destroyed with the others.
 *
 * Context: May sleep.
 */
void bnxt_re_gids_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	for (u32 i = 0; i < dev->caps.gids; i++)
		if (dev->gids[i].hw.id != BNXT_RE_NO_GID)
			bnxt_re_object_disown(dev, &dev->gids[i].hw, -EIO);
	kfree(dev->gids);
}
