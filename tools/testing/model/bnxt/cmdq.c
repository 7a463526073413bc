// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The RoCE firmware's command ring, and the ring that takes replies and events. */
#include "bnxt.h"
#include "garble.h"

struct command {
	union {
		struct cmd_head head;
		u8 bytes[CMD_MAX];
	};
	size_t size;
};

static struct {
	bool open;
	struct queue ring;
	u16 reply_ring;
	u32 waiting;	/* units of the commands that firmware has not come to yet */
} channel;

static const struct {
	cmd_handler *run;
	size_t min_size;
	bool before_start;
} handlers[256] = {
	[CMD_NEW_QP] = { qp_new, sizeof(struct cmd_new_qp), false },
	[CMD_FREE_QP] = { qp_free, sizeof(struct cmd_object), false },
	[CMD_CHANGE_QP] = { qp_change, sizeof(struct cmd_change_qp), false },
	[CMD_SHOW_QP] = { qp_show, sizeof(struct cmd_object), false },
	[CMD_NEW_SRQ] = { srq_new, sizeof(struct cmd_new_srq), false },
	[CMD_FREE_SRQ] = { srq_free, sizeof(struct cmd_object), false },
	[CMD_SHOW_SRQ] = { srq_show, sizeof(struct cmd_object), false },
	[CMD_NEW_CQ] = { cq_new, offsetof(struct cmd_new_cq, unused), false },
	[CMD_FREE_CQ] = { cq_free, sizeof(struct cmd_object), false },
	[CMD_RESIZE_CQ] = { cq_resize, sizeof(struct cmd_resize_cq), false },
	[CMD_NEW_KEY] = { key_new, sizeof(struct cmd_new_key), false },
	[CMD_FREE_KEY] = { key_free, sizeof(struct cmd_free_key), false },
	[CMD_REGISTER] = { key_register, sizeof(struct cmd_register), false },
	[CMD_DEREGISTER] = { key_deregister, sizeof(struct cmd_object), false },
	[CMD_NEW_GID] = { gid_new, sizeof(struct cmd_new_gid), false },
	[CMD_CHANGE_GID] = { gid_change, sizeof(struct cmd_change_gid), false },
	[CMD_FREE_GID] = { gid_free, sizeof(struct cmd_object), false },
	[CMD_NEW_RAW_QP1] = { qp_new, offsetof(struct cmd_new_qp, reads_in_address), false },
	[CMD_NEW_AH] = { ah_new, sizeof(struct cmd_new_ah), false },
	[CMD_FREE_AH] = { ah_free, sizeof(struct cmd_object), false },
	[CMD_START] = { function_start, sizeof(struct cmd_start), true },
	[CMD_STOP] = { function_stop, sizeof(struct cmd_head), false },
	[CMD_SHOW_LIMITS] = { function_show_limits, sizeof(struct cmd_head), true },
	[CMD_SHARE] = { function_share, sizeof(struct cmd_share), false },
	[CMD_SHOW_CONTEXT] = { context_show, sizeof(struct cmd_show_context), false },
	[CMD_SHOW_VERSION] = { function_show_version, sizeof(struct cmd_head), true },
	[CMD_CHANGE_CC] = { congestion_change, sizeof(struct cmd_change_cc), false },
	[CMD_SHOW_CC] = { congestion_show, sizeof(struct cmd_head), false },
	[CMD_SHOW_ERRORS] = { stats_show_errors, sizeof(struct cmd_head), false },
	[CMD_LAG] = { lag_command, sizeof(struct cmd_lag), false },
	[CMD_SHOW_TRAFFIC] = { stats_show_traffic, sizeof(struct cmd_object), false },
	[CMD_MIRROR] = { sniffer_switch, sizeof(struct cmd_mirror), false },
};

void cmdq_post(struct cmd_reply reply)
{
	struct ring_entry entry;

	reply.type = reply.type ?: ENTRY_ROCE;
	memcpy(&entry, &reply, sizeof(entry));
	if (channel.open)
		ring_post(channel.reply_ring, entry);
}

/* Older drivers know shorter reports; firmware writes as much as there is room for. */
int cmdq_report(const struct cmd_head *head, void *report, size_t size)
{
	size_t room = head->report_units * CMD_UNIT;

	if (!expect(room, "command %#x has no room for its report", head->op))
		return CMD_INVALID;
	garble_answer(head->op == CMD_SHOW_LIMITS ? LIE_LIMITS : LIE_REPLIES, report, size);
	memcpy(report, head, sizeof(u64));
	return dma_write(head->report_address, report, min(size, room), "report") ? CMD_OK :
										    CMD_INVALID;
}

static bool is_in_parts(const struct command *command)
{
	return get_le(command->bytes, 2) == CMD_IN_PARTS;
}

static const struct cmd_head *head_of(const struct command *command)
{
	return &command->head + is_in_parts(command);
}

static void execute(const struct command *command, bool fail)
{
	bool in_parts = is_in_parts(command);
	const struct cmd_head *head = head_of(command);
	struct cmd_reply reply = { .status = CMD_FAILED, .cookie = head->cookie, .op = head->op };

	record_command(command->bytes, command->size, in_parts * CMD_UNIT);
	if (!expect(handlers[head->op].run, "unknown command %#x", head->op))
		reply.status = CMD_UNKNOWN;
	else if (!expect(command->size - in_parts * CMD_UNIT >= handlers[head->op].min_size,
			 "command %#x is too short", head->op))
		reply.status = CMD_INVALID;
	else if (!function_started() && !handlers[head->op].before_start)
		expect(function_struck() || command_was_overtaken(), "command %#x before the start",
		       head->op);
	else if (!fail)
		reply.status = handlers[head->op].run(head, &reply);
	debug("command %#x: status %u, id %#x", head->op, reply.status, reply.id);
	garble_answer(LIE_REPLIES, &reply.id, sizeof(reply.id));
	reply.status = garble_status(reply.status);
	garble_answered = reply.cookie;
	cmdq_post(reply);
}

static void serve(const void *copy, enum fault fault)
{
	const struct command *command = copy;

	channel.waiting -= command->size / CMD_UNIT;
	if (fault != FAULT_DROP)
		execute(command, fault == FAULT_FAIL);
}

static struct obj_ref subject(const void *copy)
{
	return subject_of(head_of(copy));
}

void cmdq_init(void)
{
	static const struct firmware_ops ops = { .subject = subject, .serve = serve };

	firmware_init(&ops);
}

static void submit(const struct command *command)
{
	channel.waiting += command->size / CMD_UNIT;
	expect(channel.waiting <= channel.ring.size, "the command ring of %u units overruns",
	       channel.ring.size);
	firmware_submit(command, sizeof(*command));
}

static bool fetch(struct command *command)
{
	struct queue *ring = &channel.ring;
	unsigned int units;

	queue_read(ring, ring->consumed, command->bytes, 1);
	units = is_in_parts(command) ? command->bytes[CMD_PARTS_UNITS] : command->head.units;
	if (!expect(units && units <= min(ring->produced - ring->consumed, CMD_MAX / CMD_UNIT),
		    "command %#x has %u units; the producer index allows %llu", command->head.op,
		    units, ring->produced - ring->consumed)) {
		ring->consumed = ring->produced;
		return false;
	}
	queue_read(ring, ring->consumed, command->bytes, units);
	ring->consumed += units;
	command->size = units * CMD_UNIT;
	return true;
}

static void open_channel(const struct cmd_mailbox *mailbox)
{
	u32 units = FIELD_GET(MAILBOX_UNITS, mailbox->shape);

	if (channel.open && !firmware_abandon()) {
		expect(function_struck(), "a second first command");
		function_expect_empty("at a second first command");
	}
	cmdq_close();
	channel.ring = (struct queue){
		.table = table_of(mailbox->root, FIELD_GET(MAILBOX_LEVELS, mailbox->shape), 0),
		.size = units,
		.stride = CMD_UNIT,
	};
	channel.reply_ring = mailbox->reply_ring;
	channel.open = expect(is_power_of_2(units), "a command ring of %u units", units) &&
		       table_check(&channel.ring.table, units * CMD_UNIT, false, "command ring") &&
		       ring_for_roce(mailbox->reply_ring, "the command ring");
}

void cmdq_run(const struct cmd_mailbox *mailbox)
{
	struct queue *ring = &channel.ring;

	if (eth_firmware_is_down())
		return;
	record_mailbox(mailbox);
	if (mailbox->producer & MAILBOX_FIRST)
		open_channel(mailbox);
	if (!expect(channel.open, "a command with no command ring"))
		return;

	ring->produced += (mailbox->producer - ring->produced) % ring->size;
	while (ring->consumed < ring->produced) {
		struct command command = {};

		if (fetch(&command))
			submit(&command);
	}
}

void cmdq_ring_freed(u32 id)
{
	if (!channel.open || id != channel.reply_ring)
		return;
	if (function_started() && !firmware_abandon()) {
		expect(function_struck(), "the reply ring was freed while RoCE was running");
		function_expect_empty("when the reply ring is freed");
	}
	cmdq_close();
}

void cmdq_close(void)
{
	/* A driver that could not stop RoCE could not end the aggregation either. */
	if (function_started())
		lag_forget_command();
	firmware_discard();
	channel.waiting = 0;
	channel.open = false;
	function_clear();
}
