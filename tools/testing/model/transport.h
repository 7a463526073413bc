/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Between the parts of the transport; adapter models do not include this. */
#ifndef MODEL_TRANSPORT_H
#define MODEL_TRANSPORT_H

#include "rdma.h"

#define RDMA_MAX_MESSAGE	BIT(31)

/*
 * Every message gets through; loss.c stands for what its packets meet. Where a
 * real responder would stay silent it answers PACKET_IGNORED, so a retry never
 * repeats a request that has run. A signal is no traffic, but one guest's test
 * telling the other's how far it has come.
 * A frame is Ethernet's, and has only a payload. PACKET_PLUG says in @imm whether the
 * sender's end of the cable is plugged in, and PACKET_NEWS is for a sibling.
 */
enum packet_kind {
	PACKET_REQUEST, PACKET_ANSWER, PACKET_RNR, PACKET_IGNORED, PACKET_SIGNAL, PACKET_FRAME,
	PACKET_PLUG, PACKET_NEWS
};

/* A whole message, with all that its headers would tell the other end. */
struct rdma_packet {
	enum packet_kind kind;
	u64 serial;		/* an answer repeats its request's */
	enum rdma_port requester_port;	/* likewise */
	enum rdma_port responder_port;
	enum rdma_status status;
	enum rdma_qp_type type;
	enum rdma_op op;
	struct rdma_path path;
	u32 src_qpn;
	u32 dest_qpn;
	u32 psn;
	u32 tcp_ack;
	u32 mtu;
	u32 qkey;
	u32 imm;
	u32 rkey;
	u32 length;		/* of the operation */
	u64 remote_addr;
	u64 compare;
	u64 swap_add;
	bool solicited;
	bool is_duplicate;	/* asks again for the end of a read */
	u32 size;		/* of the payload */
	u8 payload[];
};

extern const struct rdma_ops *rdma_ops;

static inline u32 rdma_mtu(const struct rdma_qp *qp)
{
	return qp->mtu ?: 4096;
}

static inline bool rdma_port_is_up(enum rdma_port port)
{
	return !rdma_ops->port_is_up || rdma_ops->port_is_up(port);
}

static inline bool rdma_is_read(enum rdma_op op)
{
	return op == RDMA_READ || op == RDMA_READ_INV;
}

/* memory.c: these set qp->key_fault when they return false. */
bool sge_permits(struct rdma_qp *qp, const struct rdma_sge *sge, unsigned int access);
bool sge_copy(struct rdma_qp *qp, const struct rdma_sge *sge, u8 *buf, bool to_guest);
bool sgl_permits(struct rdma_qp *qp, const struct rdma_sgl *sgl, u64 length, unsigned int access);
bool sgl_copy(struct rdma_qp *qp, const struct rdma_sgl *sgl, u8 *buf, u64 length, bool to_guest);
bool key_invalidate(struct rdma_qp *qp, u32 key);
/* Makes @sgl start so many bytes later. */
void sgl_skip(struct rdma_sgl *sgl, u64 bytes);

/* loss.c */
void loss_init(void);
bool loss_takes_datagram(const struct rdma_packet *request);
enum rdma_status loss_cross_request(struct rdma_qp *qp);
bool loss_cuts_answer(const struct rdma_qp *qp, const struct rdma_packet *answer, u32 *arrived);
enum rdma_status loss_read_again(struct rdma_qp *qp, bool progress);

/* requester.c */
struct rdma_packet *packet_new(size_t size);
void traffic_add(struct rdma_traffic *traffic, enum rdma_op op, u32 bytes);
void requester_answered(const struct rdma_packet *answer);

/* responder.c: the caller frees the answer. A datagram has none. */
struct rdma_packet *respond(const struct rdma_packet *request);
/* The same for a request that a dead link has swallowed. */
struct rdma_packet *respond_lost(const struct rdma_packet *request);
bool is_addressed_here(const struct rdma_packet *request);
/* @length is that of all behind the IP header. */
void write_grh(u8 *out, const struct rdma_path *path, u32 length);

/* poison.c: call before a payload is written to @addr. */
void poison_check(u64 addr);

/* mirror.c */
void mirror_request(const struct rdma_packet *request);

/* wire.c */
bool wire_connected(void);
void wire_send(const struct rdma_packet *packet);
struct rdma_packet *wire_deliver(struct rdma_packet *packet, enum rdma_port port);

/* sibling.c */
void sibling_send(const struct rdma_packet *packet);

#endif
