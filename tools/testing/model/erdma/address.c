// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* RoCEv2 addressing: the GID table and address handles. The adapter knows no VLANs. */
#include "erdma.h"

#define GID_SIZE	16

struct obj_kind erdma_gids = { .name = "gid" };

bool erdma_gid_is_source(struct obj_ref gid, const struct rdma_path *path)
{
	const u8 *entry;

	if (gid.kind != &erdma_gids)
		return false;
	entry = obj_find(&erdma_gids, gid.id);
	return entry && !memcmp(entry, path->sgid, GID_SIZE);
}

static bool ah_uses(const void *object, struct obj_ref other)
{
	const struct erdma_ah *ah = object;

	return erdma_gid_is_source(other, &ah->path);
}

struct obj_kind erdma_ahs = { .name = "ah", .uses = ah_uses };

bool erdma_has_gid(const u8 *gid, u16 vlan)
{
	for (u8 *entry = obj_next(&erdma_gids, NULL); entry; entry = obj_next(&erdma_gids, entry))
		if (!memcmp(entry, gid, GID_SIZE))
			return true;
	return false;
}

const u8 *erdma_first_gid(void)
{
	return obj_next(&erdma_gids, NULL);
}

static bool family_matches(const u8 *gid, bool ipv6, const char *what)
{
	return expect(rdma_gid_is_ipv4(gid) != ipv6, "%s has the wrong address family", what);
}

/* A GID can go while a command that names it is on its way, so that only fails. */
bool erdma_read_path(const u64 *av, struct rdma_path *path, const char *what)
{
	const u8 *source = obj_find(&erdma_gids, av[AV_GID_INDEX]);

	*path = (struct rdma_path){
		.vlan = RDMA_NO_VLAN,
		.sport = av[AV_PORT_RANGE] << 14 | av[AV_PORT],
		.traffic_class = av[AV_CLASS],
		.hop_limit = av[AV_HOPS],
		.service_level = av[AV_LEVEL],
		.flow_label = av[AV_FLOW],
	};
	memcpy(path->dmac, &av[AV_MAC], sizeof(path->dmac));
	memcpy(path->dgid, &av[AV_GID_HEAD], GID_SIZE);
	if (source)
		memcpy(path->sgid, source, GID_SIZE);
	return family_matches(path->dgid, av[AV_IPV6], what) &&
	       expect(av[AV_PORT_RANGE] == 3, "%s has UDP source port %u", what, path->sport) &&
	       source;
}

enum { GID_INDEX, GID_IPV6, GID_DELETE, GID_HEAD, GID_TAIL };

static const struct erdma_field gid_fields[] = {
	[GID_INDEX] = F_BITS("index", 8, 15, 0),
	[GID_IPV6] = F_BITS("ipv6", 8, 16, 16),
	[GID_DELETE] = F_BITS("delete", 8, 31, 31),
	[GID_HEAD] = F_BITS("gid_head", 12, 63, 0),
	[GID_TAIL] = F_BITS("gid_tail", 20, 63, 0),
	F_END
};

static bool set_gid(struct erdma_call *call)
{
	const u64 *arg = call->arg;
	const u8 *gid = (const u8 *)&arg[GID_HEAD];
	void *entry;

	if (arg[GID_DELETE]) {
		entry = obj_use(&erdma_gids, arg[GID_INDEX], call->name);
		if (entry)
			obj_free(entry);
		return entry;
	}
	if (!expect(arg[GID_INDEX] < BIT(erdma_caps.log_gids), "%s past the table", call->name) ||
	    !family_matches(gid, arg[GID_IPV6], call->name))
		return false;
	/* The kernel reuses an index whether or not its deletion succeeded. */
	entry = obj_find(&erdma_gids, arg[GID_INDEX]);
	if (entry && obj_excused(entry))
		obj_free(entry);
	entry = obj_new(&erdma_gids, arg[GID_INDEX], GID_SIZE);
	if (entry)
		memcpy(entry, gid, GID_SIZE);
	return entry;
}

enum { AH_PD, AH_ID, AH_PATH };

#define AH_NAME_FIELDS						\
	[AH_PD] = F_ID("pd", 8, 31, 0, erdma_pds),		\
	[AH_ID] = F_ID("ah", 12, 31, 0, erdma_ahs)

static const struct erdma_field create_fields[] = {
	AH_NAME_FIELDS, ERDMA_AV_FIELDS(AH_PATH, 16), F_END
};

static const struct erdma_field destroy_fields[] = { AH_NAME_FIELDS, F_END };

static bool create_ah(struct erdma_call *call)
{
	struct erdma_ah *ah, new = { .pd = call->arg[AH_PD] };

	if (!expect(call->arg[AH_ID] < BIT(erdma_caps.log_ahs), "%s past the limit", call->name) ||
	    !erdma_read_path(&call->arg[AH_PATH], &new.path, call->name))
		return false;
	ah = obj_new(&erdma_ahs, call->arg[AH_ID], sizeof(*ah));
	if (ah)
		*ah = new;
	return ah;
}

static bool destroy_ah(struct erdma_call *call)
{
	struct erdma_ah *ah = obj_use(&erdma_ahs, call->arg[AH_ID], call->name);

	if (!ah || !expect(ah->pd == call->arg[AH_PD], "%s names the wrong PD", call->name))
		return false;
	obj_free(ah);
	return true;
}

static struct obj_ref named_gid(const u64 *arg)
{
	return (struct obj_ref){ &erdma_gids, arg[GID_INDEX] };
}

static struct obj_ref named_ah(const u64 *arg)
{
	return (struct obj_ref){ &erdma_ahs, arg[AH_ID] };
}

const struct erdma_command erdma_address_commands[] = {
	{ "SET_GID", MODULE_RDMA, 14, 32, ROCE_ONLY, gid_fields, set_gid, named_gid },
	{ "CREATE_AH", MODULE_RDMA, 15, 56, ROCE_ONLY, create_fields, create_ah, named_ah },
	{ "DESTROY_AH", MODULE_RDMA, 16, 16, ROCE_ONLY, destroy_fields, destroy_ah, named_ah },
	{}
};
