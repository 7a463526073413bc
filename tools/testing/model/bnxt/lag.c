// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Link aggregation, by which function 0's RoCE uses both ports. P5 is told of it by a RoCE
 * command. P7 follows a group that either function makes through HWRM; it takes the command
 * as well, which then steers nothing.
 */
#include "bnxt.h"

#define BOTH_PORTS	GENMASK(1, 0)
/* Not 0, so that a driver has to use the id that it was given. */
#define GROUP_ID	2

struct lag {
	u64 enabled;
	u64 mode;
	u64 active;
	u64 members;
};

/* Both functions see these. The one that steers is also one of the other two. */
static struct lag *commanded, *group, *steering;

/* Function 0 keeps a mark for each of the two while it is enabled, so that leaks show. */
struct obj_kind lags = { .name = "lag" };

static void show(const char *prefix, struct lag *lag)
{
	counter_at(&lag->enabled, "%s.enabled", prefix);
	counter_at(&lag->mode, "%s.mode", prefix);
	counter_at(&lag->active, "%s.active", prefix);
	counter_at(&lag->members, "%s.members", prefix);
}

void lag_init(void)
{
	commanded = sibling_share(sizeof(*commanded));
	group = sibling_share(sizeof(*group));
	steering = chip->generation == P7 ? group : commanded;
	if (!sibling_exists())
		return;

	show("lag", steering);
	show("lag.command", commanded);
	counter_at(&rdma_tx[RDMA_OWN_PORT].total_messages, "port%u.messages", own_port());
	if (!own_port())
		counter_at(&rdma_tx[RDMA_SIBLINGS_PORT].total_messages, "port1.messages");
}

static void mark(u32 id, bool enabled)
{
	void *object = obj_find(&lags, id);

	if (enabled && !object)
		obj_new(&lags, id, 0);
	else if (!enabled && object)
		obj_free(object);
}

void lag_update_marks(void)
{
	if (own_port()) {
		sibling_tell(NEWS_LAG);
		return;
	}
	mark(LAG_COMMANDED, commanded->enabled);
	mark(GROUP_ID, group->enabled);
}

static void store(struct lag *lag, struct lag value)
{
	*lag = value;
	lag_update_marks();
}

void lag_forget_command(void)
{
	if (!own_port())
		store(commanded, (struct lag){});
}

void lag_forget_group(void)
{
	store(group, (struct lag){});
}

static bool is_offered(void)
{
	return sibling_exists() && settings.aggregation;
}

static bool offers_groups(void)
{
	return is_offered() && chip->generation == P7;
}

/* Broadcom's driver wants exactly one of the two kinds to be offered. */
u32 lag_capabilities(enum capability_word word)
{
	if (word == FUNCTION_EXT2)
		return offers_groups() ? FUNCTION_EXT2_LAG : 0;
	if (word != CAN || !settings.tells_aggregation)
		return 0;
	return CAN_TELL_OF_LAG | (is_offered() && !offers_groups() ? CAN_LAG : 0);
}

u8 lag_group_id(void)
{
	return group->enabled ? GROUP_ID : LAG_NO_GROUP;
}

static bool is_valid(const struct lag *lag)
{
	enum lag_mode last = chip->generation == P7 ? LAG_802_3AD : LAG_ACTIVE_BACKUP;

	return expect(lag->mode >= LAG_ACTIVE_ACTIVE && lag->mode <= last,
		      "this chip has no aggregation mode %llu", lag->mode) &&
	       expect(lag->members && !(lag->members & ~BOTH_PORTS),
		      "an aggregate of the ports %#llx", lag->members) &&
	       expect(!(lag->active & ~lag->members),
		      "the active ports %#llx are not among the members %#llx", lag->active,
		      lag->members);
}

static bool may_enable(void)
{
	return expect(is_offered(), "aggregation was not offered") &&
	       expect(settings.port_count == 2, "aggregation on an adapter with %llu ports",
		      settings.port_count) &&
	       expect(settings.partitioned < FIRST_NPAR, "aggregation on a partitioned port") &&
	       expect(!settings.multi_host && !settings.multi_root,
		      "aggregation on an adapter that hosts share");
}

int lag_command(const void *command, struct cmd_reply *reply)
{
	const struct cmd_lag *cmd = command;
	struct lag lag = { true, cmd->mode, cmd->active, cmd->members };

	if (!expect(sibling_exists() && !own_port(), "only function 0 of two can aggregate") ||
	    !expect(cmd->mask == LAG_COMMAND_FIELDS, "aggregation with the mask %#x", cmd->mask))
		return CMD_INVALID;
	if (!cmd->enable) {
		lag_forget_command();
		return CMD_OK;
	}

	if ((!commanded->enabled && !may_enable()) || !is_valid(&lag) ||
	    !expect(lag.members == BOTH_PORTS, "RoCE aggregates both ports or none") ||
	    !stats_counts_second_port(cmd->stats[1]))
		return CMD_INVALID;
	if (settings.refuses_aggregation)
		return CMD_FAILED;
	store(commanded, lag);
	return CMD_OK;
}

static int set_group(const struct hwrm_lag_ports *ports)
{
	struct lag lag = { true, ports->mode, ports->active, ports->members };

	if (!expect(ports->valid_fields == LAG_GROUP_FIELDS, "a group of ports with the fields %#x",
		    ports->valid_fields) ||
	    !is_valid(&lag))
		return HWRM_INVALID;
	store(group, lag);
	return HWRM_OK;
}

/* A driver may not have heard yet that the firmware has restarted. */
static bool group_exists(const struct hwrm_lag *req)
{
	if (group->enabled && req->id == GROUP_ID)
		return true;
	expect(*counter("restarting") || eth_firmware_is_down(),
	       "HWRM request %#x names the group of ports %u, which does not exist", req->head.op,
	       req->id);
	return false;
}

int lag_new_group(const void *request, u8 *answer)
{
	const struct hwrm_new_lag *req = request;

	if (!expect(offers_groups(), "groups of ports were not offered"))
		return HWRM_UNSUPPORTED;
	if (!expect(!group->enabled, "a second group of ports"))
		return HWRM_EXHAUSTED;
	PUT(u8, 8, GROUP_ID);
	return set_group(&req->ports);
}

int lag_change_group(const void *request, u8 *answer)
{
	const struct hwrm_lag *req = request;

	return group_exists(req) ? set_group(&req->ports) : HWRM_INVALID;
}

int lag_free_group(const void *request, u8 *answer)
{
	if (!group_exists(request))
		return HWRM_INVALID;
	lag_forget_group();
	return HWRM_OK;
}

int lag_show_group(const void *request, u8 *answer)
{
	if (!group_exists(request))
		return HWRM_INVALID;
	PUT(u8, 8, group->active);
	PUT(u8, 9, group->members);
	PUT(u8, 10, group->mode);
	return HWRM_OK;
}

/* Whether this function's RoCE has both ports. */
bool lag_borrows_port(void)
{
	return steering->members == BOTH_PORTS && !own_port();
}

bool lag_lends_port(void)
{
	return steering->members == BOTH_PORTS && own_port();
}

/* Whether RoCE has a link at all. */
bool lag_link_is_up(void)
{
	if (!lag_borrows_port())
		return eth_link_is_up();
	return steering->active & eth_links();
}

bool lag_port_is_up(enum rdma_port port)
{
	if (!lag_borrows_port())
		return port == RDMA_OWN_PORT;
	return eth_links() & BIT(port) && lag_link_is_up();
}

/* The links play no part in this: the firmware believes the driver. */
enum rdma_port lag_choose_port(const struct rdma_qp *core)
{
	if (!lag_borrows_port())
		return RDMA_OWN_PORT;
	if (steering->active == BOTH_PORTS && steering->mode != LAG_ACTIVE_BACKUP)
		return to_qp(core)->lane;
	return steering->active == BIT(1) ? RDMA_SIBLINGS_PORT : RDMA_OWN_PORT;
}
