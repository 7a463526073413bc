/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Commands to the RoCE firmware, and what it answers. */
#ifndef BNXT_CMD_H
#define BNXT_CMD_H

#include "util.h"

#define CMD_UNIT	16
#define CMD_MAX		512
/* A command that starts with this is a list of parts, the first behind one unit. */
#define CMD_IN_PARTS	0x8000
#define CMD_PARTS_UNITS	8	/* offset of the whole list's size */

enum cmd_op {
	CMD_NEW_QP = 0x01,
	CMD_FREE_QP = 0x02,
	CMD_CHANGE_QP = 0x03,
	CMD_SHOW_QP = 0x04,
	CMD_NEW_SRQ = 0x05,
	CMD_FREE_SRQ = 0x06,
	CMD_SHOW_SRQ = 0x08,
	CMD_NEW_CQ = 0x09,
	CMD_FREE_CQ = 0x0a,
	CMD_RESIZE_CQ = 0x0c,
	CMD_NEW_KEY = 0x0d,
	CMD_FREE_KEY = 0x0e,
	CMD_REGISTER = 0x0f,
	CMD_DEREGISTER = 0x10,
	CMD_NEW_GID = 0x11,
	CMD_FREE_GID = 0x12,
	CMD_NEW_RAW_QP1 = 0x13,
	CMD_NEW_AH = 0x15,
	CMD_FREE_AH = 0x16,
	CMD_CHANGE_GID = 0x17,
	CMD_START = 0x80,
	CMD_STOP = 0x81,
	CMD_SHOW_LIMITS = 0x83,
	CMD_SHARE = 0x84,
	CMD_SHOW_CONTEXT = 0x85,
	CMD_SHOW_VERSION = 0x8b,
	CMD_CHANGE_CC = 0x8c,
	CMD_SHOW_CC = 0x8d,
	CMD_SHOW_ERRORS = 0x8e,
	CMD_LAG = 0x8f,
	CMD_SHOW_TRAFFIC = 0x92,
	CMD_MIRROR = 0x99,
};

enum cmd_status { CMD_OK, CMD_FAILED, CMD_EXHAUSTED, CMD_UNKNOWN, CMD_INVALID = 5 };

/* The register window in which the driver describes its command ring. */
struct cmd_mailbox {
	u64 root;
	u16 shape;
	u16 reply_ring;
	u32 producer;
};

#define MAILBOX_LEVELS	GENMASK(1, 0)
#define MAILBOX_UNITS	GENMASK(15, 2)
#define MAILBOX_FIRST	BIT(31)

struct cmd_head {
	u8 op;
	u8 units;
	u16 flags;
	u16 cookie;
	u8 report_units;
	u8 qp_type;
	u64 report_address;
};

struct cmd_reply {
	u8 type;
	u8 status;
	u16 cookie;
	u32 id;
	u8 phase;
	u8 op;
	u8 unused;
	union {
		u8 responder_cause;
		u8 has_shaper;
	};
	u32 extra;
};

/* Events have a reply's form, with one of these for the opcode. */
#define EVENT_QP_ERROR		0xc0
#define EVENT_CQ_ERROR		0xc1
#define CQ_ERROR_OVERFLOW	2

enum responder_cause {
	CAUSE_NONE = 0x00,
	CAUSE_OPCODE = 0x04,
	CAUSE_BAD_KEY = 0x06,	/* then: other PD, no permission, out of range */
	CAUSE_MEMORY = 0x12,
	CAUSE_SRQ = 0x13,
};

/* Frees or shows one object. */
struct cmd_object {
	struct cmd_head head;
	u32 id;
	u32 zero;
};

struct cmd_show_context {
	struct cmd_head head;
	u32 id;
	u32 kind;
};

#define START_HW_RETRANSMIT	BIT(1)
#define START_SHORT_MODIFY	BIT(3)
#define START_SIZES_VFS		BIT(4)
#define START_MIRROR		BIT(7)

enum context_table { CTX_QP, CTX_KEY, CTX_SRQ, CTX_CQ, CTX_SCHEDULER, CTX_TIMER, CTX_TABLES };

/* A table's page size and levels, in one byte for QPs and contexts; else in five bits. */
#define SHAPE_LEVELS		GENMASK(3, 0)
#define SHAPE_PAGE		GENMASK(7, 4)
#define SHORT_SHAPE_LEVELS	GENMASK(1, 0)
#define SHORT_SHAPE_PAGE	GENMASK(4, 2)

struct cmd_start {
	struct cmd_head head;
	u8 shape[CTX_TABLES];
	u16 doorbell_page_order;
	u64 root[CTX_TABLES];
	u32 count[CTX_CQ + 1];
	u32 vf_share[5];
	u32 stats;
};

/* How many objects there are, and how many of them each virtual function gets. */
struct cmd_share {
	struct cmd_head head;
	u32 count[CTX_CQ + 1];
	u32 vf_share[5];
	u32 stats;
};

#define CAN_LAG			BIT(11)
#define CAN_TELL_OF_LAG		BIT(12)	/* without this, drivers assume that it can */
#define CAN2_LIMIT_RATE		BIT(10)

/* Reports go to the command's report address, behind eight bytes of echo. */
struct limits_report {
	u64 echo;
	u64 mr_bytes;
	u32 qps;
	u16 qp_depth;
	u16 can;
	u32 cqs;
	u32 cq_depth;
	u32 pds;
	u8 sges;
	u8 srq_sges;
	u8 reads_in;
	u8 reads_out;
	u32 mrs;
	u32 windows;
	u32 raw_qps;
	u32 ahs;
	u32 unused0;
	u32 srq_depth;
	u32 pkeys;
	u32 inline_bytes;
	u8 unused1;
	u8 last_ethernet_page;
	u16 srqs;
	u32 gids;
	u8 scheduler_bytes[48];
	u32 doorbell_pages;
	u8 variable_sges;
	u8 can_ext;
	u16 variable_inline_bytes;
	u8 unused2[5];
	u8 can_ext1;
	u16 can_ext2;
	u8 unused3[6];
	u16 more_srqs;
	u8 unused4[2];
	u16 min_rate_kbps;
	u32 max_rate_kbps;
};

/* Indices of 64-bit words in the error report. */
enum error_word {
	ERRORS_TIMEOUTS = 2,
	ERRORS_SEQUENCE_NAKS = 3,
	ERRORS_RETRIES_SPENT = 4,
	ERRORS_RNR_NAKS = 5,
	ERRORS_MISSING_RESPONSES = 6,
	ERRORS_LOCAL_OPERATION = 9,
	ERRORS_LOCAL_PROTECTION = 10,
	ERRORS_REMOTE_INVALID = 12,
	ERRORS_REMOTE_ACCESS = 13,
	ERRORS_REMOTE_OPERATION = 14,
	ERRORS_DUPLICATES = 15,
	ERRORS_RECEIVE_TOO_SHORT = 18,
	ERRORS_BAD_OPCODE = 19,
	ERRORS_BAD_KEY = 20,	/* then the same three as among the causes */
	ERRORS_OUT_OF_SEQUENCE = 41,
	ERRORS_WORDS = 46,
};

struct traffic_counts {
	u64 atomics;
	u64 reads;
	u64 read_replies;
	u64 writes;
	u64 sends;
	u64 packets;
	u64 bytes;
};

struct traffic_report {
	u64 echo;
	struct traffic_counts tx;
	struct traffic_counts rx;
	u64 rx_good_packets;
	u64 rx_good_bytes;
	u64 rx_no_buffer;
	u64 rx_out_of_sequence;
	u64 unused[5];
	u64 sequence_naks;
	u64 rnr_naks;
	u64 missing_responses;
	u64 timeouts;
	u64 duplicates;
};

/* With this flag, the command for that report names a function. */
#define TRAFFIC_BY_FUNCTION	BIT(1)

struct cmd_change_cc {
	struct cmd_head head;
	u32 mask;
	u8 enable;
	u8 weight;
	u8 phases;
	u8 unused;
	u16 first_rate;
	u16 first_target;
	u8 tos;
	u8 other_priority;
	u16 other_dscp;
	u16 round_trip;
	u16 tcp_share;
	u8 mode;
	u8 queue;
	u16 idle;
};

struct cc_report {
	u64 echo;
	u8 enable;
	u8 tos;
	u8 weight;
	u8 phases;
	u16 first_rate;
	u16 first_target;
	u8 other_priority;
	u8 other_dscp;
	u8 mode;
	u8 queue;
	u16 round_trip;
	u16 tcp_share;
	u16 idle;
	u8 unused[6];
};

/* HWRM numbers them alike. P5 has only the first two. */
enum lag_mode { LAG_ACTIVE_ACTIVE = 1, LAG_ACTIVE_BACKUP, LAG_XOR, LAG_802_3AD };

#define LAG_COMMAND_FIELDS	GENMASK(4, 0)

/* @active and @members have a bit for each port, and @stats a block of counters. */
struct cmd_lag {
	struct cmd_head head;
	u32 mask;
	u8 enable;
	u8 active;
	u8 members;
	u8 mode;
	u16 stats[4];
};

#define MIRROR_ON	BIT(0)

struct cmd_mirror {
	struct cmd_head head;
	u8 flags;
	u8 zero[7];
};

#define GID_VLAN_ID	GENMASK(11, 0)
#define GID_TAGGED	BIT(15)

struct cmd_new_gid {
	struct cmd_head head;
	u8 reversed_gid[16];
	u8 swapped_mac[6];	/* the bytes of each pair change places */
	u16 vlan;
	u16 ip_id;
	u16 stats;
	u32 zero;
};

struct cmd_change_gid {
	struct cmd_head head;
	u8 reversed_gid[16];
	u8 swapped_mac[6];
	u16 vlan;
	u16 ip_id;
	u16 id;
	u16 stats;
	u16 zero;
};

enum network { NETWORK_V1 = 0, NETWORK_IPV4 = 2, NETWORK_IPV6 = 3 };

#define AH_FLOW_LABEL	GENMASK(19, 0)

struct cmd_new_ah {
	struct cmd_head head;
	u64 handle;
	u8 dgid[16];
	u8 network;
	u8 hop_limit;
	u16 gid;
	u32 flow;
	u32 pd;
	u32 zero;
	u8 dmac[6];
	u8 traffic_class;
	u8 congestion_control;
};

enum key_kind { KEY_REGION, KEY_PHYSICAL, KEY_WINDOW_1, KEY_WINDOW_2A, KEY_WINDOW_2B };

#define KEY_INDEX		GENMASK(31, 8)
#define KEY_TAG			GENMASK(7, 0)
#define KEY_TAG_IS_USERS	BIT(5)

struct cmd_new_key {
	struct cmd_head head;
	u64 handle;
	u8 kind;
	u8 flags;
	u16 zero;
	u32 pd;
};

struct cmd_free_key {
	struct cmd_head head;
	u8 kind;
	u8 zero[3];
	u32 key;
};

#define REGISTER_NEW_KEY	BIT(0)
#define REGISTER_RELAXED	BIT(2)
#define REGISTER_LEVELS		GENMASK(1, 0)
#define REGISTER_PAGE_SHIFT	GENMASK(6, 2)

/* Rights of a key, and of a QP on P4. Later chips order a QP's as verbs do. */
#define MAY_WRITE_LOCALLY	BIT(0)
#define MAY_READ		BIT(1)
#define MAY_WRITE		BIT(2)
#define MAY_ATOMIC		BIT(3)
#define MAY_BIND		BIT(4)
#define ZERO_BASED		BIT(5)

struct cmd_register {
	struct cmd_head head;
	u8 shape;
	u8 rights;
	u16 table_shift;
	u32 key_or_pd;
	u64 root;
	u64 iova;
	u64 length;
};

#define CQ_COALESCES	BIT(3)

/* An older driver ends the command at the root. */
struct cmd_new_cq {
	struct cmd_head head;
	u64 handle;
	u32 shape;
	u32 notify_ring;
	u32 page;
	u32 entries;
	u64 root;
	u32 unused;
	u32 coalescing;
};

#define RESIZE_ENTRIES	GENMASK(28, 5)

struct cmd_resize_cq {
	struct cmd_head head;
	u32 id;
	u32 shape;
	u64 root;
	u64 zero;
};

struct cmd_new_srq {
	struct cmd_head head;
	u64 handle;
	u16 shape;
	u16 notify_ring;
	u16 entries;
	u16 zero;
	u32 page;
	u32 pd;
	u64 root;
};

struct srq_report {
	u64 echo;
	u32 id;
	u16 limit;
	u8 unused[18];
};

enum qp_type { QP_RAW_QP1 = 1, QP_RC = 2, QP_UD = 4, QP_RAW = 6, QP_GSI = 7 };
enum qp_state { QP_RESET, QP_INIT, QP_RTR, QP_RTS, QP_SQD, QP_SQE, QP_ERROR };

#define QP_USES_SRQ		BIT(0)
#define QP_SIGNALS_ALL		BIT(1)
#define QP_MAY_USE_BUS_KEY	BIT(2)
#define QP_MAY_REGISTER		BIT(3)
#define QP_VARIABLE_WQES	BIT(4)
#define QP_COUNTS_TRAFFIC	BIT(7)

/* The command for P4's QP 1 ends before the two read queues. */
struct cmd_new_qp {
	struct cmd_head head;
	u64 handle;
	u32 flags;
	u8 type;
	u8 sq_shape;
	u8 rq_shape;
	u8 zero;
	u32 page;
	u32 sq_size;
	u32 rq_size;
	u16 sq_sges;
	u16 rq_sges;
	u32 send_cq;
	u32 recv_cq;
	u32 srq;
	u32 pd;
	u64 sq_root;
	u64 rq_root;
	u64 reads_in_address;
	u64 reads_out_address;
};

#define READ_SLOT_BYTES	32

#define SET_STATE	BIT(0)
#define SET_ACCESS	BIT(2)
#define SET_PKEY	BIT(3)
#define SET_QKEY	BIT(4)
#define SET_DGID	BIT(5)
#define SET_FLOW_LABEL	BIT(6)
#define SET_GID		BIT(7)
#define SET_HOP_LIMIT	BIT(8)
#define SET_CLASS	BIT(9)
#define SET_DMAC	BIT(10)
#define SET_MTU		BIT(12)
#define SET_TIMEOUT	BIT(13)
#define SET_RETRIES	BIT(14)
#define SET_RNR_RETRIES	BIT(15)
#define SET_RQ_PSN	BIT(16)
#define SET_READS_OUT	BIT(17)
#define SET_RNR_TIMER	BIT(18)
#define SET_SQ_PSN	BIT(19)
#define SET_READS_IN	BIT(20)
#define SET_PEER	BIT(26)
#define SET_VLAN	BIT(28)

#define CHANGE_STATE	GENMASK(3, 0)
#define CHANGE_NETWORK	GENMASK(7, 6)
#define CHANGE_MTU	GENMASK(7, 4)	/* 256 << this */

struct qp_route {
	u8 dgid[16];
	u32 flow_label;
	u16 gid;
	u8 hop_limit;
	u8 traffic_class;
	u8 dmac[6];
} __packed;

struct qp_transport {
	u8 timeout;
	u8 retries;
	u8 rnr_retries;
	u8 rnr_timer;
	u32 rq_psn;
	u32 sq_psn;
	u8 read_slots_out;
	u8 read_slots_in;
	u16 congestion_control;
	u32 sq_size;
	u32 rq_size;
	u16 sq_sges;
	u16 rq_sges;
	u32 inline_bytes;
	u32 peer;
};

struct cmd_change_qp {
	struct cmd_head head;
	u32 mask;
	u32 id;
	u8 state;
	u8 access;
	u16 pkey;
	u32 qkey;
	struct qp_route route;
	u8 tos;
	u8 mtu;
	struct qp_transport transport;
	u32 unused;
	u8 smac[6];
	u16 vlan;
};

#define SET_MORE_RATE	BIT(3)

/* Newer drivers send this much. What an older one leaves out reads as zero. */
struct cmd_change_qp_more {
	struct cmd_change_qp first;
	u8 unused0[16];
	u32 mask;
	u32 unused1[2];
	u32 kbps;
};

struct qp_report {
	u64 echo;
	u32 id;
	u8 state;
	u8 access;
	u16 pkey;
	u32 qkey;
	u32 udp_port;
	struct qp_route route;
	u16 mtu;	/* in the top four bits */
	struct qp_transport transport;
	u32 port;
	u8 smac[6];
	u16 vlan;
};

_Static_assert(sizeof(struct cmd_start) == 112, "start");
_Static_assert(sizeof(struct limits_report) == 160, "limits");
_Static_assert(sizeof(struct traffic_report) == 232, "traffic");
_Static_assert(sizeof(struct cmd_new_qp) == 96, "new QP");
_Static_assert(sizeof(struct cmd_change_qp) == 112, "change QP");
_Static_assert(sizeof(struct qp_report) == 104, "QP report");

#endif
