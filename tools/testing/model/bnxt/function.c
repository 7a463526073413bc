// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* RoCE as a whole: limits, start and stop, and context memory. */
#include "bnxt.h"

#define SCHEDULER_QUEUES	2
#define SCHEDULER_STRIDE	8	/* directory entries from one queue's to the next */
#define SCHEDULER_SPAN		(2 << 20)	/* bytes that one entry of the directory leads to */
#define TIMER_BYTES		16	/* per QP */
#define IDS			0xffee
#define TELLS_DOORBELL_PAGES	HWRM_VERSION_OF(10, 0, 13)

static struct {
	bool started;
	struct cmd_start start;
} function;

/* It has no objects: id 0 stands for what a start begins and a stop ends. */
const struct obj_kind roce_function = { .name = "function" };

static struct obj_kind *const kinds[] = { &qps, &srqs, &cqs, &keys, &ahs, &gids, &mirror_vnics };

bool function_started(void)
{
	return function.started;
}

bool function_started_with(u16 flag)
{
	return function.start.head.flags & flag;
}

/* Ids are not used again soon: the CM takes a known QP number for a stale connection. */
void *function_new_object(struct obj_kind *kind, u64 limit, size_t size)
{
	static u32 last;

	if (kind->count >= limit)
		return NULL;
	last = obj_unused_id(kind, last - settings.first_id < IDS ? last + 1 : settings.first_id);
	return obj_new(kind, last, size);
}

bool function_may_free(const void *object, unsigned int users, const char *what)
{
	if (!users)
		return true;
	expect(obj_excuse_refusal(object), "freeing %s that is in use", what);
	return false;
}

/* After a fault in a start or a stop, the driver cannot know whether RoCE runs. */
bool function_struck(void)
{
	return obj_struck(&roce_function, 0);
}

void function_expect_empty(const char *when)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		obj_expect_none(kinds[i], when);
}

void function_clear(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		obj_clear(kinds[i], kinds[i] == &qps ? qp_release : NULL);
	memset(&function, 0, sizeof(function));
	congestion_reset();
}

static bool check_scheduler_queue(const struct cmd_start *cmd, unsigned int first_entry)
{
	unsigned int levels = FIELD_GET(SHAPE_LEVELS, cmd->shape[CTX_SCHEDULER]);
	struct table directory = table_of(cmd->root[CTX_SCHEDULER], 1, 0);
	u64 bytes = cmd->count[CTX_QP] * settings.scheduler_bytes;

	for (u64 done = 0; done < bytes; done += SCHEDULER_SPAN) {
		u64 root = table_page(&directory, first_entry + done / SCHEDULER_SPAN);
		struct table part = table_of(root, levels - 1, 0);

		if (!table_check(&part, min(bytes - done, SCHEDULER_SPAN), true, "scheduler"))
			return false;
	}
	return true;
}

static bool check_scheduler(const struct cmd_start *cmd)
{
	for (int i = 0; i < SCHEDULER_QUEUES; i++)
		if (!check_scheduler_queue(cmd, i * SCHEDULER_STRIDE))
			return false;
	return true;
}

/* Only a physical function of P4 gets its context memory from the RoCE driver. */
static bool check_context_memory(const struct cmd_start *cmd)
{
	const u64 bytes[] = {
		[CTX_QP] = cmd->count[CTX_QP] * 448ULL,
		[CTX_KEY] = cmd->count[CTX_KEY] * 128ULL,
		[CTX_SRQ] = cmd->count[CTX_SRQ] * 64ULL,
		[CTX_CQ] = cmd->count[CTX_CQ] * 64ULL,
		[CTX_TIMER] = cmd->count[CTX_QP] * TIMER_BYTES,
	};

	if (chip->generation != P4 || settings.vf)
		return expect(all_zero(cmd->root, sizeof(cmd->root)), "needless context memory");

	for (int i = 0; i < CTX_TABLES; i++) {
		struct table table = table_of_shape(cmd->root[i], cmd->shape[i]);

		if (i != CTX_SCHEDULER &&
		    !(expect(bytes[i], "context table %d is empty", i) &&
		      table_check(&table, bytes[i], true, "context memory")))
			return false;
	}
	return check_scheduler(cmd);
}

int function_start(const void *command, struct cmd_reply *reply)
{
	const struct cmd_start *cmd = command;
	bool offered = settings.requester_retransmits || settings.responder_retransmits;

	if (function.started) {
		expect(function_struck(), "RoCE was started twice");
		return CMD_INVALID;
	}
	if (!doorbell_page_order_valid(cmd->doorbell_page_order) ||
	    !expect(!!(cmd->head.flags & START_HW_RETRANSMIT) == offered,
		    "start flags %#x disagree about retransmission", cmd->head.flags) ||
	    !expect(settings.mirror || !(cmd->head.flags & START_MIRROR),
		    "mirroring was not offered") ||
	    !expect(settings.short_modify || !(cmd->head.flags & START_SHORT_MODIFY),
		    "short modifications were not offered") ||
	    !expect(settings.sizes_vfs || !(cmd->head.flags & START_SIZES_VFS),
		    "the firmware has not offered to size the VFs") ||
	    !obj_use(&stats_blocks, cmd->stats, "the start") || !check_context_memory(cmd))
		return CMD_INVALID;
	function.start = *cmd;
	function.started = true;
	obj_begin_life(&roce_function, 0);
	return CMD_OK;
}

int function_stop(const void *command, struct cmd_reply *reply)
{
	function_expect_empty("when RoCE stops");
	check_context_memory(&function.start);
	/* The aggregation outlives RoCE, but is no leak if a fault has kept it from ending. */
	if (obj_struck(&lags, LAG_COMMANDED))
		lag_forget_command();
	function_clear();
	return CMD_OK;
}

int function_share(const void *command, struct cmd_reply *reply)
{
	const struct cmd_share *cmd = command;

	if (!expect(!function_started_with(START_SIZES_VFS), "the firmware sizes the VFs itself"))
		return CMD_INVALID;
	for (int i = 0; i <= CTX_CQ; i++)
		if (!expect(!settings.vf && cmd->vf_share[i] <= cmd->count[i],
			    "a share of %u in %u objects", cmd->vf_share[i], cmd->count[i]))
			return CMD_INVALID;
	return CMD_OK;
}

int function_show_limits(const void *command, struct cmd_reply *reply)
{
	struct limits_report report = {
		.mr_bytes = MAX_MR_BYTES,
		.qps = settings.max_qp,
		.qp_depth = settings.qp_depth,
		.can = profile_word(CAN),
		.cqs = settings.max_cq,
		.cq_depth = settings.cq_depth,
		.pds = 65536,
		.sges = STATIC_SGES,
		.srq_sges = STATIC_SGES,
		.reads_in = settings.max_reads,
		.reads_out = settings.max_reads,
		.mrs = settings.max_mr,
		.windows = settings.max_mr,
		.raw_qps = settings.max_qp,
		.ahs = settings.max_ah,
		.srq_depth = settings.srq_depth,
		.pkeys = 1,
		.inline_bytes = STATIC_SGES * SLOT,
		.last_ethernet_page = chip->kernel_page / PAGE_SIZE - 1,
		.srqs = min(settings.max_srq, 0xffff),
		.more_srqs = settings.extra_srqs,
		.gids = settings.max_gid,
		.doorbell_pages = settings.doorbell_pages,
		.can_ext = profile_word(CAN_EXT),
		.can_ext1 = profile_word(CAN_EXT1),
		.can_ext2 = profile_word(CAN_EXT2),
	};

	/* In older firmware this field means nothing, so a driver must not take it for a limit. */
	if (profile_hwrm_version() < TELLS_DOORBELL_PAGES)
		report.doorbell_pages = 1;
	if (chip->generation == P4)
		memset(report.scheduler_bytes, settings.scheduler_bytes, SCHEDULER_QUEUES);
	if (chip->generation == P7) {
		report.variable_sges = VARIABLE_SGES;
		report.variable_inline_bytes = VARIABLE_SGES * SLOT;
	}
	if (settings.shapers) {
		report.can_ext2 |= CAN2_LIMIT_RATE;
		report.min_rate_kbps = MIN_RATE_KBPS;
		report.max_rate_kbps = MAX_RATE_KBPS;
	}
	return cmdq_report(command, &report, sizeof(report));
}

int function_show_version(const void *command, struct cmd_reply *reply)
{
	if (settings.refuses_version)
		return CMD_UNKNOWN;
	reply->id = 231 | 100 << 16;	/* a byte each: 231.0.100.0 */
	return CMD_OK;
}
