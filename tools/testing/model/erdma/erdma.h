/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A model of the Alibaba Elastic RDMA Adapter, in its iWARP and RoCEv2 modes. */
#ifndef MODEL_ERDMA_H
#define MODEL_ERDMA_H

#include "rdma.h"
#include "trace.h"

#define ERDMA_VECTORS		32
#define ERDMA_EQS_PER_BLOCK	8
#define ERDMA_BAR_SIZE		BIT(23)
#define ERDMA_PAGE_SHIFT	12
/* Send, receive and completion rings are all made of slots of this size. */
#define ERDMA_SLOT		32
#define ERDMA_MAX_SLOTS		4
#define ERDMA_INLINE_PAGES	4
#define ERDMA_QPS_PER_BLOCK	1024
#define ERDMA_GSI_QPN		1

enum erdma_protocol { ERDMA_IWARP, ERDMA_ROCE };

/* What the adapter advertises; each is an option. */
struct erdma_caps {
	u64 atomics;
	u64 multilevel;
	u64 ipv6;
	u64 context_doorbells;
	u64 qp_blocks;
	u64 log_cqe;
	u64 log_recv_wr;
	u64 log_mr_size;
	u64 log_gids;
	u64 log_ahs;
	u64 congestion;
	u64 dma_key;
	u64 firmware_version;
	u64 tuning;
};

extern struct erdma_caps erdma_caps;
extern struct obj_kind erdma_eqs, erdma_cqs, erdma_qps, erdma_mrs, erdma_ahs, erdma_gids,
		       erdma_contexts, erdma_pds;

static inline bool erdma_is_roce(void)
{
	return adapter->variant == ERDMA_ROCE;
}

static inline u32 erdma_max_qps(void)
{
	return erdma_caps.qp_blocks * ERDMA_QPS_PER_BLOCK;
}

/* field.c: one table per format decodes it, finds its reserved bits and traces it. */

enum erdma_trace_as { AS_BITS, AS_VALUE, AS_ADDRESS, AS_COOKIE, AS_ID };

/* Bits @high to @low of the 64 at byte @offset. A table ends with no name. */
struct erdma_field {
	const char *name;
	u8 offset;
	u8 high;
	u8 low;
	enum erdma_trace_as as;
	const struct obj_kind *kind;
};

#define F_BITS(name, offset, high, low)		{ name, offset, high, low, AS_BITS, NULL }
#define F_VALUE(name, offset, high, low)	{ name, offset, high, low, AS_VALUE, NULL }
#define F_COOKIE(name, offset, high, low)	{ name, offset, high, low, AS_COOKIE, NULL }
#define F_ADDRESS(name, offset)			{ name, offset, 63, 0, AS_ADDRESS, NULL }
#define F_ID(name, offset, high, low, kind)	{ name, offset, high, low, AS_ID, &(kind) }
#define F_END					F_BITS(NULL, 0, 0, 0)

#define ERDMA_MAX_FIELDS	32

void erdma_decode(const struct erdma_field *fields, const u8 *bytes, u64 *values);
bool erdma_reserved_clear(const struct erdma_field *fields, const u8 *bytes, size_t from,
			  size_t size, const char *what);
void erdma_trace_fields(const struct erdma_field *fields);

/* ring.c */

struct erdma_buffer {
	u64 pages[ERDMA_INLINE_PAGES];	/* or pages[0] is a table of them */
	bool indirect;
	u32 page_count;
	unsigned int page_shift;
	u64 offset;
	u32 depth;
};

/* The copy in memory of a queue's last doorbell. */
struct erdma_record {
	u64 addr;
	const char *queue;
	u64 rung;
	u64 seen;
	struct timer patience;
};

struct erdma_buffer erdma_flat_buffer(u64 addr, u32 depth);
bool erdma_buffer_valid(const struct erdma_buffer *buffer, bool written, const char *what);
u64 erdma_slot_addr(const struct erdma_buffer *buffer, u32 index);
bool erdma_record_init(struct erdma_record *record, u64 addr, const char *queue);
void erdma_record_check(struct erdma_record *record, u64 doorbell);
void erdma_record_settle(struct erdma_record *record);
void erdma_record_abandon(struct erdma_record *record);

/* command.c */

struct erdma_call {
	const char *name;
	const u8 *bytes;
	u64 arg[ERDMA_MAX_FIELDS];	/* in the order of the command's fields */
	u64 reply[2];
};

enum erdma_modes { BOTH_MODES, IWARP_ONLY, ROCE_ONLY };

/*
 * A table ends with no name. @run returns whether the command succeeded. @subject
 * gives the object that it creates, changes or destroys, if it names one.
 */
struct erdma_command {
	const char *name;
	u8 module;
	u8 opcode;
	u8 size;
	enum erdma_modes modes;
	const struct erdma_field *fields;
	bool (*run)(struct erdma_call *call);
	struct obj_ref (*subject)(const u64 *arg);
};

enum { MODULE_RDMA, MODULE_COMMON };

extern const struct erdma_command erdma_device_commands[], erdma_doorbell_commands[],
				  erdma_eq_commands[], erdma_cq_commands[], erdma_mr_commands[],
				  erdma_qp_commands[], erdma_address_commands[],
				  erdma_tuning_commands[];

bool erdma_unused(const void *object, unsigned int users, const struct erdma_call *call);
void erdma_commands_init(void);
bool erdma_commands_start(u64 ring, u32 depth, u64 record);
void erdma_commands_stop(void);
void erdma_command_doorbell(u64 value);

/* device.c */

bool erdma_running(void);
void erdma_note_teardown(void);

/* config.c */

void erdma_config_init(void);
void erdma_config_reset(void);
u32 erdma_path_mtu(void);

/* doorbell.c */

/* A context's own doorbell pages are known by its id; these are everyone's. */
#define ERDMA_SHARED_PAGES	0

/* Linux's driver can deliver an event while it destroys the CQ, and then arms it. */
extern u64 erdma_lax_dead_cq;

void erdma_doorbell(u64 offset, u64 value);
bool erdma_context_quoted(u32 page, enum doorbell_kind kind, u32 *context, const char *what);
void erdma_doorbells_reset(void);

/* eq.c */

struct erdma_eq {
	u64 ring;
	u32 depth;
	u16 produced;
	u16 consumed;
	unsigned int vector;
	unsigned int users;
	bool armed;
	struct erdma_record record;
};

enum { EVENT_QP_FATAL, EVENT_QP_RECEIVE, EVENT_QP_ACCESS, EVENT_CQ_ERROR };

extern struct erdma_eq erdma_command_eq, erdma_async_eq;

/* Linux's driver makes an event queue for each CPU, however few QPs the adapter has. */
extern u64 erdma_lax_eq_count;

bool erdma_eq_init(struct erdma_eq *eq, u64 ring, u32 depth, u64 record, unsigned int vector);
void erdma_eq_release(void *eq);
void erdma_eq_doorbell(struct erdma_eq *eq, u64 value);
void erdma_completion_event(struct erdma_eq *eq, u32 cqn, u32 produced);
void erdma_async_event(u8 type, u32 id);

/* event.c */

const char *erdma_control(int argc, char **argv);

/* cq.c */

struct erdma_cq {
	u32 cqn;
	u32 context;
	unsigned int users;
	struct erdma_buffer buffer;
	struct erdma_record record;
	struct erdma_eq *eq;
	u64 produced;
	u64 announced;		/* entries that an event has covered */
	u64 last_solicited;
	unsigned int events;
	bool armed;
	bool solicited_only;
};

enum erdma_queue { QUEUE_SEND, QUEUE_RECEIVE, QUEUE_COMMAND };

struct erdma_completion {
	enum erdma_queue queue;
	u8 opcode;
	u8 syndrome;
	u16 index;
	u32 words[6];
	bool solicited;
};

extern struct erdma_cq erdma_command_cq;

/* Linux's driver leaves the doorbell record of a new CQ at zero. */
extern u64 erdma_lax_cq_record;

void erdma_cq_release(void *cq);
void erdma_cq_push(struct erdma_cq *cq, const struct erdma_completion *c);
void erdma_cq_arm(struct erdma_cq *cq, u64 value);

/* mr.c */

struct erdma_fast_reg {
	u32 key;
	u64 iova;
	u32 length;
	unsigned int rights;
	u32 page_count;
	unsigned int page_shift;	/* 0: the region keeps its page size */
	const u64 *pages;	/* NULL: they are in the region's table */
};

struct rdma_mr *erdma_find_mr(u32 key);
enum rdma_key_fault erdma_fast_register(u32 pd, const struct erdma_fast_reg *reg);

/* address.c */

struct erdma_ah {
	u32 pd;
	struct rdma_path path;
};

enum {
	AV_FLOW, AV_IPV6, AV_CLASS, AV_HOPS, AV_LEVEL, AV_PORT, AV_PORT_RANGE, AV_GID_INDEX,
	AV_MAC, AV_GID_HEAD, AV_GID_TAIL,
};

/* The source port is a hash of ids, but always among the dynamic ports. */
#define ERDMA_AV_FIELDS(first, at)			\
	[first] = F_BITS("flow_label", (at), 19, 0),	\
	F_BITS("ipv6", (at), 20, 20),			\
	F_BITS("traffic_class", (at) + 4, 7, 0),	\
	F_BITS("hop_limit", (at) + 5, 7, 0),		\
	F_BITS("service_level", (at) + 6, 7, 0),	\
	F_COOKIE("source_port", (at) + 8, 13, 0),	\
	F_BITS("port_range", (at) + 8, 15, 14),		\
	F_BITS("gid_index", (at) + 10, 15, 0),		\
	F_BITS("mac", (at) + 12, 47, 0),		\
	F_BITS("gid_head", (at) + 20, 63, 0),		\
	F_BITS("gid_tail", (at) + 28, 63, 0)

bool erdma_read_path(const u64 *av, struct rdma_path *path, const char *what);
bool erdma_has_gid(const u8 *gid, u16 vlan);
bool erdma_gid_is_source(struct obj_ref gid, const struct rdma_path *path);
const u8 *erdma_first_gid(void);

/* qp.c */

struct erdma_work_queue {
	struct erdma_buffer buffer;
	struct erdma_record record;
	struct erdma_cq *cq;
	u16 rung;
	u16 fetched;
	bool wrapped;
	u16 reported;		/* the driver may reuse the slots before this one */
};

struct erdma_qp {
	struct rdma_qp rdma;
	struct erdma_work_queue sq;
	struct erdma_work_queue rq;
	u32 context;
	u8 state;		/* as last commanded */
	bool stopped;
	bool in_kernel;
};

/* This counts the commands that move an iWARP QP to CLOSING. */
extern u64 *erdma_closings;
/* These are the congestion control of the last stream, and the first reserved port. */
extern u64 *erdma_last_congestion, *erdma_reserved_port;

struct rdma_qp *erdma_find_qp(u32 qpn);
void erdma_qp_release(void *qp);
const struct erdma_command *erdma_form_of(const struct erdma_command *command, const u8 *bytes);
bool erdma_sent_by_work_item(const struct erdma_command *command, const u8 *bytes);

/* work.c */

extern const struct rdma_ops erdma_rdma_ops;

void erdma_send_doorbell(struct erdma_qp *qp, u64 value);
void erdma_receive_doorbell(struct erdma_qp *qp, u64 value);
void erdma_flush(struct erdma_qp *qp, u16 sq_end, u16 rq_end);
void erdma_qp_stop(struct erdma_qp *qp);

/* send.c */

/* In rdma_wr.tag and rdma_recv.tag. */
enum { TAG_INDEX, TAG_OPCODE, TAG_END };

void erdma_declare_sends(void);
void erdma_fetch_send(struct erdma_qp *qp, u16 end, struct rdma_wr *wr);

#endif
