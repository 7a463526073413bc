// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The commands that make, move and destroy queue pairs. */
#include "erdma.h"

#define MAX_LOG_SQ_SLOTS	15
#define KERNEL_PAGE_SHIFT	20
#define CONGESTION_METHODS	5
/* iWARP peers swap cookies in MPA; here a cookie is a disguised QP number. */
#define COOKIE_DISGUISE		0x5a300000

enum { TYPE_CONNECTED, TYPE_DATAGRAM };
enum { IWARP_RTS = 2, IWARP_CLOSING, IWARP_TERMINATE, IWARP_ERROR };
enum { ROCE_RESET, ROCE_INIT, ROCE_RTR, ROCE_RTS, ROCE_SQD, ROCE_SQE, ROCE_ERROR };

static bool uses(const void *object, struct obj_ref other)
{
	const struct erdma_qp *qp = object;

	if (other.kind == &erdma_cqs)
		return other.id == qp->sq.cq->cqn || other.id == qp->rq.cq->cqn;
	if (other.kind == &erdma_contexts)
		return other.id == qp->context;
	return erdma_gid_is_source(other, &qp->rdma.path);
}

struct obj_kind erdma_qps = { .name = "qp", .uses = uses };
u64 *erdma_closings, *erdma_reserved_port, *erdma_last_congestion;

struct rdma_qp *erdma_find_qp(u32 qpn)
{
	return obj_find(&erdma_qps, qpn);
}

enum {
	WQ_LOG_DEPTH, WQ_CQ, WQ_PAGE_SIZE, WQ_INDIRECT, WQ_PAGES, WQ_OFFSET, WQ_RECORD,
	WQ_DOORBELL_PAGE, WQ_PAGE0, WQ_FIELDS = WQ_PAGE0 + ERDMA_INLINE_PAGES,
};

enum { QP_ID, QP_PD, QP_OWN_PAGES, QP_TYPE, QP_SQ, QP_RQ = QP_SQ + WQ_FIELDS };

static struct obj_ref named_qp(const u64 *arg)
{
	return (struct obj_ref){ &erdma_qps, arg[QP_ID] };
}

/* The two queues' fields alternate: @n is 0 for the send queue and 1 for the other. */
#define QUEUE_FIELDS(first, q, n)					\
	[first] = F_VALUE(q "_log_depth", 8 + 4 * (n), 31, 20),		\
	F_ID(q "_cq", 16 + 4 * (n), 23, 0, erdma_cqs),			\
	F_VALUE(q "_page_size", 16 + 4 * (n), 31, 28),			\
	F_VALUE(q "_indirect", 40 + 4 * (n), 0, 0),			\
	F_VALUE(q "_pages", 40 + 4 * (n), 11, 1),			\
	F_VALUE(q "_offset", 40 + 4 * (n), 31, 12),			\
	F_ADDRESS(q "_record", 48 + 8 * (n)),				\
	F_VALUE(q "_doorbell_page", 114 - 2 * (n), 15, 0),		\
	F_ADDRESS(q "_page0", 24 + 8 * (n)),				\
	F_ADDRESS(q "_page1", 64 + 24 * (n)),				\
	F_ADDRESS(q "_page2", 72 + 24 * (n)),				\
	F_ADDRESS(q "_page3", 80 + 24 * (n))

static const struct erdma_field create_fields[] = {
	[QP_ID] = F_ID("qp", 8, 19, 0, erdma_qps),
	[QP_PD] = F_ID("pd", 12, 19, 0, erdma_pds),
	[QP_OWN_PAGES] = F_VALUE("own_pages", 16, 25, 25),
	[QP_TYPE] = F_BITS("type", 116, 3, 0),
	QUEUE_FIELDS(QP_SQ, "sq", 0),
	QUEUE_FIELDS(QP_RQ, "rq", 1),
	F_END
};

static bool read_queue(struct erdma_work_queue *wq, const u64 *arg, u64 max_log_depth,
		       const char *what)
{
	wq->buffer = (struct erdma_buffer){
		.indirect = arg[WQ_INDIRECT],
		.page_count = arg[WQ_PAGES],
		.page_shift = ERDMA_PAGE_SHIFT + arg[WQ_PAGE_SIZE],
		.offset = arg[WQ_OFFSET] << ERDMA_PAGE_SHIFT,
		.depth = BIT(arg[WQ_LOG_DEPTH] % 32),
	};
	memcpy(wq->buffer.pages, &arg[WQ_PAGE0], sizeof(wq->buffer.pages));
	wq->cq = obj_use(&erdma_cqs, arg[WQ_CQ], what);
	return wq->cq &&
	       expect(arg[WQ_LOG_DEPTH] <= max_log_depth, "%s of 2^%llu slots", what,
		      arg[WQ_LOG_DEPTH]) &&
	       erdma_buffer_valid(&wq->buffer, false, what) &&
	       erdma_record_init(&wq->record, arg[WQ_RECORD], what);
}

static bool read_context(struct erdma_qp *qp, const struct erdma_call *call)
{
	const u64 *page = &call->arg[WQ_DOORBELL_PAGE];
	u32 other;

	if (!call->arg[QP_OWN_PAGES])
		return true;
	return erdma_context_quoted(page[QP_SQ], DOORBELL_SQ, &qp->context, call->name) &&
	       erdma_context_quoted(page[QP_RQ], DOORBELL_RQ, &other, call->name) &&
	       expect(other == qp->context, "%s mixes the pages of two contexts", call->name);
}

static bool type_suits(u32 qpn, u64 type)
{
	if (!erdma_is_roce())
		return type == TYPE_CONNECTED;
	return type == TYPE_DATAGRAM || (type == TYPE_CONNECTED && qpn != ERDMA_GSI_QPN);
}

static bool create_qp(struct erdma_call *call)
{
	const u64 *arg = call->arg;
	bool datagram = arg[QP_TYPE] == TYPE_DATAGRAM;
	u32 qpn = arg[QP_ID];
	struct erdma_qp *qp, new = {
		.rdma = {
			.type = erdma_is_roce() ? RDMA_QP_RC : RDMA_QP_IWARP,
			.qpn = qpn,
			.pd = arg[QP_PD],
			/* No command limits a QP's rights or its patience. */
			.access = ~0,
			.rnr_retry = 7,
		},
	};

	if (!expect(qpn && qpn < erdma_max_qps(), "%s: qp %u is out of range", call->name, qpn) ||
	    !expect(type_suits(qpn, arg[QP_TYPE]), "%s: qp %u cannot have type %llu", call->name,
		    qpn, arg[QP_TYPE]) ||
	    !read_queue(&new.sq, &arg[QP_SQ], MAX_LOG_SQ_SLOTS, "a send queue") ||
	    !read_queue(&new.rq, &arg[QP_RQ], erdma_caps.log_recv_wr, "a receive queue") ||
	    !read_context(&new, call))
		return false;

	qp = obj_new(&erdma_qps, qpn, sizeof(*qp));
	if (!qp)
		return false;
	*qp = new;
	if (datagram)
		qp->rdma.type = RDMA_QP_UD;
	qp->in_kernel = !arg[QP_OWN_PAGES] && qp->sq.buffer.page_shift == KERNEL_PAGE_SHIFT;
	qp->sq.cq->users++;
	qp->rq.cq->users++;
	call->reply[0] = qpn ^ COOKIE_DISGUISE;
	return true;
}

void erdma_qp_release(void *object)
{
	struct erdma_qp *qp = object;

	rdma_stop(&qp->rdma, false);
	erdma_record_abandon(&qp->sq.record);
	erdma_record_abandon(&qp->rq.record);
	qp->sq.cq->users--;
	qp->rq.cq->users--;
}

static const struct erdma_field qpn_fields[] = { F_ID("qp", 8, 31, 0, erdma_qps), F_END };

static bool destroy_qp(struct erdma_call *call)
{
	struct erdma_qp *qp = obj_use(&erdma_qps, call->arg[QP_ID], call->name);

	if (!qp)
		return false;
	erdma_buffer_valid(&qp->sq.buffer, false, "a send queue that is not yet destroyed");
	erdma_buffer_valid(&qp->rq.buffer, false, "a receive queue that is not yet destroyed");
	erdma_record_settle(&qp->sq.record);
	erdma_record_settle(&qp->rq.record);
	erdma_qp_release(qp);
	obj_free(qp);
	return true;
}

static void enter_stopped_state(struct erdma_qp *qp, u8 state)
{
	if (qp->state != state)
		erdma_qp_stop(qp);
	qp->state = state;
}

enum {
	TCP_CONGESTION = 1, TCP_STATE, TCP_PORT, TCP_PEER_PORT, TCP_SEND_NEXT, TCP_RECEIVE_NEXT,
	TCP_COOKIE, TCP_PEER, TCP_SELF,
};

#define COOKIE_QPN	GENMASK(19, 0)
#define COOKIE_IPV6	BIT(31)
#define IPV6_PEER	48
#define IPV6_SELF	64

/* The transport checks the ports and sequence numbers against the peer's. */
#define STREAM_FIELDS								\
	[QP_ID] = F_ID("qp", 8, 19, 0, erdma_qps),				\
	[TCP_CONGESTION] = F_VALUE("congestion", 8, 23, 20),			\
	[TCP_STATE] = F_VALUE("state", 8, 31, 24),				\
	[TCP_PORT] = { "port", 24, 15, 0, AS_ADDRESS, NULL },			\
	[TCP_PEER_PORT] = { "peer_port", 26, 15, 0, AS_ADDRESS, NULL },		\
	[TCP_SEND_NEXT] = { "send_next", 28, 31, 0, AS_ADDRESS, NULL },		\
	[TCP_RECEIVE_NEXT] = { "receive_next", 32, 31, 0, AS_ADDRESS, NULL }

static const struct erdma_field iwarp_fields[] = {
	STREAM_FIELDS,
	[TCP_COOKIE] = { "peer", 12, 31, 0, AS_ADDRESS, NULL },
	[TCP_PEER] = F_VALUE("peer_address", 16, 31, 0),
	[TCP_SELF] = F_VALUE("address", 20, 31, 0),
	F_END
};

/* From the vendor's own driver; that of Linux has no such form. */
static const struct erdma_field iwarp6_fields[] = {
	STREAM_FIELDS,
	[TCP_COOKIE] = { "peer", 12, 19, 0, AS_ADDRESS, NULL },
	F_VALUE("ipv6", 12, 31, 31),
	F_VALUE("flow_label", 44, 31, 0),
	F_ADDRESS("peer_address6", IPV6_PEER),
	F_ADDRESS("peer_address6", IPV6_PEER + 8),
	F_ADDRESS("address6", IPV6_SELF),
	F_ADDRESS("address6", IPV6_SELF + 8),
	F_END
};

static void map_ipv4(u8 *gid, u32 address)
{
	memset(gid + 10, 0xff, 2);
	memcpy(gid + 12, &address, sizeof(address));
}

static bool is_ipv6(const u8 *bytes)
{
	return erdma_caps.ipv6 && get_le(bytes + 12, sizeof(u32)) & COOKIE_IPV6;
}

/*
 * In its compat_mode, Alibaba's driver gives the peer's QP number in the place of a
 * cookie, and makes the stream up. One side has the lower bits of its QP number as its
 * port: that with the higher address, as the command holds it, or else with the lower QP
 * number. Each side starts at four times its port, again as the command holds it.
 */
static bool check_made_up_stream(struct rdma_qp *qp, const u64 *arg)
{
	bool ours = arg[TCP_SELF] == arg[TCP_PEER] ? qp->qpn < qp->dest_qpn :
						     arg[TCP_SELF] > arg[TCP_PEER];
	u32 qpn = ours ? qp->qpn : qp->dest_qpn;
	u16 named = be16toh(arg[ours ? TCP_PORT : TCP_PEER_PORT]);
	u16 reserved = be16toh(arg[ours ? TCP_PEER_PORT : TCP_PORT]);

	*erdma_reserved_port = reserved - (qpn >> 16);
	qp->sinks_are_remote = true;
	return expect(named == (u16)qpn, "the stream of qp %u has port %u, not %u", qp->qpn, named,
		      (u16)qpn) &&
	       expect(arg[TCP_SEND_NEXT] == 4 * arg[TCP_PORT] &&
		      arg[TCP_RECEIVE_NEXT] == 4 * arg[TCP_PEER_PORT],
		      "the sequence numbers of qp %u do not follow from its ports", qp->qpn);
}

/* A peer can send any cookie, so a small one alone does not show that TCP had no part. */
static bool is_made_up(const u64 *arg)
{
	if (arg[TCP_COOKIE] & ~COOKIE_QPN)
		return false;
	return arg[TCP_SEND_NEXT] == 4 * arg[TCP_PORT] ||
	       arg[TCP_RECEIVE_NEXT] == 4 * arg[TCP_PEER_PORT];
}

static bool read_stream_ends(struct rdma_qp *qp, const struct erdma_call *call)
{
	struct rdma_path *path = &qp->path;
	const u64 *arg = call->arg;

	if (!is_ipv6(call->bytes)) {
		bool made_up = is_made_up(arg);

		map_ipv4(path->sgid, arg[TCP_SELF]);
		map_ipv4(path->dgid, arg[TCP_PEER]);
		qp->dest_qpn = arg[TCP_COOKIE] ^ (made_up ? 0 : COOKIE_DISGUISE);
		return expect(arg[TCP_SELF] && arg[TCP_PEER], "a stream has no IPv4 addresses") &&
		       (!made_up || check_made_up_stream(qp, arg));
	}
	memcpy(path->sgid, call->bytes + IPV6_SELF, sizeof(path->sgid));
	memcpy(path->dgid, call->bytes + IPV6_PEER, sizeof(path->dgid));
	qp->dest_qpn = (arg[TCP_COOKIE] ^ COOKIE_DISGUISE) & COOKIE_QPN;
	return expect(!all_zero(path->sgid, 12) && !all_zero(path->dgid, 12) &&
		      !rdma_gid_is_ipv4(path->sgid) && !rdma_gid_is_ipv4(path->dgid),
		      "a stream has no IPv6 addresses");
}

static bool modify_iwarp(struct erdma_call *call)
{
	const u64 *arg = call->arg;
	struct erdma_qp *qp = obj_use(&erdma_qps, arg[QP_ID], call->name);
	u8 state = arg[TCP_STATE];

	if (!qp || !expect(state >= IWARP_RTS && state <= IWARP_ERROR &&
			   arg[TCP_CONGESTION] < CONGESTION_METHODS,
			   "%s to state %u with congestion control %llu", call->name, state,
			   arg[TCP_CONGESTION]))
		return false;
	if (state == IWARP_CLOSING)
		++*erdma_closings;
	if (state != IWARP_RTS) {
		enter_stopped_state(qp, state);
		return true;
	}
	if (!expect(qp->state != IWARP_RTS, "qp %u is given a second stream", qp->rdma.qpn) ||
	    !read_stream_ends(&qp->rdma, call))
		return false;

	*erdma_last_congestion = arg[TCP_CONGESTION];
	qp->rdma.path.sport = be16toh(arg[TCP_PORT]);
	qp->rdma.path.dport = be16toh(arg[TCP_PEER_PORT]);
	qp->rdma.sq_psn = arg[TCP_SEND_NEXT];
	qp->rdma.rq_psn = arg[TCP_RECEIVE_NEXT];
	qp->rdma.can_send = true;
	qp->rdma.can_receive = true;
	qp->state = state;
	qp->stopped = false;
	rdma_kick(&qp->rdma);
	return true;
}

/* One command has a longer form, which a bit within it selects. */
const struct erdma_command *erdma_form_of(const struct erdma_command *command, const u8 *bytes)
{
	static const struct erdma_command ipv6 = {
		"MODIFY_QP", MODULE_RDMA, 3, 80, IWARP_ONLY, iwarp6_fields, modify_iwarp, named_qp
	};

	return command->run == modify_iwarp && is_ipv6(bytes) ? &ipv6 : command;
}

enum { MOD_STATE = 1, MOD_PEER, MOD_GIVEN, MOD_QKEY, MOD_RQ_PSN, MOD_SQ_PSN, MOD_PATH };

#define GIVEN_STATE	BIT(0)
#define GIVEN_QKEY	BIT(1)
#define GIVEN_PATH	BIT(2)
#define GIVEN_SQ_PSN	BIT(3)
#define GIVEN_RQ_PSN	BIT(4)
#define GIVEN_PEER	BIT(5)

static const struct erdma_field roce_fields[] = {
	[QP_ID] = F_ID("qp", 8, 19, 0, erdma_qps),
	[MOD_STATE] = F_VALUE("state", 8, 31, 24),
	[MOD_PEER] = F_ID("peer", 12, 19, 0, erdma_qps),
	[MOD_GIVEN] = F_VALUE("given", 16, 5, 0),
	[MOD_QKEY] = F_BITS("qkey", 20, 31, 0),
	[MOD_RQ_PSN] = F_VALUE("rq_psn", 24, 31, 0),
	[MOD_SQ_PSN] = F_VALUE("sq_psn", 28, 31, 0),
	ERDMA_AV_FIELDS(MOD_PATH, 32),
	F_END
};

static bool transition_valid(const struct erdma_qp *qp, u8 to, u64 given)
{
	static const u8 sources[] = {
		[ROCE_RESET] = 0xff,
		[ROCE_INIT] = BIT(ROCE_RESET) | BIT(ROCE_INIT),
		[ROCE_RTR] = BIT(ROCE_INIT),
		[ROCE_RTS] = BIT(ROCE_RTR) | BIT(ROCE_RTS) | BIT(ROCE_SQD) | BIT(ROCE_SQE),
		[ROCE_SQD] = BIT(ROCE_RTS) | BIT(ROCE_SQD),
		[ROCE_ERROR] = 0xff,
	};
	u64 needed = GIVEN_STATE;

	if (to == ROCE_RTR && qp->rdma.type == RDMA_QP_RC)
		needed |= GIVEN_PATH | GIVEN_PEER | GIVEN_RQ_PSN;
	if (to == ROCE_RTS && qp->state == ROCE_RTR)
		needed |= GIVEN_SQ_PSN;
	if (to < ARRAY_SIZE(sources) && (sources[to] & BIT(qp->state)) && !(needed & ~given))
		return true;
	expect(obj_struck(&erdma_qps, qp->rdma.qpn),
	       "qp %u goes from state %u to %u with attributes %#llx", qp->rdma.qpn, qp->state, to,
	       given);
	return false;
}

static void rewind_queue(struct erdma_work_queue *wq)
{
	wq->rung = 0;
	wq->fetched = 0;
	wq->reported = 0;
}

static void enter_roce_state(struct erdma_qp *qp, u8 state)
{
	if (state == ROCE_ERROR) {
		enter_stopped_state(qp, state);
		return;
	}
	if (state == ROCE_RESET) {
		rdma_stop(&qp->rdma, false);
		rewind_queue(&qp->sq);
		rewind_queue(&qp->rq);
		qp->stopped = false;
	}
	if (state == ROCE_RTR)
		qp->rdma.mtu = erdma_path_mtu();
	qp->state = state;
	qp->rdma.can_receive = state >= ROCE_RTR;
	qp->rdma.can_send = state == ROCE_RTS;
	rdma_kick(&qp->rdma);
}

static bool modify_roce(struct erdma_call *call)
{
	const u64 *arg = call->arg, given = arg[MOD_GIVEN];
	struct erdma_qp *qp = obj_use(&erdma_qps, arg[QP_ID], call->name);
	u8 state = arg[MOD_STATE];
	struct rdma_path path;

	if (!qp || !transition_valid(qp, state, given))
		return false;
	/* The driver need not know yet that the transport has failed. */
	if (qp->stopped && state != ROCE_RESET && state != ROCE_ERROR)
		return false;
	if (given & GIVEN_PATH) {
		if (!erdma_read_path(&arg[MOD_PATH], &path, call->name))
			return false;
		qp->rdma.path = path;
	}
	if (given & GIVEN_QKEY)
		qp->rdma.qkey = arg[MOD_QKEY];
	if (given & GIVEN_PEER)
		qp->rdma.dest_qpn = arg[MOD_PEER];
	if (given & GIVEN_SQ_PSN)
		qp->rdma.sq_psn = arg[MOD_SQ_PSN] & RDMA_PSN_MASK;
	if (given & GIVEN_RQ_PSN)
		qp->rdma.rq_psn = arg[MOD_RQ_PSN] & RDMA_PSN_MASK;
	enter_roce_state(qp, state);
	return true;
}

static bool query_qp(struct erdma_call *call)
{
	const struct erdma_qp *qp = obj_use(&erdma_qps, call->arg[QP_ID], call->name);

	if (!qp)
		return false;
	call->reply[0] = qp->rdma.sq_psn | FIELD_PREP(GENMASK(47, 24), qp->rdma.rq_psn) |
			 FIELD_PREP(GENMASK(55, 48), qp->stopped ? ROCE_ERROR : qp->state) |
			 FIELD_PREP(BIT(56), qp->state == ROCE_SQD && qp->rdma.request);
	return true;
}

enum { FLUSH_SQ_END = 1, FLUSH_RQ_END };

static const struct erdma_field flush_fields[] = {
	[QP_ID] = F_COOKIE("qp", 8, 19, 0),
	[FLUSH_SQ_END] = F_COOKIE("sq_index", 12, 15, 0),
	[FLUSH_RQ_END] = F_COOKIE("rq_index", 16, 15, 0),
	F_END
};

/* Linux goes on sending this after a QP has been reset and is in use again. */
static bool flush_again(struct erdma_call *call)
{
	struct erdma_qp *qp = obj_use(&erdma_qps, call->arg[QP_ID], call->name);

	if (qp && qp->stopped)
		erdma_flush(qp, call->arg[FLUSH_SQ_END], call->arg[FLUSH_RQ_END]);
	return qp;
}

/* A flush, or the end of a stream, races with the QP's destruction. @bytes may be NULL. */
bool erdma_sent_by_work_item(const struct erdma_command *command, const u8 *bytes)
{
	u64 arg[ERDMA_MAX_FIELDS] = {};

	if (command->run != modify_iwarp || !bytes)
		return command->run == flush_again;
	erdma_decode(command->fields, bytes, arg);
	return arg[TCP_STATE] != IWARP_RTS;
}

const struct erdma_command erdma_qp_commands[] = {
	{ "CREATE_QP", MODULE_RDMA, 1, 120, BOTH_MODES, create_fields, create_qp, named_qp },
	{ "DESTROY_QP", MODULE_RDMA, 2, 16, BOTH_MODES, qpn_fields, destroy_qp, named_qp },
	{ "MODIFY_QP", MODULE_RDMA, 3, 40, IWARP_ONLY, iwarp_fields, modify_iwarp, named_qp },
	{ "MODIFY_QP", MODULE_RDMA, 3, 72, ROCE_ONLY, roce_fields, modify_roce, named_qp },
	{ "FLUSH_QP", MODULE_RDMA, 6, 24, BOTH_MODES, flush_fields, flush_again, named_qp },
	{ "QUERY_QP", MODULE_RDMA, 17, 16, ROCE_ONLY, qpn_fields, query_qp, NULL },
	{}
};
