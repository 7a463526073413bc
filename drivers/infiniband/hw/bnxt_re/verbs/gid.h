/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_GID_H
#define BNXT_RE_VERBS_GID_H

#include <linux/if_vlan.h>
#include <rdma/ib_verbs.h>

#include "adapter/object_list.h"
#include "hw/objects.h"

struct bnxt_re_dev;

/**
 * struct bnxt_re_address - what the packets of one source carry
 * @gid: the network address
 * @mac: the MAC address
 * @vlan: the VLAN id, or a value beyond those if there is none
 */
struct bnxt_re_address {
	union ib_gid gid;
	u8 mac[ETH_ALEN];
	u16 vlan;
};

/**
 * struct bnxt_re_gid - an entry of the GID table, for both RoCE v1 and v2
 * @address: its address
 * @users: the entries of ib_core's table, and the QPs of ours, that use this one
 * @contested: the address has been refused to a netdev with another MAC address
 * @priority_tag: if the address is on no VLAN, its packets get a tag with the VLAN id 0.
 *	A free entry keeps this for its next address.
 * @pins: the commands in flight that name the entry. It is negative while the entry is
 *	free or is being deleted.
 * @hw: the record in the firmware; its id is BNXT_RE_NO_GID if the entry is free
 */
struct bnxt_re_gid {
	struct bnxt_re_address address;
	u32 users;
	bool contested;
	bool priority_tag;
	atomic_t pins;
	struct bnxt_re_object hw;
};

extern const struct ib_device_ops bnxt_re_gid_ops;

int bnxt_re_gids_up(struct ib_device *ibdev);
void bnxt_re_gids_down(struct ib_device *ibdev);
struct bnxt_re_gid *bnxt_re_gid_get(struct bnxt_re_dev *dev,
				    const struct bnxt_re_address *address, u32 stats_id);
struct bnxt_re_gid *bnxt_re_default_gid_get(struct bnxt_re_dev *dev);
struct bnxt_re_gid *bnxt_re_first_gid(struct bnxt_re_dev *dev);
void bnxt_re_gid_put(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid);
int bnxt_re_gid_pin(struct bnxt_re_gid *gid);
void bnxt_re_gid_unpin(struct bnxt_re_gid *gid);
enum bnxt_re_network bnxt_re_gid_network(const struct ib_gid_attr *attr);
void bnxt_re_gid_encode(const struct bnxt_re_gid *gid, struct bnxt_re_gid_source *source);

static inline bool bnxt_re_gid_has_priority_tag(const struct bnxt_re_gid *gid)
{
	return READ_ONCE(gid->priority_tag) && gid->address.vlan >= VLAN_N_VID;
}

#endif
