/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Work requests, completions and events. */
#ifndef ERDMA_HW_QUEUE_H
#define ERDMA_HW_QUEUE_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/types.h>

/* SQs, RQs and CQs are rings of slots. A send takes one to four. */
#define ERDMA_SLOT_SIZE			32
#define ERDMA_MAX_SEND_SLOTS		4

enum erdma_opcode {
	ERDMA_OP_WRITE			= 0,
	ERDMA_OP_READ			= 1,
	ERDMA_OP_SEND			= 2,
	ERDMA_OP_SEND_IMM		= 3,
	ERDMA_OP_RECV			= 4,
	ERDMA_OP_RECV_WRITE_IMM		= 5,
	ERDMA_OP_RECV_INV		= 6,
	ERDMA_OP_WRITE_IMM		= 9,
	ERDMA_OP_RECV_IMM		= 12,
	ERDMA_OP_SEND_INV		= 13,
	ERDMA_OP_REG_MR			= 14,
	ERDMA_OP_LOCAL_INV		= 15,
	ERDMA_OP_READ_INV		= 16,
	ERDMA_OP_CMP_SWAP		= 17,
	ERDMA_OP_FETCH_ADD		= 18,
};

/* Access rights, in a command and in a work request alike. */
#define ERDMA_ACCESS_REMOTE_ATOMIC	BIT(1)
#define ERDMA_ACCESS_LOCAL_READ		BIT(2)
#define ERDMA_ACCESS_LOCAL_WRITE	BIT(3)
#define ERDMA_ACCESS_REMOTE_READ	BIT(4)
#define ERDMA_ACCESS_REMOTE_WRITE	BIT(5)

/* Up to this many page addresses travel in place of a table's. */
#define ERDMA_DIRECT_PAGES		4

struct erdma_sge {
	__le64 addr;
	__le32 length;
	__le32 key;
};

static_assert(sizeof(struct erdma_sge) == 16);

#define ERDMA_SQE_END			GENMASK_ULL(15, 0)	/* the next slot */
#define ERDMA_SQE_SIGNALLED		BIT_ULL(22)
#define ERDMA_SQE_SOLICITED		BIT_ULL(23)
#define ERDMA_SQE_FENCE			BIT_ULL(24)
#define ERDMA_SQE_INLINE		BIT_ULL(25)
#define ERDMA_SQE_OPCODE		GENMASK_ULL(31, 27)
#define ERDMA_SQE_QPN			GENMASK_ULL(51, 32)
#define ERDMA_SQE_MORE_SLOTS		GENMASK_ULL(54, 52)
#define ERDMA_SQE_PAYLOAD		GENMASK_ULL(63, 56)	/* SGEs or bytes */

#define ERDMA_SQE_REG_INDIRECT		BIT(6)
#define ERDMA_SQE_REG_PAGES		GENMASK(31, 12)

/*
 * The first slot of a send; the rest may wrap around the ring's end. SGEs or
 * inline data follow @length in an RC send, and start in the second slot in a
 * write or a datagram. The second slot of a read holds the remote SGE, of an
 * atomic the remote and the local one, and of a registration the pages unless
 * ERDMA_SQE_REG_INDIRECT is set.
 */
struct erdma_sqe {
	__le64 hdr;
	union {
		struct {
			union {
				__be32 imm;
				__le32 invalidate;
			};
			__le32 length;
			union {
				/* Where the data lands: the local side of a read. */
				struct {
					__le32 key;
					__le64 addr;
					__le32 reserved;
				} __packed sink;
				struct {
					__le32 qkey;
					__le32 qpn;
					__le32 ahn;
					__le32 reserved;
				} ud;
			};
		} msg;
		struct {
			__le64 reserved;
			__le64 operand;
			__le64 compare;
		} atomic;
		struct {
			__le64 iova;
			__le32 length;
			__le32 key;
			__le32 flags;
			__le32 reserved;
		} mr;
	};
};

static_assert(sizeof(struct erdma_sqe) == ERDMA_SLOT_SIZE);

struct erdma_rqe {
	__le64 doorbell;	/* the one that announces this entry */
	__le64 reserved;
	struct erdma_sge sge;
};

static_assert(sizeof(struct erdma_rqe) == ERDMA_SLOT_SIZE);

enum erdma_status {
	ERDMA_STATUS_OK,
	ERDMA_STATUS_GENERAL,
	ERDMA_STATUS_RQ_FORMAT,
	ERDMA_STATUS_RQ_KEY,
	ERDMA_STATUS_RQ_BOUNDS,
	ERDMA_STATUS_RQ_ACCESS,
	ERDMA_STATUS_RQ_PD,
	ERDMA_STATUS_RQ_WRAP,
	ERDMA_STATUS_SQ_FORMAT,
	ERDMA_STATUS_SQ_ORD,
	ERDMA_STATUS_SQ_KEY,
	ERDMA_STATUS_SQ_BOUNDS,
	ERDMA_STATUS_SQ_ACCESS,
	ERDMA_STATUS_SQ_PD,
	ERDMA_STATUS_SQ_WRAP,
	ERDMA_STATUS_FLUSHED,
	ERDMA_STATUS_RETRIES,
};

/* In completions and events: set on the first lap, clear on the second. */
#define ERDMA_PHASE			BIT(31)

#define ERDMA_CQE_STATUS		GENMASK(7, 0)
#define ERDMA_CQE_QUEUE			GENMASK(15, 8)
#define  ERDMA_CQE_QUEUE_SQ		0
#define  ERDMA_CQE_QUEUE_RQ		1
#define ERDMA_CQE_OPCODE		GENMASK(23, 16)

#define ERDMA_CQE_UD_QPN		GENMASK(19, 0)
#define ERDMA_CQE_UD_SL			GENMASK(27, 20)
#define ERDMA_CQE_UD_IPV6		BIT(31)

struct erdma_cqe {
	__be32 hdr;
	__be32 slot;		/* the request's first */
	union {
		struct {
			__be32 qpn;
			union {
				__le32 imm;
				__be32 invalidated;
			};
			__be32 length;
			__be32 reserved[2];
			__be32 ud;
		};
		__be32 reply[4];	/* of a command */
	};
};

static_assert(sizeof(struct erdma_cqe) == ERDMA_SLOT_SIZE);

#define ERDMA_CEQE_CQN			GENMASK(19, 0)
#define ERDMA_AEQE_TYPE			GENMASK(23, 16)
#define  ERDMA_AEQE_CQ_ERROR		3	/* every other type names a QP */

struct erdma_eqe {
	__le32 hdr;
	__le32 id;		/* async events only */
	__le32 reserved[2];
};

static_assert(sizeof(struct erdma_eqe) == 16);

#endif
