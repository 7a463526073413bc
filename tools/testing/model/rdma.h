/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * RDMA as no adapter defines it: keys, scatter/gather and the transport. An
 * adapter decodes its work requests into these structures and encodes the
 * completions. Each QP has one request on the wire at a time, so requests
 * complete in order and every fence holds.
 */
#ifndef MODEL_RDMA_H
#define MODEL_RDMA_H

#include "model.h"

#define RDMA_MAX_SGE	32
#define RDMA_MAX_INLINE	512
#define RDMA_GRH_SIZE	40
#define RDMA_PSN_MASK	0xffffff
#define RDMA_NO_VLAN	0xffff

enum rdma_status {
	RDMA_OK,
	RDMA_FLUSHED,
	RDMA_LOCAL_LENGTH,
	RDMA_LOCAL_PROTECTION,
	RDMA_LOCAL_OPERATION,
	RDMA_REMOTE_INVALID,
	RDMA_REMOTE_ACCESS,
	RDMA_REMOTE_OPERATION,
	RDMA_RETRY_EXCEEDED,
	RDMA_RNR_EXCEEDED,
};

enum rdma_key_fault {
	RDMA_KEY_OK,
	RDMA_KEY_INVALID,
	RDMA_KEY_PD,
	RDMA_KEY_ACCESS,
	RDMA_KEY_RANGE,
};

enum rdma_access {
	RDMA_ACCESS_LOCAL_READ = 0,
	RDMA_ACCESS_LOCAL_WRITE = 1,
	RDMA_ACCESS_REMOTE_WRITE = 2,
	RDMA_ACCESS_REMOTE_READ = 4,
	RDMA_ACCESS_REMOTE_ATOMIC = 8,
};

/**
 * struct rdma_mr - a region; embed it in the adapter's own
 * @key: all 32 bits must match
 * @pd: must be the QP's, unless @any_pd
 * @access: enum rdma_access
 * @valid: registered, and not invalidated since
 * @can_invalidate: made for fast registration
 * @any_pd: the reserved local key
 * @is_window: no use as a local key
 * @qpn: unless 0, the only QP that may use or invalidate it
 * @iova: address of the first byte
 * @length: in bytes
 * @first_offset: of the first byte within page 0
 * @page_shift: log2 of the size of a page
 * @page: gives the bus address of a page, at each access, as hardware walks its
 *	table. NULL for a DMA region: addresses are bus addresses, with no bounds.
 */
struct rdma_mr {
	u32 key;
	u32 pd;
	unsigned int access;
	bool valid;
	bool can_invalidate;
	bool any_pd;
	bool is_window;
	u32 qpn;
	u64 iova;
	u64 length;
	u64 first_offset;
	unsigned int page_shift;
	u64 (*page)(const struct rdma_mr *mr, u64 index);
};

struct rdma_sge {
	u64 addr;
	u32 length;
	u32 key;
};

struct rdma_sgl {
	unsigned int count;
	struct rdma_sge sge[RDMA_MAX_SGE];
};

/* IPv4 addresses are in the mapped form, ::ffff:a.b.c.d. A zero @smac is the port's. */
struct rdma_path {
	u8 smac[6];
	u8 dmac[6];
	u8 sgid[16];
	u8 dgid[16];
	u16 vlan;
	u16 sport;
	u16 dport;
	u8 traffic_class;
	u8 hop_limit;
	u8 service_level;
	u32 flow_label;
	bool roce_v1;
};

enum rdma_op {
	RDMA_SEND,
	RDMA_SEND_IMM,
	RDMA_SEND_INV,
	RDMA_WRITE,
	RDMA_WRITE_IMM,
	RDMA_READ,
	RDMA_READ_INV,	/* then invalidates the key of the first SGE */
	RDMA_CMP_SWAP,
	RDMA_FETCH_ADD,
	RDMA_LOCAL_INV,
	RDMA_NOP,	/* the adapter did the work in next_send(): a registration */
};

struct rdma_wr {
	enum rdma_op op;
	enum rdma_status status;	/* next_send() may fail the request at once */
	bool signaled;
	bool solicited;
	bool is_inline;
	u32 length;			/* set it if inline; else the core sums the SGEs */
	u8 data[RDMA_MAX_INLINE];
	struct rdma_sgl sgl;
	u32 imm;			/* or the key to invalidate; host order */
	u32 rkey;
	u64 remote_addr;
	u64 compare;
	u64 swap_add;
	struct rdma_path path;		/* these three for datagrams only */
	u32 dest_qpn;
	u32 qkey;
	u64 tag[4];			/* the adapter's own */
};

struct rdma_recv {
	struct rdma_sgl sgl;
	u64 tag[4];			/* the adapter's own */
};

/* What arrived. A datagram's @length does not count the GRH. */
struct rdma_wc {
	enum rdma_status status;
	enum rdma_op op;
	u32 length;
	u32 imm;
	bool solicited;
	u32 src_qpn;
	struct rdma_path path;		/* as the sender gave it */
};

/* Function 0 of an adapter may use the port of function 1 as well. */
enum rdma_port { RDMA_OWN_PORT, RDMA_SIBLINGS_PORT, RDMA_PORTS };

enum rdma_qp_type { RDMA_QP_RC, RDMA_QP_UD, RDMA_QP_IWARP };

/*
 * Embed it, zeroed, in the adapter's QP, and set the fields as commands arrive.
 * A datagram is scattered behind 40 bytes of GRH (IPv4: in the last 20 of them).
 */
struct rdma_qp {
	enum rdma_qp_type type;
	u32 qpn;
	u32 pd;
	bool can_send;			/* RTS */
	bool can_receive;		/* RTR or RTS */
	unsigned int access;		/* remote rights, enum rdma_access */
	struct rdma_path path;
	u32 dest_qpn;
	u32 qkey;
	u32 mtu;			/* bytes in a packet; 0 means 4096 */
	u32 sq_psn;			/* iWARP: TCP sequence numbers, checked but fixed */
	u32 rq_psn;
	u8 rnr_retry;			/* 7 is for ever */
	bool sinks_are_remote;		/* a read's local region needs remote write */

	/* The cause of the last protection or access error on this side. */
	enum rdma_key_fault key_fault;

	/* For the core. */
	struct rdma_wr wr;
	struct rdma_packet *request;
	struct timer timer;
	u64 give_up;
	u32 fetched;			/* bytes of a read that have arrived */
	unsigned int retries;
	bool awaiting;
};

/* No callback may free the QP. */
struct rdma_ops {
	/* Their objects start with a struct rdma_qp, and with a struct rdma_mr. */
	struct obj_kind *qps;
	struct obj_kind *mrs;
	/* By index; the core compares the whole key. NULL if there is none. */
	struct rdma_mr *(*find_mr)(u32 key);
	struct rdma_qp *(*find_qp)(u32 qpn);
	/* Optional: whether the port takes frames for @mac. Without it, only the permanent one. */
	bool (*has_mac)(const u8 *mac);
	/* Whether the port has this GID on this VLAN. Not asked for iWARP. */
	bool (*has_gid)(const u8 *gid, u16 vlan);
	/* One of the port's GIDs that is on no VLAN, or NULL. */
	const u8 *(*untagged_gid)(void);
	/* Optional, all three or none: the port by which a QP sends now. */
	enum rdma_port (*choose_port)(const struct rdma_qp *qp);
	/* Whether a message gets through a port, to or from another host. */
	bool (*port_is_up)(enum rdma_port port);
	/* Whether the requests that arrive at this function's port are its sibling's. */
	bool (*lends_port)(void);
	/* Take the next request off the ring into zeroed *@wr; false if there is none. */
	bool (*next_send)(struct rdma_qp *qp, struct rdma_wr *wr);
	bool (*next_recv)(struct rdma_qp *qp, struct rdma_recv *recv);
	/*
	 * Optional, for an adapter that depends on software to retransmit: read the
	 * request that has @psn into *@wr again, and give the PSN of its first packet.
	 */
	bool (*find_request)(struct rdma_qp *qp, u32 psn, struct rdma_wr *wr, u32 *first_psn);
	/* Called for each request taken, signaled or not; see @wr->status. */
	void (*send_done)(struct rdma_qp *qp, const struct rdma_wr *wr);
	void (*recv_done)(struct rdma_qp *qp, const struct rdma_recv *recv,
			  const struct rdma_wc *wc);
	/*
	 * The transport has stopped the QP, with no request in flight: enter the
	 * error state and flush the rings. If @reported, a completion has carried
	 * @why; if not, this is a responder, which owes an asynchronous event.
	 */
	void (*failed)(struct rdma_qp *qp, enum rdma_status why, bool reported);
};

/* Call in init(). */
void rdma_init(const struct rdma_ops *ops);
/* After a doorbell, or on reaching RTS: runs the send queue soon. */
void rdma_kick(struct rdma_qp *qp);
/* After a receive doorbell, optionally: senders that met RNR retry at once. */
void rdma_recv_posted(void);
/*
 * Clears can_send and can_receive. The request in flight, if any, goes to
 * send_done() as RDMA_FLUSHED if @flush, and is forgotten if not. Call it on
 * entering the error or reset state, and before freeing the QP.
 */
void rdma_stop(struct rdma_qp *qp, bool flush);

/* Requests that arrive are copied to @qp, as frames of up to @frame_size. NULL ends that. */
void rdma_mirror_to(struct rdma_qp *qp, u32 frame_size);

/* Packets that a QP's sq_psn advances by for a message of @length bytes. */
u32 rdma_packets(const struct rdma_qp *qp, u32 length);
u64 rdma_sgl_length(const struct rdma_sgl *sgl);
bool rdma_gid_is_ipv4(const u8 *gid);

/* Messages and payload bytes by opcode, for an adapter's statistics. */
struct rdma_traffic {
	u64 messages[RDMA_NOP + 1];
	u64 bytes[RDMA_NOP + 1];
	u64 total_messages;
	u64 total_bytes;
	u64 dropped;
};

extern struct rdma_traffic rdma_tx[RDMA_PORTS], rdma_rx[RDMA_PORTS];

/* Why RC requests were sent again. None of these counts as dropped. */
struct rdma_retries {
	/* The requester sees these. */
	u64 timeouts;
	u64 sequence_naks;
	u64 rnr_naks;
	u64 missing_responses;
	/* The responder sees these. */
	u64 duplicates;
	u64 out_of_sequence;
	u64 no_receive;
};

extern struct rdma_retries rdma_retries;

#endif
