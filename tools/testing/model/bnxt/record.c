// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Commands in the trace: which of their bits differ from run to run, or are a choice. */
#include <stdio.h>

#include "bnxt.h"
#include "trace.h"

enum lift { END, VALUE, ADDRESS, COOKIE, ID };

struct field {
	enum lift lift;
	const char *name;
	size_t offset;
	u64 mask;
	const struct obj_kind *kind;
};

struct message {
	unsigned int op;
	const char *stream;
	const char *name;
	struct field fields[18];
};

#define BITS(bytes)		GENMASK(8 * (bytes) - 1, 0)
#define WHOLE(type, member)	BITS(sizeof_field(struct type, member))
#define PART(lift, type, member, name, mask, kind) \
	{ lift, name, offsetof(struct type, member), mask, kind }
#define LIFT(lift, type, member) PART(lift, type, member, #member, WHOLE(type, member), NULL)
#define NAMES(kind, type, member) PART(ID, type, member, #member, WHOLE(type, member), &(kind))
#define LEVELS(type, member, mask) PART(VALUE, type, member, #member "_levels", mask, NULL)
#define TRANSPORT(member) \
	PART(VALUE, cmd_change_qp, transport.member, #member, \
	     WHOLE(cmd_change_qp, transport.member), NULL)

/* The model itself checks what a cookie that stands for an id refers to. */
static const struct message commands[] = {
	{ CMD_NEW_QP, "cmd", "new_qp",
	  { LIFT(COOKIE, cmd_new_qp, handle), LEVELS(cmd_new_qp, sq_shape, SHAPE_LEVELS),
	    LEVELS(cmd_new_qp, rq_shape, SHAPE_LEVELS), LIFT(ADDRESS, cmd_new_qp, page),
	    LIFT(VALUE, cmd_new_qp, sq_size), LIFT(VALUE, cmd_new_qp, rq_size),
	    LIFT(VALUE, cmd_new_qp, sq_sges), LIFT(VALUE, cmd_new_qp, rq_sges),
	    LIFT(COOKIE, cmd_new_qp, send_cq), LIFT(COOKIE, cmd_new_qp, recv_cq),
	    LIFT(ADDRESS, cmd_new_qp, srq), LIFT(COOKIE, cmd_new_qp, pd),
	    LIFT(ADDRESS, cmd_new_qp, sq_root), LIFT(ADDRESS, cmd_new_qp, rq_root),
	    LIFT(ADDRESS, cmd_new_qp, reads_in_address),
	    LIFT(ADDRESS, cmd_new_qp, reads_out_address) } },
	{ CMD_FREE_QP, "cmd", "free_qp", { NAMES(qps, cmd_object, id) } },
	{ CMD_CHANGE_QP, "cmd", "change_qp",
	  { NAMES(qps, cmd_change_qp, id), LIFT(VALUE, cmd_change_qp, mask),
	    PART(ADDRESS, cmd_change_qp, route.gid, "gid", GENMASK(15, 0), NULL),
	    PART(ADDRESS, cmd_change_qp, transport.peer, "peer", GENMASK(31, 0), NULL),
	    TRANSPORT(sq_size), TRANSPORT(rq_size), TRANSPORT(sq_sges), TRANSPORT(rq_sges),
	    TRANSPORT(inline_bytes) } },
	{ CMD_SHOW_QP, "async", "show_qp", { LIFT(COOKIE, cmd_object, id) } },
	{ CMD_NEW_SRQ, "cmd", "new_srq",
	  { LIFT(COOKIE, cmd_new_srq, handle), LEVELS(cmd_new_srq, shape, SHORT_SHAPE_LEVELS),
	    LIFT(COOKIE, cmd_new_srq, notify_ring), LIFT(VALUE, cmd_new_srq, entries),
	    LIFT(ADDRESS, cmd_new_srq, page), LIFT(COOKIE, cmd_new_srq, pd),
	    LIFT(ADDRESS, cmd_new_srq, root) } },
	{ CMD_FREE_SRQ, "cmd", "free_srq", { NAMES(srqs, cmd_object, id) } },
	{ CMD_SHOW_SRQ, "async", "show_srq", { LIFT(COOKIE, cmd_object, id) } },
	{ CMD_NEW_CQ, "cmd", "new_cq",
	  { LIFT(COOKIE, cmd_new_cq, handle), LEVELS(cmd_new_cq, shape, SHORT_SHAPE_LEVELS),
	    PART(COOKIE, cmd_new_cq, notify_ring, "notify_ring", GENMASK(11, 0), NULL),
	    LIFT(ADDRESS, cmd_new_cq, page), LIFT(VALUE, cmd_new_cq, entries),
	    LIFT(ADDRESS, cmd_new_cq, root) } },
	{ CMD_FREE_CQ, "cmd", "free_cq", { NAMES(cqs, cmd_object, id) } },
	{ CMD_RESIZE_CQ, "cmd", "resize_cq",
	  { NAMES(cqs, cmd_resize_cq, id), LIFT(ADDRESS, cmd_resize_cq, root) } },
	{ CMD_NEW_KEY, "cmd", "new_key",
	  { LIFT(COOKIE, cmd_new_key, handle), LIFT(COOKIE, cmd_new_key, pd),
	    LIFT(VALUE, cmd_new_key, kind) } },
	{ CMD_FREE_KEY, "cmd", "free_key",
	  { LIFT(COOKIE, cmd_free_key, key), LIFT(VALUE, cmd_free_key, kind) } },
	{ CMD_REGISTER, "cmd", "register",
	  { LEVELS(cmd_register, shape, REGISTER_LEVELS),
	    PART(VALUE, cmd_register, shape, "page_shift", REGISTER_PAGE_SHIFT, NULL),
	    LIFT(COOKIE, cmd_register, key_or_pd), LIFT(ADDRESS, cmd_register, root),
	    LIFT(ADDRESS, cmd_register, iova) } },
	{ CMD_DEREGISTER, "cmd", "deregister", { LIFT(COOKIE, cmd_object, id) } },
	{ CMD_NEW_GID, "setup", "new_gid",
	  { PART(VALUE, cmd_new_gid, stats, "stats", GENMASK(14, 0), NULL) } },
	{ CMD_CHANGE_GID, "setup", "change_gid", { LIFT(COOKIE, cmd_change_gid, id) } },
	{ CMD_FREE_GID, "setup", "free_gid",
	  { PART(COOKIE, cmd_object, id, "id", GENMASK(15, 0), NULL) } },
	{ CMD_NEW_AH, "cmd", "new_ah",
	  { LIFT(COOKIE, cmd_new_ah, gid), LIFT(COOKIE, cmd_new_ah, pd) } },
	{ CMD_FREE_AH, "cmd", "free_ah", { NAMES(ahs, cmd_object, id) } },
	{ CMD_START, "setup", "start", { LIFT(COOKIE, cmd_start, stats) } },
	{ CMD_STOP, "setup", "stop", {} },
	{ CMD_SHARE, "setup", "share", {} },
	{ CMD_SHOW_CONTEXT, "async", "show_context", { LIFT(COOKIE, cmd_show_context, id) } },
	{ CMD_SHOW_LIMITS, "async", "show_limits", {} },
	{ CMD_SHOW_VERSION, "async", "show_version", {} },
	{ CMD_CHANGE_CC, "setup", "change_cc", {} },
	{ CMD_SHOW_CC, "async", "show_cc", {} },
	{ CMD_SHOW_ERRORS, "async", "show_errors", {} },
	{ CMD_SHOW_TRAFFIC, "async", "show_traffic", {} },
	{ CMD_MIRROR, "cmd", "mirror", {} },
	{}
};

/* What the RoCE driver asks of HWRM. */
static const struct message requests[] = {
	{ HWRM_VERSION, "async", "hwrm_version", {} },
	{ HWRM_CAPABILITIES, "async", "hwrm_capabilities", {} },
	{ HWRM_CONFIGURATION, "async", "hwrm_configuration", {} },
	{ HWRM_PACING, "async", "hwrm_pacing", {} },
	{ HWRM_DRIVER_ARRIVES, "async", "hwrm_driver_arrives", {} },
	{ HWRM_NEW_RING, "setup", "hwrm_new_ring",
	  { LIFT(ADDRESS, hwrm_new_ring, root), LIFT(VALUE, hwrm_new_ring, entries) } },
	{ HWRM_FREE_RING, "setup", "hwrm_free_ring", { LIFT(COOKIE, hwrm_free_ring, id) } },
	{ HWRM_NEW_STATS, "setup", "hwrm_new_stats", { LIFT(ADDRESS, hwrm_new_stats, address) } },
	{ HWRM_FREE_STATS, "setup", "hwrm_free_stats", {} },
	{}
};

/* Of the requests about VNICs, those about the mirror's. */
static const struct message mirror_requests[] = {
	{ HWRM_NEW_VNIC, "cmd", "hwrm_new_vnic", {} },
	{ HWRM_CONFIGURE_VNIC, "cmd", "hwrm_configure_vnic",
	  { NAMES(qps, hwrm_configure_vnic, qp) } },
	{ HWRM_FREE_VNIC, "cmd", "hwrm_free_vnic", {} },
	{}
};

/* Only an adapter with two ports is sent these, and only by a driver that aggregates them. */
static const struct message lag_commands[] = {
	{ CMD_LAG, "state", "lag_command",
	  { PART(ADDRESS, cmd_lag, stats[1], "stats", GENMASK(15, 0), NULL) } },
	{ CMD_SHOW_TRAFFIC, "async", "lag_show_traffic", {} },
	{}
};

static const struct message lag_requests[] = {
	{ HWRM_NEW_LAG, "setup", "lag_new_group", {} },
	{ HWRM_CHANGE_LAG, "state", "lag_change_group", {} },
	{ HWRM_FREE_LAG, "setup", "lag_free_group", {} },
	{ HWRM_SHOW_LAG, "async", "lag_show_group", {} },
	{ HWRM_NEW_STATS, "setup", "lag_new_stats", { LIFT(ADDRESS, hwrm_new_stats, address) } },
	{ HWRM_FREE_STATS, "setup", "lag_free_stats",
	  { { COOKIE, "id", sizeof(struct hwrm_request), GENMASK(31, 0), NULL } } },
	{}
};

/* Commands that a workload cannot draw from a driver on this function. */
static bool is_foreign(const struct message *m)
{
	switch (m->op) {
	case CMD_DEREGISTER:
		return true;
	case CMD_SHOW_CONTEXT:
		return chip->generation == P4;
	case CMD_CHANGE_GID:	/* Only P4 is compared on a kernel whose driver sends it. */
		return chip->generation != P4;
	case CMD_MIRROR:
		return !settings.mirror;
	case CMD_SHARE:
		return settings.vf;
	case CMD_CHANGE_CC:
	case CMD_SHOW_CC:
	case CMD_SHOW_TRAFFIC:
		return chip->generation == P4 || settings.vf;
	default:
		return false;
	}
}

void record_init(void)
{
	for (const struct message *m = commands; m->name; m++)
		if (!is_foreign(m))
			trace_opcode(m->stream, m->name);
	for (const struct message *m = requests; m->name; m++)
		if (m->op != HWRM_PACING || fifo_is_offered())
			trace_opcode(m->stream, m->name);
	for (const struct message *m = mirror_requests; m->name && settings.mirror; m++)
		trace_opcode(m->stream, m->name);
	record_data_init();
}

static bool record(const struct message *m, unsigned int op, const void *bytes, size_t size)
{
	while (m->name && m->op != op)
		m++;
	if (!m->name)
		return false;

	trace_begin(m->stream, m->name, bytes, size);
	for (const struct field *f = m->fields; f->lift != END; f++) {
		if (f->lift == VALUE)
			trace_value(f->name, f->offset, f->mask);
		else if (f->lift == ADDRESS)
			trace_address(f->name, f->offset, f->mask);
		else if (f->lift == COOKIE)
			trace_cookie(f->name, f->offset, f->mask);
		else
			trace_id(f->name, f->offset, f->mask, f->kind);
	}
	return true;
}

static const struct message *commands_for(const struct cmd_head *head)
{
	if (head->op == CMD_LAG || (head->op == CMD_SHOW_TRAFFIC && stats_asks_about_sibling(head)))
		return lag_commands;
	return commands;
}

void record_command(const void *bytes, size_t size, size_t head_offset)
{
	const struct cmd_head *head = bytes + head_offset;
	unsigned int op = head->op == CMD_NEW_RAW_QP1 ? CMD_NEW_QP : head->op;

	if (!record(commands_for(head), op, bytes, size)) {
		expect(!tracing(), "command %#x has no form in the trace", head->op);
		return;
	}
	for (int i = 0; head->op == CMD_START && i < CTX_TABLES; i++) {
		trace_value("levels", offsetof(struct cmd_start, shape[i]), SHAPE_LEVELS);
		trace_address("root", offsetof(struct cmd_start, root[i]), ~0ULL);
	}
	/* The top bit of the cookie says that the sender polls; firmware only echoes it. */
	trace_cookie("cookie", head_offset + offsetof(struct cmd_head, cookie), GENMASK(15, 0));
	trace_address("report", head_offset + offsetof(struct cmd_head, report_address), ~0ULL);
	trace_end();
}

static const struct message *requests_for(const struct hwrm_request *req)
{
	if ((req->op >= HWRM_NEW_LAG && req->op <= HWRM_SHOW_LAG) ||
	    stats_port_of(req) == RDMA_SIBLINGS_PORT)
		return lag_requests;
	return sniffer_owns(req) ? mirror_requests : requests;
}

/* What comes while Ethernet's interface is not open is bnxt_en's own, but for aggregation. */
void record_hwrm(const struct hwrm_request *req, size_t size)
{
	const struct message *messages = requests_for(req);

	if ((!filter_exists() && messages != lag_requests) || !record(messages, req->op, req, size))
		return;
	trace_cookie("sequence", offsetof(struct hwrm_request, sequence), GENMASK(15, 0));
	trace_address("answer", offsetof(struct hwrm_request, answer_address), ~0ULL);
	trace_end();
}

void record_register(u64 offset, u32 value)
{
	char name[32];

	snprintf(name, sizeof(name), "register_%llx", offset);
	trace_begin("async", name, &value, sizeof(value));
	trace_end();
}

/* The ring's place and size are a choice, and its producer index is lifted. */
void record_mailbox(const struct cmd_mailbox *mailbox)
{
	trace_begin("async", "mailbox", mailbox, sizeof(*mailbox));
	trace_address("root", offsetof(struct cmd_mailbox, root), ~0ULL);
	trace_value("units", offsetof(struct cmd_mailbox, shape), MAILBOX_UNITS);
	trace_cookie("reply_ring", offsetof(struct cmd_mailbox, reply_ring), GENMASK(15, 0));
	trace_cookie("producer", offsetof(struct cmd_mailbox, producer), GENMASK(15, 0));
	trace_end();
}

/* The marks on a table's entries, for each kind of table. */
void record_table_entry(const char *what, u64 entry)
{
	trace_begin("async", "table_entry", &entry, sizeof(entry));
	trace_address("page", 0, GENMASK(63, PAGE_SHIFT));
	trace_note("of", "%.*s", (int)strcspn(what, " "), what);
	trace_end();
}
