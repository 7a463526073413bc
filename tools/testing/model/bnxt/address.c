// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The GID table and address handles. */
#include "bnxt.h"

/* Not 0, so that a driver cannot pass its own index for the adapter's. */
#define FIRST_GID	3

struct gid {
	u8 gid[16];
	u8 mac[6];
	u16 vlan;
	bool priority_tag;
};

struct obj_kind gids = { .name = "gid" };

static bool ah_uses(const void *object, struct obj_ref other)
{
	const struct ah *ah = object;

	return gid_is_source(other, &ah->path);
}

struct obj_kind ahs = { .name = "ah", .uses = ah_uses };

static struct gid *find_gid(const u8 *gid, u16 vlan)
{
	struct gid *entry = NULL;

	while ((entry = obj_next(&gids, entry)))
		if (entry->vlan == vlan && !memcmp(entry->gid, gid, sizeof(entry->gid)))
			break;
	return entry;
}

bool gid_exists(const u8 *gid, u16 vlan)
{
	return lag_link_is_up() && find_gid(gid, vlan);
}

bool gid_is_source(struct obj_ref gid, const struct rdma_path *path)
{
	const struct gid *source;

	if (gid.kind != &gids)
		return false;
	source = find_gid(path->sgid, path->vlan);
	return source && obj_id(source) == gid.id;
}

const u8 *gid_untagged(void)
{
	for (struct gid *entry = obj_next(&gids, NULL); entry; entry = obj_next(&gids, entry))
		if (entry->vlan == RDMA_NO_VLAN)
			return entry->gid;
	return NULL;
}

/* A tag with the VLAN id 0 carries only a priority, and puts the address on no VLAN. */
static struct gid decode_gid(const u8 *reversed_gid, const u8 *swapped_mac, u16 tag)
{
	u16 vlan = FIELD_GET(GID_VLAN_ID, tag);
	struct gid entry = {
		.vlan = tag & GID_TAGGED && vlan ? vlan : RDMA_NO_VLAN,
		.priority_tag = tag & GID_TAGGED && !vlan,
	};

	for (size_t i = 0; i < sizeof(entry.gid); i++)
		entry.gid[i] = reversed_gid[sizeof(entry.gid) - 1 - i];
	for (size_t i = 0; i < sizeof(entry.mac); i++)
		entry.mac[i] = swapped_mac[i ^ 1];
	return entry;
}

bool gid_has_priority_tag(u32 id)
{
	const struct gid *entry = obj_find(&gids, id);

	return entry && entry->priority_tag;
}

/* Drivers use this only to turn the priority tag on and off. */
int gid_change(const void *command, struct cmd_reply *reply)
{
	const struct cmd_change_gid *cmd = command;
	struct gid changed = decode_gid(cmd->reversed_gid, cmd->swapped_mac, cmd->vlan);
	struct gid *entry = obj_use(&gids, cmd->id, "a change");

	if (!entry || !expect(entry->vlan == changed.vlan &&
			      !memcmp(entry->gid, changed.gid, sizeof(entry->gid)),
			      "GID %u is given another address or VLAN", cmd->id))
		return CMD_INVALID;
	*entry = changed;
	++*counter("gid_changes");
	reply->id = cmd->id;
	return CMD_OK;
}

int gid_new(const void *command, struct cmd_reply *reply)
{
	const struct cmd_new_gid *cmd = command;
	struct gid entry = decode_gid(cmd->reversed_gid, cmd->swapped_mac, cmd->vlan);
	const struct gid *twin;

	/* One entry serves RoCE v1 and v2. */
	twin = find_gid(entry.gid, entry.vlan);
	if (twin && twin->priority_tag == entry.priority_tag) {
		expect(obj_excused(twin) || command_was_overtaken(), "a GID was added twice");
		return CMD_INVALID;
	}
	if (gids.count == settings.max_gid)
		return CMD_EXHAUSTED;
	reply->id = obj_unused_id(&gids, FIRST_GID);
	memcpy(obj_new(&gids, reply->id, sizeof(entry)), &entry, sizeof(entry));
	return CMD_OK;
}

static int free_object(struct obj_kind *kind, const struct cmd_object *cmd)
{
	void *object = obj_use(kind, cmd->id, "freeing");

	if (!object)
		return CMD_INVALID;
	obj_free(object);
	return CMD_OK;
}

int gid_free(const void *command, struct cmd_reply *reply)
{
	const struct cmd_object *cmd = command;

	if (settings.keeps_first_gid && cmd->id == FIRST_GID && qp_find(GSI_QPN))
		return CMD_FAILED;
	return free_object(&gids, cmd);
}

enum network path_network(const struct rdma_path *path)
{
	if (path->roce_v1)
		return NETWORK_V1;
	return rdma_gid_is_ipv4(path->sgid) ? NETWORK_IPV4 : NETWORK_IPV6;
}

/* The source address and the VLAN come from the GID table. */
bool path_from_route(struct rdma_path *path, const struct qp_route *route, enum network network)
{
	const struct gid *source = obj_use(&gids, route->gid, "a path");

	if (!source)
		return false;
	*path = (struct rdma_path){
		.vlan = source->vlan,
		.traffic_class = route->traffic_class,
		.hop_limit = route->hop_limit,
		.flow_label = route->flow_label,
		.roce_v1 = network == NETWORK_V1,
	};
	memcpy(path->smac, source->mac, sizeof(path->smac));
	memcpy(path->dmac, route->dmac, sizeof(path->dmac));
	memcpy(path->sgid, source->gid, sizeof(path->sgid));
	memcpy(path->dgid, route->dgid, sizeof(path->dgid));
	return expect(path_network(path) == network, "network type %u does not suit GID %u",
		      network, route->gid);
}

int ah_new(const void *command, struct cmd_reply *reply)
{
	const struct cmd_new_ah *cmd = command;
	struct qp_route route = {
		.flow_label = FIELD_GET(AH_FLOW_LABEL, cmd->flow),
		.gid = cmd->gid,
		.hop_limit = cmd->hop_limit,
		.traffic_class = cmd->traffic_class,
	};
	struct rdma_path path;
	struct ah *ah;

	memcpy(route.dgid, cmd->dgid, sizeof(route.dgid));
	memcpy(route.dmac, cmd->dmac, sizeof(route.dmac));
	if (!path_from_route(&path, &route, cmd->network))
		return CMD_INVALID;
	ah = function_new_object(&ahs, settings.max_ah, sizeof(*ah));
	if (!ah)
		return CMD_EXHAUSTED;
	*ah = (struct ah){ .pd = cmd->pd, .path = path };
	reply->id = obj_id(ah);
	return CMD_OK;
}

int ah_free(const void *command, struct cmd_reply *reply)
{
	return free_object(&ahs, command);
}
